// Makes a freshly parsed model keep the promises of odori/model.h, counting each repair.
#ifndef ODORI_FORMAT_REPAIR_H
#define ODORI_FORMAT_REPAIR_H

#include "base/arena.h"

#include <odori/model.h>

void odori_repair_model(Arena *scratch, odori_model *model);

// The last part of that: needs every index to be in range.
void odori_cut_cycles(Arena *scratch, odori_model *model);

#endif
