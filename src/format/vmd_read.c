// VMD bytes to records. Each section is scanned for names and frames, the keys are sorted, and
// only then parsed, straight into their places.
#include "base/name_table.h"
#include "format/key_order.h"
#include "format/parsers.h"
#include "format/vmd_layout.h"

#include <odori/limits.h>

enum {
    OLD_MODEL_NAME_SIZE = 10,
    BONE_KEY_SIZE = 111,
    MORPH_KEY_SIZE = 23,
    CAMERA_KEY_SIZE = 61,
    OLD_CAMERA_KEY_SIZE = 36,
    OLD_CAMERA_FOV = 45,
    LIGHT_KEY_SIZE = 28,
    SHADOW_KEY_SIZE = 9,
    SHOW_KEY_SIZE = 9, // before its IK switches
    IK_SWITCH_SIZE = 21,
};

// Six days. In the optional sections a later frame marks bytes that only look like a key.
#define IMPLAUSIBLE_FRAME (1U << 24)

// Reads a key from just after its frame number.
typedef void ReadKey(Reader *reader, uint32_t frame, void *key);

typedef struct KeyType {
    const char *section;
    size_t stored_size, name_size;
    size_t size;
    ReadKey *read;
} KeyType;

static void read_bone_key(Reader *reader, uint32_t frame, void *out) {
    odori_bone_key *key = memset(out, 0, sizeof *key);
    key->frame = frame;
    READ_FLOATS(reader, key->translation);
    READ_FLOATS(reader, key->rotation);
    const uint8_t *block = read_bytes(reader, VMD_CURVE_BLOCK_SIZE);
    // A curve's handles are every fourth byte of its row. After this, each word holds one of them.
    Wide4 handles = gather4(block, (LaneRecords){.stride = VMD_CURVE_ROW_SIZE});
    FourWords curves = ((FourWords)handles.x & 0xFF) | ((FourWords)handles.y & 0xFF) << 8 |
                       ((FourWords)handles.z & 0xFF) << 16 | (FourWords)handles.w << 24;
    memcpy(key->curves, &curves, sizeof key->curves);
    key->physics_off = memcmp(block + VMD_PHYSICS_SWITCH_AT, VMD_PHYSICS_OFF, 2) == 0;
}

static void read_morph_key(Reader *reader, uint32_t frame, void *out) {
    odori_morph_key *key = out;
    key->frame = frame;
    READ_FLOATS(reader, key->weight);
}

static void read_switch_key(Reader *reader, uint32_t frame, void *out) {
    odori_switch_key *key = memset(out, 0, sizeof *key);
    key->frame = frame;
    key->on = read_u8(reader) != 0;
}

static odori_camera_key *read_camera_view(Reader *reader, uint32_t frame, void *out) {
    odori_camera_key *key = memset(out, 0, sizeof *key);
    key->frame = frame;
    READ_FLOATS(reader, key->distance);
    READ_FLOATS(reader, key->target);
    READ_FLOATS(reader, key->angles);
    return key;
}

static odori_curve read_camera_curve(Reader *reader) {
    const uint8_t *bytes = read_bytes(reader, 4);
    return (odori_curve){.x1 = bytes[0], .x2 = bytes[1], .y1 = bytes[2], .y2 = bytes[3]};
}

static void read_camera_key(Reader *reader, uint32_t frame, void *out) {
    odori_camera_key *key = read_camera_view(reader, frame, out);
    for (int i = 0; i < COUNT_OF(key->curves); i++) {
        key->curves[i] = read_camera_curve(reader);
    }
    key->fov = read_u32(reader);
    key->orthographic = read_u8(reader) != 0;
}

static void read_old_camera_key(Reader *reader, uint32_t frame, void *out) {
    odori_camera_key *key = read_camera_view(reader, frame, out);
    odori_curve shared = read_camera_curve(reader);
    for (int i = 0; i < COUNT_OF(key->curves); i++) {
        key->curves[i] = shared;
    }
    key->fov = OLD_CAMERA_FOV;
}

