#include "import/image.h"

#include "base/file.h"

#include <odori/limits.h>
#include <odori/package.h>

#include <stb_image.h>

#include <stdlib.h>

static bool starts_with(odori_bytes file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

// What a header claims, and the fewest bits that the file can spend on a pixel.
typedef struct Claim {
    ImageKind kind;
    int64_t width, height;
    double least_bits;
} Claim;

static Claim read_claim(odori_bytes file) {
    if (starts_with(file, "\x89PNG")) {
        return (Claim){IMAGE_PNG, __builtin_bswap32(number_at(file, 16, 4)),
                       __builtin_bswap32(number_at(file, 20, 4)), 1.0 / 1032};
    }
    if (starts_with(file, "DDS ")) {
        return (Claim){IMAGE_DDS, number_at(file, 16, 4), number_at(file, 12, 4), 4};
    }
    if (starts_with(file, "BM") && number_at(file, 14, 4) >= 40) {
        uint32_t compression = number_at(file, 30, 4);
        bool is_coded = compression == 1 || compression == 2;
        return (Claim){is_coded ? IMAGE_RLE_BMP : IMAGE_BMP, (int32_t)number_at(file, 18, 4),
                       llabs((int32_t)number_at(file, 22, 4)),
                       is_coded ? 1.0 / 1024 : number_at(file, 28, 2)};
    }
    int width = 0, height = 0, channels = 0;
    stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels);
    if (starts_with(file, "BM") || starts_with(file, "\xFF\xD8")) {
        return (Claim){starts_with(file, "BM") ? IMAGE_BMP : IMAGE_JPEG, width, height, 1.0 / 256};
    }
    bool is_coded = number_at(file, 2, 1) >= 8; // TGA has no signature
    return (Claim){IMAGE_TGA, width, height, number_at(file, 16, 1) / (is_coded ? 128.0 : 1)};
}

ImageInfo odori_inspect_image(Job *job, odori_bytes file) {
    Claim claim = read_claim(file);
    double pixels = (double)claim.width * (double)claim.height;
    if (claim.width <= 0 || claim.height <= 0) {
        odori_fail(job, ODORI_ERROR_FORMAT, "it is no PNG, JPEG, BMP, TGA or DDS image");
    } else if (pixels > ODORI_MAX_IMAGE_PIXELS) {
        odori_fail(job, ODORI_ERROR_LIMIT,
                   "the image is %lld by %lld pixels; the limit is %d million in all",
                   (long long)claim.width, (long long)claim.height,
                   ODORI_MAX_IMAGE_PIXELS / 1000000);
    } else if (pixels * claim.least_bits / 8 > (double)file.size) {
        odori_fail(job, ODORI_ERROR_FORMAT, "the image is cut short");
    } else {
        return (ImageInfo){claim.kind, (int32_t)claim.width, (int32_t)claim.height,
                           claim.kind != IMAGE_JPEG};
    }
    return (ImageInfo){0};
}

static void decode_with_stb(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba) {
    int width = 0, height = 0, channels = 0;
    uint8_t *decoded =
        stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, 4);
    if (decoded && width == info.width && height == info.height) {
        memcpy(rgba, decoded, 4 * (size_t)width * (size_t)height);
    } else {
        odori_fail(job, ODORI_ERROR_FORMAT,
                   "the image is damaged, or of a kind that odori cannot read");
    }
    stbi_image_free(decoded);
}

odori_pixels odori_decode_image(Arena *arena, odori_bytes file, ImageInfo info) {
    uint8_t *rgba = odori_arena_take(arena, (size_t)info.width * (size_t)info.height, 4);
    if (rgba) {
        (info.kind == IMAGE_DDS       ? odori_decode_dds
         : info.kind == IMAGE_RLE_BMP ? odori_decode_rle_bmp
                                      : decode_with_stb)(arena->job, file, info, rgba);
    }
    return arena->job->failed ? (odori_pixels){0} : (odori_pixels){info.width, info.height, rgba};
}

odori_pixels *odori_image_decode(const void *data, size_t size, const odori_load_options *options,
                                 odori_error *error) {
    Job job;
    odori_job_begin(&job, options ? options->host : NULL, options ? options->name : NULL);
    odori_bytes file = {data, size};
    ImageInfo info =
        odori_check_file_size(&job, size) ? odori_inspect_image(&job, file) : (ImageInfo){0};
    odori_pixels *pixels = odori_object_new(&job, sizeof *pixels);
    if (pixels) {
        *pixels = odori_decode_image(odori_object_arena(pixels), file, info);
    }
    return odori_object_finish(&job, pixels, error);
}

void odori_image_free(odori_pixels *pixels) {
    odori_object_free(pixels);
}
