#include "asset/humanoid_map.h"

#include "base/name_table.h"
#include "base/text.h"

#include <string.h>

static const uint8_t built_in[] = {
#include "humanoid.tsv.inc"
};

// A name's code points, as bytes for a NameTable.
typedef struct Key {
    const char *bytes;
    size_t size;
} Key;

// Authors write 上半身2 with a digit of either width and English names in either case, and macOS
// may write ざ as さ and a mark.
static Key fold(Arena *arena, const char *name) {
    enum { FULL_WIDTH = 0xFEE0, VOICED_MARK = 0x3099, SEMI_VOICED_MARK = 0x309A };
    const char *end = name + strlen(name);
    uint32_t *folded = NEW_UNSET(arena, uint32_t, end - name);
    size_t count = 0;
    while (folded && name < end) {
        uint32_t c = odori_utf8_next(&name, end);
        c -= c >= FULL_WIDTH + '!' && c <= FULL_WIDTH + '~' ? FULL_WIDTH : 0;
        c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
        if (count > 0 && (c == VOICED_MARK || c == SEMI_VOICED_MARK)) {
            folded[count - 1] += c == VOICED_MARK ? 1 : 2; // Unicode lists は, ば, ぱ in a row
        } else {
            folded[count++] = c;
        }
    }
    return (Key){(const char *)folded, count * sizeof *folded};
}

// English names are often left over from a copied bone, so they come second.
static NameTable index_bones(Arena *arena, const odori_model *model) {
    NameTable table = {.arena = arena};
    for (int32_t i = 0; i < 2 * model->bone_count; i++) {
        int32_t bone = i % model->bone_count;
        const char *name = i == bone ? model->bones[bone].name : model->bones[bone].english_name;
        Key key = fold(arena, name ? name : "");
        if (key.size > 0) {
            odori_name_add(&table, key.bytes, key.size, bone);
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
            Key key = fold(arena, tsv.cells[i]);
            list->bones[list->count] =
                key.size > 0 ? odori_name_find(&bones, key.bytes, key.size) : ODORI_NONE;
            list->count += list->bones[list->count] != ODORI_NONE;
        }
    }
    return arena->job->failed ? NULL : lists;
}
