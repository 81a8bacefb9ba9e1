// Small models and motions, built in a test and then loaded as a user's files would be.
#ifndef ODORI_TESTS_BUILDER_H
#define ODORI_TESTS_BUILDER_H

#include "support.h"

#include <odori/player.h>

// Each list has room for this many; vertices and indices for 16 times as many.
enum { BUILDER_ROOM = 256 };

odori_model *new_model(void);
odori_motion *new_motion(void);

// These append a record with harmless values, and return it or its index.
int32_t add_bone(odori_model *model, const char *name, int32_t parent, odori_vec3 position);
int32_t add_vertex(odori_model *model, odori_vec3 position, odori_vec2 uv, int32_t bone);
int32_t add_texture(odori_model *model, const char *path);
// The material's triangles are `indices`.
odori_material *add_material(odori_model *model, const char *name, const int32_t *indices,
                             int32_t index_count);
// Copies `count` offsets of `size` bytes.
int32_t add_morph(odori_model *model, const char *name, odori_morph_type type, const void *offsets,
                  int32_t count, size_t size);
odori_body *add_body(odori_model *model, int32_t bone, odori_body_mode mode, odori_shape shape,
                     odori_vec3 size, odori_vec3 position);
// All six axes start locked.
odori_joint *add_joint(odori_model *model, int32_t a, int32_t b, odori_vec3 position);

// Makes `bone` an IK bone. Links run from the effector's end, and start unlimited.
odori_ik *set_ik(odori_model *model, int32_t bone, int32_t effector, const int32_t *links,
                 int32_t link_count, int32_t loops, float unit_angle);
void set_append(odori_model *model, int32_t bone, int32_t source, float ratio, uint32_t flags);

// Keys of one track must be added in order. Curves start linear.
odori_bone_key *add_bone_key(odori_motion *motion, const char *name, uint32_t frame,
                             odori_vec3 translation, odori_quat rotation);
void add_morph_key(odori_motion *motion, const char *name, uint32_t frame, float weight);
void add_ik_key(odori_motion *motion, const char *name, uint32_t frame, bool on);

#define NO_TURN ((odori_quat){0, 0, 0, 1})
#define NO_MOVE ((odori_vec3){0, 0, 0})

odori_quat turn_about(float x, float y, float z, double degrees);

Buffer pmx_bytes(const odori_model *model);
Buffer vmd_bytes(const odori_motion *motion);

// These fail the test on an error, and their results last until the program ends. The first two
// write the records and load them again. `host` and `motion` may be NULL.
const odori_model *reload_model(const odori_model *model, const odori_host *host);
const odori_motion *reload_motion(const odori_motion *motion, const odori_host *host);
const odori_binding *bind_motion(const odori_model *model, const odori_motion *motion);
odori_player *new_player(const odori_model *model, const odori_motion *motion,
                         odori_player_options options);

// Seeks, and gives the bone's world transform.
odori_transform bone_at(odori_player *player, double frame, int32_t bone);

// The first bone of that name; fails the test if there is none.
int32_t find_bone(const odori_model *model, const char *name);

#endif
