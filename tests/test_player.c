// The player as a game uses it: any time step, seeking, looping, and live control.
#include "base/vector.h"
#include "rigs.h"

#include <odori/skin.h>

#define MOVED(...) ((odori_transform){NO_TURN, {__VA_ARGS__}})

static const odori_model *dancer(void) {
    return load_model(sample_path("dancer.pmx"));
}

static const odori_motion *dance(void) {
    return load_motion(sample_path("dance.vmd"));
}

static void assert_same_pose(odori_player *a, odori_player *b, const odori_model *model) {
    assert_memory_equal(odori_player_world(a), odori_player_world(b),
                        sizeof(odori_transform) * (size_t)model->bone_count);
}

static void advance_frames(odori_player *player, int count, double rate) {
    for (int i = 0; i < count; i++) {
        odori_player_advance(player, (float)(1 / rate));
    }
}

static odori_vec3 place(odori_player *player, int32_t bone) {
    return odori_player_world(player)[bone].position;
}

TEST(the_display_rate_does_not_change_the_dance) {
    const odori_model *model = dancer();
    odori_player *reference = new_player(model, dance(), (odori_player_options){0});
    assert_true(odori_player_seek(reference, 90, NULL));
    const int rates[] = {24, 30, 60, 75, 144};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        odori_player *player = new_player(model, dance(), (odori_player_options){0});
        advance_frames(player, 3 * rates[i], rates[i]);
        assert_near(odori_player_frame(player), 90, 0);
        assert_same_pose(player, reference, model);
    }
}

TEST(motion_between_steps_is_smooth) {
    odori_player *player = new_player(reload_model(loose_ball(100), NULL), NULL,
                                      (odori_player_options){.start = ODORI_START_COLD});
    for (int i = 1; i <= 144; i++) {
        odori_player_advance(player, 1.0 / 144);
        double t = i / 144.0;
        // Its steps lie on this parabola, and a chord strays from that by at most g h^2 / 8.
        assert_near(place(player, 0).y, 100 - 49 * t * (t + 1.0 / 60), 98.0 / 3600 / 8 + 1e-4);
    }
}

TEST(a_seek_to_any_frame_equals_playing_up_to_it) {
    enum { STOPS = 24 };
    const odori_model *model = dancer();
    size_t size = sizeof(odori_transform) * (size_t)model->bone_count;
    odori_player *playing = new_player(model, dance(), (odori_player_options){0});
    const void *poses[STOPS];
    for (int i = 0; i < STOPS; i++) {
        poses[i] = memcpy(lasting(size, 1), odori_player_world(playing), size);
        advance_frames(playing, 45, 120); // 11.25 frames, so every other stop is between steps
    }
    Random random = {7};
    for (int32_t interval = 0; interval <= 30; interval += 15) {
        odori_player *seeking =
            new_player(model, dance(), (odori_player_options){.snapshot_frames = interval});
        for (int i = 0; i < (interval > 0 ? 60 : 6); i++) {
            uint32_t stop = random_below(&random, STOPS);
            assert_true(odori_player_seek(seeking, 11.25 * stop, NULL));
            for (int32_t bone = 0; bone < model->bone_count; bone++) {
                // Adding float seconds leaves the played clock a millionth of a frame off.
                assert_near(distance_between(place(seeking, bone),
                                             ((const odori_transform *)poses[stop])[bone].position),
                            0, stop % 2 ? 1e-5 : 0);
            }
        }
    }
}

TEST(a_change_discards_the_snapshots) {
    const odori_model *model = dancer();
    odori_player *changed =
        new_player(model, dance(), (odori_player_options){.snapshot_frames = 10});
    odori_player *plain = new_player(model, dance(), (odori_player_options){0});
    assert_true(odori_player_seek(changed, 100, NULL) && odori_player_seek(plain, 100, NULL));
    assert_true(odori_player_set_gravity(changed, (odori_vec3){30, -50, 0}) &&
                odori_player_set_gravity(plain, (odori_vec3){30, -50, 0}));
    assert_true(odori_player_seek(changed, 150, NULL) && odori_player_seek(changed, 60, NULL));
    assert_true(odori_player_seek(changed, 45, NULL) && odori_player_seek(plain, 45, NULL));
    assert_same_pose(changed, plain, model);
}

