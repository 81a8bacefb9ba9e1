// PMD bytes to the same records as PMX. What PMD's bone types mean is in pmd_bones.c.
#include "base/name_table.h"
#include "base/text.h"
#include "base/vector.h"
#include "format/parsers.h"
#include "format/pmd_bones.h"
#include "format/pmx_layout.h"

#include <odori/limits.h>

enum {
    NAME_SIZE = 20,
    COMMENT_SIZE = 256,
    FRAME_NAME_SIZE = 50,
    TOON_NAME_SIZE = 100,
    BODY_SIZE = 83,
    JOINT_SIZE = 124,
    SPECIAL_FRAMES = 2, // PMX starts with one for the root and one for morphs
};

typedef struct Pmd {
    Reader *reader;
    odori_model *model;
    NameTable texture_names;
    int32_t stored_bone_count; // before any is added for a second IK chain
    const char *toon_names[ODORI_SHARED_TOON_COUNT];
} Pmd;

static int32_t add_texture(Pmd *pmd, const char *name, size_t length) {
    odori_model *model = pmd->model;
    int32_t index = odori_name_add(&pmd->texture_names, name, length, model->texture_count);
    if (index == model->texture_count) {
        model->textures[model->texture_count++] =
            odori_arena_print(pmd->reader->arena, "%.*s", (int)length, name);
    }
    return index;
}

// The field holds a texture, a sphere map, or both with a '*' between.
static void read_texture_field(Pmd *pmd, odori_material *material) {
    material->texture = material->sphere = ODORI_NONE;
    const char *part = odori_read_legacy_text(pmd->reader, NAME_SIZE);
    for (int i = 0; i < 2; i++) {
        size_t length = strcspn(part, "*");
        bool multiplies = length >= 4 && odori_same_ignoring_case(part + length - 4, ".sph", 4);
        bool adds = length >= 4 && odori_same_ignoring_case(part + length - 4, ".spa", 4);
        if (multiplies || adds || (length > 0 && material->texture != ODORI_NONE)) {
            material->sphere = add_texture(pmd, part, length);
            material->sphere_mode = multiplies ? ODORI_SPHERE_MULTIPLY : ODORI_SPHERE_ADD;
        } else if (length > 0) {
            material->texture = add_texture(pmd, part, length);
        }
        part += length + (part[length] == '*');
    }
}

static void read_materials(Pmd *pmd) {
    Reader *reader = pmd->reader;
    odori_model *model = pmd->model;
    int32_t count = odori_read_section(reader, "materials", 4, 70, ODORI_MAX_ITEMS / 3);
    model->material_count = count;
    model->materials = NEW(reader->arena, odori_material, count);
    model->textures = NEW(reader->arena, const char *, 3 * count);
    FOR_EACH_RECORD (reader, count) {
        odori_material *material = &model->materials[reader->record];
        odori_colors *colors = &material->colors;
        material->name = odori_arena_print(reader->arena, "材質%d", reader->record + 1);
        material->english_name = odori_arena_print(reader->arena, "Material%d", reader->record + 1);
        material->memo = "";
        READ_FLOATS(reader, colors->diffuse);
        READ_FLOATS(reader, colors->specular_power);
        READ_FLOATS(reader, colors->specular);
        READ_FLOATS(reader, colors->ambient);
        colors->edge_color.w = colors->edge_size = 1;
        material->toon = read_u8(reader);
        material->flags = ODORI_MATERIAL_GROUND_SHADOW;
        material->flags |= read_u8(reader) ? ODORI_MATERIAL_EDGE : 0;
        material->flags |= colors->diffuse.w < 1 ? ODORI_MATERIAL_DOUBLE_SIDED : 0;
        if (colors->diffuse.w != 0.98f) { // MMD's way of turning self shadow off
            material->flags |= ODORI_MATERIAL_CASTS_SHADOW | ODORI_MATERIAL_RECEIVES_SHADOW;
        }
        material->index_count = read_i32(reader);
        read_texture_field(pmd, material);
    }
}

// A material's toon is one of ten names, which may in turn name any of MMD's own ten.
static void resolve_toon(Pmd *pmd, odori_material *material) {
    const char *name =
        material->toon < ODORI_SHARED_TOON_COUNT ? pmd->toon_names[material->toon] : "";
    material->shared_toon = name == NULL;
    if (material->shared_toon) {
        return;
    }
    material->toon = odori_shared_toon_named(name);
    material->shared_toon = material->toon != ODORI_NONE;
    if (!material->shared_toon && name[0]) {
        material->toon = add_texture(pmd, name, strlen(name));
    }
}

