// Damaged input: each repair is a counted warning, or a strict error; the rest is refused.
#include "records.h"
#include "specimens.h"

#include <odori/limits.h>
#include <odori/mesh.h>

static WarningLog warnings;

// The bytes must give just `count` warnings of one kind, and an error to a strict host.
static void assert_repairs(Buffer bytes, odori_warning_kind kind, int count) {
    assert_int_equal(try_load(bytes, &(odori_host){.strict = true}).status, ODORI_ERROR_STRICT);
    watch_warnings(&warnings);
    odori_error error = try_load(bytes, &warnings.host);
    REQUIRE(error.status == ODORI_OK, "%s", error.message);
    assert_int_equal(warnings.counts[kind], count);
    assert_int_equal(warnings.total, count);
}

// What was mended once must need no more mending.
static const odori_model *repaired(const odori_model *damaged, odori_warning_kind kind, int count) {
    Buffer bytes = pmx_bytes(damaged);
    assert_repairs(bytes, kind, count);
    const odori_model *model = model_from(bytes, &(odori_host){0});
    assert_same_model(model, model_from(pmx_bytes(model), NULL));
    return model;
}

static odori_model *specimen(void) {
    return model_from(full_pmx(), NULL);
}

static Buffer first_bytes(Buffer bytes, size_t size) {
    return (Buffer){bytes.data, size, 0};
}

TEST(numbers_that_are_not_finite_become_zero) {
    odori_model *model = specimen();
    model->vertices[1].position.y = NAN;
    model->materials[0].colors.diffuse.x = INFINITY;
    model->morphs[2].offsets.bones->translation.x = -INFINITY;
    const odori_model *mended = repaired(model, ODORI_WARNING_NOT_FINITE, 3);
    assert_contains(warnings.messages[ODORI_WARNING_NOT_FINITE], "vertices, record 1, offset");
    assert_floats(mended->vertices[1].position, 0, 0, 0);
    assert_floats(mended->morphs[2].offsets.bones->translation, 0, 2, 3);

    odori_motion *motion = motion_from(specimen_vmd(VMD_SECTIONS, false), NULL);
    motion->morphs.items[1].keys.morph->weight = NAN;
    motion->camera_keys->distance = INFINITY;
    assert_repairs(vmd_bytes(motion), ODORI_WARNING_NOT_FINITE, 2);
    assert_floats(reload_motion(motion, NULL)->morphs.items[1].keys.morph->weight, 0);
    assert_repairs(encode_as("CP932", "Vocaloid Pose Data file\na.osm;\n1;\nBone0{a\n"
                                      "-1.#IND00,nan,1e99;0,0,0,1;}"),
                   ODORI_WARNING_NOT_FINITE, 3);
}

TEST(every_float_of_a_vertex_and_of_its_morphs_is_checked) {
    int checked = 0;
    for (int32_t vertex = 0; vertex < specimen()->vertex_count; vertex++) {
        for (size_t member = 0; member < 8 + 1 + 9 + 3; member++) {
            odori_model *model = specimen();
            odori_morph *morph = model->morphs;
            while (morph->type != ODORI_MORPH_VERTEX) {
                morph++;
            }
            bool is_sdef = model->vertices[vertex].skinning == ODORI_SDEF;
            char *place =
                member < 8   ? (char *)&model->vertices[vertex] + 4 * member
                : member < 9 ? (char *)&model->vertices[vertex].edge_scale
                : member < 18
                    ? (char *)&model->sdefs[vertex] + 4 * (member - 9)
                    : (char *)&morph->offsets.vertices[vertex % morph->offset_count].offset +
                          4 * (member - 18);
            if (is_sdef || member < 9 || member >= 18) {
                memcpy(place, &(float){member % 2 ? NAN : -INFINITY}, sizeof(float));
                const odori_model *mended = repaired(model, ODORI_WARNING_NOT_FINITE, 1);
                memset(place, 0, sizeof(float));
                assert_same_model(mended, model);
                checked += is_sdef;
            }
        }
    }
    assert_true(checked > 0);
}

TEST(nan_in_a_body_or_joint_rotation_still_simulates) {
    for (int in_joint = 0; in_joint < 2; in_joint++) {
        odori_model *model = model_from(plain_pmx(), NULL);
        *(in_joint ? &model->joints[0].angles.y : &model->bodies[1].angles.y) = NAN;
        const odori_model *mended = repaired(model, ODORI_WARNING_NOT_FINITE, 1);
        assert_near(in_joint ? mended->joints[0].angles.y : mended->bodies[1].angles.y, 0, 0);
        assert_int_equal(mended->bodies[1].mask, 0x8001);
        odori_player *player = new_player(mended, NULL, (odori_player_options){0});
        for (int frame = 0; frame < 300; frame++) {
            odori_transform hair = bone_at(player, frame, 6);
            assert_vec3_near(hair.position, 0, 9, 1, 10);
            assert_near(hair.rotation.w, 0, 1.001);
        }
    }
}

