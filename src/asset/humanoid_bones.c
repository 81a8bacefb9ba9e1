#include "asset/humanoid_bones.h"

#define BONE(slot, unity, vrm, parent, need)                                                       \
    [ODORI_HUMANOID_##slot] = {unity, vrm, ODORI_HUMANOID_##parent, NEED_##need}

#define PAIR(slot, unity, vrm, left_parent, right_parent, need)                                    \
    BONE(LEFT_##slot, "Left" unity, "left" vrm, left_parent, need),                                \
        BONE(RIGHT_##slot, "Right" unity, "right" vrm, right_parent, need)

#define LIMB(slot, unity, vrm, parent, need)                                                       \
    PAIR(slot, unity, vrm, LEFT_##parent, RIGHT_##parent, need)

#define FINGER(slot, name, vrm_first, vrm_second)                                                  \
    LIMB(slot##_PROXIMAL, name "Proximal", name vrm_first, HAND, NOTHING),                         \
        LIMB(slot##_INTERMEDIATE, name "Intermediate", name vrm_second, slot##_PROXIMAL, PARENT),  \
        LIMB(slot##_DISTAL, name "Distal", name "Distal", slot##_INTERMEDIATE, PARENT)

static const HumanoidBone bones[ODORI_HUMANOID_BONE_COUNT] = {
    [ODORI_HUMANOID_HIPS] = {"Hips", "hips", ODORI_NONE, NEED_ALWAYS},
    BONE(SPINE, "Spine", "spine", HIPS, ALWAYS),
    BONE(CHEST, "Chest", "chest", SPINE, NOTHING),
    BONE(UPPER_CHEST, "UpperChest", "upperChest", CHEST, PARENT),
    BONE(NECK, "Neck", "neck", UPPER_CHEST, NOTHING),
    BONE(HEAD, "Head", "head", NECK, ALWAYS),
    BONE(JAW, "Jaw", "jaw", HEAD, NOTHING),
    PAIR(EYE, "Eye", "Eye", HEAD, HEAD, NOTHING),
    PAIR(UPPER_LEG, "UpperLeg", "UpperLeg", HIPS, HIPS, ALWAYS),
    LIMB(LOWER_LEG, "LowerLeg", "LowerLeg", UPPER_LEG, ALWAYS),
    LIMB(FOOT, "Foot", "Foot", LOWER_LEG, ALWAYS),
    LIMB(TOES, "Toes", "Toes", FOOT, NOTHING),
    PAIR(SHOULDER, "Shoulder", "Shoulder", UPPER_CHEST, UPPER_CHEST, NOTHING),
    LIMB(UPPER_ARM, "UpperArm", "UpperArm", SHOULDER, ALWAYS),
    LIMB(LOWER_ARM, "LowerArm", "LowerArm", UPPER_ARM, ALWAYS),
    LIMB(HAND, "Hand", "Hand", LOWER_ARM, ALWAYS),
    FINGER(THUMB, "Thumb", "Metacarpal", "Proximal"),
    FINGER(INDEX, "Index", "Proximal", "Intermediate"),
    FINGER(MIDDLE, "Middle", "Proximal", "Intermediate"),
    FINGER(RING, "Ring", "Proximal", "Intermediate"),
    FINGER(LITTLE, "Little", "Proximal", "Intermediate"),
};

const HumanoidBone *odori_humanoid_bone_info(int32_t slot) {
    return &bones[slot];
}

const char *odori_humanoid_unity_name(odori_humanoid_bone bone) {
    return (uint32_t)bone < ODORI_HUMANOID_BONE_COUNT ? bones[bone].unity_name : NULL;
}

const char *odori_humanoid_vrm_name(odori_humanoid_bone bone) {
    return (uint32_t)bone < ODORI_HUMANOID_BONE_COUNT ? bones[bone].vrm_name : NULL;
}

bool odori_require_humanoid(Job *job, const odori_humanoid *humanoid) {
    return humanoid->complete ||
           odori_fail(job, ODORI_ERROR_MISMATCH,
                      "the model is not a humanoid: no bone was found for %s. If it is a figure, "
                      "list its bones' names in a file for --humanoid-map",
                      humanoid->missing);
}
