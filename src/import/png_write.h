// Pixels to PNG bytes. Bands of rows are packed side by side on the host's pool, which no PNG
// library offers. The bands depend on the image alone, so the bytes do too.
#ifndef ODORI_IMPORT_PNG_WRITE_H
#define ODORI_IMPORT_PNG_WRITE_H

#include "asset/raster.h"
#include "base/arena.h"

// Alpha is left out if every pixel is opaque. `data` is NULL if the arena's job has failed.
odori_bytes odori_encode_raster(Arena *arena, Raster raster);

// The same, from RGBA rows that start at the top.
odori_bytes odori_encode_png(Arena *arena, const uint8_t *rgba, int32_t width, int32_t height);

#endif
