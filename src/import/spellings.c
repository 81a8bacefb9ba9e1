#include "import/spellings.h"

#include "base/text.h"
#include "import/readings.h"

#include <odori/package.h>

#include <string.h>

enum { PAGE_UTF8, PAGE_CP932 };

static const char *const code_page_names[CODE_PAGE_COUNT] = {NULL,   NULL,    "GBK",
                                                             "BIG5", "CP949", "CP437"};

void odori_speller_close(Speller *speller) {
    for (int i = 0; i < CODE_PAGE_COUNT; i++) {
        odori_decoder_free(speller->decoders[i]);
        speller->decoders[i] = NULL;
    }
}

static bool is_ascii(const char *text) {
    for (; *text; text++) {
        if (*text & 0x80) {
            return false;
        }
    }
    return true;
}

static const odori_decoder *decoder_for(Speller *speller, int code_page) {
    Job *job = speller->arena->job;
    if (!speller->decoders[code_page]) {
        odori_error error;
        speller->decoders[code_page] =
            odori_decoder_open(code_page_names[code_page], &job->host, &error);
        if (error.status == ODORI_ERROR_MEMORY) {
            odori_fail_with(job, &error);
        }
    }
    return speller->decoders[code_page];
}

const char *odori_spell(Speller *speller, const char *stored, int code_page) {
    size_t size = strlen(stored);
    if (code_page == PAGE_UTF8 || is_ascii(stored)) {
        return odori_utf8_is_valid(stored, size) ? stored : NULL;
    }
    char *text = NEW(speller->arena, char, 4 * size + 1);
    bool exact = true;
    if (text && code_page == PAGE_CP932) {
        odori_cp932_to_utf8((const uint8_t *)stored, size, text, &exact);
    } else if (text) {
        const odori_decoder *decoder = decoder_for(speller, code_page);
        exact = decoder &&
                decoder->decode(decoder->user, (const uint8_t *)stored, size, text) > 0 &&
                !strchr(text, '?');
    }
    return exact ? text : NULL;
}

// Chinese read as CP932 is mostly half-width kana, which real file names rarely hold.
static bool has_half_width_kana(const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t character = odori_utf8_next(&text, end);
        if (character >= 0xFF61 && character <= 0xFF9F) {
            return true;
        }
    }
    return false;
}

const char *odori_spell_for_display(Speller *speller, const char *stored) {
    for (int code_page = 0; code_page < CODE_PAGE_COUNT; code_page++) {
        const char *text = odori_spell(speller, stored, code_page);
        if (text && (code_page != PAGE_CP932 || !has_half_width_kana(text) ||
                     !odori_spell(speller, stored, code_page + 1))) {
            return text;
        }
    }
    return "?";
}

// macOS stores accents and voicing marks apart from their letters, so they are joined first.
static size_t fold_characters(const char *path, char *out) {
    bool may_join = !is_ascii(path);
    size_t length = 0;
    for (const char *end = path + strlen(path); path < end;) {
        uint32_t first = odori_utf8_next(&path, end);
        uint32_t c = first == BAD_CHARACTER ? '?' : first == '\\' ? '/' : first;
        for (const char *next = path; may_join && next < end; path = next) {
            uint32_t joined = odori_join_mark(c, odori_utf8_next(&next, end));
            if (!joined) {
                break;
            }
            c = joined;
        }
        length += odori_utf8_put(odori_fold_case(c), out + length);
    }
    return length;
}

const char *odori_fold_path(Arena *arena, const char *path) {
    char *text = NEW(arena, char, 2 * strlen(path) + 2); // a few letters grow in folding
    if (!text) {
        return "";
    }
    size_t end = fold_characters(path, text);
    size_t length = 0; // of the result, with a slash after each part
    size_t floor = 0;  // where its leading ".." parts end
    for (size_t at = 0; at < end;) {
        size_t part = strcspn(text + at, "/");
        size_t kept = part;
        bool goes_up = part == 2 && strncmp(text + at, "..", 2) == 0;
        while (!goes_up && kept > 0 && (text[at + kept - 1] == ' ' || text[at + kept - 1] == '.')) {
            kept--; // Windows drops these
        }
        if (goes_up && length > floor) {
            for (length--; length > floor && text[length - 1] != '/';) {
                length--;
            }
        } else if (kept > 0) {
            memmove(text + length, text + at, kept);
            length += kept;
            text[length++] = '/';
            floor = goes_up ? length : floor;
        }
        at += part + 1;
    }
    text[length > 0 ? length - 1 : 0] = '\0';
    return text;
}

const char *odori_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
