// The long lists that are nearly all of a model's bytes: vertices, faces and vertex morphs. Their
// loops are compiled for each width of index, and check a record's bounds once or twice.
#include "format/parsers.h"
#include "format/pmx_layout.h"

#include <odori/limits.h>

// Calls an inline function with `width` as a constant last argument.
#define WITH_WIDTH(function, width, ...)                                                           \
    ((width) == 1   ? function(__VA_ARGS__, 1)                                                     \
     : (width) == 2 ? function(__VA_ARGS__, 2)                                                     \
                    : function(__VA_ARGS__, 4))

enum { SURFACE_FLOATS = 8, SDEF_FLOATS = 9 }; // the first are position, normal and UV

// An index that does not fit is past every model's bones, and stays so.
INLINE int16_t vertex_bone_at(const uint8_t *bytes, size_t width) {
    int32_t bone = signed_at(bytes, width);
    return (int16_t)(bone == (int16_t)bone ? bone : INT16_MAX);
}

INLINE void read_weights(Reader *reader, odori_model *model, odori_vertex *vertex,
                         odori_skinning layout, size_t width) {
    size_t slots = (size_t)bone_slots(layout);
    size_t sdef_at = slots * width + 4 * stored_weights(layout);
    size_t edge_at = sdef_at + (layout == ODORI_SDEF ? 4 * SDEF_FLOATS : 0);
    const uint8_t *bytes = read_bytes(reader, edge_at + 4);
    for (size_t i = 0; i < 4; i++) {
        vertex->bones[i] =
            (int16_t)(i < slots ? vertex_bone_at(bytes + i * width, width) : ODORI_NONE);
    }
    memcpy(vertex->weights, (float[4]){1}, sizeof vertex->weights);
    take_floats(reader, vertex->weights, bytes + slots * width, stored_weights(layout));
    if (slots == 2) {
        vertex->weights[1] = 1 - vertex->weights[0];
    }
    if (layout == ODORI_SDEF && !model->sdefs) {
        model->sdefs = NEW(reader->arena, odori_sdef, model->vertex_count);
    }
    if (layout == ODORI_SDEF && model->sdefs) {
        take_floats(reader, &model->sdefs[reader->record], bytes + sdef_at, SDEF_FLOATS);
    }
    take_floats(reader, &vertex->edge_scale, bytes + edge_at, 1);
}

INLINE void read_vertices(Reader *reader, odori_model *model, size_t width) {
    size_t extra = (size_t)model->extra_uv_count;
    int32_t count = model->vertex_count;
    odori_vertex *vertex = model->vertices;
    for (int32_t i = 0; i < count && !reader->job->failed; i++, vertex++) {
        reader->record = i;
        size_t type_at = 4 * SURFACE_FLOATS + sizeof(odori_vec4) * extra;
        const uint8_t *bytes = read_bytes(reader, type_at + 1);
        uint8_t type = bytes[type_at];
        take_floats(reader, vertex, bytes, SURFACE_FLOATS);
        if (extra > 0) {
            take_floats(reader, &model->extra_uvs[(size_t)i * extra], bytes + 4 * SURFACE_FLOATS,
                        4 * extra);
        }
        vertex->skinning = (odori_skinning)type;
        if (type == ODORI_BDEF1) {
            read_weights(reader, model, vertex, ODORI_BDEF1, width);
        } else if (type == ODORI_BDEF2) {
            read_weights(reader, model, vertex, ODORI_BDEF2, width);
        } else if (type == ODORI_BDEF4 || type == ODORI_QDEF) {
            read_weights(reader, model, vertex, ODORI_BDEF4, width);
        } else if (type == ODORI_SDEF) {
            read_weights(reader, model, vertex, ODORI_SDEF, width);
        } else {
            odori_read_fail(reader, ODORI_ERROR_FORMAT, "there is no weight type %d", type);
        }
    }
}

