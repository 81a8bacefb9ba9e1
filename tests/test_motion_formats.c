// VMD and VPD, against files laid out by hand; merging; and the text encodings.
#include "records.h"
#include "specimens.h"

#include "base/text.h"

#ifndef WITHOUT_ICONV
#include <iconv.h>
#endif

enum { FIRST_CURVES_AT = 54 + 47, BONE_KEY_SIZE = 111 };

static void assert_curve(odori_curve curve, int x1, int y1, int x2, int y2) {
    assert_true(curve.x1 == x1 && curve.y1 == y1 && curve.x2 == x2 && curve.y2 == y2);
}

static Layout begin_vmd(int bone_key_count) {
    Layout layout = {0};
    lay(&layout, "s30 'Vocaloid Motion Data 0002' s20 '見本' u32 %d", bone_key_count);
    return layout;
}

TEST(vmd_every_section) {
    const odori_motion *motion = motion_from(specimen_vmd(VMD_SECTIONS, false), NULL);
    assert_string_equal(motion->model_name, "見本");
    assert_true(motion->bones.count == 3 && motion->bones.key_count == 4 &&
                motion->last_frame == 6);
    assert_string_equal(motion->bones.items[2].name, "髪");
    const odori_bone_key *key = motion->bones.items[2].keys.bone;
    assert_true(key->frame == 3 && key->physics_off &&
                !motion->bones.items->keys.bone->physics_off);
    assert_floats(key->translation, 1, 2, 3);
    assert_floats(key->rotation, 0.6f, 0, 0, 0.8f);
    for (int c = 0; c < 4; c++) {
        assert_curve(key->curves[c], 1 + c, 5 + c, 9 + c, 13 + c);
    }
    const odori_morph_key *vowel = &motion->morphs.items[0].keys.morph[1];
    assert_true(vowel->frame == 3 && vowel->weight == 0.75f);
    const odori_camera_key *camera = &motion->camera_keys[1];
    assert_true(camera->distance == -45 && camera->fov == 30 && camera->orthographic);
    assert_floats(camera->target, 2, 10, 3);
    assert_floats(camera->angles, 0.1f, 0.2f, 0.3f);
    for (int c = 0; c < 6; c++) {
        assert_curve(camera->curves[c], 4 * c + 1, 4 * c + 3, 4 * c + 2, 4 * c + 4);
    }
    assert_floats(motion->light_keys->color, 0.6f, 0.5f, 0.4f);
    assert_floats(motion->light_keys->direction, -0.5f, -1, 0.5f);
    assert_true(motion->shadow_keys->mode == 2 && motion->shadow_keys->distance == 0.01125f);
    assert_true(motion->visibility_keys[0].on && !motion->visibility_keys[1].on);
    assert_string_equal(motion->iks.items->name, "左足ＩＫ");
    const odori_switch_key *switches = motion->iks.items->keys.ik;
    assert_true(switches[0].on && !switches[1].on && switches[1].frame == 6);
}

TEST(vmd_may_end_after_any_section) {
    for (int sections = 1; sections <= VMD_SECTIONS; sections++) {
        const odori_motion *m = motion_from(specimen_vmd(sections, false), NULL);
        int32_t counts[] = {m->bones.count,     m->morphs.count,     m->camera_key_count,
                            m->light_key_count, m->shadow_key_count, m->iks.count};
        for (int i = 0; i < VMD_SECTIONS; i++) {
            assert_int_equal(counts[i] > 0, i < sections);
        }
        assert_same_motion(m, motion_from(vmd_bytes(m), NULL));
    }
}

TEST(vmd_with_the_old_header_has_short_names_and_camera_keys) {
    const odori_motion *motion = motion_from(specimen_vmd(4, true), NULL);
    assert_string_equal(motion->model_name, "見本");
    assert_true(motion->bones.key_count == 4 && motion->light_key_count == 1);
    assert_true(motion->camera_keys[1].fov == 45 && !motion->camera_keys[1].orthographic);
    assert_curve(motion->camera_keys[1].curves[5], 1, 3, 2, 4);
    assert_same_motion(motion, motion_from(vmd_bytes(motion), NULL));
}

