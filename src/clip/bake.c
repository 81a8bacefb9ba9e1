// Plays a motion and records every bone.
#include "base/space.h"
#include "clip/looks.h"
#include "clip/playback.h"
#include "clip/reduce.h"
#include "clip/thin.h"

#define LOOP_BLEND_SECONDS 1.0f
#define CYCLIC_WITHIN 0.05f // MMD units between a bone's places on the first and last frames

typedef struct BoneTakes {
    Take position, rotation;
} BoneTakes;

typedef struct Baker {
    Recorder recorder;
    Space space;
    BoneTakes *bones;
    Looks *looks;
} Baker;

// Whether the whole motion ends as it starts, so that it can be played round again without a jolt.
static bool is_cyclic(Arena *scratch, const odori_binding *binding,
                      const odori_clip_options *options) {
    uint32_t last = binding->motion->last_frame;
    if (options->first_frame != 0 || (options->last_frame != 0 && options->last_frame != last)) {
        return false;
    }
    int32_t count = binding->model->bone_count;
    odori_player *player = odori_player_in_job(
        scratch->job, binding,
        (odori_player_options){.no_physics = true, .no_ik = options->player.no_ik});
    const Transform *start =
        player ? COPY(scratch, Transform, odori_player_world(player), count) : NULL;
    bool cyclic = start && odori_player_seek(player, last, NULL);
    for (int32_t i = 0; cyclic && i < count; i++) {
        cyclic = vec3_length(vec3_sub(odori_player_world(player)[i].position, start[i].position)) <
                 CYCLIC_WITHIN;
    }
    odori_player_free(player);
    return cyclic;
}

// Eases the gap between the last key and the first into the clip's last second.
static void close_loop(const Recorder *recorder, odori_channel *channel) {
    int32_t last = recorder->frame_count - 1;
    float end = recorder->times[last];
    float window = min_float(LOOP_BLEND_SECONDS, end / 2);
    size_t size = sizeof(float) * (size_t)channel->width;
    float first[4] = {0};
    float final[4] = {0};
    memcpy(first, channel->values, size);
    memcpy(final, channel->values + last * channel->width, size);
    Quat turn = quat_mul(quat_inverse(quat_at(final)), quat_at(first));
    for (int32_t i = last; i > 0 && recorder->times[i] > end - window; i--) {
        float t = 1 - (end - recorder->times[i]) / window;
        float share = t * t * (3 - 2 * t);
        float *key = channel->values + i * channel->width;
        if (is_rotation(channel)) {
            Quat rotation = quat_normalize(quat_mul(quat_at(key), odori_quat_power(turn, share)));
            rotation = quat_near(i == last ? quat_at(first) : rotation, quat_at(key));
            memcpy(key, &rotation, size);
            continue;
        }
        for (int32_t k = 0; k < channel->width; k++) {
            key[k] = i == last ? first[k] : key[k] + (first[k] - final[k]) * share;
        }
    }
}

static BoneTakes *begin_bones(Arena *scratch, const Rig *rig, const Space *space) {
    BoneTakes *takes = NEW(scratch, BoneTakes, rig->bone_count);
    for (int32_t i = 0; takes && i < rig->bone_count; i++) {
        Vec3 rest = space_point(space, rig->bones[i].offset);
        takes[i].position = odori_take(ODORI_CHANNEL_POSITION, i, &rest);
        takes[i].rotation = odori_take(ODORI_CHANNEL_ROTATION, i, &QUAT_IDENTITY);
    }
    return takes;
}

// Bone by bone: frame by frame, each key of a large rig would land on a page of its own.
static void record_poses(void *context, int32_t first, const Pose *poses, int32_t count) {
    Baker *baker = context;
    Vec3 positions[MOST_POSES_AT_ONCE];
    Quat rotations[MOST_POSES_AT_ONCE];
    for (int32_t bone = 0; bone < poses->rig->bone_count; bone++) {
        for (int32_t i = 0; i < count; i++) {
            Transform local = space_transform(&baker->space, pose_local(&poses[i], bone));
            positions[i] = local.position;
            rotations[i] = local.rotation;
        }
        odori_record_run(&baker->recorder, &baker->bones[bone].position, first, count, positions);
        odori_record_run(&baker->recorder, &baker->bones[bone].rotation, first, count, rotations);
    }
    for (int32_t i = 0; i < count; i++) {
        odori_record_looks(&baker->recorder, baker->looks, first + i, &poses[i]);
    }
}

static void bake(Arena *scratch, odori_clip *clip, const odori_binding *binding,
                 odori_clip_options options) {
    Job *job = scratch->job;
    Baker baker = {odori_recorder(clip, binding->motion, &options),
                   .space = odori_space_of(job, clip->space)};
    Recorder *recorder = &baker.recorder;
    // A cyclic motion is played round once first, so the hair starts with the swing that it ends
    // with.
    bool cyclic = options.loop && !job->failed && is_cyclic(scratch, binding, &options);
    options.player.loop = cyclic && !options.player.no_physics;
    odori_player *player = odori_player_in_job(job, binding, options.player);
    if (!player) {
        return;
    }
    const Pose *pose = odori_player_pose(player);
    baker.bones = begin_bones(scratch, pose->rig, &baker.space);
    baker.looks = odori_looks_begin(scratch, binding, clip->space);
    double lead_in = options.player.loop ? binding->motion->last_frame : 0;
    odori_play_frames(scratch, &(Playback){binding, player, recorder->frame_count, recorder->frames,
                                           lead_in, record_poses, &baker});
    int32_t capacity = 0;
    for (int32_t i = 0; baker.bones && i < 2 * pose->rig->bone_count && !job->failed; i++) {
        Take *take = i % 2 ? &baker.bones[i / 2].rotation : &baker.bones[i / 2].position;
        if (options.loop && take->channel.values && (cyclic || pose->simulated[i / 2])) {
            close_loop(recorder, &take->channel);
        }
        odori_keep_take(clip, &capacity, recorder, take, false);
    }
    if (!job->failed) {
        odori_keep_looks(clip, &capacity, recorder, baker.looks);
    }
    if (options.reduce_millimetres > 0 && !job->failed) {
        odori_reduce_bones(clip, recorder, pose->rig, options.reduce_millimetres);
    }
    odori_player_free(player);
}

odori_clip *odori_clip_bake(const odori_binding *binding, const odori_clip_options *given,
                            odori_error *error) {
    odori_clip_options options = OPTIONS_OR_DEFAULT(odori_clip_options, given);
    Job job;
    odori_job_begin(&job, options.player.host, NULL);
    odori_clip *clip = odori_clip_begin(&job, &options);
    if (clip) {
        Arena scratch = odori_arena(&job);
        bake(&scratch, clip, binding, options);
        odori_arena_release(&scratch);
    }
    return odori_clip_finish(&job, clip, error);
}
