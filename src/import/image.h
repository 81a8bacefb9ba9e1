// Decoding images: by stb_image, and by odori for the two kinds that it lacks, DDS and run-length
// BMP.
#ifndef ODORI_IMPORT_IMAGE_H
#define ODORI_IMPORT_IMAGE_H

#include "base/arena.h"

#include <odori/material.h>

#include <string.h>

typedef enum ImageKind {
    IMAGE_UNKNOWN,
    IMAGE_PNG,
    IMAGE_JPEG,
    IMAGE_BMP,
    IMAGE_RLE_BMP,
    IMAGE_DDS,
    IMAGE_TGA
} ImageKind;

typedef struct ImageInfo {
    ImageKind kind;
    int32_t width, height;
    bool may_have_alpha;
    bool is_intact; // its checksums show so, without decoding it
} ImageInfo;

// What a file's first bytes promise; the sides are 0 if they do not tell. Fails the job only if
// that is past the limit.
ImageInfo odori_peek_image(Job *job, odori_bytes start);

// Decodes nothing. Fails the job if the header is nonsense, or is past the limit, or promises more
// pixels than the file can hold.
ImageInfo odori_inspect_image(Job *job, odori_bytes file);

typedef struct Image {
    odori_pixels pixels; // `rgba` is NULL if the job has failed
    uint8_t *from_stb;   // the same, if they are not in the arena; a copy would double the peak
} Image;

Image odori_open_image(Arena *arena, odori_bytes file, ImageInfo info);
void odori_close_image(Image *image);

// These fill width * height RGBA pixels, or fail the job.
void odori_decode_dds(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba);
void odori_decode_rle_bmp(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba);

// Sets `may_have_alpha` and `is_intact`.
void odori_inspect_png(odori_bytes file, ImageInfo *info);

// The same image, with a header that stb_image 2.27 reads rightly. Mostly that is `file` itself.
odori_bytes odori_tidy_bmp(Arena *arena, odori_bytes file);

// A little-endian number from a header; 0 past the file's end.
static inline uint32_t number_at(odori_bytes file, size_t offset, size_t width) {
    uint32_t value = 0;
    if (offset <= file.size && width <= file.size - offset) {
        memcpy(&value, file.data + offset, width);
    }
    return value;
}

static inline uint32_t big_endian_at(odori_bytes file, size_t offset, size_t width) {
    return __builtin_bswap32(number_at(file, offset, width)) >> (32 - 8 * width);
}

static inline size_t pixel_count(ImageInfo info) {
    return (size_t)info.width * (size_t)info.height;
}

#endif
