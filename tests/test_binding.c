// Matching a motion's names to a model's.
#include "records.h"
#include "specimens.h"

#include <odori/package.h>

#define NAMES(...) ((const char *[]){__VA_ARGS__, NULL})

static const odori_model *model_with(const char *const *names) {
    odori_model *model = new_model();
    for (; *names; names++) {
        add_bone(model, *names, ODORI_NONE, NO_MOVE);
    }
    return reload_model(model, NULL);
}

// As MMD saves it under that code page. Track N moves by N + 1.
static Buffer vmd_with(const char *encoding, const char *const *names) {
    Layout layout = {0};
    lay(&layout, "s30 'Vocaloid Motion Data 0002' s20 '' u32 0");
    for (int i = 0; names[i]; i++) {
        layout.bytes.data[50]++;
        lay_bone_key(&layout, "", 0, (float)i + 1);
        Buffer name = encode_as(encoding, names[i]);
        memcpy(layout.bytes.data + layout.bytes.size - 111, name.data,
               name.size < 15 ? name.size + 1 : 15);
    }
    return layout.bytes;
}

static const odori_motion *decoded(Buffer bytes, const char *encoding) {
    odori_error error;
    odori_decoder *decoder = odori_decoder_open(encoding, NULL, &error);
    REQUIRE(decoder, "%s", error.message);
    odori_motion *motion = odori_motion_load(bytes.data, bytes.size,
                                             &(odori_load_options){.decoder = *decoder}, &error);
    odori_decoder_free(decoder);
    return KEEP(motion, error);
}

// For each bone, the number of its track from 1, or '-'.
static const char *places(const odori_model *model, const odori_motion *motion) {
    const odori_binding *binding = bind_motion(model, motion);
    char *text = LASTING(char, model->bone_count + 1);
    for (int32_t i = 0; i < model->bone_count; i++) {
        const odori_track *track = binding->bone_tracks[i];
        text[i] = (char)(track ? '0' + (int)track->keys.bone->translation.x : '-');
    }
    return text;
}

static const char *cp932_places(const char *const *bones, const char *const *tracks) {
    return places(model_with(bones), motion_from(vmd_with("CP932", tracks), NULL));
}

TEST(names_match_exactly_and_the_first_bone_of_a_name_wins) {
    assert_string_equal(cp932_places(NAMES("左足IK", "左足ＩＫ", "頭", "頭", "Arm"),
                                     NAMES("頭", "左足ＩＫ", "arm")),
                        "-21--");
}

TEST(junk_after_the_nul_does_not_split_a_track) {
    Buffer bytes = vmd_with("CP932", NAMES("頭", "頭"));
    bytes.data[54 + 3] = 'x';
    assert_string_equal(places(model_with(NAMES("頭")), motion_from(bytes, NULL)), "2");
}

TEST(a_full_field_matches_the_first_name_that_starts_with_it) {
    assert_string_equal(cp932_places(NAMES("a name that is long", "a name that is longer"),
                                     NAMES("a name that is longer")),
                        "1-");
    assert_string_equal(
        cp932_places(NAMES("fifteen letters+", "fifteen letters"), NAMES("fifteen letters")), "-1");
    assert_string_equal(cp932_places(NAMES("ｽｶｰﾄ前の左の先の先"), NAMES("ｽｶｰﾄ前の左の先の先")),
                        "1");
}

TEST(half_a_character_counts) {
    const char **bones = NAMES("右腕捩りボーン", "右腕捩りボーン上", "右腕捩りボーン下", "頭");
    assert_string_equal(cp932_places(bones, NAMES("右腕捩りボーン下", "右腕捩りボーン上")), "-21-");
    assert_string_equal(cp932_places(bones, NAMES("右腕捩りボーン中", "頭")), "---2");
    assert_string_equal(
        cp932_places(NAMES("skirt_back_01_右", "頭"), NAMES("skirt_back_01_左", "頭")), "-2");
}

TEST(characters_that_cp932_lacks_match_as_question_marks) {
    assert_string_equal(cp932_places(NAMES("前发1", "前发2"), NAMES("前?2")), "-1");
    Buffer pose = encode_as("UTF-8", "Vocaloid Pose Data file\na.osm;\n2;\nBone0{前?2\n"
                                     "1,0,0;0,0,0,1;}Bone1{前头1\n2,0,0;0,0,0,1;}");
    assert_string_equal(places(model_with(NAMES("前发1", "前发2")), motion_from(pose, NULL)), "-1");
}

TEST(another_code_page_binds_with_its_decoder_even_when_cut) {
    const odori_model *model = model_with(
        NAMES("root", "头发", "左边的长头发第", "左边的长头发第一节", "a右边的长头发第一节"));
    Buffer bytes =
        vmd_with("GBK", NAMES("root", "头发", "左边的长头发第一节", "a右边的长头发第一节"));
    assert_string_equal(places(model, decoded(bytes, "gbk")), "12-34");

    WarningLog log;
    watch_warnings(&log);
    odori_error error;
    const odori_binding *binding =
        KEEP(odori_bind(model, motion_from(bytes, NULL), &(odori_load_options){.host = &log.host},
                        &error),
             error);
    assert_int_equal(binding->unmatched_count, 3);
    assert_int_equal(log.counts[ODORI_WARNING_UNMATCHED_TRACK], 3);
}

