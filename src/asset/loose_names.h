// Finds a bone or morph by a name from a table that users edit, ignoring case and width.
#ifndef ODORI_ASSET_LOOSE_NAMES_H
#define ODORI_ASSET_LOOSE_NAMES_H

#include "base/name_table.h"

// Each record starts with its name and its English name.
NameTable odori_loose_names(Arena *arena, const void *records, size_t size, int32_t count);
#define LOOSE_NAMES(arena, records, count)                                                         \
    odori_loose_names(arena, records, sizeof *(records), count)

// Returns ODORI_NONE for a name that no record has.
int32_t odori_find_loosely(const NameTable *table, const char *name);

#endif
