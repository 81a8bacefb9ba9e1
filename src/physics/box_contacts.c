#include "physics/box_contacts.h"

enum { MAX_CORNERS = 8 }; // of a quadrilateral clipped by a rectangle

// A corner of the incident face, along the reference face's two axes, and its height above it.
typedef struct Corner {
    float along[2];
    float gap;
} Corner;

static Vec3 half_axis(const Body *box, int axis) {
    return vec3_scale(box->axes[axis].direction, box->axes[axis].half_extent);
}

// The middle of the edge along `axis` that lies furthest towards `direction`.
static Vec3 furthest_edge(const Body *box, int axis, Vec3 direction) {
    Vec3 point = box->position;
    for (int other = 0; other < 3; other++) {
        if (other != axis) {
            float side = vec3_dot(box->axes[other].direction, direction) > 0 ? 1 : -1;
            point = vec3_add_scaled(point, half_axis(box, other), side);
        }
    }
    return point;
}

static Touch edge_contact(const Body *a, const Body *b, const Touch *overlap) {
    int axis_a = (overlap->box_axis - FIRST_EDGE_AXIS) / 3;
    int axis_b = (overlap->box_axis - FIRST_EDGE_AXIS) % 3;
    Vec3 along_a = a->axes[axis_a].direction;
    Vec3 along_b = b->axes[axis_b].direction;
    Vec3 normal =
        vec3_normalize_or(vec3_cross(along_a, along_b), a->axes[(axis_a + 1) % 3].direction);
    if (vec3_dot(normal, vec3_sub(a->position, b->position)) < 0) {
        normal = vec3_scale(normal, -1);
    }
    Vec3 on_b = furthest_edge(b, axis_b, normal);
    Vec3 apart = vec3_sub(on_b, furthest_edge(a, axis_a, vec3_scale(normal, -1)));
    float cosine = vec3_dot(along_a, along_b);
    float sine_squared = 1 - cosine * cosine;
    if (sine_squared > 1e-4f) {
        float slide = (cosine * vec3_dot(along_a, apart) - vec3_dot(along_b, apart)) / sine_squared;
        on_b = vec3_add_scaled(on_b, along_b, slide);
    }
    return (Touch){normal, overlap->gap, on_b, 0};
}

// Keeps the part of a polygon where side * along[axis] < limit.
INLINE int clip(const Corner *in, int count, int axis, float side, float limit, Corner *out) {
    int kept = 0;
    for (int i = 0; i < count && kept < MAX_CORNERS; i++) {
        const Corner *from = &in[i];
        const Corner *to = &in[i + 1 < count ? i + 1 : 0];
        bool inside = side * from->along[axis] < limit;
        out[kept] = *from;
        kept += inside;
        if (inside != (side * to->along[axis] < limit) && kept < MAX_CORNERS) {
            float t = (side * limit - from->along[axis]) / (to->along[axis] - from->along[axis]);
            out[kept].along[axis] = side * limit;
            out[kept].along[1 - axis] = lerp(from->along[1 - axis], to->along[1 - axis], t);
            out[kept++].gap = lerp(from->gap, to->gap, t);
        }
    }
    return kept;
}

// Keeps the deepest corner, and the three that lie most nearly a quarter, a half and three
// quarters of a turn from it around the polygon's centroid.
static void keep_four(Corner *corners, int count) {
    int deepest = 0;
    float area = 0;
    float centroid[2] = {0, 0};
    for (int i = 0; i < count; i++) {
        deepest = corners[i].gap < corners[deepest].gap ? i : deepest;
        const float *from = corners[i].along;
        const float *to = corners[i + 1 < count ? i + 1 : 0].along;
        float wedge = from[0] * to[1] - to[0] * from[1];
        area += wedge;
        centroid[0] += wedge * (from[0] + to[0]);
        centroid[1] += wedge * (from[1] + to[1]);
    }
    float scale = fabsf(area) > 1e-12f ? 1 / (3 * area) : 0;
    Vec3 directions[MAX_CORNERS] = {0};
    for (int i = 0; i < count; i++) {
        Vec3 offset = {corners[i].along[0] - scale * centroid[0],
                       corners[i].along[1] - scale * centroid[1], 0};
        directions[i] = vec3_normalize_or(offset, (Vec3){0});
    }
    Corner kept[MAX_MANIFOLD_POINTS] = {corners[deepest]};
    uint32_t taken = 1U << deepest;
    Vec3 wanted = directions[deepest];
    for (int k = 1; k < MAX_MANIFOLD_POINTS; k++) {
        wanted = (Vec3){-wanted.y, wanted.x, 0};
        int best = 0;
        float best_cosine = -2;
        for (int i = 0; i < count; i++) {
            float cosine = vec3_dot(directions[i], wanted);
            if (!(taken >> i & 1) && cosine > best_cosine) {
                best = i;
                best_cosine = cosine;
            }
        }
        taken |= 1U << best;
        kept[k] = corners[best];
    }
    memcpy(corners, kept, sizeof kept);
}

