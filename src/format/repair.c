#include "format/repair.h"

#include "base/vector.h"
#include "format/pmx_layout.h"

#include <math.h>
#include <string.h>

#define WEIGHT_SUM_TOLERANCE 1e-3f

// The record under repair, for messages.
typedef struct Place {
    Job *job;
    const char *section;
    int32_t record;
    const char *name;
} Place;

static bool in_range(int32_t index, int32_t count) {
    return (uint32_t)index < (uint32_t)count;
}

static void report_index(Place place, const char *what, int32_t index, int32_t count) {
    bool named = place.name && place.name[0];
    odori_warn(place.job, ODORI_WARNING_BAD_INDEX,
               "%s, record %d%s%.60s%s: its %s is number %d, but there are %d", place.section,
               place.record, named ? " (" : "", named ? place.name : "", named ? ")" : "", what,
               index, count);
}

static void mend_optional(Place place, const char *what, int32_t *index, int32_t count) {
    if (*index != ODORI_NONE && !in_range(*index, count)) {
        report_index(place, what, *index, count);
        *index = ODORI_NONE;
    }
}

static int32_t index_in(const char *bytes) {
    int32_t index;
    memcpy(&index, bytes, sizeof index);
    return index;
}

// Drops the items whose index, `index_at` bytes into each, is out of range. Returns the new count.
static int32_t keep_in_range(Place place, const char *what, void *items, int32_t count, size_t size,
                             size_t index_at, int32_t range) {
    char *bytes = items;
    int32_t kept = 0;
    while (kept < count && in_range(index_in(bytes + (size_t)kept * size + index_at), range)) {
        kept++;
    }
    for (int32_t i = kept; i < count; i++) {
        int32_t index = index_in(bytes + (size_t)i * size + index_at);
        if (!in_range(index, range)) {
            report_index(place, what, index, range);
        } else {
            memcpy(bytes + (size_t)kept++ * size, bytes + (size_t)i * size, size);
        }
    }
    return kept;
}

// A bit for each of four vertices whose weights break the rules of odori_vertex.
INLINE uint32_t find_unsound(const odori_vertex *vertices, const int32_t *indices,
                             int32_t bone_count) {
    Wide4 gathered = GATHER(vertices, weights, indices);
    Wide weights[4] = {gathered.x, gathered.y, gathered.z, gathered.w};
    Wide4 halves = GATHER(vertices, bones, indices); // two bones in each of x and y
    Mask bones[4];
    Mask sound =
        wide_abs(weights[0] + weights[1] + weights[2] + weights[3] - 1) <= WEIGHT_SUM_TOLERANCE;
    UNROLLED
    for (int i = 0; i < 4; i++) {
        FourWords two_bones = (FourWords)(i < 2 ? halves.x : halves.y);
        bones[i] = (Mask)(i % 2 ? two_bones : two_bones << 16) >> 16;
        Mask counts = weights[i] > 0; // and then `counts` is -1
        sound &= (weights[i] >= 0) & (bones[i] < bone_count) & (bones[i] > -2 - counts);
        bones[i] = mask_pick(counts, bones[i], -1 - i + (Mask){0}); // unlike any other
        UNROLLED
        for (int j = 0; j < i; j++) {
            sound &= bones[i] != bones[j];
        }
    }
    return mask_bits(~sound);
}

