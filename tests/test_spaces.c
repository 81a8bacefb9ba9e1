// The conversion from MMD's space to Unity's and glTF's.
#include "builder.h"

#include <odori/mesh.h>
#include <odori/scene.h>

// The rules written out again: the signs for positions, and for axes of rotation.
typedef struct Rule {
    odori_space space;
    odori_vec3 flip, turn;
} Rule;

static const Rule rules[] = {{ODORI_SPACE_UNITY, {-1, 1, -1}, {-1, 1, -1}},
                             {ODORI_SPACE_GLTF, {1, 1, -1}, {-1, -1, 1}}};

static const odori_model *in_space(const odori_model *model, odori_space space) {
    odori_error error;
    return KEEP(odori_model_to_space(model, &(odori_space_options){.space = space}, &error), error);
}

static const odori_model *one_of_everything(void) {
    const odori_vec3 point = {10, 20, 30}, low = {-1, -2, -3}, high = {4, 5, 6};
    const odori_vec3 angles = {0.1f, 0.2f, 0.3f};
    odori_model *model = new_model();
    add_bone(model, "bone", ODORI_NONE, point);
    add_bone(model, "tip", 0, NO_MOVE);
    add_bone(model, "ik", ODORI_NONE, NO_MOVE);
    model->bones[0].fixed_axis = angles;
    set_ik(model, 2, 1, (int32_t[]){0}, 1, 1, 2)->links[0] = (odori_ik_link){0, true, low, high};
    for (int i = 0; i < 3; i++) {
        add_vertex(model, point, (odori_vec2){0.125f, 0.25f}, 0);
    }
    model->sdefs[0].r1 = point;
    add_material(model, "skin", (int32_t[]){0, 1, 2}, 3);
    odori_vertex_offset moved = {0, point};
    odori_bone_offset turned = {0, point, {0.1f, 0.3f, 0.9f, 0.3f}};
    odori_uv_offset shifted = {0, {0.5f, 0.25f, 0, 0}};
    add_morph(model, "vertex", ODORI_MORPH_VERTEX, &moved, 1, sizeof moved);
    add_morph(model, "bone", ODORI_MORPH_BONE, &turned, 1, sizeof turned);
    add_morph(model, "uv", ODORI_MORPH_UV, &shifted, 1, sizeof shifted);
    add_body(model, 0, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_BOX, high, point)->angles = angles;
    odori_joint *joint = add_joint(model, 0, 0, point);
    joint->angles = angles;
    joint->linear_min = joint->angular_min = low;
    joint->linear_max = joint->angular_max = joint->angular_spring = high;
    return model;
}

static void check_points(const odori_model *model, float x, float y, float z) {
    const odori_vec3 points[] = {model->vertices[0].position,
                                 model->sdefs[0].r1,
                                 model->bones[0].position,
                                 model->morphs[0].offsets.vertices[0].offset,
                                 model->morphs[1].offsets.bones[0].translation,
                                 model->bodies[0].position,
                                 model->joints[0].position};
    for (int i = 0; i < COUNT_OF(points); i++) {
        assert_vec3_near(points[i], x, y, z, 1e-6);
    }
    assert_vec3_near(model->vertices[0].normal, 0, 0, 1, 0);
    assert_vec3_near(model->bodies[0].size, 0.32f, 0.4f, 0.48f, 1e-6);
    assert_vec3_near(model->joints[0].angular_spring, 4, 5, 6, 0);
    assert_near(model->bones[2].ik.unit_angle, 2, 0);
}

