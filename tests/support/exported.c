#include "exported.h"

odori_material *add_panel(odori_model *model, const char *name, odori_vec2 from, odori_vec2 to) {
    int32_t first = add_vertex(model, (odori_vec3){0, 1, 0}, from, 0);
    add_vertex(model, (odori_vec3){1, 1, 0}, (odori_vec2){to.x, from.y}, 0);
    add_vertex(model, (odori_vec3){1, 0, 0}, to, 0);
    add_vertex(model, (odori_vec3){0, 0, 0}, (odori_vec2){from.x, to.y}, 0);
    return add_material(model, name,
                        (int32_t[]){first, first + 1, first + 2, first, first + 2, first + 3}, 6);
}

static void free_package(void *package) {
    odori_package_free(package);
}

static void free_assets(void *assets) {
    odori_assets_free(assets);
}

const odori_assets *assets_of_file(const char *path) {
    odori_error error;
    odori_package *package = odori_package_open(path, NULL, &error);
    REQUIRE(package, "%s", error.message);
    release_at_exit(package, free_package);
    odori_assets *assets =
        odori_assets_create(odori_package_model(package), package,
                            &(odori_assets_options){.space = ODORI_SPACE_GLTF}, &error);
    REQUIRE(assets, "%s", error.message);
    return release_at_exit(assets, free_assets);
}

const odori_clip *baked_clip(const odori_model *model, const odori_motion *motion,
                             odori_clip_options options) {
    odori_error error;
    return KEEP(odori_clip_bake(bind_motion(model, motion), &options, &error), error);
}

const odori_channel *channel_of(const odori_clip *clip, odori_channel_kind kind, int32_t target) {
    for (int32_t i = 0; i < clip->channel_count; i++) {
        if (clip->channels[i].kind == kind && clip->channels[i].target == target) {
            return &clip->channels[i];
        }
    }
    return NULL;
}

odori_vec4 channel_at(const odori_clip *clip, odori_channel_kind kind, int32_t target,
                      double frame) {
    const odori_channel *channel = channel_of(clip, kind, target);
    REQUIRE(channel, "the clip has no channel of kind %d for %d", (int)kind, target);
    float values[4] = {0};
    odori_channel_sample(channel, (float)(frame / 30), values);
    return (odori_vec4){values[0], values[1], values[2], values[3]};
}

static void free_json(void *json) {
    json_decref(json);
}

json_t *parsed_json(const void *text, size_t size) {
    json_error_t error;
    json_t *json = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);
    REQUIRE(json, "%s", error.text);
    return release_at_exit(json, free_json);
}

json_t *glb_json(Buffer glb) {
    uint32_t header[5];
    REQUIRE(glb.size > sizeof header && memcmp(glb.data, "glTF", 4) == 0, "it is not a GLB");
    memcpy(header, glb.data, sizeof header);
    assert_int_equal(header[2], glb.size);
    return parsed_json(glb.data + sizeof header, header[3]);
}

json_t *json_at(json_t *root, const char *path) {
    while (root && *path) {
        size_t length = strcspn(path, "/");
        root = json_is_array(root) ? json_array_get(root, strtoul(path, NULL, 10))
                                   : json_object_getn(root, path, length);
        path += length + (path[length] == '/');
    }
    return root;
}
