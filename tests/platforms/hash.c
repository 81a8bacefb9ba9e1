// Prints a hash of every bit of 600 frames of pose and physics, for each SIMD width that runs here.
// Usage: odori-hash MODEL MOTION
#include <odori/odori.h>

#include <inttypes.h>
#include <stdio.h>

enum { FRAMES = 600 };

// FNV-1a. Every platform that odori runs on is little-endian.
static uint64_t mix(uint64_t hash, const void *items, int32_t count, size_t size) {
    for (size_t i = 0; i < (size_t)count * size; i++) {
        hash = (hash ^ ((const uint8_t *)items)[i]) * 0x100000001B3U;
    }
    return hash;
}

static bool print_hash(const odori_model *model, const odori_binding *binding, int32_t lanes,
                       odori_error *error) {
    odori_player_options options = {.loop = true, .simd_lanes = lanes};
    odori_player *player = odori_player_create(model, binding, &options, error);
    if (!player) {
        return false;
    }
    uint64_t hash = 0xCBF29CE484222325U;
    for (int frame = 0; frame < FRAMES; frame++) {
        hash = mix(hash, odori_player_world(player), model->bone_count, sizeof(odori_transform));
        hash = mix(hash, odori_player_bodies(player), model->body_count, sizeof(odori_transform));
        hash = mix(hash, odori_player_morphs(player), model->morph_count, sizeof(float));
        odori_player_advance(player, 1.0 / ODORI_FRAMES_PER_SECOND);
    }
    odori_player_free(player);
    printf("%016" PRIx64 " %d lanes\n", hash, lanes);
    return true;
}

int main(int argc, char **argv) {
    odori_error error = {.message = "usage: odori-hash MODEL MOTION"};
    odori_model *model = argc == 3 ? odori_model_load_file(argv[1], NULL, &error) : NULL;
    odori_motion *motion = model ? odori_motion_load_file(argv[2], NULL, &error) : NULL;
    odori_binding *binding = motion ? odori_bind(model, motion, NULL, &error) : NULL;
    bool done = binding != NULL;
    for (int32_t lanes = 4; done && lanes <= odori_simd_lanes(); lanes *= 2) {
        done = print_hash(model, binding, lanes, &error);
    }
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    odori_binding_free(binding);
    odori_motion_free(motion);
    odori_model_free(model);
    return !done;
}
