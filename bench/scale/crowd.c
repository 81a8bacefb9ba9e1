#include "crowd.h"

#include "base/arena.h"

#include <odori/motion.h>

#include <math.h>
#include <stdio.h>

// For each figure.
enum {
    BONES = 400,
    LEGS = 4, // of four bones each
    LOCKS = 15,
    LIMBS = 22,
    CHAIN = 10, // bones in a lock of hair, or in a limb
    MATERIALS = 25,
    SIDE = 40, // a material is a square of so many vertices a side
    MORPHS = 100,
    MORPH_OFFSETS = 500,
    BONE_KEYS = 160, // in each of 225 tracks
    MORPH_KEYS = 40,
    FRAMES = 3000,
};

typedef struct Crowd {
    Arena *arena;
    odori_model model;
    odori_motion motion;
    float x;      // of the figure being added
    int32_t root; // its first bone
} Crowd;

static odori_track *add_track(Crowd *crowd, odori_tracks *tracks, const char *name, int32_t count,
                              size_t key_size) {
    odori_track *track = &tracks->items[tracks->count++];
    *track = (odori_track){.name = name, .key_count = count};
    track->keys.any = odori_arena_take_zeroed(crowd->arena, (size_t)count, key_size);
    return track;
}

static void animate(Crowd *crowd, int32_t bone, float distance, float angle) {
    odori_track *track = add_track(crowd, &crowd->motion.bones, crowd->model.bones[bone].name,
                                   BONE_KEYS, sizeof(odori_bone_key));
    for (int k = 0; track->keys.bone && k < BONE_KEYS; k++) {
        float wave = sinf((float)(k + bone - crowd->root));
        odori_bone_key *key = &track->keys.bone[k];
        key->frame = (uint32_t)(k * FRAMES / (BONE_KEYS - 1));
        key->translation = (odori_vec3){0, distance * fabsf(wave), distance * wave};
        key->rotation = (odori_quat){sinf(angle * wave / 2), 0, 0, cosf(angle * wave / 2)};
        for (int c = 0; c < 4; c++) {
            key->curves[c] = (odori_curve){40, 10, 87, 117};
        }
    }
}

static int32_t add_bone(Crowd *crowd, const char *word, int32_t parent, float x, float y, float z) {
    int32_t index = crowd->model.bone_count++;
    crowd->model.bones[index] =
        (odori_bone){.name = odori_arena_print(crowd->arena, "%s%d", word, index),
                     .position = {crowd->x + x, y, z},
                     .parent = parent,
                     .flags = ODORI_BONE_ROTATABLE | ODORI_BONE_MOVABLE | ODORI_BONE_VISIBLE};
    return index;
}

static void add_leg(Crowd *crowd, float x) {
    int32_t thigh = add_bone(crowd, "足", crowd->root, x, 10, 0);
    int32_t knee = add_bone(crowd, "ひざ", thigh, x, 5, -0.2f);
    int32_t ankle = add_bone(crowd, "足首", knee, x, 1, 0);
    int32_t goal = add_bone(crowd, "足ＩＫ", ODORI_NONE, x, 1, 0);
    odori_ik_link links[] = {{knee, true, {-3.14f, 0, 0}, {-0.01f, 0, 0}}, {.bone = thigh}};
    crowd->model.bones[goal].flags |= ODORI_BONE_IK;
    crowd->model.bones[goal].ik =
        (odori_ik){ankle, 40, 2, 2, COPY(crowd->arena, odori_ik_link, links, 2)};
    animate(crowd, goal, 2, 0);
}

static int32_t add_body(Crowd *crowd, int32_t bone, float radius, bool swings) {
    odori_model *model = &crowd->model;
    model->bodies[model->body_count] =
        (odori_body){.name = model->bones[bone].name,
                     .bone = bone,
                     .group = swings,
                     .mask = swings ? 1 : 2,
                     .shape = ODORI_SHAPE_CAPSULE,
                     .size = {radius, 0.5f, 0},
                     .position = model->bones[bone].position,
                     .mass = 1,
                     .linear_damping = 0.9f,
                     .angular_damping = 0.9f,
                     .mode = swings ? ODORI_BODY_MOVES_BONE : ODORI_BODY_FOLLOWS_BONE};
    return model->body_count++;
}

static void add_lock(Crowd *crowd, int32_t trunk, float angle) {
    odori_model *model = &crowd->model;
    for (int32_t i = 0, bone = crowd->root, above = trunk; i < CHAIN; i++) {
        bone = add_bone(crowd, "髪", bone, 2.3f * cosf(angle), 16 - (float)i, 2.3f * sinf(angle));
        int32_t body = add_body(crowd, bone, 0.2f, true);
        model->joints[model->joint_count++] = (odori_joint){.name = model->bones[bone].name,
                                                            .body_a = above,
                                                            .body_b = body,
                                                            .position = model->bones[bone].position,
                                                            .angular_min = {-0.3f, 0, -0.3f},
                                                            .angular_max = {0.3f, 0, 0.3f}};
        above = body;
    }
}

