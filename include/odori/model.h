// A model as plain records: the file's own values, in MMD space.
//
// In a loaded model every float is finite, every string is UTF-8 and not NULL, every index is in
// range or, where its comment allows, ODORI_NONE, and there are no cycles. Angles are radians.
#ifndef ODORI_MODEL_H
#define ODORI_MODEL_H

#include <odori/base.h>

typedef enum odori_file_kind {
    ODORI_FILE_UNKNOWN,
    ODORI_FILE_PMX,
    ODORI_FILE_PMD,
    ODORI_FILE_VMD,
    ODORI_FILE_VPD,
    ODORI_FILE_ZIP,
} odori_file_kind;

typedef enum odori_skinning {
    ODORI_BDEF1,
    ODORI_BDEF2,
    ODORI_BDEF4,
    ODORI_SDEF,
    ODORI_QDEF,
} odori_skinning;

typedef struct odori_vertex {
    odori_vec3 position;
    odori_vec3 normal; // not always of unit length
    odori_vec2 uv;     // origin at the top left
    // Weights are not negative and sum to 1 within 0.001. No bone has weight twice. A slot
    // without weight may hold ODORI_NONE; so does every slot if the model has no bones.
    int16_t bones[4];
    float weights[4];
    float edge_scale;
    odori_skinning skinning;
} odori_vertex;

// Points in model space.
typedef struct odori_sdef {
    odori_vec3 center, r0, r1;
} odori_sdef;

enum {
    ODORI_MATERIAL_DOUBLE_SIDED = 0x01,
    ODORI_MATERIAL_GROUND_SHADOW = 0x02,
    ODORI_MATERIAL_CASTS_SHADOW = 0x04,
    ODORI_MATERIAL_RECEIVES_SHADOW = 0x08,
    ODORI_MATERIAL_EDGE = 0x10,
    ODORI_MATERIAL_VERTEX_COLOR = 0x20,
    ODORI_MATERIAL_POINTS = 0x40,
    ODORI_MATERIAL_LINES = 0x80,
};

typedef enum odori_sphere_mode {
    ODORI_SPHERE_OFF,
    ODORI_SPHERE_MULTIPLY,
    ODORI_SPHERE_ADD,
    ODORI_SPHERE_SUB_TEXTURE,
} odori_sphere_mode;

#define ODORI_SHARED_TOON_COUNT 10

// The part of a material that morphs change. Colours are as displayed, not in linear light.
typedef struct odori_colors {
    odori_vec4 diffuse;
    odori_vec3 specular;
    float specular_power;
    odori_vec3 ambient;
    odori_vec4 edge_color;
    float edge_size;
} odori_colors;

typedef struct odori_material {
    const char *name, *english_name, *memo;
    odori_colors colors;
    uint32_t flags;  // ODORI_MATERIAL_*
    int32_t texture; // or ODORI_NONE
    int32_t sphere;  // a texture, or ODORI_NONE
    odori_sphere_mode sphere_mode;
    bool shared_toon;
    int32_t toon; // 0 to 9 if shared; else a texture, or ODORI_NONE
    int32_t first_index, index_count;
} odori_material;

enum {
    ODORI_BONE_TAIL_IS_BONE = 0x0001,
    ODORI_BONE_ROTATABLE = 0x0002,
    ODORI_BONE_MOVABLE = 0x0004,
    ODORI_BONE_VISIBLE = 0x0008,
    ODORI_BONE_OPERABLE = 0x0010,
    ODORI_BONE_IK = 0x0020,
    ODORI_BONE_LOCAL_APPEND = 0x0080,
    ODORI_BONE_APPEND_ROTATION = 0x0100,
    ODORI_BONE_APPEND_TRANSLATION = 0x0200,
    ODORI_BONE_FIXED_AXIS = 0x0400,
    ODORI_BONE_LOCAL_AXES = 0x0800,
    ODORI_BONE_AFTER_PHYSICS = 0x1000,
    ODORI_BONE_EXTERNAL_PARENT = 0x2000,
};

typedef struct odori_ik_link {
    int32_t bone; // or ODORI_NONE
    bool limited;
    odori_vec3 min, max;
} odori_ik_link;

typedef struct odori_ik {
    int32_t effector; // or ODORI_NONE
    int32_t loops;
    float unit_angle;
    int32_t link_count;
    odori_ik_link *links; // from the effector's end towards the root
} odori_ik;

