// Tests pairs of shapes, LANES pairs of one kind at a time. A sphere is a capsule of no length;
// both count as round. Where Bullet iterates (GJK and EPA), these are closed forms of the same.
#include "physics/box_contacts.h"
#include "physics/manifold.h"
#include "physics/wide/stages.h"

#include <float.h>

// An edge's axis must overlap this much less than a face's to be chosen, which keeps resting
// boxes on their faces.
#define EDGE_HANDICAP 1.05f

typedef struct WideTouch {
    Wide3 normal;
    Wide gap;
    Wide3 point_on_b;
    Wide box_axis;
} WideTouch;

typedef struct Round {
    Wide3 centre, axis;
    Wide radius, half_length;
} Round;

typedef struct Box {
    Wide3 centre, axis[3], half;
} Box;

INLINE Round gather_round(const Body *bodies, const int32_t *indices) {
    Wide4 axis = GATHER(bodies, axes[1], indices);
    return (Round){xyz(GATHER(bodies, position, indices)), xyz(axis),
                   GATHER(bodies, axes[0], indices).w, axis.w};
}

INLINE Box gather_box(const Body *bodies, const int32_t *indices) {
    Wide4 x = GATHER(bodies, axes[0], indices);
    Wide4 y = GATHER(bodies, axes[1], indices);
    Wide4 z = GATHER(bodies, axes[2], indices);
    return (Box){xyz(GATHER(bodies, position, indices)), {xyz(x), xyz(y), xyz(z)}, {x.w, y.w, z.w}};
}

INLINE Wide clamp_to(Wide value, Wide half) {
    return wide_clamp(value, -half, half);
}

INLINE WideTouch round_and_round(Round a, Round b) {
    Wide3 apart = sub3(b.centre, a.centre);
    Wide cosine = dot3(a.axis, b.axis);
    Wide along_a = dot3(a.axis, apart);
    Wide along_b = dot3(b.axis, apart);
    Wide sine_squared = 1.0f - cosine * cosine;
    Wide on_a = keep_if(sine_squared > 0, (along_a - along_b * cosine) / sine_squared);
    on_a = clamp_to(on_a, a.half_length);
    Wide free_on_b = on_a * cosine - along_b;
    Wide on_b = clamp_to(free_on_b, b.half_length);
    on_a = pick((on_b != free_on_b) | (b.half_length == 0),
                clamp_to(on_b * cosine + along_a, a.half_length), on_a);

    Wide3 core_b = scale3(b.axis, on_b);
    Wide3 between = sub3(sub3(scale3(a.axis, on_a), core_b), apart);
    Wide distance = length3(between);
    Wide3 normal =
        pick3(distance > FLT_EPSILON, scale3(between, 1.0f / distance), any_perpendicular(a.axis));
    return (WideTouch){normal, distance - a.radius - b.radius,
                       add_scaled3(add3(b.centre, core_b), normal, b.radius), splat(0)};
}

// The squared distance from a box to a point moving along a line is convex, and its slope is
// linear between the places where the line crosses a face's plane. This is where it is least.
INLINE Wide nearest_on_segment(Wide3 centre, Wide3 axis, Wide half_length, Wide3 half) {
    Wide low = -half_length, high = half_length;
    Wide slopes[2];
    UNROLLED
    for (int end = 0; end < 2; end++) {
        Wide3 point = add_scaled3(centre, axis, end ? high : low);
        slopes[end] = dot3(axis, sub3(point, clamp3(point, half)));
    }
    UNROLLED
    for (int i = 0; i < 3; i++) {
        Wide inverse = 1.0f / at3(axis, i);
        UNROLLED
        for (int side = 0; side < 2; side++) {
            Wide t = ((side ? at3(half, i) : -at3(half, i)) - at3(centre, i)) * inverse;
            Wide3 point = add_scaled3(centre, axis, t);
            Wide slope = dot3(axis, sub3(point, clamp3(point, half)));
            Mask within = (t > low) & (t < high);
            Mask raises_low = within & (slope <= 0), lowers_high = within & (slope > 0);
            low = pick(raises_low, t, low);
            slopes[0] = pick(raises_low, slope, slopes[0]);
            high = pick(lowers_high, t, high);
            slopes[1] = pick(lowers_high, slope, slopes[1]);
        }
    }
    Wide share = wide_clamp(slopes[0] / (slopes[0] - slopes[1]), splat(0), splat(1));
    return pick(slopes[1] <= 0, high, pick(slopes[0] > 0, low, low + (high - low) * share));
}

