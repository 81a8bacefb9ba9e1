// Folds a posed model into the normalised skeleton.
//
// Each joint turns as its source bone does in model space, which takes in every bone between. What
// that misses is translation: MMD's upper and lower body pivot about different points, and keys may
// move any bone. Small turns of the spine and the limbs make up for it.
#include "asset/humanoid_bones.h"
#include "asset/humanoid_pose.h"
#include "base/vector.h"

// A straight limb would have to bend far to get a little shorter. Within about this many radians
// of straight, the correction fades out instead.
#define STRAIGHT_WITHIN 0.2f

typedef struct Figure {
    const odori_humanoid *humanoid;
    const Transform *world;
    Vec3 hips;
    Quat turns[ODORI_HUMANOID_BONE_COUNT]; // from the T-pose, in model space
} Figure;

static Vec3 target_of(const Figure *figure, int32_t slot) {
    return figure->world[figure->humanoid->bones[slot]].position;
}

// From a joint to one below it, as now turned.
static Vec3 span(const Figure *figure, int32_t upper, int32_t lower) {
    const odori_humanoid_joint *joints = figure->humanoid->joints;
    Vec3 sum = {0};
    for (; lower != upper; lower = joints[lower].parent) {
        int32_t parent = joints[lower].parent;
        Vec3 offset = vec3_sub(joints[lower].position, joints[parent].position);
        sum = vec3_add(sum, quat_rotate(figure->turns[parent], offset));
    }
    return sum;
}

static Vec3 wanted_span(const Figure *figure, int32_t upper, int32_t lower) {
    Vec3 start = vec3_add(figure->hips, span(figure, ODORI_HUMANOID_HIPS, upper));
    return vec3_sub(target_of(figure, lower), start);
}

// Swings the joints from `upper` down to just above `lower`, so that they point at its target.
static void aim(Figure *figure, int32_t upper, int32_t lower) {
    Vec3 now = vec3_normalize_or(span(figure, upper, lower), (Vec3){0});
    Vec3 wanted = vec3_normalize_or(wanted_span(figure, upper, lower), now);
    Quat swing = odori_shortest_arc(now, wanted);
    while (lower != upper) {
        lower = figure->humanoid->joints[lower].parent;
        figure->turns[lower] = quat_mul(swing, figure->turns[lower]);
    }
}

// A limb is three slots in a row. Damped Newton steps bend its middle to the wanted reach.
static void fit_limb(Figure *figure, int32_t upper) {
    float wanted = vec3_length(wanted_span(figure, upper, upper + 2));
    for (int step = 0; step < 3; step++) {
        Vec3 first = span(figure, upper, upper + 1);
        Vec3 second = span(figure, upper + 1, upper + 2);
        float reach = vec3_length(vec3_add(first, second));
        float lengths = vec3_length(first) * vec3_length(second);
        if (!(lengths > 1e-12f && lengths < 1e18f)) {
            break;
        }
        Vec3 hinge = vec3_scale(vec3_cross(first, second), 1 / lengths);
        float sine = vec3_length(hinge);
        float excess = (reach * reach - wanted * wanted) / (2 * lengths);
        float angle = excess * sine / (sine * sine + STRAIGHT_WITHIN * STRAIGHT_WITHIN);
        Quat bend = quat_about(vec3_normalize_or(hinge, (Vec3){1, 0, 0}),
                               clamp_float(angle, -STRAIGHT_WITHIN, STRAIGHT_WITHIN));
        figure->turns[upper + 1] = quat_mul(bend, figure->turns[upper + 1]);
    }
    aim(figure, upper, upper + 2);
}

static void fit(Figure *figure) {
    enum { LEFT = ODORI_HUMANOID_LEFT_UPPER_LEG, RIGHT = ODORI_HUMANOID_RIGHT_UPPER_LEG };
    // The thighs place the hips, so that planted feet need no correction.
    figure->hips = vec3_lerp(
        vec3_sub(target_of(figure, LEFT), span(figure, ODORI_HUMANOID_HIPS, LEFT)),
        vec3_sub(target_of(figure, RIGHT), span(figure, ODORI_HUMANOID_HIPS, RIGHT)), 0.5f);
    aim(figure, ODORI_HUMANOID_SPINE, ODORI_HUMANOID_HEAD);
    for (int32_t side = 0; side <= HUMANOID_SIDE_COUNT; side += HUMANOID_SIDE_COUNT) {
        fit_limb(figure, side + ODORI_HUMANOID_LEFT_UPPER_LEG);
        fit_limb(figure, side + ODORI_HUMANOID_LEFT_UPPER_ARM);
    }
}

void odori_humanoid_retarget(const odori_humanoid *humanoid, const odori_transform *world,
                             odori_humanoid_pose *pose) {
    const odori_humanoid_joint *joints = humanoid->joints;
    Figure figure = {.humanoid = humanoid, .world = world};
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        figure.turns[slot] =
            joints[slot].source == ODORI_NONE
                ? QUAT_IDENTITY
                : quat_mul(world[joints[slot].source].rotation, quat_inverse(joints[slot].t_turn));
    }
    if (humanoid->complete) {
        fit(&figure);
    }
    pose->hips_position = figure.hips;
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        Quat above =
            joints[slot].parent == ODORI_NONE ? QUAT_IDENTITY : figure.turns[joints[slot].parent];
        pose->rotations[slot] = quat_normalize(quat_mul(quat_inverse(above), figure.turns[slot]));
    }
}
