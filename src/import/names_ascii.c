#include "import/names_ascii.h"

#include "base/text.h"
#include "import/names_script.h"

#include <odori/names.h>

#include <string.h>

enum {
    MAX_STEM = ODORI_MAX_NAME_LENGTH - (sizeof "_131072" - 1),
    LONG_VOWEL_MARK = 0x30FC,
    // A run of this many kana is unlikely to turn up by chance inside another word.
    DISTINCT_KANA = 4,
};

// A normalised name, cut into pieces. Arrays are indexed by character.
typedef struct Name {
    const char *text;
    int count;
    bool has_kana;
    size_t offsets[MAX_NAME_CHARACTERS + 1];
    Script scripts[MAX_NAME_CHARACTERS];
    bool found_words;
    bool joined[4 * MAX_NAME_CHARACTERS + 1]; // by byte; see odori_find_japanese_words
    bool chinese;
} Name;

typedef struct Piece {
    int start, end;
    const char *english; // NULL if the glossary has none
} Piece;

typedef struct Stem {
    size_t length;
    char text[MAX_STEM + 1];
} Stem;

bool odori_looks_chinese(const char *name) {
    bool found = false;
    for (const char *end = name + strlen(name); name < end;) {
        const char *start = name;
        Script script = script_of(odori_utf8_next(&name, end));
        if (is_kana(script)) {
            return false;
        }
        if (script == SCRIPT_HAN && !found) {
            char character[5] = "";
            char code[2];
            bool exact = true;
            memcpy(character, start, (size_t)(name - start));
            odori_utf8_to_cp932(character, code, sizeof code, &exact);
            found = !exact;
        }
    }
    return found;
}

static void classify(Romanizer *romanizer, Name *name, const char *text) {
    const char *at = text;
    for (const char *end = text + strlen(text); at < end && name->count < MAX_NAME_CHARACTERS;) {
        uint32_t c = odori_utf8_next(&at, end);
        Script previous = name->count > 0 ? name->scripts[name->count - 1] : SCRIPT_SIGN;
        Script script = c == LONG_VOWEL_MARK && is_kana(previous) ? previous : script_of(c);
        name->has_kana |= is_kana(script);
        name->scripts[name->count++] = script;
        name->offsets[name->count] = (size_t)(at - text);
    }
    name->text = odori_arena_print(romanizer->arena, "%.*s", (int)(at - text), text);
}

static size_t size_of(const Name *name, Piece piece) {
    return name->offsets[piece.end] - name->offsets[piece.start];
}

// A number or punctuation after a name, as in "あ２", leaves it whole.
static Piece longest_match(const Glossary *glossary, const Name *name, int start, NameKind kind) {
    bool whole = start == 0;
    for (Piece piece = {start, name->count, NULL}; piece.end > start; piece.end--) {
        piece.english = odori_glossary_find(glossary, name->text + name->offsets[start],
                                            size_of(name, piece), kind, whole);
        if (piece.english) {
            return piece;
        }
        whole = whole && name->scripts[piece.end - 1] == SCRIPT_SIGN;
    }
    return (Piece){start, start + 1, NULL};
}

// Whether one word could run on from the character before `at`.
static bool runs_on(const Name *name, int at) {
    Script before = name->scripts[at - 1];
    Script after = name->scripts[at];
    return before == after || (before == SCRIPT_HAN && after == SCRIPT_HIRAGANA) ||
           (before == SCRIPT_HIRAGANA && after == SCRIPT_HAN) ||
           (is_kana(before) && is_kana(after));
}

// Whether a match would cut an unknown word in two at `edge`, one of its ends.
static bool cuts_word(Romanizer *romanizer, Name *name, Piece match, int edge) {
    Script before = name->scripts[edge - 1];
    Script after = name->scripts[edge];
    int length = match.end - match.start;
    if (before != SCRIPT_HAN && after != SCRIPT_HAN) {
        return before == after && before != SCRIPT_SIGN &&
               (before == SCRIPT_LATIN || length < DISTINCT_KANA);
    }
    // Kanji run together whether they are one word or several, so the dictionary decides.
    if (name->chinese || length > 1 || !runs_on(name, edge)) {
        return false;
    }
    if (!name->found_words) {
        name->found_words = true;
        odori_find_japanese_words(romanizer->readings, name->text, name->joined);
    }
    return name->joined[name->offsets[edge]];
}

// Giving up one match exposes its neighbour, so this sweeps once in each direction.
static void drop_false_matches(Romanizer *romanizer, Name *name, Piece *pieces, int count) {
    for (int i = 1; i < count; i++) {
        if (pieces[i].english && !pieces[i - 1].english &&
            cuts_word(romanizer, name, pieces[i], pieces[i].start)) {
            pieces[i].english = NULL;
        }
    }
    for (int i = count - 2; i >= 0; i--) {
        if (pieces[i].english && !pieces[i + 1].english &&
            cuts_word(romanizer, name, pieces[i], pieces[i].end)) {
            pieces[i].english = NULL;
        }
    }
}

