#include "view_scene.h"

#include <stdlib.h>
#include <string.h>

// A dance, a lip sync and a camera are usually three files, and each is swapped by itself.
enum { KIND_MODEL = 1, KIND_DANCE = 2, KIND_FACE = 4, KIND_CAMERA = 8, KIND_OTHER = 16 };

void add_path(Paths *paths, const char *path) {
    char **items = realloc(paths->items, ((size_t)paths->count + 1) * sizeof *items);
    if (items) {
        paths->items = items;
        items[paths->count] = strdup(path);
        paths->count += items[paths->count] != NULL;
    }
}

void free_paths(Paths *paths) {
    for (int i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    free(paths->items);
    *paths = (Paths){0};
}

static int kind_of_motion(const odori_motion *motion) {
    return motion->bones.count > 0        ? KIND_DANCE
           : motion->morphs.count > 0     ? KIND_FACE
           : motion->camera_key_count > 0 ? KIND_CAMERA
                                          : KIND_OTHER;
}

// 0 for a motion that cannot be read, which loading the scene will report.
static int kind_of(const char *path) {
    odori_file_kind file_kind = odori_identify_file(path);
    if (file_kind != ODORI_FILE_VMD && file_kind != ODORI_FILE_VPD) {
        return KIND_MODEL;
    }
    odori_motion *motion = odori_motion_load_file(path, NULL, NULL);
    int kind = motion ? kind_of_motion(motion) : 0;
    odori_motion_free(motion);
    return kind;
}

// Returns whether the model stays.
static bool keep_paths(Paths *paths, const Scene *old, bool keeps_motions, const Paths *added) {
    int replaced = keeps_motions ? 0 : ~KIND_MODEL;
    for (int i = 0; i < added->count; i++) {
        replaced |= kind_of(added->items[i]);
    }
    const Inputs *loaded = &old->inputs;
    for (int i = 0, m = 0; i < old->paths.count; i++) {
        bool is_motion = m < loaded->motion_count && loaded->motion_paths[m] == old->paths.items[i];
        if ((is_motion ? kind_of_motion(loaded->motions[m++]) : KIND_MODEL) & ~replaced) {
            add_path(paths, old->paths.items[i]);
        }
    }
    return !(replaced & KIND_MODEL);
}

static int load(Scene *scene, const odori_host *host) {
    Inputs *inputs = &scene->inputs;
    int status = load_inputs(inputs, &scene->options, host);
    if (status != EXIT_DONE) {
        return status;
    }
    bool loaded =
        prepare_performance(&scene->performance, inputs, 0, inputs->motion_count, &inputs->error);
    scene->show = (Show){&scene->options, .motion = scene->performance.motion};
    if (loaded && inputs->model) {
        Show *show = &scene->show;
        loaded =
            load_show(show, &scene->options, inputs, &scene->performance, true, &inputs->error) &&
            create_figure(show, inputs, &inputs->error) &&
            set_textures(show, NULL, 0, host, &inputs->error);
    }
    return loaded ? EXIT_DONE : EXIT_FAILED;
}

int load_scene(Scene **current, const Options *options, const odori_host *host, bool keeps_motions,
               const Paths *added, odori_error *error) {
    Scene *old = *current;
    Scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        set_error(error, ODORI_ERROR_MEMORY, "out of memory");
        return EXIT_FAILED;
    }
    scene->options = old ? old->options : *options;
    if (old && !keep_paths(&scene->paths, old, keeps_motions, added)) {
        scene->options.model = NULL; // --model chose from the old folder or zip
    }
    for (int i = 0; i < added->count; i++) {
        add_path(&scene->paths, added->items[i]);
    }
    scene->options.inputs = (const char **)scene->paths.items;
    scene->options.input_count = scene->paths.count;
    int status = load(scene, host);
    *error = scene->inputs.error;
    *current = status == EXIT_DONE ? scene : old;
    free_scene(status == EXIT_DONE ? old : scene);
    return status;
}

void free_scene(Scene *scene) {
    if (scene) {
        close_show(&scene->show);
        free_performance(&scene->performance);
        free_inputs(&scene->inputs);
        free_paths(&scene->paths);
    }
    free(scene);
}
