// Errors add up down a chain of bones, but rarely all at once, so sharing the distance out
// evenly would keep far too many keys. Instead each channel starts with a generous share, the
// whole skeleton is measured on every frame, and shares are halved only where a bone strays.
#include "clip/reduce.h"

#include "base/space.h"
#include "clip/thin.h"

#define FIRST_SHARE 0.55f // on each of three axes, which together stay within the whole
#define LEAST_REACH_MILLIMETRES 40
#define SAFETY 0.97f // leaves room for an importer's own rounding

// Past this many rounds a straying bone's whole chain keeps all its keys, which ends the search.
enum { PATIENT_ROUNDS = 24, MOST_HALVINGS = 30 };

typedef struct Curve {
    odori_channel *channel; // or NULL
    float tolerance;
    uint8_t *halvings;
    int32_t *kept;
    int32_t kept_count, cursor;
    bool stale;
} Curve;

typedef struct ReducedBone {
    Curve position, rotation;
    Transform exact, reduced; // in model space, on the frame being measured
    bool strays;              // it, or a bone below it
} ReducedBone;

typedef struct Reducer {
    const Recorder *recorder;
    const Rig *rig;
    Space space;
    float limit;
    ReducedBone *bones;
} Reducer;

// How far what a bone carries lies from it, in MMD units: turning it by one radian moves that
// this far. Skin counts too, or a head could turn freely.
static float *measure_reach(Arena *scratch, const Rig *rig) {
    const odori_model *model = rig->model;
    float *reach = NEW(scratch, float, rig->bone_count);
    for (int32_t i = 0; reach && i < model->vertex_count; i++) {
        const odori_vertex *vertex = &model->vertices[i];
        for (int slot = 0; slot < 4; slot++) {
            int32_t bone = vertex->bones[slot];
            if (bone != ODORI_NONE) {
                Vec3 arm =
                    vec3_within_reach(vec3_sub(vertex->position, model->bones[bone].position));
                reach[bone] = max_float(reach[bone], vertex->weights[slot] * vec3_length(arm));
            }
        }
    }
    for (int32_t i = rig->bone_count - 1; reach && i >= 0; i--) {
        const RigBone *bone = &rig->bones[rig->parents_first[i]];
        if (bone->parent != ODORI_NONE) {
            // Chains bend, so their length overstates it; the measuring catches what this misses.
            float own = reach[rig->parents_first[i]];
            float far = sqrtf(own * own + vec3_dot(bone->offset, bone->offset));
            reach[bone->parent] = max_float(reach[bone->parent], far);
        }
    }
    return reach;
}

static void set_up(Arena *scratch, Reducer *reducer, odori_clip *clip) {
    float *reach = measure_reach(scratch, reducer->rig);
    reducer->bones = NEW(scratch, ReducedBone, reducer->rig->bone_count);
    float least_reach = odori_space_millimetres(&reducer->space, LEAST_REACH_MILLIMETRES);
    for (int32_t i = 0; reach && reducer->bones && i < clip->channel_count; i++) {
        odori_channel *channel = &clip->channels[i];
        if (channel->kind != ODORI_CHANNEL_POSITION && channel->kind != ODORI_CHANNEL_ROTATION) {
            continue;
        }
        ReducedBone *bone = &reducer->bones[channel->target];
        float lever = is_rotation(channel)
                          ? max_float(reach[channel->target] * reducer->space.scale, least_reach)
                          : 1;
        *(is_rotation(channel) ? &bone->rotation : &bone->position) =
            (Curve){channel, FIRST_SHARE * reducer->limit / lever,
                    NEW(scratch, uint8_t, channel->key_count),
                    NEW_UNSET(scratch, int32_t, channel->key_count), .stale = true};
    }
}

static void choose_again(const Reducer *reducer, Curve *curve) {
    if (curve->stale) {
        curve->kept_count = odori_choose_keys(curve->channel, reducer->recorder->frames,
                                              curve->tolerance, curve->halvings, curve->kept);
        // Keys with times of their own can take more room than all keys on the shared times.
        int32_t width = curve->channel->width;
        if (curve->kept_count * (width + 1) >= curve->channel->key_count * width) {
            for (curve->kept_count = 0; curve->kept_count < curve->channel->key_count;
                 curve->kept_count++) {
                curve->kept[curve->kept_count] = curve->kept_count;
            }
        }
    }
    curve->stale = false;
    curve->cursor = 0;
}

