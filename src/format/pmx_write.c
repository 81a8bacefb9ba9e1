// Records to PMX bytes.
#include "base/arena.h"
#include "base/text.h"
#include "base/writer.h"
#include "format/pmx_layout.h"

typedef struct PmxWriter {
    Writer out;
    Arena scratch;
    const odori_model *model;
    odori_index_widths widths;
    bool utf8;
} PmxWriter;

static void write_text(PmxWriter *pmx, const char *text) {
    size_t size = text ? strlen(text) : 0;
    const void *bytes = text;
    if (!pmx->utf8 && size > 0) {
        uint8_t *utf16 = NEW_UNSET(&pmx->scratch, uint8_t, 2 * size);
        size = utf16 ? odori_utf8_to_utf16(text, size, utf16) : 0;
        bytes = utf16;
    }
    write_integer(&pmx->out, (int64_t)size, 4);
    write_bytes(&pmx->out, bytes, size);
}

#define WRITE_NAMES(pmx, record)                                                                   \
    (write_text(pmx, (record)->name), write_text(pmx, (record)->english_name))

static uint8_t width_for(int32_t count, uint8_t wanted, bool is_unsigned) {
    int32_t range = is_unsigned ? 2 : 1;
    int needed = count <= 128 * range ? 1 : count <= 32768 * range ? 2 : 4;
    return (uint8_t)((wanted == 2 || wanted == 4) && wanted > needed ? wanted : needed);
}

static odori_index_widths choose_widths(const odori_model *model) {
    odori_index_widths wanted = model->index_widths;
    return (odori_index_widths){width_for(model->vertex_count, wanted.vertex, true),
                                width_for(model->texture_count, wanted.texture, false),
                                width_for(model->material_count, wanted.material, false),
                                width_for(model->bone_count, wanted.bone, false),
                                width_for(model->morph_count, wanted.morph, false),
                                width_for(model->body_count, wanted.body, false)};
}

static bool needs_version_2_1(const odori_model *model) {
    bool needed = model->version > 2.05f || model->soft_body_count > 0;
    for (int32_t i = 0; i < model->vertex_count; i++) {
        needed |= model->vertices[i].skinning == ODORI_QDEF;
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        needed |= model->morphs[i].type >= ODORI_MORPH_FLIP;
    }
    for (int32_t i = 0; i < model->joint_count; i++) {
        needed |= model->joints[i].type != ODORI_JOINT_SPRING_6DOF;
    }
    return needed;
}

static void write_header(PmxWriter *pmx, float version) {
    const odori_model *model = pmx->model;
    write_string(&pmx->out, "PMX ");
    WRITE(&pmx->out, version);
    write_integer(&pmx->out, PMX_HEADER_FIELDS, 1);
    write_integer(&pmx->out, pmx->utf8, 1);
    write_integer(&pmx->out, model->extra_uv_count, 1);
    WRITE(&pmx->out, pmx->widths);
    WRITE_NAMES(pmx, model);
    write_text(pmx, model->comment);
    write_text(pmx, model->english_comment);
}

static void write_vertex(PmxWriter *pmx, int32_t index) {
    const odori_model *model = pmx->model;
    const odori_vertex *vertex = &model->vertices[index];
    Writer *out = &pmx->out;
    WRITE(out, vertex->position);
    WRITE(out, vertex->normal);
    WRITE(out, vertex->uv);
    for (int32_t i = 0; i < model->extra_uv_count; i++) {
        WRITE(out, model->extra_uvs[index * model->extra_uv_count + i]);
    }
    write_integer(out, vertex->skinning, 1);
    for (int i = 0; i < bone_slots(vertex->skinning); i++) {
        write_integer(out, vertex->bones[i], pmx->widths.bone);
    }
    write_bytes(out, vertex->weights, stored_weights(vertex->skinning) * sizeof(float));
    if (vertex->skinning == ODORI_SDEF) {
        WRITE(out, model->sdefs[index]);
    }
    WRITE(out, vertex->edge_scale);
}

static void write_index(PmxWriter *pmx, int32_t index) {
    write_integer(&pmx->out, pmx->model->indices[index], pmx->widths.vertex);
}

