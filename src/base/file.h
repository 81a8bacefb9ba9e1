// Reading a whole file.
#ifndef ODORI_BASE_FILE_H
#define ODORI_BASE_FILE_H

#include "base/arena.h"

// `data` is NULL if the arena's job has failed. The message does not repeat the path.
odori_bytes odori_read_file(Arena *arena, const char *path);

// Fails the job if a file of this size is past the limit.
bool odori_check_file_size(Job *job, uint64_t size);

#endif
