// Reading a whole file.
#ifndef ODORI_BASE_FILE_H
#define ODORI_BASE_FILE_H

#include "base/arena.h"

#include <stdio.h>

// For reading. On Windows too, the path is UTF-8. Sets errno if it gives NULL.
FILE *odori_open_file(const char *path);

#ifdef _WIN32
enum { MAX_WIDE_PATH = 4096 };

// Sets errno if the path is too long or is not UTF-8.
bool odori_widen_path(const char *path, wchar_t wide[MAX_WIDE_PATH]);
#endif

// `data` is NULL if the arena's job has failed. The message does not repeat the path.
odori_bytes odori_read_file(Arena *arena, const char *path);

// Fails the job if a file of this size is past the limit.
bool odori_check_file_size(Job *job, uint64_t size);

#endif
