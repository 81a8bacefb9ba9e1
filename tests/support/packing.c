#include "packing.h"

#include <libdeflate.h>

#include <sys/stat.h>

#define APPEND_WORDS(buffer, ...)                                                                  \
    append(buffer, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))
#define APPEND_SHORTS(buffer, ...)                                                                 \
    append(buffer, (uint16_t[]){__VA_ARGS__}, sizeof((uint16_t[]){__VA_ARGS__}))

Buffer text_bytes(const char *text) {
    Buffer bytes = {0};
    append(&bytes, text, strlen(text));
    return bytes;
}

Buffer bmp_file(int32_t width, int32_t height, uint32_t bits, uint32_t compression,
                uint32_t color_count, Buffer pixels) {
    Buffer file = text_bytes("BM");
    APPEND_WORDS(&file, 54 + (uint32_t)pixels.size, 0, 54 + 4 * color_count, 40, (uint32_t)width,
                 (uint32_t)height, 1 | bits << 16, compression, 0, 0, 0, color_count, 0);
    append(&file, pixels.data, pixels.size);
    return file;
}

Buffer bmp_of_width(int32_t width) {
    size_t size = 4 * (size_t)width;
    return bmp_file(width, 1, 24, 0, 0, (Buffer){memset(lasting(size, 1), 128, size), size, size});
}

Buffer dds_file(const char *fourcc, uint32_t width, uint32_t height, Buffer blocks) {
    uint32_t header[31] = {124, 0x1007, height, width, [18] = 32, 4, [26] = 0x1000};
    memcpy(&header[20], fourcc, sizeof *header);
    Buffer file = text_bytes("DDS ");
    append(&file, header, sizeof header);
    append(&file, blocks.data, blocks.size);
    return file;
}

odori_model *textured_model(const char *const *paths) {
    odori_model *model = new_model();
    add_bone(model, "センター", ODORI_NONE, NO_MOVE);
    add_vertex(model, (odori_vec3){0, 0, 0}, (odori_vec2){0, 0}, 0);
    add_vertex(model, (odori_vec3){0, 1, 0}, (odori_vec2){0, 1}, 0);
    add_vertex(model, (odori_vec3){1, 0, 0}, (odori_vec2){1, 0}, 0);
    for (; *paths; paths++) {
        add_material(model, "skin", (int32_t[]){0, 1, 2}, 3)->texture = add_texture(model, *paths);
    }
    return model;
}

const char *put_file(const char *folder, const char *path, Buffer bytes) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        mkdir(text_of("%s/%.*s", folder, (int)(slash - path), path), 0700);
    }
    const char *whole = text_of("%s/%s", folder, path);
    write_whole_file(whole, bytes.data, bytes.size);
    return whole;
}

const char *pack_folder(const Packed *files) {
    const char *folder = scratch_folder();
    for (; files->path; files++) {
        put_file(folder, files->path, files->bytes);
    }
    return folder;
}

const char *pack_zip(const Packed *files) {
    Buffer zip = {0};
    Buffer directory = {0};
    uint16_t count = 0;
    for (; files->path; files++, count++) {
        uint32_t size = (uint32_t)files->bytes.size;
        uint32_t offset = (uint32_t)zip.size;
        Buffer facts = {0}; // what both of an entry's headers say
        APPEND_SHORTS(&facts, 20, 0, 0, 0, 33);
        APPEND_WORDS(&facts, libdeflate_crc32(0, files->bytes.data, size), size, size,
                     (uint32_t)strlen(files->path));
        APPEND_WORDS(&zip, 0x04034B50);
        append(&zip, facts.data, facts.size);
        append(&zip, files->path, strlen(files->path));
        append(&zip, files->bytes.data, size);
        APPEND_SHORTS(&directory, 0x4B50, 0x0201, 20);
        append(&directory, facts.data, facts.size);
        APPEND_SHORTS(&directory, 0, 0, 0);
        APPEND_WORDS(&directory, 0, offset);
        append(&directory, files->path, strlen(files->path));
    }
    uint32_t directory_at = (uint32_t)zip.size;
    append(&zip, directory.data, directory.size);
    APPEND_SHORTS(&zip, 0x4B50, 0x0605, 0, 0, count, count);
    APPEND_WORDS(&zip, (uint32_t)directory.size, directory_at);
    APPEND_SHORTS(&zip, 0);
    return put_file(scratch_folder(), "download.zip", zip);
}

static void free_package(void *package) {
    odori_package_free(package);
}

odori_package *open_package(const char *path, odori_package_options options) {
    odori_error error;
    odori_package *package = odori_package_open(path, &options, &error);
    REQUIRE(package, "%s", error.message);
    return release_at_exit(package, free_package);
}

const odori_textures *textures_in(const char *path, const char *texture_root, WarningLog *log) {
    watch_warnings(log);
    odori_package *package =
        open_package(path, (odori_package_options){.texture_root = texture_root});
    odori_error error;
    return KEEP(odori_textures_load(package, &(odori_texture_options){.host = &log->host}, &error),
                error);
}

const odori_pixels *decoded_image(odori_bytes file) {
    odori_error error;
    return KEEP(odori_image_decode(file.data, file.size, NULL, &error), error);
}
