// What a stored file name may mean.
//
// A zip made on Windows holds names in its maker's code page and does not say which. So nothing is
// guessed: a name is known under every reading, and the names that the model asks for pick one.
#ifndef ODORI_IMPORT_SPELLINGS_H
#define ODORI_IMPORT_SPELLINGS_H

#include "base/arena.h"

#include <odori/model.h>

enum { CODE_PAGE_COUNT = 6 };

// Set `arena` and leave the rest zero.
typedef struct Speller {
    Arena *arena;
    odori_decoder *decoders[CODE_PAGE_COUNT]; // opened when first needed
} Speller;

void odori_speller_close(Speller *speller);

// The name as UTF-8, or NULL if it is not whole text in that code page. The likeliest come first.
const char *odori_spell(Speller *speller, const char *stored, int code_page);

// The likeliest reading, for messages. Never NULL.
const char *odori_spell_for_display(Speller *speller, const char *stored);

// A path as Windows would compare it: in lower case, with forward slashes, with "." and ".."
// worked out, and with the marks that macOS splits off kana put back. Never NULL.
const char *odori_fold_path(Arena *arena, const char *path);

// What follows the last slash.
const char *odori_file_name(const char *path);

#endif
