// odori check: everything that is wrong with the inputs, and what to do about it.
#include "console.h"
#include "export.h"
#include "system.h"

#include <string.h>

// Past this many, looking for each track's nearest name would take long and help nobody.
enum { MOST_SUGGESTIONS = 500 };

typedef struct Report {
    json_t *findings, *unmatched;
} Report;

// A path that is not UTF-8 is no JSON string.
static json_t *json_text(const char *text) {
    json_t *value = json_string(text);
    char ascii[sizeof(odori_error)];
    for (size_t i = 0; !value && i < sizeof ascii; i++) {
        ascii[i] = (char)(i + 1 == sizeof ascii ? '\0' : text[i] & 0x80 ? '?' : text[i]);
        value = ascii[i] ? NULL : json_string(ascii);
    }
    return value;
}

static void add_finding(Report *report, const char *level, const char *id, int count,
                        const char *message, const char *advice) {
    json_array_append_new(report->findings,
                          json_pack("{ss ss si so ss}", "level", level, "kind", id, "count", count,
                                    "message", json_text(message), "advice", advice));
}

static void note_warning(void *user, const odori_warning *warning) {
    const char *level = warning->is_repair                            ? "repair"
                        : warning->kind == ODORI_WARNING_NOT_EXPORTED ? "note"
                                                                      : "warning";
    add_finding(user, level, warning->id, warning->count, warning->message, warning->advice);
}

static void note_error(Report *report, const odori_error *error) {
    const char *advice =
        error->status == ODORI_ERROR_STRICT ? "Without --strict, odori repairs this."
        : error->status == ODORI_ERROR_FORMAT
            ? "Download or unpack the file again. If MMD cannot open it either, ask its author."
        : error->status == ODORI_ERROR_IO ? "Check the path, and put it in quotes if it has spaces."
        : error->status == ODORI_ERROR_LIMIT
            ? "Real files stay far below the limits, so this one is probably damaged."
            : "Do as the message says, or use other files.";
    add_finding(report, "error", "error", 1, error->message, advice);
}

static void list_unmatched(Report *report, const odori_binding *binding, const char *path) {
    static const char *const kinds[] = {"bone", "morph", "ik"};
    for (int32_t i = 0; i < binding->unmatched_count; i++) {
        odori_unmatched unmatched = binding->unmatched[i];
        const char *nearest =
            i < MOST_SUGGESTIONS ? odori_nearest_name(binding->model, unmatched) : NULL;
        json_array_append_new(report->unmatched,
                              json_pack("{so ss ss si ss?}", "file", json_text(path), "kind",
                                        kinds[unmatched.kind], "name", unmatched.track->name,
                                        "keys", unmatched.track->key_count, "nearest", nearest));
    }
}

static void check_model(Report *report, const Options *options, const Inputs *inputs) {
    odori_error error;
    odori_assets *assets = create_assets(options, inputs, false, &error);
    if (!assets) {
        note_error(report, &error);
    } else if (options->target <= 0) {
        odori_report_gltf_losses(inputs->model, NULL, inputs->host);
        report_missing_humanoid(assets->humanoid, inputs->host);
    }
    odori_assets_free(assets);
    if (options->target == 1 && inputs->model->version > 2.05f) {
        add_finding(report, "warning", "pmx-2.1", 1,
                    "the model is PMX 2.1, which MMD itself does not open",
                    "Save it as PMX 2.0 in PMX Editor.");
    }
    // A model whose physics cannot be simulated still converts without it.
    odori_player *player = odori_player_create(
        inputs->model, NULL, &(odori_player_options){.start = ODORI_START_COLD}, &error);
    if (!player && error.status == ODORI_ERROR_UNSUPPORTED) {
        add_finding(report, "warning", "unsupported-physics", 1, error.message,
                    "Convert with --no-physics; hair and cloth will then not swing.");
    } else if (!player) {
        note_error(report, &error);
    }
    odori_player_free(player);
}

