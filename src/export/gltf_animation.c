// Clips as glTF animations. Each holds body, face, materials, camera and light.
#include "export/gltf.h"
#include "pose/rig.h"

#include <odori/limits.h>

#include <stdlib.h>

typedef struct Animator {
    Gltf *gltf;
    Document *document;
    const odori_animation *source;
    json_t *animation;
    NameTable times;           // accessors, by their bytes
    const float *recent_times; // most channels repeat these, which then need no hashing
    int32_t recent_count, recent_accessor;
    float end; // the latest time so far
} Animator;

// Most channels have the same times, which are stored once.
static int32_t add_times(Animator *animator, const float *times, int32_t count) {
    animator->end = max_float(animator->end, times[count - 1]);
    if (times == animator->recent_times && count == animator->recent_count) {
        return animator->recent_accessor;
    }
    Document *document = animator->document;
    int32_t next = (int32_t)json_array_size(json_object_get(document->root, "accessors"));
    int32_t accessor =
        odori_name_add(&animator->times, (const char *)times, sizeof *times * (size_t)count, next);
    if (accessor == next) {
        odori_add_accessor(document, (Elements){times, count, 1, .bounded = true});
    }
    if (count > 1) { // a constant channel between two others should not displace them
        animator->recent_times = times;
        animator->recent_count = count;
        animator->recent_accessor = accessor;
    }
    return accessor;
}

// `keys` gives the times and the interpolation.
static int32_t add_sampler(Animator *animator, const odori_channel *keys, Elements values) {
    Document *document = animator->document;
    if (document->job->failed) {
        return 0;
    }
    int32_t input = add_times(animator, keys->times, keys->key_count);
    json_t *samplers = ARRAY(document, animator->animation, "samplers");
    PUSH(document, samplers,
         json_pack("{sisiss}", "input", input, "output", odori_add_accessor(document, values),
                   "interpolation",
                   keys->interpolation == ODORI_INTERPOLATE_STEP ? "STEP" : "LINEAR"));
    return (int32_t)json_array_size(samplers) - 1;
}

static int32_t add_plain_sampler(Animator *animator, const odori_channel *channel) {
    return add_sampler(animator, channel,
                       (Elements){channel->values, channel->key_count, .width = channel->width});
}

// Writes `width` floats for each of the channel's keys.
typedef void ConvertKey(const float *key, float *out);

static int32_t add_converted_sampler(Animator *animator, const odori_channel *channel, int width,
                                     ConvertKey *convert) {
    float *values = NEW(animator->document->arena, float, width * channel->key_count);
    for (int32_t i = 0; values && i < channel->key_count; i++) {
        convert(channel->values + i * channel->width, values + i * width);
    }
    return add_sampler(animator, channel, (Elements){values, channel->key_count, .width = width});
}

static void drive_node(Animator *animator, int32_t sampler, int32_t node, const char *path) {
    PUSH(animator->document, ARRAY(animator->document, animator->animation, "channels"),
         json_pack("{sis{siss}}", "sampler", sampler, "target", "node", node, "path", path));
}

// `format` takes the index.
static void drive_pointer(Animator *animator, int32_t sampler, const char *format, int32_t index) {
    Document *document = animator->document;
    json_t *channel = PUSH(document, ARRAY(document, animator->animation, "channels"),
                           json_pack("{sis{ss}}", "sampler", sampler, "target", "path", "pointer"));
    SET(document,
        odori_extension(document, json_object_get(channel, "target"), "KHR_animation_pointer"),
        "pointer", json_sprintf(format, index));
}

// Where only another animation has a channel, this one must put the rest value back. Returns
// false if none has it.
static bool channel_or_rest(Animator *animator, odori_channel_kind kind, int32_t target,
                            const void *rest, odori_channel *channel) {
    static const float zero = 0;
    const odori_channel *own = odori_find_channel(animator->source->model, kind, target);
    const odori_channel *any = own ? own : odori_first_channel(animator->gltf, kind, target);
    if (!any) {
        return false;
    }
    *channel = *any;
    if (!own) {
        channel->key_count = 1;
        channel->times = (float *)&zero;
        channel->values = COPY(animator->document->arena, float, rest, any->width);
    }
    return channel->values != NULL;
}

