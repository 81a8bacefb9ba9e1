// Avatars and their animations, read back as JSON. tests/web/vrm.test.js plays them.
#include "base/vector.h"
#include "vrm_figure.h"

#include <odori/vrm.h>

#define VRM "extensions/VRMC_vrm/"
#define VRMA "extensions/VRMC_vrm_animation/"
#define SPRINGS "extensions/VRMC_springBone/"

static void release_assets(void *assets) {
    odori_assets_free(assets);
}

static const odori_assets *assets_of(const odori_model *model) {
    odori_error error;
    odori_assets *assets = odori_assets_create(
        model, NULL, &(odori_assets_options){.space = ODORI_SPACE_GLTF, .original_names = true},
        &error);
    REQUIRE(assets, "%s", error.message);
    return release_at_exit(assets, release_assets);
}

static Buffer vrm_bytes(const odori_model *model, odori_vrm_options options) {
    Buffer file = {0};
    odori_error error;
    options.author = "A. Author";
    REQUIRE(
        odori_write_vrm(assets_of(reload_model(model, NULL)), sink_into(&file), &options, &error),
        "%s", error.message);
    return file;
}

static json_t *vrm_of(const odori_model *model) {
    return glb_json(vrm_bytes(model, (odori_vrm_options){0}));
}

static Buffer vrma_bytes(const odori_model *model, const odori_motion *motion,
                         const odori_host *host) {
    Buffer file = {0};
    odori_error error;
    model = reload_model(model, NULL);
    REQUIRE(odori_write_vrma(assets_of(model), bind_motion(model, reload_motion(motion, NULL)),
                             sink_into(&file), &(odori_vrma_options){.clip.player.host = host},
                             &error),
            "%s", error.message);
    return file;
}

static double number_at(json_t *root, const char *path) {
    REQUIRE(json_is_number(json_at(root, path)), "there is no number at %s", path);
    return json_number_value(json_at(root, path));
}

static int index_at(json_t *root, const char *path) {
    return (int)number_at(root, path);
}

static int node_named(json_t *root, const char *name) {
    for (int i = 0; json_at(root, text_of("nodes/%d", i)); i++) {
        if (strcmp(text_at(root, text_of("nodes/%d/name", i)), name) == 0) {
            return i;
        }
    }
    return ODORI_NONE;
}

static Vec3 vec3_at_path(json_t *root, const char *path) {
    return (Vec3){(float)number_at(root, text_of("%s/0", path)),
                  (float)number_at(root, text_of("%s/1", path)),
                  (float)number_at(root, text_of("%s/2", path))};
}

// Copies the start of the accessor that the path names.
static void read_accessor(Buffer file, const char *path, void *out, size_t size) {
    json_t *root = glb_json(file);
    int view = index_at(root, text_of("accessors/%d/bufferView", index_at(root, path)));
    uint32_t json_size;
    memcpy(&json_size, file.data + 12, sizeof json_size);
    memcpy(out,
           file.data + 28 + json_size + index_at(root, text_of("bufferViews/%d/byteOffset", view)),
           size);
}

static int32_t add_skinned_bone(odori_model *model, const char *name, const char *parent,
                                Vec3 position) {
    int32_t bone = add_bone(model, name, find_bone(model, parent), position);
    add_vertex(model, position, (odori_vec2){0}, bone);
    return bone;
}

static int32_t add_nudge(odori_model *model, const char *name, Vec3 offset) {
    odori_vertex_offset moved = {0, offset};
    return add_morph(model, name, ODORI_MORPH_VERTEX, &moved, 1, sizeof moved);
}

