#include "exercise.h"

#include "base/text.h"

#include <odori/convert.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLIP_FRAMES = 3, LONGEST_BAKED_MOTION = 8 };

static void insist(bool promise, const char *what, const char *detail) {
    if (!promise) {
        fprintf(stderr, "broken promise: %s %s\n", what, detail);
        abort();
    }
}

static void insist_finite(const void *floats, size_t bytes, const char *what) {
    for (size_t i = 0; i < bytes / sizeof(float); i++) {
        insist(isfinite(((const float *)floats)[i]), what, "are not finite");
    }
}

#define INSIST_FINITE(items, count) insist_finite(items, (size_t)(count) * sizeof *(items), #items)

bool note_call(Exercise *exercise, bool result) {
    const odori_error *error = &exercise->error;
    size_t length = strlen(error->message);
    insist(result || (error->status != ODORI_OK && length > 0), "a call failed", "silently");
    insist(result || odori_utf8_is_valid(error->message, length), "bad UTF-8 in", error->message);
    exercise->statuses |= 1U << (result ? ODORI_OK : error->status);
    return result;
}

typedef struct Written {
    char *data;
    size_t size;
    FILE *stream;
} Written;

static bool write_to_stream(void *user, const void *data, size_t size) {
    return size == 0 || fwrite(data, 1, size, user) == size;
}

static odori_sink begin_writing(Written *written) {
    written->stream = open_memstream(&written->data, &written->size);
    return (odori_sink){write_to_stream, written->stream};
}

// What odori writes in MMD's formats it must read again, with no repair. Frees the bytes.
static void end_writing(Exercise *exercise, Written *written, bool result) {
    fclose(written->stream);
    odori_file_kind kind = odori_identify(written->data, written->size);
    if (note_call(exercise, result) && kind != ODORI_FILE_UNKNOWN) {
        odori_load_options strict = {.host = &(odori_host){.strict = true}};
        odori_error error;
        if (kind == ODORI_FILE_PMX) {
            odori_model_free(odori_model_load(written->data, written->size, &strict, &error));
        } else {
            odori_motion_free(odori_motion_load(written->data, written->size, &strict, &error));
        }
        insist(error.status == ODORI_OK, "a written file does not load:", error.message);
    }
    free(written->data);
}

static void write_motion(Exercise *exercise, const odori_motion *motion) {
    Written written;
    end_writing(exercise, &written,
                odori_motion_write_vmd(motion, begin_writing(&written),
                                       &(odori_vmd_options){.host = exercise->host},
                                       &exercise->error));
}

static void check_clip(Exercise *exercise, const odori_clip *clip) {
    for (int32_t i = 0; clip && i < clip->channel_count; i++) {
        const odori_channel *channel = &clip->channels[i];
        int32_t count = channel->key_count * channel->width;
        INSIST_FINITE(channel->times, channel->key_count);
        INSIST_FINITE(channel->values, count);
        INSIST_FINITE(channel->tangents, channel->tangents ? count : 0);
    }
    note_call(exercise, clip);
}

void exercise_model(Exercise *exercise, const odori_model *model) {
    Written written;
    odori_pmx_options writing = {exercise->host, model->utf8};
    end_writing(exercise, &written,
                odori_model_write_pmx(model, begin_writing(&written), &writing, &exercise->error));
    odori_space_options unity = {exercise->host, ODORI_SPACE_UNITY};
    odori_model *moved = odori_model_to_space(model, &unity, &exercise->error);
    note_call(exercise, moved);
    odori_model_free(moved);
    static const uint8_t texels[16] = {[3] = 255, [7] = 128};
    for (int32_t i = 0; i < model->material_count; i++) {
        odori_coverage coverage;
        note_call(exercise, odori_measure_coverage(model, i, (odori_pixels){2, 2, texels},
                                                   &coverage, exercise->host, &exercise->error));
    }
}

void exercise_motion(Exercise *exercise, const odori_motion *motion) {
    const odori_host *host = exercise->host;
    odori_error *error = &exercise->error;
    odori_motion *merged =
        odori_motion_merge((const odori_motion *[]){motion, motion}, 2, host, error);
    if (note_call(exercise, merged)) {
        write_motion(exercise, merged);
    }
    odori_motion_free(merged);
    odori_motion *pose = odori_motion_snapshot(motion, NULL, 1.5, host, error);
    if (note_call(exercise, pose)) {
        Written written;
        end_writing(exercise, &written,
                    odori_motion_write_vpd(pose, begin_writing(&written), host, error));
    }
    odori_motion_free(pose);
}

