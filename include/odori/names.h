// Names that every engine accepts, for a model's bones, morphs, materials, bodies and joints.
// Part of odori-convert. docs/names.md has the rules.
#ifndef ODORI_NAMES_H
#define ODORI_NAMES_H

#include <odori/model.h>

// No ASCII name has more characters than this.
#define ODORI_MAX_NAME_LENGTH 63

typedef struct odori_names_options {
    const odori_host *host;
    bool original;             // keep the model's own names, only made unique and not empty
    odori_bytes glossary;      // replaces the built-in data/glossary.tsv, unless `data` is NULL
    const char *glossary_name; // what messages call it
} odori_names_options;

// Each list has one name for each of the model's records. A name is never empty, and is unique in
// its list even if case is ignored. Unless `original` is set, it matches [A-Za-z_][A-Za-z0-9_]*.
typedef struct odori_names {
    const char *model;
    const char **bones, **morphs, **materials, **bodies, **joints;
} odori_names;

// The result does not point into the model or the glossary.
ODORI_API odori_names *odori_names_create(const odori_model *model,
                                          const odori_names_options *options, odori_error *error);
ODORI_API void odori_names_free(odori_names *names);

#endif
