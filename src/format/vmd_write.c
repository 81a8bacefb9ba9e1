// Records to VMD bytes, laid out as MMD lays them out.
#include "base/name_table.h"
#include "base/text.h"
#include "base/writer.h"
#include "format/key_order.h"
#include "format/vmd_layout.h"

#include <odori/motion.h>

typedef struct NameField {
    char bytes[VMD_IK_NAME_SIZE + 1];
} NameField;

static NameField encode_name(const char *name, const char *stored, size_t size, bool *exact) {
    NameField field = {{0}};
    if (stored) {
        strncpy(field.bytes, stored, size);
    } else if (name) {
        odori_utf8_to_cp932(name, field.bytes, size, exact);
    }
    return field;
}

// Tracks whose names become the same field would mix their keys, so only the first gets one: the
// fields of the others are NULL. Adds up the keys of those that do.
static const NameField **encode_names(Arena *scratch, const odori_tracks *tracks, size_t size,
                                      int32_t *key_count) {
    NameField *fields = NEW(scratch, NameField, tracks->count);
    const NameField **kept = NEW(scratch, const NameField *, tracks->count);
    NameTable seen = {.arena = scratch};
    for (int32_t i = 0; kept && i < tracks->count; i++) {
        const odori_track *track = &tracks->items[i];
        bool exact = true;
        fields[i] = encode_name(track->name, track->stored_name, size, &exact);
        if (odori_name_add(&seen, fields[i].bytes, strlen(fields[i].bytes), i) != i) {
            odori_warn_now(scratch->job, ODORI_WARNING_NOT_EXPORTED,
                           "the keys of \"%.100s\" are left out: in VMD's %zu bytes of CP932 its "
                           "name is the same as an earlier one",
                           track->name, size);
            continue;
        }
        if (!exact) {
            odori_warn(scratch->job, ODORI_WARNING_NOT_EXPORTED,
                       "\"%.100s\" has characters that VMD cannot hold; like MMD, odori writes "
                       "and matches them as '?'",
                       track->name);
        }
        kept[i] = &fields[i];
        *key_count += track->key_count;
    }
    return scratch->job->failed ? NULL : kept;
}

static void write_curves(Writer *out, const odori_bone_key *key, bool threejs) {
    uint8_t row[VMD_CURVE_ROW_SIZE];
    for (int channel = 0; channel < 4; channel++) {
        row[channel] = key->curves[channel].x1;
        row[channel + 4] = key->curves[channel].y1;
        row[channel + 8] = key->curves[channel].x2;
        row[channel + 12] = key->curves[channel].y2;
    }
    uint8_t block[VMD_CURVE_BLOCK_SIZE] = {0};
    for (size_t shift = 0; shift < 4; shift++) {
        memcpy(block + VMD_CURVE_ROW_SIZE * shift, row + shift, sizeof row - shift);
    }
    uint8_t *flag = block + VMD_PHYSICS_SWITCH_AT;
    if (!threejs) {
        memcpy(flag, key->physics_off ? VMD_PHYSICS_OFF : "\0", 2);
    } else if (key->physics_off) {
        odori_warn(out->job, ODORI_WARNING_NOT_EXPORTED,
                   "curves for three.js take the place of the keys' physics switch; play the "
                   "motion with physics off");
    } else if (memcmp(flag, VMD_PHYSICS_OFF, 2) == 0) {
        flag[0]--; // these two handles would read as the switch
    }
    WRITE(out, block);
}

static void write_bone_keys(Writer *out, Arena *scratch, const odori_tracks *tracks, bool threejs) {
    int32_t key_count = 0;
    const NameField **names = encode_names(scratch, tracks, VMD_NAME_SIZE, &key_count);
    WRITE(out, key_count);
    for (int32_t i = 0; names && i < tracks->count; i++) {
        for (int32_t k = 0; names[i] && k < tracks->items[i].key_count; k++) {
            const odori_bone_key *key = &tracks->items[i].keys.bone[k];
            write_bytes(out, names[i], VMD_NAME_SIZE);
            WRITE(out, key->frame);
            WRITE(out, key->translation);
            WRITE(out, key->rotation);
            write_curves(out, key, threejs);
        }
    }
}

static void write_morph_keys(Writer *out, Arena *scratch, const odori_tracks *tracks) {
    int32_t key_count = 0;
    const NameField **names = encode_names(scratch, tracks, VMD_NAME_SIZE, &key_count);
    WRITE(out, key_count);
    for (int32_t i = 0; names && i < tracks->count; i++) {
        for (int32_t k = 0; names[i] && k < tracks->items[i].key_count; k++) {
            write_bytes(out, names[i], VMD_NAME_SIZE);
            WRITE(out, tracks->items[i].keys.morph[k]);
        }
    }
}

