// Inverse kinematics.
#ifndef ODORI_POSE_IK_H
#define ODORI_POSE_IK_H

#include "pose/pose.h"

// The scratch space that a pose lends to the solver.
struct IkNode *odori_ik_nodes_create(Arena *arena, const Rig *rig);

// Turns the links of 1 to IK_TEAM_SIZE chains of one team; see teams.h.
void odori_solve_ik(Pose *pose, const IkChain *const *chains, int count);

#endif