// The first morph lists the vertices that the others index. It is used up here.
static void read_morphs(Reader *reader, odori_model *model) {
    int32_t count = odori_read_section(reader, "morphs", 2, 25, ODORI_MAX_ITEMS);
    odori_morph *morphs = NEW(reader->arena, odori_morph, count);
    FOR_EACH_RECORD (reader, count) {
        odori_morph *morph = &morphs[reader->record];
        morph->name = odori_read_legacy_text(reader, NAME_SIZE);
        morph->english_name = "";
        morph->type = ODORI_MORPH_VERTEX;
        uint32_t stated = read_u32(reader);
        morph->panel = read_u8(reader);
        odori_parse_vertex_offsets(reader, morph, stated, 4);
        for (int32_t i = 0; reader->record > 0 && i < morph->offset_count; i++) {
            int32_t *vertex = &morph->offsets.vertices[i].vertex;
            *vertex = (uint32_t)*vertex < (uint32_t)morphs[0].offset_count
                          ? morphs[0].offsets.vertices[*vertex].vertex
                          : ODORI_NONE;
        }
    }
    if (count > 0 && morphs) {
        model->morph_count = count - 1;
        model->morphs = morphs + 1;
    }
}

static void add_display_item(Reader *reader, odori_display_frame *frame, int32_t *capacity,
                             odori_display_item item) {
    frame->items =
        odori_arena_grow(reader->arena, frame->items, frame->item_count, capacity, sizeof item);
    if (frame->items) {
        frame->items[frame->item_count++] = item;
    }
}

static const char *read_frame_name(Reader *reader) {
    const uint8_t *field = read_bytes(reader, FRAME_NAME_SIZE);
    size_t length = field_length(field, FRAME_NAME_SIZE);
    while (length > 0 && (field[length - 1] == '\n' || field[length - 1] == '\r')) {
        length--;
    }
    return odori_decode_legacy(reader, field, length);
}

static void read_display_frames(Reader *reader, odori_model *model) {
    int32_t capacities[SPECIAL_FRAMES + UINT8_MAX] = {0};
    odori_display_frame *frames = NEW(reader->arena, odori_display_frame, COUNT_OF(capacities));
    if (!frames) {
        return;
    }
    model->display_frames = frames;
    frames[0] = (odori_display_frame){"Root", "Root", .special = true};
    frames[1] = (odori_display_frame){"表情", "Exp", .special = true};
    if (model->bone_count > 0) {
        add_display_item(reader, &frames[0], &capacities[0], (odori_display_item){false, 0});
    }
    int32_t count = odori_read_section(reader, "displayed morphs", 1, 2, UINT8_MAX);
    FOR_EACH_RECORD (reader, count) {
        odori_display_item item = {true, read_u16(reader) - 1};
        add_display_item(reader, &frames[1], &capacities[1], item);
    }
    count = odori_read_section(reader, "display frames", 1, FRAME_NAME_SIZE, UINT8_MAX);
    model->display_frame_count = SPECIAL_FRAMES + count;
    FOR_EACH_RECORD (reader, count) {
        frames[SPECIAL_FRAMES + reader->record] =
            (odori_display_frame){.name = read_frame_name(reader), .english_name = ""};
    }
    count = odori_read_section(reader, "displayed bones", 4, 3, INT32_MAX);
    FOR_EACH_RECORD (reader, count) {
        odori_display_item item = {false, read_u16(reader)};
        int frame = SPECIAL_FRAMES + read_u8(reader) - 1;
        if (frame >= SPECIAL_FRAMES && frame < model->display_frame_count) {
            add_display_item(reader, &frames[frame], &capacities[frame], item);
        }
    }
}

// Whether an optional tail of this size is there. The file may end before any of them; if it
// ends inside one, that one is dropped.
static bool has_tail(Reader *reader, const char *section, uint64_t size) {
    reader->section = section;
    reader->record = ODORI_NONE;
    if (bytes_left(reader) > 0 && bytes_left(reader) < size) {
        odori_read_warn(reader, ODORI_WARNING_CUT_SHORT, "the file ends inside this section");
        reader->offset = reader->size;
    }
    return bytes_left(reader) > 0 && !reader->job->failed;
}

static bool has_counted_tail(Reader *reader, const char *section, size_t record_size) {
    if (!has_tail(reader, section, 4)) {
        return false;
    }
    Reader ahead = *reader;
    return has_tail(reader, section, 4 + (uint64_t)read_u32(&ahead) * record_size);
}

