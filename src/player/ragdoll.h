// A model's rigid bodies and joints, tied to its bones.
#ifndef ODORI_PLAYER_RAGDOLL_H
#define ODORI_PLAYER_RAGDOLL_H

#include "physics/world.h"
#include "pose/pose.h"

typedef struct Ragdoll Ragdoll;

// The SIMD width at which the model's physics is quickest on this CPU.
int32_t odori_ragdoll_best_lanes(const odori_model *model);

// Returns NULL if the job has failed, or if nothing in the model is simulated.
Ragdoll *odori_ragdoll_create(Arena *arena, const Rig *rig, int32_t lanes);

World *odori_ragdoll_world(const Ragdoll *ragdoll);

// Call after the rig's rest pose has changed.
void odori_ragdoll_follow_rest(Ragdoll *ragdoll, const Rig *rig);

// Moves the bodies, and the poses remembered of them, undisturbed.
void odori_ragdoll_carry(Ragdoll *ragdoll, Transform change);

// Back to the bind pose, under this root.
void odori_ragdoll_restart(Ragdoll *ragdoll, Transform root);

// Marks the bones that bodies move, given the pose's physics switches. Call before solving it.
void odori_ragdoll_mark_bones(const Ragdoll *ragdoll, Pose *pose);

// These two take a pose whose `world` is solved without physics.
void odori_ragdoll_reset(Ragdoll *ragdoll, const Pose *pose);
void odori_ragdoll_step(Ragdoll *ragdoll, const Pose *pose);

// Applies the pose's impulse morphs for a step of this length.
void odori_ragdoll_push(Ragdoll *ragdoll, const Pose *pose, float seconds);

// Keeps the bodies' poses to blend from. Call before a step that goes past the frame to be shown.
void odori_ragdoll_remember(Ragdoll *ragdoll);

// Moves the marked bones to their bodies, and everything below along with them, in both `motion`
// and `world`. `blend` goes from the remembered poses at 0 to the present ones at 1. Unless
// `world_is_current`, the other bones' `world` is composed too.
void odori_ragdoll_move_bones(const Ragdoll *ragdoll, Pose *pose, float blend,
                              bool world_is_current);

// Where a body is shown. `ragdoll` may be NULL, which puts every body on its bone.
Transform odori_ragdoll_body(const Ragdoll *ragdoll, const Pose *pose, int32_t body, float blend);

#endif
