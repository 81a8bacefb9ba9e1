// Paints the textures, with light and shade, so that the dancer looks right unlit too.
//
// On a tube, u runs from the front (0) round either side to the back (1), and v along its rings.
#include "texture.h"

#include "dancer.h"
#include "import/png_write.h"

enum { GRID = 4, PATCH_SIZE = 256, MARGIN = 16, BLUSH_SIZE = 64 }; // the margin is for mipmaps

enum {
    WHITE = 0xffffff,
    SKIN = 0xffe6d2,
    SKIN_SHADE = 0xf4b9a6,
    CREAM = 0xfffaf0,
    CREAM_SHADE = 0xd3cbe6,
    INDIGO = 0x4a55a8,
    INDIGO_SHADE = 0x2b2f6e,
    GOLD = 0xffd166,
    RED = 0xf0506a,
    RED_SHADE = 0xb02c54,
    HAIR = 0xffa582,
    HAIR_SHADE = 0xd9626c,
    HAIR_LIGHT = 0xffe3c0,
    INK = 0x4a2238,
};

#define CRISP 0.005f // half the width of a sharp edge: about a pixel

static Vec3 rgb(int32_t code) {
    return (Vec3){(float)(code >> 16), (float)(code >> 8 & 255), (float)(code & 255)};
}

static void coat(Vec3 *color, int32_t paint, float cover) {
    *color = vec3_lerp(*color, rgb(paint), cover);
}

static float past(float edge, float value) {
    return ramp(edge - CRISP, edge + CRISP, value);
}

static float between(float low, float high, float value) {
    return past(low, value) - past(high, value);
}

// 0 at the middle of an ellipse and 1 on its rim.
static float oval(float x, float y, float half_width, float half_height) {
    return vec3_length((Vec3){x / half_width, y / half_height, 0});
}

static float spot(float x, float y, float radius) {
    return past(-radius, -oval(x, y, 1, 1));
}

// 0 at whole numbers and 1 halfway between.
static float zigzag(float value) {
    return 2 * fabsf(value - floorf(value + 0.5f));
}

// A tube is darkest along its sides, which sets it off from whatever is behind.
static Vec3 rounded(int32_t lit, int32_t shade, float u) {
    return vec3_lerp(rgb(lit), rgb(shade), 0.8f * ramp(0.3f, 1.1f, zigzag(u)));
}

static Vec3 face(float u, float v) {
    Vec3 color = rgb(SKIN);
    coat(&color, SKIN_SHADE, 0.7f * ramp(0.2f, 0.55f, u));
    coat(&color, SKIN_SHADE, 0.7f * ramp(0.5f, 0.4f, v)); // under the fringe
    coat(&color, SKIN_SHADE, 0.6f * ramp(0.78f, 0.95f, v));
    coat(&color, 0xe89888, ramp(1.2f, 0.5f, oval(u, v - 0.648f, 0.009f, 0.007f))); // the nose
    coat(&color, HAIR_SHADE, ramp(0.5f, 0.53f, u));
    return color;
}

static Vec3 neck(float u, float v) {
    return vec3_lerp(rounded(SKIN, SKIN_SHADE, u), rgb(SKIN_SHADE), ramp(1, 0.3f, v));
}

static Vec3 skin(float u, float v) {
    (void)v;
    return rounded(SKIN, SKIN_SHADE, u);
}

static Vec3 leg(float u, float v) {
    Vec3 color = neck(u, 1.9f * v); // in the skirt's shadow
    color = vec3_lerp(color, rounded(CREAM, CREAM_SHADE, u), past(0.47f, v));
    coat(&color, INDIGO, between(0.49f, 0.51f, v) + between(0.525f, 0.535f, v));
    coat(&color, INDIGO_SHADE, 1 - past(0.29f, v)); // shorts
    return color;
}

