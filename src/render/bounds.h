// A box round a posed model, found from its bones without skinning a vertex.
#ifndef ODORI_RENDER_BOUNDS_H
#define ODORI_RENDER_BOUNDS_H

#include "base/arena.h"
#include "base/vector.h"

#include <odori/model.h>

typedef struct Box {
    Vec3 min, max;
} Box;

#define EMPTY_BOX ((Box){{1e30f, 1e30f, 1e30f}, {-1e30f, -1e30f, -1e30f}})

INLINE bool box_is_empty(Box box) {
    return !(box.min.x <= box.max.x);
}

INLINE Box box_union(Box a, Box b) {
    return (Box){
        {min_float(a.min.x, b.min.x), min_float(a.min.y, b.min.y), min_float(a.min.z, b.min.z)},
        {max_float(a.max.x, b.max.x), max_float(a.max.y, b.max.y), max_float(a.max.z, b.max.z)}};
}

INLINE Vec3 box_centre(Box box) {
    return vec3_lerp(box.min, box.max, 0.5f);
}

// Half of its size.
INLINE Vec3 box_reach(Box box) {
    return vec3_scale(vec3_sub(box.max, box.min), 0.5f);
}

INLINE Box box_around(Vec3 centre, Vec3 reach) {
    return (Box){vec3_sub(centre, reach), vec3_add(centre, reach)};
}

// The upright box round a moved one.
Box odori_box_moved(Box box, Transform transform);

// For each bone, and then for no bone, a box round the drawn vertices that it moves, relative to
// the bone. `shown_only` leaves out materials that are invisible until a morph shows them.
Box *odori_bone_boxes(Arena *arena, const odori_model *model, bool shown_only);

// `world` may be NULL for the rest pose. A model that draws nothing gets a box round the origin.
Box odori_posed_box(const odori_model *model, const Box *bone_boxes, const Transform *world);

#endif
