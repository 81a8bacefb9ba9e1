// One parser for each format. Each starts at offset 0 of a file that odori_identify() gave its
// kind, and fills a zeroed record.
#ifndef ODORI_FORMAT_PARSERS_H
#define ODORI_FORMAT_PARSERS_H

#include "format/reader.h"

#include <odori/motion.h>

void odori_parse_pmx(Reader *reader, odori_model *model);
void odori_parse_pmd(Reader *reader, odori_model *model);
void odori_parse_vmd(Reader *reader, odori_motion *motion);
void odori_parse_vpd(Reader *reader, odori_motion *motion);

void odori_parse_pmx_vertices(Reader *reader, odori_model *model);
void odori_parse_pmd_vertices(Reader *reader, odori_model *model);

// The runs of fields that PMX and PMD share.
void odori_parse_indices(Reader *reader, odori_model *model, size_t width);
void odori_parse_vertex_offsets(Reader *reader, odori_morph *morph, int64_t stated_count,
                                size_t width);
void odori_parse_body_fields(Reader *reader, odori_body *body);
void odori_parse_joint_fields(Reader *reader, odori_joint *joint);

bool odori_is_vpd(const uint8_t *data, size_t size);

#endif