// For a segment that enters a box: the shortest way out is along a face's normal or across an
// edge. In the box's frame; the point is on the segment.
static WideTouch segment_in_box(Wide3 centre, Wide3 axis, Wide half_length, Wide3 half) {
    WideTouch best = {.gap = splat(-INFINITY)};
    UNROLLED
    for (int n = 0; n < 6; n++) {
        int i = n % 3;
        Wide3 box_axis = splat3((float)(i == 0), (float)(i == 1), (float)(i == 2));
        Wide3 normal = box_axis;
        Wide sine_squared = splat(1);
        if (n >= 3) {
            normal = cross3(box_axis, axis);
            sine_squared = dot3(normal, normal);
            normal = scale3(normal, inverse_length(sine_squared));
        }
        normal = negate_if3(dot3(normal, centre) < 0, normal);
        Wide rise = dot3(normal, axis);
        Wide gap = dot3(normal, centre) - dot3(abs3(normal), half);
        Wide t = negate_if(rise > 0, half_length);
        if (n < 3) {
            gap -= wide_abs(rise) * half_length;
        } else { // where the segment passes the edge
            Wide3 corner = {negate_if(normal.x < 0, half.x), negate_if(normal.y < 0, half.y),
                            negate_if(normal.z < 0, half.z)};
            Wide3 to_corner = sub3(corner, centre);
            t = clamp_to((dot3(to_corner, axis) - at3(to_corner, i) * at3(axis, i)) / sine_squared,
                         half_length);
        }
        Mask better = (gap > best.gap) & (sine_squared > 1e-6f);
        best.gap = pick(better, gap, best.gap);
        best.normal = pick3(better, normal, best.normal);
        best.point_on_b = pick3(better, add_scaled3(centre, axis, t), best.point_on_b);
    }
    return best;
}

// The box is a smaller core, rounded back out by the margin.
INLINE WideTouch round_and_box(Round round, Box box) {
    Wide margin =
        wide_min(wide_min(box.half.x, box.half.y), wide_min(box.half.z, splat(COLLISION_MARGIN)));
    Wide3 core = sub3(box.half, (Wide3){margin, margin, margin});
    Wide3 centre = along_axes(box.axis, sub3(round.centre, box.centre));
    Wide3 axis = along_axes(box.axis, round.axis);

    Wide3 point =
        add_scaled3(centre, axis, nearest_on_segment(centre, axis, round.half_length, core));
    Wide3 normal = sub3(point, clamp3(point, core));
    Wide gap = length3(normal);
    normal = scale3(normal, 1.0f / gap);
    Mask enters = gap < 1e-4f; // nearer than this, rounding would set the normal
    if (mask_bits(enters)) {
        WideTouch inside = segment_in_box(centre, axis, round.half_length, core);
        normal = pick3(enters, inside.normal, normal);
        gap = pick(enters, inside.gap, gap);
        point = pick3(enters, inside.point_on_b, point);
    }
    Wide3 on_box = add_scaled3(point, normal, margin - gap);
    return (WideTouch){from_axes(box.axis, normal), gap - margin - round.radius,
                       add3(box.centre, from_axes(box.axis, on_box)), splat(0)};
}

// Separating axes: of the 15, the one with the least overlap. Its gap is positive if any parts
// the boxes.
INLINE WideTouch box_and_box(Box a, Box b) {
    Wide3 apart = sub3(b.centre, a.centre);
    Wide3 apart_in_a = along_axes(a.axis, apart);
    Wide3 b_in_a[3], spans[3];
    UNROLLED
    for (int j = 0; j < 3; j++) {
        b_in_a[j] = along_axes(a.axis, b.axis[j]);
        spans[j] = abs3(b_in_a[j]);
    }
    Wide3 face_gaps[2] = {
        sub3(abs3(apart_in_a), add3(a.half, from_axes(spans, b.half))),
        sub3(abs3(along_axes(b.axis, apart)), add3(b.half, along_axes(spans, a.half)))};
    WideTouch best = {.gap = splat(-INFINITY)};
    UNROLLED
    for (int n = 0; n < FIRST_EDGE_AXIS; n++) {
        Wide gap = at3(face_gaps[n / 3], n % 3);
        best.box_axis = pick(gap > best.gap, (Wide)(n + (Mask){0}), best.box_axis);
        best.gap = wide_max(gap, best.gap);
    }
    Mask parted = best.gap > 0;
    UNROLLED
    for (int n = 0; n < 9; n++) {
        int i = n / 3, i1 = (i + 1) % 3, i2 = (i + 2) % 3;
        int j = n % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        Wide c1 = at3(b_in_a[j], i1), c2 = at3(b_in_a[j], i2);
        Wide reach = (at3(a.half, i1) * wide_abs(c2) + at3(a.half, i2) * wide_abs(c1)) +
                     (at3(b.half, j1) * at3(spans[j2], i) + at3(b.half, j2) * at3(spans[j1], i));
        Wide sine_squared = c1 * c1 + c2 * c2;
        Wide gap = (wide_abs(at3(apart_in_a, i2) * c1 - at3(apart_in_a, i1) * c2) - reach) *
                   inverse_length(sine_squared);
        Mask crosses = sine_squared > 1e-8f; // parallel edges give only rounding noise
        Mask better = crosses & (gap * EDGE_HANDICAP > best.gap);
        parted |= crosses & (gap > 0);
        best.box_axis = pick(better, (Wide)(FIRST_EDGE_AXIS + n + (Mask){0}), best.box_axis);
        best.gap = pick(better, gap, best.gap);
    }
    best.gap = pick(parted, splat(NO_TOUCH), best.gap);
    return best;
}

