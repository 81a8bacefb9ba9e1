#include "asset/loose_names.h"

#include "base/text.h"

#include <string.h>

// A name's code points, as bytes for a NameTable.
typedef struct Key {
    const char *bytes;
    size_t size;
} Key;

// Authors write 上半身2 with a digit of either width and English names in either case, and macOS
// may write ざ as さ and a mark.
static Key fold(Arena *arena, const char *name) {
    enum { FULL_WIDTH = 0xFEE0, VOICED_MARK = 0x3099, SEMI_VOICED_MARK = 0x309A };
    const char *end = name + strlen(name);
    uint32_t *folded = NEW_UNSET(arena, uint32_t, end - name);
    size_t count = 0;
    while (folded && name < end) {
        uint32_t c = odori_utf8_next(&name, end);
        c -= c >= FULL_WIDTH + '!' && c <= FULL_WIDTH + '~' ? FULL_WIDTH : 0;
        c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
        if (count > 0 && (c == VOICED_MARK || c == SEMI_VOICED_MARK)) {
            folded[count - 1] += c == VOICED_MARK ? 1 : 2; // Unicode lists は, ば, ぱ in a row
        } else {
            folded[count++] = c;
        }
    }
    return (Key){(const char *)folded, count * sizeof *folded};
}

// English names are often left over from a copied record, so they come second.
NameTable odori_loose_names(Arena *arena, const void *records, size_t size, int32_t count) {
    NameTable table = {.arena = arena};
    for (int language = 0; language < 2; language++) {
        for (int32_t i = 0; i < count; i++) {
            const char *const *names = (const void *)((const char *)records + size * (size_t)i);
            Key key = fold(arena, names[language] ? names[language] : "");
            if (key.size > 0) {
                odori_name_add(&table, key.bytes, key.size, i);
            }
        }
    }
    return table;
}

int32_t odori_find_loosely(const NameTable *table, const char *name) {
    Key key = fold(table->arena, name);
    return key.size > 0 ? odori_name_find(table, key.bytes, key.size) : ODORI_NONE;
}
