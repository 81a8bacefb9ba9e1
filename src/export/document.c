#include "export/document.h"

#include "base/vector.h"

#include <stdlib.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

// Readers hold offsets in signed 32-bit numbers.
#define MAX_BUFFER_BYTES 2000000000

Document odori_document_begin(Arena *arena) {
    Document document = {arena->job, arena, .node_names = {.arena = arena}};
    document.root = json_pack("{s{ssss}sis[{}]}", "asset", "version", "2.0", "generator",
                              "odori " ODORI_VERSION, "scene", 0, "scenes");
    return document;
}

int32_t odori_add_item(Document *document, const char *list, json_t *item) {
    json_t *items = ARRAY(document, document->root, list);
    PUSH(document, items, item);
    return max_int((int32_t)json_array_size(items) - 1, 0);
}

json_t *odori_item(const Document *document, const char *list, int32_t index) {
    return json_array_get(json_object_get(document->root, list), (size_t)index);
}

json_t *odori_extension(Document *document, json_t *owner, const char *name) {
    json_t *used = ARRAY(document, document->root, "extensionsUsed");
    size_t i = 0;
    while (i < json_array_size(used) &&
           strcmp(json_string_value(json_array_get(used, i)), name) != 0) {
        i++;
    }
    if (i == json_array_size(used)) {
        PUSH(document, used, json_string(name));
    }
    return owner ? OBJECT(document, OBJECT(document, owner, "extensions"), name) : NULL;
}

static size_t padding_after(uint64_t size) {
    return (size_t)(-size % 4);
}

static void add_piece(Document *document, const void *data, size_t size) {
    document->buffer_size += size + padding_after(size);
    if (document->buffer_size > MAX_BUFFER_BYTES) {
        odori_fail(document->job, ODORI_ERROR_LIMIT,
                   "the glTF file would be over %d MB, which is the limit",
                   MAX_BUFFER_BYTES / 1000000);
    }
    document->pieces = odori_arena_grow(document->arena, document->pieces, document->piece_count,
                                        &document->piece_capacity, sizeof(odori_bytes));
    if (document->pieces) {
        document->pieces[document->piece_count++] = (odori_bytes){data, size};
    }
}

int32_t odori_add_view(Document *document, const void *data, size_t size, int target) {
    json_t *view = json_pack("{sisIsI}", "buffer", 0, "byteOffset",
                             (json_int_t)document->buffer_size, "byteLength", (json_int_t)size);
    if (target != 0) {
        SET(document, view, "target", json_integer(target));
    }
    add_piece(document, data, size);
    return odori_add_item(document, "bufferViews", view);
}

// `with_zero` is for sparse data, whose other elements are zero.
static void set_bounds(Document *document, json_t *accessor, const float *values, int32_t count,
                       int width, bool with_zero) {
    float min[4], max[4];
    for (int c = 0; c < width; c++) {
        min[c] = max[c] = with_zero ? 0 : values[c];
        for (int32_t i = 0; i < count; i++) {
            min[c] = min_float(min[c], values[i * width + c]);
            max[c] = max_float(max[c], values[i * width + c]);
        }
    }
    SET(document, accessor, "min", odori_json_floats(min, width));
    SET(document, accessor, "max", odori_json_floats(max, width));
}

int32_t odori_add_accessor(Document *document, Elements elements) {
    if (document->job->failed) {
        return 0;
    }
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    int component = elements.component ? elements.component : GLTF_FLOAT;
    size_t size = (component == GLTF_U8    ? 1U
                   : component == GLTF_U16 ? 2U
                                           : 4U) *
                  (size_t)elements.width;
    int32_t view =
        odori_add_view(document, elements.data, size * (size_t)elements.count, elements.target);
    json_t *accessor = json_pack("{sisisiss}", "bufferView", view, "componentType", component,
                                 "count", elements.count, "type", types[elements.width]);
    if (elements.bounded) {
        set_bounds(document, accessor, elements.data, elements.count, elements.width, false);
    }
    return odori_add_item(document, "accessors", accessor);
}

int32_t odori_add_sparse_accessor(Document *document, int32_t total, const uint32_t *indices,
                                  const odori_vec3 *values, int32_t count) {
    uint16_t *narrow = total <= UINT16_MAX ? NEW_UNSET(document->arena, uint16_t, count) : NULL;
    for (int32_t i = 0; narrow && indices && i < count; i++) {
        narrow[i] = (uint16_t)indices[i];
    }
    if (document->job->failed) {
        return 0;
    }
    int32_t index_view = narrow ? odori_add_view(document, narrow, 2 * (size_t)count, 0)
                                : odori_add_view(document, indices, 4 * (size_t)count, 0);
    int32_t value_view = odori_add_view(document, values, sizeof *values * (size_t)count, 0);
    json_t *accessor = json_pack("{sisisss{sis{sisi}s{si}}}", "componentType", GLTF_FLOAT, "count",
                                 total, "type", "VEC3", "sparse", "count", count, "indices",
                                 "bufferView", index_view, "componentType",
                                 narrow ? GLTF_U16 : GLTF_U32, "values", "bufferView", value_view);
    set_bounds(document, accessor, (const float *)values, count, 3, count < total);
    return odori_add_item(document, "accessors", accessor);
}

