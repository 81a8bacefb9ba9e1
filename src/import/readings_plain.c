// Readings for a build without MeCab and ICU: kana are spelled out, and whatever else the glossary
// lacks is named by its code point.
#include "import/readings.h"

#include "base/text.h"
#include "import/kana.h"
#include "import/names_script.h"

#include <stdio.h>
#include <string.h>

enum { VOICED_MARK = 0x3099, HALF_VOICED_MARK = 0x309A };

struct Readings {
    Arena *arena;
};

Readings *odori_readings_open(Arena *arena) {
    return COPY(arena, Readings, &(Readings){arena}, 1);
}

void odori_readings_close(Readings *readings) {
    (void)readings;
}

uint32_t odori_join_mark(uint32_t letter, uint32_t mark) {
    if (mark != VOICED_MARK && mark != HALF_VOICED_MARK) {
        return 0;
    }
    uint32_t kana = odori_to_katakana(letter);
    if (odori_is_one_of(kana, U"ハヒフヘホ")) {
        return letter + (mark == VOICED_MARK ? 1 : 2);
    }
    if (mark == VOICED_MARK && odori_is_one_of(kana, U"カキクケコサシスセソタチツテト")) {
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

const char *odori_romanize(Readings *readings, const char *text, size_t size, bool chinese) {
    (void)chinese;
    enum { ENOUGH = 128 };
    char out[2 * ENOUGH];
    size_t length = 0;
    uint32_t previous = ' ';
    for (const char *end = text + size; text < end && length < ENOUGH;) {
        uint32_t c = odori_to_katakana(odori_utf8_next(&text, end));
        if (odori_has_syllable(c)) {
            length = odori_put_kana(out, length, c, previous);
        } else if (is_letter(c) || is_digit(c) || c == ' ') {
            out[length++] = (char)c;
        } else if (c < 0x80 || odori_is_one_of(c, U"、。・「」『』【】〈〉《》〜")) {
            out[length++] = '_';
        } else if (c != LONG_VOWEL_MARK) {
            length += (size_t)snprintf(out + length, sizeof out - length, " u%04X ", (unsigned)c);
        }
        previous = c;
    }
    out[length] = '\0';
    return COPY(readings->arena, char, out, length + 1);
}
