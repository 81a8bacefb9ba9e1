#include "asset/humanoid_pose.h"

#include "asset/humanoid_bones.h"
#include "base/vector.h"

static Vec3 offset_between(const odori_model *model, int32_t from, int32_t to) {
    Vec3 origin = from == ODORI_NONE ? (Vec3){0} : model->bones[from].position;
    return vec3_sub(vec3_within_reach(model->bones[to].position), vec3_within_reach(origin));
}

Quat odori_shortest_arc(Vec3 from, Vec3 to) {
    float w = 1 + vec3_dot(from, to);
    if (w < 1e-6f) { // opposite, so any perpendicular axis will do
        return quat_of(vec3_normalize_or(vec3_cross(from, (Vec3){0, 1, 0}), (Vec3){1, 0, 0}), 0);
    }
    return quat_normalize(quat_of(vec3_cross(from, to), w));
}

// The slot that a bone of the left arm points at, or ODORI_NONE for the end of a finger.
static int32_t aim_of(int32_t left_slot) {
    if (left_slot == ODORI_HUMANOID_LEFT_HAND) {
        return ODORI_HUMANOID_LEFT_MIDDLE_PROXIMAL;
    }
    int32_t next = left_slot + 1;
    return odori_humanoid_bone_info(next)->parent == left_slot ? next : ODORI_NONE;
}

// Shortest arcs add no roll, so palms that faced the hips come to face down. `side` is 0 for the
// left arm, which points along +X, and HUMANOID_SIDE_COUNT for the right.
static void raise_arm(const odori_model *model, const int32_t *mapped, int32_t side,
                      Transform *pose) {
    const float diagonal = 0.70710678f;
    float outward = side == 0 ? 1 : -1;
    Quat world[ODORI_HUMANOID_BONE_COUNT];
    world[ODORI_HUMANOID_LEFT_SHOULDER] = QUAT_IDENTITY;
    for (int32_t slot = ODORI_HUMANOID_LEFT_UPPER_ARM; slot <= ODORI_HUMANOID_LEFT_LITTLE_DISTAL;
         slot++) {
        world[slot] = world[odori_humanoid_bone_info(slot)->parent];
        int32_t bone = mapped[side + slot];
        int32_t next = aim_of(slot) == ODORI_NONE ? ODORI_NONE : mapped[side + aim_of(slot)];
        if (bone == ODORI_NONE || next == ODORI_NONE) {
            continue;
        }
        // VRM wants thumbs level and 45 degrees forward.
        bool is_thumb =
            slot >= ODORI_HUMANOID_LEFT_THUMB_PROXIMAL && slot <= ODORI_HUMANOID_LEFT_THUMB_DISTAL;
        Vec3 wanted = is_thumb ? (Vec3){outward * diagonal, 0, -diagonal} : (Vec3){outward, 0, 0};
        wanted = quat_unrotate(world[slot], wanted);
        pose[bone].rotation = odori_shortest_arc(
            vec3_normalize_or(offset_between(model, bone, next), wanted), wanted);
        world[slot] = quat_mul(world[slot], pose[bone].rotation);
    }
}

// Sleeves and elbow helpers hang beside the arm and copy its turns. Bones above a mapped one stay
// as they are, or they would spoil its aim.
static void follow_appends(Arena *scratch, const odori_model *model, const int32_t *mapped,
                           Transform *pose) {
    bool *fixed = NEW(scratch, bool, model->bone_count);
    for (int32_t slot = 0; fixed && slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        for (int32_t i = mapped[slot]; i != ODORI_NONE && !fixed[i]; i = model->bones[i].parent) {
            fixed[i] = true;
        }
    }
    for (int32_t i = 0; fixed && i < model->bone_count; i++) {
        const odori_bone *bone = &model->bones[i];
        if (!fixed[i] && bone->flags & ODORI_BONE_APPEND_ROTATION &&
            bone->append_source != ODORI_NONE) {
            pose[i].rotation = quat_normalize(odori_quat_power(pose[bone->append_source].rotation,
                                                               within_reach(bone->append_ratio)));
        }
    }
}

odori_transform *odori_humanoid_t_pose(Arena *result, Arena *scratch, const odori_model *model,
                                       const int32_t *mapped) {
    Transform *pose = NEW_UNSET(result, Transform, model->bone_count);
    if (!pose) {
        return NULL;
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        pose[i] = (Transform){QUAT_IDENTITY, offset_between(model, model->bones[i].parent, i)};
    }
    raise_arm(model, mapped, 0, pose);
    raise_arm(model, mapped, HUMANOID_SIDE_COUNT, pose);
    follow_appends(scratch, model, mapped, pose);
    return pose;
}