static void write_texture(PmxWriter *pmx, int32_t index) {
    write_text(pmx, pmx->model->textures[index]);
}

static void write_material(PmxWriter *pmx, int32_t index) {
    const odori_material *material = &pmx->model->materials[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, material);
    WRITE(out, material->colors.diffuse);
    WRITE(out, material->colors.specular);
    WRITE(out, material->colors.specular_power);
    WRITE(out, material->colors.ambient);
    write_integer(out, material->flags, 1);
    WRITE(out, material->colors.edge_color);
    WRITE(out, material->colors.edge_size);
    write_integer(out, material->texture, pmx->widths.texture);
    write_integer(out, material->sphere, pmx->widths.texture);
    write_integer(out, material->sphere_mode, 1);
    write_integer(out, material->shared_toon, 1);
    write_integer(out, material->toon, material->shared_toon ? 1 : pmx->widths.texture);
    write_text(pmx, material->memo);
    WRITE(out, material->index_count);
}

static void write_ik(PmxWriter *pmx, const odori_ik *ik) {
    Writer *out = &pmx->out;
    write_integer(out, ik->effector, pmx->widths.bone);
    WRITE(out, ik->loops);
    WRITE(out, ik->unit_angle);
    WRITE(out, ik->link_count);
    for (int32_t i = 0; i < ik->link_count; i++) {
        const odori_ik_link *link = &ik->links[i];
        write_integer(out, link->bone, pmx->widths.bone);
        write_integer(out, link->limited, 1);
        if (link->limited) {
            WRITE(out, link->min);
            WRITE(out, link->max);
        }
    }
}

static void write_bone(PmxWriter *pmx, int32_t index) {
    const odori_bone *bone = &pmx->model->bones[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, bone);
    WRITE(out, bone->position);
    write_integer(out, bone->parent, pmx->widths.bone);
    WRITE(out, bone->layer);
    write_integer(out, bone->flags, 2);
    if (bone->flags & ODORI_BONE_TAIL_IS_BONE) {
        write_integer(out, bone->tail_bone, pmx->widths.bone);
    } else {
        WRITE(out, bone->tail_offset);
    }
    if (bone->flags & (ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION)) {
        write_integer(out, bone->append_source, pmx->widths.bone);
        WRITE(out, bone->append_ratio);
    }
    if (bone->flags & ODORI_BONE_FIXED_AXIS) {
        WRITE(out, bone->fixed_axis);
    }
    if (bone->flags & ODORI_BONE_LOCAL_AXES) {
        WRITE(out, bone->local_x);
        WRITE(out, bone->local_z);
    }
    if (bone->flags & ODORI_BONE_EXTERNAL_PARENT) {
        WRITE(out, bone->external_key);
    }
    if (bone->flags & ODORI_BONE_IK) {
        write_ik(pmx, &bone->ik);
    }
}

static void write_morph(PmxWriter *pmx, int32_t index) {
    const odori_morph *morph = &pmx->model->morphs[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, morph);
    write_integer(out, morph->panel, 1);
    write_integer(out, morph->type, 1);
    WRITE(out, morph->offset_count);
    OffsetLayout layout = odori_offset_layout(pmx->model, pmx->widths, morph->type);
    const uint8_t *offset = morph->offsets.any;
    for (int32_t i = 0; i < morph->offset_count; i++, offset += layout.size) {
        write_bytes(out, offset, layout.index_width); // the low bytes of the index
        write_bytes(out, offset + layout.flag_at, layout.flag_at > 0);
        write_bytes(out, offset + layout.floats_at, layout.size - layout.floats_at);
    }
}

static void write_display_frame(PmxWriter *pmx, int32_t index) {
    const odori_display_frame *frame = &pmx->model->display_frames[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, frame);
    write_integer(out, frame->special, 1);
    WRITE(out, frame->item_count);
    for (int32_t i = 0; i < frame->item_count; i++) {
        const odori_display_item *item = &frame->items[i];
        write_integer(out, item->is_morph, 1);
        write_integer(out, item->index, item->is_morph ? pmx->widths.morph : pmx->widths.bone);
    }
}

