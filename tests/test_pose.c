// Keys, morphs, appends and IK on small rigs whose answers can be worked out by hand.
#include "base/vector.h"
#include "builder.h"
#include "pose/pose.h"

#include <odori/scene.h>

static odori_player *play(const odori_model *model, const odori_motion *motion) {
    return new_player(reload_model(model, NULL), motion ? reload_motion(motion, NULL) : NULL,
                      (odori_player_options){0});
}

#define assert_turn(actual, expected) assert_near(degrees_between(actual, expected), 0, 1e-3)

TEST(our_trigonometry_agrees_with_libm) {
    Random random = {1};
    for (int i = 0; i < 20000; i++) {
        odori_vec3 v = random_vec3(&random, -1, 1);
        float angle = v.z * (i % 2 ? 4 : 400);
        assert_near(sin_cos(angle).sin, sin((double)angle), 3e-7);
        assert_near(sin_cos(angle).cos, cos((double)angle), 3e-7);
        assert_near(arc_tan2(v.y, v.x), atan2((double)v.y, (double)v.x), 3e-7);
        assert_near(arc_sin(v.x), asin((double)v.x), 3e-7);
        assert_near(odori_power(fabsf(v.x), 3 * fabs((double)v.y)),
                    pow(fabs((double)v.x), 3 * fabs((double)v.y)), 1e-7);
    }
}

static const struct {
    odori_curve curve;
    double t, eased;
} known_curves[] = {{{64, 0, 64, 127}, 0.25, 0.104070},
                    {{10, 90, 40, 127}, 0.25, 0.740844},
                    {{127, 0, 0, 127}, 0.75, 0.970276}};

TEST(curves_take_twelve_halvings_and_belong_to_the_later_key) {
    odori_model *model = new_model();
    add_bone(model, "a", ODORI_NONE, NO_MOVE);
    for (int i = 0; i < COUNT_OF(known_curves); i++) {
        odori_motion *motion = new_motion();
        add_bone_key(motion, "a", 0, NO_MOVE, NO_TURN)->curves[0] = (odori_curve){0, 127, 0, 127};
        odori_bone_key *key =
            add_bone_key(motion, "a", 100, (odori_vec3){1, 1, 1}, turn_about(0, 1, 0, 100));
        key->curves[i] = key->curves[3] = known_curves[i].curve;
        odori_transform pose = bone_at(play(model, motion), 100 * known_curves[i].t, 0);
        for (int axis = 0; axis < 3; axis++) {
            assert_near(vec3_at(pose.position, axis),
                        axis == i ? known_curves[i].eased : known_curves[i].t, 1e-6);
        }
        assert_turn(pose.rotation, turn_about(0, 1, 0, 100 * known_curves[i].eased));
    }
}

// More than are solved at once, with straight ones among them.
TEST(many_tracks_each_keep_their_own_curve) {
    enum { BONES = 70, KINDS = COUNT_OF(known_curves) + 1, FRAME = 75 };
    odori_model *model = new_model();
    odori_motion *motion = new_motion();
    for (int i = 0; i < BONES; i++) {
        const char *name = text_of("%d", i);
        add_bone(model, name, ODORI_NONE, NO_MOVE);
        double t = i % KINDS ? known_curves[i % KINDS - 1].t : 0.5;
        odori_bone_key *key = add_bone_key(motion, name, (uint32_t)(FRAME / t),
                                           (odori_vec3){1, (float)i, 0}, NO_TURN);
        key->curves[0] = i % KINDS ? known_curves[i % KINDS - 1].curve : key->curves[0];
    }
    odori_player *player = play(model, motion);
    for (int i = 0; i < BONES; i++) {
        odori_vec3 position = bone_at(player, FRAME, i).position;
        assert_near(position.x, i % KINDS ? known_curves[i % KINDS - 1].eased : 0.5, 1e-6);
        assert_near(position.y, i * (i % KINDS ? known_curves[i % KINDS - 1].t : 0.5), 1e-6);
    }
}

