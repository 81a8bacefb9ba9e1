// Records what is not bones: morph weights, material colours, UV offsets and visibility.
#ifndef ODORI_CLIP_LOOKS_H
#define ODORI_CLIP_LOOKS_H

#include "clip/recorder.h"
#include "pose/pose.h"

typedef struct Looks Looks;

// Returns NULL if the job has failed.
Looks *odori_looks_begin(Arena *scratch, const odori_binding *binding, odori_space space);

void odori_record_looks(Recorder *recorder, Looks *looks, int32_t frame, const Pose *pose);

void odori_keep_looks(odori_clip *clip, int32_t *capacity, Recorder *recorder, const Looks *looks);

#endif
