// A model's bones as the humanoid of Unity and VRM, with a T-pose. docs/names.md has the rules.
#ifndef ODORI_HUMANOID_H
#define ODORI_HUMANOID_H

#include <odori/clip.h>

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
    odori_space space;    // of the result
    odori_bytes map;      // replaces the built-in data/humanoid.tsv, unless `data` is NULL
    const char *map_name; // what messages call it
} odori_humanoid_options;

typedef struct odori_humanoid_joint {
    int32_t parent;      // the nearest mapped odori_humanoid_bone above, or ODORI_NONE
    int32_t source;      // the model's bone that it turns with, or ODORI_NONE if it is not mapped
    odori_quat t_turn;   // of that bone in the T-pose, in model space
    odori_vec3 position; // in the T-pose, in model space
} odori_humanoid_joint;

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

    // The normalised skeleton, as VRM and Unity's humanoid know it: the mapped bones alone, each
    // unrotated in the T-pose. Its hips turn with the pelvis and lie just above the thighs.
    odori_humanoid_joint joints[ODORI_HUMANOID_BONE_COUNT];

    float sole_height; // of the feet's lowest vertex at rest; 0 if they have none
} odori_humanoid;

// A pose of the normalised skeleton, which suits any humanoid.
typedef struct odori_humanoid_pose {
    odori_vec3 hips_position; // in model space
    // From the T-pose, relative to the joint's parent; the identity for a bone that is not mapped.
    odori_quat rotations[ODORI_HUMANOID_BONE_COUNT];
} odori_humanoid_pose;

// A model that lacks a required bone is no error, and sends no warning: see `complete`.
ODORI_API odori_humanoid *odori_humanoid_create(const odori_model *model,
                                                const odori_humanoid_options *options,
                                                odori_error *error);
ODORI_API void odori_humanoid_free(odori_humanoid *humanoid);

// Folds a posed model into its humanoid bones. `world` is odori_player_world() of a player in the
// humanoid's space. The hips take the motion of the root, centre, groove, waist and lower body, and
// the spine turns back by as much; the upper arm takes the arm's twist and the hand the forearm's.
// Limbs and spine are then nudged so that hands, feet and head keep their places. Allocates
// nothing, and gives the rest pose for a humanoid that is not complete.
ODORI_API void odori_humanoid_retarget(const odori_humanoid *humanoid, const odori_transform *world,
                                       odori_humanoid_pose *pose);

// Those poses, one key a frame, without physics: a position for the hips, and rotations whose
// targets are odori_humanoid_bone. Morphs have their own weights, without what groups pass on. The
// humanoid must be the bound model's, complete, and in the options' space. Loops and key reduction
// are refused.
ODORI_API odori_clip *odori_clip_humanoid(const odori_binding *binding,
                                          const odori_humanoid *humanoid,
                                          const odori_clip_options *options, odori_error *error);

// MMD's usual bones and leg IK on a figure 1.6 m tall, to play a motion that came without a model.
// It has no vertices, and an empty morph for each that the motion uses. It points into the motion.
// Release it with odori_model_free().
ODORI_API odori_model *odori_standard_model(const odori_motion *motion, const odori_host *host,
                                            odori_error *error);

// As in Unity's HumanBodyBones, such as "LeftUpperArm". NULL for a value that is no bone.
ODORI_API const char *odori_humanoid_unity_name(odori_humanoid_bone bone);

// As in VRM 1.0, such as "leftUpperArm". NULL for a value that is no bone.
ODORI_API const char *odori_humanoid_vrm_name(odori_humanoid_bone bone);

#endif
