// Frames go through in batches, and three batches are worked on at once. Only the simulation is
// serial: keys, appends and IK depend on the time alone, so other players, the scouts, solve those
// a batch ahead of it, and the batch behind it is handed over. Without physics, what the scouts
// solve is the result.
#include "clip/playback.h"

#include "player/state.h"

// A batch should stay in a core's cache, yet outlast the starting of a thread many times over.
enum { BATCH_BYTES = 400000, FEWEST_FRAMES = 4, FEWEST_BATCHES = 8 };
enum { MOST_SCOUTS = 3 };

// The tasks of each round.
enum { TASK_PLAY, TASK_HAND_OVER, FIRST_SCOUT_TASK };

// At the default rate. The simulating player solves any further steps itself.
enum { STEPS_IN_A_FRAME = 2 };

typedef struct Batch {
    int32_t first, count; // of the frames
    double end;           // the frame to play until; it passes no frame of a later batch
    int64_t first_step;
    int32_t step_count;
    Pose *poses, *step_poses;
} Batch;

typedef struct Pipeline {
    const Playback *playback;
    odori_player *scouts[MOST_SCOUTS];
    int32_t scout_count, batch_size;
    bool simulates;
    Batch scouted, playing, played;
} Pipeline;

static double frame_at(const Playback *playback, int32_t index) {
    return playback->lead_in + (playback->frames ? playback->frames[index] : index);
}

static Pose *new_poses(Arena *arena, const Rig *rig, int32_t count) {
    size_t bones = (size_t)rig->bone_count;
    size_t morphs = (size_t)rig->model->morph_count;
    Pose *poses = NEW_UNSET(arena, Pose, count);
    Transform *transforms = NEW_UNSET(arena, Transform, (size_t)count * 2 * bones);
    bool *flags = NEW_UNSET(arena, bool, (size_t)count * 3 * bones);
    float *weights = NEW_UNSET(arena, float, (size_t)count *morphs);
    for (size_t i = 0; i < (size_t)count && !arena->job->failed; i++) {
        poses[i] = (Pose){.rig = rig,
                          .motion = transforms + 2 * i * bones,
                          .world = transforms + (2 * i + 1) * bones,
                          .weights = weights + i * morphs,
                          .ik_on = flags + 3 * i * bones,
                          .physics_off = flags + (3 * i + 1) * bones,
                          .simulated = flags + (3 * i + 2) * bones};
    }
    return poses;
}

static void copy_pose(Pose *to, const Pose *from) {
    size_t bones = (size_t)from->rig->bone_count;
    memcpy(to->motion, from->motion, bones * sizeof(Transform));
    memcpy(to->world, from->world, bones * sizeof(Transform));
    memcpy(to->weights, from->weights, (size_t)from->rig->model->morph_count * sizeof(float));
    memcpy(to->ik_on, from->ik_on, bones);
    memcpy(to->physics_off, from->physics_off, bones);
    memcpy(to->simulated, from->simulated, bones);
    to->visible = from->visible;
}

// Physics must run through frames that nobody wants. Those make batches of steps alone.
static Batch batch_after(const Pipeline *pipeline, Batch last) {
    const Playback *playback = pipeline->playback;
    Batch batch = {last.first + last.count, .end = last.end};
    double limit = pipeline->simulates ? last.end + pipeline->batch_size : (double)INFINITY;
    for (int32_t i = batch.first; i < playback->frame_count && batch.count < pipeline->batch_size;
         i++) {
        if (frame_at(playback, i) > limit) {
            batch.end = batch.count > 0 ? batch.end : limit;
            break;
        }
        batch.end = frame_at(playback, i);
        batch.count++;
    }
    if (pipeline->simulates && pipeline->scout_count > 0) {
        batch.first_step = step_for(playback->player, last.end) + 1;
        batch.step_count =
            min_int((int32_t)(step_for(playback->player, batch.end) + 1 - batch.first_step),
                    STEPS_IN_A_FRAME * pipeline->batch_size);
    }
    return batch;
}

static void play(const Playback *playback, odori_player *player, const Batch *batch, int32_t from,
                 int32_t to) {
    for (int32_t i = from; i < to; i++) {
        odori_player_go_to(player, frame_at(playback, batch->first + i));
        copy_pose(&batch->poses[i], &player->pose);
    }
}

