// A material plan as property values for the Unity shaders that a project is likely to have.
#include "asset/materials.h"
#include "base/text.h"
#include "base/vector.h"

enum { MAX_PROPERTIES = 32 };

// The values of Unity's CullMode and BlendMode, and of lilToon's own modes.
enum { CULL_OFF = 0, CULL_BACK = 2 };
enum { BLEND_ONE = 1, BLEND_SOURCE_ALPHA = 5, BLEND_ONE_MINUS_SOURCE_ALPHA = 10 };
enum { LIL_TRANSPARENT = 2, LIL_MATCAP_ADD = 1, LIL_MATCAP_MULTIPLY = 3 };

#define OUTLINE_PER_EDGE_SIZE 0.25f // lilToon's widths are centimetres

typedef struct List {
    int32_t count;
    odori_property items[MAX_PROPERTIES];
} List;

static void set_float(List *list, const char *name, float value) {
    list->items[list->count++] =
        (odori_property){name, ODORI_PROPERTY_FLOAT, ODORI_NONE, {.x = value}};
}

static void set_color(List *list, const char *name, odori_vec4 color) {
    list->items[list->count++] = (odori_property){name, ODORI_PROPERTY_COLOR, ODORI_NONE, color};
}

static void set_texture(List *list, const char *name, int32_t texture) {
    if (texture != ODORI_NONE) {
        list->items[list->count++] =
            (odori_property){name, ODORI_PROPERTY_TEXTURE, .texture = texture};
    }
}

static void set_keyword(List *list, const char *name) {
    list->items[list->count++] =
        (odori_property){name, ODORI_PROPERTY_KEYWORD, .texture = ODORI_NONE};
}

static void set_blending(List *list, const odori_material_plan *plan, int source) {
    set_float(list, "_SrcBlend", (float)source);
    set_float(list, "_DstBlend", BLEND_ONE_MINUS_SOURCE_ALPHA);
    set_float(list, "_ZWrite", plan->depth_write);
}

// `words` is lower case, each word followed by a space.
static bool has_any_word(const char *name, const char *words) {
    for (; *words; words = strchr(words, ' ') + 1) {
        for (const char *at = name; at && *at; at++) {
            if (odori_same_ignoring_case(at, words, strcspn(words, " "))) {
                return true;
            }
        }
    }
    return false;
}

static void set_toon_shadow(List *list, const odori_material_plan *plan, const odori_colors *colors,
                            const char *name) {
    bool is_face = has_any_word(name, "face skin body head kao kawa hifu hada lian ");
    bool is_eye = has_any_word(name, "eye iris hitomi yan ");
    Vec3 shade = colors->ambient;
    odori_vec4 diffuse = colors->diffuse;
    set_float(list, "_UseShadow", 1);
    set_float(list, "_ShadowReceive", 1);
    set_color(list, "_ShadowColor", (odori_vec4){shade.x, shade.y, shade.z, 1});
    set_texture(list, "_ShadowColorTex", plan->texture);
    set_color(list, "_Shadow2ndColor", (odori_vec4){shade.x, shade.y, shade.z, 0});
    set_color(list, "_ShadowBorderColor",
              (odori_vec4){diffuse.x / 2 + shade.x / 2, diffuse.y / 2 + shade.y / 2,
                           diffuse.z / 2 + shade.z / 2, 1});
    set_float(list, "_ShadowBorder", is_face ? 0.3f : is_eye ? 0.1f : 0.5f);
    set_float(list, "_lilShadowCasterBias", is_face || is_eye ? 0.05f : 0);
}

static const char *plan_liltoon(List *list, const odori_material_plan *plan,
                                const odori_colors *colors, const char *name) {
    set_color(list, "_Color", colors->diffuse);
    set_texture(list, "_MainTex", plan->texture);
    set_float(list, "_Cull", plan->double_sided ? CULL_OFF : CULL_BACK);
    set_toon_shadow(list, plan, colors, name);
    // A sub-texture is mapped by UV, which a matcap cannot do.
    if (plan->sphere_mode == ODORI_SPHERE_MULTIPLY || plan->sphere_mode == ODORI_SPHERE_ADD) {
        set_float(list, "_UseMatCap", 1);
        set_texture(list, "_MatCapTex", plan->sphere);
        set_color(list, "_MatCapColor", (odori_vec4){1, 1, 1, 1});
        set_float(list, "_MatCapBlendMode",
                  plan->sphere_mode == ODORI_SPHERE_ADD ? LIL_MATCAP_ADD : LIL_MATCAP_MULTIPLY);
    }
    if (plan->transparent) {
        set_float(list, "_TransparentMode", LIL_TRANSPARENT);
        set_blending(list, plan, BLEND_ONE);
        set_float(list, "_AlphaToMask", 0);
    }
    if (!plan->edge || plan->transparent) {
        return "_lil/lilToonMulti";
    }
    set_float(list, "_UseOutline", 1);
    set_float(list, "_OutlineWidth", OUTLINE_PER_EDGE_SIZE * plan->edge_size);
    set_color(list, "_OutlineColor", plan->edge_color);
    set_float(list, "_OutlineEnableLighting", 0);
    return "Hidden/lilToonMultiOutline";
}

static const char *plan_urp(List *list, const odori_material_plan *plan,
                            const odori_colors *colors) {
    set_color(list, "_BaseColor", colors->diffuse);
    set_texture(list, "_BaseMap", plan->texture);
    set_float(list, "_Cull", plan->double_sided ? CULL_OFF : CULL_BACK);
    if (plan->transparent) {
        set_float(list, "_Surface", 1);
        set_keyword(list, "_SURFACE_TYPE_TRANSPARENT");
        set_blending(list, plan, BLEND_SOURCE_ALPHA);
    }
    return "Universal Render Pipeline/Unlit";
}

// These shaders cannot blend and write depth at once; the cutout one comes nearest.
static const char *plan_built_in(List *list, const odori_material_plan *plan,
                                 const odori_colors *colors) {
    set_color(list, "_Color", colors->diffuse);
    set_texture(list, "_MainTex", plan->texture);
    if (plan->alpha_mode == ODORI_ALPHA_MASK) {
        set_float(list, "_Cutoff", 0.5f);
        return "Unlit/Transparent Cutout";
    }
    return plan->transparent             ? "Unlit/Transparent"
           : plan->texture != ODORI_NONE ? "Unlit/Texture"
                                         : "Unlit/Color";
}

void odori_plan_unity_shaders(Arena *arena, odori_material_plan *plan, const odori_colors *colors,
                              const char *english_name) {
    for (int kind = 0; kind < ODORI_SHADER_COUNT; kind++) {
        List list = {0};
        const char *shader = kind == ODORI_SHADER_LILTOON
                                 ? plan_liltoon(&list, plan, colors, english_name)
                             : kind == ODORI_SHADER_URP_UNLIT ? plan_urp(&list, plan, colors)
                                                              : plan_built_in(&list, plan, colors);
        plan->shaders[kind] = (odori_shader_plan){
            shader, list.count, COPY(arena, odori_property, list.items, list.count)};
    }
}
