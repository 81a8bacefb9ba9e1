// The sample model while it is being built. Lengths are MMD units. Whatever comes in pairs is
// described once, for the dancer's left (+X), and mirrored.
#ifndef ODORI_SAMPLE_DANCER_H
#define ODORI_SAMPLE_DANCER_H

#include "base/arena.h"
#include "base/vector.h"

#include <odori/motion.h>

#define DANCER_NAME "odoriの踊り子"

// The arm slopes down by 38 degrees: MMD's A-pose. ARM_AT is a point `reach` along it.
#define ARM_COS 0.788011f
#define ARM_SIN 0.615661f
#define ARM_AT(reach, z)                                                                           \
    { 1.2f + ARM_COS *(reach), 11.75f - ARM_SIN *(reach), z }
#define ARM_AXIS_INIT                                                                              \
    { ARM_COS, -ARM_SIN, 0 }
#define ELBOW_REACH 2.2f
#define WRIST_REACH 4.2f

#define HEAD_HEIGHT 14.9f // of the middle of the skull

enum { SKIRT_COLUMNS = 12, SKIRT_ROWS = 2, TAIL_LINKS = 4 };

// Parents come first.
typedef enum Bone {
    BONE_ROOT,
    BONE_CENTER,
    BONE_GROOVE,
    BONE_WAIST,
    BONE_CHEST,
    BONE_NECK,
    BONE_HEAD,
    BONE_EYES,
    BONE_HIPS,
    FIRST_LEFT_BONE,
    BONE_EYE = FIRST_LEFT_BONE,
    BONE_SHOULDER,
    BONE_ARM,
    BONE_ARM_TWIST,
    BONE_ARM_HALF_TWIST,
    BONE_ELBOW,
    BONE_HAND_TWIST,
    BONE_HAND_HALF_TWIST,
    BONE_WRIST,
    BONE_LEG,
    BONE_KNEE,
    BONE_ANKLE,
    BONE_TOE,
    BONE_LEG_IK,
    BONE_TOE_IK,
    BONE_TAIL,
    BONE_TAIL_TIP = BONE_TAIL + TAIL_LINKS,
    FIRST_RIGHT_BONE,
    FIRST_SKIRT_BONE = 2 * FIRST_RIGHT_BONE - FIRST_LEFT_BONE,
    BONE_COUNT = FIRST_SKIRT_BONE + SKIRT_COLUMNS * SKIRT_ROWS,
} Bone;

typedef enum Morph {
    MORPH_BLINK,
    MORPH_SMILE,
    MORPH_WINK,
    MORPH_A,
    MORPH_I,
    MORPH_U,
    MORPH_E,
    MORPH_O,
    MORPH_BEAM,
    MORPH_COUNT,
} Morph;

typedef enum Material {
    MATERIAL_SKIN,
    MATERIAL_CLOTHES,
    MATERIAL_SKIRT,
    MATERIAL_HAIR,
    MATERIAL_RIBBONS,
    MATERIAL_FEATURES,
    MATERIAL_BLUSH,
    MATERIAL_COUNT,
} Material;

typedef enum Side { LEFT, RIGHT } Side;

enum { MAX_VERTICES = 8192, MAX_OFFSETS = 1024, MAX_BODIES = 64, MAX_JOINTS = 64 };

// `model` points into the arrays below, and counts how much of each is filled.
typedef struct Dancer {
    odori_model model;
    Arena *arena; // for names
    odori_vertex vertices[MAX_VERTICES];
    odori_sdef sdefs[MAX_VERTICES];
    int32_t indices[6 * MAX_VERTICES];
    odori_material materials[MATERIAL_COUNT];
    odori_bone bones[BONE_COUNT];
    odori_ik_link links[2][3];
    odori_morph morphs[MORPH_COUNT];
    odori_vertex_offset offsets[MORPH_COUNT][MAX_OFFSETS];
    odori_display_frame frames[8];
    odori_display_item items[8][BONE_COUNT];
    odori_body bodies[MAX_BODIES];
    odori_joint joints[MAX_JOINTS];
} Dancer;

static inline Vec3 on_side(Vec3 left, Side side) {
    return (Vec3){side == RIGHT ? -left.x : left.x, left.y, left.z};
}

static inline int32_t bone_on_side(int32_t bone, Side side) {
    bool paired = bone >= FIRST_LEFT_BONE && bone < FIRST_RIGHT_BONE;
    return paired && side == RIGHT ? bone + FIRST_RIGHT_BONE - FIRST_LEFT_BONE : bone;
}

// Columns wrap round.
static inline int32_t skirt_bone(int32_t row, int32_t column) {
    return FIRST_SKIRT_BONE + row * SKIRT_COLUMNS + column % SKIRT_COLUMNS;
}

// Rises smoothly from 0 to 1 as `value` goes from `from` to `to`, which may be the lower.
static inline float ramp(float from, float to, float value) {
    float t = clamp_float((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

// `turn` runs from 0 at the front, by the left, to 1; `drop` from 0 at the waist to 1 at the hem.
Vec3 skirt_point(float turn, float drop);

// Where a row of skirt bones starts. The last row ends at 1.
static inline float skirt_row_drop(int32_t row) {
    return lerp(0.2f, 1, (float)row / SKIRT_ROWS);
}

void build_skeleton(Dancer *dancer);
void build_display_frames(Dancer *dancer);
void build_physics(Dancer *dancer);

// The motions' keys are in the dancer's arena, or static.
odori_motion make_dance(const Dancer *dancer);
odori_motion make_camera(void);

#endif
