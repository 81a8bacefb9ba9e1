// What a build without odori-render says when it is asked to draw.
#include "console.h"
#include "inputs.h"

#include <odori/render.h>

#define NO_RENDERER "this build of odori has no renderer"

int render_command(const Options *options) {
    report_failure("cannot %s: " NO_RENDERER, options->command);
    return EXIT_FAILED;
}

int view_command(const Options *options) {
    return render_command(options);
}

void odori_headless_warm_up(void) {}

bool odori_write_thumbnail(const odori_assets *assets, int32_t side, odori_sink sink,
                           const odori_host *host, odori_error *error) {
    (void)assets, (void)side, (void)sink, (void)host;
    return set_error(error, ODORI_ERROR_UNSUPPORTED, NO_RENDERER);
}
