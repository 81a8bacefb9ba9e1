#include "console.h"

#include "pool.h"
#include "system.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define PROGRESS_DELAY 0.3    // seconds; quick work shows no bar
#define PROGRESS_INTERVAL 0.1 // seconds between redraws

enum { BAR_WIDTH = 30 };

static struct {
    pthread_mutex_t lock;
    bool quiet, shows_bar;
    double next_redraw;
} console = {.lock = PTHREAD_MUTEX_INITIALIZER};

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// The control characters include U+0080 to U+009F, and those that turn the writing round.
static uint32_t control_at(const unsigned char *text, int *length) {
    *length = 1;
    if (text[0] == 0xC2 && text[1] >= 0x80 && text[1] <= 0x9F) {
        *length = 2;
        return text[1];
    }
    if (text[0] == 0xE2 && ((text[1] == 0x80 && text[2] >= 0xA8 && text[2] <= 0xAE) ||
                            (text[1] == 0x81 && text[2] >= 0xA6 && text[2] <= 0xA9))) {
        *length = 3;
        return 0x2000U | (text[1] & 1U) << 6 | (text[2] & 0x3FU);
    }
    return text[0] < ' ' || text[0] == 0x7F ? text[0] : 0;
}

enum { LONGEST_ESCAPE = sizeof "\\u0000" - 1 };

// Writes the next character or its escape, ended by a NUL, and moves `*text` past it.
static size_t escape_next(const char **text, bool doubles_backslashes,
                          char out[LONGEST_ESCAPE + 1]) {
    int length;
    char first = **text;
    uint32_t control = control_at((const unsigned char *)*text, &length);
    *text += length;
    if (control == '\t' || control == '\n' || control == '\r') {
        return (size_t)snprintf(out, LONGEST_ESCAPE + 1, "\\%c",
                                control == '\t'   ? 't'
                                : control == '\n' ? 'n'
                                                  : 'r');
    }
    if (control) {
        return (size_t)snprintf(out, LONGEST_ESCAPE + 1, "\\u%04X", (uint16_t)control);
    }
    size_t count = first == '\\' && doubles_backslashes ? 2 : 1;
    out[0] = out[1] = first;
    out[count] = '\0';
    return count;
}

// Characters go out whole: a Windows console garbles one that comes in pieces.
void print_span(FILE *stream, const char *text, size_t size) {
    char piece[1024];
    size_t length = 0;
    for (const char *end = text + size; text < end;) {
        length += escape_next(&text, false, piece + length);
        bool is_inside_character = text < end && (*text & 0xC0) == 0x80;
        size_t room = sizeof piece - length;
        if (text >= end || room <= LONGEST_ESCAPE || (room < 16 && !is_inside_character)) {
            fwrite(piece, 1, length, stream);
            length = 0;
        }
    }
}

void print_text(FILE *stream, const char *text) {
    print_span(stream, text, strlen(text));
}

// Real bones have names such as "+左目", which are left alone: without one of ( | ! a formula
// can call nothing.
char *tsv_cell(const char *text) {
    char *cell = calloc(LONGEST_ESCAPE * strlen(text) + 2, 1);
    if (!cell) {
        return NULL;
    }
    char *out = cell;
    if (text[0] == '=' || text[0] == '"' ||
        (text[0] && strchr("+-@", text[0]) && strpbrk(text, "(|!"))) {
        *out++ = '\\';
    }
    while (*text) {
        out += escape_next(&text, true, out);
    }
    return cell;
}

static void clear_bar(void) {
    if (console.shows_bar) {
        fputs("\r\033[K", stderr);
    }
    console.shows_bar = false;
}

void end_progress(void) {
    pthread_mutex_lock(&console.lock);
    clear_bar();
    pthread_mutex_unlock(&console.lock);
}

static void say(const char *prefix, const char *format, va_list arguments) {
    char message[MESSAGE_CAPACITY];
    vsnprintf(message, sizeof message, format, arguments);
    pthread_mutex_lock(&console.lock);
    clear_bar();
    fputs(prefix, stderr);
    print_text(stderr, message);
    fputc('\n', stderr);
    pthread_mutex_unlock(&console.lock);
}

bool report_failure(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    say("odori: error: ", format, arguments);
    va_end(arguments);
    return false;
}

bool report_error_in(const char *path, const odori_error *error) {
    bool adds_path = !strstr(error->message, path);
    return report_failure(
        "%s%s%s%s", adds_path ? path : "", adds_path ? ": " : "", error->message,
        error->status == ODORI_ERROR_STRICT ? " (without --strict this is repaired)" : "");
}

bool report_error(const odori_error *error) {
    return report_error_in("", error);
}

void report_warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!console.quiet) {
        say("odori: warning: ", format, arguments);
    }
    va_end(arguments);
}

// Advice is added where it names an option; `odori check` has all of it.
static void warn(void *user, const odori_warning *warning) {
    (void)user;
    char more[48] = "";
    if (warning->count > 1) {
        snprintf(more, sizeof more, " (and %d more like it)", warning->count - 1);
    }
    const char *hint =
        warning->kind == ODORI_WARNING_IK_OVERRIDES_KEYS ? "; if the feet stay stuck, add --no-ik"
        : warning->kind == ODORI_WARNING_UNMATCHED_TRACK
            ? "; 'odori check' lists them, and if they look garbled, try --encoding gbk"
        : warning->is_repair ? "; repaired"
                             : "";
    report_warning("%s%s%s", warning->message, more, hint);
}

static bool show_progress(void *user, const char *stage, float fraction) {
    (void)user;
    pthread_mutex_lock(&console.lock);
    if (seconds_now() >= console.next_redraw) {
        console.next_redraw = seconds_now() + PROGRESS_INTERVAL;
        console.shows_bar = true;
        char bar[BAR_WIDTH + 1] = "";
        for (int i = 0; i < BAR_WIDTH; i++) {
            bar[i] = (float)i < fraction * BAR_WIDTH ? '#' : '-';
        }
        fprintf(stderr, "\r%s [%s] %3.0f%%\033[K", stage, bar, (double)fraction * 100);
    }
    pthread_mutex_unlock(&console.lock);
    return true;
}

odori_host console_host(const Options *options) {
    console.quiet = options->quiet;
    console.next_redraw = seconds_now() + PROGRESS_DELAY;
    limit_threads(isnan(options->threads) ? 0 : (int)options->threads);
    return (odori_host){.warn = warn,
                        .progress = is_terminal(stderr) && !options->quiet ? show_progress : NULL,
                        .run_tasks = run_tasks,
                        .strict = options->strict};
}

// JSON escapes the lower control characters itself, and may spell the others the same way.
bool print_json(json_t *value) {
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_REAL_PRECISION(7));
    json_decref(value);
    if (!text) {
        return report_failure("out of memory");
    }
    for (const char *line = text; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        print_span(stdout, line, length);
        putchar('\n');
        line += length;
    }
    free(text);
    return true;
}
