// The humanoid map and its T-pose, on rigs built here and on real ones.
#include "builder.h"

#include <odori/humanoid.h>

#define SLOT(name) ODORI_HUMANOID_##name

static int32_t find(const odori_model *model, const char *name) {
    for (int32_t i = 0; i < model->bone_count; i++) {
        if (strcmp(model->bones[i].name, name) == 0) {
            return i;
        }
    }
    return ODORI_NONE;
}

static odori_bone *bone_named(const odori_model *model, const char *name) {
    return &model->bones[find_bone(model, name)];
}

static void add(odori_model *model, const char *name, const char *parent, odori_vec3 position) {
    add_bone(model, name, find(model, parent), position);
}

// A parent that has no side is looked up as it is.
static void add_pair(odori_model *model, const char *name, const char *parent, odori_vec3 left) {
    for (int i = 0; i < 2; i++, left.x = -left.x) {
        const char *side = i == 0 ? "左" : "右";
        const char *sided = text_of("%s%s", side, parent);
        add(model, text_of("%s%s", side, name), find(model, sided) == ODORI_NONE ? parent : sided,
            left);
    }
}

static void add_skin(odori_model *model, const char *name) {
    add_vertex(model, NO_MOVE, (odori_vec2){0}, find_bone(model, name));
}

static odori_model *classic_rig(void) {
    odori_model *model = new_model();
    add(model, "全ての親", "", (odori_vec3){0, 0, 0});
    add(model, "センター", "全ての親", (odori_vec3){0, 8, 0});
    add(model, "上半身", "センター", (odori_vec3){0, 12, 0});
    add(model, "下半身", "センター", (odori_vec3){0, 12, 0});
    add(model, "首", "上半身", (odori_vec3){0, 16, 0});
    add(model, "頭", "首", (odori_vec3){0, 17, 0});
    add_pair(model, "足", "下半身", (odori_vec3){1, 10, 0});
    add_pair(model, "ひざ", "足", (odori_vec3){1, 6, 0});
    add_pair(model, "足首", "ひざ", (odori_vec3){1, 1, 0});
    add_pair(model, "つま先", "足首", (odori_vec3){1, 0, -2});
    add_pair(model, "肩", "上半身", (odori_vec3){0.5f, 15, 0});
    add_pair(model, "腕", "肩", (odori_vec3){1, 15, 0});
    add_pair(model, "腕捩", "腕", (odori_vec3){3, 13.5f, 0});
    add_pair(model, "ひじ", "腕捩", (odori_vec3){5, 12, 0});
    add_pair(model, "手首", "ひじ", (odori_vec3){8, 8, 0});
    add_pair(model, "親指１", "手首", (odori_vec3){8, 7.5f, -0.5f});
    add_pair(model, "親指２", "親指１", (odori_vec3){8.2f, 7, -1});
    add_pair(model, "中指１", "手首", (odori_vec3){8.6f, 7.2f, 0});
    add_pair(model, "中指２", "中指１", (odori_vec3){8.6f, 6.2f, 0});
    return model;
}

static odori_model *semi_standard_rig(void) {
    odori_model *model = classic_rig();
    add(model, "腰", "センター", (odori_vec3){0, 11, 0});
    bone_named(model, "上半身")->parent = bone_named(model, "下半身")->parent = find(model, "腰");
    add_pair(model, "腰キャンセル", "下半身", (odori_vec3){1, 10, 0});
    add_pair(model, "足D", "腰キャンセル", (odori_vec3){1, 10, 0});
    add_pair(model, "ひざD", "足D", (odori_vec3){1, 6, 0});
    add_pair(model, "足首D", "ひざD", (odori_vec3){1, 1, 0});
    add_pair(model, "足先EX", "足首D", (odori_vec3){1, 0.3f, -1});
    return model;
}

static const odori_humanoid *humanoid_in(const odori_model *model, odori_humanoid_options options) {
    WarningLog log;
    watch_warnings(&log);
    options.host = &log.host;
    odori_error error;
    odori_humanoid *humanoid = KEEP(odori_humanoid_create(model, &options, &error), error);
    assert_int_equal(log.total, 0);
    return humanoid;
}

