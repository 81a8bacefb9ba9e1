// After the Paeth filter, coding only runs packs textures as well as a search for matches does.
// zlib does that, since libdeflate cannot end a band so that another may follow it.
#include "import/png_write.h"

#include "base/vector.h"
#include "import/png.h"

#include <libdeflate.h>
#include <zlib.h>

#include <string.h>

enum { BAND_BYTES = 256 << 10, HEADER_SIZE = 13, STREAM_HEAD = 2, STREAM_TAIL = 4 };
enum { RAW_DEFLATE = -15, MEMORY_LEVEL = 8 };

// Started afresh this often, zlib never has to slide its window, which would take a third longer.
enum { PIECE_BYTES = 60 << 10, FLUSH_BYTES = 16 };

typedef struct Band {
    uint8_t *packed;
    size_t size, packed_size; // the latter is 0 if memory ran out
    uint32_t checksum;
} Band;

typedef struct Packer {
    const Job *job;
    odori_pixels pixels;
    size_t channels, row_size; // without the filter's number
    int32_t band_rows, band_count;
    size_t band_room;
    Band *bands;
} Packer;

static void *take_for_zlib(void *arena, unsigned count, unsigned size) {
    return odori_arena_take(arena, count, size);
}

static void leave_to_arena(void *arena, void *memory) {
    (void)arena, (void)memory;
}

// Whichever of the three is nearest to left + above - corner, in a form that needs no branches.
static int16_t paeth(int16_t left, int16_t above, int16_t corner) {
    int16_t low = (int16_t)(left < above ? left : above);
    int16_t high = (int16_t)(left < above ? above : left);
    int16_t pivot = (int16_t)(3 * corner - above - left);
    int16_t other = (int16_t)(high <= pivot ? low : corner);
    return (int16_t)(pivot <= low ? high : other);
}

// May write one byte more than the row.
static void copy_row(const Packer *packer, int32_t y, uint8_t *out) {
    size_t width = (size_t)packer->pixels.width;
    const uint8_t *row = packer->pixels.rgba + 4 * width * (size_t)y;
    if (packer->channels == 4) {
        memcpy(out, row, 4 * width);
        return;
    }
    for (size_t x = 0; x < width; x++) {
        memcpy(out + 3 * x, row + 4 * x, 4);
    }
}

// Both rows have a blank pixel before them.
static void filter_row(const Packer *packer, const uint8_t *row, const uint8_t *above,
                       uint8_t *restrict out) {
    const uint8_t *left = row - packer->channels;
    const uint8_t *corner = above - packer->channels;
    *out++ = PNG_PAETH;
    for (size_t i = 0, size = packer->row_size; i < size; i++) {
        out[i] = (uint8_t)(row[i] - paeth(left[i], above[i], corner[i]));
    }
}

// Returns NULL if the job has failed.
static uint8_t *filter_rows(Arena *arena, const Packer *packer, int32_t first, int32_t count) {
    size_t step = packer->channels + packer->row_size + 1;
    uint8_t *pair = NEW(arena, uint8_t, 2 * step);
    uint8_t *filtered = odori_arena_take(arena, (size_t)count, 1 + packer->row_size);
    for (int32_t y = first > 0 ? first - 1 : 0; filtered && y < first + count; y++) {
        uint8_t *row = pair + packer->channels + (y % 2 ? step : 0);
        copy_row(packer, y, row);
        if (y >= first) {
            filter_row(packer, row, y % 2 ? row - step : row + step,
                       filtered + (size_t)(y - first) * (1 + packer->row_size));
        }
    }
    return filtered;
}

static void pack_band(void *context, int32_t index) {
    const Packer *packer = context;
    Band *band = &packer->bands[index];
    Job job;
    odori_job_begin(&job, &packer->job->host, NULL);
    Arena scratch = odori_arena(&job);
    bool is_last = index + 1 == packer->band_count;
    int32_t first = index * packer->band_rows;
    int32_t count = is_last ? packer->pixels.height - first : packer->band_rows;
    band->size = (size_t)count * (1 + packer->row_size);
    uint8_t *filtered = filter_rows(&scratch, packer, first, count);
    z_stream stream = {.next_in = filtered,
                       .next_out = band->packed,
                       .avail_out = (uInt)packer->band_room,
                       .zalloc = take_for_zlib,
                       .zfree = leave_to_arena,
                       .opaque = &scratch};
    if (filtered &&
        deflateInit2(&stream, 1, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL, Z_RLE) == Z_OK) {
        for (size_t left = band->size; left > 0;) {
            stream.avail_in = (uInt)(left < PIECE_BYTES ? left : PIECE_BYTES);
            left -= stream.avail_in;
            deflate(&stream, is_last && left == 0 ? Z_FINISH : Z_FULL_FLUSH);
        }
        band->packed_size = stream.total_out;
        band->checksum = libdeflate_adler32(1, filtered, band->size);
    }
    odori_arena_release(&scratch);
}