static void animate_bone(Animator *animator, int32_t bone, odori_channel_kind kind,
                         const void *rest) {
    const Gltf *gltf = animator->gltf;
    odori_channel channel;
    if (channel_or_rest(animator, kind, bone, rest, &channel)) {
        const char *path = kind == ODORI_CHANNEL_POSITION ? "translation" : "rotation";
        int32_t sampler = add_plain_sampler(animator, &channel);
        drive_node(animator, sampler, bone, path);
        for (int32_t twin = gltf->first_twin[bone]; twin != ODORI_NONE;
             twin = gltf->twins[twin].next) {
            drive_node(animator, sampler, gltf->twins[twin].node, path);
        }
    }
}

// The times of both, rising and each once.
static odori_channel merge_times(Arena *arena, const odori_channel *a, const odori_channel *b) {
    odori_channel merged = {.times = NEW_UNSET(arena, float, a->key_count + b->key_count)};
    for (int32_t i = 0, j = 0; merged.times && (i < a->key_count || j < b->key_count);) {
        float time = min_float(i < a->key_count ? a->times[i] : INFINITY,
                               j < b->key_count ? b->times[j] : INFINITY);
        i += i < a->key_count && a->times[i] == time;
        j += j < b->key_count && b->times[j] == time;
        merged.times[merged.key_count++] = time;
    }
    return merged;
}

// glTF stores every shape at every key, so the keys are only those that some shape needs.
static void animate_shapes(Animator *animator, const odori_mesh *mesh, int32_t node) {
    Document *document = animator->document;
    odori_channel keys = {0};
    for (int32_t i = 0; i < mesh->shape_count; i++) {
        odori_channel channel;
        if (channel_or_rest(animator, ODORI_CHANNEL_WEIGHT, mesh->shapes[i].morph, &(float){0},
                            &channel)) {
            keys = merge_times(document->arena, &keys, &channel);
        }
    }
    if ((int64_t)keys.key_count * mesh->shape_count > ODORI_MAX_CLIP_BYTES / 4) {
        odori_fail(document->job, ODORI_ERROR_LIMIT,
                   "the morph keys would take over %d MB, which is the limit",
                   ODORI_MAX_CLIP_BYTES >> 20);
    }
    float *weights = keys.key_count > 0 && !document->job->failed
                         ? NEW(document->arena, float, keys.key_count * mesh->shape_count)
                         : NULL;
    if (!weights) {
        return;
    }
    for (int32_t i = 0; i < mesh->shape_count; i++) {
        const odori_channel *channel = odori_find_channel(
            animator->source->model, ODORI_CHANNEL_WEIGHT, mesh->shapes[i].morph);
        for (int32_t k = 0; channel && k < keys.key_count; k++) {
            odori_channel_sample(channel, keys.times[k], &weights[k * mesh->shape_count + i]);
        }
    }
    drive_node(animator,
               add_sampler(animator, &keys,
                           (Elements){weights, keys.key_count * mesh->shape_count, .width = 1}),
               node, "weights");
}

// Shrinks the node on the frames where the channel's last component is below the threshold.
static void animate_switch(Animator *animator, const odori_channel *channel, float threshold,
                           int32_t node) {
    const odori_clip *clip = animator->source->model;
    int32_t frame_count = clip ? odori_frame_count(clip) : 1;
    odori_channel keys = {.interpolation = ODORI_INTERPOLATE_STEP,
                          .times = NEW(animator->document->arena, float, frame_count)};
    Vec3 *scales = NEW_UNSET(animator->document->arena, Vec3, frame_count);
    for (int32_t frame = 0; keys.times && scales && frame < frame_count; frame++) {
        float time = clip ? odori_frame_time(clip, frame) : 0;
        float key[4];
        odori_channel_sample(channel, time, key);
        float scale = key[channel->width - 1] < threshold ? HIDDEN_SCALE : 1;
        if (frame == 0 || frame == frame_count - 1 || scale != scales[keys.key_count - 1].x) {
            keys.times[keys.key_count] = time;
            scales[keys.key_count++] = (Vec3){scale, scale, scale};
        }
    }
    drive_node(animator,
               add_sampler(animator, &keys, (Elements){scales, keys.key_count, .width = 3}), node,
               "scale");
}

