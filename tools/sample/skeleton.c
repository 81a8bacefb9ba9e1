// MMD's standard bones, those of the hair and skirt, and the groups that MMD lists them in.
#include "dancer.h"

enum {
    HIDDEN = ODORI_BONE_ROTATABLE,
    TURNS = HIDDEN | ODORI_BONE_VISIBLE | ODORI_BONE_OPERABLE,
    MOVES = TURNS | ODORI_BONE_MOVABLE,
    TWISTS = TURNS | ODORI_BONE_FIXED_AXIS,
    REACHES = MOVES | ODORI_BONE_IK,
};

typedef enum Frame {
    FRAME_ROOT,
    FRAME_MORPHS,
    FRAME_CENTER,
    FRAME_BODY,
    FRAME_ARMS,
    FRAME_LEGS,
    FRAME_HAIR,
    FRAME_SKIRT,
} Frame;

typedef struct BonePlan {
    const char *name, *english_name; // without the side
    int32_t parent;
    Vec3 position;
    uint32_t flags;
    Frame frame;
    int32_t tail; // 0 for none
} BonePlan;

// In the order of Bone. The knees are a little forward, so that IK knows which way they bend.
static const BonePlan plans[FIRST_RIGHT_BONE] = {
    {"全ての親", "master", ODORI_NONE, {0, 0, 0}, MOVES, FRAME_ROOT, BONE_CENTER},
    {"センター", "center", BONE_ROOT, {0, 6.5f, 0}, MOVES, FRAME_CENTER, 0},
    {"グルーブ", "groove", BONE_CENTER, {0, 6.7f, 0}, MOVES, FRAME_CENTER, 0},
    {"上半身", "upper body", BONE_GROOVE, {0, 9.6f, 0}, TURNS, FRAME_BODY, BONE_CHEST},
    {"上半身2", "upper body 2", BONE_WAIST, {0, 10.6f, 0}, TURNS, FRAME_BODY, BONE_NECK},
    {"首", "neck", BONE_CHEST, {0, 12.2f, 0}, TURNS, FRAME_BODY, BONE_HEAD},
    {"頭", "head", BONE_NECK, {0, 12.8f, 0}, TURNS, FRAME_BODY, 0},
    {"両目", "eyes", BONE_HEAD, {0, 18.8f, -1}, TURNS, FRAME_BODY, 0},
    {"下半身", "lower body", BONE_GROOVE, {0, 9.6f, 0}, TURNS, FRAME_BODY, 0},
    // The eye turns about the middle of the skull, so that the iris slides over the face.
    {"目", "eye", BONE_HEAD, {0.05f, 14.5f, 0}, TURNS, FRAME_BODY, 0},
    {"肩", "shoulder", BONE_CHEST, {0.3f, 11.9f, 0}, TURNS, FRAME_ARMS, BONE_ARM},
    {"腕", "arm", BONE_SHOULDER, ARM_AT(0, 0), TURNS, FRAME_ARMS, BONE_ELBOW},
    {"腕捩", "arm twist", BONE_ARM, ARM_AT(1.4f, 0), TWISTS, FRAME_ARMS, 0},
    {"腕捩1", "arm twist 1", BONE_ARM, ARM_AT(0.9f, 0), HIDDEN, FRAME_ARMS, 0},
    {"ひじ", "elbow", BONE_ARM_TWIST, ARM_AT(ELBOW_REACH, 0), TURNS, FRAME_ARMS, BONE_WRIST},
    {"手捩", "wrist twist", BONE_ELBOW, ARM_AT(3.6f, 0), TWISTS, FRAME_ARMS, 0},
    {"手捩1", "wrist twist 1", BONE_ELBOW, ARM_AT(3.1f, 0), HIDDEN, FRAME_ARMS, 0},
    {"手首", "wrist", BONE_HAND_TWIST, ARM_AT(WRIST_REACH, 0), TURNS, FRAME_ARMS, 0},
    {"足", "leg", BONE_HIPS, {0.75f, 8, 0}, TURNS, FRAME_LEGS, BONE_KNEE},
    {"ひざ", "knee", BONE_LEG, {0.75f, 4.5f, -0.22f}, TURNS, FRAME_LEGS, BONE_ANKLE},
    {"足首", "ankle", BONE_KNEE, {0.75f, 1, 0}, TURNS, FRAME_LEGS, BONE_TOE},
    {"つま先", "toe", BONE_ANKLE, {0.75f, 0, -1.4f}, HIDDEN, FRAME_LEGS, 0},
    {"足ＩＫ", "leg IK", BONE_ROOT, {0.75f, 1, 0}, REACHES, FRAME_LEGS, BONE_TOE_IK},
    {"つま先ＩＫ", "toe IK", BONE_LEG_IK, {0.75f, 0, -1.4f}, REACHES, FRAME_LEGS, 0},
    {"髪1", "hair 1", BONE_HEAD, {3.6f, 16.4f, 1.3f}, TURNS, FRAME_HAIR, BONE_TAIL + 1},
    {"髪2", "hair 2", BONE_TAIL, {3.9f, 14.7f, 1.5f}, TURNS, FRAME_HAIR, BONE_TAIL + 2},
    {"髪3", "hair 3", BONE_TAIL + 1, {3.9f, 13, 1.6f}, TURNS, FRAME_HAIR, BONE_TAIL + 3},
    {"髪4", "hair 4", BONE_TAIL + 2, {3.8f, 11.4f, 1.6f}, TURNS, FRAME_HAIR, BONE_TAIL_TIP},
    {"髪先", "hair tip", BONE_TAIL + 3, {3.8f, 9.8f, 1.6f}, HIDDEN, FRAME_HAIR, 0},
};

