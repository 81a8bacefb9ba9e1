// Bakes IK and physics into a motion's own keys.
//
// A player applies morphs and appends to whatever keys it is given, so the solved pose cannot be
// stored as it is. Each frame is solved backwards instead: which keys, replayed with IK and
// physics off, give that pose?
#include "base/name_table.h"
#include "base/text.h"
#include "clip/playback.h"
#include "format/vmd_layout.h"
#include "pose/sampler.h"

#include <odori/limits.h>

#define UNCHANGED_WITHIN 2e-6f
#define ON_AXIS_WITHIN 1e-3f // the sine of half an angle: about a tenth of a degree

// Each round settles one more link in a chain of appends that run against the bones' order.
enum { MOST_ROUNDS = 16 };

typedef struct BakedBone {
    odori_bone_key *keys; // for every frame, or NULL for a bone that cannot change
    bool appends, changed, simulated, leaves_axis;
    Transform keyed, morphed, wanted; // on this frame: before morphs, after, and as it must be
} BakedBone;

typedef struct Baker {
    Arena *scratch;
    const odori_binding *binding;
    Pose replay;
    Sampler sampler;
    BakedBone *bones;
    int32_t frame_count;
} Baker;

static bool differ(Transform a, Transform b) {
    Quat turn = quat_mul(quat_inverse(a.rotation), b.rotation);
    return vec3_length(quat_vector(turn)) > UNCHANGED_WITHIN ||
           vec3_length(vec3_sub(a.position, b.position)) > 10 * UNCHANGED_WITHIN;
}

static void solve_backwards(Baker *baker, const Pose *solved) {
    Pose *replay = &baker->replay;
    int32_t count = replay->rig->bone_count;
    memset(replay->ik_on, false, (size_t)count);
    bool settled = false;
    for (int round = 0; round < MOST_ROUNDS && !settled; round++) {
        for (int32_t i = 0; i < count; i++) {
            replay->motion[i] = baker->bones[i].wanted;
        }
        odori_pose_solve(replay, BEFORE_PHYSICS);
        odori_pose_solve(replay, AFTER_PHYSICS);
        settled = true;
        for (int32_t i = 0; i < count; i++) {
            Transform *wanted = &baker->bones[i].wanted;
            Transform got = replay->motion[i];
            Transform goal = solved->motion[i];
            if (baker->bones[i].appends && differ(got, goal)) {
                Quat undo_append = quat_mul(quat_inverse(got.rotation), wanted->rotation);
                wanted->rotation = quat_normalize(quat_mul(goal.rotation, undo_append));
                wanted->position = vec3_within_reach(
                    vec3_add(wanted->position, vec3_sub(goal.position, got.position)));
                settled = false;
            }
        }
    }
}

static void bake_frame(Baker *baker, int32_t frame, const Pose *solved) {
    Pose *replay = &baker->replay;
    int32_t count = replay->rig->bone_count;
    odori_sampler_read(&baker->sampler, frame, replay);
    for (int32_t i = 0; i < count; i++) {
        baker->bones[i].keyed = replay->motion[i];
    }
    odori_pose_apply_morphs(replay);
    for (int32_t i = 0; i < count; i++) {
        BakedBone *bone = &baker->bones[i];
        bone->morphed = replay->motion[i];
        bone->wanted = bone->appends ? bone->morphed : solved->motion[i];
    }
    solve_backwards(baker, solved);
    for (int32_t i = 0; i < count; i++) {
        BakedBone *bone = &baker->bones[i];
        if (!bone->keys) {
            continue;
        }
        bone->simulated |= solved->simulated[i];
        bone->changed |= bone->simulated || differ(bone->wanted, bone->morphed);
        Quat undo_morphs = quat_mul(bone->keyed.rotation, quat_inverse(bone->morphed.rotation));
        bone->keys[frame] = (odori_bone_key){
            (uint32_t)frame,
            vec3_add(bone->wanted.position, vec3_sub(bone->keyed.position, bone->morphed.position)),
            quat_normalize(quat_mul(undo_morphs, bone->wanted.rotation)),
            {ODORI_LINEAR_CURVE_INIT, ODORI_LINEAR_CURVE_INIT, ODORI_LINEAR_CURVE_INIT,
             ODORI_LINEAR_CURVE_INIT},
            replay->physics_off[i]};
        Vec3 axis = odori_fixed_axis(&replay->rig->model->bones[i]);
        if (!vec3_is_zero(axis)) {
            Quat kept = odori_key_motion(&bone->keys[frame], axis).rotation;
            Quat lost = quat_mul(quat_inverse(kept), bone->keys[frame].rotation);
            bone->leaves_axis |= vec3_length(quat_vector(lost)) > ON_AXIS_WITHIN;
        }
    }
}

