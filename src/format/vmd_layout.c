#include "format/vmd_layout.h"

#include "base/text.h"

#include <string.h>

size_t odori_length_that_fits(const char *name, size_t room) {
    const char *end = name + strlen(name);
    for (const char *at = name; at < end;) {
        size_t length = (size_t)(at - name);
        size_t width = odori_is_single_byte(odori_utf8_next(&at, end)) ? 1 : 2;
        if (width > room) {
            return length;
        }
        room -= width;
    }
    return (size_t)(end - name);
}

bool odori_ends_in_half_character(const odori_track *track, size_t field_size) {
    size_t length = strlen(track->name);
    return track->stored_name && strlen(track->stored_name) == field_size &&
           odori_length_that_fits(track->name, field_size - 1) == length &&
           odori_length_that_fits(track->name, field_size - 2) < length;
}
