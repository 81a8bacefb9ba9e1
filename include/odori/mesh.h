// A model's surface as meshes that an engine can draw.
//
// Materials that share a vertex morph form one mesh, and every other material a mesh of its own,
// so blend shapes cost memory only where they move something.
#ifndef ODORI_MESH_H
#define ODORI_MESH_H

#include <odori/model.h>

// One material's triangles. They use only the submesh's own run of vertices.
typedef struct odori_submesh {
    int32_t material;
    int32_t first_vertex, vertex_count;
    int32_t first_index, index_count;
} odori_submesh;

// A vertex morph, as far as it touches one mesh.
typedef struct odori_blend_shape {
    int32_t morph;
    int32_t count;
    uint32_t *vertices; // of the mesh, rising
    odori_vec3 *offsets;
} odori_blend_shape;

// By falling weight, summing to 1; an unused slot has bone 0. SDEF and QDEF become linear.
typedef struct odori_influences {
    uint16_t bones[4];
    float weights[4];
} odori_influences;

typedef struct odori_mesh {
    int32_t main_material; // the one with the most triangles
    int32_t vertex_count, index_count, submesh_count, shape_count;
    int32_t *source_vertices; // where each vertex is in the model
    odori_vec3 *positions;
    odori_vec3 *normals; // of unit length
    odori_vec2 *uvs;
    odori_influences *influences;
    uint32_t *indices;         // into the mesh's vertices, wound as the space's front faces are
    odori_submesh *submeshes;  // by rising material
    odori_blend_shape *shapes; // by rising morph
} odori_mesh;

typedef struct odori_meshes {
    int32_t count;
    odori_mesh *items; // by rising first material; materials without triangles have none
} odori_meshes;

// For calls that need to know no more than this.
typedef struct odori_space_options {
    const odori_host *host;
    odori_space space;
} odori_space_options;

ODORI_API odori_meshes *odori_meshes_create(const odori_model *model,
                                            const odori_space_options *options, odori_error *error);
ODORI_API void odori_meshes_free(odori_meshes *meshes);

// A copy of the model with every spatial value in the host's space: vertices, winding, UVs, morphs,
// bones, IK limits, bodies and joints. It is for hosts that run a solver or physics of their own;
// odori's other calls want the original. Springs and masses are left as they are. The copy points
// into the original, which must outlive it. Release it with odori_model_free().
ODORI_API odori_model *odori_model_to_space(const odori_model *model,
                                            const odori_space_options *options, odori_error *error);

#endif
