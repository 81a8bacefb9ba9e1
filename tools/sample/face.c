// The head, the features that lie on it, and the morphs that reshape them.
#include "mesh.h"

#include <assert.h>

#define HEAD_RADIUS 2.45f
#define HEAD_HALF_HEIGHT 2.3f

const Skin head_skin = {.first_bone = BONE_HEAD};
static const Skin eye_skin = {.first_bone = BONE_EYE};

// The head's level slices are circles. `y` is measured from its middle. Below that the cheeks are
// fuller than a sphere's, and the slices move forward to make a chin.
static Ring head_slice(float y) {
    float t = fabsf(y) / HEAD_HALF_HEIGHT;
    float narrowing = y > 0 ? t * t : t * t * lerp(t, 1, 0.65f);
    float radius = max_float(HEAD_RADIUS * sqrtf(max_float(1 - narrowing, 0)), TIP);
    return (Ring){{0, HEAD_HEIGHT + y, y > 0 ? 0 : -0.55f * t * t * t}, radius, radius};
}

static Point head_point(const void *context, float u, float v) {
    (void)context;
    Ring slice = head_slice(HEAD_HALF_HEIGHT * sin_cos(PI * v).cos);
    SinCos around = sin_cos(2 * PI * u);
    return (Point){vec3_add_scaled(slice.center, (Vec3){around.sin, 0, -around.cos}, slice.width),
                   {front_to_back(u), v}};
}

void build_head(Dancer *dancer) {
    add_surface(dancer, (Cover){28, 20, PATCH_FACE, false, &head_skin}, head_point, NULL);
}

// The area between two arcs that share their ends, as seen from the front: an oval or a crescent.
typedef struct Lens {
    float x, y, half_width; // y from the middle of the head
    float top, bottom;      // how far each arc rises above the ends
    float roundness;        // 0 for parabolas, 1 for half ellipses
    float tilt;             // rise of the outer end
    float lift;             // off the skin; below zero hides it
} Lens;

static Point lens_point(const void *context, float u, float v) {
    const Lens *lens = context;
    SinCos along = sin_cos(PI * lerp(0.02f, 0.98f, u));
    float arc = along.sin * lerp(along.sin, 1, lens->roundness);
    float x = lens->x - lens->half_width * along.cos;
    Ring slice =
        head_slice(lens->y - lens->tilt * along.cos + arc * lerp(lens->top, lens->bottom, v));
    float radius = slice.width + lens->lift;
    return (Point){vec3_add(slice.center, (Vec3){x, 0, -sqrtf(radius * radius - x * x)}),
                   {0.5f - 0.5f * along.cos, 0.5f + (v - 0.5f) * along.sin}};
}

typedef enum Feature { WHITE, IRIS, LASH, FLICK, BROW, MOUTH, FEATURE_COUNT } Feature;

static const Cover covers[FEATURE_COUNT] = {
    {10, 4, PATCH_EYE_WHITE, true, &head_skin}, {12, 4, PATCH_IRIS, true, &eye_skin},
    {12, 1, PATCH_LASH, true, &head_skin},      {4, 1, PATCH_LASH, true, &head_skin},
    {6, 1, PATCH_LASH, true, &head_skin},       {12, 4, PATCH_MOUTH, false, &head_skin},
};

static const Lens at_rest[FEATURE_COUNT] = {
    {1.05f, -0.5f, 0.56f, 0.56f, -0.52f, 1, 0.02f, 0.025f},
    {1.01f, -0.47f, 0.42f, 0.54f, -0.54f, 1, 0, 0.05f},
    {1.06f, -0.42f, 0.62f, 0.63f, 0.45f, 0.9f, -0.02f, 0.08f},
    {1.58f, -0.09f, 0.2f, 0.02f, -0.14f, 0, 0.05f, 0.085f},
    {1.05f, 0.5f, 0.4f, 0.13f, 0.07f, 0, -0.03f, 0.03f},
    {0, -1.34f, 0.29f, -0.1f, -0.17f, 0.3f, 0, 0.03f},
};

// Closing eyes flatten into the lashes and sink under the skin.
static const Lens shut[FEATURE_COUNT] = {
    {1.05f, -0.68f, 0.5f, -0.1f, -0.12f, 0.5f, 0, -0.01f},
    {1.01f, -0.74f, 0.42f, -0.04f, -0.06f, 1, 0, -0.005f},
    {1.06f, -0.62f, 0.58f, -0.12f, -0.26f, 0.2f, 0, 0.08f},
    {1.55f, -0.71f, 0.17f, 0.02f, -0.07f, 0, 0, 0.085f},
};

