// The least model that makes an avatar, for the tests of VRM.
#ifndef ODORI_TESTS_VRM_FIGURE_H
#define ODORI_TESTS_VRM_FIGURE_H

#include "exported.h"

// The arms hang at 3 in 5. One triangle lies on a foot, half a unit above the floor.
odori_model *new_figure(void);

// Fails the test unless the path leads to a string.
const char *text_at(json_t *root, const char *path);

#endif
