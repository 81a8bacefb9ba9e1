// A model's records in a host's space.
#include "base/arena.h"
#include "base/space.h"
#include "format/pmx_layout.h"

#include <odori/mesh.h>

static void convert_point(const Space *space, Vec3 *point) {
    *point = space_point(space, *point);
}

static void convert_direction(const Space *space, Vec3 *direction) {
    *direction = space_direction(space, *direction);
}

static void convert_surface(Arena *arena, const Space *space, odori_model *model) {
    const int32_t *indices = model->indices;
    model->vertices = COPY(arena, odori_vertex, model->vertices, model->vertex_count);
    model->sdefs = model->sdefs ? COPY(arena, odori_sdef, model->sdefs, model->vertex_count) : NULL;
    model->indices = NEW_UNSET(arena, int32_t, model->index_count);
    if (arena->job->failed) {
        return;
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        odori_vertex *vertex = &model->vertices[i];
        convert_point(space, &vertex->position);
        convert_direction(space, &vertex->normal);
        vertex->uv = space_uv(space, vertex->uv);
        if (model->sdefs) {
            convert_point(space, &model->sdefs[i].center);
            convert_point(space, &model->sdefs[i].r0);
            convert_point(space, &model->sdefs[i].r1);
        }
    }
    for (int32_t i = 0; i < model->index_count; i++) {
        model->indices[i] = indices[space_corner(space, i)];
    }
}

static void convert_bone(Arena *arena, const Space *space, odori_bone *bone) {
    convert_point(space, &bone->position);
    convert_point(space, &bone->tail_offset);
    convert_direction(space, &bone->fixed_axis);
    convert_direction(space, &bone->local_x);
    convert_direction(space, &bone->local_z);
    bone->ik.links = COPY(arena, odori_ik_link, bone->ik.links, bone->ik.link_count);
    for (int32_t i = 0; bone->ik.links && i < bone->ik.link_count; i++) {
        odori_space_angular_limits(space, &bone->ik.links[i].min, &bone->ik.links[i].max);
    }
}

static void convert_offset(const Space *space, odori_morph *morph, int32_t i) {
    if (morph->type == ODORI_MORPH_VERTEX) {
        convert_point(space, &morph->offsets.vertices[i].offset);
    } else if (morph->type == ODORI_MORPH_BONE) {
        odori_bone_offset *offset = &morph->offsets.bones[i];
        convert_point(space, &offset->translation);
        offset->rotation = space_rotation(space, offset->rotation);
    } else if (morph->type == ODORI_MORPH_UV) {
        odori_vec4 *offset = &morph->offsets.uvs[i].offset;
        offset->y = space_uv_offset(space, (odori_vec2){offset->x, offset->y}).y;
    } else if (morph->type == ODORI_MORPH_IMPULSE) {
        odori_impulse_offset *offset = &morph->offsets.impulses[i];
        convert_direction(space, &offset->velocity);
        offset->torque = space_angles(space, offset->torque);
    }
}

static void convert(Arena *arena, const Space *space, odori_model *model) {
    convert_surface(arena, space, model);
    model->bones = COPY(arena, odori_bone, model->bones, model->bone_count);
    model->morphs = COPY(arena, odori_morph, model->morphs, model->morph_count);
    model->bodies = COPY(arena, odori_body, model->bodies, model->body_count);
    model->joints = COPY(arena, odori_joint, model->joints, model->joint_count);
    if (arena->job->failed) {
        return;
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        convert_bone(arena, space, &model->bones[i]);
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        odori_morph *morph = &model->morphs[i];
        size_t size = odori_offset_layout(model, model->index_widths, morph->type).size;
        morph->offsets.any =
            odori_arena_copy(arena, morph->offsets.any, (size_t)morph->offset_count, size);
        for (int32_t k = 0; morph->offsets.any && k < morph->offset_count; k++) {
            convert_offset(space, morph, k);
        }
    }
    for (int32_t i = 0; i < model->body_count; i++) {
        odori_body *body = &model->bodies[i];
        body->size = vec3_scale(body->size, space->scale);
        convert_point(space, &body->position);
        body->angles = space_angles(space, body->angles);
    }
    for (int32_t i = 0; i < model->joint_count; i++) {
        odori_joint *joint = &model->joints[i];
        convert_point(space, &joint->position);
        joint->angles = space_angles(space, joint->angles);
        odori_space_linear_limits(space, &joint->linear_min, &joint->linear_max);
        odori_space_angular_limits(space, &joint->angular_min, &joint->angular_max);
    }
}

odori_model *odori_model_to_space(const odori_model *model, const odori_space_options *given,
                                  odori_error *error) {
    odori_space_options options = OPTIONS_OR_DEFAULT(odori_space_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    Space space = odori_space_of(&job, options.space);
    odori_model *copy = odori_object_new(&job, sizeof *copy);
    if (copy) {
        *copy = *model;
        convert(odori_object_arena(copy), &space, copy);
    }
    return odori_object_finish(&job, copy, error);
}