static void put(Stem *stem, char c) {
    if (stem->length < MAX_STEM) {
        stem->text[stem->length++] = c;
    }
}

// Joins words in camel case. The first goes on from the last unless `starts_word` is set.
static void put_words(Stem *stem, const char *words, size_t size, bool starts_word) {
    for (size_t i = 0; i < size; i++) {
        char c = words[i];
        bool follows_word = stem->length > 0 && stem->text[stem->length - 1] != '_';
        if (stem->length == 0 && is_digit((uint8_t)c)) {
            put(stem, '_');
        }
        if (c != ' ' && (c != '_' || follows_word)) {
            put(stem, (char)(starts_word && follows_word ? to_upper(c) : c));
        }
        starts_word = c == ' ';
    }
}

// The author's own underscores stay. Other punctuation is one underscore between words.
static void put_signs(Stem *stem, const char *text, size_t size, bool ends_name) {
    while (ends_name && size > 0 && text[size - 1] != '_' && !is_digit((uint8_t)text[size - 1])) {
        size--;
    }
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '_') {
            put(stem, '_');
        } else {
            put_words(stem, is_digit((uint8_t)text[i]) ? &text[i] : "_", 1, false);
        }
    }
}

// Whether a piece holds part of a word in an alphabet, such as either half of "café".
static bool is_alphabetic(const Name *name, Piece piece) {
    uint8_t lead = (uint8_t)name->text[name->offsets[piece.start]];
    enum { FIRST_THREE_BYTE_LEAD = 0xE0, LATIN_ADDITIONAL_LEAD = 0xE1 };
    return !piece.english && name->scripts[piece.start] != SCRIPT_SIGN &&
           (lead < FIRST_THREE_BYTE_LEAD || lead == LATIN_ADDITIONAL_LEAD);
}

static void put_piece(Romanizer *romanizer, Stem *stem, const Name *name, Piece piece,
                      bool starts_word) {
    const char *text = name->text + name->offsets[piece.start];
    size_t size = size_of(name, piece);
    Script script = name->scripts[piece.start];
    if (!piece.english && script == SCRIPT_SIGN) {
        put_signs(stem, text, size, piece.end == name->count);
    } else if (!piece.english && script == SCRIPT_LATIN) {
        put_words(stem, text, size, starts_word);
    } else {
        const char *words = piece.english
                                ? piece.english
                                : odori_romanize(romanizer->readings, text, size, name->chinese);
        put_words(stem, words, words ? strlen(words) : 0, starts_word);
    }
}

// Where the name has an ending that makes Godot's importer drop or replace a node, or change a
// material or clip. Godot looks before any final number, and ignores case.
static char *find_godot_suffix(Stem *stem) {
    static const char *const suffixes[] = {
        "_noimp", "_col",     "_colonly", "_convcol",   "_convcolonly", "_occ",
        "_rigid", "_occonly", "_navmesh", "_vehicle",   "_wheel",       "_alpha",
        "_vcol",  "_loop",    "_cycle",   "_loop_mode",
    };
    char lower[MAX_STEM + 1];
    size_t end = 0;
    for (size_t i = 0; i < stem->length; i++) {
        lower[i] = to_lower(stem->text[i]);
        end = is_letter((uint8_t)lower[i]) ? i + 1 : end;
    }
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        size_t length = strlen(suffixes[i]);
        if (length <= end && memcmp(lower + end - length, suffixes[i], length) == 0) {
            return stem->text + end - length;
        }
    }
    return NULL;
}

const char *odori_spell_name(Romanizer *romanizer, const char *original, NameKind kind) {
    Name name = {0};
    const char *normalized = odori_normalize(romanizer->readings, original);
    classify(romanizer, &name, normalized ? normalized : "");
    if (!name.text) {
        return NULL;
    }
    name.chinese = !name.has_kana && (romanizer->chinese || odori_looks_chinese(name.text));

    Piece pieces[MAX_NAME_CHARACTERS];
    int count = 0;
    for (int start = 0; start < name.count; start = pieces[count++].end) {
        pieces[count] = longest_match(&romanizer->glossary, &name, start, kind);
    }
    drop_false_matches(romanizer, &name, pieces, count);

    Stem stem = {0};
    bool in_word = false;
    for (int i = 0; i < count && stem.length < MAX_STEM;) {
        Piece piece = pieces[i++];
        while (!piece.english && i < count && !pieces[i].english && runs_on(&name, piece.end)) {
            piece.end = pieces[i++].end;
        }
        bool after_number = piece.start > 0 && name.scripts[piece.start - 1] == SCRIPT_SIGN;
        bool alphabetic = is_alphabetic(&name, piece);
        put_piece(romanizer, &stem, &name, piece, !(alphabetic && (in_word || after_number)));
        in_word = alphabetic;
    }
    for (char *suffix; (suffix = find_godot_suffix(&stem)); stem.length--) {
        memmove(suffix, suffix + 1, strlen(suffix));
        *suffix = to_upper(*suffix);
    }
    return COPY(romanizer->arena, char, stem.text, stem.length + 1);
}
