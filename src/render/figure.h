// A model's buffers and textures, and what its last pose made of them.
#ifndef ODORI_RENDER_FIGURE_H
#define ODORI_RENDER_FIGURE_H

#include "render/bounds.h"
#include "render/compute.h"
#include "render/texture.h"

#include <odori/render.h>

#define LEAST_ALPHA (0.999f / 255)

enum { BUFFER_POSED, BUFFER_UVS, BUFFER_EXTRA_UVS, BUFFER_EDGES, BUFFER_INDICES, BUFFER_COUNT };

// As the vertex shaders number them.
enum { ATTRIBUTE_POSITION, ATTRIBUTE_NORMAL, ATTRIBUTE_UV, ATTRIBUTE_EXTRA_UV, ATTRIBUTE_EDGE };

struct odori_figure {
    const odori_model *model;
    GLuint vertex_array, buffers[BUFFER_COUNT];
    Texture *textures; // several may have one name

    Compute *compute; // or else `skin` and `vertices`
    odori_skin *skin;
    float *vertices;

    odori_vec4 *uvs;      // room for one set
    float *uv_weights;    // of each morph, as now in the buffers
    float *morph_reaches; // how far each morph moves a vertex at most
    Box *bone_boxes;

    odori_material_state *states;
    Box box;
    Vec3 anchor; // whose distance from the eye sets the edges' width
    bool posed, visible;
};

// Deletes the one that it replaces, unless another has that too. Given none, it does nothing.
void odori_figure_put_texture(odori_figure *figure, int32_t index, Texture texture);

// Whether any pass draws the material in the figure's pose.
static inline bool is_drawn(const odori_figure *figure, int32_t material) {
    return figure->visible && figure->model->materials[material].index_count > 0 &&
           figure->states[material].colors.diffuse.w >= LEAST_ALPHA;
}

#endif
