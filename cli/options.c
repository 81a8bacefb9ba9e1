#include "options.h"

#include "console.h"

#include <popt.h>

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum ValueType { FLAG, TEXT, NUMBER, CHOICE } ValueType;

typedef struct Option {
    const char *name;
    char letter;
    int commands;
    ValueType type;
    size_t offset;
    const char *value; // for the help; a choice's words are between bars
    const char *help;
    double min, max;
} Option;

#define AT(member) offsetof(Options, member)
#define EXPORTING (CONVERT | SAMPLE)
#define DRAWING (RENDER | VIEW)
#define PLAYING (EXPORTING | DRAWING)
#define ALL (PLAYING | INFO | CHECK | BENCH)

// clang-format off
static const Option all_options[] = {
    {"output", 'o', CONVERT | RENDER, TEXT, AT(output), "OUT", "the file to write; its extension chooses the format", 0, 0},
    {"out-dir", 0, CONVERT, TEXT, AT(out_dir), "FOLDER", "instead of -o: write one file for each motion, on all cores", 0, 0},
    {"format", 0, CONVERT, CHOICE, AT(format), "glb|gltf|json|vmd|vpd|vrma", "what --out-dir gets (default: glb)", 0, 0},
    {"what", 0, SAMPLE, CHOICE, AT(what), "bones|morphs|camera|vertices", "the table to print (default: bones)", 0, 0},
    {"frames", 0, SAMPLE, TEXT, AT(frames), "LIST", "frames and ranges, such as 0,7.5,10-20 (default: all)", 0, 0},
    {"frames", 0, CONVERT | RENDER, TEXT, AT(frames), "FIRST-LAST", "use only this part of the motion", 0, 0},
    {"frame", 0, CONVERT, NUMBER, AT(frame), "N", "the frame that a .vpd gets (default: 0)", 0, UINT32_MAX},
    {"frame", 0, RENDER, NUMBER, AT(frame), "N", "the frame that a .png shows (default: 0)", 0, UINT32_MAX},
    {"frame", 0, VIEW, NUMBER, AT(frame), "N", "start paused on this frame", 0, ODORI_MAX_CLIP_FRAMES},
    {"fps", 0, EXPORTING | RENDER, NUMBER, AT(fps), "N", "resample at this rate; the speed stays the same (default: 30)", 1, ODORI_MAX_RATE},
    {"size", 0, DRAWING, TEXT, AT(size), "WxH", "in pixels (default: 1280x720)", 0, 0},
    {"background", 0, RENDER, TEXT, AT(background), "RRGGBB|clear", "a colour in hex, or clear for .png and .webm (default: ffffff)", 0, 0},
    {"background", 0, VIEW, TEXT, AT(background), "RRGGBB", "a colour in hex (default: ffffff)", 0, 0},
    {"audio", 0, RENDER, TEXT, AT(audio), "FILE", "a video's sound, which starts on frame 0 of the motion", 0, 0},
    {"self-shadow", 0, DRAWING, CHOICE, AT(self_shadow), "off|on", "overrides the motion's keys (default: as they say, else on)", 0, 0},
    {"ground-shadow", 0, DRAWING, CHOICE, AT(ground_shadow), "opaque|translucent|off", "(default: opaque; translucent with --background)", 0, 0},
    {"skinning", 0, DRAWING, CHOICE, AT(skinning), "gpu|cpu", "(default: gpu, or cpu on a software driver or without compute shaders)", 0, 0},
    {"space", 0, EXPORTING, CHOICE, AT(space), "mmd|unity|gltf", "axes and units of sampled values and .json clips (default: mmd)", 0, 0},
    {"no-physics", 0, PLAYING, FLAG, AT(no_physics), NULL, "leave hair and cloth to their keys", 0, 0},
    {"no-ik", 0, PLAYING, FLAG, AT(no_ik), NULL, "switch every IK chain off, as for motion capture", 0, 0},
    {"warm-up", 0, PLAYING, NUMBER, AT(warm_up), "SECONDS", "let the physics settle this long first (default: 5)", 0, ODORI_MAX_WARM_UP_SECONDS},
    {"cold-start", 0, PLAYING, FLAG, AT(cold_start), NULL, "no reset and no warm-up: bodies start in the bind pose", 0, 0},
    {"step-rate", 0, PLAYING, NUMBER, AT(step_rate), "N", "physics steps a second; more keeps skirts out of fast legs (default: 60)", 1, ODORI_MAX_RATE},
    {"reduce", 0, CONVERT, NUMBER, AT(reduce), "MM", "drop keys while no joint moves more than this many millimetres", 0, 1000},
    {"loop", 0, CONVERT, FLAG, AT(loop), NULL, "make the physics at the end meet the start", 0, 0},
    {"separate", 0, CONVERT, FLAG, AT(separate), NULL, "give each motion its own animation instead of merging them", 0, 0},
    {"no-bake", 0, CONVERT, FLAG, AT(no_bake), NULL, "for .json: the motion's own keys, leaving IK and physics to the host", 0, 0},
    {"bake", 0, CONVERT, FLAG, AT(bake), NULL, "for .vmd and .vpd: turn the model's IK and physics into keys", 0, 0},
    {"compat", 0, CONVERT, CHOICE, AT(compat), "threejs", "for .vmd: put the curves where three.js r171 looks for them", 0, 0},
    {"materials", 0, CONVERT, CHOICE, AT(materials), "unlit|pbr", "unlit looks like MMD; pbr takes the scene's light (default: unlit)", 0, 0},
    {"alpha-threshold", 0, CONVERT, NUMBER, AT(alpha_threshold), "A", "a material is transparent below this mean alpha (default: 0.99)", 0, 1},
    {"depth-write-threshold", 0, CONVERT, NUMBER, AT(depth_threshold), "A", "and still writes depth from this one (default: 0.9)", 0, 1},
    {"author", 0, CONVERT, TEXT, AT(author), "NAME", "for .vrm: who made the model", 0, 0},
    {"allow", 0, CONVERT, TEXT, AT(allow), "LIST", "for .vrm: what its licence permits, such as everyone,redistribution (default: nothing)", 0, 0},
    {"license-url", 0, CONVERT, TEXT, AT(license_url), "URL", "for .vrm: where the model's own terms are", 0, 0},
    {"expression-map", 0, CONVERT, TEXT, AT(expression_map), "FILE", "for .vrm and .vrma: find expressions with this table instead of the built-in one", 0, 0},
    {"names", 0, EXPORTING | INFO, CHOICE, AT(names), "ascii|original", "names in exported files (default: ascii; sample: original)", 0, 0},
    {"glossary", 0, EXPORTING | INFO, TEXT, AT(glossary), "FILE", "translate names with this table instead of the built-in one", 0, 0},
    {"humanoid-map", 0, CONVERT | INFO | CHECK, TEXT, AT(humanoid_map), "FILE", "find humanoid bones with this table instead of the built-in one", 0, 0},
    {"target", 0, CHECK, CHOICE, AT(target), "glb|mmd", "the format to check against (default: glb)", 0, 0},
    {"model", 0, ALL, TEXT, AT(model), "NAME", "which model to use from a folder or zip that has several", 0, 0},
    {"texture-root", 0, CONVERT | CHECK | DRAWING, TEXT, AT(texture_root), "FOLDER", "also allow textures from this folder", 0, 0},
    {"encoding", 0, ALL, TEXT, AT(encoding), "NAME", "the motions' code page, such as gbk (default: cp932)", 0, 0},
    {"json", 0, INFO | CHECK | BENCH, FLAG, AT(json), NULL, "print JSON", 0, 0},
    {"strict", 0, ALL, FLAG, AT(strict), NULL, "refuse a file that needs a repair", 0, 0},
    {"threads", 0, ALL, NUMBER, AT(threads), "N", "use at most this many threads (default: every core)", 1, 1024},
    {"quiet", 'q', PLAYING | INFO | BENCH, FLAG, AT(quiet), NULL, "print no warnings and no progress", 0, 0},
};
// clang-format on

