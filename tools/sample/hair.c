// A bob of separate locks, the twin tails, and the bows.
#include "mesh.h"

#define HAIR_RADIUS 2.68f
#define LONGEST_DROP 2.5f

// `bearing` is the angle from the front, towards the left. `drop` is the angle from the crown;
// past the widest point the hair hangs, and curls in only a little.
static Vec3 scalp_point(float bearing, float drop, float lift) {
    float hang = max_float(drop - PI / 2, 0);
    SinCos down = sin_cos(drop - hang);
    SinCos around = sin_cos(bearing);
    float radius = HAIR_RADIUS * (1 - 0.36f * hang * hang) + lift;
    return (Vec3){radius * down.sin * around.sin,
                  HEAD_HEIGHT + 0.1f + radius * down.cos - HAIR_RADIUS * hang,
                  0.08f - radius * down.sin * around.cos};
}

// Fills the gaps between the locks, in the colour of their edges.
static Point cap_point(const void *context, float u, float v) {
    (void)context;
    float drop = lerp(0.002f, lerp(1.1f, 2.25f, ramp(0.27f, 0.42f, front_to_back(u))), v);
    return (Point){scalp_point(2 * PI * u, drop, -0.04f), {0.42f, drop / LONGEST_DROP}};
}

// Angles, as for scalp_point.
typedef struct Lock {
    float bearing, half_width, drop;
    float sweep; // of the tip, away from the front
    float lift;  // which lock lies over which
} Lock;

static Point lock_point(const void *context, float u, float v) {
    const Lock *lock = context;
    float along = v * (1.5f - 0.5f * v); // rows crowd towards the tip
    float squared = along * along;
    float fullness = 1.005f - squared * squared * squared * along;
    SinCos around = sin_cos(2 * PI * u);
    float bearing =
        lock->bearing + lock->sweep * squared + lock->half_width * fullness * around.sin;
    float drop = lerp(0.01f, lock->drop, along);
    float lift = (lock->lift + 0.13f * fullness * around.cos) * ramp(-0.1f, 0.4f, along);
    return (Point){scalp_point(bearing, drop, lift), {front_to_back(u), drop / LONGEST_DROP}};
}

static const Skin tail_skin = {
    .first_bone = BONE_HEAD,
    .axis = {0, -1, 0},
    .spans = {{BONE_TAIL, -16, 0.5f, false},
              {BONE_TAIL + 1, -14.7f, 0.75f, false},
              {BONE_TAIL + 2, -13, 0.75f, false},
              {BONE_TAIL + 3, -11.4f, 0.75f, false}},
};

// The locks of a tail leave the tie together, and part towards their tips.
static void add_tail_lock(Dancer *dancer, Vec3 parting, float girth, float length) {
    static const Ring rings[] = {
        {{2, 16.3f, 0.8f}, 0.35f, 0.35f},     {{2.9f, 16.85f, 1.1f}, 0.45f, 0.45f},
        {{3.7f, 16.2f, 1.35f}, 0.75f, 0.75f}, {{4, 14.6f, 1.5f}, 1, 0.95f},
        {{3.9f, 12.9f, 1.6f}, 0.88f, 0.85f},  {{3.65f, 11.3f, 1.6f}, 0.52f, 0.5f},
        {{4, 9.8f, 1.5f}, TIP, TIP},
    };
    Tube tube = {.front = {0, 0, -1}};
    for (int i = 0; i < COUNT_OF(rings); i++) {
        float along = (float)i / (COUNT_OF(rings) - 1);
        Vec3 center = vec3_add_scaled(rings[i].center, parting, along * (0.6f + 0.6f * along));
        center.y = lerp(rings[0].center.y, center.y, length);
        tube.rings[i] = (Ring){center, girth * rings[i].width, girth * rings[i].depth};
    }
    add_tube(dancer, (Cover){8, 18, PATCH_HAIR, true, &tail_skin}, &tube);
}

