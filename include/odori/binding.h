// A motion matched to a model by name.
#ifndef ODORI_BINDING_H
#define ODORI_BINDING_H

#include <odori/motion.h>

typedef enum odori_track_kind {
    ODORI_TRACK_BONE,
    ODORI_TRACK_MORPH,
    ODORI_TRACK_IK,
} odori_track_kind;

typedef struct odori_unmatched {
    odori_track_kind kind;
    const odori_track *track;
} odori_unmatched;

// Points into the model and the motion, which must outlive it.
typedef struct odori_binding {
    const odori_model *model;
    const odori_motion *motion;

    // For each bone or morph of the model, its track or NULL.
    const odori_track **bone_tracks;
    const odori_track **ik_tracks;
    const odori_track **morph_tracks;

    // Tracks that found no place and would have moved something. (MMD saves a resting key for
    // every bone and morph of the model that it had open; those are left out.)
    int32_t unmatched_count;
    odori_unmatched *unmatched;
} odori_binding;

// A name matches exactly or, failing that, by the bytes that fit a VMD's name field. Of equal
// names the first in the model wins. It is an error if the motion has bone or morph tracks and
// none of them matches. `options` supplies the host, and the motion's name for messages.
ODORI_API odori_binding *odori_bind(const odori_model *model, const odori_motion *motion,
                                    const odori_load_options *options, odori_error *error);
ODORI_API void odori_binding_free(odori_binding *binding);

// The model's name that is spelled most like the track's, or NULL if none is close.
ODORI_API const char *odori_nearest_name(const odori_model *model, odori_unmatched unmatched);

#endif