static void add_skeleton(Crowd *crowd) {
    crowd->root = add_bone(crowd, "センター", ODORI_NONE, 0, 12, 0);
    animate(crowd, crowd->root, 1, 0.3f);
    for (int i = 0; i < LEGS; i++) {
        add_leg(crowd, (float)i - 1.5f);
    }
    int32_t trunk = add_body(crowd, crowd->root, 2, false);
    for (int i = 0; i < LOCKS; i++) {
        add_lock(crowd, trunk, 6.28f * (float)i / LOCKS);
    }
    for (int limb = 0; limb < LIMBS; limb++) {
        for (int32_t i = 0, bone = crowd->root; i < CHAIN; i++) {
            bone = add_bone(crowd, "腕", bone, (float)i, 12, (float)limb / 4);
            animate(crowd, bone, 0, 0.2f);
        }
    }
    while (crowd->model.bone_count < crowd->root + BONES) {
        int32_t index = add_bone(crowd, "捩", crowd->root, 0, 12, 0);
        odori_bone *bone = &crowd->model.bones[index];
        bone->flags |= ODORI_BONE_APPEND_ROTATION;
        bone->append_source = index - LIMBS;
        bone->append_ratio = 0.5f;
    }
}

static void add_material(Crowd *crowd, float z) {
    odori_model *model = &crowd->model;
    for (int i = 0; i < SIDE * SIDE; i++) {
        int row = i / SIDE;
        int32_t at = model->vertex_count++;
        odori_vec2 uv = {(float)(i % SIDE) / SIDE, (float)row / SIDE};
        int16_t bone = (int16_t)(crowd->root + at / SIDE % (BONES - 1));
        model->vertices[at] = (odori_vertex){{crowd->x + 8 * uv.x, 20 * uv.y, z},
                                             {0, 0, -1},
                                             uv,
                                             {bone, (int16_t)(bone + 1)},
                                             {uv.x},
                                             1,
                                             ODORI_BDEF2};
        const int32_t corners[] = {at, at - SIDE, at - 1, at - 1, at - SIDE, at - SIDE - 1};
        for (int k = 0; k < 6 && row > 0 && i % SIDE > 0; k++) {
            model->indices[model->index_count++] = corners[k];
        }
    }
    int32_t index = model->material_count++;
    model->materials[index] =
        (odori_material){.name = odori_arena_print(crowd->arena, "服%d", index),
                         .colors.diffuse = {1, 1, 1, 1},
                         .texture = ODORI_NONE,
                         .sphere = ODORI_NONE,
                         .toon = ODORI_NONE,
                         .index_count = 6 * (SIDE - 1) * (SIDE - 1)};
}

// As in a face, a figure's morphs all move the same few materials.
static void add_morph(Crowd *crowd, int number) {
    odori_model *model = &crowd->model;
    odori_vertex_offset *offsets = NEW(crowd->arena, odori_vertex_offset, MORPH_OFFSETS);
    for (int i = 0; offsets && i < MORPH_OFFSETS; i++) {
        offsets[i] = (odori_vertex_offset){model->vertex_count - 1 - 30 * number - i, {0, 0.1f, 0}};
    }
    const char *name = odori_arena_print(crowd->arena, "笑い%d", model->morph_count);
    model->morphs[model->morph_count++] = (odori_morph){.name = name,
                                                        .type = ODORI_MORPH_VERTEX,
                                                        .offset_count = MORPH_OFFSETS,
                                                        .offsets.vertices = offsets};
    odori_track *track =
        add_track(crowd, &crowd->motion.morphs, name, MORPH_KEYS, sizeof(odori_morph_key));
    for (int k = 0; track->keys.morph && k < MORPH_KEYS; k++) {
        track->keys.morph[k] =
            (odori_morph_key){(uint32_t)(k * FRAMES / MORPH_KEYS + number % 50), (float)(k % 2)};
    }
}

static bool write_to_file(void *file, const void *data, size_t size) {
    return file && fwrite(data, 1, size, file) == size;
}

bool write_crowd(int figure_count, const char *model_path, const char *motion_path) {
    Job job;
    odori_job_begin(&job, NULL, NULL);
    Arena arena = odori_arena(&job);
    Crowd crowd = {.arena = &arena};
    int32_t vertex_count = figure_count * MATERIALS * SIDE * SIDE;
    crowd.model = (odori_model){.name = "crowd",
                                .vertices = NEW(&arena, odori_vertex, vertex_count),
                                .indices = NEW(&arena, int32_t, 6 * vertex_count),
                                .materials = NEW(&arena, odori_material, figure_count * MATERIALS),
                                .bones = NEW(&arena, odori_bone, figure_count * BONES),
                                .morphs = NEW(&arena, odori_morph, figure_count * MORPHS),
                                .bodies = NEW(&arena, odori_body, figure_count * BONES),
                                .joints = NEW(&arena, odori_joint, figure_count * BONES)};
    crowd.motion.bones.items = NEW(&arena, odori_track, figure_count * BONES);
    crowd.motion.morphs.items = NEW(&arena, odori_track, figure_count * MORPHS);
    for (int figure = 0; figure < figure_count && !job.failed; figure++) {
        crowd.x = 30 * (float)figure;
        add_skeleton(&crowd);
        for (int i = 0; i < MATERIALS; i++) {
            add_material(&crowd, (float)i / 10);
        }
        for (int i = 0; i < MORPHS; i++) {
            add_morph(&crowd, i);
        }
    }
    FILE *model = fopen(model_path, "wb");
    FILE *motion = fopen(motion_path, "wb");
    bool written =
        !job.failed &&
        odori_model_write_pmx(&crowd.model, (odori_sink){write_to_file, model}, NULL, NULL) &&
        odori_motion_write_vmd(&crowd.motion, (odori_sink){write_to_file, motion}, NULL, NULL);
    written &= model && fclose(model) == 0;
    written &= motion && fclose(motion) == 0;
    return written;
}
