// Finds, decodes and measures a model's textures, and makes a PNG of each that is not one or a
// JPEG already. Files are read in turn, a batch at a time, and each batch is decoded in parallel.
#include "format/pmx_layout.h"
#include "import/image.h"
#include "import/package.h"
#include "import/png_write.h"

#include <odori/limits.h>

enum { BATCH_BYTES = 96 << 20, BATCH_COUNT = 32, HEADER_BYTES = 4096 };

// One texture's work. It has a job of its own, since its failure is mostly just a warning.
typedef struct Task {
    int32_t texture;
    Job job;
    Arena arena;
    odori_bytes file;
    ImageInfo info;
    odori_texture result;
} Task;

typedef struct Loader {
    Job *job;
    odori_package *package;
    odori_textures *textures;
    Location *locations;             // for each texture; none for one that is not to be read
    int32_t *originals;              // for each texture, the first that leads to the same file
    int32_t *first_user, *next_user; // for each texture, a list of the materials that it colours
    Task *tasks;
    int32_t task_count;
    double batch_bytes, total_bytes, total_pixels;
} Loader;

static bool is_opaque(odori_pixels pixels) {
    uint8_t alphas = 0xFF;
    for (size_t i = 0; i < (size_t)pixels.width * (size_t)pixels.height; i++) {
        alphas &= pixels.rgba[4 * i + 3];
    }
    return alphas == 0xFF;
}

static void decode_task(void *context, int32_t index) {
    Loader *loader = context;
    Task *task = &loader->tasks[index];
    Arena scratch = odori_arena(&task->job);
    odori_pixels pixels = odori_decode_image(&scratch, task->file, task->info);
    bool needs_measuring = pixels.rgba && task->info.may_have_alpha && !is_opaque(pixels);
    for (int32_t m = loader->first_user[task->texture]; needs_measuring && m != ODORI_NONE;
         m = loader->next_user[m]) {
        odori_error error;
        if (!odori_measure_coverage(loader->package->model, m, pixels,
                                    &loader->textures->coverages[m], &task->job.host, &error)) {
            odori_fail_with(&task->job, &error);
        }
    }
    bool is_jpeg = task->info.kind == IMAGE_JPEG;
    task->result = (odori_texture){pixels.width, pixels.height, task->file,
                                   is_jpeg ? "image/jpeg" : "image/png"};
    if (pixels.rgba && !is_jpeg && task->info.kind != IMAGE_PNG) {
        task->result.file =
            odori_encode_png(&task->arena, pixels.rgba, pixels.width, pixels.height);
    }
    odori_arena_release(&scratch);
}

static void finish_task(Loader *loader, Task *task) {
    const odori_error *error = &task->job.error;
    if (!task->job.failed) {
        odori_bytes *file = &task->result.file;
        file->data = COPY(odori_object_arena(loader->textures), uint8_t, file->data, file->size);
        loader->textures->items[task->texture] = task->result;
    } else if (error->status == ODORI_ERROR_MEMORY || error->status == ODORI_ERROR_LIMIT) {
        odori_fail(loader->job, error->status, "texture %s", error->message);
    } else if (!loader->job->failed) {
        odori_warn_now(loader->job, ODORI_WARNING_BAD_TEXTURE, "texture %s", error->message);
    }
    odori_arena_release(&task->arena);
}

static void run_batch(Loader *loader) {
    if (!loader->job->failed) {
        odori_run_tasks(loader->job, decode_task, loader, loader->task_count);
    }
    for (int32_t i = 0; i < loader->task_count; i++) {
        finish_task(loader, &loader->tasks[i]);
    }
    loader->task_count = 0;
    loader->batch_bytes = 0;
}

// MMD looks for its own toons in its own folder, so models name them without shipping them.
static void handle_missing(Loader *loader, int32_t texture, Location location) {
    const char *path = loader->package->model->textures[texture];
    Arena *arena = odori_object_arena(loader->textures);
    int32_t toon = odori_shared_toon_named(odori_file_name(odori_fold_path(arena, path)));
    if (toon != ODORI_NONE) {
        enum { SIZE = ODORI_SHARED_TOON_SIZE };
        uint8_t rgba[4 * SIZE * SIZE];
        odori_shared_toon(toon, rgba);
        loader->textures->items[texture] =
            (odori_texture){SIZE, SIZE, odori_encode_png(arena, rgba, SIZE, SIZE), "image/png"};
    } else if (location.is_outside && !loader->job->failed) {
        odori_warn_now(
            loader->job, ODORI_WARNING_OUTSIDE_TEXTURE,
            "texture \"%.150s\" leads outside the model's folder, so it is not followed; "
            "--texture-root FOLDER allows that",
            path);
    } else if (!loader->job->failed) {
        odori_warn_now(loader->job, ODORI_WARNING_MISSING_TEXTURE, "texture \"%.150s\" is missing",
                       path);
    }
}

static void check_totals(Loader *loader, const Job *part, double bytes, double pixels) {
    if (part->error.status == ODORI_ERROR_LIMIT) {
        odori_fail(loader->job, ODORI_ERROR_LIMIT, "texture %s", part->error.message);
    }
    if (bytes > ODORI_MAX_TEXTURE_BYTES || pixels > ODORI_MAX_TEXTURE_PIXELS) {
        odori_fail(loader->job, ODORI_ERROR_LIMIT,
                   "the textures come to over %d million pixels or %d MB, which are the limits",
                   ODORI_MAX_TEXTURE_PIXELS / 1000000, ODORI_MAX_TEXTURE_BYTES / 1000000);
    }
}

