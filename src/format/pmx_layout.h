// Facts about PMX records that the reader, the repairs and the writer share.
#ifndef ODORI_FORMAT_PMX_LAYOUT_H
#define ODORI_FORMAT_PMX_LAYOUT_H

#include <odori/model.h>

enum { PMX_HEADER_FIELDS = 8, PMX_MAX_EXTRA_UVS = 4 };

static inline int bone_slots(odori_skinning skinning) {
    return skinning == ODORI_BDEF1 ? 1 : skinning == ODORI_BDEF2 || skinning == ODORI_SDEF ? 2 : 4;
}

// Of two weights the file holds only the first, and of one, none.
static inline size_t stored_weights(odori_skinning skinning) {
    return bone_slots(skinning) == 4 ? 4 : (size_t)bone_slots(skinning) - 1;
}

// Which of MMD's own toons a file name such as "toon03.bmp" means, or ODORI_NONE.
int32_t odori_shared_toon_named(const char *name);

// Every kind of morph offset is an index, perhaps a flag, and floats to its end.
typedef struct OffsetLayout {
    size_t size;
    size_t flag_at; // 0 if there is none
    size_t floats_at;
    const char *target; // what the index points at
    int32_t target_count;
    size_t index_width;
    bool index_is_vertex; // which is stored unsigned
} OffsetLayout;

OffsetLayout odori_offset_layout(const odori_model *model, odori_index_widths widths,
                                 odori_morph_type type);

static inline size_t offset_float_count(const OffsetLayout *layout) {
    return (layout->size - layout->floats_at) / sizeof(float);
}

#endif
