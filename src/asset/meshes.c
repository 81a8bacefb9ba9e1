// Splits a model into meshes, each with only its own vertices and blend shapes.
#include "base/arena.h"
#include "base/disjoint_sets.h"
#include "base/space.h"

#include <odori/limits.h>
#include <odori/mesh.h>

#include <stdlib.h>

// A vertex as one material uses it. Those of one model vertex form a list.
typedef struct Use {
    int32_t vertex, material;
    int32_t next;
} Use;

typedef struct Builder {
    Arena *arena, *scratch;
    const odori_model *model;
    Space space;
    Use *uses; // material by material, in order of first use
    int32_t use_count;
    int32_t *first_use_of_vertex, *first_use_of_material;
    int32_t *use_of_index;
    int32_t *mesh_of_material;
    int32_t *vertex_shift; // for each material: add to a use to get the vertex in its mesh
    odori_meshes *meshes;
} Builder;

static void list_uses(Builder *builder) {
    const odori_model *model = builder->model;
    for (int32_t m = 0; m < model->material_count; m++) {
        const odori_material *material = &model->materials[m];
        builder->first_use_of_material[m] = builder->use_count;
        for (int32_t i = material->first_index; i < material->first_index + material->index_count;
             i++) {
            int32_t *newest = &builder->first_use_of_vertex[model->indices[i]];
            if (*newest < builder->first_use_of_material[m]) {
                builder->uses[builder->use_count] = (Use){model->indices[i], m, *newest};
                *newest = builder->use_count++;
            }
            builder->use_of_index[i] = *newest;
        }
    }
    builder->first_use_of_material[model->material_count] = builder->use_count;
}

static int32_t vertex_offset_count(const odori_morph *morph) {
    return morph->type == ODORI_MORPH_VERTEX ? morph->offset_count : 0;
}

// Returns how many offsets the morph has once each is repeated for every use of its vertex.
static int64_t unite_materials(const Builder *builder, const odori_morph *morph, int32_t *roots) {
    int64_t count = 0;
    int32_t root = ODORI_NONE;
    for (int32_t k = 0; k < vertex_offset_count(morph) && count <= 3 * ODORI_MAX_TRIANGLES; k++) {
        for (int32_t use = builder->first_use_of_vertex[morph->offsets.vertices[k].vertex];
             use != ODORI_NONE; use = builder->uses[use].next) {
            int32_t other = find_root(roots, builder->uses[use].material);
            root = root == ODORI_NONE ? other : root;
            roots[max_int(root, other)] = min_int(root, other);
            root = min_int(root, other);
            count++;
        }
    }
    return count;
}

// Gives each material its mesh, and counts what the meshes hold.
static void assign_materials(Builder *builder, int32_t *roots) {
    const odori_model *model = builder->model;
    for (int32_t m = 0; m < model->material_count; m++) {
        int32_t index_count = model->materials[m].index_count;
        if (index_count == 0) {
            continue;
        }
        int32_t root = find_root(roots, m);
        builder->mesh_of_material[m] =
            root == m ? builder->meshes->count++ : builder->mesh_of_material[root];
        odori_mesh *mesh = &builder->meshes->items[builder->mesh_of_material[m]];
        if (root == m || index_count > model->materials[mesh->main_material].index_count) {
            mesh->main_material = m;
        }
        builder->vertex_shift[m] = mesh->vertex_count - builder->first_use_of_material[m];
        mesh->vertex_count +=
            builder->first_use_of_material[m + 1] - builder->first_use_of_material[m];
        mesh->submesh_count++;
        mesh->index_count += index_count;
    }
}

static void allocate_mesh(Arena *arena, odori_mesh *mesh) {
    mesh->source_vertices = NEW_UNSET(arena, int32_t, mesh->vertex_count);
    mesh->positions = NEW_UNSET(arena, Vec3, mesh->vertex_count);
    mesh->normals = NEW_UNSET(arena, Vec3, mesh->vertex_count);
    mesh->uvs = NEW_UNSET(arena, odori_vec2, mesh->vertex_count);
    mesh->influences = NEW_UNSET(arena, odori_influences, mesh->vertex_count);
    mesh->indices = NEW_UNSET(arena, uint32_t, mesh->index_count);
    mesh->submeshes = NEW(arena, odori_submesh, mesh->submesh_count);
    mesh->index_count = mesh->submesh_count = 0; // they are counted again as they are filled
}

