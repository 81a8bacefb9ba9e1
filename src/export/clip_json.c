// Clips as JSON. A dance has millions of numbers, so it is written as it goes, not built first.
#include "export/json.h"

#include <odori/convert.h>

static const char *const kind_names[ODORI_CHANNEL_KIND_COUNT] = {"position",
                                                                 "rotation",
                                                                 "angles",
                                                                 "ikOn",
                                                                 "weight",
                                                                 "color",
                                                                 "uvOffset",
                                                                 "visible",
                                                                 "cameraPosition",
                                                                 "cameraRotation",
                                                                 "cameraZ",
                                                                 "cameraFov",
                                                                 "cameraOrthographic",
                                                                 "lightDirection",
                                                                 "lightColor"};

typedef struct ClipWriter {
    Writer out;
    const odori_model *model;
    const odori_names *names;
    bool wrote_channel;
} ClipWriter;

static void write_member(Writer *out, const char *before, json_t *value) {
    write_string(out, before);
    odori_json_write(out, value);
}

static void write_numbers(Writer *out, const char *before, const void *floats, int32_t count) {
    write_string(out, before);
    odori_json_write_floats(out, floats, count);
}

static void write_target(ClipWriter *writer, const odori_channel *channel) {
    const odori_model *model = writer->model;
    const odori_names *names = writer->names;
    Writer *out = &writer->out;
    bool is_bone = channel->kind <= ODORI_CHANNEL_IK_ON;
    bool is_morph = channel->kind == ODORI_CHANNEL_WEIGHT;
    int32_t i = channel->target;
    if (!model || !names ||
        i >= (is_bone    ? model->bone_count
              : is_morph ? model->morph_count
                         : model->material_count)) {
        odori_fail(out->job, ODORI_ERROR_ARGUMENT, "the clip was made for another model");
        return;
    }
    write_member(out, ",\"index\":", json_integer(i));
    write_member(out, ",\"name\":",
                 json_string((is_bone    ? names->bones
                              : is_morph ? names->morphs
                                         : names->materials)[i]));
    write_member(out, ",\"originalName\":",
                 json_string(is_bone    ? model->bones[i].name
                             : is_morph ? model->morphs[i].name
                                        : model->materials[i].name));
}

static void write_channels(ClipWriter *writer, const odori_clip *clip) {
    static const char *const interpolations[] = {"linear", "step", "bezier"};
    Writer *out = &writer->out;
    for (int32_t i = 0; clip && i < clip->channel_count && !out->job->failed; i++) {
        const odori_channel *channel = &clip->channels[i];
        int32_t value_count = channel->key_count * channel->width;
        write_string(out, writer->wrote_channel ? ",\n" : "\n");
        writer->wrote_channel = true;
        write_member(out, "{\"kind\":", json_string(kind_names[channel->kind]));
        if (channel->kind < ODORI_CHANNEL_VISIBLE) {
            write_target(writer, channel);
        }
        write_member(out,
                     ",\"interpolation\":", json_string(interpolations[channel->interpolation]));
        write_member(out, ",\"width\":", json_integer(channel->width));
        write_numbers(out, ",\"times\":", channel->times, channel->key_count);
        write_numbers(out, ",\"values\":", channel->values, value_count);
        if (channel->tangents) {
            write_numbers(out, ",\"tangents\":", channel->tangents, 4 * value_count);
        }
        write_string(out, "}");
        odori_progress(out->job, "writing", (double)i / clip->channel_count);
    }
}

static void write_animation(ClipWriter *writer, const odori_animation *animation) {
    static const char *const spaces[] = {"mmd", "unity", "gltf"};
    Writer *out = &writer->out;
    const odori_clip *clip = animation->model ? animation->model : animation->scene;
    if (!clip) {
        odori_fail(out->job, ODORI_ERROR_ARGUMENT, "an animation needs a clip");
        return;
    }
    write_member(out, "{\"name\":", json_string(animation->name ? animation->name : ""));
    write_member(out, ",\"space\":", json_string(spaces[clip->space]));
    write_member(out, ",\"fps\":", json_real((double)clip->fps));
    write_member(out, ",\"duration\":", json_real((double)clip->duration));
    write_string(out, ",\"channels\":[");
    writer->wrote_channel = false;
    write_channels(writer, animation->model);
    write_channels(writer, animation->scene);
    write_string(out, "\n]}");
}

bool odori_write_clip_json(const odori_model *model, const odori_names *names,
                           const odori_animation *animations, int32_t animation_count,
                           odori_sink sink, const odori_host *host, odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    ClipWriter writer = {.model = model, .names = names};
    odori_writer_begin(&writer.out, &job, sink);
    write_string(&writer.out, "{\"format\":\"odori-clips\",\"version\":1,\"clips\":[\n");
    for (int32_t i = 0; i < animation_count; i++) {
        write_string(&writer.out, i > 0 ? ",\n" : "");
        write_animation(&writer, &animations[i]);
    }
    write_string(&writer.out, "\n]}\n");
    odori_writer_flush(&writer.out);
    return odori_job_end(&job, error);
}
