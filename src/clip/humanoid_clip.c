// Plays a motion and records it as humanoid bones and morph weights.
#include "asset/humanoid_bones.h"
#include "base/space.h"
#include "clip/playback.h"
#include "clip/recorder.h"

#include <odori/humanoid.h>

// Takes: the hips' position, each joint's rotation, then each morph's weight.
enum { FIRST_ROTATION = 1, FIRST_WEIGHT = FIRST_ROTATION + ODORI_HUMANOID_BONE_COUNT };

typedef struct Baker {
    const odori_humanoid *humanoid;
    Recorder recorder;
    Space space;
    Take *takes;
    Transform *world; // these two are scratch for one frame
    float *weights;
} Baker;

// A group is an expression of its own, so its children must not count it again.
static void take_groups_back(const odori_model *model, float *weights) {
    for (int32_t i = 0; i < model->morph_count; i++) {
        const odori_morph *morph = &model->morphs[i];
        bool passes_on = morph->type == ODORI_MORPH_GROUP && weights[i] != 0;
        for (int32_t k = 0; passes_on && k < morph->offset_count; k++) {
            odori_child_offset child = morph->offsets.children[k];
            if (model->morphs[child.morph].type != ODORI_MORPH_GROUP) {
                weights[child.morph] =
                    within_reach(weights[child.morph] - weights[i] * child.ratio);
            }
        }
    }
}

static Take *begin_takes(Arena *scratch, int32_t count) {
    const float no_weight = 0;
    Take *takes = NEW(scratch, Take, count);
    for (int32_t i = 0; takes && i < count; i++) {
        takes[i] = i < FIRST_ROTATION
                       ? odori_take(ODORI_CHANNEL_POSITION, ODORI_HUMANOID_HIPS, NULL)
                   : i < FIRST_WEIGHT
                       ? odori_take(ODORI_CHANNEL_ROTATION, i - FIRST_ROTATION, &QUAT_IDENTITY)
                       : odori_take(ODORI_CHANNEL_WEIGHT, i - FIRST_WEIGHT, &no_weight);
    }
    return takes;
}

static void record_pose(Baker *baker, int32_t frame, const Pose *posed) {
    const odori_model *model = posed->rig->model;
    Recorder *recorder = &baker->recorder;
    for (int32_t i = 0; i < model->bone_count; i++) {
        baker->world[i] = space_transform(&baker->space, posed->world[i]);
    }
    odori_humanoid_pose pose;
    odori_humanoid_retarget(baker->humanoid, baker->world, &pose);
    odori_record(recorder, &baker->takes[0], frame, &pose.hips_position);
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        odori_record(recorder, &baker->takes[FIRST_ROTATION + slot], frame, &pose.rotations[slot]);
    }
    memcpy(baker->weights, posed->weights, sizeof(float) * (size_t)model->morph_count);
    take_groups_back(model, baker->weights);
    for (int32_t i = 0; i < model->morph_count; i++) {
        odori_record(recorder, &baker->takes[FIRST_WEIGHT + i], frame, &baker->weights[i]);
    }
}

static void record_poses(void *baker, int32_t first, const Pose *poses, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        record_pose(baker, first + i, &poses[i]);
    }
}

static void bake(Arena *scratch, odori_clip *clip, const odori_binding *binding,
                 const odori_humanoid *humanoid, odori_clip_options options) {
    Job *job = scratch->job;
    const odori_model *model = binding->model;
    Baker baker = {humanoid, odori_recorder(clip, binding->motion, &options),
                   .space = odori_space_of(job, clip->space)};
    options.player.no_physics = true;
    odori_player *player = odori_player_in_job(job, binding, options.player);
    if (!player) {
        return;
    }
    int32_t take_count = FIRST_WEIGHT + model->morph_count;
    baker.takes = begin_takes(scratch, take_count);
    baker.world = NEW_UNSET(scratch, Transform, model->bone_count);
    baker.weights = NEW_UNSET(scratch, float, model->morph_count);
    odori_play_frames(scratch, &(Playback){binding, player, baker.recorder.frame_count,
                                           baker.recorder.frames, 0, record_poses, &baker});
    for (int32_t i = 0, capacity = 0; i < take_count && !job->failed; i++) {
        odori_keep_take(clip, &capacity, &baker.recorder, &baker.takes[i], i >= FIRST_WEIGHT);
    }
    odori_player_free(player);
}

odori_clip *odori_clip_humanoid(const odori_binding *binding, const odori_humanoid *humanoid,
                                const odori_clip_options *given, odori_error *error) {
    odori_clip_options options = OPTIONS_OR_DEFAULT(odori_clip_options, given);
    Job job;
    odori_job_begin(&job, options.player.host, NULL);
    odori_clip *clip = odori_clip_begin(&job, &options);
    if (!binding || !humanoid || options.loop || options.reduce_millimetres > 0) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT,
                   "a humanoid clip needs a binding and a humanoid, and cannot loop or be reduced");
    } else if (odori_require_humanoid(&job, humanoid) && clip) {
        Arena scratch = odori_arena(&job);
        bake(&scratch, clip, binding, humanoid, options);
        odori_arena_release(&scratch);
    }
    return odori_clip_finish(&job, clip, error);
}
