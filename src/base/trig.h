// Trigonometry from basic arithmetic. C libraries round these functions differently, which
// physics would blow up into different dances. Errors stay under 3e-7.
#ifndef ODORI_BASE_TRIG_H
#define ODORI_BASE_TRIG_H

#include "base/lanes.h"

#define PI 3.14159265358979323846f

typedef struct WideSinCos {
    Wide sin, cos;
} WideSinCos;

typedef struct SinCos {
    float sin, cos;
} SinCos;

// Accurate for hundreds of turns, and finite for any input.
INLINE WideSinCos wide_sincos(Wide angle) {
    angle = wide_clamp(angle, splat(-1e5f), splat(1e5f));
    // Adding 1.5 * 2^23 rounds to a whole number and leaves it in the low bits.
    Wide shifted = angle * (2 / PI) + 12582912.0f;
    Mask quarter = (Mask)shifted;
    Wide turns = shifted - 12582912.0f;
    // pi / 2 in three parts, the first two short enough that their products are exact.
    Wide x = ((angle - turns * 1.5703125f) - turns * 4.837512969970703125e-4f) -
             turns * 7.54978995489188e-8f;
    Wide x2 = x * x;
    Wide x4 = x2 * x2;
    Wide sin = x + x * x2 * ((-1.6666654611e-1f + 8.3321608736e-3f * x2) - 1.9515295891e-4f * x4);
    Wide cos =
        (1.0f - 0.5f * x2) + x4 * ((4.166664568e-2f - 1.388731625e-3f * x2) + 2.443315712e-5f * x4);
    Mask odd = (quarter & 1) != 0;
    return (WideSinCos){negate_if((quarter & 2) != 0, pick(odd, cos, sin)),
                        negate_if((((quarter & 3) + 1) & 2) != 0, pick(odd, sin, cos))};
}

// Zero at the origin.
INLINE Wide wide_atan2(Wide y, Wide x) {
    Wide rise = wide_abs(y);
    Wide run = wide_abs(x);
    Wide small = wide_min(rise, run);
    Wide large = wide_max(wide_max(rise, run), splat(1e-37f));
    Mask past_eighth = small > 0.41421356f * large; // then measure from the diagonal
    Wide t = (small - keep_if(past_eighth, large)) / (large + keep_if(past_eighth, small));
    Wide t2 = t * t;
    Wide series = (-3.33329491539e-1f + 1.99777106478e-1f * t2) +
                  (t2 * t2) * (-1.38776856032e-1f + 8.05374449538e-2f * t2);
    Wide angle = (t + keep_if(past_eighth, splat(PI / 4))) + (t * t2) * series;
    angle = pick(rise > run, PI / 2 - angle, angle);
    angle = pick(x < 0, PI - angle, angle);
    return negate_if(y < 0, angle);
}

// Input past +-1 counts as +-1.
INLINE Wide wide_asin(Wide sine) {
    return wide_atan2(sine, wide_sqrt(wide_max((1.0f - sine) * (1.0f + sine), splat(0))));
}

INLINE SinCos sin_cos(float angle) {
    WideSinCos result = wide_sincos(splat(angle));
    return (SinCos){result.sin[0], result.cos[0]};
}

INLINE float arc_tan2(float y, float x) {
    return wide_atan2(splat(y), splat(x))[0];
}

INLINE float arc_sin(float sine) {
    return wide_asin(splat(sine))[0];
}

// base^exponent for a base of at least 0 and a positive exponent, likewise the same everywhere.
float odori_power(float base, double exponent);

#endif
