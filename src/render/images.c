// Image files in and out: the part of the renderer that needs odori-convert.
#include "base/writer.h"
#include "import/png_write.h"

#include <odori/render.h>

bool odori_figure_set_textures(odori_figure *figure, const odori_textures *textures,
                               const odori_host *host, odori_error *error) {
    bool done = true;
    for (int32_t i = 0; done && textures && i < textures->count; i++) {
        odori_bytes file = textures->items[i].file;
        if (file.data) {
            odori_pixels *pixels = odori_image_decode(file.data, file.size,
                                                      &(odori_load_options){.host = host}, error);
            done = pixels && odori_figure_set_texture(figure, i, *pixels, host, error);
            odori_image_free(pixels);
        }
    }
    return done;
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
        odori_bytes png = odori_encode_png(&scratch, pixels.rgba, pixels.width, pixels.height);
        Writer writer;
        odori_writer_begin(&writer, &job, sink);
        write_bytes(&writer, png.data, png.data ? png.size : 0);
        odori_writer_flush(&writer);
    }
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
