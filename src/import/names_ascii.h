// Spells one name in ASCII: by the glossary where it can, and by sound where it cannot.
#ifndef ODORI_IMPORT_NAMES_ASCII_H
#define ODORI_IMPORT_NAMES_ASCII_H

#include "import/glossary.h"

typedef struct Romanizer {
    Arena *arena;
    Readings *readings;
    Glossary glossary;
    bool chinese; // how to read a name that could be either Chinese or Japanese
} Romanizer;

// Whether a name has no kana, and a Han character that Japanese does not use.
bool odori_looks_chinese(const char *name);

// The result may be empty, and leaves room for a number. NULL only if the job has failed.
const char *odori_spell_name(Romanizer *romanizer, const char *original, NameKind kind);

#endif
