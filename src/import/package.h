// What a package holds, and how its textures are found.
#ifndef ODORI_IMPORT_PACKAGE_H
#define ODORI_IMPORT_PACKAGE_H

#include "base/name_table.h"
#include "import/spellings.h"
#include "import/tree.h"

#include <odori/package.h>

// A tree, and once a texture needs them, its entries by folded path and by folded file name.
typedef struct Shelf {
    Tree tree;
    bool indexed;
    NameTable by_path, by_name;
} Shelf;

// How likely the folder of a loose model file is to hold the user's other things too.
typedef enum Company {
    COMPANY_NONE,
    COMPANY_LIKELY, // a folder directly in the home folder, such as Downloads, or /tmp
    COMPANY_CERTAIN // the home folder, or one above it
} Company;

// It grows as textures are looked for, so each call first gives its arena the call's job.
struct odori_package {
    odori_model *model;
    const char *display_path;
    const char *model_entry; // its path in `input`
    Shelf input, texture_root;
    Company company;
    Speller speller;
};

typedef struct Location {
    const Tree *tree; // NULL if the texture was not found
    Entry entry;
    bool is_outside; // then: whether its path leads where odori may not look
} Location;

Location odori_locate_texture(odori_package *package, const char *written);

#endif
