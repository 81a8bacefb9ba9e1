// A motion as plain records: the file's own values, in MMD space.
//
// In a loaded motion keys are grouped into tracks and sorted by frame. Of two keys on one frame
// the later in the file is kept, as in MMD. Every track has a key and every float is finite.
#ifndef ODORI_MOTION_H
#define ODORI_MOTION_H

#include <odori/model.h>

// The handles of a cubic Bézier from (0, 0) to (127, 127). It eases the way *into* its key.
typedef struct odori_curve {
    uint8_t x1, y1, x2, y2;
} odori_curve;

#define ODORI_LINEAR_CURVE_INIT                                                                    \
    { 20, 20, 107, 107 }

typedef struct odori_bone_key {
    uint32_t frame;
    odori_vec3 translation; // from the rest position, along the parent's axes
    odori_quat rotation;    // not always of unit length
    odori_curve curves[4];  // X, Y, Z, rotation
    bool physics_off;       // the bone's bodies follow the keys until the next key
} odori_bone_key;

typedef struct odori_morph_key {
    uint32_t frame;
    float weight;
} odori_morph_key;

// For an IK chain, or for the model's visibility.
typedef struct odori_switch_key {
    uint32_t frame;
    bool on;
} odori_switch_key;

typedef struct odori_camera_key {
    uint32_t frame;
    float distance; // negative puts the eye in front of the target
    odori_vec3 target;
    odori_vec3 angles;     // radians
    odori_curve curves[6]; // target X, Y, Z, angles, distance, field of view
    uint32_t fov;          // vertical, in degrees
    bool orthographic;
} odori_camera_key;

typedef struct odori_light_key {
    uint32_t frame;
    odori_vec3 color;
    odori_vec3 direction; // in which the light travels
} odori_light_key;

typedef struct odori_shadow_key {
    uint32_t frame;
    int32_t mode;   // 0 off, 1 or 2
    float distance; // MMD displays 10000 - 100000 * distance
} odori_shadow_key;

typedef struct odori_track {
    const char *name; // UTF-8, less any half character at the end
    // The bytes in a VMD's name field, which cuts names at 15 (IK switches: 20). They are matched
    // and written back as they are. NULL where the name did not come from such a field.
    const char *stored_name;
    int32_t key_count;
    union {
        void *any;
        odori_bone_key *bone;
        odori_morph_key *morph;
        odori_switch_key *ik;
    } keys;
} odori_track;

typedef struct odori_tracks {
    int32_t count;
    int32_t key_count; // over all the tracks
    odori_track *items;
} odori_tracks;

typedef struct odori_motion {
    odori_file_kind file_kind;
    const char *model_name;        // of the model that it was made for
    const char *stored_model_name; // like a track's stored_name
    uint32_t last_frame;           // of any key

    odori_tracks bones, morphs, iks;

    int32_t camera_key_count, light_key_count, shadow_key_count, visibility_key_count;
    odori_camera_key *camera_keys;
    odori_light_key *light_keys;
    odori_shadow_key *shadow_keys;
    odori_switch_key *visibility_keys;
} odori_motion;

// Reads a VMD motion, or a VPD pose as keys on frame 0. The result does not point into `data`.
ODORI_API odori_motion *odori_motion_load(const void *data, size_t size,
                                          const odori_load_options *options, odori_error *error);
ODORI_API odori_motion *odori_motion_load_file(const char *path, const odori_load_options *options,
                                               odori_error *error);
ODORI_API void odori_motion_free(odori_motion *motion);

// Makes one motion of several. For each track, and for the camera, light, shadow and visibility,
// the last motion that has it wins. The result does not point into the inputs.
ODORI_API odori_motion *odori_motion_merge(const odori_motion *const *motions, int32_t count,
                                           const odori_host *host, odori_error *error);

typedef struct odori_vmd_options {
    const odori_host *host;
    // Repeat two curve bytes where the physics switch belongs, for readers such as three.js r171
    // that look for them there. The switch is lost.
    bool threejs_curves;
} odori_vmd_options;

// The records may also be the caller's own, with keys sorted by frame.
ODORI_API bool odori_motion_write_vmd(const odori_motion *motion, odori_sink sink,
                                      const odori_vmd_options *options, odori_error *error);

// Writes the first key of each bone and morph track as a VPD pose.
ODORI_API bool odori_motion_write_vpd(const odori_motion *motion, odori_sink sink,
                                      const odori_host *host, odori_error *error);

#endif
