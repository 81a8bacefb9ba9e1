#include "import/image.h"

#include "base/file.h"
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

// stb_image would make up the missing pixels without a word.
static bool is_tga_cut_short(odori_bytes file, double pixels) {
    enum { HEADER_SIZE = 18, FIRST_CODED_TYPE = 8, REPEATS = 0x80 };
    size_t pixel_size = (number_at(file, 16, 1) + 7) / 8;
    size_t palette_size = (size_t)number_at(file, 5, 2) * ((number_at(file, 7, 1) + 7) / 8);
    size_t at = HEADER_SIZE + number_at(file, 0, 1) + (number_at(file, 1, 1) ? palette_size : 0);
    if (number_at(file, 2, 1) < FIRST_CODED_TYPE) {
        return at + (size_t)pixels * pixel_size > file.size;
    }
    while (pixels > 0 && at < file.size) {
        size_t count = 1U + file.data[at] % REPEATS;
        at += 1 + pixel_size * (file.data[at] & REPEATS ? 1 : count);
        pixels -= (double)count;
    }
    return pixels > 0 || at > file.size;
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
               (info.kind == IMAGE_TGA && is_tga_cut_short(file, (double)pixel_count(info)))) {
        odori_fail(job, ODORI_ERROR_FORMAT, "the image is cut short");
    } else if (info.kind == IMAGE_PNG && has_sound_header(file, info)) {
        odori_inspect_png(file, &info);
    }
    return job->failed ? (ImageInfo){0} : info;
}

static Image open_with_stb(Job *job, odori_bytes file, ImageInfo info) {
    Arena scratch = odori_arena(job);
    file = info.kind == IMAGE_BMP ? odori_tidy_bmp(&scratch, file) : file;
    int width = 0, height = 0;
    uint8_t *rgba = job->failed ? NULL : odori_stb_decode(file, &width, &height);
    odori_arena_release(&scratch);
    if (!rgba || width != info.width || height != info.height) {
        odori_fail(job, ODORI_ERROR_FORMAT,
                   "the image is damaged, or of a kind that odori cannot read");
        odori_stb_free(rgba);
        return (Image){0};
    }
    return (Image){{width, height, rgba}, rgba};
}

Image odori_open_image(Arena *arena, odori_bytes file, ImageInfo info) {
    if (info.kind != IMAGE_DDS && info.kind != IMAGE_RLE_BMP) {
        return open_with_stb(arena->job, file, info);
    }
    uint8_t *rgba = odori_arena_take(arena, pixel_count(info), 4);
    if (rgba) {
        (info.kind == IMAGE_DDS ? odori_decode_dds : odori_decode_rle_bmp)(arena->job, file, info,
                                                                           rgba);
    }
    return (Image){.pixels = {info.width, info.height, arena->job->failed ? NULL : rgba}};
}

void odori_close_image(Image *image) {
    odori_stb_free(image->from_stb);
    *image = (Image){0};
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
        Image image = odori_open_image(odori_object_arena(pixels), file, info);
        *pixels = image.pixels;
        if (image.from_stb) {
            pixels->rgba =
                odori_arena_copy(odori_object_arena(pixels), image.from_stb, pixel_count(info), 4);
        }
        odori_close_image(&image);
    }
    return odori_object_finish(&job, pixels, error);
}

void odori_image_free(odori_pixels *pixels) {
    odori_object_free(pixels);
}
