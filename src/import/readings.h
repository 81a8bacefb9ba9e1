// Everything that names need from MeCab and ICU. Each dictionary opens on its first use.
// A build without them has readings_plain.c in place of readings.c.
#ifndef ODORI_IMPORT_READINGS_H
#define ODORI_IMPORT_READINGS_H

#include "base/arena.h"

// These calls look at no more of a text than this.
enum { MAX_NAME_CHARACTERS = 96 };

typedef struct Readings Readings;

// Results live in the arena. Calls give NULL only if its job has failed.
Readings *odori_readings_open(Arena *arena);
void odori_readings_close(Readings *readings);

// NFKC, which makes half-width kana and full-width letters ordinary ones.
const char *odori_normalize(Readings *readings, const char *text);

// Sets joined[i] where byte i of the text is inside, not at the start of, a known Japanese word.
void odori_find_japanese_words(Readings *readings, const char *text, bool *joined);

// Gives ASCII letters and digits, with a space between words and '_' for punctuation.
const char *odori_romanize(Readings *readings, const char *text, size_t size, bool chinese);

// The one character that means a letter with a combining mark, or 0 if there is none.
uint32_t odori_join_mark(uint32_t letter, uint32_t mark);

uint32_t odori_fold_case(uint32_t character);

#endif