int32_t odori_add_node(Document *document, const char *wanted, odori_transform transform) {
    int32_t index = (int32_t)json_array_size(json_object_get(document->root, "nodes"));
    const char *name = wanted;
    while (name && odori_name_add(&document->node_names, name, strlen(name), index) != index) {
        name = odori_arena_print(document->arena, "%s_%d", name, index);
    }
    json_t *node = json_pack("{ss}", "name", name);
    if (!vec3_is_zero(transform.position)) {
        SET(document, node, "translation", JSON_FLOATS(transform.position));
    }
    if (!quat_equal(transform.rotation, QUAT_IDENTITY)) {
        SET(document, node, "rotation", JSON_FLOATS(transform.rotation));
    }
    return odori_add_item(document, "nodes", node);
}

void odori_attach_node(Document *document, int32_t parent, int32_t child) {
    json_t *children = parent == ODORI_NONE
                           ? ARRAY(document, odori_item(document, "scenes", 0), "nodes")
                           : ARRAY(document, odori_item(document, "nodes", parent), "children");
    PUSH(document, children, json_integer(child));
}

static void write_buffer(const Document *document, Writer *out) {
    for (int32_t i = 0; i < document->piece_count && !document->job->failed; i++) {
        write_bytes(out, document->pieces[i].data, document->pieces[i].size);
        write_bytes(out, "\0\0", padding_after(document->pieces[i].size));
    }
    odori_writer_flush(out);
}

typedef struct Base64 {
    Writer *out;
    uint32_t bits;
    int byte_count;
} Base64;

static bool encode_base64(void *user, const void *data, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    Base64 state = *(Base64 *)user; // a copy can stay in registers
    for (size_t i = 0; i < size; i++) {
        state.bits = state.bits << 8 | ((const uint8_t *)data)[i];
        if (++state.byte_count == 3) {
            char text[] = {digits[state.bits >> 18 & 63], digits[state.bits >> 12 & 63],
                           digits[state.bits >> 6 & 63], digits[state.bits & 63]};
            WRITE(state.out, text);
            state.byte_count = 0;
        }
    }
    *(Base64 *)user = state;
    return true;
}

// One file is simpler to move, and to write whole or not at all. The buffer is most of it, so that
// is encoded straight into the output, as the document's last member.
static void write_text(Document *document, const char *json, Writer *out) {
    write_bytes(out, json, strlen(json) - strlen("}"));
    if (document->buffer_size > 0) {
        while (document->buffer_size % 3 != 0) { // so the text needs no padding
            add_piece(document, "\0\0\0", 4);
        }
        write_string(out, ",\"buffers\":[{\"uri\":\"data:application/octet-stream;base64,");
        Writer encoder;
        odori_writer_begin(&encoder, document->job,
                           (odori_sink){encode_base64, &(Base64){.out = out}});
        write_buffer(document, &encoder);
        write_string(out, "\",\"byteLength\":");
        odori_json_write(out, json_integer((json_int_t)document->buffer_size));
        write_string(out, "}]");
    }
    write_string(out, "}");
}

static void write_glb(const Document *document, const char *json, Writer *out) {
    size_t length = strlen(json);
    uint64_t json_size = length + padding_after(length);
    uint64_t binary_size =
        document->buffer_size > 0 ? CHUNK_HEADER_SIZE + document->buffer_size : 0;
    write_string(out, "glTF");
    write_integer(out, 2, 4);
    write_integer(out, (int64_t)(GLB_HEADER_SIZE + CHUNK_HEADER_SIZE + json_size + binary_size), 4);
    write_integer(out, (int64_t)json_size, 4);
    write_string(out, "JSON");
    write_bytes(out, json, length);
    write_bytes(out, "   ", padding_after(length));
    if (binary_size > 0) {
        write_integer(out, (int64_t)document->buffer_size, 4);
        write_bytes(out, "BIN", 4);
        write_buffer(document, out);
    }
}

void odori_document_end(Document *document, odori_sink sink, bool text) {
    Job *job = document->job;
    if (document->buffer_size > 0 && !text) {
        odori_add_item(document, "buffers",
                       json_pack("{sI}", "byteLength", (json_int_t)document->buffer_size));
    }
    char *json = job->failed ? NULL : json_dumps(document->root, JSON_STYLE);
    json_decref(document->root);
    if (!json) {
        odori_fail(job, ODORI_ERROR_MEMORY, "out of memory while writing JSON");
        return;
    }
    Writer out;
    odori_writer_begin(&out, job, sink);
    if (text) {
        write_text(document, json, &out);
    } else {
        write_glb(document, json, &out);
    }
    odori_writer_flush(&out);
    free(json);
}
