// The order of a frame (keys, bones, physics, bones again) and the fixed steps between frames.
#include "player/state.h"

// Physics runs up to a step ahead of the display, so the host's own motion is carried on to there,
// but never for more than this many of its frames.
#define FURTHEST_HOST_SHARE 9

static bool has_after_pass(const odori_player *player) {
    return player->rig.pass_starts[AFTER_PHYSICS] < player->rig.pass_starts[AFTER_PHYSICS + 1];
}

// Leaves `world` as it would be without physics, which is what bodies follow, and `motion` as it
// is before physics.
static void solve_for_bodies(odori_player *player, Pose *const *poses, int count) {
    for (int i = 0; i < count; i++) {
        odori_ragdoll_mark_bones(player->ragdoll, poses[i]);
    }
    odori_solve_poses(poses, count, BEFORE_PHYSICS);
    size_t size = has_after_pass(player) ? (size_t)player->rig.bone_count * sizeof(Transform) : 0;
    for (int i = 0; i < count; i++) {
        memcpy(player->saved_motion, poses[i]->motion, size);
        odori_pose_solve(poses[i], AFTER_PHYSICS);
        odori_pose_update_world(poses[i]);
        memcpy(poses[i]->motion, player->saved_motion, size);
    }
}

void odori_pose_for_bodies(odori_player *player, double time) {
    odori_mixer_read(&player->mixer, time, 1, &player->pose);
    solve_for_bodies(player, (Pose *[]){&player->pose}, 1);
}

// `strength` below 1 blends frame 0 with the rest pose.
static void pose_first_frame(odori_player *player, float strength) {
    Pose *pose = &player->pose;
    odori_mixer_read(&player->mixer, 0, 1, pose);
    for (int32_t i = 0; strength < 1 && i < player->rig.bone_count; i++) {
        pose->motion[i] = transform_blend(TRANSFORM_IDENTITY, pose->motion[i], strength);
    }
    solve_for_bodies(player, &pose, 1);
}

static void offer_snapshot(odori_player *player) {
    if (player->undisturbed) {
        odori_snapshots_offer(&player->snapshots, odori_ragdoll_world(player->ragdoll),
                              player->step);
    }
}

void odori_restart_physics(odori_player *player) {
    const odori_player_options *options = &player->options;
    odori_ragdoll_restart(player->ragdoll, player->mixer.wanted.root);
    int32_t steps = options->start == ODORI_START_WARM
                        ? (int32_t)(options->warm_up_seconds * options->step_rate + 0.5f)
                        : 0;
    if (options->start != ODORI_START_COLD) {
        pose_first_frame(player, steps > 0 ? 0 : 1);
        odori_ragdoll_reset(player->ragdoll, &player->pose);
    }
    for (int32_t i = 1; i <= steps; i++) {
        pose_first_frame(player, (float)i / (float)steps);
        odori_ragdoll_step(player->ragdoll, &player->pose);
    }
    player->step_origin = 0;
    player->step = 0;
    player->undisturbed = true;
    offer_snapshot(player);
}

// A snapshot must lie before the wanted step, so that there is a step to blend from.
void odori_rewind_physics(odori_player *player, double clock) {
    int64_t wanted = step_for(player, clock);
    bool is_behind = wanted < player->step || clock < player->step_origin;
    int64_t saved = odori_snapshots_find(&player->snapshots, wanted > 0 ? wanted - 1 : 0);
    if (saved >= 0 && (is_behind || saved > player->step)) {
        odori_snapshots_restore(&player->snapshots, odori_ragdoll_world(player->ragdoll), saved);
        player->step = saved;
    } else if (is_behind) {
        odori_restart_physics(player);
    }
}

// Poses the next steps, two at once if they are both due, and returns how many. The last of them
// is always in the player's own pose.
static int pose_steps(odori_player *player, int64_t last_step, double clock, Pose *poses[2]) {
    poses[0] = poses[1] = &player->pose;
    if (player->fetch_pose &&
        player->fetch_pose(player->fetch_context, player->step + 1, &player->pose)) {
        return 1;
    }
    int count = player->step + 2 <= last_step ? 2 : 1;
    poses[0] = count == 2 ? &player->earlier_pose : &player->pose;
    double span = clock - player->clock;
    for (int i = 0; i < count; i++) {
        double time = step_time(player, player->step + 1 + i);
        float host_share = span > 0 && time != clock
                               ? (float)fmin((time - player->clock) / span, FURTHEST_HOST_SHARE)
                               : 1;
        odori_mixer_read(&player->mixer, time, host_share, poses[i]);
    }
    solve_for_bodies(player, poses, count);
    return count;
}

static void run_steps(odori_player *player, int64_t last_step, double clock) {
    while (player->step < last_step) {
        Pose *poses[2];
        int count = pose_steps(player, last_step, clock, poses);
        for (int i = 0; i < count; i++) {
            player->earlier_time = step_time(player, player->step++);
            if (player->step == last_step) {
                odori_ragdoll_remember(player->ragdoll);
            }
            odori_ragdoll_push(player->ragdoll, poses[i], 1 / player->options.step_rate);
            odori_ragdoll_step(player->ragdoll, poses[i]);
            offer_snapshot(player);
        }
    }
}

static void simulate_until(odori_player *player, double clock) {
    Pose *pose = &player->pose;
    int64_t step = step_for(player, clock);
    step = step > player->step ? step : player->step;
    double time = step_time(player, step);
    bool on_step =
        time - clock < STEP_TOLERANCE * ODORI_FRAMES_PER_SECOND / (double)player->options.step_rate;
    clock = on_step ? time : clock;
    bool took_steps = step > player->step;
    run_steps(player, step, clock);
    player->clock = clock;
    if (!on_step || !took_steps) {
        odori_pose_for_bodies(player, clock);
    }
    player->blend =
        on_step ? 1 : (float)((clock - player->earlier_time) / (time - player->earlier_time));
    odori_ragdoll_move_bones(player->ragdoll, pose, player->blend, !has_after_pass(player));
    if (has_after_pass(player)) {
        odori_pose_solve(pose, AFTER_PHYSICS);
        odori_ragdoll_move_bones(player->ragdoll, pose, player->blend, false);
    }
}

void odori_play_until(odori_player *player, double clock) {
    if (player->ragdoll) {
        simulate_until(player, clock);
    } else {
        player->clock = clock;
        odori_mixer_read(&player->mixer, clock, 1, &player->pose);
        odori_pose_solve(&player->pose, BEFORE_PHYSICS);
        odori_pose_solve(&player->pose, AFTER_PHYSICS);
        odori_pose_update_world(&player->pose);
    }
    odori_mixer_settle(&player->mixer);
}
