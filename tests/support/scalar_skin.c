#include "scalar_skin.h"

#include "base/vector.h"

#include <stdlib.h>

typedef struct Matrix {
    Vec3 columns[4];
    Quat rotation;
} Matrix;

static inline Vec3 turn(const Matrix *m, Vec3 v) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(m->columns[0], v.x), m->columns[1], v.y),
                           m->columns[2], v.z);
}

static inline Vec3 move(const Matrix *m, Vec3 v) {
    return vec3_add(turn(m, v), m->columns[3]);
}

static void skin_linearly(const odori_vertex *vertex, const Matrix *bones, Vec3 *position,
                          Vec3 *normal) {
    Vec3 p = {0}, n = {0};
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] > 0) {
            p = vec3_add_scaled(p, move(&bones[vertex->bones[i]], *position), vertex->weights[i]);
            n = vec3_add_scaled(n, turn(&bones[vertex->bones[i]], *normal), vertex->weights[i]);
        }
    }
    *position = p;
    *normal = n;
}

static void skin_sdef(const odori_vertex *vertex, const odori_sdef *sdef, const Matrix *bones,
                      Vec3 *position, Vec3 *normal) {
    const Matrix *first = &bones[vertex->bones[0]], *second = &bones[vertex->bones[1]];
    float w0 = vertex->weights[0], w1 = vertex->weights[1];
    Vec3 mean = vec3_add_scaled(vec3_scale(sdef->r0, w0), sdef->r1, w1);
    Vec3 c0 = vec3_add_scaled(sdef->center, vec3_sub(sdef->r0, mean), 0.5f);
    Vec3 c1 = vec3_add_scaled(sdef->center, vec3_sub(sdef->r1, mean), 0.5f);
    Quat q = quat_nlerp(first->rotation, second->rotation, w1);
    Vec3 p = quat_rotate(q, vec3_sub(*position, sdef->center));
    *position = vec3_add_scaled(vec3_add_scaled(p, move(first, c0), w0), move(second, c1), w1);
    *normal = quat_rotate(q, *normal);
}

static void skin_qdef(const odori_vertex *vertex, const Matrix *bones, Vec3 *position,
                      Vec3 *normal) {
    Quat real = {0}, dual = {0};
    const Matrix *first = NULL;
    for (int i = 0; i < 4; i++) {
        if (vertex->weights[i] > 0) {
            const Matrix *bone = &bones[vertex->bones[i]];
            first = first ? first : bone;
            float weight = quat_dot(bone->rotation, first->rotation) < 0 ? -vertex->weights[i]
                                                                         : vertex->weights[i];
            real = quat_mix(real, 1, bone->rotation, weight);
            dual = quat_mix(dual, 1, quat_mul(quat_of(bone->columns[3], 0), bone->rotation),
                            weight / 2);
        }
    }
    float scale = 1 / sqrtf(quat_dot(real, real));
    real = quat_scale(real, scale);
    Vec3 half_move = quat_vector(quat_mul(quat_scale(dual, scale), quat_inverse(real)));
    *position = vec3_add_scaled(quat_rotate(real, *position), half_move, 2);
    *normal = quat_rotate(real, *normal);
}

static Matrix matrix_of(Transform world, Vec3 rest) {
    Quat q = world.rotation;
    return (Matrix){{quat_rotate(q, (Vec3){1, 0, 0}), quat_rotate(q, (Vec3){0, 1, 0}),
                     quat_rotate(q, (Vec3){0, 0, 1}),
                     vec3_sub(world.position, quat_rotate(q, rest))},
                    q};
}

void skin_one_by_one(const odori_model *model, const odori_transform *world, const float *weights,
                     Vec3 *positions, Vec3 *normals) {
    Matrix *none_and_bones = calloc((size_t)model->bone_count + 1, sizeof(Matrix));
    if (!none_and_bones) {
        abort();
    }
    Matrix *bones = none_and_bones + 1;
    for (int32_t i = ODORI_NONE; i < model->bone_count; i++) {
        bones[i] = i == ODORI_NONE ? matrix_of(TRANSFORM_IDENTITY, (Vec3){0})
                                   : matrix_of(world[i], model->bones[i].position);
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        positions[i] = model->vertices[i].position;
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        const odori_morph *morph = &model->morphs[i];
        for (int32_t k = 0;
             morph->type == ODORI_MORPH_VERTEX && weights[i] != 0 && k < morph->offset_count; k++) {
            const odori_vertex_offset *offset = &morph->offsets.vertices[k];
            positions[offset->vertex] =
                vec3_add_scaled(positions[offset->vertex], offset->offset, weights[i]);
        }
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        const odori_vertex *vertex = &model->vertices[i];
        Vec3 normal = vec3_is_zero(vertex->normal) ? (Vec3){0, 1, 0} : vertex->normal;
        if (vertex->skinning == ODORI_SDEF) {
            skin_sdef(vertex, &model->sdefs[i], bones, &positions[i], &normal);
        } else if (vertex->skinning == ODORI_QDEF) {
            skin_qdef(vertex, bones, &positions[i], &normal);
        } else {
            skin_linearly(vertex, bones, &positions[i], &normal);
        }
        normals[i] = vec3_normalize_or(normal, (Vec3){0});
    }
    free(none_and_bones);
}
