// A model's vertices, laid out for SIMD.
//
// Neighbours in a model's list nearly always hang on the same few bones. So each block of vertices
// lists those bones once, with a weight for every lane, and their matrices are broadcast instead
// of gathered. Blocks are as large as the widest SIMD path, which makes the sums the same on all.
#ifndef ODORI_SKIN_SKIN_H
#define ODORI_SKIN_SKIN_H

#include "base/space.h"

#include <odori/skin.h>

enum { SKIN_BLOCK = MAX_LANES };

// Takes a vertex from rest to the pose. The space's flips and scale are not in it.
typedef struct SkinBone {
    Quat rotation;
    Vec3 axes[3];
    Vec3 translation;
} SkinBone;

// For blocks that hold an SDEF or QDEF vertex; those blend rotations rather than matrices.
typedef struct TwistBlock {
    int32_t skinning[SKIN_BLOCK];
    int32_t bones[4][SKIN_BLOCK];
    float weights[4][SKIN_BLOCK];
    float centre[3][SKIN_BLOCK];
    float pivots[2][3][SKIN_BLOCK]; // where each of SDEF's two bones holds the centre
} TwistBlock;

typedef struct SkinBlock {
    float positions[3][SKIN_BLOCK]; // with morphs
    float normals[3][SKIN_BLOCK];
} SkinBlock;

struct odori_skin {
    const odori_model *model;
    Space space;
    int32_t lanes;
    SkinBone *bones; // and one after them that never moves
    SkinBlock *blocks;
    TwistBlock **twists;   // for each block; mostly NULL
    int32_t *first_shares; // for each block, and the end
    int32_t *share_bones;
    float (*share_weights)[SKIN_BLOCK];
    float *applied_weights; // of each morph, as now in `blocks`
};

typedef void SkinFunction(const odori_skin *skin, int32_t first, int32_t end,
                          const odori_skin_output *output);
DECLARE_WIDE(SkinFunction, odori_skin_vertices);

#endif
