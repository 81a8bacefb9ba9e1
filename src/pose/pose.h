// The state of a rig's bones and morphs, and the stages that take it from keys to model space.
//
// A bone's `motion` is its only state: world transforms are always composed from it. So the order
// of bones matters only to append and IK, and nothing carries over from the frame before.
#ifndef ODORI_POSE_POSE_H
#define ODORI_POSE_POSE_H

#include "pose/rig.h"

// A bone on an IK chain's path, while the chain is solved.
typedef struct IkNode {
    Quat rotation;
    Vec3 position; // in its parent's frame
    Vec3 effector; // in its own frame
    Vec3 goal;     // from the node, along its parent's axes
} IkNode;

typedef struct Pose {
    const Rig *rig;
    Transform *motion; // as in a key: the position is an offset from rest
    Transform *world;  // starts from `root`
    Transform root;
    float *weights; // of morphs
    bool *ik_on;    // for each bone, as are the next two
    bool *physics_off;
    bool *simulated; // a chain whose effector hangs on such a bone is skipped
    bool visible;
    IkNode *ik_nodes;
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

// Composes `world` for every bone.
void odori_pose_update_world(Pose *pose);

// Composes one bone's transform in model space, leaving out `root`. ODORI_NONE gives the identity.
Transform odori_pose_compose(const Pose *pose, int32_t bone);

void odori_solve_ik(Pose *pose, const IkChain *chain);

INLINE Transform pose_local(const Pose *pose, int32_t bone) {
    Transform motion = pose->motion[bone];
    return (Transform){motion.rotation, vec3_add(pose->rig->bones[bone].offset, motion.position)};
}

// Most of a rig's bones have no keys.
INLINE Transform pose_under(const Pose *pose, Transform parent, int32_t bone) {
    Transform local = pose_local(pose, bone);
    bool is_turned = !quat_equal(local.rotation, QUAT_IDENTITY);
    return (Transform){is_turned ? quat_mul(parent.rotation, local.rotation) : parent.rotation,
                       transform_point(parent, local.position)};
}

INLINE Transform pose_parent_world(const Pose *pose, int32_t bone) {
    int32_t parent = pose->rig->bones[bone].parent;
    return parent == ODORI_NONE ? pose->root : pose->world[parent];
}

#endif
