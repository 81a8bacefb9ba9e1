// A model's bones as the humanoid of Unity and VRM, with a T-pose. docs/names.md has the rules.
#ifndef ODORI_HUMANOID_H
#define ODORI_HUMANOID_H

#include <odori/model.h>

// Parents come before their children. The words are Unity's: VRM calls the thumb's three bones
// metacarpal, proximal and distal.
typedef enum odori_humanoid_bone {
    ODORI_HUMANOID_HIPS,
    ODORI_HUMANOID_SPINE,
    ODORI_HUMANOID_CHEST,
    ODORI_HUMANOID_UPPER_CHEST,
    ODORI_HUMANOID_NECK,
    ODORI_HUMANOID_HEAD,
    ODORI_HUMANOID_JAW,
    ODORI_HUMANOID_LEFT_EYE,
    ODORI_HUMANOID_LEFT_UPPER_LEG,
    ODORI_HUMANOID_LEFT_LOWER_LEG,
    ODORI_HUMANOID_LEFT_FOOT,
    ODORI_HUMANOID_LEFT_TOES,
    ODORI_HUMANOID_LEFT_SHOULDER,
    ODORI_HUMANOID_LEFT_UPPER_ARM,
    ODORI_HUMANOID_LEFT_LOWER_ARM,
    ODORI_HUMANOID_LEFT_HAND,
    ODORI_HUMANOID_LEFT_THUMB_PROXIMAL,
    ODORI_HUMANOID_LEFT_THUMB_INTERMEDIATE,
    ODORI_HUMANOID_LEFT_THUMB_DISTAL,
    ODORI_HUMANOID_LEFT_INDEX_PROXIMAL,
    ODORI_HUMANOID_LEFT_INDEX_INTERMEDIATE,
    ODORI_HUMANOID_LEFT_INDEX_DISTAL,
    ODORI_HUMANOID_LEFT_MIDDLE_PROXIMAL,
    ODORI_HUMANOID_LEFT_MIDDLE_INTERMEDIATE,
    ODORI_HUMANOID_LEFT_MIDDLE_DISTAL,
    ODORI_HUMANOID_LEFT_RING_PROXIMAL,
    ODORI_HUMANOID_LEFT_RING_INTERMEDIATE,
    ODORI_HUMANOID_LEFT_RING_DISTAL,
    ODORI_HUMANOID_LEFT_LITTLE_PROXIMAL,
    ODORI_HUMANOID_LEFT_LITTLE_INTERMEDIATE,
    ODORI_HUMANOID_LEFT_LITTLE_DISTAL,
    ODORI_HUMANOID_RIGHT_EYE,
    ODORI_HUMANOID_RIGHT_UPPER_LEG,
    ODORI_HUMANOID_RIGHT_LOWER_LEG,
    ODORI_HUMANOID_RIGHT_FOOT,
    ODORI_HUMANOID_RIGHT_TOES,
    ODORI_HUMANOID_RIGHT_SHOULDER,
    ODORI_HUMANOID_RIGHT_UPPER_ARM,
    ODORI_HUMANOID_RIGHT_LOWER_ARM,
    ODORI_HUMANOID_RIGHT_HAND,
    ODORI_HUMANOID_RIGHT_THUMB_PROXIMAL,
    ODORI_HUMANOID_RIGHT_THUMB_INTERMEDIATE,
    ODORI_HUMANOID_RIGHT_THUMB_DISTAL,
    ODORI_HUMANOID_RIGHT_INDEX_PROXIMAL,
    ODORI_HUMANOID_RIGHT_INDEX_INTERMEDIATE,
    ODORI_HUMANOID_RIGHT_INDEX_DISTAL,
    ODORI_HUMANOID_RIGHT_MIDDLE_PROXIMAL,
    ODORI_HUMANOID_RIGHT_MIDDLE_INTERMEDIATE,
    ODORI_HUMANOID_RIGHT_MIDDLE_DISTAL,
    ODORI_HUMANOID_RIGHT_RING_PROXIMAL,
    ODORI_HUMANOID_RIGHT_RING_INTERMEDIATE,
    ODORI_HUMANOID_RIGHT_RING_DISTAL,
    ODORI_HUMANOID_RIGHT_LITTLE_PROXIMAL,
    ODORI_HUMANOID_RIGHT_LITTLE_INTERMEDIATE,
    ODORI_HUMANOID_RIGHT_LITTLE_DISTAL,
    ODORI_HUMANOID_BONE_COUNT
} odori_humanoid_bone;

typedef struct odori_humanoid_options {
    const odori_host *host;
    odori_space space;    // of `t_pose`
    odori_bytes map;      // replaces the built-in data/humanoid.tsv, unless `data` is NULL
    const char *map_name; // what messages call it
} odori_humanoid_options;

typedef struct odori_humanoid {
    // Whether the model has the 15 required bones, each below the one that it must be below.
    // If not, only `missing` says anything: indices are ODORI_NONE and `t_pose` is NULL.
    bool complete;
    const char *missing; // such as "leftHand, rightHand"; empty if complete

    // A different bone of the model for each, or ODORI_NONE.
    int32_t bones[ODORI_HUMANOID_BONE_COUNT];

    // MMD's lower body, or ODORI_NONE. It carries the legs but not the spine, so it is not the
    // hips; an exporter can turn the hips by it and turn the spine back.
    int32_t pelvis;

    // For each bone of the model, its transform relative to its parent.
    odori_transform *t_pose;
} odori_humanoid;

// A model that lacks a required bone is no error, and sends no warning: see `complete`.
ODORI_API odori_humanoid *odori_humanoid_create(const odori_model *model,
                                                const odori_humanoid_options *options,
                                                odori_error *error);
ODORI_API void odori_humanoid_free(odori_humanoid *humanoid);

// As in Unity's HumanBodyBones, such as "LeftUpperArm". NULL for a value that is no bone.
ODORI_API const char *odori_humanoid_unity_name(odori_humanoid_bone bone);

// As in VRM 1.0, such as "leftUpperArm". NULL for a value that is no bone.
ODORI_API const char *odori_humanoid_vrm_name(odori_humanoid_bone bone);

#endif
