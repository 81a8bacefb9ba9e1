// The state of a rig's bones and morphs, and the stages that take it from keys to model space.
//
// A bone's `motion` is its only state: world transforms are always composed from it. So the order
// of bones matters only to append and IK, and nothing carries over from the frame before.
#ifndef ODORI_POSE_POSE_H
#define ODORI_POSE_POSE_H

#include "pose/rig.h"

typedef struct Pose {
    const Rig *rig;
    Transform *motion; // as in a key: the position is an offset from rest
    Transform *world;  // starts from `root`, a copy of which follows the last bone
    Transform root;
    float *weights; // of morphs
    bool *ik_on;    // for each bone, as are the next two
    bool *physics_off;
    bool *simulated; // a chain whose effector hangs on such a bone is skipped
    bool visible;
    struct IkNode *ik_nodes;
    int32_t *parent_morphs; // flips first, then groups, then bone morphs
    int32_t parent_morph_count;
} Pose;

Pose odori_pose_create(Arena *arena, const Rig *rig);

// Puts every bone at rest and every weight at zero, with IK and physics on.
void odori_pose_clear(Pose *pose);

// Passes the weights of flips and groups to their children, and applies bone morphs.
void odori_pose_apply_morphs(Pose *pose);

// Applies the appends and IK chains of one pass to `motion`.
void odori_pose_solve(Pose *pose, Pass pass);

// The same for several poses of one rig. Two take little longer than one, as they share IK's lanes.
void odori_solve_poses(Pose *const *poses, int pose_count, Pass pass);

// Composes `world` for every bone.
void odori_pose_update_world(Pose *pose);

// Composes one bone's transform in model space, leaving out `root`. ODORI_NONE gives the identity.
Transform odori_pose_compose(const Pose *pose, int32_t bone);

INLINE Transform pose_local(const Pose *pose, int32_t bone) {
    Transform motion = pose->motion[bone];
    return (Transform){motion.rotation, vec3_add(pose->rig->bones[bone].offset, motion.position)};
}

#endif
