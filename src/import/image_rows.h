// Work on a raster's rows that the readers and the PNG writer share.
#ifndef ODORI_IMPORT_IMAGE_ROWS_H
#define ODORI_IMPORT_IMAGE_ROWS_H

#include "asset/raster.h"

// Writes row `y` as RGB or RGBA, for `channels` of 3 or 4.
void odori_copy_row(const Raster *raster, int32_t y, size_t channels, uint8_t *out);

// Whether every pixel's fourth byte has this value.
bool odori_is_all_alpha(const Raster *raster, uint8_t alpha);

static inline Raster without_needless_alpha(Raster raster) {
    raster.has_alpha = raster.has_alpha && !odori_is_all_alpha(&raster, 255);
    return raster;
}

static inline Raster upside_down(Raster raster) {
    raster.top = raster_row(&raster, raster.height - 1);
    raster.row_step = -raster.row_step;
    return raster;
}

// PNG's Paeth predictor: whichever of the three is nearest to left + above - corner. In this form
// it compiles without branches.
static inline int16_t paeth(int16_t left, int16_t above, int16_t corner) {
    int16_t low = (int16_t)(left < above ? left : above);
    int16_t high = (int16_t)(left < above ? above : left);
    int16_t pivot = (int16_t)(3 * corner - above - left);
    int16_t other = (int16_t)(high <= pivot ? low : corner);
    return (int16_t)(pivot <= low ? high : other);
}

#endif
