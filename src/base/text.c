#include "base/text.h"

#include <string.h>

enum {
    REPLACEMENT = 0xFFFD,
    HALF_WIDTH_KANA = 0xFF61, // the single bytes A1 to DF
    FIRST_TRAIL = 0x40,
    TRAIL_COUNT = 189,
};

// cp932_characters[lead][trail], and cp932_codes sorted by their characters.
#include "base/cp932_table.inc"

uint32_t odori_utf8_next(const char **text, const char *end) {
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    int length = bytes[0] >= 0xF0 ? 4 : bytes[0] >= 0xE0 ? 3 : 2;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || end - (const char *)bytes < length) {
        return BAD_CHARACTER;
    }
    uint32_t character = bytes[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return BAD_CHARACTER;
        }
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (character < least[length] || character >= BAD_CHARACTER || character >> 11 == 0x1B) {
        return BAD_CHARACTER;
    }
    *text += length - 1;
    return character;
}

size_t odori_utf8_put(uint32_t character, char *out) {
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    static const uint8_t marks[] = {0, 0, 0xC0, 0xE0, 0xF0};
    out[0] = (char)(marks[length] | character);
    return length;
}

bool odori_utf8_is_valid(const char *text, size_t size) {
    for (const char *end = text + size; text < end;) {
        if (odori_utf8_next(&text, end) == BAD_CHARACTER) {
            return false;
        }
    }
    return true;
}

bool odori_utf8_clean(char *text) {
    bool was_clean = true;
    const char *end = text + strlen(text);
    for (const char *at = text; at < end;) {
        if (odori_utf8_next(&at, end) == BAD_CHARACTER) {
            text[at - 1 - text] = '?';
            was_clean = false;
        }
    }
    return was_clean;
}

bool odori_same_ignoring_case(const char *text, const char *lower_case, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]) != lower_case[i]) {
            return false;
        }
    }
    return true;
}

static uint32_t replaced(uint32_t stand_in, bool *exact) {
    if (exact) {
        *exact = false;
    }
    return stand_in;
}

size_t odori_utf16_to_utf8(const uint8_t *bytes, size_t size, char *out, bool *exact) {
    size_t written = 0;
    for (size_t i = 0; i < size; i += 2) {
        uint32_t character = i + 1 < size ? (uint32_t)(bytes[i] | bytes[i + 1] << 8) : 0xDC00;
        uint32_t next = i + 3 < size ? (uint32_t)(bytes[i + 2] | bytes[i + 3] << 8) : 0;
        if ((character & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            character = 0x10000 + ((character & 0x3FF) << 10 | (next & 0x3FF));
            i += 2;
        } else if ((character & 0xF800) == 0xD800) {
            character = replaced(REPLACEMENT, exact);
        }
        written += odori_utf8_put(character, out + written);
    }
    return written;
}

static size_t put_utf16_unit(uint32_t unit, uint8_t *out) {
    out[0] = (uint8_t)unit;
    out[1] = (uint8_t)(unit >> 8);
    return 2;
}

size_t odori_utf8_to_utf16(const char *text, size_t size, uint8_t *out) {
    size_t written = 0;
    for (const char *end = text + size; text < end;) {
        uint32_t character = odori_utf8_next(&text, end);
        if (character == BAD_CHARACTER) {
            character = REPLACEMENT;
        } else if (character >= 0x10000) {
            written += put_utf16_unit(0xD800 | (character - 0x10000) >> 10, out + written);
            character = 0xDC00 | (character & 0x3FF);
        }
        written += put_utf16_unit(character, out + written);
    }
    return written;
}

static bool is_cp932_lead(uint32_t byte) {
    return (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC);
}

// Zero where CP932 has no such pair.
static uint32_t cp932_character(uint32_t lead, uint32_t trail) {
    uint32_t row = lead - (lead < 0xE0 ? 0x81 : 0xC1);
    return trail - FIRST_TRAIL < TRAIL_COUNT ? cp932_characters[row][trail - FIRST_TRAIL] : 0;
}

size_t odori_cp932_to_utf8(const uint8_t *bytes, size_t size, char *out, bool *exact) {
    size_t written = 0;
    for (size_t i = 0; i < size; i++) {
        uint32_t character = bytes[i];
        if (is_cp932_lead(character)) {
            if (i + 1 == size) {
                break;
            }
            character = cp932_character(character, bytes[i + 1]);
            i += character != 0;
            character = character ? character : replaced(REPLACEMENT, exact);
        } else if (character >= 0xA1 && character <= 0xDF) {
            character += HALF_WIDTH_KANA - 0xA1;
        } else if (character >= 0x80) {
            character = replaced(REPLACEMENT, exact);
        }
        written += odori_utf8_put(character, out + written);
    }
    return written;
}

bool odori_is_single_byte(uint32_t character) {
    return character < 0x80 || character - HALF_WIDTH_KANA <= 0xDF - 0xA1;
}

static uint32_t cp932_code(uint32_t character, bool *exact) {
    if (odori_is_single_byte(character)) {
        return character < 0x80 ? character : character - HALF_WIDTH_KANA + 0xA1;
    }
    size_t low = 0;
    size_t high = sizeof cp932_codes / sizeof cp932_codes[0];
    while (low < high) {
        size_t middle = (low + high) / 2;
        uint32_t code = cp932_codes[middle];
        uint32_t found = cp932_character(code >> 8, code & 0xFF);
        if (found == character) {
            return code;
        }
        low = found < character ? middle + 1 : low;
        high = found < character ? high : middle;
    }
    return replaced('?', exact);
}

size_t odori_utf8_to_cp932(const char *text, char *out, size_t capacity, bool *exact) {
    size_t written = 0;
    for (const char *end = text + strlen(text); text < end && written < capacity;) {
        uint32_t code = cp932_code(odori_utf8_next(&text, end), exact);
        if (code > 0xFF) {
            out[written++] = (char)(code >> 8);
        }
        if (written < capacity) {
            out[written++] = (char)code;
        }
    }
    return written;
}
