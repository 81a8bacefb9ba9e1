#include "base/job.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct WarningInfo {
    const char *id;
    bool is_repair;
    const char *advice;
} WarningInfo;

static const WarningInfo warning_info[ODORI_WARNING_KIND_COUNT] = {
    [ODORI_WARNING_NOT_FINITE] = {"not-finite", true,
                                  "Zero is used instead. If that part looks wrong, set the value "
                                  "in the program that made the file."},
    [ODORI_WARNING_BAD_INDEX] = {"bad-index", true,
                                 "The broken link is ignored. If a part is missing or does not "
                                 "move, download the file again or mend it in PMX Editor."},
    [ODORI_WARNING_BAD_VALUE] = {"bad-value", true,
                                 "A default is used instead. Nothing needs doing unless that part "
                                 "looks wrong."},
    [ODORI_WARNING_BAD_TEXT] = {"bad-text", true,
                                "The broken characters are replaced. If it is a bone or morph "
                                "name, retype it in PMX Editor so that motions find it."},
    [ODORI_WARNING_REPEATED_BONE] = {"repeated-bone", true,
                                     "The two weights are added. The model looks the same, so "
                                     "nothing needs doing."},
    [ODORI_WARNING_WEIGHT_SUM] = {"weight-sum", true,
                                  "The weights are scaled to add up to 1. If the skin bends "
                                  "oddly there, repaint its weights in PMX Editor."},
    [ODORI_WARNING_CYCLE] = {"cycle", true,
                             "The loop is cut at that point. If the part moves wrongly, choose "
                             "another parent or source in PMX Editor."},
    [ODORI_WARNING_CUT_SHORT] = {"cut-short", true,
                                 "The whole sections before it are used. Download or unpack the "
                                 "file again to get the rest."},
    [ODORI_WARNING_JUNK] = {"junk", true,
                            "The whole sections before it are used. Old files often end like "
                            "this; if a camera or light is missing, download the file again."},
    [ODORI_WARNING_MISSING_TEXTURE] = {"missing-texture", false,
                                       "The part gets a plain colour. Keep the model in the "
                                       "folder or zip that it came in, with all its images."},
    [ODORI_WARNING_OUTSIDE_TEXTURE] = {"outside-texture", false,
                                       "If you trust the model, name the folder that holds the "
                                       "image with --texture-root, or copy the image beside the "
                                       "model."},
    [ODORI_WARNING_BAD_TEXTURE] = {"bad-texture", false,
                                   "The part gets a plain colour. Open the image in a paint "
                                   "program and save it as PNG data under the same name."},
    [ODORI_WARNING_UNMATCHED_TRACK] = {"unmatched-track", false,
                                       "That is normal for a motion made with another model. "
                                       "Rename the model's bone or morph to use the track. If the "
                                       "names look garbled, try --encoding gbk (or big5, cp949)."},
    [ODORI_WARNING_IK_OVERRIDES_KEYS] = {"ik-overrides-keys", false,
                                         "If the feet stay stuck in one place, add --no-ik."},
    [ODORI_WARNING_NOT_EXPORTED] = {"not-exported", false,
                                    "The rest is unaffected. Keep the original files for work "
                                    "that needs this."},
};

static void *default_allocate(void *user, size_t size) {
    (void)user;
    return malloc(size);
}

static void default_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

void odori_job_begin(Job *job, const odori_host *host, const char *source) {
    job->host = OPTIONS_OR_DEFAULT(odori_host, host);
    if (!job->host.allocate || !job->host.release) {
        job->host.allocate = default_allocate;
        job->host.release = default_release;
    }
    job->source = source;
    job->failed = false;
    job->error.status = ODORI_OK;
    job->error.message[0] = '\0';
    for (int kind = 0; kind < ODORI_WARNING_KIND_COUNT; kind++) {
        job->tallies[kind].count = 0;
    }
}

// Paths need not be UTF-8 and a full buffer can cut a character, so the result is cleaned.
static void compose(const Job *job, char *out, size_t size, const char *format, va_list arguments) {
    int used = job->source ? snprintf(out, size, "%.300s: ", job->source) : 0;
    vsnprintf(out + used, size - (size_t)used, format, arguments);
    odori_utf8_clean(out);
}

static void send_warning(const Job *job, odori_warning_kind kind, const Tally *tally) {
    if (job->host.warn) {
        const WarningInfo *info = &warning_info[kind];
        odori_warning warning = {kind,     tally->count,   info->is_repair,
                                 info->id, tally->message, info->advice};
        job->host.warn(job->host.user, &warning);
    }
}

bool odori_job_end(Job *job, odori_error *error) {
    for (int kind = 0; kind < ODORI_WARNING_KIND_COUNT && !job->failed; kind++) {
        if (job->tallies[kind].count > 0) {
            send_warning(job, (odori_warning_kind)kind, &job->tallies[kind]);
        }
    }
    if (error && job->failed) {
        *error = job->error;
    } else if (error) {
        error->status = ODORI_OK;
        error->message[0] = '\0';
    }
    return !job->failed;
}

static void fail_with_list(Job *job, odori_status status, const char *format, va_list arguments) {
    if (!job->failed) {
        job->failed = true;
        job->error.status = status;
        compose(job, job->error.message, sizeof job->error.message, format, arguments);
    }
}

bool odori_fail(Job *job, odori_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail_with_list(job, status, format, arguments);
    va_end(arguments);
    return false;
}

bool odori_fail_with(Job *job, const odori_error *error) {
    if (!job->failed) {
        job->failed = true;
        job->error = *error;
    }
    return false;
}

void odori_warn(Job *job, odori_warning_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Tally *tally = &job->tallies[kind];
    if (job->host.strict && warning_info[kind].is_repair) {
        fail_with_list(job, ODORI_ERROR_STRICT, format, arguments);
    } else if (tally->count++ == 0) {
        compose(job, tally->message, sizeof tally->message, format, arguments);
    }
    va_end(arguments);
}

void odori_warn_now(Job *job, odori_warning_kind kind, const char *format, ...) {
    Tally tally = {.count = 1};
    va_list arguments;
    va_start(arguments, format);
    compose(job, tally.message, sizeof tally.message, format, arguments);
    va_end(arguments);
    send_warning(job, kind, &tally);
}

bool odori_progress(Job *job, const char *stage, double fraction) {
    if (!job->failed && job->host.progress &&
        !job->host.progress(job->host.user, stage, (float)fraction)) {
        odori_fail(job, ODORI_ERROR_CANCELLED, "cancelled while %s", stage);
    }
    return !job->failed;
}

void odori_run_tasks(const Job *job, odori_task *task, void *context, int32_t count) {
    if (job->host.run_tasks && count > 1) {
        job->host.run_tasks(job->host.user, task, context, count);
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        task(context, i);
    }
}
