// Lists of frames as people type them: "0,7.5,10-20".
#ifndef ODORI_CLI_FRAMES_H
#define ODORI_CLI_FRAMES_H

#include <stdbool.h>

typedef struct FrameRange {
    double first, last;
    bool is_range; // else a single frame, which may be fractional
} FrameRange;

// Reads one item and the comma after it, and moves `*text` on. Returns false for nonsense.
bool read_frame_range(const char **text, FrameRange *range);

#endif
