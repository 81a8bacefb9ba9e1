// odori convert --out-dir: one output for each motion, with the model imported once.
#ifndef ODORI_CLI_BATCH_H
#define ODORI_CLI_BATCH_H

#include "export.h"

// Writes `options->output` from one motion. Returns an exit status; a failure that it has not
// reported is in `inputs->error`.
typedef int ConvertOne(const Options *options, Inputs *inputs, const Performance *performance,
                       const odori_assets *assets);

// A motion that fails does not stop the others. Returns an exit status.
int convert_each(const Options *options, Format format, const char *extension,
                 ConvertOne *convert_one);

#endif
