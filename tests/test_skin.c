// CPU skinning against check values and the plain loop.
#include "base/vector.h"
#include "builder.h"
#include "scalar_skin.h"

#include <odori/skin.h>

typedef struct Skinned {
    odori_vec3 position;
    float untouched;
    odori_vec3 normal;
} Skinned;

static Skinned *run_skin(odori_skin *skin, const odori_player *player, int32_t first, int32_t count,
                         int32_t total) {
    Skinned *out = LASTING(Skinned, total);
    odori_skin_pose(skin, player);
    odori_skin_run(
        skin, first, count,
        &(odori_skin_output){&out->position.x, &out->normal.x, sizeof *out, sizeof *out});
    return out;
}

static odori_skin *new_skin(const odori_model *model, odori_skin_options options) {
    odori_error error;
    return KEEP(odori_skin_create(model, &options, &error), error);
}

// One vertex between two bones that meet at (0, 5, 0), with the second turned.
static Skinned bend(odori_skinning skinning, float weight, odori_vec3 position, odori_quat turn,
                    odori_space space) {
    odori_model *records = new_model();
    add_bone(records, "upper", ODORI_NONE, (odori_vec3){0, 9, 0});
    add_bone(records, "lower", 0, (odori_vec3){0, 5, 0});
    records->vertices[records->vertex_count++] = (odori_vertex){
        position, {1, 0, 0}, .bones = {0, 1, -1, -1}, {weight, 1 - weight}, .skinning = skinning};
    records->sdefs[0] = (odori_sdef){{0, 5, 0}, {0, 6, 0}, {0, 4, 0}};
    odori_motion *motion = new_motion();
    add_bone_key(motion, "lower", 0, NO_MOVE, turn);
    const odori_model *model = reload_model(records, NULL);
    return *run_skin(new_skin(model, (odori_skin_options){.space = space}),
                     new_player(model, motion, (odori_player_options){0}), 0, 1, 1);
}

TEST(sdef_gives_the_check_values) {
    odori_vec3 position = {1, 5.5f, 0};
    Skinned sdef = bend(ODORI_SDEF, 0.3f, position, turn_about(0, 0, 1, 90), ODORI_SPACE_MMD);
    assert_vec3_near(sdef.position, 0.20258f, 6.32801f, 0, 1e-5);
    assert_vec3_near(sdef.normal, 0.44127f, 0.89738f, 0, 1e-5);
    assert_vec3_near(
        bend(ODORI_BDEF2, 0.3f, position, turn_about(0, 0, 1, 90), ODORI_SPACE_MMD).position,
        -0.05f, 5.85f, 0, 1e-5);
    Skinned unity = bend(ODORI_SDEF, 0.3f, position, turn_about(0, 0, 1, 90), ODORI_SPACE_UNITY);
    assert_vec3_near(unity.position, -0.08f * 0.20258f, 0.08f * 6.32801f, 0, 1e-6);
    assert_vec3_near(unity.normal, -0.44127f, 0.89738f, 0, 1e-5);
}

TEST(a_twisted_limb_keeps_its_radius_with_sdef_and_qdef) {
    odori_vec3 position = {1, 5, 0};
    float half_root = sqrtf(0.5f);
    assert_vec3_near(
        bend(ODORI_SDEF, 0.5f, position, turn_about(0, 1, 0, 90), ODORI_SPACE_MMD).position,
        half_root, 5, -half_root, 1e-5);
    assert_vec3_near(
        bend(ODORI_QDEF, 0.5f, position, turn_about(0, 1, 0, 90), ODORI_SPACE_MMD).position,
        half_root, 5, -half_root, 1e-5);
    assert_vec3_near(
        bend(ODORI_BDEF2, 0.5f, position, turn_about(0, 1, 0, 90), ODORI_SPACE_MMD).position, 0.5f,
        5, -0.5f, 1e-5);
}

