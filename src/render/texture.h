// Pixels on the GPU.
#ifndef ODORI_RENDER_TEXTURE_H
#define ODORI_RENDER_TEXTURE_H

#include "base/vector.h"
#include "render/gl.h"

#include <odori/material.h>

typedef struct Texture {
    GLuint name; // 0 if it has no pixels
    Vec3 bottom; // the colour that it gives shadows when it is a toon
} Texture;

// An image at each size down to one pixel. They are made here because a software driver first
// compiles a shader to make them, which takes longer than drawing a frame.
typedef struct Mipmaps {
    int32_t count;
    odori_pixels levels[32]; // the first may be the caller's pixels
    Vec3 bottom;
} Mipmaps;

// Needs no GL context. An image is shrunk to `most_side`, the driver's GL_MAX_TEXTURE_SIZE.
Mipmaps odori_mipmaps(Arena *arena, odori_pixels pixels, int32_t most_side);

// These give no texture if the job has failed.
Texture odori_texture_of_mipmaps(Job *job, const Mipmaps *mipmaps);
Texture odori_texture_of(Job *job, odori_pixels pixels);

#endif