static void bake_frames(void *baker, int32_t first, const Pose *poses, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        bake_frame(baker, first + i, &poses[i]);
    }
}

static void make_room(Baker *baker) {
    const Rig *rig = baker->replay.rig;
    const odori_model *model = rig->model;
    bool *can_change = NEW(baker->scratch, bool, rig->bone_count);
    if (!can_change) {
        return;
    }
    for (int32_t i = 0; i < rig->pass_starts[AFTER_PHYSICS + 1]; i++) {
        const RigStep *step = &rig->steps[i];
        can_change[step->bone] |= baker->bones[step->bone].appends = step->appends;
        for (int32_t k = 0; step->chain && k < step->chain->link_count; k++) {
            can_change[step->chain->nodes[step->chain->links[k].node]] = true;
        }
    }
    for (int32_t i = 0; i < model->body_count; i++) {
        if (model->bodies[i].mode != ODORI_BODY_FOLLOWS_BONE &&
            model->bodies[i].bone != ODORI_NONE) {
            can_change[model->bodies[i].bone] = true;
        }
    }
    size_t bytes = 0;
    for (int32_t i = 0; i < rig->bone_count; i++) {
        bytes += can_change[i] ? sizeof(odori_bone_key) * (size_t)baker->frame_count : 0;
        if (bytes > ODORI_MAX_CLIP_BYTES / 3) { // a VMD's keys are over twice as large
            odori_fail(baker->scratch->job, ODORI_ERROR_LIMIT,
                       "the baked motion would be past the limit of %d MB",
                       ODORI_MAX_CLIP_BYTES >> 20);
        }
        baker->bones[i].keys =
            can_change[i] ? NEW_UNSET(baker->scratch, odori_bone_key, baker->frame_count) : NULL;
    }
}

// A VMD name that is cut short, or is not the first of its kind, would move some other bone.
static bool can_be_named(Arena *scratch, NameTable *fields, const odori_model *model,
                         int32_t bone) {
    const char *name = model->bones[bone].name;
    char *field = NEW(scratch, char, VMD_NAME_SIZE);
    size_t length = field ? odori_utf8_to_cp932(name, field, VMD_NAME_SIZE, NULL) : 0;
    return field && odori_name_add(fields, field, length, bone) == bone;
}

static odori_tracks list_bone_tracks(const Baker *baker) {
    const odori_model *model = baker->binding->model;
    odori_tracks tracks = {.items = NEW(baker->scratch, odori_track, model->bone_count)};
    NameTable fields = {.arena = baker->scratch};
    for (int32_t i = 0; tracks.items && i < model->bone_count; i++) {
        const BakedBone *bone = &baker->bones[i];
        const odori_track *old = baker->binding->bone_tracks[i];
        bool nameable = can_be_named(baker->scratch, &fields, model, i) || old;
        if (bone->changed && bone->leaves_axis) {
            odori_warn(baker->scratch->job, ODORI_WARNING_NOT_EXPORTED,
                       "bone \"%.60s\" will not replay exactly: IK or physics turns it off its "
                       "fixed axis, which keys cannot",
                       model->bones[i].name);
        }
        if (bone->changed && !nameable) {
            odori_warn(baker->scratch->job, ODORI_WARNING_NOT_EXPORTED,
                       "bone \"%.60s\" is not baked: in VMD's 15 bytes its name is the same as an "
                       "earlier bone's",
                       model->bones[i].name);
        } else if (bone->changed) {
            for (int32_t k = 0; k < baker->frame_count; k++) {
                bone->keys[k].physics_off |= bone->simulated;
            }
            tracks.items[tracks.count++] = (odori_track){old ? old->name : model->bones[i].name,
                                                         old ? old->stored_name : NULL,
                                                         baker->frame_count,
                                                         {bone->keys}};
        }
    }
    return tracks;
}

