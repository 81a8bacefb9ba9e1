// A model as a VRM 1.0 avatar, and a dance as a VRM animation for any avatar. Part of
// odori-convert. docs/vrm.md has the rules. What a format cannot hold is one warning.
#ifndef ODORI_VRM_H
#define ODORI_VRM_H

#include <odori/convert.h>

// What the avatar's licence permits. Without any, only its author may wear it, for personal use
// without profit and with credit, and nobody may change it or pass it on.
enum {
    ODORI_VRM_ALLOW_LICENSED = 0x001, // people with a licence of their own may wear it
    ODORI_VRM_ALLOW_EVERYONE = 0x002,
    ODORI_VRM_ALLOW_PERSONAL_PROFIT = 0x004,
    ODORI_VRM_ALLOW_CORPORATE = 0x008,
    ODORI_VRM_ALLOW_VIOLENT = 0x010,
    ODORI_VRM_ALLOW_SEXUAL = 0x020,
    ODORI_VRM_ALLOW_POLITICAL = 0x040, // and religious
    ODORI_VRM_ALLOW_ANTISOCIAL = 0x080,
    ODORI_VRM_ALLOW_NO_CREDIT = 0x100,
    ODORI_VRM_ALLOW_REDISTRIBUTION = 0x200,
    ODORI_VRM_ALLOW_MODIFICATION = 0x400,
    ODORI_VRM_ALLOW_MODIFIED_REDISTRIBUTION = 0x800,
};

typedef struct odori_vrm_options {
    const odori_host *host;
    const char *author;      // required
    const char *license_url; // of the model's own terms, or NULL
    uint32_t allow;          // ODORI_VRM_ALLOW_*
    odori_bytes thumbnail;   // a square PNG, unless `data` is NULL
    bool no_springs;         // leave out spring bones and colliders
    // Replaces the built-in data/expressions.tsv, unless `data` is NULL.
    odori_bytes expression_map;
    const char *expression_map_name; // what messages call it
} odori_vrm_options;

// The assets must be in glTF space. Without sphere maps and toons among their textures, there are
// no matcaps and shade is a plain grey.
ODORI_API bool odori_write_vrm(const odori_assets *assets, odori_sink sink,
                               const odori_vrm_options *options, odori_error *error);

typedef struct odori_vrma_options {
    odori_clip_options clip; // also gives the host; the space is always glTF's
    const char *name;        // of the animation, or NULL
    odori_bytes expression_map;
    const char *expression_map_name;
} odori_vrma_options;

// The assets are the bound model's, in glTF space, and need no package. odori_standard_model()
// stands in where there is no model.
ODORI_API bool odori_write_vrma(const odori_assets *assets, const odori_binding *binding,
                                odori_sink sink, const odori_vrma_options *options,
                                odori_error *error);

#endif
