// Image formats. Expected pixels are worked out from each format's definition.
#include "packing.h"

#include <odori/limits.h>

#include <unistd.h>

#define RED 255, 0, 0, 255
#define GREEN 0, 255, 0, 255
#define BLUE 0, 0, 255, 255
#define PALETTE 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0 // red, green, blue

static odori_bytes view(Buffer buffer) {
    return (odori_bytes){buffer.data, buffer.size};
}

// Goes through a package, so what is compared is the PNG that an export would embed.
static const odori_texture *texture_from(Buffer file, WarningLog *log) {
    return textures_in(FOLDER_OF({"a.pmx", pmx_bytes(TEXTURED("t.jpg"))}, {"t.jpg", file}), NULL,
                       log)
        ->items;
}

static void check_pixels(Buffer file, Buffer expected) {
    WarningLog log;
    const odori_texture *texture = texture_from(file, &log);
    REQUIRE(log.total == 0, "%s", log.messages[ODORI_WARNING_BAD_TEXTURE]);
    assert_string_equal(texture->mime_type, "image/png");
    assert_memory_equal(texture->file.data, "\x89PNG", 4);
    const odori_pixels *pixels = decoded_image(texture->file);
    assert_int_equal(4 * pixels->width * pixels->height, expected.size);
    assert_memory_equal(pixels->rgba, expected.data, expected.size);
}

static void check_warning(Buffer file, const char *part) {
    WarningLog log;
    assert_null(texture_from(file, &log)->file.data);
    assert_int_equal(log.total, 1);
    assert_contains(log.messages[ODORI_WARNING_BAD_TEXTURE], "t.jpg");
    assert_contains(log.messages[ODORI_WARNING_BAD_TEXTURE], part);
}

static Buffer alpha_bmp(void) {
    return bmp_file(2, 2, 32, 0, 0, BYTES_OF(1, 2, 3, 170, 4, 5, 6, 255, 7, 8, 9, 0, 1, 1, 1, 85));
}

TEST(a_32_bit_bmp_keeps_its_alpha_unless_it_has_none) {
    check_pixels(alpha_bmp(), BYTES_OF(9, 8, 7, 0, 1, 1, 1, 85, 3, 2, 1, 170, 6, 5, 4, 255));
    check_pixels(bmp_file(2, 1, 32, 0, 0, BYTES_OF(0, 0, 255, 0, 255, 0, 0, 0)),
                 BYTES_OF(RED, BLUE));
}

// `bmp_file` takes what lies between the header and the rows for a palette.
TEST(a_bmp_may_have_padding_a_gap_or_masks) {
    check_pixels(bmp_file(1, 2, 24, 0, 0, BYTES_OF(0, 0, 255, 9, 255, 0, 0)), BYTES_OF(BLUE, RED));
    check_pixels(bmp_file(1, -2, 24, 0, 3, BYTES_OF(PALETTE, 0, 0, 255, 9, 255, 0, 0, 9)),
                 BYTES_OF(RED, BLUE));
#define MASKS 0, 0, 255, 0, 0, 255, 0, 0, 255, 0, 0, 0
    check_pixels(bmp_file(1, 1, 32, 3, 3, BYTES_OF(MASKS, 1, 2, 3, 4)), BYTES_OF(3, 2, 1, 255));
    Buffer with_alpha = bmp_file(1, 1, 32, 3, 4, BYTES_OF(MASKS, 0, 0, 0, 255, 1, 2, 3, 4));
    with_alpha.data[14] = 56; // the header's size
    check_pixels(with_alpha, BYTES_OF(3, 2, 1, 4));
}

static Buffer rle8_bmp(void) {
    // A literal run and a repeat; then a jump over two pixels, and a repeat.
    return bmp_file(4, 2, 8, 1, 3,
                    BYTES_OF(PALETTE, 0, 3, 2, 1, 2, 0, 1, 1, 0, 0, 0, 2, 2, 0, 2, 2, 0, 1));
}

TEST(run_length_bmps_are_decoded) {
    check_pixels(rle8_bmp(), BYTES_OF(RED, RED, BLUE, BLUE, BLUE, GREEN, BLUE, GREEN));
    check_pixels(
        bmp_file(5, 2, 4, 2, 3, BYTES_OF(PALETTE, 5, 0x12, 0, 0, 0, 5, 0x01, 0x22, 0x10, 0, 0, 1)),
        BYTES_OF(RED, GREEN, BLUE, BLUE, GREEN, GREEN, BLUE, GREEN, BLUE, GREEN));
    check_pixels(bmp_file(2, 1, 8, 1, 3, BYTES_OF(PALETTE, 2, 1)), BYTES_OF(GREEN, GREEN));
}