static odori_influences influences_of(const odori_vertex *vertex) {
    odori_influences result = {0};
    float sum = vertex->weights[0] + vertex->weights[1] + vertex->weights[2] + vertex->weights[3];
    for (int slot = 0; slot < 4; slot++) {
        float weight = vertex->weights[slot] / sum;
        if (weight < 1e-7f) { // lost in the sum, and read as zero by some importers
            continue;
        }
        int place = slot;
        for (; place > 0 && result.weights[place - 1] < weight; place--) {
            result.weights[place] = result.weights[place - 1];
            result.bones[place] = result.bones[place - 1];
        }
        result.weights[place] = weight;
        result.bones[place] = (uint16_t)max_int(vertex->bones[slot], 0);
    }
    return result;
}

static void fill_submesh(const Builder *builder, int32_t m) {
    const odori_material *material = &builder->model->materials[m];
    const Space *space = &builder->space;
    odori_mesh *mesh = &builder->meshes->items[builder->mesh_of_material[m]];
    int32_t first_use = builder->first_use_of_material[m];
    int32_t end_use = builder->first_use_of_material[m + 1];
    int32_t shift = builder->vertex_shift[m];
    mesh->submeshes[mesh->submesh_count++] = (odori_submesh){
        m, first_use + shift, end_use - first_use, mesh->index_count, material->index_count};
    for (int32_t use = first_use; use < end_use; use++) {
        const odori_vertex *vertex = &builder->model->vertices[builder->uses[use].vertex];
        int32_t i = use + shift;
        mesh->source_vertices[i] = builder->uses[use].vertex;
        mesh->positions[i] = space_point(space, vec3_within_reach(vertex->position));
        mesh->normals[i] =
            space_direction(space, vec3_normalize_or(vertex->normal, vec3_along(1, 1)));
        mesh->uvs[i] = space_uv(space, vertex->uv);
        mesh->influences[i] = influences_of(vertex);
    }
    for (int32_t i = 0; i < material->index_count; i++) {
        int32_t source = material->first_index + space_corner(space, i);
        mesh->indices[mesh->index_count++] = (uint32_t)(builder->use_of_index[source] + shift);
    }
}