TEST(a_bone_following_body_that_is_nowhere_collides_with_nothing) {
    for (int member = 0; member < 4; member++) {
        odori_model *model = specimen();
        odori_body *body = &model->bodies[0];
        *(float *[]){&body->size.x, &body->position.y, &body->angles.z, &body->mass}[member] = NAN;
        assert_int_equal(repaired(model, ODORI_WARNING_NOT_FINITE, 1)->bodies[0].mask,
                         member == 3 ? 0xFFFF : 0);
    }
}

TEST(a_bad_optional_index_becomes_none) {
    for (int wrong = -2; wrong <= 100; wrong += 102) {
        odori_model *m = specimen();
        odori_model *expected = specimen();
        for (int pass = 0; pass < 2; pass++) {
            odori_model *at = pass ? expected : m;
            int32_t *indices[] = {&at->materials[0].texture,  &at->materials[0].sphere,
                                  &at->materials[1].toon,     &at->bones[1].parent,
                                  &at->bones[1].tail_bone,    &at->bones[5].append_source,
                                  &at->bones[4].ik.effector,  &at->bones[4].ik.links[1].bone,
                                  &at->bodies[0].bone,        &at->display_frames->items[1].index,
                                  &at->joints[0].body_a,      &at->joints[0].body_b,
                                  &at->soft_bodies->material, &at->soft_bodies->anchors->body};
            for (int i = 0; i < COUNT_OF(indices); i++) {
                *indices[i] = pass ? ODORI_NONE : wrong;
            }
        }
        assert_same_model(repaired(m, ODORI_WARNING_BAD_INDEX, 14), expected);
    }
}

TEST(an_offset_or_triangle_with_a_bad_index_is_dropped) {
    odori_model *model = specimen();
    for (int32_t i = 0; i < model->morph_count; i++) {
        *(int32_t *)model->morphs[i].offsets.any = 100;
    }
    model->soft_bodies->pins[0] = model->indices[4] = 5;
    model->materials[1].index_count = 6;
    const odori_model *mended = repaired(model, ODORI_WARNING_BAD_INDEX, 14);
    for (int32_t i = 0; i < model->morph_count; i++) {
        assert_int_equal(mended->morphs[i].offset_count, model->morphs[i].offset_count - 1);
    }
    assert_floats(mended->morphs[1].offsets.vertices->offset, 0, 1, 0);
    assert_memory_equal(mended->indices, ((int32_t[]){0, 1, 2, 0, 0, 0}), 24);
    assert_true(mended->materials[1].index_count == 3 && mended->soft_bodies->pins[0] == 2);
}

TEST(weights_are_mended) {
    odori_model *model = specimen();
    model->vertices[2].bones[2] = 0;
    model->vertices[1].bones[0] = 2;
    const odori_model *mended = repaired(model, ODORI_WARNING_REPEATED_BONE, 2);
    assert_near(mended->vertices[2].weights[0], 0.7, 1e-6);
    assert_near(mended->vertices[2].weights[2], 0, 0);
    assert_floats(mended->vertices[1].weights, 1, 0, 0, 0);

    model = specimen();
    memcpy(model->vertices[2].weights, (float[]){1, 1, 2, 0}, 16);
    memset(model->vertices[4].weights, 0, 16);
    model->vertices[1].weights[0] = -0.5f;
    mended = repaired(model, ODORI_WARNING_WEIGHT_SUM, 3);
    assert_floats(mended->vertices[2].weights, 0.25f, 0.25f, 0.5f, 0);
    assert_floats(mended->vertices[4].weights, 1, 0, 0, 0);
    assert_floats(mended->vertices[1].weights, 0, 1, 0, 0);

    model = specimen();
    model->vertices[1].bones[0] = 100;
    assert_floats(repaired(model, ODORI_WARNING_BAD_INDEX, 1)->vertices[1].weights, 0, 1, 0, 0);
}

TEST(no_bone_in_a_slot_without_weight_is_sound_and_exports_as_joint_0) {
    odori_error error;
    const odori_meshes *meshes = KEEP(odori_meshes_create(specimen(), NULL, &error), error);
    const odori_mesh *mesh = &meshes->items[0];
    assert_int_equal(mesh->source_vertices[2], 2);
    const float *weights = mesh->influences[2].weights;
    assert_memory_equal(mesh->influences[2].bones, ((uint16_t[]){0, 1, 2, 0}), 8);
    assert_true(weights[3] == 0);
    assert_near(weights[0] + weights[1] + weights[2], 1, 2e-7);
}

