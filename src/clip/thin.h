// Dropping keys from one channel, and reading between those that are left.
#ifndef ODORI_CLIP_THIN_H
#define ODORI_CLIP_THIN_H

#include "base/arena.h"
#include "base/vector.h"

#include <odori/clip.h>

INLINE bool is_rotation(const odori_channel *channel) {
    return channel->kind == ODORI_CHANNEL_ROTATION ||
           channel->kind == ODORI_CHANNEL_CAMERA_ROTATION;
}

// The order of a clip's channels, for qsort() and bsearch().
static inline int compare_channels(const void *left, const void *right) {
    const odori_channel *a = left;
    const odori_channel *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : a->target - b->target;
}

INLINE Quat quat_at(const float *values) {
    return (Quat){values[0], values[1], values[2], values[3]};
}

// Lists keys, the first and last among them, such that interpolating between them stays within
// `tolerance` of every key on each component; for a rotation, in radians. `frames` gives the keys'
// times more exactly than the channel does. Where `halvings` is not NULL, key i's tolerance is
// halved that many times. Returns their number.
int32_t odori_choose_keys(const odori_channel *channel, const double *frames, float tolerance,
                          const uint8_t *halvings, int32_t *kept);

// Moves those keys to the front of `values`, and gives the channel times of its own.
void odori_keep_keys(Arena *arena, odori_channel *channel, const int32_t *kept, int32_t count);

// The value at `seconds`, between any two keys.
void odori_between_keys(const odori_channel *channel, int32_t from, int32_t to, float seconds,
                        float *values);

#endif
