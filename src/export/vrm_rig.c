// Rebuilds a model's skeleton around the humanoid bones.
//
// Each humanoid bone hangs straight on the one above it. Bones that lay between them, bones that
// only repeat one, and bones that move no skin are folded into the bone that they move with. The
// rest stay, with a constraint where they copied a share of a humanoid bone's turn.
#include "asset/humanoid_bones.h"
#include "export/vrm.h"
#include "pose/rig.h"

#define SAME_PLACE_WITHIN 0.02f // MMD units

// What an original bone is to the humanoid.
typedef struct Role {
    int32_t slot;    // that it is, or ODORI_NONE
    int32_t repeats; // the slot that turns just as it does, as 足D does with 足; or ODORI_NONE
    int32_t twists;  // the hand or upper arm that takes its twist, or ODORI_NONE
    int32_t body;    // the first simulated one on it, or ODORI_NONE
    bool between;    // it has a humanoid bone below
    bool moves_skin;
} Role;

static bool appends(const odori_bone *bone) {
    return bone->flags & ODORI_BONE_APPEND_ROTATION && bone->append_source != ODORI_NONE &&
           bone->append_ratio != 0;
}

static bool is_whole(float ratio) {
    return fabsf(ratio - 1) < 0.01f;
}

static int32_t original_of(const odori_humanoid *humanoid, int32_t slot) {
    return slot == ODORI_HUMANOID_HIPS ? humanoid->joints[slot].source : humanoid->bones[slot];
}

static void mark_humanoid(const odori_model *model, const odori_humanoid *humanoid, Role *roles) {
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        int32_t index = original_of(humanoid, slot);
        if (index == ODORI_NONE) {
            continue;
        }
        const odori_bone *bone = &model->bones[index];
        roles[index].slot = roles[index].repeats = slot;
        if (appends(bone) && is_whole(bone->append_ratio) &&
            roles[bone->append_source].repeats == ODORI_NONE) {
            roles[bone->append_source].repeats = slot;
        }
        for (int32_t i = bone->parent; i != ODORI_NONE; i = model->bones[i].parent) {
            roles[i].between = true;
        }
    }
    for (int32_t side = 0; side <= HUMANOID_SIDE_COUNT; side += HUMANOID_SIDE_COUNT) {
        int32_t arm = side + ODORI_HUMANOID_LEFT_UPPER_ARM;
        int32_t hand = side + ODORI_HUMANOID_LEFT_HAND;
        Role *upper = &roles[humanoid->joints[arm].source];
        Role *lower = &roles[model->bones[humanoid->bones[hand]].parent];
        upper->twists = upper->slot == ODORI_NONE ? arm : ODORI_NONE;
        lower->twists = lower->slot == ODORI_NONE ? hand : ODORI_NONE;
    }
}

static const Role *assign_roles(const Avatar *avatar, const int32_t *order) {
    const odori_model *model = avatar->assets->model;
    Role *items = NEW(avatar->arena, Role, model->bone_count + 1);
    if (!items || !order) {
        return NULL;
    }
    Role *roles = items + 1; // what hangs on no bone marks ODORI_NONE
    for (int32_t i = 0; i < model->bone_count; i++) {
        roles[i] = (Role){ODORI_NONE, ODORI_NONE, ODORI_NONE, .body = ODORI_NONE};
    }
    for (int32_t i = 0; i < model->vertex_count; i++) {
        for (int k = 0; k < 4; k++) {
            roles[model->vertices[i].bones[k]].moves_skin |= model->vertices[i].weights[k] > 0;
        }
    }
    for (int32_t i = model->bone_count - 1; i >= 0; i--) {
        roles[model->bones[order[i]].parent].moves_skin |= roles[order[i]].moves_skin;
    }
    for (int32_t i = model->body_count - 1; i >= 0 && !avatar->no_springs; i--) {
        if (model->bodies[i].mode != ODORI_BODY_FOLLOWS_BONE) {
            roles[model->bodies[i].bone].body = i;
        }
    }
    mark_humanoid(model, avatar->assets->humanoid, roles);
    return roles;
}

int32_t odori_add_avatar_bone(Avatar *avatar, const char *name, int32_t parent, Vec3 position) {
    int32_t index = avatar->model.bone_count++;
    avatar->model.bones[index] = (odori_bone){
        "", "", position, parent, .tail_bone = ODORI_NONE, .append_source = ODORI_NONE};
    avatar->bone_names[index] = name;
    avatar->drivers[index] = (Driver){ODORI_NONE, ODORI_NONE, .body = ODORI_NONE, ODORI_NONE};
    return index;
}

static int32_t keep_bone(Avatar *avatar, int32_t original, int32_t parent, Vec3 position) {
    int32_t index =
        odori_add_avatar_bone(avatar, avatar->assets->names->bones[original], parent, position);
    avatar->model.bones[index].name = avatar->assets->model->bones[original].name;
    avatar->drivers[index].original = original;
    avatar->images[original] = index;
    return index;
}

