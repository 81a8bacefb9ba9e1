// Baked, sparse, reduced and looped clips, and the files that hold them.
#include "exported.h"

#include "base/vector.h"
#include "export/json.h"

static const odori_model *dancer;
static const odori_motion *dance;

static int load_sample(void **state __attribute__((unused))) {
    dancer = load_model(sample_path("dancer.pmx"));
    dance = load_motion(sample_path("dance.vmd"));
    return 0;
}

static odori_quat quat_from(odori_vec4 v) {
    return (odori_quat){v.x, v.y, v.z, v.w};
}

// Walks up the hierarchy, as an engine would. `rest` is the model in the clip's space.
static odori_transform world_in_clip(const odori_clip *clip, const odori_model *rest, int32_t bone,
                                     double frame) {
    odori_transform world = TRANSFORM_IDENTITY;
    for (; bone != ODORI_NONE; bone = rest->bones[bone].parent) {
        int32_t parent = rest->bones[bone].parent;
        odori_transform local = {
            NO_TURN, vec3_sub(rest->bones[bone].position,
                              parent == ODORI_NONE ? NO_MOVE : rest->bones[parent].position)};
        if (channel_of(clip, ODORI_CHANNEL_POSITION, bone)) {
            odori_vec4 key = channel_at(clip, ODORI_CHANNEL_POSITION, bone, frame);
            local.position = (odori_vec3){key.x, key.y, key.z};
        }
        if (channel_of(clip, ODORI_CHANNEL_ROTATION, bone)) {
            local.rotation = quat_from(channel_at(clip, ODORI_CHANNEL_ROTATION, bone, frame));
        }
        world = transform_mul(local, world);
    }
    return world;
}

// In millimetres, over every bone on every `step` frames.
static double farthest_from_player(const odori_clip *clip, odori_clip_options options,
                                   double step) {
    odori_error error;
    const odori_model *rest = KEEP(
        odori_model_to_space(dancer, &(odori_space_options){.space = clip->space}, &error), error);
    odori_player *player = new_player(dancer, dance, options.player);
    double farthest = 0;
    for (int i = 0; i * step <= 30 * (double)clip->duration + 1e-3; i++) {
        for (int32_t bone = 0; bone < dancer->bone_count; bone++) {
            farthest = fmax(
                farthest,
                distance_between(bone_at(player, options.first_frame + i * step, bone).position,
                                 world_in_clip(clip, rest, bone, i * step).position));
        }
    }
    return farthest * 1000;
}

static int32_t count_keys(const odori_clip *clip) {
    int32_t count = 0;
    for (int32_t i = 0; i < clip->channel_count; i++) {
        count += clip->channels[i].key_count;
    }
    return count;
}

TEST(a_baked_clip_is_what_the_player_shows) {
    odori_clip_options options = {
        .player.space = ODORI_SPACE_UNITY, .fps = 60, .first_frame = 45, .last_frame = 75};
    const odori_clip *clip = baked_clip(dancer, dance, options);
    assert_near(clip->duration, 1, 0);
    assert_near(farthest_from_player(clip, options, 0.5), 0, 0.02);
    for (int32_t i = 0; i < clip->channel_count; i++) {
        const odori_channel *channel = &clip->channels[i];
        assert_true(channel->kind > ODORI_CHANNEL_ROTATION || channel->key_count == 1 ||
                    channel->key_count == 61);
    }
}

TEST(reducing_keeps_its_bound_on_every_frame) {
    odori_clip_options options = {.player.space = ODORI_SPACE_GLTF};
    int32_t keys = count_keys(baked_clip(dancer, dance, options));
    for (int millimetres = 1; millimetres <= 10; millimetres *= 10) {
        options.reduce_millimetres = (float)millimetres;
        const odori_clip *clip = baked_clip(dancer, dance, options);
        assert_near(farthest_from_player(clip, options, 1), 0, millimetres);
        assert_true(count_keys(clip) < keys);
        keys = count_keys(clip);
    }
}

static odori_model *two_bones(void) {
    odori_model *model = new_model();
    add_bone(model, "root", ODORI_NONE, (odori_vec3){0, 10, 0});
    add_bone(model, "tip", 0, (odori_vec3){0, 8, 0});
    return model;
}

// Two whole turns about Y in 60 frames.
static odori_motion *spin(void) {
    odori_motion *motion = new_motion();
    for (uint32_t i = 0; i <= 6; i++) {
        add_bone_key(motion, "root", 10 * i, NO_MOVE, turn_about(0, 1, 0, 120 * (i % 3)));
    }
    return motion;
}

