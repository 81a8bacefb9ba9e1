#include "pose/rig.h"

#include "pose/teams.h"

#include <odori/limits.h>

#include <stdlib.h>

Vec3 odori_fixed_axis(const odori_bone *bone) {
    Vec3 none = {0};
    return bone->flags & ODORI_BONE_FIXED_AXIS ? vec3_normalize_or(bone->fixed_axis, none) : none;
}

Vec3 odori_rest_offset(const odori_model *model, int32_t bone) {
    int32_t parent = model->bones[bone].parent;
    Vec3 origin = parent == ODORI_NONE ? (Vec3){0} : model->bones[parent].position;
    return vec3_sub(vec3_within_reach(model->bones[bone].position), vec3_within_reach(origin));
}

int32_t *odori_parents_first(Arena *arena, const odori_model *model) {
    int32_t *order = NEW(arena, int32_t, model->bone_count);
    bool *listed = NEW(arena, bool, model->bone_count);
    int32_t count = 0;
    for (int32_t bone = 0; listed && bone < model->bone_count; bone++) {
        for (int32_t at = bone; at != ODORI_NONE && !listed[at]; at = model->bones[at].parent) {
            count++;
        }
        int32_t place = count;
        for (int32_t at = bone; at != ODORI_NONE && !listed[at]; at = model->bones[at].parent) {
            order[--place] = at;
            listed[at] = true;
        }
    }
    return order;
}

// What building the chains needs to know of each bone.
typedef struct BoneFacts {
    int32_t depth;
    bool in_chain;               // as a link or effector
    const odori_ik_link *limits; // MMD keeps these on the bone, so all chains share them
    int32_t node, node_owner;    // its place on the path of IK bone `node_owner` - 1
} BoneFacts;

static bool has_chain(const odori_bone *bone) {
    return bone->flags & ODORI_BONE_IK && bone->ik.effector != ODORI_NONE;
}

static BoneFacts *gather_facts(Arena *scratch, const Rig *rig) {
    BoneFacts *facts = NEW(scratch, BoneFacts, rig->bone_count);
    for (int32_t i = 0; facts && i < rig->bone_count; i++) {
        int32_t next = rig->parents_first[i];
        int32_t parent = rig->bones[next].parent;
        facts[next].depth = parent == ODORI_NONE ? 1 : facts[parent].depth + 1;

        const odori_bone *bone = &rig->model->bones[i];
        if (!has_chain(bone)) {
            continue;
        }
        facts[bone->ik.effector].in_chain = true;
        for (int32_t k = 0; k < bone->ik.link_count; k++) {
            const odori_ik_link *link = &bone->ik.links[k];
            if (link->bone != ODORI_NONE) {
                facts[link->bone].in_chain = true;
                facts[link->bone].limits = link->limited ? link : facts[link->bone].limits;
            }
        }
    }
    return facts;
}

static void set_limits(IkLink *link, const odori_ik_link *limits) {
    link->limited = true;
    link->min = limits->min;
    link->max = limits->max;
    bool is_zero[3];
    bool is_narrow[3];
    for (int axis = 0; axis < 3; axis++) {
        float min = vec3_at(limits->min, axis), max = vec3_at(limits->max, axis);
        is_zero[axis] = min == 0 && max == 0;
        is_narrow[axis] = min > -PI / 2 && max < PI / 2;
    }
    for (int axis = 2; axis >= 0; axis--) {
        link->hinge_axis =
            is_zero[(axis + 1) % 3] && is_zero[(axis + 2) % 3] ? axis : link->hinge_axis;
    }
    link->order = is_narrow[0] ? EULER_YXZ : is_narrow[1] ? EULER_ZYX : EULER_XZY;
}

// MMD gives a PMX chain enough loops to turn twice round.
static int32_t loop_count(const odori_ik *ik) {
    float least = ik->unit_angle > 0 ? min_float(4 * PI / ik->unit_angle, 360) : 0;
    return max_int(ik->loops, (int32_t)least);
}

