// Spring bones from simulated bodies, and colliders from the bodies that follow bones.
//
// A spring joint is a point that is pulled back to its rest direction. It has no mass and no
// limits, so how far the MMD joint may swing sets the strength of that pull.
#include "export/vrm.h"

#define SHORTEST_TIP 0.05f // MMD units
#define LOOSE_FROM 1.2f    // radians between a joint's limits
#define LOOSE_STIFFNESS 0.5f
#define TIGHT_STIFFNESS 2.5f
#define LINKED_LOOSENESS 0.15f // the most, where neighbours held a body as in a skirt
#define MOST_SAG 0.3f          // gravity as a share of stiffness

enum { MAX_COLLIDER_PAIRS = 4000000 };

// A capsule in the T-pose, in model space; a sphere if its ends meet.
typedef struct Collider {
    int32_t body;
    Vec3 ends[2];
    float radius;
    int32_t group; // in the document, or ODORI_NONE until a spring needs it
} Collider;

typedef struct Springs {
    Avatar *avatar;
    Document *document;
    const odori_model *original;
    json_t *extension;
    const odori_joint **holders; // for each body, the joint that it hangs on, or NULL
    bool *linked;                // for each body, whether a joint ties it to another chain
    Collider *colliders;
    int32_t collider_count;
} Springs;

// The bone's own tail if that leads towards its body; else as far again beyond the body's middle.
static Vec3 tip_of(const Avatar *avatar, const Driver *driver) {
    const odori_model *model = avatar->assets->model;
    const odori_bone *bone = &model->bones[driver->original];
    Vec3 head = vec3_within_reach(bone->position);
    Vec3 to_body = vec3_sub(vec3_within_reach(model->bodies[driver->body].position), head);
    Vec3 tail = vec3_within_reach(!(bone->flags & ODORI_BONE_TAIL_IS_BONE) ? bone->tail_offset
                                  : bone->tail_bone == ODORI_NONE
                                      ? (Vec3){0}
                                      : vec3_sub(model->bones[bone->tail_bone].position, head));
    if (vec3_length(tail) < SHORTEST_TIP || vec3_dot(tail, to_body) < 0) {
        tail = vec3_length(to_body) < SHORTEST_TIP ? (Vec3){0, -1, 0} : vec3_scale(to_body, 2);
    }
    return transform_point(avatar->to_t_pose[driver->original], vec3_add(head, tail));
}

// A chain cannot branch, so it follows its longest branch and the others start chains of their own.
void odori_chain_springs(Avatar *avatar) {
    int32_t count = avatar->model.bone_count;
    const odori_bone *bones = avatar->model.bones;
    int32_t *lengths = NEW(avatar->arena, int32_t, count);
    for (int32_t i = count - 1; lengths && i > 0; i--) { // children come after their parents
        Driver *driver = &avatar->drivers[i];
        if (driver->body == ODORI_NONE) {
            continue;
        }
        if (driver->next == ODORI_NONE) {
            const char *name = odori_arena_print(avatar->arena, "%s_end", avatar->bone_names[i]);
            driver->next = odori_add_avatar_bone(avatar, name, i, tip_of(avatar, driver));
        }
        int32_t parent = bones[i].parent;
        if (avatar->drivers[parent].body != ODORI_NONE && lengths[i] + 1 >= lengths[parent] &&
            vec3_length(vec3_sub(bones[i].position, bones[parent].position)) >= SHORTEST_TIP) {
            avatar->drivers[parent].next = i;
            lengths[parent] = lengths[i] + 1;
        }
    }
}

static float thickness_of(const odori_body *body) {
    Vec3 size = body->size;
    return clamp_float(body->shape == ODORI_SHAPE_BOX ? min_float(size.x, min_float(size.y, size.z))
                                                      : size.x,
                       0, FAR_AWAY);
}

// A box becomes the longest capsule that fits inside it.
static Collider collider_of(const Avatar *avatar, const odori_body *body, int32_t index) {
    Vec3 size = vec3_within_reach(body->size);
    float radius = thickness_of(body);
    Vec3 half = {0, body->shape == ODORI_SHAPE_CAPSULE ? size.y / 2 : 0, 0};
    if (body->shape == ODORI_SHAPE_BOX) {
        int axis = size.y >= max_float(size.x, size.z) ? 1 : size.x >= size.z ? 0 : 2;
        half = vec3_along(axis, vec3_at(size, axis) - radius);
    }
    Transform place = transform_mul(
        avatar->to_t_pose[body->bone],
        (Transform){odori_quat_from_angles(body->angles), vec3_within_reach(body->position)});
    return (Collider){index,
                      {transform_point(place, half), transform_point(place, vec3_scale(half, -1))},
                      radius,
                      ODORI_NONE};
}

