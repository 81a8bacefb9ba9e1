// Finds the bones that data/humanoid.tsv, or the user's own map, proposes for each humanoid bone.
#ifndef ODORI_ASSET_HUMANOID_MAP_H
#define ODORI_ASSET_HUMANOID_MAP_H

#include "asset/humanoid_bones.h"
#include "base/tsv.h"

// A slot is an odori_humanoid_bone, or the pelvis.
enum { PELVIS_SLOT = ODORI_HUMANOID_BONE_COUNT, SLOT_COUNT };

typedef struct Candidates {
    int32_t count;
    int32_t bones[TSV_MAX_CELLS];
} Candidates;

// Returns SLOT_COUNT lists, or NULL if the job has failed.
Candidates *odori_humanoid_candidates(Arena *arena, const odori_model *model,
                                      const odori_humanoid_options *options);

#endif
