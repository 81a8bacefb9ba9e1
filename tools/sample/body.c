// The dancer from the neck down: limbs, blouse, boots and skirt.
#include "mesh.h"

#define FORWARD                                                                                    \
    { 0, 0, -1 }

// Spans on an axis that points down from the floor start at minus their height.
static const Skin torso_skin = {
    .first_bone = BONE_HEAD,
    .axis = {0, -1, 0},
    .spans = {{BONE_NECK, -12.8f, 0.2f, false},
              {BONE_CHEST, -12.35f, 0.15f, false},
              {BONE_WAIST, -10.7f, 0.5f, false},
              {BONE_HIPS, -9.85f, 0.3f, false}},
};

static const Skin leg_skin = {
    .first_bone = BONE_HIPS,
    .axis = {0, -1, 0},
    .spans = {{BONE_LEG, -8.1f, 0.5f, false},
              {BONE_KNEE, -4.5f, 0.55f, false},
              {BONE_ANKLE, -1.3f, 0.3f, false}},
};

static const Skin arm_skin = {
    .first_bone = BONE_SHOULDER,
    .origin = ARM_AT(0, 0),
    .axis = ARM_AXIS_INIT,
    .spans = {{BONE_ARM, -0.1f, 0.4f, false},
              {BONE_ARM_HALF_TWIST, 0.7f, 0.3f, false},
              {BONE_ARM_TWIST, 1.35f, 0.3f, false},
              {BONE_ELBOW, ELBOW_REACH, 0.5f, true},
              {BONE_HAND_HALF_TWIST, 2.95f, 0.25f, false},
              {BONE_HAND_TWIST, 3.5f, 0.3f, false}},
};

static const Skin hand_skin = {
    .first_bone = BONE_HAND_TWIST,
    .origin = ARM_AT(0, 0),
    .axis = ARM_AXIS_INIT,
    .spans = {{BONE_WRIST, WRIST_REACH, 0.2f, false}},
};

static void add_finger(Dancer *dancer, Vec3 root, Vec3 tip) {
    Tube finger = {{ARM_SIN, ARM_COS, 0},
                   {{root, 0.11f, 0.11f},
                    {vec3_lerp(root, tip, 0.5f), 0.115f, 0.115f},
                    {vec3_lerp(root, tip, 0.9f), 0.09f, 0.09f},
                    {tip, TIP, TIP}}};
    add_tube(dancer, (Cover){6, 3, PATCH_SKIN, true, &hand_skin}, &finger);
}

// The palm faces down and the thumb forward.
static void add_hand(Dancer *dancer) {
    static const Tube palm = {FORWARD,
                              {{ARM_AT(3.9f, 0), 0.2f, 0.2f},
                               {ARM_AT(4.05f, 0), 0.23f, 0.24f},
                               {ARM_AT(4.3f, 0), 0.23f, 0.3f},
                               {ARM_AT(4.6f, 0), 0.2f, 0.4f},
                               {ARM_AT(4.85f, 0), 0.14f, 0.37f},
                               {ARM_AT(4.95f, 0), TIP, TIP}}};
    static const Vec3 fingers[][2] = {
        {ARM_AT(4.35f, -0.18f), ARM_AT(4.8f, -0.72f)}, {ARM_AT(4.7f, -0.26f), ARM_AT(5.35f, -0.4f)},
        {ARM_AT(4.7f, -0.09f), ARM_AT(5.45f, -0.12f)}, {ARM_AT(4.7f, 0.09f), ARM_AT(5.39f, 0.16f)},
        {ARM_AT(4.7f, 0.26f), ARM_AT(5.23f, 0.43f)},
    };
    add_tube(dancer, (Cover){10, 5, PATCH_SKIN, true, &hand_skin}, &palm);
    for (int i = 0; i < COUNT_OF(fingers); i++) {
        add_finger(dancer, fingers[i][0], fingers[i][1]);
    }
}

void build_skin(Dancer *dancer) {
    static const Tube neck = {FORWARD, {{{0, 13, 0}, 0.4f, 0.4f}, {{0, 12, 0}, 0.42f, 0.42f}}};
    static const Tube arm = {FORWARD,
                             {{ARM_AT(0.6f, 0), 0.34f, 0.34f},
                              {ARM_AT(1.4f, 0), 0.35f, 0.35f},
                              {ARM_AT(ELBOW_REACH, 0), 0.31f, 0.31f},
                              {ARM_AT(3.1f, 0), 0.32f, 0.32f},
                              {ARM_AT(4, 0), 0.24f, 0.25f}}};
    static const Tube leg = {FORWARD,
                             {{{0.55f, 8.7f, 0}, 0.55f, 0.6f},
                              {{0.72f, 7.5f, 0}, 0.7f, 0.73f},
                              {{0.75f, 6.1f, -0.05f}, 0.64f, 0.67f},
                              {{0.75f, 4.6f, -0.18f}, 0.49f, 0.51f},
                              {{0.75f, 3.3f, 0}, 0.51f, 0.55f},
                              {{0.75f, 2, 0}, 0.4f, 0.42f}}};
    build_head(dancer);
    add_tube(dancer, (Cover){10, 3, PATCH_NECK, false, &torso_skin}, &neck);
    add_tube(dancer, (Cover){10, 16, PATCH_SKIN, true, &arm_skin}, &arm);
    add_hand(dancer);
    add_tube(dancer, (Cover){12, 20, PATCH_LEG, true, &leg_skin}, &leg);
}

