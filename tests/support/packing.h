// Images, folders and zips, made byte by byte in a test.
#ifndef ODORI_TESTS_PACKING_H
#define ODORI_TESTS_PACKING_H

#include "builder.h"

#include <odori/package.h>

#define BYTES_OF(...)                                                                              \
    ((Buffer){.data = (uint8_t[]){__VA_ARGS__}, .size = sizeof((uint8_t[]){__VA_ARGS__})})

Buffer text_bytes(const char *text);

// `pixels` is the palette, of `color_count` entries, and then the rows as the file stores them.
Buffer bmp_file(int32_t width, int32_t height, uint32_t bits, uint32_t compression,
                uint32_t color_count, Buffer pixels);
// A grey BMP one pixel high. Its width tells a test which file was taken.
Buffer bmp_of_width(int32_t width);
Buffer dds_file(const char *fourcc, uint32_t width, uint32_t height, Buffer blocks);

// A model with a triangle and a material for each texture path.
#define TEXTURED(...) textured_model((const char *[]){__VA_ARGS__, NULL})
odori_model *textured_model(const char *const *paths);

typedef struct Packed {
    const char *path;
    Buffer bytes;
} Packed;

// Makes any folders on the way, and returns the file's path.
const char *put_file(const char *folder, const char *path, Buffer bytes);

// These return the path of a new folder or zip. A zip's names are stored as given, without the
// flag for UTF-8, and its entries are not compressed.
#define FOLDER_OF(...) pack_folder((Packed[]){__VA_ARGS__, {0}})
#define ZIP_OF(...) pack_zip((Packed[]){__VA_ARGS__, {0}})
const char *pack_folder(const Packed *files);
const char *pack_zip(const Packed *files);

// These fail the test on an error, and their results last until the program ends.
odori_package *open_package(const char *path, odori_package_options options);
const odori_textures *textures_in(const char *path, const char *texture_root, WarningLog *log);
const odori_pixels *decoded_image(odori_bytes file);

#endif
