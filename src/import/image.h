// Decoding images. stb_image does the work, except for two kinds that it lacks and that models
// use: DDS, and BMP with run-length coding.
#ifndef ODORI_IMPORT_IMAGE_H
#define ODORI_IMPORT_IMAGE_H

#include "base/arena.h"

#include <odori/material.h>

#include <string.h>

typedef enum ImageKind {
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
} ImageInfo;

// How many pixels a file's first bytes promise, or 0 if they do not tell. Fails the job only if
// that is past the limit.
double odori_claimed_pixels(Job *job, odori_bytes start);

// Reads only the header. Fails the job if that is nonsense, or is past the limit, or promises
// more pixels than the file can hold.
ImageInfo odori_inspect_image(Job *job, odori_bytes file);

// `rgba` is NULL if the job has failed.
odori_pixels odori_decode_image(Arena *arena, odori_bytes file, ImageInfo info);

// These fill width * height RGBA pixels, or fail the job.
void odori_decode_dds(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba);
void odori_decode_rle_bmp(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba);

// A little-endian number from a header; 0 past the file's end.
static inline uint32_t number_at(odori_bytes file, size_t offset, size_t width) {
    uint32_t value = 0;
    if (offset + width <= file.size) {
        memcpy(&value, file.data + offset, width);
    }
    return value;
}

#endif
