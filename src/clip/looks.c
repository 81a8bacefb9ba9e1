#include "clip/looks.h"

#include "asset/materials.h"
#include "base/space.h"

// A UV morph that moves every vertex of a material by the same amount, as for scrolling.
typedef struct UvShift {
    int32_t morph, material;
    odori_vec2 offset;
} UvShift;

struct Looks {
    Arena *scratch;
    const odori_binding *binding;
    Space space;
    Take *weights, *colors, *uv_offsets;
    Take visible;
    odori_material_state *states;
    odori_vec2 *uv_sums; // for each material
    bool *examined;      // for each morph: whether it has had weight yet
    bool tints;          // a material morph has
    odori_vec2 *vertex_offsets;
    UvShift *shifts;
    int32_t shift_count, shift_capacity;
};

Looks *odori_looks_begin(Arena *scratch, const odori_binding *binding, odori_space space) {
    const odori_model *model = binding->model;
    Looks looks = {scratch, binding, .space = odori_space_of(scratch->job, space)};
    looks.weights = NEW(scratch, Take, model->morph_count);
    looks.colors = NEW(scratch, Take, model->material_count);
    looks.uv_offsets = NEW(scratch, Take, model->material_count);
    looks.visible = odori_take(ODORI_CHANNEL_VISIBLE, 0, &(float){1});
    looks.states = NEW(scratch, odori_material_state, model->material_count);
    looks.uv_sums = NEW(scratch, odori_vec2, model->material_count);
    looks.examined = NEW(scratch, bool, model->morph_count);
    looks.vertex_offsets = NEW_UNSET(scratch, odori_vec2, model->vertex_count);
    if (scratch->job->failed) {
        return NULL;
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        looks.weights[i] = odori_take(ODORI_CHANNEL_WEIGHT, i, &(float){0});
    }
    for (int32_t i = 0; i < model->material_count; i++) {
        odori_vec4 color = odori_lit_color(&model->materials[i].colors);
        looks.colors[i] = odori_take(ODORI_CHANNEL_COLOR, i, &color);
        looks.uv_offsets[i] = odori_take(ODORI_CHANNEL_UV_OFFSET, i, &(odori_vec2){0, 0});
    }
    return COPY(scratch, Looks, &looks, 1);
}

static bool shifts_alike(const Looks *looks, const odori_material *material, odori_vec2 *shift) {
    const int32_t *indices = looks->binding->model->indices + material->first_index;
    *shift = material->index_count > 0 ? looks->vertex_offsets[indices[0]] : (odori_vec2){0, 0};
    for (int32_t i = 0; i < material->index_count; i++) {
        odori_vec2 offset = looks->vertex_offsets[indices[i]];
        if (fabsf(offset.x - shift->x) > 1e-4f || fabsf(offset.y - shift->y) > 1e-4f) {
            return false;
        }
    }
    return true;
}

static void examine_uv_morph(Looks *looks, int32_t index) {
    const odori_model *model = looks->binding->model;
    const odori_morph *morph = &model->morphs[index];
    memset(looks->vertex_offsets, 0, sizeof(odori_vec2) * (size_t)model->vertex_count);
    for (int32_t k = 0; k < morph->offset_count; k++) {
        const odori_uv_offset *offset = &morph->offsets.uvs[k];
        looks->vertex_offsets[offset->vertex].x += within_reach(offset->offset.x);
        looks->vertex_offsets[offset->vertex].y += within_reach(offset->offset.y);
    }
    for (int32_t m = 0; m < model->material_count; m++) {
        odori_vec2 shift;
        if (!shifts_alike(looks, &model->materials[m], &shift)) {
            odori_warn(looks->scratch->job, ODORI_WARNING_NOT_EXPORTED,
                       "UV morph \"%.60s\" moves only part of material \"%.60s\", which a texture "
                       "offset cannot do; that texture stays still",
                       morph->name, model->materials[m].name);
        } else if (shift.x != 0 || shift.y != 0) {
            looks->shifts = odori_arena_grow(looks->scratch, looks->shifts, looks->shift_count,
                                             &looks->shift_capacity, sizeof(UvShift));
            if (!looks->shifts) {
                looks->shift_count = 0;
                return;
            }
            looks->shifts[looks->shift_count++] =
                (UvShift){index, m, space_uv_offset(&looks->space, shift)};
        }
    }
}

static odori_vec4 shown_color(const odori_material_state *state) {
    odori_vec4 color = odori_tinted_color(state);
    return (odori_vec4){clamp_float(color.x, 0, 1), clamp_float(color.y, 0, 1),
                        clamp_float(color.z, 0, 1), color.w};
}

static void record_materials(Recorder *recorder, Looks *looks, int32_t frame,
                             const float *weights) {
    const odori_model *model = looks->binding->model;
    if (looks->tints || frame == 0) {
        odori_morph_materials(model, weights, looks->states);
        for (int32_t m = 0; m < model->material_count; m++) {
            odori_vec4 color = shown_color(&looks->states[m]);
            odori_record(recorder, &looks->colors[m], frame, &color);
        }
    }
    if (looks->shift_count == 0) {
        return;
    }
    memset(looks->uv_sums, 0, sizeof(odori_vec2) * (size_t)model->material_count);
    for (int32_t i = 0; i < looks->shift_count; i++) {
        const UvShift *shift = &looks->shifts[i];
        looks->uv_sums[shift->material].x += weights[shift->morph] * shift->offset.x;
        looks->uv_sums[shift->material].y += weights[shift->morph] * shift->offset.y;
    }
    for (int32_t m = 0; m < model->material_count; m++) {
        odori_record(recorder, &looks->uv_offsets[m], frame, &looks->uv_sums[m]);
    }
}

void odori_record_looks(Recorder *recorder, Looks *looks, int32_t frame, const Pose *pose) {
    const float *weights = pose->weights;
    const odori_model *model = looks->binding->model;
    for (int32_t i = 0; i < model->morph_count; i++) {
        if (weights[i] == 0 && !looks->examined[i]) { // a take that has seen nothing holds zeros
            continue;
        }
        odori_morph_type type = model->morphs[i].type;
        if (type == ODORI_MORPH_UV && !looks->examined[i]) {
            examine_uv_morph(looks, i);
        }
        looks->examined[i] = true;
        looks->tints |= type == ODORI_MORPH_MATERIAL;
        if (type != ODORI_MORPH_GROUP && type != ODORI_MORPH_FLIP) {
            odori_record(recorder, &looks->weights[i], frame, &weights[i]);
        }
    }
    record_materials(recorder, looks, frame, weights);
    odori_record(recorder, &looks->visible, frame, &(float){pose->visible});
}

void odori_keep_looks(odori_clip *clip, int32_t *capacity, Recorder *recorder, const Looks *looks) {
    const odori_model *model = looks->binding->model;
    for (int32_t i = 0; i < model->morph_count; i++) {
        odori_keep_take(clip, capacity, recorder, &looks->weights[i], true);
    }
    for (int32_t i = 0; i < model->material_count; i++) {
        odori_keep_take(clip, capacity, recorder, &looks->colors[i], true);
        odori_keep_take(clip, capacity, recorder, &looks->uv_offsets[i], true);
    }
    odori_keep_take(clip, capacity, recorder, &looks->visible, true);
}
