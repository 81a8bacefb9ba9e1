#include "render/bounds.h"

Box odori_box_moved(Box box, Transform transform) {
    if (box_is_empty(box)) {
        return box;
    }
    Vec3 reach = {0};
    for (int axis = 0; axis < 3; axis++) {
        Vec3 side =
            quat_rotate(transform.rotation, vec3_along(axis, vec3_at(box_reach(box), axis)));
        reach = vec3_add(reach, (Vec3){fabsf(side.x), fabsf(side.y), fabsf(side.z)});
    }
    return box_around(transform_point(transform, box_centre(box)), reach);
}

static void add_vertex(const odori_model *model, const odori_vertex *vertex, Box *boxes) {
    for (int slot = 0; slot < 4; slot++) {
        if (vertex->weights[slot] > 0) {
            int32_t bone = vertex->bones[slot];
            Vec3 origin = bone == ODORI_NONE ? (Vec3){0} : model->bones[bone].position;
            Vec3 point = vec3_sub(vec3_within_reach(vertex->position), vec3_within_reach(origin));
            Box *box = &boxes[bone == ODORI_NONE ? model->bone_count : bone];
            *box = box_union(*box, (Box){point, point});
        }
    }
}

Box *odori_bone_boxes(Arena *arena, const odori_model *model, bool shown_only) {
    Box *boxes = NEW_UNSET(arena, Box, model->bone_count + 1);
    for (int32_t i = 0; boxes && i <= model->bone_count; i++) {
        boxes[i] = EMPTY_BOX;
    }
    for (int32_t m = 0; boxes && m < model->material_count; m++) {
        const odori_material *material = &model->materials[m];
        bool counts = !shown_only || material->colors.diffuse.w > 0;
        for (int32_t i = 0; counts && i < material->index_count; i++) {
            add_vertex(model, &model->vertices[model->indices[material->first_index + i]], boxes);
        }
    }
    return boxes;
}

Box odori_posed_box(const odori_model *model, const Box *bone_boxes, const Transform *world) {
    Box box = bone_boxes[model->bone_count];
    for (int32_t i = 0; i < model->bone_count; i++) {
        Transform rest = {QUAT_IDENTITY, vec3_within_reach(model->bones[i].position)};
        box = box_union(box, odori_box_moved(bone_boxes[i], world ? world[i] : rest));
    }
    return box_is_empty(box) ? (Box){{-10, 0, -10}, {10, 20, 10}} : box;
}