TEST(mesh_morphs_and_colliders_are_raised_into_a_t_pose_on_the_floor) {
    odori_model *model = new_figure();
    int32_t elbow = find_bone(model, "左ひじ");
    model->vertices[0].position = (Vec3){9, 9, 0};
    model->vertices[0].bones[0] = (int16_t)elbow;
    add_nudge(model, "along", (Vec3){4, -3, 0});
    add_body(model, elbow, ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_SPHERE, (Vec3){0.5f, 0, 0},
             (Vec3){7, 10.5f, 0});
    add_body(model, add_skinned_bone(model, "髪", "頭", (Vec3){0, 17, 1}), ODORI_BODY_MOVES_BONE,
             ODORI_SHAPE_SPHERE, (Vec3){0.5f, 0, 0}, (Vec3){0, 16, 1});
    model->bodies[0].mask = model->bodies[1].mask = 1;
    assert_null(json_at(glb_json(vrm_bytes(model, (odori_vrm_options){.no_springs = true})),
                        SPRINGS "springs"));
    json_t *vrm = vrm_of(model);
    const char *primitive = "meshes/0/primitives/0";
    int positions = index_at(vrm, text_of("%s/attributes/POSITION", primitive));
    int target = index_at(vrm, text_of("%s/targets/0/POSITION", primitive));
    assert_near(number_at(vrm, text_of("accessors/%d/min/1", positions)), 0, 1e-6);
    assert_vec3_near(vec3_at_path(vrm, text_of("accessors/%d/max", positions)), 0.88f, 1.16f, 0,
                     1e-5);
    assert_vec3_near(vec3_at_path(vrm, text_of("accessors/%d/max", target)), 0.4f, 0, 0, 1e-5);
    assert_vec3_near(vec3_at_path(vrm, SPRINGS "colliders/0/shape/sphere/offset"), 0.2f, 0, 0,
                     1e-5);
    assert_int_equal(index_at(vrm, SPRINGS "colliders/0/node"), node_named(vrm, "左ひじ"));
    assert_vec3_near(vec3_at_path(vrm, text_of("nodes/%d/translation", node_named(vrm, "髪_end"))),
                     0, -0.16f, 0, 1e-5);
}

TEST(d_bones_fold_into_the_legs_and_helpers_get_constraints) {
    odori_model *model = new_figure();
    int32_t thigh = find_bone(model, "左足");
    int32_t twin = add_skinned_bone(model, "左足D", "下半身", (Vec3){1, 10, 0});
    int32_t half = add_skinned_bone(model, "half", "下半身", (Vec3){1, 10, 1});
    int32_t roll = add_skinned_bone(model, "roll", "左ひじ", (Vec3){6, 11.25f, 0});
    int32_t back = add_skinned_bone(model, "back", "左足", (Vec3){1, 9, 0});
    set_append(model, twin, thigh, 1, ODORI_BONE_APPEND_ROTATION);
    set_append(model, half, thigh, 0.5f, ODORI_BONE_APPEND_ROTATION);
    set_append(model, roll, find_bone(model, "左手捩"), 0.25f, ODORI_BONE_APPEND_ROTATION);
    set_append(model, back, thigh, -1, ODORI_BONE_APPEND_ROTATION);
    model->vertices[0] = (odori_vertex){.position = {1, 9, 0},
                                        .bones = {(int16_t)twin, (int16_t)thigh, -1, -1},
                                        .weights = {0.5f, 0.5f},
                                        .skinning = ODORI_BDEF2};
    WarningLog log;
    watch_warnings(&log);
    Buffer file = vrm_bytes(model, (odori_vrm_options){.host = &log.host});
    json_t *vrm = glb_json(file);
    uint16_t joints[4];
    float weights[4];
    read_accessor(file, "meshes/0/primitives/0/attributes/JOINTS_0", joints, sizeof joints);
    read_accessor(file, "meshes/0/primitives/0/attributes/WEIGHTS_0", weights, sizeof weights);
    int leg = index_at(vrm, VRM "humanoid/humanBones/leftUpperLeg/node");
    assert_int_equal(joints[0], leg);
    assert_near(weights[0], 1, 0);
    const char *rule = "nodes/%d/extensions/VRMC_node_constraint/constraint/%s";
    assert_int_equal(index_at(vrm, text_of(rule, node_named(vrm, "half"), "rotation/source")), leg);
    assert_near(number_at(vrm, text_of(rule, node_named(vrm, "roll"), "roll/weight")), 0.25, 0);
    assert_int_equal(index_at(vrm, text_of(rule, node_named(vrm, "roll"), "roll/source")),
                     node_named(vrm, "左手首"));
    assert_int_equal(log.total, 1);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "no constraint gives (1)");
}

