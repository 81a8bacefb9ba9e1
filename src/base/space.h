// The one conversion from MMD's space to a host's. No other file flips an axis or scales a length.
#ifndef ODORI_BASE_SPACE_H
#define ODORI_BASE_SPACE_H

#include "base/job.h"
#include "base/vector.h"

typedef struct Space {
    Vec3 flip;        // +1 or -1 for each axis
    Vec3 turn_flip;   // the same for axes of rotation, which a mirror treats differently
    float scale;      // host units in one MMD unit
    bool mirrored;    // so triangles wind the other way
    bool v_from_foot; // the origin of UVs is at the bottom left
} Space;

// A value that is no odori_space gives MMD's, and fails the job if there is one.
Space odori_space_of(Job *job, odori_space space);

INLINE Vec3 vec3_flip(Vec3 v, Vec3 signs) {
    return (Vec3){v.x * signs.x, v.y * signs.y, v.z * signs.z};
}

INLINE Vec3 space_direction(const Space *space, Vec3 direction) {
    return vec3_flip(direction, space->flip);
}

// Also for offsets.
INLINE Vec3 space_point(const Space *space, Vec3 point) {
    return vec3_scale(space_direction(space, point), space->scale);
}

// Euler angles in any order, and torques.
INLINE Vec3 space_angles(const Space *space, Vec3 angles) {
    return vec3_flip(angles, space->turn_flip);
}

INLINE Quat space_rotation(const Space *space, Quat rotation) {
    return quat_of(space_angles(space, quat_vector(rotation)), rotation.w);
}

INLINE Transform space_transform(const Space *space, Transform transform) {
    return (Transform){space_rotation(space, transform.rotation),
                       space_point(space, transform.position)};
}

// Where in MMD's list of triangle corners the space's corner `i` is.
INLINE int32_t space_corner(const Space *space, int32_t i) {
    return !space->mirrored || i % 3 == 0 ? i : i % 3 == 1 ? i + 1 : i - 1;
}

INLINE odori_vec2 space_uv(const Space *space, odori_vec2 uv) {
    return (odori_vec2){uv.x, space->v_from_foot ? 1 - uv.y : uv.y};
}

INLINE odori_vec2 space_uv_offset(const Space *space, odori_vec2 offset) {
    return (odori_vec2){offset.x, space->v_from_foot ? -offset.y : offset.y};
}

// A camera looks along its own +Z where the space is left-handed, and along -Z where it is not.
INLINE Quat space_view(const Space *space, Quat rotation) {
    bool turned_round = space->flip.z < 0 && !space->mirrored;
    return quat_mul(space_rotation(space, rotation),
                    turned_round ? (Quat){0, 1, 0, 0} : QUAT_IDENTITY);
}

INLINE float space_view_z(const Space *space, float ahead) {
    return space->scale * (space->mirrored ? -ahead : ahead);
}

// On a flipped axis the two ends of a range change places.
void odori_space_linear_limits(const Space *space, Vec3 *min, Vec3 *max);
void odori_space_angular_limits(const Space *space, Vec3 *min, Vec3 *max);

// A real length in the space's units.
float odori_space_millimetres(const Space *space, float millimetres);

#endif
