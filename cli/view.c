// odori view: the loop of events, time and drawing.
#include "console.h"
#include "view_panel.h"
#include "view_scene.h"
#include "view_window.h"

#include <epoxy/gl.h>

#include <math.h>
#include <string.h>

#define LONGEST_TICK 0.25     // seconds; after a longer stall, playing goes on from where it was
#define SHORTEST_TICK 0.004   // seconds, for a driver that does not wait for the display
#define IDLE_MILLISECONDS 200 // between looks for a signal

typedef struct Viewer {
    const Options *options;
    odori_host host;
    Window window;
    Picture picture;
    odori_renderer *renderer;
    odori_canvas *canvas;
    Scene *scene;
    Controls controls;
    Paths dropped;
    odori_error shown_error; // until the next load or key
    char title[1400];
} Viewer;

// Returns an exit status, and has reported any failure.
static int load_dropped(Viewer *viewer, bool keeps_motions) {
    odori_error *error = &viewer->shown_error;
    Controls *controls = &viewer->controls;
    int status = load_scene(&viewer->scene, viewer->options, &viewer->host, keeps_motions,
                            &viewer->dropped, error);
    free_paths(&viewer->dropped);
    end_progress();
    controls->shows_help = false;
    if (status == EXIT_DONE) {
        const odori_motion *motion = viewer->scene->performance.motion;
        controls->frame = 0;
        controls->last_frame = motion ? fmin(motion->last_frame, ODORI_MAX_CLIP_FRAMES) : 0;
        controls->playing = controls->last_frame > 0;
    } else if (status == EXIT_USAGE) {
        set_error(error, ODORI_ERROR_ARGUMENT, "drop one model at a time");
    } else {
        report_error(error);
    }
    return status;
}

// Returns whether to draw again.
static bool take_events(Viewer *viewer) {
    bool changed = false;
    Controls *controls = &viewer->controls;
    SDL_Event event;
    while (viewer->window.sdl.PollEvent(&event)) {
        if (event.type == SDL_DROPFILE) {
            add_path(&viewer->dropped, event.drop.file);
        }
        if (event.type == SDL_DROPFILE || event.type == SDL_DROPTEXT) {
            viewer->window.sdl.free(event.drop.file);
        }
        if (event.type == SDL_KEYDOWN) {
            viewer->shown_error = (odori_error){0};
        }
        changed |= handle_event(controls, &event);
        if (controls->wants_unloading ||
            (event.type == SDL_DROPCOMPLETE && viewer->dropped.count > 0)) {
            load_dropped(viewer, !controls->wants_unloading);
            controls->wants_unloading = false;
            changed = true;
        }
    }
    return changed;
}

static bool fit_canvas(Viewer *viewer, odori_error *error) {
    const Window *window = &viewer->window;
    Picture *picture = &viewer->picture;
    int width = 0;
    int height = 0;
    window->sdl.GetWindowSize(window->handle, &viewer->controls.width, &viewer->controls.height);
    window->sdl.GL_GetDrawableSize(window->handle, &width, &height);
    width = SDL_min(SDL_max(width, 1), ODORI_MAX_CANVAS_SIDE);
    height = SDL_min(SDL_max(height, 1), ODORI_MAX_CANVAS_SIDE);
    if (!viewer->canvas || width != picture->width || height != picture->height) {
        odori_canvas_free(viewer->canvas);
        viewer->canvas = odori_canvas_create(width, height, &viewer->host, error);
        picture->width = width;
        picture->height = height;
    }
    return viewer->canvas != NULL;
}

static void set_title(Viewer *viewer) {
    const odori_model *model = viewer->scene->inputs.model;
    char playback[64];
    describe_playback(&viewer->controls, playback, sizeof playback);
    char title[sizeof viewer->title];
    snprintf(title, sizeof title, "odori  %s  %s",
             viewer->shown_error.status != ODORI_OK ? viewer->shown_error.message
             : model && strlen(model->name) < 256   ? model->name
                                                    : "",
             playback);
    if (strcmp(title, viewer->title) != 0) {
        memcpy(viewer->title, title, sizeof title);
        viewer->window.sdl.SetWindowTitle(viewer->window.handle, title);
    }
}

