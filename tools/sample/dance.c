// Sixteen beats at 120 a minute: side steps, two waves, a turn, a jump and a pose. The dance ends
// as it starts. Angles in the tables are degrees.
#include "dancer.h"

#include <assert.h>

enum { BEAT = 15, LAST_FRAME = 16 * BEAT, MAX_KEYS = 64 };

static const odori_curve linear = ODORI_LINEAR_CURVE_INIT;
static const odori_curve smooth = {52, 0, 70, 127};
static const odori_curve speeding = {56, 0, 100, 88};
static const odori_curve slowing = {27, 39, 71, 127};

typedef struct Score {
    const Dancer *dancer;
    odori_tracks bones, morphs;
    odori_track bone_tracks[BONE_COUNT], morph_tracks[MORPH_COUNT];
    odori_bone_key bone_keys[BONE_COUNT][MAX_KEYS];
    odori_morph_key morph_keys[MORPH_COUNT][MAX_KEYS];
} Score;

// Finds or starts the track, and counts one more key in it. Returns that key's index.
static int32_t extend_track(odori_tracks *tracks, const char *name, void *keys) {
    odori_track *track = tracks->items;
    while (track->keys.any && track->keys.any != keys) {
        track++;
    }
    tracks->count += track->key_count == 0;
    tracks->key_count++;
    track->name = name;
    track->keys.any = keys;
    assert(track->key_count < MAX_KEYS);
    return track->key_count++;
}

// A bone's keys must be added in order.
static odori_bone_key *add_key(Score *score, int32_t bone, int32_t frame, odori_curve curve) {
    odori_bone_key *keys = score->bone_keys[bone];
    odori_bone_key *key = &keys[extend_track(&score->bones, score->dancer->bones[bone].name, keys)];
    *key = (odori_bone_key){.frame = (uint32_t)frame,
                            .rotation = QUAT_IDENTITY,
                            .curves = {curve, curve, curve, curve}};
    return key;
}

static Quat turned(float x, float y, float z) {
    return odori_quat_from_angles(vec3_scale((Vec3){x, y, z}, PI / 180));
}

static void add_turn(Score *score, Bone bone, Side side, int32_t frame, Quat left) {
    add_key(score, bone_on_side((int32_t)bone, side), frame, smooth)->rotation =
        side == RIGHT ? (Quat){left.x, -left.y, -left.z, left.w} : left;
}

typedef struct ArmPose {
    float raise, forward; // from the A-pose
    float twist;          // turns the elbow's bend from forwards to upwards
    float bend, palm, wrist;
} ArmPose;

enum { EASY, LOW, OUT, PUMP, WAVE_IN, WAVE_OUT, HIP, CHEER, CHEEK, TUCK };

static const ArmPose arm_poses[] = {
    [EASY] = {-12, 5, 0, 18, 0, 20},      [LOW] = {-4, -14, 0, 10, 0, 40},
    [OUT] = {30, 0, 10, 14, 10, 25},      [PUMP] = {-12, 30, 25, 105, 35, 10},
    [WAVE_IN] = {36, 30, 72, 72, 10, 12}, [WAVE_OUT] = {36, 24, 72, 22, 10, -8},
    [HIP] = {0, -8, -72, 88, 20, 35},     [CHEER] = {60, 22, 60, 10, 25, 8},
    [CHEEK] = {8, 40, 66, 94, -15, 15},   [TUCK] = {-22, 35, 5, 112, 30, -10},
};

static void add_arm(Score *score, Side side, int32_t frame, const ArmPose *pose) {
    const float degree = PI / 180;
    Vec3 along = ARM_AXIS_INIT;
    Vec3 hinge = {ARM_SIN, ARM_COS, 0};
    float shrug = 0.2f * max_float(pose->raise, 0);
    add_turn(score, BONE_SHOULDER, side, frame, turned(0, 0, shrug));
    add_turn(score, BONE_ARM, side, frame, turned(0, pose->forward, pose->raise - shrug));
    add_turn(score, BONE_ARM_TWIST, side, frame, quat_about(along, pose->twist * degree));
    add_turn(score, BONE_ELBOW, side, frame, quat_about(hinge, pose->bend * degree));
    add_turn(score, BONE_HAND_TWIST, side, frame, quat_about(along, pose->palm * degree));
    add_turn(score, BONE_WRIST, side, frame, turned(0, 0, pose->wrist));
}

typedef struct Pose {
    int32_t frame;
    float x;          // of the centre
    float facing;     // towards the right
    float lean, tilt; // of the chest and the head, towards the right
    float bow;        // forwards
    int32_t arms[2];
} Pose;

