#include "frames.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool read_frame(const char **text, double *frame) {
    const char *start = *text + strspn(*text, " ");
    char *end = NULL;
    *frame = strtod(start, &end);
    *text = end + strspn(end, " ");
    return end > start && strspn(start, "0123456789.") == (size_t)(end - start) &&
           *frame <= UINT32_MAX;
}

bool read_frame_range(const char **text, FrameRange *range) {
    if (!read_frame(text, &range->first)) {
        return false;
    }
    range->last = range->first;
    range->is_range = **text == '-';
    *text += range->is_range;
    if (range->is_range && (!read_frame(text, &range->last) || range->last < range->first)) {
        return false;
    }
    bool has_comma = **text == ',';
    *text += has_comma;
    return has_comma || **text == '\0';
}
