// A cursor over a binary file that knows which section and record it is in, for messages.
//
// Reading past the end fails the job and gives zeros, so a parser need only check `failed` where
// it loops or uses an allocation.
#ifndef ODORI_FORMAT_READER_H
#define ODORI_FORMAT_READER_H

#include "base/arena.h"
#include "base/lanes.h"

#include <odori/model.h>

#include <string.h>

typedef struct Reader {
    Job *job;
    Arena *arena;   // of the result
    Arena *scratch; // released when loading ends
    odori_decoder decoder;
    const uint8_t *data;
    size_t size, offset;
    const char *section;
    int32_t record; // ODORI_NONE before a section's first
} Reader;

// These start the message with the section, record and offset.
PRINTF_LIKE(3) bool odori_read_fail(Reader *reader, odori_status status, const char *format, ...);
PRINTF_LIKE(3)
void odori_read_warn(Reader *reader, odori_warning_kind kind, const char *format, ...);

const uint8_t *odori_read_past_end(Reader *reader, size_t size);
void odori_read_mend_floats(Reader *reader, void *floats, size_t count);

// Checks a count that was just read against the bytes that remain and against a limit. Gives 0
// after failing the job.
int32_t odori_check_count(Reader *reader, int64_t count, size_t least_record_size, int32_t limit);

// Starts a section and reads its count, an unsigned number of `width` bytes.
int32_t odori_read_section(Reader *reader, const char *section, size_t width,
                           size_t least_record_size, int32_t limit);

// Reads a byte that must be at most `largest`; any other is repaired to 0.
uint8_t odori_read_choice(Reader *reader, const char *what, uint8_t largest);

// Decodes by the reader's decoder, or as CP932, into the result's arena. Gives "" on failure.
const char *odori_decode_legacy(Reader *reader, const uint8_t *bytes, size_t size);

// Reads a fixed-size field of such text.
const char *odori_read_legacy_text(Reader *reader, size_t field_size);

// What follows a NUL in a field is junk.
static inline size_t field_length(const uint8_t *field, size_t field_size) {
    const uint8_t *end = memchr(field, 0, field_size);
    return end ? (size_t)(end - field) : field_size;
}

static inline size_t bytes_left(const Reader *reader) {
    return reader->size - reader->offset;
}

enum { MAX_READ = 256 };

// `size` is at most MAX_READ, or already known to fit.
static inline const uint8_t *read_bytes(Reader *reader, size_t size) {
    if (__builtin_expect(size > bytes_left(reader), 0)) {
        return odori_read_past_end(reader, size);
    }
    reader->offset += size;
    return reader->data + reader->offset - size;
}

// Numbers are 1, 2 or 4 bytes wide.
INLINE uint32_t unsigned_at(const uint8_t *bytes, size_t width) {
    uint16_t half;
    uint32_t word;
    if (width == 4) {
        memcpy(&word, bytes, 4);
        return word;
    }
    if (width == 2) {
        memcpy(&half, bytes, 2);
        return half;
    }
    return *bytes;
}

INLINE int32_t signed_at(const uint8_t *bytes, size_t width) {
    uint32_t sign = 1U << (8 * width - 1);
    return (int32_t)((unsigned_at(bytes, width) ^ sign) - sign);
}

static inline uint32_t read_unsigned(Reader *reader, size_t width) {
    return unsigned_at(read_bytes(reader, width), width);
}

static inline int32_t read_signed(Reader *reader, size_t width) {
    return signed_at(read_bytes(reader, width), width);
}

static inline uint8_t read_u8(Reader *reader) {
    return (uint8_t)read_unsigned(reader, 1);
}

static inline uint16_t read_u16(Reader *reader) {
    return (uint16_t)read_unsigned(reader, 2);
}

static inline uint32_t read_u32(Reader *reader) {
    return read_unsigned(reader, 4);
}

static inline int32_t read_i32(Reader *reader) {
    return read_signed(reader, 4);
}

// Negative for the bits of NaN or infinity, whose exponent of all ones carries into the sign. Such
// marks can be joined by `|`.
#define NOT_FINITE_MARK(bits) (((bits)&0x7F800000) + 0x00800000)

// Copies floats, and returns whether they are all finite.
INLINE bool copy_floats(void *floats, const uint8_t *bytes, size_t count) {
    memcpy(floats, bytes, 4 * count);
    FourWords marks = {0};
    for (size_t i = 0; i + 4 <= count; i += 4) {
        marks |= NOT_FINITE_MARK((FourWords)quad_load(bytes + 4 * i));
    }
    uint32_t mark = 0;
    for (size_t i = count / 4 * 4; i < count; i++) {
        mark |= NOT_FINITE_MARK(unsigned_at(bytes + 4 * i, 4));
    }
    return !mask_bits((Mask)marks >> 31) & (mark <= INT32_MAX);
}

// NaN and infinity are repaired to 0.
INLINE void take_floats(Reader *reader, void *floats, const uint8_t *bytes, size_t count) {
    if (__builtin_expect(!copy_floats(floats, bytes, count), 0)) {
        odori_read_mend_floats(reader, floats, count);
    }
}

static inline void read_floats(Reader *reader, void *floats, size_t count) {
    take_floats(reader, floats, read_bytes(reader, 4 * count), count);
}

// A float, or any struct or array of floats.
#define READ_FLOATS(reader, value) read_floats(reader, &(value), sizeof(value) / 4)

// Loops over a section's records until they end or the job fails.
#define FOR_EACH_RECORD(reader, count)                                                             \
    for ((reader)->record = 0; (reader)->record < (count) && !(reader)->job->failed;               \
         (reader)->record++)

#endif