enum { OPTION_COUNT = sizeof all_options / sizeof all_options[0], HELP_OPTION = OPTION_COUNT + 1 };

int usage_error(const Options *options, const char *format, ...) {
    char message[MESSAGE_CAPACITY];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    report_failure("%s", message);
    fprintf(stderr, "See 'odori %s%s--help'.\n", options ? options->command : "",
            options ? " " : "");
    return EXIT_USAGE;
}

static int find_choice(const char *words, const char *text) {
    for (int place = 0; *words; place++) {
        size_t length = strcspn(words, "|");
        if (strlen(text) == length && strncasecmp(words, text, length) == 0) {
            return place;
        }
        words += length + (words[length] == '|');
    }
    return -1;
}

// `text` is NULL to store the mark for an option that was not given.
static int store(Options *options, const Option *option, const char *text) {
    void *member = (char *)options + option->offset;
    if (option->type == FLAG) {
        *(bool *)member = text != NULL;
    } else if (option->type == TEXT) {
        *(const char **)member = text;
    } else if (option->type == CHOICE) {
        int place = *(int *)member = text ? find_choice(option->value, text) : -1;
        if (text && place < 0) {
            return usage_error(options, "--%s takes %s, not \"%s\"", option->name, option->value,
                               text);
        }
    } else {
        char *end = NULL;
        double number = *(double *)member = text ? strtod(text, &end) : (double)NAN;
        if (text && (end == text || *end || !(number >= option->min && number <= option->max))) {
            return usage_error(options, "--%s takes a number from %.0f to %.0f, not \"%s\"",
                               option->name, option->min, option->max, text);
        }
    }
    return EXIT_DONE;
}