// The shape's lowest point alone; its manifold gathers more over the steps that follow.
INLINE WideTouch on_ground(Box box, Mask is_box, float height) {
    Wide radius = keep_if(~is_box, box.half.x);
    box.half.x = keep_if(is_box, box.half.x);
    Wide3 corner = {negate_if(box.axis[0].y > 0, box.half.x),
                    negate_if(box.axis[1].y > 0, box.half.y),
                    negate_if(box.axis[2].y > 0, box.half.z)};
    Wide3 lowest = add3(box.centre, from_axes(box.axis, corner));
    return (WideTouch){
        splat3(0, 1, 0), lowest.y - radius - height, {lowest.x, splat(height), lowest.z}, splat(0)};
}

INLINE void test_block(World *world, PairKind kind, const int32_t *indices) {
    const Body *bodies = world->bodies;
    int32_t a[LANES], b[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        a[lane] = world->pairs[indices[lane]].a;
        b[lane] = world->pairs[indices[lane]].b;
    }
    Mask shape_a = (Mask)GATHER(bodies, angular_keep, a).y;
    Wide range =
        wide_min(GATHER(bodies, inverse_inertia, a).w, GATHER(bodies, inverse_inertia, b).w);
    WideTouch touch;
    if (kind == PAIR_ROUND) {
        touch = round_and_round(gather_round(bodies, a), gather_round(bodies, b));
        // Bullet gives two spheres a point only once they overlap.
        Mask shape_b = (Mask)GATHER(bodies, angular_keep, b).y;
        range = keep_if((shape_a != SHAPE_SPHERE) | (shape_b != SHAPE_SPHERE), range);
    } else if (kind == PAIR_ROUND_BOX) {
        Mask swapped = shape_a == SHAPE_BOX;
        int32_t round[LANES], box[LANES];
        mask_store(round, mask_pick(swapped, mask_load(b), mask_load(a)));
        mask_store(box, mask_pick(swapped, mask_load(a), mask_load(b)));
        touch = round_and_box(gather_round(bodies, round), gather_box(bodies, box));
        touch.point_on_b = add_scaled3(touch.point_on_b, touch.normal, keep_if(swapped, touch.gap));
        touch.normal = negate_if3(swapped, touch.normal);
    } else if (kind == PAIR_BOXES) {
        touch = box_and_box(gather_box(bodies, a), gather_box(bodies, b));
    } else {
        touch = on_ground(gather_box(bodies, a), shape_a == SHAPE_BOX,
                          bodies[world->body_count].position.y);
    }
    touch.gap = pick(touch.gap <= range, touch.gap, splat(NO_TOUCH));
    SCATTER(world->touches, normal, indices, with_w(touch.normal, touch.gap));
    SCATTER(world->touches, point_on_b, indices, with_w(touch.point_on_b, touch.box_axis));
}

void WIDE(odori_test_pairs)(World *world) {
    int32_t counts[PAIR_KINDS] = {0};
    for (int32_t i = 0; i < world->pair_count; i++) {
        Shape a = world->bodies[world->pairs[i].a].shape;
        Shape b = world->bodies[world->pairs[i].b].shape;
        int kind = b == SHAPE_GROUND ? PAIR_GROUND : (a == SHAPE_BOX) + (b == SHAPE_BOX);
        world->pairs_of_kind[kind][counts[kind]++] = i;
    }
    UNROLLED
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        int32_t *indices = world->pairs_of_kind[kind];
        for (int32_t i = counts[kind]; i % LANES != 0; i++) { // spare lanes repeat the last pair
            indices[i] = indices[i - 1];
        }
        for (int32_t first = 0; first < counts[kind]; first += LANES) {
            test_block(world, (PairKind)kind, indices + first);
        }
    }
}
