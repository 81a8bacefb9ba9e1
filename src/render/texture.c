#include "render/texture.h"

static odori_pixels shrink_to_fit(Arena *arena, odori_pixels pixels) {
    int32_t most = odori_gl_integer(GL_MAX_TEXTURE_SIZE);
    if (pixels.width <= most && pixels.height <= most) {
        return pixels;
    }
    size_t width = (size_t)min_int(pixels.width, most);
    size_t height = (size_t)min_int(pixels.height, most);
    uint8_t *rgba = NEW_UNSET(arena, uint8_t, 4 * width * height);
    for (size_t y = 0; rgba && y < height; y++) {
        uint64_t row = (uint64_t)y * (uint64_t)pixels.height / height * (uint64_t)pixels.width;
        for (size_t x = 0; x < width; x++) {
            uint64_t column = (uint64_t)x * (uint64_t)pixels.width / width;
            memcpy(rgba + 4 * (y * width + x), pixels.rgba + 4 * (row + column), 4);
        }
    }
    return (odori_pixels){(int32_t)width, (int32_t)height, rgba};
}

void odori_texture_upload(Job *job, Texture *texture, odori_pixels pixels) {
    const uint8_t *corner = pixels.rgba + 4 * (size_t)pixels.width * (size_t)(pixels.height - 1);
    Arena scratch = odori_arena(job);
    odori_pixels fitted = shrink_to_fit(&scratch, pixels);
    if (!job->failed) {
        if (!texture->name) {
            glGenTextures(1, &texture->name);
        }
        texture->bottom = vec3_scale((Vec3){corner[0], corner[1], corner[2]}, 1 / 255.0f);
        glBindTexture(GL_TEXTURE_2D, texture->name);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, fitted.width, fitted.height, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, fitted.rgba);
        glGenerateMipmap(GL_TEXTURE_2D);
        odori_gl_check(job, "a texture");
    }
    odori_arena_release(&scratch);
}