// Members after `flags` count only where the matching flag is set.
typedef struct odori_bone {
    const char *name, *english_name;
    odori_vec3 position; // in model space
    int32_t parent;      // or ODORI_NONE; may come later in the list
    int32_t layer;
    uint32_t flags;    // ODORI_BONE_*
    int32_t tail_bone; // or ODORI_NONE
    odori_vec3 tail_offset;
    int32_t append_source; // or ODORI_NONE
    float append_ratio;
    odori_vec3 fixed_axis;
    odori_vec3 local_x, local_z;
    int32_t external_key;
    odori_ik ik;
} odori_bone;

typedef enum odori_morph_type {
    ODORI_MORPH_GROUP,
    ODORI_MORPH_VERTEX,
    ODORI_MORPH_BONE,
    ODORI_MORPH_UV,
    ODORI_MORPH_EXTRA_UV1,
    ODORI_MORPH_EXTRA_UV2,
    ODORI_MORPH_EXTRA_UV3,
    ODORI_MORPH_EXTRA_UV4,
    ODORI_MORPH_MATERIAL,
    ODORI_MORPH_FLIP,
    ODORI_MORPH_IMPULSE,
} odori_morph_type;

typedef struct odori_child_offset {
    int32_t morph;
    float ratio;
} odori_child_offset;

typedef struct odori_vertex_offset {
    int32_t vertex;
    odori_vec3 offset;
} odori_vertex_offset;

typedef struct odori_bone_offset {
    int32_t bone;
    odori_vec3 translation;
    odori_quat rotation;
} odori_bone_offset;

typedef struct odori_uv_offset {
    int32_t vertex;
    odori_vec4 offset;
} odori_uv_offset;

typedef struct odori_material_offset {
    int32_t material; // ODORI_NONE means all
    bool add;         // else multiply
    odori_colors colors;
    odori_vec4 texture_tint, sphere_tint, toon_tint;
} odori_material_offset;

typedef struct odori_impulse_offset {
    int32_t body;
    bool local;
    odori_vec3 velocity, torque;
} odori_impulse_offset;

typedef struct odori_morph {
    const char *name, *english_name;
    int32_t panel; // 0 system, 1 brow, 2 eye, 3 mouth, 4 other
    odori_morph_type type;
    int32_t offset_count;
    union {
        void *any;
        odori_child_offset *children; // group and flip
        odori_vertex_offset *vertices;
        odori_bone_offset *bones;
        odori_uv_offset *uvs; // UV and extra UV
        odori_material_offset *materials;
        odori_impulse_offset *impulses;
    } offsets;
} odori_morph;

typedef struct odori_display_item {
    bool is_morph; // else a bone
    int32_t index; // or ODORI_NONE
} odori_display_item;

// A group of rows in MMD's timeline.
typedef struct odori_display_frame {
    const char *name, *english_name;
    bool special;
    int32_t item_count;
    odori_display_item *items;
} odori_display_frame;

typedef enum odori_shape {
    ODORI_SHAPE_SPHERE,  // size.x is the radius
    ODORI_SHAPE_BOX,     // size holds the half extents
    ODORI_SHAPE_CAPSULE, // size.x is the radius, size.y the length of the cylinder, along Y
} odori_shape;

typedef enum odori_body_mode {
    ODORI_BODY_FOLLOWS_BONE,
    ODORI_BODY_MOVES_BONE,
    ODORI_BODY_TURNS_BONE,
} odori_body_mode;

typedef struct odori_body {
    const char *name, *english_name;
    int32_t bone;  // or ODORI_NONE
    int32_t group; // 0 to 15
    uint32_t mask; // a set bit collides with that group
    odori_shape shape;
    odori_vec3 size;
    odori_vec3 position; // in model space
    odori_vec3 angles;   // Z acts first, then X, then Y
    float mass, linear_damping, angular_damping, restitution, friction;
    odori_body_mode mode;
} odori_body;

typedef enum odori_joint_type {
    ODORI_JOINT_SPRING_6DOF,
    ODORI_JOINT_6DOF,
    ODORI_JOINT_POINT_TO_POINT,
    ODORI_JOINT_CONE_TWIST,
    ODORI_JOINT_SLIDER,
    ODORI_JOINT_HINGE,
} odori_joint_type;

