// A baked VMD, played with IK and physics left on as MMD has them, gives the original pose.
#include "builder.h"

#include <odori/clip.h>

#define BOTH_APPENDS (ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION)

// In MMD units and degrees: 0.08 mm, and what a float's rounding leaves at the end of a chain.
#define NEAR_POSITION 1e-3
#define NEAR_ANGLE 0.01

static const odori_motion *baked_file(const odori_model *model, const odori_motion *motion,
                                      const odori_host *host) {
    odori_error error;
    odori_player_options options = {host, .warm_up_seconds = 0.2f};
    return reload_motion(
        KEEP(odori_motion_bake(bind_motion(model, motion), &options, &error), error), NULL);
}

static const odori_motion *check_replay(const odori_model *model, const odori_motion *motion) {
    const odori_motion *baked = baked_file(model, motion, NULL);
    odori_player *original =
        new_player(model, motion, (odori_player_options){.warm_up_seconds = 0.2f});
    odori_player *replay =
        new_player(model, baked, (odori_player_options){.start = ODORI_START_RESET});
    for (uint32_t frame = 0; frame <= motion->last_frame; frame++) {
        for (int32_t bone = 0; bone < model->bone_count; bone++) {
            odori_transform a = bone_at(original, frame, bone);
            odori_transform b = bone_at(replay, frame, bone);
            double distance = distance_between(a.position, b.position);
            double degrees = degrees_between(a.rotation, b.rotation);
            REQUIRE(distance < NEAR_POSITION && degrees < NEAR_ANGLE,
                    "frame %u: %s is off by %g units and %g degrees", frame,
                    model->bones[bone].name, distance, degrees);
        }
    }
    return baked;
}

static const odori_track *track_named(const odori_tracks *tracks, const char *name) {
    for (int32_t i = 0; i < tracks->count; i++) {
        if (strcmp(tracks->items[i].name, name) == 0) {
            return &tracks->items[i];
        }
    }
    fail_at(__FILE__, __LINE__, "there is no track %s", name);
}

enum { CENTER, THIGH, KNEE, ANKLE, LEG_IK, ARM, TWIST, TAIL, RIG_SIZE };

// A leg with IK, a twist bone that takes half of the arm's turn, and a swinging tail.
static odori_model *rig(void) {
    odori_model *model = new_model();
    add_bone(model, "センター", ODORI_NONE, (odori_vec3){0, 10, 0});
    add_bone(model, "左足", CENTER, (odori_vec3){1, 10, 0});
    add_bone(model, "左ひざ", THIGH, (odori_vec3){1, 6, -2});
    add_bone(model, "左足首", KNEE, (odori_vec3){1, 1, 0});
    add_bone(model, "左足ＩＫ", ODORI_NONE, (odori_vec3){1, 1, 0});
    add_bone(model, "左腕", CENTER, (odori_vec3){1, 15, 0});
    add_bone(model, "左腕捩", CENTER, (odori_vec3){2, 15, 0});
    add_bone(model, "尻尾", CENTER, (odori_vec3){0, 10, 1});
    set_ik(model, LEG_IK, ANKLE, (int32_t[]){KNEE, THIGH}, 2, 40, 2);
    set_append(model, TWIST, ARM, 0.5f, ODORI_BONE_APPEND_ROTATION);
    odori_vec3 size = {0.3f, 0, 0};
    add_body(model, CENTER, ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_SPHERE, size,
             (odori_vec3){0, 10, 0});
    add_body(model, TAIL, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_SPHERE, size, (odori_vec3){0, 10, 3});
    odori_joint *joint = add_joint(model, 0, 1, (odori_vec3){0, 10, 1});
    joint->angular_min = (odori_vec3){-1, -1, -1};
    joint->angular_max = (odori_vec3){1, 1, 1};
    return model;
}

static odori_motion *squat(void) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "センター", 0, (odori_vec3){0, -1, 0}, NO_TURN);
    add_bone_key(motion, "センター", 20, (odori_vec3){1, -3, 0}, turn_about(0, 1, 0, 30))
        ->curves[2] = (odori_curve){99, 15, 3, 120};
    add_bone_key(motion, "左腕", 0, NO_MOVE, NO_TURN)->physics_off = true;
    add_bone_key(motion, "左腕", 20, (odori_vec3){0, 1, 0}, turn_about(1, 0, 0, 120));
    return motion;
}

TEST(a_twist_is_not_applied_twice_and_a_planted_foot_is_still) {
    const odori_model *model = reload_model(rig(), NULL);
    odori_player *replay =
        new_player(model, check_replay(model, squat()), (odori_player_options){0});
    for (int frame = 0; frame <= 20; frame++) {
        assert_vec3_near(bone_at(replay, frame, ANKLE).position, 1, 1, 0, 0.01);
    }
    assert_near(
        degrees_between(bone_at(replay, 20, TWIST).rotation, bone_at(replay, 20, CENTER).rotation),
        60, NEAR_ANGLE);
}

