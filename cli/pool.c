#include "pool.h"

#include "system.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MAX_HELPERS = 63 };

static atomic_int idle_threads;

typedef struct Batch {
    odori_task *task;
    void *context;
    int32_t count;
    atomic_int next;
} Batch;

void limit_threads(int count) {
    idle_threads = (count > 0 ? count : count_cores()) - 1;
}

static void *work(void *argument) {
    Batch *batch = argument;
    for (int32_t index; (index = batch->next++) < batch->count;) {
        batch->task(batch->context, index);
    }
    idle_threads++; // a helper ends here, and the caller goes to wait
    return NULL;
}

static bool claim_thread(void) {
    int idle = idle_threads;
    while (idle > 0 && !atomic_compare_exchange_weak(&idle_threads, &idle, idle - 1)) {
    }
    return idle > 0;
}

void run_tasks(void *user, odori_task *task, void *context, int32_t count) {
    (void)user;
    Batch batch = {task, context, count, 0};
    pthread_t helpers[MAX_HELPERS];
    int helper_count = 0;
    while (helper_count < count - 1 && helper_count < MAX_HELPERS && claim_thread()) {
        if (pthread_create(&helpers[helper_count], NULL, work, &batch) != 0) {
            idle_threads++;
            break;
        }
        helper_count++;
    }
    work(&batch);
    while (helper_count > 0) {
        pthread_join(helpers[--helper_count], NULL);
    }
    idle_threads--;
}
