#include "base/space.h"

#define METRES_PER_UNIT 0.08f

Space odori_space_of(Job *job, odori_space space) {
    switch (space) {
    case ODORI_SPACE_MMD:
        break;
    case ODORI_SPACE_UNITY: // a half turn about Y
        return (Space){{-1, 1, -1}, {-1, 1, -1}, METRES_PER_UNIT, .v_from_foot = true};
    case ODORI_SPACE_GLTF: // a mirror in Z
        return (Space){{1, 1, -1}, {-1, -1, 1}, METRES_PER_UNIT, .mirrored = true};
    default:
        if (job) {
            odori_fail(job, ODORI_ERROR_ARGUMENT, "there is no space number %d", (int)space);
        }
    }
    return (Space){{1, 1, 1}, {1, 1, 1}, .scale = 1};
}

static void convert_limits(Vec3 signs, float scale, Vec3 *min, Vec3 *max) {
    Vec3 low = vec3_scale(vec3_flip(*min, signs), scale);
    Vec3 high = vec3_scale(vec3_flip(*max, signs), scale);
    *min = (Vec3){signs.x > 0 ? low.x : high.x, signs.y > 0 ? low.y : high.y,
                  signs.z > 0 ? low.z : high.z};
    *max = (Vec3){signs.x > 0 ? high.x : low.x, signs.y > 0 ? high.y : low.y,
                  signs.z > 0 ? high.z : low.z};
}

void odori_space_linear_limits(const Space *space, Vec3 *min, Vec3 *max) {
    convert_limits(space->flip, space->scale, min, max);
}

void odori_space_angular_limits(const Space *space, Vec3 *min, Vec3 *max) {
    convert_limits(space->turn_flip, 1, min, max);
}

float odori_space_millimetres(const Space *space, float millimetres) {
    return millimetres / 1000 / METRES_PER_UNIT * space->scale;
}
