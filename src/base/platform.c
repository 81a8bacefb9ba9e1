#include "base/platform.h"

const char *odori_version(void) {
    return ODORI_VERSION;
}

int32_t odori_simd_lanes(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
        return 16;
    }
    if (__builtin_cpu_supports("avx2")) {
        return 8;
    }
#endif
    return 4;
}

int32_t odori_choose_lanes(Job *job, int32_t wanted) {
    int32_t widest = odori_simd_lanes();
    if (wanted == 0) {
        return widest;
    }
    if ((wanted != 4 && wanted != 8 && wanted != 16) || wanted > widest) {
        odori_fail(job, ODORI_ERROR_ARGUMENT,
                   "cannot run %d SIMD lanes; this CPU runs powers of two from 4 to %d", wanted,
                   widest);
        return widest;
    }
    return wanted;
}
