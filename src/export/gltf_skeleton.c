// The joints and the skin.
//
// A material that the animations hide gets a switch: a joint under the lowest bone that carries
// all of it, with twins of any lower bones that it uses. Shrinking the switch gathers all its
// vertices in one point, in any importer. For a blush or a pair of glasses that is one joint.
#include "export/gltf.h"
#include "pose/rig.h"

enum { MAX_JOINTS = 65535 };

typedef struct Skeleton {
    Gltf *gltf;
    int32_t *parents_first;
    Vec3 *origins; // of every joint, at rest
    int32_t count, capacity;
} Skeleton;

static int32_t add_joint(Skeleton *skeleton, const char *name, int32_t bone, bool at_parent) {
    Gltf *gltf = skeleton->gltf;
    Document *document = gltf->document;
    Transform rest = TRANSFORM_IDENTITY;
    if (!at_parent) {
        rest.position = space_point(&gltf->space, odori_rest_offset(gltf->model, bone));
    }
    if (skeleton->count == MAX_JOINTS) {
        odori_fail(document->job, ODORI_ERROR_LIMIT,
                   "hiding materials would take over %d joints, which is glTF's limit", MAX_JOINTS);
    }
    skeleton->origins = odori_arena_grow(document->arena, skeleton->origins, skeleton->count,
                                         &skeleton->capacity, sizeof(Vec3));
    if (skeleton->origins) {
        skeleton->origins[skeleton->count++] =
            bone == ODORI_NONE
                ? (Vec3){0}
                : space_point(&gltf->space, vec3_within_reach(gltf->model->bones[bone].position));
    }
    return odori_add_node(document, name, rest);
}

// Unreal wants one root, and hiding the whole model needs one that no bone's keys move.
static void add_bones(Skeleton *skeleton) {
    Gltf *gltf = skeleton->gltf;
    Document *document = gltf->document;
    const odori_model *model = gltf->model;
    int32_t root_count = 0;
    for (int32_t i = 0; i < model->bone_count; i++) {
        add_joint(skeleton, gltf->content.assets->names->bones[i], i, false);
        SET(document, odori_item(document, "nodes", i), "extras",
            json_pack("{ss}", "originalName", model->bones[i].name));
        if (model->bones[i].parent == ODORI_NONE) {
            gltf->root_joint = i;
            root_count++;
        }
    }
    if (root_count != 1 || odori_first_channel(gltf, ODORI_CHANNEL_VISIBLE, 0)) {
        gltf->root_joint = add_joint(skeleton, "Skeleton", ODORI_NONE, true);
    }
    odori_attach_node(document, ODORI_NONE, gltf->root_joint);
    for (int32_t i = 0; i < model->bone_count; i++) {
        if (i != gltf->root_joint) {
            odori_attach_node(document,
                              model->bones[i].parent == ODORI_NONE ? gltf->root_joint
                                                                   : model->bones[i].parent,
                              i);
        }
    }
}

// For each bone, how many of the bones that the material uses are it or lie below it. The entry
// after the last bone is their total.
static int32_t *count_used_below(const Skeleton *skeleton, const odori_material *material) {
    const odori_model *model = skeleton->gltf->model;
    int32_t *counts = NEW(skeleton->gltf->document->arena, int32_t, model->bone_count + 1);
    for (int32_t i = 0; counts && i < material->index_count; i++) {
        const odori_vertex *vertex = &model->vertices[model->indices[material->first_index + i]];
        for (int slot = 0; slot < 4; slot++) {
            if (vertex->weights[slot] > 0 && vertex->bones[slot] != ODORI_NONE) {
                counts[vertex->bones[slot]] = 1;
            }
        }
    }
    for (int32_t i = model->bone_count - 1; counts && i >= 0; i--) {
        int32_t bone = skeleton->parents_first[i];
        int32_t parent = model->bones[bone].parent;
        counts[parent == ODORI_NONE ? model->bone_count : parent] += counts[bone];
    }
    return counts;
}

