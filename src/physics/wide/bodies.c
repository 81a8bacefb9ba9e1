// What a step does to each body on its own, before and after the solver.
#include "physics/wide/stages.h"

#define MAX_SPEED 1e7f

static WideVelocity fall_and_slow(const World *world, const Body *bodies, WideVelocity velocity) {
    float h = world->step_seconds;
    Vec3 fall = vec3_scale(world->gravity, h);
    Wide spin = length3(velocity.angular);
    Wide max_spin = splat(PI / 2 / h);
    Wide3 angular = scale3(velocity.angular, max_spin / wide_max(spin, max_spin));
    Wide3 linear = add3(velocity.linear, splat_vec3(fall));
    return (WideVelocity){scale3(linear, GATHER(bodies, target_position, NULL).w),
                          scale3(angular, GATHER(bodies, angular_keep, NULL).x)};
}

// Bullet takes a turn's angle from the trace of `to` times the inverse of `from`, through a
// quaternion's w. That w is so near 1 that its rounding is a good part of a slow turn, and hair
// feels the difference. Taking the same route comes ten times nearer to Bullet's traces.
static Wide angle_as_bullet_rounds_it(Wide4 from, Wide4 to, Wide3 turn_vector) {
    WideAxes from_rows = axes_of(conjugate4(from));
    WideAxes to_rows = axes_of(conjugate4(to));
    Wide3 cofactors[3];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        cofactors[i] = cross3(from_rows.axis[(i + 1) % 3], from_rows.axis[(i + 2) % 3]);
    }
    Wide inverse_determinant = 1.0f / dot3(from_rows.axis[0], cofactors[0]);
    Wide trace = splat(0);
    UNROLLED
    for (int i = 0; i < 3; i++) {
        trace += dot3(to_rows.axis[i], scale3(cofactors[i], inverse_determinant));
    }
    Wide w = 0.5f * wide_sqrt(wide_max(trace + 1.0f, splat(0)));
    w = wide_min(normalize4(with_w(turn_vector, w)).w, splat(1));
    return 2.0f * wide_atan2(wide_sqrt((1.0f - w) * (1.0f + w)), w);
}

// Adding zero turns -0 into 0, so that the solver's write-backs leave the bits as they are.
static WideVelocity velocity_to_reach(Wide3 offset, Wide4 from, Wide4 to, float h) {
    Wide4 turn = multiply4(to, conjugate4(from));
    Wide angle = negate_if(turn.w < 0, angle_as_bullet_rounds_it(from, to, xyz(turn)));
    Wide3 zero = splat3(0, 0, 0);
    return (WideVelocity){add_scaled3(zero, offset, splat(1 / h)),
                          add_scaled3(zero, normalize3(xyz(turn)), angle / h)};
}

static void update_inertia(Body *bodies, const WideAxes *axes) {
    Wide3 local = xyz(GATHER(bodies, inverse_inertia, NULL));
    WideInertia inertia = {0};
    UNROLLED
    for (int i = 0; i < 3; i++) {
        Wide3 axis = axes->axis[i];
        Wide3 scaled = scale3(axis, at3(local, i));
        inertia.diagonal = add3(inertia.diagonal, times3(scaled, axis));
        inertia.products = add3(inertia.products,
                                (Wide3){scaled.x * axis.y, scaled.x * axis.z, scaled.y * axis.z});
        SCATTER(bodies, axes[i], NULL, with_w(axis, GATHER(bodies, axes[i], NULL).w));
    }
    SCATTER(bodies, inertia_diagonal, NULL,
            with_w(inertia.diagonal, GATHER(bodies, inertia_diagonal, NULL).w));
    SCATTER(bodies, inertia_products, NULL,
            with_w(inertia.products, GATHER(bodies, inertia_products, NULL).w));
}

