// The camera and the light as clips.
#include "exported.h"

#include "base/vector.h"

static odori_camera_key *add_view(odori_motion *motion, uint32_t frame, float distance, float yaw) {
    odori_camera_key *key = &motion->camera_keys[motion->camera_key_count++];
    *key = (odori_camera_key){frame, distance, {0, 10, 0}, {0, yaw, 0}, .fov = 30};
    for (int i = 0; i < COUNT_OF(key->curves); i++) {
        key->curves[i] = (odori_curve)ODORI_LINEAR_CURVE_INIT;
    }
    return key;
}

static const odori_clip *scene_clip(const odori_motion *motion, odori_space space, float fps) {
    odori_error error;
    return KEEP(odori_clip_scene(reload_motion(motion, NULL),
                                 &(odori_clip_options){.player.space = space, .fps = fps}, &error),
                error);
}

// A point on the eye's own Z axis, in the world.
static odori_vec3 along_eye(const odori_clip *clip, double frame, float z) {
    odori_vec4 p = channel_at(clip, ODORI_CHANNEL_CAMERA_POSITION, 0, frame);
    odori_vec4 q = channel_at(clip, ODORI_CHANNEL_CAMERA_ROTATION, 0, frame);
    z += channel_at(clip, ODORI_CHANNEL_CAMERA_Z, 0, frame).x;
    return vec3_add((Vec3){p.x, p.y, p.z},
                    quat_rotate((Quat){q.x, q.y, q.z, q.w}, (Vec3){0, 0, z}));
}

TEST(the_camera_stays_on_its_target) {
    odori_motion *motion = new_motion();
    add_view(motion, 0, -45, 0);
    add_view(motion, 10, -45, (float)M_PI / 2);
    add_view(motion, 20, 0, 0);
    add_view(motion, 30, 10, 0);
    for (odori_space space = ODORI_SPACE_UNITY; space <= ODORI_SPACE_GLTF; space++) {
        const odori_clip *clip = scene_clip(motion, space, 0);
        float ahead = space == ODORI_SPACE_UNITY ? 1 : -1;
        assert_vec3_near(along_eye(clip, 0, 0), 0, 0.8f, 3.6f, 1e-5); // models face +Z
        assert_vec3_near(along_eye(clip, 10, 0), -3.6f * ahead, 0.8f, 0, 1e-5);
        for (int frame = 0; frame <= 10; frame++) {
            assert_vec3_near(along_eye(clip, frame, 3.6f * ahead), 0, 0.8f, 0, 1e-5);
        }
        assert_vec3_near(along_eye(clip, 20, 0), 0, 0.8f, 0, 1e-5);
        assert_vec3_near(along_eye(clip, 30, 0), 0, 0.8f, -0.8f, 1e-5);
        assert_vec3_near(along_eye(clip, 30, ahead), 0, 0.8f, -1.8f, 1e-5);
    }
}

TEST(spins_survive_at_every_rate_and_the_duration_stays) {
    odori_motion *motion = new_motion();
    add_view(motion, 0, -10, 0);
    add_view(motion, 60, -10, 4 * (float)M_PI);
    for (int fps = 30; fps <= 120; fps *= 2) {
        const odori_clip *clip = scene_clip(motion, ODORI_SPACE_MMD, (float)fps);
        assert_near(clip->duration, 2, 0);
        assert_int_equal(channel_of(clip, ODORI_CHANNEL_CAMERA_ROTATION, 0)->key_count,
                         2 * fps + 1);
        for (int half_frames = 0; half_frames <= 120; half_frames++) {
            float yaw = (float)(half_frames * M_PI / 30);
            assert_vec3_near(along_eye(clip, half_frames / 2.0, 0), 10 * sinf(yaw), 10,
                             -10 * cosf(yaw), 0.02);
        }
    }
}

TEST(cuts_stay_cuts_at_any_rate) {
    const float rates[] = {24, 30, 50, 60, 120};
    const uint32_t cuts[] = {1, 173, 20001};
    for (int i = 0; i < COUNT_OF(rates) * COUNT_OF(cuts); i++) {
        uint32_t cut = cuts[i % COUNT_OF(cuts)];
        odori_motion *motion = new_motion();
        add_view(motion, cut - 1, -45, 0);
        add_view(motion, cut, -5, 0)->target.x = 50;
        add_view(motion, cut + 1, -20, 0)->fov = 60;
        const odori_clip *clip = scene_clip(motion, ODORI_SPACE_MMD, rates[i / COUNT_OF(cuts)]);
        assert_vec3_near(along_eye(clip, cut - 0.5, 0), 0, 10, -45, 1e-5);
        assert_vec3_near(along_eye(clip, cut - 0.05, 0), 0, 10, -45, 1e-5);
        assert_vec3_near(along_eye(clip, cut, 0), 50, 10, -5, 1e-5);
        assert_vec3_near(along_eye(clip, cut + 0.5, 0), 50, 10, -5, 1e-5);
        assert_near(channel_at(clip, ODORI_CHANNEL_CAMERA_FOV, 0, cut + 0.5).x, M_PI / 6, 1e-6);
        assert_near(channel_at(clip, ODORI_CHANNEL_CAMERA_FOV, 0, cut + 1).x, M_PI / 3, 1e-6);
    }
}

TEST(the_orthographic_flag_is_reported) {
    odori_motion *motion = new_motion();
    add_view(motion, 0, -45, 0);
    add_view(motion, 10, -45, 0)->orthographic = true;
    const odori_clip *clip = scene_clip(motion, ODORI_SPACE_GLTF, 60);
    assert_near(channel_at(clip, ODORI_CHANNEL_CAMERA_ORTHOGRAPHIC, 0, 9.9).x, 0, 0);
    assert_near(channel_at(clip, ODORI_CHANNEL_CAMERA_ORTHOGRAPHIC, 0, 10).x, 1, 0);
    WarningLog log;
    watch_warnings(&log);
    odori_report_gltf_losses(NULL, motion, &log.host);
    assert_contains(log.messages[ODORI_WARNING_NOT_EXPORTED], "orthographic on frame 10");
}

TEST(the_light_has_a_unit_direction_in_the_hosts_space) {
    odori_motion *motion = new_motion();
    motion->light_keys[0] = (odori_light_key){0, {1, 0, 0}, {0.3f, 0, 0.4f}};
    motion->light_keys[1] = (odori_light_key){10, {0, 0, 1}, {0, 0, 0}};
    motion->light_key_count = 2;
    const odori_clip *clip = scene_clip(motion, ODORI_SPACE_UNITY, 0);
    assert_int_equal(clip->channel_count, 2);
    odori_vec4 direction = channel_at(clip, ODORI_CHANNEL_LIGHT_DIRECTION, 0, 0);
    assert_vec3_near(((Vec3){direction.x, direction.y, direction.z}), -0.6f, 0, -0.8f, 1e-6);
    assert_near(channel_at(clip, ODORI_CHANNEL_LIGHT_DIRECTION, 0, 10).y, -1, 0);
    assert_near(channel_at(clip, ODORI_CHANNEL_LIGHT_COLOR, 0, 4).x, 0.6, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_camera_stays_on_its_target),
        cmocka_unit_test(spins_survive_at_every_rate_and_the_duration_stays),
        cmocka_unit_test(cuts_stay_cuts_at_any_rate),
        cmocka_unit_test(the_orthographic_flag_is_reported),
        cmocka_unit_test(the_light_has_a_unit_direction_in_the_hosts_space),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
