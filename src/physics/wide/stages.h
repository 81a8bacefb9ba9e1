// The stages of a step. Everything in this folder is compiled once for each SIMD width.
#ifndef ODORI_PHYSICS_WIDE_STAGES_H
#define ODORI_PHYSICS_WIDE_STAGES_H

#include "base/wide_vector.h"
#include "physics/state.h"

// Applies gravity and damping, moves kinematic bodies, and updates axes, inertia and bounds.
void WIDE(odori_begin_bodies)(World *world);
void WIDE(odori_find_pairs)(World *world);
void WIDE(odori_test_pairs)(World *world);
void WIDE(odori_prepare_joints)(World *world);
void WIDE(odori_prepare_contacts)(World *world);
void WIDE(odori_solve_joints)(World *world);
void WIDE(odori_solve_contacts)(World *world);
void WIDE(odori_keep_contact_impulses)(World *world);
void WIDE(odori_move_bodies)(World *world);

typedef struct WideVelocity {
    Wide3 linear, angular;
} WideVelocity;

INLINE WideVelocity gather_velocity(const Velocity *velocities, const int32_t *bodies) {
    return (WideVelocity){xyz(GATHER(velocities, linear, bodies)),
                          xyz(GATHER(velocities, angular, bodies))};
}

// Several lanes may share a kinematic body: each writes back the velocity that it read.
INLINE void scatter_velocity(Velocity *velocities, const int32_t *bodies, WideVelocity velocity) {
    SCATTER(velocities, linear, bodies, with_w(velocity.linear, velocity.linear.z));
    SCATTER(velocities, angular, bodies, with_w(velocity.angular, velocity.angular.z));
}

INLINE Wide3 velocity_at(WideVelocity velocity, Wide3 arm) {
    return add3(velocity.linear, cross3(velocity.angular, arm));
}

// An inverse inertia tensor in the world; see Body.
typedef struct WideInertia {
    Wide3 diagonal, products;
} WideInertia;

// The change in angular velocity that an angular impulse makes.
INLINE Wide3 spin_from(const WideInertia *inertia, Wide3 torque) {
    Wide3 d = inertia->diagonal;
    Wide3 p = inertia->products;
    return (Wide3){dot3((Wide3){d.x, p.x, p.y}, torque), dot3((Wide3){p.x, d.y, p.z}, torque),
                   dot3((Wide3){p.y, p.z, d.z}, torque)};
}

// The impulse that changes a row's speed by 1, from the speed that an impulse of 1 gives.
INLINE Wide effective_mass(Wide response) {
    return keep_if(response > 1e-30f, 1.0f / wide_max(response, splat(1e-30f)));
}

// The direction that Bullet picks when any at right angles to a unit vector will do.
INLINE Wide3 any_perpendicular(Wide3 v) {
    Wide zero = splat(0);
    return normalize3(
        pick3(wide_abs(v.z) > 0.70710678f, (Wide3){zero, -v.z, v.y}, (Wide3){-v.y, v.x, zero}));
}

#endif
