// Vectors, quaternions and matrices, one in each lane. A Wide4 serves as the quaternion.
#ifndef ODORI_BASE_WIDE_VECTOR_H
#define ODORI_BASE_WIDE_VECTOR_H

#include "base/vector.h"

typedef struct Wide3 {
    Wide x, y, z;
} Wide3;

// A rotation, as the directions that it takes the X, Y and Z axes to.
typedef struct WideAxes {
    Wide3 axis[3];
} WideAxes;

INLINE Wide3 xyz(Wide4 v) {
    return (Wide3){v.x, v.y, v.z};
}

INLINE Wide4 with_w(Wide3 v, Wide w) {
    return (Wide4){v.x, v.y, v.z, w};
}

INLINE Wide3 splat3(float x, float y, float z) {
    return (Wide3){splat(x), splat(y), splat(z)};
}

INLINE Wide3 splat_vec3(Vec3 v) {
    return splat3(v.x, v.y, v.z);
}

INLINE Wide at3(Wide3 v, int axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

INLINE Wide3 add3(Wide3 a, Wide3 b) {
    return (Wide3){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE Wide3 sub3(Wide3 a, Wide3 b) {
    return (Wide3){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE Wide3 scale3(Wide3 v, Wide factor) {
    return (Wide3){v.x * factor, v.y * factor, v.z * factor};
}

// Component by component.
INLINE Wide3 times3(Wide3 a, Wide3 b) {
    return (Wide3){a.x * b.x, a.y * b.y, a.z * b.z};
}

INLINE Wide3 add_scaled3(Wide3 a, Wide3 b, Wide factor) {
    return add3(a, scale3(b, factor));
}

INLINE Wide3 sub_scaled3(Wide3 a, Wide3 b, Wide factor) {
    return sub3(a, scale3(b, factor));
}

INLINE Wide dot3(Wide3 a, Wide3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Wide length3(Wide3 v) {
    return wide_sqrt(dot3(v, v));
}

INLINE Wide3 cross3(Wide3 a, Wide3 b) {
    return (Wide3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

INLINE Wide3 abs3(Wide3 v) {
    return (Wide3){wide_abs(v.x), wide_abs(v.y), wide_abs(v.z)};
}

INLINE Wide3 pick3(Mask condition, Wide3 yes, Wide3 no) {
    return (Wide3){pick(condition, yes.x, no.x), pick(condition, yes.y, no.y),
                   pick(condition, yes.z, no.z)};
}

INLINE Wide4 pick4(Mask condition, Wide4 yes, Wide4 no) {
    return with_w(pick3(condition, xyz(yes), xyz(no)), pick(condition, yes.w, no.w));
}

INLINE Wide3 negate_if3(Mask condition, Wide3 v) {
    return (Wide3){negate_if(condition, v.x), negate_if(condition, v.y), negate_if(condition, v.z)};
}

// The nearest point of the box with these half extents.
INLINE Wide3 clamp3(Wide3 v, Wide3 half) {
    return (Wide3){wide_clamp(v.x, -half.x, half.x), wide_clamp(v.y, -half.y, half.y),
                   wide_clamp(v.z, -half.z, half.z)};
}

// One over the length, from its square; large but finite for a zero vector.
INLINE Wide inverse_length(Wide squared) {
    return 1.0f / wide_sqrt(wide_max(squared, splat(1e-30f)));
}

// Zero stays zero.
INLINE Wide3 normalize3(Wide3 v) {
    return scale3(v, inverse_length(dot3(v, v)));
}

INLINE Wide dot4(Wide4 a, Wide4 b) {
    return dot3(xyz(a), xyz(b)) + a.w * b.w;
}

INLINE Wide4 scale4(Wide4 q, Wide factor) {
    return with_w(scale3(xyz(q), factor), q.w * factor);
}

INLINE Wide4 add_scaled4(Wide4 a, Wide4 b, Wide factor) {
    return with_w(add_scaled3(xyz(a), xyz(b), factor), a.w + b.w * factor);
}

INLINE Wide4 normalize4(Wide4 q) {
    return scale4(q, inverse_length(dot4(q, q)));
}

INLINE Wide4 conjugate4(Wide4 q) {
    return (Wide4){-q.x, -q.y, -q.z, q.w};
}

INLINE Wide4 multiply4(Wide4 a, Wide4 b) {
    Wide3 scaled = add_scaled3(scale3(xyz(b), a.w), xyz(a), b.w);
    return with_w(add3(scaled, cross3(xyz(a), xyz(b))), a.w * b.w - dot3(xyz(a), xyz(b)));
}

INLINE Wide3 rotate3(Wide4 q, Wide3 v) {
    Wide3 twice = cross3(add3(xyz(q), xyz(q)), v);
    return add3(add_scaled3(v, twice, q.w), cross3(xyz(q), twice));
}

// `twice` is the quaternion's vector times 2, over its squared length.
INLINE WideAxes axes_from(Wide4 q, Wide3 twice) {
    Wide xx = q.x * twice.x, yy = q.y * twice.y, zz = q.z * twice.z;
    Wide xy = q.x * twice.y, xz = q.x * twice.z, yz = q.y * twice.z;
    Wide wx = q.w * twice.x, wy = q.w * twice.y, wz = q.w * twice.z;
    return (WideAxes){{{1.0f - (yy + zz), xy + wz, xz - wy},
                       {xy - wz, 1.0f - (xx + zz), yz + wx},
                       {xz + wy, yz - wx, 1.0f - (xx + yy)}}};
}

INLINE WideAxes axes_of(Wide4 q) {
    return axes_from(q, add3(xyz(q), xyz(q)));
}

// For a quaternion of any length.
INLINE WideAxes axes_of_scaled(Wide4 q) {
    return axes_from(q, scale3(xyz(q), 2.0f / wide_max(dot4(q, q), splat(1e-30f))));
}

// The sum of three directions, each times one component of `v`.
INLINE Wide3 from_axes(const Wide3 axis[3], Wide3 v) {
    return add_scaled3(add_scaled3(scale3(axis[0], v.x), axis[1], v.y), axis[2], v.z);
}

INLINE Wide3 along_axes(const Wide3 axis[3], Wide3 v) {
    return (Wide3){dot3(axis[0], v), dot3(axis[1], v), dot3(axis[2], v)};
}

// A transform's seven floats are read and written as two runs of four that share w.
INLINE Wide3 gather_position(const Transform *transforms, const int32_t *indices) {
    Wide4 run = GATHER(transforms, rotation.w, indices);
    return (Wide3){run.y, run.z, run.w};
}

#endif