static Vec3 blouse(float u, float v) {
    Vec3 color = rounded(CREAM, CREAM_SHADE, u);
    coat(&color, CREAM_SHADE, 0.6f * ramp(0.5f, 0.7f, v));
    for (int button = 0; button < 2; button++) {
        coat(&color, 0xe8a838, spot(u, 1.6f * (v - 0.53f - 0.06f * (float)button), 0.028f));
    }
    // A sailor collar: a V in front and a square flap behind.
    float collar_edge = max_float(0.43f - 0.5f * u, lerp(0.23f, 0.45f, ramp(0.68f, 0.74f, u)));
    float inside = collar_edge - v;
    coat(&color, CREAM_SHADE, ramp(-0.05f, 0, inside));
    coat(&color, INDIGO, past(0, inside));
    coat(&color, CREAM, between(0.02f, 0.035f, inside));
    coat(&color, 0xfcd9c5, past(v, 0.3f - 0.9f * u));
    coat(&color, INDIGO_SHADE, past(0.7f, v));
    coat(&color, RED, between(0.655f, 0.74f, v)); // a sash
    return color;
}

static Vec3 sleeve(float u, float v) {
    Vec3 color = rounded(CREAM, CREAM_SHADE, u);
    coat(&color, CREAM_SHADE, ramp(0.35f, 0.7f, v) * ramp(0.2f, 1, zigzag(6 * u))); // gathers
    coat(&color, INDIGO, past(0.66f, v));
    return color;
}

static Vec3 skirt(float u, float v) {
    float fold = zigzag(u * SKIRT_PLEATS / 2);
    Vec3 color = vec3_lerp(rgb(INDIGO), rgb(0x7080d8), ramp(0.2f, 1, v));
    coat(&color, GOLD, between(0.73f, 0.77f, v) + between(0.795f, 0.81f, v));
    coat(&color, INDIGO_SHADE, 0.5f * ramp(0.4f, 1, fold) + 0.4f * ramp(0.25f, 0, v));
    Vec3 frill = vec3_lerp(rgb(CREAM), rgb(CREAM_SHADE), ramp(0.3f, 1, zigzag(u * SKIRT_PLEATS)));
    return vec3_lerp(color, frill, past(0.89f, v));
}

static Vec3 boot(float u, float v) {
    Vec3 color = rounded(RED, RED_SHADE, u);
    float lace = between(-0.025f, 0.025f, u - 0.13f * zigzag(6 * v));
    coat(&color, GOLD, lace);
    return vec3_lerp(rounded(INDIGO, INDIGO_SHADE, u), color, past(0.4f, v));
}

// Its tube runs from heel to toe, with the instep for a front.
static Vec3 shoe(float u, float v) {
    Vec3 color = vec3_lerp(rgb(RED), rgb(RED_SHADE), ramp(0.1f, 0.7f, u));
    coat(&color, 0xffb8c0, 0.8f * ramp(1, 0.3f, oval(u, v - 0.68f, 0.14f, 0.07f)));
    coat(&color, INK, past(0.62f, u));
    return color;
}

// A lock: darker towards its edges, with fine strands and a band of shine.
static Vec3 hair(float u, float v) {
    Vec3 color = vec3_lerp(rgb(HAIR), rgb(0xff8a8c), ramp(0.35f, 0.9f, v));
    coat(&color, HAIR_SHADE, 0.8f * ramp(0.5f, 1.05f, zigzag(u)) * ramp(0.05f, 0.45f, v));
    coat(&color, HAIR_SHADE, 0.22f * ramp(0.3f, 0, zigzag(5 * u + 0.5f)) * ramp(0.2f, 0.7f, v));
    float height = 0.37f;
    float half_width = 0.008f + 0.022f * zigzag(7 * u + 0.5f);
    coat(&color, HAIR_LIGHT, 0.3f * ramp(0.12f, 0, fabsf(v - height)));
    coat(&color, HAIR_LIGHT, 0.8f * between(-half_width, half_width, v - height));
    return color;
}

static Vec3 ribbon(float u, float v) {
    Vec3 color = rounded(RED, RED_SHADE, u);
    coat(&color, RED_SHADE, ramp(0.55f, 0.1f, v) * ramp(0.35f, 0.1f, zigzag(u))); // the crease
    return color;
}

static Vec3 indigo(float u, float v) {
    Vec3 color = rounded(0x6674d0, INDIGO_SHADE, u);
    coat(&color, GOLD, between(0.6f, 0.66f, v));
    return color;
}

static Vec3 eye_white(float u, float v) {
    return vec3_lerp(rgb(WHITE), rgb(CREAM_SHADE),
                     ramp(0.42f, 0.5f, oval(u - 0.5f, v - 0.8f, 1.4f, 1.2f)));
}