static const odori_humanoid *humanoid_of(const odori_model *model) {
    return humanoid_in(model, (odori_humanoid_options){0});
}

static const char *mapped(const odori_model *model, odori_humanoid_bone slot) {
    int32_t bone = humanoid_of(model)->bones[slot];
    return bone == ODORI_NONE ? "" : model->bones[bone].name;
}

// Rotates by the quaternion's matrix, so as to share no arithmetic with the library.
static odori_vec3 posed_position(const odori_model *model, const odori_humanoid *humanoid,
                                 int32_t bone) {
    odori_vec3 p = {0};
    for (; bone != ODORI_NONE; bone = model->bones[bone].parent) {
        odori_vec3 t = humanoid->t_pose[bone].position;
        odori_quat q = humanoid->t_pose[bone].rotation;
        float along = 2 * (q.x * p.x + q.y * p.y + q.z * p.z);
        float keep = 2 * q.w * q.w - 1;
        p = (odori_vec3){t.x + keep * p.x + along * q.x + 2 * q.w * (q.y * p.z - q.z * p.y),
                         t.y + keep * p.y + along * q.y + 2 * q.w * (q.z * p.x - q.x * p.z),
                         t.z + keep * p.z + along * q.z + 2 * q.w * (q.x * p.y - q.y * p.x)};
    }
    return p;
}

static odori_vec3 direction(const odori_model *model, const odori_humanoid *humanoid, int from,
                            int to) {
    odori_vec3 a = posed_position(model, humanoid, humanoid->bones[from]);
    odori_vec3 b = posed_position(model, humanoid, humanoid->bones[to]);
    float length = (float)distance_between(a, b);
    return (odori_vec3){(b.x - a.x) / length, (b.y - a.y) / length, (b.z - a.z) / length};
}

static void check_arms_are_level(const odori_model *model, const odori_humanoid *humanoid) {
    for (int i = 0; i < 2; i++) {
        int left = SLOT(LEFT_UPPER_ARM) + i;
        int right = SLOT(RIGHT_UPPER_ARM) + i;
        assert_vec3_near(direction(model, humanoid, left, left + 1), 1, 0, 0, 1e-3);
        assert_vec3_near(direction(model, humanoid, right, right + 1), -1, 0, 0, 1e-3);
    }
}

static bool is_above(const odori_model *model, int32_t upper, int32_t lower) {
    while (lower != ODORI_NONE && model->bones[lower].parent != upper) {
        lower = model->bones[lower].parent;
    }
    return lower != ODORI_NONE;
}

// Each chain of the VRM 1.0 specification runs downwards, whichever of its bones are there.
static void check_ancestry(const odori_model *model, const odori_humanoid *humanoid) {
    static const int chains[][8] = {
        {SLOT(SPINE), SLOT(CHEST), SLOT(UPPER_CHEST), SLOT(NECK), SLOT(HEAD), SLOT(LEFT_EYE)},
        {SLOT(LEFT_UPPER_LEG), SLOT(LEFT_LOWER_LEG), SLOT(LEFT_FOOT), SLOT(LEFT_TOES)},
        {SLOT(RIGHT_UPPER_LEG), SLOT(RIGHT_LOWER_LEG), SLOT(RIGHT_FOOT), SLOT(RIGHT_TOES)},
        {SLOT(SPINE), SLOT(CHEST), SLOT(LEFT_SHOULDER), SLOT(LEFT_UPPER_ARM), SLOT(LEFT_LOWER_ARM),
         SLOT(LEFT_HAND), SLOT(LEFT_THUMB_PROXIMAL)},
        {SLOT(SPINE), SLOT(CHEST), SLOT(RIGHT_SHOULDER), SLOT(RIGHT_UPPER_ARM),
         SLOT(RIGHT_LOWER_ARM), SLOT(RIGHT_HAND), SLOT(RIGHT_MIDDLE_PROXIMAL)},
    };
    for (int i = 0; i < COUNT_OF(chains); i++) {
        int32_t upper = humanoid->bones[SLOT(HIPS)];
        for (const int *slot = chains[i]; *slot; slot++) {
            int32_t bone = humanoid->bones[*slot];
            REQUIRE(bone == ODORI_NONE || is_above(model, upper, bone), "%s is out of place",
                    odori_humanoid_vrm_name((odori_humanoid_bone)*slot));
            upper = bone == ODORI_NONE ? upper : bone;
        }
    }
}