TEST(unity_is_half_a_turn_about_y) {
    const odori_model *original = one_of_everything();
    const odori_model *model = in_space(original, ODORI_SPACE_UNITY);
    check_points(model, -0.8f, 1.6f, -2.4f);
    assert_vec3_near(model->bones[0].fixed_axis, -0.1f, 0.2f, -0.3f, 0);
    assert_memory_equal(&model->morphs[1].offsets.bones[0].rotation,
                        ((float[]){-0.1f, 0.3f, -0.9f, 0.3f}), sizeof(odori_quat));
    assert_vec3_near(model->bodies[0].angles, -0.1f, 0.2f, -0.3f, 0);
    assert_vec3_near(model->joints[0].angles, -0.1f, 0.2f, -0.3f, 0);
    assert_vec3_near(model->bones[2].ik.links[0].min, -4, -2, -6, 0);
    assert_vec3_near(model->bones[2].ik.links[0].max, 1, 5, 3, 0);
    assert_vec3_near(model->joints[0].angular_min, -4, -2, -6, 0);
    assert_vec3_near(model->joints[0].linear_min, -0.32f, -0.16f, -0.48f, 1e-6);
    assert_vec3_near(model->joints[0].linear_max, 0.08f, 0.4f, 0.24f, 1e-6);
    assert_memory_equal(model->indices, ((int32_t[]){0, 1, 2}), 3 * sizeof(int32_t));
    assert_near(model->vertices[0].uv.y, 0.75, 0);
    assert_near(model->morphs[2].offsets.uvs[0].offset.y, -0.25, 0);
    assert_vec3_near(original->morphs[0].offsets.vertices[0].offset, 10, 20, 30, 0);
    assert_vec3_near(original->bones[2].ik.links[0].min, -1, -2, -3, 0);
}

TEST(gltf_is_a_mirror_in_z) {
    const odori_model *model = in_space(one_of_everything(), ODORI_SPACE_GLTF);
    check_points(model, 0.8f, 1.6f, -2.4f);
    assert_vec3_near(model->bones[0].fixed_axis, 0.1f, 0.2f, -0.3f, 0);
    assert_memory_equal(&model->morphs[1].offsets.bones[0].rotation,
                        ((float[]){-0.1f, -0.3f, 0.9f, 0.3f}), sizeof(odori_quat));
    assert_vec3_near(model->bodies[0].angles, -0.1f, -0.2f, 0.3f, 0);
    assert_vec3_near(model->joints[0].angles, -0.1f, -0.2f, 0.3f, 0);
    assert_vec3_near(model->bones[2].ik.links[0].min, -4, -5, -3, 0);
    assert_vec3_near(model->bones[2].ik.links[0].max, 1, 2, 6, 0);
    assert_vec3_near(model->joints[0].angular_max, 1, 2, 6, 0);
    assert_vec3_near(model->joints[0].linear_min, -0.08f, -0.16f, -0.48f, 1e-6);
    assert_vec3_near(model->joints[0].linear_max, 0.32f, 0.4f, 0.24f, 1e-6);
    assert_memory_equal(model->indices, ((int32_t[]){0, 2, 1}), 3 * sizeof(int32_t));
    assert_near(model->vertices[0].uv.y, 0.25, 0);
    assert_near(model->morphs[2].offsets.uvs[0].offset.y, 0.25, 0);
}

TEST(the_camera_rig_has_the_reference_values) {
    odori_camera camera = {-45, {1, 10, 2}, {0.3f, 0.5f, 0.2f}, .fov = 30};
    odori_camera_rig unity = odori_camera_to_rig(camera, ODORI_SPACE_UNITY);
    odori_camera_rig gltf = odori_camera_to_rig(camera, ODORI_SPACE_GLTF);
    assert_near(
        degrees_between(unity.root.rotation, (odori_quat){-0.13243f, 0.94956f, 0.11965f, 0.25786f}),
        0, 0.002);
    assert_near(
        degrees_between(gltf.root.rotation, (odori_quat){0.11965f, 0.25786f, -0.13243f, 0.94956f}),
        0, 0.002);
    assert_vec3_near(unity.root.position, -0.08f, 0.8f, -0.16f, 1e-6);
    assert_vec3_near(gltf.root.position, 0.08f, 0.8f, -0.16f, 1e-6);
    assert_near(unity.eye_z, -3.6, 1e-6);
    assert_near(gltf.eye_z, 3.6, 1e-6);
    assert_near(gltf.fov, M_PI / 6, 1e-6);
}

TEST(an_unknown_space_is_refused) {
    odori_error error;
    odori_space_options options = {.space = (odori_space)7};
    assert_null(odori_model_to_space(one_of_everything(), &options, &error));
    assert_int_equal(error.status, ODORI_ERROR_ARGUMENT);
}

