// The order in which joints are solved.
//
// Bullet 2.75 sorts joints by the island of touching bodies that they belong to, with a sort that
// shuffles equal keys. Ten iterations do not converge, so that shuffle shows in how hair hangs,
// and it is reproduced here.
#ifndef ODORI_PHYSICS_ISLANDS_H
#define ODORI_PHYSICS_ISLANDS_H

#include "physics/state.h"

typedef struct Islands Islands;

Islands *odori_islands_create(Arena *arena, int32_t body_count, int32_t joint_count);

// Call when a body becomes dynamic or kinematic.
void odori_islands_forget(Islands *islands);

// The joints in solving order, given this step's pairs; or NULL if that is as it last was.
const int32_t *odori_order_joints(World *world);

#endif