static void compare_with_plain_loop(const odori_model *model, const odori_motion *motion,
                                    int frame_count) {
    int32_t count = model->vertex_count;
    odori_player *player = new_player(model, motion, (odori_player_options){.no_physics = true});
    odori_vec3 *positions = LASTING(odori_vec3, count), *normals = LASTING(odori_vec3, count);
    odori_skin *skins[17] = {0};
    for (int32_t lanes = 4; lanes <= odori_simd_lanes(); lanes *= 2) {
        skins[lanes] = new_skin(model, (odori_skin_options){.simd_lanes = lanes});
    }
    for (int i = 0; i < frame_count; i++) {
        assert_true(odori_player_seek(player, (double)motion->last_frame * i / frame_count, NULL));
        skin_one_by_one(model, odori_player_world(player), odori_player_morphs(player), positions,
                        normals);
        const Skinned *narrowest = run_skin(skins[4], player, 0, count, count);
        for (int32_t k = 0; k < count; k++) {
            assert_near(distance_between(narrowest[k].position, positions[k]), 0, 1e-4);
            assert_near(distance_between(narrowest[k].normal, normals[k]), 0, 1e-4);
        }
        for (int32_t lanes = 8; lanes <= odori_simd_lanes(); lanes *= 2) {
            assert_int_equal(memcmp(run_skin(skins[lanes], player, 0, count, count), narrowest,
                                    sizeof(Skinned) * (size_t)count),
                             0);
        }
        odori_vec3 *packed = LASTING(odori_vec3, 2 * count);
        odori_skin_run(skins[odori_simd_lanes()], 0, count,
                       &(odori_skin_output){&packed->x, .normals = &packed[count].x});
        for (int32_t k = 0; k < count; k++) {
            assert_true(vec3_equal(packed[k], narrowest[k].position) &&
                        vec3_equal(packed[count + k], narrowest[k].normal));
        }
    }
}

static const odori_model *random_model(Random *random, odori_motion *motion) {
    enum { BONES = 9, VERTICES = 203 };
    odori_model *model = new_model();
    for (int32_t i = 0; i < BONES; i++) {
        add_bone(model, text_of("%d", i), (int32_t)random_below(random, (uint32_t)i + 1) - 1,
                 random_vec3(random, -5, 5));
        add_bone_key(motion, model->bones[i].name, 10, random_vec3(random, -2, 2),
                     random_rotation(random));
    }
    for (int32_t i = 0; i < VERTICES; i++) {
        odori_vertex *vertex =
            &model->vertices[add_vertex(model, random_vec3(random, -5, 5), (odori_vec2){0}, 0)];
        vertex->normal = random_vec3(random, 0.1f, 1);
        vertex->skinning = (odori_skinning)random_below(random, i < 64 ? 3 : 5);
        for (int slot = 0; slot < 4; slot++) { // loading merges repeats and mends the sum
            vertex->bones[slot] = (int16_t)random_below(random, BONES);
            vertex->weights[slot] = random_below(random, 5) ? random_between(random, 0, 1) : 0;
        }
        model->sdefs[i] = (odori_sdef){random_vec3(random, -5, 5), random_vec3(random, -5, 5),
                                       random_vec3(random, -5, 5)};
    }
    for (uint32_t i = 0; i < 4; i++) {
        odori_vertex_offset offsets[40];
        for (int k = 0; k < COUNT_OF(offsets); k++) {
            offsets[k] = (odori_vertex_offset){(int32_t)random_below(random, VERTICES),
                                               random_vec3(random, -1, 1)};
        }
        const char *name = text_of("m%u", i);
        add_morph(model, name, ODORI_MORPH_VERTEX, offsets, COUNT_OF(offsets), sizeof *offsets);
        add_morph_key(motion, name, 2 * i + 1, 1.5f);
        add_morph_key(motion, name, 2 * i + 3, 0);
    }
    return reload_model(model, NULL);
}

TEST(random_models_match_the_plain_loop_at_every_width) {
    Random random = {8};
    for (int trial = 0; trial < 10; trial++) {
        odori_motion *motion = new_motion();
        const odori_model *model = random_model(&random, motion);
        compare_with_plain_loop(model, motion, 10);
    }
}

