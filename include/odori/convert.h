// The whole odori-convert library: from a package and clips to files for other programs.
#ifndef ODORI_CONVERT_H
#define ODORI_CONVERT_H

#include <odori/names.h>
#include <odori/odori.h>
#include <odori/package.h>

// The results of every import stage for one model. Each is also a call of its own.
typedef struct odori_assets {
    const odori_model *model;
    odori_space space;
    odori_names *names;
    odori_meshes *meshes;
    odori_textures *textures; // NULL without a package
    odori_material_plans *materials;
    odori_humanoid *humanoid;
} odori_assets;

// These are the stages' own options, gathered.
typedef struct odori_assets_options {
    const odori_host *host;
    odori_space space;
    bool original_names;
    bool base_textures_only;
    float transparent_below, depth_write_from;
    odori_bytes glossary, humanoid_map;
    const char *glossary_name, *humanoid_map_name;
} odori_assets_options;

// `package` supplies the textures and may be NULL; if not, `model` must be its model. The model
// must outlive the result.
ODORI_API odori_assets *odori_assets_create(const odori_model *model, odori_package *package,
                                            const odori_assets_options *options,
                                            odori_error *error);
ODORI_API void odori_assets_free(odori_assets *assets);

typedef struct odori_animation {
    const char *name;
    const odori_clip *model; // from odori_clip_bake() or odori_clip_sparse(), or NULL
    const odori_clip *scene; // from odori_clip_scene(), or NULL
} odori_animation;

typedef struct odori_export {
    const odori_assets *assets; // NULL for a camera alone
    const odori_animation *animations;
    int32_t animation_count;
} odori_export;

typedef struct odori_gltf_options {
    const odori_host *host;
    bool text;           // a .gltf with its data inside, in place of a .glb
    bool lit;            // PBR materials in place of unlit ones
    bool original_names; // for the animations; the assets have their own
} odori_gltf_options;

// The assets and clips must be in glTF space, and the clips baked.
ODORI_API bool odori_write_gltf(const odori_export *content, odori_sink sink,
                                const odori_gltf_options *options, odori_error *error);

// Writes the clips as docs/clips.md describes them. `names` may be NULL for a camera alone.
ODORI_API bool odori_write_clip_json(const odori_model *model, const odori_names *names,
                                     const odori_animation *animations, int32_t animation_count,
                                     odori_sink sink, const odori_host *host, odori_error *error);

// Sends the host one warning for each kind of thing in the model or the motion that glTF has no
// place for. Either may be NULL.
ODORI_API void odori_report_gltf_losses(const odori_model *model, const odori_motion *motion,
                                        const odori_host *host);

#endif
