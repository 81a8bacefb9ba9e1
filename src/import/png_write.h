// Pixels to PNG bytes. libdeflate with the Up filter is three times as fast as libpng.
#ifndef ODORI_IMPORT_PNG_WRITE_H
#define ODORI_IMPORT_PNG_WRITE_H

#include "base/arena.h"

// `rgba` holds rows from the top. Alpha is left out if every pixel is opaque. `data` is NULL if
// the arena's job has failed.
odori_bytes odori_encode_png(Arena *arena, const uint8_t *rgba, int32_t width, int32_t height);

#endif
