// Everything that the command says, and the host that lets the library say it.
#ifndef ODORI_CLI_CONSOLE_H
#define ODORI_CLI_CONSOLE_H

#include "options.h"
#include "system.h"

#include <jansson.h>

#include <stdio.h>

enum { MESSAGE_CAPACITY = 4 * PATH_CAPACITY }; // bytes: up to three paths, and the cause

// Prints warnings and, on a terminal, progress; runs tasks on the threads that the options allow.
odori_host console_host(const Options *options);

// These return false.
__attribute__((format(printf, 1, 2))) bool report_failure(const char *format, ...);
bool report_error(const odori_error *error);
bool report_error_in(const char *path, const odori_error *error); // names the file once

__attribute__((format(printf, 1, 2))) void report_warning(const char *format, ...);

// Takes the progress bar off the screen.
void end_progress(void);

// Text from files, with anything that a terminal would act on written as an escape.
void print_text(FILE *stream, const char *text);
void print_span(FILE *stream, const char *text, size_t size);

// The same for one cell of a TSV, so that it also stays text in a spreadsheet. The caller frees it.
char *tsv_cell(const char *text);

// Prints the value and releases it.
bool print_json(json_t *value);

double seconds_now(void);

#endif
