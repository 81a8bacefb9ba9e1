// The header checks of every kind of image, and the two decoders that are odori's own.
#include "import/image.h"
#include "exercise.h"

#include <odori/package.h>

enum { MOST_PIXELS = 1 << 16 }; // more would only be slower

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    ImageInfo info = odori_inspect_image(&job, (odori_bytes){data, size});
    if (info.kind == IMAGE_BMP) {
        Arena arena = odori_arena(&job);
        odori_tidy_bmp(&arena, (odori_bytes){data, size});
        odori_arena_release(&arena);
    }
    bool is_ours = info.kind == IMAGE_DDS || info.kind == IMAGE_RLE_BMP;
    if (job.failed || (is_ours && info.width * info.height <= MOST_PIXELS)) {
        Exercise exercise = {0};
        odori_pixels *pixels = odori_image_decode(data, size, NULL, &exercise.error);
        note_call(&exercise, pixels);
        odori_image_free(pixels);
    }
    return 0;
}