static void list_in_frame(Dancer *dancer, Frame frame, int32_t index) {
    dancer->items[frame][dancer->frames[frame].item_count++] =
        (odori_display_item){frame == FRAME_MORPHS, index};
}

static odori_bone *add_bone(Dancer *dancer, const BonePlan *plan, Side side) {
    int32_t index = dancer->model.bone_count++;
    dancer->bones[index] = (odori_bone){
        .name = plan->name,
        .english_name = plan->english_name,
        .position = on_side(plan->position, side),
        .parent = bone_on_side(plan->parent, side),
        .flags = plan->flags | (plan->tail ? ODORI_BONE_TAIL_IS_BONE : 0),
        .tail_bone = plan->tail ? bone_on_side(plan->tail, side) : ODORI_NONE,
        .append_source = ODORI_NONE,
        .fixed_axis = on_side((Vec3)ARM_AXIS_INIT, side),
        .ik.effector = ODORI_NONE,
    };
    if (plan->flags & ODORI_BONE_VISIBLE) {
        list_in_frame(dancer, plan->frame, index);
    }
    return &dancer->bones[index];
}

static void follow_by_half(Dancer *dancer, Bone follower, Bone source, Side side) {
    odori_bone *bone = &dancer->bones[bone_on_side((int32_t)follower, side)];
    bone->flags |= ODORI_BONE_APPEND_ROTATION;
    bone->append_source = bone_on_side((int32_t)source, side);
    bone->append_ratio = 0.5f;
}

static void add_leg_ik(Dancer *dancer, Side side) {
    int32_t ankle = bone_on_side(BONE_ANKLE, side);
    odori_ik_link *links = dancer->links[side];
    links[0] =
        (odori_ik_link){bone_on_side(BONE_KNEE, side), true, {-PI, 0, 0}, {-0.008727f, 0, 0}};
    links[1].bone = bone_on_side(BONE_LEG, side);
    links[2].bone = ankle;
    dancer->bones[bone_on_side(BONE_LEG_IK, side)].ik = (odori_ik){ankle, 40, 2, 2, links};
    dancer->bones[bone_on_side(BONE_TOE_IK, side)].ik =
        (odori_ik){bone_on_side(BONE_TOE, side), 3, 4, 1, links + 2};
}

static void add_side(Dancer *dancer, Side side) {
    for (int i = FIRST_LEFT_BONE; i < FIRST_RIGHT_BONE; i++) {
        odori_bone *bone = add_bone(dancer, &plans[i], side);
        bone->name = odori_arena_print(dancer->arena, "%s%s", side ? "右" : "左", bone->name);
        bone->english_name =
            odori_arena_print(dancer->arena, "%s_%c", bone->english_name, "LR"[side]);
    }
    follow_by_half(dancer, BONE_EYE, BONE_EYES, side);
    follow_by_half(dancer, BONE_ARM_HALF_TWIST, BONE_ARM_TWIST, side);
    follow_by_half(dancer, BONE_HAND_HALF_TWIST, BONE_HAND_TWIST, side);
    add_leg_ik(dancer, side);
}

static void add_skirt_bone(Dancer *dancer, int32_t row, int32_t column) {
    float turn = (float)column / SKIRT_COLUMNS;
    BonePlan plan = {
        .name = odori_arena_print(dancer->arena, "スカート_%d_%d", row, column),
        .english_name = odori_arena_print(dancer->arena, "skirt_%d_%d", row, column),
        .parent = row > 0 ? skirt_bone(row - 1, column) : BONE_HIPS,
        .position = skirt_point(turn, skirt_row_drop(row)),
        .flags = TURNS,
        .frame = FRAME_SKIRT,
    };
    add_bone(dancer, &plan, LEFT)->tail_offset =
        vec3_sub(skirt_point(turn, skirt_row_drop(row + 1)), plan.position);
}

void build_skeleton(Dancer *dancer) {
    for (int i = 0; i < FIRST_LEFT_BONE; i++) {
        add_bone(dancer, &plans[i], LEFT);
    }
    add_side(dancer, LEFT);
    add_side(dancer, RIGHT);
    for (int32_t i = 0; i < SKIRT_ROWS * SKIRT_COLUMNS; i++) {
        add_skirt_bone(dancer, i / SKIRT_COLUMNS, i % SKIRT_COLUMNS);
    }
}

void build_display_frames(Dancer *dancer) {
    static const char *const names[][2] = {
        {"Root", "Root"}, {"表情", "Exp"}, {"センター", "Center"}, {"体", "Body"},
        {"腕", "Arms"},   {"足", "Legs"},  {"髪", "Hair"},         {"スカート", "Skirt"},
    };
    for (int32_t morph = 0; morph < MORPH_COUNT; morph++) {
        list_in_frame(dancer, FRAME_MORPHS, morph);
    }
    dancer->model.display_frame_count = COUNT_OF(names);
    for (int i = 0; i < COUNT_OF(names); i++) {
        dancer->frames[i] = (odori_display_frame){names[i][0], names[i][1], i <= FRAME_MORPHS,
                                                  dancer->frames[i].item_count, dancer->items[i]};
    }
}