TEST(cycles_are_cut) {
    odori_model *model = specimen();
    model->bones[0].parent = 3;
    model->bones[4].parent = 4;
    model->bones[5].append_source = 5;
    model->morphs[0].offsets.children[1].morph = 9;
    model->morphs[9].offsets.children->morph = 0;
    const odori_model *mended = repaired(model, ODORI_WARNING_CYCLE, 4);
    assert_true(mended->bones[0].parent == ODORI_NONE && mended->bones[3].parent == 2);
    assert_true(mended->bones[4].parent == ODORI_NONE);
    assert_true(mended->bones[5].append_source == ODORI_NONE);
    assert_true(mended->morphs[0].offset_count == 3 && mended->morphs[9].offset_count == 0);
}

TEST(unknown_choices_and_broken_text_are_replaced) {
    odori_model *model = specimen();
    model->materials[0].sphere_mode = (odori_sphere_mode)4;
    model->bodies[1].group = 16;
    model->bodies[1].shape = (odori_shape)3;
    model->bodies[1].mode = (odori_body_mode)3;
    model->joints[1].type = (odori_joint_type)6;
    assert_int_equal(repaired(model, ODORI_WARNING_BAD_VALUE, 5)->bodies[1].shape, 0);

    Buffer utf8 = full_pmx();
    Buffer utf16 = plain_pmx();
    utf8.data[21] = 0xFF;  // in the model's name
    utf16.data[22] = 0xD8; // half of a pair
    assert_repairs(utf8, ODORI_WARNING_BAD_TEXT, 1);
    assert_repairs(utf16, ODORI_WARNING_BAD_TEXT, 1);
    assert_string_equal(model_from(utf8, &(odori_host){0})->name, "???本");
    assert_string_equal(model_from(utf16, &(odori_host){0})->name, "\uFFFD本");
}

TEST(a_tail_that_is_cut_short_is_dropped) {
    for (int tails = 1; tails <= PMD_TAILS; tails++) {
        Buffer bytes = specimen_pmd(tails);
        bytes.size--;
        assert_repairs(bytes, ODORI_WARNING_CUT_SHORT, 1);
        int whole = tails == PMD_TAILS ? 2 : tails - 1; // bodies go with their joints
        assert_same_model(model_from(bytes, &(odori_host){0}),
                          model_from(specimen_pmd(whole), NULL));
    }
    odori_model *model = specimen();
    model->soft_body_count = 0;
    Buffer bytes = pmx_bytes(model);
    assert_repairs(first_bytes(bytes, bytes.size - 4), ODORI_WARNING_CUT_SHORT, 1);
}

TEST(junk_after_a_whole_vmd_section_is_skipped) {
    Random random = {5};
    for (int round = 0; round < 100; round++) {
        int sections = 2 + round % 5;
        Buffer bytes = specimen_vmd(sections, false);
        for (uint32_t count = round < 5 ? 60 : 1 + random_below(&random, 90); count > 0; count--) {
            append(&bytes, &(uint8_t){(uint8_t)random_below(&random, 256)}, 1);
        }
        assert_repairs(bytes, ODORI_WARNING_JUNK, 1);
        assert_same_motion(motion_from(bytes, &(odori_host){0}),
                           motion_from(specimen_vmd(sections, false), NULL));
    }
}

static void assert_refused(Buffer bytes, odori_status status, const char *part) {
    odori_error error = try_load(bytes, NULL);
    assert_contains(error.message, part);
    assert_int_equal(error.status, status);
}

