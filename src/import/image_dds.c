// The top level of a DDS file: BC1 to BC3 (DXT1 to DXT5), or plain pixels with channel masks.
#include "import/image.h"

enum {
    FORMAT_FLAGS_AT = 80,
    FOURCC_AT = 84,
    BITS_AT = 88,
    MASKS_AT = 92,
    HEADER_SIZE = 128,
    DX10_HEADER_SIZE = 20
};
enum { HAS_ALPHA = 0x1, HAS_FOURCC = 0x4, HAS_RGB = 0x40 };

typedef enum Codec { PLAIN, BC1, BC2, BC3, UNKNOWN } Codec;

typedef uint8_t Tile[16][4];

static uint64_t bits_at(const uint8_t *bytes, size_t count) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, count);
    return bits;
}

// Scales the bits under a mask to 0..255.
static uint8_t channel_of(uint32_t pixel, uint32_t mask) {
    return (uint8_t)(mask ? ((uint64_t)(pixel & mask) * 255 + mask / 2) / mask : 255);
}

static void decode_colors(const uint8_t *block, bool may_cut_out, Tile tile) {
    static const uint32_t masks[3] = {0xF800, 0x07E0, 0x001F};
    uint32_t ends[2] = {(uint32_t)bits_at(block, 2), (uint32_t)bits_at(block + 2, 2)};
    bool cuts_out = may_cut_out && ends[0] <= ends[1];
    uint8_t palette[4][4] = {{[3] = 255}, {[3] = 255}, {[3] = 255}, {[3] = cuts_out ? 0 : 255}};
    for (int c = 0; c < 3; c++) {
        int a = palette[0][c] = channel_of(ends[0], masks[c]);
        int b = palette[1][c] = channel_of(ends[1], masks[c]);
        palette[2][c] = (uint8_t)(cuts_out ? (a + b) / 2 : (2 * a + b) / 3);
        palette[3][c] = (uint8_t)(cuts_out ? 0 : (a + 2 * b) / 3);
    }
    uint64_t choices = bits_at(block + 4, 4);
    for (int i = 0; i < 16; i++) {
        memcpy(tile[i], palette[choices >> 2 * i & 3], 4);
    }
}

static void decode_ramped_alpha(const uint8_t *block, Tile tile) {
    int a = block[0];
    int b = block[1];
    int steps = a > b ? 7 : 5;
    uint8_t ramp[8] = {block[0], block[1], [7] = 255};
    for (int i = 1; i < steps; i++) {
        ramp[i + 1] = (uint8_t)(((steps - i) * a + i * b) / steps);
    }
    uint64_t choices = bits_at(block + 2, 6);
    for (int i = 0; i < 16; i++) {
        tile[i][3] = ramp[choices >> 3 * i & 7];
    }
}

static void decode_blocks(const uint8_t *block, Codec codec, ImageInfo info, uint8_t *rgba) {
    size_t width = (size_t)info.width;
    size_t height = (size_t)info.height;
    for (size_t top = 0; top < height; top += 4) {
        for (size_t left = 0; left < width; left += 4, block += codec == BC1 ? 8 : 16) {
            Tile tile;
            decode_colors(codec == BC1 ? block : block + 8, codec == BC1, tile);
            for (int i = 0; codec == BC2 && i < 16; i++) {
                tile[i][3] = (uint8_t)(17 * (bits_at(block, 8) >> 4 * i & 15));
            }
            if (codec == BC3) {
                decode_ramped_alpha(block, tile);
            }
            for (size_t row = 0; row < 4 && top + row < height; row++) {
                memcpy(rgba + 4 * ((top + row) * width + left), (uint8_t *)tile + 16 * row,
                       4 * (width - left < 4 ? width - left : 4));
            }
        }
    }
}

static void decode_plain(odori_bytes file, size_t pixel_size, size_t count, uint8_t *rgba) {
    uint32_t masks[4];
    memcpy(masks, file.data + MASKS_AT, sizeof masks);
    masks[3] = number_at(file, FORMAT_FLAGS_AT, 4) & HAS_ALPHA ? masks[3] : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t pixel = number_at(file, HEADER_SIZE + i * pixel_size, pixel_size);
        for (size_t c = 0; c < 4; c++) {
            rgba[4 * i + c] = channel_of(pixel, masks[c]);
        }
    }
}

static Codec codec_of(odori_bytes file, size_t *data_at) {
    uint32_t flags = number_at(file, FORMAT_FLAGS_AT, 4);
    uint32_t bits = number_at(file, BITS_AT, 4);
    if (!(flags & HAS_FOURCC)) {
        return flags & HAS_RGB && (bits == 16 || bits == 24 || bits == 32) ? PLAIN : UNKNOWN;
    }
    const char *code = (const char *)file.data + FOURCC_AT;
    if (memcmp(code, "DX10", 4) == 0) {
        uint32_t format = number_at(file, HEADER_SIZE, 4); // DXGI's numbers, three for each codec
        *data_at += DX10_HEADER_SIZE;
        return format >= 70 && format <= 78 ? (Codec)(BC1 + (format - 70) / 3) : UNKNOWN;
    }
    return memcmp(code, "DXT", 3) == 0 && code[3] >= '1' && code[3] <= '5'
               ? (Codec)(BC1 + (code[3] - '0') / 2)
               : UNKNOWN;
}

void odori_decode_dds(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba) {
    size_t data_at = HEADER_SIZE;
    Codec codec = file.size >= HEADER_SIZE ? codec_of(file, &data_at) : BC1;
    size_t block_count = (((size_t)info.width + 3) / 4) * (((size_t)info.height + 3) / 4);
    size_t pixel_size = number_at(file, BITS_AT, 4) / 8;
    if (codec == UNKNOWN) {
        odori_fail(
            job, ODORI_ERROR_UNSUPPORTED,
            "this kind of DDS is not read; only DXT1 to DXT5 (BC1 to BC3) and plain RGB are");
    } else if (data_at + (codec == PLAIN ? pixel_count(info) * pixel_size
                                         : block_count * (codec == BC1 ? 8 : 16)) >
               file.size) {
        odori_fail(job, ODORI_ERROR_FORMAT, "the image is cut short");
    } else if (codec == PLAIN) {
        decode_plain(file, pixel_size, pixel_count(info), rgba);
    } else {
        decode_blocks(file.data + data_at, codec, info, rgba);
    }
}
