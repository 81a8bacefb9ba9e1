// What the files of the WebAssembly front share. JavaScript calls the library directly where it
// can; the front is for calls whose structs it would otherwise have to lay out.
//
// A module has one thread, so one error and one host serve every call.
#ifndef ODORI_WEB_FRONT_H
#define ODORI_WEB_FRONT_H

#include <odori/convert.h>

#define EXPORTED __attribute__((used, visibility("default")))

extern odori_error web_error;
extern const odori_host web_host;
extern const odori_sink web_sink;

// These are in imports.js.
void web_on_warning(const char *id, const char *message, const char *advice, int32_t count,
                    bool is_repair);
bool web_on_progress(const char *stage, float fraction);
bool web_on_write(const void *data, size_t size);
int32_t web_on_choice(const char *const *paths, int32_t count);

#endif
