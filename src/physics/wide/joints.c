// Six-axis joints with limits and springs.
//
// A joint is six rows, solved in turn: three along its first body's frame, then three Euler
// angles. Bullet applies each row's impulse to the bodies before it reads the next row's speed.
// Here the effect of each row on the later ones is worked out once a step, so that the bodies are
// read and written once for all six; the result is the same up to rounding.
//
// A row's speed is the rate at which its offset shrinks.
#include "physics/wide/stages.h"

enum { ROWS = 6, COUPLINGS = ROWS * (ROWS - 1) / 2 };

typedef struct JointEnd {
    Wide3 arm; // from the body's centre to the second body's frame
    Wide inverse_mass;
    WideInertia inertia;
} JointEnd;

typedef struct JointRow {
    Wide mass;
    Wide push; // the impulse that takes the row from rest to its target speed
    Wide min_impulse, max_impulse;
    Wide impulse; // so far in this step
} JointRow;

typedef struct JointBlock {
    JointEnd a, b;
    Wide3 axes[ROWS];
    JointRow rows[ROWS];
    Wide couplings[COUPLINGS]; // what a row no longer needs after an earlier row's unit impulse
} JointBlock;

_Static_assert(sizeof(JointBlock) == JOINT_BLOCK_WIDES * sizeof(Wide), "see state.h");

typedef struct Frame {
    Wide3 centre, origin;
    WideAxes axes;
} Frame;

INLINE Frame gather_end(const World *world, const int32_t *joints, int side, const int32_t *bodies,
                        JointEnd *end) {
    Wide4 centre = GATHER(world->bodies, position, bodies);
    Wide4 rotation = GATHER(world->bodies, rotation, bodies);
    end->inverse_mass = centre.w;
    end->inertia = (WideInertia){xyz(GATHER(world->bodies, inertia_diagonal, bodies)),
                                 xyz(GATHER(world->bodies, inertia_products, bodies))};
    Wide3 anchor = xyz(GATHER(world->joints, ends[side].position, joints));
    return (Frame){
        xyz(centre), add3(xyz(centre), rotate3(rotation, anchor)),
        axes_of(multiply4(rotation, GATHER(world->joints, ends[side].rotation, joints)))};
}

// Bullet's angles are those of the first frame as seen from the second, in the order X, Y, Z.
INLINE void measure(const Frame *a, const Frame *b, Wide3 axes[ROWS], Wide offsets[ROWS]) {
    const Wide3 *of_a = a->axes.axis;
    const Wide3 *of_b = b->axes.axis;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        axes[i] = of_a[i];
        offsets[i] = dot3(of_a[i], sub3(b->origin, a->origin));
    }
    offsets[3] = wide_atan2(-dot3(of_a[2], of_b[1]), dot3(of_a[2], of_b[2]));
    offsets[4] = wide_asin(dot3(of_a[2], of_b[0]));
    offsets[5] = wide_atan2(-dot3(of_a[1], of_b[0]), dot3(of_a[0], of_b[0]));
    axes[4] = normalize3(cross3(of_b[0], of_a[2]));
    axes[3] = cross3(axes[4], of_a[2]);
    axes[5] = cross3(of_b[0], axes[4]);
}

// An angle outside its limits is measured from whichever limit is nearer round the circle.
INLINE Wide wrap_to_limits(Wide angle, Wide min, Wide max) {
    Wide from_middle = keep_if(min < max, angle - 0.5f * (min + max));
    return angle + keep_if(from_middle < -PI, splat(2 * PI)) -
           keep_if(from_middle > PI, splat(2 * PI));
}

// Past a limit the row drives back to it. Otherwise it is a motor that stands in for the spring,
// and eases off before it would reach a limit.
//
// Bullet lets go of a locked axis for any step in which rounding puts it exactly on its value,
// which makes idle hair twitch. Nobody else's rounding can follow that, so here it always holds.
INLINE void aim_row(JointRow *row, Wide offset, Wide4 limits, float h) {
    Wide min = limits.x, max = limits.y, stiffness = limits.z;
    Mask limited = min <= max;
    Mask below = limited & (offset < min), above = limited & (offset > max);
    Mask locked = min == max;
    Wide limit_speed = (offset - pick(below, min, max)) * (JOINT_ERP / h);

    Wide force = stiffness * offset;
    Wide spring_speed = force * (1 / (h * SOLVER_ITERATIONS));
    Wide room = pick(limited, pick(force > 0, offset - min, max - offset), splat(INFINITY));
    Wide most_speed = room * (CONTACT_ERP / h);
    spring_speed = wide_clamp(spring_speed, -most_speed, most_speed);
    Wide most_impulse = wide_min(wide_abs(force) * h, splat(MAX_IMPULSE));

    Mask outside = below | above | locked;
    row->push = pick(outside, limit_speed, spring_speed) * row->mass;
    row->min_impulse = pick(outside, keep_if(below | locked, splat(-MAX_IMPULSE)), -most_impulse);
    row->max_impulse = pick(outside, keep_if(above | locked, splat(MAX_IMPULSE)), most_impulse);
    row->impulse = splat(0);
}