static void print_help(const Command *command) {
    printf("Usage: odori %s %s\n\n%s\n\n%s\n\nOptions:\n", command->name, command->arguments,
           command->summary, command->details);
    for (const Option *option = all_options; option < all_options + OPTION_COUNT; option++) {
        if (option->commands & command->bit) {
            char letter[] = {'-', option->letter, ',', ' ', '\0'};
            int width = printf("  %s--%s %s", option->letter ? letter : "", option->name,
                               option->value ? option->value : "");
            printf("%s%*s%s\n", width < 26 ? "" : "\n", width < 26 ? 26 - width : 26, "",
                   option->help);
        }
    }
}

// `texts` receives the values, for the caller to free. Returns -1 after printing help.
static int parse(const Command *command, poptContext context, Options *options, char **texts) {
    int found;
    int status = EXIT_DONE;
    while (status == EXIT_DONE && (found = poptGetNextOpt(context)) != -1) {
        if (found == HELP_OPTION) {
            print_help(command);
            return -1;
        }
        if (found < 0) {
            return usage_error(options, "%s: %s", poptBadOption(context, POPT_BADOPTION_NOALIAS),
                               poptStrerror(found));
        }
        const Option *option = &all_options[found - 1];
        free(texts[found - 1]);
        texts[found - 1] = poptGetOptArg(context);
        status = store(options, option, option->type == FLAG ? "" : texts[found - 1]);
    }
    options->inputs = poptGetArgs(context);
    while (options->inputs && options->inputs[options->input_count]) {
        options->input_count++;
    }
    if (status == EXIT_DONE && options->input_count == 0 && command->bit != VIEW) {
        return usage_error(options, "%s needs %s", command->name, command->arguments);
    }
    if (status == EXIT_DONE && options->cold_start && !isnan(options->warm_up)) {
        return usage_error(options, "--cold-start has no warm-up, so it cannot go with --warm-up");
    }
    return status;
}

int run_command(const Command *command, int argc, const char **argv) {
    Options options = {.command = command->name};
    struct poptOption table[OPTION_COUNT + 2] = {{"help", 'h', POPT_ARG_NONE, .val = HELP_OPTION}};
    int count = 1;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &all_options[i];
        store(&options, option, NULL);
        if (option->commands & command->bit) {
            table[count++] = (struct poptOption){
                option->name, option->letter,
                option->type == FLAG ? POPT_ARG_NONE : POPT_ARG_STRING, .val = i + 1};
        }
    }
    poptContext context = poptGetContext("odori", argc, argv, table, POPT_CONTEXT_NO_EXEC);
    char *texts[OPTION_COUNT] = {0};
    int status = parse(command, context, &options, texts);
    if (status == EXIT_DONE) {
        status = command->run(&options);
    }
    for (int i = 0; i < OPTION_COUNT; i++) {
        free(texts[i]);
    }
    poptFreeContext(context);
    return status < 0 ? EXIT_DONE : status;
}

float or_default(double value) {
    return isnan(value) ? 0 : (float)value;
}

odori_player_options player_options(const Options *options, const odori_host *host,
                                    odori_space default_space) {
    return (odori_player_options){.host = host,
                                  .space = options->space < 0 ? default_space
                                                              : (odori_space)options->space,
                                  .no_physics = options->no_physics,
                                  .no_ik = options->no_ik,
                                  .start = options->cold_start     ? ODORI_START_COLD
                                           : options->warm_up == 0 ? ODORI_START_RESET
                                                                   : ODORI_START_WARM,
                                  .warm_up_seconds = or_default(options->warm_up),
                                  .step_rate = or_default(options->step_rate)};
}
