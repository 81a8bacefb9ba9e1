// Pixels to PNG bytes. Bands of rows are packed side by side on the host's pool, which no PNG
// library offers. The bands depend on the image alone, so the bytes do too.
#ifndef ODORI_IMPORT_PNG_WRITE_H
#define ODORI_IMPORT_PNG_WRITE_H

#include "base/arena.h"

#include <odori/material.h>

bool odori_is_opaque(odori_pixels pixels);

// Alpha is left out if every pixel is opaque. `data` is NULL if the arena's job has failed.
odori_bytes odori_encode_png(Arena *arena, odori_pixels pixels);

#endif
