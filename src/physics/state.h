// What a world holds.
//
// Lasting state is kept as one record for each body, joint and touching pair, laid out in runs of
// four floats so that any SIMD width can gather it. Only a step's scratch data is kept in lanes.
#ifndef ODORI_PHYSICS_STATE_H
#define ODORI_PHYSICS_STATE_H

#include "physics/world.h"

enum {
    SOLVER_ITERATIONS = 10,
    MAX_MANIFOLD_POINTS = 4,
    MAX_BODY_CONTACTS = 64, // one bit each in a uint64_t
};

#define COLLISION_MARGIN 0.04f // rounds boxes where they meet spheres and capsules
#define CONTACT_ERP 0.2f       // the share of an overlap that one step removes
#define JOINT_ERP 0.5f         // the same for a joint that is past its limit

// No impulse exceeds this, which keeps every product in the solver finite.
#define MAX_IMPULSE 1e25f

// Each line is one run of four floats.
typedef struct Body {
    // clang-format off
    Vec3 position;          float inverse_mass; // 0 while kinematic
    Quat rotation;
    struct { Vec3 direction; float half_extent; } axes[3]; // a round shape's: radius, half length
    Vec3 inertia_diagonal;  float friction;     // of the inverse inertia tensor in the world
    Vec3 inertia_products;  float restitution;  // its xy, xz and yz
    Vec3 inverse_inertia;   float touch_range;  // points within this gap count as contacts
    Vec3 bounds;            float bounds_pad;   // half extents that turn, and a radius
    Vec3 target_position;   float linear_keep;  // the share of speed that survives a step
    Quat target_rotation;
    float angular_keep;     Shape shape;        float unused[2];
    // clang-format on
} Body;

typedef struct Velocity {
    // clang-format off
    Vec3 linear;  float unused_linear;
    Vec3 angular; float unused_angular;
    // clang-format on
} Velocity;

typedef struct Joint {
    struct {
        Quat rotation;
        Vec3 position;
        int32_t body;
    } ends[2]; // the joint's frame in each body
    struct {
        float min, max, stiffness, unused;
    } axes[6];
} Joint;

// Keeps a joint's second body within reach of its first.
typedef struct Leash {
    int32_t a, b;
    float length;
    float snapping_squared; // the distance at which it acts, squared
} Leash;

// Boxes along the world's axes, with the collision filter, as one array for each field.
typedef struct Bounds {
    float *min[3], *max[3];
    int32_t *groups, *masks;
    int32_t *dynamic; // 0 or -1
} Bounds;

// Two bodies whose bounds overlap; a < b.
typedef struct Pair {
    int32_t a, b;
} Pair;

// What a pair's test found. Normals point from b to a.
typedef struct Touch {
    Vec3 normal;
    float gap; // negative for an overlap
    Vec3 point_on_b;
    int32_t box_axis; // for two boxes, see box_contacts.h; they give neither normal nor point
} Touch;

typedef enum PairKind { PAIR_ROUND, PAIR_ROUND_BOX, PAIR_BOXES, PAIR_GROUND, PAIR_KINDS } PairKind;

typedef struct Point {
    // clang-format off
    Vec3 on_a;   float impulse; // in the bodies' own frames
    Vec3 on_b;   int32_t age;   // in steps
    Vec3 normal; float gap;
    // clang-format on
} Point;

typedef struct Manifold {
    Pair pair;
    int32_t count;
    float touch_range;
    Point points[MAX_MANIFOLD_POINTS];
} Manifold;

// A point, ready for the solver.
typedef struct Contact {
    // clang-format off
    Vec3 arm_a;  float impulse; // from the bodies' centres, in the world
    Vec3 arm_b;  float restitution;
    Vec3 normal; float gap;
    // clang-format on
    Pair pair;
    Point *point;
} Contact;

// Joints or contacts in blocks of `lanes` that share no dynamic body. A lane with nothing to do
// holds a blank item between the ground and itself.
typedef struct Schedule {
    int32_t block_count;
    int32_t *items, *a, *b;
    int32_t *fill, *next_open; // for each block, while it is built
} Schedule;

// The wide solvers define their blocks, as this many wide values.
enum { JOINT_BLOCK_WIDES = 83, CONTACT_BLOCK_WIDES = 38 };

struct World {
    int32_t lanes;
    float step_seconds;
    Vec3 gravity;

    // The ground comes after the last body. Arrays go on to `padded_count` with inert bodies.
    int32_t body_count, padded_count;
    BodyDef *defs;
    Body *bodies;
    Velocity *velocities;
    Bounds bounds, block_bounds;
    int32_t *near_blocks;

    Joint *joints; // and a blank one after them
    Leash *leashes;
    int32_t joint_count;
    struct Islands *islands;
    Schedule joint_schedule;
    void *joint_blocks;

    // Pairs and manifolds are sorted by a, then b. Those past the capacities are left out.
    Pair *pairs;
    Touch *touches;
    int32_t *pairs_of_kind[PAIR_KINDS];
    int32_t pair_count, pair_capacity;
    Manifold *manifolds, *old_manifolds;
    int32_t manifold_count, manifold_capacity;
    Contact *contacts; // a blank one comes first
    int32_t contact_count, contact_capacity;
    Schedule contact_schedule;
    void *contact_blocks;

    // Scratch for scheduling.
    int32_t *first_free_block; // for each body
    uint64_t *colors_taken;    // for each body
    uint8_t *contact_colors;
    int32_t *contact_order;
};

INLINE bool is_dynamic(const World *world, int32_t body) {
    return world->bounds.dynamic[body] != 0;
}

INLINE Vec3 body_to_world(const Body *body, Vec3 v) {
    Vec3 sum =
        vec3_add_scaled(vec3_scale(body->axes[0].direction, v.x), body->axes[1].direction, v.y);
    return vec3_add_scaled(sum, body->axes[2].direction, v.z);
}

INLINE Vec3 world_to_body(const Body *body, Vec3 v) {
    return (Vec3){vec3_dot(body->axes[0].direction, v), vec3_dot(body->axes[1].direction, v),
                  vec3_dot(body->axes[2].direction, v)};
}

typedef void StepFunction(World *world);
DECLARE_WIDE(StepFunction, odori_step);

#endif
