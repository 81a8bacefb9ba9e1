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

// The frames are measured in this many parts, and the curves chosen in as many, side by side.
enum { PARTS = 8 };

typedef struct Curve {
    odori_channel *channel; // or NULL
    float tolerance;
    uint8_t *halvings;
    int32_t *kept;
    int32_t kept_count;
} Curve;

// Where one part is in a curve.
typedef struct Cursor {
    int32_t key; // among those kept
    bool tightened;
} Cursor;

typedef struct Measured {
    Transform exact, reduced; // in model space
    bool strays;              // the bone, or one below it
} Measured;

// What only one task writes to.
typedef struct Part {
    Cursor *cursors;
    Measured *bones;
    int32_t *chosen; // scratch for one curve's keys
    bool *changed;   // for each frame: whether a curve of this part now runs otherwise there
    bool all_within;
} Part;

typedef struct Reducer {
    const Recorder *recorder;
    const Rig *rig;
    Space space;
    float limit;
    Curve *curves; // each bone's position, then its rotation
    bool *settled; // for each frame: whether no bone strayed when it was last measured
    Part parts[PARTS];
    int round;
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
    int32_t bone_count = reducer->rig->bone_count;
    int32_t frame_count = reducer->recorder->frame_count;
    float *reach = measure_reach(scratch, reducer->rig);
    reducer->curves = NEW(scratch, Curve, 2 * bone_count);
    reducer->settled = NEW(scratch, bool, frame_count);
    float least_reach = odori_space_millimetres(&reducer->space, LEAST_REACH_MILLIMETRES);
    for (int32_t i = 0; reach && reducer->curves && i < clip->channel_count; i++) {
        odori_channel *channel = &clip->channels[i];
        if (channel->kind != ODORI_CHANNEL_POSITION && channel->kind != ODORI_CHANNEL_ROTATION) {
            continue;
        }
        float lever = is_rotation(channel)
                          ? max_float(reach[channel->target] * reducer->space.scale, least_reach)
                          : 1;
        reducer->curves[2 * channel->target + is_rotation(channel)] =
            (Curve){channel, FIRST_SHARE * reducer->limit / lever,
                    NEW(scratch, uint8_t, channel->key_count),
                    .kept = NEW_UNSET(scratch, int32_t, channel->key_count)};
    }
    for (Part *part = reducer->parts; part < reducer->parts + PARTS; part++) {
        part->cursors = NEW(scratch, Cursor, 2 * bone_count);
        part->bones = NEW_UNSET(scratch, Measured, bone_count);
        part->chosen = NEW_UNSET(scratch, int32_t, frame_count);
        part->changed = NEW(scratch, bool, frame_count);
    }
}

// Marks the frames of each new span that is not also an old one.
static void mark_changes(const Curve *old, const int32_t *kept, int32_t count, bool *changed) {
    for (int32_t i = 0, k = 0; i + 1 < count; i++) {
        while (k < old->kept_count && old->kept[k] < kept[i]) {
            k++;
        }
        if (k + 1 >= old->kept_count || old->kept[k] != kept[i] ||
            old->kept[k + 1] != kept[i + 1]) {
            memset(changed + kept[i], true, (size_t)(kept[i + 1] - kept[i]));
        }
    }
}

static void choose_again(const Reducer *reducer, Curve *curve, Part *part) {
    const odori_channel *channel = curve->channel;
    int32_t count = odori_choose_keys(channel, reducer->recorder->frames, curve->tolerance,
                                      curve->halvings, part->chosen);
    // Keys with times of their own can take more room than all keys on the shared times.
    if (count * (channel->width + 1) >= channel->key_count * channel->width) {
        for (count = 0; count < channel->key_count; count++) {
            part->chosen[count] = count;
        }
    }
    if (reducer->round > 0) {
        mark_changes(curve, part->chosen, count, part->changed);
    }
    memcpy(curve->kept, part->chosen, sizeof *curve->kept * (size_t)count);
    curve->kept_count = count;
}

static void choose_part(void *context, int32_t index) {
    Reducer *reducer = context;
    Part *part = &reducer->parts[index];
    memset(part->changed, false, (size_t)reducer->recorder->frame_count);
    for (int32_t i = 0; i < 2 * reducer->rig->bone_count; i++) {
        Curve *curve = &reducer->curves[i];
        if (i / 2 % PARTS != index || !curve->channel) {
            continue;
        }
        bool tightened = false;
        for (int other = 0; other < PARTS; other++) {
            tightened |= reducer->parts[other].cursors[i].tightened;
        }
        if (tightened && reducer->round > PATIENT_ROUNDS) {
            curve->tolerance = -INFINITY; // no slope fits
        }
        if (tightened || reducer->round == 0) {
            choose_again(reducer, curve, part);
        }
    }
}