enum { CHAIN = 4, IK = CHAIN, TWIST, FOLLOWER, BONE_COUNT };

// A chain with limited IK, a fixed axis, an append, a bone morph, and a body on every bone.
static const odori_model *random_rig(Random *random) {
    odori_model *model = new_model();
    for (int32_t i = 0; i < BONE_COUNT; i++) {
        add_bone(model, text_of("bone%d", i),
                 i == IK  ? ODORI_NONE
                 : i > IK ? 1
                          : i - 1,
                 random_vec3(random, -5, 5));
        add_body(model, i, ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_BOX, (odori_vec3){1, 1, 1},
                 random_vec3(random, -5, 5))
            ->angles = random_vec3(random, -3, 3);
    }
    odori_ik *ik = set_ik(model, IK, CHAIN - 1, (int32_t[]){2, 1}, 2, 4, 0.5f);
    ik->links[0] = (odori_ik_link){2, true, {-3, 0, 0}, {-0.01f, 0, 0}};
    ik->links[1] =
        (odori_ik_link){1, true, random_vec3(random, -1, -0.1f), random_vec3(random, 0.1f, 1)};
    model->bones[TWIST].flags |= ODORI_BONE_FIXED_AXIS;
    model->bones[TWIST].fixed_axis = random_vec3(random, -1, 1);
    set_append(model, FOLLOWER, (int32_t)random_below(random, FOLLOWER),
               random_between(random, -1, 1),
               ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION);
    odori_bone_offset offset = {0, random_vec3(random, -1, 1), random_rotation(random)};
    add_morph(model, "lean", ODORI_MORPH_BONE, &offset, 1, sizeof offset);
    return reload_model(model, NULL);
}

// The keys are the same for one seed, but for the rule's signs and the scale.
static const odori_motion *random_pose(Random random, Rule rule, float scale) {
    odori_motion *motion = new_motion();
    for (int32_t i = 0; i < BONE_COUNT; i++) {
        odori_vec3 p = random_vec3(&random, -scale, scale);
        odori_vec3 axis = random_vec3(&random, -1, 1);
        add_bone_key(motion, text_of("bone%d", i), 0,
                     (odori_vec3){p.x * rule.flip.x, p.y * rule.flip.y, p.z * rule.flip.z},
                     turn_about(axis.x * rule.turn.x, axis.y * rule.turn.y, axis.z * rule.turn.z,
                                (double)random_between(&random, 0, 60)));
    }
    add_morph_key(motion, "lean", 0, random_between(&random, 0, 1));
    return reload_motion(motion, NULL);
}

static void check_alike(const odori_transform *a, const odori_transform *b, uint64_t seed) {
    for (int32_t i = 0; i < BONE_COUNT; i++) {
        double metres = distance_between(a[i].position, b[i].position);
        double degrees = degrees_between(a[i].rotation, b[i].rotation);
        REQUIRE(metres < 1e-4 && degrees < 0.02, "seed %d, number %d: %g m, %g degrees", (int)seed,
                i, metres, degrees);
    }
}

TEST(posing_then_converting_equals_posing_the_converted_rig) {
    const Rule unchanged = {ODORI_SPACE_MMD, {1, 1, 1}, {1, 1, 1}};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        Random random = {seed};
        const odori_model *model = random_rig(&random);
        for (int i = 0; i < COUNT_OF(rules); i++) {
            odori_player *after = new_player(model, random_pose(random, unchanged, 1),
                                             (odori_player_options){.space = rules[i].space});
            odori_player *before =
                new_player(in_space(model, rules[i].space), random_pose(random, rules[i], 0.08f),
                           (odori_player_options){0});
            check_alike(odori_player_world(after), odori_player_world(before), seed);
            check_alike(odori_player_bodies(after), odori_player_bodies(before), seed);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unity_is_half_a_turn_about_y),
        cmocka_unit_test(gltf_is_a_mirror_in_z),
        cmocka_unit_test(the_camera_rig_has_the_reference_values),
        cmocka_unit_test(an_unknown_space_is_refused),
        cmocka_unit_test(posing_then_converting_equals_posing_the_converted_rig),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
