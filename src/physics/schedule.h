// Packs joints and contacts into SIMD blocks without changing what solving them in order gives.
//
// Each item goes into the first unfilled block after every block that touches one of its dynamic
// bodies. A body therefore meets its items in the same order at any width.
#ifndef ODORI_PHYSICS_SCHEDULE_H
#define ODORI_PHYSICS_SCHEDULE_H

#include "physics/state.h"

Schedule odori_schedule_create(Arena *arena, int32_t block_capacity, int32_t lanes);

// Joints without a dynamic body are left out.
void odori_schedule_joints(World *world, const int32_t *order);

void odori_schedule_contacts(World *world);

#endif
