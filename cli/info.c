// odori info: what a file is. The facts are gathered as JSON, and the text is printed from that.
#include "console.h"
#include "inputs.h"

#include <stdlib.h>
#include <string.h>

static const char *const kind_names[] = {"unknown", "pmx", "pmd", "vmd", "vpd", "zip"};

#define NAME_LIST(list, count)                                                                     \
    for (int32_t i = 0; i < model->count; i++) {                                                   \
        json_array_append_new(                                                                     \
            json_object_get(map, #list),                                                           \
            json_pack("{ssss}", "name", names->list[i], "original", model->list[i].name));         \
    }

static json_t *name_map(const odori_model *model, const odori_names *names) {
    json_t *map =
        json_pack("{s[]s[]s[]s[]s[]}", "bones", "morphs", "materials", "bodies", "joints");
    NAME_LIST(bones, bone_count)
    NAME_LIST(morphs, morph_count)
    NAME_LIST(materials, material_count)
    NAME_LIST(bodies, body_count)
    NAME_LIST(joints, joint_count)
    return map;
}

static json_t *humanoid_map(const odori_model *model, const odori_humanoid *humanoid) {
    json_t *bones = json_object();
    for (int i = 0; i < ODORI_HUMANOID_BONE_COUNT; i++) {
        if (humanoid->bones[i] != ODORI_NONE) {
            json_object_set_new(bones, odori_humanoid_vrm_name((odori_humanoid_bone)i),
                                json_string(model->bones[humanoid->bones[i]].name));
        }
    }
    return json_pack("{sbssso}", "complete", humanoid->complete, "missing", humanoid->missing,
                     "bones", bones);
}

static bool add_maps(json_t *facts, const Options *options, Inputs *inputs) {
    const odori_model *model = inputs->model;
    odori_names *names = create_names(options, inputs, false, &inputs->error);
    odori_humanoid_options mapping = {inputs->host, ODORI_SPACE_MMD, inputs->humanoid_map,
                                      options->humanoid_map};
    odori_humanoid *humanoid =
        names ? odori_humanoid_create(model, &mapping, &inputs->error) : NULL;
    bool added = humanoid != NULL;
    if (added) {
        json_t *textures = json_array();
        for (int32_t i = 0; i < model->texture_count; i++) {
            json_array_append_new(textures, json_string(model->textures[i]));
        }
        json_object_set_new(facts, "textures", textures);
        json_object_set_new(facts, "humanoid", humanoid_map(model, humanoid));
        json_object_set_new(facts, "names", name_map(model, names));
    }
    odori_humanoid_free(humanoid);
    odori_names_free(names);
    return added;
}

static json_t *model_facts(const Inputs *inputs) {
    const odori_model *model = inputs->model;
    return json_pack("{ss ss sf ss ss s{si si si si si si si si si} ss ss}", "file",
                     odori_package_model_path(inputs->package), "format",
                     kind_names[model->file_kind], "version", (double)model->version, "name",
                     model->name, "english_name", model->english_name, "counts", "vertices",
                     model->vertex_count, "triangles", model->index_count / 3, "textures",
                     model->texture_count, "materials", model->material_count, "bones",
                     model->bone_count, "morphs", model->morph_count, "bodies", model->body_count,
                     "joints", model->joint_count, "soft_bodies", model->soft_body_count, "comment",
                     model->comment, "english_comment", model->english_comment);
}

static json_t *track_names(const odori_tracks *tracks) {
    json_t *names = json_array();
    for (int32_t i = 0; i < tracks->count; i++) {
        json_array_append_new(names, json_string(tracks->items[i].name));
    }
    return names;
}

static json_t *motion_facts(const odori_motion *motion) {
    return json_pack("{ss ss sI sf s{si si si si si si si si si} so so}", "format",
                     kind_names[motion->file_kind], "model_name", motion->model_name, "last_frame",
                     (json_int_t)motion->last_frame, "seconds",
                     (double)motion->last_frame / ODORI_FRAMES_PER_SECOND, "counts", "bone_tracks",
                     motion->bones.count, "bone_keys", motion->bones.key_count, "morph_tracks",
                     motion->morphs.count, "morph_keys", motion->morphs.key_count, "camera_keys",
                     motion->camera_key_count, "light_keys", motion->light_key_count, "shadow_keys",
                     motion->shadow_key_count, "visibility_keys", motion->visibility_key_count,
                     "ik_keys", motion->iks.key_count, "bones", track_names(&motion->bones),
                     "morphs", track_names(&motion->morphs));
}

// A comment of several lines goes below its label, indented.
static void print_lines(const char *text) {
    bool is_long = strpbrk(text, "\r\n") != NULL;
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        fputs(is_long ? "\n    " : "", stdout);
        print_span(stdout, text, length);
        text += length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
    }
}

static void print_fact(const char *key, const json_t *value) {
    if (!json_is_number(value) && json_string_length(value) == 0) {
        return;
    }
    int width = 0;
    for (; key[width]; width++) {
        putchar(key[width] == '_' ? ' ' : key[width]);
    }
    printf(":%*s", 17 - width, "");
    if (json_is_string(value)) {
        print_lines(json_string_value(value));
    } else {
        printf(json_is_integer(value) ? "%.0f" : "%.1f", json_number_value(value));
    }
    putchar('\n');
}

static void print_facts(json_t *facts) {
    const char *key, *inner_key;
    json_t *value, *inner_value;
    json_object_foreach(facts, key, value) {
        print_fact(key, value);
        json_object_foreach(value, inner_key, inner_value) {
            print_fact(inner_key, inner_value);
        }
    }
}

static int info(const Options *options, Inputs *inputs, const Performance *performance) {
    json_t *facts = inputs->model ? model_facts(inputs) : motion_facts(performance->motion);
    bool done = !options->json || !inputs->model || add_maps(facts, options, inputs);
    if (done && options->json) {
        done = print_json(json_incref(facts));
    } else if (done) {
        print_facts(facts);
    }
    json_decref(facts);
    return done ? EXIT_DONE : EXIT_FAILED;
}

int info_command(const Options *options) {
    return options->input_count == 1 ? with_performance(options, info)
                                     : usage_error(options, "info takes one file");
}
