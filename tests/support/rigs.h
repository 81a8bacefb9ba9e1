// Small rigs with physics.
#ifndef ODORI_TESTS_RIGS_H
#define ODORI_TESTS_RIGS_H

#include "builder.h"

// Bone 0, "head", is 20 units up with a body that follows it. Bones 1 to `links` hang below, one
// unit apart, each with a capsule on a joint that bends this many degrees each way.
odori_model *hair_chain(int32_t links, float degrees);

// Bone 0, "ball", with one free sphere of radius 0.5 and no damping, which collides with the
// ground.
odori_model *loose_ball(float height);

// The head swings from side to side and back once in 60 frames.
odori_motion *head_sway(void);

void assert_pose_is_finite(odori_player *player, const odori_model *model);

#endif
