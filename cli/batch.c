#include "batch.h"

#include "console.h"
#include "pool.h"
#include "system.h"
#include "vrm.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Batch {
    const Options *options;
    ConvertOne *convert_one;
    odori_host host, quiet_host; // the second shows no progress
    const char *model_path, *extension;
    Inputs shared; // the model and the tables
    odori_assets *assets;
    const char **motion_paths;
    char **real_inputs; // where the inputs that exist really lead, sorted
    int count, real_count;
    atomic_int done, failed;
} Batch;

static int out_of_memory(void) {
    report_failure("out of memory");
    return EXIT_FAILED;
}

// Anything else is taken for a motion, so that an unreadable file fails by itself. A missing or
// broken model is known by its name, and stops everything.
static bool is_model(const char *path) {
    static const char *const extensions[] = {".pmx", ".pmd", ".zip"};
    enum { COUNT = sizeof extensions / sizeof *extensions };
    FileStatus status;
    odori_file_kind kind = inspect_file(path, &status) && status.is_file ? odori_identify_file(path)
                                                                         : ODORI_FILE_UNKNOWN;
    return kind == ODORI_FILE_PMX || kind == ODORI_FILE_PMD || kind == ODORI_FILE_ZIP ||
           is_folder(path) ||
           (kind == ODORI_FILE_UNKNOWN && find_extension(path, extensions, COUNT) < COUNT);
}

// Returns an exit status.
static int list_motions(Batch *batch) {
    const Options *options = batch->options;
    for (int i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i];
        if (!is_model(path)) {
            batch->motion_paths[batch->count++] = path;
        } else if (batch->model_path) {
            return usage_error(options, "%s and %s are both a model, a folder or a zip; give one",
                               batch->model_path, path);
        } else {
            batch->model_path = path;
        }
    }
    return batch->count > 0
               ? EXIT_DONE
               : usage_error(options, "--out-dir needs motions, as in model.pmx motions/*.vmd");
}

static void name_output(const Batch *batch, const char *motion_path, char output[PATH_CAPACITY]) {
    const char *name = file_name_in(motion_path);
    snprintf(output, PATH_CAPACITY, "%s/%.*s%s", batch->options->out_dir, stem_length(name), name,
             batch->extension);
}

// Names that differ only in case are one file on Windows and macOS.
static int compare_stems(const void *a, const void *b) {
    const char *first = file_name_in(*(const char *const *)a);
    const char *second = file_name_in(*(const char *const *)b);
    int difference = stem_length(first) - stem_length(second);
    return difference != 0 ? difference : strncasecmp(first, second, (size_t)stem_length(first));
}

// Returns an exit status.
static int refuse_shared_outputs(const Batch *batch) {
    size_t count = (size_t)batch->count;
    const char **paths = calloc(count + 1, sizeof *paths);
    if (!paths) {
        return out_of_memory();
    }
    memcpy(paths, batch->motion_paths, count * sizeof *paths);
    qsort(paths, count, sizeof *paths, compare_stems);
    int status = EXIT_DONE;
    for (size_t i = 1; i < count && status == EXIT_DONE; i++) {
        if (compare_stems(&paths[i - 1], &paths[i]) == 0) {
            char output[PATH_CAPACITY];
            name_output(batch, paths[i], output);
            status = usage_error(batch->options, "%s and %s would both become %s", paths[i - 1],
                                 paths[i], output);
        }
    }
    free(paths);
    return status;
}

