// The state that the parts of the VRM exporter share, and those parts, in the order they run.
//
// An avatar is a new model in MMD space, shaped as VRM wants it. The glTF stages write that model,
// so its bones are the document's first nodes, and the VRM extensions are then added.
#ifndef ODORI_EXPORT_VRM_H
#define ODORI_EXPORT_VRM_H

#include "export/gltf.h"

#include <odori/vrm.h>

// Gaze is the angle of the eye bones times this. An eye bone lies deep in the head and turns
// little; every avatar maps gaze back to what its own eyes need.
#define GAZE_PER_EYE_ANGLE 4

// What moves a bone of the avatar that is not a humanoid bone.
typedef struct Driver {
    int32_t original; // the model's bone, or ODORI_NONE for a tip
    int32_t leader;   // the odori_humanoid_bone whose turn it copies, or ODORI_NONE
    float weight;     // how much of that turn
    bool rolls;       // only about X
    int32_t body;     // the simulated body that makes it a spring joint, or ODORI_NONE
    int32_t next;     // in its spring, or ODORI_NONE
} Driver;

// What the format cannot hold, as one sentence.
typedef struct Losses {
    char text[480];
} Losses;

typedef struct Avatar {
    Arena *arena;
    const odori_assets *assets; // of the original model
    Space space;
    bool no_springs;
    Losses losses;

    Transform *to_t_pose; // for each original bone, what takes its skin there and onto the floor
    int32_t *images;      // for each original bone, the avatar's bone that stands for it

    odori_model model;
    const char **bone_names;
    Driver *drivers;
    int32_t slots[ODORI_HUMANOID_BONE_COUNT]; // bones, or ODORI_NONE
    odori_vec4 *shades; // for each material, what its toon multiplies it by in shade
} Avatar;

// Fills `to_t_pose`, and the model's vertices and morphs.
void odori_pose_avatar(Avatar *avatar);

// Builds the bones, leaving room for a tip each, and moves the weights onto them.
void odori_rig_avatar(Avatar *avatar);

// Appends a bone that nothing drives, and returns it.
int32_t odori_add_avatar_bone(Avatar *avatar, const char *name, int32_t parent, Vec3 position);

// Links simulated bones into chains, and ends each with a tip.
void odori_chain_springs(Avatar *avatar);

void odori_add_mtoon(Avatar *avatar, Gltf *gltf);
void odori_add_expressions(Avatar *avatar, Gltf *gltf, json_t *vrm,
                           const odori_vrm_options *options);
void odori_add_springs(Avatar *avatar, Document *document);

bool odori_check_vrm_meta(Job *job, const odori_vrm_options *options);
json_t *odori_vrm_meta(Document *document, const odori_assets *assets,
                       const odori_vrm_options *options);

// A material's colour in shade, in linear light, from its lit colour and its toon's as displayed.
odori_vec4 odori_shade_color(odori_vec4 lit, odori_vec4 shade);

// These serve VRMA too.

typedef struct Expression {
    const char *group, *name; // "preset" or "custom", and its key there
} Expression;

// One for each morph, or NULL if the job has failed.
Expression *odori_name_expressions(Arena *arena, const odori_assets *assets, odori_bytes map,
                                   const char *map_name);

// Where a point lies once the model stands with its soles on the floor, in glTF space.
INLINE Vec3 standing_position(const odori_humanoid *humanoid, Vec3 position) {
    return (Vec3){position.x, position.y - humanoid->sole_height, position.z};
}

// Fails the job unless the assets are a humanoid's, in glTF space.
bool odori_check_avatar_assets(Job *job, const odori_assets *assets);

// odori_extension(), with the version that every VRM extension states.
json_t *odori_vrm_extension(Document *document, json_t *owner, const char *name);

void odori_map_human_bone(Document *document, json_t *extension, int32_t slot, int32_t node);

// Adds "what (count)", unless the count is 0.
void odori_note_loss(Losses *losses, int32_t count, const char *what);
void odori_report_losses(Job *job, const Losses *losses, const char *format_name);

#endif
