// Finds and measures a model's textures, and makes a PNG of each that is not one or a JPEG already.
// Files are read in turn, a batch at a time, and each batch is decoded in parallel.
#include "import/textures.h"

#include "base/file.h"
#include "format/pmx_layout.h"
#include "import/image.h"
#include "import/package.h"
#include "import/png_write.h"

#include <odori/limits.h>

enum { BATCH_BYTES = 64 << 20, BATCH_COUNT = 32, HEADER_BYTES = 4096 };

// What is known of a texture before it is read.
typedef struct Source {
    Location location;  // none if it is not to be read
    int32_t original;   // the first texture that leads to the same file
    int32_t first_user; // of the materials that it colours
    bool is_toon;
    bool is_kept; // its file is handed on as it is
} Source;

// One texture's work. It has a job of its own, since its failure is mostly just a warning.
typedef struct Task {
    int32_t texture;
    Job job;
    Arena arena;
    odori_bytes file;
    ImageInfo info;
    Image image; // of one that is not kept
} Task;

typedef struct Loader {
    Job *job;
    odori_package *package;
    odori_texture_options options;
    odori_textures *textures;
    Source *sources;
    int32_t *next_user; // for each material, the next with its texture
    Task *tasks;
    int32_t task_count;
    double batch_bytes;
} Loader;

static const char *mime_type_of(ImageKind kind) {
    return kind == IMAGE_PNG ? "image/png" : kind == IMAGE_JPEG ? "image/jpeg" : NULL;
}

static bool can_keep(const Loader *loader, ImageKind kind) {
    return loader->options.as_found || mime_type_of(kind);
}

static bool alpha_matters(const Source *source, const Task *task) {
    return task->info.may_have_alpha && source->first_user != ODORI_NONE;
}

// A file without checksums must be decoded to tell whether it is damaged. VRM reads a toon's
// pixels, so that is tried here too.
static bool needs_decoding(const Loader *loader, const Task *task) {
    const Source *source = &loader->sources[task->texture];
    return !task->job.failed && !loader->options.as_found &&
           (!source->is_kept || !task->info.is_intact || source->is_toon ||
            alpha_matters(source, task));
}

static void decode_task(void *context, int32_t index) {
    const Loader *loader = context;
    Task *task = &loader->tasks[index];
    const Source *source = &loader->sources[task->texture];
    if (!needs_decoding(loader, task)) {
        return;
    }
    task->image = odori_open_image(&task->arena, task->file, task->info);
    odori_pixels pixels = task->image.pixels;
    bool has_alpha = pixels.rgba && alpha_matters(source, task) && !odori_is_opaque(pixels);
    for (int32_t m = source->first_user; has_alpha && m != ODORI_NONE; m = loader->next_user[m]) {
        odori_error error;
        if (!odori_measure_coverage(loader->package->model, m, pixels,
                                    &loader->textures->coverages[m], &task->job.host, &error)) {
            odori_fail_with(&task->job, &error);
        }
    }
    // The arena holds a file that is not kept, or pixels that are not stb_image's.
    if (source->is_kept || task->image.from_stb) {
        odori_arena_release(&task->arena);
    }
    if (source->is_kept) {
        odori_close_image(&task->image);
    }
}

bool odori_accept_texture(Job *job, const Job *part) {
    const odori_error *error = &part->error;
    if (error->status == ODORI_ERROR_MEMORY || error->status == ODORI_ERROR_LIMIT) {
        odori_fail(job, error->status, "texture %s", error->message);
    } else if (part->failed && !job->failed) {
        odori_warn_now(job, ODORI_WARNING_BAD_TEXTURE, "texture %s", error->message);
    }
    return !part->failed && !job->failed;
}