static int compare_texts(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Returns an exit status.
static int resolve_inputs(Batch *batch) {
    for (int i = 0; i < batch->options->input_count; i++) {
        char real[PATH_CAPACITY];
        if (follow_links(batch->options->inputs[i], real)) {
            char *copy = strdup(real);
            if (!copy) {
                return out_of_memory();
            }
            batch->real_inputs[batch->real_count++] = copy;
        }
    }
    qsort(batch->real_inputs, (size_t)batch->real_count, sizeof(char *), compare_texts);
    return EXIT_DONE;
}

static bool is_an_input(const Batch *batch, const char *path) {
    char real[PATH_CAPACITY];
    return follow_links(path, real) &&
           bsearch(&(const char *){real}, batch->real_inputs, (size_t)batch->real_count,
                   sizeof(char *), compare_texts);
}

static void convert_item(void *context, int32_t index) {
    Batch *batch = context;
    const char *path = batch->motion_paths[index];
    char output[PATH_CAPACITY];
    name_output(batch, path, output);
    Options options = *batch->options;
    options.output = output;
    Options loading = {options.command, &path, 1, .encoding = options.encoding};
    Inputs own;
    int status = load_inputs(&own, &loading, &batch->quiet_host);
    Inputs inputs = batch->shared;
    inputs.host = own.host;
    inputs.motions = own.motions;
    inputs.motion_paths = own.motion_paths;
    inputs.motion_count = own.motion_count;
    inputs.error = own.error;
    Performance performance = {0};
    if (status == EXIT_DONE && is_an_input(batch, output)) {
        set_error(&inputs.error, ODORI_ERROR_IO, "%.500s is an input; choose another --out-dir",
                  output);
        status = EXIT_FAILED;
    } else if (status == EXIT_DONE) {
        status = prepare_performance(&performance, &inputs, 0, 1, &inputs.error)
                     ? batch->convert_one(&options, &inputs, &performance, batch->assets)
                     : EXIT_FAILED;
    }
    batch->failed += status != EXIT_DONE;
    if (status == EXIT_FAILED) { // a usage error has been reported
        const odori_error unexplained = {.message = "not converted"};
        report_error_in(path, inputs.error.status != ODORI_OK ? &inputs.error : &unexplained);
    }
    free_performance(&performance);
    free_inputs(&own);
    if (batch->host.progress) {
        batch->host.progress(batch->host.user, "converting",
                             (float)++batch->done / (float)batch->count);
    }
}

// Returns an exit status, and reports any failure.
static int import_model(Batch *batch, Format format) {
    Options options = *batch->options;
    options.inputs = &batch->model_path;
    options.input_count = batch->model_path != NULL;
    Inputs *shared = &batch->shared;
    int status = load_inputs(shared, &options, &batch->host);
    if (status == EXIT_DONE && shared->model && (is_gltf(format) || format == FORMAT_VRMA)) {
        batch->assets = is_gltf(format)
                            ? create_assets(&options, shared, true, &shared->error)
                            : create_vrma_assets(&options, shared, shared->model, &shared->error);
        status = batch->assets ? EXIT_DONE : EXIT_FAILED;
    }
    if (batch->assets && is_gltf(format)) {
        report_model_losses(shared, batch->assets);
    }
    if (status == EXIT_FAILED) {
        report_error(&shared->error);
    }
    return status;
}

static bool make_folder_and_parents(const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        char parent[PATH_CAPACITY];
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        make_folder(parent); // a failure shows in the last call
    }
    return make_folder(path);
}

int convert_each(const Options *options, Format format, const char *extension,
                 ConvertOne *convert_one) {
    Batch batch = {options,
                   convert_one,
                   console_host(options),
                   .extension = extension,
                   .motion_paths = calloc((size_t)options->input_count, sizeof(char *)),
                   .real_inputs = calloc((size_t)options->input_count, sizeof(char *))};
    batch.quiet_host = batch.host;
    batch.quiet_host.progress = NULL;
    int status = batch.motion_paths && batch.real_inputs ? list_motions(&batch) : out_of_memory();
    status = status == EXIT_DONE ? refuse_shared_outputs(&batch) : status;
    status = status == EXIT_DONE ? resolve_inputs(&batch) : status;
    status = status == EXIT_DONE ? import_model(&batch, format) : status;
    if (status == EXIT_DONE && !make_folder_and_parents(options->out_dir)) {
        report_failure("cannot make the folder %s: %s", options->out_dir, strerror(errno));
        status = EXIT_FAILED;
    }
    if (status == EXIT_DONE) {
        run_tasks(NULL, convert_item, &batch, batch.count);
    }
    end_progress();
    if (batch.failed > 0) {
        report_failure("%d of %d motions were not converted", (int)batch.failed, batch.count);
        status = EXIT_FAILED;
    }
    odori_assets_free(batch.assets);
    free_inputs(&batch.shared);
    for (int i = 0; i < batch.real_count; i++) {
        free(batch.real_inputs[i]);
    }
    free(batch.real_inputs);
    free(batch.motion_paths);
    return status;
}