TEST(bones_have_the_engines_names) {
    assert_int_equal(ODORI_HUMANOID_BONE_COUNT, 55);
    assert_string_equal(odori_humanoid_unity_name(SLOT(UPPER_CHEST)), "UpperChest");
    assert_string_equal(odori_humanoid_unity_name(SLOT(LEFT_THUMB_PROXIMAL)), "LeftThumbProximal");
    assert_string_equal(odori_humanoid_vrm_name(SLOT(LEFT_THUMB_PROXIMAL)), "leftThumbMetacarpal");
    assert_string_equal(odori_humanoid_vrm_name(SLOT(RIGHT_THUMB_INTERMEDIATE)),
                        "rightThumbProximal");
    assert_string_equal(odori_humanoid_vrm_name(SLOT(RIGHT_RING_INTERMEDIATE)),
                        "rightRingIntermediate");
    assert_null(odori_humanoid_vrm_name(ODORI_HUMANOID_BONE_COUNT));
}

TEST(a_classic_rig_has_its_hips_above_both_halves) {
    odori_model *model = classic_rig();
    assert_true(humanoid_of(model)->complete);
    assert_string_equal(humanoid_of(model)->missing, "");
    assert_int_equal(humanoid_of(model)->pelvis, find(model, "下半身"));
    assert_string_equal(mapped(model, SLOT(RIGHT_LOWER_ARM)), "右ひじ");
    assert_string_equal(mapped(model, SLOT(LEFT_THUMB_PROXIMAL)), "左親指１");
    assert_string_equal(mapped(model, SLOT(LEFT_THUMB_DISTAL)), "");
    bone_named(model, "左ひざ")->name = "左ひさ\xE3\x82\x99";
    assert_true(humanoid_of(model)->complete);
    add(model, "腰", "下半身", (odori_vec3){0, 11, 0}); // an ornament, above nothing
    assert_string_equal(mapped(model, SLOT(HIPS)), "センター");
}

TEST(the_legs_that_carry_the_skin_are_mapped) {
    odori_model *model = semi_standard_rig();
    add_skin(model, "左足首D");
    add_skin(model, "右足首");
    assert_string_equal(mapped(model, SLOT(HIPS)), "腰");
    assert_string_equal(mapped(model, SLOT(LEFT_UPPER_LEG)), "左足D");
    assert_string_equal(mapped(model, SLOT(LEFT_TOES)), "左足先EX");
    assert_string_equal(mapped(model, SLOT(RIGHT_UPPER_LEG)), "右足");
    assert_string_equal(mapped(model, SLOT(RIGHT_TOES)), "右つま先");

    // A D bone that leads to no knee cannot be the thigh.
    add_skin(model, "左足D");
    add_skin(model, "左足D");
    bone_named(model, "左ひざD")->parent = find(model, "左ひざ");
    assert_string_equal(mapped(model, SLOT(LEFT_UPPER_LEG)), "左足");
}

TEST(the_chest_is_the_lower_of_two_in_either_order) {
    odori_model *model = classic_rig();
    add(model, "上半身３", "上半身", (odori_vec3){0, 13, 0});
    add(model, "上半身2", "上半身３", (odori_vec3){0, 14, 0});
    assert_string_equal(mapped(model, SLOT(CHEST)), ""); // the arms are not below it yet
    bone_named(model, "首")->parent = bone_named(model, "左肩")->parent =
        bone_named(model, "右肩")->parent = find(model, "上半身2");
    add_skin(model, "上半身３");
    assert_string_equal(mapped(model, SLOT(CHEST)), "上半身３");
    assert_string_equal(mapped(model, SLOT(UPPER_CHEST)), "上半身2");
}

