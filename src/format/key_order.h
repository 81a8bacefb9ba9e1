// Sorting keys, which files hold in any order, in time that grows only with their number.
#ifndef ODORI_FORMAT_KEY_ORDER_H
#define ODORI_FORMAT_KEY_ORDER_H

#include "base/arena.h"

typedef struct KeyRef {
    uint32_t track, frame;
    uint32_t record; // these two are the caller's
    uint32_t offset;
} KeyRef;

// Sorts by track, then frame; equal keys keep their order. Returns `refs` or another array, or
// NULL if the job has failed.
KeyRef *odori_sort_keys(Arena *scratch, KeyRef *refs, int32_t count);

// Of sorted keys on one track and frame keeps the last, as MMD does. Returns the new count.
int32_t odori_drop_overwritten_keys(KeyRef *refs, int32_t count);

#endif