TEST(tracks_start_from_rest_take_the_short_arc_and_hold_their_last_key) {
    odori_model *model = new_model();
    add_bone(model, "a", ODORI_NONE, (odori_vec3){0, 5, 0});
    odori_motion *motion = new_motion();
    add_bone_key(motion, "a", 10, (odori_vec3){4, 0, 0}, turn_about(0, 0, 1, 300));
    add_bone_key(motion, "a", 11, (odori_vec3){6, 0, 0}, (odori_quat){0, 0, 0, 0});
    odori_player *player = play(model, motion);
    assert_vec3_near(bone_at(player, 2.5, 0).position, 1, 5, 0, 1e-6);
    assert_turn(bone_at(player, 2.5, 0).rotation, turn_about(0, 0, 1, -15));
    assert_vec3_near(bone_at(player, 10.5, 0).position, 5, 5, 0, 1e-6); // bones have no cuts
    assert_turn(bone_at(player, 5000, 0).rotation, NO_TURN);
    assert_vec3_near(bone_at(player, 5000, 0).position, 6, 5, 0, 0);
}

TEST(groups_add_to_their_children_flips_choose_and_bone_morphs_act_after_keys) {
    odori_model *model = new_model();
    add_bone(model, "a", ODORI_NONE, NO_MOVE);
    odori_bone_offset offset = {0, {0, 4, 0}, turn_about(1, 0, 0, 80)};
    int32_t bend = add_morph(model, "bend", ODORI_MORPH_BONE, &offset, 1, sizeof offset);
    int32_t other = add_morph(model, "other", ODORI_MORPH_VERTEX, &offset, 0, 1);
    int32_t group =
        add_morph(model, "group", ODORI_MORPH_GROUP, &(odori_child_offset){bend, 0.5f}, 1, 8);
    add_morph(model, "nested", ODORI_MORPH_GROUP, &(odori_child_offset){group, 1}, 1, 8);
    add_morph(model, "flip", ODORI_MORPH_FLIP, (odori_child_offset[]){{other, 0.3f}, {other, 0.9f}},
              2, 8);
    odori_motion *motion = new_motion();
    add_bone_key(motion, "a", 0, (odori_vec3){1, 0, 0}, turn_about(0, 1, 0, 90));
    add_morph_key(motion, "bend", 0, 0.25f);
    add_morph_key(motion, "group", 0, 0.5f);
    add_morph_key(motion, "nested", 0, 1);
    add_morph_key(motion, "flip", 10, 1);
    odori_player *player = play(model, motion);
    odori_transform pose = bone_at(player, 0, 0);
    assert_near(odori_player_morphs(player)[bend], 0.5, 0);
    assert_vec3_near(pose.position, 1, 2, 0, 1e-6);
    assert_turn(pose.rotation, quat_mul(turn_about(1, 0, 0, 40), turn_about(0, 1, 0, 90)));
    const double flips[][2] = {{0, 0}, {2, 0.3}, {6, 0.3}, {7, 0.9}, {10, 0.9}};
    for (int i = 0; i < COUNT_OF(flips); i++) {
        bone_at(player, flips[i][0], 0);
        assert_near(odori_player_morphs(player)[other], flips[i][1], 1e-7);
    }
}

TEST(appends_chain_reverse_and_follow_layers) {
    const uint32_t both = ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION;
    odori_model *model = new_model();
    int32_t late = add_bone(model, "late", ODORI_NONE, NO_MOVE);
    int32_t early = add_bone(model, "early", ODORI_NONE, NO_MOVE);
    int32_t source = add_bone(model, "source", ODORI_NONE, NO_MOVE);
    int32_t half = add_bone(model, "half", ODORI_NONE, NO_MOVE);
    int32_t cancel = add_bone(model, "cancel", source, NO_MOVE);
    int32_t keyed = add_bone(model, "keyed", ODORI_NONE, NO_MOVE);
    int32_t after = add_bone(model, "after", ODORI_NONE, NO_MOVE);
    set_append(model, half, source, 0.5f, both);
    set_append(model, late, half, 0.5f, both);
    set_append(model, early, half, 0.5f, both);
    set_append(model, cancel, source, -1, ODORI_BONE_APPEND_ROTATION);
    set_append(model, keyed, source, 1, ODORI_BONE_APPEND_ROTATION);
    set_append(model, after, late, 2, both | ODORI_BONE_AFTER_PHYSICS);
    model->bones[late].layer = 1;
    odori_motion *motion = new_motion();
    add_bone_key(motion, "source", 0, (odori_vec3){8, 0, 0}, turn_about(0, 1, 0, 80));
    add_bone_key(motion, "keyed", 0, NO_MOVE, turn_about(1, 0, 0, 30));
    odori_player *player = play(model, motion);
    assert_turn(bone_at(player, 0, late).rotation, turn_about(0, 1, 0, 20));
    assert_vec3_near(bone_at(player, 0, late).position, 2, 0, 0, 1e-6);
    assert_turn(bone_at(player, 1, early).rotation,
                NO_TURN); // its source comes later; nothing lags
    assert_turn(bone_at(player, 0, cancel).rotation, NO_TURN);
    assert_turn(bone_at(player, 0, keyed).rotation,
                quat_mul(turn_about(1, 0, 0, 30), turn_about(0, 1, 0, 80)));
    assert_vec3_near(bone_at(player, 0, after).position, 4, 0, 0, 1e-6);
}

