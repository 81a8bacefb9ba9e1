// Cuts cycles among parents, append sources and group morphs.
#include "format/repair.h"

#include <odori/limits.h>

static int32_t *parent_of(odori_bone *bone) {
    return &bone->parent;
}

static int32_t *append_source_of(odori_bone *bone) {
    return &bone->append_source;
}

// Each bone has one link, so a walk that meets its own trail has found a cycle.
static void cut_bone_cycles(Arena *scratch, odori_model *model, int32_t *(*link_of)(odori_bone *),
                            const char *what) {
    int32_t *walk_of = odori_arena_no_indices(scratch, model->bone_count);
    for (int32_t start = 0; walk_of && start < model->bone_count; start++) {
        int32_t at = start;
        while (at != ODORI_NONE && walk_of[at] == ODORI_NONE) {
            walk_of[at] = start;
            at = *link_of(&model->bones[at]);
        }
        if (at != ODORI_NONE && walk_of[at] == start) {
            odori_warn(scratch->job, ODORI_WARNING_CYCLE,
                       "bones, record %d (%.60s): following its %s leads back to itself", at,
                       model->bones[at].name, what);
            *link_of(&model->bones[at]) = ODORI_NONE;
        }
    }
}

static void check_depth(Arena *scratch, const odori_model *model) {
    int32_t *depths = odori_arena_no_indices(scratch, model->bone_count);
    for (int32_t start = 0; depths && start < model->bone_count; start++) {
        int32_t depth = -1;
        int32_t known = start;
        for (; known != ODORI_NONE && depths[known] == ODORI_NONE; depth++) {
            known = model->bones[known].parent;
        }
        depth += known == ODORI_NONE ? 0 : depths[known] + 1;
        if (depth > ODORI_MAX_BONE_DEPTH) {
            odori_fail(scratch->job, ODORI_ERROR_LIMIT,
                       "bones, record %d (%.60s): it hangs under %d bones; the limit is %d", start,
                       model->bones[start].name, depth, ODORI_MAX_BONE_DEPTH);
            return;
        }
        for (int32_t at = start; at != known; at = model->bones[at].parent) {
            depths[at] = depth--;
        }
    }
}

static int32_t child_count(const odori_morph *morph) {
    return morph->type == ODORI_MORPH_GROUP || morph->type == ODORI_MORPH_FLIP ? morph->offset_count
                                                                               : 0;
}

typedef struct Visit {
    enum { UNSEEN, ON_PATH, DONE } state;
    int32_t came_from;
    int32_t next_child, kept_children;
} Visit;

// A depth-first search that drops each child found on the path that led to it.
static void cut_group_cycles(Arena *scratch, odori_model *model) {
    Visit *visits = NEW(scratch, Visit, model->morph_count);
    for (int32_t start = 0; visits && start < model->morph_count; start++) {
        if (visits[start].state != UNSEEN) {
            continue;
        }
        visits[start] = (Visit){.state = ON_PATH, .came_from = ODORI_NONE};
        for (int32_t at = start; at != ODORI_NONE;) {
            Visit *visit = &visits[at];
            odori_morph *morph = &model->morphs[at];
            if (visit->next_child == child_count(morph)) {
                morph->offset_count -= visit->next_child - visit->kept_children;
                visit->state = DONE;
                at = visit->came_from;
                continue;
            }
            odori_child_offset child = morph->offsets.children[visit->next_child++];
            if (visits[child.morph].state == ON_PATH) {
                odori_warn(scratch->job, ODORI_WARNING_CYCLE,
                           "morphs, record %d (%.60s): the group contains itself", at, morph->name);
                continue;
            }
            morph->offsets.children[visit->kept_children++] = child;
            if (visits[child.morph].state == UNSEEN) {
                visits[child.morph] = (Visit){.state = ON_PATH, .came_from = at};
                at = child.morph;
            }
        }
    }
}

void odori_cut_cycles(Arena *scratch, odori_model *model) {
    cut_bone_cycles(scratch, model, parent_of, "parent");
    cut_bone_cycles(scratch, model, append_source_of, "append source");
    check_depth(scratch, model);
    cut_group_cycles(scratch, model);
}
