// The command line: which commands and options there are, and what was given.
#ifndef ODORI_CLI_OPTIONS_H
#define ODORI_CLI_OPTIONS_H

#include <odori/convert.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

// One bit for each command, to say which take an option.
enum { CONVERT = 1, SAMPLE = 2, INFO = 4, CHECK = 8, BENCH = 16, RENDER = 32, VIEW = 64 };

typedef enum Table { TABLE_BONES, TABLE_MORPHS, TABLE_CAMERA, TABLE_VERTICES } Table;

typedef struct Options {
    const char *command;
    const char **inputs;
    int input_count;

    const char *output, *out_dir, *frames, *model, *texture_root, *encoding, *glossary,
        *humanoid_map;
    const char *author, *allow, *license_url, *expression_map;
    const char *size, *background, *audio;
    // Each is the place of the chosen word in the option's list, or -1 if it was not given.
    int format, space, what, names, materials, compat, target, skinning, self_shadow, ground_shadow;
    // Each is NaN if it was not given.
    double fps, frame, warm_up, step_rate, reduce, threads, alpha_threshold, depth_threshold;
    bool no_physics, no_ik, cold_start, strict, json, bake, no_bake, separate, loop, quiet;
} Options;

typedef struct Command {
    const char *name;
    int bit;
    const char *arguments, *summary, *details;
    int (*run)(const Options *options);
} Command;

// `argv` starts at the command's name. Runs the command, or prints help or a usage error, and
// returns the exit status.
int run_command(const Command *command, int argc, const char **argv);

// Prints the message and how to get help. Returns EXIT_USAGE.
__attribute__((format(printf, 2, 3))) int usage_error(const Options *options, const char *format,
                                                      ...);

// NaN becomes 0, which the library reads as its default.
float or_default(double value);

odori_player_options player_options(const Options *options, const odori_host *host,
                                    odori_space default_space);

int convert_command(const Options *options);
int sample_command(const Options *options);
int info_command(const Options *options);
int check_command(const Options *options);
int render_command(const Options *options);
int view_command(const Options *options);
int bench_command(const Options *options);

#endif