// `width` is the channel's, as a constant.
INLINE void read_curve(const Curve *curve, Cursor *cursor, int32_t frame, int32_t width,
                       void *exact, void *reduced) {
    const odori_channel *channel = curve->channel;
    if (!channel) {
        return;
    }
    frame = min_int(frame, channel->key_count - 1);
    while (cursor->key + 1 < curve->kept_count && curve->kept[cursor->key + 1] <= frame) {
        cursor->key++;
    }
    const float *key = channel->values + frame * width;
    memcpy(exact, key, sizeof(float) * (size_t)width);
    float between[4];
    if (curve->kept[cursor->key] != frame) {
        odori_between_keys(channel, curve->kept[cursor->key], curve->kept[cursor->key + 1],
                           channel->times[frame], between);
        key = between;
    }
    memcpy(reduced, key, sizeof(float) * (size_t)width);
}

static void tighten(const Reducer *reducer, Part *part, int32_t index, int32_t frame) {
    const Curve *curve = &reducer->curves[index];
    if (curve->channel && curve->channel->key_count > 1) {
        part->cursors[index].tightened = true;
        curve->halvings[frame] =
            (uint8_t)min_int(curve->halvings[frame] + 1 + reducer->round / 8, MOST_HALVINGS);
    }
}

// Returns whether every bone is within the limit.
static bool measure_frame(const Reducer *reducer, Part *part, int32_t frame) {
    const Rig *rig = reducer->rig;
    bool all_within = true;
    for (int32_t i = 0; i < rig->bone_count; i++) {
        int32_t bone = rig->parents_first[i];
        int32_t parent = rig->bones[bone].parent;
        Transform exact = {QUAT_IDENTITY, space_point(&reducer->space, rig->bones[bone].offset)};
        Transform reduced = exact;
        read_curve(&reducer->curves[2 * bone], &part->cursors[2 * bone], frame, 3, &exact.position,
                   &reduced.position);
        read_curve(&reducer->curves[2 * bone + 1], &part->cursors[2 * bone + 1], frame, 4,
                   &exact.rotation, &reduced.rotation);
        if (parent != ODORI_NONE) {
            exact = transform_mul(part->bones[parent].exact, exact);
            reduced = transform_mul(part->bones[parent].reduced, reduced);
        }
        bool strays = vec3_length(vec3_sub(exact.position, reduced.position)) > reducer->limit;
        part->bones[bone] = (Measured){exact, reduced, strays};
        all_within &= !strays;
    }
    for (int32_t i = rig->bone_count - 1; i >= 0 && !all_within; i--) {
        int32_t bone = rig->parents_first[i];
        int32_t parent = rig->bones[bone].parent;
        if (part->bones[bone].strays) {
            tighten(reducer, part, 2 * bone, frame);
        }
        if (part->bones[bone].strays && parent != ODORI_NONE) {
            part->bones[parent].strays = true;
            tighten(reducer, part, 2 * parent + 1, frame);
        }
    }
    return all_within;
}

static void measure_part(void *context, int32_t index) {
    Reducer *reducer = context;
    Part *part = &reducer->parts[index];
    int32_t count = reducer->recorder->frame_count;
    memset(part->cursors, 0, sizeof(Cursor) * 2 * (size_t)reducer->rig->bone_count);
    part->all_within = true;
    for (int32_t frame = count * index / PARTS; frame < count * (index + 1) / PARTS; frame++) {
        bool settled = reducer->settled[frame];
        for (int other = 0; other < PARTS; other++) {
            settled &= !reducer->parts[other].changed[frame];
        }
        reducer->settled[frame] = settled || measure_frame(reducer, part, frame);
        part->all_within &= reducer->settled[frame];
    }
}

void odori_reduce_bones(odori_clip *clip, const Recorder *recorder, const Rig *rig,
                        float millimetres) {
    Job *job = recorder->arena->job;
    Arena scratch = odori_arena(job);
    Reducer reducer = {recorder, rig, .space = odori_space_of(job, clip->space)};
    reducer.limit = SAFETY * odori_space_millimetres(&reducer.space, millimetres);
    set_up(&scratch, &reducer, clip);
    for (bool all_within = false;
         !all_within && odori_progress(job, "reducing", 1 - 1.0 / (1 + reducer.round));
         reducer.round++) {
        odori_run_tasks(job, choose_part, &reducer, PARTS);
        odori_run_tasks(job, measure_part, &reducer, PARTS);
        all_within = true;
        for (int i = 0; i < PARTS; i++) {
            all_within &= reducer.parts[i].all_within;
        }
    }
    for (int32_t i = 0; i < 2 * rig->bone_count && !job->failed; i++) {
        const Curve *curve = &reducer.curves[i];
        if (curve->channel) {
            odori_keep_keys(recorder->arena, curve->channel, curve->kept, curve->kept_count);
        }
    }
    odori_arena_release(&scratch);
}
