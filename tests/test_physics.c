// What the traces from Bullet do not cover: starts, switches, wild values and SIMD widths.
#include "base/vector.h"
#include "rigs.h"

static odori_player *play(const odori_model *model, const odori_motion *motion, odori_start start) {
    return new_player(reload_model(model, NULL), motion, (odori_player_options){.start = start});
}

static void assert_same_bits_at_every_width(const odori_model *model, const odori_motion *motion,
                                            int frames) {
    odori_player *narrowest = new_player(
        model, motion, (odori_player_options){.start = ODORI_START_RESET, .simd_lanes = 4});
    assert_true(odori_player_seek(narrowest, frames, NULL));
    assert_pose_is_finite(narrowest, model);
    for (int32_t lanes = 8; lanes <= odori_simd_lanes(); lanes *= 2) {
        odori_player *wider = new_player(
            model, motion, (odori_player_options){.start = ODORI_START_RESET, .simd_lanes = lanes});
        assert_true(odori_player_seek(wider, frames, NULL));
        assert_memory_equal(odori_player_world(wider), odori_player_world(narrowest),
                            sizeof(odori_transform) * (size_t)model->bone_count);
    }
}

TEST(every_simd_width_gives_the_same_bits_on_the_sample) {
    assert_same_bits_at_every_width(load_model(sample_path("dancer.pmx")),
                                    load_motion(sample_path("dance.vmd")), 240);
}

TEST(every_simd_width_gives_the_same_bits_on_the_large_rigs) {
    const odori_motion *sway = load_motion(shared_path("expected/physics/large/sway.vmd"));
    assert_same_bits_at_every_width(load_model(shared_path("expected/physics/large/heavy.pmx")),
                                    sway, 300);
    assert_same_bits_at_every_width(
        load_model(shared_path("expected/physics/large/appearance_tk.pmx")), sway, 300);
}

static float wild_number(Random *random) {
    static const float values[] = {0, 0, 1e-38f, 1e-12f, 1e-4f, 1e4f, 1e12f, 3e38f};
    float sign = random_below(random, 4) == 0 ? -1 : 1;
    return sign * (random_below(random, 3) == 0 ? values[random_below(random, COUNT_OF(values))]
                                                : random_between(random, 0, 2));
}

static void make_wild(Random *random, void *floats, size_t size) {
    for (size_t i = 0; i < size / sizeof(float); i++) {
        memcpy((float *)floats + i, &(float){wild_number(random)}, sizeof(float));
    }
}

TEST(wild_values_never_give_nan) {
    Random random = {5};
    for (int trial = 0; trial < 60; trial++) {
        odori_model *model = hair_chain(12, 30);
        for (int32_t i = 0; i < model->body_count; i++) {
            odori_body *body = &model->bodies[i];
            make_wild(&random, &body->size,
                      offsetof(odori_body, mode) - offsetof(odori_body, size));
            body->shape = (odori_shape)random_below(&random, 3);
            body->mode = (odori_body_mode)random_below(&random, 3);
            body->mask = 0xFFFF;
        }
        for (int32_t i = 0; i < model->joint_count; i++) {
            odori_joint *joint = &model->joints[i];
            make_wild(&random, &joint->position, 8 * sizeof(odori_vec3));
            joint->body_a = (int32_t)random_below(&random, 14) - 1;
        }
        odori_motion *motion = head_sway();
        make_wild(&random, &motion->bones.items[0].keys.bone[5].translation, 7 * sizeof(float));
        assert_same_bits_at_every_width(reload_model(model, NULL), motion, 20);
    }
}

TEST(a_heap_past_every_capacity_stays_finite) {
    Random random = {6};
    odori_model *model = new_model();
    for (int32_t i = 0; i < 200; i++) {
        add_bone(model, "bone", ODORI_NONE, random_vec3(&random, 0, 0.3f));
        odori_body *body = add_body(model, i, ODORI_BODY_MOVES_BONE, (odori_shape)(i % 3),
                                    (odori_vec3){1, 1, 1}, model->bones[i].position);
        body->angles = random_vec3(&random, -3, 3);
        body->mask = 0xFFFF;
    }
    assert_same_bits_at_every_width(reload_model(model, NULL), NULL, 3);
}

