#include "import/image.h"

#include "base/file.h"
#include "import/image_rows.h"
#include "import/png.h"
#include "import/stb_calls.h"

#include <odori/limits.h>
#include <odori/package.h>

#include <stdlib.h>

static bool starts_with(odori_bytes file, const char *magic) {
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

// What a header claims, and the fewest bits that the file can spend on a pixel.
typedef struct Claim {
    ImageKind kind;
    int64_t width, height;
    double least_bits;
    size_t data_at;
} Claim;

// Whether the tables of a JPEG's DHT segment, which run from `at` to `end`, each fit in 256 codes.
static bool huffman_tables_fit(odori_bytes file, size_t at, size_t end) {
    enum { LENGTH_COUNT = 16, MOST_CODES = 256 };
    size_t codes = 0;
    for (; at < end && codes <= MOST_CODES; at += 1 + LENGTH_COUNT + codes) {
        codes = 0;
        for (size_t i = 1; i <= LENGTH_COUNT; i++) {
            codes += number_at(file, at + i, 1);
        }
    }
    return codes <= MOST_CODES;
}

// stb_image before 2.28 writes past its arrays on a larger table, even when asked only for the
// size.
static bool is_safe_jpeg(odori_bytes file) {
    enum { HUFFMAN_TABLES = 0xC4, FIRST_BARE = 0xD0, END_OF_IMAGE = 0xD9 };
    for (size_t at = 0; at + 1 < file.size;) {
        uint8_t marker = file.data[at++] == 0xFF ? file.data[at] : 0;
        if (marker == END_OF_IMAGE) {
            break;
        }
        if (marker == 0 || marker == 0xFF || (marker >= FIRST_BARE && marker < END_OF_IMAGE)) {
            continue;
        }
        size_t end = at + 1 + big_endian_at(file, at + 1, 2);
        if (marker == HUFFMAN_TABLES && !huffman_tables_fit(file, at + 3, end)) {
            return false;
        }
        at = end;
    }
    return true;
}

static Claim read_claim(odori_bytes file) {
    if (starts_with(file, PNG_SIGNATURE)) {
        return (Claim){IMAGE_PNG, big_endian_at(file, 16, 4), big_endian_at(file, 20, 4),
                       .least_bits = 1.0 / 1032};
    }
    if (starts_with(file, "DDS ")) {
        return (Claim){IMAGE_DDS, number_at(file, 16, 4), number_at(file, 12, 4), .least_bits = 4};
    }
    if (starts_with(file, "BM") && number_at(file, 14, 4) >= 40) {
        uint32_t compression = number_at(file, 30, 4);
        bool is_coded = compression == 1 || compression == 2;
        return (Claim){is_coded ? IMAGE_RLE_BMP : IMAGE_BMP, (int32_t)number_at(file, 18, 4),
                       llabs((int32_t)number_at(file, 22, 4)),
                       is_coded ? 1.0 / 1024 : number_at(file, 28, 2), number_at(file, 10, 4)};
    }
    if (starts_with(file, "\xFF\xFF") || (starts_with(file, "\xFF\xD8") && !is_safe_jpeg(file))) {
        return (Claim){0}; // stb_image would take the former for a JPEG too
    }
    int width = 0, height = 0;
    odori_stb_measure(file, &width, &height);
    if (starts_with(file, "BM") || starts_with(file, "\xFF\xD8")) {
        return (Claim){starts_with(file, "BM") ? IMAGE_BMP : IMAGE_JPEG, width, height,
                       .least_bits = 1.0 / 256};
    }
    return (Claim){IMAGE_TGA, width, height, .least_bits = 0}; // it has no signature
}

static ImageInfo info_of(Job *job, Claim claim) {
    if (claim.width <= 0 || claim.height <= 0) {
        return (ImageInfo){.kind = claim.kind};
    }
    if ((double)claim.width * (double)claim.height > ODORI_MAX_IMAGE_PIXELS) {
        odori_fail(job, ODORI_ERROR_LIMIT,
                   "the image is %lld by %lld pixels; the limit is %d million in all",
                   (long long)claim.width, (long long)claim.height,
                   ODORI_MAX_IMAGE_PIXELS / 1000000);
        return (ImageInfo){0};
    }
    return (ImageInfo){claim.kind, (int32_t)claim.width, (int32_t)claim.height,
                       .may_have_alpha = claim.kind != IMAGE_JPEG};
}

ImageInfo odori_peek_image(Job *job, odori_bytes start) {
    return info_of(job, read_claim(start));
}

static bool has_sound_header(odori_bytes file, ImageInfo info) {
    int width = 0, height = 0;
    odori_stb_measure(file, &width, &height);
    return width == info.width && height == info.height;
}

ImageInfo odori_inspect_image(Job *job, odori_bytes file) {
    Claim claim = read_claim(file);
    ImageInfo info = info_of(job, claim);
    double least_size = (double)claim.data_at + (double)pixel_count(info) * claim.least_bits / 8;
    if (info.width == 0) {
        odori_fail(job, ODORI_ERROR_FORMAT,
                   "it is no PNG, JPEG, BMP, TGA or DDS image, or its start is damaged");
    } else if (least_size > (double)file.size ||
               (info.kind == IMAGE_TGA && odori_is_tga_cut_short(file, info))) {
        odori_fail(job, ODORI_ERROR_FORMAT, "the image is cut short");
    } else if (info.kind == IMAGE_PNG && has_sound_header(file, info)) {
        odori_inspect_png(file, &info);
    }
    return job->failed ? (ImageInfo){0} : info;
}

static void decode_with_stb(Job *job, odori_bytes file, ImageInfo info, uint8_t *rgba) {
    int width = 0, height = 0;
    uint8_t *decoded = odori_stb_decode(file, &width, &height);
    if (decoded && width == info.width && height == info.height) {
        memcpy(rgba, decoded, 4 * pixel_count(info));
    } else {
        odori_fail(job, ODORI_ERROR_FORMAT,
                   "the image is damaged, or of a kind that odori cannot read");
    }
    odori_stb_free(decoded);
}

static Raster read_common_kind(Arena *arena, odori_bytes file, ImageInfo info) {
    return info.kind == IMAGE_PNG   ? odori_read_png(arena, file, info)
           : info.kind == IMAGE_BMP ? odori_read_bmp(file, info)
           : info.kind == IMAGE_TGA ? odori_read_tga(arena, file, info)
                                    : (Raster){0};
}

static odori_pixels decode_other_kind(Arena *arena, odori_bytes file, ImageInfo info) {
    uint8_t *rgba = odori_arena_take(arena, pixel_count(info), 4);
    if (rgba) {
        (info.kind == IMAGE_DDS       ? odori_decode_dds
         : info.kind == IMAGE_RLE_BMP ? odori_decode_rle_bmp
                                      : decode_with_stb)(arena->job, file, info, rgba);
    }
    return (odori_pixels){info.width, info.height, rgba};
}

Raster odori_read_raster(Arena *arena, odori_bytes file, ImageInfo info) {
    Raster raster = read_common_kind(arena, file, info);
    raster = raster.top ? raster : raster_of(decode_other_kind(arena, file, info));
    return arena->job->failed ? (Raster){0} : without_needless_alpha(raster);
}

static odori_pixels copy_as_rgba(Arena *arena, const Raster *raster) {
    size_t row_size = 4 * (size_t)raster->width;
    uint8_t *rgba = odori_arena_take(arena, (size_t)raster->height, row_size);
    for (int32_t y = 0; rgba && y < raster->height; y++) {
        odori_copy_row(raster, y, 4, rgba + (size_t)y * row_size);
    }
    return (odori_pixels){raster->width, raster->height, rgba};
}

odori_pixels odori_decode_image(Arena *arena, odori_bytes file, ImageInfo info) {
    Arena scratch = odori_arena(arena->job);
    Raster raster = read_common_kind(&scratch, file, info);
    odori_pixels pixels =
        raster.top ? copy_as_rgba(arena, &raster) : decode_other_kind(arena, file, info);
    odori_arena_release(&scratch);
    return arena->job->failed ? (odori_pixels){0} : pixels;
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
