// The camera's rig and the light, placed as on their first keys.
#include "export/gltf.h"

#include <stdlib.h>

// Metres. MMD's own planes are 8 cm and 8 km away.
#define NEAR_PLANE 0.05
#define FAR_PLANE 2000.0
#define ASPECT_RATIO (16.0 / 9)

Quat odori_light_rotation(Vec3 direction) {
    Vec3 forward = vec3_along(2, -1);
    Quat turn = quat_of(vec3_cross(forward, direction), 1 + vec3_dot(forward, direction));
    return turn.w > 1e-6f ? quat_normalize(turn) : (Quat){0, 1, 0, 0};
}

static int compare_floats(const void *left, const void *right) {
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

// For importers that cannot animate it, the middle value is the least wrong.
static float typical_fov(Document *document, const odori_channel *fov) {
    float *sorted = COPY(document->arena, float, fov->values, fov->key_count);
    if (!sorted) {
        return 1;
    }
    qsort(sorted, (size_t)fov->key_count, sizeof *sorted, compare_floats);
    return sorted[fov->key_count / 2];
}

static void read_first_key(const Gltf *gltf, odori_channel_kind kind, void *values) {
    const odori_channel *channel = odori_first_channel(gltf, kind, 0);
    if (channel) {
        memcpy(values, channel->values, sizeof(float) * (size_t)channel->width);
    }
}

// The spare node carries a copy of the field of view, in radians along its X.
static void add_camera(Gltf *gltf, const odori_channel *fov) {
    Document *document = gltf->document;
    Transform root = TRANSFORM_IDENTITY, eye = TRANSFORM_IDENTITY, spare = TRANSFORM_IDENTITY;
    read_first_key(gltf, ODORI_CHANNEL_CAMERA_POSITION, &root.position);
    read_first_key(gltf, ODORI_CHANNEL_CAMERA_ROTATION, &root.rotation);
    read_first_key(gltf, ODORI_CHANNEL_CAMERA_Z, &eye.position.z);
    spare.position.x = fov->values[0];
    gltf->camera_root = odori_add_node(document, "CameraTarget", root);
    gltf->camera_eye = odori_add_node(document, "Camera", eye);
    gltf->camera_fov = odori_add_node(document, "CameraFov", spare);
    odori_attach_node(document, ODORI_NONE, gltf->camera_root);
    odori_attach_node(document, gltf->camera_root, gltf->camera_eye);
    odori_attach_node(document, ODORI_NONE, gltf->camera_fov);
    int32_t camera = odori_add_item(
        document, "cameras",
        json_pack("{sssss{sfsfsfsf}}", "name", "Camera", "type", "perspective", "perspective",
                  "aspectRatio", ASPECT_RATIO, "yfov", (double)typical_fov(document, fov), "znear",
                  NEAR_PLANE, "zfar", FAR_PLANE));
    SET(document, odori_item(document, "nodes", gltf->camera_eye), "camera", json_integer(camera));
}

// The intensity is the one at which MMD's default light shows a white surface that faces it as
// white.
static void add_light(Gltf *gltf) {
    Document *document = gltf->document;
    Vec3 direction = vec3_along(1, -1);
    odori_vec4 color = {0};
    read_first_key(gltf, ODORI_CHANNEL_LIGHT_DIRECTION, &direction);
    read_first_key(gltf, ODORI_CHANNEL_LIGHT_COLOR, &color);
    color = odori_linear_color(color);
    float usual = odori_linear_color((odori_vec4){.x = odori_motion_light(NULL, 0).color.x}).x;
    PUSH(
        document,
        ARRAY(document, odori_extension(document, document->root, "KHR_lights_punctual"), "lights"),
        json_pack("{sssssosf}", "name", "Light", "type", "directional", "color",
                  odori_json_floats(&color, 3), "intensity", (double)(PI / usual)));
    gltf->light =
        odori_add_node(document, "Light", (Transform){.rotation = odori_light_rotation(direction)});
    odori_attach_node(document, ODORI_NONE, gltf->light);
    SET(document,
        odori_extension(document, odori_item(document, "nodes", gltf->light),
                        "KHR_lights_punctual"),
        "light", json_integer(0));
}

void odori_add_camera_and_light(Gltf *gltf) {
    gltf->camera_root = gltf->light = ODORI_NONE;
    const odori_channel *fov = odori_first_channel(gltf, ODORI_CHANNEL_CAMERA_FOV, 0);
    if (fov) {
        add_camera(gltf, fov);
    }
    if (odori_first_channel(gltf, ODORI_CHANNEL_LIGHT_COLOR, 0)) {
        add_light(gltf);
    }
}