static bool is_sideways(const odori_model *model, const odori_joint *joint) {
    const odori_body *a = &model->bodies[joint->body_a];
    const odori_body *b = &model->bodies[joint->body_b];
    return a->mode != ODORI_BODY_FOLLOWS_BONE && b->mode != ODORI_BODY_FOLLOWS_BONE &&
           a->bone != ODORI_NONE && b->bone != ODORI_NONE && a->bone != b->bone &&
           model->bones[a->bone].parent != b->bone && model->bones[b->bone].parent != a->bone;
}

static void note_joint(Springs *springs, const odori_joint *joint) {
    if (joint->body_a == ODORI_NONE || joint->body_b == ODORI_NONE) {
        return;
    }
    if (is_sideways(springs->original, joint)) {
        springs->linked[joint->body_a] = springs->linked[joint->body_b] = true;
        return;
    }
    // Authors list bodies from the root outwards.
    bool b_hangs = springs->original->bodies[joint->body_a].mode == ODORI_BODY_FOLLOWS_BONE;
    int32_t lower = b_hangs ? joint->body_b : max_int(joint->body_a, joint->body_b);
    springs->holders[lower] = springs->holders[lower] ? springs->holders[lower] : joint;
}

static void survey(Springs *springs) {
    const odori_model *model = springs->original;
    Arena *arena = springs->avatar->arena;
    springs->holders = NEW(arena, const odori_joint *, model->body_count);
    springs->colliders = NEW(arena, Collider, model->body_count);
    springs->linked = NEW(arena, bool, model->body_count);
    if (!springs->holders || !springs->linked || !springs->colliders) {
        return;
    }
    for (int32_t i = 0; i < model->joint_count; i++) {
        note_joint(springs, &model->joints[i]);
    }
    int32_t boxes = 0;
    for (int32_t i = 0; i < model->body_count; i++) {
        const odori_body *body = &model->bodies[i];
        boxes += body->shape == ODORI_SHAPE_BOX;
        if (body->mode == ODORI_BODY_FOLLOWS_BONE && body->bone != ODORI_NONE) {
            springs->colliders[springs->collider_count++] = collider_of(springs->avatar, body, i);
        }
    }
    odori_note_loss(&springs->avatar->losses, boxes, "box-shaped bodies");
    odori_note_loss(&springs->avatar->losses, model->joint_count,
                    "the limits and sideways links of joints");
    odori_note_loss(&springs->avatar->losses, model->soft_body_count, "soft bodies");
}

static float clearance(const Collider *collider, Vec3 point) {
    Vec3 axis = vec3_sub(collider->ends[1], collider->ends[0]);
    Vec3 offset = vec3_sub(point, collider->ends[0]);
    float along =
        clamp_float(vec3_dot(offset, axis) / max_float(vec3_dot(axis, axis), 1e-9f), 0, 1);
    return vec3_length(vec3_add_scaled(offset, axis, -along)) - collider->radius;
}

// Each collider is a group of its own, so that every spring can have just those that it needs.
static int32_t group_of(Springs *springs, Collider *collider) {
    if (collider->group != ODORI_NONE) {
        return collider->group;
    }
    const Avatar *avatar = springs->avatar;
    Document *document = springs->document;
    int32_t node = avatar->images[springs->original->bodies[collider->body].bone];
    Vec3 origin = avatar->model.bones[node].position;
    Vec3 offset = space_point(&avatar->space, vec3_sub(collider->ends[0], origin));
    Vec3 tail = space_point(&avatar->space, vec3_sub(collider->ends[1], origin));
    bool is_sphere = vec3_equal(offset, tail);
    json_t *shape = json_pack("{sosf}", "offset", JSON_FLOATS(offset), "radius",
                              (double)(avatar->space.scale * collider->radius));
    if (!is_sphere) {
        SET(document, shape, "tail", JSON_FLOATS(tail));
    }
    json_t *list = ARRAY(document, springs->extension, "colliders");
    collider->group = (int32_t)json_array_size(list);
    PUSH(document, list,
         json_pack("{sis{so}}", "node", node, "shape", is_sphere ? "sphere" : "capsule", shape));
    PUSH(document, ARRAY(document, springs->extension, "colliderGroups"),
         json_pack("{sss[i]}", "name", avatar->assets->names->bodies[collider->body], "colliders",
                   collider->group));
    return collider->group;
}

