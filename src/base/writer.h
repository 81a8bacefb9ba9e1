// Little-endian output to a host's sink, through a buffer. After a failure, writes do nothing.
#ifndef ODORI_BASE_WRITER_H
#define ODORI_BASE_WRITER_H

#include "base/job.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are copied as they lie");

typedef struct Writer {
    Job *job;
    odori_sink sink;
    size_t used;
    uint8_t buffer[16384];
} Writer;

void odori_writer_begin(Writer *writer, Job *job, odori_sink sink);
void odori_writer_flush(Writer *writer);
void odori_write_unbuffered(Writer *writer, const void *data, size_t size);

static inline void write_bytes(Writer *writer, const void *data, size_t size) {
    if (size > sizeof writer->buffer - writer->used) {
        odori_write_unbuffered(writer, data, size);
    } else if (size > 0) {
        memcpy(writer->buffer + writer->used, data, size);
        writer->used += size;
    }
}

// Any struct or array of numbers without padding.
#define WRITE(writer, value) write_bytes(writer, &(value), sizeof(value))

static inline void write_integer(Writer *writer, int64_t value, size_t width) {
    write_bytes(writer, &value, width);
}

static inline void write_string(Writer *writer, const char *text) {
    write_bytes(writer, text, strlen(text));
}

#endif
