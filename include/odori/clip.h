// Motion as curves over time, in the host's space, for engines that play keys of their own.
#ifndef ODORI_CLIP_H
#define ODORI_CLIP_H

#include <odori/player.h>
#include <odori/scene.h>

// What a channel drives, and the floats in each of its keys.
typedef enum odori_channel_kind {
    ODORI_CHANNEL_POSITION,            // 3: a bone's, relative to its parent
    ODORI_CHANNEL_ROTATION,            // 4: a bone's, each key on the shorter arc from the last
    ODORI_CHANNEL_ANGLES,              // 3: a bone's, in radians, Z acting first, then X, then Y
    ODORI_CHANNEL_IK_ON,               // 1: an IK bone's, 0 or 1
    ODORI_CHANNEL_WEIGHT,              // 1: a morph's, with groups and flips already added in
    ODORI_CHANNEL_COLOR,               // 4: a material's, as odori_material_plan's `color`
    ODORI_CHANNEL_UV_OFFSET,           // 2: a material's, from morphs that shift all its UVs alike
    ODORI_CHANNEL_VISIBLE,             // 1: the model's, 0 or 1
    ODORI_CHANNEL_CAMERA_POSITION,     // 3: this and the next four are as in odori_camera_rig
    ODORI_CHANNEL_CAMERA_ROTATION,     // 4
    ODORI_CHANNEL_CAMERA_Z,            // 1
    ODORI_CHANNEL_CAMERA_FOV,          // 1
    ODORI_CHANNEL_CAMERA_ORTHOGRAPHIC, // 1
    ODORI_CHANNEL_LIGHT_DIRECTION,     // 3: in which it travels, of unit length
    ODORI_CHANNEL_LIGHT_COLOR,         // 3: as displayed
    ODORI_CHANNEL_KIND_COUNT
} odori_channel_kind;

typedef enum odori_interpolation {
    ODORI_INTERPOLATE_LINEAR, // spherical for rotations
    ODORI_INTERPOLATE_STEP,
    ODORI_INTERPOLATE_BEZIER,
} odori_interpolation;

// As in Unity's Keyframe: slopes are per second, and weights are shares of the span's time.
typedef struct odori_tangents {
    float in_slope, in_weight, out_slope, out_weight;
} odori_tangents;

typedef struct odori_channel {
    odori_channel_kind kind;
    int32_t target; // the bone, morph or material; else 0
    odori_interpolation interpolation;
    int32_t width, key_count;
    float *times;             // seconds, rising from 0; channels may share the array
    float *values;            // `width` for each key
    odori_tangents *tangents; // one for each value, if Bézier
} odori_channel;

// A channel that never leaves the rest pose is left out, and a constant one has one key.
typedef struct odori_clip {
    odori_space space;
    float fps;
    float duration; // seconds
    int32_t channel_count;
    odori_channel *channels; // by kind, then target
} odori_clip;

typedef struct odori_clip_options {
    odori_player_options player; // also gives the host and the space
    float fps;                   // keys a second; 0 means 30. The speed stays the same.
    double first_frame;          // becomes time 0
    double last_frame;           // 0 means the motion's last
    // Drop keys while no bone strays further than this from where all keys would put it.
    float reduce_millimetres;
    bool loop; // make the physics at the end meet the start
} odori_clip_options;

// Every bone with append, IK and physics applied, one key a frame; also morphs, materials and
// visibility.
ODORI_API odori_clip *odori_clip_bake(const odori_binding *binding,
                                      const odori_clip_options *options, odori_error *error);

// The motion's own keys, as Bézier positions and angles, with IK switches: for hosts that solve
// append, IK and physics live. Takes only the host and the space from the options.
ODORI_API odori_clip *odori_clip_sparse(const odori_binding *binding,
                                        const odori_clip_options *options, odori_error *error);

// The camera and the light, if the motion has keys for them, one key a frame. A cut gets an extra
// key that holds the old view until just before it.
ODORI_API odori_clip *odori_clip_scene(const odori_motion *motion,
                                       const odori_clip_options *options, odori_error *error);

ODORI_API void odori_clip_free(odori_clip *clip);

// Writes `width` floats. The ends hold.
ODORI_API void odori_channel_sample(const odori_channel *channel, float seconds, float *values);

// A motion that gives the same pose on every whole frame with nothing left to solve: bones that
// IK or physics move get a key on each frame, their physics is switched off, and so is every IK
// chain. All other tracks stay as they are. Release it with odori_motion_free().
ODORI_API odori_motion *odori_motion_bake(const odori_binding *binding,
                                          const odori_player_options *options, odori_error *error);

// The bone and morph values on one frame, as keys on frame 0: what a VPD holds. With a model,
// which may be NULL, names that VMD cut short are made whole again.
ODORI_API odori_motion *odori_motion_snapshot(const odori_motion *motion, const odori_model *model,
                                              double frame, const odori_host *host,
                                              odori_error *error);

#endif