TEST(vmd_is_written_as_mmd_lays_it_out_but_for_the_junk_in_names) {
    Buffer laid = specimen_vmd(VMD_SECTIONS, false);
    Buffer written = vmd_bytes(motion_from(laid, NULL));
    assert_int_equal(written.size, laid.size);
    for (size_t i = 0; i < laid.size; i++) {
        assert_int_equal(written.data[i], laid.data[i] == 0xFD ? 0 : laid.data[i]);
    }
}

TEST(the_default_curve_is_linear_on_z_and_rotation) {
    Layout layout = begin_vmd(2);
    lay_bone_key(&layout, "b", 0, 0);
    lay_bone_key(&layout, "b", 100, 0);
    const float last[] = {0, 0, 1, 0, sinf(0.5f), 0, cosf(0.5f)}; // 1 along Z, 1 radian about Y
    memcpy(layout.bytes.data + FIRST_CURVES_AT + BONE_KEY_SIZE - sizeof last, last, sizeof last);
    odori_model *model = new_model();
    add_bone(model, "b", ODORI_NONE, NO_MOVE);
    odori_player *player = new_player(reload_model(model, NULL), motion_from(layout.bytes, NULL),
                                      (odori_player_options){0});
    odori_transform pose = bone_at(player, 22, 0);
    assert_near(pose.position.z, 0.220, 1e-4);
    assert_near(2 * asinf(pose.rotation.y), 0.220, 1e-4);
}

TEST(only_63_0f_turns_physics_off) {
    const uint8_t pairs[][2] = {{0, 0}, {20, 20}, {0x63, 0}, {0x0F, 0x63}, {0x63, 0x0F}};
    for (int i = 0; i < COUNT_OF(pairs); i++) {
        Buffer bytes = specimen_vmd(1, false);
        memcpy(bytes.data + FIRST_CURVES_AT + 2, pairs[i], 2);
        const odori_bone_key *key = motion_from(bytes, NULL)->bones.items->keys.bone;
        assert_int_equal(key->physics_off, i == 4);
        assert_curve(key->curves[2], 20, 20, 107, 107);
        assert_curve(key->curves[3], 20, 20, 107, 107);
    }
}

TEST(curves_for_threejs_repeat_bytes_17_and_18) {
    odori_motion *motion = motion_from(specimen_vmd(1, false), NULL);
    odori_curve *lookalike = motion->bones.items[1].keys.bone->curves;
    lookalike[2].x1 = 0x63;
    lookalike[3].x1 = 0x0F;
    WarningLog log;
    watch_warnings(&log);
    Buffer bytes = {0};
    assert_true(odori_motion_write_vmd(motion, sink_into(&bytes),
                                       &(odori_vmd_options){&log.host, true}, NULL));
    assert_memory_equal(bytes.data + FIRST_CURVES_AT, "\x14\x14\x14\x14", 4);
    assert_memory_equal(bytes.data + FIRST_CURVES_AT + 3 * BONE_KEY_SIZE, "\1\2\3\4", 4);
    assert_int_equal(log.counts[ODORI_WARNING_NOT_EXPORTED], 1); // the lost physics switch
    motion->bones.items[2].keys.bone->physics_off = false;
    assert_same_motion(motion, motion_from(bytes, NULL));
}

TEST(keys_are_sorted_and_the_later_of_two_on_a_frame_wins) {
    enum { KEYS = 600, TRACKS = 5 };
    const uint32_t frames[] = {0, 1, 2, 7, 8191, 8192, 8193, 70000, 1U << 26, UINT32_MAX};
    int last[TRACKS][COUNT_OF(frames)] = {{0}};
    Random random = {3};
    Layout layout = begin_vmd(KEYS);
    for (int i = 1; i <= KEYS; i++) {
        uint32_t track = random_below(&random, TRACKS);
        uint32_t slot = random_below(&random, COUNT_OF(frames));
        lay_bone_key(&layout, text_of("%u", track), frames[slot], (float)i);
        last[track][slot] = i;
    }
    const odori_motion *motion = motion_from(layout.bytes, NULL);
    assert_true(motion->bones.count == TRACKS && motion->last_frame == UINT32_MAX);
    for (int i = 0; i < TRACKS; i++) {
        const odori_track *track = &motion->bones.items[i];
        assert_int_equal(track->key_count, COUNT_OF(frames));
        for (int k = 0; k < COUNT_OF(frames); k++) {
            assert_int_equal(track->keys.bone[k].frame, frames[k]);
            assert_near(track->keys.bone[k].translation.x, last[track->name[0] - '0'][k], 0);
        }
    }
}