TEST(looping_keeps_the_physics_and_has_no_seam) {
    odori_player *player = new_player(reload_model(hair_chain(5, 40), NULL), head_sway(),
                                      (odori_player_options){.loop = true});
    odori_vec3 tips[181];
    double longest_stride = 0;
    for (int frame = 0; frame <= 180; frame++) {
        tips[frame] = place(player, 5);
        longest_stride = frame % 60 > 1
                             ? fmax(longest_stride, distance_between(tips[frame], tips[frame - 1]))
                             : longest_stride;
        advance_frames(player, 1, 30);
    }
    assert_true(distance_between(tips[61], tips[60]) <= longest_stride * 1.05);
    assert_true(distance_between(tips[121], tips[120]) <= longest_stride * 1.05);
    assert_true(distance_between(tips[125], tips[5]) >
                0.1); // a restart would repeat the first round
    assert_near(place(player, 0).x, 2 * sin(M_PI / 30), 1e-5);
}

TEST(half_an_hour_of_dancing_stays_finite_and_attached) {
    const odori_model *model = dancer();
    odori_player *player = new_player(model, dance(), (odori_player_options){.loop = true});
    for (int second = 0; second < 30 * 60; second++) {
        odori_player_advance(player, 1);
        assert_pose_is_finite(player, model);
        for (int32_t i = 0; i < model->body_count; i++) {
            const odori_bone *bone = &model->bones[model->bodies[i].bone];
            if (model->bodies[i].mode != ODORI_BODY_FOLLOWS_BONE) {
                double length =
                    distance_between(bone->position, model->bones[bone->parent].position);
                assert_near(distance_between(place(player, model->bodies[i].bone),
                                             place(player, bone->parent)),
                            length, 0.5);
            }
        }
    }
}

TEST(playing_controlling_and_skinning_allocate_nothing) {
    Allocations allocations;
    watch_allocations(&allocations, 0);
    const odori_model *model = dancer();
    const odori_binding *binding = bind_motion(model, dance());
    odori_player *player = odori_player_create(
        model, binding, &(odori_player_options){&allocations.host, .snapshot_frames = 10}, NULL);
    odori_skin *skin =
        odori_skin_create(model, &(odori_skin_options){.host = &allocations.host}, NULL);
    odori_skin_output output = {.positions = LASTING(float, 3 * model->vertex_count)};
    int64_t count = allocations.count;
    for (int frame = 0; frame < 60; frame++) {
        assert_true(frame != 20 || odori_player_seek(player, 3, NULL));
        assert_true(frame != 30 || odori_player_fade_to(player, binding, 100, 0.5));
        assert_true(frame != 40 || (odori_player_set_rest(player, NULL) &&
                                    odori_player_set_step_rate(player, 90)));
        odori_player_advance(player, 0.04);
        odori_skin_pose(skin, player);
        odori_skin_run(skin, 0, model->vertex_count, &output);
    }
    assert_int_equal(allocations.count, count);
    odori_skin_free(skin);
    odori_player_free(player);
    assert_int_equal(allocations.live, 0);
}

TEST(overrides_replace_or_add_in_the_hosts_space) {
    odori_model *model = hair_chain(0, 0);
    int32_t smile = add_morph(model, "smile", ODORI_MORPH_VERTEX, "", 0, 1);
    odori_motion *motion = new_motion();
    add_bone_key(motion, "head", 0, (odori_vec3){0, 0, 10}, turn_about(0, 1, 0, 90));
    add_morph_key(motion, "smile", 0, 0.25f);
    odori_player *player = new_player(reload_model(model, NULL), motion,
                                      (odori_player_options){.space = ODORI_SPACE_GLTF});
    odori_transform nod = {turn_about(1, 0, 0, 20), {1, 0, 0}};
    assert_true(odori_player_set_bone(player, 0, ODORI_OVERRIDE_ADD, nod) &&
                odori_player_set_morph(player, smile, ODORI_OVERRIDE_ADD, 0.5f));
    odori_player_advance(player, 0);
    assert_vec3_near(place(player, 0), 1, 1.6f, -0.8f, 1e-6);
    assert_near(degrees_between(odori_player_world(player)[0].rotation,
                                quat_mul(nod.rotation, turn_about(0, 1, 0, -90))),
                0, 1e-3);
    assert_near(odori_player_morphs(player)[smile], 0.75, 0);
    assert_true(odori_player_set_bone(player, 0, ODORI_OVERRIDE_REPLACE, nod) &&
                odori_player_set_morph(player, smile, ODORI_OVERRIDE_NONE, 1));
    odori_player_advance(player, 0);
    assert_vec3_near(place(player, 0), 1, 1.6f, 0, 1e-6);
    assert_near(odori_player_morphs(player)[smile], 0.25, 0);
    assert_false(odori_player_set_bone(player, 1, ODORI_OVERRIDE_ADD, nod));
    assert_false(odori_player_set_morph(player, smile, ODORI_OVERRIDE_ADD, NAN));
    assert_false(odori_player_set_root(player, MOVED(INFINITY, 0, 0), false));
}