void build_hair(Dancer *dancer) {
    static const Lock locks[] = {
        {0, 0.21f, 1.68f, 0.04f, 0.08f},     {0.3f, 0.2f, 1.55f, 0.04f, 0.04f},
        {0.6f, 0.21f, 1.63f, 0.13f, 0.02f},  {1, 0.24f, 2.4f, -0.08f, 0.1f},
        {1.42f, 0.32f, 2.3f, -0.04f, 0.02f}, {1.9f, 0.34f, 2.42f, 0, 0.06f},
        {2.4f, 0.34f, 2.42f, 0, 0.02f},      {2.9f, 0.33f, 2.46f, 0, 0.06f},
    };
    static const Tube cowlick = {{0, 0, -1},
                                 {{{0, 17.5f, -0.4f}, 0.08f, 0.08f},
                                  {{0.05f, 18.25f, -0.55f}, 0.14f, 0.08f},
                                  {{0.6f, 18.65f, -0.7f}, 0.15f, 0.08f},
                                  {{1.2f, 18.35f, -0.8f}, TIP, TIP}}};
    add_surface(dancer, (Cover){24, 9, PATCH_HAIR, false, &head_skin}, cap_point, NULL);
    for (int i = 0; i < COUNT_OF(locks); i++) {
        add_surface(dancer, (Cover){6, 11, PATCH_HAIR, locks[i].bearing > 0, &head_skin},
                    lock_point, &locks[i]);
    }
    add_tube(dancer, (Cover){4, 9, PATCH_HAIR, false, &head_skin}, &cowlick);
    add_tail_lock(dancer, (Vec3){0, 0, 0}, 1, 1);
    add_tail_lock(dancer, (Vec3){0.85f, 0, 0.25f}, 0.62f, 0.78f);
    add_tail_lock(dancer, (Vec3){-0.65f, 0, -0.45f}, 0.58f, 0.86f);
}

typedef struct Bow {
    Vec3 knot, front;
    float size, tilt; // the length of a loop, and an angle about `front`
    Cover cover;
} Bow;

// A loop or a loose end, which leaves the knot at an angle from the level.
static void add_petal(Dancer *dancer, const Bow *bow, float angle, float start, float length,
                      float breadth) {
    static const float profile[][2] = {{0, TIP}, {0.3f, 0.62f}, {0.7f, 1}, {0.93f, 0.8f}, {1, TIP}};
    Vec3 level = vec3_cross(bow->front, (Vec3){0, 1, 0});
    Vec3 heading = quat_rotate(quat_about(bow->front, bow->tilt + angle), level);
    Tube tube = {.front = bow->front};
    for (int i = 0; i < COUNT_OF(profile); i++) {
        float reach = bow->size * (start + length * profile[i][0]);
        float girth = bow->size * profile[i][1];
        tube.rings[i] =
            (Ring){vec3_add_scaled(bow->knot, heading, reach), girth * breadth, girth * 0.18f};
    }
    add_tube(dancer, bow->cover, &tube);
}

void build_ribbons(Dancer *dancer) {
    static const Skin chest_skin = {.first_bone = BONE_CHEST};
    static const Skin hips_skin = {.first_bone = BONE_HIPS};
    static const Bow bows[] = {
        {{2.45f, 16.85f, 0.3f},
         {0.28f, 0, -0.96f},
         1.25f,
         0.85f,
         {6, 8, PATCH_INDIGO, true, &head_skin}},
        {{0, 11.1f, -1.05f}, {0, 0, -1}, 0.8f, 0, {4, 8, PATCH_RIBBON, false, &chest_skin}},
        {{0, 9.7f, 1.25f}, {0, 0.6f, 0.8f}, 1.3f, 0, {4, 8, PATCH_RIBBON, false, &hips_skin}},
    };
    for (const Bow *bow = bows; bow < bows + COUNT_OF(bows); bow++) {
        add_petal(dancer, bow, 0, -0.19f, 0.38f, 0.2f); // the knot
        for (int side = -1; side <= 1; side += 2) {
            add_petal(dancer, bow, PI / 2 + 1.75f * (float)side, 0, 1, 0.44f);
            if (!bow->cover.paired) { // in the hair, loose ends would be buried
                add_petal(dancer, bow, PI / 2 + 0.5f * (float)side, 0, 1, 0.18f);
            }
        }
    }
}