TEST(a_local_append_takes_model_space_and_a_parent_may_come_later) {
    odori_model *model = new_model();
    int32_t child = add_bone(model, "child", 1, (odori_vec3){2, 0, 0});
    add_bone(model, "parent", ODORI_NONE, NO_MOVE);
    int32_t follower = add_bone(model, "follower", ODORI_NONE, (odori_vec3){0, 0, 7});
    set_append(model, follower, child, 1,
               ODORI_BONE_APPEND_ROTATION | ODORI_BONE_APPEND_TRANSLATION |
                   ODORI_BONE_LOCAL_APPEND);
    odori_motion *motion = new_motion();
    add_bone_key(motion, "parent", 0, NO_MOVE, turn_about(0, 0, 1, 90));
    odori_player *player = play(model, motion);
    assert_vec3_near(bone_at(player, 0, child).position, 0, 2, 0, 1e-6);
    assert_vec3_near(bone_at(player, 0, follower).position, -2, 2, 7, 1e-6);
    assert_turn(bone_at(player, 0, follower).rotation, turn_about(0, 0, 1, 90));
}

TEST(a_fixed_axis_keeps_the_whole_angle) {
    odori_model *model = new_model();
    add_bone(model, "twist", ODORI_NONE, NO_MOVE);
    model->bones[0].flags |= ODORI_BONE_FIXED_AXIS;
    model->bones[0].fixed_axis = (odori_vec3){2, 0, 0};
    odori_motion *motion = new_motion();
    add_bone_key(motion, "twist", 0, NO_MOVE, turn_about(-1, 5, 0, 70));
    assert_turn(bone_at(play(model, motion), 0, 0).rotation, turn_about(1, 0, 0, -70));
}

enum { CENTRE, THIGH, KNEE, ANKLE, GOAL, THIGH_D, KNEE_D, ANKLE_D };

static odori_model *leg(void) {
    static const odori_vec3 joints[] = {{1, 11, 0}, {1, 6, -0.2f}, {1, 1, 0}};
    odori_model *model = new_model();
    add_bone(model, "centre", ODORI_NONE, (odori_vec3){0, 8, 0});
    add_bone(model, "thigh", CENTRE, joints[0]);
    add_bone(model, "knee", THIGH, joints[1]);
    add_bone(model, "ankle", KNEE, joints[2]);
    add_bone(model, "goal", ODORI_NONE, joints[2]);
    set_ik(model, GOAL, ANKLE, (int32_t[]){KNEE, THIGH}, 2, 40, 2)->links[0] =
        (odori_ik_link){KNEE, true, {-PI, 0, 0}, {-0.008727f, 0, 0}};
    for (int i = 0; i < 3; i++) {
        add_bone(model, text_of("d%d", i), i == 0 ? CENTRE : THIGH_D + i - 1, joints[i]);
        set_append(model, THIGH_D + i, THIGH + i, 1, ODORI_BONE_APPEND_ROTATION);
        model->bones[THIGH_D + i].layer = 1;
    }
    return model;
}