void build_clothes(Dancer *dancer) {
    static const Tube torso = {FORWARD,
                               {{{0, 12.4f, 0}, 0.38f, 0.38f},
                                {{0, 12.15f, 0}, 0.9f, 0.62f},
                                {{0, 11.7f, 0}, 1.25f, 0.85f},
                                {{0, 11, -0.03f}, 1.2f, 0.97f},
                                {{0, 10.2f, 0}, 1.08f, 0.9f},
                                {{0, 9.5f, 0}, 1.08f, 0.92f},
                                {{0, 8.2f, 0}, 1.3f, 0.95f},
                                {{0, 7.3f, 0}, TIP, TIP}}};
    static const Tube sleeve = {FORWARD,
                                {{ARM_AT(-0.45f, 0), TIP, TIP},
                                 {ARM_AT(-0.2f, 0), 0.45f, 0.47f},
                                 {ARM_AT(0.35f, 0), 0.64f, 0.66f},
                                 {ARM_AT(0.9f, 0), 0.62f, 0.64f},
                                 {ARM_AT(1.2f, 0), 0.43f, 0.43f},
                                 {ARM_AT(1.42f, 0), 0.43f, 0.43f},
                                 {ARM_AT(1.45f, 0), 0.3f, 0.3f}}};
    static const Tube boot = {FORWARD,
                              {{{0.75f, 2.65f, 0}, 0.4f, 0.42f},
                               {{0.75f, 2.6f, 0}, 0.62f, 0.65f},
                               {{0.75f, 2.15f, 0}, 0.56f, 0.58f},
                               {{0.75f, 1.6f, 0}, 0.47f, 0.5f},
                               {{0.75f, 1, 0}, 0.48f, 0.54f},
                               {{0.75f, 0.5f, 0}, 0.5f, 0.58f}}};
    // Each ring is as high above the floor as it is deep, which makes the sole flat.
    static const Tube shoe = {{0, 1, 0},
                              {{{0.75f, 0.3f, 0.72f}, TIP, TIP},
                               {{0.75f, 0.42f, 0.55f}, 0.45f, 0.42f},
                               {{0.75f, 0.52f, -0.1f}, 0.58f, 0.52f},
                               {{0.75f, 0.46f, -0.8f}, 0.62f, 0.46f},
                               {{0.75f, 0.35f, -1.3f}, 0.45f, 0.35f},
                               {{0.75f, 0.26f, -1.5f}, TIP, TIP}}};
    add_tube(dancer, (Cover){20, 21, PATCH_BLOUSE, false, &torso_skin}, &torso);
    add_tube(dancer, (Cover){12, 12, PATCH_SLEEVE, true, &arm_skin}, &sleeve);
    add_tube(dancer, (Cover){12, 5, PATCH_BOOT, true, &leg_skin}, &boot);
    add_tube(dancer, (Cover){12, 10, PATCH_SHOE, true, &leg_skin}, &shoe);
}

Vec3 skirt_point(float turn, float drop) {
    float radius = 1.1f + drop * (2.9f - 0.95f * drop);
    SinCos around = sin_cos(2 * PI * turn);
    return (Vec3){radius * around.sin, 9.55f - 3.2f * drop, -0.88f * radius * around.cos};
}

static Point pleated_point(const void *context, float u, float v) {
    (void)context;
    float fold = sin_cos(2 * PI * SKIRT_PLEATS * u).cos;
    Vec3 position = skirt_point(u, v);
    position.x *= 1 + 0.04f * v * fold;
    position.z *= 1 + 0.04f * v * fold;
    return (Point){position, {front_to_back(u), v}};
}

// Blends two columns of bones, and two rows, of which the upper may be the hips.
static void weigh_skirt(odori_vertex *vertex, float turn, float drop) {
    int32_t column = (int32_t)(turn * SKIRT_COLUMNS);
    float across = turn * SKIRT_COLUMNS - (float)column;
    int32_t row = drop < (skirt_row_drop(0) + skirt_row_drop(1)) / 2 ? 0 : 1;
    float down = ramp(-0.19f, 0.19f, drop - skirt_row_drop(row));
    for (int32_t next = 0; next < 2; next++) {
        float share = next ? across : 1 - across;
        add_weight(vertex, row ? skirt_bone(0, column + next) : BONE_HIPS, share * (1 - down));
        add_weight(vertex, skirt_bone(row, column + next), share * down);
    }
}

void build_skirt(Dancer *dancer) {
    Cover cover = {3 * SKIRT_PLEATS, 8, PATCH_SKIRT, false, NULL};
    odori_vertex *vertex = &dancer->vertices[add_surface(dancer, cover, pleated_point, NULL)];
    for (int32_t row = 0; row <= cover.rows; row++) {
        for (int32_t column = 0; column <= cover.columns; column++) {
            weigh_skirt(vertex++, (float)column / (float)cover.columns,
                        (float)row / (float)cover.rows);
        }
    }
}
