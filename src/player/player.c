// Creating a player, moving its clock, and reading its results in the host's space.
#include "player/player.h"

#include "base/platform.h"
#include "player/state.h"

#include <odori/limits.h>

#define DEFAULT_STEP_RATE 60
#define DEFAULT_WARM_UP_SECONDS 5

static odori_player_options resolve_options(Job *job, odori_player_options options) {
    options.host = NULL; // it need not outlive the call
    odori_choose_lanes(job, options.simd_lanes);
    options.step_rate = options.step_rate == 0 ? DEFAULT_STEP_RATE : options.step_rate;
    options.warm_up_seconds =
        options.warm_up_seconds == 0 ? DEFAULT_WARM_UP_SECONDS : options.warm_up_seconds;
    if (!(options.step_rate >= 1 && options.step_rate <= ODORI_MAX_RATE)) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "the physics step rate must be from 1 to %d",
                   ODORI_MAX_RATE);
    }
    if (!(options.warm_up_seconds > 0 && options.warm_up_seconds <= ODORI_MAX_WARM_UP_SECONDS)) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "the warm-up must be from 0 to %d seconds",
                   ODORI_MAX_WARM_UP_SECONDS);
    }
    return options;
}

static void start_physics(Arena *arena, odori_player *player, const odori_binding *binding) {
    const odori_player_options *options = &player->options;
    player->earlier_pose = odori_pose_create(arena, &player->rig);
    World *world = odori_ragdoll_world(player->ragdoll);
    odori_world_set_step(world, 1 / options->step_rate);
    if (options->snapshot_frames > 0) {
        double steps_per_frame = (double)options->step_rate / ODORI_FRAMES_PER_SECOND;
        double last_frame = binding ? fmin(binding->motion->last_frame, ODORI_MAX_CLIP_FRAMES) : 0;
        player->snapshots = odori_snapshots_create(
            arena, world, (int64_t)ceil(options->snapshot_frames * steps_per_frame),
            (int64_t)(last_frame * steps_per_frame));
    }
    if (!arena->job->failed) {
        odori_restart_physics(player);
    }
}

static void build(odori_player *player, const odori_model *model, const odori_binding *binding) {
    Arena *arena = odori_object_arena(player);
    const odori_player_options *options = &player->options;
    player->space = odori_space_of(arena->job, options->space);
    player->rig = odori_rig_build(arena, model);
    player->pose = odori_pose_create(arena, &player->rig);
    player->mixer = odori_mixer_create(arena, &player->rig);
    player->saved_motion = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_world = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_local = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_bodies = NEW_UNSET(arena, Transform, model->body_count);
    if (arena->job->failed) {
        return;
    }
    player->mixer.loop = options->loop;
    odori_sampler_bind(&player->mixer.current.sampler, binding);
    if (options->no_ik) {
        odori_player_set_ik(player, ODORI_NONE, ODORI_IK_OFF);
    }
    int32_t lanes = options->simd_lanes ? options->simd_lanes : odori_ragdoll_best_lanes(model);
    player->ragdoll = options->no_physics ? NULL : odori_ragdoll_create(arena, &player->rig, lanes);
    if (player->ragdoll) {
        start_physics(arena, player, binding);
    }
    if (!arena->job->failed) {
        odori_play_until(player, 0);
    }
}

odori_player *odori_player_create(const odori_model *model, const odori_binding *binding,
                                  const odori_player_options *given, odori_error *error) {
    odori_player_options options = OPTIONS_OR_DEFAULT(odori_player_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    options = resolve_options(&job, options);
    if (!model || (binding && binding->model != model)) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a player needs a model, and a binding made for it");
    }
    odori_player *player = odori_object_new(&job, sizeof *player);
    if (player && model) {
        player->options = options;
        build(player, model, binding);
    }
    return odori_object_finish(&job, player, error);
}

odori_player *odori_player_in_job(Job *job, const odori_binding *binding,
                                  odori_player_options options) {
    if (job->failed) {
        return NULL;
    }
    options.host = &job->host;
    odori_error error;
    odori_player *player = odori_player_create(binding->model, binding, &options, &error);
    if (!player) {
        odori_fail_with(job, &error);
    }
    return player;
}

void odori_player_free(odori_player *player) {
    odori_object_free(player);
}

void odori_player_advance(odori_player *player, double seconds) {
    double frames =
        seconds > 0 ? fmin(seconds * ODORI_FRAMES_PER_SECOND, ODORI_MAX_CLIP_FRAMES) : 0;
    odori_play_until(player, player->clock + frames);
}

void odori_player_go_to(odori_player *player, double frame) {
    Mixer *mixer = &player->mixer;
    bool has_switched = mixer->has_switched;
    mixer->current.offset = mixer->fade_start = mixer->fade_end = 0;
    mixer->has_switched = false;
    odori_mixer_settle(mixer);
    if (player->ragdoll && has_switched) {
        odori_restart_physics(player);
    } else if (player->ragdoll) {
        odori_rewind_physics(player, frame);
    }
    odori_play_until(player, frame);
}

bool odori_player_seek(odori_player *player, double frame, odori_error *error) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    if (!(frame >= 0 && frame <= UINT32_MAX)) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "there is no frame %g", frame);
    } else if (player->ragdoll && frame > ODORI_MAX_CLIP_FRAMES) {
        odori_fail(&job, ODORI_ERROR_LIMIT,
                   "physics would have to run to frame %.0f; the limit is %d (two hours)", frame,
                   ODORI_MAX_CLIP_FRAMES);
    } else {
        odori_player_go_to(player, frame);
    }
    return odori_job_end(&job, error);
}

double odori_player_frame(const odori_player *player) {
    return player->clock + player->mixer.current.offset;
}

const odori_transform *odori_player_world(odori_player *player) {
    if (player->options.space == ODORI_SPACE_MMD) {
        return player->pose.world;
    }
    for (int32_t i = 0; i < player->rig.bone_count; i++) {
        player->host_world[i] = space_transform(&player->space, player->pose.world[i]);
    }
    return player->host_world;
}

const odori_transform *odori_player_local(odori_player *player) {
    for (int32_t i = 0; i < player->rig.bone_count; i++) {
        player->host_local[i] = space_transform(&player->space, pose_local(&player->pose, i));
    }
    return player->host_local;
}

const float *odori_player_morphs(const odori_player *player) {
    return player->pose.weights;
}

const odori_transform *odori_player_bodies(odori_player *player) {
    for (int32_t i = 0; i < player->rig.model->body_count; i++) {
        Transform body = odori_ragdoll_body(player->ragdoll, &player->pose, i, player->blend);
        player->host_bodies[i] = space_transform(&player->space, body);
    }
    return player->host_bodies;
}

bool odori_player_visible(const odori_player *player) {
    return player->pose.visible;
}

const Pose *odori_player_pose(const odori_player *player) {
    return &player->pose;
}
