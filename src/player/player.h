// What the layers above may read of a player.
#ifndef ODORI_PLAYER_PLAYER_H
#define ODORI_PLAYER_PLAYER_H

#include "pose/pose.h"

#include <odori/player.h>

// The present pose, in MMD space.
const Pose *odori_player_pose(const odori_player *player);

#endif
