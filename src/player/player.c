// A player's clock, and the order of a frame: keys, bones, physics, bones again.
#include "player/player.h"

#include "base/platform.h"
#include "base/space.h"
#include "player/ragdoll.h"
#include "pose/sampler.h"

#include <odori/limits.h>

#define DEFAULT_STEP_RATE 60
#define DEFAULT_WARM_UP_SECONDS 5

// Of a step. A time this close to a step is on it, so that adding 1/60 s again and again does not
// drift between steps.
#define STEP_TOLERANCE 1e-4

struct odori_player {
    odori_player_options options; // with defaults filled in
    Space space;
    Rig rig;
    Pose pose;
    Sampler sampler;
    Ragdoll *ragdoll; // or NULL

    double loop_frames; // or 0
    double frame;
    int64_t step; // the physics is here: on `frame`, or at the first step after it

    Transform *saved_motion;
    Transform *host_world, *host_local, *host_bodies;
    float blend; // of the bodies, from the step before to this one
};

static bool has_after_pass(const odori_player *player) {
    return player->rig.pass_starts[AFTER_PHYSICS] < player->rig.pass_starts[AFTER_PHYSICS + 1];
}

// `strength` below 1 blends the keys with the rest pose.
static void read_keys(odori_player *player, double frame, float strength) {
    Pose *pose = &player->pose;
    bool wraps = player->loop_frames > 0 && frame > player->loop_frames;
    odori_sampler_read(&player->sampler, wraps ? fmod(frame, player->loop_frames) : frame, pose);
    if (player->options.no_ik) {
        memset(pose->ik_on, false, (size_t)player->rig.bone_count);
    }
    odori_pose_apply_morphs(pose);
    for (int32_t i = 0; strength < 1 && i < player->rig.bone_count; i++) {
        pose->motion[i] = transform_blend(TRANSFORM_IDENTITY, pose->motion[i], strength);
    }
}

// Leaves `world` as it would be without physics, which is what bodies follow, and `motion` as it
// is before physics.
static void pose_for_bodies(odori_player *player, double frame, float strength) {
    Pose *pose = &player->pose;
    read_keys(player, frame, strength);
    odori_ragdoll_mark_bones(player->ragdoll, pose);
    odori_pose_solve(pose, BEFORE_PHYSICS);
    size_t size = has_after_pass(player) ? (size_t)player->rig.bone_count * sizeof(Transform) : 0;
    memcpy(player->saved_motion, pose->motion, size);
    odori_pose_solve(pose, AFTER_PHYSICS);
    odori_pose_update_world(pose);
    memcpy(pose->motion, player->saved_motion, size);
}

static void restart_physics(odori_player *player) {
    const odori_player_options *options = &player->options;
    odori_ragdoll_restart(player->ragdoll);
    player->step = 0;
    if (options->start == ODORI_START_COLD) {
        return;
    }
    int32_t steps = options->start == ODORI_START_WARM
                        ? (int32_t)(options->warm_up_seconds * options->step_rate + 0.5f)
                        : 0;
    pose_for_bodies(player, 0, steps > 0 ? 0 : 1);
    odori_ragdoll_reset(player->ragdoll, &player->pose);
    for (int32_t i = 1; i <= steps; i++) {
        pose_for_bodies(player, 0, (float)i / (float)steps);
        odori_ragdoll_step(player->ragdoll, &player->pose);
    }
}

static double frame_of_step(const odori_player *player, int64_t step) {
    return (double)step * ODORI_FRAMES_PER_SECOND / (double)player->options.step_rate;
}

static void simulate_to(odori_player *player, double frame) {
    Pose *pose = &player->pose;
    double exact_step = frame * (double)player->options.step_rate / ODORI_FRAMES_PER_SECOND;
    int64_t step = (int64_t)ceil(exact_step - STEP_TOLERANCE);
    bool on_step = (double)step - exact_step < STEP_TOLERANCE;
    player->frame = on_step ? frame_of_step(player, step) : frame;
    if (step < player->step) {
        restart_physics(player);
    }
    bool is_posed = on_step && player->step < step;
    while (player->step < step) {
        if (++player->step == step) {
            odori_ragdoll_remember(player->ragdoll);
        }
        pose_for_bodies(player, frame_of_step(player, player->step), 1);
        odori_ragdoll_step(player->ragdoll, pose);
    }
    if (!is_posed) {
        pose_for_bodies(player, player->frame, 1);
    }
    float blend = player->blend = on_step ? 1 : (float)(exact_step - (double)(step - 1));
    odori_ragdoll_move_bones(player->ragdoll, pose, blend, !has_after_pass(player));
    if (has_after_pass(player)) {
        odori_pose_solve(pose, AFTER_PHYSICS);
        odori_ragdoll_move_bones(player->ragdoll, pose, blend, false);
    }
}

void odori_player_go_to(odori_player *player, double frame) {
    if (player->ragdoll) {
        simulate_to(player, frame);
        return;
    }
    player->frame = frame;
    read_keys(player, frame, 1);
    odori_pose_solve(&player->pose, BEFORE_PHYSICS);
    odori_pose_solve(&player->pose, AFTER_PHYSICS);
    odori_pose_update_world(&player->pose);
}

static odori_player_options resolve_options(Job *job, odori_player_options options) {
    options.host = NULL; // it need not outlive the call
    options.simd_lanes = odori_choose_lanes(job, options.simd_lanes);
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

static void build(odori_player *player, const odori_model *model, const odori_binding *binding) {
    Arena *arena = odori_object_arena(player);
    const odori_player_options *options = &player->options;
    player->space = odori_space_of(arena->job, options->space);
    player->rig = odori_rig_build(arena, model);
    player->pose = odori_pose_create(arena, &player->rig);
    player->sampler = odori_sampler_create(arena, binding);
    player->loop_frames = options->loop && binding ? binding->motion->last_frame : 0;
    player->saved_motion = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_world = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_local = NEW_UNSET(arena, Transform, model->bone_count);
    player->host_bodies = NEW_UNSET(arena, Transform, model->body_count);
    if (!options->no_physics && !arena->job->failed) {
        player->ragdoll =
            odori_ragdoll_create(arena, &player->rig, 1 / options->step_rate, options->simd_lanes);
    }
    if (player->ragdoll) {
        restart_physics(player);
    }
    if (!arena->job->failed) {
        odori_player_go_to(player, 0);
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

// A host that was suspended for hours must not spend minutes catching up.
void odori_player_advance(odori_player *player, double seconds) {
    if (seconds > 0) {
        odori_player_go_to(
            player, player->frame + fmin(seconds * ODORI_FRAMES_PER_SECOND, ODORI_MAX_CLIP_FRAMES));
    }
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
    return player->frame;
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
