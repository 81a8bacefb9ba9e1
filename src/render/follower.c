// The model's box is measured on a grid of frames. Each is widened to hold its neighbours, and the
// widened boxes are averaged over as many neighbours: the result is smooth, and still holds the
// model.
#include "render/view.h"

#define STAGE_PITCH (-0.5f) // radians; a flat model is seen from above

enum {
    FRAME_STEP = 2,
    NEIGHBOURS = 20,  // on each side
    REMEMBERED = 128, // more than the 4 * NEIGHBOURS + 2 that one camera needs
};

typedef struct Measurement {
    int64_t step; // plus 1; 0 if there is none yet
    Box box;
} Measurement;

struct odori_follower {
    const odori_model *model;
    odori_player *player;
    Box *bone_boxes;
    float rest_height;
    Vec3 angles; // the camera's
    Measurement measurements[REMEMBERED];
};

odori_follower *odori_follower_create(const odori_model *model, const odori_binding *binding,
                                      const odori_player_options *given, odori_error *error) {
    odori_player_options options = OPTIONS_OR_DEFAULT(odori_player_options, given);
    options.no_physics = true;
    options.snapshot_frames = 0;
    options.space = ODORI_SPACE_MMD;
    odori_player *player = odori_player_create(model, binding, &options, error);
    if (!player) {
        return NULL;
    }
    Job job;
    odori_job_begin(&job, options.host, NULL);
    odori_follower *follower = odori_object_new(&job, sizeof *follower);
    Box *boxes = follower ? odori_bone_boxes(odori_object_arena(follower), model, true) : NULL;
    if (boxes) {
        follower->model = model;
        follower->player = player;
        follower->bone_boxes = boxes;
        Vec3 reach = box_reach(odori_posed_box(model, boxes, NULL));
        follower->rest_height = 2 * reach.y;
        follower->angles.x = 2 * reach.y < min_float(reach.x, reach.z) ? STAGE_PITCH : 0;
    } else {
        odori_player_free(player);
    }
    return odori_object_finish(&job, follower, error);
}

void odori_follower_free(odori_follower *follower) {
    if (follower) {
        odori_player_free(follower->player);
    }
    odori_object_free(follower);
}

static Box box_at(odori_follower *follower, int64_t step) {
    step = step > 0 ? step : 0;
    Measurement *measurement = &follower->measurements[step % REMEMBERED];
    if (measurement->step != step + 1) {
        odori_player_seek(follower->player, fmin((double)step * FRAME_STEP, UINT32_MAX), NULL);
        Box box = odori_posed_box(follower->model, follower->bone_boxes,
                                  odori_player_world(follower->player));
        box.max.y = max_float(box.max.y, box.min.y + follower->rest_height); // no zoom on a crouch
        *measurement = (Measurement){step + 1, box};
    }
    return measurement->box;
}

odori_camera odori_follower_camera(odori_follower *follower, double frame, float aspect) {
    double place = fmin(fmax(frame, 0), UINT32_MAX) / FRAME_STEP;
    Box mean = {0};
    float total = 0;
    for (int64_t step = (int64_t)place - NEIGHBOURS + 1; step <= (int64_t)place + NEIGHBOURS;
         step++) {
        Box widened = EMPTY_BOX;
        for (int64_t other = step - NEIGHBOURS; other <= step + NEIGHBOURS; other++) {
            widened = box_union(widened, box_at(follower, other));
        }
        float away = (float)((double)step - place) / NEIGHBOURS;
        float weight = (1 - away * away) * (1 - away * away) + 1e-9f;
        total += weight;
        mean = (Box){vec3_lerp(mean.min, widened.min, weight / total),
                     vec3_lerp(mean.max, widened.max, weight / total)};
    }
    Transform to_view = {odori_quat_from_angles(follower->angles), {0, 0, 0}};
    odori_camera camera = odori_camera_facing(odori_box_moved(mean, to_view), aspect);
    camera.target = box_centre(mean);
    camera.angles = follower->angles;
    return camera;
}
