// English for the words that models use: data/glossary.tsv, or the user's own.
#ifndef ODORI_IMPORT_GLOSSARY_H
#define ODORI_IMPORT_GLOSSARY_H

#include "base/name_table.h"
#include "import/readings.h"

typedef enum NameKind {
    NAME_MODEL,
    NAME_BONE,
    NAME_MORPH,
    NAME_MATERIAL,
    NAME_BODY,
    NAME_JOINT,
    NAME_KIND_COUNT
} NameKind;

typedef struct Glossary {
    NameTable index; // of `terms`, by their normalised text
    struct Term *terms;
    int32_t count, capacity;
    size_t longest; // in bytes
} Glossary;

// "bone" and so on, as a glossary spells it.
const char *odori_name_kind_word(NameKind kind);

// Reads the built-in glossary if `text.data` is NULL.
Glossary odori_glossary_read(Arena *arena, Readings *readings, odori_bytes text, const char *name);

// `whole` says that the text is all of a name. Returns NULL if there is no entry.
const char *odori_glossary_find(const Glossary *glossary, const char *text, size_t size,
                                NameKind kind, bool whole);

#endif
