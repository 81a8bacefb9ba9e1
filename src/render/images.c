// Image files in and out: the part of the renderer that needs odori-convert.
#include "base/name_table.h"
#include "base/writer.h"
#include "import/image.h"
#include "import/png_write.h"
#include "import/textures.h"
#include "render/figure.h"
#include "render/view.h"

// Textures are decoded side by side, in batches that are small beside what the driver holds.
enum { BATCH_COUNT = 16, BATCH_PIXELS = 2 << 20 };

typedef struct Task {
    int32_t texture;
    Job job;
    Arena arena;
    Image image;
    Mipmaps mipmaps;
} Task;

typedef struct Batch {
    odori_figure *figure;
    const odori_textures *textures;
    int32_t most_side;
    Task *tasks;
    int32_t count;
    int64_t pixels;
} Batch;

static void decode_task(void *context, int32_t index) {
    const Batch *batch = context;
    Task *task = &batch->tasks[index];
    odori_bytes file = batch->textures->items[task->texture].file;
    task->image = odori_open_image(&task->arena, file, odori_inspect_image(&task->job, file));
    if (task->image.pixels.rgba) {
        task->mipmaps = odori_mipmaps(&task->arena, task->image.pixels, batch->most_side);
    }
}

static void run_batch(Job *job, Batch *batch) {
    odori_run_tasks(job, decode_task, batch, batch->count);
    for (Task *task = batch->tasks; task < batch->tasks + batch->count; task++) {
        if (odori_accept_texture(job, &task->job)) {
            odori_figure_put_texture(batch->figure, task->texture,
                                     odori_texture_of_mipmaps(job, &task->mipmaps));
        }
        odori_close_image(&task->image);
        odori_arena_release(&task->arena);
    }
    batch->count = 0;
    batch->pixels = 0;
}

static void add_task(Job *job, Batch *batch, int32_t texture) {
    const odori_texture *item = &batch->textures->items[texture];
    Task *task = &batch->tasks[batch->count++];
    task->texture = texture;
    odori_job_begin(&task->job, &job->host, batch->figure->model->textures[texture]);
    task->arena = odori_arena(&task->job);
    batch->pixels += (int64_t)item->width * item->height;
    if (batch->count == BATCH_COUNT || (batch->count > 1 && batch->pixels >= BATCH_PIXELS)) {
        run_batch(job, batch);
    }
}

// `wanted` may be NULL for all. Those that share a file share one texture.
static void set_wanted(Arena *scratch, odori_figure *figure, const odori_textures *textures,
                       const bool *wanted) {
    Job *job = scratch->job;
    Batch batch = {figure, textures, odori_gl_integer(GL_MAX_TEXTURE_SIZE),
                   .tasks = NEW_UNSET(scratch, Task, BATCH_COUNT)};
    int32_t *originals = odori_arena_no_indices(scratch, textures->count);
    NameTable files = {.arena = scratch};
    for (int32_t i = 0; i < textures->count && !job->failed; i++) {
        const uint8_t *const *address = &textures->items[i].file.data;
        if (*address && (!wanted || wanted[i])) {
            originals[i] = odori_name_add(&files, (const char *)address, sizeof *address, i);
        }
        if (originals[i] == i) {
            add_task(job, &batch, i);
        }
    }
    if (batch.count > 0) {
        run_batch(job, &batch);
    }
    for (int32_t i = 0; i < textures->count && !job->failed; i++) {
        if (originals[i] != ODORI_NONE) {
            odori_figure_put_texture(figure, i, figure->textures[originals[i]]);
        }
    }
}

// A bit for each side of the picture that the point lies beyond.
static uint8_t sides_passed(const Matrix *to_clip, const float *point) {
    float clip[4];
    for (int i = 0; i < 4; i++) {
        const float *row = to_clip->rows[i];
        clip[i] = row[0] * point[0] + row[1] * point[1] + row[2] * point[2] + row[3];
    }
    return (uint8_t)((clip[0] < -clip[3]) | (clip[0] > clip[3]) << 1 | (clip[1] < -clip[3]) << 2 |
                     (clip[1] > clip[3]) << 3);
}

static bool reaches_picture(const odori_model *model, const odori_material *material,
                            const uint8_t *sides) {
    const int32_t *corners = model->indices + material->first_index;
    for (int32_t i = 0; i < material->index_count; i += 3) {
        if (!(sides[corners[i]] & sides[corners[i + 1]] & sides[corners[i + 2]])) {
            return true;
        }
    }
    return false;
}

// Returns NULL if the job has failed.
static const bool *mark_seen(Arena *arena, const odori_figure *figure, const View *view) {
    const odori_model *model = figure->model;
    bool *seen = NEW(arena, bool, model->texture_count);
    uint8_t *sides = NEW_UNSET(arena, uint8_t, model->vertex_count);
    float *vertices = odori_arena_take(arena, (size_t)model->vertex_count, POSED_VERTEX_SIZE);
    odori_error error;
    if (vertices && !odori_figure_read(figure, vertices, &error)) {
        odori_fail_with(arena->job, &error);
    }
    if (!vertices || arena->job->failed) {
        return NULL;
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        sides[i] = sides_passed(&view->to_clip, vertices + 6 * (size_t)i);
    }
    for (int32_t m = 0; m < model->material_count; m++) {
        const odori_material *material = &model->materials[m];
        if (is_drawn(figure, m) && reaches_picture(model, material, sides)) {
            odori_mark_textures(material, false, seen);
        }
    }
    return seen;
}

// `view` may be NULL for every texture.
static bool set_textures(odori_figure *figure, const odori_textures *textures, const View *view,
                         const odori_host *host, odori_error *error) {
    Job job;
    odori_gl_begin(&job, host);
    Arena scratch = odori_arena(&job);
    if (textures && textures->count > figure->model->texture_count) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "the textures are not the model's");
    } else if (textures) {
        set_wanted(&scratch, figure, textures, view ? mark_seen(&scratch, figure, view) : NULL);
    }
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}

bool odori_figure_set_textures(odori_figure *figure, const odori_textures *textures,
                               const odori_host *host, odori_error *error) {
    return set_textures(figure, textures, NULL, host, error);
}

bool odori_figure_set_seen_textures(odori_figure *figure, const odori_textures *textures,
                                    odori_camera camera, float aspect, const odori_host *host,
                                    odori_error *error) {
    View view = odori_view_of(camera, aspect, figure->box);
    return set_textures(figure, textures, &view, host, error);
}

bool odori_write_png(odori_pixels pixels, odori_sink sink, const odori_host *host,
                     odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    Arena scratch = odori_arena(&job);
    if (pixels.width < 1 || pixels.height < 1 || !pixels.rgba) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT, "a PNG needs pixels");
    } else if ((int64_t)pixels.width * pixels.height > ODORI_MAX_IMAGE_PIXELS) {
        odori_fail(&job, ODORI_ERROR_LIMIT, "a PNG may have %d pixels at most",
                   ODORI_MAX_IMAGE_PIXELS);
    } else {
        odori_bytes png = odori_encode_png(&scratch, pixels);
        Writer writer;
        odori_writer_begin(&writer, &job, sink);
        write_bytes(&writer, png.data, png.data ? png.size : 0);
        odori_writer_flush(&writer);
    }
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
