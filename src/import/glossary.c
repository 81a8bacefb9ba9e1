#include "import/glossary.h"

#include "base/tsv.h"
#include "import/names_script.h"

#include <string.h>

static const uint8_t built_in[] = {
#include "glossary.tsv.inc"
};

enum { ANY_KIND = NAME_KIND_COUNT, WHOLE = NAME_KIND_COUNT };

typedef struct Term {
    const char *english[2][NAME_KIND_COUNT + 1]; // in any place, then for whole names only
} Term;

// What may limit an entry: each kind, then WHOLE.
static const char *const limit_words[] = {"model", "bone",  "morph", "material",
                                          "body",  "joint", "whole"};

const char *odori_name_kind_word(NameKind kind) {
    return limit_words[kind];
}

// Returns a bit for each of `limit_words` in the cells after the second.
static uint32_t read_limits(const Tsv *tsv) {
    uint32_t limits = 0;
    for (int i = 2; i < tsv->cell_count; i++) {
        for (const char *at = tsv->cells[i]; *at; at += strspn(at, " ,")) {
            size_t length = strcspn(at, " ,");
            int word = 0;
            while (word <= WHOLE && (strlen(limit_words[word]) != length ||
                                     memcmp(limit_words[word], at, length) != 0)) {
                word++;
            }
            if (word > WHOLE) {
                odori_tsv_fail(tsv,
                               "\"%.60s\" is not a limit. After the English, write only bone, "
                               "morph, material, body, joint, model or whole",
                               tsv->cells[i]);
            }
            limits |= 1U << word;
            at += length;
        }
    }
    return limits;
}

static void check_english(const Tsv *tsv) {
    const char *at = tsv->cells[1];
    while (is_letter_or_digit(*at) || *at == '_' || *at == ' ') {
        at++;
    }
    if (*at || at == tsv->cells[1]) {
        odori_tsv_fail(tsv,
                       "the second cell, \"%.60s\", must be English in ASCII letters, digits, "
                       "spaces and _",
                       tsv->cells[1]);
    }
}

static Term *find_or_add(Glossary *glossary, const char *text) {
    size_t size = strlen(text);
    int32_t index = odori_name_add(&glossary->index, text, size, glossary->count);
    if (index == glossary->count) {
        glossary->terms = odori_arena_grow(glossary->index.arena, glossary->terms,
                                           glossary->count++, &glossary->capacity, sizeof(Term));
        glossary->longest = size > glossary->longest ? size : glossary->longest;
        return glossary->terms ? memset(&glossary->terms[index], 0, sizeof(Term)) : NULL;
    }
    return index == ODORI_NONE ? NULL : &glossary->terms[index];
}

Glossary odori_glossary_read(Arena *arena, Readings *readings, odori_bytes text, const char *name) {
    Glossary glossary = {.index.arena = arena};
    Tsv tsv = odori_tsv_open(arena, text.data ? text : (odori_bytes){built_in, sizeof built_in},
                             name ? name : "glossary");
    while (odori_tsv_next(&tsv)) {
        check_english(&tsv);
        uint32_t limits = read_limits(&tsv);
        uint32_t kinds = limits & ~(1U << WHOLE);
        const char *normalized = odori_normalize(readings, tsv.cells[0]);
        Term *term = normalized ? find_or_add(&glossary, normalized) : NULL;
        for (int kind = 0; term && kind <= ANY_KIND; kind++) {
            if (kind == ANY_KIND ? kinds == 0 : kinds >> kind & 1) {
                term->english[limits != kinds][kind] = tsv.cells[1];
            }
        }
    }
    return glossary;
}

const char *odori_glossary_find(const Glossary *glossary, const char *text, size_t size,
                                NameKind kind, bool whole) {
    int32_t index =
        size <= glossary->longest ? odori_name_find(&glossary->index, text, size) : ODORI_NONE;
    for (int place = whole; place >= 0 && index != ODORI_NONE; place--) {
        const char *const *english = glossary->terms[index].english[place];
        if (english[kind] || english[ANY_KIND]) {
            return english[kind] ? english[kind] : english[ANY_KIND];
        }
    }
    return NULL;
}
