// The BMPs that stb_image does not read: those with 8-bit or 4-bit runs, and with unusual headers.
#include "import/image.h"

enum { DATA_OFFSET_AT = 10, HEADER_AT = 14, HEIGHT_AT = 22, BITS_AT = 28, COMPRESSION_AT = 30 };
enum { MASKS_AT = 54, COLOR_MASKS_SIZE = 12 };
enum { SHORT_HEADER = 40, HEADER_WITH_ALPHA = 56, LONG_HEADER = 108 };
enum { PLAIN, RUNS_OF_BYTES, RUNS_OF_NIBBLES, MASKED };
enum { END_OF_ROW, END_OF_IMAGE, JUMP }; // what may follow a zero count; more is a literal run

// Without a palette, stb_image wants the rows right after the header, and it looks for the masks of
// a middling header in the wrong place.
odori_bytes odori_tidy_bmp(Arena *arena, odori_bytes file) {
    size_t header_size = number_at(file, HEADER_AT, 4);
    size_t start = number_at(file, DATA_OFFSET_AT, 4);
    bool masks_follow = header_size == SHORT_HEADER && number_at(file, COMPRESSION_AT, 4) == MASKED;
    bool is_usual = (header_size == SHORT_HEADER || header_size >= LONG_HEADER) &&
                    start == HEADER_AT + header_size + (masks_follow ? COLOR_MASKS_SIZE : 0);
    if (is_usual || header_size < SHORT_HEADER || number_at(file, BITS_AT, 2) < 16 ||
        start < HEADER_AT + (uint64_t)header_size || start > file.size) {
        return file;
    }
    uint32_t new_start = HEADER_AT + LONG_HEADER;
    size_t size = new_start + file.size - start;
    uint8_t *tidy = NEW(arena, uint8_t, size);
    if (tidy) {
        size_t kept = MASKS_AT + COLOR_MASKS_SIZE + (header_size >= HEADER_WITH_ALPHA ? 4 : 0);
        memcpy(tidy, file.data, kept < start ? kept : start);
        memcpy(tidy + DATA_OFFSET_AT, (uint32_t[]){new_start, LONG_HEADER}, 8);
        memcpy(tidy + new_start, file.data + start, file.size - start);
    }
    return (odori_bytes){tidy, size};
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
                     .top_first = (int32_t)number_at(file, HEIGHT_AT, 4) < 0,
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