// Links that are not above the effector cannot move it, and are left out.
static IkChain *build_chain(Arena *arena, const Rig *rig, BoneFacts *facts, int32_t owner) {
    const odori_ik *ik = &rig->model->bones[owner].ik;
    int32_t first_node = rig->bones[ik->effector].parent;
    int32_t node = 0;
    for (int32_t at = first_node; at != ODORI_NONE; at = rig->bones[at].parent) {
        facts[at].node = node++;
        facts[at].node_owner = owner + 1;
    }
    IkChain *chain = NEW(arena, IkChain, 1);
    IkLink *links = NEW(arena, IkLink, ik->link_count);
    if (!links) {
        return NULL;
    }
    *chain = (IkChain){owner, ik->effector, loop_count(ik), .links = links};
    for (int32_t i = 0; i < ik->link_count; i++) {
        int32_t bone = ik->links[i].bone;
        if (bone == ODORI_NONE || facts[bone].node_owner != owner + 1) {
            continue;
        }
        float max_angle = min_float(fabsf(ik->unit_angle) * (float)(i + 1), PI);
        IkLink *link = &links[chain->link_count++];
        *link =
            (IkLink){facts[bone].node, max_angle, sin_cos(max_angle / 2), .hinge_axis = ODORI_NONE,
                     .fixed_axis = odori_fixed_axis(&rig->model->bones[bone])};
        if (facts[bone].limits) {
            set_limits(link, facts[bone].limits);
        }
        chain->node_count = max_int(chain->node_count, link->node + 1);
    }
    chain->nodes = NEW(arena, int32_t, chain->node_count);
    for (int32_t i = 0; chain->nodes && i < chain->node_count; i++) {
        chain->nodes[i] = i == 0 ? first_node : rig->bones[chain->nodes[i - 1]].parent;
    }
    return chain->link_count > 0 ? chain : NULL;
}

// Bones passed in one solve. Links in the usual order pass the path twice a loop; others more.
static int64_t chain_work(const IkChain *chain, const BoneFacts *facts) {
    int64_t per_loop = chain->link_count + chain->node_count;
    for (int32_t i = 1; i < chain->link_count; i++) {
        per_loop += max_int(chain->links[i - 1].node - chain->links[i].node, 0);
    }
    return per_loop * max_int(chain->loops, 0) + facts[chain->goal].depth +
           facts[chain->effector].depth;
}

typedef struct BoneOrder {
    int32_t pass, layer, index;
} BoneOrder;

static int compare_order(const void *left, const void *right) {
    const BoneOrder *a = left;
    const BoneOrder *b = right;
    if (a->pass != b->pass) {
        return a->pass - b->pass;
    }
    return a->layer != b->layer ? (a->layer < b->layer ? -1 : 1) : a->index - b->index;
}

static bool check_work(Job *job, const odori_bone *bone, int64_t work) {
    if (has_chain(bone) && bone->ik.loops > ODORI_MAX_IK_LOOPS) {
        return odori_fail(job, ODORI_ERROR_LIMIT,
                          "IK bone \"%.60s\" loops %d times; the limit is %d", bone->name,
                          bone->ik.loops, ODORI_MAX_IK_LOOPS);
    }
    return work <= ODORI_MAX_IK_STEPS ||
           odori_fail(job, ODORI_ERROR_LIMIT,
                      "by bone \"%.60s\", IK takes %lld steps a frame; the limit is %d", bone->name,
                      (long long)work, ODORI_MAX_IK_STEPS);
}

