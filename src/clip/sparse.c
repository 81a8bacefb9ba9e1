// A motion's own keys as curves with weighted tangents. Positions are exact. Angles meet MMD on
// every key and approach its eased slerp between them.
#include "base/space.h"
#include "clip/looks.h"
#include "pose/sampler.h"

// A handle that stands straight up has no slope; this little weight lets one carry its height.
#define LEAST_WEIGHT 1e-4f

static float nearest_turn(float angle, float reference) {
    return angle - 2 * PI * floorf((angle - reference) / (2 * PI) + 0.5f);
}

static Vec3 nearest_turns(Vec3 angles, Vec3 reference) {
    return (Vec3){nearest_turn(angles.x, reference.x), nearest_turn(angles.y, reference.y),
                  nearest_turn(angles.z, reference.z)};
}

// Of the two sets of angles that give a rotation, and all their whole turns, the nearest to `last`.
static Vec3 angles_near(Quat q, Vec3 last) {
    Vec3 forward = quat_rotate(q, vec3_along(2, 1));
    float level = sqrtf(forward.x * forward.x + forward.z * forward.z);
    Vec3 angles = {arc_tan2(-forward.y, level),
                   level > 1e-4f ? arc_tan2(forward.x, forward.z) : last.y, 0};
    Quat roll = quat_mul(quat_inverse(odori_quat_from_angles(angles)), q);
    angles.z = 2 * arc_tan2(roll.z, roll.w);
    Vec3 direct = nearest_turns(angles, last);
    Vec3 over_the_top = nearest_turns((Vec3){PI - angles.x, angles.y + PI, angles.z + PI}, last);
    return vec3_length(vec3_sub(direct, last)) <= vec3_length(vec3_sub(over_the_top, last))
               ? direct
               : over_the_top;
}

static void set_tangents(odori_channel *channel, int32_t key, int axis, odori_curve curve) {
    int32_t to = 3 * key + axis;
    float slope = (channel->values[to] - channel->values[to - 3]) /
                  (channel->times[key] - channel->times[key - 1]);
    float out_weight = clamp_float((float)curve.x1 / 127, LEAST_WEIGHT, 1);
    float in_weight = clamp_float(1 - (float)curve.x2 / 127, LEAST_WEIGHT, 1);
    bool straight = curve.x1 == curve.y1 && curve.x2 == curve.y2;
    channel->tangents[to - 3].out_weight = out_weight;
    channel->tangents[to - 3].out_slope =
        straight ? slope : slope * min_float((float)curve.y1 / 127, 1) / out_weight;
    channel->tangents[to].in_weight = in_weight;
    channel->tangents[to].in_slope =
        straight ? slope : slope * max_float(1 - (float)curve.y2 / 127, 0) / in_weight;
}

static void add_bone_curves(odori_clip *clip, int32_t *capacity, const odori_binding *binding,
                            int32_t bone, odori_channel_kind kind) {
    Arena *arena = odori_object_arena(clip);
    Space space = odori_space_of(arena->job, clip->space);
    const odori_track *track = binding->bone_tracks[bone];
    int32_t first = track->keys.bone[0].frame > 0; // the rest pose then goes on frame 0
    odori_channel channel = {kind, bone, ODORI_INTERPOLATE_BEZIER, 3,
                             .key_count = first + track->key_count};
    channel.times = NEW(arena, float, channel.key_count);
    channel.values = NEW(arena, float, 3 * channel.key_count);
    channel.tangents = NEW(arena, odori_tangents, 3 * channel.key_count);
    Vec3 rest = kind == ODORI_CHANNEL_POSITION
                    ? space_point(&space, odori_rest_offset(binding->model, bone))
                    : (Vec3){0};
    Vec3 fixed_axis = odori_fixed_axis(&binding->model->bones[bone]);
    Vec3 value = rest;
    bool moves = false;
    for (int32_t i = 0; i < channel.key_count && !arena->job->failed; i++) {
        const odori_bone_key *key = &track->keys.bone[max_int(i - first, 0)];
        if (i >= first) {
            Transform motion = space_transform(&space, odori_key_motion(key, fixed_axis));
            value = kind == ODORI_CHANNEL_POSITION ? vec3_add(rest, motion.position)
                                                   : angles_near(motion.rotation, value);
            channel.times[i] = (float)key->frame / ODORI_FRAMES_PER_SECOND;
        }
        moves |= !vec3_equal(value, rest);
        memcpy(channel.values + 3 * i, &value, sizeof value);
        for (int axis = 0; axis < 3 && i > 0; axis++) {
            set_tangents(&channel, i, axis, key->curves[kind == ODORI_CHANNEL_POSITION ? axis : 3]);
        }
    }
    if (moves) {
        odori_add_channel(clip, capacity, channel);
    }
}

// Every key is on a whole frame, so recording those and dropping what is redundant leaves the keys.
static void add_stepped_and_linear(Arena *scratch, odori_clip *clip, int32_t *capacity,
                                   const odori_binding *binding) {
    Recorder recorder = odori_recorder(clip, binding->motion, &(odori_clip_options){0});
    const odori_model *model = binding->model;
    Rig rig = odori_rig_build(scratch, model);
    Pose pose = odori_pose_create(scratch, &rig);
    Sampler sampler = odori_sampler_create(scratch, binding);
    Looks *looks = odori_looks_begin(scratch, binding, clip->space);
    Take *switches = NEW(scratch, Take, model->bone_count);
    if (!looks || !switches) {
        return;
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        switches[i] = odori_take(ODORI_CHANNEL_IK_ON, i, &(float){1});
    }
    for (int32_t frame = 0; frame < recorder.frame_count; frame++) {
        odori_sampler_read(&sampler, frame, &pose);
        odori_pose_apply_morphs(&pose);
        odori_record_looks(&recorder, looks, frame, &pose);
        for (int32_t i = 0; i < model->bone_count; i++) {
            if (binding->ik_tracks[i]) {
                odori_record(&recorder, &switches[i], frame, &(float){pose.ik_on[i]});
            }
        }
    }
    odori_keep_looks(clip, capacity, &recorder, looks);
    for (int32_t i = 0; i < model->bone_count; i++) {
        if (binding->ik_tracks[i]) {
            odori_keep_take(clip, capacity, &recorder, &switches[i], true);
        }
    }
}

odori_clip *odori_clip_sparse(const odori_binding *binding, const odori_clip_options *given,
                              odori_error *error) {
    odori_clip_options options = {.player =
                                      given ? given->player : (odori_player_options){.host = NULL}};
    Job job;
    odori_job_begin(&job, options.player.host, NULL);
    odori_clip *clip = odori_clip_begin(&job, &options);
    if (clip) {
        int32_t capacity = 0;
        Arena scratch = odori_arena(&job);
        add_stepped_and_linear(&scratch, clip, &capacity, binding);
        odori_arena_release(&scratch);
        for (int32_t i = 0; i < binding->model->bone_count && !job.failed; i++) {
            if (binding->bone_tracks[i]) {
                add_bone_curves(clip, &capacity, binding, i, ODORI_CHANNEL_POSITION);
                add_bone_curves(clip, &capacity, binding, i, ODORI_CHANNEL_ANGLES);
            }
        }
    }
    return odori_clip_finish(&job, clip, error);
}
