#include "import/readings.h"

#include "base/text.h"
#include "import/names_script.h"

#include <mecab.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

#include <stdio.h>
#include <string.h>

// Tried before MeCab's default, which may be in another encoding or give other readings.
#ifndef ODORI_MECAB_DICTIONARY
#define ODORI_MECAB_DICTIONARY "/var/lib/mecab/dic/ipadic-utf8"
#endif

typedef enum Rules { RULES_KANA, RULES_PINYIN, RULES_ANY_SCRIPT, RULES_ASCII, RULES_COUNT } Rules;

struct Readings {
    Arena *arena;
    bool tried_mecab;
    mecab_t *mecab; // NULL if there is no dictionary
    bool tried_rules[RULES_COUNT];
    UTransliterator *rules[RULES_COUNT];
};

// NFKC makes at most 18 characters of one.
enum { CAPACITY = 18 * MAX_NAME_CHARACTERS };

typedef struct Utf16 {
    int32_t length;
    UChar units[CAPACITY];
} Utf16;

Readings *odori_readings_open(Arena *arena) {
    Readings *readings = NEW(arena, Readings, 1);
    if (readings) {
        readings->arena = arena;
    }
    return readings;
}

void odori_readings_close(Readings *readings) {
    for (int i = 0; readings && i < RULES_COUNT; i++) {
        utrans_close(readings->rules[i]);
    }
    if (readings && readings->mecab) {
        mecab_destroy(readings->mecab);
    }
}

// Any other failure only leaves a text as it was, to be spelled by its code points.
static bool succeeded(const Readings *readings, UErrorCode status) {
    if (status == U_MEMORY_ALLOCATION_ERROR) {
        odori_fail(readings->arena->job, ODORI_ERROR_MEMORY, "out of memory (in ICU)");
    }
    return U_SUCCESS(status);
}

static void append_utf8(Utf16 *out, const char *text, size_t size) {
    const char *end = text + size;
    for (int i = 0; i < MAX_NAME_CHARACTERS && text < end && out->length + 2 <= CAPACITY; i++) {
        uint32_t c = odori_utf8_next(&text, end);
        c = c == BAD_CHARACTER ? '?' : c;
        U16_APPEND_UNSAFE(out->units, out->length, c);
    }
}

static uint32_t next_character(const Utf16 *text, int32_t *at) {
    UChar unit = text->units[(*at)++];
    return U16_IS_LEAD(unit) ? (uint32_t)U16_GET_SUPPLEMENTARY(unit, text->units[(*at)++]) : unit;
}

static bool has_script(const Utf16 *text, Script script) {
    for (int32_t at = 0; at < text->length;) {
        if (script_of(next_character(text, &at)) == script) {
            return true;
        }
    }
    return false;
}

static bool has_foreign_letter(const Utf16 *text) {
    for (int32_t at = 0; at < text->length;) {
        uint32_t c = next_character(text, &at);
        if (script_of(c) == SCRIPT_OTHER && u_isalpha((UChar32)c)) {
            return true;
        }
    }
    return false;
}

static void normalize(const Readings *readings, const UNormalizer2 *(*get_form)(UErrorCode *),
                      Utf16 *text) {
    Utf16 result;
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *form = get_form(&status);
    result.length =
        unorm2_normalize(form, text->units, text->length, result.units, CAPACITY, &status);
    if (succeeded(readings, status)) {
        text->length = result.length;
        u_memcpy(text->units, result.units, result.length);
    }
}

const char *odori_normalize(Readings *readings, const char *text) {
    Utf16 wide;
    wide.length = 0;
    append_utf8(&wide, text, strlen(text));
    normalize(readings, unorm2_getNFKCInstance, &wide);
    int32_t capacity = 3 * wide.length + 1;
    char *result = NEW(readings->arena, char, capacity);
    if (result) {
        UErrorCode status = U_ZERO_ERROR;
        u_strToUTF8(result, capacity, NULL, wide.units, wide.length, &status);
    }
    return result;
}

static mecab_t *keep_if_utf8(mecab_t *mecab) {
    const char *charset = mecab ? mecab_dictionary_info(mecab)->charset : NULL;
    if (charset && !(to_lower(charset[0]) == 'u' && strchr(charset, '8'))) {
        mecab_destroy(mecab);
        return NULL;
    }
    return mecab;
}

// The first of the text's words, or NULL without a dictionary.
static const mecab_node_t *parse(Readings *readings, const char *text, size_t size) {
    if (!readings->tried_mecab) {
        readings->tried_mecab = true;
        char *arguments[] = {"odori", "-r", "/dev/null", "-d", ODORI_MECAB_DICTIONARY};
        readings->mecab = keep_if_utf8(mecab_new(COUNT_OF(arguments), arguments));
        readings->mecab = readings->mecab ? readings->mecab : keep_if_utf8(mecab_new(1, arguments));
    }
    const mecab_node_t *start =
        readings->mecab ? mecab_sparse_tonode2(readings->mecab, text, size) : NULL;
    return start ? start->next : NULL;
}

// In the IPA dictionary, the eighth of a word's features is its reading in katakana.
static const char *reading_of(const mecab_node_t *word) {
    const char *feature = word->feature;
    for (int i = 0; i < 7 && feature; i++) {
        feature = strchr(feature, ',');
        feature = feature ? feature + 1 : NULL;
    }
    const char *at = feature;
    return at && *at && is_kana(script_of(odori_utf8_next(&at, at + strlen(at)))) ? feature : NULL;
}

