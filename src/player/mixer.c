#include "player/mixer.h"

Mixer odori_mixer_create(Arena *arena, const Rig *rig) {
    Mixer mixer = {.faded = odori_pose_create(arena, rig)};
    mixer.current.sampler = odori_sampler_for_model(arena, rig->model);
    mixer.fading.sampler = odori_sampler_for_model(arena, rig->model);
    mixer.bones = NEW(arena, BoneOverride, rig->bone_count);
    mixer.morphs = NEW(arena, MorphOverride, rig->model->morph_count);
    mixer.shown =
        (HostPose){TRANSFORM_IDENTITY, .motion = NEW_UNSET(arena, Transform, rig->bone_count)};
    mixer.wanted =
        (HostPose){TRANSFORM_IDENTITY, .motion = NEW_UNSET(arena, Transform, rig->bone_count)};
    return mixer;
}

static void read_layer(Layer *layer, double clock, bool loop, Pose *pose) {
    double frame = fmax(clock + layer->offset, 0);
    double length = layer->sampler.motion ? layer->sampler.motion->last_frame : 0;
    odori_sampler_read(&layer->sampler,
                       loop && length > 0 && frame > length ? fmod(frame, length) : frame, pose);
}

// Switches cannot blend, so they change half way.
static void mix_fade(Mixer *mixer, double clock, Pose *pose) {
    float t = (float)fmax((clock - mixer->fade_start) / (mixer->fade_end - mixer->fade_start), 0);
    float share = t * t * (3 - 2 * t);
    const Pose *old = &mixer->faded;
    read_layer(&mixer->fading, clock, mixer->loop, &mixer->faded);
    for (int32_t i = 0; i < pose->rig->bone_count; i++) {
        pose->motion[i] = transform_blend(old->motion[i], pose->motion[i], share);
        pose->ik_on[i] = (share < 0.5f ? old : pose)->ik_on[i];
        pose->physics_off[i] = (share < 0.5f ? old : pose)->physics_off[i];
    }
    for (int32_t i = 0; i < pose->rig->model->morph_count; i++) {
        pose->weights[i] = lerp(old->weights[i], pose->weights[i], share);
    }
    pose->visible = (share < 0.5f ? old : pose)->visible;
}

static Transform blend_host(Transform shown, Transform wanted, float share) {
    Transform blended = share == 1 ? wanted : transform_blend(shown, wanted, share);
    return (Transform){blended.rotation, vec3_within_reach(blended.position)};
}

static void apply_overrides(const Mixer *mixer, Pose *pose) {
    for (int32_t i = 0; i < pose->rig->bone_count; i++) {
        const BoneOverride *override = &mixer->bones[i];
        Transform *motion = &pose->motion[i];
        if (override->mode == ODORI_OVERRIDE_REPLACE) {
            *motion = override->motion;
        } else if (override->mode == ODORI_OVERRIDE_ADD) {
            *motion = (Transform){quat_mul(override->motion.rotation, motion->rotation),
                                  vec3_add(override->motion.position, motion->position)};
        }
        pose->ik_on[i] =
            override->ik == ODORI_IK_AS_KEYED ? pose->ik_on[i] : override->ik == ODORI_IK_ON;
    }
    for (int32_t i = 0; i < pose->rig->model->morph_count; i++) {
        const MorphOverride *override = &mixer->morphs[i];
        if (override->mode != ODORI_OVERRIDE_NONE) {
            pose->weights[i] =
                override->weight + (override->mode == ODORI_OVERRIDE_ADD ? pose->weights[i] : 0);
        }
    }
}

void odori_mixer_read(Mixer *mixer, double clock, float host_share, Pose *pose) {
    read_layer(&mixer->current, clock, mixer->loop, pose);
    if (clock < mixer->fade_end) {
        mix_fade(mixer, clock, pose);
    }
    host_share = mixer->host_moved ? host_share : 1;
    pose->root = blend_host(mixer->shown.root, mixer->wanted.root, host_share);
    for (int32_t i = 0; mixer->wanted.has_motion && i < pose->rig->bone_count; i++) {
        pose->motion[i] = mixer->shown.has_motion ? blend_host(mixer->shown.motion[i],
                                                               mixer->wanted.motion[i], host_share)
                                                  : mixer->wanted.motion[i];
    }
    if (mixer->has_overrides) {
        apply_overrides(mixer, pose);
    }
    odori_pose_apply_morphs(pose);
}

void odori_mixer_settle(Mixer *mixer) {
    if (mixer->host_moved && mixer->wanted.has_motion) {
        memcpy(mixer->shown.motion, mixer->wanted.motion,
               sizeof(Transform) * (size_t)mixer->faded.rig->bone_count);
    }
    mixer->shown.root = mixer->wanted.root;
    mixer->shown.has_motion = mixer->wanted.has_motion;
    mixer->host_moved = false;
}
