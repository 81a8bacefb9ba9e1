// Chooses among the map's candidates the bones that form a humanoid and carry the skin.
#include "asset/humanoid_map.h"
#include "asset/humanoid_pose.h"
#include "base/space.h"
#include "pose/rig.h"

// A bone and all below it. Numbered depth first, they are the `size` numbers from `first` on.
typedef struct Branch {
    int32_t first, size;
    double skin; // the sum of their vertex weights
} Branch;

typedef struct Mapping {
    const odori_model *model;
    const Branch *branches;
    Candidates *candidates;
    int32_t *mapped;
} Mapping;

static const Branch *measure_branches(Arena *scratch, const odori_model *model) {
    const int32_t *order = odori_parents_first(scratch, model);
    Branch *items = NEW(scratch, Branch, model->bone_count + 1);
    if (!order || !items) {
        return NULL;
    }
    Branch *branches = items + 1; // ODORI_NONE indexes the parent of the roots
    for (int32_t i = 0; i < model->vertex_count; i++) {
        for (int k = 0; k < 4; k++) {
            branches[model->vertices[i].bones[k]].skin += (double)model->vertices[i].weights[k];
        }
    }
    for (int32_t i = model->bone_count - 1; i >= 0; i--) {
        Branch *branch = &branches[order[i]];
        Branch *parent = &branches[model->bones[order[i]].parent];
        branch->first = parent->size + 1; // from its parent's number, for now
        parent->size += ++branch->size;
        parent->skin += branch->skin;
    }
    for (int32_t i = 0; i < model->bone_count; i++) {
        branches[order[i]].first += branches[model->bones[order[i]].parent].first;
    }
    return branches;
}

static bool is_above(const Mapping *mapping, int32_t upper, int32_t lower) {
    const Branch *branch = &mapping->branches[upper];
    int32_t number = mapping->branches[lower].first;
    return number > branch->first && number < branch->first + branch->size;
}

static bool slot_is_above(int32_t upper, int32_t lower) {
    do {
        lower = odori_humanoid_bone_info(lower)->parent;
    } while (lower > upper);
    return lower == upper;
}

static bool is_required(int32_t slot) {
    return odori_humanoid_bone_info(slot)->need == NEED_ALWAYS;
}

// Whether the bone stands to each bone mapped so far as the slot stands to that bone's slot.
static bool fits(const Mapping *mapping, int32_t slot, int32_t bone) {
    for (int32_t other = 0; other < ODORI_HUMANOID_BONE_COUNT; other++) {
        int32_t chosen = mapping->mapped[other];
        if (chosen != ODORI_NONE &&
            (chosen == bone || is_above(mapping, chosen, bone) != slot_is_above(other, slot) ||
             is_above(mapping, bone, chosen) != slot_is_above(slot, other))) {
            return false;
        }
    }
    return true;
}

// Drops candidates with none of `lower` below them, such as a 足D that has no ひざD. If that would
// drop all, they stay, and it is the lower bone that is reported missing.
static void drop_dead_ends(const Mapping *mapping, Candidates *upper, const Candidates *lower) {
    Candidates kept = {0};
    for (int32_t i = 0; i < upper->count; i++) {
        bool leads_on = false;
        for (int32_t j = 0; j < lower->count; j++) {
            leads_on |= is_above(mapping, upper->bones[i], lower->bones[j]);
        }
        kept.bones[kept.count] = upper->bones[i];
        kept.count += leads_on;
    }
    if (kept.count > 0) {
        *upper = kept;
    }
}

static void choose(Mapping *mapping, int32_t slot) {
    const HumanoidBone *info = odori_humanoid_bone_info(slot);
    if (info->need == NEED_PARENT && mapping->mapped[info->parent] == ODORI_NONE) {
        return;
    }
    int32_t best = ODORI_NONE;
    for (int32_t i = 0; i < mapping->candidates[slot].count; i++) {
        int32_t bone = mapping->candidates[slot].bones[i];
        if (fits(mapping, slot, bone) &&
            (best == ODORI_NONE || mapping->branches[bone].skin > mapping->branches[best].skin)) {
            best = bone;
        }
    }
    mapping->mapped[slot] = best;
}

