#include "import/kana.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_KATAKANA = 0x30A1, TO_KATAKANA = 0x60 };

static const char syllables[][4] = {
    "a",  "a",  "i",   "i",  "u",  "u",   "e",  "e",   "o",  "o",  "ka", "ga", "ki", "gi", "ku",
    "gu", "ke", "ge",  "ko", "go", "sa",  "za", "shi", "ji", "su", "zu", "se", "ze", "so", "zo",
    "ta", "da", "chi", "ji", "",   "tsu", "zu", "te",  "de", "to", "do", "na", "ni", "nu", "ne",
    "no", "ha", "ba",  "pa", "hi", "bi",  "pi", "fu",  "bu", "pu", "he", "be", "pe", "ho", "bo",
    "po", "ma", "mi",  "mu", "me", "mo",  "ya", "ya",  "yu", "yu", "yo", "yo", "ra", "ri", "ru",
    "re", "ro", "wa",  "wa", "wi", "we",  "wo", "n",   "vu", "ka", "ke", "va", "vi", "ve", "vo"};

uint32_t odori_to_katakana(uint32_t c) {
    return c >= U'ぁ' && c <= U'ゖ' ? c + TO_KATAKANA : c;
}

bool odori_is_one_of(uint32_t c, const uint32_t *set) {
    while (*set && *set != c) {
        set++;
    }
    return *set != 0;
}

bool odori_has_syllable(uint32_t c) {
    return c >= FIRST_KATAKANA && c < FIRST_KATAKANA + sizeof syllables / sizeof *syllables;
}

size_t odori_put_kana(char *out, size_t length, uint32_t kana, uint32_t previous) {
    const char *syllable = syllables[kana - FIRST_KATAKANA];
    if (previous == SMALL_TSU && syllable[0] && !strchr("aiueo", syllable[0])) {
        out[length++] = (char)(syllable[0] == 'c' ? 't' : syllable[0]);
    } else if (length > 0 && previous == U'ウ' && odori_is_one_of(kana, U"ァィェォ")) {
        out[length - 1] = 'w';
    } else if (length > 1 && odori_is_one_of(kana, U"ァィゥェォャュョ") &&
               odori_is_one_of(previous, U"キギシジチヂツテデトドニヒビピフミリヴ")) {
        length--;
        syllable += syllable[0] == 'y' && odori_is_one_of(previous, U"シジチヂ");
    }
    return length + (size_t)snprintf(out + length, sizeof *syllables, "%s", syllable);
}
