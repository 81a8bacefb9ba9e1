// Drops baked bone keys while no bone, in model space, strays past a distance.
#ifndef ODORI_CLIP_REDUCE_H
#define ODORI_CLIP_REDUCE_H

#include "clip/recorder.h"
#include "pose/rig.h"

// The clip's bone channels must have one key, or one for each of the recorder's frames.
void odori_reduce_bones(odori_clip *clip, const Recorder *recorder, const Rig *rig,
                        float millimetres);

#endif
