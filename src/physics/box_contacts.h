// The contact points of two boxes that overlap, once the axis of least overlap is known.
#ifndef ODORI_PHYSICS_BOX_CONTACTS_H
#define ODORI_PHYSICS_BOX_CONTACTS_H

#include "physics/state.h"

// A Touch's `box_axis`: 0 to 2 for a face of a, 3 to 5 for a face of b, and 6 + 3i + j for the
// cross product of a's axis i and b's axis j.
enum { FIRST_FACE_OF_B = 3, FIRST_EDGE_AXIS = 6 };

// Returns the number of points.
int odori_box_contacts(const Body *a, const Body *b, const Touch *overlap,
                       Touch points[MAX_MANIFOLD_POINTS]);

#endif