TEST(leg_ik_gives_the_reference_values) {
    static const struct {
        odori_vec3 goal, ankle;
        odori_quat knee, thigh;
    } cases[] = {
        {{1, 4, -2}, {1, 3.9979f, -1.9989f}, {-0.6564f, 0, 0, 0.7544f}, {0.4768f, 0, 0, 0.8790f}},
        {{3, 3, 1},
         {3.0007f, 2.9975f, 1.0022f},
         {-0.5237f, 0, 0, 0.8519f},
         {0.2087f, 0.0514f, 0.1105f, 0.9704f}}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        odori_motion *motion = new_motion();
        add_bone_key(motion, "goal", 0, vec3_sub(cases[i].goal, (odori_vec3){1, 1, 0}), NO_TURN);
        odori_player *player = play(leg(), motion);
        assert_near(distance_between(bone_at(player, 0, ANKLE).position, cases[i].ankle), 0, 1e-3);
        Quad knee =
            quad_load(&odori_player_local(player)[KNEE].rotation) - quad_load(&cases[i].knee);
        Quad thigh =
            quad_load(&odori_player_local(player)[THIGH].rotation) - quad_load(&cases[i].thigh);
        for (int k = 0; k < 4; k++) {
            assert_near(knee[k], 0, 1e-3);
            assert_near(thigh[k], 0, 1e-3);
        }
    }
}

// A turn about the vertical through hip and ankle moves neither, so the knee must turn with it.
TEST(a_thigh_key_steers_the_knee_and_d_bones_follow_in_the_same_frame) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "centre", 0, (odori_vec3){0, -4, 0}, NO_TURN);
    add_bone_key(motion, "goal", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "thigh", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "thigh", 1, NO_MOVE, turn_about(0, 1, 0, -30));
    odori_player *player = play(leg(), motion);
    float reach = sqrtf(25.04f - 9); // the knee's distance from that line
    assert_vec3_near(bone_at(player, 0, KNEE).position, 1, 4, -reach, 0.01);
    assert_vec3_near(bone_at(player, 1, KNEE).position, 1 + reach / 2, 4, -reach * sqrtf(3) / 2,
                     0.01);
    for (int i = 0; i < 3; i++) {
        assert_near(distance_between(bone_at(player, 1, THIGH_D + i).position,
                                     bone_at(player, 1, THIGH + i).position),
                    0, 1e-5);
    }
}

TEST(ik_switches_step_and_leave_the_keys) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "goal", 0, (odori_vec3){0, 3, 0}, NO_TURN);
    add_ik_key(motion, "goal", 5, false);
    add_ik_key(motion, "goal", 9, true);
    odori_player *player = play(leg(), motion);
    assert_near(bone_at(player, 4.9, ANKLE).position.y, 4, 0.01);
    assert_vec3_near(bone_at(player, 8.9, ANKLE).position, 1, 1, 0, 1e-6);
    assert_near(bone_at(player, 9, ANKLE).position.y, 4, 0.01);
    player = new_player(reload_model(leg(), NULL), motion, (odori_player_options){.no_ik = true});
    assert_vec3_near(bone_at(player, 0, ANKLE).position, 1, 1, 0, 1e-6);
}

// The angles of R = Ri Rj Rk, outermost first, from the matrix.
static void split(odori_quat q, const int axes[3], double angles[3]) {
    double r[3][3];
    for (int n = 0; n < 9; n++) {
        r[n / 3][n % 3] = vec3_at(quat_rotate(q, vec3_along(n % 3, 1)), n / 3);
    }
    int i = axes[0], j = axes[1], k = axes[2];
    angles[0] = atan2(r[j][k], r[k][k]);
    angles[1] = asin(-r[i][k]);
    angles[2] = atan2(r[i][j], r[i][i]);
}

TEST(a_limited_link_stays_within_its_limits_in_each_order_of_angles) {
    static const int orders[3][3] = {{1, 0, 2}, {2, 1, 0}, {0, 2, 1}};
    Random random = {2};
    for (int trial = 0; trial < 60; trial++) {
        odori_ik_link link = {0, true, random_vec3(&random, -1, -0.1f),
                              random_vec3(&random, 0.1f, 1)};
        link.max.x += trial % 3 > 0 ? 2 : 0;
        link.max.y += trial % 3 > 1 ? 2 : 0;
        odori_model *model = new_model();
        add_bone(model, "link", ODORI_NONE, NO_MOVE);
        add_bone(model, "tip", 0, random_vec3(&random, -1, 1));
        add_bone(model, "goal", ODORI_NONE, random_vec3(&random, -1, 1));
        set_ik(model, 2, 1, &link.bone, 1, 20, 1)->links[0] = link;
        double angles[3];
        split(bone_at(play(model, NULL), 0, 0).rotation, orders[trial % 3], angles);
        for (int n = 0; n < 3; n++) {
            assert_true(angles[n] >= vec3_at(link.min, orders[trial % 3][n]) - 1e-4);
            assert_true(angles[n] <= vec3_at(link.max, orders[trial % 3][n]) + 1e-4);
        }
    }
}

