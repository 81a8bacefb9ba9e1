// Clips and glTF files made through the public calls, and reading them back.
#ifndef ODORI_TESTS_EXPORTED_H
#define ODORI_TESTS_EXPORTED_H

#include "builder.h"

#include <odori/convert.h>

#include <jansson.h>

// A new material of two triangles on new vertices, with UVs from `from` to `to`.
odori_material *add_panel(odori_model *model, const char *name, odori_vec2 from, odori_vec2 to);

// Everything below fails the test on an error, and its results last until the program ends.

const odori_assets *assets_of_file(const char *path);

const odori_clip *baked_clip(const odori_model *model, const odori_motion *motion,
                             odori_clip_options options);

// NULL if there is none.
const odori_channel *channel_of(const odori_clip *clip, odori_channel_kind kind, int32_t target);

// Components past the channel's width are 0.
odori_vec4 channel_at(const odori_clip *clip, odori_channel_kind kind, int32_t target,
                      double frame);

json_t *parsed_json(const void *text, size_t size);

// The JSON of a GLB.
json_t *glb_json(Buffer glb);

// Follows keys and indices that are separated by slashes. NULL if they lead nowhere.
json_t *json_at(json_t *root, const char *path);

#endif
