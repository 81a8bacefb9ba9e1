// Cyclic coordinate descent, step for step as MMD does it.
//
// MMD works in model space and recomputes the chain's matrices after every turn. Here each link
// sees the goal and the effector along its parent's axes, which gives the same turns and makes a
// loop cost time in proportion to the chain's length.
#include "pose/pose.h"

#define CONVERGED 1e-7f        // squared distance between the unit vectors to effector and goal
#define MIDDLE_LIMIT 1.535889f // 88 degrees, which keeps the Euler angles from locking
#define TINY 1e-30f            // a squared length that has no direction

// In the first half of the loops an angle past a bound bounces off it. That is what bends a knee
// that starts the wrong way.
static float limit_angle(float angle, float min, float max, bool early) {
    if (angle >= min && angle <= max) {
        return angle;
    }
    float bound = angle < min ? min : max;
    float reflected = 2 * bound - angle;
    return early && reflected >= min && reflected <= max ? reflected : bound;
}

// The turn about a hinge by atan2(sine, cosine), within the link's limits. Inside them, as a knee
// mostly is, the half angle follows from the two directly, and the CPU need not wait for the
// angle itself.
INLINE Quat limit_hinge(const IkLink *link, float sine, float cosine, bool early) {
    int axis = link->hinge_axis;
    float angle = arc_tan2(sine, cosine);
    if (angle >= link->min[axis] && angle <= link->max[axis] && fabsf(angle) < 3) {
        float radius = sqrtf(sine * sine + cosine * cosine);
        float run = radius + cosine;
        float squared = sine * sine + run * run;
        if (squared > 1e-12f) {
            float scale = 1 / sqrtf(squared);
            return quat_of(vec3_along(axis, sine * scale), run * scale);
        }
    }
    return quat_about(vec3_along(axis, 1),
                      limit_angle(angle, link->min[axis], link->max[axis], early));
}

// With axes i, j, k from outermost to innermost, the rotation is R = Ri Rj Rk. All three orders
// are odd permutations of X, Y, Z, so one set of formulas serves.
static Quat limit_rotation(const IkLink *link, Quat rotation, bool early) {
    static const int axes_of_order[3][3] = {{1, 0, 2}, {2, 1, 0}, {0, 2, 1}};
    const int *axes = axes_of_order[link->order];
    float parts[3] = {rotation.x, rotation.y, rotation.z};
    float i = parts[axes[0]], j = parts[axes[1]], k = parts[axes[2]], w = rotation.w;
    float outer[2] = {2 * (j * k + w * i), 1 - 2 * (i * i + j * j)};
    float inner[2] = {2 * (i * j + w * k), 1 - 2 * (j * j + k * k)};
    if (link->hinge_axis == axes[2]) { // knees
        return limit_hinge(link, inner[0], inner[1], early);
    }
    float middle = 2 * (w * j - i * k);
    Wide found = wide_atan2((Wide){outer[0], middle, inner[0]},
                            (Wide){outer[1], sqrtf(max_float(1 - middle * middle, 0)), inner[1]});
    found[1] = clamp_float(found[1], -MIDDLE_LIMIT, MIDDLE_LIMIT);
    for (int n = 0; n < 3; n++) {
        found[n] = limit_angle(found[n], link->min[axes[n]], link->max[axes[n]], early);
    }
    WideSinCos half = wide_sincos(found * 0.5f);
    Quat result = quat_of(vec3_along(axes[0], half.sin[0]), half.cos[0]);
    for (int n = 1; n < 3; n++) {
        result = quat_mul(result, quat_of(vec3_along(axes[n], half.sin[n]), half.cos[n]));
    }
    return result;
}

