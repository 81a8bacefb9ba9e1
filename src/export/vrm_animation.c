// A humanoid clip as one VRM animation: a skeleton of its own, with a node for each expression and
// one for the gaze.
#include "export/vrm.h"

#define WIDEST_GAZE 1.5f // radians; short of straight up, where yaw is lost

typedef struct Vrma {
    Document *document;
    const odori_assets *assets;
    const odori_clip *clip;
    json_t *extension, *animation;
    const float *shared_times; // those of the channels with a key on every frame
    int32_t shared_accessor;
    Losses losses;
} Vrma;

// `keys` gives the times. Values of four floats are rotations; those of three, translations.
static void drive(Vrma *vrma, int32_t node, const odori_channel *keys, const void *values,
                  int width) {
    Document *document = vrma->document;
    int32_t input = vrma->shared_accessor;
    if (keys->times != vrma->shared_times || keys->key_count == 1) {
        input = odori_add_accessor(document,
                                   (Elements){keys->times, keys->key_count, 1, .bounded = true});
    }
    if (!vrma->shared_times && keys->key_count > 1 && keys->kind != ODORI_CHANNEL_WEIGHT) {
        vrma->shared_times = keys->times;
        vrma->shared_accessor = input;
    }
    int32_t output =
        odori_add_accessor(document, (Elements){values, keys->key_count, .width = width});
    json_t *samplers = ARRAY(document, vrma->animation, "samplers");
    PUSH(document, ARRAY(document, vrma->animation, "channels"),
         json_pack("{sis{siss}}", "sampler", (int)json_array_size(samplers), "target", "node", node,
                   "path", width == 4 ? "rotation" : "translation"));
    PUSH(document, samplers,
         json_pack("{sisiss}", "input", input, "output", output, "interpolation", "LINEAR"));
}

static int32_t add_node(Document *document, const char *name, int32_t parent, Vec3 position) {
    int32_t node = odori_add_node(document, name, (Transform){QUAT_IDENTITY, position});
    odori_attach_node(document, parent, node);
    return node;
}

// Hips that stand still get a second key, so that the animation keeps its length.
static void move_hips(Vrma *vrma, int32_t node) {
    Arena *arena = vrma->document->arena;
    odori_channel keys = *odori_find_channel(vrma->clip, ODORI_CHANNEL_POSITION, 0);
    const Vec3 *source = (const Vec3 *)keys.values;
    int32_t last = keys.key_count - 1;
    if (last == 0 && vrma->clip->duration > 0) {
        const float times[] = {0, vrma->clip->duration};
        keys.times = COPY(arena, float, times, 2);
        keys.key_count = 2;
    }
    Vec3 *positions = NEW(arena, Vec3, keys.key_count);
    for (int32_t i = 0; positions && i < keys.key_count; i++) {
        positions[i] = standing_position(vrma->assets->humanoid, source[min_int(i, last)]);
    }
    drive(vrma, node, &keys, positions, 3);
}

// Bones that stay at rest get a key too, or they would keep the pose of an earlier animation.
static void add_skeleton(Vrma *vrma) {
    static const float start = 0;
    static const Quat rest = {0, 0, 0, 1};
    const odori_channel resting = {
        .key_count = 1, .times = (float *)&start, .values = (float *)&rest};
    const odori_humanoid *humanoid = vrma->assets->humanoid;
    int32_t nodes[ODORI_HUMANOID_BONE_COUNT] = {0};
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        const odori_humanoid_joint *joint = &humanoid->joints[slot];
        if (joint->source == ODORI_NONE || slot == ODORI_HUMANOID_LEFT_EYE ||
            slot == ODORI_HUMANOID_RIGHT_EYE) {
            continue;
        }
        bool is_hips = slot == ODORI_HUMANOID_HIPS;
        nodes[slot] =
            add_node(vrma->document, odori_humanoid_vrm_name((odori_humanoid_bone)slot),
                     is_hips ? ODORI_NONE : nodes[joint->parent],
                     is_hips ? standing_position(humanoid, joint->position)
                             : vec3_sub(joint->position, humanoid->joints[joint->parent].position));
        odori_map_human_bone(vrma->document, vrma->extension, slot, nodes[slot]);
        const odori_channel *keys = odori_find_channel(vrma->clip, ODORI_CHANNEL_ROTATION, slot);
        keys = keys ? keys : &resting;
        drive(vrma, nodes[slot], keys, keys->values, 4);
    }
    move_hips(vrma, nodes[ODORI_HUMANOID_HIPS]);
}

