// Folders and zips as input, and how textures are found in them.
#include "packing.h"

#include <odori/convert.h>
#include <odori/limits.h>

#include <zip.h>

#include <sys/stat.h>
#include <unistd.h>

#define MODEL(...) pmx_bytes(TEXTURED(__VA_ARGS__))

// The width of each texture that was found, or 0; and the number of warnings.
#define assert_found(path, root, warnings, ...)                                                    \
    check_found(path, root, warnings, (int32_t[]){__VA_ARGS__, -1}, __LINE__)

static WarningLog *check_found(const char *path, const char *root, int warnings,
                               const int32_t *widths, int line) {
    WarningLog *log = LASTING(WarningLog, 1);
    const odori_textures *textures = textures_in(path, root, log);
    for (int i = 0; widths[i] >= 0; i++) {
        REQUIRE(textures->items[i].width == widths[i], "line %d: texture %d is %d wide, not %d",
                line, i, textures->items[i].width, widths[i]);
    }
    REQUIRE(log->total == warnings, "line %d: %d warnings, not %d", line, log->total, warnings);
    return log;
}

static const char *refusal(const char *path, const char *model, odori_status status) {
    odori_error error;
    assert_null(odori_package_open(path, &(odori_package_options){.model = model}, &error));
    REQUIRE(error.status == status, "status %d: %s", error.status, error.message);
    return text_of("%s", error.message);
}

static const char *chosen(const char *path, const char *model) {
    return odori_package_model_path(open_package(path, (odori_package_options){.model = model})) +
           strlen(path);
}

TEST(zip_names_resolve_in_any_code_page) {
    static const char *const spellings[][2] = {
        {"顔.png", "\x8A\xE7.png"},               // CP932
        {"表.png", "\x95\x5C.png"},               // CP932, with a byte like a backslash
        {"顔.png", "\xEE\x86.png"},               // GBK
        {"头发.png", "\xCD\xB7\xB7\xA2.png"},     // GBK, and also half-width kana in CP932
        {"顔.png", "顔.png"},                     // UTF-8
        {"cubé.png", "cub\x82.png"},              // CP437
        {"ボディ.png", "ホ\u3099テ\u3099ィ.png"}, // macOS, from here on
        {"CUBÉ.png", "cube\u0301.png"},
        {"Ёжй.png", "\u0435\u0308ж\u0438\u0306.png"},
        {"몸.png", "\u1106\u1169\u11B7.png"},
    };
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        Packed model = {"m/a.pmx", MODEL(text_of("tex\\%s", spellings[i][0]))};
        Packed texture = {text_of("m/tex/%s", spellings[i][1]), bmp_of_width(1 + i)};
        assert_found(ZIP_OF(model, texture), NULL, 0, 1 + i);
        assert_found(FOLDER_OF(model, texture), NULL, 0, 1 + i); // unpacked with garbled names
    }
    assert_string_equal(chosen(ZIP_OF({"cub\x82.pmx", MODEL("")}), NULL), "/cubé.pmx");
}

TEST(a_zip_may_come_from_macos_or_use_backslashes) {
    Buffer twin = BYTES_OF(0, 5, 22, 7);
    assert_found(ZIP_OF({"__MACOSX/m/._a.pmx", twin}, {"__MACOSX/m/._t.bmp", twin}, {"m/", {0}},
                        {"m/a.pmx", MODEL("t.bmp")}, {"m/t.bmp", bmp_of_width(2)}),
                 NULL, 0, 2);
    assert_found(ZIP_OF({"other\\t.bmp", bmp_of_width(1)}, {"other\\u.bmp", bmp_of_width(1)},
                        {"m\\a.pmx", MODEL("tex/t.bmp", "u.bmp")},
                        {"m\\tex\\t.bmp", bmp_of_width(2)}, {"m\\tex\\u.bmp", bmp_of_width(3)}),
                 NULL, 0, 2, 3);
}

TEST(a_model_in_a_subfolder_may_reach_the_rest_of_its_package) {
    Packed files[] = {{"初音/модель/a.pmx", MODEL("..\\tex\\t.bmp")},
                      {"初音/модель/t.bmp", bmp_of_width(1)},
                      {"初音/tex/t.bmp", bmp_of_width(2)},
                      {0}};
    assert_found(pack_zip(files), NULL, 0, 2);
    assert_found(pack_folder(files), NULL, 0, 2);
}