static void read_light_key(Reader *reader, uint32_t frame, void *out) {
    odori_light_key *key = out;
    key->frame = frame;
    READ_FLOATS(reader, key->color);
    READ_FLOATS(reader, key->direction);
}

static void read_shadow_key(Reader *reader, uint32_t frame, void *out) {
    odori_shadow_key *key = out;
    key->frame = frame;
    key->mode = odori_read_choice(reader, "self-shadow mode", 2);
    READ_FLOATS(reader, key->distance);
}

static const KeyType bone_keys = {"bone keys", BONE_KEY_SIZE, VMD_NAME_SIZE, sizeof(odori_bone_key),
                                  read_bone_key};
static const KeyType morph_keys = {"morph keys", MORPH_KEY_SIZE, VMD_NAME_SIZE,
                                   sizeof(odori_morph_key), read_morph_key};
static const KeyType camera_keys = {"camera keys", CAMERA_KEY_SIZE, 0, sizeof(odori_camera_key),
                                    read_camera_key};
static const KeyType old_camera_keys = {"camera keys", OLD_CAMERA_KEY_SIZE, 0,
                                        sizeof(odori_camera_key), read_old_camera_key};
static const KeyType light_keys = {"light keys", LIGHT_KEY_SIZE, 0, sizeof(odori_light_key),
                                   read_light_key};
static const KeyType shadow_keys = {"self-shadow keys", SHADOW_KEY_SIZE, 0,
                                    sizeof(odori_shadow_key), read_shadow_key};
static const KeyType show_keys = {"show and IK keys", SHOW_KEY_SIZE, 0, sizeof(odori_switch_key),
                                  read_switch_key};

// A name field of VMD_NAME_SIZE, junk and all, as two words that overlap.
typedef struct RecentName {
    uint64_t words[2];
    uint32_t track_after; // 0 while unused
} RecentName;

enum { RECENT_NAME_BITS = 8 };

// The keys of one kind that a scan has found.
typedef struct Scan {
    KeyRef *refs;
    int32_t count;
    NameTable names;
    odori_track *tracks;
    int32_t track_count, track_capacity;
} Scan;

static Scan begin_scan(Reader *reader, size_t most_keys) {
    return (Scan){.refs = NEW_UNSET(reader->scratch, KeyRef, most_keys),
                  .names = {.arena = reader->scratch}};
}

static const char *copy_field(Reader *reader, const uint8_t *field, size_t length) {
    return odori_arena_print(reader->arena, "%.*s", (int)length, (const char *)field);
}

static uint32_t track_named(Reader *reader, Scan *scan, const uint8_t *field, size_t field_size) {
    size_t length = field_length(field, field_size);
    int32_t track = odori_name_add(&scan->names, (const char *)field, length, scan->track_count);
    if (track == scan->track_count) {
        if (track == ODORI_MAX_TRACKS) {
            odori_read_fail(reader, ODORI_ERROR_LIMIT, "there are over %d different names", track);
        }
        scan->tracks = odori_arena_grow(reader->arena, scan->tracks, track, &scan->track_capacity,
                                        sizeof(odori_track));
        if (scan->tracks) {
            scan->tracks[scan->track_count++] =
                (odori_track){.name = odori_decode_legacy(reader, field, length),
                              .stored_name = copy_field(reader, field, length)};
        }
    }
    return (uint32_t)track;
}

static void note_key(const Reader *reader, Scan *scan, uint32_t track, uint32_t frame) {
    scan->refs[scan->count++] =
        (KeyRef){track, frame, (uint32_t)reader->record, (uint32_t)reader->offset};
}

