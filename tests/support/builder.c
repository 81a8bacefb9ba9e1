#include "builder.h"

odori_model *new_model(void) {
    odori_model *model = LASTING(odori_model, 1);
    model->name = "test";
    model->vertices = LASTING(odori_vertex, 16 * BUILDER_ROOM);
    model->sdefs = LASTING(odori_sdef, 16 * BUILDER_ROOM);
    model->indices = LASTING(int32_t, 16 * BUILDER_ROOM);
    model->textures = LASTING(const char *, BUILDER_ROOM);
    model->materials = LASTING(odori_material, BUILDER_ROOM);
    model->bones = LASTING(odori_bone, BUILDER_ROOM);
    model->morphs = LASTING(odori_morph, BUILDER_ROOM);
    model->bodies = LASTING(odori_body, BUILDER_ROOM);
    model->joints = LASTING(odori_joint, BUILDER_ROOM);
    return model;
}

odori_motion *new_motion(void) {
    odori_motion *motion = LASTING(odori_motion, 1);
    motion->bones.items = LASTING(odori_track, BUILDER_ROOM);
    motion->morphs.items = LASTING(odori_track, BUILDER_ROOM);
    motion->iks.items = LASTING(odori_track, BUILDER_ROOM);
    motion->camera_keys = LASTING(odori_camera_key, BUILDER_ROOM);
    motion->light_keys = LASTING(odori_light_key, BUILDER_ROOM);
    motion->shadow_keys = LASTING(odori_shadow_key, BUILDER_ROOM);
    motion->visibility_keys = LASTING(odori_switch_key, BUILDER_ROOM);
    return motion;
}

static int32_t next(int32_t *count, int32_t room) {
    REQUIRE(*count < room, "the builder has no more room");
    return (*count)++;
}

int32_t add_bone(odori_model *model, const char *name, int32_t parent, odori_vec3 position) {
    int32_t index = next(&model->bone_count, BUILDER_ROOM);
    model->bones[index] =
        (odori_bone){.name = name,
                     .position = position,
                     .parent = parent,
                     .flags = ODORI_BONE_ROTATABLE | ODORI_BONE_MOVABLE | ODORI_BONE_VISIBLE,
                     .tail_bone = ODORI_NONE,
                     .append_source = ODORI_NONE,
                     .ik.effector = ODORI_NONE};
    return index;
}

int32_t add_vertex(odori_model *model, odori_vec3 position, odori_vec2 uv, int32_t bone) {
    int32_t index = next(&model->vertex_count, 16 * BUILDER_ROOM);
    model->vertices[index] = (odori_vertex){
        position, {0, 0, -1}, uv,         {(int16_t)bone, ODORI_NONE, ODORI_NONE, ODORI_NONE},
        {1},      1,          ODORI_BDEF1};
    return index;
}

int32_t add_texture(odori_model *model, const char *path) {
    int32_t index = next(&model->texture_count, BUILDER_ROOM);
    model->textures[index] = path;
    return index;
}

odori_material *add_material(odori_model *model, const char *name, const int32_t *indices,
                             int32_t index_count) {
    odori_material *material = &model->materials[next(&model->material_count, BUILDER_ROOM)];
    *material = (odori_material){.name = name,
                                 .colors = {.diffuse = {1, 1, 1, 1}, .ambient = {0.5f, 0.5f, 0.5f}},
                                 .texture = ODORI_NONE,
                                 .sphere = ODORI_NONE,
                                 .toon = ODORI_NONE,
                                 .first_index = model->index_count,
                                 .index_count = index_count};
    for (int32_t i = 0; i < index_count; i++) {
        model->indices[next(&model->index_count, 16 * BUILDER_ROOM)] = indices[i];
    }
    return material;
}

int32_t add_morph(odori_model *model, const char *name, odori_morph_type type, const void *offsets,
                  int32_t count, size_t size) {
    int32_t index = next(&model->morph_count, BUILDER_ROOM);
    model->morphs[index] = (odori_morph){
        .name = name,
        .panel = 4,
        .type = type,
        .offset_count = count,
        .offsets.any = memcpy(lasting((size_t)count, size), offsets, (size_t)count * size)};
    return index;
}

odori_body *add_body(odori_model *model, int32_t bone, odori_body_mode mode, odori_shape shape,
                     odori_vec3 size, odori_vec3 position) {
    odori_body *body = &model->bodies[next(&model->body_count, BUILDER_ROOM)];
    *body = (odori_body){.name = "body",
                         .bone = bone,
                         .shape = shape,
                         .size = size,
                         .position = position,
                         .mass = 1,
                         .linear_damping = 0.5f,
                         .angular_damping = 0.5f,
                         .friction = 0.5f,
                         .mode = mode};
    return body;
}

odori_joint *add_joint(odori_model *model, int32_t a, int32_t b, odori_vec3 position) {
    odori_joint *joint = &model->joints[next(&model->joint_count, BUILDER_ROOM)];
    *joint = (odori_joint){.name = "joint", .body_a = a, .body_b = b, .position = position};
    return joint;
}

