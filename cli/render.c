// odori render: draws frames without a display, into a PNG or a video.
#include "console.h"
#include "export.h"
#include "output.h"
#include "pool.h"
#include "render_video.h"
#include "system.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *const extensions[MEDIUM_COUNT] = {".png", ".mp4", ".webm"};

typedef struct Studio {
    odori_headless *headless;
    odori_canvas *canvas;
    odori_renderer *renderer;
    Show show;
    uint8_t *rgba;
} Studio;

// Fills in what the options alone decide. Returns an exit status.
static int read_film(const Options *options, Film *film) {
    *film = (Film){(Medium)find_extension(options->output, extensions, MEDIUM_COUNT),
                   .audio = options->audio,
                   .fps = isnan(options->fps) ? ODORI_FRAMES_PER_SECOND : options->fps};
    if (film->medium == MEDIUM_COUNT) {
        usage_error(options, "name a .png, .mp4 or .webm to write, as in -o dance.mp4");
        return EXIT_USAGE;
    }
    if (read_picture(options, &film->picture) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    bool is_still = film->medium == MEDIUM_PNG;
    const char *misfit = is_still && options->audio            ? "--audio"
                         : is_still && options->frames         ? "--frames"
                         : is_still && !isnan(options->fps)    ? "--fps"
                         : !is_still && !isnan(options->frame) ? "--frame"
                         : film->medium == MEDIUM_MP4 && film->picture.background.w < 1
                             ? "--background clear"
                             : NULL;
    if (misfit) {
        return usage_error(options, "%s does not go with %s output", misfit,
                           extensions[film->medium]);
    }
    const char *rest = options->frames;
    FrameRange range;
    if (rest && !(read_frame_range(&rest, &range) && range.is_range && !*rest)) {
        return usage_error(options, "--frames takes one range, such as 300-900, not \"%s\"",
                           options->frames);
    }
    return EXIT_DONE;
}

static bool plan_video(const Options *options, const odori_motion *motion, Film *film,
                       odori_error *error) {
    FrameRange range =
        options->frames ? frame_range(options) : (FrameRange){.last = motion->last_frame};
    if (range.last - range.first > ODORI_MAX_CLIP_FRAMES ||
        (range.last > ODORI_MAX_CLIP_FRAMES && !options->no_physics)) {
        return set_error(error, ODORI_ERROR_LIMIT,
                         "frame %.0f is past the limit of %d (two hours); choose a part with "
                         "--frames",
                         range.last, ODORI_MAX_CLIP_FRAMES);
    }
    if (film->audio && !is_readable(film->audio)) {
        return set_error(error, ODORI_ERROR_IO, "cannot read %.500s: %s", film->audio,
                         strerror(errno));
    }
    film->first_frame = range.first;
    film->frame_count =
        (int64_t)((range.last - range.first) * film->fps / ODORI_FRAMES_PER_SECOND + 1e-6) + 1;
    Picture *picture = &film->picture;
    if (film->medium == MEDIUM_MP4 && (picture->width % 2 || picture->height % 2)) {
        picture->width += picture->width % 2;
        picture->height += picture->height % 2;
        report_warning("players need an .mp4's sides to be even, so it will be %dx%d",
                       picture->width, picture->height);
    }
    return true;
}

// All that comes before the first frame and needs no GL.
typedef struct Rehearsal {
    Show *show;
    const Options *options;
    Inputs *inputs;
    const Performance *performance;
    double frame;
    bool done;
} Rehearsal;

static void rehearse_or_warm_up(void *context, int32_t index) {
    Rehearsal *rehearsal = context;
    if (index == 0) {
        Show *show = rehearsal->show;
        Inputs *inputs = rehearsal->inputs;
        rehearsal->done = load_show(show, rehearsal->options, inputs, rehearsal->performance, false,
                                    &inputs->error) &&
                          odori_player_seek(show->player, rehearsal->frame, &inputs->error);
    } else {
        odori_headless_warm_up();
    }
}

// The textures come before the framebuffers, so that decoding them adds nothing to peak memory.
static bool open_studio(Studio *studio, const Options *options, Inputs *inputs,
                        const Performance *performance, const Film *film) {
    const odori_host *host = inputs->host;
    const Picture *picture = &film->picture;
    odori_error *error = &inputs->error;
    Rehearsal rehearsal = {&studio->show, options, inputs, performance, .frame = film->first_frame};
    run_tasks(NULL, rehearse_or_warm_up, &rehearsal, 2);
    studio->headless = rehearsal.done
                           ? odori_headless_create(&(odori_headless_options){.host = host}, error)
                           : NULL;
    if (!studio->headless || !create_figure(&studio->show, inputs, error) ||
        !set_textures(&studio->show, film->medium == MEDIUM_PNG ? picture : NULL, film->first_frame,
                      host, error)) {
        return false;
    }
    studio->canvas = odori_canvas_create(picture->width, picture->height, host, error);
    studio->renderer = studio->canvas ? odori_renderer_create(host, error) : NULL;
    studio->rgba = malloc(4 * (size_t)picture->width * (size_t)picture->height);
    return studio->renderer &&
           (studio->rgba || set_error(error, ODORI_ERROR_MEMORY, "out of memory"));
}

static void close_studio(Studio *studio) {
    free(studio->rgba);
    close_show(&studio->show);
    odori_renderer_free(studio->renderer);
    odori_canvas_free(studio->canvas);
    odori_headless_free(studio->headless);
}

// `rgba` is NULL after a failure.
static odori_pixels draw(const Studio *studio, const Picture *picture, double frame,
                         odori_error *error) {
    if (!pose_show(&studio->show, frame, error)) {
        return (odori_pixels){0};
    }
    odori_shot shot = show_shot(&studio->show, frame, picture, false);
    odori_canvas_begin(studio->canvas, picture->background);
    odori_draw(studio->renderer, &shot, (const odori_figure *[]){studio->show.figure}, 1);
    odori_canvas_read(studio->canvas, studio->rgba);
    return (odori_pixels){picture->width, picture->height, studio->rgba};
}

static bool write_still(const Studio *studio, const Film *film, Output *output, Inputs *inputs) {
    odori_pixels pixels = draw(studio, &film->picture, film->first_frame, &inputs->error);
    return pixels.rgba &&
           odori_write_png(pixels, output_sink(output), inputs->host, &inputs->error);
}

static bool write_video(const Studio *studio, const Film *film, Output *output, Inputs *inputs) {
    const odori_host *host = inputs->host;
    Encoder encoder;
    if (!start_encoder(&encoder, film, output->file, &inputs->error)) {
        return false;
    }
    bool sent = true;
    for (int64_t i = 0; sent && i < film->frame_count; i++) {
        double frame = film->first_frame + (double)i * ODORI_FRAMES_PER_SECOND / film->fps;
        odori_pixels pixels = draw(studio, &film->picture, frame, &inputs->error);
        sent = pixels.rgba && encode_frame(&encoder, pixels);
        if (host->progress) {
            host->progress(host->user, "drawing", (float)(i + 1) / (float)film->frame_count);
        }
    }
    return finish_encoder(&encoder, sent, &inputs->error);
}

static int render(const Options *options, Inputs *inputs, const Performance *performance) {
    Film film;
    if (read_film(options, &film) != EXIT_DONE) {
        return EXIT_USAGE;
    }
    bool is_still = film.medium == MEDIUM_PNG;
    if (!inputs->model) {
        return usage_error(options, "give a model to draw too");
    }
    if (!is_still && !performance->motion && !options->frames) {
        return usage_error(options, "a video needs a motion; for a picture, write a .png");
    }
    film.first_frame = isnan(options->frame) ? 0 : options->frame;
    if (!is_still) {
        signal(SIGPIPE, SIG_IGN); // so that ffmpeg's own reason for stopping is told
    }
    Output output;
    if ((!is_still && !plan_video(options, performance->motion, &film, &inputs->error)) ||
        !open_output(&output, options->output)) {
        return EXIT_FAILED;
    }
    Studio studio = {0};
    bool written = open_studio(&studio, options, inputs, performance, &film) &&
                   (is_still ? write_still : write_video)(&studio, &film, &output, inputs);
    close_studio(&studio);
    if (output.write_errno != 0) {
        inputs->error.status = ODORI_OK; // closing tells the cause
    }
    return close_output(&output, written) ? EXIT_DONE : EXIT_FAILED;
}

int render_command(const Options *options) {
    Film film;
    int status = read_film(options, &film);
    return status == EXIT_DONE ? with_performance(options, render) : status;
}
