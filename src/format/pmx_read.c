// PMX 2.0 and 2.1 bytes to records. Indices are checked afterwards, in repair.c.
#include "base/text.h"
#include "format/parsers.h"
#include "format/pmx_layout.h"

#include <odori/limits.h>

enum { TWO_EMPTY_TEXTS = 8 };

static const char *read_text(Reader *reader, const odori_model *model) {
    int32_t stated = read_i32(reader);
    if (stated < 0 || (size_t)stated > bytes_left(reader)) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT,
                        "the file is cut short or damaged: a text claims %d bytes, but %zu remain",
                        stated, bytes_left(reader));
    }
    size_t size = (size_t)stated;
    char *text = reader->job->failed || size == 0
                     ? NULL
                     : NEW_UNSET(reader->arena, char, (model->utf8 ? size : size / 2 * 3 + 3) + 1);
    if (!text) {
        return "";
    }
    const uint8_t *bytes = read_bytes(reader, size);
    bool exact = true;
    if (model->utf8) {
        memcpy(text, bytes, size);
        text[size] = '\0';
        exact = odori_utf8_clean(text);
    } else {
        text[odori_utf16_to_utf8(bytes, size, text, &exact)] = '\0';
    }
    if (!exact) {
        odori_read_warn(reader, ODORI_WARNING_BAD_TEXT, "\"%.60s\" is not valid %s", text,
                        model->utf8 ? "UTF-8" : "UTF-16");
    }
    return text;
}

#define READ_NAMES(reader, model, record)                                                          \
    ((record)->name = read_text(reader, model), (record)->english_name = read_text(reader, model))

static int32_t read_vertex_index(Reader *reader, const odori_model *model) {
    return (int32_t)read_unsigned(reader, model->index_widths.vertex);
}

static int32_t read_count(Reader *reader, size_t least_record_size) {
    return odori_check_count(reader, read_i32(reader), least_record_size, INT32_MAX);
}

static uint8_t read_width(Reader *reader) {
    uint8_t width = read_u8(reader);
    if (width != 1 && width != 2 && width != 4) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "an index cannot be %d bytes wide", width);
        return 4;
    }
    return width;
}

static void read_header(Reader *reader, odori_model *model) {
    read_bytes(reader, 4);
    READ_FLOATS(reader, model->version);
    if (!(model->version > 1.99f && model->version < 2.11f)) {
        odori_read_fail(reader, ODORI_ERROR_UNSUPPORTED,
                        "this is PMX version %g; only 2.0 and 2.1 are known",
                        (double)model->version);
    }
    uint8_t field_count = read_u8(reader);
    uint8_t encoding = read_u8(reader);
    model->utf8 = encoding == 1;
    model->extra_uv_count = read_u8(reader);
    if (field_count < PMX_HEADER_FIELDS) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "%d settings are too few", field_count);
    } else if (encoding > 1) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "there is no text encoding %d", encoding);
    } else if (model->extra_uv_count > PMX_MAX_EXTRA_UVS) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "a vertex cannot have %d extra UVs",
                        model->extra_uv_count);
    }
    odori_index_widths *widths = &model->index_widths;
    widths->vertex = read_width(reader);
    widths->texture = read_width(reader);
    widths->material = read_width(reader);
    widths->bone = read_width(reader);
    widths->morph = read_width(reader);
    widths->body = read_width(reader);
    read_bytes(reader, (uint8_t)(field_count - PMX_HEADER_FIELDS));
    READ_NAMES(reader, model, model);
    model->comment = read_text(reader, model);
    model->english_comment = read_text(reader, model);
}

static void read_textures(Reader *reader, odori_model *model) {
    model->texture_count = odori_read_section(reader, "textures", 4, 4, ODORI_MAX_ITEMS);
    model->textures = NEW(reader->arena, const char *, model->texture_count);
    FOR_EACH_RECORD (reader, model->texture_count) {
        model->textures[reader->record] = read_text(reader, model);
    }
}

