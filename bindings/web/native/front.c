// The host's hooks, and calls that take options.
#include "front.h"

#include <odori/vrm.h>

#include <string.h>

static void warn(void *user, const odori_warning *warning) {
    (void)user;
    web_on_warning(warning->id, warning->message, warning->advice, warning->count,
                   warning->is_repair);
}

static bool progress(void *user, const char *stage, float fraction) {
    (void)user;
    return web_on_progress(stage, fraction);
}

static bool write_bytes(void *user, const void *data, size_t size) {
    (void)user;
    return web_on_write(data, size);
}

static int32_t choose(void *user, const char *const *paths, int32_t count) {
    (void)user;
    return web_on_choice(paths, count);
}

odori_error web_error;
const odori_host web_host = {.warn = warn, .progress = progress};
const odori_sink web_sink = {.write = write_bytes};

EXPORTED odori_status web_error_status(void) {
    return web_error.status;
}

EXPORTED const char *web_error_message(void) {
    return web_error.message;
}

EXPORTED odori_model *web_model_load(const void *data, size_t size, const char *name) {
    return odori_model_load(data, size, &(odori_load_options){&web_host, .name = name}, &web_error);
}

EXPORTED odori_package *web_package_open(const char *path) {
    return odori_package_open(path, &(odori_package_options){&web_host, .choose = choose},
                              &web_error);
}

EXPORTED odori_textures *web_textures_load(odori_package *package, bool as_found) {
    return odori_textures_load(package, &(odori_texture_options){&web_host, .as_found = as_found},
                               &web_error);
}

EXPORTED odori_model *web_model_to_space(const odori_model *model, odori_space space) {
    return odori_model_to_space(model, &(odori_space_options){&web_host, space}, &web_error);
}

EXPORTED odori_motion *web_motion_load(const void *data, size_t size, const char *name) {
    return odori_motion_load(data, size, &(odori_load_options){&web_host, .name = name},
                             &web_error);
}

EXPORTED odori_motion *web_motion_merge(const odori_motion *const *motions, int32_t count) {
    return odori_motion_merge(motions, count, &web_host, &web_error);
}

EXPORTED bool web_motion_write(const odori_motion *motion) {
    return odori_motion_write_vmd(motion, web_sink, &(odori_vmd_options){.host = &web_host},
                                  &web_error);
}

// The floats last until the next call.
EXPORTED const float *web_motion_camera(const odori_motion *motion, double frame,
                                        odori_space space) {
    static float values[10];
    odori_camera_rig rig = odori_camera_to_rig(odori_motion_camera(motion, frame), space);
    odori_vec3 p = rig.root.position;
    odori_quat q = rig.root.rotation;
    memcpy(values,
           (float[]){p.x, p.y, p.z, q.x, q.y, q.z, q.w, rig.eye_z, rig.fov, rig.orthographic},
           sizeof values);
    return values;
}

EXPORTED odori_binding *web_bind(const odori_model *model, const odori_motion *motion,
                                 const char *name) {
    return odori_bind(model, motion, &(odori_load_options){&web_host, .name = name}, &web_error);
}

// This and the next give options that last until they are called again.
EXPORTED const odori_player_options *web_player_options(odori_space space, bool physics, bool ik,
                                                        bool loop, odori_start start,
                                                        float warm_up_seconds, float step_rate,
                                                        int32_t snapshot_frames) {
    static odori_player_options options;
    options = (odori_player_options){.host = &web_host,
                                     .space = space,
                                     .no_physics = !physics,
                                     .no_ik = !ik,
                                     .loop = loop,
                                     .start = start,
                                     .warm_up_seconds = warm_up_seconds,
                                     .step_rate = step_rate,
                                     .snapshot_frames = snapshot_frames};
    return &options;
}

EXPORTED const odori_clip_options *web_clip_options(const odori_player_options *player, float fps,
                                                    double first_frame, double last_frame,
                                                    float reduce_millimetres) {
    static odori_clip_options options;
    options =
        (odori_clip_options){*player, fps, first_frame, last_frame, reduce_millimetres, false};
    return &options;
}

EXPORTED odori_player *web_player_create(const odori_model *model, const odori_binding *binding,
                                         const odori_player_options *options) {
    return odori_player_create(model, binding, options, &web_error);
}

EXPORTED bool web_player_seek(odori_player *player, double frame) {
    return odori_player_seek(player, frame, &web_error);
}

EXPORTED odori_skin *web_skin_create(const odori_model *model, odori_space space) {
    return odori_skin_create(model, &(odori_skin_options){&web_host, .space = space}, &web_error);
}

// `vertices` takes every position, and then every normal.
EXPORTED void web_skin(odori_skin *skin, const odori_player *player, int32_t count,
                       float *vertices) {
    odori_skin_pose(skin, player);
    odori_skin_run(skin, 0, count,
                   &(odori_skin_output){vertices, .normals = vertices + 3 * (size_t)count});
}

EXPORTED odori_motion *web_motion_bake(const odori_binding *binding,
                                       const odori_player_options *options) {
    return odori_motion_bake(binding, options, &web_error);
}

EXPORTED odori_clip *web_clip_bake(const odori_binding *binding,
                                   const odori_clip_options *options) {
    return odori_clip_bake(binding, options, &web_error);
}

EXPORTED odori_clip *web_clip_scene(const odori_motion *motion, const odori_clip_options *options) {
    return odori_clip_scene(motion, options, &web_error);
}

EXPORTED odori_assets *web_assets_create(const odori_model *model, odori_package *package,
                                         bool original_names, bool base_textures_only) {
    odori_assets_options options = {&web_host, ODORI_SPACE_GLTF, .original_names = original_names,
                                    .base_textures_only = base_textures_only};
    return odori_assets_create(model, package, &options, &web_error);
}

// `motion` is what the clips were made from, or NULL.
EXPORTED bool web_write_glb(const odori_assets *assets, const odori_motion *motion,
                            const char *name, const odori_clip *model, const odori_clip *scene,
                            bool lit, bool original_names) {
    odori_report_gltf_losses(assets->model, motion, &web_host);
    odori_animation animation = {name, model, scene};
    return odori_write_gltf(&(odori_export){assets, &animation, motion != NULL}, web_sink,
                            &(odori_gltf_options){&web_host, false, lit, original_names},
                            &web_error);
}

EXPORTED bool web_write_vrm(const odori_assets *assets, const char *author, const char *license_url,
                            uint32_t allow) {
    odori_vrm_options options = {&web_host, author, license_url, .allow = allow};
    return odori_write_vrm(assets, web_sink, &options, &web_error);
}

EXPORTED bool web_write_vrma(const odori_assets *assets, const odori_binding *binding,
                             const char *name, const odori_clip_options *options) {
    return odori_write_vrma(assets, binding, web_sink,
                            &(odori_vrma_options){*options, .name = name}, &web_error);
}
