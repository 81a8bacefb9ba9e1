#include "asset/materials.h"

#include "base/vector.h"

#include <odori/scene.h>

enum { OPAQUE_QUEUE = 2500, TRANSPARENT_QUEUE = 3000 };

// Importers draw blended surfaces in any order and without depth, so hair with soft tips looks
// better cut than blended. Cutting is chosen while at most this share of what shows is soft.
#define MOST_SOFT_FOR_MASK 0.25

// MMD has no N.L term: a lit surface is diffuse times the light's colour, plus ambient.
odori_vec4 odori_lit_color(const odori_colors *colors) {
    Vec3 light = odori_motion_light(NULL, 0).color;
    return (odori_vec4){clamp_float(colors->diffuse.x * light.x + colors->ambient.x, 0, 1),
                        clamp_float(colors->diffuse.y * light.y + colors->ambient.y, 0, 1),
                        clamp_float(colors->diffuse.z * light.z + colors->ambient.z, 0, 1),
                        clamp_float(colors->diffuse.w, 0, 1)};
}

odori_vec4 odori_tinted_color(const odori_material_state *state) {
    odori_vec4 lit = odori_lit_color(&state->colors);
    odori_vec4 tint = state->texture_multiply;
    return (odori_vec4){lit.x * tint.x, lit.y * tint.y, lit.z * tint.z, lit.w};
}

static void plan_transparency(odori_material_plan *plan, odori_coverage coverage,
                              const odori_plan_options *options) {
    float alpha = plan->color.w;
    plan->coverage = coverage.texel_count > 0 ? coverage.mean : 1;
    bool texture_shows_through =
        plan->coverage < options->transparent_below || coverage.clear_count > 0;
    plan->transparent = texture_shows_through || alpha < 1;
    plan->depth_write = !plan->transparent || (coverage.opaque_count > 0 && alpha >= 1) ||
                        min_float(plan->coverage, alpha) >= options->depth_write_from;

    int32_t showing = coverage.texel_count - coverage.faint_count;
    bool can_cut = showing > 0 && coverage.soft_count <= MOST_SOFT_FOR_MASK * showing;
    plan->texture_alpha_mode = !texture_shows_through ? ODORI_ALPHA_OPAQUE
                               : can_cut              ? ODORI_ALPHA_MASK
                                                      : ODORI_ALPHA_BLEND;
    // 0.98 and 0.99 are how authors switch off self shadow or culling; nobody sees through them.
    plan->alpha_mode = alpha < 0.975f ? ODORI_ALPHA_BLEND : plan->texture_alpha_mode;
}

static odori_material_plan plan_material(const odori_material *material) {
    bool has_sphere = material->sphere != ODORI_NONE && material->sphere_mode != ODORI_SPHERE_OFF;
    return (odori_material_plan){
        .color = odori_lit_color(&material->colors),
        .texture = material->texture,
        .sphere = has_sphere ? material->sphere : ODORI_NONE,
        .sphere_mode = has_sphere ? material->sphere_mode : ODORI_SPHERE_OFF,
        .shared_toon = material->shared_toon,
        .toon = material->toon,
        .edge = (material->flags & ODORI_MATERIAL_EDGE) != 0,
        .edge_color = material->colors.edge_color,
        .edge_size = material->colors.edge_size,
        .double_sided = (material->flags & ODORI_MATERIAL_DOUBLE_SIDED) != 0};
}

odori_material_plans *odori_plan_materials(const odori_model *model,
                                           const odori_coverage *coverages,
                                           const odori_plan_options *given, odori_error *error) {
    odori_plan_options options = OPTIONS_OR_DEFAULT(odori_plan_options, given);
    options.transparent_below = options.transparent_below == 0 ? 0.99f : options.transparent_below;
    options.depth_write_from = options.depth_write_from == 0 ? 0.9f : options.depth_write_from;
    Job job;
    odori_job_begin(&job, options.host, NULL);
    odori_material_plans *plans = odori_object_new(&job, sizeof *plans);
    if (plans) {
        Arena *arena = odori_object_arena(plans);
        plans->count = model->material_count;
        plans->items = NEW(arena, odori_material_plan, plans->count);
        for (int32_t i = 0; i < plans->count && !job.failed; i++) {
            const odori_material *material = &model->materials[i];
            odori_material_plan *plan = &plans->items[i];
            *plan = plan_material(material);
            plan_transparency(plan, coverages ? coverages[i] : (odori_coverage){0}, &options);
            plan->queue = (plan->transparent ? TRANSPARENT_QUEUE : OPAQUE_QUEUE) + i;
            odori_plan_unity_shaders(arena, plan, &material->colors,
                                     options.names ? options.names[i] : material->english_name);
        }
    }
    return odori_object_finish(&job, plans, error);
}

void odori_material_plans_free(odori_material_plans *plans) {
    odori_object_free(plans);
}
