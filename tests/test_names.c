// Names for engines, and the table reader behind the glossary.
#include "support.h"

#include <odori/limits.h>
#include <odori/names.h>

#include <regex.h>
#include <time.h>

typedef struct Example {
    const char *given, *expected;
} Example;

static const odori_names *names_of(const odori_model *model, odori_names_options options) {
    odori_error error;
    return KEEP(odori_names_create(model, &options, &error), error);
}

// A model whose bones and morphs both have these names.
static odori_model *model_with(const char *const *names, int count) {
    odori_model *model = LASTING(odori_model, 1);
    model->bone_count = model->morph_count = count;
    model->bones = LASTING(odori_bone, count);
    model->morphs = LASTING(odori_morph, count);
    for (int i = 0; i < count; i++) {
        model->bones[i].name = model->morphs[i].name = names[i];
    }
    return model;
}

static const odori_names *names_for(const Example *examples, int count,
                                    odori_names_options options) {
    const char **given = LASTING(const char *, count);
    for (int i = 0; i < count; i++) {
        given[i] = examples[i].given;
    }
    return names_of(model_with(given, count), options);
}

static void check_list(const char **names, const Example *examples, int count) {
    for (int i = 0; i < count; i++) {
        assert_string_equal(names[i], examples[i].expected);
    }
}

#define CHECK(list, options, ...)                                                                  \
    do {                                                                                           \
        const Example examples[] = {__VA_ARGS__};                                                  \
        check_list(names_for(examples, COUNT_OF(examples), options)->list, examples,               \
                   COUNT_OF(examples));                                                            \
    } while (0)

static const odori_names_options ascii = {0};
static const odori_names_options original = {.original = true};

static odori_names_options with_glossary(const char *text) {
    return (odori_names_options){.glossary = {(const uint8_t *)text, strlen(text)},
                                 .glossary_name = "mine.tsv"};
}

TEST(standard_names_become_english) {
    CHECK(bones, ascii, {"左足ＩＫ", "leftLegIK"}, {"右腕捩", "rightArmTwist"},
          {"全ての親", "root"}, {"上半身２", "upperBody2"}, {"左足先EX", "leftToeEX"},
          {"右人指１", "rightIndexFinger1"}, {"腰キャンセル左", "waistCancelLeft"},
          {"左ｽｶｰﾄ前", "leftSkirtFront"}, {"スカート_0_1", "skirt_0_1"});
    CHECK(morphs, ascii, {"まばたき", "blink"}, {"ｳｨﾝｸ２右", "wink2Right"}, {"あ", "aa"},
          {"あ２", "aa2"}, {"ω□", "omegaSquare"}, {"＞＜", "squeezedEyes"});
}

TEST(the_longest_entry_wins) {
    CHECK(bones, with_glossary("手\thand\n首\tneck\n手首\twrist\n"), {"手首", "wrist"},
          {"首手", "neckHand"});
}

TEST(entries_keep_to_their_limits) {
    odori_names_options options = with_glossary("上\tdown\tmorph\n上\twrong\n上\tupper\n"
                                                "目\teye\n目\tlook\twhole\tbone, joint\n");
    CHECK(bones, options, {"上", "upper"}, {"目", "look"}, {"目2", "look2"}, {"目上", "eyeUpper"});
    CHECK(morphs, options, {"上", "down"}, {"目", "eye"});
}

TEST(short_entries_leave_unknown_words_whole) {
    CHECK(morphs, ascii, {"かみなり", "kaminari"}, {"左リムジン", "leftRimujin"},
          {"上品", "jouhin"}, {"振り子", "furiko"}, {"怖い", "kowai"},
          {"スカートヒラヒラ", "skirtHirahira"});
    CHECK(bones, with_glossary("arm\tude\n"), {"alarm", "alarm"}, {"arm1", "ude1"});
}

TEST(other_words_are_read_aloud) {
    CHECK(bones, ascii, {"桜", "sakura"}, {"ふわふわ", "fuwafuwa"}, {"ｷﾞｭｯ", "gyu"},
          {"Коса", "Kosa"}, {"나비", "nabi"}, {"crème", "creme"}, {"Straße", "Strasse"},
          {"♪", "eighthNote"}, {"\xEE\x80\x80", "uE000"});
}

TEST(chinese_is_told_by_name_or_by_model) {
    CHECK(bones, ascii, {"灯笼", "dengLong"}, {"山", "yama"});
    CHECK(bones, ascii, {"灯笼", "dengLong"}, {"头发", "hair"}, {"左飘带", "leftRibbon"},
          {"山", "shan"}, {"山ダミー", "yamaDummy"});
}

