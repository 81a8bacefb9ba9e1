// The host's live changes: checked, taken to MMD space, and handed on.
#include "player/state.h"

#include <odori/limits.h>

// The flips undo themselves, so only the scale differs.
static Space to_mmd(const odori_player *player) {
    Space space = player->space;
    space.scale = 1 / space.scale;
    return space;
}

static Vec3 point_from_host(const odori_player *player, Vec3 point) {
    Space space = to_mmd(player);
    return vec3_within_reach(space_point(&space, point));
}

static Transform transform_from_host(const odori_player *player, Transform transform) {
    return (Transform){quat_normalize(space_rotation(&player->space, transform.rotation)),
                       point_from_host(player, transform.position)};
}

static bool is_finite(Transform transform) {
    return vec3_is_finite(transform.position) && vec3_is_finite(quat_vector(transform.rotation)) &&
           isfinite(transform.rotation.w);
}

// Snapshots were taken without the change, and the physics' history is no longer one that
// playing from the start would give. Returns true.
static bool note_change(odori_player *player) {
    player->snapshots.count = 0;
    player->undisturbed = false;
    return true;
}

bool odori_player_set_bone(odori_player *player, int32_t bone, odori_override mode,
                           odori_transform motion) {
    if (bone < 0 || bone >= player->rig.bone_count || !is_finite(motion)) {
        return false;
    }
    player->mixer.bones[bone].mode = mode;
    player->mixer.bones[bone].motion = transform_from_host(player, motion);
    player->mixer.has_overrides = true;
    return note_change(player);
}

bool odori_player_set_morph(odori_player *player, int32_t morph, odori_override mode,
                            float weight) {
    if (morph < 0 || morph >= player->rig.model->morph_count || !isfinite(weight)) {
        return false;
    }
    player->mixer.morphs[morph] = (MorphOverride){mode, within_reach(weight)};
    player->mixer.has_overrides = true;
    return note_change(player);
}

bool odori_player_set_ik(odori_player *player, int32_t bone, odori_ik_switch value) {
    if (bone < ODORI_NONE || bone >= player->rig.bone_count) {
        return false;
    }
    int32_t end = bone == ODORI_NONE ? player->rig.bone_count : bone + 1;
    for (int32_t i = max_int(bone, 0); i < end; i++) {
        player->mixer.bones[i].ik = value;
    }
    player->mixer.has_overrides = true;
    return note_change(player);
}

// In the middle of a fade, the motion that shows more is the one to fade from.
bool odori_player_fade_to(odori_player *player, const odori_binding *binding, double frame,
                          double seconds) {
    if ((binding && binding->model != player->rig.model) || !(frame >= 0 && frame <= UINT32_MAX) ||
        !(seconds >= 0 && seconds <= UINT32_MAX)) {
        return false;
    }
    Mixer *mixer = &player->mixer;
    if (player->clock >= (mixer->fade_start + mixer->fade_end) / 2) {
        Layer spare = mixer->fading;
        mixer->fading = mixer->current;
        mixer->current = spare;
    }
    odori_sampler_bind(&mixer->current.sampler, binding);
    mixer->current.offset = frame - player->clock;
    mixer->fade_start = player->clock;
    mixer->fade_end = player->clock + seconds * ODORI_FRAMES_PER_SECOND;
    mixer->has_switched = true;
    return note_change(player);
}

bool odori_player_set_local(odori_player *player, const odori_transform *local) {
    for (int32_t i = 0; local && i < player->rig.bone_count; i++) {
        if (!is_finite(local[i])) {
            return false;
        }
    }
    HostPose *wanted = &player->mixer.wanted;
    wanted->has_motion = local != NULL;
    for (int32_t i = 0; local && i < player->rig.bone_count; i++) {
        wanted->motion[i] = transform_from_host(player, local[i]);
        wanted->motion[i].position =
            vec3_sub(wanted->motion[i].position, player->rig.bones[i].offset);
    }
    player->mixer.host_moved = true;
    return note_change(player);
}

bool odori_player_set_root(odori_player *player, odori_transform root, bool teleport) {
    if (!is_finite(root)) {
        return false;
    }
    Mixer *mixer = &player->mixer;
    mixer->wanted.root = transform_from_host(player, root);
    mixer->host_moved = true;
    if (teleport && player->ragdoll) {
        Transform undo = transform_between(mixer->shown.root, TRANSFORM_IDENTITY);
        odori_ragdoll_carry(player->ragdoll, transform_mul(mixer->wanted.root, undo));
    }
    mixer->shown.root = teleport ? mixer->wanted.root : mixer->shown.root;
    return note_change(player);
}

bool odori_player_set_rest(odori_player *player, const odori_vec3 *positions) {
    Rig *rig = &player->rig;
    for (int32_t i = 0; positions && i < rig->bone_count; i++) {
        if (!vec3_is_finite(positions[i])) {
            return false;
        }
    }
    for (int32_t i = 0; i < rig->bone_count; i++) {
        rig->rest[i] = positions ? point_from_host(player, positions[i])
                                 : vec3_within_reach(rig->model->bones[i].position);
    }
    odori_rig_update_offsets(rig);
    if (player->ragdoll) {
        odori_ragdoll_follow_rest(player->ragdoll, rig);
    }
    return note_change(player);
}

bool odori_player_set_gravity(odori_player *player, odori_vec3 gravity) {
    if (vec3_is_finite(gravity) && player->ragdoll) {
        odori_world_set_gravity(odori_ragdoll_world(player->ragdoll),
                                point_from_host(player, gravity));
    }
    return vec3_is_finite(gravity) && note_change(player);
}

bool odori_player_set_ground(odori_player *player, bool on, float height) {
    if (isfinite(height) && player->ragdoll) {
        odori_world_set_ground(odori_ragdoll_world(player->ragdoll), on,
                               point_from_host(player, vec3_along(1, height)).y);
    }
    return isfinite(height) && note_change(player);
}

bool odori_player_set_step_rate(odori_player *player, float steps_per_second) {
    if (!(steps_per_second >= 1 && steps_per_second <= ODORI_MAX_RATE)) {
        return false;
    }
    player->step_origin = step_time(player, player->step);
    player->step = 0;
    player->options.step_rate = steps_per_second;
    if (player->ragdoll) {
        odori_world_set_step(odori_ragdoll_world(player->ragdoll), 1 / steps_per_second);
    }
    return note_change(player);
}
