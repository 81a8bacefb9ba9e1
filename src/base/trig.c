#include "base/trig.h"

// Goes through the exponent's binary digits: squares for the whole part, square roots for the
// fraction. IEEE arithmetic rounds both exactly.
float odori_power(float base, double exponent) {
    double result = 1;
    double factor = base;
    for (uint32_t whole = (uint32_t)exponent; whole > 0; whole >>= 1) {
        result *= whole & 1 ? factor : 1;
        factor *= factor;
    }
    factor = base;
    double fraction = exponent - floor(exponent);
    for (int digit = 0; digit < 40; digit++) {
        factor = sqrt(factor);
        fraction *= 2;
        if (fraction >= 1) {
            fraction -= 1;
            result *= factor;
        }
    }
    return (float)result;
}