TEST(names_suit_engines) {
    CHECK(bones, ascii, {"3D", "_3D"}, {"a b.c!", "a_b_c"}, {"", "bone2"}, {"...", "bone3"},
          {"hair_col", "hairCol"}, {"x-NoImp.001", "xNoImp_001"}, {"a_conv_col", "aConvCol"},
          {"my_collar", "my_collar"});
    odori_model *model = model_with((const char *[]){""}, 1);
    model->bones[0].english_name = "spare bone";
    assert_string_equal(names_of(model, ascii)->bones[0], "spare_bone");
    assert_string_equal(names_of(model, ascii)->model, "model");
}

TEST(numbers_go_to_later_records_and_displace_none) {
    CHECK(bones, ascii, {"髪", "hair"}, {"HAIR", "HAIR_3"}, {"hair_2", "hair_2"}, {"髪", "hair_4"});
}

TEST(original_names_differ_after_sanitising) {
    CHECK(bones, original, {"左足ＩＫ", "左足ＩＫ"}, {"a.b", "a.b"}, {"[ab]", "[ab]_2"},
          {"右　目", "右　目"}, {"右_目", "右_目_2"}, {"/", "bone5"});
}

static int compare_ignoring_case(const void *a, const void *b) {
    return strcasecmp(*(const char *const *)a, *(const char *const *)b);
}

static void check_rules(const char **names, int count) {
    regex_t identifier;
    regex_t godot;
    assert_false(regcomp(&identifier, "^[A-Za-z_][A-Za-z0-9_]*$", REG_EXTENDED));
    assert_false(regcomp(&godot, "_(col|noimp|loop)[0-9_]*$", REG_EXTENDED | REG_ICASE));
    const char **sorted = LASTING(const char *, count);
    for (int i = 0; i < count; i++) {
        REQUIRE(regexec(&identifier, names[i], 0, NULL, 0) == 0 &&
                    regexec(&godot, names[i], 0, NULL, 0) != 0 &&
                    strlen(names[i]) <= ODORI_MAX_NAME_LENGTH,
                "bad name \"%s\"", names[i]);
        sorted[i] = names[i];
    }
    regfree(&identifier);
    regfree(&godot);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_ignoring_case);
    for (int i = 1; i < count; i++) {
        REQUIRE(strcasecmp(sorted[i - 1], sorted[i]) != 0, "\"%s\" is repeated", sorted[i]);
    }
}

static const char *random_name(Random *random) {
    static const char *const parts[] = {
        "左", "髪", "桜", "笼", "あ", "っ", "ー",  "ﾞ",    "ｽｶｰﾄ",  "한", "é", "\xCC\x81", "𠮷",
        "😀",  "ﷺ",  "　", "_",  "-",  "2",  "col", "Loop", "noimp", "a",  "A", "."};
    Buffer name = {0};
    for (uint32_t left = random_below(random, random_below(random, 20) ? 5 : 150); left > 0;
         left--) {
        const char *part = parts[random_below(random, COUNT_OF(parts))];
        append(&name, part, strlen(part));
    }
    append(&name, "", 1);
    return (const char *)name.data;
}

TEST(random_names_keep_the_rules_and_are_stable) {
    enum { COUNT = 1000 };
    Random random = {1};
    const char *given[COUNT];
    for (int i = 0; i < COUNT; i++) {
        given[i] = random_name(&random);
    }
    const odori_model *model = model_with(given, COUNT);
    const odori_names *first = names_of(model, ascii);
    check_rules(first->bones, COUNT);
    check_rules(first->morphs, COUNT);
    const odori_names *again = names_of(model, ascii);
    const odori_names *twice = names_of(model_with(first->bones, COUNT), ascii);
    for (int i = 0; i < COUNT; i++) {
        assert_string_equal(again->bones[i], first->bones[i]);
        // Only a name that is long enough to be cut changes when it goes through again.
        REQUIRE(strlen(first->bones[i]) > 50 || strcmp(twice->bones[i], first->bones[i]) == 0,
                "\"%s\" became \"%s\"", first->bones[i], twice->bones[i]);
    }
}

TEST(identical_names_take_linear_time) {
    const char **given = LASTING(const char *, ODORI_MAX_ITEMS);
    for (int i = 0; i < ODORI_MAX_ITEMS; i++) {
        given[i] = "桜";
    }
    clock_t start = clock();
    const odori_names *names = names_of(model_with(given, ODORI_MAX_ITEMS), ascii);
    assert_true(clock() - start < 5 * CLOCKS_PER_SEC); // counting up for each takes a minute
    assert_string_equal(names->bones[ODORI_MAX_ITEMS - 1], "sakura_32767");
}

