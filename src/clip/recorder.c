#include "clip/recorder.h"

#include "clip/thin.h"
#include "pose/curve.h"

#include <odori/limits.h>

#include <stdlib.h>

#define LOSSLESS_TOLERANCE 2e-6f

odori_clip *odori_clip_begin(Job *job, const odori_clip_options *options) {
    float fps = options->fps == 0 ? ODORI_FRAMES_PER_SECOND : options->fps;
    if (!(fps >= 1 && fps <= ODORI_MAX_RATE)) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "the frame rate must be from 1 to %d",
                   ODORI_MAX_RATE);
    }
    if (!(options->reduce_millimetres >= 0)) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "the distance for reducing keys cannot be negative");
    }
    odori_clip *clip = odori_object_new(job, sizeof *clip);
    if (clip) {
        *clip = (odori_clip){.space = options->player.space, .fps = fps};
    }
    return clip;
}

static const char *track_ending_at(const odori_tracks *tracks, size_t key_size, uint32_t frame,
                                   const char *otherwise) {
    for (int32_t i = 0; i < tracks->count; i++) {
        const odori_track *track = &tracks->items[i];
        if (key_frame(track->keys.any, key_size, track->key_count - 1) == frame) {
            return track->name;
        }
    }
    return otherwise;
}

// Names the key that makes a motion too long.
static bool check_length(Job *job, const odori_motion *motion, double last_frame) {
    if (last_frame <= ODORI_MAX_CLIP_FRAMES) {
        return true;
    }
    uint32_t last = motion->last_frame;
    const char *name =
        track_ending_at(&motion->morphs, sizeof(odori_morph_key), last, "camera, light or display");
    name = track_ending_at(&motion->bones, sizeof(odori_bone_key), last, name);
    return odori_fail(
        job, ODORI_ERROR_LIMIT,
        "the clip would run to frame %.0f; the limit is %d (two hours). The motion's "
        "last key is on frame %u of \"%.60s\": if that is a stray, delete it or choose "
        "the part to use with --frames FIRST-LAST",
        last_frame, ODORI_MAX_CLIP_FRAMES, last, name);
}

Recorder odori_recorder(odori_clip *clip, const odori_motion *motion,
                        const odori_clip_options *options) {
    Arena *arena = odori_object_arena(clip);
    Recorder recorder = {.arena = arena};
    double first = options->first_frame;
    double last = options->last_frame == 0 ? motion->last_frame : options->last_frame;
    if (!(first >= 0 && last >= first)) {
        odori_fail(arena->job, ODORI_ERROR_ARGUMENT, "there are no frames from %g to %g", first,
                   last);
    }
    if (arena->job->failed || !check_length(arena->job, motion, last)) {
        return recorder;
    }
    double duration = (last - first) / ODORI_FRAMES_PER_SECOND;
    clip->duration = (float)duration;
    // Times are floats, which this many would no longer tell apart.
    double spans = ceil(duration * (double)clip->fps - 1e-3);
    if (spans > 4 * ODORI_MAX_CLIP_FRAMES) {
        odori_fail(arena->job, ODORI_ERROR_LIMIT,
                   "the clip would have %.0f frames; the limit is %d", spans,
                   4 * ODORI_MAX_CLIP_FRAMES);
        return recorder;
    }
    recorder.times = NEW_UNSET(arena, float, spans + 1);
    recorder.frames = NEW_UNSET(arena, double, spans + 1);
    for (int32_t i = 0; recorder.times && recorder.frames && i <= (int32_t)spans; i++) {
        double frame =
            i < spans ? first + i * (double)ODORI_FRAMES_PER_SECOND / (double)clip->fps : last;
        float time = (float)((frame - first) / ODORI_FRAMES_PER_SECOND);
        if (i == 0 || time > recorder.times[i - 1]) {
            recorder.frames[i] = frame;
            recorder.times[recorder.frame_count++] = time;
        }
    }
    return recorder;
}

Take odori_take(odori_channel_kind kind, int32_t target, const void *rest) {
    static const int8_t widths[ODORI_CHANNEL_KIND_COUNT] = {3, 4, 3, 1, 1, 4, 2, 1,
                                                            3, 4, 1, 1, 1, 3, 3};
    bool is_switch = kind == ODORI_CHANNEL_IK_ON || kind == ODORI_CHANNEL_VISIBLE ||
                     kind == ODORI_CHANNEL_CAMERA_ORTHOGRAPHIC;
    Take take = {{kind, target, is_switch ? ODORI_INTERPOLATE_STEP : ODORI_INTERPOLATE_LINEAR,
                  .width = widths[kind]},
                 .has_rest = rest != NULL};
    if (rest) {
        memcpy(take.rest, rest, sizeof(float) * (size_t)widths[kind]);
    }
    return take;
}

