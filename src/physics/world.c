// Creating a world, and the calls that touch one body.
#include "physics/islands.h"
#include "physics/schedule.h"
#include "physics/state.h"

#define GRAVITY 98.0f
#define TOUCH_RANGE_FACTOR 0.02f // of a shape's bounding half diagonal
#define BOUNDS_GROWTH 0.02f
#define LEASH_SLACK 2.0f
#define MAX_SIZE 1e4f
#define MIN_MASS 1e-12f
#define MAX_MASS 1e18f

// Room for each body. The most crowded real rigs average 5 pairs and 2 contacts.
enum { PAIRS_PER_BODY = 64, MANIFOLDS_PER_BODY = 16, CONTACTS_PER_BODY = 24 };

static const BodyDef ground_def = {.shape = SHAPE_GROUND,
                                   .pose = {.rotation = {0, 0, 0, 1}},
                                   .restitution = 0.88f,
                                   .friction = 0.5f,
                                   .groups = 0x8000,
                                   .mask = 0xFFFF};

static Transform tame_pose(Transform pose) {
    return (Transform){pose.rotation, vec3_within_reach(pose.position)};
}

static BodyDef tame_body(BodyDef def) {
    def.size =
        (Vec3){min_float(fabsf(def.size.x), MAX_SIZE), min_float(fabsf(def.size.y), MAX_SIZE),
               min_float(fabsf(def.size.z), MAX_SIZE)};
    def.pose = tame_pose(def.pose);
    def.mass = clamp_float(def.mass, MIN_MASS, MAX_MASS);
    def.linear_damping = clamp_float(def.linear_damping, 0, 1);
    def.angular_damping = clamp_float(def.angular_damping, 0, 1);
    def.restitution = clamp_float(def.restitution, 0, 1e3f);
    def.friction = clamp_float(def.friction, 0, 1e6f);
    return def;
}

// Bullet 2.75 takes a capsule's inertia and bounds from this box, margin and all.
static Vec3 bounding_half_extents(const BodyDef *def) {
    Vec3 size = def->size;
    if (def->shape == SHAPE_CAPSULE) {
        float radius = size.x + COLLISION_MARGIN;
        return (Vec3){radius, radius + size.y / 2, radius};
    }
    return def->shape == SHAPE_SPHERE ? (Vec3){size.x, size.x, size.x} : size;
}

// As in Bullet, a body without extent about an axis does not turn about it.
static float invert_moment(float mass, float squared_radius) {
    return squared_radius > 1e-12f ? 1 / (mass * squared_radius) : 0;
}

static Vec3 inverse_inertia(const BodyDef *def) {
    Vec3 h = bounding_half_extents(def);
    float factor = def->shape == SHAPE_SPHERE ? 0.2f : 1.0f / 3;
    return (Vec3){invert_moment(def->mass, factor * (h.y * h.y + h.z * h.z)),
                  invert_moment(def->mass, factor * (h.x * h.x + h.z * h.z)),
                  invert_moment(def->mass, factor * (h.x * h.x + h.y * h.y))};
}

static void set_damping(World *world, int32_t index) {
    world->bodies[index].linear_keep =
        odori_power(1 - world->defs[index].linear_damping, world->step_seconds);
    world->bodies[index].angular_keep =
        odori_power(1 - world->defs[index].angular_damping, world->step_seconds);
}

void odori_world_define_body(World *world, int32_t index, const BodyDef *wild) {
    BodyDef def = world->defs[index] = tame_body(*wild);
    Body *body = &world->bodies[index];
    Vec3 half = bounding_half_extents(&def);
    bool is_sphere = def.shape == SHAPE_SPHERE;
    bool is_box = def.shape == SHAPE_BOX;
    body->shape = def.shape;
    body->friction = def.friction;
    body->restitution = def.restitution;
    body->touch_range = TOUCH_RANGE_FACTOR * vec3_length(half);
    body->bounds = is_sphere ? (Vec3){0} : half;
    body->bounds_pad = (is_sphere ? half.x : 0) + BOUNDS_GROWTH;
    body->axes[0].half_extent = def.size.x;
    body->axes[1].half_extent = is_box ? def.size.y : is_sphere ? 0 : def.size.y / 2;
    body->axes[2].half_extent = is_box ? def.size.z : 0;
    set_damping(world, index);
    world->bounds.groups[index] = def.groups;
    world->bounds.masks[index] = def.mask;
    // A pair takes the smaller of its two ranges, and the ground's is never that.
    Body *ground = &world->bodies[world->body_count];
    ground->touch_range = max_float(ground->touch_range, body->touch_range);
}

