// Matches a motion's tracks to a model's bones and morphs.
#include "base/name_table.h"
#include "base/text.h"
#include "base/vector.h"
#include "format/vmd_layout.h"

#include <odori/binding.h>

static int32_t target_count(const odori_model *model, odori_track_kind kind) {
    return kind == ODORI_TRACK_MORPH ? model->morph_count : model->bone_count;
}

// NULL for a bone that cannot take a track of this kind.
static const char *target_name(const odori_model *model, odori_track_kind kind, int32_t index) {
    if (kind == ODORI_TRACK_MORPH) {
        return model->morphs[index].name;
    }
    const odori_bone *bone = &model->bones[index];
    return kind == ODORI_TRACK_BONE || bone->flags & ODORI_BONE_IK ? bone->name : NULL;
}

// The model's names, in each form that a track's name may take.
typedef struct Targets {
    size_t field_size;
    NameTable whole;
    NameTable fields; // the CP932 bytes that MMD would put in a VMD
    NameTable starts; // of names too long for a field: the characters that fit, in any code page
} Targets;

static void add_target(Arena *scratch, Targets *targets, const char *name, int32_t index) {
    odori_name_add(&targets->whole, name, strlen(name), index);
    char *field = NEW(scratch, char, targets->field_size);
    if (field) {
        size_t length = odori_utf8_to_cp932(name, field, targets->field_size, NULL);
        odori_name_add(&targets->fields, field, length, index);
    }
    size_t fitting = odori_length_that_fits(name, targets->field_size);
    if (name[fitting]) {
        odori_name_add(&targets->starts, name, fitting, index);
    }
}

static int32_t find_by_whole_name(const Targets *targets, const odori_track *track) {
    return odori_ends_in_half_character(track, targets->field_size)
               ? ODORI_NONE
               : odori_name_find(&targets->whole, track->name, strlen(track->name));
}

static int32_t find_by_field(const Targets *targets, const odori_track *track) {
    char field[VMD_IK_NAME_SIZE];
    bool exact = true;
    size_t length = odori_utf8_to_cp932(track->name, field, targets->field_size, &exact);
    const char *stored = track->stored_name;
    if (!stored) { // a whole name, in which MMD may still have written '?'
        return exact && length < targets->field_size
                   ? odori_name_find(&targets->fields, field, length)
                   : ODORI_NONE;
    }
    if (strncmp(stored, field, length) == 0) { // CP932, where even half a character is compared
        return odori_name_find(&targets->fields, stored, strlen(stored));
    }
    return strlen(stored) == targets->field_size
               ? odori_name_find(&targets->starts, track->name, strlen(track->name))
               : ODORI_NONE;
}

static bool moves_anything(odori_track_kind kind, const odori_track *track) {
    for (int32_t i = 0; i < track->key_count; i++) {
        if (kind == ODORI_TRACK_BONE ? !vec3_is_zero(track->keys.bone[i].translation) ||
                                           !vec3_is_zero(quat_vector(track->keys.bone[i].rotation))
            : kind == ODORI_TRACK_MORPH ? track->keys.morph[i].weight != 0
                                        : !track->keys.ik[i].on) {
            return true;
        }
    }
    return false;
}

// Returns the track of each target, and adds to `*matched_count`.
static const odori_track **match(odori_binding *binding, odori_track_kind kind,
                                 const odori_tracks *tracks, int32_t *matched_count) {
    Arena *arena = odori_object_arena(binding);
    Arena scratch = odori_arena(arena->job);
    const odori_model *model = binding->model;
    int32_t count = target_count(model, kind);
    const odori_track **bound = NEW(arena, const odori_track *, count);
    bool *placed = NEW(&scratch, bool, tracks->count);
    NameTable empty = {.arena = &scratch};
    Targets targets = {kind == ODORI_TRACK_IK ? VMD_IK_NAME_SIZE : VMD_NAME_SIZE, empty, empty,
                       empty};
    for (int32_t i = 0; i < count && tracks->count > 0; i++) {
        const char *name = target_name(model, kind, i);
        if (name) {
            add_target(&scratch, &targets, name, i);
        }
    }
    // Whole names go first, so that a cut one never takes their place.
    for (int pass = 0; pass < 2 && !arena->job->failed; pass++) {
        for (int32_t i = 0; i < tracks->count; i++) {
            const odori_track *track = &tracks->items[i];
            if (placed[i]) {
                continue;
            }
            int32_t index = (pass == 0 ? find_by_whole_name : find_by_field)(&targets, track);
            if (index != ODORI_NONE && !bound[index]) {
                bound[index] = track;
                placed[i] = true;
                ++*matched_count;
            } else if (pass == 1 && index == ODORI_NONE && moves_anything(kind, track)) {
                binding->unmatched[binding->unmatched_count++] = (odori_unmatched){kind, track};
            }
        }
    }
    odori_arena_release(&scratch);
    return bound;
}

