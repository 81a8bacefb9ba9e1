// Contact points: one row along the normal and one of friction for each.
#include "physics/wide/stages.h"

#include <float.h>

#define WARM_START 0.85f // the share of the last step's normal impulse that a point starts with
#define MAX_FRICTION 10.0f

typedef struct ContactRow {
    Wide3 direction;
    Wide3 torque_a, torque_b; // of a unit impulse
    Wide3 spin_a, spin_b;     // that it gives
    Wide mass;
    Wide impulse; // so far in this step
} ContactRow;

typedef struct ContactBlock {
    Wide inverse_mass_a, inverse_mass_b;
    Wide push; // the impulse that takes the normal row from rest to its target speed
    Wide friction;
    ContactRow normal, sliding;
} ContactBlock;

_Static_assert(sizeof(ContactBlock) == CONTACT_BLOCK_WIDES * sizeof(Wide), "see state.h");

typedef struct Side {
    Wide3 arm;
    WideInertia inertia;
} Side;

INLINE ContactRow make_row(const ContactBlock *block, const Side *a, const Side *b,
                           Wide3 direction) {
    ContactRow row = {direction, cross3(a->arm, direction), cross3(b->arm, direction),
                      .impulse = {0}};
    row.spin_a = spin_from(&a->inertia, row.torque_a);
    row.spin_b = spin_from(&b->inertia, row.torque_b);
    row.mass = effective_mass((block->inverse_mass_a + dot3(row.torque_a, row.spin_a)) +
                              (block->inverse_mass_b + dot3(row.torque_b, row.spin_b)));
    return row;
}

INLINE Wide row_speed(const ContactRow *row, WideVelocity a, WideVelocity b) {
    return dot3(row->direction, sub3(a.linear, b.linear)) +
           (dot3(row->torque_a, a.angular) - dot3(row->torque_b, b.angular));
}

INLINE void apply(const ContactBlock *block, const ContactRow *row, Wide impulse, WideVelocity *a,
                  WideVelocity *b) {
    a->linear = add_scaled3(a->linear, row->direction, impulse * block->inverse_mass_a);
    b->linear = sub_scaled3(b->linear, row->direction, impulse * block->inverse_mass_b);
    a->angular = add_scaled3(a->angular, row->spin_a, impulse);
    b->angular = sub_scaled3(b->angular, row->spin_b, impulse);
}

static void prepare_block(const World *world, int32_t first, ContactBlock *block) {
    const Schedule *schedule = &world->contact_schedule;
    const int32_t *contacts = schedule->items + first;
    const int32_t *a = schedule->a + first;
    const int32_t *b = schedule->b + first;
    Wide4 arm_a = GATHER(world->contacts, arm_a, contacts);
    Wide4 arm_b = GATHER(world->contacts, arm_b, contacts);
    Wide4 normal = GATHER(world->contacts, normal, contacts);
    Wide4 diagonal_a = GATHER(world->bodies, inertia_diagonal, a);
    Wide4 diagonal_b = GATHER(world->bodies, inertia_diagonal, b);
    Wide last_impulse = arm_a.w, restitution = arm_b.w, gap = normal.w;
    Side side_a = {xyz(arm_a), {xyz(diagonal_a), xyz(GATHER(world->bodies, inertia_products, a))}};
    Side side_b = {xyz(arm_b), {xyz(diagonal_b), xyz(GATHER(world->bodies, inertia_products, b))}};
    block->inverse_mass_a = GATHER(world->bodies, position, a).w;
    block->inverse_mass_b = GATHER(world->bodies, position, b).w;
    block->friction = wide_min(diagonal_a.w * diagonal_b.w, splat(MAX_FRICTION));

    Wide3 relative = sub3(velocity_at(gather_velocity(world->velocities, a), side_a.arm),
                          velocity_at(gather_velocity(world->velocities, b), side_b.arm));
    Wide parting_speed = dot3(relative, xyz(normal));
    block->normal = make_row(block, &side_a, &side_b, xyz(normal));
    block->normal.impulse = last_impulse * WARM_START;
    Wide bounce = wide_max(-parting_speed * restitution, splat(0));
    block->push = (bounce - gap * (CONTACT_ERP / world->step_seconds)) * block->normal.mass;

    Wide3 slip = sub_scaled3(relative, xyz(normal), parting_speed);
    Wide3 direction =
        pick3(dot3(slip, slip) > FLT_EPSILON, normalize3(slip), any_perpendicular(xyz(normal)));
    block->sliding = make_row(block, &side_a, &side_b, direction);
}

typedef enum Sweep { SWEEP_WARM_START, SWEEP_NORMALS, SWEEP_FRICTION } Sweep;

INLINE void sweep(World *world, Sweep kind) {
    const Schedule schedule = world->contact_schedule;
    Velocity *velocities = world->velocities;
    ContactBlock *block = world->contact_blocks;
    for (int32_t first = 0; first < schedule.block_count * LANES; first += LANES, block++) {
        WideVelocity a = gather_velocity(velocities, schedule.a + first);
        WideVelocity b = gather_velocity(velocities, schedule.b + first);
        ContactRow *row = kind == SWEEP_FRICTION ? &block->sliding : &block->normal;
        Wide added = row->impulse;
        if (kind == SWEEP_NORMALS) {
            added = wide_clamp(block->push - row_speed(row, a, b) * row->mass, -row->impulse,
                               MAX_IMPULSE - row->impulse);
            row->impulse += added;
        } else if (kind == SWEEP_FRICTION) {
            // Where nothing presses, Bullet leaves the friction impulse as it is.
            Wide most = block->friction * block->normal.impulse;
            Mask presses = block->normal.impulse > 0;
            added = wide_clamp(row_speed(row, a, b) * -row->mass,
                               keep_if(presses, -most - row->impulse),
                               keep_if(presses, most - row->impulse));
            row->impulse += added;
        }
        apply(block, row, added, &a, &b);
        scatter_velocity(velocities, schedule.a + first, a);
        scatter_velocity(velocities, schedule.b + first, b);
    }
}

void WIDE(odori_prepare_contacts)(World *world) {
    ContactBlock *blocks = world->contact_blocks;
    for (int32_t i = 0; i < world->contact_schedule.block_count; i++) {
        prepare_block(world, i * LANES, &blocks[i]);
    }
    sweep(world, SWEEP_WARM_START);
}

void WIDE(odori_solve_contacts)(World *world) {
    sweep(world, SWEEP_NORMALS);
    sweep(world, SWEEP_FRICTION);
}

void WIDE(odori_keep_contact_impulses)(World *world) {
    const Schedule *schedule = &world->contact_schedule;
    const ContactBlock *blocks = world->contact_blocks;
    for (int32_t i = 0; i < schedule->block_count; i++) {
        for (int lane = 0; lane < schedule->fill[i]; lane++) {
            world->contacts[schedule->items[i * LANES + lane]].point->impulse =
                blocks[i].normal.impulse[lane];
        }
    }
}