TEST(several_models_are_listed_and_chosen_from) {
    Buffer model = MODEL("");
    const char *zip =
        ZIP_OF({"miku.pmx", model}, {"miku_old.pmx", model}, {"\x8F\x89\x89\xB9/rin.dat", model});
    const char *message = refusal(zip, NULL, ODORI_ERROR_MISMATCH);
    assert_contains(message, "1) miku.pmx; 2) miku_old.pmx; 3) 初音/rin.dat;");
    assert_contains(message, "--model");
    assert_string_equal(chosen(zip, "MIKU"), "/miku.pmx");
    assert_string_equal(chosen(zip, "old"), "/miku_old.pmx");
    assert_string_equal(chosen(zip, "2"), "/miku_old.pmx");
    assert_string_equal(chosen(zip, "初音"), "/初音/rin.dat");
    assert_contains(refusal(zip, "mik", ODORI_ERROR_MISMATCH), "called \"mik\"");
    assert_contains(refusal(zip, "4", ODORI_ERROR_MISMATCH), "called \"4\"");
}

TEST(a_package_without_a_model_says_what_it_has) {
    Packed text = {"readme.txt", text_bytes("hello")};
    assert_contains(refusal(FOLDER_OF(text), NULL, ODORI_ERROR_FORMAT), "no PMX or PMD model");
    assert_contains(
        refusal(ZIP_OF(text, {"dance.vmd", vmd_bytes(new_motion())}), NULL, ODORI_ERROR_FORMAT),
        "motion \"dance.vmd\"");
    assert_contains(
        refusal(ZIP_OF({"inner.zip", read_whole_file(ZIP_OF(text))}), NULL, ODORI_ERROR_FORMAT),
        "zip \"inner.zip\"");
}

static const char *deflated_zip(Buffer model, const char *password) {
    const char *path = text_of("%s/a.zip", scratch_folder());
    zip_t *zip = zip_open(path, ZIP_CREATE, NULL);
    assert_int_equal(
        zip_file_add(zip, "a.pmx", zip_source_buffer(zip, model.data, model.size, 0), 0), 0);
    assert_int_equal(
        zip_file_set_encryption(zip, 0, password ? ZIP_EM_TRAD_PKWARE : ZIP_EM_NONE, password), 0);
    assert_int_equal(zip_close(zip), 0);
    return path;
}

static const char *with_stated_size(Buffer zip, uint32_t size) {
    uint8_t *header = memmem(zip.data, zip.size, "PK\1\2", 4);
    REQUIRE(header, "the zip has no directory");
    memcpy(header + 24, &size, sizeof size);
    return put_file(scratch_folder(), "a.zip", zip);
}

TEST(locked_damaged_and_lying_zips_are_refused) {
    Buffer model = MODEL("");
    assert_contains(refusal(deflated_zip(model, "secret"), NULL, ODORI_ERROR_FORMAT), "password");
    Buffer zip = read_whole_file(deflated_zip(model, NULL));
    assert_string_equal(chosen(with_stated_size(zip, (uint32_t)model.size), NULL), "/a.pmx");
    assert_contains(refusal(with_stated_size(zip, 100), NULL, ODORI_ERROR_FORMAT), "damaged");
    assert_contains(refusal(with_stated_size(zip, 9000), NULL, ODORI_ERROR_FORMAT), "damaged");
    assert_contains(refusal(with_stated_size(zip, 3U << 30), NULL, ODORI_ERROR_LIMIT), "1024 MB");
    zip = read_whole_file(ZIP_OF({"a.pmx", model}));
    zip.data[120] ^= 1;
    assert_contains(refusal(put_file(scratch_folder(), "a.zip", zip), NULL, ODORI_ERROR_FORMAT),
                    "damaged inside");
    zip.size /= 2;
    assert_contains(refusal(put_file(scratch_folder(), "a.zip", zip), NULL, ODORI_ERROR_FORMAT),
                    "cut short");
}

TEST(folders_past_the_depth_limit_are_refused) {
    const char *folder = FOLDER_OF({"a.pmx", MODEL("")});
    const char *path = "x";
    for (int depth = 0; depth < ODORI_MAX_FOLDER_DEPTH; depth++) {
        path = text_of("d/%s", path);
    }
    put_file(folder, path, text_bytes("x"));
    assert_string_equal(chosen(folder, NULL), "/a.pmx");
    put_file(folder, text_of("d/%s", path), text_bytes("x"));
    assert_contains(refusal(folder, NULL, ODORI_ERROR_LIMIT), "over 32 deep");
}

