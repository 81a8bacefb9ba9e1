#include "base/tsv.h"

#include "base/text.h"

#include <odori/limits.h>

#include <stdio.h>
#include <string.h>

Tsv odori_tsv_open(Arena *arena, odori_bytes text, const char *name) {
    Tsv tsv = {.job = arena->job, .name = name};
    if (text.size > ODORI_MAX_FILE_BYTES) {
        odori_fail(tsv.job, ODORI_ERROR_LIMIT, "%.300s: the table is too large", name);
    }
    tsv.next = NEW(arena, char, text.size + 1);
    if (tsv.next) {
        memcpy(tsv.next, text.data, text.size);
        tsv.end = tsv.next + text.size;
    }
    return tsv;
}

bool odori_tsv_fail(const Tsv *tsv, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return odori_fail(tsv->job, ODORI_ERROR_FORMAT, "%.300s: line %d: %s", tsv->name, tsv->line,
                      cause);
}

// A space, a no-break space, the space of Japanese keyboards, or a BOM.
static bool is_blank(uint32_t character) {
    return character == ' ' || character == 0xA0 || character == 0x3000 || character == 0xFEFF;
}

static char *trim(char *cell) {
    const char *end = cell + strlen(cell);
    size_t first = 0;
    size_t last = 0;
    for (const char *at = cell; at < end;) {
        size_t start = (size_t)(at - cell);
        if (!is_blank(odori_utf8_next(&at, end))) {
            first = last == 0 ? start : first;
            last = (size_t)(at - cell);
        }
    }
    cell[last] = '\0';
    return cell + first;
}

// Between quotes, a spreadsheet writes a quote twice.
static char *unquote(char *cell) {
    size_t length = strlen(cell);
    if (length < 2 || cell[0] != '"' || cell[length - 1] != '"') {
        return cell;
    }
    char *out = cell;
    for (size_t i = 1; i + 1 < length; i += cell[i] == '"' && cell[i + 1] == '"' ? 2 : 1) {
        *out++ = cell[i];
    }
    *out = '\0';
    return trim(cell);
}

// Leaves no cells for a comment or a blank line.
static bool split(Tsv *tsv, char *line) {
    tsv->cell_count = 0;
    for (size_t column = 0; line; column++) {
        char *tab = strchr(line, '\t');
        if (tab) {
            *tab = '\0';
        }
        const char *cell = unquote(trim(line));
        line = tab ? tab + 1 : NULL;
        if (tsv->cell_count == 0 && cell[0] == '#') {
            return true;
        }
        if (column < TSV_MAX_CELLS) {
            tsv->cells[column] = cell;
            tsv->cell_count = *cell ? (int)column + 1 : tsv->cell_count;
        } else if (*cell) {
            return odori_tsv_fail(tsv, "the row has more than %d cells", TSV_MAX_CELLS);
        }
    }
    if (tsv->cell_count == 1) {
        return odori_tsv_fail(tsv,
                              "\"%.60s\" is the only cell. Put tabs between cells, not commas, "
                              "semicolons or spaces, and start a comment with #",
                              tsv->cells[0]);
    }
    return tsv->cell_count == 0 || *tsv->cells[0] || odori_tsv_fail(tsv, "the first cell is empty");
}

bool odori_tsv_next(Tsv *tsv) {
    while (!tsv->job->failed && tsv->next < tsv->end) {
        char *line = tsv->next;
        char *end = line + strcspn(line, "\r\n");
        tsv->line++;
        if ((end < tsv->end && !*end) || !odori_utf8_is_valid(line, (size_t)(end - line))) {
            return odori_tsv_fail(tsv, "the text is not UTF-8. Save the file again as UTF-8");
        }
        tsv->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : 1);
        *end = '\0';
        if (split(tsv, line) && tsv->cell_count > 0) {
            return true;
        }
    }
    return false;
}
