// Long lists of floats. jansson spells each through printf, which would take most of the time that
// a clip's JSON takes to make. stb_sprintf is several times as quick, and ignores the locale too.
#include "export/json.h"

#include <math.h>

#ifndef __clang_analyzer__ // its code is not ours to lint
#define STB_SPRINTF_STATIC
#define STB_SPRINTF_IMPLEMENTATION
#endif
#define STB_SPRINTF_NOUNALIGNED
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_sprintf.h>

void odori_json_write_floats(Writer *out, const float *values, int32_t count) {
    write_string(out, "[");
    for (int32_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            odori_fail(out->job, ODORI_ERROR_ARGUMENT, "JSON cannot hold NaN or infinity");
            return;
        }
        char text[32];
        int length = stbsp_snprintf(text, sizeof text, i > 0 ? ",%.9g" : "%.9g", (double)values[i]);
        write_bytes(out, text, (size_t)length);
        write_bytes(out, ".0", strpbrk(text, ".e") ? 0 : 2); // as jansson does, which keeps -0
    }
    write_string(out, "]");
}
