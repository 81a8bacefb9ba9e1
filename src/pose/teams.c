#include "pose/teams.h"

#include <stdlib.h>

// Steps of one round touch nothing that another of them writes, so their order is free.
typedef struct Turn {
    int32_t round, index;
    RigStep step;
} Turn;

// The last rounds in which a bone's motion is read and written.
typedef struct Use {
    int32_t read, written;
} Use;

// With `round` at 0, each visit returns the last round that it must wait for. With a later one, it
// also books the bone.
typedef struct Visitor {
    const Rig *rig;
    Use *uses;
    int32_t round;
} Visitor;

static int32_t read_bone(const Visitor *visitor, int32_t bone, bool with_parents) {
    int32_t wait = 0;
    while (bone != ODORI_NONE) {
        Use *use = &visitor->uses[bone];
        wait = max_int(wait, use->written);
        use->read = max_int(use->read, visitor->round);
        bone = with_parents ? visitor->rig->bones[bone].parent : ODORI_NONE;
    }
    return wait;
}

static int32_t write_bone(const Visitor *visitor, int32_t bone) {
    Use *use = &visitor->uses[bone];
    use->written = max_int(use->written, visitor->round);
    return max_int(use->read, use->written);
}

static int32_t visit_step(const Visitor *visitor, const RigStep *step) {
    int32_t wait = 0;
    if (step->appends) {
        const odori_bone *bone = &visitor->rig->model->bones[step->bone];
        wait = read_bone(visitor, bone->append_source, bone->flags & ODORI_BONE_LOCAL_APPEND);
        wait = max_int(wait, write_bone(visitor, step->bone));
    }
    const IkChain *chain = step->chain;
    if (chain) {
        wait = max_int(wait, read_bone(visitor, chain->goal, true));
        wait = max_int(wait, read_bone(visitor, chain->effector, true));
        for (int32_t i = 0; i < chain->link_count; i++) {
            wait = max_int(wait, write_bone(visitor, chain->nodes[chain->links[i].node]));
        }
    }
    return wait;
}

static bool same_link(const IkLink *a, const IkLink *b) {
    return a->node == b->node && a->max_angle == b->max_angle && a->limited == b->limited &&
           vec3_equal(a->min, b->min) && vec3_equal(a->max, b->max) &&
           vec3_equal(a->fixed_axis, b->fixed_axis);
}

static bool are_alike(const IkChain *a, const IkChain *b) {
    bool alike = a && b && a->loops == b->loops && a->link_count == b->link_count;
    for (int32_t i = 0; alike && i < a->link_count; i++) {
        alike = same_link(&a->links[i], &b->links[i]);
    }
    return alike;
}

// Within a round, chains of a size come together.
static int compare_turns(const void *left, const void *right) {
    const Turn *a = left;
    const Turn *b = right;
    int32_t links_a = a->step.chain ? a->step.chain->link_count : 0;
    int32_t links_b = b->step.chain ? b->step.chain->link_count : 0;
    if (a->round != b->round) {
        return a->round - b->round;
    }
    return links_a != links_b ? links_a - links_b : a->index - b->index;
}

static void order_pass(Arena *scratch, const Rig *rig, RigStep *steps, int32_t count) {
    Use *uses = NEW(scratch, Use, rig->bone_count);
    Turn *turns = NEW(scratch, Turn, count);
    if (!turns) {
        return;
    }
    for (int32_t i = 0; i < count; i++) {
        int32_t round = 1 + visit_step(&(Visitor){rig, uses, 0}, &steps[i]);
        visit_step(&(Visitor){rig, uses, round}, &steps[i]);
        turns[i] = (Turn){round, i, steps[i]};
    }
    qsort(turns, (size_t)count, sizeof *turns, compare_turns);
    for (int32_t i = 0; i < count; i++) {
        steps[i] = turns[i].step;
        steps[i].joins_next = i + 1 < count && turns[i + 1].round == turns[i].round &&
                              are_alike(steps[i].chain, turns[i + 1].step.chain);
    }
}

void odori_form_teams(Arena *scratch, Rig *rig) {
    for (int pass = BEFORE_PHYSICS; pass <= AFTER_PHYSICS && !scratch->job->failed; pass++) {
        int32_t first = rig->pass_starts[pass];
        order_pass(scratch, rig, rig->steps + first, rig->pass_starts[pass + 1] - first);
    }
}
