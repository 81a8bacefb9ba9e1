// The classes of characters that decide how a name is cut into words and read.
#ifndef ODORI_IMPORT_NAMES_SCRIPT_H
#define ODORI_IMPORT_NAMES_SCRIPT_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Script {
    SCRIPT_SIGN, // ASCII, but no letter
    SCRIPT_LATIN,
    SCRIPT_HIRAGANA,
    SCRIPT_KATAKANA,
    SCRIPT_HAN,
    SCRIPT_OTHER,
} Script;

// The tests of <ctype.h> depend on the locale.
static inline bool is_digit(uint32_t c) {
    return c >= '0' && c <= '9';
}

static inline bool is_letter(uint32_t c) {
    return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

static inline bool is_letter_or_digit(char c) {
    return is_letter((uint8_t)c) || is_digit((uint8_t)c);
}

static inline char to_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline char to_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c);
}

static inline Script script_of(uint32_t c) {
    if (c < 0x80) {
        return is_letter(c) ? SCRIPT_LATIN : SCRIPT_SIGN;
    }
    if (c >= 0x3041 && c <= 0x309F) {
        return SCRIPT_HIRAGANA;
    }
    if ((c >= 0x30A1 && c <= 0x30FE && c != 0x30FB) || (c >= 0xFF66 && c <= 0xFF9F)) {
        return SCRIPT_KATAKANA;
    }
    bool is_han = c == 0x3005 || (c >= 0x3400 && c <= 0x4DBF) || (c >= 0x4E00 && c <= 0x9FFF) ||
                  (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x3FFFF);
    return is_han ? SCRIPT_HAN : SCRIPT_OTHER;
}

static inline bool is_kana(Script script) {
    return script == SCRIPT_HIRAGANA || script == SCRIPT_KATAKANA;
}

#endif