// A wider run adds more bones with no weight, and in a mirrored space zeros have signs.
TEST(every_width_gives_zeros_the_same_sign) {
    enum { COUNT = 512 };
    Random random = {10};
    odori_model *records = new_model();
    odori_motion *motion = new_motion();
    for (int32_t i = 0; i < 6; i++) {
        add_bone(records, text_of("%d", i), ODORI_NONE, NO_MOVE);
        add_bone_key(motion, records->bones[i].name, 0, NO_MOVE,
                     turn_about(i % 3 == 0, i % 3 == 1, i % 3 == 2, i < 3 ? 40 : -140));
    }
    for (int32_t i = 0; i < COUNT; i++) {
        Vec3 axis = vec3_along((int)random_below(&random, 3), i % 2 ? -1 : 1);
        records->vertices[add_vertex(records, axis, (odori_vec2){0}, i / 4 % 6)].normal = axis;
    }
    const odori_model *model = reload_model(records, NULL);
    odori_player *player = new_player(model, motion, (odori_player_options){0});
    for (odori_space space = ODORI_SPACE_MMD; space <= ODORI_SPACE_GLTF; space++) {
        const Skinned *narrowest = NULL;
        for (int32_t lanes = 4; lanes <= odori_simd_lanes(); lanes *= 2) {
            odori_skin *skin =
                new_skin(model, (odori_skin_options){.space = space, .simd_lanes = lanes});
            const Skinned *skinned = run_skin(skin, player, 0, COUNT, COUNT);
            narrowest = narrowest ? narrowest : skinned;
            assert_memory_equal(skinned, narrowest, sizeof(Skinned) * COUNT);
        }
    }
}

TEST(the_sample_matches_the_plain_loop) {
    compare_with_plain_loop(load_model(sample_path("dancer.pmx")),
                            load_motion(sample_path("dance.vmd")), 10);
}

TEST(appearance_miku_matches_the_plain_loop_across_a_dance) {
    compare_with_plain_loop(
        load_model(shared_path("corpus/noncommercial/appearance_miku/Appearance Miku.pmx")),
        load_motion(shared_path("corpus/noncommercial/wavefile/wavefile_v2.vmd")), 20);
}

TEST(a_range_writes_only_its_own_vertices) {
    Random random = {9};
    odori_motion *motion = new_motion();
    const odori_model *model = random_model(&random, motion);
    int32_t total = model->vertex_count;
    odori_player *player = new_player(model, motion, (odori_player_options){0});
    odori_skin *skin = new_skin(model, (odori_skin_options){0});
    const Skinned *whole = run_skin(skin, player, 0, total, total);
    for (int trial = 0; trial < 50; trial++) {
        int32_t first = (int32_t)random_below(&random, (uint32_t)total),
                count = (int32_t)random_below(&random, 70);
        const Skinned *part = run_skin(skin, player, first, count, total);
        odori_vec3 *packed = LASTING(odori_vec3, total), *normals = LASTING(odori_vec3, total);
        odori_skin_run(skin, first, count,
                       &(odori_skin_output){&packed->x, .normals = trial % 2 ? &normals->x : NULL});
        for (int32_t i = 0; i < total; i++) {
            const Skinned *expected = i >= first && i < first + count ? &whole[i] : &(Skinned){0};
            assert_memory_equal(&part[i], expected, sizeof *expected);
            assert_true(vec3_equal(packed[i], expected->position) && whole[i].untouched == 0);
            assert_true(vec3_equal(normals[i], trial % 2 ? expected->normal : NO_MOVE));
        }
    }
}

TEST(uv_morphs_move_their_own_set) {
    odori_model *model = new_model();
    add_vertex(model, NO_MOVE, (odori_vec2){0.25f, 0.5f}, ODORI_NONE);
    model->extra_uv_count = 1;
    model->extra_uvs = &(odori_vec4){1, 2, 3, 4};
    odori_uv_offset offset = {0, {1, 1, 1, 1}};
    add_morph(model, "uv", ODORI_MORPH_UV, &offset, 1, sizeof offset);
    add_morph(model, "extra", ODORI_MORPH_EXTRA_UV1, &offset, 1, sizeof offset);
    odori_vec4 uvs[2];
    odori_morph_uvs(reload_model(model, NULL), (float[]){0.5f, 2}, 0, &uvs[0]);
    odori_morph_uvs(reload_model(model, NULL), (float[]){0.5f, 2}, 1, &uvs[1]);
    assert_memory_equal(uvs, ((odori_vec4[]){{0.75f, 1, 0, 0}, {3, 4, 5, 6}}), sizeof uvs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sdef_gives_the_check_values),
        cmocka_unit_test(a_twisted_limb_keeps_its_radius_with_sdef_and_qdef),
        cmocka_unit_test(random_models_match_the_plain_loop_at_every_width),
        cmocka_unit_test(every_width_gives_zeros_the_same_sign),
        cmocka_unit_test(the_sample_matches_the_plain_loop),
        cmocka_unit_test(appearance_miku_matches_the_plain_loop_across_a_dance),
        cmocka_unit_test(a_range_writes_only_its_own_vertices),
        cmocka_unit_test(uv_morphs_move_their_own_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