// A track's keys nearly always repeat one field, so most names need not even be measured.
INLINE uint32_t recall_track(Reader *reader, Scan *scan, RecentName *recents) {
    const uint8_t *field = read_bytes(reader, VMD_NAME_SIZE);
    uint64_t words[2];
    memcpy(&words[0], field, 8);
    memcpy(&words[1], field + VMD_NAME_SIZE - 8, 8);
    RecentName *recent =
        &recents[(words[0] + 31 * words[1]) * 0x9E3779B97F4A7C15 >> (64 - RECENT_NAME_BITS)];
    if (!recent->track_after || recent->words[0] != words[0] || recent->words[1] != words[1]) {
        *recent =
            (RecentName){{words[0], words[1]}, track_named(reader, scan, field, VMD_NAME_SIZE) + 1};
    }
    return recent->track_after - 1;
}

static Scan scan_section(Reader *reader, const KeyType *type) {
    int32_t count = odori_read_section(reader, type->section, 4, type->stored_size, INT32_MAX);
    Scan scan = begin_scan(reader, (size_t)count);
    RecentName recents[1 << RECENT_NAME_BITS] = {0};
    FOR_EACH_RECORD (reader, count) {
        uint32_t track = type->name_size > 0 ? recall_track(reader, &scan, recents) : 0;
        note_key(reader, &scan, track, read_u32(reader));
        read_bytes(reader, type->stored_size - type->name_size - 4);
    }
    return scan;
}

// Sorts and parses the keys that a scan found, and hands them out to its tracks, if it has any.
static void *read_keys(Reader *reader, Scan *scan, const KeyType *type, odori_motion *motion) {
    KeyRef *refs = odori_sort_keys(reader->scratch, scan->refs, scan->count);
    scan->count = refs ? odori_drop_overwritten_keys(refs, scan->count) : 0;
    char *keys = odori_arena_take(reader->arena, (size_t)scan->count, type->size);
    size_t section_end = reader->offset;
    for (int32_t i = 0; refs && keys && i < scan->count; i++) {
        void *key = keys + (size_t)i * type->size;
        reader->record = (int32_t)refs[i].record;
        reader->offset = refs[i].offset;
        type->read(reader, refs[i].frame, key);
        motion->last_frame =
            refs[i].frame > motion->last_frame ? refs[i].frame : motion->last_frame;
        if (scan->tracks && scan->tracks[refs[i].track].key_count++ == 0) {
            scan->tracks[refs[i].track].keys.any = key;
        }
    }
    reader->offset = section_end;
    return keys;
}

static odori_tracks read_tracks(Reader *reader, Scan scan, const KeyType *type,
                                odori_motion *motion) {
    read_keys(reader, &scan, type, motion);
    return (odori_tracks){scan.track_count, scan.count, scan.tracks};
}

static void *read_plain_section(Reader *reader, const KeyType *type, odori_motion *motion,
                                int32_t *count) {
    Scan scan = scan_section(reader, type);
    void *keys = read_keys(reader, &scan, type, motion);
    *count = scan.count;
    return keys;
}

static void read_show_section(Reader *reader, odori_motion *motion) {
    int32_t count = odori_read_section(reader, show_keys.section, 4, SHOW_KEY_SIZE, INT32_MAX);
    Scan shows = begin_scan(reader, (size_t)count);
    Scan switches = begin_scan(reader, bytes_left(reader) / IK_SWITCH_SIZE);
    FOR_EACH_RECORD (reader, count) {
        uint32_t frame = read_u32(reader);
        note_key(reader, &shows, 0, frame);
        read_u8(reader);
        int32_t switch_count =
            odori_check_count(reader, read_u32(reader), IK_SWITCH_SIZE, INT32_MAX);
        for (int32_t i = 0; i < switch_count && !reader->job->failed; i++) {
            const uint8_t *field = read_bytes(reader, VMD_IK_NAME_SIZE);
            uint32_t track = track_named(reader, &switches, field, VMD_IK_NAME_SIZE);
            note_key(reader, &switches, track, frame);
            read_u8(reader);
        }
    }
    motion->visibility_keys = read_keys(reader, &shows, &show_keys, motion);
    motion->visibility_key_count = shows.count;
    motion->iks = read_tracks(reader, switches, &show_keys, motion);
}