// Bullet brings angular limits into -pi..pi, so a limit of a whole turn locks its axis.
static float wrap_angle(float angle) {
    angle = fmodf(angle, 2 * PI);
    return angle < -PI ? angle + 2 * PI : angle > PI ? angle - 2 * PI : angle;
}

void odori_world_define_joint(World *world, int32_t index, const JointDef *def) {
    Joint *joint = &world->joints[index];
    float reach = 0;
    for (int end = 0; end < 2; end++) {
        int32_t body = end == 0 ? def->a : def->b;
        Transform frame = transform_between(world->defs[body].pose, tame_pose(def->frame));
        joint->ends[end].rotation = frame.rotation;
        joint->ends[end].position = frame.position;
        joint->ends[end].body = body;
        reach += vec3_length(frame.position);
    }
    float slack_squared = 0;
    for (int axis = 0; axis < 6; axis++) {
        float min = axis < 3 ? within_reach(def->min[axis]) : wrap_angle(def->min[axis]);
        float max = axis < 3 ? within_reach(def->max[axis]) : wrap_angle(def->max[axis]);
        joint->axes[axis].min = min;
        joint->axes[axis].max = max;
        joint->axes[axis].stiffness = clamp_float(def->stiffness[axis], 0, 1e18f);
        slack_squared += axis < 3 ? max_float(min * min, max * max) : 0;
    }
    reach += sqrtf(slack_squared);
    world->leashes[index] =
        (Leash){def->a, def->b, reach, (reach + LEASH_SLACK) * (reach + LEASH_SLACK)};
}

static Bounds new_bounds(Arena *arena, int32_t count) {
    Bounds bounds = {.groups = NEW(arena, int32_t, count)};
    bounds.masks = NEW(arena, int32_t, count);
    bounds.dynamic = NEW(arena, int32_t, count);
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = NEW(arena, float, count);
        bounds.max[axis] = NEW(arena, float, count);
    }
    return bounds;
}

// The large arrays are left unset, so that the pages that no step needs cost nothing.
static void allocate(Arena *arena, World *world) {
    int32_t count = world->body_count;
    int32_t padded = world->padded_count = round_up_to(count + 1, MAX_LANES);
    size_t wide_size = sizeof(float) * (size_t)world->lanes;
    world->defs = NEW(arena, BodyDef, count + 1);
    world->bodies = NEW(arena, Body, padded);
    world->velocities = NEW(arena, Velocity, padded);
    world->bounds = new_bounds(arena, padded);
    world->block_bounds = new_bounds(arena, round_up_to(padded / world->lanes, MAX_LANES));
    world->near_blocks = NEW(arena, int32_t, padded / world->lanes);

    world->joints = NEW(arena, Joint, world->joint_count + 1);
    world->leashes = NEW(arena, Leash, world->joint_count);
    world->islands = odori_islands_create(arena, count + 1, world->joint_count);
    world->joint_schedule = odori_schedule_create(arena, world->joint_count, world->lanes);
    world->joint_blocks =
        odori_arena_take(arena, (size_t)world->joint_count, JOINT_BLOCK_WIDES * wide_size);

    world->pair_capacity = count * min_int(PAIRS_PER_BODY, count / 2 + 1);
    world->pairs = NEW_UNSET(arena, Pair, world->pair_capacity);
    world->touches = NEW_UNSET(arena, Touch, world->pair_capacity);
    for (int kind = 0; kind < PAIR_KINDS; kind++) {
        world->pairs_of_kind[kind] = NEW_UNSET(arena, int32_t, world->pair_capacity + MAX_LANES);
    }
    world->manifold_capacity = count * MANIFOLDS_PER_BODY;
    world->manifolds = NEW_UNSET(arena, Manifold, world->manifold_capacity);
    world->old_manifolds = NEW_UNSET(arena, Manifold, world->manifold_capacity);
    world->contact_capacity = 1 + count * CONTACTS_PER_BODY;
    world->contacts = NEW_UNSET(arena, Contact, world->contact_capacity);
    // Each colour leaves at most one block unfilled.
    int32_t block_capacity = MAX_BODY_CONTACTS + world->contact_capacity / world->lanes;
    world->contact_schedule = odori_schedule_create(arena, block_capacity, world->lanes);
    world->contact_blocks =
        odori_arena_take(arena, (size_t)block_capacity, CONTACT_BLOCK_WIDES * wide_size);

    world->first_free_block = NEW(arena, int32_t, count + 1);
    world->colors_taken = NEW(arena, uint64_t, count + 1);
    world->contact_colors = NEW_UNSET(arena, uint8_t, world->contact_capacity);
    world->contact_order = NEW_UNSET(arena, int32_t, world->contact_capacity);
}

