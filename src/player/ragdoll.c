#include "player/ragdoll.h"

enum { RESET_STEPS = 3 };

// With fewer, chains are too few to fill the wider blocks, which only cost more to gather.
enum { JOINTS_FOR_16_LANES = 160 };

#define IMPULSES_PER_SECOND 60 // an impulse morph acts once in each of MMD's steps

typedef struct Tie {
    int32_t bone; // or ODORI_NONE
    bool can_be_dynamic, moves_position;
    Transform body_in_bone, bone_in_body;
    Transform remembered;
} Tie;

struct Ragdoll {
    World *world;
    int32_t body_count;
    Tie *ties;
    int32_t *body_of;  // for each bone, the last body that can move it, or ODORI_NONE
    int32_t *affected; // those bones and all below them, parents first
    int32_t affected_count;
    int32_t *impulse_morphs;
    int32_t impulse_morph_count;
};

// Bullet would pin a body without mass to one spot in the world while the dancer walks away.
static bool can_be_dynamic(const odori_body *body) {
    return body->mode != ODORI_BODY_FOLLOWS_BONE && body->mass > 0;
}

static bool check_support(Job *job, const odori_model *model) {
    static const char *const type_names[] = {[ODORI_JOINT_POINT_TO_POINT] = "point-to-point",
                                             [ODORI_JOINT_CONE_TWIST] = "cone-twist",
                                             [ODORI_JOINT_SLIDER] = "slider",
                                             [ODORI_JOINT_HINGE] = "hinge"};
    for (int32_t i = 0; i < model->joint_count; i++) {
        const odori_joint *joint = &model->joints[i];
        if (joint->type > ODORI_JOINT_6DOF) {
            return odori_fail(job, ODORI_ERROR_UNSUPPORTED,
                              "joint %d (%.60s) is a %s joint, which odori does not simulate; turn "
                              "physics off with --no-physics",
                              i, joint->name, type_names[joint->type]);
        }
    }
    return model->soft_body_count == 0 ||
           odori_fail(job, ODORI_ERROR_UNSUPPORTED,
                      "\"%.60s\" is a soft body, which odori does not simulate; turn physics off "
                      "with --no-physics",
                      model->soft_bodies[0].name);
}

static BodyDef body_def(const odori_body *body) {
    return (BodyDef){
        .shape = (Shape)body->shape,
        .size = body->size,
        .pose = {odori_quat_from_angles(body->angles), vec3_within_reach(body->position)},
        .dynamic = can_be_dynamic(body),
        .mass = body->mass,
        .linear_damping = body->linear_damping,
        .angular_damping = body->angular_damping,
        .restitution = body->restitution,
        .friction = body->friction,
        .groups = (uint16_t)(1U << body->group),
        .mask = (uint16_t)body->mask};
}

static JointDef joint_def(const odori_joint *joint) {
    JointDef def = {joint->body_a, joint->body_b,
                    .frame = {odori_quat_from_angles(joint->angles), joint->position}};
    for (int i = 0; i < 6; i++) {
        def.min[i] = vec3_at(i < 3 ? joint->linear_min : joint->angular_min, i % 3);
        def.max[i] = vec3_at(i < 3 ? joint->linear_max : joint->angular_max, i % 3);
        if (joint->type == ODORI_JOINT_SPRING_6DOF) {
            def.stiffness[i] = vec3_at(i < 3 ? joint->linear_spring : joint->angular_spring, i % 3);
        }
    }
    return def;
}

static Tie tie_of(const odori_model *model, int32_t index) {
    const odori_body *body = &model->bodies[index];
    Transform pose = body_def(body).pose;
    Transform bone = TRANSFORM_IDENTITY;
    if (body->bone != ODORI_NONE) {
        bone.position = vec3_within_reach(model->bones[body->bone].position);
    }
    return (Tie){body->bone,
                 can_be_dynamic(body),
                 body->mode == ODORI_BODY_MOVES_BONE,
                 transform_between(bone, pose),
                 transform_between(pose, bone),
                 pose};
}

static bool joins_two_bodies(const odori_joint *joint) {
    return joint->body_a != ODORI_NONE && joint->body_b != ODORI_NONE &&
           joint->body_a != joint->body_b;
}

// How far a body's bone now rests from where the model has it.
static Vec3 rest_shift(const Rig *rig, int32_t body) {
    int32_t bone = rig->model->bodies[body].bone;
    return bone == ODORI_NONE
               ? (Vec3){0}
               : vec3_sub(rig->rest[bone], vec3_within_reach(rig->model->bones[bone].position));
}