static bool are_equal(const float *a, const float *b, int32_t width) {
    bool equal = true;
    for (int32_t i = 0; i < width; i++) {
        equal &= a[i] == b[i];
    }
    return equal;
}

static bool start_storing(Recorder *recorder, Take *take, int32_t frame) {
    size_t key_size = sizeof(float) * (size_t)take->channel.width;
    recorder->bytes += key_size * (size_t)recorder->frame_count;
    if (recorder->bytes > ODORI_MAX_CLIP_BYTES) {
        odori_fail(recorder->arena->job, ODORI_ERROR_LIMIT,
                   "the baked keys would take over %d MB, which is the limit; lower --fps or "
                   "choose a part with --frames FIRST-LAST",
                   ODORI_MAX_CLIP_BYTES >> 20);
        return false;
    }
    take->channel.values =
        NEW_UNSET(recorder->arena, float, take->channel.width * recorder->frame_count);
    for (int32_t i = 0; take->channel.values && i < frame; i++) {
        memcpy(take->channel.values + i * take->channel.width, take->first, key_size);
    }
    return take->channel.values != NULL;
}

// `width` is a constant, so that keys are compared and copied without loops or calls.
INLINE void record_keys(Recorder *recorder, Take *take, int32_t frame, int32_t end,
                        const float *given, int32_t width) {
    odori_channel *channel = &take->channel;
    size_t size = sizeof(float) * (size_t)width;
    for (; frame < end; frame++, given += width) {
        float key[4];
        memcpy(key, given, size);
        if (width == 4 && is_rotation(channel)) {
            const float *last = channel->values ? channel->values + 4 * (frame - 1) : take->first;
            Quat rotation =
                quat_near(quat_normalize(quat_at(key)), frame == 0 ? QUAT_IDENTITY : quat_at(last));
            memcpy(key, &rotation, size);
        }
        if (frame == 0) {
            memcpy(take->first, key, size);
        } else if (channel->values ||
                   (!are_equal(key, take->first, width) && start_storing(recorder, take, frame))) {
            memcpy(channel->values + frame * width, key, size);
        }
    }
}

void odori_record_run(Recorder *recorder, Take *take, int32_t first_frame, int32_t count,
                      const void *values) {
    switch (take->channel.width) {
    case 1:
        record_keys(recorder, take, first_frame, first_frame + count, values, 1);
        break;
    case 2:
        record_keys(recorder, take, first_frame, first_frame + count, values, 2);
        break;
    case 3:
        record_keys(recorder, take, first_frame, first_frame + count, values, 3);
        break;
    default:
        record_keys(recorder, take, first_frame, first_frame + count, values, 4);
    }
}

void odori_record(Recorder *recorder, Take *take, int32_t frame, const void *values) {
    odori_record_run(recorder, take, frame, 1, values);
}

void odori_add_channel(odori_clip *clip, int32_t *capacity, odori_channel channel) {
    odori_channel *channels = odori_arena_grow(odori_object_arena(clip), clip->channels,
                                               clip->channel_count, capacity, sizeof channel);
    if (channels) {
        clip->channels = channels;
        channels[clip->channel_count++] = channel;
    }
}

void odori_keep_take(odori_clip *clip, int32_t *capacity, Recorder *recorder, const Take *take,
                     bool lossless) {
    odori_channel channel = take->channel;
    channel.times = recorder->times;
    channel.key_count = channel.values ? recorder->frame_count : 1;
    if (!channel.values) {
        if (take->has_rest && are_equal(take->first, take->rest, channel.width)) {
            return;
        }
        channel.values = COPY(recorder->arena, float, take->first, channel.width);
    } else if (lossless) {
        Arena scratch = odori_arena(recorder->arena->job);
        int32_t *kept = NEW_UNSET(&scratch, int32_t, channel.key_count);
        if (kept) {
            int32_t count =
                odori_choose_keys(&channel, recorder->frames, LOSSLESS_TOLERANCE, NULL, kept);
            odori_keep_keys(recorder->arena, &channel, kept, count);
        }
        odori_arena_release(&scratch);
    }
    odori_add_channel(clip, capacity, channel);
}

odori_clip *odori_clip_finish(Job *job, odori_clip *clip, odori_error *error) {
    if (!job->failed && clip->channel_count > 0) {
        qsort(clip->channels, (size_t)clip->channel_count, sizeof *clip->channels,
              compare_channels);
    }
    return odori_object_finish(job, clip, error);
}

void odori_clip_free(odori_clip *clip) {
    odori_object_free(clip);
}
