// Writes a model as GLB to standard output.
#include <odori/convert.h>

#include <stdio.h>

static bool write_to(void *stream, const void *data, size_t size) {
    return fwrite(data, 1, size, stream) == size;
}

int main(int argc, char **argv) {
    odori_error error = {.message = "usage: export MODEL"};
    odori_package *package = argc == 2 ? odori_package_open(argv[1], NULL, &error) : NULL;
    odori_assets_options options = {.space = ODORI_SPACE_GLTF};
    odori_assets *assets =
        package ? odori_assets_create(odori_package_model(package), package, &options, &error)
                : NULL;
    bool done = assets && odori_write_gltf(&(odori_export){.assets = assets},
                                           (odori_sink){write_to, stdout}, NULL, &error);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    odori_assets_free(assets);
    odori_package_free(package);
    return !done;
}
