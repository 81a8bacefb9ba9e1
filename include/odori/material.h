// How to draw each material in an engine that sorts by transparency, which MMD does not.
#ifndef ODORI_MATERIAL_H
#define ODORI_MATERIAL_H

#include <odori/model.h>

typedef struct odori_pixels {
    int32_t width, height;
    const uint8_t *rgba; // rows from the top, not premultiplied
} odori_pixels;

// The alpha of the texels under a material's triangles. Zeroed, it stands for no texture.
typedef struct odori_coverage {
    int32_t texel_count;
    int32_t clear_count;  // alpha 0
    int32_t opaque_count; // alpha 255
    int32_t faint_count;  // too near 0 to see, those at 0 included
    int32_t soft_count;   // plainly between 0 and 255
    float mean;           // from 0 to 1
} odori_coverage;

// Rasterises the material's triangles over its texture, which repeats.
ODORI_API bool odori_measure_coverage(const odori_model *model, int32_t material,
                                      odori_pixels texture, odori_coverage *coverage,
                                      const odori_host *host, odori_error *error);

// As glTF means them.
typedef enum odori_alpha_mode {
    ODORI_ALPHA_OPAQUE,
    ODORI_ALPHA_MASK, // cut at one half
    ODORI_ALPHA_BLEND,
} odori_alpha_mode;

typedef enum odori_unity_shader {
    ODORI_SHADER_LILTOON,
    ODORI_SHADER_URP_UNLIT,
    ODORI_SHADER_BUILT_IN_UNLIT,
    ODORI_SHADER_COUNT
} odori_unity_shader;

typedef enum odori_property_type {
    ODORI_PROPERTY_FLOAT,   // in value.x
    ODORI_PROPERTY_COLOR,   // as displayed, which is what Unity's Material.SetColor() takes
    ODORI_PROPERTY_TEXTURE, // in `texture`
    ODORI_PROPERTY_KEYWORD, // to enable
} odori_property_type;

typedef struct odori_property {
    const char *name;
    odori_property_type type;
    int32_t texture;
    odori_vec4 value;
} odori_property;

typedef struct odori_shader_plan {
    const char *shader; // for Shader.Find()
    int32_t property_count;
    odori_property *properties;
} odori_shader_plan;

typedef struct odori_material_plan {
    odori_vec4 color;        // under MMD's default light, as displayed; multiplies the texture
    int32_t texture, sphere; // or ODORI_NONE
    odori_sphere_mode sphere_mode;
    bool shared_toon;
    int32_t toon;
    bool edge;
    odori_vec4 edge_color;
    float edge_size;
    bool double_sided;

    float coverage; // the texture's mean alpha under the triangles
    bool transparent, depth_write;
    int32_t queue; // Unity's render queue, which keeps the file's order
    odori_alpha_mode alpha_mode;
    odori_alpha_mode texture_alpha_mode; // what it would be if color.w were 1

    odori_shader_plan shaders[ODORI_SHADER_COUNT];
} odori_material_plan;

typedef struct odori_material_plans {
    int32_t count;
    odori_material_plan *items;
} odori_material_plans;

typedef struct odori_plan_options {
    const odori_host *host;
    float transparent_below; // coverage; 0 means 0.99
    float depth_write_from;  // coverage; 0 means 0.9
    // English names, by which faces and eyes are told. NULL means the model's own.
    const char *const *names;
} odori_plan_options;

// `coverages` has one for each material; NULL means that every texture is opaque.
ODORI_API odori_material_plans *odori_plan_materials(const odori_model *model,
                                                     const odori_coverage *coverages,
                                                     const odori_plan_options *options,
                                                     odori_error *error);
ODORI_API void odori_material_plans_free(odori_material_plans *plans);

#define ODORI_SHARED_TOON_SIZE 32

// Paints one of MMD's own ten toon ramps, from 0 to 9, into 32 by 32 RGBA pixels.
ODORI_API void odori_shared_toon(int32_t index, uint8_t *rgba);

// A material after morphs. A texel becomes texel * multiply + add.
typedef struct odori_material_state {
    odori_colors colors;
    odori_vec4 texture_multiply, sphere_multiply, toon_multiply;
    odori_vec4 texture_add, sphere_add, toon_add;
} odori_material_state;

// Fills one state for each material, from weights as odori_player_morphs() gives them.
ODORI_API void odori_morph_materials(const odori_model *model, const float *weights,
                                     odori_material_state *states);

#endif
