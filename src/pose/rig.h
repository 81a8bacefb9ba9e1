// A model's bones, arranged for solving: what to do to which bone, in what order.
#ifndef ODORI_POSE_RIG_H
#define ODORI_POSE_RIG_H

#include "base/arena.h"
#include "base/vector.h"

#include <odori/model.h>

typedef struct RigBone {
    Vec3 offset; // from the parent, at rest
    int32_t parent;
} RigBone;

// The order in which a limited link's rotation is split into angles, outermost first.
typedef enum EulerOrder { EULER_YXZ, EULER_ZYX, EULER_XZY } EulerOrder;

typedef struct IkLink {
    int32_t node; // its place on the chain's path
    float max_angle;
    SinCos half_max_angle;
    bool limited;
    int hinge_axis; // the one axis that the limits leave free, or ODORI_NONE
    EulerOrder order;
    Vec3 min, max;
    Vec3 fixed_axis; // or zero
} IkLink;

typedef struct IkChain {
    int32_t goal, effector, loops;
    int32_t node_count, link_count;
    int32_t *nodes; // bones, from the effector's parent up to the topmost link
    IkLink *links;
} IkChain;

// A bone that has an append, an IK chain, or both.
typedef struct RigStep {
    int32_t bone;
    bool appends;
    bool joins_next;      // its chain may be solved together with the next step's
    const IkChain *chain; // or NULL
} RigStep;

// Bones of one depth, which are composed at once. Spare lanes repeat a bone. `bone_count` stands
// for no parent.
typedef struct BoneGroup {
    int32_t bones[4], parents[4];
} BoneGroup;

typedef enum Pass { BEFORE_PHYSICS, AFTER_PHYSICS } Pass;

typedef struct Rig {
    const odori_model *model;
    int32_t bone_count;
    RigBone *bones;
    Vec3 *rest;             // each bone's place in model space
    int32_t *parents_first; // every bone, each after its parent
    BoneGroup *groups;      // likewise
    int32_t group_count;
    RigStep *steps;
    int32_t pass_starts[3]; // where each Pass starts in `steps`, and where they end
    int32_t longest_path;
} Rig;

// Fails the job if the IK chains are past the limits.
Rig odori_rig_build(Arena *arena, const odori_model *model);

// Call after changing `rest`.
void odori_rig_update_offsets(Rig *rig);

// Every bone, each after its parent and otherwise in the model's order.
int32_t *odori_parents_first(Arena *arena, const odori_model *model);

// A unit vector, or zero for a bone that turns freely.
Vec3 odori_fixed_axis(const odori_bone *bone);

// Where a bone rests, from its parent.
Vec3 odori_rest_offset(const odori_model *model, int32_t bone);

#endif