static void to_linear_rgba(const float *key, float *out) {
    odori_vec4 color = odori_linear_color((odori_vec4){key[0], key[1], key[2], key[3]});
    memcpy(out, &color, sizeof color);
}

static void animate_material(Animator *animator, int32_t material) {
    const Look *look = &animator->gltf->looks[material];
    odori_channel channel;
    if (channel_or_rest(animator, ODORI_CHANNEL_COLOR, material,
                        &animator->gltf->content.assets->materials->items[material].color,
                        &channel)) {
        drive_pointer(animator, add_converted_sampler(animator, &channel, 4, to_linear_rgba),
                      "/materials/%d/pbrMetallicRoughness/baseColorFactor", look->material);
        if (look->switch_node != ODORI_NONE) {
            animate_switch(animator, &channel, look->hidden_below, look->switch_node);
        }
    }
    if (look->scrolls && channel_or_rest(animator, ODORI_CHANNEL_UV_OFFSET, material,
                                         &(odori_vec2){0, 0}, &channel)) {
        drive_pointer(animator, add_plain_sampler(animator, &channel),
                      "/materials/%d/pbrMetallicRoughness/baseColorTexture/extensions/"
                      "KHR_texture_transform/offset",
                      look->material);
    }
}

static void animate_visibility(Animator *animator) {
    Document *document = animator->document;
    const Gltf *gltf = animator->gltf;
    odori_channel channel;
    if (!channel_or_rest(animator, ODORI_CHANNEL_VISIBLE, 0, &(float){1}, &channel)) {
        return;
    }
    animate_switch(animator, &channel, 0.5f, gltf->root_joint);
    uint8_t *flags = NEW(document->arena, uint8_t, channel.key_count);
    for (int32_t i = 0; flags && i < channel.key_count; i++) {
        flags[i] = channel.values[i] != 0;
    }
    int32_t sampler = add_sampler(animator, &channel,
                                  (Elements){flags, channel.key_count, 1, .component = GLTF_U8});
    for (int32_t i = 0; i < gltf->content.assets->meshes->count; i++) {
        json_t *node = odori_item(document, "nodes", gltf->mesh_nodes[i]);
        SET(document, odori_extension(document, node, "KHR_node_visibility"), "visible",
            json_true());
        drive_pointer(animator, sampler, "/nodes/%d/extensions/KHR_node_visibility/visible",
                      gltf->mesh_nodes[i]);
    }
}

// A pose or a view that is held to the end has no key there, and a player would stop early.
static void reach_the_end(Animator *animator, const odori_clip *clip, int32_t node) {
    Arena *arena = animator->document->arena;
    if (clip->duration > animator->end && node != ODORI_NONE) {
        odori_channel keys = {.key_count = 2,
                              .times = COPY(arena, float, ((float[]){0, clip->duration}), 2)};
        static const Vec3 ones[2] = {{1, 1, 1}, {1, 1, 1}};
        drive_node(animator, add_sampler(animator, &keys, (Elements){ones, 2, .width = 3}), node,
                   "scale");
    }
}

static void animate_model(Animator *animator) {
    const Gltf *gltf = animator->gltf;
    for (int32_t i = 0; i < gltf->model->bone_count; i++) {
        Vec3 rest = space_point(&gltf->space, odori_rest_offset(gltf->model, i));
        animate_bone(animator, i, ODORI_CHANNEL_POSITION, &rest);
        animate_bone(animator, i, ODORI_CHANNEL_ROTATION, &QUAT_IDENTITY);
    }
    const odori_meshes *meshes = gltf->content.assets->meshes;
    for (int32_t i = 0; i < meshes->count; i++) {
        animate_shapes(animator, &meshes->items[i], gltf->mesh_nodes[i]);
    }
    for (int32_t i = 0; i < gltf->model->material_count; i++) {
        if (gltf->looks[i].material != ODORI_NONE) {
            animate_material(animator, i);
        }
    }
    animate_visibility(animator);
    if (!odori_first_channel(gltf, ODORI_CHANNEL_VISIBLE, 0)) { // else its switch does that
        reach_the_end(animator, animator->source->model, gltf->root_joint);
    }
}

static void along_x(const float *key, float *out) {
    out[0] = key[0];
}

static void along_z(const float *key, float *out) {
    out[2] = key[0];
}