TEST(tables_may_come_from_editors_and_spreadsheets) {
    static const char *const forms[] = {
        "髪\tmane\n尾\tbrush",
        "\xEF\xBB\xBF髪\tmane\r\n尾\tbrush\r\n",
        "# a, b\r\r髪\tmane\r尾\tbrush\r",
        "\"# a, \"\"b\"\"\"\t\t\n\t\t\n\"髪\"\t\"mane\"\t\"\"\n尾\tbrush\t\t\n",
        "　髪 \t mane\xC2\xA0\n \n尾\t\" brush \"\n",
    };
    for (int i = 0; i < COUNT_OF(forms); i++) {
        CHECK(bones, with_glossary(forms[i]), {"髪", "mane"}, {"尾", "brush"});
    }
}

static void check_refused(odori_names_options options, const char *message) {
    odori_error error;
    assert_null(odori_names_create(&(odori_model){0}, &options, &error));
    assert_int_equal(error.status, ODORI_ERROR_FORMAT);
    assert_contains(error.message, message);
}

TEST(a_bad_table_is_refused_with_its_line) {
    static const Example tables[] = {
        {"# a\r\n\r\n髪,hair\r\n", "mine.tsv: line 3: \"髪,hair\" is the only cell. Put tabs"},
        {"a\tb\n\x94\xAF\thair\n", "line 2: the text is not UTF-8"},
        {"\thair\n", "line 1: the first cell is empty"},
        {"髪\t\tbone\n", "line 1: the second cell"},
        {"hair\t髪\n", "line 1: the second cell"},
        {"髪\thair\tbones\n", "line 1: \"bones\" is not a limit"},
    };
    for (int i = 0; i < COUNT_OF(tables); i++) {
        check_refused(with_glossary(tables[i].given), tables[i].expected);
    }
    check_refused((odori_names_options){.glossary = {(const uint8_t *)"a\0\t\0b\0", 6}},
                  "glossary: line 1: the text is not UTF-8");
}

// cmocka fails a test that leaves one of its blocks allocated.
TEST(any_allocation_may_fail) {
    const odori_model *model = model_with((const char *[]){"髪", "髪", "", "髪桜"}, 4);
    odori_names_options options = with_glossary("髪\thair\n");
    odori_names *names = NULL;
    for (int failing = 1; !names; failing++) {
        odori_error error;
        Allocations allocations;
        watch_allocations(&allocations, failing);
        options.host = &allocations.host;
        names = odori_names_create(model, &options, &error);
        assert_int_equal(error.status, names ? ODORI_OK : ODORI_ERROR_MEMORY);
        odori_names_free(names);
        assert_int_equal(allocations.live, 0);
    }
    assert_null(odori_names_create(NULL, NULL, NULL));
}

static void check_real_model(const odori_model *model) {
    const odori_names *names = names_of(model, ascii);
    check_rules((const char *[]){names->model}, 1);
    check_rules(names->bones, model->bone_count);
    check_rules(names->morphs, model->morph_count);
    check_rules(names->materials, model->material_count);
    check_rules(names->bodies, model->body_count);
    check_rules(names->joints, model->joint_count);
}

TEST(real_models_keep_the_rules) {
    for (int pmd = 0; pmd < 2; pmd++) {
        for (const char **path = corpus_files(pmd ? ".pmd" : ".pmx"); *path; path++) {
            odori_model *model = odori_model_load_file(*path, NULL, NULL);
            if (model) { // some of the files are damaged
                check_real_model(model);
            }
            odori_model_free(model);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(standard_names_become_english),
        cmocka_unit_test(the_longest_entry_wins),
        cmocka_unit_test(entries_keep_to_their_limits),
        cmocka_unit_test(short_entries_leave_unknown_words_whole),
        cmocka_unit_test(other_words_are_read_aloud),
        cmocka_unit_test(chinese_is_told_by_name_or_by_model),
        cmocka_unit_test(names_suit_engines),
        cmocka_unit_test(numbers_go_to_later_records_and_displace_none),
        cmocka_unit_test(original_names_differ_after_sanitising),
        cmocka_unit_test(random_names_keep_the_rules_and_are_stable),
        cmocka_unit_test(identical_names_take_linear_time),
        cmocka_unit_test(tables_may_come_from_editors_and_spreadsheets),
        cmocka_unit_test(a_bad_table_is_refused_with_its_line),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(real_models_keep_the_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
