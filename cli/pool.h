// The command's task pool. Tasks may start tasks of their own; all share one limit.
#ifndef ODORI_CLI_POOL_H
#define ODORI_CLI_POOL_H

#include <odori/base.h>

// 0 means one for each core.
void limit_threads(int count);

// As odori_host's `run_tasks`. The calling thread takes part.
void run_tasks(void *user, odori_task *task, void *context, int32_t count);

#endif
