// Contact points that last from step to step, up to four for each pair of bodies.
#ifndef ODORI_PHYSICS_MANIFOLD_H
#define ODORI_PHYSICS_MANIFOLD_H

#include "physics/state.h"

// A Touch's gap where the test found nothing.
#define NO_TOUCH INFINITY

// Adds this step's touches to the manifolds, drops the points that have come apart, and lists
// the rest as contacts.
void odori_update_manifolds(World *world);

#endif
