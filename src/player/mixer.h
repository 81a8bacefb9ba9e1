// Mixes what drives a pose: one motion or a fade between two, the host's own animation, its
// overrides, and where it has put the model. All values are in MMD space, and times in frames on
// the player's clock.
#ifndef ODORI_PLAYER_MIXER_H
#define ODORI_PLAYER_MIXER_H

#include "pose/sampler.h"

#include <odori/player.h>

typedef struct Layer {
    Sampler sampler;
    double offset; // add to the clock to get the motion's frame
} Layer;

typedef struct BoneOverride {
    odori_override mode;
    odori_ik_switch ik;
    Transform motion;
} BoneOverride;

typedef struct MorphOverride {
    odori_override mode;
    float weight;
} MorphOverride;

// What the host gives once for each displayed frame. Physics steps fall between those, so the
// values from the last one are kept to blend with.
typedef struct HostPose {
    Transform root;
    Transform *motion;
    bool has_motion;
} HostPose;

typedef struct Mixer {
    bool loop;
    Layer current, fading;
    double fade_start, fade_end;
    bool has_switched; // to another motion, so the clock has run for longer than this one
    Pose faded;        // scratch for reading `fading`
    BoneOverride *bones;
    MorphOverride *morphs;
    bool has_overrides;
    HostPose shown, wanted;
    bool host_moved; // so the two differ
} Mixer;

Mixer odori_mixer_create(Arena *arena, const Rig *rig);

// Fills the pose, with morphs applied. `host_share` goes from what the host last showed, at 0, to
// what it now wants, at 1, and may go past that.
void odori_mixer_read(Mixer *mixer, double clock, float host_share, Pose *pose);

// What the host wanted has now been shown.
void odori_mixer_settle(Mixer *mixer);

#endif