static void write_scene_keys(Writer *out, const odori_motion *motion) {
    WRITE(out, motion->camera_key_count);
    for (int32_t i = 0; i < motion->camera_key_count; i++) {
        const odori_camera_key *key = &motion->camera_keys[i];
        WRITE(out, key->frame);
        WRITE(out, key->distance);
        WRITE(out, key->target);
        WRITE(out, key->angles);
        for (int k = 0; k < COUNT_OF(key->curves); k++) {
            const odori_curve *curve = &key->curves[k];
            uint8_t bytes[] = {curve->x1, curve->x2, curve->y1, curve->y2};
            WRITE(out, bytes);
        }
        WRITE(out, key->fov);
        write_integer(out, key->orthographic, 1);
    }
    WRITE(out, motion->light_key_count);
    for (int32_t i = 0; i < motion->light_key_count; i++) {
        WRITE(out, motion->light_keys[i]);
    }
    WRITE(out, motion->shadow_key_count);
    for (int32_t i = 0; i < motion->shadow_key_count; i++) {
        WRITE(out, motion->shadow_keys[i].frame);
        write_integer(out, motion->shadow_keys[i].mode, 1);
        WRITE(out, motion->shadow_keys[i].distance);
    }
}

// One record holds the visibility and all the IK switches of a frame. In the refs, `record` is the
// IK track plus 1, or 0 for visibility, and `offset` is the switch.
static void write_show_keys(Writer *out, Arena *scratch, const odori_motion *motion) {
    int32_t count = motion->visibility_key_count;
    const NameField **names = encode_names(scratch, &motion->iks, VMD_IK_NAME_SIZE, &count);
    KeyRef *refs = NEW_UNSET(scratch, KeyRef, count);
    if (!names || !refs) {
        return;
    }
    KeyRef *next = refs;
    for (int32_t k = 0; k < motion->visibility_key_count; k++) {
        *next++ = (KeyRef){0, motion->visibility_keys[k].frame, 0, motion->visibility_keys[k].on};
    }
    for (int32_t i = 0; i < motion->iks.count; i++) {
        for (int32_t k = 0; names[i] && k < motion->iks.items[i].key_count; k++) {
            const odori_switch_key *key = &motion->iks.items[i].keys.ik[k];
            *next++ = (KeyRef){0, key->frame, (uint32_t)i + 1, key->on};
        }
    }
    refs = odori_sort_keys(scratch, refs, count);
    if (!refs) {
        return;
    }
    int32_t frame_count = 0;
    for (int32_t i = 0; i < count; i++) {
        frame_count += i == 0 || refs[i].frame != refs[i - 1].frame;
    }
    WRITE(out, frame_count);
    uint32_t visible = 1;
    for (int32_t first = 0, end = 0; first < count; first = end) {
        uint32_t frame = refs[first].frame;
        for (; end < count && refs[end].frame == frame; end++) {
            if (refs[end].record == 0) {
                visible = refs[first++].offset;
            }
        }
        WRITE(out, frame);
        write_integer(out, visible, 1);
        write_integer(out, end - first, 4);
        for (int32_t i = first; i < end; i++) {
            write_bytes(out, names[refs[i].record - 1], VMD_IK_NAME_SIZE);
            write_integer(out, refs[i].offset, 1);
        }
    }
}

bool odori_motion_write_vmd(const odori_motion *motion, odori_sink sink,
                            const odori_vmd_options *given, odori_error *error) {
    odori_vmd_options options = OPTIONS_OR_DEFAULT(odori_vmd_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    Arena scratch = odori_arena(&job);
    Writer out;
    odori_writer_begin(&out, &job, sink);

    static const char signature[VMD_SIGNATURE_SIZE] = "Vocaloid Motion Data 0002";
    WRITE(&out, signature);
    NameField name =
        encode_name(motion->model_name, motion->stored_model_name, VMD_MODEL_NAME_SIZE, NULL);
    write_bytes(&out, &name, VMD_MODEL_NAME_SIZE);
    write_bone_keys(&out, &scratch, &motion->bones, options.threejs_curves);
    write_morph_keys(&out, &scratch, &motion->morphs);
    write_scene_keys(&out, motion);
    write_show_keys(&out, &scratch, motion);

    odori_writer_flush(&out);
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