TEST(a_fade_blends_two_playing_motions) {
    const odori_model *model = reload_model(hair_chain(0, 0), NULL);
    odori_motion *sideways = new_motion(), *forwards = new_motion();
    add_bone_key(sideways, "head", 100, (odori_vec3){100, 0, 0}, NO_TURN);
    add_bone_key(forwards, "head", 100, (odori_vec3){0, 0, 100}, NO_TURN);
    odori_player *player = new_player(model, sideways, (odori_player_options){0});
    advance_frames(player, 10, 30);
    assert_true(odori_player_fade_to(player, bind_motion(model, forwards), 40, 1));
    advance_frames(player, 15, 30);
    assert_vec3_near(place(player, 0), 25 / 2.0f, 20, 55 / 2.0f, 1e-4);
    advance_frames(player, 20, 30);
    assert_vec3_near(place(player, 0), 0, 20, 75, 1e-4);
    assert_near(odori_player_frame(player), 75, 1e-4);
    assert_vec3_near(bone_at(player, 7, 0).position, 0, 20, 7, 1e-5);
    assert_false(odori_player_fade_to(player, bind_motion(dancer(), dance()), 0, 1));
}

TEST(the_host_can_switch_ik_and_supply_the_whole_pose) {
    const odori_model *model = dancer();
    int32_t ankle = find_bone(model, "左足首");
    odori_player *keyed = new_player(model, dance(), (odori_player_options){.no_physics = true});
    odori_player *driven = new_player(model, NULL, (odori_player_options){.no_physics = true});
    odori_vec3 solved = bone_at(keyed, 173, ankle).position;
    assert_true(odori_player_set_ik(keyed, find_bone(model, "左足ＩＫ"), ODORI_IK_OFF));
    assert_true(distance_between(bone_at(keyed, 173, ankle).position, solved) > 0.1);
    assert_true(odori_player_set_ik(keyed, ODORI_NONE, ODORI_IK_OFF) &&
                odori_player_seek(keyed, 173, NULL));
    assert_true(odori_player_set_local(driven, odori_player_local(keyed)));
    odori_player_advance(driven, 0);
    assert_near(distance_between(place(driven, ankle), solved), 0, 1e-3);
}

// The host's frames fall between the steps, yet the physics sees the same steady walk.
TEST(moving_the_root_or_the_hosts_pose_is_like_keying_it) {
    const odori_model *model = reload_model(hair_chain(1, 80), NULL);
    odori_motion *walk = new_motion();
    add_bone_key(walk, "head", 30, (odori_vec3){9, 0, 0}, NO_TURN);
    odori_player *keyed =
        new_player(model, walk, (odori_player_options){.start = ODORI_START_COLD});
    odori_transform expected = bone_at(keyed, 5, 1);
    assert_true(degrees_between(expected.rotation, NO_TURN) > 5);
    for (int by_root = 0; by_root < 2; by_root++) {
        odori_player *player =
            new_player(model, NULL, (odori_player_options){.start = ODORI_START_COLD});
        for (int i = 0; i <= 24; i++) {
            float x = 9 * (float)i / 144;
            assert_true(by_root
                            ? odori_player_set_root(player, MOVED(x, 0, 0), false)
                            : odori_player_set_local(
                                  player, (odori_transform[]){MOVED(x, 20, 0), MOVED(0, -1, 0)}));
            odori_player_advance(player, i > 0 ? 1.0 / 144 : 0);
        }
        assert_near(distance_between(place(player, 1), expected.position), 0, 1e-4);
        assert_near(degrees_between(odori_player_world(player)[1].rotation, expected.rotation), 0,
                    0.01);
    }
}

TEST(a_teleport_leaves_the_hair_undisturbed) {
    const odori_model *model = reload_model(hair_chain(3, 60), NULL);
    odori_player *staying = new_player(model, head_sway(), (odori_player_options){0});
    odori_player *leaving = new_player(model, head_sway(), (odori_player_options){0});
    odori_transform root = {turn_about(0, 1, 0, 120), {50, 0, -30}};
    advance_frames(leaving, 10, 30);
    assert_true(odori_player_set_root(leaving, root, true));
    advance_frames(leaving, 10, 30);
    assert_near(distance_between(place(leaving, 3),
                                 transform_point(root, bone_at(staying, 20, 3).position)),
                0, 0.01);
}