static void read_curve(Curve *curve, int32_t frame, void *exact, void *reduced) {
    const odori_channel *channel = curve->channel;
    if (!channel) {
        return;
    }
    frame = min_int(frame, channel->key_count - 1);
    curve->cursor +=
        curve->cursor + 1 < curve->kept_count && curve->kept[curve->cursor + 1] <= frame;
    int32_t next = curve->kept[min_int(curve->cursor + 1, curve->kept_count - 1)];
    size_t size = sizeof(float) * (size_t)channel->width;
    float values[4];
    odori_between_keys(channel, curve->kept[curve->cursor], next, channel->times[frame], values);
    memcpy(reduced, values, size);
    memcpy(exact, channel->values + frame * channel->width, size);
}

static void tighten(Curve *curve, int32_t frame, int round) {
    if (!curve->channel || curve->channel->key_count == 1) {
        return;
    }
    curve->stale = true;
    curve->halvings[frame] =
        (uint8_t)min_int(curve->halvings[frame] + 1 + round / 8, MOST_HALVINGS);
    if (round >= PATIENT_ROUNDS) {
        curve->tolerance = -INFINITY; // no slope fits
    }
}

// Returns whether every bone is within the limit.
static bool measure_frame(Reducer *reducer, int32_t frame, int round) {
    const Rig *rig = reducer->rig;
    bool all_within = true;
    for (int32_t i = 0; i < rig->bone_count; i++) {
        const RigBone *rest = &rig->bones[rig->parents_first[i]];
        ReducedBone *bone = &reducer->bones[rig->parents_first[i]];
        bone->exact = bone->reduced =
            (Transform){QUAT_IDENTITY, space_point(&reducer->space, rest->offset)};
        read_curve(&bone->position, frame, &bone->exact.position, &bone->reduced.position);
        read_curve(&bone->rotation, frame, &bone->exact.rotation, &bone->reduced.rotation);
        if (rest->parent != ODORI_NONE) {
            bone->exact = transform_mul(reducer->bones[rest->parent].exact, bone->exact);
            bone->reduced = transform_mul(reducer->bones[rest->parent].reduced, bone->reduced);
        }
        bone->strays =
            vec3_length(vec3_sub(bone->exact.position, bone->reduced.position)) > reducer->limit;
        all_within &= !bone->strays;
    }
    for (int32_t i = rig->bone_count - 1; i >= 0 && !all_within; i--) {
        ReducedBone *bone = &reducer->bones[rig->parents_first[i]];
        int32_t parent = rig->bones[rig->parents_first[i]].parent;
        if (bone->strays) {
            tighten(&bone->position, frame, round);
        }
        if (bone->strays && parent != ODORI_NONE) {
            reducer->bones[parent].strays = true;
            tighten(&reducer->bones[parent].rotation, frame, round);
        }
    }
    return all_within;
}

static void keep_chosen(Arena *arena, const Curve *curve) {
    if (curve->channel) {
        odori_keep_keys(arena, curve->channel, curve->kept, curve->kept_count);
    }
}

void odori_reduce_bones(odori_clip *clip, const Recorder *recorder, const Rig *rig,
                        float millimetres) {
    Job *job = recorder->arena->job;
    Arena scratch = odori_arena(job);
    Reducer reducer = {recorder, rig, .space = odori_space_of(job, clip->space)};
    reducer.limit = SAFETY * odori_space_millimetres(&reducer.space, millimetres);
    set_up(&scratch, &reducer, clip);
    bool all_within = false;
    for (int round = 0; !all_within && odori_progress(job, "reducing", 1 - 1.0 / (1 + round));
         round++) {
        for (int32_t i = 0; i < rig->bone_count; i++) {
            choose_again(&reducer, &reducer.bones[i].position);
            choose_again(&reducer, &reducer.bones[i].rotation);
        }
        all_within = true;
        for (int32_t frame = 0; frame < recorder->frame_count; frame++) {
            all_within &= measure_frame(&reducer, frame, round);
        }
    }
    for (int32_t i = 0; i < rig->bone_count && !job->failed; i++) {
        keep_chosen(recorder->arena, &reducer.bones[i].position);
        keep_chosen(recorder->arena, &reducer.bones[i].rotation);
    }
    odori_arena_release(&scratch);
}