// Each of a VMD's show records lists every chain, so there is a key beside each of those.
static odori_tracks list_ik_tracks(const Baker *baker) {
    const odori_model *model = baker->binding->model;
    const odori_motion *motion = baker->binding->motion;
    odori_tracks tracks = {.items = NEW(baker->scratch, odori_track, model->bone_count)};
    odori_switch_key *off = NEW(baker->scratch, odori_switch_key, 1 + motion->visibility_key_count);
    int32_t key_count = 1;
    for (int32_t i = 0; off && i < motion->visibility_key_count; i++) {
        if (motion->visibility_keys[i].frame > 0) {
            off[key_count++].frame = motion->visibility_keys[i].frame;
        }
    }
    for (int32_t i = 0; tracks.items && i < model->bone_count; i++) {
        const odori_track *old = baker->binding->ik_tracks[i];
        if (model->bones[i].flags & ODORI_BONE_IK) {
            tracks.items[tracks.count++] = (odori_track){old ? old->name : model->bones[i].name,
                                                         old ? old->stored_name : NULL,
                                                         key_count,
                                                         {off}};
        }
    }
    return tracks;
}

static odori_motion *bake(Arena *scratch, const odori_binding *binding, odori_player *player) {
    Job *job = scratch->job;
    const Rig *rig = odori_player_pose(player)->rig;
    Baker baker = {scratch, binding, .frame_count = (int32_t)binding->motion->last_frame + 1};
    baker.replay = odori_pose_create(scratch, rig);
    baker.sampler = odori_sampler_create(scratch, binding);
    baker.bones = NEW(scratch, BakedBone, rig->bone_count);
    make_room(&baker);
    odori_play_frames(scratch, &(Playback){binding, player, baker.frame_count, .take = bake_frames,
                                           .context = &baker});
    if (job->failed) {
        return NULL;
    }
    odori_motion changes = {.model_name = binding->model->name, .bones = list_bone_tracks(&baker)};
    changes.iks = list_ik_tracks(&baker);
    odori_error error;
    odori_motion *motion =
        job->failed ? NULL
                    : odori_motion_merge((const odori_motion *[]){binding->motion, &changes}, 2,
                                         &job->host, &error);
    if (!motion && !job->failed) {
        odori_fail_with(job, &error);
    }
    return motion;
}

odori_motion *odori_motion_bake(const odori_binding *binding, const odori_player_options *given,
                                odori_error *error) {
    odori_player_options options = OPTIONS_OR_DEFAULT(odori_player_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    if (binding->motion->last_frame > ODORI_MAX_CLIP_FRAMES) { // a part cannot be chosen here
        odori_fail(&job, ODORI_ERROR_LIMIT,
                   "the motion runs to frame %u, and the limit for baking is %d (two hours); if "
                   "its last key is a stray, delete that key",
                   binding->motion->last_frame, ODORI_MAX_CLIP_FRAMES);
    }
    odori_player *player = odori_player_in_job(&job, binding, options);
    Arena scratch = odori_arena(&job);
    odori_motion *motion = player ? bake(&scratch, binding, player) : NULL;
    odori_arena_release(&scratch);
    odori_player_free(player);
    return odori_object_finish(&job, motion, error);
}
