#include "batch.h"

#include "console.h"
#include "pool.h"
#include "system.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Item {
    const char *path;
    char output[PATH_CAPACITY];
} Item;

typedef struct Batch {
    const Options *options;
    ConvertOne *convert_one;
    odori_host host, quiet_host; // the second shows no progress
    const char *model_path;
    Inputs shared; // the model and the tables
    odori_assets *assets;
    Item *items;
    int count;
    atomic_int done, failed;
} Batch;

// Anything else is taken for a motion, so that an unreadable file fails by itself. A missing or
// broken model is known by its name, and stops everything.
static bool is_model(const char *path) {
    FileStatus status;
    odori_file_kind kind = inspect_file(path, &status) && status.is_file ? odori_identify_file(path)
                                                                         : ODORI_FILE_UNKNOWN;
    const char *dot = kind == ODORI_FILE_UNKNOWN ? strrchr(path, '.') : NULL;
    return kind == ODORI_FILE_PMX || kind == ODORI_FILE_PMD || kind == ODORI_FILE_ZIP ||
           is_folder(path) ||
           (dot && (strcasecmp(dot, ".pmx") == 0 || strcasecmp(dot, ".pmd") == 0 ||
                    strcasecmp(dot, ".zip") == 0));
}

// Names that differ only in case are one file on Windows and macOS. Returns an exit status.
static int list_items(Batch *batch, const char *extension) {
    const Options *options = batch->options;
    for (int i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i];
        if (is_model(path) && batch->model_path) {
            return usage_error(options, "%s and %s are both a model, a folder or a zip; give one",
                               batch->model_path, path);
        }
        if (is_model(path)) {
            batch->model_path = path;
            continue;
        }
        const char *name = file_name_in(path);
        const char *dot = strrchr(name, '.');
        Item *item = &batch->items[batch->count++];
        item->path = path;
        snprintf(item->output, sizeof item->output, "%s/%.*s%s", options->out_dir,
                 (int)(dot ? (size_t)(dot - name) : strlen(name)), name, extension);
        for (const Item *other = batch->items; other < item; other++) {
            if (strcasecmp(other->output, item->output) == 0) {
                return usage_error(options, "%s and %s would both become %s", other->path, path,
                                   item->output);
            }
        }
    }
    return batch->count > 0
               ? EXIT_DONE
               : usage_error(options, "--out-dir needs motions, as in model.pmx motions/*.vmd");
}

static bool is_same_file(const char *a, const char *b) {
    char real_a[PATH_CAPACITY], real_b[PATH_CAPACITY];
    return follow_links(a, real_a) && follow_links(b, real_b) && strcmp(real_a, real_b) == 0;
}

static bool would_overwrite_an_input(const Options *options, const char *output) {
    FileStatus status;
    for (int i = 0; i < options->input_count && inspect_file(output, &status); i++) {
        if (is_same_file(output, options->inputs[i])) {
            return true;
        }
    }
    return false;
}

static void convert_item(void *context, int32_t index) {
    Batch *batch = context;
    Item *item = &batch->items[index];
    Options options = *batch->options;
    options.output = item->output;
    Options loading = {options.command, &item->path, 1, .encoding = options.encoding};
    Inputs own;
    int status = load_inputs(&own, &loading, &batch->quiet_host);
    Inputs inputs = batch->shared;
    inputs.host = own.host;
    inputs.motions = own.motions;
    inputs.motion_paths = own.motion_paths;
    inputs.motion_count = own.motion_count;
    inputs.error = own.error;
    Performance performance = {0};
    if (status == EXIT_DONE && would_overwrite_an_input(batch->options, item->output)) {
        set_error(&inputs.error, ODORI_ERROR_IO, "%.500s is an input; choose another --out-dir",
                  item->output);
        status = EXIT_FAILED;
    } else if (status == EXIT_DONE) {
        status = prepare_performance(&performance, &inputs, 0, 1, &inputs.error)
                     ? batch->convert_one(&options, &inputs, &performance, batch->assets)
                     : EXIT_FAILED;
    }
    if (status != EXIT_DONE) {
        batch->failed++;
        bool names_it = strstr(inputs.error.message, item->path) != NULL;
        report_failure("%s%s%s", names_it ? "" : item->path, names_it ? "" : ": ",
                       inputs.error.status != ODORI_OK ? inputs.error.message : "not converted");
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
    if (status == EXIT_DONE && shared->model && (format == FORMAT_GLB || format == FORMAT_GLTF)) {
        batch->assets = create_assets(&options, shared, true, &shared->error);
        status = batch->assets ? EXIT_DONE : EXIT_FAILED;
    }
    if (batch->assets) {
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
    Batch batch = {options, convert_one, console_host(options),
                   .items = calloc((size_t)options->input_count, sizeof(Item))};
    if (!batch.items) {
        report_failure("out of memory");
        return EXIT_FAILED;
    }
    batch.quiet_host = batch.host;
    batch.quiet_host.progress = NULL;
    int status = list_items(&batch, extension);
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
    free(batch.items);
    return status;
}