static void add_task(Loader *loader, int32_t texture) {
    const Location *location = &loader->locations[texture];
    Task *task = &loader->tasks[loader->task_count++];
    task->texture = texture;
    odori_job_begin(&task->job, &loader->job->host, loader->package->model->textures[texture]);
    task->arena = odori_arena(&task->job);
    task->file = odori_tree_read(location->tree, &location->entry, &task->arena);
    task->info = task->file.data ? odori_inspect_image(&task->job, task->file) : (ImageInfo){0};
    loader->batch_bytes += (double)task->file.size;
    loader->total_bytes += (double)task->file.size;
    loader->total_pixels += (double)task->info.width * task->info.height;
    check_totals(loader, &task->job, loader->total_bytes, loader->total_pixels);
}

static bool *mark_wanted(Arena *scratch, const odori_model *model, bool base_only) {
    bool *wanted = NEW(scratch, bool, model->texture_count);
    for (int32_t m = 0; wanted && m < model->material_count; m++) {
        const odori_material *material = &model->materials[m];
        int32_t used[] = {material->texture,
                          material->sphere_mode == ODORI_SPHERE_OFF ? ODORI_NONE : material->sphere,
                          material->shared_toon ? ODORI_NONE : material->toon};
        for (int i = 0; i < (base_only ? 1 : COUNT_OF(used)) && material->index_count > 0; i++) {
            if (used[i] != ODORI_NONE) {
                wanted[used[i]] = model->textures[used[i]][0] != '\0';
            }
        }
    }
    return wanted;
}

// Headers are looked at here, so that too many pixels are refused before any file is read whole.
static void locate_all(Loader *loader, Arena *scratch, const bool *wanted) {
    const odori_model *model = loader->package->model;
    NameTable files = {.arena = scratch};
    double pixels = 0;
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        loader->originals[i] = i;
        if (!wanted[i]) {
            continue;
        }
        Location location = odori_locate_texture(loader->package, model->textures[i]);
        if (!location.tree) {
            handle_missing(loader, i, location);
            continue;
        }
        const char *file = location.entry.path;
        loader->originals[i] = odori_name_add(&files, file, strlen(file), i);
        if (loader->originals[i] == i) {
            loader->locations[i] = location;
            uint8_t start[HEADER_BYTES];
            size_t size = odori_tree_peek(location.tree, &location.entry, start, sizeof start);
            Job part;
            odori_job_begin(&part, &loader->job->host, model->textures[i]);
            pixels += odori_claimed_pixels(&part, (odori_bytes){start, size});
            check_totals(loader, &part, 0, pixels);
        }
    }
}

static void load(Loader *loader, Arena *scratch, bool base_only) {
    const odori_model *model = loader->package->model;
    Arena *arena = odori_object_arena(loader->textures);
    loader->textures->count = model->texture_count;
    loader->textures->items = NEW(arena, odori_texture, model->texture_count);
    loader->textures->coverages = NEW(arena, odori_coverage, model->material_count);
    loader->locations = NEW(scratch, Location, model->texture_count);
    loader->originals = NEW(scratch, int32_t, model->texture_count);
    loader->first_user = odori_arena_no_indices(scratch, model->texture_count);
    loader->next_user = NEW(scratch, int32_t, model->material_count);
    loader->tasks = NEW_UNSET(scratch, Task, BATCH_COUNT);
    const bool *wanted = mark_wanted(scratch, model, base_only);
    if (!wanted) {
        return;
    }
    locate_all(loader, scratch, wanted);
    for (int32_t m = 0; m < model->material_count && !loader->job->failed; m++) {
        if (model->materials[m].texture != ODORI_NONE) {
            int32_t texture = loader->originals[model->materials[m].texture];
            loader->next_user[m] = loader->first_user[texture];
            loader->first_user[texture] = m;
        }
    }
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        if (loader->locations[i].tree) {
            add_task(loader, i);
        }
        if (loader->task_count == BATCH_COUNT || loader->batch_bytes > BATCH_BYTES) {
            run_batch(loader);
            odori_progress(loader->job, "reading textures", (i + 1.0) / model->texture_count);
        }
    }
    run_batch(loader);
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        loader->textures->items[i] = loader->textures->items[loader->originals[i]];
    }
}

odori_textures *odori_textures_load(odori_package *package, const odori_texture_options *given,
                                    odori_error *error) {
    odori_texture_options options = OPTIONS_OR_DEFAULT(odori_texture_options, given);
    Job job;
    odori_job_begin(&job, options.host, package->display_path);
    odori_object_arena(package)->job = &job;
    odori_textures *textures = odori_object_new(&job, sizeof *textures);
    if (textures) {
        Arena scratch = odori_arena(&job);
        load(&(Loader){&job, package, .textures = textures}, &scratch, options.base_only);
        odori_arena_release(&scratch);
    }
    return odori_object_finish(&job, textures, error);
}

void odori_textures_free(odori_textures *textures) {
    odori_object_free(textures);
}