static Quat gaze_of(Quat eyes) {
    Vec3 ahead = quat_rotate(eyes, (Vec3){0, 0, 1});
    float yaw = GAZE_PER_EYE_ANGLE * arc_tan2(ahead.x, ahead.z);
    float pitch = GAZE_PER_EYE_ANGLE * arc_sin(-ahead.y);
    return odori_quat_from_angles((Vec3){clamp_float(pitch, -WIDEST_GAZE, WIDEST_GAZE),
                                         clamp_float(yaw, -WIDEST_GAZE, WIDEST_GAZE), 0});
}

static Quat rotation_at(const odori_channel *channel, int32_t key) {
    return channel ? ((const Quat *)channel->values)[min_int(key, channel->key_count - 1)]
                   : QUAT_IDENTITY;
}

static void add_gaze(Vrma *vrma) {
    const odori_channel *left =
        odori_find_channel(vrma->clip, ODORI_CHANNEL_ROTATION, ODORI_HUMANOID_LEFT_EYE);
    const odori_channel *right =
        odori_find_channel(vrma->clip, ODORI_CHANNEL_ROTATION, ODORI_HUMANOID_RIGHT_EYE);
    if (!left && !right) {
        return;
    }
    const odori_channel *keys = !left || (right && right->key_count > 1) ? right : left;
    Quat *gazes = NEW(vrma->document->arena, Quat, keys->key_count);
    for (int32_t i = 0; gazes && i < keys->key_count; i++) {
        gazes[i] = gaze_of(quat_nlerp(rotation_at(left, i), rotation_at(right, i), 0.5f));
    }
    int32_t node = add_node(vrma->document, "lookAt", ODORI_NONE, (Vec3){0});
    SET(vrma->document, vrma->extension, "lookAt", json_pack("{si}", "node", node));
    drive(vrma, node, keys, gazes, 4);
}

// Players clamp the weights themselves; doing it to the keys would bend the lines between them.
static void add_expression(Vrma *vrma, Expression expression, const odori_channel *keys) {
    Document *document = vrma->document;
    Vec3 *weights = NEW(document->arena, Vec3, keys->key_count);
    for (int32_t i = 0; weights && i < keys->key_count; i++) {
        weights[i].x = keys->values[i];
    }
    int32_t node = add_node(document, expression.name, ODORI_NONE, (Vec3){0});
    SET(document,
        OBJECT(document, OBJECT(document, vrma->extension, "expressions"), expression.group),
        expression.name, json_pack("{si}", "node", node));
    drive(vrma, node, keys, weights, 3);
}

static void add_expressions(Vrma *vrma, const Expression *expressions) {
    int32_t clamped = 0;
    for (int32_t i = 0; i < vrma->assets->model->morph_count; i++) {
        const odori_channel *keys = odori_find_channel(vrma->clip, ODORI_CHANNEL_WEIGHT, i);
        float low = 0, high = 0;
        for (int32_t k = 0; keys && k < keys->key_count; k++) {
            low = min_float(low, keys->values[k]);
            high = max_float(high, keys->values[k]);
        }
        clamped += low < -0.01f || high > 1.01f;
        if (keys && high > 1e-5f) { // less is what rounding leaves in the child of a group
            add_expression(vrma, expressions[i], keys);
        }
    }
    odori_note_loss(&vrma->losses, clamped, "morphs with weights outside 0 to 1");
}

static bool has_moving_key(const odori_track *track) {
    bool moves = false;
    for (int32_t i = 0; track && i < track->key_count; i++) {
        const odori_bone_key *key = &track->keys.bone[i];
        moves |= !vec3_is_zero(key->translation) || !vec3_is_zero(quat_vector(key->rotation));
    }
    return moves;
}

