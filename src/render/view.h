// The matrices that take MMD space to the screen and to the shadow map.
#ifndef ODORI_RENDER_VIEW_H
#define ODORI_RENDER_VIEW_H

#include "render/bounds.h"

#include <odori/render.h>

enum { SHADOW_MAP_SIDE = 2048 };

typedef struct Matrix {
    float rows[4][4];
} Matrix;

typedef struct View {
    Matrix to_view, to_clip;
    Vec3 eye, forward;
} View;

typedef struct ShadowView {
    Matrix to_clip;
    float depth; // MMD units between the map's 0 and its 1
} ShadowView;

Matrix odori_matrix_of(Transform t);

// `b` acts first.
Matrix odori_matrix_product(const Matrix *a, const Matrix *b);

// An orthographic camera spends its depth range on `scene`.
View odori_view_of(odori_camera camera, float aspect, Box scene);

// `direction` is the light's, of unit length.
ShadowView odori_shadow_view_of(const odori_shot *shot, Vec3 direction, Box scene);

// A camera in front of the box that just sees all of it.
odori_camera odori_camera_facing(Box box, float aspect);

#endif