static void read_materials(Reader *reader, odori_model *model) {
    model->material_count = odori_read_section(reader, "materials", 4, 86, ODORI_MAX_ITEMS);
    model->materials = NEW(reader->arena, odori_material, model->material_count);
    size_t texture_width = model->index_widths.texture;
    FOR_EACH_RECORD (reader, model->material_count) {
        odori_material *material = &model->materials[reader->record];
        READ_NAMES(reader, model, material);
        READ_FLOATS(reader, material->colors.diffuse);
        READ_FLOATS(reader, material->colors.specular);
        READ_FLOATS(reader, material->colors.specular_power);
        READ_FLOATS(reader, material->colors.ambient);
        material->flags = read_u8(reader);
        READ_FLOATS(reader, material->colors.edge_color);
        READ_FLOATS(reader, material->colors.edge_size);
        material->texture = read_signed(reader, texture_width);
        material->sphere = read_signed(reader, texture_width);
        material->sphere_mode = odori_read_choice(reader, "sphere mode", ODORI_SPHERE_SUB_TEXTURE);
        material->shared_toon = read_u8(reader) != 0;
        material->toon = read_signed(reader, material->shared_toon ? 1 : texture_width);
        material->memo = read_text(reader, model);
        material->index_count = read_i32(reader);
    }
}

static void read_ik(Reader *reader, const odori_model *model, odori_ik *ik) {
    size_t width = model->index_widths.bone;
    ik->effector = read_signed(reader, width);
    ik->loops = read_i32(reader);
    READ_FLOATS(reader, ik->unit_angle);
    ik->link_count = read_count(reader, width + 1);
    ik->links = NEW(reader->arena, odori_ik_link, ik->link_count);
    for (int32_t i = 0; i < ik->link_count && !reader->job->failed; i++) {
        odori_ik_link *link = &ik->links[i];
        link->bone = read_signed(reader, width);
        link->limited = read_u8(reader) != 0;
        if (link->limited) {
            READ_FLOATS(reader, link->min);
            READ_FLOATS(reader, link->max);
        }
    }
}

static void read_bone(Reader *reader, const odori_model *model, odori_bone *bone) {
    size_t width = model->index_widths.bone;
    READ_NAMES(reader, model, bone);
    READ_FLOATS(reader, bone->position);
    bone->parent = read_signed(reader, width);
    bone->layer = read_i32(reader);
    bone->flags = read_u16(reader);
    bone->tail_bone = bone->append_source = bone->ik.effector = ODORI_NONE;
    if (bone->flags & ODORI_BONE_TAIL_IS_BONE) {
        bone->tail_bone = read_signed(reader, width);
    } else {
        READ_FLOATS(reader, bone->tail_offset);
    }
    if (bone->flags & (ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION)) {
        bone->append_source = read_signed(reader, width);
        READ_FLOATS(reader, bone->append_ratio);
    }
    if (bone->flags & ODORI_BONE_FIXED_AXIS) {
        READ_FLOATS(reader, bone->fixed_axis);
    }
    if (bone->flags & ODORI_BONE_LOCAL_AXES) {
        READ_FLOATS(reader, bone->local_x);
        READ_FLOATS(reader, bone->local_z);
    }
    if (bone->flags & ODORI_BONE_EXTERNAL_PARENT) {
        bone->external_key = read_i32(reader);
    }
    if (bone->flags & ODORI_BONE_IK) {
        read_ik(reader, model, &bone->ik);
    }
}

static void read_bones(Reader *reader, odori_model *model) {
    model->bone_count = odori_read_section(reader, "bones", 4, 28, ODORI_MAX_ITEMS);
    model->bones = NEW(reader->arena, odori_bone, model->bone_count);
    FOR_EACH_RECORD (reader, model->bone_count) {
        read_bone(reader, model, &model->bones[reader->record]);
    }
}

