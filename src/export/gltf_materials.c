// Materials and textures. Most importers cannot animate a material, so each gets the one look
// that is most nearly right throughout, and is hidden by other means when its alpha is gone.
#include "export/gltf.h"

#define INVISIBLE_BELOW (1 / 255.0f)
#define SOLID_FROM 0.975f
#define SOLID_SHARE 0.8 // of the frames on which it shows: then its fades count as switches

// What the animations do to a material's alpha, frame by frame.
typedef struct AlphaHistory {
    int64_t frames, shown, solid;
    odori_vec4 first, strongest;
} AlphaHistory;

static AlphaHistory follow_alpha(const Gltf *gltf, int32_t material, odori_vec4 base) {
    AlphaHistory history = {0};
    for (int32_t i = 0; i < gltf->content.animation_count; i++) {
        const odori_clip *clip = gltf->content.animations[i].model;
        const odori_channel *channel = odori_find_channel(clip, ODORI_CHANNEL_COLOR, material);
        for (int32_t frame = 0; clip && frame < odori_frame_count(clip); frame++) {
            float key[4] = {base.x, base.y, base.z, base.w};
            if (channel) {
                odori_channel_sample(channel, odori_frame_time(clip, frame), key);
            }
            odori_vec4 color = {key[0], key[1], key[2], key[3]};
            history.first = history.frames == 0 ? color : history.first;
            history.strongest =
                history.frames++ == 0 || color.w > history.strongest.w ? color : history.strongest;
            history.shown += color.w >= INVISIBLE_BELOW;
            history.solid += color.w >= SOLID_FROM;
        }
    }
    return history;
}

static Look decide_look(const Gltf *gltf, int32_t material) {
    const odori_material_plan *plan = &gltf->content.assets->materials->items[material];
    Look look = {plan->color, plan->alpha_mode,
                 odori_first_channel(gltf, ODORI_CHANNEL_UV_OFFSET, material) != NULL,
                 .switch_node = ODORI_NONE, .material = ODORI_NONE};
    if (!odori_first_channel(gltf, ODORI_CHANNEL_COLOR, material)) {
        return look;
    }
    AlphaHistory history = follow_alpha(gltf, material, plan->color);
    bool toggles = history.shown > 0 && history.shown < history.frames;
    bool is_solid = toggles ? (double)history.solid >= SOLID_SHARE * (double)history.shown
                            : history.solid == history.frames;
    look.color = toggles ? history.strongest : history.first;
    look.alpha_mode = is_solid ? plan->texture_alpha_mode : ODORI_ALPHA_BLEND;
    if (toggles) {
        look.hidden_below = look.color.w * (look.alpha_mode == ODORI_ALPHA_BLEND ? 0.1f : 0.5f);
        look.starts_hidden = history.first.w < look.hidden_below;
    }
    return look;
}

int32_t odori_add_texture(Gltf *gltf, int32_t texture) {
    int32_t *added = gltf->added_textures;
    Document *document = gltf->document;
    const odori_textures *textures = gltf->content.assets->textures;
    if (texture == ODORI_NONE || !textures || !textures->items[texture].file.data) {
        return ODORI_NONE;
    }
    for (int32_t i = 0; i < texture; i++) { // several paths may lead to one file
        if (textures->items[i].file.data == textures->items[texture].file.data) {
            texture = i;
        }
    }
    if (added[texture] == ODORI_NONE) {
        const odori_texture *image = &textures->items[texture];
        int32_t view = odori_add_view(document, image->file.data, image->file.size, 0);
        int32_t source = odori_add_item(
            document, "images",
            json_pack("{ss++siss}", "name", gltf->content.assets->names->model, "_texture",
                      odori_arena_print(document->arena, "%02d", texture), "bufferView", view,
                      "mimeType", image->mime_type));
        if (source == 0) { // smooth, with mipmaps, and by default repeating
            odori_add_item(document, "samplers",
                           json_pack("{sisi}", "magFilter", 9729, "minFilter", 9987));
        }
        added[texture] = odori_add_item(document, "textures",
                                        json_pack("{sisi}", "sampler", 0, "source", source));
    }
    return added[texture];
}

// Only the file's name: a path may hold its author's folders.
static json_t *texture_name(const odori_model *model, int32_t texture) {
    if (texture == ODORI_NONE) {
        return json_null();
    }
    const char *name = model->textures[texture];
    for (const char *at = name; *at; at++) {
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    }
    return json_string(name);
}

