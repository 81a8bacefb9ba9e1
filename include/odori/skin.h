// Morphed and skinned vertices on the CPU: BDEF1, 2 and 4, true SDEF, and QDEF.
#ifndef ODORI_SKIN_H
#define ODORI_SKIN_H

#include <odori/player.h>

typedef struct odori_skin odori_skin;

typedef struct odori_skin_options {
    const odori_host *host;
    odori_space space;  // of the results
    int32_t simd_lanes; // as for a player
} odori_skin_options;

// Where the results go. Each pointer is to vertex 0, and may be NULL to skip that result.
typedef struct odori_skin_output {
    float *positions, *normals;            // three floats each; normals are of unit length
    size_t position_stride, normal_stride; // bytes; 0 means tightly packed
} odori_skin_output;

// The skin starts at rest. The model must outlive it.
ODORI_API odori_skin *odori_skin_create(const odori_model *model, const odori_skin_options *options,
                                        odori_error *error);
ODORI_API void odori_skin_free(odori_skin *skin);

// Takes the bones and vertex morphs of a player of the same model. Allocates nothing.
ODORI_API void odori_skin_pose(odori_skin *skin, const odori_player *player);

// Writes `count` of the model's vertices from `first` on. Threads may run different ranges at once.
ODORI_API void odori_skin_run(const odori_skin *skin, int32_t first, int32_t count,
                              const odori_skin_output *output);

// Writes each vertex's UV after UV morphs, from weights as odori_player_morphs() gives them. Set 0
// is the usual one, in x and y with the origin at the top left; sets 1 to 4 are the extra UVs.
ODORI_API void odori_morph_uvs(const odori_model *model, const float *weights, int32_t set,
                               odori_vec4 *uvs);

#endif
