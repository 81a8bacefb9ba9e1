// A glTF document being built: its JSON, and the pieces of its one buffer. Nothing here is
// particular to MMD.
#ifndef ODORI_EXPORT_DOCUMENT_H
#define ODORI_EXPORT_DOCUMENT_H

#include "base/name_table.h"
#include "export/json.h"

enum { GLTF_U8 = 5121, GLTF_U16 = 5123, GLTF_U32 = 5125, GLTF_FLOAT = 5126 };
enum { GLTF_VERTEX_BUFFER = 34962, GLTF_INDEX_BUFFER = 34963 };

typedef struct Document {
    Job *job;
    Arena *arena; // lasts until the document is written
    json_t *root;
    odori_bytes *pieces; // pointed at, not copied
    int32_t piece_count, piece_capacity;
    uint64_t buffer_size;
    NameTable node_names;
} Document;

// An array for an accessor.
typedef struct Elements {
    const void *data;
    int32_t count;
    int width;     // components in each: 1 to 4, or 16
    int component; // GLTF_U8 and so on; 0 means float
    int target;    // for mesh data
    bool bounded;  // state its min and max, as positions and times must
} Elements;

Document odori_document_begin(Arena *arena);

// Writes it, unless the job has failed, and releases the JSON.
void odori_document_end(Document *document, odori_sink sink, bool text);

// These add to one of the top-level lists and return the new index. They take over any JSON.
int32_t odori_add_item(Document *document, const char *list, json_t *item);
int32_t odori_add_view(Document *document, const void *data, size_t size, int target);
int32_t odori_add_accessor(Document *document, Elements elements);

// `total` vectors of three floats, zero but for `count` of them, which is at least 1.
int32_t odori_add_sparse_accessor(Document *document, int32_t total, const uint32_t *indices,
                                  const odori_vec3 *values, int32_t count);

// The name gets a number if a node has it already.
int32_t odori_add_node(Document *document, const char *wanted, odori_transform transform);

// ODORI_NONE as the parent means the scene.
void odori_attach_node(Document *document, int32_t parent, int32_t child);

json_t *odori_item(const Document *document, const char *list, int32_t index);

// Lists the extension as used, and returns its object in `owner`, which may be NULL for none.
json_t *odori_extension(Document *document, json_t *owner, const char *name);

#define SET(document, object, key, value) odori_json_set((document)->job, object, key, value)
#define PUSH(document, array, value) odori_json_push((document)->job, array, value)
#define OBJECT(document, owner, key) odori_json_member((document)->job, owner, key, json_object)
#define ARRAY(document, owner, key) odori_json_member((document)->job, owner, key, json_array)

#endif