TEST(signs_are_continuous_and_constant_channels_have_one_key) {
    odori_motion *motion = spin();
    add_bone_key(motion, "tip", 0, (odori_vec3){1, 0, 0}, NO_TURN);
    const odori_clip *clip = baked_clip(reload_model(two_bones(), NULL),
                                        reload_motion(motion, NULL), (odori_clip_options){0});
    assert_int_equal(clip->channel_count, 2);
    assert_int_equal(channel_of(clip, ODORI_CHANNEL_POSITION, 1)->key_count, 1);
    for (int frame = 0; frame <= 60; frame++) {
        assert_near(channel_at(clip, ODORI_CHANNEL_ROTATION, 0, frame).w, cos(frame * M_PI / 30),
                    1e-3);
    }
}

static const odori_clip *sparse_clip(const odori_model *model, const odori_motion *motion,
                                     odori_space space) {
    odori_error error;
    return KEEP(odori_clip_sparse(bind_motion(model, motion),
                                  &(odori_clip_options){.player.space = space}, &error),
                error);
}

static odori_curve random_curve(Random *random) {
    uint8_t handles[4];
    for (int i = 0; i < 4; i++) {
        handles[i] = (uint8_t)random_below(random, 128);
    }
    return (odori_curve){handles[0], handles[1], handles[2], handles[3]};
}

TEST(sparse_positions_follow_the_player_and_angles_meet_it_on_keys) {
    const odori_model *model = reload_model(two_bones(), NULL);
    for (uint64_t seed = 1; seed <= 30; seed++) {
        Random random = {seed};
        odori_space space = (odori_space)(seed % 3);
        odori_motion *built = new_motion();
        for (uint32_t frame = seed % 2 ? 0 : 10; frame <= 40; frame += 10) {
            odori_vec3 move = random_vec3(&random, -1, 1);
            odori_bone_key *key =
                add_bone_key(built, "root", frame, move, random_rotation(&random));
            for (int i = 0; i < 4; i++) {
                key->curves[i] = random_curve(&random);
            }
            key->curves[0].x1 = 0; // a handle that stands straight up
        }
        const odori_motion *motion = reload_motion(built, NULL);
        const odori_clip *clip = sparse_clip(model, motion, space);
        odori_player *player = new_player(model, motion, (odori_player_options){.space = space});
        assert_int_equal(count_keys(clip), 10);
        for (int frame = 0; frame <= 40; frame++) {
            odori_transform expected = bone_at(player, frame, 0);
            odori_vec4 p = channel_at(clip, ODORI_CHANNEL_POSITION, 0, frame);
            // MMD's twelve halvings leave it this far from the true curve.
            assert_vec3_near(expected.position, p.x, p.y, p.z,
                             space == ODORI_SPACE_MMD ? 0.005 : 0.0004);
            odori_vec4 a = channel_at(clip, ODORI_CHANNEL_ANGLES, 0, frame);
            odori_quat turn = quat_mul(turn_about(0, 1, 0, a.y * 180 / M_PI),
                                       quat_mul(turn_about(1, 0, 0, a.x * 180 / M_PI),
                                                turn_about(0, 0, 1, a.z * 180 / M_PI)));
            assert_true(frame % 10 != 0 || degrees_between(turn, expected.rotation) < 0.01);
        }
    }
}

TEST(sparse_angles_unwrap_and_ik_switches_step) {
    odori_model *model = two_bones();
    int32_t ik = add_bone(model, "ik", ODORI_NONE, NO_MOVE);
    set_ik(model, ik, 1, (int32_t[]){0}, 1, 10, 1);
    odori_motion *motion = spin();
    add_ik_key(motion, "ik", 0, true);
    add_ik_key(motion, "ik", 20, false);
    const odori_clip *clip =
        sparse_clip(reload_model(model, NULL), reload_motion(motion, NULL), ODORI_SPACE_MMD);
    assert_near(channel_at(clip, ODORI_CHANNEL_ANGLES, 0, 60).y, 4 * M_PI, 1e-5);
    assert_near(channel_at(clip, ODORI_CHANNEL_IK_ON, ik, 19.9).x, 1, 0);
    assert_near(channel_at(clip, ODORI_CHANNEL_IK_ON, ik, 20).x, 0, 0);
}

