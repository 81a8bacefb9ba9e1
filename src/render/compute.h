// Skinning in a compute shader. WebGL has none, so a build for the web leaves compute.c out.
#ifndef ODORI_RENDER_COMPUTE_H
#define ODORI_RENDER_COMPUTE_H

#include "base/vector.h"
#include "render/gl.h"

#include <odori/model.h>

#ifdef __EMSCRIPTEN__
#define HAS_COMPUTE 0
#else
#define HAS_COMPUTE 1
#endif

enum { POSED_VERTEX_SIZE = 2 * sizeof(Vec3) }; // position, then normal

typedef struct Compute Compute;

// `posed` is the buffer to fill. Returns NULL if the context has no compute shaders or the model
// is too large for them. Any other result must be released, even if the job has failed.
Compute *odori_compute_create(Arena *arena, const odori_model *model, GLuint posed);
void odori_compute_release(Compute *compute);

void odori_compute_run(Compute *compute, const Transform *world, const float *weights);

bool odori_compute_read(const Compute *compute, float *vertices);

#endif
