// The floor's grid, bones and rigid bodies, as lines.
#include "render/renderer.h"

#define GRID_REACH 50.0f
#define JOINT_RADIUS 0.07f

typedef struct Pen {
    const odori_renderer *renderer;
    Matrix to_clip;
    odori_vec4 color;
} Pen;

static Pen take_pen(const odori_renderer *renderer, odori_camera camera) {
    Box around_target = {camera.target, camera.target};
    Pen pen = {renderer,
               .to_clip = odori_view_of(camera, odori_begin_drawing(), around_target).to_clip};
    glDisable(GL_DEPTH_TEST);
    glBindVertexArray(renderer->wires.vertex_array);
    return pen;
}

static void draw_wire(const Pen *pen, Wire wire, Transform place, Vec3 size) {
    Matrix stretch = {{{size.x, 0, 0, 0}, {0, size.y, 0, 0}, {0, 0, size.z, 0}, {0, 0, 0, 1}}};
    Matrix move = odori_matrix_of(place);
    Matrix to_model = odori_matrix_product(&move, &stretch);
    Matrix to_clip = odori_matrix_product(&pen->to_clip, &to_model);
    odori_use_flat(pen->renderer, &to_clip, pen->color);
    const GLint *starts = pen->renderer->wires.starts;
    glDrawArrays(GL_LINES, starts[wire], starts[wire + 1] - starts[wire]);
}

// With a length of 0 it is a sphere.
static void draw_capsule(const Pen *pen, Transform place, float radius, float length) {
    for (int side = -1; side <= 1; side += 2) {
        Vec3 end = transform_point(place, vec3_along(1, 0.5f * length * (float)side));
        draw_wire(pen, WIRE_DOME, (Transform){place.rotation, end},
                  (Vec3){radius, radius * (float)side, radius});
    }
    if (length > 0) {
        draw_wire(pen, WIRE_TUBE, place, (Vec3){radius, 0.5f * length, radius});
    }
}

void odori_draw_grid(odori_renderer *renderer, odori_camera camera) {
    Pen pen = take_pen(renderer, camera);
    pen.color = (odori_vec4){0.5f, 0.5f, 0.5f, 0.35f};
    draw_wire(&pen, WIRE_GRID, TRANSFORM_IDENTITY, (Vec3){GRID_REACH, 1, GRID_REACH});
    glBindVertexArray(0);
}

static Vec3 tail_of(const odori_bone *bone, Transform place, const Transform *world) {
    if (!(bone->flags & ODORI_BONE_TAIL_IS_BONE)) {
        return transform_point(place, vec3_within_reach(bone->tail_offset));
    }
    return bone->tail_bone == ODORI_NONE ? place.position : world[bone->tail_bone].position;
}

void odori_draw_bones(odori_renderer *renderer, odori_camera camera, const odori_model *model,
                      const odori_transform *world) {
    Pen pen = take_pen(renderer, camera);
    for (int32_t i = 0; i < model->bone_count; i++) {
        const odori_bone *bone = &model->bones[i];
        if (!(bone->flags & ODORI_BONE_VISIBLE)) {
            continue;
        }
        pen.color = bone->flags & ODORI_BONE_IK ? (odori_vec4){1, 0.5f, 0, 1}
                                                : (odori_vec4){0.1f, 0.2f, 1, 1};
        draw_capsule(&pen, world[i], JOINT_RADIUS, 0);
        Vec3 span = vec3_sub(tail_of(bone, world[i], world), world[i].position);
        Vec3 way = vec3_normalize_or(span, vec3_along(1, 1));
        Vec3 angles = {PI / 2 - arc_sin(way.y), arc_tan2(way.x, way.z), 0}; // turn +Y to `way`
        draw_wire(&pen, WIRE_SPIKE, (Transform){odori_quat_from_angles(angles), world[i].position},
                  (Vec3){JOINT_RADIUS, vec3_length(span), JOINT_RADIUS});
    }
    glBindVertexArray(0);
}

void odori_draw_bodies(odori_renderer *renderer, odori_camera camera, const odori_model *model,
                       const odori_transform *bodies) {
    static const odori_vec4 colors[] = {[ODORI_BODY_FOLLOWS_BONE] = {0, 0.65f, 0.2f, 0.9f},
                                        [ODORI_BODY_MOVES_BONE] = {0.95f, 0.1f, 0.1f, 0.9f},
                                        [ODORI_BODY_TURNS_BONE] = {0.85f, 0.65f, 0, 0.9f}};
    Pen pen = take_pen(renderer, camera);
    for (int32_t i = 0; i < model->body_count; i++) {
        const odori_body *body = &model->bodies[i];
        Vec3 size = vec3_within_reach(body->size);
        pen.color = colors[body->mode];
        if (body->shape == ODORI_SHAPE_BOX) {
            draw_wire(&pen, WIRE_CUBE, bodies[i], size);
        } else {
            draw_capsule(&pen, bodies[i], size.x, body->shape == ODORI_SHAPE_CAPSULE ? size.y : 0);
        }
    }
    glBindVertexArray(0);
}
