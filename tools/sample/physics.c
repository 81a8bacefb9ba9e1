// Rigid bodies and joints: the twin tails and the skirt swing, and the body pushes them about.
#include "dancer.h"

#include <assert.h>

enum { GROUP_UPPER, GROUP_LOWER, GROUP_HAIR, GROUP_SKIRT, GROUP_FLOOR = 15 };

// Links overlap their neighbours, so neither hair nor skirt collides with itself.
static const uint32_t masks[] = {
    [GROUP_UPPER] = 1 << GROUP_HAIR,
    [GROUP_LOWER] = 1 << GROUP_HAIR | 1 << GROUP_SKIRT,
    [GROUP_HAIR] = 1 << GROUP_UPPER | 1 << GROUP_LOWER | 1 << GROUP_FLOOR,
    [GROUP_SKIRT] = 1 << GROUP_LOWER | 1 << GROUP_FLOOR,
};

// A capsule that follows `bone`, from it to `end`.
static odori_body *add_body(Dancer *dancer, int32_t bone, Vec3 end, float radius, int32_t group) {
    const odori_bone *owner = &dancer->bones[bone];
    Vec3 up = vec3_sub(owner->position, end);
    float level = vec3_length((Vec3){up.x, 0, up.z});
    assert(dancer->model.body_count < MAX_BODIES);
    odori_body *body = &dancer->bodies[dancer->model.body_count++];
    *body = (odori_body){
        .name = owner->name,
        .english_name = owner->english_name,
        .bone = bone,
        .group = group,
        .mask = masks[group],
        .shape = ODORI_SHAPE_CAPSULE,
        .size = {radius, vec3_length(up), 0},
        .position = vec3_lerp(owner->position, end, 0.5f),
        .angles = {arc_tan2(level, up.y), arc_tan2(up.x, up.z), 0},
        .mass = 1,
    };
    return body;
}

static odori_body *add_limb(Dancer *dancer, int32_t bone, float radius, int32_t group) {
    Vec3 end = dancer->bones[dancer->bones[bone].tail_bone].position;
    return add_body(dancer, bone, end, radius, group);
}

static void add_ball(Dancer *dancer, Bone bone, float height, float radius, int32_t group) {
    odori_body *body = add_body(dancer, (int32_t)bone, dancer->bones[bone].position, 0, group);
    body->shape = ODORI_SHAPE_SPHERE;
    body->size.x = radius;
    body->position.y = height;
}

static int32_t body_of(const Dancer *dancer, int32_t bone) {
    int32_t body = 0;
    while (dancer->bodies[body].bone != bone) {
        body++;
    }
    return body;
}

// Joins two bones' bodies, at the second bone and along its body's axes. All axes start locked.
static odori_joint *add_joint(Dancer *dancer, int32_t bone_a, int32_t bone_b) {
    assert(dancer->model.joint_count < MAX_JOINTS);
    odori_joint *joint = &dancer->joints[dancer->model.joint_count++];
    int32_t body_b = body_of(dancer, bone_b);
    *joint = (odori_joint){
        .name = dancer->bones[bone_b].name,
        .english_name = dancer->bones[bone_b].english_name,
        .type = ODORI_JOINT_SPRING_6DOF,
        .body_a = body_of(dancer, bone_a),
        .body_b = body_b,
        .position = dancer->bones[bone_b].position,
        .angles = dancer->bodies[body_b].angles,
    };
    return joint;
}

// Lets a body swing from that of its bone's parent, by up to `swing` radians each way.
static odori_joint *hang(Dancer *dancer, odori_body *body, float mass, Vec3 swing, float spring) {
    body->mode = ODORI_BODY_MOVES_BONE;
    body->mass = mass;
    body->linear_damping = 0.99f;
    body->angular_damping = 0.999f;
    odori_joint *joint = add_joint(dancer, dancer->bones[body->bone].parent, body->bone);
    joint->angular_min = vec3_scale(swing, -1);
    joint->angular_max = swing;
    joint->angular_spring = (Vec3){spring, spring, spring};
    return joint;
}

