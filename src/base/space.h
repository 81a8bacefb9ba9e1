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

// Fails the job for a value that is no odori_space.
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

INLINE odori_vec2 space_uv(const Space *space, odori_vec2 uv) {
    return (odori_vec2){uv.x, space->v_from_foot ? 1 - uv.y : uv.y};
}

#endif
