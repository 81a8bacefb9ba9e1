// A live player as a game would run it: a looping dance at 144 frames a second, skinned into a
// vertex buffer, with the head turned to follow a firefly. It prints how well the head aims.
// Usage: look_at MODEL MOTION    (link it with -lm)
#include <odori/odori.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DISPLAY_RATE = 144, SECONDS = 10 };

typedef struct GpuVertex {
    float position[3], normal[3], uv[2];
} GpuVertex;

// Your engine has these two already.
static odori_vec3 unrotate(odori_quat q, odori_vec3 v) {
    odori_vec3 t = {2 * (v.y * q.z - v.z * q.y), 2 * (v.z * q.x - v.x * q.z),
                    2 * (v.x * q.y - v.y * q.x)};
    return (odori_vec3){v.x + q.w * t.x + t.y * q.z - t.z * q.y,
                        v.y + q.w * t.y + t.z * q.x - t.x * q.z,
                        v.z + q.w * t.z + t.x * q.y - t.y * q.x};
}

static odori_vec3 direction(odori_vec3 from, odori_vec3 to) {
    odori_vec3 d = {to.x - from.x, to.y - from.y, to.z - from.z};
    float length = sqrtf(d.x * d.x + d.y * d.y + d.z * d.z);
    return (odori_vec3){d.x / length, d.y / length, d.z / length};
}

// An override is given along the parent's axes. In glTF space a head at rest faces +Z.
static odori_quat aim(odori_transform neck, odori_transform head, odori_vec3 target) {
    odori_vec3 d = unrotate(neck.rotation, direction(head.position, target));
    return (odori_quat){-d.y, d.x, 0, 1 + d.z}; // the player normalises it
}

static void play(const odori_model *model, int32_t head, odori_player *player, odori_skin *skin,
                 GpuVertex *vertices) {
    int32_t neck = model->bones[head].parent;
    odori_skin_output output = {vertices->position, vertices->normal, sizeof(GpuVertex),
                                sizeof(GpuVertex)};
    for (int tick = 1; tick <= SECONDS * DISPLAY_RATE; tick++) {
        float time = (float)tick / DISPLAY_RATE;
        odori_vec3 firefly = {sinf(time), 1.2f + 0.3f * sinf(2 * time), 2};

        // Aims from the last frame's pose. Append, IK and the hair's physics follow the override.
        const odori_transform *world = odori_player_world(player);
        odori_transform look = {.rotation = aim(world[neck], world[head], firefly)};
        odori_player_set_bone(player, head, ODORI_OVERRIDE_REPLACE, look);
        odori_player_advance(player, 1.0 / DISPLAY_RATE);

        odori_skin_pose(skin, player);
        odori_skin_run(skin, 0, model->vertex_count, &output); // then upload and draw

        if (tick % DISPLAY_RATE == 0) {
            odori_transform now = odori_player_world(player)[head];
            float facing = unrotate(now.rotation, direction(now.position, firefly)).z;
            printf("%2.0f s: the head is %.1f degrees off the firefly\n", time,
                   acosf(fminf(facing, 1)) * 57.29578f);
        }
    }
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "Usage: look_at MODEL MOTION\n");
        return 2;
    }
    odori_error error;
    odori_model *model = odori_model_load_file(argv[1], NULL, &error);
    odori_motion *motion = model ? odori_motion_load_file(argv[2], NULL, &error) : NULL;
    odori_binding *binding = motion ? odori_bind(model, motion, NULL, &error) : NULL;
    odori_player_options playing = {.space = ODORI_SPACE_GLTF, .loop = true};
    odori_player *player = binding ? odori_player_create(model, binding, &playing, &error) : NULL;
    odori_skin_options skinning = {.space = ODORI_SPACE_GLTF};
    odori_skin *skin = player ? odori_skin_create(model, &skinning, &error) : NULL;
    odori_humanoid *humanoid = skin ? odori_humanoid_create(model, NULL, &error) : NULL;
    GpuVertex *vertices =
        humanoid ? calloc((size_t)model->vertex_count + 1, sizeof *vertices) : NULL;
    int status = vertices && humanoid->complete ? 0 : 1;
    if (status == 0) {
        play(model, humanoid->bones[ODORI_HUMANOID_HEAD], player, skin, vertices);
    } else {
        fprintf(stderr, "%s\n",
                !humanoid  ? error.message
                : vertices ? "the model is no humanoid"
                           : "out of memory");
    }
    free(vertices);
    odori_humanoid_free(humanoid);
    odori_skin_free(skin);
    odori_player_free(player);
    odori_binding_free(binding);
    odori_motion_free(motion);
    odori_model_free(model);
    return status;
}
