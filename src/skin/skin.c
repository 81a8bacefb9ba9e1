// The public calls, and what a pose gives the bones.
#include "skin/skin.h"

#include "base/platform.h"
#include "base/wide_vector.h"
#include "player/player.h"

static void pose_bones(odori_skin *skin, const Pose *pose) {
    Wide3 turn_factors = splat_vec3(space_angles(&skin->space, (Vec3){1, 1, 1}));
    Wide3 point_factors = splat_vec3(space_point(&skin->space, (Vec3){1, 1, 1}));
    for (int32_t i = 0; i < pose->rig->group_count; i++) {
        const BoneGroup group = pose->rig->groups[i];
        Wide4 turn = GATHER(pose->world, rotation, group.bones);
        turn = with_w(times3(xyz(turn), turn_factors), turn.w);
        Wide3 position = times3(gather_position(pose->world, group.bones), point_factors);
        WideAxes axes = axes_of(turn);
        Wide3 rest = xyz(GATHER(skin->bone_rests, x, group.bones));
        // Adding zero turns -0 into 0, which a share without weight then leaves as it is.
        Wide3 zero = splat3(0, 0, 0);
        Wide3 x = add3(axes.axis[0], zero), y = add3(axes.axis[1], zero);
        Wide3 z = add3(axes.axis[2], zero);
        Wide3 move = add3(sub3(position, from_axes(axes.axis, rest)), zero);
        SCATTER(skin->bones, rotation, group.bones, turn);
        SCATTER(skin->bones, axes[0].x, group.bones, with_w(x, y.x));
        SCATTER(skin->bones, axes[1].y, group.bones, ((Wide4){y.y, y.z, z.x, z.y}));
        SCATTER(skin->bones, axes[2].z, group.bones, ((Wide4){z.z, move.x, move.y, move.z}));
    }
}

static void pose_pairs(odori_skin *skin) {
    for (SdefPair *pair = skin->pairs; pair < skin->pairs + skin->pair_count; pair++) {
        const SkinBone *first = &skin->bones[pair->bones[0]];
        const SkinBone *second = &skin->bones[pair->bones[1]];
        pair->first = first->rotation;
        pair->to_second =
            quat_mix(quat_near(second->rotation, first->rotation), 1, first->rotation, -1);
        for (int axis = 0; axis < 3; axis++) {
            pair->axes_apart[axis] = vec3_sub(first->axes[axis], second->axes[axis]);
        }
    }
}

static void build(odori_skin *skin, Arena *scratch) {
    Arena *arena = odori_object_arena(skin);
    const odori_model *model = skin->model;
    skin->bones = NEW_UNSET(arena, SkinBone, model->bone_count + 1);
    skin->bone_rests = NEW_UNSET(arena, odori_vec4, model->bone_count);
    odori_skin_lay_out(skin, scratch);
    if (arena->job->failed) {
        return;
    }
    for (int32_t i = 0; i <= model->bone_count; i++) {
        skin->bones[i] = (SkinBone){QUAT_IDENTITY, .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        Vec3 rest = skin_point(skin, model->bones[i].position);
        skin->bone_rests[i] = (odori_vec4){rest.x, rest.y, rest.z, 0};
    }
    pose_pairs(skin);
    odori_skin_prepare_morphs(skin, scratch);
}

odori_skin *odori_skin_create(const odori_model *model, const odori_skin_options *given,
                              odori_error *error) {
    odori_skin_options options = OPTIONS_OR_DEFAULT(odori_skin_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    odori_skin *skin = odori_object_new(&job, sizeof *skin);
    if (skin) {
        skin->model = model;
        skin->space = odori_space_of(&job, options.space);
        skin->lanes = odori_choose_lanes(&job, options.simd_lanes);
        Arena scratch = odori_arena(&job);
        build(skin, &scratch);
        odori_arena_release(&scratch);
    }
    return odori_object_finish(&job, skin, error);
}

void odori_skin_free(odori_skin *skin) {
    odori_object_free(skin);
}

void odori_skin_pose(odori_skin *skin, const odori_player *player) {
    const Pose *pose = odori_player_pose(player);
    if (pose->rig->model == skin->model) {
        pose_bones(skin, pose);
        pose_pairs(skin);
        PICK_WIDE(odori_skin_apply_morphs, skin->lanes)(skin, pose->weights);
    }
}

void odori_skin_run(const odori_skin *skin, int32_t first, int32_t count,
                    const odori_skin_output *given) {
    odori_skin_output output = *given;
    output.position_stride = output.position_stride ? output.position_stride : sizeof(Vec3);
    output.normal_stride = output.normal_stride ? output.normal_stride : sizeof(Vec3);
    if (first >= 0 && first < skin->model->vertex_count && count > 0) {
        int32_t end = first + min_int(count, skin->model->vertex_count - first);
        PICK_WIDE(odori_skin_vertices, skin->lanes)(skin, first, end, &output);
    }
}