static Vec3 iris(float u, float v) {
    float x = u - 0.5f;
    Vec3 color = vec3_lerp(rgb(0x2c2466), rgb(0x6a6ae0), ramp(0.15f, 0.7f, v));
    coat(&color, 0xa8e4ff, ramp(1, 0.4f, oval(x, v - 0.86f, 0.38f, 0.24f)));
    coat(&color, 0x241a4e, ramp(1.08f, 0.92f, oval(x, v - 0.47f, 0.19f, 0.22f)));
    coat(&color, 0x241a4e, ramp(0.42f, 0.47f, oval(x, v - 0.5f, 1, 1)));
    coat(&color, WHITE, spot(u - 0.32f, 1.2f * (v - 0.31f), 0.14f));
    coat(&color, WHITE, spot(u - 0.7f, 1.2f * (v - 0.66f), 0.06f));
    return color;
}

static Vec3 lash(float u, float v) {
    return vec3_lerp(rgb(INK), rgb(0x8a4050), ramp(0.35f, 0.75f, oval(u - 0.5f, v - 0.5f, 1, 2)));
}

static Vec3 mouth(float u, float v) {
    Vec3 color = rgb(0xb03a50);
    coat(&color, 0xff909a, ramp(1.1f, 0.9f, oval(u - 0.5f, v - 0.85f, 0.42f, 0.4f)));
    coat(&color, 0x98344a, ramp(0.42f, 0.47f, oval(u - 0.5f, v - 0.5f, 1, 1)));
    return color;
}

// In the order of Patch.
static Vec3 (*const painters[GRID * GRID])(float u, float v) = {
    face, neck, skin,   leg,    blouse,    sleeve, skirt, boot,
    shoe, hair, ribbon, indigo, eye_white, iris,   lash,  mouth,
};

static float atlas_coordinate(int32_t cell, float place) {
    return ((float)(cell * PATCH_SIZE + MARGIN) + place * (PATCH_SIZE - 2 * MARGIN)) /
           (GRID * PATCH_SIZE);
}

odori_vec2 patch_uv(Patch patch, odori_vec2 place) {
    if (patch == PATCH_BLUSH) {
        return place;
    }
    return (odori_vec2){atlas_coordinate((int32_t)patch % GRID, place.x),
                        atlas_coordinate((int32_t)patch / GRID, place.y)};
}

static float place_in_patch(int32_t pixel) {
    float inside = (float)(pixel % PATCH_SIZE - MARGIN) + 0.5f;
    return clamp_float(inside / (PATCH_SIZE - 2 * MARGIN), 0, 1);
}

// Channels run from 0 to 255.
static odori_vec4 atlas_pixel(int32_t x, int32_t y) {
    int32_t patch = y / PATCH_SIZE * GRID + x / PATCH_SIZE;
    Vec3 color = painters[patch](place_in_patch(x), place_in_patch(y));
    return (odori_vec4){color.x, color.y, color.z, 255};
}

static odori_vec4 blush_pixel(int32_t x, int32_t y) {
    float half = (BLUSH_SIZE - 1) / 2.0f;
    float cover = ramp(0.95f, 0.1f, oval((float)x - half, (float)y - half, half, half));
    return (odori_vec4){255, 120, 135, 140 * cover};
}

static odori_bytes paint(Arena *arena, int32_t size, odori_vec4 (*pixel_at)(int32_t x, int32_t y)) {
    uint8_t *rgba = NEW_UNSET(arena, uint8_t, 4 * size * size);
    if (!rgba) {
        return (odori_bytes){0};
    }
    for (int32_t i = 0; i < size * size; i++) {
        odori_vec4 pixel = pixel_at(i % size, i / size);
        float channels[] = {pixel.x, pixel.y, pixel.z, pixel.w};
        for (int k = 0; k < 4; k++) {
            rgba[4 * i + k] = (uint8_t)clamp_float(channels[k] + 0.5f, 0, 255);
        }
    }
    return odori_encode_png(arena, (odori_pixels){size, size, rgba});
}

odori_bytes paint_atlas(Arena *arena) {
    return paint(arena, GRID * PATCH_SIZE, atlas_pixel);
}

odori_bytes paint_blush(Arena *arena) {
    return paint(arena, BLUSH_SIZE, blush_pixel);
}
