// PNG's chunks, and the pixels of one that is 8-bit RGB or RGBA and not interlaced.
#include "base/lanes.h"
#include "import/image.h"
#include "import/image_rows.h"
#include "import/png.h"

#include <libdeflate.h>

enum { DEPTH_AT = 24, COLOR_AT, INTERLACE_AT = 28 };

typedef struct Chunk {
    const uint8_t *type; // NULL if the file has ended
    odori_bytes body;
} Chunk;

static Chunk next_chunk(odori_bytes file, size_t *at) {
    size_t size = big_endian_at(file, *at, 4);
    if (*at + PNG_CHUNK_FRAME > file.size || size > file.size - *at - PNG_CHUNK_FRAME) {
        return (Chunk){0};
    }
    const uint8_t *start = file.data + *at;
    *at += PNG_CHUNK_FRAME + size;
    return (Chunk){start + 4, {start + PNG_CHUNK_HEAD, size}};
}

static bool is_a(Chunk chunk, const char *type) {
    return chunk.type && memcmp(chunk.type, type, 4) == 0;
}

// A capital first letter marks a chunk that a decoder must understand.
static bool is_understood(Chunk chunk) {
    return chunk.type[0] >= 'a' || is_a(chunk, "IHDR") || is_a(chunk, "PLTE") ||
           is_a(chunk, "IDAT") || is_a(chunk, "IEND");
}

void odori_inspect_png(odori_bytes file, ImageInfo *info) {
    bool has_clear_color = false;
    bool has_data = false;
    Chunk chunk = {0};
    for (size_t at = PNG_SIGNATURE_SIZE; !is_a(chunk, "IEND");) {
        chunk = next_chunk(file, &at);
        if (!chunk.type || !is_understood(chunk) ||
            libdeflate_crc32(0, chunk.type, 4 + chunk.body.size) !=
                big_endian_at(file, at - 4, 4)) {
            return;
        }
        has_clear_color |= is_a(chunk, "tRNS");
        has_data |= is_a(chunk, "IDAT");
    }
    info->is_intact = has_data;
    info->may_have_alpha = has_clear_color || number_at(file, COLOR_AT, 1) & PNG_HAS_ALPHA;
}

// Returns their size in all. They go to `out` unless that is NULL.
static size_t join_data_chunks(odori_bytes file, uint8_t *out) {
    size_t size = 0;
    size_t at = PNG_SIGNATURE_SIZE;
    for (Chunk chunk; (chunk = next_chunk(file, &at)).type && !is_a(chunk, "IEND");) {
        if (is_a(chunk, "IDAT") && out) {
            memcpy(out + size, chunk.body.data, chunk.body.size);
        }
        size += is_a(chunk, "IDAT") ? chunk.body.size : 0;
    }
    return size;
}

static bool inflate_rows(Job *job, odori_bytes file, uint8_t *rows, size_t size) {
    Arena scratch = odori_arena(job);
    size_t packed_size = join_data_chunks(file, NULL);
    uint8_t *packed = NEW_UNSET(&scratch, uint8_t, packed_size);
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool done = packed && inflater &&
                libdeflate_zlib_decompress(inflater, packed, join_data_chunks(file, packed), rows,
                                           size, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    odori_arena_release(&scratch);
    return done;
}

// It is inlined for each filter and pixel size, so that the pixel on the left stays in registers.
INLINE void undo(int filter, uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                 size_t pixel_size) {
    int16_t left[4] = {0};
    int16_t corner[4] = {0};
    for (size_t at = 0; at < size; at += pixel_size) {
        UNROLLED
        for (size_t c = 0; c < pixel_size; c++) {
            int16_t up = above[at + c];
            int guess = filter == PNG_SUB       ? left[c]
                        : filter == PNG_UP      ? up
                        : filter == PNG_AVERAGE ? (left[c] + up) / 2
                                                : paeth(left[c], up, corner[c]);
            left[c] = row[at + c] = (uint8_t)(row[at + c] + guess);
            corner[c] = up;
        }
    }
}

// The filter's number is in the byte before the row. Returns false for an unknown one.
INLINE bool unfilter(uint8_t *row, const uint8_t *above, size_t size, size_t pixel_size) {
    if (row[-1] == PNG_SUB) {
        undo(PNG_SUB, row, above, size, pixel_size);
    } else if (row[-1] == PNG_UP) {
        undo(PNG_UP, row, above, size, 1);
    } else if (row[-1] == PNG_AVERAGE) {
        undo(PNG_AVERAGE, row, above, size, pixel_size);
    } else if (row[-1] == PNG_PAETH) {
        undo(PNG_PAETH, row, above, size, pixel_size);
    }
    return row[-1] <= PNG_PAETH;
}

Raster odori_read_png(Arena *arena, odori_bytes file, ImageInfo info) {
    uint32_t color = info.may_have_alpha ? PNG_RGB | PNG_HAS_ALPHA : PNG_RGB;
    if (!info.is_intact || number_at(file, DEPTH_AT, 1) != 8 ||
        number_at(file, COLOR_AT, 1) != color || number_at(file, INTERLACE_AT, 1) != 0) {
        return (Raster){0};
    }
    size_t pixel_size = info.may_have_alpha ? 4 : 3;
    size_t step = 1 + pixel_size * (size_t)info.width;
    uint8_t *blank = odori_arena_take(arena, (size_t)info.height + 1, step); // above the first row
    bool sound = blank && inflate_rows(arena->job, file, (uint8_t *)memset(blank, 0, step) + step,
                                       (size_t)info.height * step);
    for (size_t y = 1; sound && y <= (size_t)info.height; y++) {
        uint8_t *row = blank + y * step + 1;
        sound = pixel_size == 4 ? unfilter(row, row - step, step - 1, 4)
                                : unfilter(row, row - step, step - 1, 3);
    }
    return sound ? (Raster){info.width,      info.height, blank + step + 1,
                            (ptrdiff_t)step, pixel_size,  .has_alpha = info.may_have_alpha}
                 : (Raster){0};
}