static void add_twin(Skeleton *skeleton, Look *look, const char *material_name, int32_t bone) {
    Gltf *gltf = skeleton->gltf;
    Arena *arena = gltf->document->arena;
    const char *name =
        odori_arena_print(arena, "%s_%s", material_name, gltf->content.assets->names->bones[bone]);
    int32_t node = look->joint_of[bone] = add_joint(skeleton, name, bone, false);
    int32_t parent = gltf->model->bones[bone].parent;
    odori_attach_node(gltf->document,
                      parent == ODORI_NONE ? look->switch_node : look->joint_of[parent], node);
    gltf->twins =
        odori_arena_grow(arena, gltf->twins, gltf->twin_count, &gltf->twin_capacity, sizeof(Twin));
    if (gltf->twins) {
        gltf->twins[gltf->twin_count] = (Twin){node, bone, gltf->first_twin[bone]};
        gltf->first_twin[bone] = gltf->twin_count++;
    }
}

static void add_switch(Skeleton *skeleton, int32_t material) {
    Gltf *gltf = skeleton->gltf;
    Document *document = gltf->document;
    const odori_model *model = gltf->model;
    Look *look = &gltf->looks[material];
    const int32_t *used_below = count_used_below(skeleton, &model->materials[material]);
    look->joint_of = NEW(document->arena, int32_t, model->bone_count + 1);
    if (!used_below || !look->joint_of) {
        return;
    }
    int32_t total = used_below[model->bone_count];
    int32_t carrier = ODORI_NONE;
    for (int32_t i = 0; i < model->bone_count; i++) {
        carrier =
            used_below[skeleton->parents_first[i]] == total ? skeleton->parents_first[i] : carrier;
    }
    const char *name = gltf->content.assets->names->materials[material];
    look->switch_node =
        add_joint(skeleton, odori_arena_print(document->arena, "Show_%s", name), carrier, true);
    odori_attach_node(document, carrier == ODORI_NONE ? gltf->root_joint : carrier,
                      look->switch_node);
    if (look->starts_hidden) {
        Vec3 scale = {HIDDEN_SCALE, HIDDEN_SCALE, HIDDEN_SCALE};
        SET(document, odori_item(document, "nodes", look->switch_node), "scale",
            JSON_FLOATS(scale));
    }
    look->joint_of[max_int(carrier, 0)] = look->switch_node;
    for (int32_t i = 0; i < model->bone_count && !document->job->failed; i++) {
        int32_t bone = skeleton->parents_first[i];
        if (used_below[bone] > 0 && used_below[bone] < total) {
            add_twin(skeleton, look, name, bone);
        }
    }
}

void odori_add_skeleton(Gltf *gltf) {
    Document *document = gltf->document;
    Skeleton skeleton = {gltf, .parents_first = odori_parents_first(document->arena, gltf->model)};
    gltf->first_twin = odori_arena_no_indices(document->arena, gltf->model->bone_count);
    add_bones(&skeleton);
    for (int32_t i = 0; i < gltf->model->material_count && !document->job->failed; i++) {
        if (gltf->looks[i].hidden_below > 0 && gltf->looks[i].material != ODORI_NONE) {
            add_switch(&skeleton, i);
        }
    }
    float(*inverse_binds)[16] =
        odori_arena_take_zeroed(document->arena, (size_t)skeleton.count, sizeof *inverse_binds);
    if (!inverse_binds) {
        return;
    }
    json_t *joints = json_array();
    for (int32_t i = 0; i < skeleton.count; i++) {
        float *matrix = inverse_binds[i];
        matrix[0] = matrix[5] = matrix[10] = matrix[15] = 1;
        for (int axis = 0; axis < 3; axis++) {
            matrix[12 + axis] = 0 - vec3_at(skeleton.origins[i], axis);
        }
        PUSH(document, joints, json_integer(i));
    }
    int32_t matrices =
        odori_add_accessor(document, (Elements){inverse_binds, skeleton.count, .width = 16});
    odori_add_item(document, "skins",
                   json_pack("{sssisiso}", "name", gltf->content.assets->names->model, "skeleton",
                             gltf->root_joint, "inverseBindMatrices", matrices, "joints", joints));
}
