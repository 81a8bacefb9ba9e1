// Takes a model's vertices to the layout of skin.h.
#include "skin/skin.h"

enum { RECENT_PAIRS = 1021 }; // a prime, some times more than real models have

typedef struct Layout {
    odori_skin *skin;
    Arena *scratch;
    SdefBlock *spare_blocks;
    int32_t pair_capacity;
    int32_t recent_pairs[RECENT_PAIRS]; // by a hash of their bones
} Layout;

static void put(Lanes3 *block, int32_t vertex, Vec3 value) {
    for (int axis = 0; axis < 3; axis++) {
        block->lanes[axis][vertex % SKIN_BLOCK] = vec3_at(value, axis);
    }
}

static int32_t add_pair(Layout *layout, int32_t first, int32_t second) {
    odori_skin *skin = layout->skin;
    SdefPair *pairs = odori_arena_grow(layout->scratch, skin->pairs, skin->pair_count,
                                       &layout->pair_capacity, sizeof *pairs);
    if (!pairs) {
        return 0;
    }
    skin->pairs = pairs;
    pairs[skin->pair_count] = (SdefPair){.bones = {first, second}};
    return skin->pair_count++;
}

// Two pairs with one hash may be listed again and again, which only costs time.
static int32_t find_pair(Layout *layout, int32_t first, int32_t second) {
    int32_t *recent = &layout->recent_pairs[(first * 37 + second) % RECENT_PAIRS];
    const int32_t *bones = layout->skin->pairs[*recent].bones;
    if (bones[0] != first || bones[1] != second) {
        *recent = add_pair(layout, first, second);
    }
    return *recent;
}

static void add_sdef(Layout *layout, int32_t index) {
    const odori_skin *skin = layout->skin;
    const odori_vertex *vertex = &skin->model->vertices[index];
    const odori_sdef *sdef = &skin->model->sdefs[index];
    Twists *twists = &skin->twists[index / SKIN_BLOCK];
    SdefBlock *block = twists->sdef = twists->sdef ? twists->sdef : layout->spare_blocks++;
    int32_t pair = find_pair(layout, vertex->bones[0], vertex->bones[1]);
    int32_t place = 0;
    while (place < twists->pair_count && block->pairs[place] != pair) {
        place++;
    }
    block->pairs[place] = block->pair_of[index % SKIN_BLOCK] = pair;
    twists->pair_count = max_int(twists->pair_count, place + 1);
    block->second_weight[index % SKIN_BLOCK] = vertex->weights[1];
    put(&block->centre, index, skin_point(skin, sdef->center));
    Vec3 apart = vec3_sub(skin_point(skin, sdef->r0), skin_point(skin, sdef->r1));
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

static int32_t bone_in_slot(const odori_model *model, const odori_vertex *vertex, int slot) {
    return vertex->bones[slot] == ODORI_NONE ? model->bone_count : vertex->bones[slot];
}

// Lists, sorted, the bones that the run of vertices from `first` on hangs on, and returns how many.
// `last_runs` has the first vertex of the last run that listed each bone.
static int list_bones(const odori_skin *skin, int32_t first, int32_t *last_runs, int32_t *bones) {
    const odori_model *model = skin->model;
    int count = 0;
    for (int32_t i = first; i < min_int(first + skin->lanes, model->vertex_count); i++) {
        for (int slot = 0; slot < 4; slot++) {
            int32_t bone = bone_in_slot(model, &model->vertices[i], slot);
            if ((model->vertices[i].weights[slot] > 0) & (last_runs[bone] != first)) {
                last_runs[bone] = first;
                int place = count++;
                for (; place > 0 && bones[place - 1] > bone; place--) {
                    bones[place] = bones[place - 1];
                }
                bones[place] = bone;
            }
        }
    }
    return count;
}

// A slot without weight adds its zero to some share or other.
static void fill_weights(odori_skin *skin, int32_t run, int32_t *share_of_bone) {
    const odori_model *model = skin->model;
    for (int32_t i = skin->first_shares[run]; i < skin->first_shares[run + 1]; i++) {
        share_of_bone[skin->share_bones[i]] = i;
    }
    int32_t first = run * skin->lanes;
    for (int32_t lane = 0; lane < min_int(skin->lanes, model->vertex_count - first); lane++) {
        const odori_vertex *vertex = &model->vertices[first + lane];
        for (int slot = 0; slot < 4; slot++) {
            int32_t share = share_of_bone[bone_in_slot(model, vertex, slot)];
            skin->share_weights[share * skin->lanes + lane] += vertex->weights[slot];
        }
    }
}

static void share_out(odori_skin *skin, Arena *scratch) {
    Arena *arena = odori_object_arena(skin);
    const odori_model *model = skin->model;
    int32_t run_count = round_up_to(model->vertex_count, skin->lanes) / skin->lanes;
    int32_t *firsts = skin->first_shares = NEW(arena, int32_t, run_count + 1);
    int32_t *bones = NEW_UNSET(scratch, int32_t, 4 * model->vertex_count);
    int32_t *last_runs = odori_arena_no_indices(scratch, model->bone_count + 1);
    int32_t *share_of_bone = NEW(scratch, int32_t, model->bone_count + 1);
    if (!share_of_bone) {
        return;
    }
    for (int32_t run = 0; run < run_count; run++) {
        firsts[run + 1] =
            firsts[run] + list_bones(skin, run * skin->lanes, last_runs, bones + firsts[run]);
    }
    skin->share_bones = COPY(arena, int32_t, bones, firsts[run_count]);
    skin->share_weights = NEW(arena, float, firsts[run_count] * skin->lanes);
    for (int32_t run = 0; skin->share_weights && run < run_count; run++) {
        fill_weights(skin, run, share_of_bone);
    }
}

void odori_skin_lay_out(odori_skin *skin, Arena *scratch) {
    Arena *arena = odori_object_arena(skin);
    const odori_model *model = skin->model;
    skin->block_count = round_up_to(model->vertex_count, SKIN_BLOCK) / SKIN_BLOCK;
    skin->blocks = NEW(arena, SkinBlock, skin->block_count);
    skin->twists = NEW(arena, Twists, skin->block_count);
    Layout layout = {skin, scratch, .spare_blocks = new_sdef_blocks(arena, model)};
    add_pair(&layout, model->bone_count, model->bone_count);
    share_out(skin, scratch);
    for (int32_t i = 0; i < model->vertex_count && !arena->job->failed; i++) {
        const odori_vertex *vertex = &model->vertices[i];
        SkinBlock *block = &skin->blocks[i / SKIN_BLOCK];
        put(&block->positions, i, skin_point(skin, vertex->position));
        put(&block->normals, i,
            space_direction(&skin->space, vec3_normalize_or(vertex->normal, vec3_along(1, 1))));
        if (blends_as(vertex, ODORI_SDEF)) {
            add_sdef(&layout, i);
        } else if (blends_as(vertex, ODORI_QDEF)) {
            add_qdef(skin, i);
        }
    }
    skin->pairs = COPY(arena, SdefPair, skin->pairs, skin->pair_count);
}
