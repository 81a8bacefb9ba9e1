// Rigid bodies and 6-DOF spring joints that step as Bullet 2.75 does with MMD's settings.
// Lengths are MMD units. docs/physics.md describes a step.
#ifndef ODORI_PHYSICS_WORLD_H
#define ODORI_PHYSICS_WORLD_H

#include "base/arena.h"
#include "base/vector.h"

typedef struct World World;

typedef enum Shape { SHAPE_SPHERE, SHAPE_BOX, SHAPE_CAPSULE, SHAPE_GROUND } Shape;

// Any finite values will do: wild ones are brought into a range that cannot overflow.
typedef struct BodyDef {
    Shape shape;
    Vec3 size; // radius; half extents; or radius and the cylinder's length along Y
    Transform pose;
    bool dynamic;                          // else the body goes where odori_world_move() sends it
    float mass;                            // above 0 for a body that will ever be dynamic
    float linear_damping, angular_damping; // the share of speed lost in a second
    float restitution, friction;
    uint16_t groups, mask; // two bodies collide if each one's mask has one of the other's groups
} BodyDef;

// Axes 0 to 2 are linear and 3 to 5 angular. One whose minimum is above its maximum is free.
typedef struct JointDef {
    int32_t a, b;    // two different bodies
    Transform frame; // in the world, with the bodies where their definitions put them
    float min[6], max[6];
    float stiffness[6]; // a spring pulls towards 0 where this is positive
} JointDef;

// The world takes all the memory that it will ever use here. Define every body and joint, set the
// step, and restart it before the first step. Returns NULL if the job has failed.
World *odori_world_create(Arena *arena, int32_t body_count, int32_t joint_count, int32_t lanes);

// Puts every body where its definition does, at rest.
void odori_world_restart(World *world);

// These two keep the bodies where they are. Joints must be defined again after their bodies.
void odori_world_define_body(World *world, int32_t index, const BodyDef *wild);
void odori_world_define_joint(World *world, int32_t index, const JointDef *def);

void odori_world_set_step(World *world, float seconds);
void odori_world_set_gravity(World *world, Vec3 gravity);
void odori_world_set_ground(World *world, bool on, float height);

void odori_world_step(World *world);

// A kinematic body arrives at `pose` in the next step, at the speed that this takes.
void odori_world_move(World *world, int32_t body, Transform pose);

// Puts a body at `pose`, at rest.
void odori_world_place(World *world, int32_t body, Transform pose);

void odori_world_set_dynamic(World *world, int32_t body, bool dynamic);

// Both impulses are along the world's axes.
void odori_world_push(World *world, int32_t index, Vec3 impulse, Vec3 angular_impulse);

// Moves every body, with its velocity and its contacts, as if it had always been there.
void odori_world_carry(World *world, Transform change);

// A snapshot holds all that later steps depend on. Its size, a multiple of 16, varies with the
// contacts; odori_world_save() returns it, and writes only if it fits in `room`.
size_t odori_world_usual_snapshot_size(const World *world);
size_t odori_world_save(const World *world, void *memory, size_t room);
void odori_world_restore(World *world, const void *memory);

Transform odori_world_pose(const World *world, int32_t body);

#endif