TEST(random_motions_survive_writing) {
    Random random = {4};
    for (int round = 0; round < 20; round++) {
        odori_motion *motion = new_motion();
        motion->model_name = "モデル";
        for (uint32_t frame = 0; frame < 200; frame += 1 + random_below(&random, 9)) {
            const char *name = text_of("骨%u", random_below(&random, 6));
            odori_bone_key *key = add_bone_key(motion, name, frame, random_vec3(&random, -9, 9),
                                               random_rotation(&random));
            for (size_t i = 0; i < sizeof key->curves; i++) {
                ((uint8_t *)key->curves)[i] = (uint8_t)random_below(&random, 128);
            }
            key->physics_off = random_below(&random, 2);
            add_morph_key(motion, name, frame, random_between(&random, -1, 2));
        }
        const odori_motion *again = motion_from(vmd_bytes(motion), NULL);
        assert_same_motion(motion, again);
    }
}

TEST(a_name_cut_inside_a_character_loads_and_is_written_back) {
    Layout layout = {0};
    lay(&layout, "s30 'Vocaloid Motion Data 0002' s20 'aあいうえおかきくけ亜' u32 1");
    lay_bone_key(&layout, "あいうえおかき亜", 0, 1);
    assert_int_equal(layout.bytes.data[49], 0x88);
    const odori_motion *motion = motion_from(layout.bytes, NULL);
    assert_string_equal(motion->model_name, "aあいうえおかきくけ");
    assert_string_equal(motion->bones.items->name, "あいうえおかき");
    assert_int_equal((uint8_t)motion->bones.items->stored_name[14], 0x88);
    assert_memory_equal(vmd_bytes(motion).data + 30, layout.bytes.data + 30,
                        layout.bytes.size - 30);
}

TEST(names_that_vmd_cannot_hold_are_reported) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "a name that is too long", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "a name that is too long too", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "头发", 0, NO_MOVE, NO_TURN);
    WarningLog log;
    watch_warnings(&log);
    Buffer bytes = {0};
    assert_true(odori_motion_write_vmd(motion, sink_into(&bytes),
                                       &(odori_vmd_options){.host = &log.host}, NULL));
    assert_int_equal(log.counts[ODORI_WARNING_NOT_EXPORTED], 2);
    const odori_motion *again = motion_from(bytes, NULL);
    assert_int_equal(again->bones.key_count, 2);
    assert_string_equal(again->bones.items[1].name, "??");
}

static const odori_motion *merge_of(const odori_motion *first, const odori_motion *second) {
    odori_error error;
    return KEEP(odori_motion_merge((const odori_motion *[]){first, second}, 2, NULL, &error),
                error);
}

TEST(in_a_merge_the_last_motion_that_has_a_track_wins) {
    const odori_motion *dance = motion_from(specimen_vmd(VMD_SECTIONS, false), NULL);
    assert_same_motion(merge_of(dance, dance), dance);
    odori_motion *extra = new_motion();
    add_bone_key(extra, "センター", 9, (odori_vec3){7, 0, 0}, NO_TURN);
    add_morph_key(extra, "い", 1, 1);
    extra->camera_keys[extra->camera_key_count++].fov = 60;
    const odori_motion *merged = merge_of(dance, reload_motion(extra, NULL));
    assert_true(merged->bones.count == 3 && merged->bones.key_count == 3);
    assert_floats(merged->bones.items->keys.bone->translation, 7, 0, 0);
    assert_true(merged->morphs.count == 3 && merged->iks.count == 1 && merged->last_frame == 9);
    assert_true(merged->camera_key_count == 1 && merged->camera_keys->fov == 60);
    assert_int_equal(merged->light_key_count, 1);
    assert_string_equal(merged->model_name, "見本");
}