static Buffer tga_file(uint8_t type, uint8_t bits, bool top_first, Buffer pixels) {
    Buffer file = {0};
    append(&file, (uint8_t[18]){[2] = type, [12] = 2, [14] = 2, [16] = bits, top_first ? 32 : 0},
           18);
    append(&file, pixels.data, pixels.size);
    return file;
}

static Buffer coded_tga(bool top_first) {
    return tga_file(10, 32, top_first, BYTES_OF(0x82, 0, 0, 255, 255, 0, 255, 0, 0, 7));
}

TEST(tgas_are_decoded_either_way_up) {
    Buffer raw = BYTES_OF(0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 0, 0);
    check_pixels(tga_file(2, 24, true, raw), BYTES_OF(RED, GREEN, BLUE, BLUE));
    check_pixels(tga_file(2, 24, false, raw), BYTES_OF(BLUE, BLUE, RED, GREEN));
    check_pixels(coded_tga(true), BYTES_OF(RED, RED, RED, 0, 0, 255, 7));
    check_pixels(coded_tga(false), BYTES_OF(RED, 0, 0, 255, 7, RED, RED));
    check_pixels(tga_file(10, 24, true, BYTES_OF(0, 0, 255, 0, 0xFF, 255, 0, 0)),
                 BYTES_OF(GREEN, BLUE, BLUE, BLUE)); // the last run is longer than the image
}

// Each row of a block picks its four colours in turn.
#define RED_TO_BLUE 0x00, 0xF8, 0x1F, 0x00, 0xE4, 0xE4, 0xE4, 0xE4
#define BLUE_TO_RED 0x1F, 0x00, 0x00, 0xF8, 0xE4, 0xE4, 0xE4, 0xE4
#define RAMP(a, b) a, b, 0x88, 0xC6, 0xFA, 0, 0, 0 // choices 0 to 7, then 0

TEST(dds_blocks_are_decoded) {
    check_pixels(dds_file("DXT1", 4, 1, BYTES_OF(RED_TO_BLUE)),
                 BYTES_OF(RED, BLUE, 170, 0, 85, 255, 85, 0, 170, 255));
    check_pixels(dds_file("DXT1", 5, 1, BYTES_OF(BLUE_TO_RED, RED_TO_BLUE)),
                 BYTES_OF(BLUE, RED, 127, 0, 127, 255, 0, 0, 0, 0, RED));
    check_pixels(dds_file("DXT3", 4, 1, BYTES_OF(0x50, 0xFA, 0, 0, 0, 0, 0, 0, BLUE_TO_RED)),
                 BYTES_OF(0, 0, 255, 0, 255, 0, 0, 85, 85, 0, 170, 170, 170, 0, 85, 255));
    static const uint8_t ramps[2][8] = {{210, 70, 190, 170, 150, 130, 110, 90},
                                        {50, 100, 60, 70, 80, 90, 0, 255}};
    for (int r = 0; r < 2; r++) {
        const odori_pixels *pixels = decoded_image(
            view(dds_file("DXT5", 4, 4, BYTES_OF(RAMP(ramps[r][0], ramps[r][1]), RED_TO_BLUE))));
        for (int i = 0; i < 8; i++) {
            assert_int_equal(pixels->rgba[4 * i + 3], ramps[r][i]);
        }
    }
}

TEST(sphere_maps_and_toons_are_loaded_too) {
    odori_model *model = TEXTURED("");
    model->materials[0].sphere = add_texture(model, "shine.spa");
    model->materials[0].sphere_mode = ODORI_SPHERE_ADD;
    model->materials[0].toon = add_texture(model, "TOON02.bmp");
    WarningLog log;
    const odori_textures *textures =
        textures_in(FOLDER_OF({"a.pmx", pmx_bytes(model)},
                              {"shine.spa", dds_file("DXT1", 4, 4, BYTES_OF(RED_TO_BLUE))}),
                    NULL, &log);
    assert_int_equal(log.total, 0);
    assert_memory_equal(decoded_image(textures->items[1].file)->rgba, BYTES_OF(RED, BLUE).data, 8);
    assert_memory_equal(decoded_image(textures->items[2].file)->rgba + 4 * 32 * 16,
                        BYTES_OF(245, 225, 225, 255).data, 4);
}

