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
        odori_fail(job, ODORI_ERROR_ARGUMENT, "there is no space number %d", (int)space);
    }
    return (Space){{1, 1, 1}, {1, 1, 1}, .scale = 1};
}
