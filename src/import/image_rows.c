#include "import/image_rows.h"

#include "base/lanes.h"

INLINE void copy_pixel(const Raster *raster, const uint8_t *in, size_t from, size_t to,
                       uint8_t *out) {
    uint32_t pixel = 0;
    memcpy(&pixel, in, from);
    uint32_t swapped = (pixel & 0xFF00FF00) | (pixel >> 16 & 0xFF) | (pixel & 0xFF) << 16;
    pixel = (raster->blue_first ? swapped : pixel) | (raster->has_alpha ? 0 : 0xFF000000);
    memcpy(out, &pixel, to);
}

// It is inlined for each pair of sizes. All but the last pixel can move as whole words.
INLINE void copy_pixels(Raster raster, const uint8_t *row, size_t from, size_t to, uint8_t *out) {
    size_t last = (size_t)raster.width - 1;
    for (size_t x = 0; x < last; x++) {
        copy_pixel(&raster, row + from * x, 4, 4, out + to * x);
    }
    copy_pixel(&raster, row + from * last, from, to, out + to * last);
}

void odori_copy_row(const Raster *raster, int32_t y, size_t channels, uint8_t *out) {
    const uint8_t *row = raster_row(raster, y);
    if (raster->pixel_size == 3 && channels == 3) {
        copy_pixels(*raster, row, 3, 3, out);
    } else if (raster->pixel_size == 3) {
        copy_pixels(*raster, row, 3, 4, out);
    } else if (channels == 3) {
        copy_pixels(*raster, row, 4, 3, out);
    } else {
        copy_pixels(*raster, row, 4, 4, out);
    }
}

bool odori_is_all_alpha(const Raster *raster, uint8_t alpha) {
    uint32_t differences = 0;
    for (int32_t y = 0; y < raster->height && differences == 0; y++) {
        const uint8_t *row = raster_row(raster, y);
        for (size_t x = 0; x < (size_t)raster->width; x++) {
            uint32_t pixel;
            memcpy(&pixel, row + 4 * x, 4);
            differences |= pixel >> 24 ^ alpha;
        }
    }
    return differences == 0;
}