static void read_english(Pmd *pmd) {
    Reader *reader = pmd->reader;
    odori_model *model = pmd->model;
    int32_t size = 1 + NAME_SIZE * (1 + pmd->stored_bone_count + model->morph_count) +
                   COMMENT_SIZE + FRAME_NAME_SIZE * (model->display_frame_count - SPECIAL_FRAMES);
    bool present = bytes_left(reader) > 0 && reader->data[reader->offset] != 0;
    if (!has_tail(reader, "English names", present ? (uint64_t)size : 1) || !read_u8(reader)) {
        return;
    }
    model->english_name = odori_read_legacy_text(reader, NAME_SIZE);
    model->english_comment = odori_read_legacy_text(reader, COMMENT_SIZE);
    for (int32_t i = 0; i < pmd->stored_bone_count; i++) {
        model->bones[i].english_name = odori_read_legacy_text(reader, NAME_SIZE);
    }
    for (int32_t i = 0; i < model->morph_count; i++) {
        model->morphs[i].english_name = odori_read_legacy_text(reader, NAME_SIZE);
    }
    for (int32_t i = SPECIAL_FRAMES; i < model->display_frame_count; i++) {
        model->display_frames[i].english_name = read_frame_name(reader);
    }
}

static void read_bodies(Reader *reader, odori_model *model) {
    model->body_count = odori_read_section(reader, "rigid bodies", 4, BODY_SIZE, ODORI_MAX_BODIES);
    model->bodies = NEW(reader->arena, odori_body, model->body_count);
    FOR_EACH_RECORD (reader, model->body_count) {
        odori_body *body = &model->bodies[reader->record];
        body->name = odori_read_legacy_text(reader, NAME_SIZE);
        body->english_name = "";
        body->bone = read_signed(reader, 2);
        odori_parse_body_fields(reader, body);
        int32_t origin = max_int(body->bone, 0);
        if (origin < model->bone_count) {
            body->position =
                vec3_within_reach(vec3_add(body->position, model->bones[origin].position));
        }
    }
}

static void read_joints(Reader *reader, odori_model *model) {
    model->joint_count = odori_read_section(reader, "joints", 4, JOINT_SIZE, ODORI_MAX_JOINTS);
    model->joints = NEW(reader->arena, odori_joint, model->joint_count);
    FOR_EACH_RECORD (reader, model->joint_count) {
        odori_joint *joint = &model->joints[reader->record];
        joint->name = odori_read_legacy_text(reader, NAME_SIZE);
        joint->english_name = "";
        joint->body_a = read_i32(reader);
        joint->body_b = read_i32(reader);
        odori_parse_joint_fields(reader, joint);
    }
}

static void read_tails(Pmd *pmd) {
    Reader *reader = pmd->reader;
    read_english(pmd);
    if (has_tail(reader, "toon names", (uint64_t)TOON_NAME_SIZE * ODORI_SHARED_TOON_COUNT)) {
        for (int i = 0; i < ODORI_SHARED_TOON_COUNT; i++) {
            pmd->toon_names[i] = odori_read_legacy_text(reader, TOON_NAME_SIZE);
        }
    }
    if (has_counted_tail(reader, "rigid bodies", BODY_SIZE)) {
        read_bodies(reader, pmd->model);
    }
    bool joints_begin = bytes_left(reader) > 0;
    if (has_counted_tail(reader, "joints", JOINT_SIZE)) {
        read_joints(reader, pmd->model);
    } else if (joints_begin) {
        pmd->model->body_count = 0; // without their joints, hair and skirt would drop off
    }
}

void odori_parse_pmd(Reader *reader, odori_model *model) {
    Pmd pmd = {reader, model, .texture_names = {.arena = reader->scratch}};
    read_bytes(reader, 3);
    READ_FLOATS(reader, model->version);
    if (model->version != 1) {
        odori_read_fail(reader, ODORI_ERROR_UNSUPPORTED, "this is PMD version %g; only 1 is known",
                        (double)model->version);
    }
    model->name = odori_read_legacy_text(reader, NAME_SIZE);
    model->comment = odori_read_legacy_text(reader, COMMENT_SIZE);
    model->english_name = model->english_comment = "";
    odori_parse_pmd_vertices(reader, model);
    odori_parse_indices(reader, model, 2);
    read_materials(&pmd);
    pmd.stored_bone_count = odori_parse_pmd_bones(reader, model);
    read_morphs(reader, model);
    read_display_frames(reader, model);
    read_tails(&pmd);
    for (int32_t i = 0; i < model->material_count && !reader->job->failed; i++) {
        resolve_toon(&pmd, &model->materials[i]);
    }
}