static void to_linear_rgb(const float *key, float *out) {
    odori_vec4 color = odori_linear_color((odori_vec4){key[0], key[1], key[2], 1});
    memcpy(out, &color, sizeof(Vec3));
}

static void to_light_rotation(const float *key, float *out) {
    Quat rotation = odori_light_rotation((Vec3){key[0], key[1], key[2]});
    memcpy(out, &rotation, sizeof rotation);
}

static void animate_scene_channel(Animator *animator, const odori_channel *channel) {
    const Gltf *gltf = animator->gltf;
    switch (channel->kind) {
    case ODORI_CHANNEL_CAMERA_POSITION:
    case ODORI_CHANNEL_CAMERA_ROTATION:
        drive_node(animator, add_plain_sampler(animator, channel), gltf->camera_root,
                   channel->width == 3 ? "translation" : "rotation");
        break;
    case ODORI_CHANNEL_CAMERA_Z:
        drive_node(animator, add_converted_sampler(animator, channel, 3, along_z), gltf->camera_eye,
                   "translation");
        break;
    case ODORI_CHANNEL_CAMERA_FOV:
        drive_node(animator, add_converted_sampler(animator, channel, 3, along_x), gltf->camera_fov,
                   "translation");
        if (channel->key_count > 1 || gltf->content.animation_count > 1) {
            drive_pointer(animator, add_plain_sampler(animator, channel),
                          "/cameras/%d/perspective/yfov", 0);
        }
        break;
    case ODORI_CHANNEL_CAMERA_ORTHOGRAPHIC:
        if (channel->key_count > 1 || channel->values[0] != 0) {
            SET(animator->document, OBJECT(animator->document, animator->animation, "extras"),
                "orthographic",
                json_pack("{soso}", "times", odori_json_floats(channel->times, channel->key_count),
                          "values", odori_json_floats(channel->values, channel->key_count)));
        }
        break;
    case ODORI_CHANNEL_LIGHT_DIRECTION:
        drive_node(animator, add_converted_sampler(animator, channel, 4, to_light_rotation),
                   gltf->light, "rotation");
        break;
    default:
        if (channel->key_count > 1 || gltf->content.animation_count > 1) {
            drive_pointer(animator, add_converted_sampler(animator, channel, 3, to_linear_rgb),
                          "/extensions/KHR_lights_punctual/lights/%d/color", 0);
        }
    }
}

// Animations get their names as a model's parts do. Materials serve to carry them there.
static odori_names *name_animations(const Gltf *gltf) {
    Job *job = gltf->document->job;
    int32_t count = gltf->content.animation_count;
    odori_model stand_in = {.name = "", .english_name = "", .material_count = count};
    stand_in.materials = NEW(gltf->document->arena, odori_material, count);
    if (!stand_in.materials) {
        return NULL;
    }
    for (int32_t i = 0; i < count; i++) {
        const char *name = gltf->content.animations[i].name;
        stand_in.materials[i] =
            (odori_material){name && name[0] ? name : "Motion", .english_name = ""};
    }
    odori_error error;
    odori_names *names = odori_names_create(
        &stand_in, &(odori_names_options){&job->host, .original = gltf->options.original_names},
        &error);
    if (!names) {
        odori_fail_with(job, &error);
    }
    return names;
}

void odori_add_animations(Gltf *gltf) {
    Document *document = gltf->document;
    odori_names *names = gltf->content.animation_count > 0 ? name_animations(gltf) : NULL;
    for (int32_t i = 0; names && i < gltf->content.animation_count && !document->job->failed; i++) {
        const odori_animation *source = &gltf->content.animations[i];
        Animator animator = {gltf, document, source, json_pack("{ss}", "name", names->materials[i]),
                             .times.arena = document->arena};
        if (source->model) {
            animate_model(&animator);
        }
        for (int32_t k = 0; source->scene && k < source->scene->channel_count; k++) {
            animate_scene_channel(&animator, &source->scene->channels[k]);
        }
        if (source->scene) {
            reach_the_end(&animator, source->scene,
                          gltf->camera_root != ODORI_NONE ? gltf->camera_root : gltf->light);
        }
        if (json_object_get(animator.animation, "channels")) {
            odori_add_item(document, "animations", animator.animation);
        } else {
            json_decref(animator.animation);
        }
    }
    odori_names_free(names);
}
