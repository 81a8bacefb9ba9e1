// Vectors, quaternions and transforms, one at a time. In a product `a b`, b acts first.
#ifndef ODORI_BASE_VECTOR_H
#define ODORI_BASE_VECTOR_H

#include "base/trig.h"

#include <odori/base.h>

typedef odori_vec3 Vec3;
typedef odori_quat Quat;
typedef odori_transform Transform;

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})
#define TRANSFORM_IDENTITY ((Transform){{0, 0, 0, 1}, {0, 0, 0}})

// MMD units: 80 km. Positions are held within this, so that no product of them overflows.
#define FAR_AWAY 1e6f

INLINE float min_float(float a, float b) {
    return a < b ? a : b;
}

INLINE float max_float(float a, float b) {
    return a > b ? a : b;
}

// NaN becomes `low`.
INLINE float clamp_float(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

INLINE float within_reach(float value) {
    return clamp_float(value, -FAR_AWAY, FAR_AWAY);
}

INLINE int32_t min_int(int32_t a, int32_t b) {
    return a < b ? a : b;
}

INLINE int32_t max_int(int32_t a, int32_t b) {
    return a > b ? a : b;
}

INLINE float lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

INLINE float vec3_at(Vec3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

INLINE Vec3 vec3_along(int axis, float length) {
    return (Vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

INLINE Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Vec3 vec3_scale(Vec3 v, float factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

INLINE Vec3 vec3_add_scaled(Vec3 a, Vec3 b, float factor) {
    return vec3_add(a, vec3_scale(b, factor));
}

INLINE Vec3 vec3_lerp(Vec3 a, Vec3 b, float t) {
    return vec3_add_scaled(a, vec3_sub(b, a), t);
}

INLINE float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE float vec3_length(Vec3 v) {
    return sqrtf(vec3_dot(v, v));
}

INLINE bool vec3_is_zero(Vec3 v) {
    return v.x == 0 && v.y == 0 && v.z == 0;
}

INLINE bool vec3_equal(Vec3 a, Vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

INLINE bool vec3_is_finite(Vec3 v) {
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

INLINE Vec3 vec3_within_reach(Vec3 v) {
    return (Vec3){within_reach(v.x), within_reach(v.y), within_reach(v.z)};
}

// Gives `otherwise` for a vector too short or too long to have a direction.
INLINE Vec3 vec3_normalize_or(Vec3 v, Vec3 otherwise) {
    float length = vec3_length(v);
    return length > 1e-18f && length < 1e18f ? vec3_scale(v, 1 / length) : otherwise;
}

INLINE Vec3 quat_vector(Quat q) {
    return (Vec3){q.x, q.y, q.z};
}

INLINE Quat quat_of(Vec3 vector, float w) {
    return (Quat){vector.x, vector.y, vector.z, w};
}

INLINE Quat quat_scale(Quat q, float factor) {
    return (Quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

INLINE Quat quat_mix(Quat a, float of_a, Quat b, float of_b) {
    return quat_of(vec3_add_scaled(vec3_scale(quat_vector(a), of_a), quat_vector(b), of_b),
                   a.w * of_a + b.w * of_b);
}

// Macros, so that IK can take the same sums in lanes.
#define QUAT_DOT(a, b) (((a).x * (b).x + (a).y * (b).y) + ((a).z * (b).z + (a).w * (b).w))
#define QUAT_PRODUCT(a, b)                                                                         \
    ((a).w * (b).x + (a).x * (b).w) + ((a).y * (b).z - (a).z * (b).y),                             \
        ((a).w * (b).y + (a).y * (b).w) + ((a).z * (b).x - (a).x * (b).z),                         \
        ((a).w * (b).z + (a).z * (b).w) + ((a).x * (b).y - (a).y * (b).x),                         \
        ((a).w * (b).w - (a).x * (b).x) - ((a).y * (b).y + (a).z * (b).z)

INLINE float quat_dot(Quat a, Quat b) {
    return QUAT_DOT(a, b);
}

INLINE bool quat_equal(Quat a, Quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

INLINE Quat quat_inverse(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

INLINE Quat quat_mul(Quat a, Quat b) {
    return (Quat){QUAT_PRODUCT(a, b)};
}

INLINE Vec3 quat_rotate(Quat q, Vec3 v) {
    Vec3 axis = quat_vector(q);
    Vec3 twice = vec3_cross(vec3_add(axis, axis), v);
    return vec3_add(vec3_add_scaled(v, twice, q.w), vec3_cross(axis, twice));
}

INLINE Vec3 quat_unrotate(Quat q, Vec3 v) {
    return quat_rotate(quat_inverse(q), v);
}

// A zero quaternion, which real motions hold, becomes the identity.
INLINE Quat quat_normalize(Quat q) {
    float squared = quat_dot(q, q);
    return squared > 1e-30f && squared < 1e30f ? quat_scale(q, 1 / sqrtf(squared)) : QUAT_IDENTITY;
}

// The same rotation, with the sign that lies on the shorter arc from `reference`.
INLINE Quat quat_near(Quat q, Quat reference) {
    return quat_dot(q, reference) < 0 ? quat_scale(q, -1) : q;
}

INLINE Quat quat_nlerp(Quat a, Quat b, float t) {
    return quat_normalize(quat_mix(a, 1 - t, quat_near(b, a), t));
}

INLINE Quat quat_about(Vec3 unit_axis, float angle) {
    SinCos half = sin_cos(0.5f * angle);
    return quat_of(vec3_scale(unit_axis, half.sin), half.cos);
}

// Keeps the axis and multiplies the angle, taken the shorter way round.
Quat odori_quat_power(Quat q, float factor);

// MMD's order for bodies, joints and the camera: Z acts first, then X, then Y.
Quat odori_quat_from_angles(Vec3 angles);

INLINE Vec3 transform_point(Transform t, Vec3 point) {
    return vec3_add(t.position, quat_rotate(t.rotation, point));
}

INLINE Vec3 untransform_point(Transform t, Vec3 point) {
    return quat_unrotate(t.rotation, vec3_sub(point, t.position));
}

INLINE Transform transform_mul(Transform a, Transform b) {
    return (Transform){quat_mul(a.rotation, b.rotation), transform_point(a, b.position)};
}

// `b` as seen from `a`.
INLINE Transform transform_between(Transform a, Transform b) {
    return (Transform){quat_mul(quat_inverse(a.rotation), b.rotation),
                       untransform_point(a, b.position)};
}

INLINE Transform transform_blend(Transform a, Transform b, float t) {
    return (Transform){quat_nlerp(a.rotation, b.rotation, t), vec3_lerp(a.position, b.position, t)};
}

#endif