TEST(a_merge_tells_names_apart_by_their_last_half_character) {
    const odori_motion *motions[2];
    for (int i = 0; i < 2; i++) {
        Layout layout = begin_vmd(2);
        lay_bone_key(&layout, "あいうえおかき上", 0, (float)i);
        lay_bone_key(&layout, "あいうえおかき下", 0, (float)i);
        motions[i] = motion_from(layout.bytes, NULL);
    }
    assert_same_motion(merge_of(motions[0], motions[1]), motions[1]);
}

TEST(vpd_is_keys_on_frame_0_and_is_written_back) {
    const odori_motion *pose = motion_from(encode_as("CP932", specimen_vpd), NULL);
    assert_true(pose->file_kind == ODORI_FILE_VPD && pose->bones.count == 2);
    assert_string_equal(pose->model_name, "見本");
    assert_string_equal(pose->bones.items[1].name, "左足ＩＫ");
    assert_floats(pose->bones.items[0].keys.bone->translation, 1.5f, -2.25f, 0);
    assert_floats(pose->bones.items[0].keys.bone->rotation, 0, 0.6f, 0, 0.8f);
    assert_floats(pose->bones.items[1].keys.bone->translation, 0, 3, 0.125f);
    assert_string_equal(pose->morphs.items->name, "あ");
    assert_floats(pose->morphs.items->keys.morph->weight, 0.75f);

    Buffer written = {0};
    assert_true(odori_motion_write_vpd(pose, sink_into(&written), NULL, NULL));
    const char *block = "Bone0{センター\r\n  1.500000,-2.250000,0.000000;";
    assert_contains((char *)written.data, (char *)encode_as("CP932", block).data);
    pose->bones.items[0].keys.bone->translation.z = 0; // it was -0
    assert_same_motion(pose, motion_from(written, NULL));
}

static char *with_line_ends(const char *start, const char *line_end) {
    char *text = text_of("%s", start);
    for (const char *line = specimen_vpd; *line; line = strchr(line, '\n') + 1) {
        text = text_of("%s%.*s%s", text, (int)strcspn(line, "\r"), line, line_end);
    }
    return text;
}

TEST(vpd_saved_by_notepad_is_the_same_pose) {
    const odori_motion *clean = motion_from(encode_as("CP932", specimen_vpd), NULL);
    const char *forms[][2] = {{"CP932", ""},         {"CP932", "\r\n"},      {"UTF-8", ""},
                              {"UTF-8", "\uFEFF"},   {"UTF-8", "\uFEFF\n "}, {"UTF-16LE", "\uFEFF"},
                              {"UTF-16BE", "\uFEFF"}};
    const char *line_ends[] = {"\r\n", "\n", "\r", " \t\r\n\r\n", "\r\r\n"};
    for (int i = 0; i < COUNT_OF(forms); i++) {
        for (int k = 0; k < COUNT_OF(line_ends); k++) {
            Buffer saved = encode_as(forms[i][0], with_line_ends(forms[i][1], line_ends[k]));
            assert_same_motion(motion_from(saved, NULL), clean);
        }
    }
}

static Buffer vpd_of(const char *blocks) {
    return encode_as("CP932", text_of("Vocaloid Pose Data file\na.osm;\n9;\n%s", blocks));
}

TEST(vpd_numbering_is_not_trusted_and_the_last_duplicate_wins) {
    const odori_motion *pose =
        motion_from(vpd_of("Bone7{表\n1,0,0;0,0,0,1;}Bone7{表\n2,0,0;0,0,0,1;}"), NULL);
    assert_int_equal(pose->bones.count, 1);
    assert_floats(pose->bones.items->keys.bone->translation, 2, 0, 0);
}

TEST(vpd_errors_name_the_line) {
    odori_error error = try_load(vpd_of("Bone0{a\n1,5,0,0,0,0;\n0,0,0,1;\n}"), NULL);
    assert_int_equal(error.status, ODORI_ERROR_FORMAT);
    assert_contains(error.message, "line 5: a semicolon (decimals take a dot)");
    error = try_load(encode_as("CP932", "Vocaloid Pose Data file 2\na.osm;\n0;"), NULL);
    assert_contains(error.message, "line 1: the end of the first line");
    Buffer holed = vpd_of("");
    append(&holed, "\0\0", 2);
    assert_int_equal(try_load(holed, NULL).status, ODORI_OK);
    append(&holed, "Bone0{", 6);
    assert_contains(try_load(holed, NULL).message, "line 4: there is a NUL byte");
}

