// What the renderer shares with the texture loader.
#ifndef ODORI_IMPORT_TEXTURES_H
#define ODORI_IMPORT_TEXTURES_H

#include "base/job.h"

#include <odori/model.h>

// Sets `marks` at each of the model's textures that the material uses.
void odori_mark_textures(const odori_material *material, bool base_only, bool *marks);

// Returns whether `part`, the work on one texture, went well. If not, a damaged file is a warning
// in `job`, and a lack of memory or a limit fails it.
bool odori_accept_texture(Job *job, const Job *part);

#endif