// The link's turn from one unit vector towards another. Returns false if it has no axis.
static bool find_turn(const IkLink *link, Vec3 from, Vec3 to, bool early, Quat *turn) {
    Vec3 normal = vec3_cross(from, to);
    float normal_squared = vec3_dot(normal, normal);
    if (normal_squared < TINY) {
        return false;
    }
    SinCos half = {0.5f * vec3_length(vec3_sub(from, to)), 0.5f * vec3_length(vec3_add(from, to))};
    Vec3 axis;
    if (link->hinge_axis != ODORI_NONE && early) {
        axis = vec3_along(link->hinge_axis, vec3_at(normal, link->hinge_axis) < 0 ? -1 : 1);
    } else {
        axis = vec3_scale(normal, 1 / sqrtf(normal_squared));
        if (!vec3_is_zero(link->fixed_axis)) {
            float angle = 2 * arc_tan2(half.sin, half.cos) * vec3_dot(axis, link->fixed_axis);
            *turn =
                quat_about(link->fixed_axis, clamp_float(angle, -link->max_angle, link->max_angle));
            return true;
        }
    }
    if (half.sin > link->half_max_angle.sin) {
        half = link->half_max_angle;
    }
    *turn = quat_of(vec3_scale(axis, half.sin), half.cos);
    return true;
}

static void run_loops(const IkChain *chain, IkNode *nodes) {
    int32_t goal_known = chain->node_count - 1; // nodes from here up have a current `goal`
    int32_t effector_known = 0;                 // and from here down, a current `effector`
    for (int32_t loop = 0; loop < chain->loops; loop++) {
        bool early = loop < chain->loops / 2;
        for (int32_t i = 0; i < chain->link_count; i++) {
            const IkLink *link = &chain->links[i];
            for (; goal_known > link->node; goal_known--) {
                IkNode *above = &nodes[goal_known];
                above[-1].goal =
                    vec3_sub(quat_unrotate(above->rotation, above->goal), above[-1].position);
            }
            for (; effector_known < link->node; effector_known++) {
                IkNode *below = &nodes[effector_known];
                below[1].effector =
                    vec3_add(below->position, quat_rotate(below->rotation, below->effector));
            }
            IkNode *node = &nodes[link->node];
            float effector_squared = vec3_dot(node->effector, node->effector);
            float goal_squared = vec3_dot(node->goal, node->goal);
            if (effector_squared < TINY || goal_squared < TINY) {
                continue;
            }
            Vec3 from = vec3_scale(quat_rotate(node->rotation, node->effector),
                                   1 / sqrtf(effector_squared));
            Vec3 to = vec3_scale(node->goal, 1 / sqrtf(goal_squared));
            Vec3 miss = vec3_sub(from, to);
            if (vec3_dot(miss, miss) < CONVERGED) {
                return;
            }
            Quat turn;
            if (!find_turn(link, from, to, early, &turn)) {
                continue;
            }
            Quat turned = quat_mul(turn, node->rotation);
            // One Newton step keeps the length at 1, which `from` relies on.
            node->rotation = link->limited
                                 ? limit_rotation(link, turned, early)
                                 : quat_scale(turned, 1.5f - 0.5f * quat_dot(turned, turned));
            goal_known = effector_known = link->node;
        }
    }
}

void odori_solve_ik(Pose *pose, const IkChain *chain) {
    IkNode *nodes = pose->ik_nodes;
    for (int32_t i = 0; i < chain->node_count; i++) {
        Transform local = pose_local(pose, chain->nodes[i]);
        nodes[i].rotation = local.rotation;
        nodes[i].position = local.position;
    }
    int32_t top = chain->node_count - 1;
    Transform base = odori_pose_compose(pose, pose->rig->bones[chain->nodes[top]].parent);
    Vec3 goal = odori_pose_compose(pose, chain->goal).position;
    nodes[top].goal = vec3_sub(untransform_point(base, goal), nodes[top].position);
    nodes[0].effector = pose_local(pose, chain->effector).position;

    run_loops(chain, nodes);

    for (int32_t i = 0; i < chain->link_count; i++) {
        int32_t node = chain->links[i].node;
        pose->motion[chain->nodes[node]].rotation = quat_normalize(nodes[node].rotation);
    }
}
