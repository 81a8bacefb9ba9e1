// A model as people bring it: a file among its textures, a folder, or a zip. Part of
// odori-convert.
#ifndef ODORI_PACKAGE_H
#define ODORI_PACKAGE_H

#include <odori/material.h>

typedef struct odori_package odori_package;

typedef struct odori_package_options {
    const odori_host *host;
    // Which of several models: its path inside, its file name, its number in the list that the
    // error gives, or any part of its path that no other has.
    const char *model;
    // Textures are taken only from inside the input: the zip, the folder, or the folder that the
    // model file is in. This is one more folder that paths may lead into, and that is searched.
    const char *texture_root;
    // If there are several models and `model` is NULL, this is given their paths, as UTF-8, and
    // returns an index, or ODORI_NONE for none. It gets the host's `user`.
    int32_t (*choose)(void *user, const char *const *paths, int32_t count);
} odori_package_options;

// Finds the model and loads it. A zip is never unpacked to disk.
ODORI_API odori_package *odori_package_open(const char *path, const odori_package_options *options,
                                            odori_error *error);
ODORI_API void odori_package_free(odori_package *package);

// These last as long as the package.
ODORI_API const odori_model *odori_package_model(const odori_package *package);
ODORI_API const char *odori_package_model_path(const odori_package *package); // UTF-8, for display

// A texture as a file that any engine can load.
typedef struct odori_texture {
    int32_t width, height;
    odori_bytes file;      // no data if it is missing, unreadable or was not asked for
    const char *mime_type; // "image/png" or "image/jpeg"
} odori_texture;

typedef struct odori_textures {
    int32_t count;
    // One for each of the model's textures. Those that lead to one file share `file.data`.
    odori_texture *items;
    odori_coverage *coverages; // one for each of its materials
} odori_textures;

typedef struct odori_texture_options {
    const odori_host *host; // its task pool, if any, decodes several at once
    bool base_only;         // leave out sphere maps and toons
    // Only read the files, which is all that drawing needs. They keep their formats, so `mime_type`
    // may be NULL; coverages stay zeroed, and damage past a header goes unnoticed.
    bool as_found;
} odori_texture_options;

// Finds and measures the textures that materials use. Each one that is missing or unreadable is a
// warning. One thread at a time may call this on a package.
ODORI_API odori_textures *odori_textures_load(odori_package *package,
                                              const odori_texture_options *options,
                                              odori_error *error);
ODORI_API void odori_textures_free(odori_textures *textures);

// Decodes PNG, JPEG, BMP, TGA or DDS (BC1 to BC3, or uncompressed), told apart by content.
ODORI_API odori_pixels *odori_image_decode(const void *data, size_t size,
                                           const odori_load_options *options, odori_error *error);
ODORI_API void odori_image_free(odori_pixels *pixels);

// What this build of odori-convert has beyond its own tables, such as "MeCab, ICU, iconv".
ODORI_API const char *odori_convert_features(void);

// A decoder for odori_load_options, by one of iconv's names such as "gbk". One thread at a time
// may use it.
ODORI_API odori_decoder *odori_decoder_open(const char *encoding, const odori_host *host,
                                            odori_error *error);
ODORI_API void odori_decoder_free(odori_decoder *decoder);

#endif
