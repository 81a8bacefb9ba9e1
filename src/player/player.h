// What the layers above may do with a player, beyond the public calls.
#ifndef ODORI_PLAYER_PLAYER_H
#define ODORI_PLAYER_PLAYER_H

#include "pose/pose.h"

#include <odori/player.h>

// Creates a player as part of a larger job, with that job's host. NULL if the job has failed.
odori_player *odori_player_in_job(Job *job, const odori_binding *binding,
                                  odori_player_options options);

// Seeks without checking the frame.
void odori_player_go_to(odori_player *player, double frame);

// The present pose, in MMD space.
const Pose *odori_player_pose(const odori_player *player);

#endif
