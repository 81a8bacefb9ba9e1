#include "physics/manifold.h"

#include "physics/box_contacts.h"

enum { OLDEST_BOUNCING_AGE = 2 };

// Of five points, drops the one that leaves the widest patch, but never the deepest.
static int point_to_replace(const Manifold *manifold, const Point *added) {
    const Point *points = manifold->points;
    int deepest = ODORI_NONE;
    float least_gap = added->gap;
    for (int i = 0; i < MAX_MANIFOLD_POINTS; i++) {
        if (points[i].gap < least_gap) {
            deepest = i;
            least_gap = points[i].gap;
        }
    }
    static const int others[MAX_MANIFOLD_POINTS][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    int chosen = 0;
    float widest = -1;
    for (int i = 0; i < MAX_MANIFOLD_POINTS; i++) {
        const int *rest = others[i];
        Vec3 patch = vec3_cross(vec3_sub(added->on_a, points[rest[0]].on_a),
                                vec3_sub(points[rest[2]].on_a, points[rest[1]].on_a));
        float area = i == deepest ? 0 : vec3_dot(patch, patch);
        if (area > widest) {
            chosen = i;
            widest = area;
        }
    }
    return chosen;
}

// A point close to an old one takes its place, its impulse and its age.
static void add_point(Manifold *manifold, const Body *a, const Body *b, const Touch *touch) {
    Vec3 on_a = vec3_add_scaled(touch->point_on_b, touch->normal, touch->gap);
    Point point = {.on_a = world_to_body(a, vec3_sub(on_a, a->position)),
                   .on_b = world_to_body(b, vec3_sub(touch->point_on_b, b->position)),
                   .normal = touch->normal,
                   .gap = touch->gap};
    int slot = ODORI_NONE;
    float nearest = manifold->touch_range * manifold->touch_range;
    for (int i = 0; i < manifold->count; i++) {
        Vec3 apart = vec3_sub(manifold->points[i].on_a, point.on_a);
        float squared = vec3_dot(apart, apart);
        slot = squared < nearest ? i : slot;
        nearest = min_float(squared, nearest);
    }
    if (slot != ODORI_NONE) {
        point.impulse = manifold->points[slot].impulse;
        point.age = manifold->points[slot].age;
    } else {
        slot = manifold->count < MAX_MANIFOLD_POINTS ? manifold->count++
                                                     : point_to_replace(manifold, &point);
    }
    manifold->points[slot] = point;
}

static void add_touch(Manifold *manifold, const Body *a, const Body *b, const Touch *touch) {
    Touch points[MAX_MANIFOLD_POINTS] = {*touch};
    bool are_boxes = a->shape == SHAPE_BOX && b->shape == SHAPE_BOX;
    int count = are_boxes ? odori_box_contacts(a, b, touch, points) : 1;
    for (int i = 0; i < count; i++) {
        add_point(manifold, a, b, &points[i]);
    }
}

// A point goes when its two ends are further apart than the touch range, along its normal or
// across it. The last point then takes its place.
static void refresh_points(World *world, Manifold *manifold, const Body *a, const Body *b) {
    Contact *contacts = &world->contacts[world->contact_count];
    float range = manifold->touch_range;
    for (int i = manifold->count - 1; i >= 0; i--) {
        Point *point = &manifold->points[i];
        Vec3 arm_a = body_to_world(a, point->on_a);
        Vec3 arm_b = body_to_world(b, point->on_b);
        Vec3 apart = vec3_sub(vec3_add(a->position, arm_a), vec3_add(b->position, arm_b));
        point->gap = vec3_dot(apart, point->normal);
        point->age += point->age <= OLDEST_BOUNCING_AGE;
        Vec3 drift = vec3_add_scaled(apart, point->normal, -point->gap);
        if (point->gap <= range && vec3_dot(drift, drift) <= range * range) {
            float restitution =
                point->age <= OLDEST_BOUNCING_AGE ? a->restitution * b->restitution : 0;
            contacts[i] = (Contact){arm_a,         point->impulse, arm_b,          restitution,
                                    point->normal, point->gap,     manifold->pair, point};
        } else if (i != --manifold->count) {
            *point = manifold->points[manifold->count];
            contacts[i] = contacts[manifold->count];
            contacts[i].point = point;
        }
    }
    world->contact_count += manifold->count;
}

static uint64_t pair_key(Pair pair) {
    return (uint64_t)pair.a << 32 | (uint32_t)pair.b;
}

void odori_update_manifolds(World *world) {
    Manifold *old = world->manifolds;
    const Manifold *old_end = old + world->manifold_count;
    world->manifolds = world->old_manifolds;
    world->old_manifolds = old;
    world->manifold_count = 0;
    world->contact_count = 1;

    for (int32_t i = 0; i < world->pair_count; i++) {
        Pair pair = world->pairs[i];
        while (old < old_end && pair_key(old->pair) < pair_key(pair)) {
            old++;
        }
        bool touched_before = old < old_end && pair_key(old->pair) == pair_key(pair);
        bool touches = world->touches[i].gap != NO_TOUCH;
        if (!(touches | touched_before)) {
            continue;
        }
        if (world->manifold_count == world->manifold_capacity ||
            world->contact_count + MAX_MANIFOLD_POINTS > world->contact_capacity) {
            return;
        }
        const Body *a = &world->bodies[pair.a];
        const Body *b = &world->bodies[pair.b];
        Manifold *manifold = &world->manifolds[world->manifold_count];
        if (touched_before) {
            *manifold = *old++;
        } else {
            manifold->pair = pair;
            manifold->count = 0;
            manifold->touch_range = min_float(a->touch_range, b->touch_range);
        }
        if (touches) {
            add_touch(manifold, a, b, &world->touches[i]);
        }
        refresh_points(world, manifold, a, b);
        world->manifold_count += manifold->count > 0;
    }
}
