// One model in motion: keys, morphs, append, IK and physics, as MMD computes them.
//
// A player belongs to one thread at a time. Any number may share a model and a binding. Nothing
// but odori_player_create() allocates.
#ifndef ODORI_PLAYER_H
#define ODORI_PLAYER_H

#include <odori/binding.h>

typedef struct odori_player odori_player;

typedef enum odori_start {
    // Bodies settle while the pose blends from rest into frame 0, so hair already hangs there.
    ODORI_START_WARM,
    // Bodies are put on their bones in the pose of frame 0, as MMD does when play is pressed.
    ODORI_START_RESET,
    // Bodies stay in the bind pose, wherever frame 0 puts the bones.
    ODORI_START_COLD,
} odori_start;

typedef struct odori_player_options {
    const odori_host *host;
    odori_space space; // of everything that the player gives back
    bool no_physics;
    bool no_ik;
    bool loop; // the motion starts again after its last frame; the physics carries on
    odori_start start;
    float warm_up_seconds; // for ODORI_START_WARM; 0 means 5
    float step_rate;       // physics steps a second; 0 means MMD's 60
    int32_t simd_lanes;    // 4, 8 or 16; 0 chooses. Results do not depend on it.
} odori_player_options;

// The player starts on frame 0. `binding` may be NULL for a model at rest. The model and the
// binding must outlive the player.
ODORI_API odori_player *odori_player_create(const odori_model *model, const odori_binding *binding,
                                            const odori_player_options *options,
                                            odori_error *error);
ODORI_API void odori_player_free(odori_player *player);

// Plays on by any time. Physics keeps its fixed step and is interpolated between steps, so the
// pose at a given time does not depend on how the player got there.
ODORI_API void odori_player_advance(odori_player *player, double seconds);

// Goes to a frame, which may be fractional, and gives the same pose as playing up to it. With
// physics that means simulating every step on the way, from the start if the frame is an earlier
// one; frames past ODORI_MAX_CLIP_FRAMES are then refused.
ODORI_API bool odori_player_seek(odori_player *player, double frame, odori_error *error);

ODORI_API double odori_player_frame(const odori_player *player);

// The arrays below follow the model's lists, and last until the player next changes.

// Bones in model space. Every bone is unrotated at rest.
ODORI_API const odori_transform *odori_player_world(odori_player *player);

// Bones relative to their parents.
ODORI_API const odori_transform *odori_player_local(odori_player *player);

// Morph weights, with group and flip morphs already passed on to their children.
ODORI_API const float *odori_player_morphs(const odori_player *player);

// Rigid bodies in model space. Without physics they sit on their bones.
ODORI_API const odori_transform *odori_player_bodies(odori_player *player);

// The motion's switch for showing the model.
ODORI_API bool odori_player_visible(const odori_player *player);

#endif
