// Material morphs: every multiplication, then every addition.
#include "base/vector.h"

#include <odori/material.h>

// The colours and the three tints lie in one run of floats, in an offset as in a state.
enum {
    COLOR_FLOATS = sizeof(odori_colors) / sizeof(float),
    TINT_FLOATS = 3 * 4,
    OFFSET_FLOATS = COLOR_FLOATS + TINT_FLOATS,
};

static void apply_offset(const odori_material_offset *offset, float weight,
                         odori_material_state *state) {
    float amounts[OFFSET_FLOATS];
    float values[OFFSET_FLOATS + TINT_FLOATS];
    memcpy(amounts, (const char *)offset + offsetof(odori_material_offset, colors), sizeof amounts);
    memcpy(values, state, sizeof values);
    for (int i = 0; i < OFFSET_FLOATS; i++) {
        float amount = within_reach(amounts[i]);
        float *value = &values[offset->add && i >= COLOR_FLOATS ? i + TINT_FLOATS : i];
        *value =
            within_reach(offset->add ? *value + amount * weight : *value * lerp(1, amount, weight));
    }
    memcpy(state, values, sizeof values);
}

static void apply_morph(const odori_model *model, const odori_morph *morph, float weight,
                        bool adding, odori_material_state *states) {
    for (int32_t k = 0; k < morph->offset_count; k++) {
        const odori_material_offset *offset = &morph->offsets.materials[k];
        int32_t end = offset->material == ODORI_NONE ? model->material_count : offset->material + 1;
        for (int32_t m = max_int(offset->material, 0); offset->add == adding && m < end; m++) {
            apply_offset(offset, weight, &states[m]);
        }
    }
}

void odori_morph_materials(const odori_model *model, const float *weights,
                           odori_material_state *states) {
    const odori_vec4 ones = {1, 1, 1, 1};
    for (int32_t m = 0; m < model->material_count; m++) {
        states[m] =
            (odori_material_state){model->materials[m].colors, ones, ones, .toon_multiply = ones};
    }
    for (int adding = 0; adding < 2; adding++) {
        for (int32_t i = 0; i < model->morph_count; i++) {
            if (model->morphs[i].type == ODORI_MORPH_MATERIAL && weights[i] != 0) {
                apply_morph(model, &model->morphs[i], weights[i], adding, states);
            }
        }
    }
}