TEST(idle_hair_comes_to_rest_and_stays) {
    odori_model *model = hair_chain(10, 5);
    for (int32_t i = 0; i < model->joint_count; i++) {
        model->joints[i].angular_min = NO_MOVE;
    }
    odori_player *player = play(model, NULL, ODORI_START_WARM);
    odori_vec3 settled = bone_at(player, 300, 10).position;
    for (int frame = 301; frame <= 600; frame++) {
        assert_near(distance_between(bone_at(player, frame, 10).position, settled), 0, 1e-3);
    }
    assert_vec3_near(settled, 0, 10, 0, 0.5);
}

TEST(inverted_limits_leave_an_axis_free) {
    odori_model *model = hair_chain(1, 0);
    model->bodies[1].position = (odori_vec3){0, 19, 2};
    model->joints[0].angular_min.x = PI / 180;
    model->joints[0].angular_max.x = -PI / 180;
    odori_quat hanging = bone_at(play(model, NULL, ODORI_START_WARM), 60, 1).rotation;
    assert_near(degrees_between(hanging, turn_about(1, 0, 0, 90)), 0, 1);
}

TEST(a_warm_start_hangs_on_frame_0_and_a_reset_puts_bodies_on_their_bones) {
    odori_model *model = hair_chain(3, 80);
    odori_motion *motion = new_motion();
    add_bone_key(motion, "head", 0, (odori_vec3){5, 0, 0}, turn_about(0, 0, 1, 60));
    // The first link hangs from a point one unit along the tilted head's axis.
    float x = 5 + sqrtf(3) / 2;
    assert_vec3_near(bone_at(play(model, motion, ODORI_START_WARM), 0, 3).position, x, 17.5f, 0,
                     0.1);
    assert_vec3_near(bone_at(play(model, motion, ODORI_START_RESET), 0, 3).position, x + sqrtf(3),
                     18.5f, 0, 0.1);
    assert_vec3_near(bone_at(play(model, motion, ODORI_START_COLD), 0, 3).position, 0, 17, 0, 1e-5);
}

TEST(a_key_can_switch_physics_off_and_on) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "ball", 0, NO_MOVE, NO_TURN)->physics_off = true;
    add_bone_key(motion, "ball", 30, (odori_vec3){6, 0, 0}, NO_TURN);
    odori_player *player = play(loose_ball(100), reload_motion(motion, NULL), ODORI_START_WARM);
    assert_vec3_near(bone_at(player, 15, 0).position, 3, 100, 0, 1e-5);
    // It leaves at the keyed speed, and falls from the step that ends on frame 30: 21 by frame 40.
    assert_vec3_near(bone_at(player, 40, 0).position, 8, 100 - 98.0f / 3600 * (21 * 22 / 2.0f), 0,
                     1e-3);
}

TEST(bones_under_and_after_simulated_ones_follow_them) {
    odori_model *model = hair_chain(1, 90);
    int32_t tip = add_bone(model, "tip", 1, (odori_vec3){0, 18, 0});
    int32_t before = add_bone(model, "before", ODORI_NONE, NO_MOVE);
    int32_t after = add_bone(model, "after", ODORI_NONE, NO_MOVE);
    set_append(model, before, 1, 1, ODORI_BONE_APPEND_ROTATION);
    set_append(model, after, 1, 1, ODORI_BONE_APPEND_ROTATION | ODORI_BONE_AFTER_PHYSICS);
    odori_player *player = play(model, head_sway(), ODORI_START_WARM);
    odori_transform hair = bone_at(player, 12.3, 1);
    assert_true(degrees_between(hair.rotation, NO_TURN) > 2);
    assert_near(distance_between(bone_at(player, 12.3, tip).position,
                                 transform_point(hair, (odori_vec3){0, -1, 0})),
                0, 1e-5);
    assert_near(degrees_between(bone_at(player, 12.3, before).rotation, NO_TURN), 0, 1e-4);
    assert_near(degrees_between(bone_at(player, 12.3, after).rotation, hair.rotation), 0, 1e-3);
}