static const Pose poses[] = {
    {0, 0, 0, 0, 0, 0, {EASY, EASY}},
    {15, 1.1f, -14, -6, -8, 2, {OUT, PUMP}},
    {30, 1.9f, 10, 6, 10, 4, {PUMP, LOW}},
    {45, 0.8f, 14, 6, 8, 2, {PUMP, OUT}},
    {60, -0.2f, -6, -3, -6, 3, {LOW, PUMP}},
    {68, 0.4f, 6, 6, 8, 0, {WAVE_OUT, HIP}},
    {75, 0.7f, 8, 8, 12, 0, {WAVE_IN, HIP}},
    {83, 0.6f, 8, 7, 9, 0, {WAVE_OUT, HIP}},
    {90, 0.3f, 4, 4, 6, 2, {WAVE_IN, LOW}},
    {98, -0.3f, -6, -6, -8, 0, {HIP, WAVE_OUT}},
    {105, -0.5f, -8, -8, -12, 0, {HIP, WAVE_IN}},
    {113, -0.4f, -8, -7, -9, 0, {HIP, WAVE_OUT}},
    {123, 0, 22, 0, 0, 6, {PUMP, LOW}},
    {138, 0, -8, 3, 6, -4, {OUT, OUT}},
    {153, 0, -4, 3, 6, -3, {OUT, OUT}},
    {165, 0, 0, 0, 0, 12, {TUCK, TUCK}},
    {173, 0, 0, 0, 0, -7, {CHEER, CHEER}},
    {182, 0, 0, 0, 0, 6, {OUT, OUT}},
    {195, -0.5f, -12, -5, -8, 2, {LOW, PUMP}},
    {207, 0.5f, 10, 8, 11, 3, {CHEEK, HIP}},
    {222, 0.55f, 12, 9, 14, 3, {CHEEK, HIP}},
    {LAST_FRAME, 0, 0, 0, 0, 0, {EASY, EASY}},
};

static void add_pose(Score *score, const Pose *pose) {
    int32_t frame = pose->frame;
    odori_bone_key *center = add_key(score, BONE_CENTER, frame, smooth);
    center->translation.x = pose->x;
    center->rotation = turned(0, pose->facing, 0);
    Quat spine = turned(-0.5f * pose->bow, 0.2f * pose->facing, 0.5f * pose->lean);
    add_turn(score, BONE_WAIST, LEFT, frame, spine);
    add_turn(score, BONE_CHEST, LEFT, frame, spine);
    add_turn(score, BONE_HIPS, LEFT, frame, turned(0, 0, 0.7f * pose->lean));
    // The head and eyes turn back towards the audience.
    Quat nod = turned(0.2f * pose->bow, -0.35f * pose->facing, 0.35f * pose->tilt);
    add_turn(score, BONE_NECK, LEFT, frame, nod);
    add_turn(score, BONE_HEAD, LEFT, frame, nod);
    add_turn(score, BONE_EYES, LEFT, frame, turned(0, -0.3f * pose->facing, 0));
    add_arm(score, LEFT, frame, &arm_poses[pose->arms[LEFT]]);
    add_arm(score, RIGHT, frame, &arm_poses[pose->arms[RIGHT]]);
}

// Down on each beat and up between. The knees stay bent: MMD's IK misses with a straight leg.
static void add_bounce(Score *score) {
    enum { JUMP_BEAT = 11 };
    static const float dips[] = {0.25f, 0.8f, 0.75f, 0.8f, 0.75f, 0.7f, 0.7f,  0.7f, 0.8f,
                                 0.2f,  0.2f, 1.1f,  1,    0.7f,  0.5f, 0.45f, 0.25f};
    for (int32_t beat = 0; beat < COUNT_OF(dips); beat++) {
        add_key(score, BONE_GROOVE, beat * BEAT, beat == JUMP_BEAT + 1 ? speeding : smooth)
            ->translation.y = -dips[beat];
        if (beat * BEAT < LAST_FRAME) {
            add_key(score, BONE_GROOVE, beat * BEAT + 8, smooth)->translation.y =
                beat == JUMP_BEAT ? 1.5f : -min_float(dips[beat + 1], 0.36f);
        }
    }
}

typedef struct Step {
    Side side;
    int32_t start, end; // the foot is planted from one step's end to the next one's start
    float x;            // where it lands, from its rest position
    float lift, back;   // halfway
} Step;

static void add_steps(Score *score) {
    static const Step steps[] = {
        {LEFT, 1, 15, 1.9f, 0.8f, 0.2f},    {RIGHT, 18, 30, 1.9f, 1.1f, 0.8f},
        {RIGHT, 33, 45, -0.5f, 0.8f, 0.2f}, {LEFT, 48, 60, 0.6f, 1.1f, 0.8f},
        {LEFT, 113, 123, -0.45f, 0.6f, 0},  {RIGHT, 125, 161, -0.3f, 2.2f, 2},
        {LEFT, 168, 179, 0.7f, 2.7f, 1.2f}, {RIGHT, 168, 179, -0.7f, 2.7f, 1.2f},
        {RIGHT, 197, 207, 0, 1, 0.7f},      {LEFT, 226, 238, 0, 0.6f, 0.3f},
    };
    float planted[2] = {0};
    add_key(score, BONE_LEG_IK, 0, linear);
    add_key(score, bone_on_side(BONE_LEG_IK, RIGHT), 0, linear);
    for (const Step *step = steps; step < steps + COUNT_OF(steps); step++) {
        int32_t bone = bone_on_side(BONE_LEG_IK, step->side);
        add_key(score, bone, step->start, linear)->translation.x = planted[step->side];
        odori_bone_key *top = add_key(score, bone, (step->start + step->end + 1) / 2, smooth);
        top->translation = (Vec3){(planted[step->side] + step->x) / 2, step->lift, step->back};
        top->rotation = turned(-20 * step->lift, 0, 0); // the toe points down
        top->curves[0] = speeding;
        odori_bone_key *landing = add_key(score, bone, step->end, smooth);
        landing->translation.x = planted[step->side] = step->x;
        landing->curves[0] = slowing;
    }
}

