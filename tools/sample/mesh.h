// Surfaces and tubes, and the parts of the dancer that are made of them.
#ifndef ODORI_SAMPLE_MESH_H
#define ODORI_SAMPLE_MESH_H

#include "dancer.h"
#include "texture.h"

// A bone takes over from the one before it, from `start - blend` to `start + blend`.
typedef struct Span {
    int32_t bone;
    float start, blend;
    bool sdef;
} Span;

// Weights by distance along a line. Blends do not overlap; a span of no blend ends the list.
typedef struct Skin {
    int32_t first_bone;
    Vec3 origin, axis;
    Span spans[7];
} Skin;

typedef struct Point {
    Vec3 position;
    odori_vec2 place; // in the patch
} Point;

// How a surface is cut into quads, painted and weighted.
typedef struct Cover {
    int32_t columns, rows;
    Patch patch;
    bool paired;      // a mirrored copy follows
    const Skin *skin; // NULL leaves the weights to the caller
} Cover;

// u and v run from 0 to 1: right and down, as seen from outside.
typedef Point Shape(const void *context, float u, float v);

// A cross-section. `depth` is the radius towards the tube's front and `width` the one across.
typedef struct Ring {
    Vec3 center;
    float width, depth;
} Ring;

// Runs smoothly through its rings, up to the first of no width.
typedef struct Tube {
    Vec3 front;
    Ring rings[10];
} Tube;

#define TIP 0.004f // a radius that closes a tube, yet leaves its triangles some area

extern const Skin head_skin;

// Vertices are added row by row. Returns the first.
int32_t add_surface(Dancer *dancer, Cover cover, Shape *shape, const void *context);
void add_tube(Dancer *dancer, Cover cover, const Tube *tube);

// Also chooses the simplest BDEF that holds the weights.
void add_weight(odori_vertex *vertex, int32_t bone, float weight);

// For a shape that goes once round: 0 at the front and 1 at the back, so that there is no seam.
static inline float front_to_back(float turn) {
    return 1 - fabsf(1 - 2 * turn);
}

// One for each material.
void build_skin(Dancer *dancer);
void build_clothes(Dancer *dancer);
void build_skirt(Dancer *dancer);
void build_hair(Dancer *dancer);
void build_ribbons(Dancer *dancer);
void build_features(Dancer *dancer);
void build_blush(Dancer *dancer);

// Part of the skin.
void build_head(Dancer *dancer);

#endif
