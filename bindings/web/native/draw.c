// The renderer, on the current WebGL context.
#include "front.h"

#include <odori/render.h>

EXPORTED odori_renderer *web_renderer_create(void) {
    return odori_renderer_create(&web_host, &web_error);
}

EXPORTED odori_figure *web_figure_create(const odori_model *model) {
    return odori_figure_create(model, &(odori_figure_options){&web_host, ODORI_SKIN_ON_CPU},
                               &web_error);
}

EXPORTED bool web_figure_set_textures(odori_figure *figure, const odori_textures *textures) {
    return odori_figure_set_textures(figure, textures, &web_host, &web_error);
}

EXPORTED odori_follower *web_follower_create(const odori_model *model,
                                             const odori_binding *binding) {
    return odori_follower_create(model, binding, &(odori_player_options){.host = &web_host},
                                 &web_error);
}

// Without a follower the camera is the motion's. `yaw` and `pitch` turn it further, in radians, and
// `zoom` divides its distance.
EXPORTED void web_draw(odori_renderer *renderer, const odori_figure *figure,
                       const odori_motion *motion, double frame, odori_follower *follower,
                       float aspect, float yaw, float pitch, float zoom, bool grid) {
    odori_shot shot = odori_motion_shot(motion, frame);
    shot.camera = follower ? odori_follower_camera(follower, frame, aspect) : shot.camera;
    shot.camera.angles.x += pitch;
    shot.camera.angles.y += yaw;
    shot.camera.distance /= zoom;
    shot.ground_shadow = ODORI_GROUND_SHADOW_TRANSLUCENT;
    if (grid) {
        odori_draw_grid(renderer, shot.camera);
    }
    odori_draw(renderer, &shot, &figure, 1);
}
