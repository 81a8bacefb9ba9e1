// Names in a build without MeCab and ICU.
#include "builder.h"

#include "base/text.h"
#include "import/spellings.h"

#include <odori/names.h>

static const char *name_of(const char *original) {
    odori_model *model = new_model();
    add_bone(model, original, ODORI_NONE, (odori_vec3){0});
    odori_error error;
    const odori_names *names = KEEP(odori_names_create(model, NULL, &error), error);
    return names->bones[0];
}

TEST(kana_are_read_in_hepburn) {
    static const char *const cases[][2] = {
        {"ぴょんぴょん", "pyonpyon"},
        {"マッチャ", "matcha"},
        {"ｼﾞｭｹﾞﾑ", "jugemu"},
        {"フィヨルド", "fiyorudo"},
        {"ウォッカ", "wokka"},
        {"ヴェール", "veru"},
        {"Ｑｚ１", "Qz1"},
        {"鬱", "u9B31"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(name_of(cases[i][0]), cases[i][1]);
    }
}

TEST(any_name_becomes_ascii) {
    static const uint32_t blocks[] = {0x20, 0xC0, 0x400, 0x3040, 0x30A0, 0x4E00, 0xFF40, 0x1F600};
    Random random = {7};
    for (int i = 0; i < 40; i++) {
        char original[4 * 120 + 1] = "";
        size_t size = 0;
        for (uint32_t left = random_below(&random, 120); left > 0; left--) {
            uint32_t block = blocks[random_below(&random, COUNT_OF(blocks))];
            size += odori_utf8_put(block + random_below(&random, 96), original + size);
        }
        const char *name = name_of(original);
        assert_in_range(strlen(name), 1, ODORI_MAX_NAME_LENGTH);
        assert_int_equal(
            strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"),
            strlen(name));
    }
}

TEST(paths_still_ignore_case_and_split_marks) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    Arena arena = odori_arena(&job);
    assert_string_equal(odori_fold_path(&arena, "ЁЖ\\ÉＡ\\ホ\u3099は\u309A.PNG"),
                        "ёж/éａ/ボぱ.png");
    odori_arena_release(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kana_are_read_in_hepburn),
        cmocka_unit_test(any_name_becomes_ascii),
        cmocka_unit_test(paths_still_ignore_case_and_split_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