odori_ik *set_ik(odori_model *model, int32_t bone, int32_t effector, const int32_t *links,
                 int32_t link_count, int32_t loops, float unit_angle) {
    odori_ik *ik = &model->bones[bone].ik;
    model->bones[bone].flags |= ODORI_BONE_IK;
    *ik = (odori_ik){effector, loops, unit_angle, link_count, LASTING(odori_ik_link, link_count)};
    for (int32_t i = 0; i < link_count; i++) {
        ik->links[i].bone = links[i];
    }
    return ik;
}

void set_append(odori_model *model, int32_t bone, int32_t source, float ratio, uint32_t flags) {
    model->bones[bone].flags |= flags;
    model->bones[bone].append_source = source;
    model->bones[bone].append_ratio = ratio;
}

static void *add_key(odori_motion *motion, odori_tracks *tracks, const char *name, uint32_t frame,
                     size_t size) {
    int32_t index = 0;
    while (index < tracks->count && strcmp(tracks->items[index].name, name) != 0) {
        index++;
    }
    if (index == tracks->count) {
        tracks->items[next(&tracks->count, BUILDER_ROOM)] =
            (odori_track){.name = name, .keys.any = lasting(BUILDER_ROOM, size)};
    }
    tracks->key_count++;
    motion->last_frame = frame > motion->last_frame ? frame : motion->last_frame;
    odori_track *track = &tracks->items[index];
    return (char *)track->keys.any + size * (size_t)next(&track->key_count, BUILDER_ROOM);
}

odori_bone_key *add_bone_key(odori_motion *motion, const char *name, uint32_t frame,
                             odori_vec3 translation, odori_quat rotation) {
    odori_bone_key *key = add_key(motion, &motion->bones, name, frame, sizeof *key);
    *key = (odori_bone_key){.frame = frame, .translation = translation, .rotation = rotation};
    for (int i = 0; i < COUNT_OF(key->curves); i++) {
        key->curves[i] = (odori_curve)ODORI_LINEAR_CURVE_INIT;
    }
    return key;
}

void add_morph_key(odori_motion *motion, const char *name, uint32_t frame, float weight) {
    odori_morph_key *key = add_key(motion, &motion->morphs, name, frame, sizeof *key);
    *key = (odori_morph_key){frame, weight};
}

void add_ik_key(odori_motion *motion, const char *name, uint32_t frame, bool on) {
    odori_switch_key *key = add_key(motion, &motion->iks, name, frame, sizeof *key);
    *key = (odori_switch_key){frame, on};
}

odori_quat turn_about(float x, float y, float z, double degrees) {
    float scale = (float)sin(degrees * M_PI / 360) / sqrtf(x * x + y * y + z * z);
    return (odori_quat){x * scale, y * scale, z * scale, (float)cos(degrees * M_PI / 360)};
}

Buffer pmx_bytes(const odori_model *model) {
    Buffer bytes = {0};
    odori_error error;
    REQUIRE(odori_model_write_pmx(model, sink_into(&bytes), NULL, &error), "%s", error.message);
    return bytes;
}

Buffer vmd_bytes(const odori_motion *motion) {
    Buffer bytes = {0};
    odori_error error;
    REQUIRE(odori_motion_write_vmd(motion, sink_into(&bytes), NULL, &error), "%s", error.message);
    return bytes;
}

const odori_model *reload_model(const odori_model *model, const odori_host *host) {
    Buffer bytes = pmx_bytes(model);
    odori_error error;
    return KEEP(
        odori_model_load(bytes.data, bytes.size, &(odori_load_options){.host = host}, &error),
        error);
}

const odori_motion *reload_motion(const odori_motion *motion, const odori_host *host) {
    Buffer bytes = vmd_bytes(motion);
    odori_error error;
    return KEEP(
        odori_motion_load(bytes.data, bytes.size, &(odori_load_options){.host = host}, &error),
        error);
}

const odori_binding *bind_motion(const odori_model *model, const odori_motion *motion) {
    odori_error error;
    return motion ? KEEP(odori_bind(model, motion, NULL, &error), error) : NULL;
}

odori_player *new_player(const odori_model *model, const odori_motion *motion,
                         odori_player_options options) {
    odori_error error;
    return KEEP(odori_player_create(model, bind_motion(model, motion), &options, &error), error);
}

odori_transform bone_at(odori_player *player, double frame, int32_t bone) {
    odori_error error;
    REQUIRE(odori_player_seek(player, frame, &error), "%s", error.message);
    return odori_player_world(player)[bone];
}

int32_t find_bone(const odori_model *model, const char *name) {
    for (int32_t i = 0; i < model->bone_count; i++) {
        if (strcmp(model->bones[i].name, name) == 0) {
            return i;
        }
    }
    fail_at(__FILE__, __LINE__, "the model has no bone %s", name);
}
