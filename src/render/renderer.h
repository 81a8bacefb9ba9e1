// The shaders, maps and shapes that all figures share.
#ifndef ODORI_RENDER_RENDERER_H
#define ODORI_RENDER_RENDERER_H

#include "render/texture.h"
#include "render/view.h"
#include "render/wires.h"

typedef enum Uniform {
    TO_CLIP,
    TO_VIEW,
    TO_SHADOW,
    EYE,
    TO_LIGHT,
    SHADOW_DEPTH,
    COLOR,
    SPECULAR,
    TINTS,
    TOON_COLOR,
    SUB_TEXTURE,
    SPHERE_ADDS,
    EDGE_WIDTH,
    UNIFORM_COUNT
} Uniform;

enum { UNIT_BASE, UNIT_SPHERE, UNIT_TOON, UNIT_SHADOW, UNIT_COUNT };

// The surface shader is compiled for each combination of these.
enum { WITH_SELF_SHADOW = 1, WITH_SPHERE = 2, SURFACE_VARIANTS = 4 };

typedef struct Program {
    GLuint name;
    GLint at[UNIFORM_COUNT]; // -1, which GL ignores, for one that it lacks
} Program;

struct odori_renderer {
    Program flat, surfaces[SURFACE_VARIANTS];
    Texture white, toons[ODORI_SHARED_TOON_COUNT];
    GLuint samplers[UNIT_COUNT];
    GLuint shadow_map, shadow_framebuffer;
    Wires wires;
};

// Without `self_shadows` it saves the map's 16 MB, and no shot may ask for them.
odori_renderer *odori_renderer_make(bool self_shadows, const odori_host *host, odori_error *error);

// Sets the state that all drawing starts from. Returns the viewport's width over its height.
float odori_begin_drawing(void);

// Makes the flat program current, for anything but edges.
void odori_use_flat(const odori_renderer *renderer, const Matrix *to_clip, odori_vec4 color);

static inline void set_matrix(const Program *program, Uniform uniform, const Matrix *matrix) {
    glUniformMatrix4fv(program->at[uniform], 1, GL_TRUE, matrix->rows[0]);
}

#endif