static const Lens smiling[FEATURE_COUNT] = {
    {1.05f, -0.66f, 0.5f, 0.3f, 0.28f, 0.5f, 0, -0.01f},
    {1.01f, -0.52f, 0.42f, 0.16f, 0.14f, 1, 0, -0.005f},
    {1.06f, -0.68f, 0.56f, 0.42f, 0.27f, 0.2f, 0, 0.08f},
    {1.55f, -0.5f, 0.17f, 0.02f, -0.07f, 0, 0.03f, 0.085f},
};

static const Lens vowels[][FEATURE_COUNT] = {
    {[MOUTH] = {0, -1.33f, 0.33f, 0.03f, -0.46f, 0.9f, 0, 0.04f}},
    {[MOUTH] = {0, -1.35f, 0.4f, -0.02f, -0.2f, 0.7f, 0, 0.03f}},
    {[MOUTH] = {0, -1.48f, 0.12f, 0.1f, -0.1f, 1, 0, 0.03f}},
    {[MOUTH] = {0, -1.38f, 0.34f, 0.04f, -0.28f, 0.9f, 0, 0.035f}},
    {[MOUTH] = {0, -1.52f, 0.2f, 0.22f, -0.22f, 1, 0, 0.035f}},
};

enum { PANEL_EYE = 2, PANEL_MOUTH = 3, PANEL_OTHER = 4 };

typedef struct Expression {
    const char *name, *english_name;
    const Lens *lenses; // those of no width stay at rest
    int32_t panel;
    bool left_only;
} Expression;

// In the order of Morph.
static const Expression expressions[MORPH_BEAM] = {
    {"まばたき", "blink", shut, PANEL_EYE, false},  {"笑い", "smile", smiling, PANEL_EYE, false},
    {"ウィンク", "wink", smiling, PANEL_EYE, true}, {"あ", "a", vowels[0], PANEL_MOUTH, false},
    {"い", "i", vowels[1], PANEL_MOUTH, false},     {"う", "u", vowels[2], PANEL_MOUTH, false},
    {"え", "e", vowels[3], PANEL_MOUTH, false},     {"お", "o", vowels[4], PANEL_MOUTH, false},
};

// Builds the lens past the end of the mesh, notes where its vertices went, and takes it off again.
static void add_offsets(Dancer *dancer, odori_morph *morph, Cover cover, const Lens *lens,
                        int32_t first_at_rest) {
    int32_t index_count = dancer->model.index_count;
    int32_t first = add_surface(dancer, cover, lens_point, lens);
    for (int32_t i = first; i < dancer->model.vertex_count; i++) {
        int32_t vertex = first_at_rest + i - first;
        assert(morph->offset_count < MAX_OFFSETS);
        morph->offsets.vertices[morph->offset_count++] = (odori_vertex_offset){
            vertex, vec3_sub(dancer->vertices[i].position, dancer->vertices[vertex].position)};
    }
    dancer->model.vertex_count = first;
    dancer->model.index_count = index_count;
}

static void add_expression(Dancer *dancer, const Expression *expression, const int32_t *firsts) {
    int32_t index = dancer->model.morph_count++;
    dancer->morphs[index] = (odori_morph){expression->name,
                                          expression->english_name,
                                          expression->panel,
                                          ODORI_MORPH_VERTEX,
                                          0,
                                          {.vertices = dancer->offsets[index]}};
    for (int i = 0; i < FEATURE_COUNT; i++) {
        Cover cover = covers[i];
        cover.paired = cover.paired && !expression->left_only;
        if (expression->lenses[i].half_width > 0) {
            add_offsets(dancer, &dancer->morphs[index], cover, &expression->lenses[i], firsts[i]);
        }
    }
}

void build_features(Dancer *dancer) {
    int32_t firsts[FEATURE_COUNT];
    for (int i = 0; i < FEATURE_COUNT; i++) {
        firsts[i] = add_surface(dancer, covers[i], lens_point, &at_rest[i]);
    }
    for (int i = 0; i < COUNT_OF(expressions); i++) {
        add_expression(dancer, &expressions[i], firsts);
    }
    static odori_child_offset beam[] = {{MORPH_SMILE, 1}, {MORPH_A, 0.8f}};
    dancer->morphs[dancer->model.morph_count++] = (odori_morph){
        "にっこり", "beam", PANEL_OTHER, ODORI_MORPH_GROUP, COUNT_OF(beam), {.children = beam}};
}

void build_blush(Dancer *dancer) {
    static const Lens cheek = {1.27f, -1.17f, 0.48f, 0.24f, -0.24f, 1, 0.04f, 0.015f};
    add_surface(dancer, (Cover){8, 3, PATCH_BLUSH, true, &head_skin}, lens_point, &cheek);
}