TEST(springs_of_any_tree_are_unbranched_and_share_no_joint) {
    Random random = {6};
    for (int round = 0; round < 10; round++) {
        odori_model *model = new_figure();
        int simulated = 0;
        for (int i = 0; i < 20; i++) {
            const char *parent = i ? text_of("h%u", random_below(&random, (uint32_t)i)) : "頭";
            int32_t bone =
                add_skinned_bone(model, text_of("h%d", i), parent, random_vec3(&random, 10, 20));
            odori_body_mode mode = (odori_body_mode)random_below(&random, 3);
            add_body(model, bone, mode, (odori_shape)(i % 3), random_vec3(&random, 0, 3),
                     random_vec3(&random, 10, 20));
            simulated += mode != ODORI_BODY_FOLLOWS_BONE;
        }
        json_t *vrm = vrm_of(model);
        bool used[BUILDER_ROOM] = {0};
        for (int i = 0; json_at(vrm, text_of(SPRINGS "springs/%d", i)); i++) {
            json_t *joints = json_at(vrm, text_of(SPRINGS "springs/%d/joints", i));
            simulated -= (int)json_array_size(joints) - 1;
            for (int k = 0, above = ODORI_NONE; k < (int)json_array_size(joints); k++) {
                int node = index_at(joints, text_of("%d/node", k));
                assert_false(used[node]);
                used[node] = true;
                for (int child = 0; above != ODORI_NONE; child++) { // fails past the last child
                    above = index_at(vrm, text_of("nodes/%d/children/%d", above, child)) == node
                                ? ODORI_NONE
                                : above;
                }
                above = node;
            }
        }
        assert_int_equal(simulated, 0);
    }
}

TEST(a_skirt_is_stiffer_than_hair_and_thins_the_colliders_that_it_rests_in) {
    odori_model *model = new_figure();
    add_body(model, find_bone(model, "下半身"), ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_SPHERE,
             (Vec3){2.5f, 0, 0}, (Vec3){0, 10, 0})
        ->mask = 1;
    for (int i = 0; i < 3; i++) {
        Vec3 top = {0, 12, i == 0 ? -2 : (float)(2 * i)};
        add_body(model, add_skinned_bone(model, text_of("flap%d", i), "下半身", top),
                 ODORI_BODY_MOVES_BONE, ODORI_SHAPE_SPHERE, (Vec3){0.5f, 0, 0},
                 (Vec3){0, 11, top.z})
            ->mask = 1;
    }
    add_joint(model, 1, 2, (Vec3){0, 11, 0});
    json_t *springs = json_at(vrm_of(model), "extensions/VRMC_springBone");
    assert_true(number_at(springs, "springs/0/joints/0/stiffness") >
                2 * number_at(springs, "springs/2/joints/0/stiffness"));
    const char *radius = "colliders/%d/shape/sphere/radius";
    assert_near(
        number_at(springs, text_of(radius, index_at(springs, "springs/0/colliderGroups/0"))), 0.16,
        1e-5);
    assert_near(
        number_at(springs, text_of(radius, index_at(springs, "springs/2/colliderGroups/0"))), 0.2,
        1e-5);
    assert_near(number_at(springs, "springs/0/joints/0/hitRadius"), 0, 1e-5);
    assert_near(number_at(springs, "springs/2/joints/0/hitRadius"), 0.04, 1e-5);
}

TEST(extreme_numbers_still_give_an_avatar) {
    static const float extremes[] = {0, 1e-30f, -1, 3e38f, -3e38f};
    Random random = {7};
    for (int round = 0; round < 100; round++) {
        odori_model *model = new_figure();
        int32_t hair = add_skinned_bone(model, "髪", "頭", (Vec3){0, 17, 1});
        int32_t morph = add_nudge(model, "あ", (Vec3){1, 0, 0});
        for (int i = 0; i < 2; i++) {
            add_body(model, i ? hair : 0, (odori_body_mode)i, (odori_shape)random_below(&random, 3),
                     (Vec3){1, 1, 1}, (Vec3){0, 16, (float)i})
                ->mask = 1;
        }
        odori_joint *joint = add_joint(model, 0, 1, NO_MOVE);
        Vec3 *places[] = {
            &model->bones[random_below(&random, (uint32_t)model->bone_count)].position,
            &model->bones[hair].tail_offset,
            &model->vertices[0].position,
            &model->morphs[morph].offsets.vertices->offset,
            &model->bodies[0].size,
            &model->bodies[1].size,
            &model->bodies[0].position,
            &model->bodies[0].angles,
            &joint->angular_max,
            &joint->angular_min};
        for (int i = 0; i < 4; i++) {
            float value = extremes[random_below(&random, COUNT_OF(extremes))];
            *places[random_below(&random, COUNT_OF(places))] = (Vec3){value, value, -value};
        }
        assert_true(number_at(vrm_of(model), SPRINGS "springs/0/joints/0/hitRadius") >= 0);
    }
}

