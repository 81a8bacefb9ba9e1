// What a PNG's chunks tell without decoding it.
#include "import/image.h"
#include "import/png.h"

#include <libdeflate.h>

enum { COLOR_AT = 25 };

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
