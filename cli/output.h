// An output file that appears whole or not at all. It is written under a temporary name beside its
// place, which is removed again after a failure or a signal, and renamed when complete.
#ifndef ODORI_CLI_OUTPUT_H
#define ODORI_CLI_OUTPUT_H

#include "system.h"

#include <odori/base.h>

#include <limits.h>
#include <stdio.h>

typedef struct Output {
    const char *name; // as given
    char path[PATH_CAPACITY], temporary[PATH_CAPACITY];
    FILE *file;
    int write_errno;
    struct Output *next_open;
} Output;

// Reports a failure itself. The struct must stay where it is until it is closed.
bool open_output(Output *output, const char *path);

odori_sink output_sink(Output *output);

// Keeps the file if `complete`. Returns whether it did, and reports any failure to write.
bool close_output(Output *output, bool complete);

#endif
