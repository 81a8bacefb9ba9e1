// Kana in Hepburn's spelling, without long vowels.
#ifndef ODORI_IMPORT_KANA_H
#define ODORI_IMPORT_KANA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SMALL_TSU = 0x30C3, LONG_VOWEL_MARK = 0x30FC };

// Any other character than a hiragana stays as it is.
uint32_t odori_to_katakana(uint32_t c);

// `set` ends with 0.
bool odori_is_one_of(uint32_t c, const uint32_t *set);

// Whether `c` is a katakana that odori_put_kana() can spell.
bool odori_has_syllable(uint32_t c);

// Appends up to four letters and a NUL to the `length` that `out` has, and returns the new length.
// A small kana takes the place of the vowel before it.
size_t odori_put_kana(char *out, size_t length, uint32_t kana, uint32_t previous);

#endif