// The PNG is made here, outside the task, because that uses the pool itself.
static void finish_task(Loader *loader, Task *task) {
    odori_texture *texture = &loader->textures->items[task->texture];
    if (odori_accept_texture(loader->job, &task->job)) {
        odori_pixels pixels = task->image.pixels;
        *texture = (odori_texture){
            task->info.width, task->info.height,
            pixels.rgba ? odori_encode_png(odori_object_arena(loader->textures), pixels)
                        : task->file,
            mime_type_of(pixels.rgba ? IMAGE_PNG : task->info.kind)};
    }
    odori_close_image(&task->image);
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
        loader->textures->items[texture] = (odori_texture){
            SIZE, SIZE, odori_encode_png(arena, (odori_pixels){SIZE, SIZE, rgba}), "image/png"};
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

static void add_task(Loader *loader, int32_t texture) {
    Source *source = &loader->sources[texture];
    Task *task = &loader->tasks[loader->task_count++];
    task->texture = texture;
    task->image = (Image){0};
    odori_job_begin(&task->job, &loader->job->host, loader->package->model->textures[texture]);
    task->arena = odori_arena(&task->job);
    Arena *result = odori_object_arena(loader->textures);
    result->job = &task->job;
    task->file = odori_tree_read(source->location.tree, &source->location.entry,
                                 source->is_kept ? result : &task->arena);
    result->job = loader->job;
    task->info = task->file.data ? odori_inspect_image(&task->job, task->file) : (ImageInfo){0};
    source->is_kept &= can_keep(loader, task->info.kind); // in case the file has just changed
    if (!source->is_kept) {
        loader->batch_bytes += (double)task->file.size + 4 * (double)pixel_count(task->info);
    }
}

void odori_mark_textures(const odori_material *material, bool base_only, bool *marks) {
    int32_t used[] = {material->texture,
                      material->sphere_mode == ODORI_SPHERE_OFF ? ODORI_NONE : material->sphere,
                      material->shared_toon ? ODORI_NONE : material->toon};
    for (int i = 0; i < (base_only ? 1 : COUNT_OF(used)) && material->index_count > 0; i++) {
        if (used[i] != ODORI_NONE) {
            marks[used[i]] = true;
        }
    }
}

// A JPEG's size comes after its metadata, which can be of any length.
static ImageInfo peek(Job *job, const Location *location) {
    ImageInfo info = {.kind = IMAGE_JPEG};
    bool has_more = true;
    for (size_t room = HEADER_BYTES; has_more && info.kind == IMAGE_JPEG && info.width == 0;
         room *= 16) {
        Arena scratch = odori_arena(job);
        uint8_t *start = NEW_UNSET(&scratch, uint8_t, room);
        size_t size = start ? odori_tree_peek(location->tree, &location->entry, start, room) : 0;
        info = odori_peek_image(job, (odori_bytes){start, size});
        has_more = size == room && room <= ODORI_MAX_FILE_BYTES / 16;
        odori_arena_release(&scratch);
    }
    return info;
}

// Sizes and headers are enough to refuse too much before any file is read whole.
static void size_up(Loader *loader) {
    const odori_model *model = loader->package->model;
    double bytes = 0;
    double pixels = 0;
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        Source *source = &loader->sources[i];
        if (!source->location.tree) {
            continue;
        }
        Job part;
        odori_job_begin(&part, &loader->job->host, model->textures[i]);
        uint64_t size = odori_tree_size(source->location.tree, &source->location.entry);
        ImageInfo info =
            odori_check_file_size(&part, size) ? peek(&part, &source->location) : (ImageInfo){0};
        source->is_kept = can_keep(loader, info.kind);
        bytes += (double)size;
        pixels += (double)pixel_count(info);
        if (odori_accept_texture(loader->job, &part) &&
            (bytes > ODORI_MAX_TEXTURE_BYTES || pixels > ODORI_MAX_TEXTURE_PIXELS)) {
            odori_fail(loader->job, ODORI_ERROR_LIMIT,
                       "the textures come to over %d million pixels or %d MB, which are the limits",
                       ODORI_MAX_TEXTURE_PIXELS / 1000000, ODORI_MAX_TEXTURE_BYTES / 1000000);
        }
    }
}

static void locate_all(Loader *loader, Arena *scratch, const bool *wanted) {
    const odori_model *model = loader->package->model;
    NameTable files = {.arena = scratch};
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        Source *source = &loader->sources[i];
        *source = (Source){.original = i, .first_user = ODORI_NONE};
        if (!wanted[i] || model->textures[i][0] == '\0') {
            continue;
        }
        Location location = odori_locate_texture(loader->package, model->textures[i]);
        if (!location.tree) {
            handle_missing(loader, i, location);
            continue;
        }
        const char *file = location.entry.path;
        source->original = odori_name_add(&files, file, strlen(file), i);
        if (source->original == i) {
            source->location = location;
        }
    }
}

static void list_users(Loader *loader) {
    const odori_model *model = loader->package->model;
    Source *sources = loader->sources;
    for (int32_t m = 0; m < model->material_count && !loader->job->failed; m++) {
        const odori_material *material = &model->materials[m];
        if (material->texture != ODORI_NONE) {
            Source *source = &sources[sources[material->texture].original];
            loader->next_user[m] = source->first_user;
            source->first_user = m;
        }
        if (!material->shared_toon && material->toon != ODORI_NONE) {
            sources[sources[material->toon].original].is_toon = true;
        }
    }
}

static void load(Loader *loader, Arena *scratch) {
    const odori_model *model = loader->package->model;
    Arena *arena = odori_object_arena(loader->textures);
    loader->textures->count = model->texture_count;
    loader->textures->items = NEW(arena, odori_texture, model->texture_count);
    loader->textures->coverages = NEW(arena, odori_coverage, model->material_count);
    loader->sources = NEW_UNSET(scratch, Source, model->texture_count);
    loader->next_user = NEW(scratch, int32_t, model->material_count);
    loader->tasks = NEW_UNSET(scratch, Task, BATCH_COUNT);
    bool *wanted = NEW(scratch, bool, model->texture_count);
    if (!wanted) {
        return;
    }
    for (int32_t m = 0; m < model->material_count; m++) {
        odori_mark_textures(&model->materials[m], loader->options.base_only, wanted);
    }
    locate_all(loader, scratch, wanted);
    size_up(loader);
    list_users(loader);
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        if (loader->sources[i].location.tree) {
            add_task(loader, i);
        }
        if (loader->task_count == BATCH_COUNT || loader->batch_bytes > BATCH_BYTES) {
            run_batch(loader);
            odori_progress(loader->job, "reading textures", (i + 1.0) / model->texture_count);
        }
    }
    run_batch(loader);
    for (int32_t i = 0; i < model->texture_count && !loader->job->failed; i++) {
        loader->textures->items[i] = loader->textures->items[loader->sources[i].original];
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
        load(&(Loader){&job, package, options, .textures = textures}, &scratch);
        odori_arena_release(&scratch);
    }
    return odori_object_finish(&job, textures, error);
}

void odori_textures_free(odori_textures *textures) {
    odori_object_free(textures);
}
