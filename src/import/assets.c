// Runs every import stage for one model.
#include "base/arena.h"

#include <odori/convert.h>

static bool run_stages(odori_assets *assets, odori_package *package,
                       const odori_assets_options *options, odori_error *error) {
    const odori_model *model = assets->model;
    const odori_host *host = options->host;
    odori_names_options naming = {host, options->original_names, options->glossary,
                                  options->glossary_name};
    assets->names = odori_names_create(model, &naming, error);
    if (!assets->names) {
        return false;
    }
    odori_humanoid_options mapping = {host, options->space, options->humanoid_map,
                                      options->humanoid_map_name};
    assets->humanoid = odori_humanoid_create(model, &mapping, error);
    assets->meshes =
        assets->humanoid
            ? odori_meshes_create(model, &(odori_space_options){host, options->space}, error)
            : NULL;
    if (assets->meshes && package) {
        assets->textures = odori_textures_load(
            package, &(odori_texture_options){host, .base_only = options->base_textures_only},
            error);
    }
    if (!assets->meshes || (package && !assets->textures)) {
        return false;
    }
    odori_plan_options planning = {host, options->transparent_below, options->depth_write_from,
                                   options->original_names ? NULL : assets->names->materials};
    assets->materials =
        odori_plan_materials(model, package ? assets->textures->coverages : NULL, &planning, error);
    return assets->materials != NULL;
}

odori_assets *odori_assets_create(const odori_model *model, odori_package *package,
                                  const odori_assets_options *given, odori_error *error) {
    odori_assets_options options = OPTIONS_OR_DEFAULT(odori_assets_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    if (package && odori_package_model(package) != model) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "the package is not the model's");
    }
    odori_assets *assets = odori_object_new(&job, sizeof *assets);
    if (assets) {
        *assets = (odori_assets){.model = model, .space = options.space};
    }
    if (!odori_job_end(&job, error) || !assets || !run_stages(assets, package, &options, error)) {
        odori_assets_free(assets);
        return NULL;
    }
    return assets;
}

void odori_assets_free(odori_assets *assets) {
    if (assets) {
        odori_names_free(assets->names);
        odori_humanoid_free(assets->humanoid);
        odori_meshes_free(assets->meshes);
        odori_textures_free(assets->textures);
        odori_material_plans_free(assets->materials);
    }
    odori_object_free(assets);
}
