// Prints where a bone is, once a second, as a model dances.
// Usage: first MODEL MOTION
#include <odori/odori.h>

#include <stdio.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "Usage: first MODEL MOTION\n");
        return 2;
    }
    odori_error error;
    odori_model *model = odori_model_load_file(argv[1], NULL, &error);
    odori_motion *motion = model ? odori_motion_load_file(argv[2], NULL, &error) : NULL;
    odori_binding *binding = motion ? odori_bind(model, motion, NULL, &error) : NULL;
    odori_player_options options = {.space = ODORI_SPACE_GLTF}; // metres, right-handed
    odori_player *player = binding ? odori_player_create(model, binding, &options, &error) : NULL;
    int status = player ? 0 : 1;
    if (!player) {
        fprintf(stderr, "%s\n", error.message);
    }
    while (player && model->bone_count > 0 && odori_player_frame(player) <= motion->last_frame) {
        odori_vec3 p = odori_player_world(player)[model->bone_count - 1].position;
        printf("frame %4.0f: %.3f %.3f %.3f\n", odori_player_frame(player), p.x, p.y, p.z);
        odori_player_advance(player, 1.0);
    }
    odori_player_free(player);
    odori_binding_free(binding);
    odori_motion_free(motion);
    odori_model_free(model);
    return status;
}