TEST(switches_are_set_and_other_tracks_are_left_alone) {
    odori_motion *motion = squat();
    add_ik_key(motion, "左足ＩＫ", 5, false);
    add_ik_key(motion, "左足ＩＫ", 9, true);
    const odori_motion *baked =
        check_replay(reload_model(rig(), NULL), reload_motion(motion, NULL));
    const odori_track *ik = track_named(&baked->iks, "左足ＩＫ");
    assert_int_equal(ik->keys.ik[0].frame, 0);
    for (int32_t k = 0; k < ik->key_count; k++) {
        assert_false(ik->keys.ik[k].on);
    }
    const odori_track *tail = track_named(&baked->bones, "尻尾");
    assert_int_equal(tail->key_count, 21);
    for (int32_t k = 0; k < tail->key_count; k++) {
        assert_true(tail->keys.bone[k].physics_off);
    }
    const odori_track *center = track_named(&baked->bones, "センター");
    assert_int_equal(center->key_count, 2);
    assert_memory_equal(&center->keys.bone[1].curves[2], &((odori_curve){99, 15, 3, 120}), 4);
    assert_true(track_named(&baked->bones, "左腕")->keys.bone[0].physics_off);
    assert_int_equal(baked->bones.count, 5); // with the thigh and the knee, but not the twist
}

TEST(d_bones_follow_the_baked_leg) {
    odori_model *model = rig();
    for (int32_t bone = THIGH, parent = CENTER; bone <= ANKLE; bone++) {
        parent = add_bone(model, text_of("%sD", model->bones[bone].name), parent,
                          model->bones[bone].position);
        model->bones[parent].layer = 1;
        set_append(model, parent, bone, 1, ODORI_BONE_APPEND_ROTATION);
    }
    assert_int_equal(check_replay(reload_model(model, NULL), squat())->bones.count, 5);
}

// Appends of every kind, from links, simulated bones and each other, in any order, with morphs.
TEST(random_rigs_replay) {
    Random random = {11};
    for (int round = 0; round < 60; round++) {
        odori_model *model = rig();
        odori_motion *motion = squat();
        for (int32_t bone = RIG_SIZE; bone < RIG_SIZE + 6; bone++) {
            const char *name = text_of("bone %d", bone);
            int32_t parent = (int32_t)random_below(&random, (uint32_t)bone);
            add_bone(model, name, parent, random_vec3(&random, -3, 3));
            int32_t source = (int32_t)random_below(&random, (uint32_t)bone);
            uint32_t flags = random_below(&random, 1 << 16) &
                             (BOTH_APPENDS | ODORI_BONE_LOCAL_APPEND | ODORI_BONE_AFTER_PHYSICS);
            set_append(model, bone, source, random_between(&random, -1, 1), flags);
            model->bones[bone].layer = (int32_t)random_below(&random, 3);
            add_bone_key(motion, name, 7, NO_MOVE, random_rotation(&random));
        }
        odori_bone_offset offsets[4];
        for (int i = 0; i < COUNT_OF(offsets); i++) {
            offsets[i].bone = (int32_t)random_below(&random, (uint32_t)model->bone_count);
            offsets[i].translation = random_vec3(&random, -0.3f, 0.3f);
            offsets[i].rotation = random_rotation(&random);
        }
        add_morph(model, "bend", ODORI_MORPH_BONE, offsets, COUNT_OF(offsets), sizeof *offsets);
        add_morph_key(motion, "bend", 0, 0);
        add_morph_key(motion, "bend", 20, 0.8f);
        if (round % 3 == 0) {
            set_append(model, round % 2 ? TAIL : THIGH, ARM, 0.2f, BOTH_APPENDS);
        }
        check_replay(reload_model(model, NULL), motion);
    }
}

TEST(long_names_are_baked_unless_they_collide) {
    odori_model *model = rig();
    model->bones[TAIL].name = "とても長い名前の尻尾１";
    check_replay(reload_model(model, NULL), squat());
    model->bones[TWIST].name = "とても長い名前の尻尾０";
    WarningLog log;
    watch_warnings(&log);
    baked_file(reload_model(model, NULL), squat(), &log.host);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "尻尾１\" is not baked");
}

TEST(a_fixed_axis_that_physics_ignores_is_a_warning) {
    odori_model *model = rig();
    model->bones[TAIL].flags |= ODORI_BONE_FIXED_AXIS;
    model->bones[TAIL].fixed_axis = (odori_vec3){0, 0, 1};
    WarningLog log;
    watch_warnings(&log);
    baked_file(reload_model(model, NULL), squat(), &log.host);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "尻尾\" will not replay exactly");
}

TEST(a_name_outside_cp932_is_baked) {
    odori_model *model = rig();
    model->bones[TAIL].name = "头发";
    check_replay(reload_model(model, NULL), squat());
}

TEST(the_sample_replays) {
    check_replay(load_model(sample_path("dancer.pmx")), load_motion(sample_path("dance.vmd")));
}

TEST(real_models_replay) {
    odori_motion start = *load_motion(shared_path("corpus/noncommercial/wavefile/wavefile_v2.vmd"));
    start.last_frame = 40;
    check_replay(load_model(shared_path("corpus/free/gene/Gene_light.pmx")), &start);
    check_replay(load_model(shared_path("corpus/noncommercial/low_miku/miku.pmd")), &start);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_twist_is_not_applied_twice_and_a_planted_foot_is_still),
        cmocka_unit_test(switches_are_set_and_other_tracks_are_left_alone),
        cmocka_unit_test(d_bones_follow_the_baked_leg),
        cmocka_unit_test(random_rigs_replay),
        cmocka_unit_test(long_names_are_baked_unless_they_collide),
        cmocka_unit_test(a_fixed_axis_that_physics_ignores_is_a_warning),
        cmocka_unit_test(a_name_outside_cp932_is_baked),
        cmocka_unit_test(the_sample_replays),
        cmocka_unit_test(real_models_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
