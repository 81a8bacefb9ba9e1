#include "base/file.h"

#include <odori/limits.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool odori_check_file_size(Job *job, uint64_t size) {
    return size <= ODORI_MAX_FILE_BYTES ||
           odori_fail(job, ODORI_ERROR_LIMIT, "the file holds %.0f MB; the limit is %d MB",
                      (double)size / (1 << 20), ODORI_MAX_FILE_BYTES >> 20);
}

// Reading a byte first gives a folder its proper error; its size would be nonsense.
static long size_of(FILE *file) {
    if ((fgetc(file) == EOF && ferror(file)) || fseek(file, 0, SEEK_END) != 0) {
        return -1;
    }
    long size = ftell(file);
    return fseek(file, 0, SEEK_SET) == 0 ? size : -1;
}

odori_bytes odori_read_file(Arena *arena, const char *path) {
    Job *job = arena->job;
    uint8_t *data = NULL;
    FILE *file = fopen(path, "rb");
    long size = file ? size_of(file) : -1;
    if (size < 0) {
        odori_fail(job, ODORI_ERROR_IO, "cannot read the file: %s", strerror(errno));
    } else if (odori_check_file_size(job, (uint64_t)size)) {
        data = NEW_UNSET(arena, uint8_t, size);
        if (data && fread(data, 1, (size_t)size, file) != (size_t)size) {
            odori_fail(job, ODORI_ERROR_IO, "cannot read the file to its end");
        }
    }
    if (file) {
        fclose(file);
    }
    return job->failed ? (odori_bytes){0} : (odori_bytes){data, (size_t)size};
}