void odori_find_japanese_words(Readings *readings, const char *text, bool *joined) {
    for (const mecab_node_t *word = parse(readings, text, strlen(text)); word; word = word->next) {
        if (word->length > 0 && reading_of(word)) {
            memset(joined + (word->surface - text) + 1, true, word->length - 1U);
        }
    }
}

static void read_kanji(Readings *readings, const char *text, size_t size, Utf16 *out) {
    const mecab_node_t *word = parse(readings, text, size);
    out->length = word ? 0 : out->length;
    for (; word; word = word->next) {
        const char *reading = reading_of(word);
        append_utf8(out, reading ? reading : word->surface,
                    reading ? strcspn(reading, ",") : word->length);
    }
}

static void transliterate(Readings *readings, Rules rules, Utf16 *text) {
    static const UChar *const ids[RULES_COUNT] = {u"Katakana-Latin", u"Han-Latin", u"Any-Latin",
                                                  u"Latin-ASCII"};
    UErrorCode status = U_ZERO_ERROR;
    if (!readings->tried_rules[rules]) {
        readings->tried_rules[rules] = true;
        readings->rules[rules] =
            utrans_openU(ids[rules], -1, UTRANS_FORWARD, NULL, 0, NULL, &status);
    }
    Utf16 result = *text;
    int32_t limit = result.length;
    utrans_transUChars(readings->rules[rules], result.units, &result.length, CAPACITY, 0, &limit,
                       &status);
    if (succeeded(readings, status)) {
        *text = result;
    }
}

// Makes all kana katakana, so that one set of rules serves. A small tsu that doubles no consonant
// is silent, but ICU would spell it out.
static void unify_kana(Utf16 *text) {
    enum { TO_KATAKANA = 0x60, SMALL_TSU = 0x30C3 };
    for (int32_t i = 0; i < text->length; i++) {
        UChar c = text->units[i];
        bool has_twin = (c >= 0x3041 && c <= 0x3096) || c == 0x309D || c == 0x309E;
        text->units[i] = (UChar)(has_twin ? c + TO_KATAKANA : c);
    }
    while (text->length > 1 && text->units[text->length - 1] == SMALL_TSU) {
        text->length--;
    }
}

// Writes a symbol's Unicode name, or else the code point. Returns the length.
static size_t describe(uint32_t c, char *out, size_t capacity) {
    UErrorCode status = U_ZERO_ERROR;
    char name[96] = "";
    if (U_GET_GC_MASK((UChar32)c) & U_GC_S_MASK) {
        u_charName((UChar32)c, U_UNICODE_CHAR_NAME, name, sizeof name - 1, &status);
    }
    for (char *at = name; *at; at++) {
        *at = (char)(is_letter_or_digit(*at) ? to_lower(*at) : ' ');
    }
    return (size_t)(*name ? snprintf(out, capacity, " %s ", name)
                          : snprintf(out, capacity, " u%04X ", (unsigned)c));
}

// Accents and ICU's marks for small kana and syllable ends are dropped.
static const char *spell_in_ascii(Arena *arena, const Utf16 *text) {
    enum { ENOUGH = 128 };
    char out[2 * ENOUGH];
    size_t length = 0;
    for (int32_t at = 0; at < text->length && length < ENOUGH;) {
        uint32_t c = next_character(text, &at);
        uint32_t category = U_GET_GC_MASK((UChar32)c);
        if (is_letter(c) || is_digit(c) || c == ' ') {
            out[length++] = (char)c;
        } else if (category & (U_GC_P_MASK | U_GC_Z_MASK) && c != '\'') {
            out[length++] = '_';
        } else if (c >= 0x80 && !(category & (U_GC_M_MASK | U_GC_LM_MASK | U_GC_CF_MASK))) {
            length += describe(c, out + length, sizeof out - length);
        }
    }
    out[length] = '\0';
    return COPY(arena, char, out, length + 1);
}

const char *odori_romanize(Readings *readings, const char *text, size_t size, bool chinese) {
    Utf16 wide = {0};
    append_utf8(&wide, text, size);
    if (!chinese && has_script(&wide, SCRIPT_HAN)) {
        read_kanji(readings, text, size, &wide);
    }
    unify_kana(&wide);
    if (has_script(&wide, SCRIPT_KATAKANA)) {
        transliterate(readings, RULES_KANA, &wide);
    }
    if (has_script(&wide, SCRIPT_HAN)) {
        transliterate(readings, RULES_PINYIN, &wide);
    }
    // Taking accents off their letters first spares most names the last two sets of rules.
    for (Rules rules = RULES_ANY_SCRIPT; rules <= RULES_ASCII; rules++) {
        normalize(readings, unorm2_getNFDInstance, &wide);
        if (has_foreign_letter(&wide)) {
            normalize(readings, unorm2_getNFCInstance, &wide);
            transliterate(readings, rules, &wide);
        }
    }
    return spell_in_ascii(readings->arena, &wide);
}

uint32_t odori_join_mark(uint32_t letter, uint32_t mark) {
    UErrorCode status = U_ZERO_ERROR;
    const UNormalizer2 *composer = unorm2_getNFCInstance(&status);
    UChar32 joined = composer ? unorm2_composePair(composer, (UChar32)letter, (UChar32)mark) : 0;
    return joined < 0 ? 0 : (uint32_t)joined;
}

uint32_t odori_fold_case(uint32_t character) {
    return (uint32_t)u_foldCase((UChar32)character, U_FOLD_CASE_DEFAULT);
}