TEST(a_free_chain_reaches_its_goal_past_bones_that_are_not_links) {
    Random random = {3};
    odori_model *model = new_model();
    for (int32_t i = 0; i < 6; i++) {
        add_bone(model, text_of("%d", i), i - 1, (odori_vec3){(float)i, 0.1f * (float)(i % 2), 0});
    }
    int32_t goal = add_bone(model, "goal", ODORI_NONE, NO_MOVE);
    set_ik(model, goal, 5, (int32_t[]){4, 2, 0}, 3, 200, 1);
    odori_motion *motion = new_motion();
    for (uint32_t frame = 0; frame < 30; frame++) {
        add_bone_key(motion, "goal", frame,
                     quat_rotate(random_rotation(&random), (odori_vec3){3, 0, 0}), NO_TURN);
    }
    odori_player *player = play(model, motion);
    for (int frame = 0; frame < 30; frame++) {
        odori_vec3 wanted = bone_at(player, frame, goal).position;
        // MMD stops once one link points straight at the goal, whatever the distance left.
        double least_miss = INFINITY;
        for (int32_t link = 0; link < 5; link += 2) {
            odori_vec3 origin = bone_at(player, frame, link).position;
            odori_vec3 to_tip =
                vec3_normalize_or(vec3_sub(bone_at(player, frame, 5).position, origin), NO_MOVE);
            least_miss = fmin(
                least_miss,
                distance_between(to_tip, vec3_normalize_or(vec3_sub(wanted, origin), NO_MOVE)));
        }
        assert_near(least_miss, 0, sqrt(1e-7) * 1.01);
        assert_turn(odori_player_local(player)[3].rotation, NO_TURN);
    }
}

// Limbs and goals hang on any earlier bone, so some chains wait for others and some do not.
static const odori_model *tangled_limbs(Random *random) {
    odori_model *model = new_model();
    add_bone(model, "root", ODORI_NONE, NO_MOVE);
    for (int limb = 0; limb < 12; limb++) {
        int32_t bones[5]; // three of a limb, its goal, and one that appends
        for (int i = 0; i < COUNT_OF(bones); i++) {
            int32_t other = (int32_t)random_below(random, (uint32_t)model->bone_count);
            int32_t parent = i == 1 || i == 2 ? bones[i - 1] : random_below(random, 3) ? 0 : other;
            bones[i] = add_bone(model, "bone", parent, random_vec3(random, -3, 3));
        }
        odori_ik *ik = set_ik(model, bones[3], bones[2], (int32_t[]){bones[1], bones[0]}, 2, 20, 1);
        if (random_below(random, 4) > 0) {
            ik->links[0] = (odori_ik_link){.bone = bones[1], .limited = true, .min = {-3, 0, 0}};
        }
    }
    for (int32_t bone = 5; bone < model->bone_count; bone += 5) {
        set_append(model, bone, 1 + 5 * (int32_t)random_below(random, 12), 0.5f,
                   ODORI_BONE_APPEND_ROTATION | (bone % 2 ? ODORI_BONE_LOCAL_APPEND : 0));
    }
    return reload_model(model, NULL);
}

static int compare_steps(const void *a, const void *b) {
    return ((const RigStep *)a)->bone - ((const RigStep *)b)->bone;
}

static Pose solve_random_pose(Arena *arena, const Rig *rig, Random random) {
    Pose pose = odori_pose_create(arena, rig);
    odori_pose_clear(&pose);
    for (int32_t i = 0; i < rig->bone_count; i++) {
        pose.motion[i].rotation = random_rotation(&random);
        pose.ik_on[i] = random_below(&random, 8) > 0;
    }
    odori_pose_solve(&pose, BEFORE_PHYSICS);
    return pose;
}

