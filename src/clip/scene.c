// Records the camera and the light.
#include "base/space.h"
#include "clip/recorder.h"

// A cut's holding key comes this long before it: far less than any display's frame.
#define HOLD_SECONDS 1e-4f

static void add_time(Recorder *recorder, float time, double frame) {
    if (recorder->frame_count == 0 || time > recorder->times[recorder->frame_count - 1]) {
        recorder->frames[recorder->frame_count] = frame;
        recorder->times[recorder->frame_count++] = time;
    }
}

// The even frames, and for each cut its two keys and a moment just before the second.
static Recorder with_cuts(const Recorder *even, const odori_motion *motion) {
    int32_t most = even->frame_count + 3 * motion->camera_key_count;
    Recorder recorder = {.arena = even->arena, .times = NEW_UNSET(even->arena, float, most)};
    recorder.frames = NEW_UNSET(even->arena, double, most);
    if (even->arena->job->failed) {
        return recorder;
    }
    double first = even->frames[0];
    double last = even->frames[even->frame_count - 1];
    int32_t next = 0;
    for (int32_t k = 0; k < motion->camera_key_count; k++) {
        double cut = motion->camera_keys[k].frame;
        double before = k > 0 ? motion->camera_keys[k - 1].frame : 0;
        if (cut - before != 1 || cut <= first || cut > last) {
            continue;
        }
        float cut_time = (float)((cut - first) / ODORI_FRAMES_PER_SECOND);
        float hold_time = min_float(cut_time - HOLD_SECONDS, nextafterf(cut_time, 0));
        double moments[] = {fmax(before, first), fmax(before, first), cut};
        float times[] = {(float)((moments[0] - first) / ODORI_FRAMES_PER_SECOND), hold_time,
                         cut_time};
        for (int i = 0; i < 3; i++) {
            for (; next < even->frame_count && even->times[next] < times[i]; next++) {
                add_time(&recorder, even->times[next], even->frames[next]);
            }
            add_time(&recorder, max_float(times[i], 0), moments[i]);
        }
    }
    for (; next < even->frame_count; next++) {
        add_time(&recorder, even->times[next], even->frames[next]);
    }
    return recorder;
}

static void add_camera(odori_clip *clip, int32_t *capacity, const Recorder *even,
                       const odori_motion *motion) {
    Recorder recorder = with_cuts(even, motion);
    Take takes[5];
    for (int i = 0; i < COUNT_OF(takes); i++) {
        takes[i] = odori_take((odori_channel_kind)(ODORI_CHANNEL_CAMERA_POSITION + i), 0, NULL);
    }
    for (int32_t frame = 0; frame < recorder.frame_count; frame++) {
        odori_camera_rig rig =
            odori_camera_to_rig(odori_motion_camera(motion, recorder.frames[frame]), clip->space);
        float orthographic = rig.orthographic;
        const void *values[] = {&rig.root.position, &rig.root.rotation, &rig.eye_z, &rig.fov,
                                &orthographic};
        for (int i = 0; i < COUNT_OF(takes); i++) {
            odori_record(&recorder, &takes[i], frame, values[i]);
        }
    }
    for (int i = 0; i < COUNT_OF(takes); i++) {
        odori_keep_take(clip, capacity, &recorder, &takes[i],
                        takes[i].channel.interpolation == ODORI_INTERPOLATE_STEP);
    }
}

static void add_light(odori_clip *clip, int32_t *capacity, Recorder *recorder,
                      const odori_motion *motion) {
    Space space = odori_space_of(recorder->arena->job, clip->space);
    Take direction = odori_take(ODORI_CHANNEL_LIGHT_DIRECTION, 0, NULL);
    Take color = odori_take(ODORI_CHANNEL_LIGHT_COLOR, 0, NULL);
    for (int32_t frame = 0; frame < recorder->frame_count; frame++) {
        odori_light light = odori_motion_light(motion, recorder->frames[frame]);
        Vec3 unit = space_direction(&space, vec3_normalize_or(light.direction, vec3_along(1, -1)));
        odori_record(recorder, &direction, frame, &unit);
        odori_record(recorder, &color, frame, &light.color);
    }
    odori_keep_take(clip, capacity, recorder, &direction, false);
    odori_keep_take(clip, capacity, recorder, &color, false);
}

odori_clip *odori_clip_scene(const odori_motion *motion, const odori_clip_options *given,
                             odori_error *error) {
    odori_clip_options options = OPTIONS_OR_DEFAULT(odori_clip_options, given);
    Job job;
    odori_job_begin(&job, options.player.host, NULL);
    odori_space_of(&job, options.player.space);
    odori_clip *clip = odori_clip_begin(&job, &options);
    if (clip) {
        int32_t capacity = 0;
        Recorder recorder = odori_recorder(clip, motion, &options);
        if (motion->camera_key_count > 0 && !job.failed) {
            add_camera(clip, &capacity, &recorder, motion);
        }
        if (motion->light_key_count > 0 && !job.failed) {
            add_light(clip, &capacity, &recorder, motion);
        }
    }
    return odori_clip_finish(&job, clip, error);
}
