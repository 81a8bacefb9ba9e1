// Times loading beside assimp, one physics step beside stock Bullet, skinning beside a plain loop
// and a memcpy, and a crowd on one thread and two. The contenders take turns, and each figure is
// the best of its runs.
// Usage: odori-bench MODEL MOTION [MODEL MOTION]...
#include "base/file.h"
#include "player/ragdoll.h"
#include "scalar_skin.h"
#include "stock_bullet.h"

#include <odori/odori.h>

#include <assimp/cimport.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    RUNS = 7,
    MOST_STEPS = 1200,
    SKIN_FRAMES = 60,
    WIDTH_COUNT = 3,
    CROWD = 64,
    CROWD_FRAMES = 90
};

typedef struct Bench {
    Arena *arena;
    const odori_model *model;
    odori_player *player; // without physics
    uint32_t last_frame;
    int32_t step_count;
    Transform *targets; // for every step, the bodies on their bones
} Bench;

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double cpu_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static double time_bullet(const Bench *bench) {
    BulletWorld *world = bullet_create(bench->model);
    double start = cpu_seconds();
    for (int32_t step = 0; step < bench->step_count; step++) {
        bullet_step(world, bench->targets + step * bench->model->body_count);
    }
    double seconds = cpu_seconds() - start;
    bullet_destroy(world);
    return seconds / bench->step_count;
}

static double time_world(const Bench *bench, World *world) {
    const odori_model *model = bench->model;
    odori_world_set_step(world, 1.0f / 60);
    odori_world_restart(world);
    double start = cpu_seconds();
    for (int32_t step = 0; step < bench->step_count; step++) {
        for (int32_t i = 0; i < model->body_count; i++) {
            if (model->bodies[i].mode == ODORI_BODY_FOLLOWS_BONE) {
                odori_world_move(world, i, bench->targets[step * model->body_count + i]);
            }
        }
        odori_world_step(world);
    }
    return (cpu_seconds() - start) / bench->step_count;
}

static int32_t lanes_of(int width) {
    return 4 << width;
}

// A star marks the width that odori chooses.
static void print_row(const char *job, const char *peer, double peer_time, const double *times,
                      int32_t chosen) {
    printf("  %-28s %s %.4g;", job, peer, peer_time);
    for (int width = 0; width < WIDTH_COUNT && lanes_of(width) <= odori_simd_lanes(); width++) {
        printf("  %d lanes%s %.3g (%.1fx)", lanes_of(width), lanes_of(width) == chosen ? "*" : "",
               times[width], peer_time / times[width]);
    }
    printf("\n");
}

static void compare_physics(Bench *bench) {
    int32_t body_count = bench->model->body_count;
    bench->step_count =
        bench->last_frame < MOST_STEPS / 2 ? 2 * (int32_t)bench->last_frame + 1 : MOST_STEPS;
    bench->targets = NEW(bench->arena, Transform, bench->step_count * body_count);
    Rig rig = odori_rig_build(bench->arena, bench->model);
    Ragdoll *ragdolls[WIDTH_COUNT] = {0};
    for (int width = 0; width < WIDTH_COUNT && lanes_of(width) <= odori_simd_lanes(); width++) {
        ragdolls[width] = odori_ragdoll_create(bench->arena, &rig, lanes_of(width));
    }
    if (!ragdolls[0] || !bench->targets) {
        return;
    }
    for (int32_t step = 0; step < bench->step_count; step++) {
        odori_player_seek(bench->player, (step + 1) / 2.0, NULL);
        memcpy(bench->targets + step * body_count, odori_player_bodies(bench->player),
               sizeof(Transform) * (size_t)body_count);
    }
    double bullet = INFINITY;
    double ours[WIDTH_COUNT] = {INFINITY, INFINITY, INFINITY};
    for (int run = 0; run < RUNS; run++) {
        bullet = fmin(bullet, 1e6 * time_bullet(bench));
        for (int width = 0; width < WIDTH_COUNT && ragdolls[width]; width++) {
            ours[width] =
                fmin(ours[width], 1e6 * time_world(bench, odori_ragdoll_world(ragdolls[width])));
        }
    }
    print_row("physics step, us", "Bullet 3.24", bullet, ours,
              odori_ragdoll_best_lanes(bench->model));
}

typedef enum Skinner { PLAIN_LOOP, COPY_ONLY, ODORI_SKIN } Skinner;

// Nanoseconds a vertex, on frames spread over the motion. Reading the CPU's clock would take a good
// part of a small model's time, so this uses the wall's.
static double time_skinning(const Bench *bench, Skinner skinner, odori_skin *skin, Vec3 *buffers) {
    int32_t count = bench->model->vertex_count;
    double seconds = 0;
    for (int i = 0; i < SKIN_FRAMES; i++) {
        odori_player_seek(bench->player, (double)bench->last_frame * i / SKIN_FRAMES, NULL);
        double start = seconds_on(CLOCK_MONOTONIC);
        if (skinner == PLAIN_LOOP) {
            skin_one_by_one(bench->model, odori_player_world(bench->player),
                            odori_player_morphs(bench->player), buffers, buffers + count);
        } else if (skinner == COPY_ONLY) {
            memcpy(buffers, buffers + 2 * count, 2 * sizeof(Vec3) * (size_t)count);
        } else {
            odori_skin_pose(skin, bench->player);
            odori_skin_run(skin, 0, count,
                           &(odori_skin_output){&buffers->x, .normals = &buffers[count].x});
        }
        seconds += seconds_on(CLOCK_MONOTONIC) - start;
    }
    return 1e9 * seconds / SKIN_FRAMES / count;
}

