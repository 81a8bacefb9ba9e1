// The parts of a motion that need no model: the camera and the light.
#ifndef ODORI_SCENE_H
#define ODORI_SCENE_H

#include <odori/motion.h>

// MMD's own values; see odori_camera_key.
typedef struct odori_camera {
    float distance;
    odori_vec3 target;
    odori_vec3 angles;
    float fov;
    bool orthographic;
} odori_camera;

typedef struct odori_light {
    odori_vec3 color;
    odori_vec3 direction;
} odori_light;

// `frame` may be fractional. Without keys, or with a NULL motion, these give MMD's defaults.
ODORI_API odori_camera odori_motion_camera(const odori_motion *motion, double frame);
ODORI_API odori_light odori_motion_light(const odori_motion *motion, double frame);

// The camera as two nodes in a host's space: a root on the target, and a child that is the eye.
// The eye looks along its +Z in MMD's and Unity's space, and along its -Z in glTF's.
typedef struct odori_camera_rig {
    odori_transform root;
    float eye_z; // the child's position; it is not rotated
    float fov;   // vertical, in radians
    bool orthographic;
} odori_camera_rig;

ODORI_API odori_camera_rig odori_camera_to_rig(odori_camera camera, odori_space space);

#endif
