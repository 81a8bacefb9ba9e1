// Skinning as a plain loop over vertices, written straight from the formulas. The fast paths are
// checked against it, and the benchmark compares their speed with its.
#ifndef ODORI_TESTS_SCALAR_SKIN_H
#define ODORI_TESTS_SCALAR_SKIN_H

#include <odori/model.h>

// All in MMD space. `world` and `weights` are a player's.
void skin_one_by_one(const odori_model *model, const odori_transform *world, const float *weights,
                     odori_vec3 *positions, odori_vec3 *normals);

#endif
