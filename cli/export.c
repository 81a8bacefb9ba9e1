#include "export.h"

#include "console.h"
#include "pool.h"

#include <float.h>
#include <stdlib.h>

// One animation's work.
typedef struct Piece {
    Performance own;
    const Performance *performance;
    odori_clip *model, *scene;
    odori_error error;
} Piece;

typedef struct Work {
    const Options *options;
    const Inputs *inputs;
    Format format;
    Piece *pieces;
    int piece_count;
    const odori_assets *given_assets;
    odori_assets *assets;
    odori_names *names;
    odori_error model_error;
} Work;

FrameRange frame_range(const Options *options) {
    FrameRange range = {0};
    const char *text = options->frames;
    if (text) {
        read_frame_range(&text, &range);
    }
    return range;
}

// The library reads 0 as its default.
static float threshold(double value) {
    return value == 0 ? FLT_MIN : or_default(value);
}

odori_assets *create_assets(const Options *options, const Inputs *inputs, bool base_textures_only,
                            odori_error *error) {
    odori_assets_options importing = {.host = inputs->host,
                                      .space = ODORI_SPACE_GLTF,
                                      .original_names = options->names == 1,
                                      .base_textures_only = base_textures_only,
                                      .transparent_below = threshold(options->alpha_threshold),
                                      .depth_write_from = threshold(options->depth_threshold),
                                      .glossary = inputs->glossary,
                                      .humanoid_map = inputs->humanoid_map,
                                      .glossary_name = options->glossary,
                                      .humanoid_map_name = options->humanoid_map};
    return odori_assets_create(inputs->model, inputs->package, &importing, error);
}

static void make_clips(const Work *work, Piece *piece) {
    const Options *options = work->options;
    const odori_motion *motion = piece->performance->motion;
    const odori_binding *binding = piece->performance->binding;
    odori_clip_options clipping = {
        player_options(options, work->inputs->host,
                       work->format == FORMAT_JSON ? ODORI_SPACE_MMD : ODORI_SPACE_GLTF),
        or_default(options->fps),
        frame_range(options).first,
        frame_range(options).last,
        or_default(options->reduce),
        options->loop};
    bool has_scene = motion->camera_key_count + motion->light_key_count > 0;
    if (binding && (moves_model(motion) || !has_scene)) {
        piece->model = (options->no_bake ? odori_clip_sparse : odori_clip_bake)(binding, &clipping,
                                                                                &piece->error);
    }
    if (has_scene && piece->error.status == ODORI_OK) {
        piece->scene = odori_clip_scene(motion, &clipping, &piece->error);
    }
}

// The last task imports the model.
static void run_task(void *context, int32_t index) {
    Work *work = context;
    if (index < work->piece_count) {
        make_clips(work, &work->pieces[index]);
    } else if (work->format == FORMAT_JSON) {
        work->names = create_names(work->options, work->inputs, false, &work->model_error);
    } else {
        work->assets = create_assets(work->options, work->inputs, true, &work->model_error);
    }
}

static bool write_all(const Work *work, odori_animation *animations, odori_sink sink,
                      odori_error *error) {
    const Inputs *inputs = work->inputs;
    *error = work->model_error;
    for (int i = work->piece_count - 1; i >= 0; i--) {
        const Piece *piece = &work->pieces[i];
        *error = piece->error.status != ODORI_OK ? piece->error : *error;
        animations[i] = (odori_animation){piece->performance->name, piece->model, piece->scene};
    }
    if (error->status != ODORI_OK) {
        return false;
    }
    if (work->format == FORMAT_JSON) {
        return odori_write_clip_json(inputs->model, work->names, animations, work->piece_count,
                                     sink, inputs->host, error);
    }
    if (work->assets) {
        report_model_losses(inputs, work->assets);
    }
    for (int i = 0; i < work->piece_count; i++) {
        odori_report_gltf_losses(NULL, work->pieces[i].performance->motion, inputs->host);
    }
    const odori_assets *assets = work->assets ? work->assets : work->given_assets;
    odori_gltf_options writing = {inputs->host, work->format == FORMAT_GLTF,
                                  work->options->materials == 1, work->options->names == 1};
    return odori_write_gltf(&(odori_export){assets, animations, work->piece_count}, sink, &writing,
                            error);
}

void report_missing_humanoid(const odori_humanoid *humanoid, const odori_host *host) {
    if (!humanoid->complete) {
        char message[512];
        snprintf(message, sizeof message,
                 "there is no humanoid map, since no bone was found for %s", humanoid->missing);
        host->warn(
            host->user,
            &(odori_warning){ODORI_WARNING_NOT_EXPORTED, 1, false, "no-humanoid", message,
                             "That is normal for a stage or a prop. For a figure, list its bones' "
                             "names in a file for --humanoid-map."});
    }
}

void report_model_losses(const Inputs *inputs, const odori_assets *assets) {
    odori_report_gltf_losses(inputs->model, NULL, inputs->host);
    report_missing_humanoid(assets->humanoid, inputs->host);
}

bool export_clips(const Options *options, const Inputs *inputs, const Performance *merged,
                  const odori_assets *assets, Format format, odori_sink sink, odori_error *error) {
    int count = options->separate ? inputs->motion_count : merged->motion != NULL;
    Work work = {options,
                 inputs,
                 format,
                 calloc((size_t)count + 1, sizeof(Piece)),
                 .piece_count = count,
                 .given_assets = assets};
    odori_animation *animations = calloc((size_t)count + 1, sizeof *animations);
    bool done =
        (work.pieces && animations) || set_error(error, ODORI_ERROR_MEMORY, "out of memory");
    for (int i = 0; work.pieces && i < count && done; i++) {
        work.pieces[i].performance = options->separate ? &work.pieces[i].own : merged;
        done = !options->separate || prepare_performance(&work.pieces[i].own, inputs, i, 1, error);
    }
    if (done && work.pieces && animations) {
        run_tasks(NULL, run_task, &work, count + (inputs->model && !assets));
        done = write_all(&work, animations, sink, error);
    }
    for (int i = 0; work.pieces && i < count; i++) {
        odori_clip_free(work.pieces[i].model);
        odori_clip_free(work.pieces[i].scene);
        free_performance(&work.pieces[i].own);
    }
    odori_assets_free(work.assets);
    odori_names_free(work.names);
    free(work.pieces);
    free(animations);
    return done;
}
