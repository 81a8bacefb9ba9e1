// The humanoid skeleton that Unity and VRM share.
#ifndef ODORI_ASSET_HUMANOID_BONES_H
#define ODORI_ASSET_HUMANOID_BONES_H

#include "base/job.h"

#include <odori/humanoid.h>

enum { HUMANOID_SIDE_COUNT = ODORI_HUMANOID_RIGHT_EYE - ODORI_HUMANOID_LEFT_EYE };

typedef enum Need {
    NEED_NOTHING,
    NEED_PARENT, // optional, and allowed only if its parent is mapped
    NEED_ALWAYS,
} Need;

typedef struct HumanoidBone {
    const char *unity_name, *vrm_name;
    int32_t parent; // or ODORI_NONE
    Need need;
} HumanoidBone;

const HumanoidBone *odori_humanoid_bone_info(int32_t slot);

// Fails the job, naming the missing bones, unless the humanoid is complete.
bool odori_require_humanoid(Job *job, const odori_humanoid *humanoid);

#endif
