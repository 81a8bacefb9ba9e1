// A model's vertices, laid out for SIMD and already in the host's space.
//
// Neighbours in a model's list nearly always hang on the same few bones. So each run of as many
// vertices as there are lanes lists those bones once, as shares with a weight for every lane, and
// their matrices are broadcast instead of gathered. Shares go by bone number, which makes a
// vertex's sum the same at every width. All else is kept in blocks as large as the widest run.
#ifndef ODORI_SKIN_SKIN_H
#define ODORI_SKIN_SKIN_H

#include "base/arena.h"
#include "base/space.h"

#include <odori/skin.h>

enum { SKIN_BLOCK = MAX_LANES };

// Takes a vertex from rest to the pose.
typedef struct SkinBone {
    Quat rotation;
    Vec3 axes[3];
    Vec3 translation;
} SkinBone;

// A vector for each vertex of a block.
typedef struct Lanes3 {
    float lanes[3][SKIN_BLOCK];
} Lanes3;

// What two bones give every SDEF vertex between them.
typedef struct SdefPair {
    Quat first, to_second; // the latter is a difference, the shorter way round
    Vec3 axes_apart[3];    // the first bone's less the second's
    int32_t bones[2];
} SdefPair;

// What a block's SDEF vertices need besides their weights.
typedef struct SdefBlock {
    Lanes3 centre;
    Lanes3 lever; // w0 (C0 - C), where the first bone holds the centre at C0
    float second_weight[SKIN_BLOCK];
    int32_t pair_of[SKIN_BLOCK]; // in the skin's list, where 0 stands for no SDEF
    int32_t pairs[SKIN_BLOCK];   // each of those once; nearly always only one or two
} SdefBlock;

// A vertex that is not QDEF has no weights here.
typedef struct QdefBlock {
    int32_t bones[4][SKIN_BLOCK];
    float weights[4][SKIN_BLOCK];
} QdefBlock;

// Both are NULL for most blocks.
typedef struct Twists {
    SdefBlock *sdef;
    QdefBlock *qdef;
    int32_t pair_count;
} Twists;

typedef struct SkinBlock {
    Lanes3 positions; // with morphs
    Lanes3 normals;
} SkinBlock;

struct odori_skin {
    const odori_model *model;
    Space space;
    int32_t lanes, block_count;
    SkinBone *bones;        // and one after them that never moves
    odori_vec4 *bone_rests; // w is unused
    SkinBlock *blocks;
    Twists *twists; // for each block
    SdefPair *pairs;
    int32_t pair_count;

    int32_t *first_shares; // for each run, and the end
    int32_t *share_bones;
    float *share_weights; // `lanes` for each share

    // A patch is what one morph adds to one block.
    int32_t *first_patches; // for each morph, and the end
    int32_t *patch_blocks;
    Lanes3 *patches;
    Lanes3 *rest_positions;
    float *applied_weights; // of each morph, as now in `blocks`
};

INLINE Vec3 skin_point(const odori_skin *skin, Vec3 point) {
    return space_point(&skin->space, vec3_within_reach(point));
}

// Fills in all that the model's vertices give.
void odori_skin_lay_out(odori_skin *skin, Arena *scratch);

// Call once `blocks` hold the rest pose.
void odori_skin_prepare_morphs(odori_skin *skin, Arena *scratch);

typedef void MorphFunction(const odori_skin *skin, const float *weights);
DECLARE_WIDE(MorphFunction, odori_skin_apply_morphs);

typedef void SkinFunction(const odori_skin *skin, int32_t first, int32_t end,
                          const odori_skin_output *output);
DECLARE_WIDE(SkinFunction, odori_skin_vertices);

#endif