static void mark_with_ancestors(const odori_model *model, bool *reaches, int32_t bone) {
    for (; bone != ODORI_NONE && !reaches[bone]; bone = model->bones[bone].parent) {
        reaches[bone] = true;
    }
}

// Keys count as held if their bone is above a humanoid bone, or steers one by append or IK.
static int32_t count_lost_tracks(Vrma *vrma, const odori_binding *binding) {
    const odori_model *model = binding->model;
    bool *reaches = NEW(vrma->document->arena, bool, model->bone_count);
    for (int32_t slot = 0; reaches && slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        mark_with_ancestors(model, reaches, vrma->assets->humanoid->bones[slot]);
    }
    for (int32_t i = 0; reaches && i < model->bone_count; i++) {
        if (reaches[i] && model->bones[i].flags & ODORI_BONE_APPEND_ROTATION) {
            mark_with_ancestors(model, reaches, model->bones[i].append_source);
        }
    }
    for (int32_t i = 0; reaches && i < model->bone_count; i++) {
        const odori_ik *ik = &model->bones[i].ik;
        if (model->bones[i].flags & ODORI_BONE_IK && ik->link_count > 0 &&
            ik->links[0].bone != ODORI_NONE && reaches[ik->links[0].bone]) {
            mark_with_ancestors(model, reaches, i);
        }
    }
    int32_t lost = 0;
    for (int32_t i = 0; reaches && i < model->bone_count; i++) {
        lost += !reaches[i] && has_moving_key(binding->bone_tracks[i]);
    }
    return lost;
}

static void build(Vrma *vrma, const odori_binding *binding, const odori_vrma_options *options) {
    Document *document = vrma->document;
    const odori_motion *motion = binding->motion;
    const Expression *expressions = odori_name_expressions(
        document->arena, vrma->assets, options->expression_map, options->expression_map_name);
    if (!expressions) {
        return;
    }
    vrma->extension = odori_vrm_extension(document, document->root, "VRMC_vrm_animation");
    vrma->animation = PUSH(document, ARRAY(document, document->root, "animations"),
                           json_pack("{ss}", "name", options->name ? options->name : "animation"));
    add_skeleton(vrma);
    add_gaze(vrma);
    add_expressions(vrma, expressions);
    int32_t hiding = 0;
    for (int32_t i = 0; i < motion->visibility_key_count; i++) {
        hiding += !motion->visibility_keys[i].on;
    }
    odori_note_loss(&vrma->losses, count_lost_tracks(vrma, binding),
                    "keyed bones outside the humanoid");
    odori_note_loss(&vrma->losses, hiding, "keys that hide the model");
    odori_note_loss(&vrma->losses, motion->camera_key_count + motion->light_key_count,
                    "camera and light keys");
    odori_report_losses(document->job, &vrma->losses, "VRMA");
}

static odori_clip *bake(Job *job, const odori_assets *assets, const odori_binding *binding,
                        odori_clip_options options) {
    if (!binding || binding->model != assets->model) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "VRMA needs a motion bound to the assets' model");
        return NULL;
    }
    odori_error error;
    options.player.space = ODORI_SPACE_GLTF;
    odori_clip *clip = odori_clip_humanoid(binding, assets->humanoid, &options, &error);
    if (!clip) {
        odori_fail_with(job, &error);
    }
    return clip;
}

bool odori_write_vrma(const odori_assets *assets, const odori_binding *binding, odori_sink sink,
                      const odori_vrma_options *given, odori_error *error) {
    odori_vrma_options options = OPTIONS_OR_DEFAULT(odori_vrma_options, given);
    Job job;
    odori_job_begin(&job, options.clip.player.host, NULL);
    odori_clip *clip =
        odori_check_avatar_assets(&job, assets) ? bake(&job, assets, binding, options.clip) : NULL;
    if (clip) {
        Arena arena = odori_arena(&job);
        Document document = odori_document_begin(&arena);
        build(&(Vrma){&document, assets, .clip = clip}, binding, &options);
        odori_document_end(&document, sink, false);
        odori_arena_release(&arena);
    }
    odori_clip_free(clip);
    return odori_job_end(&job, error);
}
