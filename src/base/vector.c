#include "base/vector.h"

#include <float.h>

Quat odori_quat_power(Quat q, float factor) {
    if (factor == 1 || factor == -1) { // copies and cancels are most of a rig's appends
        return factor == 1 ? q : quat_inverse(q);
    }
    q = quat_near(q, QUAT_IDENTITY);
    float sine = vec3_length(quat_vector(q));
    if (sine < FLT_EPSILON) {
        return QUAT_IDENTITY;
    }
    SinCos half = sin_cos(arc_tan2(sine, q.w) * factor);
    return quat_of(vec3_scale(quat_vector(q), half.sin / sine), half.cos);
}

Quat odori_quat_from_angles(Vec3 angles) {
    Quat x = quat_about(vec3_along(0, 1), angles.x);
    Quat y = quat_about(vec3_along(1, 1), angles.y);
    Quat z = quat_about(vec3_along(2, 1), angles.z);
    return quat_mul(quat_mul(y, x), z);
}