// A joint goes with the body that hangs from it.
void odori_ragdoll_follow_rest(Ragdoll *ragdoll, const Rig *rig) {
    const odori_model *model = rig->model;
    for (int32_t i = 0; i < model->body_count; i++) {
        BodyDef def = body_def(&model->bodies[i]);
        def.pose.position = vec3_add(def.pose.position, rest_shift(rig, i));
        odori_world_define_body(ragdoll->world, i, &def);
    }
    for (int32_t i = 0, count = 0; i < model->joint_count; i++) {
        if (joins_two_bodies(&model->joints[i])) {
            JointDef def = joint_def(&model->joints[i]);
            def.frame.position = vec3_add(def.frame.position, rest_shift(rig, def.b));
            odori_world_define_joint(ragdoll->world, count++, &def);
        }
    }
}

static void tie_to_bones(Ragdoll *ragdoll, const Rig *rig, bool *is_affected) {
    const odori_model *model = rig->model;
    for (int32_t i = 0; i < model->body_count; i++) {
        Tie tie = ragdoll->ties[i] = tie_of(model, i);
        if (tie.can_be_dynamic && tie.bone != ODORI_NONE) {
            ragdoll->body_of[tie.bone] = i;
        }
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        int32_t bone = rig->parents_first[i];
        int32_t parent = rig->bones[bone].parent;
        if (ragdoll->body_of[bone] != ODORI_NONE || (parent != ODORI_NONE && is_affected[parent])) {
            is_affected[bone] = true;
            ragdoll->affected[ragdoll->affected_count++] = bone;
        }
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        if (model->morphs[i].type == ODORI_MORPH_IMPULSE) {
            ragdoll->impulse_morphs[ragdoll->impulse_morph_count++] = i;
        }
    }
}

int32_t odori_ragdoll_best_lanes(const odori_model *model) {
    return min_int(odori_simd_lanes(), model->joint_count < JOINTS_FOR_16_LANES ? 8 : 16);
}

Ragdoll *odori_ragdoll_create(Arena *arena, const Rig *rig, int32_t lanes) {
    const odori_model *model = rig->model;
    bool moves_a_bone = false;
    for (int32_t i = 0; i < model->body_count; i++) {
        moves_a_bone |= can_be_dynamic(&model->bodies[i]) && model->bodies[i].bone != ODORI_NONE;
    }
    if (!check_support(arena->job, model) || !moves_a_bone) {
        return NULL;
    }
    int32_t joint_count = 0;
    for (int32_t i = 0; i < model->joint_count; i++) {
        joint_count += joins_two_bodies(&model->joints[i]);
    }
    Ragdoll ragdoll = {odori_world_create(arena, model->body_count, joint_count, lanes),
                       .body_count = model->body_count};
    ragdoll.ties = NEW(arena, Tie, model->body_count);
    ragdoll.body_of = odori_arena_no_indices(arena, model->bone_count);
    ragdoll.affected = NEW(arena, int32_t, model->bone_count);
    ragdoll.impulse_morphs = NEW(arena, int32_t, model->morph_count);
    bool *is_affected = NEW(arena, bool, model->bone_count);
    if (!arena->job->failed) {
        tie_to_bones(&ragdoll, rig, is_affected);
        odori_ragdoll_follow_rest(&ragdoll, rig);
    }
    return COPY(arena, Ragdoll, &ragdoll, 1);
}

World *odori_ragdoll_world(const Ragdoll *ragdoll) {
    return ragdoll->world;
}

void odori_ragdoll_carry(Ragdoll *ragdoll, Transform change) {
    odori_world_carry(ragdoll->world, change);
    for (int32_t i = 0; i < ragdoll->body_count; i++) {
        ragdoll->ties[i].remembered = transform_mul(change, ragdoll->ties[i].remembered);
    }
}

void odori_ragdoll_restart(Ragdoll *ragdoll, Transform root) {
    odori_world_restart(ragdoll->world);
    if (!quat_equal(root.rotation, QUAT_IDENTITY) || !vec3_is_zero(root.position)) {
        odori_world_carry(ragdoll->world, root);
    }
}

void odori_ragdoll_mark_bones(const Ragdoll *ragdoll, Pose *pose) {
    for (int32_t i = 0; i < ragdoll->affected_count; i++) {
        int32_t bone = ragdoll->affected[i];
        pose->simulated[bone] = ragdoll->body_of[bone] != ODORI_NONE && !pose->physics_off[bone];
    }
}

static Transform pose_on_bone(const Tie *tie, const Pose *pose) {
    return transform_mul(tie->bone == ODORI_NONE ? pose->root : pose->world[tie->bone],
                         tie->body_in_bone);
}

static bool is_simulated(const Tie *tie, const Pose *pose) {
    return tie->can_be_dynamic && (tie->bone == ODORI_NONE || !pose->physics_off[tie->bone]);
}