TEST(the_shared_toons_have_mmds_colours) {
    // Rows 0, 15 and 31.
    static const uint32_t colors[10][3] = {
        {0xFFFFFF, 0xFFFFFF, 0xCDCDCD}, {0xFFFFFF, 0xFFFFFF, 0xF5E1E1},
        {0xFFFFFF, 0xFFFFFF, 0x9A9A9A}, {0xFFFFFF, 0xFFFFFF, 0xF8EFEB},
        {0xFFFFFF, 0xFFFFFF, 0xFEE8DF}, {0xFFED61, 0xFFED61, 0xC3AC03},
        {0xFFFFFF, 0xFFFFFF, 0xFFFFFF}, {0xFFFFFF, 0xFFFFFF, 0xFFFFFF},
        {0xFFFFFF, 0xFFFFFF, 0xFFFFFF}, {0xFFFFFF, 0xFFFFFF, 0xFFFFFF}};
    for (int toon = 0; toon < COUNT_OF(colors); toon++) {
        uint8_t rgba[ODORI_SHARED_TOON_SIZE][ODORI_SHARED_TOON_SIZE][4];
        odori_shared_toon(toon, (uint8_t *)rgba);
        for (int i = 0; i < 3; i++) {
            const uint8_t *pixel = rgba[i == 0 ? 0 : 16 * i - 1][9];
            assert_int_equal(pixel[0] << 16 | pixel[1] << 8 | pixel[2], colors[toon][i]);
        }
    }
}

static Buffer png_file(void) {
    WarningLog log;
    odori_bytes png = texture_from(alpha_bmp(), &log)->file;
    Buffer file = {0};
    append(&file, png.data, png.size);
    return file;
}

// 8 by 8 and mid-grey: one block with no coefficients, whose tables also claim `code_count` codes
// of each of the two greatest lengths.
static Buffer jpeg_file(uint8_t code_count) {
    Buffer file = {0};
    uint8_t steps[64];
    append(&file, "\xFF\xD8\xFF\xDB\0\x43\0", 7);
    append(&file, memset(steps, 1, sizeof steps), sizeof steps);
    for (uint8_t table = 0; table <= 0x10; table += 0x10) {
        append(&file, (uint8_t[22]){0xFF, 0xC4, 0, 20, table, 1, [19] = code_count, code_count},
               22);
    }
    Buffer rest = BYTES_OF(0xFF, 0xC0, 0, 11, 8, 0, 8, 0, 8, 1, 1, 0x11, 0, 0xFF, 0xDA, 0, 8, 1, 1,
                           0, 0, 63, 0, 0x3F, 0xFF, 0xD9);
    append(&file, rest.data, rest.size);
    return file;
}

TEST(a_jpeg_is_kept_as_it_is) {
    WarningLog log;
    Buffer file = jpeg_file(0);
    const odori_texture *texture = texture_from(file, &log);
    assert_string_equal(texture->mime_type, "image/jpeg");
    assert_int_equal(texture->file.size, file.size);
    assert_memory_equal(texture->file.data, file.data, file.size);
    assert_memory_equal(decoded_image(texture->file)->rgba, BYTES_OF(128, 128, 128, 255).data, 4);
}

static Buffer without_last(Buffer file, size_t count) {
    file.size -= count;
    return file;
}

TEST(unsupported_and_damaged_images_are_warnings) {
    check_warning(dds_file("ATI2", 4, 4, BYTES_OF(RED_TO_BLUE, RED_TO_BLUE)), "kind of DDS");
    check_warning(dds_file("DXT5", 4, 4, BYTES_OF(RED_TO_BLUE)), "cut short");
    check_warning(without_last(png_file(), 24), "damaged");
    check_warning(without_last(rle8_bmp(), 8), "cut short");
    check_warning(without_last(alpha_bmp(), 4), "cut short");
    check_warning(without_last(coded_tga(true), 3), "cut short");
    check_warning(without_last(tga_file(2, 8, true, BYTES_OF(1, 2, 3, 4)), 1), "cut short");
    check_warning(jpeg_file(255), "damaged");
    check_warning((Buffer){0}, "no PNG");
}