TEST(the_command_hints_at_the_encoding_and_then_binds) {
    const char *folder = scratch_folder();
    const char *pmx = text_of("%s/a.pmx", folder);
    const char *vmd = text_of("%s/a.vmd", folder);
    const char *json = text_of("%s/a.json", folder);
    Buffer model = pmx_bytes(model_with(NAMES("root", "头发")));
    Buffer motion = vmd_with("GBK", NAMES("root", "头发"));
    write_whole_file(pmx, model.data, model.size);
    write_whole_file(vmd, motion.data, motion.size);
    Run run = ODORI("convert", pmx, vmd, "--names", "original", "-o", json);
    assert_int_equal(run.status, 0);
    assert_contains(run.err, "--encoding gbk");
    run = ODORI("convert", pmx, vmd, "--names", "original", "--encoding", "gbk", "-o", json);
    assert_int_equal(run.status, 0);
    assert_null(strstr(run.err, "the model has no"));
}

TEST(a_motion_that_matches_nothing_is_an_error_but_a_camera_is_not) {
    const odori_model *model = model_with(NAMES("頭"));
    odori_error error;
    assert_null(odori_bind(model, motion_from(vmd_with("GBK", NAMES("头发")), NULL), NULL, &error));
    assert_int_equal(error.status, ODORI_ERROR_MISMATCH);
    assert_contains(error.message, "--encoding gbk");
    odori_motion *camera = new_motion();
    camera->camera_key_count = 1;
    assert_null(bind_motion(model, reload_motion(camera, NULL))->bone_tracks[0]);
}

TEST(unmatched_tracks_are_those_that_move_and_each_has_a_nearest_name) {
    const odori_model *model = model_with(NAMES("センター", "左足ＩＫ", "右足ＩＫ", "スカート"));
    odori_motion *motion = new_motion();
    const char *names[] = {"センター", "右足ik", "すかーと", "ネクタイ先"};
    for (int i = 0; i < COUNT_OF(names); i++) {
        add_bone_key(motion, names[i], 0, (odori_vec3){1, 0, 0}, NO_TURN);
    }
    add_bone_key(motion, "resting", 0, NO_MOVE, NO_TURN);
    const odori_binding *binding = bind_motion(model, reload_motion(motion, NULL));
    assert_int_equal(binding->unmatched_count, 3);
    assert_string_equal(odori_nearest_name(model, binding->unmatched[0]), "右足ＩＫ");
    assert_string_equal(odori_nearest_name(model, binding->unmatched[1]), "スカート");
    assert_null(odori_nearest_name(model, binding->unmatched[2]));
}

TEST(morphs_bind_and_ik_switches_have_20_bytes) {
    odori_model *model = model_from(plain_pmx(), NULL);
    model->bones[3].name = model->bones[4].name = "左足のとても長い名前のＩＫ";
    odori_motion *motion = new_motion();
    add_morph_key(motion, "あ", 0, 1);
    add_ik_key(motion, model->bones[4].name, 0, false);
    const odori_binding *binding = bind_motion(model, reload_motion(motion, NULL));
    assert_true(binding->morph_tracks[1] && binding->ik_tracks[4] && !binding->ik_tracks[3]);
    assert_string_equal(binding->ik_tracks[4]->name, "左足のとても長い名前");
}

static int32_t ik_warnings(const odori_motion *motion) {
    WarningLog log;
    watch_warnings(&log);
    odori_binding_free(odori_bind(model_from(plain_pmx(), NULL), reload_motion(motion, NULL),
                                  &(odori_load_options){.host = &log.host}, NULL));
    return log.counts[ODORI_WARNING_IK_OVERRIDES_KEYS];
}

TEST(leg_keys_under_an_ik_bone_that_the_motion_ignores_are_a_warning) {
    for (int form = 0; form < 3; form++) {
        odori_motion *motion = new_motion();
        add_bone_key(motion, "左足", 0, NO_MOVE, turn_about(1, 0, 0, 30));
        add_bone_key(motion, "左ひざ", 0, NO_MOVE, turn_about(1, 0, 0, -60));
        if (form == 1) {
            add_ik_key(motion, "左足ＩＫ", 0, false);
        } else if (form == 2) {
            add_bone_key(motion, "左足ＩＫ", 0, (odori_vec3){0, 1, 0}, NO_TURN);
        }
        assert_int_equal(ik_warnings(motion), form == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_match_exactly_and_the_first_bone_of_a_name_wins),
        cmocka_unit_test(junk_after_the_nul_does_not_split_a_track),
        cmocka_unit_test(a_full_field_matches_the_first_name_that_starts_with_it),
        cmocka_unit_test(half_a_character_counts),
        cmocka_unit_test(characters_that_cp932_lacks_match_as_question_marks),
        cmocka_unit_test(another_code_page_binds_with_its_decoder_even_when_cut),
        cmocka_unit_test(the_command_hints_at_the_encoding_and_then_binds),
        cmocka_unit_test(a_motion_that_matches_nothing_is_an_error_but_a_camera_is_not),
        cmocka_unit_test(unmatched_tracks_are_those_that_move_and_each_has_a_nearest_name),
        cmocka_unit_test(morphs_bind_and_ik_switches_have_20_bytes),
        cmocka_unit_test(leg_keys_under_an_ik_bone_that_the_motion_ignores_are_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
