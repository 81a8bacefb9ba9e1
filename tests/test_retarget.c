// Folding a posed model into humanoid bones.
#include "base/vector.h"
#include "builder.h"

#include <odori/humanoid.h>

#define SLOT(name) ODORI_HUMANOID_##name

typedef struct Subject {
    const odori_model *model;
    const odori_humanoid *humanoid;
    odori_player *player;
    odori_humanoid_pose pose;
} Subject;

static void go_to(Subject *subject, double frame) {
    assert_true(odori_player_seek(subject->player, frame, NULL));
    odori_humanoid_retarget(subject->humanoid, odori_player_world(subject->player), &subject->pose);
}

static Subject subject_of(const odori_model *model, const odori_motion *motion, odori_space space) {
    odori_error error;
    Subject subject = {
        model,
        KEEP(odori_humanoid_create(model, &(odori_humanoid_options){.space = space}, &error),
             error),
        .player =
            new_player(model, motion, (odori_player_options){.space = space, .no_physics = true})};
    go_to(&subject, 0);
    return subject;
}

static Subject sample_with_key(const char *bone, odori_vec3 move, odori_quat turn) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, bone, 0, move, turn);
    return subject_of(load_model(sample_path("dancer.pmx")), reload_motion(motion, NULL),
                      ODORI_SPACE_MMD);
}

// What any humanoid player does with the pose.
static Transform joint_at(const Subject *subject, int32_t slot) {
    const odori_humanoid_joint *joints = subject->humanoid->joints;
    Transform world = TRANSFORM_IDENTITY;
    for (; slot != ODORI_NONE; slot = joints[slot].parent) {
        Vec3 offset = slot == SLOT(HIPS)
                          ? subject->pose.hips_position
                          : vec3_sub(joints[slot].position, joints[joints[slot].parent].position);
        world = transform_mul((Transform){subject->pose.rotations[slot], offset}, world);
    }
    return world;
}

static double furthest_end(const Subject *subject) {
    static const int32_t ends[] = {SLOT(HEAD), SLOT(LEFT_HAND), SLOT(RIGHT_HAND), SLOT(LEFT_FOOT),
                                   SLOT(RIGHT_FOOT)};
    const odori_transform *world = odori_player_world(subject->player);
    double furthest = 0;
    for (int i = 0; i < COUNT_OF(ends); i++) {
        furthest =
            fmax(furthest, distance_between(joint_at(subject, ends[i]).position,
                                            world[subject->humanoid->bones[ends[i]]].position));
    }
    return furthest;
}

TEST(the_lower_body_turns_the_hips_and_leaves_the_torso) {
    for (int axis = 0; axis < 3; axis++) {
        odori_quat turn = turn_about(axis == 0, axis == 1, axis == 2, 30);
        Subject subject = sample_with_key("下半身", NO_MOVE, turn);
        assert_near(degrees_between(subject.pose.rotations[SLOT(HIPS)], turn), 0, 0.05);
        assert_near(degrees_between(subject.pose.rotations[SLOT(SPINE)], quat_inverse(turn)), 0,
                    0.05);
        assert_near(degrees_between(joint_at(&subject, SLOT(CHEST)).rotation, NO_TURN), 0, 0.05);
        assert_vec3_near(joint_at(&subject, SLOT(HEAD)).position, 0, 12.8f, 0, 1e-3);
        assert_near(furthest_end(&subject), 0, 1e-3);
    }
}

TEST(the_root_centre_and_groove_move_the_hips) {
    static const char *const bones[] = {"全ての親", "センター", "グルーブ"};
    for (int i = 0; i < COUNT_OF(bones); i++) {
        Subject subject = sample_with_key(bones[i], (Vec3){1, -2, 3}, turn_about(0, 1, 0, 70));
        assert_vec3_near(subject.pose.hips_position, 1, 8.4f - 2, 3, 1e-3);
        assert_near(degrees_between(subject.pose.rotations[SLOT(HIPS)], turn_about(0, 1, 0, 70)), 0,
                    0.05);
        assert_near(degrees_between(subject.pose.rotations[SLOT(SPINE)], NO_TURN), 0, 0.05);
    }
}

TEST(an_arm_twist_goes_into_the_upper_arm_and_leaves_the_elbow_straight) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    Vec3 axis = model->bones[find_bone(model, "左腕捩")].fixed_axis;
    Subject rest = sample_with_key("左腕捩", NO_MOVE, NO_TURN);
    Subject twisted = sample_with_key("左腕捩", NO_MOVE, turn_about(axis.x, axis.y, axis.z, 50));
    assert_near(degrees_between(rest.pose.rotations[SLOT(LEFT_UPPER_ARM)],
                                twisted.pose.rotations[SLOT(LEFT_UPPER_ARM)]),
                50, 0.05);
    assert_near(degrees_between(twisted.pose.rotations[SLOT(LEFT_LOWER_ARM)], NO_TURN), 0, 0.05);
}

TEST(ends_keep_their_places_when_the_two_halves_pivot_apart) {
    const odori_model *sample = load_model(sample_path("dancer.pmx"));
    odori_model apart = *sample;
    apart.bones = memcpy(LASTING(odori_bone, sample->bone_count), sample->bones,
                         sizeof(odori_bone) * (size_t)sample->bone_count);
    apart.bones[find_bone(sample, "下半身")].position.y -= 0.5f; // 4 cm
    Random random = {6};
    for (int i = 0; i < 50; i++) {
        odori_motion *motion = new_motion();
        Vec3 axis = random_vec3(&random, -1, 1);
        add_bone_key(motion, "下半身", 0, NO_MOVE, turn_about(axis.x, axis.y, axis.z, 30));
        add_bone_key(motion, "左ひじ", 0, NO_MOVE, turn_about(0, 1, 0, 70));
        add_bone_key(motion, "右ひじ", 0, NO_MOVE, turn_about(0, 1, 0, -70));
        Subject subject = subject_of(&apart, reload_motion(motion, NULL), ODORI_SPACE_GLTF);
        assert_near(furthest_end(&subject), 0, 0.01);
    }
}

TEST(the_sample_dance_keeps_its_ends_in_every_space) {
    const odori_motion *dance = load_motion(sample_path("dance.vmd"));
    for (int space = ODORI_SPACE_MMD; space <= ODORI_SPACE_GLTF; space++) {
        Subject subject =
            subject_of(load_model(sample_path("dancer.pmx")), dance, (odori_space)space);
        for (uint32_t frame = 0; frame <= dance->last_frame; frame++) {
            go_to(&subject, frame);
            assert_near(furthest_end(&subject), 0, space == ODORI_SPACE_MMD ? 0.0125 : 0.001);
        }
    }
}

TEST(a_prop_gives_the_rest_pose) {
    odori_model *prop = new_model();
    add_bone(prop, "センター", ODORI_NONE, NO_MOVE);
    Subject subject = subject_of(reload_model(prop, NULL), NULL, ODORI_SPACE_MMD);
    assert_vec3_near(subject.pose.hips_position, 0, 0, 0, 0);
    assert_true(quat_equal(subject.pose.rotations[SLOT(HEAD)], NO_TURN));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_lower_body_turns_the_hips_and_leaves_the_torso),
        cmocka_unit_test(the_root_centre_and_groove_move_the_hips),
        cmocka_unit_test(an_arm_twist_goes_into_the_upper_arm_and_leaves_the_elbow_straight),
        cmocka_unit_test(ends_keep_their_places_when_the_two_halves_pivot_apart),
        cmocka_unit_test(the_sample_dance_keeps_its_ends_in_every_space),
        cmocka_unit_test(a_prop_gives_the_rest_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
