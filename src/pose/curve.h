// Finding the keys around a frame, and easing between them as MMD does.
#ifndef ODORI_POSE_CURVE_H
#define ODORI_POSE_CURVE_H

#include "base/vector.h"

#include <odori/motion.h>

// Every kind of key starts with its frame.
INLINE uint32_t key_frame(const void *keys, size_t size, int32_t index) {
    uint32_t frame;
    memcpy(&frame, (const char *)keys + (size_t)index * size, sizeof frame);
    return frame;
}

// The number of keys at or before `frame`. It is quickest if that is `guess`, or one more.
INLINE int32_t count_keys_until(const void *keys, size_t size, int32_t count, double frame,
                                int32_t guess) {
    int32_t low = 0;
    int32_t high = count;
    if (guess == 0 || key_frame(keys, size, guess - 1) <= frame) {
        low = guess;
        for (int tries = 0; tries < 2 && low < count; tries++, low++) {
            if (key_frame(keys, size, low) > frame) {
                return low;
            }
        }
    }
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        bool reached = key_frame(keys, size, middle) <= frame;
        low = reached ? middle + 1 : low;
        high = reached ? high : middle;
    }
    return low;
}

#define KEYS_UNTIL(keys, count, frame, guess)                                                      \
    count_keys_until(keys, sizeof *(keys), count, frame, guess)

INLINE float fraction_between(double frame, uint32_t from, uint32_t to) {
    return (float)((frame - from) / (to - from));
}

// Four Béziers from 0 to 1, as the coefficients of their polynomials.
typedef struct Cubic {
    Wide linear, square, cubic;
} Cubic;

INLINE Cubic cubic_through(Wide first, Wide second) {
    Wide linear = 3.0f * first;
    return (Cubic){linear, 3.0f * second - 6.0f * first, (1.0f + linear) - 3.0f * second};
}

INLINE Wide cubic_at(const Cubic *curve, Wide u) {
    return (curve->cubic * u + curve->square) * (u * u) + curve->linear * u;
}

// Four curves side by side.
typedef struct Easing {
    Cubic x, y;
    Mask straight;
} Easing;

INLINE Easing easing_of(const odori_curve curves[4]) {
    Mask bytes;
    memcpy(&bytes, curves, sizeof bytes);
    Wide handles[4];
    for (int i = 0; i < 4; i++) {
        // Some programs write handles past 127, which would make the curve double back.
        handles[i] = wide_min(__builtin_convertvector(bytes >> 8 * i & 0xFF, Wide) / 127, splat(1));
    }
    return (Easing){cubic_through(handles[0], handles[2]), cubic_through(handles[1], handles[3]),
                    (handles[0] == handles[1]) & (handles[2] == handles[3])};
}

enum { MOST_EASINGS = 16 };

// Takes each share of a span's time to the shares of its change. MMD halves the interval 12 times
// and stops there; solving exactly would put its camera 0.026 units off. Each halving waits for the
// last, so several easings take turns.
INLINE void ease(const Easing *const *easings, Wide *shares, int count) {
    Wide places[MOST_EASINGS];
    for (int i = 0; i < count; i++) {
        places[i] = splat(0.5f);
    }
    Wide step = splat(0.25f);
    for (int halving = 0; halving < 12; halving++, step *= 0.5f) {
        for (int i = 0; i < count; i++) {
            Wide x = cubic_at(&easings[i]->x, places[i]);
            places[i] = (places[i] + keep_if(x < shares[i], step)) - keep_if(x > shares[i], step);
        }
    }
    for (int i = 0; i < count; i++) {
        shares[i] = pick(easings[i]->straight, shares[i], cubic_at(&easings[i]->y, places[i]));
    }
}

#endif