static json_t *mmd_values(const Gltf *gltf, int32_t index) {
    static const char *const sphere_modes[] = {"off", "multiply", "add", "subTexture"};
    const odori_model *model = gltf->model;
    const odori_material *material = &model->materials[index];
    const odori_material_plan *plan = &gltf->content.assets->materials->items[index];
    const odori_colors *colors = &material->colors;
    return json_pack(
        "{ss si so so sf so sb so sf so so ss so sb sb sb sb sb si}", "name", material->name,
        "order", index, "diffuse", JSON_FLOATS(colors->diffuse), "specular",
        JSON_FLOATS(colors->specular), "specularPower", (double)colors->specular_power, "ambient",
        JSON_FLOATS(colors->ambient), "edge", plan->edge, "edgeColor",
        JSON_FLOATS(colors->edge_color), "edgeSize", (double)colors->edge_size, "texture",
        texture_name(model, material->texture), "sphere", texture_name(model, plan->sphere),
        "sphereMode", sphere_modes[plan->sphere_mode], "toon",
        plan->shared_toon ? json_sprintf("toon%02d.bmp", plan->toon + 1)
                          : texture_name(model, plan->toon),
        "groundShadow", (material->flags & ODORI_MATERIAL_GROUND_SHADOW) != 0, "castsShadow",
        (material->flags & ODORI_MATERIAL_CASTS_SHADOW) != 0, "receivesShadow",
        (material->flags & ODORI_MATERIAL_RECEIVES_SHADOW) != 0, "transparent", plan->transparent,
        "depthWrite", plan->depth_write, "renderQueue", plan->queue);
}

// The usual match of a Blinn-Phong highlight. Without a highlight the surface is matte.
static double roughness_of(const odori_colors *colors) {
    bool shines = !vec3_is_zero(colors->specular) && colors->specular_power > 0;
    return shines ? sqrt(sqrt(2 / ((double)colors->specular_power + 2))) : 1;
}

static void add_material(Gltf *gltf, int32_t index) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    Document *document = gltf->document;
    const odori_assets *assets = gltf->content.assets;
    const odori_material_plan *plan = &assets->materials->items[index];
    Look *look = &gltf->looks[index];
    odori_vec4 factor = odori_linear_color(look->color);
    json_t *material =
        json_pack("{ss s{sosisf} ss sb s{so}}", "name", assets->names->materials[index],
                  "pbrMetallicRoughness", "baseColorFactor", JSON_FLOATS(factor), "metallicFactor",
                  0, "roughnessFactor", roughness_of(&gltf->model->materials[index].colors),
                  "alphaMode", alpha_modes[look->alpha_mode], "doubleSided", plan->double_sided,
                  "extras", "mmd", mmd_values(gltf, index));
    int32_t texture = odori_add_texture(gltf, plan->texture);
    look->scrolls &= texture != ODORI_NONE;
    if (texture != ODORI_NONE) {
        json_t *use = SET(document, json_object_get(material, "pbrMetallicRoughness"),
                          "baseColorTexture", json_pack("{si}", "index", texture));
        if (look->scrolls) {
            float offset[2] = {0, 0};
            const odori_channel *channel = odori_find_channel(gltf->content.animations[0].model,
                                                              ODORI_CHANNEL_UV_OFFSET, index);
            if (channel) {
                odori_channel_sample(channel, 0, offset);
            }
            SET(document, odori_extension(document, use, "KHR_texture_transform"), "offset",
                JSON_FLOATS(offset));
        }
    }
    if (!gltf->options.lit) {
        odori_extension(document, material, "KHR_materials_unlit");
    }
    look->material = odori_add_item(document, "materials", material);
}

void odori_add_materials(Gltf *gltf) {
    const odori_model *model = gltf->model;
    gltf->looks = NEW(gltf->document->arena, Look, model->material_count);
    gltf->added_textures = odori_arena_no_indices(gltf->document->arena, model->texture_count);
    for (int32_t i = 0; gltf->added_textures && i < model->material_count; i++) {
        gltf->looks[i] = decide_look(gltf, i);
        if (model->materials[i].index_count > 0) {
            add_material(gltf, i);
        }
    }
}
