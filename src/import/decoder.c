// Other code pages than CP932, by what the system has: Windows' tables, iconv, or nothing.
#include "base/arena.h"
#include "base/text.h"

#include <odori/package.h>

#include <stdlib.h>
#include <string.h>

#define USUAL_ENCODINGS "motions usually need gbk, big5 or cp949"

#if defined(_WIN32)
#include <windows.h>

#define ADVICE USUAL_ENCODINGS

// A byte that means nothing becomes '?'.
static size_t decode(void *user, const uint8_t *bytes, size_t size, char *utf8) {
    enum { LONGEST_CHARACTER = 4 };
    size_t length = 0;
    for (size_t at = 0, taken; at < size; at += taken) {
        wchar_t units[2];
        int count = 0;
        for (taken = 0; count == 0 && taken < LONGEST_CHARACTER && at + taken < size;) {
            count = MultiByteToWideChar((UINT)(uintptr_t)user, MB_ERR_INVALID_CHARS,
                                        (const char *)bytes + at, (int)++taken, units, 2);
        }
        if (count == 0) {
            units[count++] = L'?';
            taken = 1;
        }
        length += odori_utf16_to_utf8((const uint8_t *)units, (size_t)count * sizeof *units,
                                      utf8 + length, NULL);
    }
    return length;
}

static unsigned long code_page_of(const char *encoding) {
    static const struct {
        const char *name;
        unsigned long number;
    } names[] = {{"gbk", 936},      {"gb2312", 936},   {"gb18030", 54936}, {"big5", 950},
                 {"euc-kr", 949},   {"uhc", 949},      {"sjis", 932},      {"shift_jis", 932},
                 {"euc-jp", 20932}, {"koi8-r", 20866}, {"latin1", 28591},  {"utf-8", CP_UTF8}};
    for (int i = 0; i < COUNT_OF(names); i++) {
        if (_stricmp(encoding, names[i].name) == 0) {
            return names[i].number;
        }
    }
    const char *digits = _strnicmp(encoding, "cp", 2) == 0         ? encoding + 2
                         : _strnicmp(encoding, "windows-", 8) == 0 ? encoding + 8
                                                                   : encoding;
    char *end = NULL;
    unsigned long number = strtoul(digits, &end, 10);
    return *end == '\0' ? number : 0;
}

static bool open_decoder(odori_decoder *decoder, const char *encoding) {
    unsigned long code_page = code_page_of(encoding);
    *decoder = (odori_decoder){decode, (void *)(uintptr_t)code_page};
    return IsValidCodePage(code_page);
}

static void close_decoder(const odori_decoder *decoder) {
    (void)decoder;
}

#elif defined(ODORI_WITH_ICONV)
#include <errno.h>
#include <iconv.h>

#define ADVICE USUAL_ENCODINGS

// A byte that means nothing becomes '?'.
static size_t decode(void *user, const uint8_t *bytes, size_t size, char *utf8) {
    char *in = (char *)bytes;
    char *out = utf8;
    size_t room = 4 * size;
    iconv(user, NULL, NULL, NULL, NULL);
    while (iconv(user, &in, &size, &out, &room) == (size_t)-1 && errno == EILSEQ && room > 0) {
        *out++ = '?';
        in++, size--, room--;
    }
    return (size_t)(out - utf8);
}

static bool open_decoder(odori_decoder *decoder, const char *encoding) {
    *decoder = (odori_decoder){decode, iconv_open("UTF-8", encoding)};
    return (intptr_t)decoder->user != -1;
}

static void close_decoder(const odori_decoder *decoder) {
    iconv_close(decoder->user);
}

#else
#define ADVICE "this build has no iconv, and reads only the default, CP932"

static bool open_decoder(odori_decoder *decoder, const char *encoding) {
    (void)decoder, (void)encoding;
    return false;
}

static void close_decoder(const odori_decoder *decoder) {
    (void)decoder;
}
#endif

odori_decoder *odori_decoder_open(const char *encoding, const odori_host *host,
                                  odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    odori_decoder *decoder = odori_object_new(&job, sizeof *decoder);
    if (decoder && !open_decoder(decoder, encoding)) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "there is no encoding \"%.60s\"; " ADVICE, encoding);
    }
    return odori_object_finish(&job, decoder, error);
}

void odori_decoder_free(odori_decoder *decoder) {
    if (decoder) {
        close_decoder(decoder);
    }
    odori_object_free(decoder);
}
