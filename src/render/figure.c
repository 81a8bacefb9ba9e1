#include "render/figure.h"

#include "player/player.h"

#define PMD_INSET 0.005f // hides the hull at a vertex that has no edge
#define ANY_SIZE 1e30f

typedef struct EdgeVertex {
    float scale, largest_size, inset;
} EdgeVertex;

// A vertex that several materials share takes the smallest of their edge sizes.
static EdgeVertex *edge_vertices(Arena *scratch, const odori_model *model) {
    EdgeVertex *edges = NEW_UNSET(scratch, EdgeVertex, model->vertex_count);
    int32_t *owners = odori_arena_no_indices(scratch, model->vertex_count);
    if (!edges || !owners) {
        return NULL;
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        float scale = within_reach(model->vertices[i].edge_scale);
        bool is_inset = model->file_kind == ODORI_FILE_PMD && scale == 0;
        edges[i] = (EdgeVertex){scale, ANY_SIZE, is_inset ? PMD_INSET : 0};
    }
    for (int32_t m = 0; m < model->material_count; m++) {
        const odori_material *material = &model->materials[m];
        float size = material->colors.edge_size;
        for (int32_t i = 0; material->flags & ODORI_MATERIAL_EDGE && i < material->index_count;
             i++) {
            int32_t vertex = model->indices[material->first_index + i];
            owners[vertex] = owners[vertex] == ODORI_NONE ? m : owners[vertex];
            float other = model->materials[owners[vertex]].colors.edge_size;
            if (other != size) {
                edges[vertex].largest_size =
                    min_float(edges[vertex].largest_size, min_float(size, other));
            }
        }
    }
    return edges;
}

static void point_at(GLuint attribute, GLint floats, size_t stride, size_t offset) {
    glEnableVertexAttribArray(attribute);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes offsets as pointers
    glVertexAttribPointer(attribute, floats, GL_FLOAT, GL_FALSE, (GLsizei)stride, (void *)offset);
}

static void create_buffers(odori_figure *figure, const EdgeVertex *edges) {
    const odori_model *model = figure->model;
    size_t count = (size_t)model->vertex_count;
    GLuint *buffers = figure->buffers;
    glGenVertexArrays(1, &figure->vertex_array);
    glBindVertexArray(figure->vertex_array);
    buffers[BUFFER_POSED] = odori_gl_buffer(GL_ARRAY_BUFFER, NULL, count * POSED_VERTEX_SIZE);
    point_at(ATTRIBUTE_POSITION, 3, POSED_VERTEX_SIZE, 0);
    point_at(ATTRIBUTE_NORMAL, 3, POSED_VERTEX_SIZE, sizeof(Vec3));
    for (GLuint set = 0; set < 2; set++) {
        buffers[BUFFER_UVS + set] =
            odori_gl_buffer(GL_ARRAY_BUFFER, NULL, count * sizeof(odori_vec4));
        point_at(ATTRIBUTE_UV + set, 2, sizeof(odori_vec4), 0);
    }
    buffers[BUFFER_EDGES] = odori_gl_buffer(GL_ARRAY_BUFFER, edges, count * sizeof *edges);
    point_at(ATTRIBUTE_EDGE, 3, sizeof *edges, 0);
    buffers[BUFFER_INDICES] = odori_gl_buffer(GL_ELEMENT_ARRAY_BUFFER, model->indices,
                                              (size_t)model->index_count * sizeof(int32_t));
    glBindVertexArray(0);
}

static void measure_morphs(odori_figure *figure) {
    for (int32_t i = 0; i < figure->model->morph_count; i++) {
        const odori_morph *morph = &figure->model->morphs[i];
        for (int32_t k = 0; morph->type == ODORI_MORPH_VERTEX && k < morph->offset_count; k++) {
            float length = vec3_length(vec3_within_reach(morph->offsets.vertices[k].offset));
            figure->morph_reaches[i] = max_float(figure->morph_reaches[i], length);
        }
    }
}

static void create_skinner(odori_figure *figure, odori_skin_mode mode) {
    Arena *arena = odori_object_arena(figure);
    if (HAS_COMPUTE && mode == ODORI_SKIN_ON_GPU) {
        figure->compute = odori_compute_create(arena, figure->model, figure->buffers[BUFFER_POSED]);
    }
    if (figure->compute || arena->job->failed) {
        return;
    }
    odori_error error;
    figure->skin =
        odori_skin_create(figure->model, &(odori_skin_options){.host = &arena->job->host}, &error);
    if (!figure->skin) {
        odori_fail_with(arena->job, &error);
    }
    figure->vertices = NEW_UNSET(arena, float, 6 * figure->model->vertex_count);
}

static void build(odori_figure *figure, const odori_model *model, odori_skin_mode mode) {
    Arena *arena = odori_object_arena(figure);
    Arena scratch = odori_arena(arena->job);
    figure->model = model;
    figure->textures = NEW(arena, Texture, model->texture_count);
    figure->uvs = NEW_UNSET(arena, odori_vec4, model->vertex_count);
    figure->uv_weights = NEW(arena, float, model->morph_count);
    figure->morph_reaches = NEW(arena, float, model->morph_count);
    figure->states = NEW(arena, odori_material_state, model->material_count);
    figure->bone_boxes = odori_bone_boxes(arena, model, false);
    const EdgeVertex *edges = edge_vertices(&scratch, model);
    if (!arena->job->failed) {
        measure_morphs(figure);
        create_buffers(figure, edges);
        create_skinner(figure, mode);
        odori_gl_check(arena->job, "the model");
    }
    odori_arena_release(&scratch);
}

