// Facts about VMD records that the reader, the writer and name matching share.
#ifndef ODORI_FORMAT_VMD_LAYOUT_H
#define ODORI_FORMAT_VMD_LAYOUT_H

#include <odori/motion.h>

enum {
    VMD_SIGNATURE_SIZE = 30,
    VMD_MODEL_NAME_SIZE = 20,
    VMD_NAME_SIZE = 15,
    VMD_IK_NAME_SIZE = 20,

    // A bone key's curves are four rows. Row 0 holds x1 of the four channels, then y1, x2 and y2;
    // row r is that row moved left by r bytes. Bytes 2 and 3 are then overwritten by the physics
    // switch, so channel c must be read from row c.
    VMD_CURVE_ROW_SIZE = 16,
    VMD_CURVE_BLOCK_SIZE = 64,
    VMD_PHYSICS_SWITCH_AT = 2,
};

#define VMD_PHYSICS_OFF "\x63\x0F"

// The length of the longest start of a UTF-8 name that takes at most `room` bytes in a double-byte
// code page, such as CP932 or GBK.
size_t odori_length_that_fits(const char *name, size_t room);

// Whether the track's field was cut inside a character. It then stands for a longer name than it
// decodes to.
bool odori_ends_in_half_character(const odori_track *track, size_t field_size);

#endif