TEST(chains_solved_in_teams_give_the_bits_of_one_after_another) {
    Random random = {8};
    int joined = 0;
    for (int round = 0; round < 100; round++) {
        Job job;
        odori_job_begin(&job, NULL, NULL);
        Arena arena = odori_arena(&job);
        Rig rig = odori_rig_build(&arena, tangled_limbs(&random));
        Pose in_teams = solve_random_pose(&arena, &rig, random);
        for (int32_t i = 0; i < rig.pass_starts[AFTER_PHYSICS]; i++) {
            joined += rig.steps[i].joins_next;
            rig.steps[i].joins_next = false;
        }
        qsort(rig.steps, (size_t)rig.pass_starts[AFTER_PHYSICS], sizeof(RigStep), compare_steps);
        assert_memory_equal(in_teams.motion, solve_random_pose(&arena, &rig, random).motion,
                            sizeof(Transform) * (size_t)rig.bone_count);
        odori_arena_release(&arena);
    }
    assert_true(joined > 200);
}

TEST(any_frame_can_be_sampled_alone) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    const odori_motion *motion = load_motion(sample_path("dance.vmd"));
    odori_player *wanderer = new_player(model, motion, (odori_player_options){.no_physics = true});
    Random random = {4};
    for (int i = 0; i < 40; i++) {
        double frame = random_between(&random, 0, 260);
        odori_player *fresh = new_player(model, motion, (odori_player_options){.no_physics = true});
        assert_true(odori_player_seek(wanderer, frame, NULL) &&
                    odori_player_seek(fresh, frame, NULL));
        assert_memory_equal(odori_player_world(wanderer), odori_player_world(fresh),
                            sizeof(odori_transform) * (size_t)model->bone_count);
    }
}

TEST(the_camera_cuts_between_neighbouring_keys_and_spins_the_long_way) {
    odori_motion *motion = new_motion();
    motion->camera_key_count = 3;
    motion->camera_keys[0] = (odori_camera_key){.frame = 0, .distance = -10, .fov = 20};
    motion->camera_keys[1] =
        (odori_camera_key){.frame = 10, .distance = -30, .angles.y = 20, .fov = 40};
    motion->camera_keys[2] =
        (odori_camera_key){.frame = 11, .distance = 5, .fov = 60, .orthographic = true};
    odori_camera half_way = odori_motion_camera(motion, 5);
    assert_near(half_way.angles.y, 10, 1e-6);
    assert_near(half_way.fov, 30, 1e-6);
    assert_near(odori_motion_camera(motion, 10.99).distance, -30, 0);
    assert_true(odori_motion_camera(motion, 11).orthographic);
    assert_near(odori_motion_camera(NULL, 3).distance, -45, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_trigonometry_agrees_with_libm),
        cmocka_unit_test(curves_take_twelve_halvings_and_belong_to_the_later_key),
        cmocka_unit_test(many_tracks_each_keep_their_own_curve),
        cmocka_unit_test(tracks_start_from_rest_take_the_short_arc_and_hold_their_last_key),
        cmocka_unit_test(groups_add_to_their_children_flips_choose_and_bone_morphs_act_after_keys),
        cmocka_unit_test(appends_chain_reverse_and_follow_layers),
        cmocka_unit_test(a_local_append_takes_model_space_and_a_parent_may_come_later),
        cmocka_unit_test(a_fixed_axis_keeps_the_whole_angle),
        cmocka_unit_test(leg_ik_gives_the_reference_values),
        cmocka_unit_test(a_thigh_key_steers_the_knee_and_d_bones_follow_in_the_same_frame),
        cmocka_unit_test(ik_switches_step_and_leave_the_keys),
        cmocka_unit_test(a_limited_link_stays_within_its_limits_in_each_order_of_angles),
        cmocka_unit_test(a_free_chain_reaches_its_goal_past_bones_that_are_not_links),
        cmocka_unit_test(chains_solved_in_teams_give_the_bits_of_one_after_another),
        cmocka_unit_test(any_frame_can_be_sampled_alone),
        cmocka_unit_test(the_camera_cuts_between_neighbouring_keys_and_spins_the_long_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