TEST(missing_bones_are_named) {
    odori_model *model = classic_rig();
    bone_named(model, "左ひざ")->name = "?";
    bone_named(model, "右手首")->parent = find(model, "センター");
    const odori_humanoid *humanoid = humanoid_of(model);
    assert_false(humanoid->complete);
    assert_string_equal(humanoid->missing, "leftLowerLeg, rightHand");
    assert_null(humanoid->t_pose);
    assert_int_equal(humanoid->bones[SLOT(HEAD)], ODORI_NONE);

    bone_named(model, "?")->english_name = "Knee_L";
    assert_string_equal(humanoid_of(model)->missing, "rightHand");
    assert_contains(humanoid_of(&(odori_model){0})->missing, "hips, spine, head, leftUpperLeg");
}

TEST(the_t_pose_is_in_the_hosts_space) {
    odori_model *model = classic_rig();
    // The shoulder is 1 unit out and 15 up, and each half of the arm is 5 long.
    const odori_vec3 hands[] = {{11, 15, 0}, {-0.88f, 1.2f, 0}, {0.88f, 1.2f, 0}};
    const float diagonal = sqrtf(0.5f);
    for (odori_space space = ODORI_SPACE_MMD; space <= ODORI_SPACE_GLTF; space++) {
        const odori_humanoid *humanoid =
            humanoid_in(model, (odori_humanoid_options){.space = space});
        float left = copysignf(1, hands[space].x);
        float front = space == ODORI_SPACE_MMD ? -1 : 1;
        assert_near(
            distance_between(posed_position(model, humanoid, find(model, "左手首")), hands[space]),
            0, 1e-4);
        assert_vec3_near(
            direction(model, humanoid, SLOT(LEFT_MIDDLE_PROXIMAL), SLOT(LEFT_MIDDLE_INTERMEDIATE)),
            left, 0, 0, 1e-4);
        assert_vec3_near(
            direction(model, humanoid, SLOT(RIGHT_THUMB_PROXIMAL), SLOT(RIGHT_THUMB_INTERMEDIATE)),
            -left * diagonal, 0, front * diagonal, 1e-4);
        assert_near(posed_position(model, humanoid, find(model, "左つま先")).y, 0, 1e-5);
    }
}

TEST(a_sleeve_that_copies_the_arm_rises_with_it) {
    odori_model *model = classic_rig();
    add(model, "袖", "左肩", (odori_vec3){1, 15, 0});
    add(model, "袖先", "袖", (odori_vec3){5, 12, 0});
    odori_bone *sleeve = bone_named(model, "袖");
    sleeve->flags = ODORI_BONE_APPEND_ROTATION;
    sleeve->append_source = find(model, "左腕");
    sleeve->append_ratio = 1;
    assert_vec3_near(posed_position(model, humanoid_of(model), find(model, "袖先")), 6, 15, 0,
                     1e-4);
}

TEST(arms_that_point_inwards_are_turned_round) {
    odori_model *model = classic_rig();
    bone_named(model, "左ひじ")->position = (odori_vec3){-4, 15, 0};
    check_arms_are_level(model, humanoid_of(model));
}

TEST(scrambled_rigs_give_a_sound_humanoid_or_none) {
    Random random = {7};
    int complete = 0;
    for (int round = 0; round < 300; round++) {
        odori_model *model = semi_standard_rig();
        for (int32_t i = 0; i < model->bone_count; i++) {
            int32_t other = (int32_t)random_below(&random, (uint32_t)model->bone_count);
            if (random_below(&random, 15) == 0 && other != i && !is_above(model, i, other)) {
                model->bones[i].parent = other;
            }
            model->bones[i].position = random_vec3(&random, -10, 10);
            add_skin(model, model->bones[other].name);
        }
        const odori_humanoid *humanoid = humanoid_of(model);
        assert_int_equal(humanoid->complete, !*humanoid->missing);
        if (humanoid->complete) {
            complete++;
            check_ancestry(model, humanoid);
            check_arms_are_level(model, humanoid);
        }
    }
    assert_in_range(complete, 30, 270);
}