TEST(morphs_become_presets_and_custom_expressions) {
    odori_model *model = new_figure();
    model->materials[0].colors.diffuse.w = 1;
    int32_t mouth = add_nudge(model, "あ", (Vec3){1, 0, 0});
    add_nudge(model, "aa", (Vec3){0, 1, 0});
    odori_material_offset hide = {.material = 0};
    odori_child_offset parts[] = {
        {mouth, 0.5f}, {add_morph(model, "hide", ODORI_MORPH_MATERIAL, &hide, 1, sizeof hide), 1}};
    add_morph(model, "笑い", ODORI_MORPH_GROUP, parts, 2, sizeof *parts);
    json_t *vrm = vrm_of(model);
    json_t *expressions = json_at(vrm, VRM "expressions");
    assert_int_equal(index_at(expressions, "preset/aa/morphTargetBinds/0/index"), 0);
    assert_int_equal(index_at(expressions, "custom/aa_morph/morphTargetBinds/0/index"), 1);
    assert_near(number_at(expressions, "preset/happy/morphTargetBinds/0/weight"), 0.5, 0);
    assert_near(number_at(expressions, "preset/happy/materialColorBinds/0/targetValue/3"), 0, 0);
    assert_string_equal(text_at(vrm, "materials/0/alphaMode"), "MASK");

    const char map[] = "sad\tnone\tＡＡ\n";
    vrm = glb_json(vrm_bytes(
        model, (odori_vrm_options){.expression_map = {(const uint8_t *)map, strlen(map)}}));
    assert_int_equal(index_at(vrm, VRM "expressions/preset/sad/morphTargetBinds/0/index"), 1);
    assert_non_null(json_at(vrm, VRM "expressions/custom/あ"));
}

TEST(mtoon_has_the_shade_the_outline_and_the_order) {
    odori_model *model = new_figure();
    for (int i = 0; i < 2; i++) {
        odori_material *veil = add_material(model, text_of("veil%d", i), (int32_t[]){0, 1, 2}, 3);
        veil->colors = (odori_colors){{1, 1, 1, 0.5f}, .ambient = {1, 1, 1}, {1, 0, 0, 1}, 2};
        veil->flags = ODORI_MATERIAL_EDGE;
        veil->shared_toon = true;
        veil->toon = 2; // 154 of 255 in shade
    }
    for (int i = 0; i < 3; i++) {
        model->vertices[i].edge_scale = 0.5f;
    }
    json_t *vrm = vrm_of(model);
    json_t *first = json_at(vrm, "materials/1/extensions/VRMC_materials_mtoon");
    json_t *second = json_at(vrm, "materials/2/extensions/VRMC_materials_mtoon");
    assert_near(number_at(first, "shadeColorFactor/0"), 0.3231, 1e-3);
    assert_near(number_at(first, "outlineWidthFactor"), 0.0016, 1e-6);
    assert_vec3_near(vec3_at_path(first, "outlineColorFactor"), 1, 0, 0, 1e-6);
    assert_int_equal(index_at(first, "renderQueueOffsetNumber"), -9);
    assert_int_equal(index_at(second, "renderQueueOffsetNumber"), -8);
}