static void build_groups(Arena *arena, Arena *scratch, Rig *rig, const BoneFacts *facts) {
    int32_t *next_slot = NEW(scratch, int32_t, rig->bone_count + 2); // for each depth
    if (!next_slot) {
        return;
    }
    for (int32_t i = 0; i < rig->bone_count; i++) {
        next_slot[facts[i].depth + 1]++;
    }
    for (int32_t depth = 1; depth <= rig->bone_count; depth++) {
        next_slot[depth + 1] = next_slot[depth] + round_up_to(next_slot[depth + 1], LANES);
    }
    rig->group_count = next_slot[rig->bone_count + 1] / LANES;
    rig->groups = NEW_UNSET(arena, BoneGroup, rig->group_count);
    for (int32_t i = 0; rig->groups && i < rig->bone_count; i++) {
        int32_t slot = next_slot[facts[i].depth]++;
        int32_t parent = rig->bones[i].parent;
        for (int lane = slot % LANES; lane < LANES; lane++) {
            rig->groups[slot / LANES].bones[lane] = i;
            rig->groups[slot / LANES].parents[lane] =
                parent == ODORI_NONE ? rig->bone_count : parent;
        }
    }
}

static void build_steps(Arena *arena, Arena *scratch, Rig *rig, BoneFacts *facts) {
    const odori_bone *bones = rig->model->bones;
    BoneOrder *order = NEW(scratch, BoneOrder, rig->bone_count);
    if (!order) {
        return;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < rig->bone_count; i++) {
        if (has_chain(&bones[i]) || bones[i].append_source != ODORI_NONE) {
            order[count++] =
                (BoneOrder){(bones[i].flags & ODORI_BONE_AFTER_PHYSICS) != 0, bones[i].layer, i};
        }
    }
    qsort(order, (size_t)count, sizeof *order, compare_order);
    rig->steps = NEW(arena, RigStep, count);
    int64_t work = 0;
    for (int32_t i = 0; i < count && !arena->job->failed; i++) {
        int32_t index = order[i].index;
        const odori_bone *bone = &bones[index];
        // MMD drops the append of a link or effector.
        RigStep step = {index, bone->append_source != ODORI_NONE && !facts[index].in_chain,
                        .chain = has_chain(bone) ? build_chain(arena, rig, facts, index) : NULL};
        if (step.chain) {
            work += chain_work(step.chain, facts);
            rig->longest_path = max_int(rig->longest_path, step.chain->node_count);
        }
        if (step.appends && bone->flags & ODORI_BONE_LOCAL_APPEND) {
            work += facts[bone->append_source].depth;
        }
        check_work(arena->job, bone, work);
        rig->steps[i] = step;
        rig->pass_starts[1] += order[i].pass == BEFORE_PHYSICS;
        rig->pass_starts[2]++;
    }
    odori_form_teams(scratch, rig);
}

void odori_rig_update_offsets(Rig *rig) {
    for (int32_t i = 0; i < rig->bone_count; i++) {
        int32_t parent = rig->bones[i].parent;
        rig->bones[i].offset =
            vec3_sub(rig->rest[i], parent == ODORI_NONE ? (Vec3){0} : rig->rest[parent]);
    }
}

Rig odori_rig_build(Arena *arena, const odori_model *model) {
    Rig rig = {.model = model, .bone_count = model->bone_count};
    rig.parents_first = odori_parents_first(arena, model);
    rig.bones = NEW(arena, RigBone, rig.bone_count);
    rig.rest = NEW(arena, Vec3, rig.bone_count);
    if (!rig.bones || !rig.rest) {
        return rig;
    }
    for (int32_t i = 0; i < rig.bone_count; i++) {
        rig.bones[i].parent = model->bones[i].parent;
        rig.rest[i] = vec3_within_reach(model->bones[i].position);
    }
    odori_rig_update_offsets(&rig);
    Arena scratch = odori_arena(arena->job);
    BoneFacts *facts = gather_facts(&scratch, &rig);
    if (facts) {
        build_groups(arena, &scratch, &rig, facts);
        build_steps(arena, &scratch, &rig, facts);
    }
    odori_arena_release(&scratch);
    return rig;
}