TEST(textures_are_found_as_windows_would_and_by_name) {
    Packed files[] = {{"a.pmx", MODEL("Tex\\A.BMP", ".\\tex\\\\b.png ", "moved.sph",
                                      "C:\\Users\\maker\\lost.spa", "other/a.bmp")},
                      {"tex/a.bmp", bmp_of_width(1)},
                      {"tex/b.png", bmp_of_width(2)},
                      {"parts/old/moved.sph", bmp_of_width(3)},
                      {"lost.spa", bmp_of_width(4)},
                      {"other/a.bmp", bmp_of_width(5)},
                      {0}};
    assert_found(text_of("%s/a.pmx", pack_folder(files)), NULL, 0, 1, 2, 3, 4, 5);
    assert_found(pack_zip(files), NULL, 0, 1, 2, 3, 4, 5);
}

TEST(missing_and_unreadable_textures_are_one_warning_each) {
    const char *folder =
        FOLDER_OF({"a.pmx", MODEL("gone.png", "bad.png", "pipe.png", "ok.bmp")},
                  {"bad.png", text_bytes("<html>404")}, {"ok.bmp", bmp_of_width(1)});
    assert_int_equal(mkfifo(text_of("%s/pipe.png", folder), 0600), 0);
    WarningLog *log = assert_found(folder, NULL, 3, 0, 0, 0, 1);
    assert_int_equal(log->counts[ODORI_WARNING_MISSING_TEXTURE], 2);
    assert_contains(log->messages[ODORI_WARNING_BAD_TEXTURE], "bad.png: it is no PNG");
}

TEST(nothing_outside_the_input_is_read_unless_allowed) {
    const char *top =
        FOLDER_OF({"private/1.bmp", bmp_of_width(1)}, {"private/2.bmp", bmp_of_width(2)},
                  {"private/3.bmp", bmp_of_width(3)}, {"private/4.bmp", bmp_of_width(4)},
                  {"model2/5.bmp", bmp_of_width(5)});
    Buffer model = MODEL(text_of("%s/private/1.bmp", top), "..\\private\\2.bmp", "link.bmp",
                         "door/4.bmp", "../model2/5.bmp");
    const char *file = put_file(top, "model/a.pmx", model);
    assert_int_equal(symlink("../private/3.bmp", text_of("%s/model/link.bmp", top)), 0);
    assert_int_equal(symlink("../private", text_of("%s/model/door", top)), 0);
    WarningLog *log = assert_found(file, NULL, 5, 0, 0, 0, 0, 0);
    assert_int_equal(log->counts[ODORI_WARNING_OUTSIDE_TEXTURE], 5);
    assert_contains(log->messages[ODORI_WARNING_OUTSIDE_TEXTURE], "--texture-root");
    assert_found(text_of("%s/model", top), NULL, 5, 0, 0, 0, 0, 0);
    assert_found(file, text_of("%s/private", top), 1, 1, 2, 3, 4, 0);
    assert_found(file, top, 0, 1, 2, 3, 4, 5);
    const char *zip = put_file(top, "model/a.zip", read_whole_file(ZIP_OF({"a.pmx", model})));
    assert_found(zip, NULL, 5, 0, 0, 0, 0, 0);
    assert_found(zip, top, 0, 1, 2, 3, 4, 5);
}

TEST(a_link_is_no_way_to_a_model_outside) {
    const char *folder = scratch_folder();
    const char *model = put_file(scratch_folder(), "a.pmx", MODEL(""));
    assert_int_equal(symlink(model, text_of("%s/a.pmx", folder)), 0);
    assert_contains(refusal(folder, NULL, ODORI_ERROR_FORMAT), "no PMX or PMD model");
}

