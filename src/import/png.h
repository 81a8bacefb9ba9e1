// The numbers of the PNG format.
#ifndef ODORI_IMPORT_PNG_H
#define ODORI_IMPORT_PNG_H

#define PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

enum {
    PNG_SIGNATURE_SIZE = 8,
    PNG_CHUNK_HEAD = 8,   // its size and type
    PNG_CHUNK_FRAME = 12, // those and its checksum
};
enum { PNG_RGB = 2, PNG_HAS_ALPHA = 4 };
enum { PNG_PAETH = 4 }; // a filter

#endif
