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
    // Keep the physics' state every this many frames of the motion, about 250 bytes a body each
    // time, so that seeking only has to simulate from the nearest. 0 keeps none.
    int32_t snapshot_frames;
} odori_player_options;

// The player starts on frame 0. `binding` may be NULL for a model at rest. The model and the
// binding must outlive the player.
ODORI_API odori_player *odori_player_create(const odori_model *model, const odori_binding *binding,
                                            const odori_player_options *options,
                                            odori_error *error);
ODORI_API void odori_player_free(odori_player *player);

// Plays on by any time; 0 only poses again, after a change. Physics keeps its fixed step and is
// interpolated between steps, so the pose at a given time does not depend on the display's rate.
ODORI_API void odori_player_advance(odori_player *player, double seconds);

// Goes to a frame, which may be fractional, and gives the same pose as playing up to it. With
// physics that means simulating the steps on the way: from the nearest snapshot, or else from the
// start if the frame is an earlier one. Frames past ODORI_MAX_CLIP_FRAMES are then refused.
ODORI_API bool odori_player_seek(odori_player *player, double frame, odori_error *error);

// When looping, it counts on past the motion's end.
ODORI_API double odori_player_frame(const odori_player *player);

// The arrays below follow the model's lists, and last until the player next changes.

// Bones in the world, which is the model's own space until the root is moved. Every bone is
// unrotated at rest.
ODORI_API const odori_transform *odori_player_world(odori_player *player);

// Bones relative to their parents.
ODORI_API const odori_transform *odori_player_local(odori_player *player);

// Morph weights, with group and flip morphs already passed on to their children.
ODORI_API const float *odori_player_morphs(const odori_player *player);

// Rigid bodies in the world. Without physics they sit on their bones.
ODORI_API const odori_transform *odori_player_bodies(odori_player *player);

// The motion's switch for showing the model.
ODORI_API bool odori_player_visible(const odori_player *player);

// Live control. Values are in the player's space. A change shows from the next advance or seek on,
// and lasts until it is changed again. A call with an index out of range or a value that is not
// finite returns false and changes nothing.

typedef enum odori_override {
    ODORI_OVERRIDE_NONE, // back to the motion's own keys
    ODORI_OVERRIDE_REPLACE,
    ODORI_OVERRIDE_ADD, // on top of the keys; a rotation acts after the keyed one
} odori_override;

// `motion` is like a key: a rotation and an offset from rest, along the parent's axes. Append, IK
// and physics then act on the result.
ODORI_API bool odori_player_set_bone(odori_player *player, int32_t bone, odori_override mode,
                                     odori_transform motion);
ODORI_API bool odori_player_set_morph(odori_player *player, int32_t morph, odori_override mode,
                                      float weight);

typedef enum odori_ik_switch { ODORI_IK_AS_KEYED, ODORI_IK_ON, ODORI_IK_OFF } odori_ik_switch;

// ODORI_NONE as the bone means every chain.
ODORI_API bool odori_player_set_ik(odori_player *player, int32_t bone, odori_ik_switch value);

// Starts another motion of the same model on `frame`, and blends to it over `seconds` while both
// play. The physics carries on. A NULL binding means the rest pose. Seeking ends the blend.
ODORI_API bool odori_player_fade_to(odori_player *player, const odori_binding *binding,
                                    double frame, double seconds);

// Takes every bone's transform relative to its parent from the host's own animation, in place of
// the keys, leaving only append, IK and physics to solve. The array is copied. NULL ends that.
ODORI_API bool odori_player_set_local(odori_player *player, const odori_transform *local);

// Moves the whole model. It travels there during the next advance, and hair and cloth trail
// behind; with `teleport` they come along undisturbed.
ODORI_API bool odori_player_set_root(odori_player *player, odori_transform root, bool teleport);

// Gives every bone a new rest position in the model's space, as after changing its proportions.
// Bodies and joints go with their bones. NULL restores the model's own.
ODORI_API bool odori_player_set_rest(odori_player *player, const odori_vec3 *positions);

// An acceleration. MMD's is 98 of its units, or 7.84 metres, a second squared, downwards.
ODORI_API bool odori_player_set_gravity(odori_player *player, odori_vec3 gravity);

// The level plane that hair lands on. It starts on, at height 0.
ODORI_API bool odori_player_set_ground(odori_player *player, bool on, float height);

ODORI_API bool odori_player_set_step_rate(odori_player *player, float steps_per_second);

#endif
