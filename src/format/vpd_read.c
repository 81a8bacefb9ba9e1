// VPD text to a motion whose keys are all on frame 0.
#include "base/name_table.h"
#include "base/text.h"
#include "format/parsers.h"

#include <odori/limits.h>

#include <float.h>
#include <math.h>

static const char signature[] = "Vocaloid Pose Data file";

// Skips what editors put first: a byte-order mark, blank lines, and in UTF-16 every other byte.
bool odori_is_vpd(const uint8_t *data, size_t size) {
    size_t matched = 0;
    for (size_t i = 0; i < size && i < MAX_READ && signature[matched]; i++) {
        if (data[i] == (uint8_t)signature[matched]) {
            matched++;
        } else if (data[i] != 0 && (matched > 0 || (data[i] > ' ' && data[i] < 0xBB))) {
            return false;
        }
    }
    return signature[matched] == '\0';
}

// Text ends at a NUL, so whatever followed one would be lost without a word.
static void refuse_inner_nul(const Reader *reader, size_t unit_size) {
    int32_t line = 1;
    bool has_ended = false;
    for (size_t i = 0; i + unit_size <= reader->size; i += unit_size) {
        int unit = reader->data[i] + (unit_size == 2 ? reader->data[i + 1] : 0);
        if (has_ended && unit != 0) {
            odori_fail(reader->job, ODORI_ERROR_FORMAT,
                       "line %d: there is a NUL byte, so the file is damaged, or is UTF-16 without "
                       "a byte-order mark",
                       line);
            return;
        }
        has_ended = unit == 0;
        line += unit == '\n';
    }
}

// MMD saves CP932; Notepad saves UTF-8 or UTF-16. Japanese in CP932 is never valid UTF-8.
static const char *decode(const Reader *given) {
    Reader reader = *given;
    reader.arena = reader.scratch;
    const uint8_t *data = reader.data;
    bool is_big_endian = data[0] == 0xFE && data[1] == 0xFF;
    bool is_utf16 = is_big_endian || (data[0] == 0xFF && data[1] == 0xFE);
    refuse_inner_nul(given, is_utf16 ? 2 : 1);
    if (is_utf16) {
        size_t size = reader.size & ~(size_t)1;
        uint8_t *units = NEW_UNSET(reader.scratch, uint8_t, size);
        char *text = NEW(reader.scratch, char, size / 2 * 3 + 1);
        if (units && text) {
            for (size_t i = 0; i < size; i++) {
                units[i] = data[i ^ is_big_endian];
            }
            odori_utf16_to_utf8(units, size, text, NULL);
        }
        return text;
    }
    if (odori_utf8_is_valid((const char *)data, reader.size)) {
        return odori_arena_print(reader.scratch, "%.*s", (int)reader.size, (const char *)data);
    }
    return odori_decode_legacy(&reader, data, reader.size);
}

typedef struct TrackList {
    odori_tracks *tracks;
    int32_t capacity;
    NameTable names;
} TrackList;

typedef struct Parser {
    Job *job;
    Arena *arena;
    const char *at;
    int32_t line;
    TrackList bones, morphs;
} Parser;

static bool fail_here(Parser *parser, const char *wanted) {
    int length = (int)strcspn(parser->at, "\r\n");
    return odori_fail(parser->job, ODORI_ERROR_FORMAT, "line %d: %s is wanted, but %s%.*s%s",
                      parser->line, wanted, *parser->at ? "it says \"" : "the file is cut short",
                      length < 60 ? length : 60, parser->at, *parser->at ? "\"" : "");
}

static bool accept(Parser *parser, const char *text) {
    bool found = strncmp(parser->at, text, strlen(text)) == 0;
    parser->at += found ? strlen(text) : 0;
    return found;
}

static bool accept_blank(Parser *parser) {
    return accept(parser, " ") || accept(parser, "\t") || accept(parser, "\u3000") ||
           accept(parser, "\u00A0") || accept(parser, "\uFEFF") || accept(parser, "\x1A");
}

// Skips blanks, line ends and comments.
static void skip_space(Parser *parser) {
    for (;;) {
        if (accept(parser, "\r\n") || accept(parser, "\n") || accept(parser, "\r")) {
            parser->line++;
        } else if (accept(parser, "//")) {
            parser->at += strcspn(parser->at, "\r\n");
        } else if (!accept_blank(parser)) {
            return;
        }
    }
}

static bool expect(Parser *parser, const char *mark, const char *wanted) {
    skip_space(parser);
    return accept(parser, mark) || fail_here(parser, wanted);
}

// The text up to a comment, the line's end or `stop`, less trailing blanks.
static const char *read_name(Parser *parser, const char *stop) {
    const char *start = parser->at;
    const char *end = start;
    while (!strchr(stop, *parser->at) && strncmp(parser->at, "//", 2) != 0) {
        end = *parser->at == ' ' || *parser->at == '\t' ? end : parser->at + 1;
        parser->at++;
    }
    return odori_arena_print(parser->arena, "%.*s", (int)(end - start), start);
}

// Adds digits to the end of `value`, and returns how many there were.
static int read_digits(Parser *parser, double *value) {
    int count = 0;
    for (; *parser->at >= '0' && *parser->at <= '9'; count++) {
        *value = *value * 10 + (*parser->at++ - '0');
    }
    return count;
}