// `frame` holds the reference face's two axes and its outward normal, and `origin` its centre.
static void incident_corners(const Body *box, const Vec3 frame[3], Vec3 origin, Corner corners[4]) {
    Vec3 facing = world_to_body(box, frame[2]);
    Vec3 size = {fabsf(facing.x), fabsf(facing.y), fabsf(facing.z)};
    int axis = size.y > size.x ? (size.y > size.z ? 1 : 2) : (size.x > size.z ? 0 : 2);
    Vec3 centre = vec3_add_scaled(vec3_sub(box->position, origin), half_axis(box, axis),
                                  vec3_at(facing, axis) < 0 ? 1 : -1);
    Vec3 first = half_axis(box, axis == 0 ? 1 : 0);
    Vec3 second = half_axis(box, axis == 2 ? 1 : 2);
    float values[3][4];
    for (int n = 0; n < 3; n++) {
        Quad quad = vec3_dot(frame[n], centre) + (Quad){-1, -1, 1, 1} * vec3_dot(frame[n], first) +
                    (Quad){-1, 1, 1, -1} * vec3_dot(frame[n], second);
        quad_store(values[n], quad);
    }
    for (int i = 0; i < 4; i++) {
        corners[i] = (Corner){{values[0][i], values[1][i]}, values[2][i]};
    }
}

// Bullet 2.75 gives the point on the incident face as b's even when that face is a's.
static int face_contacts(const Body *a, const Body *b, int box_axis, Touch *points) {
    bool face_is_a = box_axis < FIRST_FACE_OF_B;
    const Body *reference = face_is_a ? a : b;
    const Body *incident = face_is_a ? b : a;
    int axis = box_axis % 3;
    int sides[2] = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
    Vec3 outward = reference->axes[axis].direction;
    if (vec3_dot(outward, vec3_sub(incident->position, reference->position)) < 0) {
        outward = vec3_scale(outward, -1);
    }
    Vec3 frame[3] = {reference->axes[sides[0]].direction, reference->axes[sides[1]].direction,
                     outward};
    Vec3 origin = vec3_add_scaled(reference->position, outward, reference->axes[axis].half_extent);

    Corner corners[MAX_CORNERS];
    Corner spare[MAX_CORNERS];
    incident_corners(incident, frame, origin, corners);
    int count = 4;
    UNROLLED
    for (int n = 0; n < 2; n++) {
        float limit = reference->axes[sides[n]].half_extent;
        count = clip(corners, count, n, -1, limit, spare);
        count = clip(spare, count, n, 1, limit, corners);
    }
    int below = 0;
    for (int i = 0; i < count; i++) {
        corners[below] = corners[i];
        below += corners[i].gap <= 0;
    }
    if (below > MAX_MANIFOLD_POINTS) {
        keep_four(corners, below);
        below = MAX_MANIFOLD_POINTS;
    }
    for (int i = 0; i < below; i++) {
        Vec3 point = vec3_add_scaled(origin, frame[0], corners[i].along[0]);
        point = vec3_add_scaled(point, frame[1], corners[i].along[1]);
        points[i] = (Touch){vec3_scale(outward, face_is_a ? -1 : 1), corners[i].gap,
                            vec3_add_scaled(point, outward, corners[i].gap), 0};
    }
    return below;
}

int odori_box_contacts(const Body *a, const Body *b, const Touch *overlap,
                       Touch points[MAX_MANIFOLD_POINTS]) {
    if (overlap->box_axis < FIRST_EDGE_AXIS) {
        return face_contacts(a, b, overlap->box_axis, points);
    }
    points[0] = edge_contact(a, b, overlap);
    return 1;
}
