// The part of odori convert that writes VRM avatars and VRM animations.
#ifndef ODORI_CLI_VRM_H
#define ODORI_CLI_VRM_H

#include "inputs.h"

// Checks the author and the licence. Returns an exit status.
int check_vrm_options(const Options *options);

bool export_vrm(const Options *options, const Inputs *inputs, odori_sink sink, odori_error *error);

odori_assets *create_vrma_assets(const Options *options, const Inputs *inputs,
                                 const odori_model *model, odori_error *error);

// The standard skeleton stands in if the inputs have no model. `assets` may be NULL.
bool export_vrma(const Options *options, const Inputs *inputs, const Performance *performance,
                 const odori_assets *assets, odori_sink sink, odori_error *error);

#endif