static double read_sign(Parser *parser) {
    if (accept(parser, "-")) {
        return -1;
    }
    accept(parser, "+");
    return 1;
}

// strtod() would follow the host's locale, which may write decimals with a comma.
static float read_number(Parser *parser) {
    skip_space(parser);
    double sign = read_sign(parser);
    double value = 0;
    int digits = read_digits(parser, &value);
    int decimals = accept(parser, ".") ? read_digits(parser, &value) : 0;
    double exponent = 0;
    if (accept(parser, "nan") || accept(parser, "NaN") || accept(parser, "inf") ||
        accept(parser, "#")) { // as in 1.#QNAN0, from Microsoft's C library
        parser->at += strcspn(parser->at, ",;\r\n");
        value = INFINITY;
    } else if (digits + decimals == 0) {
        fail_here(parser, "a number");
    } else if (accept(parser, "e") || accept(parser, "E")) {
        double exponent_sign = read_sign(parser);
        read_digits(parser, &exponent);
        exponent = exponent_sign * fmin(exponent, 400);
    }
    int shift = (int)exponent - decimals;
    double scale = 1;
    for (int i = 0; i < (shift < 0 ? -shift : shift); i++) {
        scale *= 10;
    }
    value = shift < 0 ? value / scale : value * scale;
    if (!(value <= (double)FLT_MAX)) {
        odori_warn(parser->job, ODORI_WARNING_NOT_FINITE, "line %d: a number is not finite",
                   parser->line);
        return 0;
    }
    return (float)(sign * value);
}

static void read_numbers(Parser *parser, float *values, int count) {
    for (int i = 0; i < count && !parser->job->failed; i++) {
        values[i] = read_number(parser);
        expect(parser, i + 1 < count ? "," : ";",
               i + 1 < count ? "a comma and another number" : "a semicolon (decimals take a dot)");
    }
}

// Reads `N{name`. Returns the track's one key, zeroed; of blocks with one name the last wins.
static void *begin_block(Parser *parser, TrackList *list, size_t key_size) {
    double ignored_number = 0;
    skip_space(parser);
    read_digits(parser, &ignored_number);
    expect(parser, "{", "an opening brace");
    while (accept_blank(parser)) {
    }
    const char *name = read_name(parser, "\r\n");
    odori_tracks *tracks = list->tracks;
    if (tracks->count == ODORI_MAX_TRACKS) {
        odori_fail(parser->job, ODORI_ERROR_LIMIT, "line %d: there are over %d different names",
                   parser->line, ODORI_MAX_TRACKS);
    }
    int32_t index = name ? odori_name_add(&list->names, name, strlen(name), tracks->count) : 0;
    tracks->items = odori_arena_grow(parser->arena, tracks->items, tracks->count, &list->capacity,
                                     sizeof(odori_track));
    void *key = odori_arena_take_zeroed(parser->arena, 1, key_size);
    if (key) {
        tracks->items[index] = (odori_track){.name = name, .key_count = 1, .keys.any = key};
        tracks->key_count = tracks->count += index == tracks->count;
    }
    return key;
}

static void read_bone(Parser *parser) {
    odori_bone_key *key = begin_block(parser, &parser->bones, sizeof *key);
    float v[7] = {0};
    read_numbers(parser, v, 3);
    read_numbers(parser, v + 3, 4);
    if (key) {
        key->translation = (odori_vec3){v[0], v[1], v[2]};
        key->rotation = (odori_quat){v[3], v[4], v[5], v[6]};
        for (int i = 0; i < COUNT_OF(key->curves); i++) {
            key->curves[i] = (odori_curve)ODORI_LINEAR_CURVE_INIT;
        }
    }
}

static void read_morph(Parser *parser) {
    odori_morph_key *key = begin_block(parser, &parser->morphs, sizeof *key);
    if (key) {
        read_numbers(parser, &key->weight, 1);
    }
}

static void read_header(Parser *parser, odori_motion *motion) {
    expect(parser, signature, "a first line in CP932, UTF-8 or UTF-16 with a byte-order mark");
    int32_t first_line = parser->line;
    skip_space(parser);
    if (parser->line == first_line) {
        fail_here(parser, "the end of the first line");
    }
    char *name = (char *)read_name(parser, ";\r\n");
    size_t length = name ? strlen(name) : 0;
    if (length >= 4 && strcmp(name + length - 4, ".osm") == 0) {
        name[length - 4] = '\0';
    }
    motion->model_name = name;
    expect(parser, ";", "a semicolon after the model's name");
    float untrusted_bone_count;
    read_numbers(parser, &untrusted_bone_count, 1);
}

void odori_parse_vpd(Reader *reader, odori_motion *motion) {
    Parser parser = {.job = reader->job,
                     .arena = reader->arena,
                     .at = decode(reader),
                     .line = 1,
                     .bones = {&motion->bones, .names = {.arena = reader->scratch}},
                     .morphs = {&motion->morphs, .names = {.arena = reader->scratch}}};
    if (reader->job->failed) {
        return;
    }
    read_header(&parser, motion);
    for (skip_space(&parser); *parser.at && !reader->job->failed; skip_space(&parser)) {
        if (accept(&parser, "Bone")) {
            read_bone(&parser);
        } else if (accept(&parser, "Morph")) {
            read_morph(&parser);
        } else {
            fail_here(&parser, "\"Bone\" or \"Morph\"");
        }
        expect(&parser, "}", "a closing brace");
    }
}
