// BMP with 24 or 32 bits a pixel, which is used where it lies, and with 8-bit or 4-bit runs.
#include "import/image.h"
#include "import/image_rows.h"

enum { DATA_OFFSET_AT = 10, HEADER_AT = 14, HEIGHT_AT = 22, BITS_AT = 28, COMPRESSION_AT = 30 };
enum { MASKS_AT = 54, ALPHA_MASK_AT = 66, SHORTEST_HEADER = 40, HEADER_WITH_ALPHA = 56 };
enum { PLAIN, RUNS_OF_BYTES, RUNS_OF_NIBBLES, MASKED };
enum { END_OF_ROW, END_OF_IMAGE, JUMP }; // what may follow a zero count; more is a literal run

static bool is_top_first(odori_bytes file) {
    return (int32_t)number_at(file, HEIGHT_AT, 4) < 0;
}

static bool has_usual_masks(odori_bytes file) {
    return number_at(file, MASKS_AT, 4) == 0xFF0000 && number_at(file, MASKS_AT + 4, 4) == 0xFF00 &&
           number_at(file, MASKS_AT + 8, 4) == 0xFF;
}

Raster odori_read_bmp(odori_bytes file, ImageInfo info) {
    uint32_t header_size = number_at(file, HEADER_AT, 4);
    uint32_t bits = number_at(file, BITS_AT, 2);
    uint32_t coding = number_at(file, COMPRESSION_AT, 4);
    uint32_t alpha_mask = header_size >= HEADER_WITH_ALPHA ? number_at(file, ALPHA_MASK_AT, 4) : 0;
    bool is_plain = coding == PLAIN && (bits == 24 || bits == 32);
    bool is_masked = coding == MASKED && bits == 32 && has_usual_masks(file) &&
                     (alpha_mask == 0 || alpha_mask == 0xFF000000);
    uint64_t start = number_at(file, DATA_OFFSET_AT, 4);
    uint64_t row_size = (uint64_t)info.width * bits / 8;
    uint64_t step = (row_size + 3) / 4 * 4;
    if (!(is_plain || is_masked) || header_size < SHORTEST_HEADER ||
        start < (uint64_t)HEADER_AT + header_size ||
        start + step * (uint64_t)(info.height - 1) + row_size > file.size) {
        return (Raster){0};
    }
    Raster raster = {info.width,      info.height, file.data + start,
                     (ptrdiff_t)step, bits / 8,    .blue_first = true};
    // Without a mask, the fourth byte is padding if it is 0 everywhere.
    raster.has_alpha = is_masked ? alpha_mask != 0 : bits == 32 && !odori_is_all_alpha(&raster, 0);
    return is_top_first(file) ? raster : upside_down(raster);
}

typedef struct Canvas {
    uint8_t palette[256][4];
    uint8_t *rgba;
    int64_t width, height, x, y;
    bool top_first, nibbles;
} Canvas;

// A byte is one pixel's index, or two pixels' of which `i` picks one.
static void paint(Canvas *canvas, uint8_t byte, size_t i) {
    uint8_t index = !canvas->nibbles ? byte : i % 2 ? byte & 15 : byte >> 4;
    if (canvas->x < canvas->width && canvas->y < canvas->height) {
        int64_t row = canvas->top_first ? canvas->y : canvas->height - 1 - canvas->y;
        memcpy(canvas->rgba + 4 * (row * canvas->width + canvas->x), canvas->palette[index], 4);
    }
    canvas->x++;
}

void odori_decode_rle_bmp(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba) {
    Canvas canvas = {.rgba = rgba,
                     .width = info.width,
                     .height = info.height,
                     .top_first = is_top_first(file),
                     .nibbles = number_at(file, COMPRESSION_AT, 4) == RUNS_OF_NIBBLES};
    size_t palette_at = HEADER_AT + (size_t)(number_at(file, HEADER_AT, 4) & 0xFFFF);
    for (size_t i = 0; i < 256; i++) {
        uint32_t bgr = number_at(file, palette_at + 4 * i, 4);
        memcpy(canvas.palette[i],
               (uint8_t[]){(uint8_t)(bgr >> 16), (uint8_t)(bgr >> 8), (uint8_t)bgr, 255}, 4);
    }
    for (int64_t i = 0; i < canvas.width * canvas.height; i++) { // what the runs skip
        memcpy(rgba + 4 * i, canvas.palette[0], 4);
    }
    for (size_t at = number_at(file, DATA_OFFSET_AT, 4); at < file.size && file.size - at >= 2;) {
        size_t count = file.data[at++];
        uint8_t value = file.data[at++];
        for (size_t i = 0; i < count; i++) {
            paint(&canvas, value, i);
        }
        if (count > 0) {
            continue;
        }
        if (value == END_OF_IMAGE) {
            return;
        }
        if (value == END_OF_ROW) {
            canvas.x = 0;
            canvas.y++;
        } else if (value == JUMP) {
            canvas.x += number_at(file, at++, 1);
            canvas.y += number_at(file, at++, 1);
        } else {
            size_t per_byte = canvas.nibbles ? 2 : 1;
            for (size_t i = 0; i < value; i++) {
                paint(&canvas, (uint8_t)number_at(file, at + i / per_byte, 1), i);
            }
            at += (value + 2 * per_byte - 1) / (2 * per_byte) * 2; // padded to whole words
        }
    }
    if (canvas.y + (canvas.x >= canvas.width) < canvas.height) { // the end marks may be left out
        odori_fail(job, ODORI_ERROR_FORMAT, "the image is cut short");
    }
}
