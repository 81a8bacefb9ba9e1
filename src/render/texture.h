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

// Replaces its pixels, and makes mipmaps.
void odori_texture_upload(Job *job, Texture *texture, odori_pixels pixels);

#endif