// How wide the collider may be for this chain; 0 if the two do not collide. One that held a part of
// the chain at rest would push it out of shape.
static float radius_against(const Springs *springs, const Collider *collider, int32_t first) {
    const Avatar *avatar = springs->avatar;
    const odori_body *fixed = &springs->original->bodies[collider->body];
    bool collides = false;
    float overlap = 0;
    for (const Driver *driver = &avatar->drivers[first]; driver->body != ODORI_NONE;
         driver = &avatar->drivers[driver->next]) {
        const odori_body *body = &springs->original->bodies[driver->body];
        collides |= (body->mask >> fixed->group & fixed->mask >> body->group & 1) != 0;
        overlap =
            max_float(overlap, -clearance(collider, avatar->model.bones[driver->next].position));
    }
    return collides && overlap < collider->radius / 2 ? collider->radius - overlap : 0;
}

// From 0 for a locked joint to 1.
static float looseness_of(const odori_joint *joint) {
    if (!joint) {
        return 1;
    }
    float widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        float range = vec3_at(joint->angular_max, axis) - vec3_at(joint->angular_min, axis);
        widest = max_float(widest, range < 0 ? LOOSE_FROM : range);
    }
    return min_float(widest / LOOSE_FROM, 1);
}

static json_t *joint_of(const Springs *springs, int32_t bone, float room) {
    int32_t index = springs->avatar->drivers[bone].body;
    const odori_body *body = &springs->original->bodies[index];
    float looseness = min_float(looseness_of(springs->holders[index]),
                                springs->linked[index] ? LINKED_LOOSENESS : 1);
    float stiffness = lerp(TIGHT_STIFFNESS, LOOSE_STIFFNESS, looseness);
    float damping = clamp_float(max_float(body->linear_damping, body->angular_damping), 0, 1);
    return json_pack(
        "{sisfsfsfs[iii]sf}", "node", bone, "hitRadius",
        (double)(springs->avatar->space.scale * clamp_float(room, 0, thickness_of(body))),
        "stiffness", (double)stiffness, "gravityPower", (double)(MOST_SAG * looseness * stiffness),
        "gravityDir", 0, -1, 0, "dragForce", (double)lerp(0.2f, 0.5f, damping));
}

// `room` has, for each bone, how far it is from the nearest of its spring's colliders.
static void add_spring(Springs *springs, int32_t first, float *room) {
    const Avatar *avatar = springs->avatar;
    const Driver *drivers = avatar->drivers;
    Document *document = springs->document;
    json_t *spring = PUSH(document, ARRAY(document, springs->extension, "springs"),
                          json_pack("{ss}", "name", avatar->bone_names[first]));
    for (int32_t i = 0; i < springs->collider_count; i++) {
        Collider *collider = &springs->colliders[i];
        Collider thinned = *collider;
        thinned.radius = radius_against(springs, collider, first);
        thinned.group = ODORI_NONE;
        if (thinned.radius == 0) {
            continue;
        }
        collider = thinned.radius < collider->radius ? &thinned : collider;
        PUSH(document, ARRAY(document, spring, "colliderGroups"),
             json_integer(group_of(springs, collider)));
        for (int32_t bone = drivers[first].next; bone != ODORI_NONE; bone = drivers[bone].next) {
            room[bone] =
                min_float(room[bone], clearance(collider, avatar->model.bones[bone].position));
        }
    }
    for (int32_t bone = first; bone != ODORI_NONE; bone = drivers[bone].next) {
        PUSH(document, ARRAY(document, spring, "joints"),
             drivers[bone].next == ODORI_NONE ? json_pack("{si}", "node", bone)
                                              : joint_of(springs, bone, room[drivers[bone].next]));
    }
}

void odori_add_springs(Avatar *avatar, Document *document) {
    Springs springs = {avatar, document, .original = avatar->assets->model};
    survey(&springs);
    int32_t count = avatar->model.bone_count;
    if ((int64_t)count * springs.collider_count > MAX_COLLIDER_PAIRS) {
        odori_fail(document->job, ODORI_ERROR_LIMIT,
                   "%d bones and %d colliders make over %d pairs, which is the limit for VRM; "
                   "--no-physics leaves the springs out",
                   count, springs.collider_count, MAX_COLLIDER_PAIRS);
    }
    float *room = NEW(avatar->arena, float, count);
    for (int32_t i = 0; room && i < count; i++) {
        room[i] = FAR_AWAY;
    }
    for (int32_t i = 1; room && i < count && !document->job->failed; i++) {
        if (avatar->drivers[i].body != ODORI_NONE &&
            avatar->drivers[avatar->model.bones[i].parent].next != i) {
            springs.extension = odori_vrm_extension(document, document->root, "VRMC_springBone");
            add_spring(&springs, i, room);
        }
    }
}
