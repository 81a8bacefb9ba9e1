#include "pose/sampler.h"

#include "pose/curve.h"

typedef struct Cursor {
    const odori_track *track;
    int32_t target; // the bone or morph
    int32_t passed; // keys at or before the last frame read
} Cursor;

// Also holds the span between two keys, ready to blend.
typedef struct BoneCursor {
    Easing easing;
    Transform from, to;
    double start, end; // frames; the span includes the first
    float angle;       // between the two quaternions
    bool moving, physics_off;
    Vec3 fixed_axis;
    Cursor cursor;
} BoneCursor;

Sampler odori_sampler_for_model(Arena *arena, const odori_model *model) {
    Sampler sampler = {.bones = NEW_UNSET(arena, BoneCursor, model->bone_count)};
    sampler.morphs = NEW_UNSET(arena, Cursor, model->morph_count);
    sampler.iks = NEW_UNSET(arena, Cursor, model->bone_count);
    return sampler;
}

void odori_sampler_bind(Sampler *sampler, const odori_binding *binding) {
    sampler->motion = binding ? binding->motion : NULL;
    sampler->bone_count = sampler->morph_count = sampler->ik_count = 0;
    for (int32_t i = 0; binding && i < binding->model->bone_count; i++) {
        if (binding->bone_tracks[i]) {
            sampler->bones[sampler->bone_count++] =
                (BoneCursor){.fixed_axis = odori_fixed_axis(&binding->model->bones[i]),
                             .cursor = {binding->bone_tracks[i], i, 0}};
        }
        if (binding->ik_tracks[i]) {
            sampler->iks[sampler->ik_count++] = (Cursor){binding->ik_tracks[i], i, 0};
        }
    }
    for (int32_t i = 0; binding && i < binding->model->morph_count; i++) {
        if (binding->morph_tracks[i]) {
            sampler->morphs[sampler->morph_count++] = (Cursor){binding->morph_tracks[i], i, 0};
        }
    }
}

Sampler odori_sampler_create(Arena *arena, const odori_binding *binding) {
    Sampler sampler = odori_sampler_for_model(arena, binding->model);
    odori_sampler_bind(&sampler, arena->job->failed ? NULL : binding);
    return sampler;
}

Transform odori_key_motion(const odori_bone_key *key, Vec3 fixed_axis) {
    Quat rotation = quat_normalize(key->rotation);
    if (!vec3_is_zero(fixed_axis)) { // the whole angle survives; this is no twist projection
        float sine = vec3_length(quat_vector(rotation));
        bool backwards = vec3_dot(quat_vector(rotation), fixed_axis) < 0;
        rotation = quat_of(vec3_scale(fixed_axis, backwards ? -sine : sine), rotation.w);
    }
    return (Transform){rotation, vec3_within_reach(key->translation)};
}

// Before its first key a track moves from rest on frame 0; after its last it holds.
static void enter_span(BoneCursor *bone, double frame) {
    const odori_track *track = bone->cursor.track;
    const odori_bone_key *keys = track->keys.bone;
    int32_t passed = KEYS_UNTIL(keys, track->key_count, frame, bone->cursor.passed);
    bone->cursor.passed = passed;
    bone->start = passed > 0 ? keys[passed - 1].frame : 0;
    bone->from =
        passed > 0 ? odori_key_motion(&keys[passed - 1], bone->fixed_axis) : TRANSFORM_IDENTITY;
    bone->physics_off = passed > 0 && keys[passed - 1].physics_off;
    if (passed == track->key_count) {
        bone->end = INFINITY;
        bone->moving = false;
        return;
    }
    bone->end = keys[passed].frame;
    bone->to = odori_key_motion(&keys[passed], bone->fixed_axis);
    bone->to.rotation = quat_near(bone->to.rotation, bone->from.rotation);
    bone->easing = easing_of(keys[passed].curves);
    Quat apart = quat_mix(bone->to.rotation, 1, bone->from.rotation, -1);
    Quat together = quat_mix(bone->to.rotation, 1, bone->from.rotation, 1);
    bone->angle = 2 * arc_tan2(sqrtf(quat_dot(apart, apart)), sqrtf(quat_dot(together, together)));
    bone->moving = bone->angle > 0 || !vec3_equal(bone->from.position, bone->to.position);
}

