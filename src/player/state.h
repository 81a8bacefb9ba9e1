// What a player holds. Times are frames on its own clock, which starts at 0 and, unless the host
// fades to another motion, is also the motion's frame.
#ifndef ODORI_PLAYER_STATE_H
#define ODORI_PLAYER_STATE_H

#include "base/space.h"
#include "player/mixer.h"
#include "player/ragdoll.h"
#include "player/snapshots.h"

struct odori_player {
    odori_player_options options; // with defaults filled in
    Space space;
    Rig rig;
    Pose pose;
    Pose earlier_pose; // for the first of two steps that are posed at once
    Mixer mixer;
    double clock;

    Ragdoll *ragdoll; // NULL if nothing is simulated
    // The physics is on the clock, or at the first step after it.
    double step_origin; // the time of step 0, which moves when the rate changes
    int64_t step;
    double earlier_time; // of the step before
    float blend;         // where the clock is between the two
    Snapshots snapshots;
    bool undisturbed; // the host has changed nothing since the physics started

    // If set, it may put odori_pose_for_bodies()'s result for a step in `pose`, and says if it did.
    bool (*fetch_pose)(void *context, int64_t step, Pose *pose);
    void *fetch_context;

    Transform *saved_motion;
    Transform *host_world, *host_local, *host_bodies;
};

// When a step happens.
INLINE double step_time(const odori_player *player, int64_t step) {
    return player->step_origin +
           (double)step * ODORI_FRAMES_PER_SECOND / (double)player->options.step_rate;
}

// Of a step. A time this close to a step is on it, so that adding 1/60 s again and again does not
// drift between steps.
#define STEP_TOLERANCE 1e-4

// The step on `clock`, or the first after it.
INLINE int64_t step_for(const odori_player *player, double clock) {
    double steps =
        (clock - player->step_origin) * (double)player->options.step_rate / ODORI_FRAMES_PER_SECOND;
    return (int64_t)ceil(steps - STEP_TOLERANCE);
}

// Poses the model at that time as the bodies see it. The physics plays no part in that.
void odori_pose_for_bodies(odori_player *player, double time);

// Puts the physics at time 0, as the options ask.
void odori_restart_physics(odori_player *player);

// Moves the clock on, never back past the last step but one, and poses the model there.
void odori_play_until(odori_player *player, double clock);

// Takes the physics to the best place from which to play until `clock`.
void odori_rewind_physics(odori_player *player, double clock);

#endif
