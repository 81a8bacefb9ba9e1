// PMD's bone types and IK list, expressed with PMX's flags and layers.
#ifndef ODORI_FORMAT_PMD_BONES_H
#define ODORI_FORMAT_PMD_BONES_H

#include "format/reader.h"

// Reads both sections. Returns the number of bones in the file: the model gets one more for each
// second chain on an IK bone, which PMX cannot express otherwise.
int32_t odori_parse_pmd_bones(Reader *reader, odori_model *model);

#endif