static void add_side(Dancer *dancer, Side side) {
    add_limb(dancer, bone_on_side(BONE_ARM, side), 0.45f, GROUP_UPPER);
    add_limb(dancer, bone_on_side(BONE_ELBOW, side), 0.35f, GROUP_UPPER);
    add_limb(dancer, bone_on_side(BONE_LEG, side), 0.75f, GROUP_LOWER);
    add_limb(dancer, bone_on_side(BONE_KNEE, side), 0.55f, GROUP_LOWER);
    float mass = 1;
    for (int32_t link = 0; link < TAIL_LINKS; link++) {
        odori_body *body = add_limb(dancer, bone_on_side(BONE_TAIL + link, side), 0.6f, GROUP_HAIR);
        hang(dancer, body, mass, (Vec3){0.7f, 0.15f, 0.7f}, 90 * mass);
        mass *= 0.6f;
    }
}

// A panel's X axis runs round the skirt, and its Z axis points inwards.
static void add_panel(Dancer *dancer, int32_t row, int32_t column) {
    int32_t bone = skirt_bone(row, column);
    Vec3 end = vec3_add(dancer->bones[bone].position, dancer->bones[bone].tail_offset);
    odori_body *body = add_body(dancer, bone, end, 0, GROUP_SKIRT);
    float radius = vec3_length((Vec3){body->position.x, 0, body->position.z});
    body->shape = ODORI_SHAPE_BOX;
    body->size = (Vec3){PI * radius / SKIRT_COLUMNS, body->size.y / 2, 0.1f};
    float mass = row == 0 ? 0.4f : 0.2f;
    float spring = row == 0 ? 100 : 20; // much stiffer ones overshoot on every step
    odori_joint *joint = hang(dancer, body, mass, (Vec3){1, 0.1f, 0.25f}, spring);
    // Inwards. The springs hold the skirt short of this limit, where it would shiver.
    joint->angular_max.x = 0.4f;
}

// Slack enough for the skirt to flare, yet keeps a leg from slipping between two panels.
static void add_cross_joint(Dancer *dancer, int32_t row, int32_t column) {
    odori_joint *joint = add_joint(dancer, skirt_bone(row, column), skirt_bone(row, column + 1));
    joint->name = odori_arena_print(dancer->arena, "%s横", joint->name);
    joint->english_name = odori_arena_print(dancer->arena, "%s_cross", joint->english_name);
    joint->position = vec3_lerp(dancer->bodies[joint->body_a].position,
                                dancer->bodies[joint->body_b].position, 0.5f);
    joint->linear_max = (Vec3){0.5f, 0.3f, 0.3f};
    joint->linear_min = vec3_scale(joint->linear_max, -1);
    joint->angular_max = (Vec3){0.7f, 0.7f, 0.7f};
    joint->angular_min = vec3_scale(joint->angular_max, -1);
}

void build_physics(Dancer *dancer) {
    add_ball(dancer, BONE_HEAD, HEAD_HEIGHT, 2.6f, GROUP_UPPER);
    add_ball(dancer, BONE_HIPS, 8.3f, 1.25f, GROUP_LOWER);
    add_limb(dancer, BONE_WAIST, 1, GROUP_UPPER);
    add_limb(dancer, BONE_CHEST, 1.05f, GROUP_UPPER);
    add_side(dancer, LEFT);
    add_side(dancer, RIGHT);
    for (int32_t row = 0; row < SKIRT_ROWS; row++) {
        for (int32_t column = 0; column < SKIRT_COLUMNS; column++) {
            add_panel(dancer, row, column);
        }
        for (int32_t column = 0; column < SKIRT_COLUMNS; column++) {
            add_cross_joint(dancer, row, column);
        }
    }
}
