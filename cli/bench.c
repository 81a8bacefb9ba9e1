// odori bench: how long each job takes on one thread, as the best of several runs.
#include "console.h"
#include "inputs.h"
#include "system.h"

#include <math.h>
#include <stdlib.h>

#define SECONDS_PER_FIGURE 0.3

enum { LEAST_RUNS = 3, SKIN_FRAMES = 60 };

typedef struct Bench {
    Inputs *inputs;
    const odori_binding *binding;
    odori_bytes model_file, motion_file;
    odori_load_options loading;
} Bench;

// Returns seconds for each unit of its work, or NaN after a failure.
typedef double Trial(const Bench *bench);

static double load_model(const Bench *bench) {
    double start = cpu_seconds();
    odori_model *model = odori_model_load(bench->model_file.data, bench->model_file.size, NULL,
                                          &bench->inputs->error);
    double seconds = model ? cpu_seconds() - start : (double)NAN;
    odori_model_free(model);
    return seconds;
}

static double load_motion(const Bench *bench) {
    odori_error *error = &bench->inputs->error;
    double start = cpu_seconds();
    odori_motion *motion =
        odori_motion_load(bench->motion_file.data, bench->motion_file.size, &bench->loading, error);
    odori_binding *binding = motion ? odori_bind(bench->inputs->model, motion, NULL, error) : NULL;
    double seconds = binding ? cpu_seconds() - start : (double)NAN;
    odori_binding_free(binding);
    odori_motion_free(motion);
    return seconds;
}

static odori_player *create_player(const Bench *bench, bool no_physics) {
    return odori_player_create(bench->inputs->model, bench->binding,
                               &(odori_player_options){.no_physics = no_physics},
                               &bench->inputs->error);
}

static double play(const Bench *bench, bool no_physics) {
    odori_player *player = create_player(bench, no_physics);
    uint32_t frames =
        bench->binding->motion->last_frame > 0 ? bench->binding->motion->last_frame : 1;
    double start = cpu_seconds();
    for (uint32_t frame = 0; player && frame < frames; frame++) {
        odori_player_advance(player, 1.0 / ODORI_FRAMES_PER_SECOND);
        odori_player_world(player);
    }
    double seconds = player ? (cpu_seconds() - start) / frames : (double)NAN;
    odori_player_free(player);
    return seconds;
}

static double pose(const Bench *bench) {
    return play(bench, true);
}

static double pose_with_physics(const Bench *bench) {
    return play(bench, false);
}

// Morphs, positions and normals, on frames spread over the motion.
static double skin(const Bench *bench) {
    const odori_model *model = bench->inputs->model;
    odori_player *player = create_player(bench, true);
    odori_skin *skinner = player ? odori_skin_create(model, NULL, &bench->inputs->error) : NULL;
    float *vertices = malloc(6 * sizeof(float) * (size_t)model->vertex_count + 1);
    double seconds = skinner && vertices ? 0 : (double)NAN;
    for (int i = 0; skinner && vertices && i <= SKIN_FRAMES; i++) {
        odori_player_seek(player, (double)bench->binding->motion->last_frame * i / SKIN_FRAMES,
                          NULL);
        double start = cpu_seconds();
        odori_skin_pose(skinner, player);
        odori_skin_run(
            skinner, 0, model->vertex_count,
            &(odori_skin_output){vertices, .normals = vertices + 3 * (size_t)model->vertex_count});
        seconds += i > 0 ? cpu_seconds() - start : 0; // the first touches fresh memory
    }
    free(vertices);
    odori_skin_free(skinner);
    odori_player_free(player);
    return model->vertex_count > 0 ? seconds / SKIN_FRAMES / model->vertex_count : seconds * 0;
}

static double best_of(Trial *trial, const Bench *bench) {
    double best = INFINITY;
    double end = seconds_now() + SECONDS_PER_FIGURE;
    for (int run = 0; run < LEAST_RUNS || seconds_now() < end; run++) {
        double seconds = trial(bench);
        if (isnan(seconds)) {
            return seconds;
        }
        best = fmin(best, seconds);
    }
    return best;
}

static bool measure(const Bench *bench, bool as_json) {
    static const struct {
        const char *name;
        Trial *trial;
        double scale;
    } figures[] = {{"model_load_ms", load_model, 1e3},
                   {"motion_load_ms", load_motion, 1e3},
                   {"pose_us", pose, 1e6},
                   {"pose_physics_us", pose_with_physics, 1e6},
                   {"skin_ns_per_vertex", skin, 1e9}};
    json_t *results = json_object();
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        double value = best_of(figures[i].trial, bench) * figures[i].scale;
        if (isnan(value)) {
            json_decref(results);
            return false;
        }
        json_object_set_new(results, figures[i].name, json_real(value));
        if (!as_json) {
            printf("%-20s%10.3f\n", figures[i].name, value);
        }
    }
    json_object_set_new(results, "simd_lanes", json_integer(odori_simd_lanes()));
    bool printed = !as_json || print_json(json_incref(results));
    json_decref(results);
    return printed;
}

static int bench(const Options *options, Inputs *inputs, const Performance *performance) {
    odori_error *error = &inputs->error;
    if (!inputs->model || inputs->motion_count != 1) {
        return usage_error(options, "bench takes one model and one motion");
    }
    const char *model_path = options->inputs[options->inputs[0] == inputs->motion_paths[0]];
    if (odori_identify_file(model_path) != inputs->model->file_kind) {
        return usage_error(
            options, "bench times loading the model's own file, so give that, not a folder or zip");
    }
    if (performance->motion->last_frame > ODORI_MAX_CLIP_FRAMES) {
        set_error(error, ODORI_ERROR_LIMIT, "the motion runs to frame %u; the limit is %d",
                  performance->motion->last_frame, ODORI_MAX_CLIP_FRAMES);
        return EXIT_FAILED;
    }
    odori_decoder *decoder =
        options->encoding ? odori_decoder_open(options->encoding, NULL, NULL) : NULL;
    Bench setup = {inputs, performance->binding,
                   .loading.decoder = decoder ? *decoder : (odori_decoder){0}};
    bool done = read_file(model_path, &setup.model_file, error) &&
                read_file(inputs->motion_paths[0], &setup.motion_file, error) &&
                measure(&setup, options->json);
    free((void *)setup.model_file.data);
    free((void *)setup.motion_file.data);
    odori_decoder_free(decoder);
    return done ? EXIT_DONE : EXIT_FAILED;
}

int bench_command(const Options *options) {
    return with_performance(options, bench);
}
