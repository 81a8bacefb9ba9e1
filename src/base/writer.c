#include "base/writer.h"

void odori_writer_begin(Writer *writer, Job *job, odori_sink sink) {
    writer->job = job;
    writer->sink = sink;
    writer->used = 0;
    if (!sink.write) {
        odori_fail(job, ODORI_ERROR_ARGUMENT, "the sink has no write function");
    }
}

static void send(Writer *writer, const void *data, size_t size) {
    if (size > 0 && !writer->job->failed && !writer->sink.write(writer->sink.user, data, size)) {
        odori_fail(writer->job, ODORI_ERROR_IO, "cannot write the output");
    }
}

void odori_writer_flush(Writer *writer) {
    send(writer, writer->buffer, writer->used);
    writer->used = 0;
}

void odori_write_unbuffered(Writer *writer, const void *data, size_t size) {
    odori_writer_flush(writer);
    if (size < sizeof writer->buffer) {
        memcpy(writer->buffer, data, size);
        writer->used = size;
    } else {
        send(writer, data, size);
    }
}
