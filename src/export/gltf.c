// Assets and clips as one glTF file.
#include "export/gltf.h"

#include "clip/thin.h"

#include <stdlib.h>

const odori_channel *odori_find_channel(const odori_clip *clip, odori_channel_kind kind,
                                        int32_t target) {
    odori_channel key = {.kind = kind, .target = target};
    return clip && clip->channel_count > 0
               ? bsearch(&key, clip->channels, (size_t)clip->channel_count, sizeof key,
                         compare_channels)
               : NULL;
}

const odori_channel *odori_first_channel(const Gltf *gltf, odori_channel_kind kind,
                                         int32_t target) {
    const odori_channel *channel = NULL;
    for (int32_t i = 0; i < gltf->content.animation_count && !channel; i++) {
        const odori_animation *animation = &gltf->content.animations[i];
        channel = odori_find_channel(kind < ODORI_CHANNEL_CAMERA_POSITION ? animation->model
                                                                          : animation->scene,
                                     kind, target);
    }
    return channel;
}

float odori_frame_time(const odori_clip *clip, int32_t frame) {
    return min_float((float)(frame / (double)clip->fps), clip->duration);
}

int32_t odori_frame_count(const odori_clip *clip) {
    return 1 + (int32_t)ceil((double)clip->duration * (double)clip->fps - 0.01);
}

static float to_linear(float value) {
    value = clamp_float(value, 0, 1);
    return value <= 0.04045f ? value / 12.92f
                             : min_float(odori_power((value + 0.055f) / 1.055f, 2.4), 1);
}

odori_vec4 odori_linear_color(odori_vec4 color) {
    return (odori_vec4){to_linear(color.x), to_linear(color.y), to_linear(color.z),
                        clamp_float(color.w, 0, 1)};
}

// Every kind of record starts with its name.
static json_t *name_map(Document *document, const char *const *names, const void *records,
                        size_t size, int32_t count) {
    json_t *map = json_object();
    for (int32_t i = 0; i < count; i++) {
        SET(document, map, names[i],
            json_string(*(const char *const *)((const char *)records + size * (size_t)i)));
    }
    return map;
}

#define NAME_MAP(list, count)                                                                      \
    name_map(document, names->list, model->list, sizeof *model->list, model->count)

static void add_humanoid(Document *document, json_t *extras, const odori_assets *assets) {
    const odori_humanoid *humanoid = assets->humanoid;
    if (!humanoid->complete) {
        SET(document, extras, "humanoidMissing", json_string(humanoid->missing));
        return;
    }
    json_t *map = OBJECT(document, extras, "humanoid");
    for (int i = 0; i < ODORI_HUMANOID_BONE_COUNT; i++) {
        if (humanoid->bones[i] != ODORI_NONE) {
            SET(document, OBJECT(document, map, "bones"),
                odori_humanoid_vrm_name((odori_humanoid_bone)i),
                json_string(assets->names->bones[humanoid->bones[i]]));
        }
    }
    for (int32_t i = 0; i < assets->model->bone_count; i++) {
        if (!quat_equal(humanoid->t_pose[i].rotation, QUAT_IDENTITY)) {
            SET(document, OBJECT(document, map, "tPose"), assets->names->bones[i],
                JSON_FLOATS(humanoid->t_pose[i].rotation));
        }
    }
}

// On the scene, since importers hand a scene's extras to their users and drop the file's.
static void add_extras(Document *document, const odori_assets *assets) {
    const odori_model *model = assets->model;
    const odori_names *names = assets->names;
    json_t *scene = odori_item(document, "scenes", 0);
    const char *name = names->model; // three.js would rename a node that shares it
    while (name && odori_name_find(&document->node_names, name, strlen(name)) != ODORI_NONE) {
        name = odori_arena_print(document->arena, "%s_model", name);
    }
    SET(document, scene, "name", json_string(name));
    json_t *extras = OBJECT(document, scene, "extras");
    SET(document, extras, "mmd",
        json_pack("{ssssssss}", "name", model->name, "englishName", model->english_name, "comment",
                  model->comment, "englishComment", model->english_comment));
    json_t *maps = OBJECT(document, extras, "originalNames");
    SET(document, maps, "bones", NAME_MAP(bones, bone_count));
    SET(document, maps, "morphs", NAME_MAP(morphs, morph_count));
    SET(document, maps, "materials", NAME_MAP(materials, material_count));
    SET(document, maps, "bodies", NAME_MAP(bodies, body_count));
    SET(document, maps, "joints", NAME_MAP(joints, joint_count));
    add_humanoid(document, extras, assets);
}

static void check_clip(Job *job, const odori_clip *clip, const odori_model *model) {
    if (clip && clip->space != ODORI_SPACE_GLTF) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "glTF needs clips in glTF space");
    }
    for (int32_t i = 0; clip && i < clip->channel_count; i++) {
        const odori_channel *channel = &clip->channels[i];
        int32_t targets = channel->kind >= ODORI_CHANNEL_CAMERA_POSITION ? 1
                          : !model                                       ? 0
                          : channel->kind <= ODORI_CHANNEL_IK_ON         ? model->bone_count
                          : channel->kind == ODORI_CHANNEL_WEIGHT        ? model->morph_count
                          : channel->kind == ODORI_CHANNEL_VISIBLE       ? 1
                                                                         : model->material_count;
        if (channel->interpolation == ODORI_INTERPOLATE_BEZIER || channel->target >= targets) {
            odori_fail(job, ODORI_ERROR_ARGUMENT, "glTF needs clips that were baked for its model");
        }
    }
}

static void build(Gltf *gltf) {
    Job *job = gltf->document->job;
    const odori_assets *assets = gltf->content.assets;
    if (assets && assets->space != ODORI_SPACE_GLTF) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "glTF needs assets in glTF space");
    }
    for (int32_t i = 0; i < gltf->content.animation_count; i++) {
        if (gltf->content.animations[i].model && !assets) {
            odori_fail(job, ODORI_ERROR_ARGUMENT, "a model's clip needs the model's assets");
        }
        check_clip(job, gltf->content.animations[i].model, gltf->model);
        check_clip(job, gltf->content.animations[i].scene, NULL);
    }
    void (*const stages[])(Gltf *) = {odori_add_materials, odori_add_skeleton, odori_add_meshes,
                                      odori_add_camera_and_light, odori_add_animations};
    enum { MODEL_STAGES = 3 };
    for (int stage = assets ? 0 : MODEL_STAGES; stage < COUNT_OF(stages) && !job->failed; stage++) {
        stages[stage](gltf);
    }
    if (assets) {
        add_extras(gltf->document, assets);
    }
}

bool odori_write_gltf(const odori_export *content, odori_sink sink, const odori_gltf_options *given,
                      odori_error *error) {
    odori_gltf_options options = OPTIONS_OR_DEFAULT(odori_gltf_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    Arena arena = odori_arena(&job);
    Document document = odori_document_begin(&arena);
    build(&(Gltf){&document, *content, options, content->assets ? content->assets->model : NULL,
                  .space = odori_space_of(&job, ODORI_SPACE_GLTF)});
    odori_document_end(&document, sink, options.text);
    odori_arena_release(&arena);
    return odori_job_end(&job, error);
}