static double degrees_apart(const odori_clip *clip, double a, double b) {
    return degrees_between(quat_from(channel_at(clip, ODORI_CHANNEL_ROTATION, 1, a)),
                           quat_from(channel_at(clip, ODORI_CHANNEL_ROTATION, 1, b)));
}

TEST(a_loops_physics_meets_its_start_without_a_jolt) {
    odori_model *built = two_bones();
    add_body(built, 0, ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_SPHERE, (odori_vec3){1, 0, 0},
             built->bones[0].position);
    add_body(built, 1, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_SPHERE, (odori_vec3){1, 0, 0},
             (odori_vec3){0, 5, 0});
    odori_joint *joint = add_joint(built, 0, 1, built->bones[1].position);
    joint->angular_min.z = -1.5f;
    joint->angular_max.z = 1.5f;
    const odori_model *model = reload_model(built, NULL);
    for (int drift = 0; drift <= 1; drift++) { // with it, the motion ends away from its start
        odori_motion *sway = new_motion();
        add_bone_key(sway, "root", 0, NO_MOVE, NO_TURN);
        add_bone_key(sway, "root", 30, (odori_vec3){8, 0, 0}, NO_TURN);
        add_bone_key(sway, "root", 60, (odori_vec3){(float)drift, 0, 0}, NO_TURN);
        const odori_motion *motion = reload_motion(sway, NULL);
        const odori_clip *open = baked_clip(model, motion, (odori_clip_options){0});
        const odori_clip *loop = baked_clip(model, motion, (odori_clip_options){.loop = true});
        assert_true(degrees_apart(open, 0, 60) > 2);
        assert_near(degrees_apart(loop, 0, 60), 0, 1e-3);
        assert_near(channel_at(loop, ODORI_CHANNEL_POSITION, 0, 60).x, drift, 1e-6);
        double fastest = 0;
        for (int frame = 0; frame < 50; frame++) {
            fastest = fmax(fastest, degrees_apart(loop, frame, frame + 1));
        }
        assert_true(degrees_apart(loop, 59, 60) <= fastest);
    }
}

TEST(wrong_options_are_refused) {
    const odori_clip_options wrong[] = {{.fps = -1},
                                        {.fps = NAN},
                                        {.reduce_millimetres = -1},
                                        {.first_frame = 20, .last_frame = 10},
                                        {.last_frame = 4e9},
                                        {.player.space = (odori_space)9}};
    for (int i = 0; i < COUNT_OF(wrong); i++) {
        odori_error error;
        assert_null(odori_clip_bake(bind_motion(dancer, dance), &wrong[i], &error));
        assert_int_equal(error.status, i == 4 ? ODORI_ERROR_LIMIT : ODORI_ERROR_ARGUMENT);
    }
}

TEST(clip_json_holds_every_float_exactly) {
    const odori_names *names = assets_of_file(sample_path("dancer.pmx"))->names;
    const odori_clip *clip = sparse_clip(dancer, dance, ODORI_SPACE_UNITY);
    Buffer text = {0};
    assert_true(odori_write_clip_json(dancer, names, &(odori_animation){"a \"b\"\n", clip, NULL}, 1,
                                      sink_into(&text), NULL, NULL));
    json_t *json = json_at(parsed_json(text.data, text.size), "clips/0");
    assert_string_equal(json_string_value(json_at(json, "name")), "a \"b\"\n");
    assert_string_equal(json_string_value(json_at(json, "space")), "unity");
    assert_near(json_number_value(json_at(json, "duration")), dance->last_frame / 30.0, 1e-6);
    assert_string_equal(json_string_value(json_at(json, "channels/0/kind")), "position");
    assert_string_equal(json_string_value(json_at(json, "channels/0/originalName")),
                        dancer->bones[clip->channels[0].target].name);
    assert_int_equal(json_array_size(json_at(json, "channels")), clip->channel_count);
    for (int32_t i = 0; i < clip->channel_count; i++) {
        const odori_channel *channel = &clip->channels[i];
        const float *arrays[] = {channel->times, channel->values, (float *)channel->tangents};
        const int32_t widths[] = {1, channel->width, channel->tangents ? 4 * channel->width : 0};
        const char *const keys[] = {"times", "values", "tangents"};
        for (int k = 0; k < 3; k++) {
            json_t *numbers = json_at(json, text_of("channels/%d/%s", i, keys[k]));
            assert_int_equal(json_array_size(numbers), widths[k] * channel->key_count);
            for (size_t n = 0; arrays[k] && n < json_array_size(numbers); n++) {
                assert_true((float)json_number_value(json_array_get(numbers, n)) == arrays[k][n]);
            }
        }
    }
}