#ifndef WITHOUT_ICONV
static size_t convert(iconv_t converter, const char *in, size_t size, char *out) {
    size_t room = 8;
    return iconv(converter, (char **)&in, &size, &out, &room) == 0 ? 8 - room : 0;
}

TEST(cp932_agrees_with_iconv_both_ways) {
    iconv_t decoder = iconv_open("UTF-8", "CP932");
    iconv_t encoder = iconv_open("CP932", "UTF-8");
    int valid = 0;
    for (unsigned code = 1; code <= 0xFFFF; code++) {
        unsigned lead = code >> 8;
        bool is_pair = (lead >= 0x81 && lead <= 0x9F) || (lead >= 0xE0 && lead <= 0xFC);
        if (lead > 0 && !is_pair) {
            continue;
        }
        const char bytes[] = {(char)(is_pair ? lead : code), (char)code};
        char expected[9] = "", actual[9] = "";
        size_t length = convert(decoder, bytes, 1 + (size_t)is_pair, expected);
        bool exact = true;
        size_t written = odori_cp932_to_utf8((uint8_t *)bytes, 1 + (size_t)is_pair, actual, &exact);
        REQUIRE((exact && written > 0) == (length > 0), "they disagree on whether %X exists", code);
        if (length > 0) {
            assert_string_equal(actual, expected);
            char theirs[9] = "", ours[9] = "";
            convert(encoder, expected, length, theirs);
            odori_utf8_to_cp932(expected, ours, 8, NULL);
            assert_string_equal(ours, theirs);
            valid++;
        }
    }
    assert_true(valid > 7000);
    iconv_close(decoder);
    iconv_close(encoder);
}
#endif

TEST(utf8_that_is_overlong_cut_or_out_of_range_is_invalid) {
    const char *bad[] = {"\x80",         "\xC0\xAF",         "\xE0\x80\xAF", "\xE9\xAB",
                         "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE9\xAB!"};
    for (int i = 0; i < COUNT_OF(bad); i++) {
        assert_false(odori_utf8_is_valid(bad[i], strlen(bad[i])));
    }
    assert_true(odori_utf8_is_valid("aé髪𠮷", 10));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vmd_every_section),
        cmocka_unit_test(vmd_may_end_after_any_section),
        cmocka_unit_test(vmd_with_the_old_header_has_short_names_and_camera_keys),
        cmocka_unit_test(vmd_is_written_as_mmd_lays_it_out_but_for_the_junk_in_names),
        cmocka_unit_test(the_default_curve_is_linear_on_z_and_rotation),
        cmocka_unit_test(only_63_0f_turns_physics_off),
        cmocka_unit_test(curves_for_threejs_repeat_bytes_17_and_18),
        cmocka_unit_test(keys_are_sorted_and_the_later_of_two_on_a_frame_wins),
        cmocka_unit_test(random_motions_survive_writing),
        cmocka_unit_test(a_name_cut_inside_a_character_loads_and_is_written_back),
        cmocka_unit_test(names_that_vmd_cannot_hold_are_reported),
        cmocka_unit_test(in_a_merge_the_last_motion_that_has_a_track_wins),
        cmocka_unit_test(a_merge_tells_names_apart_by_their_last_half_character),
        cmocka_unit_test(vpd_is_keys_on_frame_0_and_is_written_back),
        cmocka_unit_test(vpd_saved_by_notepad_is_the_same_pose),
        cmocka_unit_test(vpd_numbering_is_not_trusted_and_the_last_duplicate_wins),
        cmocka_unit_test(vpd_errors_name_the_line),
#ifndef WITHOUT_ICONV
        cmocka_unit_test(cp932_agrees_with_iconv_both_ways),
#endif
        cmocka_unit_test(utf8_that_is_overlong_cut_or_out_of_range_is_invalid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