static void check_motion(Report *report, const Options *options, const Inputs *inputs, int index) {
    const odori_motion *motion = inputs->motions[index];
    Performance performance;
    odori_error error;
    if (!prepare_performance(&performance, inputs, index, 1, &error)) {
        note_error(report, &error);
    } else if (performance.binding) {
        list_unmatched(report, performance.binding, inputs->motion_paths[index]);
    }
    free_performance(&performance);
    if (motion->last_frame > ODORI_MAX_CLIP_FRAMES) {
        set_error(&error, ODORI_ERROR_LIMIT,
                  "%.500s: its last key is on frame %u, past the limit of %d (two hours)",
                  inputs->motion_paths[index], motion->last_frame, ODORI_MAX_CLIP_FRAMES);
        add_finding(
            report, "warning", "too-long", 1, error.message,
            "That is probably a stray key. Convert the real part with --frames FIRST-LAST.");
    }
    if (options->target <= 0) {
        odori_report_gltf_losses(NULL, motion, inputs->host);
    }
}

static const char *text_in(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void print_unmatched(const json_t *tracks) {
    for (size_t i = 0; i < json_array_size(tracks); i++) {
        const json_t *track = json_array_get(tracks, i);
        printf("%s  %-6s", i == 0 ? "Tracks that the model lacks:\n" : "", text_in(track, "kind"));
        print_text(stdout, text_in(track, "name"));
        if (text_in(track, "nearest")) {
            fputs("  (nearest in the model: ", stdout);
            print_text(stdout, text_in(track, "nearest"));
            putchar(')');
        }
        fputs(i + 1 == json_array_size(tracks) ? "\n\n" : "\n", stdout);
    }
}

// Findings in a row that share their advice get it once.
static void print_report(const Report *report, bool usable, int problem_count) {
    for (size_t i = 0; i < json_array_size(report->findings); i++) {
        const json_t *finding = json_array_get(report->findings, i);
        const char *next_advice = text_in(json_array_get(report->findings, i + 1), "advice");
        json_int_t count = json_integer_value(json_object_get(finding, "count"));
        printf("%s: ", text_in(finding, "level"));
        print_text(stdout, text_in(finding, "message"));
        if (count > 1) {
            printf(" (and %d more like it)", (int)count - 1);
        }
        putchar('\n');
        if (!next_advice || strcmp(next_advice, text_in(finding, "advice")) != 0) {
            printf("  What to do: %s\n\n", text_in(finding, "advice"));
        }
    }
    print_unmatched(report->unmatched);
    puts(!usable             ? "These files cannot be used as they are."
         : problem_count > 0 ? "These files can be used, with the problems above."
                             : "Nothing is wrong.");
}

int check_command(const Options *options) {
    Report report = {json_array(), json_array()};
    odori_host host = console_host(options);
    host.user = &report;
    host.warn = note_warning;
    Inputs inputs;
    int status = load_inputs(&inputs, options, &host);
    if (status == EXIT_FAILED) {
        note_error(&report, &inputs.error);
    }
    if (status == EXIT_DONE && inputs.model) {
        check_model(&report, options, &inputs);
    }
    for (int i = 0; status == EXIT_DONE && i < inputs.motion_count; i++) {
        check_motion(&report, options, &inputs, i);
    }
    free_inputs(&inputs);
    end_progress();
    int problem_count = 0;
    for (size_t i = 0; i < json_array_size(report.findings); i++) {
        const json_t *finding = json_array_get(report.findings, i);
        problem_count += strcmp(text_in(finding, "level"), "note") != 0;
        if (strcmp(text_in(finding, "level"), "error") == 0) {
            status = EXIT_FAILED;
            if (options->json || !is_terminal(stdout)) { // else it is about to be seen anyway
                report_failure("%s", text_in(finding, "message"));
            }
        }
    }
    if (status != EXIT_USAGE && options->json) {
        print_json(json_pack("{sb sO sO}", "usable", status == EXIT_DONE, "findings",
                             report.findings, "unmatched_tracks", report.unmatched));
    } else if (status != EXIT_USAGE) {
        print_report(&report, status == EXIT_DONE, problem_count);
    }
    json_decref(report.findings);
    json_decref(report.unmatched);
    return status;
}