TEST(a_torn_joint_is_pulled_back_and_a_body_without_mass_follows_its_bone) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "head", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "head", 1, (odori_vec3){500, 0, 0}, NO_TURN);
    odori_model *model = hair_chain(4, 30);
    odori_player *player = play(model, motion, ODORI_START_COLD);
    for (int frame = 1; frame < 10; frame++) {
        assert_true(distance_between(bone_at(player, frame, 4).position, (odori_vec3){500, 20, 0}) <
                    4 * (1.5 + 2));
    }
    model->bodies[1].mass = 0;
    assert_vec3_near(bone_at(play(model, motion, ODORI_START_COLD), 5, 1).position, 500, 19, 0,
                     1e-4);
}

TEST(other_joint_types_are_an_error_only_when_simulated) {
    odori_model *records = hair_chain(2, 30);
    records->joints[1].type = ODORI_JOINT_HINGE;
    const odori_model *model = reload_model(records, NULL);
    odori_error error;
    assert_null(odori_player_create(model, NULL, NULL, &error));
    assert_int_equal(error.status, ODORI_ERROR_UNSUPPORTED);
    assert_contains(error.message, "joint 1 (joint) is a hinge");
    assert_contains(error.message, "--no-physics");
    assert_non_null(new_player(model, NULL, (odori_player_options){.no_physics = true}));
}

// How far the leg's surface ever gets past the middle of the panel that hangs beside it.
static double deepest_dent(float step_rate) {
    odori_model *model = hair_chain(1, 85);
    model->bodies[0] = (odori_body){.shape = ODORI_SHAPE_CAPSULE,
                                    .size = {0.5f, 6, 0},
                                    .position = {-0.75f, 17, 0},
                                    .mask = 0xFFFF};
    model->bodies[1].shape = ODORI_SHAPE_BOX;
    model->bodies[1].size = (odori_vec3){0.2f, 1.5f, 1};
    model->bodies[1].position.y = 17.5f;
    model->bodies[1].mask = 0xFFFF;
    odori_motion *motion = new_motion();
    add_bone_key(motion, "head", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "head", 3, (odori_vec3){10, 0, 0}, NO_TURN);
    odori_player *player = new_player(reload_model(model, NULL), motion,
                                      (odori_player_options){.step_rate = step_rate});
    double dent = -INFINITY;
    for (int frame = 0; frame <= 30; frame++) {
        assert_true(odori_player_seek(player, frame, NULL));
        const odori_transform *bodies = odori_player_bodies(player);
        dent = fmax(dent, bodies[0].position.x + 0.5 - bodies[1].position.x);
    }
    return dent;
}

TEST(a_higher_step_rate_keeps_a_skirt_out_of_a_fast_leg) {
    assert_true(deepest_dent(60) > 0);
    assert_true(deepest_dent(600) < 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_simd_width_gives_the_same_bits_on_the_sample),
        cmocka_unit_test(every_simd_width_gives_the_same_bits_on_the_large_rigs),
        cmocka_unit_test(wild_values_never_give_nan),
        cmocka_unit_test(a_heap_past_every_capacity_stays_finite),
        cmocka_unit_test(idle_hair_comes_to_rest_and_stays),
        cmocka_unit_test(inverted_limits_leave_an_axis_free),
        cmocka_unit_test(a_warm_start_hangs_on_frame_0_and_a_reset_puts_bodies_on_their_bones),
        cmocka_unit_test(a_key_can_switch_physics_off_and_on),
        cmocka_unit_test(bones_under_and_after_simulated_ones_follow_them),
        cmocka_unit_test(a_torn_joint_is_pulled_back_and_a_body_without_mass_follows_its_bone),
        cmocka_unit_test(other_joint_types_are_an_error_only_when_simulated),
        cmocka_unit_test(a_higher_step_rate_keeps_a_skirt_out_of_a_fast_leg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
