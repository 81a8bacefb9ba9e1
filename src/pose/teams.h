// Finds the IK chains that can be solved at once, such as the two legs.
//
// Each turn of a chain waits for the one before, which leaves most of a CPU idle. So chains that
// have the same links and loops, and that do not move each other's bones, form a team and take one
// SIMD lane each.
#ifndef ODORI_POSE_TEAMS_H
#define ODORI_POSE_TEAMS_H

#include "pose/rig.h"

// Reorders the steps of each pass, only in ways that change no result, and sets `joins_next`.
void odori_form_teams(Arena *scratch, Rig *rig);

#endif
