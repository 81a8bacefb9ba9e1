// UV morphs.
#include "base/vector.h"

#include <odori/skin.h>

static odori_vec4 rest_uv(const odori_model *model, int32_t vertex, int32_t set) {
    if (set == 0) {
        return (odori_vec4){model->vertices[vertex].uv.x, model->vertices[vertex].uv.y, 0, 0};
    }
    bool exists = set > 0 && set <= model->extra_uv_count;
    return exists ? model->extra_uvs[vertex * model->extra_uv_count + set - 1] : (odori_vec4){0};
}

void odori_morph_uvs(const odori_model *model, const float *weights, int32_t set, odori_vec4 *uvs) {
    for (int32_t i = 0; i < model->vertex_count; i++) {
        uvs[i] = rest_uv(model, i, set);
    }
    for (int32_t i = 0; i < model->morph_count && set >= 0 && set <= model->extra_uv_count; i++) {
        const odori_morph *morph = &model->morphs[i];
        if (weights[i] == 0 || (int32_t)morph->type != ODORI_MORPH_UV + set) {
            continue;
        }
        Quad factors = (Quad){1, 1, set > 0, set > 0} * weights[i];
        for (int32_t k = 0; k < morph->offset_count; k++) {
            const odori_uv_offset *offset = &morph->offsets.uvs[k];
            Quad sum = quad_load(&uvs[offset->vertex]) + quad_load(&offset->offset) * factors;
            quad_store(&uvs[offset->vertex], wide_clamp(sum, splat(-FAR_AWAY), splat(FAR_AWAY)));
        }
    }
}