TEST(too_many_pixels_are_refused_before_any_are_decoded) {
    const char *paths[17] = {0};
    const char *folder = scratch_folder();
    for (int i = 0; i < 16; i++) {
        paths[i] = text_of("%d.bmp", i);
        put_file(folder, paths[i], bmp_file(16384, 8192, 24, 0, 0, (Buffer){0}));
    }
    put_file(folder, "a.pmx", pmx_bytes(textured_model(paths)));
    odori_package *package = open_package(folder, (odori_package_options){0});
    odori_error error;
    assert_null(odori_textures_load(package, NULL, &error));
    assert_contains(error.message, "over 2000 million pixels");
    put_file(folder, "1.bmp", bmp_file(16384, 8193, 24, 0, 0, (Buffer){0}));
    assert_null(odori_textures_load(package, NULL, &error));
    assert_int_equal(error.status, ODORI_ERROR_LIMIT);
    assert_contains(error.message, "1.bmp: the image is 16384 by 8193 pixels");
}

// Sixteen files that start alike. The rest of each is a hole, and takes no room on the disk.
static void assert_refused_unread(Buffer start, off_t size) {
    const char *paths[17] = {0};
    const char *folder = scratch_folder();
    for (int i = 0; i < 16; i++) {
        paths[i] = text_of("%d.jpg", i);
        assert_int_equal(truncate(put_file(folder, paths[i], start), size), 0);
    }
    put_file(folder, "a.pmx", pmx_bytes(textured_model(paths)));
    Run run = ODORI("check", folder);
    assert_int_equal(run.status, 1);
    assert_contains(run.out, "over 2000 million pixels or 2000 MB");
    assert_true(run.peak_megabytes < 200);
}

TEST(too_much_in_all_is_refused_before_any_file_is_read) {
    assert_refused_unread(jpeg_file(0), 126000000);
    Buffer small = jpeg_file(0);
    memcpy(small.data + small.size - 21, "\x20\x00\x40\x00", 4); // 8192 high, 16384 wide
    Buffer with_metadata = text_bytes("\xFF\xD8\xFF\xE1\x7F\x02");
    append(&with_metadata, lasting(0x7F00, 1), 0x7F00);
    append(&with_metadata, small.data + 2, small.size - 2);
    assert_refused_unread(with_metadata, 100000000);
}

TEST(textures_as_found_keep_their_files) {
    Buffer file = alpha_bmp();
    odori_package *package =
        open_package(FOLDER_OF({"a.pmx", pmx_bytes(TEXTURED("t.bmp"))}, {"t.bmp", file}),
                     (odori_package_options){0});
    odori_error error;
    const odori_textures *textures = KEEP(
        odori_textures_load(package, &(odori_texture_options){.as_found = true}, &error), error);
    assert_true(textures->items[0].width == 2 && !textures->items[0].mime_type);
    assert_int_equal(textures->items[0].file.size, file.size);
    assert_memory_equal(textures->items[0].file.data, file.data, file.size);
}

TEST(scrambled_images_give_pixels_or_an_error) {
    Buffer files[] = {alpha_bmp(),      rle8_bmp(),
                      coded_tga(false), png_file(),
                      jpeg_file(0),     dds_file("DXT5", 4, 4, BYTES_OF(RAMP(1, 2), RED_TO_BLUE))};
    Random random = {7};
    for (int round = 0; round < 3000; round++) {
        Buffer file = files[round % COUNT_OF(files)];
        size_t size =
            random_below(&random, 3) ? file.size : 1 + random_below(&random, (uint32_t)file.size);
        uint8_t *copy = memcpy(lasting(size, 1), file.data, size);
        copy[random_below(&random, (uint32_t)size)] = (uint8_t)random_below(&random, 256);
        odori_error error;
        odori_pixels *pixels = odori_image_decode(copy, size, NULL, &error);
        assert_true(pixels ? pixels->rgba && pixels->width > 0 && pixels->height > 0
                           : error.message[0] != '\0');
        odori_image_free(pixels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_32_bit_bmp_keeps_its_alpha_unless_it_has_none),
        cmocka_unit_test(a_bmp_may_have_padding_a_gap_or_masks),
        cmocka_unit_test(run_length_bmps_are_decoded),
        cmocka_unit_test(tgas_are_decoded_either_way_up),
        cmocka_unit_test(dds_blocks_are_decoded),
        cmocka_unit_test(sphere_maps_and_toons_are_loaded_too),
        cmocka_unit_test(the_shared_toons_have_mmds_colours),
        cmocka_unit_test(a_jpeg_is_kept_as_it_is),
        cmocka_unit_test(unsupported_and_damaged_images_are_warnings),
        cmocka_unit_test(too_many_pixels_are_refused_before_any_are_decoded),
        cmocka_unit_test(too_much_in_all_is_refused_before_any_file_is_read),
        cmocka_unit_test(textures_as_found_keep_their_files),
        cmocka_unit_test(scrambled_images_give_pixels_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
