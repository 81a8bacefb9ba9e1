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

// Four curves side by side, their handles scaled to 0..1.
typedef struct Easing {
    Wide x1, y1, x2, y2;
} Easing;

INLINE Easing easing_of(const odori_curve curves[4]) {
    Mask bytes;
    memcpy(&bytes, curves, sizeof bytes);
    Wide handles[4];
    for (int i = 0; i < 4; i++) {
        // Some programs write handles past 127, which would make the curve double back.
        handles[i] = wide_min(__builtin_convertvector(bytes >> 8 * i & 0xFF, Wide) / 127, splat(1));
    }
    return (Easing){handles[0], handles[1], handles[2], handles[3]};
}

INLINE Wide bezier(Wide u, Wide first, Wide second) {
    Wide linear = 3.0f * first;
    Wide square = 3.0f * second - 6.0f * first;
    Wide cubic = (1.0f + linear) - 3.0f * second;
    return (cubic * u + square) * (u * u) + linear * u;
}

// MMD halves the interval 12 times and stops there. Solving exactly would put its camera 0.026
// units off.
INLINE Wide ease(const Easing *easing, float t) {
    Mask straight = (easing->x1 == easing->y1) & (easing->x2 == easing->y2);
    if (mask_bits(straight) == 0xF) {
        return splat(t);
    }
    Wide u = splat(0.5f);
    float step = 0.25f;
    UNROLLED
    for (int halving = 0; halving < 12; halving++) {
        Wide x = bezier(u, easing->x1, easing->x2);
        u = (u + keep_if(x < t, splat(step))) - keep_if(x > t, splat(step));
        step *= 0.5f;
    }
    return pick(straight, splat(t), bezier(u, easing->y1, easing->y2));
}

#endif
