#include "render/view.h"

#include "pose/curve.h"

#define NEAR_PLANE 1.0f
#define FAR_PLANE 100000.0f
#define DEFAULT_SHADOW_DISTANCE 0.01125f // MMD displays it as 8875
#define FRAME_MARGIN 1.04f

Matrix odori_matrix_product(const Matrix *a, const Matrix *b) {
    Matrix product = {0};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 4; i++) {
                product.rows[row][column] += a->rows[row][i] * b->rows[i][column];
            }
        }
    }
    return product;
}

Matrix odori_matrix_of(Transform t) {
    Vec3 x = quat_rotate(t.rotation, vec3_along(0, 1));
    Vec3 y = quat_rotate(t.rotation, vec3_along(1, 1));
    Vec3 z = quat_rotate(t.rotation, vec3_along(2, 1));
    return (Matrix){{{x.x, y.x, z.x, t.position.x},
                     {x.y, y.y, z.y, t.position.y},
                     {x.z, y.z, z.z, t.position.z},
                     {0, 0, 0, 1}}};
}

static Matrix orthographic(Box box) {
    Vec3 centre = box_centre(box);
    Vec3 reach = box_reach(box);
    return (Matrix){{{1 / reach.x, 0, 0, -centre.x / reach.x},
                     {0, 1 / reach.y, 0, -centre.y / reach.y},
                     {0, 0, 1 / reach.z, -centre.z / reach.z},
                     {0, 0, 0, 1}}};
}

static float half_tangent(float angle) {
    SinCos half = sin_cos(0.5f * angle);
    return half.sin / half.cos;
}

View odori_view_of(odori_camera camera, float aspect, Box scene) {
    odori_camera_rig rig = odori_camera_to_rig(camera, ODORI_SPACE_MMD);
    Transform eye = {rig.root.rotation, transform_point(rig.root, vec3_along(2, rig.eye_z))};
    Transform to_view = transform_between(eye, TRANSFORM_IDENTITY);
    float slope = half_tangent(rig.fov);
    float depth = FAR_PLANE / (FAR_PLANE - NEAR_PLANE);
    Matrix projection = {{{1 / (slope * aspect), 0, 0, 0},
                          {0, 1 / slope, 0, 0},
                          {0, 0, 2 * depth - 1, -2 * depth * NEAR_PLANE},
                          {0, 0, 1, 0}}};
    if (camera.orthographic) { // the target's plane keeps its size
        float top = slope * max_float(fabsf(camera.distance), 0.01f);
        // The slack holds ground shadows, and leaves steps of under 0.0001 units.
        float far = max_float(odori_box_moved(scene, to_view).max.z, NEAR_PLANE) + 1000;
        projection =
            orthographic((Box){{-top * aspect, -top, NEAR_PLANE}, {top * aspect, top, far}});
    }
    View view = {odori_matrix_of(to_view), .eye = eye.position,
                 .forward = quat_rotate(eye.rotation, vec3_along(2, 1))};
    view.to_clip = odori_matrix_product(&projection, &view.to_view);
    return view;
}

// Where along one axis the map's middle goes: as near the target as wastes none of the map, and on
// a whole texel, so that shadows do not crawl while the model moves.
static float map_centre(float target, float min, float max, float reach) {
    float texel = 2 * reach / SHADOW_MAP_SIDE;
    float centre =
        max - min > 2 * reach ? clamp_float(target, min + reach, max - reach) : 0.5f * (min + max);
    return roundf(centre / texel) * texel;
}

ShadowView odori_shadow_view_of(const odori_shot *shot, Vec3 direction, Box scene) {
    Vec3 angles = {-arc_sin(direction.y), arc_tan2(direction.x, direction.z), 0};
    Transform to_light = {quat_inverse(odori_quat_from_angles(angles)), {0, 0, 0}};
    Box seen = odori_box_moved(scene, to_light);
    Vec3 needed = box_reach(seen);
    // The size changes in steps, and so seldom.
    float reach = 1;
    while (reach < 1.02f * max_float(needed.x, needed.y) && reach < FAR_AWAY) {
        reach *= 1.25f;
    }
    float scale = (shot->shadow_mode == 2 ? 3.0f : 2.0f) * shot->shadow_distance;
    reach = min_float(reach, 1 / clamp_float(scale, 1 / FAR_AWAY, 1));
    Vec3 target = transform_point(to_light, shot->camera.target);
    Vec3 centre = {map_centre(target.x, seen.min.x, seen.max.x, reach),
                   map_centre(target.y, seen.min.y, seen.max.y, reach), box_centre(seen).z};
    float depth = 1.02f * needed.z + 1;
    Matrix projection = orthographic(box_around(centre, (Vec3){reach, reach, depth}));
    Matrix turn = odori_matrix_of(to_light);
    return (ShadowView){odori_matrix_product(&projection, &turn), 2 * depth};
}

odori_camera odori_camera_facing(Box box, float aspect) {
    odori_camera camera = odori_motion_camera(NULL, 0);
    Vec3 reach = box_reach(box);
    float top = FRAME_MARGIN * max_float(reach.y, reach.x / clamp_float(aspect, 1e-4f, 1e4f));
    camera.target = box_centre(box);
    camera.distance =
        -reach.z - max_float(top / half_tangent(camera.fov * (PI / 180)), 2 * NEAR_PLANE);
    return camera;
}

odori_shot odori_motion_shot(const odori_motion *motion, double frame) {
    odori_shot shot = {odori_motion_camera(motion, frame), odori_motion_light(motion, frame), 1,
                       DEFAULT_SHADOW_DISTANCE, ODORI_GROUND_SHADOW_OPAQUE};
    int32_t count = motion ? motion->shadow_key_count : 0;
    int32_t passed = count > 0 ? KEYS_UNTIL(motion->shadow_keys, count, fmax(frame, 0), 0) : 0;
    if (passed > 0) {
        shot.shadow_mode = motion->shadow_keys[passed - 1].mode;
        shot.shadow_distance = motion->shadow_keys[passed - 1].distance;
    }
    return shot;
}
