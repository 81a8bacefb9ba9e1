// odori-make-sample OUT_DIR: writes the sample dancer, her textures, a dance and a camera motion.
#include "mesh.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { TEXTURE_ATLAS, TEXTURE_BLUSH };
static const char *textures[] = {"dancer.png", "blush.png"};

enum {
    SOLID = ODORI_MATERIAL_EDGE | ODORI_MATERIAL_GROUND_SHADOW | ODORI_MATERIAL_CASTS_SHADOW |
            ODORI_MATERIAL_RECEIVES_SHADOW,
    SHEET = SOLID | ODORI_MATERIAL_DOUBLE_SIDED,
};

// In drawing order, with the translucent one last.
static const struct {
    const char *name, *english_name;
    void (*build)(Dancer *dancer);
    uint32_t flags;
    int32_t texture, toon;
} parts[MATERIAL_COUNT] = {
    {"肌", "skin", build_skin, SOLID, TEXTURE_ATLAS, 1},
    {"服", "clothes", build_clothes, SOLID, TEXTURE_ATLAS, 0},
    {"スカート", "skirt", build_skirt, SHEET, TEXTURE_ATLAS, 0},
    {"髪", "hair", build_hair, SHEET, TEXTURE_ATLAS, 1},
    {"リボン", "ribbons", build_ribbons, SOLID, TEXTURE_ATLAS, 0},
    {"目と口", "eyes and mouth", build_features, 0, TEXTURE_ATLAS, 1},
    {"頬", "blush", build_blush, 0, TEXTURE_BLUSH, 1},
};

static void build_materials(Dancer *dancer) {
    for (int i = 0; i < MATERIAL_COUNT; i++) {
        int32_t first_index = dancer->model.index_count;
        parts[i].build(dancer);
        // Under MMD's default light of 0.6, these colours show the texture as it is painted.
        dancer->materials[i] = (odori_material){
            .name = parts[i].name,
            .english_name = parts[i].english_name,
            .colors = {.diffuse = {1, 1, 1, 1},
                       .specular_power = 5,
                       .ambient = {0.4f, 0.4f, 0.4f},
                       .edge_color = {0.3f, 0.13f, 0.22f, 1},
                       .edge_size = 0.7f},
            .flags = parts[i].flags,
            .texture = parts[i].texture,
            .sphere = ODORI_NONE,
            .shared_toon = true,
            .toon = parts[i].toon,
            .first_index = first_index,
            .index_count = dancer->model.index_count - first_index,
        };
    }
}

static void build_dancer(Dancer *dancer) {
    dancer->model = (odori_model){
        .name = DANCER_NAME,
        .english_name = "odori dancer",
        .comment = "odoriのサンプルモデルです。\r\nodoriの一部として、MITライセンスで配布します。",
        .english_comment = "The sample model of odori.\r\nIt is part of odori and MIT-licensed.",
        .texture_count = COUNT_OF(textures),
        .material_count = MATERIAL_COUNT,
        .vertices = dancer->vertices,
        .sdefs = dancer->sdefs,
        .indices = dancer->indices,
        .textures = textures,
        .materials = dancer->materials,
        .bones = dancer->bones,
        .morphs = dancer->morphs,
        .display_frames = dancer->frames,
        .bodies = dancer->bodies,
        .joints = dancer->joints,
    };
    build_skeleton(dancer);
    build_materials(dancer);
    build_display_frames(dancer);
    build_physics(dancer);
}

static bool write_to_file(void *file, const void *data, size_t size) {
    return fwrite(data, 1, size, file) == size;
}

// Exactly one member besides the name is set.
typedef struct Output {
    const char *name;
    const odori_model *model;
    const odori_motion *motion;
    odori_bytes image;
} Output;

static void save(Arena *arena, const char *folder, const Output *output) {
    const char *path = odori_arena_print(arena, "%s/%s", folder, output->name);
    if (arena->job->failed) {
        return;
    }
    FILE *file = fopen(path, "wb");
    if (!file) {
        odori_fail(arena->job, ODORI_ERROR_IO, "cannot create %s: %s", path, strerror(errno));
        return;
    }
    odori_sink sink = {write_to_file, file};
    bool written = output->model    ? odori_model_write_pmx(output->model, sink, NULL, NULL)
                   : output->motion ? odori_motion_write_vmd(output->motion, sink, NULL, NULL)
                                    : write_to_file(file, output->image.data, output->image.size);
    if (fclose(file) != 0 || !written) {
        odori_fail(arena->job, ODORI_ERROR_IO, "cannot write %s", path);
    }
}

static void make_sample(Arena *arena, const char *folder) {
    Dancer *dancer = NEW(arena, Dancer, 1);
    if (!dancer) {
        return;
    }
    dancer->arena = arena;
    build_dancer(dancer);
    odori_motion dance = make_dance(dancer);
    odori_motion camera = make_camera();
    Output outputs[] = {
        {"dancer.pmx", .model = &dancer->model},
        {textures[TEXTURE_ATLAS], .image = paint_atlas(arena)},
        {textures[TEXTURE_BLUSH], .image = paint_blush(arena)},
        {"dance.vmd", .motion = &dance},
        {"camera.vmd", .motion = &camera},
    };
    for (int i = 0; i < COUNT_OF(outputs); i++) {
        save(arena, folder, &outputs[i]);
    }
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: odori-make-sample OUT_DIR\n", stderr);
        return 2;
    }
    Job job;
    odori_job_begin(&job, NULL, "odori-make-sample");
    Arena arena = odori_arena(&job);
    make_sample(&arena, argv[1]);
    odori_arena_release(&arena);
    odori_error error;
    if (!odori_job_end(&job, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    return 0;
}
