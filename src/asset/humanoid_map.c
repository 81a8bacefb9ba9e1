#include "asset/humanoid_map.h"

#include "base/name_table.h"
#include "base/text.h"

#include <string.h>

static const uint8_t built_in[] = {
#include "humanoid.tsv.inc"
};

// Authors write 上半身2 with a digit of either width, and English names in either case.
static const char *fold(Arena *arena, const char *name) {
    enum { FULL_WIDTH = 0xFEE0 };
    const char *end = name + strlen(name);
    char *folded = NEW(arena, char, end - name + 1);
    for (char *out = folded; out && name < end;) {
        const char *start = name;
        uint32_t c = odori_utf8_next(&name, end);
        c -= c >= FULL_WIDTH + '!' && c <= FULL_WIDTH + '~' ? FULL_WIDTH : 0;
        c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
        size_t size = c < 0x80 ? 1 : (size_t)(name - start);
        memcpy(out, c < 0x80 ? &(char){(char)c} : start, size);
        out += size;
    }
    return folded;
}

// English names are often left over from a copied bone, so they come second.
static NameTable index_bones(Arena *arena, const odori_model *model) {
    NameTable table = {.arena = arena};
    for (int32_t i = 0; i < 2 * model->bone_count; i++) {
        int32_t bone = i % model->bone_count;
        const char *name = i == bone ? model->bones[bone].name : model->bones[bone].english_name;
        name = name && *name ? fold(arena, name) : NULL;
        if (name) {
            odori_name_add(&table, name, strlen(name), bone);
        }
    }
    return table;
}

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
    NameTable bones = index_bones(arena, model);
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
            const char *name = fold(arena, tsv.cells[i]);
            list->bones[list->count] =
                name ? odori_name_find(&bones, name, strlen(name)) : ODORI_NONE;
            list->count += list->bones[list->count] != ODORI_NONE;
        }
    }
    return arena->job->failed ? NULL : lists;
}