static void mend_weights(Place place, odori_vertex *vertex, int32_t bone_count) {
    int16_t *bones = vertex->bones;
    double weights[4];
    double stored_sum = 0;
    bool negative = false;
    for (int i = 0; i < 4; i++) {
        negative |= vertex->weights[i] < 0;
        weights[i] = vertex->weights[i] > 0 ? vertex->weights[i] : 0;
        stored_sum += weights[i];
        if (!in_range(bones[i], bone_count)) {
            // Props without any bone are common, and have no better value to store.
            if (bone_count > 0 && (bones[i] != ODORI_NONE || weights[i] > 0)) {
                report_index(place, "bone", bones[i], bone_count);
            }
            bones[i] = ODORI_NONE;
            weights[i] = 0;
        }
        for (int j = 0; j < i; j++) {
            if (bones[j] == bones[i] && weights[j] > 0 && weights[i] > 0) {
                odori_warn(place.job, ODORI_WARNING_REPEATED_BONE,
                           "vertices, record %d: bone %d has two weights", place.record, bones[i]);
                weights[j] += weights[i];
                weights[i] = 0;
            }
        }
    }
    if (bone_count > 0 && (negative || fabs(stored_sum - 1) > (double)WEIGHT_SUM_TOLERANCE)) {
        odori_warn(place.job, ODORI_WARNING_WEIGHT_SUM, "vertices, record %d: %s", place.record,
                   negative ? "a weight is negative" : "the weights do not add up to 1");
    }
    double sum = weights[0] + weights[1] + weights[2] + weights[3];
    if (sum == 0) {
        bones[0] = (int16_t)(bones[0] == ODORI_NONE && bone_count > 0 ? 0 : bones[0]);
        sum = weights[0] = 1;
    }
    for (int i = 0; i < 4; i++) {
        vertex->weights[i] = (float)(weights[i] / sum);
    }
    if (bone_slots(vertex->skinning) == 2) { // as it will be read back
        vertex->weights[1] = 1 - vertex->weights[0];
    }
}

static void mend_vertices(Job *job, odori_model *model) {
    for (int32_t first = 0; first < model->vertex_count; first += LANES) {
        odori_vertex *vertices = model->vertices + first;
        int32_t last = model->vertex_count - first - 1;
        uint32_t unsound =
            last >= LANES - 1 ? find_unsound(vertices, NULL, model->bone_count)
                              : find_unsound(vertices, (int32_t[]){0, min_int(1, last), last, last},
                                             model->bone_count) &
                                    ((2U << last) - 1);
        while (unsound) {
            int lane = take_lowest_bit(&unsound);
            mend_weights((Place){job, "vertices", first + lane, NULL}, &vertices[lane],
                         model->bone_count);
        }
    }
}

// A triangle with a bad corner shrinks to a point, which keeps the materials' ranges as they are.
static void mend_faces(Job *job, odori_model *model) {
    int32_t *indices = model->indices;
    int32_t index_count = model->index_count;
    int32_t vertex_count = model->vertex_count;
    int32_t bad_count = 0;
    for (int32_t i = 0; i < index_count; i++) {
        bad_count += !in_range(indices[i], vertex_count);
    }
    for (int32_t i = 0; bad_count > 0 && i < index_count; i++) {
        if (!in_range(indices[i], vertex_count)) {
            report_index((Place){job, "faces", i / 3, NULL}, "vertex", indices[i], vertex_count);
            memset(&indices[i - i % 3], 0, 3 * sizeof *indices);
        }
    }
    if (vertex_count == 0) {
        model->index_count = 0;
    }
}

static void mend_materials(Job *job, odori_model *model) {
    int32_t next_index = 0;
    for (int32_t i = 0; i < model->material_count; i++) {
        odori_material *material = &model->materials[i];
        Place place = {job, "materials", i, material->name};
        mend_optional(place, "texture", &material->texture, model->texture_count);
        mend_optional(place, "sphere map", &material->sphere, model->texture_count);
        mend_optional(place, "toon", &material->toon,
                      material->shared_toon ? ODORI_SHARED_TOON_COUNT : model->texture_count);
        material->shared_toon &= material->toon != ODORI_NONE;

        int32_t left = model->index_count - next_index;
        int32_t count = material->index_count;
        if (count < 0 || count > left || count % 3 != 0) {
            odori_warn(job, ODORI_WARNING_BAD_INDEX,
                       "materials, record %d (%.60s): it claims %d corners of triangles, and %d "
                       "are left",
                       i, material->name, count, left);
            count = count < 0 ? 0 : count > left ? left : count - count % 3;
        }
        material->first_index = next_index;
        material->index_count = count;
        next_index += count;
    }
}

