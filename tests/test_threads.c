// Many players share one model and binding across threads. `make test-threads` runs this under
// ThreadSanitizer.
#include "builder.h"

#include <odori/skin.h>

#include <pthread.h>

enum { THREADS = 8, PLAYERS = 64, FRAMES = 10 };

typedef struct Stage {
    const odori_binding *binding;
    odori_player *players[PLAYERS];
    odori_skin *skin;
    odori_vec3 *positions;
} Stage;

typedef struct Worker {
    Stage *stage;
    int index;
    pthread_t thread;
} Worker;

static odori_player *play_a_while(const odori_binding *binding) {
    odori_player *player = odori_player_create(
        binding->model, binding, &(odori_player_options){.start = ODORI_START_RESET}, NULL);
    for (int frame = 0; player && frame < FRAMES; frame++) {
        odori_player_advance(player, 1.0 / 30);
    }
    return player;
}

static void *work(void *argument) {
    const Worker *worker = argument;
    Stage *stage = worker->stage;
    for (int i = worker->index; i < PLAYERS; i += THREADS) {
        stage->players[i] = play_a_while(stage->binding);
    }
    int32_t count = stage->binding->model->vertex_count;
    int32_t first = count * worker->index / THREADS;
    odori_skin_run(stage->skin, first, count * (worker->index + 1) / THREADS - first,
                   &(odori_skin_output){.positions = &stage->positions->x});
    return NULL;
}

TEST(threads_give_what_one_thread_does) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    odori_error error = {0};
    Stage stage = {bind_motion(model, load_motion(sample_path("dance.vmd"))),
                   .positions = LASTING(odori_vec3, model->vertex_count)};
    stage.skin = KEEP(odori_skin_create(model, NULL, &error), error);
    odori_player *alone = KEEP(play_a_while(stage.binding), error);
    odori_skin_pose(stage.skin, alone);
    odori_vec3 *positions = LASTING(odori_vec3, model->vertex_count);
    odori_skin_run(stage.skin, 0, model->vertex_count,
                   &(odori_skin_output){.positions = &positions->x});

    Worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (Worker){&stage, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    }
    assert_memory_equal(stage.positions, positions,
                        sizeof *positions * (size_t)model->vertex_count);
    for (int i = 0; i < PLAYERS; i++) {
        assert_memory_equal(odori_player_world(KEEP(stage.players[i], error)),
                            odori_player_world(alone),
                            sizeof(odori_transform) * (size_t)model->bone_count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_give_what_one_thread_does),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
