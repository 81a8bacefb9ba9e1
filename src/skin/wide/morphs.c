// Adds the vertex morphs' patches to their blocks. Compiled once for each SIMD width.
#include "skin/skin.h"

INLINE void add_patch(Lanes3 *sum, const Lanes3 *patch, float weight) {
    UNROLLED
    for (int n = 0; n < 3 * SKIN_BLOCK; n += LANES) {
        float *floats = &sum->lanes[n / SKIN_BLOCK][n % SKIN_BLOCK];
        wide_store(floats, wide_load(floats) +
                               weight * wide_load(&patch->lanes[n / SKIN_BLOCK][n % SKIN_BLOCK]));
    }
}

// Starts again from rest rather than taking the old weights back off, so that nothing drifts.
void WIDE(odori_skin_apply_morphs)(const odori_skin *given, const float *weights) {
    const odori_skin skin = *given; // which no store can change
    int32_t morph_count = skin.model->morph_count;
    if (memcmp(skin.applied_weights, weights, (size_t)morph_count * sizeof(float)) == 0) {
        return;
    }
    for (int32_t i = 0; i < morph_count; i++) {
        int32_t end = skin.applied_weights[i] != 0 ? skin.first_patches[i + 1] : 0;
        for (int32_t k = skin.first_patches[i]; k < end; k++) {
            skin.blocks[skin.patch_blocks[k]].positions = skin.rest_positions[skin.patch_blocks[k]];
        }
    }
    for (int32_t i = 0; i < morph_count; i++) {
        float weight = skin.applied_weights[i] = weights[i];
        int32_t end = weight != 0 ? skin.first_patches[i + 1] : 0;
        for (int32_t k = skin.first_patches[i]; k < end; k++) {
            add_patch(&skin.blocks[skin.patch_blocks[k]].positions, &skin.patches[k], weight);
        }
    }
}
