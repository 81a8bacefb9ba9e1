#include "vrm.h"

#include "console.h"
#include "export.h"
#include "pool.h"

#include <odori/render.h>
#include <odori/vrm.h>

#include <stdlib.h>
#include <string.h>

enum { THUMBNAIL_SIDE = 512 };

// In the order of the bits of ODORI_VRM_ALLOW_*.
#define PERMISSIONS                                                                                \
    "licensed,everyone,personal-profit,corporate,violent,sexual,political,antisocial,no-credit,"   \
    "redistribution,modification,modified-redistribution"

// 0 for a word that is no permission.
static uint32_t permission_of(const char *word, size_t length) {
    uint32_t bit = 1;
    for (const char *known = PERMISSIONS; *known; bit <<= 1) {
        size_t known_length = strcspn(known, ",");
        if (known_length == length && strncmp(word, known, length) == 0) {
            return bit;
        }
        known += known_length + (known[known_length] == ',');
    }
    return 0;
}

// Returns the first word that is no permission, or NULL.
static const char *read_permissions(const char *list, uint32_t *allow) {
    for (*allow = 0; list && *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", ");
        if (permission_of(list, length) == 0) {
            return list;
        }
        *allow |= permission_of(list, length);
        list += length;
    }
    return NULL;
}

int check_vrm_options(const Options *options) {
    if (!options->author || !*options->author) {
        return usage_error(options, "a .vrm must name who made the model; give --author NAME");
    }
    uint32_t allow;
    const char *unknown = read_permissions(options->allow, &allow);
    return unknown
               ? usage_error(options, "--allow does not know \"%.*s\"; choose from " PERMISSIONS,
                             (int)strcspn(unknown, ", "), unknown)
               : EXIT_DONE;
}

static void show_comment(const char *text) {
    for (text += strspn(text, "\r\n"); *text; text += strspn(text, "\r\n")) {
        size_t length = strcspn(text, "\r\n");
        fputs("  | ", stderr);
        print_span(stderr, text, length);
        fputc('\n', stderr);
        text += length;
    }
}

static void show_terms(const odori_model *model) {
    end_progress();
    fputs("odori: some authors forbid converting their models; read the files that came with it",
          stderr);
    fputs(*model->comment || *model->english_comment ? ". The model says:\n" : "\n", stderr);
    show_comment(model->comment);
    if (strcmp(model->english_comment, model->comment) != 0) {
        show_comment(model->english_comment);
    }
}

static bool append_bytes(void *user, const void *data, size_t size) {
    odori_bytes *bytes = user;
    uint8_t *larger = realloc((void *)bytes->data, bytes->size + size + 1);
    if (larger) {
        memcpy(larger + bytes->size, data, size);
        *bytes = (odori_bytes){larger, bytes->size + size};
    }
    return larger != NULL;
}

// An avatar is complete without one. The caller frees `data`.
static odori_bytes draw_thumbnail(const odori_assets *assets, const odori_host *host) {
    odori_bytes png = {0};
    odori_error error;
    if (!odori_write_thumbnail(assets, THUMBNAIL_SIDE, (odori_sink){append_bytes, &png}, host,
                               &error)) {
        report_warning("the avatar has no thumbnail: %s", error.message);
        free((void *)png.data);
        return (odori_bytes){0};
    }
    return png;
}

static bool read_expression_map(const Options *options, odori_bytes *map, odori_error *error) {
    return !options->expression_map || read_file(options->expression_map, map, error);
}

typedef struct Import {
    const Options *options;
    const Inputs *inputs;
    odori_error *error;
    odori_assets *assets;
} Import;

static void import_or_warm_up(void *context, int32_t index) {
    Import *import = context;
    if (index == 0) {
        import->assets = create_assets(import->options, import->inputs, false, import->error);
    } else {
        odori_headless_warm_up();
    }
}

bool export_vrm(const Options *options, const Inputs *inputs, odori_sink sink, odori_error *error) {
    odori_vrm_options writing = {inputs->host, options->author, options->license_url,
                                 .no_springs = options->no_physics,
                                 .expression_map_name = options->expression_map};
    read_permissions(options->allow, &writing.allow);
    Import import = {options, inputs, .error = error};
    if (read_expression_map(options, &writing.expression_map, error)) {
        run_tasks(NULL, import_or_warm_up, &import, 2);
    }
    odori_assets *assets = import.assets;
    if (assets && assets->humanoid->complete) {
        writing.thumbnail = draw_thumbnail(assets, inputs->host);
    }
    bool written = assets && odori_write_vrm(assets, sink, &writing, error);
    if (written && !options->quiet) {
        show_terms(inputs->model);
    }
    odori_assets_free(assets);
    free((void *)writing.thumbnail.data);
    free((void *)writing.expression_map.data);
    return written;
}

odori_assets *create_vrma_assets(const Options *options, const Inputs *inputs,
                                 const odori_model *model, odori_error *error) {
    Inputs untextured = *inputs;
    untextured.model = model;
    untextured.package = NULL;
    return create_assets(options, &untextured, true, error);
}

static bool write_vrma(const Options *options, const Inputs *inputs, const odori_binding *binding,
                       const odori_assets *assets, const char *name, odori_sink sink,
                       odori_error *error) {
    odori_vrma_options writing = {{player_options(options, inputs->host, ODORI_SPACE_GLTF),
                                   or_default(options->fps), frame_range(options).first,
                                   .last_frame = frame_range(options).last},
                                  name,
                                  .expression_map_name = options->expression_map};
    bool has_map = read_expression_map(options, &writing.expression_map, error);
    odori_assets *own =
        has_map && !assets ? create_vrma_assets(options, inputs, binding->model, error) : NULL;
    assets = own ? own : assets;
    bool written = has_map && assets && odori_write_vrma(assets, binding, sink, &writing, error);
    odori_assets_free(own);
    free((void *)writing.expression_map.data);
    return written;
}

bool export_vrma(const Options *options, const Inputs *inputs, const Performance *performance,
                 const odori_assets *assets, odori_sink sink, odori_error *error) {
    const odori_motion *motion = performance->motion;
    if (motion->bones.count + motion->morphs.count == 0) {
        return set_error(error, ODORI_ERROR_MISMATCH,
                         "the motion has no bone or morph keys, and a .vrma holds nothing else");
    }
    if (performance->binding) {
        return write_vrma(options, inputs, performance->binding, assets, performance->name, sink,
                          error);
    }
    odori_model *stand_in = odori_standard_model(motion, inputs->host, error);
    odori_binding *binding =
        stand_in ? odori_bind(stand_in, motion, &(odori_load_options){.host = inputs->host}, error)
                 : NULL;
    bool written =
        binding && write_vrma(options, inputs, binding, NULL, performance->name, sink, error);
    odori_binding_free(binding);
    odori_model_free(stand_in);
    return written;
}
