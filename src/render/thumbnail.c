// A portrait of a model at rest.
#include "render/renderer.h"

// In heights of the head, from its bone to the top of the model.
#define BELOW_HEAD 0.7f
#define ABOVE_HEAD 1.05f

static odori_camera portrait_camera(Arena *scratch, const odori_assets *assets) {
    const odori_model *model = assets->model;
    const Box *bone_boxes = odori_bone_boxes(scratch, model, true);
    Box box = bone_boxes ? odori_posed_box(model, bone_boxes, NULL) : (Box){0};
    int32_t head = assets->humanoid ? assets->humanoid->bones[ODORI_HUMANOID_HEAD] : ODORI_NONE;
    Vec3 chin = head == ODORI_NONE ? box.max : vec3_within_reach(model->bones[head].position);
    // No head is taller than its body, whatever towers over it.
    float height = min_float(box.max.y - chin.y, chin.y - box.min.y);
    if (height > 0) {
        box = (Box){{chin.x, chin.y - BELOW_HEAD * height, chin.z - 0.3f * height},
                    {chin.x, chin.y + ABOVE_HEAD * height, chin.z}};
    }
    return odori_camera_facing(box, 1);
}

static bool draw_portrait(const odori_assets *assets, const odori_shot *shot, int32_t side,
                          uint8_t *rgba, const odori_host *host, odori_error *error) {
    const odori_model *model = assets->model;
    odori_player *player = odori_player_create(
        model, NULL, &(odori_player_options){host, .no_physics = true, .no_ik = true}, error);
    odori_headless *headless =
        player ? odori_headless_create(&(odori_headless_options){.host = host}, error) : NULL;
    odori_canvas *canvas = headless ? odori_canvas_create(side, side, host, error) : NULL;
    odori_renderer *renderer = canvas ? odori_renderer_make(false, host, error) : NULL;
    odori_figure *figure =
        renderer
            ? odori_figure_create(model, &(odori_figure_options){host, ODORI_SKIN_ON_CPU}, error)
            : NULL;
    if (figure) {
        odori_figure_pose(figure, player);
    }
    bool ready = figure && odori_figure_set_seen_textures(figure, assets->textures, shot->camera, 1,
                                                          host, error);
    if (ready) {
        odori_canvas_begin(canvas, (odori_vec4){1, 1, 1, 1});
        odori_draw(renderer, shot, (const odori_figure *[]){figure}, 1);
        odori_canvas_read(canvas, rgba);
    }
    odori_figure_free(figure);
    odori_renderer_free(renderer);
    odori_canvas_free(canvas);
    odori_headless_free(headless);
    odori_player_free(player);
    return ready;
}

bool odori_write_thumbnail(const odori_assets *assets, int32_t side, odori_sink sink,
                           const odori_host *host, odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    if (!assets || side < 1 || side > ODORI_MAX_CANVAS_SIDE) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a thumbnail needs a model, and a side from 1 to %d",
                   ODORI_MAX_CANVAS_SIDE);
        return odori_job_end(&job, error);
    }
    Arena scratch = odori_arena(&job);
    odori_shot shot = odori_motion_shot(NULL, 0);
    shot.camera = portrait_camera(&scratch, assets);
    shot.shadow_mode = 0; // hair would darken the face
    shot.ground_shadow = ODORI_GROUND_SHADOW_OFF;
    uint8_t *rgba = NEW_UNSET(&scratch, uint8_t, 4 * side * side);
    odori_error cause;
    if (!job.failed && !(draw_portrait(assets, &shot, side, rgba, host, &cause) &&
                         odori_write_png((odori_pixels){side, side, rgba}, sink, host, &cause))) {
        odori_fail_with(&job, &cause);
    }
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