static void read_offsets(Reader *reader, const odori_model *model, odori_morph *morph) {
    if (morph->type == ODORI_MORPH_VERTEX) {
        odori_parse_vertex_offsets(reader, morph, read_i32(reader), model->index_widths.vertex);
        return;
    }
    OffsetLayout layout = odori_offset_layout(model, model->index_widths, morph->type);
    size_t float_count = offset_float_count(&layout);
    int32_t count = read_count(reader, layout.index_width + (layout.flag_at > 0) + 4 * float_count);
    uint8_t *offset = odori_arena_take(reader->arena, (size_t)count, layout.size);
    if (!offset) {
        return;
    }
    morph->offsets.any = offset;
    morph->offset_count = count;
    for (int32_t i = 0; i < count; i++, offset += layout.size) {
        int32_t index = layout.index_is_vertex ? read_vertex_index(reader, model)
                                               : read_signed(reader, layout.index_width);
        memset(offset, 0, layout.floats_at);
        memcpy(offset, &index, sizeof index);
        if (layout.flag_at > 0) {
            offset[layout.flag_at] = read_u8(reader) != 0;
        }
        read_floats(reader, offset + layout.floats_at, float_count);
    }
}

static void read_morphs(Reader *reader, odori_model *model) {
    model->morph_count =
        odori_read_section(reader, "morphs", 4, TWO_EMPTY_TEXTS + 6, ODORI_MAX_ITEMS);
    model->morphs = NEW(reader->arena, odori_morph, model->morph_count);
    FOR_EACH_RECORD (reader, model->morph_count) {
        odori_morph *morph = &model->morphs[reader->record];
        READ_NAMES(reader, model, morph);
        morph->panel = read_u8(reader);
        uint8_t type = read_u8(reader);
        if (type > ODORI_MORPH_IMPULSE) {
            odori_read_fail(reader, ODORI_ERROR_FORMAT, "there is no morph type %d", type);
            return;
        }
        morph->type = (odori_morph_type)type;
        read_offsets(reader, model, morph);
    }
}

static void read_display_frames(Reader *reader, odori_model *model) {
    model->display_frame_count =
        odori_read_section(reader, "display frames", 4, TWO_EMPTY_TEXTS + 5, ODORI_MAX_ITEMS);
    model->display_frames = NEW(reader->arena, odori_display_frame, model->display_frame_count);
    FOR_EACH_RECORD (reader, model->display_frame_count) {
        odori_display_frame *frame = &model->display_frames[reader->record];
        READ_NAMES(reader, model, frame);
        frame->special = read_u8(reader) != 0;
        frame->item_count = read_count(reader, 2);
        frame->items = NEW(reader->arena, odori_display_item, frame->item_count);
        for (int32_t i = 0; i < frame->item_count && !reader->job->failed; i++) {
            odori_display_item *item = &frame->items[i];
            item->is_morph = read_u8(reader) != 0;
            item->index = read_signed(reader, item->is_morph ? model->index_widths.morph
                                                             : model->index_widths.bone);
        }
    }
}

void odori_parse_body_fields(Reader *reader, odori_body *body) {
    body->group = odori_read_choice(reader, "collision group", 15);
    body->mask = read_u16(reader);
    body->shape = odori_read_choice(reader, "shape", ODORI_SHAPE_CAPSULE);
    int32_t repairs = reader->job->tallies[ODORI_WARNING_NOT_FINITE].count;
    READ_FLOATS(reader, body->size);
    READ_FLOATS(reader, body->position);
    READ_FLOATS(reader, body->angles);
    bool is_nowhere = reader->job->tallies[ODORI_WARNING_NOT_FINITE].count > repairs;
    READ_FLOATS(reader, body->mass);
    READ_FLOATS(reader, body->linear_damping);
    READ_FLOATS(reader, body->angular_damping);
    READ_FLOATS(reader, body->restitution);
    READ_FLOATS(reader, body->friction);
    body->mode = odori_read_choice(reader, "body mode", ODORI_BODY_TURNS_BONE);
    // In Bullet nothing ever hits such a body, and that is how its author saw the model move.
    // Turned to zero and solid, it would shove the hair aside.
    if (is_nowhere && body->mode == ODORI_BODY_FOLLOWS_BONE) {
        body->mask = 0;
    }
}

static void read_bodies(Reader *reader, odori_model *model) {
    model->body_count = odori_read_section(reader, "rigid bodies", 4, 70, ODORI_MAX_BODIES);
    model->bodies = NEW(reader->arena, odori_body, model->body_count);
    FOR_EACH_RECORD (reader, model->body_count) {
        odori_body *body = &model->bodies[reader->record];
        READ_NAMES(reader, model, body);
        body->bone = read_signed(reader, model->index_widths.bone);
        odori_parse_body_fields(reader, body);
    }
}