// Motion capture often keys the legs alone. IK then pins the feet, in MMD as here.
static void warn_if_ik_overrides_keys(Job *job, const odori_binding *binding) {
    const odori_model *model = binding->model;
    for (int32_t i = 0; i < model->bone_count; i++) {
        const odori_bone *bone = &model->bones[i];
        if (bone->ik.link_count < 2 || binding->bone_tracks[i] || binding->ik_tracks[i] ||
            !(bone->flags & ODORI_BONE_MOVABLE)) {
            continue;
        }
        int32_t link = bone->ik.links[0].bone;
        const odori_track *track = link == ODORI_NONE ? NULL : binding->bone_tracks[link];
        if (track && moves_anything(ODORI_TRACK_BONE, track)) {
            odori_warn(job, ODORI_WARNING_IK_OVERRIDES_KEYS,
                       "\"%.60s\" has keys, but IK bone \"%.60s\" has none and is on, so it "
                       "overrides them",
                       track->name, bone->name);
        }
    }
}

static void bind_tracks(Job *job, odori_binding *binding) {
    const odori_motion *motion = binding->motion;
    binding->unmatched = NEW(odori_object_arena(binding), odori_unmatched,
                             motion->bones.count + motion->morphs.count + motion->iks.count);
    int32_t matched = 0;
    int32_t switches = 0;
    binding->bone_tracks = match(binding, ODORI_TRACK_BONE, &motion->bones, &matched);
    binding->morph_tracks = match(binding, ODORI_TRACK_MORPH, &motion->morphs, &matched);
    binding->ik_tracks = match(binding, ODORI_TRACK_IK, &motion->iks, &switches);
    if (job->failed) {
        return;
    }
    if (matched == 0 && motion->bones.count + motion->morphs.count > 0) {
        const odori_tracks *tracks = motion->bones.count > 0 ? &motion->bones : &motion->morphs;
        odori_fail(job, ODORI_ERROR_MISMATCH,
                   "none of the motion's %d bones and morphs, such as \"%.60s\", is in the model "
                   "\"%.60s\". If that name looks garbled, the motion was saved in another code "
                   "page: try --encoding gbk (or big5, cp949)",
                   motion->bones.count + motion->morphs.count, tracks->items[0].name,
                   binding->model->name);
    }
    static const char *const kinds[] = {"bone", "morph", "IK bone"};
    for (int32_t i = 0; i < binding->unmatched_count; i++) {
        odori_warn(job, ODORI_WARNING_UNMATCHED_TRACK, "the model has no %s \"%.60s\"",
                   kinds[binding->unmatched[i].kind], binding->unmatched[i].track->name);
    }
    warn_if_ik_overrides_keys(job, binding);
}

odori_binding *odori_bind(const odori_model *model, const odori_motion *motion,
                          const odori_load_options *options, odori_error *error) {
    Job job;
    odori_job_begin(&job, options ? options->host : NULL, options ? options->name : NULL);
    if (!model || !motion) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a binding needs a model and a motion");
    }
    odori_binding *binding = odori_object_new(&job, sizeof *binding);
    if (binding && model && motion) {
        *binding = (odori_binding){.model = model, .motion = motion};
        bind_tracks(&job, binding);
    }
    return odori_object_finish(&job, binding, error);
}

void odori_binding_free(odori_binding *binding) {
    odori_object_free(binding);
}

enum { MAX_SPELLING = 32 };

typedef struct Spelling {
    int length;
    uint32_t characters[MAX_SPELLING];
} Spelling;

// Folds the differences that people overlook: width, case, and the two kinds of kana.
static Spelling spell(const char *name) {
    Spelling spelling = {0};
    for (const char *end = name + strlen(name); name < end && spelling.length < MAX_SPELLING;) {
        uint32_t c = odori_utf8_next(&name, end);
        c = c >= 0xFF01 && c <= 0xFF5E ? c - 0xFF01 + '!' : c;
        c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
        c = c >= 0x30A1 && c <= 0x30F6 ? c - 0x60 : c;
        spelling.characters[spelling.length++] = c;
    }
    return spelling;
}

static int edit_distance(const Spelling *a, const Spelling *b) {
    int row[MAX_SPELLING + 1];
    for (int j = 0; j <= MAX_SPELLING; j++) {
        row[j] = j;
    }
    for (int i = 0; i < a->length; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < b->length; j++) {
            int replaced = diagonal + (a->characters[i] != b->characters[j]);
            diagonal = row[j + 1];
            row[j + 1] = min_int(replaced, min_int(row[j], row[j + 1]) + 1);
        }
    }
    return row[b->length];
}

const char *odori_nearest_name(const odori_model *model, odori_unmatched unmatched) {
    Spelling wanted = spell(unmatched.track->name);
    int least = wanted.length / 2 + 1;
    const char *nearest = NULL;
    for (int32_t i = 0; i < target_count(model, unmatched.kind); i++) {
        const char *name = target_name(model, unmatched.kind, i);
        Spelling spelling = spell(name ? name : "");
        int distance = spelling.length > 0 ? edit_distance(&wanted, &spelling) : least;
        if (distance < least) {
            least = distance;
            nearest = name;
        }
    }
    return nearest;
}
