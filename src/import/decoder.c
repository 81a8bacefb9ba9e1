// Other code pages than CP932, by iconv.
#include "base/arena.h"

#include <odori/package.h>

#include <errno.h>
#include <iconv.h>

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

odori_decoder *odori_decoder_open(const char *encoding, const odori_host *host,
                                  odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    odori_decoder *decoder = odori_object_new(&job, sizeof *decoder);
    if (decoder) {
        *decoder = (odori_decoder){decode, iconv_open("UTF-8", encoding)};
        if ((intptr_t)decoder->user == -1) {
            odori_fail(&job, ODORI_ERROR_ARGUMENT,
                       "there is no encoding \"%.60s\"; motions usually need gbk, big5 or cp949",
                       encoding);
        }
    }
    return odori_object_finish(&job, decoder, error);
}

void odori_decoder_free(odori_decoder *decoder) {
    if (decoder) {
        iconv_close(decoder->user);
    }
    odori_object_free(decoder);
}