static void compare_skinning(const Bench *bench) {
    Vec3 *buffers = NEW(bench->arena, Vec3, 4 * bench->model->vertex_count);
    if (!buffers || bench->model->vertex_count == 0) {
        return;
    }
    double plain = INFINITY, copy = INFINITY;
    double ours[WIDTH_COUNT] = {INFINITY, INFINITY, INFINITY};
    for (int run = 0; run < RUNS; run++) {
        plain = fmin(plain, time_skinning(bench, PLAIN_LOOP, NULL, buffers));
        copy = fmin(copy, time_skinning(bench, COPY_ONLY, NULL, buffers));
        for (int width = 0; width < WIDTH_COUNT && lanes_of(width) <= odori_simd_lanes(); width++) {
            odori_skin *skin = odori_skin_create(
                bench->model, &(odori_skin_options){.simd_lanes = lanes_of(width)}, NULL);
            ours[width] = skin ? fmin(ours[width], time_skinning(bench, ODORI_SKIN, skin, buffers))
                               : ours[width];
            odori_skin_free(skin);
        }
    }
    print_row("morph and skin, ns a vertex", "plain loop", plain, ours, odori_simd_lanes());
    print_row("", "memcpy of the results", copy, ours, odori_simd_lanes());
}

typedef struct Troupe {
    odori_player **players;
    int count;
} Troupe;

static void *play_troupe(void *argument) {
    const Troupe *troupe = argument;
    for (int frame = 0; frame < CROWD_FRAMES; frame++) {
        for (int i = 0; i < troupe->count; i++) {
            odori_player_advance(troupe->players[i], 1.0 / ODORI_FRAMES_PER_SECOND);
        }
    }
    return NULL;
}

// By the wall's clock, so the machine must be idle. NaN after a failure.
static double time_crowd(const odori_binding *binding, bool on_two_threads) {
    odori_player *players[CROWD];
    bool ready = true;
    for (int i = 0; i < CROWD; i++) {
        players[i] = odori_player_create(binding->model, binding,
                                         &(odori_player_options){.start = ODORI_START_RESET}, NULL);
        ready &= players[i] != NULL;
    }
    double start = seconds_on(CLOCK_MONOTONIC);
    pthread_t helper;
    Troupe second_half = {players + CROWD / 2, CROWD / 2};
    ready =
        ready && (!on_two_threads || pthread_create(&helper, NULL, play_troupe, &second_half) == 0);
    if (ready) {
        play_troupe(&(Troupe){players, on_two_threads ? CROWD / 2 : CROWD});
    }
    if (ready && on_two_threads) {
        pthread_join(helper, NULL);
    }
    double seconds = ready ? seconds_on(CLOCK_MONOTONIC) - start : (double)NAN;
    for (int i = 0; i < CROWD; i++) {
        odori_player_free(players[i]);
    }
    return seconds;
}

static void compare_threads(const odori_binding *binding) {
    double one = INFINITY, two = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        one = fmin(one, 1e3 * time_crowd(binding, false) / CROWD_FRAMES);
        two = fmin(two, 1e3 * time_crowd(binding, true) / CROWD_FRAMES);
    }
    printf("  %-28s one thread %.3g;  two %.3g (%.2fx)\n", "64 players, ms a frame", one, two,
           one / two);
}

static void compare_loading(Arena *arena, const char *path) {
    odori_bytes file = odori_read_file(arena, path);
    if (odori_identify(file.data, file.size) != ODORI_FILE_PMX) {
        return;
    }
    double theirs = INFINITY, ours = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = cpu_seconds();
        const struct aiScene *scene =
            aiImportFileFromMemory((const char *)file.data, (unsigned)file.size, 0, "pmx");
        theirs = scene ? fmin(theirs, 1e3 * (cpu_seconds() - start)) : (double)NAN;
        aiReleaseImport(scene);
        start = cpu_seconds();
        odori_model *model = odori_model_load(file.data, file.size, NULL, NULL);
        ours = fmin(ours, 1e3 * (cpu_seconds() - start));
        odori_model_free(model);
    }
    printf("  %-28s assimp %.3g;  odori %.3g (%.1fx)\n", "load the PMX, ms", theirs, ours,
           theirs / ours);
}

static bool compare(const char *model_path, const char *motion_path, odori_error *error) {
    odori_model *model = odori_model_load_file(model_path, NULL, error);
    odori_motion *motion = model ? odori_motion_load_file(motion_path, NULL, error) : NULL;
    odori_binding *binding = motion ? odori_bind(model, motion, NULL, error) : NULL;
    odori_player *player =
        binding ? odori_player_create(model, binding, &(odori_player_options){.no_physics = true},
                                      error)
                : NULL;
    bool done = player != NULL;
    if (done) {
        printf("%s + %s\n  %d vertices, %d bodies, %d joints\n", model_path, motion_path,
               model->vertex_count, model->body_count, model->joint_count);
        Job job;
        odori_job_begin(&job, NULL, model_path);
        Arena arena = odori_arena(&job);
        Bench bench = {&arena, model, player, .last_frame = motion->last_frame};
        if (model->vertex_count > 0) { // a bare rig is not what people load
            compare_loading(&arena, model_path);
        }
        compare_physics(&bench);
        compare_skinning(&bench);
        compare_threads(binding);
        odori_arena_release(&arena);
        done = odori_job_end(&job, error);
    }
    odori_player_free(player);
    odori_binding_free(binding);
    odori_motion_free(motion);
    odori_model_free(model);
    return done;
}

int main(int argc, char **argv) {
    if (argc < 3 || argc % 2 == 0) {
        fprintf(stderr, "Usage: odori-bench MODEL MOTION [MODEL MOTION]...\n");
        return 2;
    }
    for (int i = 1; i < argc; i += 2) {
        odori_error error;
        if (!compare(argv[i], argv[i + 1], &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