odori_figure *odori_figure_create(const odori_model *model, const odori_figure_options *given,
                                  odori_error *error) {
    odori_figure_options options = OPTIONS_OR_DEFAULT(odori_figure_options, given);
    Job job;
    odori_gl_begin(&job, options.host);
    if (!model || (unsigned)options.skin_mode > ODORI_SKIN_ON_CPU) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a figure needs a model and a known skin mode");
    }
    odori_figure *figure = job.failed ? NULL : odori_object_new(&job, sizeof *figure);
    if (figure && model) {
        build(figure, model, options.skin_mode);
    }
    if (!odori_job_end(&job, error)) {
        odori_figure_free(figure);
        return NULL;
    }
    return figure;
}

void odori_figure_free(odori_figure *figure) {
    if (!figure) {
        return;
    }
    for (int32_t i = 0; figure->textures && i < figure->model->texture_count; i++) {
        glDeleteTextures(1, &figure->textures[i].name);
    }
    if (HAS_COMPUTE && figure->compute) {
        odori_compute_release(figure->compute);
    }
    glDeleteVertexArrays(1, &figure->vertex_array);
    glDeleteBuffers(BUFFER_COUNT, figure->buffers);
    odori_skin_free(figure->skin);
    odori_object_free(figure);
}

odori_skin_mode odori_figure_skin_mode(const odori_figure *figure) {
    return figure->compute ? ODORI_SKIN_ON_GPU : ODORI_SKIN_ON_CPU;
}

void odori_figure_put_texture(odori_figure *figure, int32_t index, Texture texture) {
    if (!texture.name) {
        return;
    }
    GLuint old = figure->textures[index].name;
    figure->textures[index] = texture;
    for (int32_t i = 0; old && i < figure->model->texture_count; i++) {
        old = figure->textures[i].name == old ? 0 : old;
    }
    glDeleteTextures(1, &old);
}

bool odori_figure_set_texture(odori_figure *figure, int32_t texture, odori_pixels pixels,
                              const odori_host *host, odori_error *error) {
    Job job;
    odori_gl_begin(&job, host);
    if (texture < 0 || texture >= figure->model->texture_count) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "the model has no texture %d", texture);
    } else if (pixels.width < 1 || pixels.height < 1 || !pixels.rgba) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "texture %d was given no pixels", texture);
    } else {
        odori_figure_put_texture(figure, texture, odori_texture_of(&job, pixels));
    }
    return odori_job_end(&job, error);
}

static void refill(const odori_figure *figure, int buffer, const void *data, size_t vertex_size) {
    glBindBuffer(GL_ARRAY_BUFFER, figure->buffers[buffer]);
    glBufferSubData(GL_ARRAY_BUFFER, 0,
                    (GLsizeiptr)((size_t)figure->model->vertex_count * vertex_size), data);
}

static void update_uvs(odori_figure *figure, const float *weights, int32_t set) {
    const odori_model *model = figure->model;
    bool changed = !figure->posed;
    for (int32_t i = 0; i < model->morph_count; i++) {
        if ((int32_t)model->morphs[i].type == ODORI_MORPH_UV + set) {
            changed |= figure->uv_weights[i] != weights[i];
            figure->uv_weights[i] = weights[i];
        }
    }
    if (changed) {
        odori_morph_uvs(model, weights, set, figure->uvs);
        refill(figure, BUFFER_UVS + set, figure->uvs, sizeof *figure->uvs);
    }
}

static Box box_with_morphs(const odori_figure *figure, const Pose *pose) {
    float growth = 0;
    for (int32_t i = 0; i < figure->model->morph_count; i++) {
        growth = within_reach(growth + fabsf(pose->weights[i]) * figure->morph_reaches[i]);
    }
    Box box = odori_posed_box(figure->model, figure->bone_boxes, pose->world);
    return box_around(box_centre(box), vec3_add(box_reach(box), (Vec3){growth, growth, growth}));
}

void odori_figure_pose(odori_figure *figure, const odori_player *player) {
    const odori_model *model = figure->model;
    const Pose *pose = odori_player_pose(player);
    if (pose->rig->model != model) {
        return;
    }
    if (HAS_COMPUTE && figure->compute) {
        odori_compute_run(figure->compute, pose->world, pose->weights);
    } else {
        odori_skin_pose(figure->skin, player);
        odori_skin_run(figure->skin, 0, model->vertex_count,
                       &(odori_skin_output){figure->vertices, figure->vertices + 3,
                                            POSED_VERTEX_SIZE, POSED_VERTEX_SIZE});
        refill(figure, BUFFER_POSED, figure->vertices, POSED_VERTEX_SIZE);
    }
    update_uvs(figure, pose->weights, 0);
    update_uvs(figure, pose->weights, 1);
    odori_morph_materials(model, pose->weights, figure->states);
    figure->box = box_with_morphs(figure, pose);
    if (model->bone_count > 0) {
        figure->anchor = pose->world[min_int(1, model->bone_count - 1)].position;
    }
    figure->visible = odori_player_visible(player);
    figure->posed = true;
}

bool odori_figure_read(const odori_figure *figure, float *vertices, odori_error *error) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    if (!figure->posed) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "the figure has not been posed yet");
    } else if (!figure->compute) {
        memcpy(vertices, figure->vertices, (size_t)figure->model->vertex_count * POSED_VERTEX_SIZE);
    } else if (HAS_COMPUTE && !odori_compute_read(figure->compute, vertices)) {
        odori_fail(&job, ODORI_ERROR_UNSUPPORTED, "the GL driver did not give the vertices back");
    }
    return odori_job_end(&job, error);
}
