#include "base/file.h"

#include "base/text.h"

#include <odori/limits.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>

#ifdef _WIN32
bool odori_widen_path(const char *path, wchar_t wide[MAX_WIDE_PATH]) {
    size_t size = strlen(path);
    if (size >= MAX_WIDE_PATH || !odori_utf8_is_valid(path, size)) {
        errno = size >= MAX_WIDE_PATH ? ENAMETOOLONG : EILSEQ;
        return false;
    }
    wide[odori_utf8_to_utf16(path, size, (uint8_t *)wide) / sizeof *wide] = L'\0';
    return true;
}

FILE *odori_open_file(const char *path) {
    wchar_t wide[MAX_WIDE_PATH];
    return odori_widen_path(path, wide) ? _wfopen(wide, L"rb") : NULL;
}
#else
FILE *odori_open_file(const char *path) {
    return fopen(path, "rb");
}
#endif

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
    FILE *file = odori_open_file(path);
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