static void update_bounds(World *world, int32_t first, Wide3 position, const WideAxes *axes) {
    Wide4 local = GATHER(world->bodies + first, bounds, NULL);
    Wide3 spans[3] = {abs3(axes->axis[0]), abs3(axes->axis[1]), abs3(axes->axis[2])};
    Wide3 half = from_axes(spans, xyz(local));
    UNROLLED
    for (int i = 0; i < 3; i++) {
        wide_store(world->bounds.min[i] + first, at3(position, i) - (at3(half, i) + local.w));
        wide_store(world->bounds.max[i] + first, at3(position, i) + (at3(half, i) + local.w));
    }
}

void WIDE(odori_begin_bodies)(World *world) {
    int32_t ground = world->body_count;
    for (int32_t first = 0; first <= ground; first += LANES) {
        Body *bodies = world->bodies + first;
        Velocity *velocities = world->velocities + first;
        Mask dynamic = mask_load(world->bounds.dynamic + first);
        Wide4 position = GATHER(bodies, position, NULL);
        Wide4 rotation = GATHER(bodies, rotation, NULL);
        WideVelocity velocity = fall_and_slow(world, bodies, gather_velocity(velocities, NULL));
        if (mask_bits(~dynamic)) {
            Wide3 target = xyz(GATHER(bodies, target_position, NULL));
            Wide4 target_rotation = GATHER(bodies, target_rotation, NULL);
            WideVelocity carried = velocity_to_reach(sub3(target, xyz(position)), rotation,
                                                     target_rotation, world->step_seconds);
            velocity.linear = pick3(dynamic, velocity.linear, carried.linear);
            velocity.angular = pick3(dynamic, velocity.angular, carried.angular);
            position = with_w(pick3(dynamic, xyz(position), target), position.w);
            rotation = pick4(dynamic, rotation, target_rotation);
            SCATTER(bodies, position, NULL, position);
            SCATTER(bodies, rotation, NULL, rotation);
        }
        scatter_velocity(velocities, NULL, velocity);
        WideAxes axes = axes_of(rotation);
        update_inertia(bodies, &axes);
        update_bounds(world, first, xyz(position), &axes);
    }
    for (int i = 0; i < 3; i++) {
        world->bounds.min[i][ground] = -INFINITY;
        world->bounds.max[i][ground] =
            i == 1 ? world->bodies[ground].position.y + world->bodies[ground].touch_range
                   : INFINITY;
    }
}

// Speeds that have blown up, NaN included, become 0. So do those too small to matter, which would
// otherwise decay into slow denormal numbers.
static Wide3 tame(Wide3 velocity) {
    Wide squared = dot3(velocity, velocity);
    return pick3((squared < MAX_SPEED * MAX_SPEED) & (squared > 1e-24f), velocity, splat3(0, 0, 0));
}

void WIDE(odori_move_bodies)(World *world) {
    float h = world->step_seconds;
    for (int32_t first = 0; first < world->body_count; first += LANES) {
        Body *bodies = world->bodies + first;
        Mask dynamic = mask_load(world->bounds.dynamic + first);
        WideVelocity velocity = gather_velocity(world->velocities + first, NULL);
        velocity = (WideVelocity){tame(velocity.linear), tame(velocity.angular)};
        scatter_velocity(world->velocities + first, NULL, velocity);

        Wide4 position = GATHER(bodies, position, NULL);
        Wide3 moved = clamp3(add_scaled3(xyz(position), velocity.linear, splat(h)),
                             splat3(FAR_AWAY, FAR_AWAY, FAR_AWAY));
        SCATTER(bodies, position, NULL, with_w(pick3(dynamic, moved, xyz(position)), position.w));

        // Bullet caps the angle at an eighth of a turn but not the axis that it scales.
        Wide spin = length3(velocity.angular);
        spin = wide_clamp(spin, splat(1e-6f), splat(PI / 4 / h));
        WideSinCos half = wide_sincos(spin * (0.5f * h));
        Wide4 turn = with_w(scale3(velocity.angular, half.sin / spin), half.cos);
        Wide4 rotation = GATHER(bodies, rotation, NULL);
        SCATTER(bodies, rotation, NULL,
                pick4(dynamic, normalize4(multiply4(turn, rotation)), rotation));
    }
}
