// What odori render and odori view share: their options, and a model that is ready to be drawn.
#ifndef ODORI_CLI_RENDER_SHOW_H
#define ODORI_CLI_RENDER_SHOW_H

#include "inputs.h"

#include <odori/render.h>

typedef struct Picture {
    int32_t width, height;
    odori_vec4 background;
} Picture;

typedef struct Show {
    const Options *options;
    const odori_motion *motion; // or NULL
    odori_player *player;
    odori_follower *follower;
    odori_textures *textures; // until the figure has them
    odori_figure *figure;
} Show;

// Reads --size and --background. Returns an exit status, and has reported a usage error.
int read_picture(const Options *options, Picture *picture);

// A show is opened in three steps, and must be closed whether they succeed or not. The first needs
// a model but no GL. `scrubs` makes going back quick, for some memory.
bool load_show(Show *show, const Options *options, const Inputs *inputs,
               const Performance *performance, bool scrubs, odori_error *error);
bool create_figure(Show *show, const Inputs *inputs, odori_error *error);
// With `still`, the figure is posed on `frame` and gets only the textures that this picture shows.
bool set_textures(Show *show, const Picture *still, double frame, const odori_host *host,
                  odori_error *error);
void close_show(Show *show);

bool pose_show(const Show *show, double frame, odori_error *error);

// The motion's shot as the options change it. The camera follows the model if the motion has none,
// or if `follows` is set.
odori_shot show_shot(const Show *show, double frame, const Picture *picture, bool follows);

#endif
