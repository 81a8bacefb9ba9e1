#include "asset/humanoid_map.h"

#include "asset/loose_names.h"

#include <string.h>

static const uint8_t built_in[] = {
#include "humanoid.tsv.inc"
};

static int32_t find_slot(const char *name) {
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        if (strcmp(name, odori_humanoid_bone_info(slot)->vrm_name) == 0) {
            return slot;
        }
    }
    return strcmp(name, "pelvis") == 0 ? PELVIS_SLOT : ODORI_NONE;
}

Candidates *odori_humanoid_candidates(Arena *arena, const odori_model *model,
                                      const odori_humanoid_options *options) {
    Candidates *lists = NEW(arena, Candidates, SLOT_COUNT);
    NameTable bones = LOOSE_NAMES(arena, model->bones, model->bone_count);
    odori_bytes map = options->map.data ? options->map : (odori_bytes){built_in, sizeof built_in};
    Tsv tsv = odori_tsv_open(arena, map, options->map_name ? options->map_name : "humanoid map");
    while (odori_tsv_next(&tsv)) {
        int32_t slot = find_slot(tsv.cells[0]);
        if (slot == ODORI_NONE) {
            odori_tsv_fail(&tsv,
                           "\"%.60s\" is not a humanoid bone. Start each row with pelvis or a "
                           "VRM 1.0 name, such as leftUpperArm",
                           tsv.cells[0]);
            break;
        }
        Candidates *list = &lists[slot];
        list->count = 0; // a later row replaces an earlier one
        for (int i = 1; i < tsv.cell_count; i++) {
            list->bones[list->count] = odori_find_loosely(&bones, tsv.cells[i]);
            list->count += list->bones[list->count] != ODORI_NONE;
        }
    }
    return arena->job->failed ? NULL : lists;
}
