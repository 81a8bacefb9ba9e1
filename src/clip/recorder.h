// Collects values frame by frame into channels. A channel takes memory only once it changes.
#ifndef ODORI_CLIP_RECORDER_H
#define ODORI_CLIP_RECORDER_H

#include "base/arena.h"

#include <odori/clip.h>

typedef struct Recorder {
    Arena *arena;
    int32_t frame_count;
    float *times;
    double *frames; // the motion's frame at each time
    size_t bytes;   // that channels have taken
} Recorder;

typedef struct Take {
    odori_channel channel; // `values` is NULL while every frame has given `first`
    float first[4];
    float rest[4];
    bool has_rest;
} Take;

// A clip with no channels yet, or NULL after failing the job.
odori_clip *odori_clip_begin(Job *job, const odori_clip_options *options);

// Lays frames out at the clip's rate from the options' first to their last, and sets the clip's
// duration. The last span may be shorter than the others.
Recorder odori_recorder(odori_clip *clip, const odori_motion *motion,
                        const odori_clip_options *options);

// `rest` may be NULL for a channel that is always wanted.
Take odori_take(odori_channel_kind kind, int32_t target, const void *rest);

// Frames must come in order. `values` has the take's width for each.
void odori_record_run(Recorder *recorder, Take *take, int32_t first_frame, int32_t count,
                      const void *values);
void odori_record(Recorder *recorder, Take *take, int32_t frame, const void *values);

// Adds the take's channel unless it never left rest. `lossless` drops keys that lie on the line
// between their neighbours.
void odori_keep_take(odori_clip *clip, int32_t *capacity, Recorder *recorder, const Take *take,
                     bool lossless);

void odori_add_channel(odori_clip *clip, int32_t *capacity, odori_channel channel);

// Sorts the channels and ends the job.
odori_clip *odori_clip_finish(Job *job, odori_clip *clip, odori_error *error);

#endif
