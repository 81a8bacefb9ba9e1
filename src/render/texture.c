#include "render/texture.h"

// The two source pixels nearest to a new one's centre, along one axis.
typedef struct Taps {
    size_t first, second;
    uint64_t weight; // of the second, in sixteenths
} Taps;

static Taps taps_at(int32_t index, int32_t from, int32_t to) {
    uint64_t place = 8 * ((2 * (uint64_t)index + 1) * (uint64_t)from - (uint64_t)to) / (uint64_t)to;
    size_t first = (size_t)(place / 16);
    return (Taps){first, first + (first + 1 < (size_t)from), place % 16};
}

// Each channel in 16 bits of its own, so that one multiplication weighs them all.
static uint64_t spread(const uint8_t *row, size_t x) {
    uint32_t pixel;
    memcpy(&pixel, row + 4 * x, sizeof pixel);
    return (pixel | (uint64_t)pixel << 24) & 0x00FF00FF00FF00FF;
}

static uint64_t blend(const uint8_t *row, Taps taps) {
    return spread(row, taps.first) * (16 - taps.weight) + spread(row, taps.second) * taps.weight;
}

// Bilinear, which for half of an even size is the mean of four.
static odori_pixels shrink(Arena *arena, odori_pixels from, int32_t width, int32_t height) {
    Taps *columns = NEW_UNSET(arena, Taps, width);
    uint32_t *pixels = NEW_UNSET(arena, uint32_t, (size_t)width * (size_t)height);
    for (int32_t x = 0; pixels && x < width; x++) {
        columns[x] = taps_at(x, from.width, width);
    }
    for (int32_t y = 0; pixels && y < height; y++) {
        Taps rows = taps_at(y, from.height, height);
        const uint8_t *upper = from.rgba + 4 * rows.first * (size_t)from.width;
        const uint8_t *lower = from.rgba + 4 * rows.second * (size_t)from.width;
        uint32_t *out = pixels + (size_t)y * (size_t)width;
        for (int32_t x = 0; x < width; x++) {
            uint64_t sum = blend(upper, columns[x]) * (16 - rows.weight) +
                           blend(lower, columns[x]) * rows.weight + 0x0080008000800080;
            sum = sum >> 8 & 0x00FF00FF00FF00FF;
            out[x] = (uint32_t)(sum | sum >> 24);
        }
    }
    return (odori_pixels){width, height, (const uint8_t *)pixels};
}

Mipmaps odori_mipmaps(Arena *arena, odori_pixels pixels, int32_t most_side) {
    const uint8_t *corner = pixels.rgba + 4 * (size_t)pixels.width * (size_t)(pixels.height - 1);
    Mipmaps mipmaps = {.bottom = vec3_scale((Vec3){corner[0], corner[1], corner[2]}, 1 / 255.0f)};
    if (pixels.width > most_side || pixels.height > most_side) {
        pixels = shrink(arena, pixels, min_int(pixels.width, most_side),
                        min_int(pixels.height, most_side));
    }
    mipmaps.levels[mipmaps.count++] = pixels;
    while (pixels.rgba && (pixels.width > 1 || pixels.height > 1)) {
        pixels = shrink(arena, pixels, max_int(pixels.width / 2, 1), max_int(pixels.height / 2, 1));
        mipmaps.levels[mipmaps.count++] = pixels;
    }
    return mipmaps;
}

Texture odori_texture_of_mipmaps(Job *job, const Mipmaps *mipmaps) {
    if (job->failed) {
        return (Texture){0};
    }
    Texture texture = {.bottom = mipmaps->bottom};
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    // Told this, a driver makes room for all levels at once and need not move the first.
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, mipmaps->count - 1);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    for (int32_t i = 0; i < mipmaps->count; i++) {
        odori_pixels level = mipmaps->levels[i];
        glTexImage2D(GL_TEXTURE_2D, i, GL_RGBA8, level.width, level.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, level.rgba);
    }
    if (!odori_gl_check(job, "a texture")) {
        glDeleteTextures(1, &texture.name);
        return (Texture){0};
    }
    return texture;
}

Texture odori_texture_of(Job *job, odori_pixels pixels) {
    Arena scratch = odori_arena(job);
    Mipmaps mipmaps = odori_mipmaps(&scratch, pixels, odori_gl_integer(GL_MAX_TEXTURE_SIZE));
    Texture texture = odori_texture_of_mipmaps(job, &mipmaps);
    odori_arena_release(&scratch);
    return texture;
}
