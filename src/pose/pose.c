#include "pose/pose.h"

#include "base/wide_vector.h"
#include "pose/ik.h"

Pose odori_pose_create(Arena *arena, const Rig *rig) {
    const odori_model *model = rig->model;
    Pose pose = {.rig = rig, .root = TRANSFORM_IDENTITY};
    pose.motion = NEW(arena, Transform, rig->bone_count);
    pose.world = NEW(arena, Transform, rig->bone_count + 1);
    pose.weights = NEW(arena, float, model->morph_count);
    pose.ik_on = NEW(arena, bool, rig->bone_count);
    pose.physics_off = NEW(arena, bool, rig->bone_count);
    pose.simulated = NEW(arena, bool, rig->bone_count);
    pose.ik_nodes = odori_ik_nodes_create(arena, rig);
    pose.parent_morphs = NEW(arena, int32_t, model->morph_count);
    static const odori_morph_type stages[] = {ODORI_MORPH_FLIP, ODORI_MORPH_GROUP,
                                              ODORI_MORPH_BONE};
    for (int stage = 0; pose.parent_morphs && stage < COUNT_OF(stages); stage++) {
        for (int32_t i = 0; i < model->morph_count; i++) {
            if (model->morphs[i].type == stages[stage] && model->morphs[i].offset_count > 0) {
                pose.parent_morphs[pose.parent_morph_count++] = i;
            }
        }
    }
    return pose;
}

void odori_pose_clear(Pose *pose) {
    size_t bone_count = (size_t)pose->rig->bone_count;
    for (size_t i = 0; i < bone_count; i++) {
        pose->motion[i] = TRANSFORM_IDENTITY;
    }
    memset(pose->weights, 0, (size_t)pose->rig->model->morph_count * sizeof(float));
    pose->visible = true;
    memset(pose->ik_on, true, bone_count);
    memset(pose->physics_off, false, bone_count);
}

static void apply_flip(Pose *pose, const odori_morph *morph, float weight) {
    if (weight > 0) {
        int32_t count = morph->offset_count;
        int32_t chosen = (int32_t)((double)min_float(weight, 1) * ((double)count + 1)) - 1;
        odori_child_offset child = morph->offsets.children[min_int(max_int(chosen, 0), count - 1)];
        pose->weights[child.morph] = within_reach(child.ratio);
    }
}

static void apply_group(Pose *pose, const odori_morph *morph, float weight) {
    for (int32_t i = 0; i < morph->offset_count; i++) {
        odori_child_offset child = morph->offsets.children[i];
        if (pose->rig->model->morphs[child.morph].type != ODORI_MORPH_GROUP) { // as in MMD
            pose->weights[child.morph] =
                within_reach(pose->weights[child.morph] + weight * child.ratio);
        }
    }
}

static void apply_bone_morph(Pose *pose, const odori_morph *morph, float weight) {
    for (int32_t i = 0; i < morph->offset_count; i++) {
        const odori_bone_offset *offset = &morph->offsets.bones[i];
        Transform *motion = &pose->motion[offset->bone];
        Quat turn = odori_quat_power(quat_normalize(offset->rotation), weight);
        motion->rotation = quat_mul(turn, motion->rotation);
        motion->position =
            vec3_within_reach(vec3_add_scaled(motion->position, offset->translation, weight));
    }
}

void odori_pose_apply_morphs(Pose *pose) {
    for (int32_t i = 0; i < pose->parent_morph_count; i++) {
        const odori_morph *morph = &pose->rig->model->morphs[pose->parent_morphs[i]];
        float weight = pose->weights[pose->parent_morphs[i]];
        if (weight == 0) {
            continue;
        }
        if (morph->type == ODORI_MORPH_FLIP) {
            apply_flip(pose, morph, weight);
        } else if (morph->type == ODORI_MORPH_GROUP) {
            apply_group(pose, morph, weight);
        } else {
            apply_bone_morph(pose, morph, weight);
        }
    }
}

Transform odori_pose_compose(const Pose *pose, int32_t bone) {
    if (bone == ODORI_NONE) {
        return TRANSFORM_IDENTITY;
    }
    Transform world = pose_local(pose, bone);
    for (bone = pose->rig->bones[bone].parent; bone != ODORI_NONE;
         bone = pose->rig->bones[bone].parent) {
        world = transform_mul(pose_local(pose, bone), world);
    }
    return world;
}

static void apply_append(Pose *pose, int32_t index) {
    const odori_bone *bones = pose->rig->model->bones;
    const odori_bone *bone = &bones[index];
    Transform source = pose->motion[bone->append_source];
    if (bone->flags & ODORI_BONE_LOCAL_APPEND) {
        source = odori_pose_compose(pose, bone->append_source);
        source.position = vec3_sub(source.position, pose->rig->rest[bone->append_source]);
    }
    Transform *motion = &pose->motion[index];
    if (bone->flags & ODORI_BONE_APPEND_ROTATION) {
        // Normalising stops rounding from compounding along a chain of local appends.
        Quat turn = odori_quat_power(source.rotation, bone->append_ratio);
        motion->rotation = quat_normalize(quat_mul(motion->rotation, turn));
    }
    if (bone->flags & ODORI_BONE_APPEND_TRANSLATION) {
        motion->position = vec3_within_reach(
            vec3_add_scaled(motion->position, source.position, bone->append_ratio));
    }
}

void odori_solve_poses(Pose *const *poses, int pose_count, Pass pass) {
    const Rig *rig = poses[0]->rig;
    IkTask team[IK_TEAM_SIZE];
    int count = 0;
    for (int32_t i = rig->pass_starts[pass]; i < rig->pass_starts[pass + 1]; i++) {
        const RigStep *step = &rig->steps[i];
        for (int n = 0; n < pose_count; n++) {
            Pose *pose = poses[n];
            if (step->appends) {
                apply_append(pose, step->bone);
            }
            if (step->chain && pose->ik_on[step->bone] && !pose->simulated[step->chain->nodes[0]]) {
                team[count++] = (IkTask){pose, step->chain};
            }
            bool is_last = !step->joins_next && n + 1 == pose_count;
            if (count == IK_TEAM_SIZE || (count > 0 && is_last)) {
                odori_solve_ik(team, count);
                count = 0;
            }
        }
    }
}

void odori_pose_solve(Pose *pose, Pass pass) {
    odori_solve_poses(&pose, 1, pass);
}

void odori_pose_update_world(Pose *pose) {
    const Rig *rig = pose->rig;
    const Transform *motion = pose->motion;
    Transform *world = pose->world;
    world[rig->bone_count] = pose->root;
    for (const BoneGroup *at = rig->groups; at < rig->groups + rig->group_count; at++) {
        const BoneGroup group = *at;
        Wide4 parent = GATHER(world, rotation, group.parents);
        Wide4 local = GATHER(motion, rotation, group.bones);
        Wide3 offset = add3(xyz(GATHER(rig->bones, offset, group.bones)),
                            gather_position(motion, group.bones));
        Wide4 rotation = {QUAT_PRODUCT(parent, local)};
        Wide3 position = add3(gather_position(world, group.parents), rotate3(parent, offset));
        SCATTER(world, rotation.w, group.bones,
                ((Wide4){rotation.w, position.x, position.y, position.z}));
        SCATTER(world, rotation, group.bones, rotation);
    }
}
