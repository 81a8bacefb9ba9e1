// Checking and writing PNGs. Files are made here from the specification's formulas, and what odori
// writes is read back by stb_image and libdeflate.
#include "packing.h"

#include <libdeflate.h>

typedef struct Image {
    int32_t width, height, channels;
    uint8_t *bytes;
} Image;

static size_t size_of(Image image) {
    return (size_t)image.width * (size_t)image.height * (size_t)image.channels;
}

// Few different values make the ties that the Paeth filter must break in the right order.
static Image random_image(Random *random, int32_t width, int32_t height, int32_t channels) {
    Image image = {width, height, channels, NULL};
    image.bytes = lasting(size_of(image), 1);
    uint32_t spread = random_below(random, 2) ? 256 : 5;
    for (size_t i = 0; i < size_of(image); i++) {
        image.bytes[i] = (uint8_t)(254 + random_below(random, spread));
    }
    return image;
}

static int byte_at(Image image, int32_t x, int32_t y, int32_t channel) {
    return x < 0 || y < 0 ? 0 : image.bytes[(y * image.width + x) * image.channels + channel];
}

static int prediction(uint8_t filter, int a, int b, int c) {
    int p = a + b - c;
    int paeth = abs(p - a) <= abs(p - b) && abs(p - a) <= abs(p - c) ? a
                : abs(p - b) <= abs(p - c)                           ? b
                                                                     : c;
    return (int[]){0, a, b, (a + b) / 2, paeth, 0}[filter];
}

static void add_chunk(Buffer *file, const char *type, const void *body, size_t size) {
    append(file, &(uint32_t){__builtin_bswap32((uint32_t)size)}, 4);
    append(file, type, 4);
    append(file, body, size);
    uint32_t sum = libdeflate_crc32(0, file->data + file->size - size - 4, size + 4);
    append(file, &(uint32_t){__builtin_bswap32(sum)}, 4);
}

// Rows take the filters from `first` up to `last` in turn; there is none numbered 5. The data is
// split over two chunks. `clear_color` is six bytes, or NULL.
static Buffer png_of(Image image, uint8_t first, uint8_t last, const uint8_t *clear_color) {
    Buffer rows = {0};
    for (int32_t y = 0; y < image.height; y++) {
        uint8_t filter = (uint8_t)(first + y % (last - first + 1));
        append(&rows, &filter, 1);
        for (int32_t i = 0; i < image.width * image.channels; i++) {
            int32_t x = i / image.channels, c = i % image.channels;
            int guess = prediction(filter, byte_at(image, x - 1, y, c), byte_at(image, x, y - 1, c),
                                   byte_at(image, x - 1, y - 1, c));
            append(&rows, &(uint8_t){(uint8_t)(byte_at(image, x, y, c) - guess)}, 1);
        }
    }
    size_t room = libdeflate_zlib_compress_bound(NULL, rows.size);
    uint8_t *packed = lasting(room, 1);
    struct libdeflate_compressor *packer = libdeflate_alloc_compressor(1);
    size_t size = libdeflate_zlib_compress(packer, rows.data, rows.size, packed, room);
    libdeflate_free_compressor(packer);
    Buffer file = text_bytes("\x89PNG\r\n\x1A\n");
    add_chunk(&file, "IHDR",
              (uint8_t[13]){[3] = (uint8_t)image.width,
                            [7] = (uint8_t)image.height,
                            8,
                            (uint8_t[]){0, 4, 2, 6}[image.channels - 1]},
              13);
    if (clear_color) {
        add_chunk(&file, "tRNS", clear_color, 6);
    }
    add_chunk(&file, "IDAT", packed, size / 2);
    add_chunk(&file, "IDAT", packed + size / 2, size - size / 2);
    add_chunk(&file, "IEND", "", 0);
    return file;
}

static void assert_shows(odori_bytes file, Image image) {
    const odori_pixels *pixels = decoded_image(file);
    assert_true(pixels->width == image.width && pixels->height == image.height);
    for (int32_t i = 0; i < image.width * image.height; i++) {
        const uint8_t *stored = image.bytes + i * image.channels;
        int step = image.channels > 2;
        uint8_t expected[] = {stored[0], stored[step], stored[2 * step],
                              image.channels % 2 ? 255 : stored[image.channels - 1]};
        REQUIRE(memcmp(pixels->rgba + 4 * i, expected, 4) == 0, "pixel %d differs", i);
    }
}