static void skin(Exercise *exercise, const odori_model *model, const odori_player *player) {
    odori_skin *skinner =
        odori_skin_create(model, &(odori_skin_options){.host = exercise->host}, &exercise->error);
    size_t floats = 3 * (size_t)model->vertex_count;
    float *skinned = calloc(2 * floats + 1, sizeof *skinned);
    if (note_call(exercise, skinner) && skinned) {
        odori_skin_pose(skinner, player);
        odori_skin_run(skinner, 0, model->vertex_count,
                       &(odori_skin_output){.positions = skinned, .normals = skinned + floats});
        INSIST_FINITE(skinned, 2 * floats);
    }
    free(skinned);
    odori_skin_free(skinner);
}

// Turns physics off in `options` if the player fails, as it does for some kinds of joint.
static void play(Exercise *exercise, const odori_model *model, const odori_binding *binding,
                 odori_player_options *options) {
    odori_player *player = odori_player_create(model, binding, options, &exercise->error);
    options->no_physics = !player;
    if (!player && exercise->error.status == ODORI_ERROR_UNSUPPORTED) {
        player = odori_player_create(model, binding, options, &exercise->error);
    }
    if (!note_call(exercise, player)) {
        return;
    }
    for (int step = 0; step < 3; step++) {
        odori_player_advance(player, 0.04);
        INSIST_FINITE(odori_player_world(player), model->bone_count);
        INSIST_FINITE(odori_player_local(player), model->bone_count);
        INSIST_FINITE(odori_player_bodies(player), model->body_count);
        INSIST_FINITE(odori_player_morphs(player), model->morph_count);
    }
    skin(exercise, model, player);
    odori_player_free(player);
}

static void export_clips(Exercise *exercise, const odori_model *model,
                         const odori_animation *animations, int32_t count) {
    const odori_host *host = exercise->host;
    odori_error *error = &exercise->error;
    odori_assets_options importing = {host, ODORI_SPACE_GLTF, .original_names = true};
    odori_assets *assets = odori_assets_create(model, NULL, &importing, error);
    if (note_call(exercise, assets)) {
        Written written;
        odori_gltf_options writing = {host, .original_names = true};
        odori_export baked = {assets, animations, count > 0};
        end_writing(exercise, &written,
                    odori_write_gltf(&baked, begin_writing(&written), &writing, error));
        end_writing(exercise, &written,
                    odori_write_clip_json(model, assets->names, animations, count,
                                          begin_writing(&written), host, error));
    }
    odori_assets_free(assets);
}

static void bake(Exercise *exercise, const odori_binding *binding, odori_player_options playing) {
    odori_error *error = &exercise->error;
    if (binding->motion->last_frame <= LONGEST_BAKED_MOTION) {
        odori_motion *baked = odori_motion_bake(binding, &playing, error);
        if (note_call(exercise, baked)) {
            write_motion(exercise, baked);
        }
        odori_motion_free(baked);
    }
    playing.space = ODORI_SPACE_GLTF;
    odori_clip_options options = {playing, .last_frame = CLIP_FRAMES, .reduce_millimetres = 1};
    odori_clip *dense = odori_clip_bake(binding, &options, error);
    check_clip(exercise, dense);
    odori_clip *scene = odori_clip_scene(binding->motion, &options, error);
    check_clip(exercise, scene);
    odori_clip *sparse = NULL;
    if (binding->motion->last_frame <= LONGEST_BAKED_MOTION) {
        sparse = odori_clip_sparse(binding, &options, error);
        check_clip(exercise, sparse);
    }
    odori_animation animations[] = {{"baked", dense, scene}, {"sparse", sparse, NULL}};
    export_clips(exercise, binding->model, animations, !dense ? 0 : sparse ? 2 : 1);
    odori_clip_free(dense);
    odori_clip_free(scene);
    odori_clip_free(sparse);
}

void exercise_both(Exercise *exercise, const odori_model *model, const odori_motion *motion) {
    odori_binding *binding =
        odori_bind(model, motion, &(odori_load_options){.host = exercise->host}, &exercise->error);
    note_call(exercise, binding);
    odori_player_options playing = {exercise->host, .warm_up_seconds = 0.04f};
    play(exercise, model, binding, &playing);
    odori_report_gltf_losses(model, motion, exercise->host);
    if (!binding) {
        export_clips(exercise, model, NULL, 0);
        return;
    }
    for (int32_t i = 0; i < binding->unmatched_count; i++) {
        odori_nearest_name(model, binding->unmatched[i]);
    }
    bake(exercise, binding, playing);
    odori_binding_free(binding);
}
