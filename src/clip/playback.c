// Frames go through in batches. While one batch is played, the one before is handed over. Without
// physics no frame depends on another, so several players share each batch.
#include "clip/playback.h"

#include "player/state.h"

// A batch should stay in a core's cache, yet outlast the starting of a thread many times over.
enum { BATCH_BYTES = 400000, FEWEST_FRAMES = 4, FEWEST_BATCHES = 8 };
enum { MOST_PLAYERS = 3 };

typedef struct Batch {
    int32_t first, count;
    double end; // the frame to play until; it passes no frame of a later batch
    Pose *poses;
} Batch;

typedef struct Pipeline {
    const Playback *playback;
    odori_player *players[MOST_PLAYERS];
    int32_t player_count, batch_size;
    Batch playing, played;
} Pipeline;

static double frame_at(const Playback *playback, int32_t index) {
    return playback->lead_in + (playback->frames ? playback->frames[index] : index);
}

static Pose *new_poses(Arena *arena, const Pose *like, int32_t count) {
    size_t bones = (size_t)like->rig->bone_count;
    size_t morphs = (size_t)like->rig->model->morph_count;
    Pose *poses = NEW_UNSET(arena, Pose, count);
    Transform *transforms = NEW_UNSET(arena, Transform, 2 * bones * (size_t)count);
    float *weights = NEW_UNSET(arena, float, (size_t)count *morphs);
    bool *flags = NEW_UNSET(arena, bool, (size_t)count *bones);
    for (size_t i = 0; i < (size_t)count && !arena->job->failed; i++) {
        poses[i] = (Pose){.rig = like->rig,
                          .motion = transforms + 2 * i * bones,
                          .world = transforms + (2 * i + 1) * bones,
                          .weights = weights + i * morphs,
                          .simulated = flags + i * bones};
    }
    return poses;
}

static void copy_pose(Pose *to, const Pose *from) {
    size_t bones = (size_t)from->rig->bone_count;
    memcpy(to->motion, from->motion, bones * sizeof(Transform));
    memcpy(to->world, from->world, bones * sizeof(Transform));
    memcpy(to->weights, from->weights, (size_t)from->rig->model->morph_count * sizeof(float));
    memcpy(to->simulated, from->simulated, bones);
    to->visible = from->visible;
}

// Physics must run through frames that nobody wants. Those make empty batches, so that progress
// is still reported.
static Batch batch_after(const Pipeline *pipeline, Batch last, Pose *poses) {
    const Playback *playback = pipeline->playback;
    Batch batch = {last.first + last.count, 0,
                   playback->player->ragdoll ? last.end + pipeline->batch_size : (double)INFINITY,
                   poses};
    while (batch.count < pipeline->batch_size &&
           batch.first + batch.count < playback->frame_count &&
           frame_at(playback, batch.first + batch.count) <= batch.end) {
        batch.count++;
    }
    if (batch.count > 0) {
        batch.end = frame_at(playback, batch.first + batch.count - 1);
    }
    return batch;
}

static void play_share(const Pipeline *pipeline, int32_t share) {
    const Batch *batch = &pipeline->playing;
    odori_player *player = pipeline->players[share];
    int32_t end = batch->count * (share + 1) / pipeline->player_count;
    for (int32_t i = batch->count * share / pipeline->player_count; i < end; i++) {
        odori_player_go_to(player, frame_at(pipeline->playback, batch->first + i));
        copy_pose(&batch->poses[i], odori_player_pose(player));
    }
    if (batch->count == 0 && batch->first < pipeline->playback->frame_count) {
        odori_player_go_to(player, batch->end);
    }
}

static void run_task(void *context, int32_t index) {
    const Pipeline *pipeline = context;
    const Batch *played = &pipeline->played;
    if (index < pipeline->player_count) {
        play_share(pipeline, index);
    } else if (played->count > 0) {
        pipeline->playback->take(pipeline->playback->context, played->first, played->poses,
                                 played->count);
    }
}

static int32_t choose_batch_size(const Playback *playback) {
    const odori_model *model = playback->binding->model;
    size_t pose_bytes = sizeof(Pose) + 2 * sizeof(Transform) * (size_t)model->bone_count +
                        sizeof(float) * (size_t)model->morph_count;
    double last = frame_at(playback, playback->frame_count - 1);
    int32_t work = max_int(playback->frame_count, playback->player->ragdoll ? (int32_t)last : 0);
    int32_t size = min_int((int32_t)(BATCH_BYTES / pose_bytes), work / FEWEST_BATCHES);
    return min_int(max_int(size, FEWEST_FRAMES), MOST_POSES_AT_ONCE);
}

void odori_play_frames(Arena *scratch, const Playback *playback) {
    Job *job = scratch->job;
    if (job->failed) {
        return;
    }
    Pipeline pipeline = {
        playback, {playback->player}, 1, .batch_size = choose_batch_size(playback)};
    while (!playback->player->ragdoll && job->host.run_tasks &&
           pipeline.player_count < MOST_PLAYERS) {
        pipeline.players[pipeline.player_count++] =
            odori_player_in_job(job, playback->binding, playback->options);
    }
    const Pose *like = odori_player_pose(playback->player);
    pipeline.playing.poses = new_poses(scratch, like, pipeline.batch_size);
    pipeline.played.poses = new_poses(scratch, like, pipeline.batch_size);
    double end = frame_at(playback, playback->frame_count - 1);
    while (pipeline.playing.first < playback->frame_count &&
           odori_progress(job, "baking", end > 0 ? pipeline.playing.end / end : 0)) {
        Batch next = batch_after(&pipeline, pipeline.playing, pipeline.played.poses);
        pipeline.played = pipeline.playing;
        pipeline.playing = next;
        odori_run_tasks(job, run_task, &pipeline, pipeline.player_count + 1);
    }
    for (int32_t i = 1; i < pipeline.player_count; i++) {
        odori_player_free(pipeline.players[i]);
    }
}