TEST(a_model_among_the_users_files_keeps_out_of_their_folders) {
    Buffer model = MODEL("beside.bmp", "moved.bmp", "me.bmp", "Photos/me.bmp");
    const char *home = scratch_folder();
    for (const char **at = (const char *[]){".", "Downloads", "Downloads/miku", NULL}; *at; at++) {
        put_file(home, text_of("%s/a.pmx", *at), model);
        put_file(home, text_of("%s/beside.bmp", *at), bmp_of_width(1));
        put_file(home, text_of("%s/Textures/moved.bmp", *at), bmp_of_width(2));
        put_file(home, text_of("%s/Photos/me.bmp", *at), bmp_of_width(3));
    }
    const char *real_home = text_of("%s", getenv("HOME") ? getenv("HOME") : "/");
    setenv("HOME", home, true);
    assert_found(text_of("%s/a.pmx", home), NULL, 2, 1, 2, 0, 0);
    assert_found(text_of("%s/a.pmx", home), home, 0, 1, 2, 3, 3);
    assert_found(text_of("%s/Downloads/a.pmx", home), NULL, 1, 1, 2, 0, 3);
    assert_found(text_of("%s/Downloads/miku/a.pmx", home), NULL, 0, 1, 2, 3, 3);
    setenv("HOME", real_home, true);
}

TEST(entries_that_lead_to_one_file_share_it) {
    Buffer clear = bmp_file(2, 1, 32, 0, 0, BYTES_OF(9, 9, 9, 100, 9, 9, 9, 100));
    Packed files[] = {
        {"a.pmx", MODEL("t.bmp", ".\\T.BMP", "u.bmp")}, {"t.bmp", clear}, {"u.bmp", clear}, {0}};
    for (int zipped = 0; zipped < 2; zipped++) {
        WarningLog log;
        const odori_textures *textures =
            textures_in(zipped ? pack_zip(files) : pack_folder(files), NULL, &log);
        assert_non_null(textures->items[0].file.data);
        assert_ptr_equal(textures->items[1].file.data, textures->items[0].file.data);
        assert_ptr_not_equal(textures->items[2].file.data, textures->items[0].file.data);
        assert_memory_equal(&textures->coverages[1], &textures->coverages[2],
                            sizeof(odori_coverage));
    }
}

TEST(any_allocation_may_fail) {
    Packed files[] = {{"m/a.pmx", MODEL("头.bmp", "gone.png", "toon01.bmp", "bad.png", "../../x")},
                      {"m/\xCD\xB7.bmp", bmp_file(1, 1, 32, 0, 0, BYTES_OF(1, 2, 3, 4))},
                      {"bad.png", text_bytes("?")},
                      {0}};
    const char *root = scratch_folder();
    const char *inputs[] = {pack_zip(files), pack_folder(files),
                            text_of("%s/m/a.pmx", pack_folder(files))};
    for (int i = 0; i < COUNT_OF(inputs); i++) {
        odori_error error = {.status = ODORI_ERROR_MEMORY};
        for (int failing = 1; error.status != ODORI_OK; failing++) {
            Allocations allocations;
            watch_allocations(&allocations, failing);
            const odori_host *host = &allocations.host;
            odori_package *package = odori_package_open(
                inputs[i], &(odori_package_options){host, .texture_root = root}, &error);
            if (package) {
                odori_assets_free(odori_assets_create(
                    odori_package_model(package), package,
                    &(odori_assets_options){host, .original_names = true}, &error));
            }
            odori_package_free(package);
            assert_int_equal(error.status,
                             allocations.count < failing ? ODORI_OK : ODORI_ERROR_MEMORY);
            assert_int_equal(allocations.live, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(zip_names_resolve_in_any_code_page),
        cmocka_unit_test(a_zip_may_come_from_macos_or_use_backslashes),
        cmocka_unit_test(a_model_in_a_subfolder_may_reach_the_rest_of_its_package),
        cmocka_unit_test(several_models_are_listed_and_chosen_from),
        cmocka_unit_test(a_package_without_a_model_says_what_it_has),
        cmocka_unit_test(locked_damaged_and_lying_zips_are_refused),
        cmocka_unit_test(folders_past_the_depth_limit_are_refused),
        cmocka_unit_test(textures_are_found_as_windows_would_and_by_name),
        cmocka_unit_test(missing_and_unreadable_textures_are_one_warning_each),
        cmocka_unit_test(nothing_outside_the_input_is_read_unless_allowed),
        cmocka_unit_test(a_link_is_no_way_to_a_model_outside),
        cmocka_unit_test(a_model_among_the_users_files_keeps_out_of_their_folders),
        cmocka_unit_test(entries_that_lead_to_one_file_share_it),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
