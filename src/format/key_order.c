#include "format/key_order.h"

#include <string.h>

// One digit holds the frames of a usual dance, 4.5 minutes.
enum { DIGIT_BITS = 13, DIGIT_VALUES = 1 << DIGIT_BITS };

typedef struct Digit {
    bool of_track;
    int shift;
    uint32_t most; // that any key has
} Digit;

static uint32_t value_of(Digit digit, const KeyRef *ref) {
    return (digit.of_track ? ref->track : ref->frame) >> digit.shift & (DIGIT_VALUES - 1);
}

// One pass of a radix sort.
static void sort_by(Digit digit, const KeyRef *from, KeyRef *to, int32_t count, int32_t *starts) {
    memset(starts, 0, (digit.most + 2) * sizeof *starts);
    for (int32_t i = 0; i < count; i++) {
        starts[value_of(digit, &from[i]) + 1]++;
    }
    for (uint32_t value = 0; value < digit.most; value++) {
        starts[value + 1] += starts[value];
    }
    for (int32_t i = 0; i < count; i++) {
        to[starts[value_of(digit, &from[i])]++] = from[i];
    }
}

KeyRef *odori_sort_keys(Arena *scratch, KeyRef *refs, int32_t count) {
    uint32_t bits_used[2] = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        bits_used[0] |= refs[i].frame;
        bits_used[1] |= refs[i].track;
    }
    KeyRef *spare = NEW_UNSET(scratch, KeyRef, count);
    int32_t *starts = NEW_UNSET(scratch, int32_t, count > 0 ? DIGIT_VALUES + 1 : 0);
    if (!spare || !starts) {
        return NULL;
    }
    for (int of_track = 0; of_track < 2; of_track++) {
        for (int shift = 0; shift < 32 && bits_used[of_track] >> shift; shift += DIGIT_BITS) {
            Digit digit = {of_track, shift, bits_used[of_track] >> shift & (DIGIT_VALUES - 1)};
            sort_by(digit, refs, spare, count, starts);
            KeyRef *sorted = spare;
            spare = refs;
            refs = sorted;
        }
    }
    return refs;
}

int32_t odori_drop_overwritten_keys(KeyRef *refs, int32_t count) {
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        if (i + 1 == count || refs[i + 1].track != refs[i].track ||
            refs[i + 1].frame != refs[i].frame) {
            refs[kept++] = refs[i];
        }
    }
    return kept;
}
