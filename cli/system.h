// All that the command does differently on Windows. There, paths are UTF-8. Calls that fail set
// errno.
#ifndef ODORI_CLI_SYSTEM_H
#define ODORI_CLI_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { PATH_CAPACITY = 4096 };

// Readies the process and its streams, and returns its arguments, or NULL if memory ran out.
const char **start_process(int *argc, const char **argv);

// `clean_up` runs if the user or the system stops the process. It may only call remove_file.
void on_interruption(void (*clean_up)(void));

// One thread at a time is between these two, and none is or gets there once `clean_up` starts.
// It must not allocate or use stdio there, since the interrupted thread may hold their locks.
void hold_interruptions(void);
void allow_interruptions(void);

// The time that this thread has worked. Windows counts that too coarsely, so there it is all time.
double cpu_seconds(void);

int count_cores(void);
bool is_terminal(FILE *stream);

typedef struct FileStatus {
    bool is_file, is_folder;
    int64_t size;
} FileStatus;

// Follows links.
bool inspect_file(const char *path, FileStatus *status);
bool is_folder(const char *path);
bool is_readable(const char *path);
FILE *open_to_read(const char *path);

// Where the last part of a path starts.
const char *file_name_in(const char *path);

// Where an existing path really leads.
bool follow_links(const char *path, char resolved[PATH_CAPACITY]);

// Makes one folder, unless it is there.
bool make_folder(const char *path);

// Returns a descriptor, or -1 if the file exists. It gets the permissions of `like`, if that
// exists.
int create_file(const char *path, const char *like);
bool replace_file(const char *from, const char *to);
void remove_file(const char *path);

#endif
