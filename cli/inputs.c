#include "inputs.h"

#include "console.h"
#include "system.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool set_error(odori_error *error, odori_status status, const char *format, ...) {
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

// Pipes and devices cannot be read twice, and may never end.
static bool check_readable(const char *path, FileStatus *status, odori_error *error) {
    if (!inspect_file(path, status) || !is_readable(path)) {
        return set_error(error, ODORI_ERROR_IO, "cannot read %.500s: %s", path, strerror(errno));
    }
    return status->is_file || status->is_folder ||
           set_error(error, ODORI_ERROR_IO, "cannot read %.500s: it is not a file or a folder",
                     path);
}

bool read_file(const char *path, odori_bytes *bytes, odori_error *error) {
    FileStatus status;
    if (!check_readable(path, &status, error)) {
        return false;
    }
    if (status.size > ODORI_MAX_FILE_BYTES) {
        return set_error(error, ODORI_ERROR_LIMIT, "%.500s is over the limit of %d MB", path,
                         ODORI_MAX_FILE_BYTES >> 20);
    }
    size_t size = (size_t)status.size;
    uint8_t *data = malloc(size + 1);
    FILE *file = data ? open_to_read(path) : NULL;
    bool complete = file && fread(data, 1, size, file) == size;
    if (!complete) {
        set_error(error, ODORI_ERROR_IO, "cannot read %.500s: %s", path, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    *bytes = (odori_bytes){data, size};
    return complete;
}

// Names the files that people most often mistake for a model or a motion.
static bool refuse_unknown(const char *path, const FileStatus *status, odori_error *error) {
    static const char *const hints[][2] = {
        {".rar", "; unpack it first, since odori opens only zips"},
        {".7z", "; unpack it first, since odori opens only zips"},
        {".lzh", "; unpack it first, since odori opens only zips"},
        {".pmm", "; it is an MMD project, so export its motion as a VMD in MMD"},
        {".x", "; it is an accessory, which PMX Editor can save as a PMX"},
    };
    const char *extension = strrchr(path, '.');
    const char *hint = status->size == 0 ? "; it is empty" : "";
    for (size_t i = 0; extension && i < sizeof hints / sizeof *hints; i++) {
        hint = strcasecmp(extension, hints[i][0]) == 0 ? hints[i][1] : hint;
    }
    return set_error(error, ODORI_ERROR_FORMAT,
                     "%.500s: header, offset 0: this is not a PMX, PMD, VMD, VPD or zip file%s",
                     path, hint);
}

// Returns an exit status.
static int sort_paths(Inputs *inputs, const Options *options, const char **model_path) {
    for (int i = 0; i < options->input_count; i++) {
        const char *path = options->inputs[i];
        FileStatus status;
        if (!check_readable(path, &status, &inputs->error)) {
            return EXIT_FAILED;
        }
        odori_file_kind kind = odori_identify_file(path);
        if (kind == ODORI_FILE_VMD || kind == ODORI_FILE_VPD) {
            inputs->motion_paths[inputs->motion_count++] = path;
        } else if (kind == ODORI_FILE_UNKNOWN && !status.is_folder) {
            refuse_unknown(path, &status, &inputs->error);
            return EXIT_FAILED;
        } else if (*model_path) {
            return usage_error(options,
                               "%s and %s are both a model, a folder or a zip; give one, and "
                               "motions as VMD or VPD files",
                               *model_path, path);
        } else {
            *model_path = path;
        }
    }
    return EXIT_DONE;
}

static bool load_motions(Inputs *inputs, const odori_decoder *decoder) {
    odori_load_options loading = {.host = inputs->host,
                                  .decoder = decoder ? *decoder : (odori_decoder){0}};
    for (int i = 0; i < inputs->motion_count; i++) {
        inputs->motions[i] =
            odori_motion_load_file(inputs->motion_paths[i], &loading, &inputs->error);
        if (!inputs->motions[i]) {
            return false;
        }
    }
    return true;
}

static bool load_model(Inputs *inputs, const Options *options, const char *path) {
    odori_package_options opening = {inputs->host, options->model,
                                     .texture_root = options->texture_root};
    inputs->package = odori_package_open(path, &opening, &inputs->error);
    inputs->model = inputs->package ? odori_package_model(inputs->package) : NULL;
    return inputs->package != NULL;
}

int load_inputs(Inputs *inputs, const Options *options, const odori_host *host) {
    *inputs =
        (Inputs){host, .motions = calloc((size_t)options->input_count, sizeof(odori_motion *)),
                 .motion_paths = calloc((size_t)options->input_count, sizeof(const char *))};
    if (!inputs->motions || !inputs->motion_paths) {
        set_error(&inputs->error, ODORI_ERROR_MEMORY, "out of memory");
        return EXIT_FAILED;
    }
    odori_decoder *decoder =
        options->encoding ? odori_decoder_open(options->encoding, host, &inputs->error) : NULL;
    if (options->encoding && !decoder) {
        return usage_error(options, "%s", inputs->error.message);
    }
    const char *model_path = NULL;
    int status = sort_paths(inputs, options, &model_path);
    if (status == EXIT_DONE) {
        bool loaded = (!model_path || load_model(inputs, options, model_path)) &&
                      load_motions(inputs, decoder) &&
                      (!options->glossary ||
                       read_file(options->glossary, &inputs->glossary, &inputs->error)) &&
                      (!options->humanoid_map ||
                       read_file(options->humanoid_map, &inputs->humanoid_map, &inputs->error));
        status = loaded ? EXIT_DONE : EXIT_FAILED;
    }
    odori_decoder_free(decoder);
    return status;
}

void free_inputs(Inputs *inputs) {
    for (int i = 0; i < inputs->motion_count; i++) {
        odori_motion_free(inputs->motions[i]);
    }
    free(inputs->motions);
    free(inputs->motion_paths);
    free((void *)inputs->glossary.data);
    free((void *)inputs->humanoid_map.data);
    odori_package_free(inputs->package);
}

bool moves_model(const odori_motion *motion) {
    return motion->bones.count + motion->morphs.count + motion->iks.count +
               motion->visibility_key_count >
           0;
}

int stem_length(const char *file_name) {
    const char *dot = strrchr(file_name, '.');
    return (int)(dot ? (size_t)(dot - file_name) : strlen(file_name));
}

int find_extension(const char *path, const char *const *extensions, int count) {
    const char *extension = path ? strrchr(path, '.') : NULL;
    int index = extension ? 0 : count;
    while (index < count && strcasecmp(extension, extensions[index]) != 0) {
        index++;
    }
    return index;
}

// Bytes of a file name that are not UTF-8 would be no text in a glTF.
static void set_name(Performance *performance, const char *path) {
    const char *name = file_name_in(path);
    snprintf(performance->name, sizeof performance->name, "%.*s", stem_length(name), name);
    json_t *text = json_string(performance->name);
    for (char *at = performance->name; !text && *at; at++) {
        *at = (char)(*at & 0x80 ? '_' : *at);
    }
    json_decref(text);
}

// Merging would hide a file that fits nothing among others that do.
static bool each_fits_model(const Inputs *inputs, int first, int count, odori_error *error) {
    for (int i = first; i < first + count; i++) {
        odori_binding *binding =
            odori_bind(inputs->model, inputs->motions[i],
                       &(odori_load_options){.name = inputs->motion_paths[i]}, error);
        if (!binding) {
            return false;
        }
        odori_binding_free(binding);
    }
    return true;
}

bool prepare_performance(Performance *performance, const Inputs *inputs, int first, int count,
                         odori_error *error) {
    *performance = (Performance){0};
    if (count == 0) {
        return true;
    }
    int namer = first;
    while (namer + 1 < first + count && !moves_model(inputs->motions[namer])) {
        namer++;
    }
    set_name(performance, inputs->motion_paths[namer]);
    if (count > 1 && (!inputs->model || each_fits_model(inputs, first, count, error))) {
        performance->merged = odori_motion_merge(
            (const odori_motion *const *)inputs->motions + first, count, inputs->host, error);
    }
    performance->motion = count > 1 ? performance->merged : inputs->motions[first];
    if (performance->motion && inputs->model) {
        odori_load_options binding = {inputs->host,
                                      .name = count > 1 ? NULL : inputs->motion_paths[first]};
        performance->binding = odori_bind(inputs->model, performance->motion, &binding, error);
    }
    return performance->motion && (!inputs->model || performance->binding);
}

void free_performance(Performance *performance) {
    odori_binding_free(performance->binding);
    odori_motion_free(performance->merged);
}

int with_performance(const Options *options,
                     int (*run)(const Options *, Inputs *, const Performance *)) {
    odori_host host = console_host(options);
    Inputs inputs;
    Performance performance = {0};
    int status = load_inputs(&inputs, options, &host);
    if (status == EXIT_DONE) {
        int count = options->separate ? 0 : inputs.motion_count;
        status = prepare_performance(&performance, &inputs, 0, count, &inputs.error)
                     ? run(options, &inputs, &performance)
                     : EXIT_FAILED;
    }
    end_progress();
    if (status == EXIT_FAILED && inputs.error.status != ODORI_OK) {
        report_error(&inputs.error);
    }
    free_performance(&performance);
    free_inputs(&inputs);
    return status;
}

odori_names *create_names(const Options *options, const Inputs *inputs, bool original_by_default,
                          odori_error *error) {
    bool original = options->names < 0 ? original_by_default : options->names == 1;
    return odori_names_create(
        inputs->model,
        &(odori_names_options){inputs->host, original, inputs->glossary, options->glossary}, error);
}
