#include "format/pmx_layout.h"

#include "base/text.h"

#include <stdio.h>

int32_t odori_shared_toon_named(const char *name) {
    for (int i = 0; i < ODORI_SHARED_TOON_COUNT; i++) {
        char shared[16];
        int length = snprintf(shared, sizeof shared, "toon%02d.bmp", i + 1);
        if (odori_same_ignoring_case(name, shared, (size_t)length + 1)) {
            return i;
        }
    }
    return ODORI_NONE;
}

OffsetLayout odori_offset_layout(const odori_model *model, odori_index_widths widths,
                                 odori_morph_type type) {
    const size_t after_index = sizeof(int32_t);
    switch (type) {
    case ODORI_MORPH_GROUP:
    case ODORI_MORPH_FLIP:
        return (OffsetLayout){sizeof(odori_child_offset),
                              0,
                              after_index,
                              "morph",
                              model->morph_count,
                              widths.morph,
                              false};
    case ODORI_MORPH_VERTEX:
        return (OffsetLayout){sizeof(odori_vertex_offset),
                              0,
                              after_index,
                              "vertex",
                              model->vertex_count,
                              widths.vertex,
                              true};
    case ODORI_MORPH_BONE:
        return (OffsetLayout){sizeof(odori_bone_offset), 0,           after_index, "bone",
                              model->bone_count,         widths.bone, false};
    case ODORI_MORPH_MATERIAL:
        return (OffsetLayout){sizeof(odori_material_offset),
                              offsetof(odori_material_offset, add),
                              offsetof(odori_material_offset, colors),
                              "material",
                              model->material_count,
                              widths.material,
                              false};
    case ODORI_MORPH_IMPULSE:
        return (OffsetLayout){sizeof(odori_impulse_offset),
                              offsetof(odori_impulse_offset, local),
                              offsetof(odori_impulse_offset, velocity),
                              "rigid body",
                              model->body_count,
                              widths.body,
                              false};
    default:
        return (OffsetLayout){
            sizeof(odori_uv_offset), 0,   after_index, "vertex", model->vertex_count,
            widths.vertex,           true};
    }
}
