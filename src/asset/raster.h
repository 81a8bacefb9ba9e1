// Pixels wherever they lie, which may be inside their file, so that large images need no copy.
#ifndef ODORI_ASSET_RASTER_H
#define ODORI_ASSET_RASTER_H

#include "base/job.h"

#include <odori/material.h>

#include <stddef.h>

typedef struct Raster {
    int32_t width, height;
    const uint8_t *top; // the top row; NULL if there are no pixels
    ptrdiff_t row_step; // in bytes; negative if the rows are stored from the bottom up
    size_t pixel_size;  // 3 or 4 bytes
    bool blue_first;
    bool has_alpha; // in the fourth byte; if not, it is opaque whatever that byte holds
} Raster;

static inline Raster raster_of(odori_pixels pixels) {
    return (Raster){pixels.width,     pixels.height, pixels.rgba, 4 * (ptrdiff_t)pixels.width, 4,
                    .has_alpha = true};
}

static inline const uint8_t *raster_row(const Raster *raster, int64_t y) {
    return raster->top + (ptrdiff_t)y * raster->row_step;
}

// As odori_measure_coverage(), for a texture that has alpha.
odori_coverage odori_raster_coverage(Job *job, const odori_model *model, int32_t material,
                                     const Raster *texture);

#endif
