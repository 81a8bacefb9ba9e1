// Gives each of a model's records a name that no other of its kind has.
#include "base/text.h"
#include "import/names_ascii.h"
#include "import/names_script.h"

#include <odori/names.h>

#include <string.h>

// Chinese models keep the Japanese names of the standard bones and morphs, so a few names decide.
enum { CHINESE_NAMES_NEEDED = 3 };

typedef struct OwnNames {
    const char *local, *english;
} OwnNames;

typedef struct Naming {
    const odori_model *model;
    Arena *result, *scratch;
    Romanizer *romanizer; // NULL to keep the model's own names
} Naming;

static int32_t count_of(const odori_model *model, NameKind kind) {
    const int32_t counts[NAME_KIND_COUNT] = {1,
                                             model->bone_count,
                                             model->morph_count,
                                             model->material_count,
                                             model->body_count,
                                             model->joint_count};
    return counts[kind];
}

// Records that the caller made may hold NULL.
#define OWN_NAMES(record)                                                                          \
    ((OwnNames){(record).name ? (record).name : "",                                                \
                (record).english_name ? (record).english_name : ""})

static OwnNames own_names(const odori_model *model, NameKind kind, int32_t index) {
    switch (kind) {
    case NAME_BONE:
        return OWN_NAMES(model->bones[index]);
    case NAME_MORPH:
        return OWN_NAMES(model->morphs[index]);
    case NAME_MATERIAL:
        return OWN_NAMES(model->materials[index]);
    case NAME_BODY:
        return OWN_NAMES(model->bodies[index]);
    case NAME_JOINT:
        return OWN_NAMES(model->joints[index]);
    default:
        return OWN_NAMES(*model);
    }
}

static bool is_chinese_model(const odori_model *model) {
    int32_t found = 0;
    for (NameKind kind = 0; kind < NAME_KIND_COUNT; kind++) {
        for (int32_t i = 0; i < count_of(model, kind) && found < CHINESE_NAMES_NEEDED; i++) {
            found += odori_looks_chinese(own_names(model, kind, i).local);
        }
    }
    return found == CHINESE_NAMES_NEEDED;
}

// What \s matches in JavaScript.
static bool is_space(uint32_t c) {
    return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xA0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
           c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

// Names with the same key clash somewhere: three.js deletes some signs and makes spaces
// underscores, and Unreal ignores case.
static const char *key_of(Arena *arena, const char *name) {
    size_t size = name ? strlen(name) : 0;
    char *key = NEW(arena, char, size + 1);
    char *out = key;
    for (size_t i = 0; key && i < size;) {
        const char *next = name + i;
        if (is_space(odori_utf8_next(&next, name + size))) {
            *out++ = '_';
            i = (size_t)(next - name);
        }
        for (; name + i < next; i++) {
            if (!strchr("[].:/", name[i])) {
                *out++ = to_lower(name[i]);
            }
        }
    }
    return key;
}

// NULL if nothing is left of the name.
static const char *usable(const Naming *naming, const char *name, NameKind kind) {
    name = naming->romanizer ? odori_spell_name(naming->romanizer, name, kind) : name;
    const char *key = key_of(naming->scratch, name);
    return key && key[strspn(key, "_")] ? name : NULL;
}

// The names that the records would have if none clashed.
static const char **list_stems(const Naming *naming, NameKind kind) {
    int32_t count = count_of(naming->model, kind);
    const char **stems = NEW(naming->scratch, const char *, count);
    const char **spelled = NEW(naming->scratch, const char *, count);
    NameTable seen = {.arena = naming->scratch};
    for (int32_t i = 0; i < count && !naming->scratch->job->failed; i++) {
        OwnNames own = own_names(naming->model, kind, i);
        int32_t first = odori_name_add(&seen, own.local, strlen(own.local), i);
        spelled[i] =
            first == i || first == ODORI_NONE ? usable(naming, own.local, kind) : spelled[first];
        stems[i] = spelled[i] ? spelled[i] : usable(naming, own.english, kind);
        if (!stems[i]) {
            const char *word = odori_name_kind_word(kind);
            stems[i] =
                kind == NAME_MODEL ? word : odori_arena_print(naming->scratch, "%s%d", word, i);
        }
    }
    return stems;
}

// Returns the record that holds the name, which is `index` if it was free or memory ran out.
static int32_t claim(NameTable *taken, const char *name, int32_t index) {
    const char *key = key_of(taken->arena, name);
    int32_t holder = key ? odori_name_add(taken, key, strlen(key), index) : index;
    return holder == ODORI_NONE ? index : holder;
}

static const char **name_all(const Naming *naming, NameKind kind) {
    const Job *job = naming->scratch->job;
    int32_t count = count_of(naming->model, kind);
    const char **stems = list_stems(naming, kind);
    const char **names = NEW(naming->result, const char *, count);
    int32_t *holders = NEW(naming->scratch, int32_t, count);
    int32_t *repeats = NEW(naming->scratch, int32_t, count);
    NameTable taken = {.arena = naming->scratch};
    // Every stem is claimed first, so that a numbered name never displaces a record's own.
    for (int32_t i = 0; i < count && !job->failed; i++) {
        holders[i] = claim(&taken, stems[i], i);
    }
    for (int32_t i = 0; i < count && !job->failed; i++) {
        const char *name = stems[i];
        for (int32_t holder = holders[i]; holder != i; holder = claim(&taken, name, i)) {
            name = odori_arena_print(naming->scratch, "%s_%d", stems[i], ++repeats[holders[i]] + 1);
        }
        names[i] = name ? COPY(naming->result, char, name, strlen(name) + 1) : NULL;
    }
    return names;
}

static void fill(odori_names *names, const odori_model *model, const odori_names_options *options) {
    Arena *result = odori_object_arena(names);
    Arena scratch = odori_arena(result->job);
    Romanizer romanizer = {.arena = &scratch};
    Naming naming = {model, result, &scratch, options->original ? NULL : &romanizer};
    if (naming.romanizer) {
        romanizer.readings = odori_readings_open(&scratch);
        romanizer.glossary = odori_glossary_read(&scratch, romanizer.readings, options->glossary,
                                                 options->glossary_name);
        romanizer.chinese = is_chinese_model(model);
    }
    const char **model_names = name_all(&naming, NAME_MODEL);
    names->model = model_names ? model_names[0] : NULL;
    names->bones = name_all(&naming, NAME_BONE);
    names->morphs = name_all(&naming, NAME_MORPH);
    names->materials = name_all(&naming, NAME_MATERIAL);
    names->bodies = name_all(&naming, NAME_BODY);
    names->joints = name_all(&naming, NAME_JOINT);
    odori_readings_close(romanizer.readings);
    odori_arena_release(&scratch);
}

odori_names *odori_names_create(const odori_model *model, const odori_names_options *options,
                                odori_error *error) {
    odori_names_options chosen = OPTIONS_OR_DEFAULT(odori_names_options, options);
    Job job;
    odori_job_begin(&job, chosen.host, NULL);
    odori_names *names = odori_object_new(&job, sizeof *names);
    if (!model) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "names need a model");
    } else if (names) {
        fill(names, model, &chosen);
    }
    return odori_object_finish(&job, names, error);
}

void odori_names_free(odori_names *names) {
    odori_object_free(names);
}