static void write_body(PmxWriter *pmx, int32_t index) {
    const odori_body *body = &pmx->model->bodies[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, body);
    write_integer(out, body->bone, pmx->widths.bone);
    write_integer(out, body->group, 1);
    write_integer(out, body->mask, 2);
    write_integer(out, body->shape, 1);
    odori_vec3 vectors[] = {body->size, body->position, body->angles};
    WRITE(out, vectors);
    float numbers[] = {body->mass, body->linear_damping, body->angular_damping, body->restitution,
                       body->friction};
    WRITE(out, numbers);
    write_integer(out, body->mode, 1);
}

static void write_joint(PmxWriter *pmx, int32_t index) {
    const odori_joint *joint = &pmx->model->joints[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, joint);
    write_integer(out, joint->type, 1);
    write_integer(out, joint->body_a, pmx->widths.body);
    write_integer(out, joint->body_b, pmx->widths.body);
    odori_vec3 vectors[] = {joint->position,      joint->angles,        joint->linear_min,
                            joint->linear_max,    joint->angular_min,   joint->angular_max,
                            joint->linear_spring, joint->angular_spring};
    WRITE(out, vectors);
}

static void write_soft_body(PmxWriter *pmx, int32_t index) {
    const odori_soft_body *soft = &pmx->model->soft_bodies[index];
    Writer *out = &pmx->out;
    WRITE_NAMES(pmx, soft);
    write_integer(out, soft->shape, 1);
    write_integer(out, soft->material, pmx->widths.material);
    write_integer(out, soft->group, 1);
    write_integer(out, soft->mask, 2);
    write_integer(out, soft->flags, 1);
    WRITE(out, soft->bending_distance);
    WRITE(out, soft->cluster_count);
    WRITE(out, soft->mass);
    WRITE(out, soft->margin);
    WRITE(out, soft->aero_model);
    WRITE(out, soft->config);
    WRITE(out, soft->cluster);
    WRITE(out, soft->iterations);
    WRITE(out, soft->stiffness);
    WRITE(out, soft->anchor_count);
    for (int32_t i = 0; i < soft->anchor_count; i++) {
        write_integer(out, soft->anchors[i].body, pmx->widths.body);
        write_integer(out, soft->anchors[i].vertex, pmx->widths.vertex);
        write_integer(out, soft->anchors[i].near_mode, 1);
    }
    WRITE(out, soft->pin_count);
    for (int32_t i = 0; i < soft->pin_count; i++) {
        write_integer(out, soft->pins[i], pmx->widths.vertex);
    }
}

static void write_section(PmxWriter *pmx, int32_t count, void (*write)(PmxWriter *, int32_t)) {
    WRITE(&pmx->out, count);
    for (int32_t i = 0; i < count && !pmx->out.job->failed; i++) {
        write(pmx, i);
    }
}

bool odori_model_write_pmx(const odori_model *model, odori_sink sink,
                           const odori_pmx_options *given, odori_error *error) {
    odori_pmx_options options = OPTIONS_OR_DEFAULT(odori_pmx_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    PmxWriter pmx = {.scratch = odori_arena(&job),
                     .model = model,
                     .widths = choose_widths(model),
                     .utf8 = options.utf8};
    odori_writer_begin(&pmx.out, &job, sink);
    bool is_2_1 = needs_version_2_1(model);
    write_header(&pmx, is_2_1 ? 2.1f : 2.0f);
    write_section(&pmx, model->vertex_count, write_vertex);
    write_section(&pmx, model->index_count, write_index);
    write_section(&pmx, model->texture_count, write_texture);
    write_section(&pmx, model->material_count, write_material);
    write_section(&pmx, model->bone_count, write_bone);
    write_section(&pmx, model->morph_count, write_morph);
    write_section(&pmx, model->display_frame_count, write_display_frame);
    write_section(&pmx, model->body_count, write_body);
    write_section(&pmx, model->joint_count, write_joint);
    if (is_2_1) {
        write_section(&pmx, model->soft_body_count, write_soft_body);
    }
    odori_writer_flush(&pmx.out);
    odori_arena_release(&pmx.scratch);
    return odori_job_end(&job, error);
}