static void put_big_endian(uint8_t *out, size_t value) {
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(value >> (24 - 8 * i));
    }
}

// Frames `size` bytes that already lie in their place. Returns where the next chunk starts.
static uint8_t *finish_chunk(uint8_t *chunk, const char type[4], size_t size) {
    put_big_endian(chunk, size);
    memcpy(chunk + 4, type, 4);
    put_big_endian(chunk + PNG_CHUNK_HEAD + size, libdeflate_crc32(0, chunk + 4, 4 + size));
    return chunk + PNG_CHUNK_FRAME + size;
}

static uint8_t *put_header(const Packer *packer, uint8_t *chunk) {
    uint8_t header[HEADER_SIZE] = {[8] = 8, PNG_RGB | (packer->channels == 4 ? PNG_HAS_ALPHA : 0)};
    put_big_endian(header, (size_t)packer->pixels.width);
    put_big_endian(header + 4, (size_t)packer->pixels.height);
    memcpy(chunk + PNG_CHUNK_HEAD, header, sizeof header);
    return finish_chunk(chunk, "IHDR", sizeof header);
}

static void join_bands(const Packer *packer, uint8_t *out) {
    *out++ = 0x78; // deflate, at its fastest
    *out++ = 0x01;
    uLong checksum = 1;
    for (const Band *band = packer->bands; band < packer->bands + packer->band_count; band++) {
        out = (uint8_t *)memcpy(out, band->packed, band->packed_size) + band->packed_size;
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->size);
    }
    put_big_endian(out, checksum);
}

static odori_bytes assemble(Arena *arena, const Packer *packer) {
    size_t data_size = STREAM_HEAD + STREAM_TAIL;
    for (int32_t i = 0; i < packer->band_count; i++) {
        data_size += packer->bands[i].packed_size;
        if (packer->bands[i].packed_size == 0) {
            odori_fail(arena->job, ODORI_ERROR_MEMORY, "out of memory");
        }
    }
    size_t size = PNG_SIGNATURE_SIZE + 3 * PNG_CHUNK_FRAME + HEADER_SIZE + data_size;
    uint8_t *file = NEW_UNSET(arena, uint8_t, size);
    if (!file) {
        return (odori_bytes){0};
    }
    static const uint8_t signature[] = PNG_SIGNATURE;
    memcpy(file, signature, PNG_SIGNATURE_SIZE);
    uint8_t *data_chunk = put_header(packer, file + PNG_SIGNATURE_SIZE);
    join_bands(packer, data_chunk + PNG_CHUNK_HEAD);
    finish_chunk(finish_chunk(data_chunk, "IDAT", data_size), "IEND", 0);
    return (odori_bytes){file, size};
}

bool odori_is_opaque(odori_pixels pixels) {
    uint32_t all = UINT32_MAX;
    for (size_t y = 0; y < (size_t)pixels.height && all >> 24 == 255; y++) {
        for (size_t x = 0; x < (size_t)pixels.width; x++) {
            uint32_t pixel;
            memcpy(&pixel, pixels.rgba + 4 * (y * (size_t)pixels.width + x), sizeof pixel);
            all &= pixel;
        }
    }
    return all >> 24 == 255;
}

odori_bytes odori_encode_png(Arena *arena, odori_pixels pixels) {
    Packer packer = {arena->job, pixels, .channels = odori_is_opaque(pixels) ? 3 : 4};
    packer.row_size = packer.channels * (size_t)pixels.width;
    int32_t fitting_rows = (int32_t)(BAND_BYTES / (1 + packer.row_size));
    packer.band_rows = max_int(min_int(fitting_rows + 1, pixels.height), 1);
    packer.band_count = (pixels.height - 1) / packer.band_rows + 1;
    size_t band_size = (size_t)packer.band_rows * (1 + packer.row_size);
    packer.band_room =
        deflateBound(NULL, (uLong)band_size) + FLUSH_BYTES * (1 + band_size / PIECE_BYTES);
    Arena scratch = odori_arena(arena->job);
    packer.bands = NEW(&scratch, Band, packer.band_count);
    uint8_t *room = odori_arena_take(&scratch, (size_t)packer.band_count, packer.band_room);
    odori_bytes png = {0};
    if (room) {
        for (int32_t i = 0; i < packer.band_count; i++) {
            packer.bands[i].packed = room + (size_t)i * packer.band_room;
        }
        odori_run_tasks(arena->job, pack_band, &packer, packer.band_count);
        png = assemble(arena, &packer);
    }
    odori_arena_release(&scratch);
    return png;
}