void odori_ragdoll_step(Ragdoll *ragdoll, const Pose *pose) {
    for (int32_t i = 0; i < ragdoll->body_count; i++) {
        const Tie *tie = &ragdoll->ties[i];
        bool simulated = is_simulated(tie, pose);
        if (tie->can_be_dynamic) {
            odori_world_set_dynamic(ragdoll->world, i, simulated);
        }
        if (!simulated) {
            odori_world_move(ragdoll->world, i, pose_on_bone(tie, pose));
        }
    }
    odori_world_step(ragdoll->world);
}

// An offset of all zeros stops its body.
void odori_ragdoll_push(Ragdoll *ragdoll, const Pose *pose, float seconds) {
    for (int32_t i = 0; i < ragdoll->impulse_morph_count; i++) {
        const odori_morph *morph = &pose->rig->model->morphs[ragdoll->impulse_morphs[i]];
        float strength =
            pose->weights[ragdoll->impulse_morphs[i]] * (IMPULSES_PER_SECOND * seconds);
        for (int32_t k = 0; strength != 0 && k < morph->offset_count; k++) {
            const odori_impulse_offset *offset = &morph->offsets.impulses[k];
            Transform body = odori_world_pose(ragdoll->world, offset->body);
            Quat axes = offset->local ? body.rotation : pose->root.rotation;
            if (vec3_is_zero(offset->velocity) && vec3_is_zero(offset->torque)) {
                odori_world_place(ragdoll->world, offset->body, body);
            } else {
                odori_world_push(
                    ragdoll->world, offset->body,
                    quat_rotate(axes, vec3_scale(vec3_within_reach(offset->velocity), strength)),
                    quat_rotate(axes, vec3_scale(vec3_within_reach(offset->torque), strength)));
            }
        }
    }
}

// MMD's sequence.
void odori_ragdoll_reset(Ragdoll *ragdoll, const Pose *pose) {
    odori_ragdoll_step(ragdoll, pose);
    for (int step = 0; step < RESET_STEPS; step++) {
        for (int32_t i = 0; i < ragdoll->body_count; i++) {
            odori_world_place(ragdoll->world, i, pose_on_bone(&ragdoll->ties[i], pose));
        }
        odori_ragdoll_step(ragdoll, pose);
    }
}

void odori_ragdoll_remember(Ragdoll *ragdoll) {
    for (int32_t i = 0; i < ragdoll->body_count; i++) {
        ragdoll->ties[i].remembered = odori_world_pose(ragdoll->world, i);
    }
}

INLINE Transform blended_pose(const Ragdoll *ragdoll, int32_t body, float blend) {
    Transform pose = odori_world_pose(ragdoll->world, body);
    return blend < 1 ? transform_blend(ragdoll->ties[body].remembered, pose, blend) : pose;
}

Transform odori_ragdoll_body(const Ragdoll *ragdoll, const Pose *pose, int32_t body, float blend) {
    Tie tie = ragdoll ? ragdoll->ties[body] : tie_of(pose->rig->model, body);
    return ragdoll && is_simulated(&tie, pose) ? blended_pose(ragdoll, body, blend)
                                               : pose_on_bone(&tie, pose);
}

static void move_bone(const Ragdoll *ragdoll, Pose *pose, int32_t bone, float blend) {
    int32_t above = pose->rig->bones[bone].parent;
    Transform parent = above == ODORI_NONE ? pose->root : pose->world[above];
    if (!pose->simulated[bone]) {
        pose->world[bone] = transform_mul(parent, pose_local(pose, bone));
        return;
    }
    const Tie *tie = &ragdoll->ties[ragdoll->body_of[bone]];
    Transform body = blended_pose(ragdoll, ragdoll->body_of[bone], blend);
    Transform world = {quat_mul(body.rotation, tie->bone_in_body.rotation), {0, 0, 0}};
    Transform motion = {quat_mul(quat_inverse(parent.rotation), world.rotation), {0, 0, 0}};
    Vec3 rest = pose->rig->bones[bone].offset;
    if (tie->moves_position) {
        world.position = transform_point(body, tie->bone_in_body.position);
        motion.position = vec3_sub(untransform_point(parent, world.position), rest);
    } else {
        world.position = transform_point(parent, rest);
    }
    pose->world[bone] = world;
    pose->motion[bone] = motion;
}

void odori_ragdoll_move_bones(const Ragdoll *ragdoll, Pose *pose, float blend,
                              bool world_is_current) {
    const int32_t *bones = world_is_current ? ragdoll->affected : pose->rig->parents_first;
    int32_t count = world_is_current ? ragdoll->affected_count : pose->rig->bone_count;
    for (int32_t i = 0; i < count; i++) {
        move_bone(ragdoll, pose, bones[i], blend);
    }
}