World *odori_world_create(Arena *arena, int32_t body_count, int32_t joint_count, int32_t lanes) {
    World *world = NEW(arena, World, 1);
    if (!world) {
        return NULL;
    }
    *world = (World){.lanes = lanes,
                     .gravity = {0, -GRAVITY, 0},
                     .body_count = body_count,
                     .joint_count = joint_count};
    allocate(arena, world);
    if (arena->job->failed) {
        return NULL;
    }
    odori_world_define_body(world, body_count, &ground_def);
    world->contacts[0] = (Contact){.pair = {body_count, body_count}};
    return world;
}

void odori_world_set_step(World *world, float seconds) {
    world->step_seconds = seconds;
    for (int32_t i = 0; i < world->body_count; i++) {
        set_damping(world, i);
    }
}

void odori_world_set_gravity(World *world, Vec3 gravity) {
    world->gravity = vec3_within_reach(gravity);
}

void odori_world_set_ground(World *world, bool on, float height) {
    int32_t ground = world->body_count;
    world->defs[ground].pose.position.y = within_reach(height);
    world->bounds.masks[ground] = on ? ground_def.mask : 0;
    odori_world_place(world, ground, world->defs[ground].pose);
}

void odori_world_restart(World *world) {
    for (int32_t i = 0; i <= world->body_count; i++) {
        odori_world_place(world, i, world->defs[i].pose);
        odori_world_set_dynamic(world, i, world->defs[i].dynamic);
    }
    world->manifold_count = 0;
}

void odori_world_step(World *world) {
    PICK_WIDE(odori_step, world->lanes)(world);
}

void odori_world_move(World *world, int32_t body, Transform pose) {
    pose = tame_pose(pose);
    world->bodies[body].target_position = pose.position;
    world->bodies[body].target_rotation = pose.rotation;
}

void odori_world_place(World *world, int32_t body, Transform pose) {
    odori_world_move(world, body, pose);
    world->bodies[body].position = world->bodies[body].target_position;
    world->bodies[body].rotation = world->bodies[body].target_rotation;
    world->velocities[body] = (Velocity){0};
}

void odori_world_set_dynamic(World *world, int32_t body, bool dynamic) {
    if (dynamic != is_dynamic(world, body)) {
        const BodyDef *def = &world->defs[body];
        world->bounds.dynamic[body] = dynamic ? -1 : 0;
        world->bodies[body].inverse_mass = dynamic ? 1 / def->mass : 0;
        world->bodies[body].inverse_inertia = dynamic ? inverse_inertia(def) : (Vec3){0};
        odori_islands_forget(world->islands);
    }
}

void odori_world_push(World *world, int32_t index, Vec3 impulse, Vec3 angular_impulse) {
    const Body *body = &world->bodies[index];
    Velocity *velocity = &world->velocities[index];
    Vec3 torque = quat_unrotate(body->rotation, vec3_within_reach(angular_impulse));
    Vec3 inverse = body->inverse_inertia;
    Vec3 spin =
        vec3_within_reach((Vec3){torque.x * inverse.x, torque.y * inverse.y, torque.z * inverse.z});
    velocity->linear =
        vec3_within_reach(vec3_add_scaled(velocity->linear, impulse, body->inverse_mass));
    velocity->angular = vec3_add(velocity->angular, quat_rotate(body->rotation, spin));
}

void odori_world_carry(World *world, Transform change) {
    for (int32_t i = 0; i < world->body_count; i++) {
        Velocity velocity = world->velocities[i];
        Transform pose = transform_mul(change, odori_world_pose(world, i));
        odori_world_place(world, i, (Transform){quat_normalize(pose.rotation), pose.position});
        world->velocities[i].linear = quat_rotate(change.rotation, velocity.linear);
        world->velocities[i].angular = quat_rotate(change.rotation, velocity.angular);
    }
    for (int32_t i = 0; i < world->manifold_count; i++) {
        Manifold *manifold = &world->manifolds[i];
        manifold->count =
            manifold->pair.b == world->body_count ? 0 : manifold->count; // the ground stays
        for (int k = 0; k < manifold->count; k++) {
            manifold->points[k].normal = quat_rotate(change.rotation, manifold->points[k].normal);
        }
    }
}

Transform odori_world_pose(const World *world, int32_t body) {
    return (Transform){world->bodies[body].rotation, world->bodies[body].position};
}