static void mend_bones(Job *job, odori_model *model) {
    int32_t count = model->bone_count;
    for (int32_t i = 0; i < count; i++) {
        odori_bone *bone = &model->bones[i];
        Place place = {job, "bones", i, bone->name};
        mend_optional(place, "parent", &bone->parent, count);
        mend_optional(place, "tail", &bone->tail_bone, count);
        mend_optional(place, "append source", &bone->append_source, count);
        mend_optional(place, "IK effector", &bone->ik.effector, count);
        for (int32_t link = 0; link < bone->ik.link_count; link++) {
            mend_optional(place, "IK link", &bone->ik.links[link].bone, count);
        }
    }
}

static void mend_morphs(Job *job, odori_model *model) {
    for (int32_t i = 0; i < model->morph_count; i++) {
        odori_morph *morph = &model->morphs[i];
        Place place = {job, "morphs", i, morph->name};
        OffsetLayout layout = odori_offset_layout(model, model->index_widths, morph->type);
        if (morph->type != ODORI_MORPH_MATERIAL) {
            morph->offset_count =
                keep_in_range(place, layout.target, morph->offsets.any, morph->offset_count,
                              layout.size, 0, layout.target_count);
            continue;
        }
        // A bad material cannot become ODORI_NONE, which here means every material.
        int32_t kept = 0;
        for (int32_t k = 0; k < morph->offset_count; k++) {
            int32_t material = morph->offsets.materials[k].material;
            if (material == ODORI_NONE || in_range(material, model->material_count)) {
                morph->offsets.materials[kept++] = morph->offsets.materials[k];
            } else {
                report_index(place, layout.target, material, model->material_count);
            }
        }
        morph->offset_count = kept;
    }
}

static void mend_display_frames(Job *job, odori_model *model) {
    for (int32_t i = 0; i < model->display_frame_count; i++) {
        odori_display_frame *frame = &model->display_frames[i];
        for (int32_t k = 0; k < frame->item_count; k++) {
            odori_display_item *item = &frame->items[k];
            mend_optional((Place){job, "display frames", i, frame->name},
                          item->is_morph ? "morph" : "bone", &item->index,
                          item->is_morph ? model->morph_count : model->bone_count);
        }
    }
}

static void mend_physics(Job *job, odori_model *model) {
    for (int32_t i = 0; i < model->body_count; i++) {
        odori_body *body = &model->bodies[i];
        mend_optional((Place){job, "rigid bodies", i, body->name}, "bone", &body->bone,
                      model->bone_count);
    }
    for (int32_t i = 0; i < model->joint_count; i++) {
        odori_joint *joint = &model->joints[i];
        Place place = {job, "joints", i, joint->name};
        mend_optional(place, "first rigid body", &joint->body_a, model->body_count);
        mend_optional(place, "second rigid body", &joint->body_b, model->body_count);
    }
    for (int32_t i = 0; i < model->soft_body_count; i++) {
        odori_soft_body *soft = &model->soft_bodies[i];
        Place place = {job, "soft bodies", i, soft->name};
        mend_optional(place, "material", &soft->material, model->material_count);
        soft->anchor_count = keep_in_range(
            place, "anchor's vertex", soft->anchors, soft->anchor_count, sizeof *soft->anchors,
            offsetof(odori_soft_anchor, vertex), model->vertex_count);
        for (int32_t k = 0; k < soft->anchor_count; k++) {
            mend_optional(place, "anchor's rigid body", &soft->anchors[k].body, model->body_count);
        }
        soft->pin_count = keep_in_range(place, "pinned vertex", soft->pins, soft->pin_count,
                                        sizeof *soft->pins, 0, model->vertex_count);
    }
}

void odori_repair_model(Arena *scratch, odori_model *model) {
    Job *job = scratch->job;
    mend_vertices(job, model);
    mend_faces(job, model);
    mend_materials(job, model);
    mend_bones(job, model);
    mend_morphs(job, model);
    mend_display_frames(job, model);
    mend_physics(job, model);
    odori_cut_cycles(scratch, model);
}
