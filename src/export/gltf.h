// The state that the parts of the glTF exporter share, and those parts, in the order they run.
#ifndef ODORI_EXPORT_GLTF_H
#define ODORI_EXPORT_GLTF_H

#include "base/space.h"
#include "export/document.h"

#include <odori/convert.h>

// A node that is scaled to nothing hides whatever is skinned to it, in every importer. This is
// its scale then; zero would give matrices that some of them cannot invert.
#define HIDDEN_SCALE 1e-5f

// How one material is written, given what the animations do to it.
typedef struct Look {
    odori_vec4 color; // for importers that do not animate it
    odori_alpha_mode alpha_mode;
    bool scrolls;
    float hidden_below; // an alpha, if the animations hide and show it; else 0
    bool starts_hidden;
    int32_t switch_node; // which does that
    int32_t *joint_of;   // for each bone, the joint under the switch that stands in for it
    int32_t material;    // in the document, or ODORI_NONE
} Look;

// A joint that repeats a bone's motion under a switch.
typedef struct Twin {
    int32_t node, bone;
    int32_t next; // the bone's next twin
} Twin;

// Joints are the document's first nodes: the bones in order, then any others.
typedef struct Gltf {
    Document *document;
    odori_export content;
    odori_gltf_options options;
    const odori_model *model; // NULL for a camera alone
    Space space;
    Look *looks;
    int32_t *added_textures; // for each of the model's, the document's or ODORI_NONE
    int32_t root_joint;
    Twin *twins;
    int32_t *first_twin; // for each bone
    int32_t twin_count, twin_capacity;
    int32_t *mesh_nodes;
    int32_t camera_root, camera_eye, camera_fov, light; // nodes, or ODORI_NONE
} Gltf;

// Decides each Look, and adds the materials and their textures.
void odori_add_materials(Gltf *gltf);
void odori_add_skeleton(Gltf *gltf);
void odori_add_meshes(Gltf *gltf);
void odori_add_camera_and_light(Gltf *gltf);
void odori_add_animations(Gltf *gltf);

// Embeds one of the model's textures once. Returns the document's, or ODORI_NONE if it has no file.
// The materials must have been added.
int32_t odori_add_texture(Gltf *gltf, int32_t texture);

// NULL if the clip is, or has no such channel.
const odori_channel *odori_find_channel(const odori_clip *clip, odori_channel_kind kind,
                                        int32_t target);

// The first that any animation has.
const odori_channel *odori_first_channel(const Gltf *gltf, odori_channel_kind kind, int32_t target);

// The time of a clip's frame, and how many it has.
float odori_frame_time(const odori_clip *clip, int32_t frame);
int32_t odori_frame_count(const odori_clip *clip);

// glTF's colour factors are in linear light; MMD's are as displayed.
odori_vec4 odori_linear_color(odori_vec4 color);

// Turns a light's -Z to the direction.
Quat odori_light_rotation(Vec3 direction);

#endif
