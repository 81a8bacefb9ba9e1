// Small files that use every feature of their format, laid out by hand. They describe one figure:
// a leg with IK, and a lock of hair with physics.
#ifndef ODORI_TESTS_SPECIMENS_H
#define ODORI_TESTS_SPECIMENS_H

#include "lay.h"

// `layout` gives the encoding and the widths. Version 2.1 adds QDEF, flip and impulse morphs, a
// hinge and a soft body.
Buffer specimen_pmx(Layout layout, bool version_2_1);

// The first is UTF-16 with 2-byte vertex indices and 1-byte others.
Buffer plain_pmx(void);
Buffer full_pmx(void);

enum { PMD_TAILS = 4, VMD_SECTIONS = 6 };

// These end after so many optional tails, or sections.
Buffer specimen_pmd(int tails);
Buffer specimen_vmd(int sections, bool old_header);

// In UTF-8 with Windows line ends.
extern const char specimen_vpd[];

// Appends a VMD bone key that moves along X, with MMD's default curves.
void lay_bone_key(Layout *layout, const char *name, uint32_t frame, float x);

#endif