// Classic rigs have no 腰, and others keep it under 下半身. The lowest common ancestor serves.
static void choose_hips(Mapping *mapping) {
    choose(mapping, ODORI_HUMANOID_HIPS);
    int32_t bone = ODORI_NONE;
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT && bone == ODORI_NONE; slot++) {
        bone = mapping->mapped[slot];
    }
    if (mapping->mapped[ODORI_HUMANOID_HIPS] == ODORI_NONE) {
        while (bone != ODORI_NONE && !fits(mapping, ODORI_HUMANOID_HIPS, bone)) {
            bone = mapping->model->bones[bone].parent;
        }
        mapping->mapped[ODORI_HUMANOID_HIPS] = bone;
    }
}

static void choose_required(Mapping *mapping) {
    for (int32_t lower = ODORI_HUMANOID_BONE_COUNT - 1; lower >= 0; lower--) {
        for (int32_t upper = 0; upper < lower && is_required(lower); upper++) {
            if (slot_is_above(upper, lower)) {
                drop_dead_ends(mapping, &mapping->candidates[upper], &mapping->candidates[lower]);
            }
        }
    }
    for (int32_t slot = ODORI_HUMANOID_SPINE; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (is_required(slot)) {
            choose(mapping, slot);
        }
    }
    choose_hips(mapping);
}

static const char *list_missing(Arena *arena, const int32_t *mapped) {
    const char *list = "";
    for (int32_t slot = 0; list && slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (is_required(slot) && mapped[slot] == ODORI_NONE) {
            list = odori_arena_print(arena, "%s%s%s", list, *list ? ", " : "",
                                     odori_humanoid_bone_info(slot)->vrm_name);
        }
    }
    return list;
}

static void unmap(odori_humanoid *humanoid) {
    humanoid->pelvis = ODORI_NONE;
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        humanoid->bones[slot] = ODORI_NONE;
        humanoid->joints[slot] =
            (odori_humanoid_joint){ODORI_NONE, ODORI_NONE, QUAT_IDENTITY, {0, 0, 0}};
    }
}

static bool is_in_foot(const Mapping *mapping, int32_t bone) {
    int32_t left = mapping->mapped[ODORI_HUMANOID_LEFT_FOOT];
    int32_t right = mapping->mapped[ODORI_HUMANOID_RIGHT_FOOT];
    return bone != ODORI_NONE && (bone == left || bone == right || is_above(mapping, left, bone) ||
                                  is_above(mapping, right, bone));
}

static float sole_height(const Mapping *mapping) {
    float lowest = FAR_AWAY;
    for (int32_t i = 0; i < mapping->model->vertex_count; i++) {
        const odori_vertex *vertex = &mapping->model->vertices[i];
        for (int k = 0; k < 4; k++) {
            if (vertex->weights[k] > 0 && is_in_foot(mapping, vertex->bones[k])) {
                lowest = min_float(lowest, within_reach(vertex->position.y));
            }
        }
    }
    return lowest < FAR_AWAY ? lowest : 0;
}

static int32_t source_of(const Mapping *mapping, int32_t pelvis, int32_t slot) {
    const int32_t *mapped = mapping->mapped;
    if (slot == ODORI_HUMANOID_HIPS && pelvis != ODORI_NONE &&
        !is_above(mapping, pelvis, mapped[slot]) &&
        is_above(mapping, pelvis, mapped[ODORI_HUMANOID_LEFT_UPPER_LEG]) &&
        is_above(mapping, pelvis, mapped[ODORI_HUMANOID_RIGHT_UPPER_LEG])) {
        return pelvis;
    }
    // The elbow hangs on the twist bone. With that twist in the upper arm, it stays a hinge.
    bool is_upper_arm =
        slot == ODORI_HUMANOID_LEFT_UPPER_ARM || slot == ODORI_HUMANOID_RIGHT_UPPER_ARM;
    return is_upper_arm ? mapping->model->bones[mapped[slot + 1]].parent : mapped[slot];
}

