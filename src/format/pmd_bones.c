#include "format/pmd_bones.h"

#include "base/vector.h"

#include <odori/limits.h>

typedef enum BoneType {
    TYPE_MOVABLE = 1,
    TYPE_IK = 2,
    TYPE_FOLLOWS_ROTATION = 5,
    TYPE_EFFECTOR = 6,
    TYPE_TIP = 7,
    TYPE_TWIST = 8,
    TYPE_SHARES_ROTATION = 9,
} BoneType;

static void read_bone(Reader *reader, odori_bone *bone) {
    bone->name = odori_read_legacy_text(reader, 20);
    bone->english_name = "";
    bone->parent = read_signed(reader, 2);
    int32_t tail = read_signed(reader, 2);
    uint8_t type = read_u8(reader);
    int32_t extra = read_signed(reader, 2);
    READ_FLOATS(reader, bone->position);

    bone->tail_bone = tail > 0 && type != TYPE_SHARES_ROTATION ? tail : ODORI_NONE;
    bone->append_source = bone->ik.effector = ODORI_NONE;
    bone->flags = ODORI_BONE_TAIL_IS_BONE | ODORI_BONE_ROTATABLE | ODORI_BONE_OPERABLE;
    if (type != TYPE_EFFECTOR && type != TYPE_TIP && type != TYPE_SHARES_ROTATION) {
        bone->flags |= ODORI_BONE_VISIBLE;
    }
    if (type == TYPE_MOVABLE || type == TYPE_IK) {
        bone->flags |= ODORI_BONE_MOVABLE;
    } else if (type == TYPE_TWIST) {
        bone->flags |= ODORI_BONE_FIXED_AXIS;
    } else if (type == TYPE_FOLLOWS_ROTATION || type == TYPE_SHARES_ROTATION) {
        bone->flags |= ODORI_BONE_APPEND_ROTATION;
        bone->append_source = type == TYPE_FOLLOWS_ROTATION ? extra : tail;
        bone->append_ratio = type == TYPE_FOLLOWS_ROTATION ? 1 : (float)extra / 100;
        bone->layer = type == TYPE_FOLLOWS_ROTATION ? 2 : 0;
    }
}

static bool is_bone(const odori_model *model, int32_t index) {
    return index >= 0 && index < model->bone_count;
}

static void aim_twist_axis(const odori_model *model, odori_bone *bone) {
    if (is_bone(model, bone->tail_bone)) {
        Vec3 to_tail = vec3_sub(model->bones[bone->tail_bone].position, bone->position);
        bone->fixed_axis = vec3_normalize_or(to_tail, (Vec3){0});
    }
}

static odori_ik read_chain(Reader *reader, const odori_model *model) {
    odori_ik ik = {.effector = read_signed(reader, 2)};
    ik.link_count = read_u8(reader);
    ik.loops = read_u16(reader);
    READ_FLOATS(reader, ik.unit_angle);
    ik.unit_angle = 4 * within_reach(ik.unit_angle);
    ik.links = NEW(reader->arena, odori_ik_link, ik.link_count);
    for (int32_t i = 0; ik.links && i < ik.link_count; i++) {
        odori_ik_link *link = &ik.links[i];
        link->bone = read_signed(reader, 2);
        const char *name = is_bone(model, link->bone) ? model->bones[link->bone].name : "";
        if (strcmp(name, "左ひざ") == 0 || strcmp(name, "右ひざ") == 0) {
            link->limited = true;
            link->min.x = -PI;
            link->max.x = -0.5f * PI / 180;
        }
    }
    return ik;
}

static int32_t add_bone_under(Reader *reader, odori_model *model, int32_t parent) {
    model->bones[model->bone_count] =
        (odori_bone){.name = odori_arena_print(reader->arena, "%s+", model->bones[parent].name),
                     .english_name = "",
                     .position = model->bones[parent].position,
                     .parent = parent,
                     .flags = ODORI_BONE_TAIL_IS_BONE | ODORI_BONE_ROTATABLE,
                     .tail_bone = ODORI_NONE,
                     .append_source = ODORI_NONE};
    return model->bone_count++;
}

// PMD solves chains in the list's order and PMX in the bones', so the layer goes up wherever the
// list goes back. Returns the last layer.
static int32_t read_chains(Reader *reader, odori_model *model, const odori_bone *stored) {
    int32_t stored_count = model->bone_count;
    int32_t count = odori_read_section(reader, "IK chains", 2, 11, ODORI_MAX_ITEMS - stored_count);
    model->bones = NEW(reader->arena, odori_bone, stored_count + count);
    if (!model->bones) {
        return 0;
    }
    memcpy(model->bones, stored, (size_t)stored_count * sizeof *stored);
    int32_t layer = 1;
    int32_t previous = ODORI_NONE;
    FOR_EACH_RECORD (reader, count) {
        int32_t owner = read_u16(reader);
        odori_ik ik = read_chain(reader, model);
        if (owner >= stored_count) {
            odori_read_warn(reader, ODORI_WARNING_BAD_INDEX,
                            "its IK bone is number %d, but there are %d", owner, stored_count);
            continue;
        }
        if (model->bones[owner].flags & ODORI_BONE_IK) {
            owner = add_bone_under(reader, model, owner);
        }
        layer += owner < previous;
        previous = owner;
        model->bones[owner].flags |= ODORI_BONE_IK;
        model->bones[owner].layer = layer;
        model->bones[owner].ik = ik;
    }
    return layer;
}

// A bone that follows an IK link must wait for the chains, and no bone comes before its parent.
static void settle_layers(Reader *reader, odori_model *model, int32_t last_ik_layer) {
    bool *is_link = NEW(reader->scratch, bool, model->bone_count);
    for (int32_t i = 0; is_link && i < model->bone_count; i++) {
        const odori_ik *ik = &model->bones[i].ik;
        for (int32_t k = 0; k < ik->link_count; k++) {
            if (is_bone(model, ik->links[k].bone)) {
                is_link[ik->links[k].bone] = true;
            }
        }
    }
    for (int32_t i = 0; is_link && i < model->bone_count; i++) {
        odori_bone *bone = &model->bones[i];
        if (is_bone(model, bone->append_source) && is_link[bone->append_source]) {
            bone->layer = last_ik_layer + 1;
        }
        if (is_bone(model, bone->parent)) {
            bone->layer = max_int(bone->layer, model->bones[bone->parent].layer);
        }
    }
}

int32_t odori_parse_pmd_bones(Reader *reader, odori_model *model) {
    int32_t count = odori_read_section(reader, "bones", 2, 39, ODORI_MAX_ITEMS);
    odori_bone *stored = NEW(reader->scratch, odori_bone, count);
    FOR_EACH_RECORD (reader, count) {
        read_bone(reader, &stored[reader->record]);
    }
    model->bone_count = count;
    settle_layers(reader, model, read_chains(reader, model, stored));
    for (int32_t i = 0; i < count && !reader->job->failed; i++) {
        if (model->bones[i].flags & ODORI_BONE_FIXED_AXIS) {
            aim_twist_axis(model, &model->bones[i]);
        }
    }
    return count;
}