// On the left foot. It goes in thirds, since a key takes the shorter way round.
static void add_spin(Score *score) {
    add_key(score, BONE_ROOT, 0, linear);
    add_key(score, BONE_ROOT, 123, linear);
    add_key(score, BONE_ROOT, 137, speeding)->rotation = turned(0, -120, 0);
    add_key(score, BONE_ROOT, 147, linear)->rotation = turned(0, 120, 0);
    add_key(score, BONE_ROOT, 161, slowing);
}

static void add_weight_key(Score *score, Morph morph, int32_t frame, float weight) {
    odori_morph_key *keys = score->morph_keys[morph];
    keys[extend_track(&score->morphs, score->dancer->morphs[morph].name, keys)] =
        (odori_morph_key){(uint32_t)frame, weight};
}

static void add_expressions(Score *score) {
    enum { FADE = 3 };
    static const struct {
        Morph morph;
        int32_t from, to; // at full weight
    } held[] = {
        {MORPH_A, 14, 20},       {MORPH_BLINK, 24, 25}, {MORPH_I, 29, 35},
        {MORPH_U, 44, 50},       {MORPH_BLINK, 54, 55}, {MORPH_E, 59, 64},
        {MORPH_A, 70, 84},       {MORPH_O, 92, 96},     {MORPH_BLINK, 95, 96},
        {MORPH_O, 103, 105},     {MORPH_I, 108, 110},   {MORPH_A, 113, 118},
        {MORPH_SMILE, 130, 152}, {MORPH_U, 161, 166},   {MORPH_BEAM, 170, 183},
        {MORPH_WINK, 206, 222},  {MORPH_A, 206, 222},   {MORPH_BLINK, 232, 233},
    };
    for (int morph = 0; morph < MORPH_COUNT; morph++) {
        add_weight_key(score, (Morph)morph, 0, 0);
    }
    for (int i = 0; i < COUNT_OF(held); i++) {
        add_weight_key(score, held[i].morph, held[i].from - FADE, 0);
        add_weight_key(score, held[i].morph, held[i].from, 1);
        add_weight_key(score, held[i].morph, held[i].to, 1);
        add_weight_key(score, held[i].morph, held[i].to + FADE, 0);
    }
}

odori_motion make_dance(const Dancer *dancer) {
    Score *score = NEW(dancer->arena, Score, 1);
    if (!score) {
        return (odori_motion){0};
    }
    score->dancer = dancer;
    score->bones.items = score->bone_tracks;
    score->morphs.items = score->morph_tracks;
    add_spin(score);
    add_bounce(score);
    add_steps(score);
    for (int i = 0; i < COUNT_OF(poses); i++) {
        add_pose(score, &poses[i]);
    }
    add_expressions(score);
    return (odori_motion){.model_name = DANCER_NAME,
                          .last_frame = LAST_FRAME,
                          .bones = score->bones,
                          .morphs = score->morphs};
}

odori_motion make_camera(void) {
    // Angles are radians here. Frames 89 and 90 are a cut, to a close-up.
    static const struct {
        uint32_t frame, fov;
        float distance;
        Vec3 target, angles;
    } shots[] = {
        {0, 30, -45, {0, 9.5f, 0}, {0, 0, 0}},
        {45, 30, -42, {1, 9.5f, 0}, {-0.08f, 0.3f, 0}},
        {89, 30, -40, {0.3f, 9.5f, 0}, {-0.04f, -0.2f, 0}},
        {90, 24, -27, {0, 13.6f, 0}, {0, 0.25f, 0.05f}},
        {116, 24, -30, {0, 13.4f, 0}, {0, 0, 0}},
        {150, 32, -44, {0, 10, 0}, {-0.2f, -0.25f, 0}},
        {180, 32, -44, {0, 10.2f, 0}, {0.04f, 0, 0}},
        {214, 28, -33, {0, 12, 0}, {-0.04f, 0.12f, -0.04f}},
        {LAST_FRAME, 30, -45, {0, 9.5f, 0}, {0, 0, 0}},
    };
    static odori_camera_key keys[COUNT_OF(shots)];
    for (int i = 0; i < COUNT_OF(shots); i++) {
        keys[i] = (odori_camera_key){.frame = shots[i].frame,
                                     .distance = shots[i].distance,
                                     .target = shots[i].target,
                                     .angles = shots[i].angles,
                                     .curves = {smooth, smooth, smooth, smooth, smooth, smooth},
                                     .fov = shots[i].fov};
    }
    return (odori_motion){.model_name = "カメラ・照明",
                          .last_frame = LAST_FRAME,
                          .camera_key_count = COUNT_OF(keys),
                          .camera_keys = keys};
}
