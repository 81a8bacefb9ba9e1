#include "rigs.h"

odori_model *hair_chain(int32_t links, float degrees) {
    odori_model *model = new_model();
    add_bone(model, "head", ODORI_NONE, (odori_vec3){0, 20, 0});
    add_body(model, 0, ODORI_BODY_FOLLOWS_BONE, ODORI_SHAPE_SPHERE, (odori_vec3){0.5f, 0, 0},
             model->bones[0].position);
    float limit = degrees * (float)M_PI / 180;
    for (int32_t i = 1; i <= links; i++) {
        odori_vec3 top = {0, 20 - (float)i, 0};
        add_bone(model, text_of("hair%d", i), i - 1, top);
        odori_body *body = add_body(model, i, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_CAPSULE,
                                    (odori_vec3){0.2f, 0.6f, 0}, (odori_vec3){0, top.y - 0.5f, 0});
        body->linear_damping = body->angular_damping = 0.9f;
        odori_joint *joint = add_joint(model, i - 1, i, top);
        joint->angular_min = (odori_vec3){-limit, -limit, -limit};
        joint->angular_max = (odori_vec3){limit, limit, limit};
    }
    return model;
}

odori_model *loose_ball(float height) {
    odori_model *model = new_model();
    add_bone(model, "ball", ODORI_NONE, (odori_vec3){0, height, 0});
    odori_body *body = add_body(model, 0, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_SPHERE,
                                (odori_vec3){0.5f, 0, 0}, model->bones[0].position);
    body->linear_damping = body->angular_damping = 0;
    body->mask = 0xFFFF;
    return model;
}

odori_motion *head_sway(void) {
    odori_motion *motion = new_motion();
    for (uint32_t frame = 0; frame <= 60; frame++) {
        add_bone_key(motion, "head", frame,
                     (odori_vec3){frame < 60 ? 2 * sinf((float)frame * (float)M_PI / 30) : 0, 0, 0},
                     NO_TURN);
    }
    return motion;
}

void assert_pose_is_finite(odori_player *player, const odori_model *model) {
    const odori_transform *world = odori_player_world(player);
    for (int32_t i = 0; i < model->bone_count; i++) {
        odori_quat q = world[i].rotation;
        REQUIRE(isfinite(world[i].position.x + world[i].position.y + world[i].position.z) &&
                    fabsf(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-3f,
                "bone %d is not finite on frame %g", i, odori_player_frame(player));
    }
}