TEST(gravity_ground_and_step_rate_can_change_while_playing) {
    odori_player *player =
        new_player(reload_model(loose_ball(10), NULL), NULL,
                   (odori_player_options){.space = ODORI_SPACE_UNITY, .start = ODORI_START_COLD});
    assert_true(odori_player_set_gravity(player, (odori_vec3){2, 0, 0}));
    advance_frames(player, 50, 100);
    assert_true(odori_player_set_step_rate(player, 200));
    advance_frames(player, 50, 100);
    // Each step adds its speed before it moves: 30 steps of 1/60 s, then 100 of 1/200 s.
    assert_vec3_near(place(player, 0),
                     0.5f * (0.5f + 1 / 60.0f) + 0.5f + 0.5f * (0.5f + 1 / 200.0f), 0.8f, 0, 1e-4);
    assert_true(odori_player_set_gravity(player, (odori_vec3){0, -9.8f, 0}) &&
                odori_player_set_ground(player, true, -1));
    advance_frames(player, 300, 100);
    assert_near(place(player, 0).y, -1 + 0.04, 1e-3);
    assert_true(odori_player_set_ground(player, false, 0));
    advance_frames(player, 100, 100);
    assert_true(place(player, 0).y < -5);
    assert_false(odori_player_set_step_rate(player, 0));
}

TEST(a_new_rest_pose_moves_bones_bodies_and_joints) {
    odori_player *player =
        new_player(reload_model(hair_chain(2, 30), NULL), NULL, (odori_player_options){0});
    assert_true(
        odori_player_set_rest(player, (odori_vec3[]){{0, 22, 0}, {0, 20, 0}, {0, 18.5f, 0}}));
    advance_frames(player, 90, 30);
    assert_vec3_near(place(player, 0), 0, 22, 0, 0);
    assert_vec3_near(place(player, 2), 0, 18.5f, 0, 0.01);
    assert_true(odori_player_set_rest(player, NULL));
    advance_frames(player, 90, 30);
    assert_vec3_near(place(player, 2), 0, 18, 0, 0.01);
}

TEST(impulse_morphs_push_and_stop_a_body) {
    odori_model *model = loose_ball(10);
    model->bodies[0].mass = 2;
    model->bodies[0].angles.y = PI / 2;
    odori_impulse_offset offsets[] = {{.local = true, .velocity = {0, 0, 6}}, {.body = 0}};
    int32_t push = add_morph(model, "push", ODORI_MORPH_IMPULSE, &offsets[0], 1, sizeof offsets[0]);
    int32_t stop = add_morph(model, "stop", ODORI_MORPH_IMPULSE, &offsets[1], 1, sizeof offsets[0]);
    odori_player *player = new_player(reload_model(model, NULL), NULL,
                                      (odori_player_options){.start = ODORI_START_COLD});
    assert_true(odori_player_set_gravity(player, NO_MOVE) &&
                odori_player_set_morph(player, push, ODORI_OVERRIDE_REPLACE, 0.5f));
    advance_frames(player, 1, 60);
    assert_true(odori_player_set_morph(player, push, ODORI_OVERRIDE_NONE, 0));
    advance_frames(player, 59, 60);
    assert_vec3_near(place(player, 0), 1.5f, 10, 0, 1e-4);
    assert_true(odori_player_set_morph(player, stop, ODORI_OVERRIDE_REPLACE, 1));
    advance_frames(player, 60, 60);
    assert_vec3_near(place(player, 0), 1.5f, 10, 0, 1e-4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_display_rate_does_not_change_the_dance),
        cmocka_unit_test(motion_between_steps_is_smooth),
        cmocka_unit_test(a_seek_to_any_frame_equals_playing_up_to_it),
        cmocka_unit_test(a_change_discards_the_snapshots),
        cmocka_unit_test(looping_keeps_the_physics_and_has_no_seam),
        cmocka_unit_test(half_an_hour_of_dancing_stays_finite_and_attached),
        cmocka_unit_test(playing_controlling_and_skinning_allocate_nothing),
        cmocka_unit_test(overrides_replace_or_add_in_the_hosts_space),
        cmocka_unit_test(a_fade_blends_two_playing_motions),
        cmocka_unit_test(the_host_can_switch_ik_and_supply_the_whole_pose),
        cmocka_unit_test(moving_the_root_or_the_hosts_pose_is_like_keying_it),
        cmocka_unit_test(a_teleport_leaves_the_hair_undisturbed),
        cmocka_unit_test(gravity_ground_and_step_rate_can_change_while_playing),
        cmocka_unit_test(a_new_rest_pose_moves_bones_bodies_and_joints),
        cmocka_unit_test(impulse_morphs_push_and_stop_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
