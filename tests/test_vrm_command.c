// odori convert to .vrm and .vrma: the licence, and what is refused.
#include "packing.h"
#include "vrm_figure.h"

#include <unistd.h>

static const char *saved(const char *name, Buffer bytes) {
    return put_file(scratch_folder(), name, bytes);
}

TEST(the_licence_is_narrowest_unless_widened_and_the_terms_are_shown) {
    odori_model *model = new_figure();
    model->comment = "No conversion!\r\n\033[2Jsecond line";
    const char *input = saved("figure.pmx", pmx_bytes(model));
    const char *output = text_of("%s/a.vrm", scratch_folder());
    Run run = ODORI("convert", input, "-o", output, "--author", "A \"B\"");
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "| No conversion!\n  | \\u001B[2Jsecond line\n");
    assert_contains(run.err, "no thumbnail");
    json_t *meta = json_at(glb_json(read_whole_file(output)), "extensions/VRMC_vrm/meta");
    assert_string_equal(text_at(meta, "authors/0"), "A \"B\"");
    assert_string_equal(text_at(meta, "avatarPermission"), "onlyAuthor");
    assert_string_equal(text_at(meta, "commercialUsage"), "personalNonProfit");
    assert_string_equal(text_at(meta, "creditNotation"), "required");
    assert_string_equal(text_at(meta, "modification"), "prohibited");

    static const char *const changes[][3] = {
        {"licensed", "avatarPermission", "onlySeparatelyLicensedPerson"},
        {"everyone", "avatarPermission", "everyone"},
        {"personal-profit", "commercialUsage", "personalProfit"},
        {"corporate", "commercialUsage", "corporation"},
        {"violent", "allowExcessivelyViolentUsage"},
        {"sexual", "allowExcessivelySexualUsage"},
        {"political", "allowPoliticalOrReligiousUsage"},
        {"antisocial", "allowAntisocialOrHateUsage"},
        {"no-credit", "creditNotation", "unnecessary"},
        {"redistribution", "allowRedistribution"},
        {"modification", "modification", "allowModification"},
        {"modified-redistribution", "modification", "allowModificationRedistribution"}};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        run = ODORI("convert", input, "-o", output, "--author", "A \"B\"", "--allow", changes[i][0],
                    "--names", "original");
        assert_int_equal(run.status, 0);
        json_t *wider = json_at(glb_json(read_whole_file(output)), "extensions/VRMC_vrm/meta");
        assert_false(json_equal(wider, meta));
        json_t *expected = json_deep_copy(meta);
        json_object_set_new(expected, changes[i][1],
                            changes[i][2] ? json_string(changes[i][2]) : json_true());
        assert_true(json_equal(wider, expected));
        json_decref(expected);
    }
}

static void assert_refused(Run run, int status, const char *reason, const char *output) {
    assert_int_equal(run.status, status);
    assert_contains(run.err, reason);
    assert_int_not_equal(access(output, F_OK), 0);
}

TEST(the_command_refuses_what_makes_no_avatar) {
    odori_model *model = new_figure();
    const char *whole = saved("whole.pmx", pmx_bytes(model));
    model->bones[find_bone(model, "右手首")].name = "hook";
    const char *maimed = saved("maimed.pmx", pmx_bytes(model));
    const char *map = saved("map.tsv", (Buffer){(uint8_t *)"\nlookUp\ta\n", 10, 0});
    const char *dance = sample_path("dance.vmd");
    const char *vrm = text_of("%s/a.vrm", scratch_folder());
    const char *vrma = text_of("%sa", vrm);
    assert_refused(ODORI("convert", whole, "-o", vrm), 2, "--author NAME", vrm);
    assert_refused(ODORI("convert", whole, "-o", vrm, "--author", "A", "--allow", "everyone,all"),
                   2, "\"all\"", vrm);
    assert_refused(ODORI("convert", whole, "-o", vrm, "--author", "\xff"), 1, "UTF-8", vrm);
    assert_refused(ODORI("convert", whole, dance, "-o", vrm, "--author", "A"), 2, ".vrma", vrm);
    assert_refused(ODORI("convert", maimed, "-o", vrm, "--author", "A"), 1, "for rightHand.", vrm);
    assert_refused(ODORI("convert", maimed, dance, "-o", vrma), 1, "for rightHand.", vrma);
    assert_refused(ODORI("convert", whole, "-o", vrma), 2, "needs a VMD", vrma);
    assert_refused(ODORI("convert", sample_path("camera.vmd"), "-o", vrma), 1, "no bone", vrma);
    assert_refused(ODORI("convert", dance, "-o", vrma, "--allow", "everyone"), 2, "--allow", vrma);
    assert_refused(ODORI("convert", dance, "-o", vrma, "--expression-map", map), 1, "line 2", vrma);
}

int main(void) {
    setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/none", 1); // thumbnails would take most of the time
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_licence_is_narrowest_unless_widened_and_the_terms_are_shown),
        cmocka_unit_test(the_command_refuses_what_makes_no_avatar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
