// Vertex morphs, stored as whole blocks so that adding them is SIMD too.
#include "skin/skin.h"

static int32_t vertex_offset_count(const odori_morph *morph) {
    return morph->type == ODORI_MORPH_VERTEX ? morph->offset_count : 0;
}

// Numbers each morph's blocks, and if there is room for them yet, fills them. Returns the total.
static int32_t lay_out(odori_skin *skin, int32_t *patch_of_block) {
    int32_t count = 0;
    for (int32_t i = 0; i < skin->model->morph_count; i++) {
        const odori_morph *morph = &skin->model->morphs[i];
        for (int32_t k = 0; k < vertex_offset_count(morph); k++) {
            odori_vertex_offset offset = morph->offsets.vertices[k];
            int32_t *patch = &patch_of_block[offset.vertex / SKIN_BLOCK];
            *patch = *patch < skin->first_patches[i] ? count++ : *patch;
            for (int axis = 0; skin->patches && axis < 3; axis++) {
                skin->patch_blocks[*patch] = offset.vertex / SKIN_BLOCK;
                skin->patches[*patch].lanes[axis][offset.vertex % SKIN_BLOCK] +=
                    vec3_at(skin_point(skin, offset.offset), axis);
            }
        }
        skin->first_patches[i + 1] = count;
    }
    return count;
}

void odori_skin_prepare_morphs(odori_skin *skin, Arena *scratch) {
    Arena *arena = odori_object_arena(skin);
    skin->first_patches = NEW(arena, int32_t, skin->model->morph_count + 1);
    skin->applied_weights = NEW(arena, float, skin->model->morph_count);
    skin->rest_positions = NEW_UNSET(arena, Lanes3, skin->block_count);
    int32_t *counting = odori_arena_no_indices(scratch, skin->block_count);
    int32_t *filling = odori_arena_no_indices(scratch, skin->block_count);
    int32_t count = filling ? lay_out(skin, counting) : 0;
    skin->patch_blocks = NEW(arena, int32_t, count);
    skin->patches = NEW(arena, Lanes3, count);
    if (!filling || !skin->patches) {
        return;
    }
    lay_out(skin, filling);
    for (int32_t i = 0; i < skin->block_count; i++) {
        skin->rest_positions[i] = skin->blocks[i].positions;
    }
}
