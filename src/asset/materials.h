// What planning materials shares with the clips and the shader tables.
#ifndef ODORI_ASSET_MATERIALS_H
#define ODORI_ASSET_MATERIALS_H

#include "base/arena.h"

#include <odori/material.h>

// The colour that multiplies the texture under MMD's default light, as displayed.
odori_vec4 odori_lit_color(const odori_colors *colors);

// The same with the morphs' tint of the texture, which may take it out of 0 to 1.
odori_vec4 odori_tinted_color(const odori_material_state *state);

// Fills `shaders` from the rest of the plan.
void odori_plan_unity_shaders(Arena *arena, odori_material_plan *plan, const odori_colors *colors,
                              const char *english_name);

#endif
