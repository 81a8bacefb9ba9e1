#include "import/png_write.h"

#include <libdeflate.h>

#include <string.h>

enum {
    COMPRESSION_LEVEL = 3, // higher levels take four times as long for a few percent
    FILTER_UP = 2,
    COLOR_RGB = 2,
    COLOR_RGBA = 6,
    CHUNK_HEAD = 8,
    CHUNK_TAIL = 4,
    HEADER_SIZE = 13,
};

static void put_big_endian(uint8_t *out, size_t value) {
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

// Frames `size` bytes that already lie in their place. Returns where the next chunk starts.
static uint8_t *finish_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    return chunk + CHUNK_HEAD + size + CHUNK_TAIL;
}

static void filter_row(const uint8_t *row, const uint8_t *above, size_t width, size_t channels,
                       uint8_t *out) {
    *out++ = FILTER_UP;
    for (size_t x = 0; x < width; x++) {
        for (size_t channel = 0; channel < 4; channel++) { // a spare alpha is overwritten next
            out[x * channels + channel] = (uint8_t)(row[4 * x + channel] - above[4 * x + channel]);
        }
    }
}

odori_bytes odori_encode_png(Arena *arena, const uint8_t *rgba, int32_t width, int32_t height) {
    size_t columns = (size_t)width;
    size_t rows = (size_t)height;
    uint8_t alphas = 0xFF;
    for (size_t i = 0; i < columns * rows; i++) {
        alphas &= rgba[4 * i + 3];
    }
    size_t channels = alphas == 0xFF ? 3 : 4;
    size_t row_size = 1 + channels * columns;
    size_t bound = libdeflate_zlib_compress_bound(NULL, row_size * rows);

    Arena scratch = odori_arena(arena->job);
    const uint8_t *blank_row = NEW(&scratch, uint8_t, 4 * columns);
    uint8_t *filtered = NEW_UNSET(&scratch, uint8_t, row_size * rows + 1);
    uint8_t *file = NEW_UNSET(&scratch, uint8_t, bound + 64);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    odori_bytes png = {0};
    if (!compressor) {
        odori_fail(arena->job, ODORI_ERROR_MEMORY, "out of memory");
    } else if (file) {
        for (size_t y = 0; y < rows; y++) {
            const uint8_t *row = rgba + 4 * columns * y;
            filter_row(row, y > 0 ? row - 4 * columns : blank_row, columns, channels,
                       filtered + row_size * y);
        }
        static const uint8_t signature[] = {0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
        uint8_t *next = (uint8_t *)memcpy(file, signature, sizeof signature) + sizeof signature;
        uint8_t header[HEADER_SIZE] = {[8] = 8, channels == 3 ? COLOR_RGB : COLOR_RGBA};
        put_big_endian(header, columns);
        put_big_endian(header + 4, rows);
        memcpy(next + CHUNK_HEAD, header, sizeof header);
        next = finish_chunk(next, "IHDR", sizeof header);
        next = finish_chunk(next, "IDAT",
                            libdeflate_zlib_compress(compressor, filtered, row_size * rows,
                                                     next + CHUNK_HEAD, bound));
        png.size = (size_t)(finish_chunk(next, "IEND", 0) - file);
        png.data = COPY(arena, uint8_t, file, png.size);
    }
    libdeflate_free_compressor(compressor);
    odori_arena_release(&scratch);
    return png;
}
