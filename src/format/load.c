// The public ways in: telling a file's kind, and running its parser.
#include "base/file.h"
#include "format/parsers.h"
#include "format/repair.h"

#include <stdio.h>

static bool starts_with(const void *data, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(data, prefix, strlen(prefix)) == 0;
}

odori_file_kind odori_identify(const void *data, size_t size) {
    if (starts_with(data, size, "PMX ") || starts_with(data, size, "PMX\xA0")) {
        return ODORI_FILE_PMX;
    }
    if (starts_with(data, size, "Pmd")) {
        return ODORI_FILE_PMD;
    }
    if (starts_with(data, size, "Vocaloid Motion Data")) {
        return ODORI_FILE_VMD;
    }
    if (starts_with(data, size, "PK\3\4") || starts_with(data, size, "PK\5\6")) {
        return ODORI_FILE_ZIP;
    }
    return odori_is_vpd(data, size) ? ODORI_FILE_VPD : ODORI_FILE_UNKNOWN;
}

odori_file_kind odori_identify_file(const char *path) {
    FILE *file = odori_open_file(path);
    if (!file) {
        return ODORI_FILE_UNKNOWN;
    }
    uint8_t start[MAX_READ];
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return odori_identify(start, size);
}

static void refuse_kind(Reader *reader, odori_file_kind kind, const char *wanted) {
    static const char *const descriptions[] = {
        [ODORI_FILE_UNKNOWN] = "does not start like one",
        [ODORI_FILE_PMX] = "is a PMX model",
        [ODORI_FILE_PMD] = "is a PMD model",
        [ODORI_FILE_VMD] = "is a VMD motion",
        [ODORI_FILE_VPD] = "is a VPD pose",
        [ODORI_FILE_ZIP] = "is a zip",
    };
    odori_read_fail(reader, ODORI_ERROR_FORMAT, "%s is wanted, but the file %s", wanted,
                    reader->size == 0 ? "is empty" : descriptions[kind]);
}

static void parse_model(Reader *reader, void *result) {
    odori_model *model = result;
    model->file_kind = odori_identify(reader->data, reader->size);
    if (model->file_kind == ODORI_FILE_PMX || model->file_kind == ODORI_FILE_PMD) {
        odori_arena_expect(reader->arena, reader->size / 4 * 7); // about what the records take
    }
    if (model->file_kind == ODORI_FILE_PMX) {
        odori_parse_pmx(reader, model);
    } else if (model->file_kind == ODORI_FILE_PMD) {
        odori_parse_pmd(reader, model);
    } else {
        refuse_kind(reader, model->file_kind, "a PMX or PMD model");
    }
    if (!reader->job->failed) {
        odori_repair_model(reader->scratch, model);
    }
}

static void parse_motion(Reader *reader, void *result) {
    odori_motion *motion = result;
    motion->file_kind = odori_identify(reader->data, reader->size);
    if (motion->file_kind == ODORI_FILE_VMD) {
        odori_arena_expect(reader->scratch, reader->size); // sorting takes 32 bytes a key
        odori_parse_vmd(reader, motion);
    } else if (motion->file_kind == ODORI_FILE_VPD) {
        odori_parse_vpd(reader, motion);
    } else {
        refuse_kind(reader, motion->file_kind, "a VMD motion or VPD pose");
    }
}

typedef struct Request {
    void (*parse)(Reader *reader, void *result);
    size_t result_size;
    const char *path; // to read, in place of `bytes`
    odori_bytes bytes;
} Request;

static void *load(Request request, const odori_load_options *given, odori_error *error) {
    odori_load_options options = OPTIONS_OR_DEFAULT(odori_load_options, given);
    Job job;
    odori_job_begin(&job, options.host, options.name ? options.name : request.path);
    Arena scratch = odori_arena(&job);
    odori_bytes bytes = request.path ? odori_read_file(&scratch, request.path) : request.bytes;
    odori_check_file_size(&job, bytes.size);
    void *result = odori_object_new(&job, request.result_size);
    if (result) {
        Reader reader = {.job = &job,
                         .arena = odori_object_arena(result),
                         .scratch = &scratch,
                         .decoder = options.decoder,
                         .data = bytes.data,
                         .size = bytes.data ? bytes.size : 0,
                         .section = "header",
                         .record = ODORI_NONE};
        request.parse(&reader, result);
    }
    odori_arena_release(&scratch);
    return odori_object_finish(&job, result, error);
}

odori_model *odori_model_load(const void *data, size_t size, const odori_load_options *options,
                              odori_error *error) {
    return load((Request){parse_model, sizeof(odori_model), .bytes = {data, size}}, options, error);
}

odori_model *odori_model_load_file(const char *path, const odori_load_options *options,
                                   odori_error *error) {
    return load((Request){parse_model, sizeof(odori_model), .path = path}, options, error);
}

void odori_model_free(odori_model *model) {
    odori_object_free(model);
}

odori_motion *odori_motion_load(const void *data, size_t size, const odori_load_options *options,
                                odori_error *error) {
    return load((Request){parse_motion, sizeof(odori_motion), .bytes = {data, size}}, options,
                error);
}

odori_motion *odori_motion_load_file(const char *path, const odori_load_options *options,
                                     odori_error *error) {
    return load((Request){parse_motion, sizeof(odori_motion), .path = path}, options, error);
}

void odori_motion_free(odori_motion *motion) {
    odori_object_free(motion);
}
