// Readings for a build without MeCab and ICU: kana are spelled out, and whatever else the glossary
// lacks is named by its code point.
#include "import/readings.h"

#include "base/text.h"
#include "import/names_script.h"

#include <stdio.h>
#include <string.h>

enum {
    FIRST_KATAKANA = 0x30A1,
    SMALL_TSU = 0x30C3,
    TO_KATAKANA = 0x60,
    VOICED_MARK = 0x3099,
    HALF_VOICED_MARK = 0x309A,
};

static const char syllables[][4] = {
    "a",  "a",  "i",   "i",  "u",  "u",   "e",  "e",   "o",  "o",  "ka", "ga", "ki", "gi", "ku",
    "gu", "ke", "ge",  "ko", "go", "sa",  "za", "shi", "ji", "su", "zu", "se", "ze", "so", "zo",
    "ta", "da", "chi", "ji", "",   "tsu", "zu", "te",  "de", "to", "do", "na", "ni", "nu", "ne",
    "no", "ha", "ba",  "pa", "hi", "bi",  "pi", "fu",  "bu", "pu", "he", "be", "pe", "ho", "bo",
    "po", "ma", "mi",  "mu", "me", "mo",  "ya", "ya",  "yu", "yu", "yo", "yo", "ra", "ri", "ru",
    "re", "ro", "wa",  "wa", "wi", "we",  "wo", "n",   "vu", "ka", "ke", "va", "vi", "ve", "vo"};

struct Readings {
    Arena *arena;
};

Readings *odori_readings_open(Arena *arena) {
    return COPY(arena, Readings, &(Readings){arena}, 1);
}

void odori_readings_close(Readings *readings) {
    (void)readings;
}

static bool is_one_of(uint32_t c, const char *set) {
    char text[5] = "";
    return c != BAD_CHARACTER && odori_utf8_put(c, text) > 0 && strstr(set, text);
}

static uint32_t to_katakana(uint32_t c) {
    return c >= 0x3041 && c <= 0x3096 ? c + TO_KATAKANA : c;
}

uint32_t odori_join_mark(uint32_t letter, uint32_t mark) {
    if (mark != VOICED_MARK && mark != HALF_VOICED_MARK) {
        return 0;
    }
    uint32_t kana = to_katakana(letter);
    if (is_one_of(kana, "ハヒフヘホ")) {
        return letter + (mark == VOICED_MARK ? 1 : 2);
    }
    if (mark == VOICED_MARK && is_one_of(kana, "カキクケコサシスセソタチツテト")) {
        return letter + 1;
    }
    return mark == VOICED_MARK && kana == U'ウ' ? letter + (U'ヴ' - U'ウ') : 0;
}

// Latin, Greek and Cyrillic, as far as their capitals stand in one row.
uint32_t odori_fold_case(uint32_t character) {
    static const uint32_t rows[][3] = {
        {'A', 'Z', 'a'},    {U'À', U'Ö', U'à'}, {U'Ø', U'Þ', U'ø'},    {U'Α', U'Ω', U'α'},
        {U'Ѐ', U'Џ', U'ѐ'}, {U'А', U'Я', U'а'}, {U'Ａ', U'Ｚ', U'ａ'},
    };
    for (int i = 0; i < COUNT_OF(rows); i++) {
        if (character >= rows[i][0] && character <= rows[i][1]) {
            return character - rows[i][0] + rows[i][2];
        }
    }
    return character;
}

static uint32_t to_ordinary_width(uint32_t c) {
    static const uint32_t from_half_width[] =
        U"。「」、・ヲァィゥェォャュョッーアイウエオカキクケコサシスセソタ"
        U"チツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン\u3099\u309A";
    if (c >= U'｡' && c <= U'ﾟ') {
        return from_half_width[c - U'｡'];
    }
    if (c >= U'！' && c <= U'～') {
        return c - U'！' + '!';
    }
    return c == 0x3000 ? ' ' : c == BAD_CHARACTER ? '?' : c;
}

const char *odori_normalize(Readings *readings, const char *text) {
    char out[4 * MAX_NAME_CHARACTERS + 1];
    size_t length = 0;
    size_t last_start = 0;
    uint32_t last = ' ';
    const char *end = text + strlen(text);
    for (int i = 0; i < MAX_NAME_CHARACTERS && text < end; i++) {
        uint32_t c = to_ordinary_width(odori_utf8_next(&text, end));
        uint32_t joined = odori_join_mark(last, c);
        last = joined ? joined : c;
        last_start = joined ? last_start : length;
        length = last_start + odori_utf8_put(last, out + last_start);
    }
    out[length] = '\0';
    return COPY(readings->arena, char, out, length + 1);
}

// NOLINTNEXTLINE(readability-non-const-parameter): with a dictionary it is written to
void odori_find_japanese_words(Readings *readings, const char *text, bool *joined) {
    (void)readings, (void)text, (void)joined;
}

// Appends one kana to `out`. A small one takes the place of the vowel before it.
static size_t put_kana(char *out, size_t length, uint32_t kana, uint32_t previous) {
    const char *syllable = syllables[kana - FIRST_KATAKANA];
    if (previous == SMALL_TSU && syllable[0] && !strchr("aiueo", syllable[0])) {
        out[length++] = (char)(syllable[0] == 'c' ? 't' : syllable[0]);
    } else if (length > 0 && is_one_of(previous, "ウ") && is_one_of(kana, "ァィェォ")) {
        out[length - 1] = 'w';
    } else if (length > 1 && is_one_of(kana, "ァィゥェォャュョ") &&
               is_one_of(previous, "キギシジチヂツテデトドニヒビピフミリヴ")) {
        length--;
        syllable += syllable[0] == 'y' && is_one_of(previous, "シジチヂ");
    }
    return length + (size_t)snprintf(out + length, sizeof *syllables, "%s", syllable);
}

const char *odori_romanize(Readings *readings, const char *text, size_t size, bool chinese) {
    (void)chinese;
    enum { ENOUGH = 128 };
    char out[2 * ENOUGH];
    size_t length = 0;
    uint32_t previous = ' ';
    for (const char *end = text + size; text < end && length < ENOUGH;) {
        uint32_t c = to_katakana(odori_utf8_next(&text, end));
        if (c >= FIRST_KATAKANA && c < FIRST_KATAKANA + COUNT_OF(syllables)) {
            length = put_kana(out, length, c, previous);
        } else if (is_letter(c) || is_digit(c) || c == ' ') {
            out[length++] = (char)c;
        } else if (c < 0x80 || is_one_of(c, "、。・「」『』【】〈〉《》〜")) {
            out[length++] = '_';
        } else if (c != U'ー') {
            length += (size_t)snprintf(out + length, sizeof out - length, " u%04X ", (unsigned)c);
        }
        previous = c;
    }
    out[length] = '\0';
    return COPY(readings->arena, char, out, length + 1);
}
