#include "render/compute.h"

enum { GROUP_SIZE = 64, MOST_GROUPS = 65535 };
enum { VERTICES, OFFSETS, POSE, POSED, BINDING_COUNT };

// These three are laid out as skin.comp reads them.
typedef struct Vertex {
    int32_t bones[4];
    float weights[4];
    Vec3 position;
    int32_t skinning;
    Vec3 normal;
    int32_t first_offset;
    Vec3 centre;
    int32_t offset_count;
    Quat r0, r1;
} Vertex;

typedef struct Offset {
    Vec3 offset;
    int32_t morph;
} Offset;

typedef struct Bone {
    Quat rotation, translation;
} Bone;

struct Compute {
    const odori_model *model;
    GLuint program, buffers[BINDING_COUNT];
    Bone *pose; // the bones, one that never moves, and then the morphs' weights
    size_t pose_size;
};

static const char skin_shader[] = {
#include "skin.comp.inc"
    0};

// Bones that have weight come first, except in SDEF, where the order matters.
static Vertex vertex_of(const odori_model *model, int32_t index) {
    const odori_vertex *source = &model->vertices[index];
    Vertex vertex = {.position = vec3_within_reach(source->position),
                     .skinning = (int32_t)source->skinning,
                     .normal = vec3_normalize_or(source->normal, vec3_along(1, 1))};
    for (int slot = 0, used = 0; slot < 4; slot++) {
        if (source->weights[slot] > 0 || source->skinning == ODORI_SDEF) {
            vertex.bones[used] =
                source->bones[slot] == ODORI_NONE ? model->bone_count : source->bones[slot];
            vertex.weights[used++] = source->weights[slot];
        }
    }
    if (source->skinning == ODORI_SDEF) {
        vertex.centre = vec3_within_reach(model->sdefs[index].center);
        vertex.r0 = quat_of(vec3_within_reach(model->sdefs[index].r0), 0);
        vertex.r1 = quat_of(vec3_within_reach(model->sdefs[index].r1), 0);
    }
    return vertex;
}

static int32_t moved_count(const odori_morph *morph) {
    return morph->type == ODORI_MORPH_VERTEX ? morph->offset_count : 0;
}

// Counts each vertex's offsets and, once there is a list, puts them in it.
static void list_offsets(const odori_model *model, Vertex *vertices, Offset *list) {
    for (int32_t i = 0; i < model->morph_count; i++) {
        for (int32_t k = 0; k < moved_count(&model->morphs[i]); k++) {
            odori_vertex_offset offset = model->morphs[i].offsets.vertices[k];
            Vertex *vertex = &vertices[offset.vertex];
            if (list) {
                list[vertex->first_offset + vertex->offset_count] =
                    (Offset){vec3_within_reach(offset.offset), i};
            }
            vertex->offset_count++;
        }
    }
}

static void upload(Compute *compute, Job *job, size_t offset_count) {
    const odori_model *model = compute->model;
    Arena scratch = odori_arena(job);
    Vertex *vertices = NEW_UNSET(&scratch, Vertex, model->vertex_count);
    Offset *offsets = NEW_UNSET(&scratch, Offset, offset_count);
    if (vertices && offsets) {
        for (int32_t i = 0; i < model->vertex_count; i++) {
            vertices[i] = vertex_of(model, i);
        }
        list_offsets(model, vertices, NULL);
        for (int32_t i = 0, first = 0; i < model->vertex_count; i++) {
            vertices[i].first_offset = first;
            first += vertices[i].offset_count;
            vertices[i].offset_count = 0;
        }
        list_offsets(model, vertices, offsets);
        compute->buffers[VERTICES] = odori_gl_buffer(GL_SHADER_STORAGE_BUFFER, vertices,
                                                     (size_t)model->vertex_count * sizeof(Vertex));
        compute->buffers[OFFSETS] =
            odori_gl_buffer(GL_SHADER_STORAGE_BUFFER, offsets, offset_count * sizeof(Offset));
        compute->buffers[POSE] =
            odori_gl_buffer(GL_SHADER_STORAGE_BUFFER, NULL, compute->pose_size);
    }
    odori_arena_release(&scratch);
}

static bool fits(const odori_model *model, size_t offset_count) {
    GLint64 most_bytes = 0;
    glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most_bytes);
    return model->vertex_count > 0 && model->vertex_count <= GROUP_SIZE * MOST_GROUPS &&
           (size_t)model->vertex_count <= (uint64_t)most_bytes / sizeof(Vertex) &&
           offset_count <= (uint64_t)most_bytes / sizeof(Offset);
}

Compute *odori_compute_create(Arena *arena, const odori_model *model, GLuint posed) {
    size_t offset_count = 0;
    for (int32_t i = 0; i < model->morph_count; i++) {
        offset_count += (size_t)moved_count(&model->morphs[i]);
    }
    if (!odori_gl_has(31, 43) || !fits(model, offset_count)) {
        return NULL;
    }
    size_t slots =
        (size_t)model->bone_count + 2 + (size_t)model->morph_count * sizeof(float) / sizeof(Bone);
    Compute *compute = NEW(arena, Compute, 1);
    Bone *pose = NEW(arena, Bone, slots);
    if (!compute || !pose) {
        return NULL;
    }
    pose[model->bone_count].rotation = QUAT_IDENTITY;
    *compute =
        (Compute){model,
                  odori_gl_program(arena->job, "", &(Shader){GL_COMPUTE_SHADER, skin_shader}, 1),
                  {[POSED] = posed},
                  pose,
                  slots * sizeof(Bone)};
    upload(compute, arena->job, offset_count);
    return compute;
}

void odori_compute_release(Compute *compute) {
    glDeleteProgram(compute->program);
    glDeleteBuffers(POSED, compute->buffers); // the last is the caller's
}

void odori_compute_run(Compute *compute, const Transform *world, const float *weights) {
    const odori_model *model = compute->model;
    for (int32_t i = 0; i < model->bone_count; i++) {
        Vec3 from_rest = vec3_scale(vec3_within_reach(model->bones[i].position), -1);
        compute->pose[i] =
            (Bone){world[i].rotation, quat_of(transform_point(world[i], from_rest), 0)};
    }
    memcpy(compute->pose + model->bone_count + 1, weights,
           (size_t)model->morph_count * sizeof(float));
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, compute->buffers[POSE]);
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)compute->pose_size, compute->pose);
    for (GLuint i = 0; i < BINDING_COUNT; i++) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, compute->buffers[i]);
    }
    glUseProgram(compute->program);
    glUniform2i(0, model->vertex_count, model->bone_count + 1);
    glDispatchCompute((GLuint)(model->vertex_count + GROUP_SIZE - 1) / GROUP_SIZE, 1, 1);
    glMemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

bool odori_compute_read(const Compute *compute, float *vertices) {
    size_t size = (size_t)compute->model->vertex_count * POSED_VERTEX_SIZE;
    glBindBuffer(GL_COPY_READ_BUFFER, compute->buffers[POSED]);
    const void *mapped =
        glMapBufferRange(GL_COPY_READ_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (!mapped) {
        return false;
    }
    memcpy(vertices, mapped, size);
    return glUnmapBuffer(GL_COPY_READ_BUFFER);
}
