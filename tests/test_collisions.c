// Our closed-form collision tests against Bullet 3.24's, on seeded random shapes.
#include "physics/state.h"
#include "stock_bullet.h"
#include "support.h"

enum { TRIALS = 600 };

static BulletShape random_shape(Random *random, odori_shape shape, float height) {
    BulletShape made = {shape, random_vec3(random, 0.2f, 1.2f),
                        .pose.rotation = random_rotation(random)};
    made.pose.position = vec3_add(random_vec3(random, -0.9f, 0.9f), vec3_along(1, height));
    return made;
}

// A step finds its contacts before it moves anything.
static int collide(World *world, const BulletShape *a, const BulletShape *b, BulletPoint *points) {
    for (int i = 0; i < 2; i++) {
        const BulletShape *shape = i == 1 && b ? b : a;
        uint16_t mask = i == 1 && !b ? 0 : 0xFFFF;
        BodyDef def = {(Shape)shape->shape, shape->size, shape->pose, true, 1,
                       .groups = 1,         .mask = mask};
        odori_world_define_body(world, i, &def);
    }
    odori_world_restart(world);
    odori_world_step(world);
    for (int32_t i = 1; i < world->contact_count; i++) {
        const Contact *contact = &world->contacts[i];
        points[i - 1] = (BulletPoint){vec3_add(b ? b->pose.position : (Vec3){0}, contact->arm_b),
                                      contact->normal, contact->gap};
    }
    return world->contact_count - 1;
}

static const BulletPoint *deepest(const BulletPoint *points, int count) {
    const BulletPoint *found = points;
    for (int i = 1; i < count; i++) {
        found = points[i].gap < found->gap ? &points[i] : found;
    }
    return found;
}

// Across the normal only: for a face of b, 3.24 moves the point along it and 2.75 does not.
static double miss_across(const BulletPoint *point, const BulletPoint *others, int count) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        least = fmin(least,
                     vec3_length(vec3_cross(vec3_sub(others[i].on_b, point->on_b), point->normal)));
    }
    return least;
}

// Bullet's GJK and EPA iterate to a tolerance, and on nearly flat stretches they stop at a point
// or a normal some way from the true one. So every gap must agree, and nearly every point.
static void compare_shapes(odori_shape first, int second, int32_t lanes) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    Arena *arena =
        odori_object_arena(release_at_exit(odori_object_new(&job, 1), odori_object_free));
    World *world = odori_world_create(arena, 2, 0, lanes);
    odori_world_set_step(world, 1.0f / 60);
    Random random = {(uint64_t)first * 4 + (uint64_t)second};
    int overlaps = 0, strays = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        bool on_ground = second == SHAPE_GROUND;
        BulletShape a = random_shape(&random, first, on_ground ? 1 : 10);
        BulletShape b = random_shape(&random, on_ground ? first : (odori_shape)second, 10);
        BulletPoint ours[4] = {0}, theirs[4] = {0};
        int our_count = collide(world, &a, on_ground ? NULL : &b, ours);
        int their_count = bullet_collide(&a, on_ground ? NULL : &b, theirs);
        double our_gap = our_count > 0 ? fmin(deepest(ours, our_count)->gap, 0) : 0;
        double their_gap = their_count > 0 ? fmin(deepest(theirs, their_count)->gap, 0) : 0;
        REQUIRE(fabs(our_gap - their_gap) < 2e-3, "shapes %d and %d, trial %d: gap %g, not %g",
                first, second, trial, our_gap, their_gap);
        if (our_count == 0 || their_count == 0 || our_gap == 0) {
            continue;
        }
        overlaps++;
        bool agrees = our_count == their_count;
        for (int i = 0; i < our_count; i++) {
            agrees &= distance_between(ours[i].normal, theirs[0].normal) < 0.02 &&
                      miss_across(&ours[i], theirs, their_count) < 0.02;
        }
        strays += !agrees;
    }
    REQUIRE(overlaps > TRIALS / 5 && strays <= overlaps / 50,
            "shapes %d and %d: %d of %d overlaps differ", first, second, strays, overlaps);
}

TEST(every_pair_of_shapes_agrees_with_bullet) {
    for (int first = ODORI_SHAPE_SPHERE; first <= ODORI_SHAPE_CAPSULE; first++) {
        for (int second = SHAPE_SPHERE; second <= SHAPE_GROUND; second++) {
            compare_shapes((odori_shape)first, second, odori_simd_lanes());
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_pair_of_shapes_agrees_with_bullet)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
