// Samples the camera and the light. As in MMD, a track without a key on frame 0 starts from the
// default there.
#include "base/space.h"
#include "pose/curve.h"

#include <odori/scene.h>

static const odori_camera_key default_camera = {.distance = -45, .target = {0, 10, 0}, .fov = 30};
static const odori_light_key default_light = {.color = {154 / 256.0f, 154 / 256.0f, 154 / 256.0f},
                                              .direction = {-0.5f, -1, 0.5f}};

static odori_camera camera_at_key(const odori_camera_key *key) {
    return (odori_camera){within_reach(key->distance), vec3_within_reach(key->target),
                          vec3_within_reach(key->angles), (float)key->fov, key->orthographic};
}

odori_camera odori_motion_camera(const odori_motion *motion, double frame) {
    int32_t count = motion ? motion->camera_key_count : 0;
    frame = frame > 0 ? frame : 0;
    int32_t passed = count > 0 ? KEYS_UNTIL(motion->camera_keys, count, frame, 0) : 0;
    const odori_camera_key *from = passed > 0 ? &motion->camera_keys[passed - 1] : &default_camera;
    odori_camera camera = camera_at_key(from);
    if (passed == count || frame == from->frame) {
        return camera;
    }
    const odori_camera_key *to = &motion->camera_keys[passed];
    if (to->frame - from->frame == 1) { // a cut
        return camera;
    }
    float t = fraction_between(frame, from->frame, to->frame);
    Easing first_four = easing_of(to->curves);
    Easing last_four = easing_of(to->curves + 2);
    Wide shares[] = {splat(t), splat(t)};
    ease((const Easing *[]){&first_four, &last_four}, shares, 2);
    Wide first = shares[0], last = shares[1];
    odori_camera next = camera_at_key(to);
    camera.target.x = lerp(camera.target.x, next.target.x, first[0]);
    camera.target.y = lerp(camera.target.y, next.target.y, first[1]);
    camera.target.z = lerp(camera.target.z, next.target.z, first[2]);
    camera.angles = vec3_lerp(camera.angles, next.angles, first[3]); // unwrapped, so spins survive
    camera.distance = lerp(camera.distance, next.distance, last[2]);
    camera.fov = lerp(camera.fov, next.fov, last[3]);
    return camera;
}

odori_light odori_motion_light(const odori_motion *motion, double frame) {
    int32_t count = motion ? motion->light_key_count : 0;
    frame = frame > 0 ? frame : 0;
    int32_t passed = count > 0 ? KEYS_UNTIL(motion->light_keys, count, frame, 0) : 0;
    const odori_light_key *from = passed > 0 ? &motion->light_keys[passed - 1] : &default_light;
    const odori_light_key *to = passed < count ? &motion->light_keys[passed] : from;
    float t = to == from ? 0 : fraction_between(frame, from->frame, to->frame);
    return (odori_light){
        vec3_lerp(vec3_within_reach(from->color), vec3_within_reach(to->color), t),
        vec3_lerp(vec3_within_reach(from->direction), vec3_within_reach(to->direction), t)};
}

odori_camera_rig odori_camera_to_rig(odori_camera camera, odori_space host_space) {
    Space space = odori_space_of(NULL, host_space);
    Quat turn = odori_quat_from_angles(vec3_scale(camera.angles, -1));
    return (odori_camera_rig){{space_view(&space, turn), space_point(&space, camera.target)},
                              space_view_z(&space, camera.distance),
                              clamp_float(camera.fov, 1, 179) * (PI / 180),
                              camera.orthographic};
}