// Walks an optional section on a copy of the reader, to see whether it is all there.
static bool is_whole(Reader reader, const KeyType *type) {
    if (bytes_left(&reader) < 4) {
        return false;
    }
    for (uint32_t count = read_u32(&reader); count > 0; count--) {
        if (bytes_left(&reader) < type->stored_size || read_u32(&reader) >= IMPLAUSIBLE_FRAME) {
            return false;
        }
        size_t rest = type->stored_size - 4;
        if (type == &show_keys) {
            read_u8(&reader);
            uint32_t switch_count = read_u32(&reader);
            if (switch_count > bytes_left(&reader) / IK_SWITCH_SIZE) {
                return false;
            }
            rest = (size_t)switch_count * IK_SWITCH_SIZE;
        }
        read_bytes(&reader, rest);
    }
    return true;
}

static void skip_junk(Reader *reader, const char *section) {
    reader->section = section;
    reader->record = ODORI_NONE;
    odori_read_warn(reader, ODORI_WARNING_JUNK,
                    "the last %zu bytes are junk, or a section that was cut short",
                    bytes_left(reader));
    reader->offset = reader->size;
}

// Old programs left junk after the last section that they wrote. Once a file has given keys, an
// optional section that does not parse is taken for that. Before then it is the file's whole
// content, and reading it gives the error.
static bool should_read(Reader *reader, const KeyType *type, const odori_motion *motion) {
    bool has_keys = motion->bones.count > 0 || motion->morphs.count > 0 ||
                    motion->camera_key_count > 0 || motion->light_key_count > 0;
    if (bytes_left(reader) > 0 && has_keys && !is_whole(*reader, type)) {
        skip_junk(reader, type->section);
    }
    return bytes_left(reader) > 0 && !reader->job->failed;
}

static void read_optional_sections(Reader *reader, odori_motion *motion, bool is_old) {
    const KeyType *camera = is_old ? &old_camera_keys : &camera_keys;
    if (should_read(reader, camera, motion)) {
        motion->camera_keys = read_plain_section(reader, camera, motion, &motion->camera_key_count);
    }
    if (should_read(reader, &light_keys, motion)) {
        motion->light_keys =
            read_plain_section(reader, &light_keys, motion, &motion->light_key_count);
    }
    if (should_read(reader, &shadow_keys, motion)) {
        motion->shadow_keys =
            read_plain_section(reader, &shadow_keys, motion, &motion->shadow_key_count);
    }
    if (should_read(reader, &show_keys, motion)) {
        read_show_section(reader, motion);
    }
    if (bytes_left(reader) > 0) {
        skip_junk(reader, "after the last section");
    }
}

void odori_parse_vmd(Reader *reader, odori_motion *motion) {
    static const char old_signature[] = "Vocaloid Motion Data file";
    const uint8_t *signature = read_bytes(reader, VMD_SIGNATURE_SIZE);
    bool is_old = memcmp(signature, old_signature, strlen(old_signature)) == 0;
    size_t name_size = is_old ? OLD_MODEL_NAME_SIZE : VMD_MODEL_NAME_SIZE;
    const uint8_t *name = read_bytes(reader, name_size);
    motion->model_name = odori_decode_legacy(reader, name, field_length(name, name_size));
    motion->stored_model_name = copy_field(reader, name, field_length(name, name_size));

    motion->bones = read_tracks(reader, scan_section(reader, &bone_keys), &bone_keys, motion);
    if (bytes_left(reader) > 0) {
        motion->morphs =
            read_tracks(reader, scan_section(reader, &morph_keys), &morph_keys, motion);
    }
    read_optional_sections(reader, motion, is_old);
}
