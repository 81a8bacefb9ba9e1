#include "lay.h"

#ifdef WITHOUT_ICONV
#include "base/text.h"

// Other platforms have no iconv that knows CP932. The native run holds these converters to one.
Buffer encode_as(const char *encoding, const char *text) {
    size_t size = strlen(text);
    Buffer encoded = {lasting(2 * size + 1, 1), size, 2 * size + 1};
    bool exact = true;
    if (strcmp(encoding, "CP932") == 0) {
        encoded.size = odori_utf8_to_cp932(text, (char *)encoded.data, 2 * size, &exact);
    } else if (strcmp(encoding, "UTF-16LE") == 0 || strcmp(encoding, "UTF-16BE") == 0) {
        encoded.size = odori_utf8_to_utf16(text, size, encoded.data);
        for (size_t i = 0; strchr(encoding, 'B') && i < encoded.size; i += 2) {
            memcpy(encoded.data + i, (uint8_t[]){encoded.data[i + 1], encoded.data[i]}, 2);
        }
    } else {
        memcpy(encoded.data, text, size);
        exact = strcmp(encoding, "UTF-8") == 0;
    }
    REQUIRE(exact, "cannot encode \"%s\" as %s", text, encoding);
    return encoded;
}
#else
#include <iconv.h>

Buffer encode_as(const char *encoding, const char *text) {
    size_t left = strlen(text);
    size_t room = 4 * left;
    Buffer encoded = {lasting(room + 1, 1), 0, room + 1};
    char *in = (char *)text;
    char *out = (char *)encoded.data;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    REQUIRE((intptr_t)converter != -1, "iconv lacks %s", encoding);
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    REQUIRE(left == 0, "%s cannot hold \"%s\"", encoding, text);
    encoded.size = (size_t)(out - (char *)encoded.data);
    return encoded;
}
#endif

static void lay_string(Layout *layout, const char *type, const char *text) {
    if (type[0] == 't') {
        Buffer encoded =
            layout->utf8 ? (Buffer){(uint8_t *)text, strlen(text), 0} : encode_as("UTF-16LE", text);
        append(&layout->bytes, &(uint32_t){(uint32_t)encoded.size}, 4);
        append(&layout->bytes, encoded.data, encoded.size);
        return;
    }
    Buffer encoded = encode_as("CP932", text);
    size_t field_size = strtoul(type + 1, NULL, 10);
    for (size_t i = 0; i < field_size; i++) {
        append(&layout->bytes, i <= encoded.size ? encoded.data + i : (const uint8_t *)"\xFD", 1);
    }
}

static void lay_number(Layout *layout, const char *type, double value) {
    if (type[0] == 'f') {
        append(&layout->bytes, &(float){(float)value}, 4);
        return;
    }
    static const char letters[] = "VTMBPR";
    const char *letter = strchr(letters, type[0]);
    size_t width = letter ? ((const uint8_t *)&layout->widths)[letter - letters]
                          : strtoul(type + 1, NULL, 10) / 8;
    append(&layout->bytes, &(int64_t){(int64_t)value}, width);
}

void lay(Layout *layout, const char *format, ...) {
    char script[2048];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(script, sizeof script, format, arguments);
    va_end(arguments);
    REQUIRE(length < (int)sizeof script, "the script is too long");
    const char *type = "f";
    for (char *at = script; *at; at += strspn(at, " ")) {
        if (*at == '\'') {
            char *end = at + 1 + strcspn(at + 1, "'");
            *end = '\0';
            lay_string(layout, type, at + 1);
            at = end + 1;
        } else if (strchr("-0123456789", *at)) {
            lay_number(layout, type, strtod(at, &at));
        } else {
            type = at;
            at += strcspn(at, " ");
        }
    }
}