static Transform compose(const odori_model *model, const Transform *local, int32_t bone) {
    Transform world = TRANSFORM_IDENTITY;
    for (; bone != ODORI_NONE; bone = model->bones[bone].parent) {
        world = transform_mul(local[bone], world);
    }
    return world;
}

static void normalise(odori_humanoid *humanoid, const Mapping *mapping) {
    odori_humanoid_joint *joints = humanoid->joints;
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (humanoid->bones[slot] == ODORI_NONE) {
            continue;
        }
        int32_t parent = odori_humanoid_bone_info(slot)->parent;
        while (parent != ODORI_NONE && humanoid->bones[parent] == ODORI_NONE) {
            parent = odori_humanoid_bone_info(parent)->parent;
        }
        int32_t source = source_of(mapping, humanoid->pelvis, slot);
        joints[slot] = (odori_humanoid_joint){
            parent, source, compose(mapping->model, humanoid->t_pose, source).rotation,
            compose(mapping->model, humanoid->t_pose, humanoid->bones[slot]).position};
    }
    // Players scale a dance by the height of the hips, so these go where avatars have them.
    Vec3 thighs = vec3_lerp(joints[ODORI_HUMANOID_LEFT_UPPER_LEG].position,
                            joints[ODORI_HUMANOID_RIGHT_UPPER_LEG].position, 0.5f);
    joints[ODORI_HUMANOID_HIPS].position =
        vec3_lerp(thighs, joints[ODORI_HUMANOID_SPINE].position, 0.25f);
}

static void fill(odori_humanoid *humanoid, Arena *scratch, const odori_model *model,
                 const odori_humanoid_options *options) {
    Arena *result = odori_object_arena(humanoid);
    Space space = odori_space_of(scratch->job, options->space);
    Mapping mapping = {.model = model, .mapped = humanoid->bones};
    mapping.candidates = odori_humanoid_candidates(scratch, model, options);
    mapping.branches = measure_branches(scratch, model);
    if (!mapping.candidates || !mapping.branches) {
        return;
    }
    unmap(humanoid);
    choose_required(&mapping);
    humanoid->missing = list_missing(result, humanoid->bones);
    humanoid->complete = humanoid->missing && !*humanoid->missing;
    if (!humanoid->complete) {
        unmap(humanoid);
        return;
    }
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (!is_required(slot)) {
            choose(&mapping, slot);
        }
    }
    const Candidates *pelvis = &mapping.candidates[PELVIS_SLOT];
    humanoid->pelvis = pelvis->count > 0 ? pelvis->bones[0] : ODORI_NONE;
    humanoid->t_pose = odori_humanoid_t_pose(result, scratch, model, humanoid->bones);
    for (int32_t i = 0; humanoid->t_pose && i < model->bone_count; i++) {
        humanoid->t_pose[i] = space_transform(&space, humanoid->t_pose[i]);
    }
    if (humanoid->t_pose) {
        normalise(humanoid, &mapping);
    }
    humanoid->sole_height = space.scale * sole_height(&mapping);
}

odori_humanoid *odori_humanoid_create(const odori_model *model,
                                      const odori_humanoid_options *options, odori_error *error) {
    odori_humanoid_options chosen = OPTIONS_OR_DEFAULT(odori_humanoid_options, options);
    Job job;
    odori_job_begin(&job, chosen.host, NULL);
    Arena scratch = odori_arena(&job);
    odori_humanoid *humanoid = odori_object_new(&job, sizeof *humanoid);
    if (!model) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a humanoid needs a model");
    } else if (humanoid) {
        fill(humanoid, &scratch, model, &chosen);
    }
    odori_arena_release(&scratch);
    return odori_object_finish(&job, humanoid, error);
}

void odori_humanoid_free(odori_humanoid *humanoid) {
    odori_object_free(humanoid);
}
