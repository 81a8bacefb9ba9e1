// Makes the T-pose a model's rest pose, by skinning it as MMD would.
#include "export/vrm.h"
#include "player/player.h"

// Skinning is linear in a vertex's position, so moving all vertices along each axis shows what it
// does to any morph offset. A long step keeps rounding small.
#define PROBE_STEP 16.0f

// The T-pose has the appends in it already, so these bones do only what their keys say.
static odori_binding bind_t_pose(Avatar *avatar, const odori_motion *motion) {
    Arena *arena = avatar->arena;
    odori_model *model = &avatar->model;
    odori_bone_key *keys = NEW(arena, odori_bone_key, model->bone_count);
    odori_track *tracks = NEW(arena, odori_track, model->bone_count);
    odori_binding binding = {model, motion, NEW(arena, const odori_track *, model->bone_count),
                             NEW(arena, const odori_track *, model->bone_count),
                             .morph_tracks = NEW(arena, const odori_track *, model->morph_count)};
    model->bones = COPY(arena, odori_bone, model->bones, model->bone_count);
    for (int32_t i = 0; i < model->bone_count && !arena->job->failed; i++) {
        model->bones[i].flags = ODORI_BONE_ROTATABLE;
        // Each flip undoes itself.
        keys[i].rotation =
            space_rotation(&avatar->space, avatar->assets->humanoid->t_pose[i].rotation);
        tracks[i] = (odori_track){model->bones[i].name, .key_count = 1, .keys.bone = &keys[i]};
        binding.bone_tracks[i] = &tracks[i];
    }
    return binding;
}

// Skins the original vertices, moved by `shift`.
static Vec3 *skin_vertices(Avatar *avatar, const odori_player *player, Vec3 shift, Vec3 *normals) {
    Job *job = avatar->arena->job;
    odori_model *model = &avatar->model;
    Vec3 *positions = NEW_UNSET(avatar->arena, Vec3, model->vertex_count);
    if (job->failed) {
        return NULL;
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        model->vertices[i].position = vec3_add(avatar->assets->model->vertices[i].position, shift);
    }
    odori_error error;
    odori_skin *skin = odori_skin_create(model, &(odori_skin_options){.host = &job->host}, &error);
    if (!skin) {
        odori_fail_with(job, &error);
        return NULL;
    }
    odori_skin_pose(skin, player);
    odori_skin_run(skin, 0, model->vertex_count,
                   &(odori_skin_output){(float *)positions, .normals = (float *)normals});
    odori_skin_free(skin);
    return positions;
}

static void pose_morph(Arena *arena, odori_morph *morph, const Vec3 *posed, Vec3 *const probes[3]) {
    odori_vertex_offset *offsets = morph->offsets.vertices =
        COPY(arena, odori_vertex_offset, morph->offsets.vertices, morph->offset_count);
    for (int32_t k = 0; offsets && k < morph->offset_count; k++) {
        int32_t vertex = offsets[k].vertex;
        Vec3 turned = {0};
        for (int axis = 0; axis < 3; axis++) {
            turned = vec3_add_scaled(turned, vec3_sub(probes[axis][vertex], posed[vertex]),
                                     within_reach(vec3_at(offsets[k].offset, axis)) / PROBE_STEP);
        }
        offsets[k].offset = turned;
    }
}

static void take_pose(Avatar *avatar, odori_player *player) {
    Arena *arena = avatar->arena;
    odori_model *model = &avatar->model;
    Vec3 lift = {0, -avatar->assets->humanoid->sole_height / avatar->space.scale, 0};
    Vec3 *normals = NEW_UNSET(arena, Vec3, model->vertex_count);
    Vec3 *posed = skin_vertices(avatar, player, (Vec3){0}, normals);
    Vec3 *probes[3];
    for (int axis = 0; axis < 3; axis++) {
        probes[axis] = skin_vertices(avatar, player, vec3_along(axis, PROBE_STEP), NULL);
    }
    if (!posed || !probes[0] || !probes[1] || !probes[2]) {
        return;
    }
    int32_t twisting = 0;
    for (int32_t i = 0; i < model->vertex_count; i++) {
        odori_vertex *vertex = &model->vertices[i];
        twisting += vertex->skinning > ODORI_BDEF4;
        vertex->position = vec3_add(posed[i], lift);
        vertex->normal = normals[i];
        vertex->skinning = ODORI_BDEF4;
    }
    model->sdefs = NULL;
    odori_note_loss(&avatar->losses, twisting, "SDEF and QDEF vertices");
    for (int32_t i = 0; i < model->morph_count; i++) {
        if (model->morphs[i].type == ODORI_MORPH_VERTEX) {
            pose_morph(arena, &model->morphs[i], posed, probes);
        }
    }
    const Transform *world = odori_player_world(player);
    for (int32_t i = 0; i < model->bone_count; i++) {
        Vec3 from_rest = vec3_scale(vec3_within_reach(model->bones[i].position), -1);
        avatar->to_t_pose[i] =
            (Transform){world[i].rotation, vec3_add(transform_point(world[i], from_rest), lift)};
    }
}

void odori_pose_avatar(Avatar *avatar) {
    Arena *arena = avatar->arena;
    Job *job = arena->job;
    odori_model *model = &avatar->model;
    *model = *avatar->assets->model;
    model->body_count = model->joint_count = model->soft_body_count = 0;
    model->display_frame_count = 0;
    model->vertices = COPY(arena, odori_vertex, model->vertices, model->vertex_count);
    model->morphs = COPY(arena, odori_morph, model->morphs, model->morph_count);
    avatar->to_t_pose = NEW_UNSET(arena, Transform, model->bone_count);
    const odori_motion no_keys = {0};
    odori_binding binding = bind_t_pose(avatar, &no_keys);
    odori_player *player =
        odori_player_in_job(job, &binding, (odori_player_options){.no_physics = true});
    if (player) {
        take_pose(avatar, player);
    }
    odori_player_free(player);
}
