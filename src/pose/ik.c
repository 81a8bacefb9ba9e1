// Cyclic coordinate descent, step for step as MMD does it, with one chain of a team in each lane.
//
// MMD works in model space and recomputes the chain's matrices after every turn. Here each link
// sees the goal and the effector along its parent's axes, which gives the same turns and makes a
// loop cost time in proportion to the chain's length.
#include "pose/ik.h"

#include "base/wide_vector.h"

#define CONVERGED 1e-7f        // squared distance between the unit vectors to effector and goal
#define MIDDLE_LIMIT 1.535889f // 88 degrees, which keeps the Euler angles from locking
#define TINY 1e-30f            // a squared length that has no direction

// A bone on a chain's path, while the chain is solved.
typedef struct IkNode {
    Wide4 rotation;
    Wide3 position; // in its parent's frame
    Wide3 effector; // in its own frame
    Wide3 goal;     // from the node, along its parent's axes
} IkNode;

IkNode *odori_ik_nodes_create(Arena *arena, const Rig *rig) {
    return NEW(arena, IkNode, rig->longest_path);
}

INLINE Wide3 along(int axis, Wide length) {
    Wide zero = splat(0);
    return (Wide3){axis == 0 ? length : zero, axis == 1 ? length : zero, axis == 2 ? length : zero};
}

INLINE Wide4 turn_about(Wide3 unit_axis, Wide angle) {
    WideSinCos half = wide_sincos(0.5f * angle);
    return with_w(scale3(unit_axis, half.sin), half.cos);
}

INLINE Wide4 product(Wide4 a, Wide4 b) {
    return (Wide4){QUAT_PRODUCT(a, b)};
}

INLINE Mask is_allowed(const IkLink *link, int axis, Wide angle) {
    return (angle >= vec3_at(link->min, axis)) & (angle <= vec3_at(link->max, axis));
}

// In the first half of the loops an angle past a bound bounces off it. That is what bends a knee
// that starts the wrong way.
INLINE Wide limit_angle(const IkLink *link, int axis, Wide angle, bool early) {
    Wide min = splat(vec3_at(link->min, axis));
    Wide bound = pick(angle < min, min, splat(vec3_at(link->max, axis)));
    Wide reflected = 2.0f * bound - angle;
    Wide limited = early ? pick(is_allowed(link, axis, reflected), reflected, bound) : bound;
    return pick(is_allowed(link, axis, angle), angle, limited);
}

// The turn about a hinge by atan2(sine, cosine), within the link's limits. Inside them, as a knee
// mostly is, the half angle follows from the two directly, and the CPU need not wait for the
// angle itself.
INLINE Wide4 limit_hinge(const IkLink *link, Wide sine, Wide cosine, bool early, Mask wanted) {
    int axis = link->hinge_axis;
    Wide angle = wide_atan2(sine, cosine);
    Wide run = wide_sqrt(sine * sine + cosine * cosine) + cosine;
    Wide squared = sine * sine + run * run;
    Wide scale = 1.0f / wide_sqrt(squared);
    Wide4 direct = with_w(along(axis, sine * scale), run * scale);
    Mask is_direct = is_allowed(link, axis, angle) & (wide_abs(angle) < 3) & (squared > 1e-12f);
    if (!mask_bits(wanted & ~is_direct)) {
        return direct;
    }
    return pick4(is_direct, direct,
                 turn_about(along(axis, splat(1)), limit_angle(link, axis, angle, early)));
}

// With axes i, j, k from outermost to innermost, the rotation is R = Ri Rj Rk. All three orders
// are odd permutations of X, Y, Z, so one set of formulas serves.
INLINE Wide4 limit_rotation(const IkLink *link, Wide4 rotation, bool early, Mask wanted) {
    static const int axes_of_order[3][3] = {{1, 0, 2}, {2, 1, 0}, {0, 2, 1}};
    const int *axes = axes_of_order[link->order];
    Wide i = at3(xyz(rotation), axes[0]), j = at3(xyz(rotation), axes[1]);
    Wide k = at3(xyz(rotation), axes[2]), w = rotation.w;
    Wide inner_sine = 2.0f * (i * j + w * k), inner_cosine = 1.0f - 2.0f * (j * j + k * k);
    if (link->hinge_axis == axes[2]) { // knees
        return limit_hinge(link, inner_sine, inner_cosine, early, wanted);
    }
    Wide middle = 2.0f * (w * j - i * k);
    middle = wide_atan2(middle, wide_sqrt(wide_max(1.0f - middle * middle, splat(0))));
    Wide angles[3] = {wide_atan2(2.0f * (j * k + w * i), 1.0f - 2.0f * (i * i + j * j)),
                      wide_clamp(middle, splat(-MIDDLE_LIMIT), splat(MIDDLE_LIMIT)),
                      wide_atan2(inner_sine, inner_cosine)};
    Wide4 turns[3];
    for (int n = 0; n < 3; n++) {
        WideSinCos half = wide_sincos(limit_angle(link, axes[n], angles[n], early) * 0.5f);
        turns[n] = with_w(along(axes[n], half.sin), half.cos);
    }
    return product(product(turns[0], turns[1]), turns[2]);
}