INLINE Transform blend_span(const BoneCursor *bone, Wide t) {
    Vec3 from = bone->from.position;
    Vec3 to = bone->to.position;
    Transform result = {
        bone->from.rotation,
        {lerp(from.x, to.x, t[0]), lerp(from.y, to.y, t[1]), lerp(from.z, to.z, t[2])}};
    if (bone->angle > 0) {
        Wide sines = wide_sincos((Wide){1 - t[3], t[3], 1, 1} * bone->angle).sin;
        Wide shares = sines / sines[2];
        result.rotation = quat_mix(bone->from.rotation, shares[0], bone->to.rotation, shares[1]);
    }
    return result;
}

// Bones whose curves are yet to be solved.
typedef struct Queue {
    Transform *motions; // by the cursors' targets
    int count;
    const BoneCursor *bones[MOST_EASINGS];
    const Easing *easings[MOST_EASINGS];
    Wide shares[MOST_EASINGS];
} Queue;

static void empty_queue(Queue *queue) {
    if (queue->count > 0) {
        ease(queue->easings, queue->shares, queue->count);
    }
    for (int i = 0; i < queue->count; i++) {
        queue->motions[queue->bones[i]->cursor.target] =
            blend_span(queue->bones[i], queue->shares[i]);
    }
    queue->count = 0;
}

// The bone's motion is there once the queue has been emptied.
INLINE void read_bone(BoneCursor *bone, double frame, Queue *queue) {
    if (frame < bone->start || frame >= bone->end) {
        enter_span(bone, frame);
    }
    if (!bone->moving || frame <= bone->start) {
        queue->motions[bone->cursor.target] = bone->from;
        return;
    }
    Wide share = splat((float)((frame - bone->start) / (bone->end - bone->start)));
    if (!mask_bits(~bone->easing.straight)) {
        queue->motions[bone->cursor.target] = blend_span(bone, share);
        return;
    }
    queue->bones[queue->count] = bone;
    queue->easings[queue->count] = &bone->easing;
    queue->shares[queue->count++] = share;
    if (queue->count == MOST_EASINGS) {
        empty_queue(queue);
    }
}

static float read_weight(Cursor *cursor, double frame) {
    const odori_morph_key *keys = cursor->track->keys.morph;
    int32_t count = cursor->track->key_count;
    int32_t passed = cursor->passed = KEYS_UNTIL(keys, count, frame, cursor->passed);
    odori_morph_key from = passed > 0 ? keys[passed - 1] : (odori_morph_key){0, 0};
    if (passed == count || keys[passed].weight == from.weight) {
        return within_reach(from.weight);
    }
    return lerp(within_reach(from.weight), within_reach(keys[passed].weight),
                fraction_between(frame, from.frame, keys[passed].frame));
}

void odori_sampler_read(Sampler *sampler, double frame, Pose *pose) {
    odori_pose_clear(pose);
    if (sampler->motion) {
        const odori_switch_key *shows = sampler->motion->visibility_keys;
        int32_t passed = KEYS_UNTIL(shows, sampler->motion->visibility_key_count, frame, 0);
        pose->visible = passed == 0 || shows[passed - 1].on;
    }
    Queue queue;
    queue.motions = pose->motion;
    queue.count = 0;
    for (int32_t i = 0; i < sampler->bone_count; i++) {
        BoneCursor *bone = &sampler->bones[i];
        read_bone(bone, frame, &queue);
        pose->physics_off[bone->cursor.target] = bone->physics_off;
    }
    empty_queue(&queue);
    for (int32_t i = 0; i < sampler->morph_count; i++) {
        pose->weights[sampler->morphs[i].target] = read_weight(&sampler->morphs[i], frame);
    }
    for (int32_t i = 0; i < sampler->ik_count; i++) {
        Cursor *cursor = &sampler->iks[i];
        const odori_switch_key *keys = cursor->track->keys.ik;
        cursor->passed = KEYS_UNTIL(keys, cursor->track->key_count, frame, cursor->passed);
        pose->ik_on[cursor->target] = cursor->passed == 0 || keys[cursor->passed - 1].on;
    }
}

Transform odori_bone_track_at(const odori_track *track, double frame) {
    Transform motion = TRANSFORM_IDENTITY;
    BoneCursor bone = {.cursor.track = track};
    Queue queue = {.motions = &motion};
    read_bone(&bone, frame, &queue);
    empty_queue(&queue);
    return motion;
}

float odori_morph_track_at(const odori_track *track, double frame) {
    return read_weight(&(Cursor){.track = track}, frame);
}
