#include "format/reader.h"

#include "base/text.h"

#include <math.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 400 };

static void describe(const Reader *reader, char *out, const char *format, va_list arguments) {
    int used =
        reader->record == ODORI_NONE
            ? snprintf(out, MESSAGE_SIZE, "%s, offset %zu: ", reader->section, reader->offset)
            : snprintf(out, MESSAGE_SIZE, "%s, record %d, offset %zu: ", reader->section,
                       reader->record, reader->offset);
    vsnprintf(out + used, (size_t)(MESSAGE_SIZE - used), format, arguments);
}

bool odori_read_fail(Reader *reader, odori_status status, const char *format, ...) {
    if (reader->job->failed) {
        return false;
    }
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(reader, message, format, arguments);
    va_end(arguments);
    return odori_fail(reader->job, status, "%s", message);
}

void odori_read_warn(Reader *reader, odori_warning_kind kind, const char *format, ...) {
    char message[MESSAGE_SIZE] = "";
    if (reader->job->tallies[kind].count == 0) {
        va_list arguments;
        va_start(arguments, format);
        describe(reader, message, format, arguments);
        va_end(arguments);
    }
    odori_warn(reader->job, kind, "%s", message);
}

const uint8_t *odori_read_past_end(Reader *reader, size_t size) {
    static const uint8_t zeros[MAX_READ];
    odori_read_fail(reader, ODORI_ERROR_FORMAT,
                    "the file is cut short: %zu more bytes are needed, but %zu remain", size,
                    bytes_left(reader));
    return zeros;
}

void odori_read_mend_floats(Reader *reader, void *floats, size_t count) {
    float *values = floats;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) {
            odori_read_warn(reader, ODORI_WARNING_NOT_FINITE, "a number is %s",
                            isnan(values[i]) ? "NaN" : "infinite");
            values[i] = 0;
        }
    }
}

int32_t odori_check_count(Reader *reader, int64_t count, size_t least_record_size, int32_t limit) {
    if (count < 0) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT, "a count is negative (%lld)", (long long)count);
    } else if ((uint64_t)count > bytes_left(reader) / least_record_size) {
        odori_read_fail(reader, ODORI_ERROR_FORMAT,
                        "the file is cut short or damaged: a count says %lld, but the %zu bytes "
                        "that remain end by record %zu",
                        (long long)count, bytes_left(reader),
                        bytes_left(reader) / least_record_size);
    } else if (count > limit) {
        odori_read_fail(reader, ODORI_ERROR_LIMIT, "there are %lld records; the limit is %d",
                        (long long)count, limit);
    }
    return reader->job->failed ? 0 : (int32_t)count;
}

int32_t odori_read_section(Reader *reader, const char *section, size_t width,
                           size_t least_record_size, int32_t limit) {
    reader->section = section;
    reader->record = ODORI_NONE;
    return odori_check_count(reader, read_unsigned(reader, width), least_record_size, limit);
}

uint8_t odori_read_choice(Reader *reader, const char *what, uint8_t largest) {
    uint8_t value = read_u8(reader);
    if (value > largest) {
        odori_read_warn(reader, ODORI_WARNING_BAD_VALUE, "there is no %s %d", what, value);
        return 0;
    }
    return value;
}

const char *odori_decode_legacy(Reader *reader, const uint8_t *bytes, size_t size) {
    char *text = NEW_UNSET(reader->arena, char, 4 * (uint64_t)size + 1);
    if (!text) {
        return "";
    }
    const odori_decoder *decoder = &reader->decoder;
    size_t length = decoder->decode ? decoder->decode(decoder->user, bytes, size, text)
                                    : odori_cp932_to_utf8(bytes, size, text, NULL);
    text[length] = '\0';
    if (decoder->decode) {
        odori_utf8_clean(text);
    }
    return text;
}

const char *odori_read_legacy_text(Reader *reader, size_t field_size) {
    const uint8_t *field = read_bytes(reader, field_size);
    return odori_decode_legacy(reader, field, field_length(field, field_size));
}