// An axis whose minimum is above its maximum is free.
typedef struct odori_joint {
    const char *name, *english_name;
    odori_joint_type type;
    int32_t body_a, body_b; // or ODORI_NONE
    odori_vec3 position, angles;
    odori_vec3 linear_min, linear_max;
    odori_vec3 angular_min, angular_max;
    odori_vec3 linear_spring, angular_spring;
} odori_joint;

typedef struct odori_soft_anchor {
    int32_t body; // or ODORI_NONE
    int32_t vertex;
    bool near_mode;
} odori_soft_anchor;

// Kept so that it can be written back; odori does not simulate it.
typedef struct odori_soft_body {
    const char *name, *english_name;
    int32_t shape;    // 0 triangle mesh, 1 rope
    int32_t material; // or ODORI_NONE
    int32_t group;
    uint32_t mask, flags;
    int32_t bending_distance, cluster_count;
    float mass, margin;
    int32_t aero_model;
    float config[12];      // VCF DP DG LF PR VC DF MT CHR KHR SHR AHR, as Bullet names them
    float cluster[6];      // SRHR SKHR SSHR SR_SPLT SK_SPLT SS_SPLT
    int32_t iterations[4]; // velocity, position, drift, cluster
    float stiffness[3];    // linear, area, volume
    int32_t anchor_count, pin_count;
    odori_soft_anchor *anchors;
    int32_t *pins; // vertices
} odori_soft_body;

// Bytes in each kind of PMX index: 1, 2 or 4.
typedef struct odori_index_widths {
    uint8_t vertex, texture, material, bone, morph, body;
} odori_index_widths;

typedef struct odori_model {
    odori_file_kind file_kind;
    float version;
    bool utf8; // else the file was UTF-16 or, for PMD, CP932
    odori_index_widths index_widths;

    const char *name, *english_name;
    const char *comment, *english_comment; // where authors state their terms

    int32_t vertex_count, extra_uv_count, index_count, texture_count, material_count, bone_count;
    int32_t morph_count, display_frame_count, body_count, joint_count, soft_body_count;

    odori_vertex *vertices;
    odori_sdef *sdefs;     // one for each vertex, or NULL if none uses SDEF
    odori_vec4 *extra_uvs; // extra_uv_count for each vertex
    int32_t *indices;      // triangles, clockwise from the front
    const char **textures; // paths as the author typed them
    odori_material *materials;
    odori_bone *bones;
    odori_morph *morphs;
    odori_display_frame *display_frames;
    odori_body *bodies;
    odori_joint *joints;
    odori_soft_body *soft_bodies;
} odori_model;

// Turns text in another code page than CP932 into UTF-8.
typedef struct odori_decoder {
    // Writes at most 4 * size bytes and returns how many. Drops a half character at the end.
    size_t (*decode)(void *user, const uint8_t *bytes, size_t size, char *utf8);
    void *user;
} odori_decoder;

typedef struct odori_load_options {
    const odori_host *host;
    const char *name;      // what messages call the input; for a file, its path by default
    odori_decoder decoder; // for PMD, VMD and VPD text; CP932 by default
} odori_load_options;

// Tells a file's kind from its first bytes; 256 are enough.
ODORI_API odori_file_kind odori_identify(const void *data, size_t size);

// The same for a file on disk. One that cannot be read is unknown.
ODORI_API odori_file_kind odori_identify_file(const char *path);

// Reads a PMX or PMD file. The result does not point into `data`.
ODORI_API odori_model *odori_model_load(const void *data, size_t size,
                                        const odori_load_options *options, odori_error *error);
ODORI_API odori_model *odori_model_load_file(const char *path, const odori_load_options *options,
                                             odori_error *error);
ODORI_API void odori_model_free(odori_model *model);

typedef struct odori_pmx_options {
    const odori_host *host;
    bool utf8; // MMD itself opens only the default, UTF-16
} odori_pmx_options;

// Writes PMX 2.0, or 2.1 if the model was or has to be. Indices are as wide as the model's
// `index_widths`, or wider where they must be. The records may also be the caller's own; a NULL
// string is then written as empty.
ODORI_API bool odori_model_write_pmx(const odori_model *model, odori_sink sink,
                                     const odori_pmx_options *options, odori_error *error);

#endif
