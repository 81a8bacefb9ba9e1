// Finds an index by name. The table points at the names; it does not copy them.
#ifndef ODORI_BASE_NAME_TABLE_H
#define ODORI_BASE_NAME_TABLE_H

#include "base/arena.h"

typedef struct NameSlot {
    const char *name; // NULL while the slot is empty
    uint32_t length;
    int32_t index;
} NameSlot;

// Set `arena` and leave the rest zero.
typedef struct NameTable {
    Arena *arena;
    NameSlot *slots;
    uint32_t capacity, count;
} NameTable;

// Returns ODORI_NONE for a name that is not there.
int32_t odori_name_find(const NameTable *table, const char *name, size_t length);

// The first index given for a name stays. Returns that index, or ODORI_NONE if out of memory.
int32_t odori_name_add(NameTable *table, const char *name, size_t length, int32_t index);

#endif
