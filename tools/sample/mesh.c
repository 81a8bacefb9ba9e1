// Turns shapes into weighted vertices and triangles.
#include "mesh.h"

#include <assert.h>

void add_weight(odori_vertex *vertex, int32_t bone, float weight) {
    if (weight <= 0) {
        return;
    }
    int slot = 0;
    while (slot < 3 && vertex->bones[slot] != bone && vertex->bones[slot] != ODORI_NONE) {
        slot++;
    }
    vertex->bones[slot] = (int16_t)bone;
    vertex->weights[slot] += weight;
    vertex->skinning = vertex->weights[2] > 0   ? ODORI_BDEF4
                       : vertex->weights[1] > 0 ? ODORI_BDEF2
                                                : ODORI_BDEF1;
}

static void weigh(odori_vertex *vertex, odori_sdef *sdef, const Skin *skin, Side side) {
    Vec3 origin = on_side(skin->origin, side);
    Vec3 axis = on_side(skin->axis, side);
    float along = vec3_dot(vec3_sub(vertex->position, origin), axis);
    int32_t before = skin->first_bone;
    const Span *span = skin->spans;
    for (; span->blend > 0 && along >= span->start + span->blend; span++) {
        before = span->bone;
    }
    float from = span->start - span->blend;
    float to = span->start + span->blend;
    float share = span->blend > 0 ? ramp(from, to, along) : 0;
    add_weight(vertex, bone_on_side(before, side), 1 - share);
    add_weight(vertex, bone_on_side(span->bone, side), share);
    if (span->sdef && vertex->skinning == ODORI_BDEF2) {
        // C is the vertex's foot on the limb's axis; R0 and R1 are the ends of the blend.
        vertex->skinning = ODORI_SDEF;
        *sdef =
            (odori_sdef){vec3_add_scaled(origin, axis, along), vec3_add_scaled(origin, axis, from),
                         vec3_add_scaled(origin, axis, to)};
    }
}

static Vec3 normal_at(Shape *shape, const void *context, float u, float v) {
    const float step = 0.01f;
    v = clamp_float(v, 2 * step, 1 - 2 * step); // a pole has no slope of its own
    Vec3 right =
        vec3_sub(shape(context, u + step, v).position, shape(context, u - step, v).position);
    Vec3 down =
        vec3_sub(shape(context, u, v + step).position, shape(context, u, v - step).position);
    return vec3_normalize_or(vec3_cross(right, down), (Vec3){0, 0, -1});
}

static void add_quad(Dancer *dancer, int32_t top_left, int32_t stride, Side side) {
    // A mirror reverses the winding, so the right side takes the corners backwards.
    int32_t corners[] = {0, 1, stride, 1, stride + 1, stride};
    for (int i = 0; i < 6; i++) {
        dancer->indices[dancer->model.index_count++] = top_left + corners[side ? 5 - i : i];
    }
}

static void add_grid(Dancer *dancer, Cover cover, Shape *shape, const void *context, Side side) {
    for (int32_t row = 0; row <= cover.rows; row++) {
        for (int32_t column = 0; column <= cover.columns; column++) {
            float u = (float)column / (float)cover.columns;
            float v = (float)row / (float)cover.rows;
            Point point = shape(context, u, v);
            int32_t index = dancer->model.vertex_count++;
            assert(index < MAX_VERTICES);
            dancer->vertices[index] = (odori_vertex){
                .position = on_side(point.position, side),
                .normal = on_side(normal_at(shape, context, u, v), side),
                .uv = patch_uv(cover.patch, point.place),
                .bones = {ODORI_NONE, ODORI_NONE, ODORI_NONE, ODORI_NONE},
                .edge_scale = 1,
            };
            if (cover.skin) {
                weigh(&dancer->vertices[index], &dancer->sdefs[index], cover.skin, side);
            }
            if (row < cover.rows && column < cover.columns) {
                add_quad(dancer, index, cover.columns + 1, side);
            }
        }
    }
}

int32_t add_surface(Dancer *dancer, Cover cover, Shape *shape, const void *context) {
    int32_t first = dancer->model.vertex_count;
    add_grid(dancer, cover, shape, context, LEFT);
    if (cover.paired) {
        add_grid(dancer, cover, shape, context, RIGHT);
    }
    return first;
}

// A Catmull-Rom spline through the rings.
static Ring ring_at(const Tube *tube, float v) {
    int32_t last = 0;
    while (last + 1 < COUNT_OF(tube->rings) && tube->rings[last + 1].width > 0) {
        last++;
    }
    float along = clamp_float(v, 0, 1) * (float)last;
    int32_t before = (int32_t)along;
    float t = along - (float)before;
    float s = 1 - t;
    float shares[] = {-0.5f * t * s * s, s + t * s * (1 - 1.5f * t), t + t * s * (1 - 1.5f * s),
                      -0.5f * t * t * s};
    Ring sum = {0};
    for (int32_t i = 0; i < 4; i++) {
        const Ring *ring = &tube->rings[min_int(max_int(before + i - 1, 0), last)];
        sum.center = vec3_add_scaled(sum.center, ring->center, shares[i]);
        sum.width += ring->width * shares[i];
        sum.depth += ring->depth * shares[i];
    }
    return sum;
}

static Point tube_point(const void *context, float u, float v) {
    const Tube *tube = context;
    Ring ring = ring_at(tube, v);
    Vec3 heading = vec3_sub(ring_at(tube, v + 0.02f).center, ring_at(tube, v - 0.02f).center);
    Vec3 across = vec3_normalize_or(vec3_cross(heading, tube->front), (Vec3){1, 0, 0});
    SinCos around = sin_cos(2 * PI * u);
    Vec3 position = vec3_add_scaled(ring.center, tube->front, ring.depth * around.cos);
    return (Point){vec3_add_scaled(position, across, ring.width * around.sin),
                   {front_to_back(u), v}};
}

void add_tube(Dancer *dancer, Cover cover, const Tube *tube) {
    add_surface(dancer, cover, tube_point, tube);
}
