// One frame of a motion, as a motion of its own.
#include "pose/sampler.h"

#include <odori/clip.h>

// With a binding, tracks take the names of what they are bound to.
static odori_tracks sample_tracks(Arena *scratch, const odori_tracks *source, bool of_bones,
                                  double frame, const odori_binding *binding) {
    odori_tracks tracks = {source->count, source->count,
                           COPY(scratch, odori_track, source->items, source->count)};
    odori_bone_key *bone_keys = NEW(scratch, odori_bone_key, source->count);
    odori_morph_key *morph_keys = NEW(scratch, odori_morph_key, source->count);
    if (!tracks.items || !bone_keys || !morph_keys) {
        return (odori_tracks){0};
    }
    for (int32_t i = 0; i < source->count; i++) {
        tracks.items[i].key_count = 1;
        if (of_bones) {
            Transform motion = odori_bone_track_at(&source->items[i], frame);
            bone_keys[i] =
                (odori_bone_key){.translation = motion.position, .rotation = motion.rotation};
            tracks.items[i].keys.bone = &bone_keys[i];
        } else {
            morph_keys[i].weight = odori_morph_track_at(&source->items[i], frame);
            tracks.items[i].keys.morph = &morph_keys[i];
        }
    }
    const odori_model *model = binding ? binding->model : NULL;
    for (int32_t i = 0; model && i < (of_bones ? model->bone_count : model->morph_count); i++) {
        const odori_track *track = of_bones ? binding->bone_tracks[i] : binding->morph_tracks[i];
        if (track) {
            tracks.items[track - source->items].name =
                of_bones ? model->bones[i].name : model->morphs[i].name;
        }
    }
    return tracks;
}

odori_motion *odori_motion_snapshot(const odori_motion *motion, const odori_model *model,
                                    double frame, const odori_host *host, odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    odori_host quiet = job.host;
    quiet.warn = NULL;
    odori_error inner;
    odori_binding *binding =
        model ? odori_bind(model, motion, &(odori_load_options){.host = &quiet}, &inner) : NULL;
    if (model && !binding) {
        odori_fail_with(&job, &inner);
    }
    if (!(frame >= 0)) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "there is no frame %g", frame);
    }
    Arena scratch = odori_arena(&job);
    odori_motion sampled = {.model_name = model ? model->name : motion->model_name,
                            .bones = sample_tracks(&scratch, &motion->bones, true, frame, binding)};
    sampled.morphs = sample_tracks(&scratch, &motion->morphs, false, frame, binding);
    odori_motion *result =
        job.failed ? NULL : odori_motion_merge(&(const odori_motion *){&sampled}, 1, host, &inner);
    if (!result && !job.failed) {
        odori_fail_with(&job, &inner);
    }
    odori_arena_release(&scratch);
    odori_binding_free(binding);
    return odori_object_finish(&job, result, error);
}
