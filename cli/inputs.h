// The files on the command line, told apart by their content and loaded.
#ifndef ODORI_CLI_INPUTS_H
#define ODORI_CLI_INPUTS_H

#include "options.h"

typedef struct Inputs {
    const odori_host *host;
    odori_package *package; // this and the model are NULL if none was given
    const odori_model *model;
    odori_motion **motions;
    const char **motion_paths;
    int motion_count;
    odori_bytes glossary, humanoid_map;
    odori_error error; // of the last failure
} Inputs;

// Some motions played together on the model.
typedef struct Performance {
    const odori_motion *motion; // NULL if there is none
    odori_binding *binding;     // NULL without both a model and a motion
    odori_motion *merged;
    char name[256]; // of the first file that moves a model
} Performance;

// Returns an exit status. A usage error has been reported; any other is in `error`. The inputs
// must be freed either way.
int load_inputs(Inputs *inputs, const Options *options, const odori_host *host);
void free_inputs(Inputs *inputs);

// Merges and binds `count` of the motions. It must be freed either way.
bool prepare_performance(Performance *performance, const Inputs *inputs, int first, int count,
                         odori_error *error);
void free_performance(Performance *performance);

// Loads the inputs, merges all the motions, and runs the function. Reports errors, and returns
// an exit status.
int with_performance(const Options *options,
                     int (*run)(const Options *, Inputs *, const Performance *));

// Reads a whole file. The caller frees `data`.
bool read_file(const char *path, odori_bytes *bytes, odori_error *error);

__attribute__((format(printf, 3, 4))) bool set_error(odori_error *error, odori_status status,
                                                     const char *format, ...);

// The bytes before the extension.
int stem_length(const char *file_name);

// Its place in the list, ignoring case, or `count` if it has none there or `path` is NULL.
int find_extension(const char *path, const char *const *extensions, int count);

// Tells whether the motion has anything for a model.
bool moves_model(const odori_motion *motion);

odori_names *create_names(const Options *options, const Inputs *inputs, bool original_by_default,
                          odori_error *error);

#endif
