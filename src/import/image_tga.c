// TGA with 24 or 32 bits a pixel, raw or in runs.
#include "import/image.h"
#include "import/image_rows.h"

enum { NOTE_SIZE_AT, HAS_PALETTE_AT, TYPE_AT, COLOR_COUNT_AT = 5, COLOR_BITS_AT = 7 };
enum { BITS_AT = 16, FLAGS_AT, HEADER_SIZE };
enum { TRUE_COLOR = 2, IN_RUNS = 8, TOP_FIRST = 0x20, REPEATS = 0x80 };

static size_t bytes_for(odori_bytes file, size_t bits_at) {
    return (number_at(file, bits_at, 1) + 7) / 8;
}

static size_t start_of_pixels(odori_bytes file) {
    size_t palette_size = number_at(file, COLOR_COUNT_AT, 2) * bytes_for(file, COLOR_BITS_AT);
    return HEADER_SIZE + number_at(file, NOTE_SIZE_AT, 1) +
           (number_at(file, HAS_PALETTE_AT, 1) ? palette_size : 0);
}

// Returns whether the file has `left` pixels. They go to `out` unless that is NULL.
static bool unpack_runs(odori_bytes file, size_t left, uint8_t *out) {
    size_t size = bytes_for(file, BITS_AT);
    size_t at = start_of_pixels(file);
    while (left > 0 && at < file.size) {
        bool repeats = file.data[at] & REPEATS;
        size_t count = 1U + file.data[at++] % REPEATS;
        count = count < left ? count : left;
        size_t stored = repeats ? size : count * size;
        if (stored > file.size - at) {
            return false;
        }
        if (out) {
            memcpy(out, file.data + at, stored);
            for (size_t done = stored; done < count * size; done *= 2) {
                memcpy(out + done, out, 2 * done < count * size ? done : count * size - done);
            }
            out += count * size;
        }
        at += stored;
        left -= count;
    }
    return left == 0;
}

bool odori_is_tga_cut_short(odori_bytes file, ImageInfo info) {
    return number_at(file, TYPE_AT, 1) & IN_RUNS
               ? !unpack_runs(file, pixel_count(info), NULL)
               : start_of_pixels(file) + pixel_count(info) * bytes_for(file, BITS_AT) > file.size;
}

Raster odori_read_tga(Arena *arena, odori_bytes file, ImageInfo info) {
    uint32_t type = number_at(file, TYPE_AT, 1);
    size_t size = bytes_for(file, BITS_AT);
    if (type % IN_RUNS != TRUE_COLOR || size < 3) {
        return (Raster){0};
    }
    const uint8_t *pixels = file.data + start_of_pixels(file);
    if (type & IN_RUNS) {
        uint8_t *unpacked = odori_arena_take(arena, pixel_count(info), size);
        if (!unpacked || !unpack_runs(file, pixel_count(info), unpacked)) {
            return (Raster){0};
        }
        pixels = unpacked;
    }
    Raster raster = {info.width, info.height,        pixels,   (ptrdiff_t)size * info.width,
                     size,       .blue_first = true, size == 4};
    return number_at(file, FLAGS_AT, 1) & TOP_FIRST ? raster : upside_down(raster);
}
