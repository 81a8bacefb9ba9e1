// Lays out a file's bytes from a short script, with no help from odori's writers or text code.
#ifndef ODORI_TESTS_LAY_H
#define ODORI_TESTS_LAY_H

#include "support.h"

typedef struct Layout {
    Buffer bytes;
    odori_index_widths widths;
    bool utf8; // else `text` is UTF-16LE
} Layout;

// The script is printed and then read as words. A type applies to the values that follow it:
//   f, u8, u16, u32   numbers, as in "f 1 2 3 u8 0xFF"
//   V T M B P R       PMX indices: vertex, texture, material, bone, morph, rigid body
//   text              'quoted' PMX text
//   s20               'quoted' CP932, cut or padded to so many bytes; junk follows its NUL
__attribute__((format(printf, 2, 3))) void lay(Layout *layout, const char *format, ...);

// Converts UTF-8 with iconv. The bytes are followed by a NUL.
Buffer encode_as(const char *encoding, const char *text);

#endif