TEST(an_animation_counts_a_group_once_and_lists_what_it_loses) {
    odori_model *model = new_figure();
    odori_child_offset part = {add_nudge(model, "あ", (Vec3){1, 0, 0}), 0.5f};
    add_morph(model, "笑い", ODORI_MORPH_GROUP, &part, 1, sizeof part);
    add_skinned_bone(model, "尻尾", "下半身", (Vec3){0, 11, 1});
    odori_motion *motion = new_motion();
    add_morph_key(motion, "笑い", 0, 0.8f);
    add_morph_key(motion, "笑い", 30, 0.8f);
    add_bone_key(motion, "尻尾", 0, NO_MOVE, turn_about(1, 0, 0, 30));
    WarningLog log;
    watch_warnings(&log);
    Buffer file = vrma_bytes(model, motion, &log.host);
    json_t *vrma = glb_json(file);
    assert_null(json_at(vrma, VRMA "expressions/preset/aa"));
    int last = (int)json_array_size(json_at(vrma, "animations/0/channels")) - 1;
    assert_int_equal(index_at(vrma, text_of("animations/0/channels/%d/target/node", last)),
                     index_at(vrma, VRMA "expressions/preset/happy/node"));
    Vec3 weight, hips;
    float times[2];
    read_accessor(file, text_of("animations/0/samplers/%d/output", last), &weight, sizeof weight);
    read_accessor(file, text_of("animations/0/samplers/%d/output", last - 1), &hips, sizeof hips);
    read_accessor(file, text_of("animations/0/samplers/%d/input", last - 1), times, sizeof times);
    assert_vec3_near(weight, 0.8f, 0, 0, 1e-6);
    assert_vec3_near(hips, 0, 0.8f, 0, 1e-5); // 10.5 units, less the gap under the soles
    assert_near(times[1], 1, 0);
    assert_int_equal(log.total, 1);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "outside the humanoid (1)");
}

TEST(the_standard_model_keeps_its_feet_down_in_a_crouch) {
    odori_motion *keys = new_motion();
    add_bone_key(keys, "センター", 0, (Vec3){0, -3, 0}, NO_TURN);
    add_morph_key(keys, "unused", 0, 0);
    add_morph_key(keys, "あ", 0, 1);
    const odori_motion *motion = reload_motion(keys, NULL);
    odori_error error;
    const odori_model *model = KEEP(odori_standard_model(motion, NULL, &error), error);
    assert_int_equal(model->morph_count, 1);
    assert_true(assets_of(model)->humanoid->complete);
    odori_player *player = new_player(model, motion, (odori_player_options){0});
    int32_t ankle = find_bone(model, "右足首");
    assert_near(distance_between(bone_at(player, 0, ankle).position, model->bones[ankle].position),
                0, 0.02);
    assert_true(bone_at(player, 0, find_bone(model, "右ひざ")).position.z < -2);
}

TEST(running_out_of_memory_anywhere_is_an_error_without_a_leak) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    const odori_assets *assets = assets_of(model);
    const odori_binding *binding = bind_motion(model, load_motion(sample_path("dance.vmd")));
    for (int format = 0; format < 2; format++) {
        bool written = false;
        for (int failing = 1; !written; failing++) {
            Allocations memory;
            watch_allocations(&memory, failing);
            odori_sink sink = sink_into(&(Buffer){0});
            odori_vrm_options avatar = {&memory.host, .author = "A"};
            odori_vrma_options dance = {.clip = {.player.host = &memory.host, .last_frame = 5}};
            odori_error error;
            written = format == 0 ? odori_write_vrm(assets, sink, &avatar, &error)
                                  : odori_write_vrma(assets, binding, sink, &dance, &error);
            assert_true(written ? memory.count < failing : error.status == ODORI_ERROR_MEMORY);
            assert_int_equal(memory.live, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mesh_morphs_and_colliders_are_raised_into_a_t_pose_on_the_floor),
        cmocka_unit_test(d_bones_fold_into_the_legs_and_helpers_get_constraints),
        cmocka_unit_test(springs_of_any_tree_are_unbranched_and_share_no_joint),
        cmocka_unit_test(a_skirt_is_stiffer_than_hair_and_thins_the_colliders_that_it_rests_in),
        cmocka_unit_test(extreme_numbers_still_give_an_avatar),
        cmocka_unit_test(morphs_become_presets_and_custom_expressions),
        cmocka_unit_test(mtoon_has_the_shade_the_outline_and_the_order),
        cmocka_unit_test(an_animation_counts_a_group_once_and_lists_what_it_loses),
        cmocka_unit_test(the_standard_model_keeps_its_feet_down_in_a_crouch),
        cmocka_unit_test(running_out_of_memory_anywhere_is_an_error_without_a_leak),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
