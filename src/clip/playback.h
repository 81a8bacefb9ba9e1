// Plays a list of frames on the host's threads, and hands their poses over in order.
#ifndef ODORI_CLIP_PLAYBACK_H
#define ODORI_CLIP_PLAYBACK_H

#include "player/player.h"

enum { MOST_POSES_AT_ONCE = 128 };

// Gets the poses of the frames from `first` on, in MMD space. It may run on any thread, and
// has the job to itself while it does.
typedef void TakePoses(void *context, int32_t first, const Pose *poses, int32_t count);

typedef struct Playback {
    const odori_binding *binding;
    odori_player *player; // has not moved yet
    int32_t frame_count;
    const double *frames; // rising; NULL means 0, 1, 2 and so on
    double lead_in;       // is added to each
    TakePoses *take;
    void *context;
} Playback;

// Stops early if the job fails.
void odori_play_frames(Arena *scratch, const Playback *playback);

#endif
