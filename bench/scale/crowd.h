// A model and a dance whose size can be turned up: so many like figures, side by side.
#ifndef ODORI_BENCH_CROWD_H
#define ODORI_BENCH_CROWD_H

#include <stdbool.h>

// One figure is a usual model and motion: 40,000 vertices, 25 materials, 400 bones, 4 IK chains,
// 100 morphs, 151 rigid bodies, and 40,000 keys over 3,000 frames. The memory is not given back.
bool write_crowd(int figure_count, const char *model_path, const char *motion_path);

#endif