void odori_parse_pmx_vertices(Reader *reader, odori_model *model) {
    size_t extra = (size_t)model->extra_uv_count;
    int32_t count = odori_read_section(reader, "vertices", 4, 38 + 16 * extra, ODORI_MAX_VERTICES);
    model->vertex_count = count;
    model->vertices = NEW_UNSET(reader->arena, odori_vertex, count);
    model->extra_uvs = NEW_UNSET(reader->arena, odori_vec4, (size_t)count * extra);
    WITH_WIDTH(read_vertices, model->index_widths.bone, reader, model);
}

void odori_parse_pmd_vertices(Reader *reader, odori_model *model) {
    enum { BONES_AT = 4 * SURFACE_FLOATS, WEIGHT_AT = BONES_AT + 4, NO_EDGE_AT, VERTEX_SIZE };
    int32_t count = odori_read_section(reader, "vertices", 4, VERTEX_SIZE, ODORI_MAX_VERTICES);
    model->vertex_count = count;
    model->vertices = NEW_UNSET(reader->arena, odori_vertex, count);
    FOR_EACH_RECORD (reader, count) {
        odori_vertex *vertex = &model->vertices[reader->record];
        const uint8_t *bytes = read_bytes(reader, VERTEX_SIZE);
        int16_t first = vertex_bone_at(bytes + BONES_AT, 2);
        int16_t second = vertex_bone_at(bytes + BONES_AT + 2, 2);
        bool single = first == second || bytes[WEIGHT_AT] == 100;
        float weight = single ? 1 : (float)bytes[WEIGHT_AT] / 100;
        *vertex = (odori_vertex){
            .bones = {first, (int16_t)(single ? ODORI_NONE : second), ODORI_NONE, ODORI_NONE},
            .weights = {weight, 1 - weight},
            .edge_scale = bytes[NO_EDGE_AT] ? 0 : 1,
            .skinning = single ? ODORI_BDEF1 : ODORI_BDEF2};
        take_floats(reader, vertex, bytes, SURFACE_FLOATS);
    }
}

INLINE void widen(int32_t *restrict indices, const uint8_t *restrict bytes, size_t count,
                  size_t width) {
    for (size_t i = 0; i < count; i++) {
        indices[i] = (int32_t)unsigned_at(bytes + i * width, width);
    }
}

void odori_parse_indices(Reader *reader, odori_model *model, size_t width) {
    int32_t count = odori_read_section(reader, "faces", 4, width, 3 * ODORI_MAX_TRIANGLES);
    if (count % 3 != 0) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "%d indices make no whole triangles", count);
    }
    int32_t *indices = model->indices = NEW_UNSET(reader->arena, int32_t, count);
    if (!indices) {
        return;
    }
    model->index_count = count;
    WITH_WIDTH(widen, width, indices, read_bytes(reader, (size_t)count * width), (size_t)count);
}

// An offset's floats are taken as one run of four, with the index put in place of the first.
INLINE void read_vertex_offsets(Reader *reader, odori_morph *morph, size_t width) {
    size_t count = (size_t)morph->offset_count;
    size_t stride = width + sizeof(odori_vec3);
    const uint8_t *bytes = read_bytes(reader, count * stride);
    odori_vertex_offset *offsets = morph->offsets.vertices;
    FourWords marks = {0};
    for (size_t i = 0; i < count; i++, bytes += stride) {
        FourWords floats = (FourWords)quad_load(bytes + width - 4) & (FourWords){0, ~0U, ~0U, ~0U};
        marks |= NOT_FINITE_MARK(floats);
        quad_store(&offsets[i], (Quad)(floats | (FourWords){unsigned_at(bytes, width)}));
    }
    for (size_t i = 0; mask_bits((Mask)marks >> 31) && i < count; i++) {
        odori_read_mend_floats(reader, &offsets[i].offset, 3);
    }
}

void odori_parse_vertex_offsets(Reader *reader, odori_morph *morph, int64_t stated_count,
                                size_t width) {
    int32_t count = odori_check_count(reader, stated_count, width + sizeof(odori_vec3), INT32_MAX);
    morph->offsets.vertices = NEW_UNSET(reader->arena, odori_vertex_offset, count);
    if (morph->offsets.vertices) {
        morph->offset_count = count;
        WITH_WIDTH(read_vertex_offsets, width, reader, morph);
    }
}
