// Floats as text with nine digits, spelled as jansson spells them. Its way, through printf, would
// take most of the time that a clip's JSON takes to make, so it gets only the hard cases.
#include "export/json.h"

#include <math.h>

enum { DIGITS = 9, ROOM = 32 };

// Each is exact.
static const double powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                       1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                       1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// `size` rounds to digits * 10^(exponent - 8).
typedef struct Decimal {
    uint32_t digits; // nine, or 0 if there is no quick answer
    int exponent;
} Decimal;

static Decimal to_decimal(float size) {
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    // 1233 / 4096 is log10(2), so this is the exponent or one more.
    int exponent = ((int)(bits >> 23) - 127 + 4096) * 1233 / 4096 - 1233 + 1;
    if (exponent < -13 || exponent > DIGITS - 1) {
        return (Decimal){0};
    }
    exponent -= (double)size * powers_of_ten[DIGITS - 1 - exponent] < 1e8;
    double scaled = (double)size * powers_of_ten[DIGITS - 1 - exponent];
    uint32_t digits = (uint32_t)(scaled + 0.5);
    // The product is off by 1e-7 at most, which matters only beside a half.
    bool is_sure = fabs(scaled - digits) < 0.49999 && digits >= 100000000 && digits < 1000000000;
    return (Decimal){is_sure ? digits : 0, exponent};
}

// Eight digits as numbers from 0 to 9, the first in the lowest byte. Each step halves all parts.
static uint64_t spread_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 5243 >> 19) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

// Returns the end of the text, and may write past it.
static char *spell(Decimal decimal, char *out) {
    uint64_t rest = spread_digits(decimal.digits % 100000000);
    int count = rest == 0 ? 1 : DIGITS - __builtin_clzll(rest) / 8; // without final zeros
    char first = (char)('0' + decimal.digits / 100000000);
    uint64_t text = rest + 0x3030303030303030;
    int exponent = decimal.exponent;
    if (exponent < 0 && exponent >= -4) {
        memcpy(out, "0.00000", 8);
        out += 1 - exponent;
        out[0] = first;
        memcpy(out + 1, &text, 8);
        return out + count;
    }
    int whole = exponent < 0 ? 1 : exponent + 1; // digits before the point
    uint64_t fraction = whole < DIGITS ? text >> 8 * (whole - 1) : '0';
    out[0] = first;
    memcpy(out + 1, &text, 8);
    out[whole] = '.';
    memcpy(out + whole + 1, &fraction, 8);
    if (exponent >= 0) {
        return out + (count > whole ? count + 1 : whole + 2);
    }
    out += count > 1 ? count + 1 : 1;
    *out++ = 'e';
    *out++ = '-';
    if (exponent <= -10) {
        *out++ = '1';
    }
    *out++ = (char)('0' + -exponent % 10);
    return out;
}

void odori_json_write_floats(Writer *out, const float *values, int32_t count) {
    char text[4096];
    char *next = text;
    *next++ = '[';
    for (int32_t i = 0; i < count; i++) {
        Decimal decimal = to_decimal(fabsf(values[i]));
        bool is_hard = decimal.digits == 0 && values[i] != 0;
        *next = ',';
        next += i > 0;
        if (is_hard || next > text + sizeof text - ROOM) {
            write_bytes(out, text, (size_t)(next - text));
            next = text;
        }
        if (is_hard) {
            odori_json_write(out, json_real((double)values[i]));
            continue;
        }
        *next = '-';
        next = spell(decimal, next + (signbit(values[i]) != 0));
    }
    *next++ = ']';
    write_bytes(out, text, (size_t)(next - text));
}