static void couple_rows(JointBlock *block) {
    Wide3 spins_a[ROWS], spins_b[ROWS];
    Wide *coupling = block->couplings;
    UNROLLED
    for (int i = 0; i < ROWS; i++) {
        Wide3 torque_a = i < 3 ? cross3(block->a.arm, block->axes[i]) : block->axes[i];
        Wide3 torque_b = i < 3 ? cross3(block->b.arm, block->axes[i]) : block->axes[i];
        spins_a[i] = spin_from(&block->a.inertia, torque_a);
        spins_b[i] = spin_from(&block->b.inertia, torque_b);
        Wide response = dot3(torque_a, spins_a[i]) + dot3(torque_b, spins_b[i]);
        if (i < 3) {
            response += block->a.inverse_mass + block->b.inverse_mass;
        }
        Wide mass = block->rows[i].mass = effective_mass(response);
        UNROLLED
        for (int j = 0; j < i; j++) {
            *coupling++ = (dot3(torque_a, spins_a[j]) + dot3(torque_b, spins_b[j])) * mass;
        }
    }
}

void WIDE(odori_prepare_joints)(World *world) {
    const Schedule *schedule = &world->joint_schedule;
    JointBlock *block = world->joint_blocks;
    for (int32_t first = 0; first < schedule->block_count * LANES; first += LANES, block++) {
        const int32_t *joints = schedule->items + first;
        Frame a = gather_end(world, joints, 0, schedule->a + first, &block->a);
        Frame b = gather_end(world, joints, 1, schedule->b + first, &block->b);
        block->a.arm = sub3(b.origin, a.centre);
        block->b.arm = sub3(b.origin, b.centre);
        Wide offsets[ROWS];
        measure(&a, &b, block->axes, offsets);
        couple_rows(block);
        UNROLLED
        for (int i = 0; i < ROWS; i++) {
            Wide4 limits = GATHER(world->joints, axes[i], joints);
            Wide offset = i < 3 ? offsets[i] : wrap_to_limits(offsets[i], limits.x, limits.y);
            aim_row(&block->rows[i], offset, limits, world->step_seconds);
        }
    }
}

INLINE void solve_block(JointBlock *block, WideVelocity *a, WideVelocity *b) {
    Wide3 sliding = sub3(velocity_at(*a, block->a.arm), velocity_at(*b, block->b.arm));
    Wide3 turning = sub3(a->angular, b->angular);
    Wide added[ROWS];
    const Wide *coupling = block->couplings;
    UNROLLED
    for (int i = 0; i < ROWS; i++) {
        JointRow *row = &block->rows[i];
        Wide speed = dot3(block->axes[i], i < 3 ? sliding : turning);
        Wide wanted = row->push - speed * row->mass;
        UNROLLED
        for (int j = 0; j < i; j++) {
            wanted -= *coupling++ * added[j];
        }
        added[i] =
            wide_clamp(wanted, row->min_impulse - row->impulse, row->max_impulse - row->impulse);
        row->impulse += added[i];
    }
    Wide3 impulse = from_axes(block->axes, (Wide3){added[0], added[1], added[2]});
    Wide3 torque = from_axes(block->axes + 3, (Wide3){added[3], added[4], added[5]});
    a->linear = add_scaled3(a->linear, impulse, block->a.inverse_mass);
    b->linear = sub_scaled3(b->linear, impulse, block->b.inverse_mass);
    a->angular =
        add3(a->angular, spin_from(&block->a.inertia, add3(cross3(block->a.arm, impulse), torque)));
    b->angular =
        sub3(b->angular, spin_from(&block->b.inertia, add3(cross3(block->b.arm, impulse), torque)));
}

void WIDE(odori_solve_joints)(World *world) {
    const Schedule schedule = world->joint_schedule;
    Velocity *velocities = world->velocities;
    JointBlock *block = world->joint_blocks;
    for (int32_t first = 0; first < schedule.block_count * LANES; first += LANES, block++) {
        WideVelocity a = gather_velocity(velocities, schedule.a + first);
        WideVelocity b = gather_velocity(velocities, schedule.b + first);
        solve_block(block, &a, &b);
        scatter_velocity(velocities, schedule.a + first, a);
        scatter_velocity(velocities, schedule.b + first, b);
    }
}
