#include "format/key_order.h"

enum { DIGIT_BITS = 11, DIGIT_VALUES = 1 << DIGIT_BITS };

static uint32_t digit_of(const KeyRef *ref, bool of_track, int shift) {
    return (of_track ? ref->track : ref->frame) >> shift & (DIGIT_VALUES - 1);
}

// One pass of a radix sort.
static void sort_by_digit(const KeyRef *from, KeyRef *to, int32_t count, bool of_track, int shift) {
    int32_t starts[DIGIT_VALUES + 1] = {0};
    for (int32_t i = 0; i < count; i++) {
        starts[digit_of(&from[i], of_track, shift) + 1]++;
    }
    for (int digit = 0; digit < DIGIT_VALUES; digit++) {
        starts[digit + 1] += starts[digit];
    }
    for (int32_t i = 0; i < count; i++) {
        to[starts[digit_of(&from[i], of_track, shift)]++] = from[i];
    }
}

KeyRef *odori_sort_keys(Arena *scratch, KeyRef *refs, int32_t count) {
    KeyRef *spare = NEW_UNSET(scratch, KeyRef, count);
    if (!spare) {
        return NULL;
    }
    uint32_t bits_used[2] = {0, 0};
    for (int32_t i = 0; i < count; i++) {
        bits_used[0] |= refs[i].frame;
        bits_used[1] |= refs[i].track;
    }
    for (int of_track = 0; of_track < 2; of_track++) {
        for (int shift = 0; shift < 32 && bits_used[of_track] >> shift; shift += DIGIT_BITS) {
            sort_by_digit(refs, spare, count, of_track, shift);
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