// The link's turn from one unit vector towards another, whose cross product is `normal`.
INLINE Wide4 find_turn(const IkLink *link, Wide3 from, Wide3 to, Wide3 normal, bool early) {
    WideSinCos half = {0.5f * length3(sub3(from, to)), 0.5f * length3(add3(from, to))};
    Wide3 axis;
    if (link->hinge_axis != ODORI_NONE && early) {
        axis = along(link->hinge_axis, negate_if(at3(normal, link->hinge_axis) < 0, splat(1)));
    } else {
        axis = scale3(normal, 1.0f / length3(normal));
        if (!vec3_is_zero(link->fixed_axis)) {
            Wide3 fixed = splat_vec3(link->fixed_axis);
            Wide angle = 2.0f * wide_atan2(half.sin, half.cos) * dot3(axis, fixed);
            return turn_about(fixed,
                              wide_clamp(angle, splat(-link->max_angle), splat(link->max_angle)));
        }
    }
    Mask too_far = half.sin > link->half_max_angle.sin;
    return with_w(scale3(axis, pick(too_far, splat(link->half_max_angle.sin), half.sin)),
                  pick(too_far, splat(link->half_max_angle.cos), half.cos));
}

// Turns one link in the lanes that are `running`. Returns those that have not converged.
INLINE Mask turn_link(const IkLink *link, IkNode *node, bool early, Mask running) {
    Wide effector_squared = dot3(node->effector, node->effector);
    Wide goal_squared = dot3(node->goal, node->goal);
    Wide3 from =
        scale3(rotate3(node->rotation, node->effector), 1.0f / wide_sqrt(effector_squared));
    Wide3 to = scale3(node->goal, 1.0f / wide_sqrt(goal_squared));
    Wide3 miss = sub3(from, to);
    Wide3 normal = cross3(from, to);
    Mask has_directions = (effector_squared >= TINY) & (goal_squared >= TINY);
    running &= ~(has_directions & (dot3(miss, miss) < CONVERGED));
    Mask turns = running & has_directions & (dot3(normal, normal) >= TINY);
    if (mask_bits(turns)) {
        Wide4 turned = product(find_turn(link, from, to, normal, early), node->rotation);
        // One Newton step keeps the length at 1, which `from` relies on.
        turned = link->limited ? limit_rotation(link, turned, early, turns)
                               : scale4(turned, 1.5f - 0.5f * QUAT_DOT(turned, turned));
        node->rotation = pick4(turns, turned, node->rotation);
    }
    return running;
}

static void run_loops(const IkChain *chain, IkNode *nodes) {
    int32_t goal_known = chain->node_count - 1; // nodes from here up have a current `goal`
    int32_t effector_known = 0;                 // and from here down, a current `effector`
    Mask running = ~(Mask){0};
    for (int32_t loop = 0; loop < chain->loops; loop++) {
        for (int32_t i = 0; i < chain->link_count; i++) {
            const IkLink *link = &chain->links[i];
            for (; goal_known > link->node; goal_known--) {
                IkNode *above = &nodes[goal_known];
                above[-1].goal =
                    sub3(rotate3(conjugate4(above->rotation), above->goal), above[-1].position);
            }
            for (; effector_known < link->node; effector_known++) {
                IkNode *below = &nodes[effector_known];
                below[1].effector =
                    add3(below->position, rotate3(below->rotation, below->effector));
            }
            running = turn_link(link, &nodes[link->node], loop < chain->loops / 2, running);
            if (!mask_bits(running)) {
                return;
            }
            goal_known = effector_known = link->node;
        }
    }
}

// Also fills the lanes after it, so that spare ones repeat the last chain and run no longer.
INLINE void set_lane(Wide *wide, int lane, float value) {
    *wide = pick((Mask){0, 1, 2, 3} >= lane, splat(value), *wide);
}

INLINE void set_lane3(Wide3 *wide, int lane, Vec3 value) {
    set_lane(&wide->x, lane, value.x);
    set_lane(&wide->y, lane, value.y);
    set_lane(&wide->z, lane, value.z);
}

static void enter_chain(IkNode *nodes, int lane, const Pose *pose, const IkChain *chain) {
    for (int32_t i = 0; i < chain->node_count; i++) {
        Transform local = pose_local(pose, chain->nodes[i]);
        set_lane(&nodes[i].rotation.x, lane, local.rotation.x);
        set_lane(&nodes[i].rotation.y, lane, local.rotation.y);
        set_lane(&nodes[i].rotation.z, lane, local.rotation.z);
        set_lane(&nodes[i].rotation.w, lane, local.rotation.w);
        set_lane3(&nodes[i].position, lane, local.position);
    }
    int32_t top = chain->nodes[chain->node_count - 1];
    Transform base = odori_pose_compose(pose, pose->rig->bones[top].parent);
    Vec3 goal = untransform_point(base, odori_pose_compose(pose, chain->goal).position);
    set_lane3(&nodes[chain->node_count - 1].goal, lane,
              vec3_sub(goal, pose_local(pose, top).position));
    set_lane3(&nodes[0].effector, lane, pose_local(pose, chain->effector).position);
}

void odori_solve_ik(const IkTask *tasks, int count) {
    IkNode *nodes = tasks[0].pose->ik_nodes;
    for (int lane = 0; lane < count; lane++) {
        enter_chain(nodes, lane, tasks[lane].pose, tasks[lane].chain);
    }
    run_loops(tasks[0].chain, nodes);
    for (int lane = 0; lane < count; lane++) {
        const IkChain *chain = tasks[lane].chain;
        for (int32_t i = 0; i < chain->link_count; i++) {
            const Wide4 *turn = &nodes[chain->links[i].node].rotation;
            tasks[lane].pose->motion[chain->nodes[chain->links[i].node]].rotation =
                quat_normalize((Quat){turn->x[lane], turn->y[lane], turn->z[lane], turn->w[lane]});
        }
    }
}