TEST(nonsense_is_refused_with_its_place) {
    const struct {
        size_t offset;
        uint8_t value;
        const char *message;
    } cases[] = {{0, 'Q', "does not start like one"},
                 {8, 7, "7 settings are too few"},
                 {9, 2, "no text encoding 2"},
                 {10, 5, "5 extra UVs"},
                 {12, 3, "header, offset 13: an index cannot be 3 bytes wide"},
                 {20, 0x80, "a text claims"},
                 {78, 0x7F, "vertices, offset 79: the file is cut short or damaged"},
                 {127, 5, "vertices, record 0, offset 128: there is no weight type 5"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        Buffer bytes = plain_pmx();
        bytes.data[cases[i].offset] = cases[i].value;
        assert_refused(bytes, ODORI_ERROR_FORMAT, cases[i].message);
    }
    Buffer bytes = plain_pmx();
    memcpy(bytes.data + 4, &(float){3}, 4);
    assert_refused(bytes, ODORI_ERROR_UNSUPPORTED, "version 3");
    assert_refused(first_bytes(specimen_vmd(1, false), 300), ODORI_ERROR_FORMAT,
                   "bone keys, offset 54");
    odori_error error;
    assert_null(odori_motion_load(bytes.data, bytes.size, NULL, &error));
    assert_contains(error.message, "the file is a PMX model");
}

// A PMX whose sections are empty up to one that claims `count` records, all zero.
static Buffer pmx_claiming(int section, int count, size_t record_size) {
    Layout layout = {0};
    lay(&layout, "s4 'PMX ' f 2 u8 8 0 0 1 1 1 1 1 1 u32 0 0 0 0");
    for (int i = 0; i <= section; i++) {
        lay(&layout, "u32 %d", i == section ? count : 0);
    }
    Buffer bytes = {.size = layout.bytes.size + (size_t)count * record_size + 32};
    bytes.data = memcpy(lasting(bytes.size, 1), layout.bytes.data, layout.bytes.size);
    return bytes;
}

TEST(counts_past_their_limits_are_refused) {
    const int cases[][3] = {{2, ODORI_MAX_ITEMS, 4},   {3, ODORI_MAX_ITEMS, 86},
                            {4, ODORI_MAX_ITEMS, 39},  {5, ODORI_MAX_ITEMS, 14},
                            {6, ODORI_MAX_ITEMS, 13},  {7, ODORI_MAX_BODIES, 70},
                            {8, ODORI_MAX_JOINTS, 107}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        int limit = cases[i][1];
        size_t size = (size_t)cases[i][2];
        assert_int_equal(try_load(pmx_claiming(cases[i][0], limit, size), NULL).status, ODORI_OK);
        assert_refused(pmx_claiming(cases[i][0], limit + 1, size), ODORI_ERROR_LIMIT,
                       text_of("the limit is %d", limit));
    }
    // Not copied, so that their pages are never touched.
    Buffer huge[] = {pmx_claiming(0, ODORI_MAX_VERTICES + 1, 38),
                     pmx_claiming(1, 3 * ODORI_MAX_TRIANGLES + 3, 1),
                     first_bytes(plain_pmx(), (size_t)ODORI_MAX_FILE_BYTES + 1)};
    for (int i = 0; i < COUNT_OF(huge); i++) {
        odori_error error;
        assert_null(odori_model_load(huge[i].data, huge[i].size, NULL, &error));
        assert_int_equal(error.status, ODORI_ERROR_LIMIT);
    }
}

TEST(too_many_track_names_are_refused) {
    Layout layout = {0};
    lay(&layout, "s30 'Vocaloid Motion Data 0002' s20 '' u32 0 %d", ODORI_MAX_TRACKS + 1);
    for (int i = 0; i <= ODORI_MAX_TRACKS; i++) {
        char key[23] = "";
        snprintf(key, sizeof key, "%d", i);
        append(&layout.bytes, key, sizeof key);
    }
    assert_refused(layout.bytes, ODORI_ERROR_LIMIT, "different names");
}

TEST(bones_nested_past_the_limit_are_refused) {
    odori_model *model = new_model();
    model->bones = LASTING(odori_bone, ODORI_MAX_BONE_DEPTH + 2);
    for (int32_t i = 0; i < ODORI_MAX_BONE_DEPTH + 2; i++) {
        model->bones[i].parent = i - 1;
    }
    model->bone_count = ODORI_MAX_BONE_DEPTH + 1;
    assert_int_equal(try_load(pmx_bytes(model), NULL).status, ODORI_OK);
    model->bone_count++;
    assert_refused(pmx_bytes(model), ODORI_ERROR_LIMIT, "hangs under 4097 bones");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_that_are_not_finite_become_zero),
        cmocka_unit_test(every_float_of_a_vertex_and_of_its_morphs_is_checked),
        cmocka_unit_test(nan_in_a_body_or_joint_rotation_still_simulates),
        cmocka_unit_test(a_bone_following_body_that_is_nowhere_collides_with_nothing),
        cmocka_unit_test(a_bad_optional_index_becomes_none),
        cmocka_unit_test(an_offset_or_triangle_with_a_bad_index_is_dropped),
        cmocka_unit_test(weights_are_mended),
        cmocka_unit_test(no_bone_in_a_slot_without_weight_is_sound_and_exports_as_joint_0),
        cmocka_unit_test(cycles_are_cut),
        cmocka_unit_test(unknown_choices_and_broken_text_are_replaced),
        cmocka_unit_test(a_tail_that_is_cut_short_is_dropped),
        cmocka_unit_test(junk_after_a_whole_vmd_section_is_skipped),
        cmocka_unit_test(nonsense_is_refused_with_its_place),
        cmocka_unit_test(counts_past_their_limits_are_refused),
        cmocka_unit_test(too_many_track_names_are_refused),
        cmocka_unit_test(bones_nested_past_the_limit_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
