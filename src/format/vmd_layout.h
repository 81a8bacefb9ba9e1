// Facts about VMD records that the reader, the writer and name matching share.
#ifndef ODORI_FORMAT_VMD_LAYOUT_H
#define ODORI_FORMAT_VMD_LAYOUT_H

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

#endif
