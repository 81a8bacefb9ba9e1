// Clips are the same, bit for bit, however a host runs their tasks.
#include "exported.h"

#include <pthread.h>

enum { MOST_TASKS = 16 };

typedef struct Call {
    odori_task *task;
    void *context;
    int32_t index;
    pthread_t thread;
} Call;

static void *make_call(void *argument) {
    const Call *call = argument;
    call->task(call->context, call->index);
    return NULL;
}

static void run_at_once(void *user, odori_task *task, void *context, int32_t count) {
    (void)user;
    Call calls[MOST_TASKS];
    assert_in_range(count, 1, MOST_TASKS);
    for (int32_t i = 0; i < count; i++) {
        calls[i] = (Call){task, context, .index = i};
        assert_int_equal(pthread_create(&calls[i].thread, NULL, make_call, &calls[i]), 0);
    }
    for (int32_t i = 0; i < count; i++) {
        pthread_join(calls[i].thread, NULL);
    }
}

static const odori_host hosts[] = {{.run_tasks = run_at_once}, {.run_tasks = run_backwards}};

static const odori_binding *sample(void) {
    return bind_motion(load_model(sample_path("dancer.pmx")),
                       load_motion(sample_path("dance.vmd")));
}

static Buffer bytes_of(const odori_clip *clip) {
    Buffer bytes = {0};
    for (int32_t i = 0; i < clip->channel_count; i++) {
        const odori_channel *channel = &clip->channels[i];
        size_t size = sizeof(float) * (size_t)channel->key_count;
        append(&bytes, &channel->target, sizeof channel->target);
        append(&bytes, channel->times, size);
        append(&bytes, channel->values, size * (size_t)channel->width);
    }
    return bytes;
}

static void check_same(Buffer a, Buffer b) {
    assert_true(a.size > 0);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
}

TEST(baked_clips_are_the_same) {
    const odori_clip_options cases[] = {
        {.player.warm_up_seconds = 0.2f, .last_frame = 90, .reduce_millimetres = 1},
        {.player.start = ODORI_START_COLD, .fps = 144, .first_frame = 50.5, .last_frame = 60},
        {.player = {.start = ODORI_START_RESET, .step_rate = 170}, .fps = 1, .last_frame = 45},
        {.player = {.start = ODORI_START_RESET, .step_rate = 7, .no_ik = true}, .loop = true},
        {.player.start = ODORI_START_RESET, .first_frame = 3, .last_frame = 3},
        {.player.no_physics = true, .fps = 24},
    };
    const odori_binding *binding = sample();
    odori_error error;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        odori_clip_options options = cases[i];
        Buffer alone = bytes_of(KEEP(odori_clip_bake(binding, &options, &error), error));
        for (int host = 0; host < COUNT_OF(hosts); host++) {
            options.player.host = &hosts[host];
            check_same(alone, bytes_of(KEEP(odori_clip_bake(binding, &options, &error), error)));
        }
    }
}

TEST(humanoid_clips_and_baked_motions_are_the_same) {
    const odori_binding *binding = sample();
    odori_error error;
    const odori_humanoid *humanoid =
        KEEP(odori_humanoid_create(binding->model, NULL, &error), error);
    Buffer clips[2], motions[2];
    for (int i = 0; i < 2; i++) {
        odori_clip_options options = {
            .player = {.host = i ? &hosts[0] : NULL, .start = ODORI_START_RESET}};
        clips[i] = bytes_of(KEEP(odori_clip_humanoid(binding, humanoid, &options, &error), error));
        motions[i] = vmd_bytes(KEEP(odori_motion_bake(binding, &options.player, &error), error));
    }
    check_same(clips[0], clips[1]);
    check_same(motions[0], motions[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(baked_clips_are_the_same),
        cmocka_unit_test(humanoid_clips_and_baked_motions_are_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
