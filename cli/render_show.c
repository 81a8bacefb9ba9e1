#include "render_show.h"

#include "console.h"

#include <epoxy/gl.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define MOST_BODY_SNAPSHOTS 400000.0 // about 100 MB

// Moves `*text` past the number. Gives 0 for one that is missing or out of range.
static int32_t read_side(const char **text) {
    long side = strspn(*text, "0123456789") > 0 ? strtol(*text, NULL, 10) : 0;
    *text += strspn(*text, "0123456789");
    return side <= ODORI_MAX_CANVAS_SIDE ? (int32_t)side : 0;
}

static bool read_size(const char *text, Picture *picture) {
    picture->width = read_side(&text);
    if (*text != 'x' && *text != 'X') {
        return false;
    }
    text++;
    picture->height = read_side(&text);
    return picture->width > 0 && picture->height > 0 && *text == '\0';
}

static bool read_background(const char *text, odori_vec4 *color) {
    if (strcasecmp(text, "clear") == 0) {
        *color = (odori_vec4){0};
        return true;
    }
    text += *text == '#';
    unsigned long rgb = strtoul(text, NULL, 16);
    *color = (odori_vec4){(float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
                          (float)(rgb & 255) / 255, 1};
    return strlen(text) == 6 && strspn(text, "0123456789abcdefABCDEF") == 6;
}

int read_picture(const Options *options, Picture *picture) {
    *picture = (Picture){1280, 720, {1, 1, 1, 1}};
    if (options->size && !read_size(options->size, picture)) {
        return usage_error(options,
                           "--size takes a width and a height from 1 to %d, such as 1920x1080, "
                           "not \"%s\"",
                           ODORI_MAX_CANVAS_SIDE, options->size);
    }
    if (options->background && !read_background(options->background, &picture->background)) {
        return usage_error(options,
                           "--background takes a colour such as 00ff00, or clear, not \"%s\"",
                           options->background);
    }
    return EXIT_DONE;
}

// One a second, or fewer where the motion is long or the bodies are many.
static int32_t snapshot_frames(const odori_model *model, const odori_motion *motion) {
    double frames = motion ? fmin(motion->last_frame, ODORI_MAX_CLIP_FRAMES) : 0;
    return (int32_t)fmax(frames * model->body_count / MOST_BODY_SNAPSHOTS, ODORI_FRAMES_PER_SECOND);
}

bool load_show(Show *show, const Options *options, const Inputs *inputs,
               const Performance *performance, bool scrubs, odori_error *error) {
    *show = (Show){options, .motion = performance->motion};
    const odori_model *model = inputs->model;
    const odori_host *host = inputs->host;
    odori_player_options playing = player_options(options, host, ODORI_SPACE_MMD);
    playing.snapshot_frames = scrubs ? snapshot_frames(model, performance->motion) : 0;
    show->follower = odori_follower_create(model, performance->binding, &playing, error);
    show->player =
        show->follower ? odori_player_create(model, performance->binding, &playing, error) : NULL;
    odori_texture_options reading = {host, .as_found = true};
    show->textures = show->player ? odori_textures_load(inputs->package, &reading, error) : NULL;
    return show->textures != NULL;
}

// A driver without a graphics card runs a compute shader far more slowly than odori skins.
static odori_skin_mode choose_skin_mode(const Options *options) {
    if (options->skinning >= 0) {
        return (odori_skin_mode)options->skinning;
    }
    const char *driver = (const char *)glGetString(GL_RENDERER);
    return driver && strstr(driver, "llvmpipe") ? ODORI_SKIN_ON_CPU : ODORI_SKIN_ON_GPU;
}

bool create_figure(Show *show, const Inputs *inputs, odori_error *error) {
    const Options *options = show->options;
    const odori_model *model = inputs->model;
    odori_figure_options drawing = {inputs->host, choose_skin_mode(options)};
    show->figure = odori_figure_create(model, &drawing, error);
    if (!show->figure) {
        return false;
    }
    if (options->skinning == ODORI_SKIN_ON_GPU &&
        odori_figure_skin_mode(show->figure) != ODORI_SKIN_ON_GPU) {
        report_warning("this GL driver cannot skin the model in a compute shader; the CPU does it");
    }
    if (model->index_count == 0) {
        report_warning("the model has no triangles, so there is nothing to see");
    }
    return true;
}

static float aspect_of(const Picture *picture) {
    return (float)picture->width / (float)picture->height;
}

bool set_textures(Show *show, const Picture *still, double frame, const odori_host *host,
                  odori_error *error) {
    bool done =
        still ? pose_show(show, frame, error) &&
                    odori_figure_set_seen_textures(show->figure, show->textures,
                                                   show_shot(show, frame, still, false).camera,
                                                   aspect_of(still), host, error)
              : odori_figure_set_textures(show->figure, show->textures, host, error);
    odori_textures_free(show->textures);
    show->textures = NULL;
    return done;
}

void close_show(Show *show) {
    odori_figure_free(show->figure);
    odori_textures_free(show->textures);
    odori_follower_free(show->follower);
    odori_player_free(show->player);
}

bool pose_show(const Show *show, double frame, odori_error *error) {
    if (!odori_player_seek(show->player, frame, error)) {
        return false;
    }
    odori_figure_pose(show->figure, show->player);
    return true;
}

odori_shot show_shot(const Show *show, double frame, const Picture *picture, bool follows) {
    const Options *options = show->options;
    odori_shot shot = odori_motion_shot(show->motion, frame);
    if (show->follower && (follows || !show->motion || show->motion->camera_key_count == 0)) {
        shot.camera = odori_follower_camera(show->follower, frame, aspect_of(picture));
    }
    if (options->self_shadow == 0 || (options->self_shadow == 1 && shot.shadow_mode == 0)) {
        shot.shadow_mode = options->self_shadow;
    }
    shot.ground_shadow = options->ground_shadow >= 0 ? (odori_ground_shadow)options->ground_shadow
                         : options->background       ? ODORI_GROUND_SHADOW_TRANSLUCENT
                                                     : ODORI_GROUND_SHADOW_OPAQUE;
    return shot;
}
