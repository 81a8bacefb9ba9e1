// A model as one VRM 1.0 file.
#include "export/vrm.h"

enum { WIDEST_EYE_DEGREES = 20 };

static void add_humanoid(const Avatar *avatar, Document *document, json_t *vrm) {
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (avatar->slots[slot] != ODORI_NONE) {
            odori_map_human_bone(document, vrm, slot, avatar->slots[slot]);
        }
    }
}

static void add_look_at(const Avatar *avatar, Document *document, json_t *vrm) {
    static const char *const ranges[] = {"rangeMapHorizontalInner", "rangeMapHorizontalOuter",
                                         "rangeMapVerticalDown", "rangeMapVerticalUp"};
    const odori_humanoid_joint *joints = avatar->assets->humanoid->joints;
    if (avatar->slots[ODORI_HUMANOID_LEFT_EYE] == ODORI_NONE ||
        avatar->slots[ODORI_HUMANOID_RIGHT_EYE] == ODORI_NONE) {
        return;
    }
    Vec3 offset = vec3_sub(vec3_lerp(joints[ODORI_HUMANOID_LEFT_EYE].position,
                                     joints[ODORI_HUMANOID_RIGHT_EYE].position, 0.5f),
                           joints[ODORI_HUMANOID_HEAD].position);
    json_t *look_at =
        SET(document, vrm, "lookAt",
            json_pack("{ssso}", "type", "bone", "offsetFromHeadBone", JSON_FLOATS(offset)));
    for (int i = 0; i < COUNT_OF(ranges); i++) {
        SET(document, look_at, ranges[i],
            json_pack("{sisi}", "inputMaxValue", GAZE_PER_EYE_ANGLE * WIDEST_EYE_DEGREES,
                      "outputScale", WIDEST_EYE_DEGREES));
    }
}

static void add_constraints(const Avatar *avatar, Document *document) {
    for (int32_t i = 0; i < avatar->model.bone_count; i++) {
        const Driver *driver = &avatar->drivers[i];
        if (driver->leader == ODORI_NONE) {
            continue;
        }
        json_t *extension =
            odori_vrm_extension(document, odori_item(document, "nodes", i), "VRMC_node_constraint");
        json_t *constraint = SET(document, OBJECT(document, extension, "constraint"),
                                 driver->rolls ? "roll" : "rotation",
                                 json_pack("{sisf}", "source", avatar->slots[driver->leader],
                                           "weight", (double)driver->weight));
        if (driver->rolls) {
            SET(document, constraint, "rollAxis", json_string("X"));
        }
    }
}

// Returns the avatar's meshes, which the document points into.
static odori_meshes *shape_avatar(Avatar *avatar) {
    Job *job = avatar->arena->job;
    void (*const stages[])(Avatar *) = {odori_pose_avatar, odori_rig_avatar, odori_chain_springs};
    for (int i = 0; i < COUNT_OF(stages) && !job->failed; i++) {
        stages[i](avatar);
    }
    if (job->failed) {
        return NULL;
    }
    odori_error error;
    odori_meshes *meshes = odori_meshes_create(
        &avatar->model, &(odori_space_options){&job->host, ODORI_SPACE_GLTF}, &error);
    if (!meshes) {
        odori_fail_with(job, &error);
    }
    return meshes;
}

static void build(Avatar *avatar, odori_meshes *meshes, Document *document,
                  const odori_vrm_options *options) {
    Job *job = document->job;
    odori_names names = *avatar->assets->names;
    names.bones = avatar->bone_names;
    odori_assets assets = *avatar->assets;
    assets.model = &avatar->model;
    assets.names = &names;
    assets.meshes = meshes;
    Gltf gltf = {document, .content.assets = &assets, .model = assets.model,
                 .space = avatar->space};
    void (*const stages[])(Gltf *) = {odori_add_materials, odori_add_skeleton, odori_add_meshes};
    for (int i = 0; i < COUNT_OF(stages) && !job->failed; i++) {
        stages[i](&gltf);
    }
    if (job->failed) {
        return;
    }
    json_t *vrm = odori_vrm_extension(document, document->root, "VRMC_vrm");
    odori_add_mtoon(avatar, &gltf);
    SET(document, vrm, "meta", odori_vrm_meta(document, avatar->assets, options));
    add_humanoid(avatar, document, vrm);
    add_look_at(avatar, document, vrm);
    odori_add_expressions(avatar, &gltf, vrm, options);
    add_constraints(avatar, document);
    if (!avatar->no_springs) {
        odori_add_springs(avatar, document);
    }
    odori_report_losses(job, &avatar->losses, "VRM");
}

bool odori_write_vrm(const odori_assets *assets, odori_sink sink, const odori_vrm_options *given,
                     odori_error *error) {
    odori_vrm_options options = OPTIONS_OR_DEFAULT(odori_vrm_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    Arena arena = odori_arena(&job);
    Avatar avatar = {&arena, assets, .space = odori_space_of(&job, ODORI_SPACE_GLTF),
                     .no_springs = options.no_springs};
    odori_meshes *meshes =
        odori_check_avatar_assets(&job, assets) && odori_check_vrm_meta(&job, &options)
            ? shape_avatar(&avatar)
            : NULL;
    if (meshes) {
        Document document = odori_document_begin(&arena);
        build(&avatar, meshes, &document, &options);
        odori_document_end(&document, sink, false);
    }
    odori_meshes_free(meshes);
    odori_arena_release(&arena);
    return odori_job_end(&job, error);
}