void odori_parse_joint_fields(Reader *reader, odori_joint *joint) {
    READ_FLOATS(reader, joint->position);
    READ_FLOATS(reader, joint->angles);
    READ_FLOATS(reader, joint->linear_min);
    READ_FLOATS(reader, joint->linear_max);
    READ_FLOATS(reader, joint->angular_min);
    READ_FLOATS(reader, joint->angular_max);
    READ_FLOATS(reader, joint->linear_spring);
    READ_FLOATS(reader, joint->angular_spring);
}

static void read_joints(Reader *reader, odori_model *model) {
    model->joint_count = odori_read_section(reader, "joints", 4, 107, ODORI_MAX_JOINTS);
    model->joints = NEW(reader->arena, odori_joint, model->joint_count);
    FOR_EACH_RECORD (reader, model->joint_count) {
        odori_joint *joint = &model->joints[reader->record];
        READ_NAMES(reader, model, joint);
        joint->type = odori_read_choice(reader, "joint type", ODORI_JOINT_HINGE);
        joint->body_a = read_signed(reader, model->index_widths.body);
        joint->body_b = read_signed(reader, model->index_widths.body);
        odori_parse_joint_fields(reader, joint);
    }
}

static void read_soft_body(Reader *reader, const odori_model *model, odori_soft_body *soft) {
    READ_NAMES(reader, model, soft);
    soft->shape = read_u8(reader);
    soft->material = read_signed(reader, model->index_widths.material);
    soft->group = read_u8(reader);
    soft->mask = read_u16(reader);
    soft->flags = read_u8(reader);
    soft->bending_distance = read_i32(reader);
    soft->cluster_count = read_i32(reader);
    READ_FLOATS(reader, soft->mass);
    READ_FLOATS(reader, soft->margin);
    soft->aero_model = read_i32(reader);
    READ_FLOATS(reader, soft->config);
    READ_FLOATS(reader, soft->cluster);
    memcpy(soft->iterations, read_bytes(reader, sizeof soft->iterations), sizeof soft->iterations);
    READ_FLOATS(reader, soft->stiffness);
    soft->anchor_count = read_count(reader, 3);
    soft->anchors = NEW(reader->arena, odori_soft_anchor, soft->anchor_count);
    for (int32_t i = 0; i < soft->anchor_count && !reader->job->failed; i++) {
        soft->anchors[i].body = read_signed(reader, model->index_widths.body);
        soft->anchors[i].vertex = read_vertex_index(reader, model);
        soft->anchors[i].near_mode = read_u8(reader) != 0;
    }
    soft->pin_count = read_count(reader, model->index_widths.vertex);
    soft->pins = NEW(reader->arena, int32_t, soft->pin_count);
    for (int32_t i = 0; i < soft->pin_count && !reader->job->failed; i++) {
        soft->pins[i] = read_vertex_index(reader, model);
    }
}

static void read_soft_bodies(Reader *reader, odori_model *model) {
    if (bytes_left(reader) < 4) {
        reader->section = "soft bodies";
        reader->record = ODORI_NONE;
        odori_read_warn(reader, ODORI_WARNING_CUT_SHORT, "the file ends before their count");
        return;
    }
    model->soft_body_count = odori_read_section(reader, "soft bodies", 4, 142, ODORI_MAX_BODIES);
    model->soft_bodies = NEW(reader->arena, odori_soft_body, model->soft_body_count);
    FOR_EACH_RECORD (reader, model->soft_body_count) {
        read_soft_body(reader, model, &model->soft_bodies[reader->record]);
    }
}

void odori_parse_pmx(Reader *reader, odori_model *model) {
    read_header(reader, model);
    odori_parse_pmx_vertices(reader, model);
    odori_parse_indices(reader, model, model->index_widths.vertex);
    read_textures(reader, model);
    read_materials(reader, model);
    read_bones(reader, model);
    read_morphs(reader, model);
    read_display_frames(reader, model);
    read_bodies(reader, model);
    read_joints(reader, model);
    if (model->version > 2.05f) {
        read_soft_bodies(reader, model);
    }
}
