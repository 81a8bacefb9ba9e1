// The atlas: a grid of square patches, one for each kind of surface.
#ifndef ODORI_SAMPLE_TEXTURE_H
#define ODORI_SAMPLE_TEXTURE_H

#include "base/arena.h"

typedef enum Patch {
    PATCH_FACE,
    PATCH_NECK,
    PATCH_SKIN,
    PATCH_LEG,
    PATCH_BLOUSE,
    PATCH_SLEEVE,
    PATCH_SKIRT,
    PATCH_BOOT,
    PATCH_SHOE,
    PATCH_HAIR,
    PATCH_RIBBON,
    PATCH_INDIGO,
    PATCH_EYE_WHITE,
    PATCH_IRIS,
    PATCH_LASH,
    PATCH_MOUTH,
    PATCH_BLUSH, // the whole of the second texture
} Patch;

enum { SKIRT_PLEATS = 20 };

// From a place in a patch, 0 to 1 each way, to the place in its texture.
odori_vec2 patch_uv(Patch patch, odori_vec2 place);

// PNG files. `data` is NULL if the arena's job has failed.
odori_bytes paint_atlas(Arena *arena);
odori_bytes paint_blush(Arena *arena);

#endif
