// The files that odori view has open, and how dropped ones replace them.
#ifndef ODORI_CLI_VIEW_SCENE_H
#define ODORI_CLI_VIEW_SCENE_H

#include "render_show.h"

// Owns its strings. Zeroed, it is empty.
typedef struct Paths {
    char **items;
    int count;
} Paths;

typedef struct Scene {
    Paths paths;
    Options options; // with `paths` for inputs
    Inputs inputs;
    Performance performance;
    Show show; // has no figure until there is a model
} Scene;

// A path for which there is no memory is left out.
void add_path(Paths *paths, const char *path);
void free_paths(Paths *paths);

// Loads `added`, with those of the current files that they do not replace: a model replaces the
// model, and a motion those of its kind. `*current` may be NULL, and stays after a failure. Returns
// an exit status, as load_inputs() does.
int load_scene(Scene **current, const Options *options, const odori_host *host, bool keeps_motions,
               const Paths *added, odori_error *error);
void free_scene(Scene *scene);

#endif
