// Inverse kinematics.
#ifndef ODORI_POSE_IK_H
#define ODORI_POSE_IK_H

#include "pose/pose.h"

// The scratch space that a pose lends to the solver.
struct IkNode *odori_ik_nodes_create(Arena *arena, const Rig *rig);

enum { IK_TEAM_SIZE = LANES }; // a larger team takes turns

typedef struct IkTask {
    Pose *pose;
    const IkChain *chain;
} IkTask;

// Turns the links of 1 to IK_TEAM_SIZE chains of one team, in any poses of its rig; see teams.h.
void odori_solve_ik(const IkTask *tasks, int count);

#endif
