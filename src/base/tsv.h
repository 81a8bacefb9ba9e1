// Reads the tables that users edit: UTF-8, tabs between cells, # before a comment line. What
// Notepad and spreadsheets add is ignored: a BOM, any line ending, blank lines, empty cells at the
// end of a row, and blanks or quotes around a cell.
#ifndef ODORI_BASE_TSV_H
#define ODORI_BASE_TSV_H

#include "base/arena.h"

enum { TSV_MAX_CELLS = 32 };

typedef struct Tsv {
    Job *job;
    const char *name;
    char *next, *end;
    int32_t line;
    int cell_count;                   // at least 2; the first and the last are not empty
    const char *cells[TSV_MAX_CELLS]; // the text lasts as long as the arena
} Tsv;

Tsv odori_tsv_open(Arena *arena, odori_bytes text, const char *name);

// Moves to the next row. Returns false after the last one, or once the job has failed.
bool odori_tsv_next(Tsv *tsv);

// Fails the job, naming the table and the current line. Returns false.
PRINTF_LIKE(2) bool odori_tsv_fail(const Tsv *tsv, const char *format, ...);

#endif