static void scout(const Pipeline *pipeline, int32_t share) {
    const Batch *batch = &pipeline->scouted;
    odori_player *player = pipeline->scouts[share];
    int32_t count = pipeline->simulates ? batch->step_count : batch->count;
    int32_t from = count * share / pipeline->scout_count;
    int32_t to = count * (share + 1) / pipeline->scout_count;
    if (!pipeline->simulates) {
        play(pipeline->playback, player, batch, from, to);
        return;
    }
    for (int32_t i = from; i < to; i++) {
        odori_pose_for_bodies(player, step_time(player, batch->first_step + i));
        copy_pose(&batch->step_poses[i], &player->pose);
    }
}

static bool fetch_pose(void *context, int64_t step, Pose *pose) {
    const Batch *batch = context;
    bool is_ready = step >= batch->first_step && step < batch->first_step + batch->step_count;
    if (is_ready) {
        copy_pose(pose, &batch->step_poses[step - batch->first_step]);
    }
    return is_ready;
}

static void run_task(void *context, int32_t index) {
    const Pipeline *pipeline = context;
    const Playback *playback = pipeline->playback;
    const Batch *playing = &pipeline->playing;
    const Batch *played = &pipeline->played;
    if (index == TASK_PLAY && (pipeline->simulates || pipeline->scout_count == 0)) {
        play(playback, playback->player, playing, 0, playing->count);
        if (playing->count == 0 && playing->end > playback->player->clock) {
            odori_player_go_to(playback->player, playing->end);
        }
    } else if (index == TASK_HAND_OVER && played->count > 0) {
        playback->take(playback->context, played->first, played->poses, played->count);
    } else if (index >= FIRST_SCOUT_TASK) {
        scout(pipeline, index - FIRST_SCOUT_TASK);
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

static void run_batches(Arena *scratch, Pipeline *pipeline) {
    Job *job = scratch->job;
    const Playback *playback = pipeline->playback;
    const Rig *rig = &playback->player->rig;
    int32_t size = pipeline->batch_size;
    // A batch holds its poses from the round that fills them to the round that uses them.
    int32_t frame_sets = pipeline->simulates ? 2 : 3;
    Pose *poses = new_poses(scratch, rig, frame_sets * size);
    int32_t step_room = pipeline->simulates && pipeline->scout_count ? STEPS_IN_A_FRAME * size : 0;
    Pose *step_poses = new_poses(scratch, rig, 2 * step_room);
    double end = frame_at(playback, playback->frame_count - 1);
    for (int32_t round = 0;
         pipeline->playing.first < playback->frame_count &&
         odori_progress(job, "baking", end > 0 ? pipeline->playing.end / end : 0);
         round++) {
        pipeline->played = pipeline->playing;
        pipeline->playing = pipeline->scouted;
        pipeline->scouted = batch_after(pipeline, pipeline->playing);
        pipeline->scouted.poses = poses + round % frame_sets * size;
        pipeline->scouted.step_poses = step_poses + round % 2 * step_room;
        odori_run_tasks(job, run_task, pipeline, FIRST_SCOUT_TASK + pipeline->scout_count);
    }
}

void odori_play_frames(Arena *scratch, const Playback *playback) {
    Job *job = scratch->job;
    if (job->failed) {
        return;
    }
    odori_player *player = playback->player;
    Pipeline pipeline = {playback, .batch_size = choose_batch_size(playback),
                         .simulates = player->ragdoll != NULL};
    odori_player_options scouting = player->options;
    scouting.start = ODORI_START_COLD;
    scouting.snapshot_frames = 0;
    while (job->host.run_tasks && pipeline.scout_count < MOST_SCOUTS) {
        pipeline.scouts[pipeline.scout_count++] =
            odori_player_in_job(job, playback->binding, scouting);
    }
    player->fetch_pose = fetch_pose;
    player->fetch_context = &pipeline.playing;
    run_batches(scratch, &pipeline);
    player->fetch_pose = NULL;
    for (int32_t i = 0; i < pipeline.scout_count; i++) {
        odori_player_free(pipeline.scouts[i]);
    }
}
