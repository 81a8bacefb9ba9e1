// Meshes: a primitive for each submesh, with sparse morph targets.
#include "export/gltf.h"

static int32_t add_vertex_data(Document *document, const void *data, int32_t count, int width,
                               int component) {
    return odori_add_accessor(
        document, (Elements){data, count, width, component, .target = GLTF_VERTEX_BUFFER});
}

static void add_influences(Gltf *gltf, json_t *attributes, const odori_mesh *mesh,
                           const odori_submesh *submesh) {
    Document *document = gltf->document;
    const int32_t *joint_of = gltf->looks[submesh->material].joint_of;
    uint16_t *joints = NEW_UNSET(document->arena, uint16_t, 4 * submesh->vertex_count);
    float *weights = NEW_UNSET(document->arena, float, 4 * submesh->vertex_count);
    for (int32_t i = 0; joints && weights && i < 4 * submesh->vertex_count; i++) {
        const odori_influences *influences = &mesh->influences[submesh->first_vertex + i / 4];
        weights[i] = influences->weights[i % 4];
        joints[i] = joint_of && weights[i] > 0 ? (uint16_t)joint_of[influences->bones[i % 4]]
                                               : influences->bones[i % 4];
    }
    SET(document, attributes, "JOINTS_0",
        json_integer(add_vertex_data(document, joints, submesh->vertex_count, 4, GLTF_U16)));
    SET(document, attributes, "WEIGHTS_0",
        json_integer(add_vertex_data(document, weights, submesh->vertex_count, 4, 0)));
}

// The largest 16-bit index means "restart" and is not allowed.
static int32_t add_indices(Document *document, const odori_mesh *mesh,
                           const odori_submesh *submesh) {
    size_t size = submesh->vertex_count <= UINT16_MAX ? 2 : 4;
    uint8_t *indices = odori_arena_take(document->arena, (size_t)submesh->index_count + 1, size);
    for (size_t i = 0; indices && i < (size_t)submesh->index_count; i++) {
        uint32_t index =
            mesh->indices[(size_t)submesh->first_index + i] - (uint32_t)submesh->first_vertex;
        memcpy(indices + size * i, &index, sizeof index); // the next one overwrites any high half
    }
    return odori_add_accessor(document, (Elements){indices, submesh->index_count, 1,
                                                   size == 2 ? GLTF_U16 : GLTF_U32,
                                                   .target = GLTF_INDEX_BUFFER});
}

// `cursors` holds how much of each shape the earlier submeshes took. A sparse block cannot be
// empty, so shapes that miss this submesh share one that moves a vertex by zero.
static void add_targets(Document *document, json_t *primitive, const odori_mesh *mesh,
                        const odori_submesh *submesh, int32_t *cursors) {
    static const uint32_t first_index = 0;
    static const Vec3 no_offset = {0, 0, 0};
    int32_t still = ODORI_NONE;
    for (int32_t i = 0; i < mesh->shape_count && !document->job->failed; i++) {
        const odori_blend_shape *shape = &mesh->shapes[i];
        int32_t first = cursors[i];
        while (cursors[i] < shape->count &&
               shape->vertices[cursors[i]] <
                   (uint32_t)(submesh->first_vertex + submesh->vertex_count)) {
            cursors[i]++;
        }
        int32_t count = cursors[i] - first;
        uint32_t *indices = NEW_UNSET(document->arena, uint32_t, count);
        for (int32_t k = 0; indices && k < count; k++) {
            indices[k] = shape->vertices[first + k] - (uint32_t)submesh->first_vertex;
        }
        if (count == 0 && still == ODORI_NONE) {
            still = odori_add_sparse_accessor(document, submesh->vertex_count, &first_index,
                                              &no_offset, 1);
        }
        int32_t accessor = count == 0
                               ? still
                               : odori_add_sparse_accessor(document, submesh->vertex_count, indices,
                                                           shape->offsets + first, count);
        PUSH(document, ARRAY(document, primitive, "targets"),
             json_pack("{si}", "POSITION", accessor));
    }
}

static json_t *primitive_of(Gltf *gltf, const odori_mesh *mesh, const odori_submesh *submesh,
                            int32_t *cursors) {
    Document *document = gltf->document;
    int32_t first = submesh->first_vertex;
    int32_t count = submesh->vertex_count;
    json_t *primitive = json_pack("{si}", "material", gltf->looks[submesh->material].material);
    json_t *attributes = OBJECT(document, primitive, "attributes");
    Elements positions = {mesh->positions + first, count, 3, .target = GLTF_VERTEX_BUFFER,
                          .bounded = true};
    SET(document, attributes, "POSITION", json_integer(odori_add_accessor(document, positions)));
    SET(document, attributes, "NORMAL",
        json_integer(add_vertex_data(document, mesh->normals + first, count, 3, 0)));
    SET(document, attributes, "TEXCOORD_0",
        json_integer(add_vertex_data(document, mesh->uvs + first, count, 2, 0)));
    add_influences(gltf, attributes, mesh, submesh);
    SET(document, primitive, "indices", json_integer(add_indices(document, mesh, submesh)));
    add_targets(document, primitive, mesh, submesh, cursors);
    return primitive;
}

static int32_t add_mesh(Gltf *gltf, const odori_mesh *mesh) {
    Document *document = gltf->document;
    const odori_names *names = gltf->content.assets->names;
    const char *name = odori_arena_print(document->arena, "Mesh_%02d_%s", mesh->main_material,
                                         names->materials[mesh->main_material]);
    int32_t *cursors = NEW(document->arena, int32_t, mesh->shape_count);
    if ((int64_t)mesh->shape_count * mesh->submesh_count > 1000000) {
        odori_fail(document->job, ODORI_ERROR_LIMIT,
                   "%d materials that share %d morphs would need over a million morph targets, "
                   "which is the limit",
                   mesh->submesh_count, mesh->shape_count);
    }
    json_t *item = json_pack("{ss}", "name", name);
    for (int32_t i = 0; i < mesh->submesh_count && !document->job->failed; i++) {
        PUSH(document, ARRAY(document, item, "primitives"),
             primitive_of(gltf, mesh, &mesh->submeshes[i], cursors));
    }
    for (int32_t i = 0; i < mesh->shape_count; i++) {
        PUSH(document, ARRAY(document, OBJECT(document, item, "extras"), "targetNames"),
             json_string(names->morphs[mesh->shapes[i].morph]));
        PUSH(document, ARRAY(document, item, "weights"), json_integer(0));
    }
    int32_t index = odori_add_item(document, "meshes", item);
    int32_t node = odori_add_node(document, name, TRANSFORM_IDENTITY);
    SET(document, odori_item(document, "nodes", node), "mesh", json_integer(index));
    SET(document, odori_item(document, "nodes", node), "skin", json_integer(0));
    odori_attach_node(document, ODORI_NONE, node);
    return node;
}

void odori_add_meshes(Gltf *gltf) {
    const odori_meshes *meshes = gltf->content.assets->meshes;
    gltf->mesh_nodes = NEW(gltf->document->arena, int32_t, meshes->count);
    for (int32_t i = 0; i < meshes->count && !gltf->document->job->failed; i++) {
        gltf->mesh_nodes[i] = add_mesh(gltf, &meshes->items[i]);
    }
}