static int compare_vertices(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

// Sums for each vertex of one mesh, and which morph they belong to.
typedef struct ShapeScratch {
    Vec3 *sums;
    int32_t *owners;
    int32_t *shape_capacities; // for each mesh
} ShapeScratch;

static void add_shape(const Builder *builder, int32_t index, int32_t most,
                      const ShapeScratch *scratch) {
    const odori_morph *morph = &builder->model->morphs[index];
    odori_blend_shape shape = {index, 0, NEW_UNSET(builder->arena, uint32_t, most),
                               NEW_UNSET(builder->arena, Vec3, most)};
    if (!shape.vertices || !shape.offsets) {
        return;
    }
    int32_t mesh_index = 0;
    for (int32_t k = 0; k < morph->offset_count; k++) {
        odori_vertex_offset offset = morph->offsets.vertices[k];
        for (int32_t use = builder->first_use_of_vertex[offset.vertex]; use != ODORI_NONE;
             use = builder->uses[use].next) {
            mesh_index = builder->mesh_of_material[builder->uses[use].material];
            int32_t vertex = use + builder->vertex_shift[builder->uses[use].material];
            if (scratch->owners[vertex] != index) {
                scratch->owners[vertex] = index;
                scratch->sums[vertex] = (Vec3){0};
                shape.vertices[shape.count++] = (uint32_t)vertex;
            }
            scratch->sums[vertex] =
                vec3_within_reach(vec3_add(scratch->sums[vertex], offset.offset));
        }
    }
    qsort(shape.vertices, (size_t)shape.count, sizeof *shape.vertices, compare_vertices);
    for (int32_t i = 0; i < shape.count; i++) {
        shape.offsets[i] = space_point(&builder->space, scratch->sums[shape.vertices[i]]);
    }
    odori_mesh *mesh = &builder->meshes->items[mesh_index];
    mesh->shapes = odori_arena_grow(builder->arena, mesh->shapes, mesh->shape_count,
                                    &scratch->shape_capacities[mesh_index], sizeof shape);
    if (mesh->shapes) {
        mesh->shapes[mesh->shape_count++] = shape;
    }
}

// Groups the materials. Returns each morph's size, or NULL if the job has failed.
static int32_t *group_materials(Builder *builder) {
    const odori_model *model = builder->model;
    int32_t *roots = NEW(builder->scratch, int32_t, model->material_count);
    int32_t *sizes = NEW(builder->scratch, int32_t, model->morph_count);
    if (!roots || !sizes) {
        return NULL;
    }
    list_uses(builder);
    for (int32_t m = 0; m < model->material_count; m++) {
        roots[m] = m;
    }
    int64_t total = 0;
    for (int32_t i = 0; i < model->morph_count; i++) {
        int64_t size = unite_materials(builder, &model->morphs[i], roots);
        total += size;
        if (total > 3 * ODORI_MAX_TRIANGLES) {
            odori_fail(builder->arena->job, ODORI_ERROR_LIMIT,
                       "the morphs move over %d vertices in all, which is the limit",
                       3 * ODORI_MAX_TRIANGLES);
            return NULL;
        }
        sizes[i] = (int32_t)size;
    }
    assign_materials(builder, roots);
    return sizes;
}

static void build(Builder *builder) {
    const odori_model *model = builder->model;
    Arena *scratch = builder->scratch;
    Job *job = scratch->job;
    builder->meshes->items = NEW(builder->arena, odori_mesh, model->material_count);
    builder->uses = NEW_UNSET(scratch, Use, model->index_count);
    builder->use_of_index = NEW_UNSET(scratch, int32_t, model->index_count);
    builder->first_use_of_vertex = odori_arena_no_indices(scratch, model->vertex_count);
    builder->first_use_of_material = NEW(scratch, int32_t, model->material_count + 1);
    builder->mesh_of_material = NEW(scratch, int32_t, model->material_count);
    builder->vertex_shift = NEW(scratch, int32_t, model->material_count);
    int32_t *morph_sizes = group_materials(builder);
    if (!morph_sizes) {
        return;
    }
    for (int32_t i = 0; i < builder->meshes->count; i++) {
        allocate_mesh(builder->arena, &builder->meshes->items[i]);
    }
    ShapeScratch shapes = {NEW_UNSET(scratch, Vec3, builder->use_count),
                           odori_arena_no_indices(scratch, builder->use_count),
                           NEW(scratch, int32_t, builder->meshes->count)};
    for (int32_t m = 0; m < model->material_count && !job->failed; m++) {
        if (model->materials[m].index_count > 0) {
            fill_submesh(builder, m);
        }
    }
    for (int32_t i = 0; i < model->morph_count && !job->failed; i++) {
        if (morph_sizes[i] > 0) {
            add_shape(builder, i, morph_sizes[i], &shapes);
        }
    }
}

odori_meshes *odori_meshes_create(const odori_model *model, const odori_space_options *given,
                                  odori_error *error) {
    odori_space_options options = OPTIONS_OR_DEFAULT(odori_space_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    Space space = odori_space_of(&job, options.space);
    odori_meshes *meshes = odori_object_new(&job, sizeof *meshes);
    if (meshes) {
        Arena scratch = odori_arena(&job);
        build(&(Builder){odori_object_arena(meshes), &scratch, model, space, .meshes = meshes});
        odori_arena_release(&scratch);
    }
    return odori_object_finish(&job, meshes, error);
}

void odori_meshes_free(odori_meshes *meshes) {
    odori_object_free(meshes);
}
