// Helpers sleep between calls and join any call that has tasks left. A new thread for each call
// would often wait for its parent's core, and a bake makes hundreds of short calls.
#include "pool.h"

#include "system.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct Call {
    odori_task *task;
    void *context;
    int32_t count;
    atomic_int next;
    int helpers; // that are running its tasks
    struct Call *older;
} Call;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; // for all below, and `helpers`
static pthread_cond_t work_offered = PTHREAD_COND_INITIALIZER;
static pthread_cond_t work_done = PTHREAD_COND_INITIALIZER;
static Call *open_calls;
static int free_cores;   // how many more threads may run
static int idle_helpers; // asleep, or not yet started

static void drain(Call *call) {
    pthread_mutex_unlock(&lock);
    for (int32_t index; (index = call->next++) < call->count;) {
        call->task(call->context, index);
    }
    pthread_mutex_lock(&lock);
}

static void *help(void *unused) {
    (void)unused;
    pthread_mutex_lock(&lock);
    for (;;) {
        Call *call = free_cores > 0 ? open_calls : NULL;
        while (call && call->next >= call->count) {
            call = call->older;
        }
        if (!call) {
            pthread_cond_wait(&work_offered, &lock);
            continue;
        }
        free_cores--, idle_helpers--, call->helpers++;
        drain(call);
        free_cores++, idle_helpers++, call->helpers--;
        pthread_cond_broadcast(&work_done);
    }
    return NULL;
}

static void summon(int wanted) {
    for (int i = 0; i < wanted && i < free_cores; i++) {
        pthread_t thread;
        if (i < idle_helpers) {
            pthread_cond_signal(&work_offered);
        } else if (pthread_create(&thread, NULL, help, NULL) == 0) {
            pthread_detach(thread);
            idle_helpers++;
        }
    }
}

void limit_threads(int count) {
    pthread_mutex_lock(&lock);
    free_cores = (count > 0 ? count : count_cores()) - 1;
    summon(1); // it starts while the inputs load
    pthread_mutex_unlock(&lock);
}

void run_tasks(void *user, odori_task *task, void *context, int32_t count) {
    (void)user;
    pthread_mutex_lock(&lock);
    Call call = {task, context, count, .older = open_calls};
    open_calls = &call;
    summon(count - 1);
    drain(&call);
    Call **link = &open_calls;
    while (*link != &call) {
        link = &(*link)->older;
    }
    *link = call.older;
    free_cores++; // while this thread waits
    if (call.helpers > 0 && open_calls) {
        summon(1);
    }
    while (call.helpers > 0) {
        pthread_cond_wait(&work_done, &lock);
    }
    free_cores--;
    pthread_mutex_unlock(&lock);
}