TEST(floats_of_every_size_read_back_exactly) {
    enum { COUNT = 30000 };
    float *values = LASTING(float, COUNT);
    Random random = {11};
    for (int i = 0; i < COUNT; i += 6) {
        float power = (float)pow(10, (int)random_below(&random, 60) - 42);
        float few_digits = (float)random_below(&random, 2000) / 8 - 100;
        float ninth_digit_tie = (float)(2 * random_below(&random, 1 << 20) + 1) / 512;
        float six[] = {power,      nextafterf(power, i % 4 ? 0 : INFINITY),
                       few_digits, power * random_between(&random, -10, 10),
                       -0.0f,      ninth_digit_tie};
        memcpy(values + i, six, sizeof six);
    }
    Job job;
    odori_job_begin(&job, NULL, NULL);
    Buffer text = {0};
    Writer out;
    odori_writer_begin(&out, &job, sink_into(&text));
    odori_json_write_floats(&out, values, COUNT);
    odori_writer_flush(&out);
    json_t *list = json_loadb((const char *)text.data, text.size, 0, NULL);
    assert_int_equal(json_array_size(list), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        float read = (float)json_real_value(json_array_get(list, i));
        assert_memory_equal(&read, &values[i], sizeof read);
    }
    json_decref(list);
    assert_false(job.failed);
    odori_json_write_floats(&out, (float[]){1, NAN}, 2);
    assert_contains(job.error.message, "NaN");
}

TEST(a_glb_has_textures_and_motion_and_no_colliders) {
    const odori_assets *assets = assets_of_file(sample_path("dancer.pmx"));
    odori_clip_options options = {.player.space = ODORI_SPACE_GLTF, .last_frame = 10};
    odori_animation animation = {"dance", baked_clip(dancer, dance, options), NULL};
    odori_export content = {assets, &animation, 1};
    Buffer glb = {0};
    assert_true(odori_write_gltf(&content, sink_into(&glb), NULL, NULL));
    json_t *json = glb_json(glb);
    assert_true(dancer->body_count > 0);
    assert_int_equal(json_array_size(json_at(json, "nodes")),
                     json_array_size(json_at(json, "skins/0/joints")) +
                         (size_t)assets->meshes->count);
    assert_non_null(json_at(json, "images/0/bufferView"));
    assert_non_null(json_at(json, "animations/0/channels/0"));
    assert_int_equal(json_object_size(json_at(json, "scenes/0/extras/originalNames/bodies")),
                     dancer->body_count);

    WarningLog log;
    watch_warnings(&log);
    odori_model sdef_only = *dancer;
    sdef_only.material_count = 0;
    odori_report_gltf_losses(&sdef_only, NULL, &log.host);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "no SDEF");

    odori_error error;
    animation.model = sparse_clip(dancer, dance, ODORI_SPACE_GLTF);
    assert_false(odori_write_gltf(&content, sink_into(&glb), NULL, &error));
    assert_contains(error.message, "baked");

    animation.model =
        baked_clip(dancer, new_motion(),
                   (odori_clip_options){
                       .player = {.space = ODORI_SPACE_GLTF, .no_physics = true, .no_ik = true}});
    content.assets = NULL;
    assert_false(odori_write_gltf(&content, sink_into(&glb), NULL, &error));
    assert_contains(error.message, "needs the model's assets");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baked_clip_is_what_the_player_shows),
        cmocka_unit_test(reducing_keeps_its_bound_on_every_frame),
        cmocka_unit_test(signs_are_continuous_and_constant_channels_have_one_key),
        cmocka_unit_test(sparse_positions_follow_the_player_and_angles_meet_it_on_keys),
        cmocka_unit_test(sparse_angles_unwrap_and_ik_switches_step),
        cmocka_unit_test(a_loops_physics_meets_its_start_without_a_jolt),
        cmocka_unit_test(wrong_options_are_refused),
        cmocka_unit_test(clip_json_holds_every_float_exactly),
        cmocka_unit_test(floats_of_every_size_read_back_exactly),
        cmocka_unit_test(a_glb_has_textures_and_motion_and_no_colliders),
    };
    return cmocka_run_group_tests(tests, load_sample, NULL);
}