static void add_humanoid_bones(Avatar *avatar) {
    const odori_humanoid *humanoid = avatar->assets->humanoid;
    for (int32_t slot = 0; slot < ODORI_HUMANOID_BONE_COUNT; slot++) {
        const odori_humanoid_joint *joint = &humanoid->joints[slot];
        Vec3 position = vec3_scale( // each flip undoes itself
            space_direction(&avatar->space, standing_position(humanoid, joint->position)),
            1 / avatar->space.scale);
        avatar->slots[slot] =
            joint->source == ODORI_NONE
                ? ODORI_NONE
                : keep_bone(avatar, original_of(humanoid, slot),
                            slot == ODORI_HUMANOID_HIPS ? ODORI_NONE : avatar->slots[joint->parent],
                            position);
    }
}

static bool is_hand(int32_t slot) {
    return slot == ODORI_HUMANOID_LEFT_HAND || slot == ODORI_HUMANOID_RIGHT_HAND;
}

// The hips and the spine lead nothing, since their turns now include the whole body's.
static Driver choose_driver(const odori_bone *bone, const Role *roles, int32_t index) {
    const Role *role = &roles[index];
    Driver driver = {index, ODORI_NONE, 1, .body = role->between ? ODORI_NONE : role->body,
                     ODORI_NONE};
    if (!role->between && role->repeats == ODORI_NONE && appends(bone)) {
        role = &roles[bone->append_source];
        driver.weight = min_float(bone->append_ratio, 1);
    }
    driver.rolls = is_hand(role->twists);
    int32_t leader = driver.rolls ? role->twists : role->repeats;
    if (driver.weight > 0 && driver.body == ODORI_NONE && leader > ODORI_HUMANOID_SPINE) {
        driver.leader = leader;
    }
    return driver;
}

static bool is_double(const Avatar *avatar, Driver driver, int32_t parent, Vec3 position) {
    if (driver.leader == ODORI_NONE || driver.rolls || !is_whole(driver.weight)) {
        return false;
    }
    const odori_bone *leader = &avatar->model.bones[avatar->slots[driver.leader]];
    return leader->parent == parent &&
           vec3_length(vec3_sub(leader->position, position)) < SAME_PLACE_WITHIN;
}

// Returns whether the bone loses a motion of its own.
static bool place_bone(Avatar *avatar, const Role *roles, int32_t index) {
    const odori_bone *bone = &avatar->assets->model->bones[index];
    int32_t parent = bone->parent == ODORI_NONE ? avatar->slots[ODORI_HUMANOID_HIPS]
                                                : avatar->images[bone->parent];
    Vec3 position = transform_point(avatar->to_t_pose[index], vec3_within_reach(bone->position));
    Driver driver = choose_driver(bone, roles, index);
    if (is_double(avatar, driver, parent, position)) {
        avatar->images[index] = avatar->slots[driver.leader];
        return false;
    }
    if (!roles[index].moves_skin || (roles[index].between && driver.leader == ODORI_NONE)) {
        avatar->images[index] = parent;
        return false;
    }
    avatar->drivers[keep_bone(avatar, index, parent, position)] = driver;
    return appends(bone) && driver.leader == ODORI_NONE && driver.body == ODORI_NONE &&
           roles[bone->append_source].twists == ODORI_NONE;
}

// Bones that were folded together may now share a vertex.
static void move_weights(const Avatar *avatar, odori_vertex *vertex) {
    for (int k = 0; k < 4; k++) {
        bool used = vertex->weights[k] > 0 && vertex->bones[k] != ODORI_NONE;
        vertex->bones[k] = (int16_t)(used ? avatar->images[vertex->bones[k]] : ODORI_NONE);
        for (int earlier = 0; earlier < k && vertex->bones[k] != ODORI_NONE; earlier++) {
            if (vertex->bones[earlier] == vertex->bones[k]) {
                vertex->weights[earlier] += vertex->weights[k];
                vertex->weights[k] = 0;
                vertex->bones[k] = ODORI_NONE;
            }
        }
    }
}

void odori_rig_avatar(Avatar *avatar) {
    Arena *arena = avatar->arena;
    const odori_model *original = avatar->assets->model;
    const int32_t *order = odori_parents_first(arena, original);
    const Role *roles = assign_roles(avatar, order);
    avatar->model.bone_count = 0;
    avatar->model.bones = NEW(arena, odori_bone, 2 * original->bone_count);
    avatar->bone_names = NEW(arena, const char *, 2 * original->bone_count);
    avatar->drivers = NEW(arena, Driver, 2 * original->bone_count);
    avatar->images = odori_arena_no_indices(arena, original->bone_count);
    if (!roles || arena->job->failed) {
        return;
    }
    add_humanoid_bones(avatar);
    int32_t lost = 0;
    for (int32_t i = 0; i < original->bone_count; i++) {
        lost += roles[order[i]].slot == ODORI_NONE && place_bone(avatar, roles, order[i]);
    }
    odori_note_loss(&avatar->losses, lost, "bones that inherit a turn which no constraint gives");
    for (int32_t i = 0; i < original->vertex_count; i++) {
        move_weights(avatar, &avatar->model.vertices[i]);
    }
}
