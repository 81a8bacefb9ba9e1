// What this build can do on this CPU.
#ifndef ODORI_BASE_PLATFORM_H
#define ODORI_BASE_PLATFORM_H

#include "base/job.h"

// The SIMD width to use when a caller asks for `wanted`, where 0 means the widest. Fails the job
// if the CPU cannot run it.
int32_t odori_choose_lanes(Job *job, int32_t wanted);

#endif