static const odori_textures *load(odori_model *model, Buffer file, WarningLog *log) {
    return textures_in(FOLDER_OF({"a.pmx", pmx_bytes(model)}, {"t.png", file}), NULL, log);
}

TEST(a_clear_colour_counts_as_alpha) {
    Image image = {1, 1, 3, (uint8_t[]){7, 8, 9}};
    WarningLog log;
    Buffer keyed = png_of(image, 0, 0, (uint8_t[]){0, 7, 0, 8, 0, 9});
    assert_int_equal(load(TEXTURED("t.png"), keyed, &log)->coverages[0].clear_count, 1);
    Buffer plain = png_of(image, 0, 0, NULL);
    const odori_textures *textures = load(TEXTURED("t.png"), plain, &log);
    assert_int_equal(textures->coverages[0].clear_count, 0);
    assert_int_equal(textures->items[0].file.size, plain.size);
    assert_memory_equal(textures->items[0].file.data, plain.data, plain.size);
}

TEST(damage_is_found_in_an_opaque_png_too) {
    Image image = random_image(&(Random){2}, 9, 9, 3);
    Buffer scratched = png_of(image, 0, 4, NULL);
    scratched.data[41] ^= 0xFF; // the first byte of the data
    Buffer cut = png_of(image, 0, 4, NULL);
    cut.size -= 40;
    odori_model *with_toon = TEXTURED("");
    with_toon->materials[0].toon = add_texture(with_toon, "t.png");
    WarningLog logs[3];
    assert_null(load(TEXTURED("t.png"), scratched, &logs[0])->items[0].file.data);
    assert_null(load(TEXTURED("t.png"), cut, &logs[1])->items[0].file.data);
    assert_null(load(with_toon, png_of(image, 5, 5, NULL), &logs[2])->items[1].file.data);
    for (int i = 0; i < COUNT_OF(logs); i++) {
        assert_contains(logs[i].messages[ODORI_WARNING_BAD_TEXTURE], "damaged");
    }
}

static odori_bytes converted(Image image, const odori_host *host) {
    Buffer tga = {0};
    append(&tga,
           (uint16_t[9]){[1] = 2,
                         [6] = (uint16_t)image.width,
                         (uint16_t)image.height,
                         (uint16_t)(8 * image.channels | 0x2000)},
           18);
    append(&tga, image.bytes, size_of(image));
    for (uint8_t *pixel = tga.data + 18; pixel < tga.data + tga.size; pixel += image.channels) {
        memcpy(pixel, (uint8_t[]){pixel[2], pixel[1], pixel[0]}, 3);
    }
    odori_package *package =
        open_package(FOLDER_OF({"a.pmx", pmx_bytes(TEXTURED("t.tga"))}, {"t.tga", tga}),
                     (odori_package_options){0});
    odori_error error;
    const odori_textures *textures =
        KEEP(odori_textures_load(package, &(odori_texture_options){.host = host}, &error), error);
    return textures->items[0].file;
}

// libdeflate checks the stream's end and its checksum, which stb_image does not.
static void assert_sound_stream(odori_bytes png, Image image) {
    enum { DATA_AT = 41, AFTER_DATA = 16 };
    size_t size = size_of(image) + (size_t)image.height;
    struct libdeflate_decompressor *unpacker = libdeflate_alloc_decompressor();
    size_t used = 0;
    enum libdeflate_result result = libdeflate_zlib_decompress_ex(
        unpacker, png.data + DATA_AT, png.size - DATA_AT, lasting(size, 1), size, &used, NULL);
    libdeflate_free_decompressor(unpacker);
    assert_int_equal(result, LIBDEFLATE_SUCCESS);
    assert_int_equal(DATA_AT + used + AFTER_DATA, png.size);
}

TEST(bands_join_into_one_png_in_whatever_order_they_are_packed) {
    static const int32_t shapes[][3] = {{1, 1, 3}, {301, 500, 4}, {65535, 5, 3}, {2, 40000, 3}};
    Random random = {3};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        Image image = random_image(&random, shapes[i][0], shapes[i][1], shapes[i][2]);
        odori_bytes png = converted(image, NULL);
        odori_bytes again = converted(image, &(odori_host){.run_tasks = run_backwards});
        assert_int_equal(again.size, png.size);
        assert_memory_equal(again.data, png.data, png.size);
        assert_sound_stream(png, image);
        assert_shows(png, image);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clear_colour_counts_as_alpha),
        cmocka_unit_test(damage_is_found_in_an_opaque_png_too),
        cmocka_unit_test(bands_join_into_one_png_in_whatever_order_they_are_packed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