TEST(the_map_can_be_replaced) {
    Buffer map = read_whole_file(ODORI_SOURCE_DIR "/data/humanoid.tsv");
    Buffer edited = {0};
    append(&edited, map.data, map.size);
    append(&edited, "head\t\tSkull\r\n", 13);
    odori_model *model = classic_rig();
    bone_named(model, "頭")->name = "skull";
    odori_humanoid_options options = {.map = {edited.data, edited.size}, .map_name = "mine.tsv"};
    assert_int_equal(humanoid_in(model, options)->bones[SLOT(HEAD)], find(model, "skull"));

    odori_error error;
    options.map = (odori_bytes){(const uint8_t *)"\nHead\tx", 7};
    assert_null(odori_humanoid_create(model, &options, &error));
    assert_contains(error.message, "mine.tsv: line 2: \"Head\" is not a humanoid bone");
}

TEST(running_out_of_memory_is_a_clean_error) {
    const odori_model *model = classic_rig();
    odori_error error = {.status = ODORI_ERROR_MEMORY};
    for (int failing = 1; error.status == ODORI_ERROR_MEMORY; failing++) {
        Allocations allocations;
        watch_allocations(&allocations, failing);
        odori_humanoid_free(odori_humanoid_create(
            model, &(odori_humanoid_options){.host = &allocations.host}, &error));
        assert_int_equal(allocations.live, 0);
    }
    assert_int_equal(error.status, ODORI_OK);
    assert_null(odori_humanoid_create(NULL, NULL, NULL));
}

static bool carries_skin(const odori_model *model, int32_t bone) {
    for (int32_t i = 0; i < 4 * model->vertex_count; i++) {
        int32_t holder = model->vertices[i / 4].bones[i % 4];
        if (model->vertices[i / 4].weights[i % 4] > 0 &&
            (holder == bone || is_above(model, bone, holder))) {
            return true;
        }
    }
    return false;
}

static void check_real_models(const char *ending) {
    for (const char **path = corpus_files(ending); *path; path++) {
        odori_model *model = odori_model_load_file(*path, NULL, NULL);
        if (!model) { // some of the files are damaged
            continue;
        }
        const odori_humanoid *humanoid = humanoid_of(model);
        assert_int_equal(humanoid->complete, find(model, "左手首") != ODORI_NONE);
        if (humanoid->complete) {
            check_ancestry(model, humanoid);
            check_arms_are_level(model, humanoid);
            bool skinned = carries_skin(model, humanoid->bones[SLOT(HIPS)]);
            assert_int_equal(carries_skin(model, humanoid->bones[SLOT(LEFT_FOOT)]), skinned);
            assert_int_equal(carries_skin(model, humanoid->bones[SLOT(RIGHT_HAND)]), skinned);
        }
        odori_model_free(model);
    }
}

TEST(real_figures_are_complete) {
    check_real_models(".pmx");
    check_real_models(".pmd");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bones_have_the_engines_names),
        cmocka_unit_test(a_classic_rig_has_its_hips_above_both_halves),
        cmocka_unit_test(the_legs_that_carry_the_skin_are_mapped),
        cmocka_unit_test(the_chest_is_the_lower_of_two_in_either_order),
        cmocka_unit_test(missing_bones_are_named),
        cmocka_unit_test(the_t_pose_is_in_the_hosts_space),
        cmocka_unit_test(a_sleeve_that_copies_the_arm_rises_with_it),
        cmocka_unit_test(arms_that_point_inwards_are_turned_round),
        cmocka_unit_test(scrambled_rigs_give_a_sound_humanoid_or_none),
        cmocka_unit_test(the_map_can_be_replaced),
        cmocka_unit_test(running_out_of_memory_is_a_clean_error),
        cmocka_unit_test(real_figures_are_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
