// Raises a model's arms from MMD's A-pose into a T-pose.
#ifndef ODORI_ASSET_HUMANOID_POSE_H
#define ODORI_ASSET_HUMANOID_POSE_H

#include "base/arena.h"

#include <odori/humanoid.h>

// Gives each bone's transform relative to its parent, in MMD space. `mapped` is a complete
// humanoid's bones. Returns NULL if the job has failed.
odori_transform *odori_humanoid_t_pose(Arena *result, Arena *scratch, const odori_model *model,
                                       const int32_t *mapped);

// The least turn from one direction to another. Both are of unit length.
odori_quat odori_shortest_arc(odori_vec3 from, odori_vec3 to);

#endif
