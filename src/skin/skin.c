#include "skin/skin.h"

#include "base/platform.h"
#include "base/wide_vector.h"
#include "player/player.h"

static void put(Lanes3 *block, int32_t vertex, Vec3 value) {
    for (int axis = 0; axis < 3; axis++) {
        block->lanes[axis][vertex % SKIN_BLOCK] = vec3_at(value, axis);
    }
}

static int32_t skin_bone(const odori_model *model, const odori_vertex *vertex, int slot) {
    return vertex->bones[slot] == ODORI_NONE ? model->bone_count : vertex->bones[slot];
}

static void add_sdef(odori_skin *skin, int32_t index, SdefBlock **spare_blocks) {
    const odori_vertex *vertex = &skin->model->vertices[index];
    const odori_sdef *sdef = &skin->model->sdefs[index];
    Twists *twists = &skin->twists[index / SKIN_BLOCK];
    SdefBlock *block = twists->sdef = twists->sdef ? twists->sdef : (*spare_blocks)++;
    int32_t pair = 0;
    while (pair < twists->pair_count &&
           memcmp(block->pairs[pair], vertex->bones, sizeof block->pairs[0]) != 0) {
        pair++;
    }
    memcpy(block->pairs[pair], vertex->bones, sizeof block->pairs[0]);
    twists->pair_count = max_int(twists->pair_count, pair + 1);
    block->pair_of[index % SKIN_BLOCK] = pair + 1;
    block->second_weight[index % SKIN_BLOCK] = vertex->weights[1];
    put(&block->centre, index, vec3_within_reach(sdef->center));
    Vec3 apart = vec3_sub(vec3_within_reach(sdef->r0), vec3_within_reach(sdef->r1));
    put(&block->lever, index, vec3_scale(apart, vertex->weights[0] * vertex->weights[1] / 2));
}

// Bones with weight go first, since signs are taken from the first.
static void add_qdef(odori_skin *skin, int32_t index) {
    const odori_vertex *vertex = &skin->model->vertices[index];
    Twists *twists = &skin->twists[index / SKIN_BLOCK];
    twists->qdef = twists->qdef ? twists->qdef : NEW(odori_object_arena(skin), QdefBlock, 1);
    for (int slot = 0, used = 0; twists->qdef && slot < 4; slot++) {
        if (vertex->weights[slot] > 0) {
            twists->qdef->bones[used][index % SKIN_BLOCK] = vertex->bones[slot];
            twists->qdef->weights[used++][index % SKIN_BLOCK] = vertex->weights[slot];
        }
    }
}

// On one bone, every kind of skinning is the same.
static bool blends_as(const odori_vertex *vertex, odori_skinning skinning) {
    const float *weights = vertex->weights;
    return vertex->skinning == skinning &&
           (weights[0] > 0) + (weights[1] > 0) + (weights[2] > 0) + (weights[3] > 0) > 1;
}

// They lie in one array, in the order in which they are read.
static SdefBlock *new_sdef_blocks(Arena *arena, const odori_model *model) {
    int32_t count = 0;
    for (int32_t i = 0; i < model->vertex_count; i++) {
        if (blends_as(&model->vertices[i], ODORI_SDEF)) {
            count++;
            i |= SKIN_BLOCK - 1;
        }
    }
    return NEW(arena, SdefBlock, count);
}

// Numbers each block's bones, and if there is room for them yet, fills in their weights. Returns
// the total.
static int32_t share_out(odori_skin *skin, int32_t *share_of_bone) {
    const odori_model *model = skin->model;
    int32_t count = 0;
    for (int32_t i = 0; i < model->vertex_count; i++) {
        int32_t *first = &skin->first_shares[i / SKIN_BLOCK];
        for (int slot = 0; slot < 4; slot++) {
            float weight = model->vertices[i].weights[slot];
            int32_t bone = skin_bone(model, &model->vertices[i], slot);
            if (weight > 0 && share_of_bone[bone] < first[0]) {
                share_of_bone[bone] = count++;
            }
            if (weight > 0 && skin->share_weights) {
                skin->share_bones[share_of_bone[bone]] = bone;
                skin->share_weights[share_of_bone[bone]][i % SKIN_BLOCK] = weight;
            }
        }
        first[1] = count;
    }
    return count;
}

INLINE SkinBone skin_bone_of(Transform world, Vec3 rest) {
    Quat q = world.rotation;
    WideAxes axes = axes_of(with_w(splat3(q.x, q.y, q.z), splat(q.w)));
    SkinBone bone = {q, .translation = world.position};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        bone.axes[i] = (Vec3){axes.axis[i].x[0], axes.axis[i].y[0], axes.axis[i].z[0]};
        bone.translation =
            vec3_add_scaled(bone.translation, bone.axes[i], -within_reach(vec3_at(rest, i)));
    }
    return bone;
}

static void build(odori_skin *skin, Arena *scratch) {
    Arena *arena = odori_object_arena(skin);
    const odori_model *model = skin->model;
    int32_t block_count = skin->block_count =
        round_up_to(model->vertex_count, SKIN_BLOCK) / SKIN_BLOCK;
    skin->bones = NEW(arena, SkinBone, model->bone_count + 1);
    skin->blocks = NEW(arena, SkinBlock, block_count);
    skin->twists = NEW(arena, Twists, block_count);
    SdefBlock *sdef_blocks = new_sdef_blocks(arena, model);
    skin->first_shares = NEW(arena, int32_t, block_count + 1);
    int32_t *counting = odori_arena_no_indices(scratch, model->bone_count + 1);
    int32_t *filling = odori_arena_no_indices(scratch, model->bone_count + 1);
    int32_t share_count = filling ? share_out(skin, counting) : 0;
    skin->share_bones = NEW(arena, int32_t, share_count);
    skin->share_weights =
        odori_arena_take_zeroed(arena, (size_t)share_count, sizeof *skin->share_weights);
    if (!filling || arena->job->failed) {
        return;
    }
    share_out(skin, filling);
    for (int32_t i = 0; i < model->vertex_count; i++) {
        const odori_vertex *vertex = &model->vertices[i];
        SkinBlock *block = &skin->blocks[i / SKIN_BLOCK];
        put(&block->positions, i, vec3_within_reach(vertex->position));
        put(&block->normals, i, vec3_normalize_or(vertex->normal, vec3_along(1, 1)));
        if (blends_as(vertex, ODORI_SDEF)) {
            add_sdef(skin, i, &sdef_blocks);
        } else if (blends_as(vertex, ODORI_QDEF)) {
            add_qdef(skin, i);
        }
    }
    for (int32_t i = 0; i <= model->bone_count; i++) {
        skin->bones[i] = skin_bone_of(TRANSFORM_IDENTITY, (Vec3){0});
    }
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
    const odori_model *model = skin->model;
    if (pose->rig->model != model) {
        return;
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        skin->bones[i] = skin_bone_of(pose->world[i], model->bones[i].position);
    }
    odori_skin_apply_morphs(skin, pose->weights);
}

void odori_skin_run(const odori_skin *skin, int32_t first, int32_t count,
                    const odori_skin_output *given) {
    odori_skin_output output = *given;
    output.position_stride = output.position_stride ? output.position_stride : sizeof(Vec3);
    output.normal_stride = output.normal_stride ? output.normal_stride : sizeof(Vec3);
    if (first >= 0 && count > 0) {
        int32_t end = first + min_int(count, skin->model->vertex_count - first);
        PICK_WIDE(odori_skin_vertices, skin->lanes)(skin, first, end, &output);
    }
}
