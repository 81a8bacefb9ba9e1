// UTF-8 to and from the encodings that MMD's formats prescribe: UTF-16LE and CP932.
#ifndef ODORI_BASE_TEXT_H
#define ODORI_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { BAD_CHARACTER = 0x110000 };

// Reads one character, at least one byte, and moves `*text` past it. Gives BAD_CHARACTER for a
// byte that starts none.
uint32_t odori_utf8_next(const char **text, const char *end);

// Writes one to four bytes and returns how many.
size_t odori_utf8_put(uint32_t character, char *out);

bool odori_utf8_is_valid(const char *text, size_t size);

// Replaces bytes that are no part of a character with '?'. Returns whether there were none.
bool odori_utf8_clean(char *text);

// Compares up to `length` bytes, with ASCII capitals in `text` taken as lower case.
bool odori_same_ignoring_case(const char *text, const char *lower_case, size_t length);

// ASCII or half-width kana. In the code pages that MMD runs under, the rest take two bytes.
bool odori_is_single_byte(uint32_t character);

// The converters return the bytes written and add no terminator. Each clears `*exact`, which may
// be NULL, if it had to replace a character.

// Writes at most 3 bytes for every 2, rounded up.
size_t odori_utf16_to_utf8(const uint8_t *bytes, size_t size, char *out, bool *exact);

// Writes at most 2 * size bytes.
size_t odori_utf8_to_utf16(const char *text, size_t size, uint8_t *out);

// Writes at most 3 * size bytes. A lone lead byte at the end, left by a cut, is dropped.
size_t odori_cp932_to_utf8(const uint8_t *bytes, size_t size, char *out, bool *exact);

// Fills `out` up to `capacity`, cutting inside a character if need be, as MMD does. A character
// that CP932 lacks becomes '?', as on Windows.
size_t odori_utf8_to_cp932(const char *text, char *out, size_t capacity, bool *exact);

#endif
