// MToon on top of the unlit materials that the glTF stage wrote.
#include "export/vrm.h"

#define EDGE_UNITS 0.02f // an outline of size 1, as wide as MMD draws it on a figure in full view

enum { QUEUE_OFFSETS = 10 };

// A toon's last row is the colour of full shade. `known` keeps each texture's, with w set.
static odori_vec4 shade_of(const Avatar *avatar, const odori_material_plan *plan,
                           odori_vec4 *known) {
    enum { SIZE = ODORI_SHARED_TOON_SIZE };
    const odori_textures *textures = avatar->assets->textures;
    uint8_t shared[4 * SIZE * SIZE];
    odori_pixels pixels = {SIZE, SIZE, shared};
    odori_pixels *decoded = NULL;
    if (plan->toon == ODORI_NONE) {
        return (odori_vec4){1, 1, 1, 1};
    }
    if (!plan->shared_toon && known[plan->toon].w != 0) {
        return known[plan->toon];
    }
    if (!plan->shared_toon && textures && textures->items[plan->toon].file.data) {
        Job *job = avatar->arena->job;
        odori_bytes file = textures->items[plan->toon].file;
        odori_error error;
        decoded = odori_image_decode(file.data, file.size,
                                     &(odori_load_options){.host = &job->host}, &error);
        if (!decoded) {
            odori_fail_with(job, &error);
        }
    }
    if (decoded) {
        pixels = *decoded;
    } else {
        odori_shared_toon(plan->shared_toon ? plan->toon : 0, shared);
    }
    const uint8_t *texel = pixels.rgba + 4 * (size_t)pixels.width * (size_t)(pixels.height - 1);
    odori_vec4 shade = {texel[0] / 255.0f, texel[1] / 255.0f, texel[2] / 255.0f, 1};
    odori_image_free(decoded);
    if (!plan->shared_toon) {
        known[plan->toon] = shade;
    }
    return shade;
}

odori_vec4 odori_shade_color(odori_vec4 lit, odori_vec4 shade) {
    return odori_linear_color((odori_vec4){lit.x * shade.x, lit.y * shade.y, lit.z * shade.z, 1});
}

// MMD scales the outline at each vertex; MToon has one width.
static float outline_units(const odori_model *model, const odori_material *material) {
    double sum = 0;
    for (int32_t i = 0; i < material->index_count; i++) {
        sum += (double)model->vertices[model->indices[material->first_index + i]].edge_scale;
    }
    return clamp_float(EDGE_UNITS * material->colors.edge_size *
                           (float)(sum / material->index_count),
                       0, FAR_AWAY);
}

static void add_material(Avatar *avatar, Gltf *gltf, int32_t index, int32_t queue_offset) {
    Document *document = gltf->document;
    const odori_material_plan *plan = &avatar->assets->materials->items[index];
    const Look *look = &gltf->looks[index];
    json_t *material = odori_item(document, "materials", look->material);
    json_t *mtoon = odori_vrm_extension(document, material, "VRMC_materials_mtoon");
    SET(document, mtoon, "transparentWithZWrite",
        json_boolean(look->alpha_mode == ODORI_ALPHA_BLEND && plan->depth_write));
    SET(document, mtoon, "renderQueueOffsetNumber", json_integer(queue_offset));

    odori_vec4 shade = odori_shade_color(look->color, avatar->shades[index]);
    SET(document, mtoon, "shadeColorFactor", odori_json_floats(&shade, 3));
    SET(document, mtoon, "shadingToonyFactor", json_real(0.9));
    json_t *texture =
        json_object_get(json_object_get(material, "pbrMetallicRoughness"), "baseColorTexture");
    if (texture) {
        SET(document, mtoon, "shadeMultiplyTexture", json_incref(texture));
    }

    int32_t matcap =
        plan->sphere_mode == ODORI_SPHERE_ADD ? odori_add_texture(gltf, plan->sphere) : ODORI_NONE;
    int shine = matcap != ODORI_NONE;
    SET(document, mtoon, "matcapFactor", json_pack("[iii]", shine, shine, shine));
    if (matcap != ODORI_NONE) {
        SET(document, mtoon, "matcapTexture", json_pack("{si}", "index", matcap));
    }

    float width = plan->edge && plan->edge_color.w > 0
                      ? outline_units(gltf->model, &gltf->model->materials[index])
                      : 0;
    if (width > 0) {
        odori_vec4 color = odori_linear_color(plan->edge_color);
        SET(document, mtoon, "outlineWidthMode", json_string("worldCoordinates"));
        SET(document, mtoon, "outlineWidthFactor",
            json_real((double)(avatar->space.scale * width)));
        SET(document, mtoon, "outlineColorFactor", odori_json_floats(&color, 3));
        SET(document, mtoon, "outlineLightingMixFactor", json_integer(0));
    }
}

// Blended materials keep the file's order, as far as ten places allow: from 0 up if they write
// depth, and from -9 up if not.
void odori_add_mtoon(Avatar *avatar, Gltf *gltf) {
    const odori_material_plans *plans = avatar->assets->materials;
    odori_vec4 *known = NEW(avatar->arena, odori_vec4, gltf->model->texture_count);
    avatar->shades = NEW(avatar->arena, odori_vec4, plans->count);
    int32_t totals[2] = {0}, placed[2] = {0}, lost_spheres = 0;
    for (int32_t i = 0; i < plans->count; i++) {
        totals[plans->items[i].depth_write] += gltf->looks[i].alpha_mode == ODORI_ALPHA_BLEND;
    }
    for (int32_t i = 0; known && i < plans->count && !avatar->arena->job->failed; i++) {
        const odori_material_plan *plan = &plans->items[i];
        if (gltf->looks[i].material == ODORI_NONE) {
            continue;
        }
        int32_t offset = 0;
        if (gltf->looks[i].alpha_mode == ODORI_ALPHA_BLEND) {
            offset = placed[plan->depth_write]++ * QUEUE_OFFSETS /
                     max_int(totals[plan->depth_write], QUEUE_OFFSETS);
            offset -= plan->depth_write ? 0 : QUEUE_OFFSETS - 1;
        }
        avatar->shades[i] = shade_of(avatar, plan, known);
        add_material(avatar, gltf, i, offset);
        lost_spheres +=
            plan->sphere_mode != ODORI_SPHERE_OFF && plan->sphere_mode != ODORI_SPHERE_ADD;
    }
    odori_note_loss(&avatar->losses, lost_spheres, "sphere maps that multiply");
}
