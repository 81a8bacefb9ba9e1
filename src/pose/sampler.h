// Reads a binding's keys at any frame. It remembers where it was in each track, which makes
// playing in order quick and never changes a result.
#ifndef ODORI_POSE_SAMPLER_H
#define ODORI_POSE_SAMPLER_H

#include "pose/pose.h"

#include <odori/binding.h>

typedef struct Sampler {
    const odori_motion *motion;
    struct BoneCursor *bones;
    struct Cursor *morphs, *iks;
    int32_t bone_count, morph_count, ik_count;
} Sampler;

Sampler odori_sampler_create(Arena *arena, const odori_binding *binding);

// One that can take any binding of the model, or NULL for none, without allocating again.
Sampler odori_sampler_for_model(Arena *arena, const odori_model *model);
void odori_sampler_bind(Sampler *sampler, const odori_binding *binding);

// Replaces the whole pose with the keyed one. `frame` is not negative.
void odori_sampler_read(Sampler *sampler, double frame, Pose *pose);

// One track's value, without a model or a cursor.
Transform odori_bone_track_at(const odori_track *track, double frame);
float odori_morph_track_at(const odori_track *track, double frame);

// A key as MMD holds it after loading: of unit length, and turned onto the bone's fixed axis.
Transform odori_key_motion(const odori_bone_key *key, Vec3 fixed_axis);

#endif