static void draw_model(const Viewer *viewer, const odori_shot *shot) {
    const Show *show = &viewer->scene->show;
    const odori_model *model = viewer->scene->inputs.model;
    odori_draw(viewer->renderer, shot, (const odori_figure *[]){show->figure}, 1);
    if (viewer->controls.shows_bodies) {
        odori_draw_bodies(viewer->renderer, shot->camera, model, odori_player_bodies(show->player));
    }
    if (viewer->controls.shows_bones) {
        odori_draw_bones(viewer->renderer, shot->camera, model, odori_player_world(show->player));
    }
}

static bool draw(Viewer *viewer, odori_error *error) {
    Controls *controls = &viewer->controls;
    const Show *show = &viewer->scene->show;
    if (!fit_canvas(viewer, error) || (show->figure && !pose_show(show, controls->frame, error))) {
        return false;
    }
    // The picture ends above the timeline, which would otherwise cover the feet.
    float scale = (float)viewer->picture.height / fmaxf((float)controls->height, 1);
    int32_t covered = SDL_min((int32_t)(TIMELINE_HEIGHT * scale), viewer->picture.height - 1);
    Picture stage = {.width = viewer->picture.width, .height = viewer->picture.height - covered};
    odori_shot shot = show_shot(show, controls->frame, &stage, controls->follows);
    controls->camera = shot.camera = orbited(shot.camera, &controls->orbit);
    odori_canvas_begin(viewer->canvas, viewer->picture.background);
    glViewport(0, covered, stage.width, stage.height);
    if (controls->shows_grid) {
        odori_draw_grid(viewer->renderer, shot.camera);
    }
    if (show->figure) {
        draw_model(viewer, &shot);
    }
    odori_canvas_show(viewer->canvas, 0);
    bool has_error = viewer->shown_error.status != ODORI_OK;
    draw_panel(controls, scale,
               has_error      ? viewer->shown_error.message
               : show->figure ? ""
                              : "Drop a model here: a PMX or PMD file, a folder or a zip.",
               has_error);
    viewer->window.sdl.GL_SwapWindow(viewer->window.handle);
    set_title(viewer);
    return true;
}

static bool run(Viewer *viewer, odori_error *error) {
    Controls *controls = &viewer->controls;
    bool sound = draw(viewer, error);
    for (double then = seconds_now(); sound && !controls->wants_quitting;) {
        bool was_moving = controls->playing && !controls->scrubbing;
        int wait =
            was_moving ? (int)(1000 * (then + SHORTEST_TICK - seconds_now())) : IDLE_MILLISECONDS;
        if (wait > 0) {
            viewer->window.sdl.WaitEventTimeout(NULL, wait);
        }
        double seconds = fmin(seconds_now() - then, LONGEST_TICK);
        then = seconds_now();
        if (was_moving) {
            controls->frame += seconds * ODORI_FRAMES_PER_SECOND;
            controls->frame = controls->frame > controls->last_frame ? 0 : controls->frame;
        }
        bool changed = take_events(viewer);
        controls->playing &= controls->last_frame > 0;
        sound = !(changed || was_moving) || draw(viewer, error);
    }
    return sound;
}

int view_command(const Options *options) {
    Viewer viewer = {options, console_host(options), .controls.shows_grid = true};
    if (read_picture(options, &viewer.picture) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    if (viewer.picture.background.w < 1) {
        return usage_error(options, "a window's background cannot be clear");
    }
    for (int i = 0; i < options->input_count; i++) {
        add_path(&viewer.dropped, options->inputs[i]);
    }
    odori_error error = {0};
    if (open_window(&viewer.window, viewer.picture.width, viewer.picture.height, &error)) {
        viewer.renderer = odori_renderer_create(&viewer.host, &error);
    }
    int status = viewer.renderer ? load_dropped(&viewer, true) : EXIT_FAILED;
    if (!isnan(options->frame)) {
        viewer.controls.frame = fmin(options->frame, viewer.controls.last_frame);
        viewer.controls.playing = false;
    }
    if (!viewer.renderer || (status == EXIT_DONE && !run(&viewer, &error))) {
        report_error(&error);
        status = EXIT_FAILED;
    }
    free_paths(&viewer.dropped);
    free_scene(viewer.scene);
    odori_canvas_free(viewer.canvas);
    odori_renderer_free(viewer.renderer);
    close_window(&viewer.window);
    return status;
}
