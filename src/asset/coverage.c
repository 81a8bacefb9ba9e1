// Measures a texture's alpha under one material's triangles.
//
// A texel counts if a triangle covers its centre. A corner that only touches a texel does not, so
// the clear padding round an atlas's islands is never mistaken for a hole.
#include "base/arena.h"
#include "base/vector.h"

#include <odori/material.h>

enum { FAINT_BELOW = 16, SOFT_BELOW = 240 };

// One bit for each texel.
typedef struct Footprint {
    uint64_t *words;
    int64_t width, height, row_words;
    int64_t work_left; // in words; when it runs out, the whole texture counts
} Footprint;

typedef struct Texel {
    double x, y;
} Texel;

static int64_t wrap(int64_t value, int64_t size) {
    return value >= 0 && value < size ? value : (value % size + size) % size;
}

static void mark_run(uint64_t *row, int64_t from, int64_t to) {
    for (int64_t word = from / 64; from < to; from = 64 * ++word) {
        uint64_t bits = UINT64_MAX << from % 64;
        row[word] |= to >= 64 * (word + 1) ? bits : bits & ~(UINT64_MAX << to % 64);
    }
}

static void mark(Footprint *footprint, int64_t x, int64_t y, int64_t length) {
    uint64_t *row = footprint->words + wrap(y, footprint->height) * footprint->row_words;
    length = length < footprint->width ? length : footprint->width;
    x = wrap(x, footprint->width);
    int64_t past_edge = x + length - footprint->width;
    mark_run(row, x, past_edge > 0 ? footprint->width : x + length);
    mark_run(row, 0, past_edge);
    footprint->work_left -= length / 64;
}

static void mark_triangle(Footprint *footprint, const Texel corners[3]) {
    double top = fmin(corners[0].y, fmin(corners[1].y, corners[2].y));
    double bottom = fmax(corners[0].y, fmax(corners[1].y, corners[2].y));
    bool covers_a_centre = false;
    for (int64_t y = (int64_t)ceil(top - 0.5); (double)y + 0.5 < bottom && footprint->work_left > 0;
         y++) {
        double centre = (double)y + 0.5;
        double left = INFINITY;
        double right = -INFINITY;
        for (int i = 0; i < 3; i++) {
            Texel a = corners[i];
            Texel b = corners[(i + 1) % 3];
            if ((a.y <= centre) != (b.y <= centre)) {
                double x = a.x + (b.x - a.x) * (centre - a.y) / (b.y - a.y);
                left = x < left ? x : left;
                right = x > right ? x : right;
            }
        }
        left = ceil(left - 0.5);
        right = ceil(right - 0.5);
        if (left < right) {
            mark(footprint, (int64_t)left, y, (int64_t)(right - left));
            covers_a_centre = true;
        }
        footprint->work_left -= 8;
    }
    if (!covers_a_centre) {
        mark(footprint, (int64_t)floor((corners[0].x + corners[1].x + corners[2].x) / 3),
             (int64_t)floor((corners[0].y + corners[1].y + corners[2].y) / 3), 1);
    }
}

// Returns the sum of the alphas.
static int32_t count_run(odori_coverage *coverage, const uint8_t *texels, int32_t count) {
    odori_coverage counts = *coverage;
    int32_t sum = 0;
    for (int32_t i = 0; i < count; i++) {
        uint32_t texel;
        memcpy(&texel, texels + 4 * i, sizeof texel);
        int32_t alpha = (int32_t)(texel >> 24);
        counts.clear_count += alpha == 0;
        counts.opaque_count += alpha == 255;
        counts.faint_count += alpha < FAINT_BELOW;
        counts.soft_count += (alpha >= FAINT_BELOW) & (alpha < SOFT_BELOW);
        sum += alpha;
    }
    counts.texel_count += count;
    *coverage = counts;
    return sum;
}

static odori_coverage sum_alpha(const Footprint *footprint, const uint8_t *rgba) {
    odori_coverage coverage = {0};
    int64_t sum = 0;
    for (int64_t y = 0; y < footprint->height; y++) {
        for (int64_t word = 0; word < footprint->row_words; word++) {
            for (uint64_t bits = footprint->words[y * footprint->row_words + word]; bits;) {
                int first = __builtin_ctzll(bits);
                uint64_t carried = bits + (1ULL << first); // through the lowest run of ones
                sum += count_run(&coverage, rgba + 4 * (y * footprint->width + 64 * word + first),
                                 (carried ? __builtin_ctzll(carried) : 64) - first);
                bits &= carried;
            }
        }
    }
    coverage.mean =
        coverage.texel_count > 0 ? (float)((double)sum / 255 / coverage.texel_count) : 1;
    return coverage;
}

static void mark_material(Footprint *footprint, const odori_model *model,
                          const odori_material *material) {
    for (int32_t i = 0; i < material->index_count && footprint->work_left > 0; i += 3) {
        const int32_t *indices = &model->indices[material->first_index + i];
        Texel corners[3];
        for (int k = 0; k < 3; k++) {
            odori_vec2 uv = model->vertices[indices[k]].uv;
            corners[k] = (Texel){(double)within_reach(uv.x) * (double)footprint->width,
                                 (double)within_reach(uv.y) * (double)footprint->height};
        }
        if (indices[0] != indices[1] && indices[1] != indices[2] && indices[0] != indices[2]) {
            mark_triangle(footprint, corners);
        }
    }
    for (int64_t y = 0; footprint->work_left <= 0 && y < footprint->height; y++) {
        mark_run(footprint->words + y * footprint->row_words, 0, footprint->width);
    }
}

bool odori_measure_coverage(const odori_model *model, int32_t material, odori_pixels texture,
                            odori_coverage *coverage, const odori_host *host, odori_error *error) {
    Job job;
    odori_job_begin(&job, host, NULL);
    if (material < 0 || material >= model->material_count || texture.width <= 0 ||
        texture.height <= 0 || !texture.rgba) {
        odori_fail(&job, ODORI_ERROR_ARGUMENT,
                   "coverage needs a material and its texture's pixels");
        return odori_job_end(&job, error);
    }
    Arena scratch = odori_arena(&job);
    Footprint footprint = {.width = texture.width, .height = texture.height};
    footprint.row_words = (footprint.width + 63) / 64;
    // Far more than any atlas needs. Only a texture that tiles many times over runs out.
    footprint.work_left = 4 * footprint.width * footprint.height +
                          1024 * (int64_t)model->materials[material].index_count;
    footprint.words = NEW(&scratch, uint64_t, footprint.row_words * footprint.height);
    if (footprint.words) {
        mark_material(&footprint, model, &model->materials[material]);
        *coverage = sum_alpha(&footprint, texture.rgba);
    }
    odori_arena_release(&scratch);
    return odori_job_end(&job, error);
}
