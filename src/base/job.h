// The state of one public call: its host, its first error and its warnings so far.
//
// Failure is sticky. Code may carry on after one, as long as it checks `failed` before it uses
// what an earlier step should have made.
#ifndef ODORI_BASE_JOB_H
#define ODORI_BASE_JOB_H

#include <odori/base.h>

#include <stdarg.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

// The options that a caller passed, or zeroed ones in place of NULL.
#define OPTIONS_OR_DEFAULT(type, options) ((options) ? *(options) : (type){0})

typedef struct Tally {
    int32_t count;
    char message[512];
} Tally;

typedef struct Job {
    odori_host host;    // `allocate` and `release` are always set
    const char *source; // starts each message; may be NULL
    bool failed;
    odori_error error;
    Tally tallies[ODORI_WARNING_KIND_COUNT];
} Job;

void odori_job_begin(Job *job, const odori_host *host, const char *source);

// Hands the warnings and the error to the host. Returns whether the job succeeded.
bool odori_job_end(Job *job, odori_error *error);

// These return false, so that `return odori_fail(...)` reads well.
PRINTF_LIKE(3) bool odori_fail(Job *job, odori_status status, const char *format, ...);
bool odori_fail_with(Job *job, const odori_error *error);

// Counts a warning; only the first of its kind is put into words.
PRINTF_LIKE(3) void odori_warn(Job *job, odori_warning_kind kind, const char *format, ...);

// Sends a warning by itself, for kinds where each case is worth reading.
PRINTF_LIKE(3) void odori_warn_now(Job *job, odori_warning_kind kind, const char *format, ...);

// Returns false once the job has failed or been cancelled.
bool odori_progress(Job *job, const char *stage, double fraction);

void odori_run_tasks(const Job *job, odori_task *task, void *context, int32_t count);

#endif
