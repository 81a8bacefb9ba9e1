// Small scenes whose pixels are worked out by hand from MMD's formulas. Unless a test changes it,
// the camera is orthographic, looks along +Z at the origin, and gives a pixel to each unit.
#include "packing.h"

#include <odori/render.h>

enum { SIDE = 64, MOST_TEXTURES = 8 };

#define FACING ((odori_vec3){0, 0, -1})
#define WHITE ((odori_vec4){1, 1, 1, 1})

static struct {
    odori_headless *headless;
    odori_renderer *renderer;
    odori_canvas *canvas;
    odori_model *model;
    odori_motion *motion;
    odori_pixels textures[MOST_TEXTURES];
    odori_shot shot;
    odori_vec4 background;
    uint8_t pixels[SIDE][SIDE][4];
} scene;

static int open_gl(void **state __attribute__((unused))) {
    odori_error error;
    scene.headless = odori_headless_create(NULL, &error);
    scene.renderer = scene.headless ? odori_renderer_create(NULL, &error) : NULL;
    scene.canvas = scene.renderer ? odori_canvas_create(SIDE, SIDE, NULL, &error) : NULL;
    REQUIRE(scene.canvas, "%s", error.message);
    return 0;
}

static int close_gl(void **state __attribute__((unused))) {
    odori_canvas_free(scene.canvas);
    odori_renderer_free(scene.renderer);
    odori_headless_free(scene.headless);
    return 0;
}

static int new_scene(void **state __attribute__((unused))) {
    scene.model = new_model();
    scene.motion = new_motion();
    add_bone(scene.model, "root", ODORI_NONE, NO_MOVE);
    scene.shot = (odori_shot){.camera = {.distance = -32, .fov = 90, .orthographic = true},
                              .light = {{0.5f, 0.5f, 0.5f}, {0, 0, 1}},
                              .shadow_distance = 0.01125f};
    scene.background = WHITE;
    return 0;
}

// A rectangle that faces the camera. Under the scene's light, its base colour is white.
static odori_material *add_panel(float left, float right, float z, odori_vec3 normal) {
    int32_t first = scene.model->vertex_count;
    for (int i = 0; i < 4; i++) {
        odori_vec2 uv = {i == 1 || i == 2, i >= 2};
        add_vertex(scene.model, (odori_vec3){uv.x > 0 ? right : left, 16 - 32 * uv.y, z}, uv, 0);
        scene.model->vertices[first + i].normal = normal;
    }
    int32_t indices[] = {first, first + 1, first + 2, first, first + 2, first + 3};
    return add_material(scene.model, "panel", indices, COUNT_OF(indices));
}

static void paint(odori_material *material, float red, float green, float blue, float alpha) {
    material->colors.diffuse = (odori_vec4){0, 0, 0, alpha};
    material->colors.ambient = (odori_vec3){red, green, blue};
}

static int32_t add_image(int32_t width, int32_t height, const uint8_t *rgba) {
    size_t size = 4 * (size_t)width * (size_t)height;
    scene.textures[scene.model->texture_count] =
        (odori_pixels){width, height, memcpy(lasting(size, 1), rgba, size)};
    return add_texture(scene.model, "image");
}

#define SOLID(...) add_image(1, 1, (uint8_t[]){__VA_ARGS__})

// Red and green above, blue and black below; each quarter is 4 texels wide.
static int32_t add_quarters(void) {
    uint8_t rgba[8][8][4] = {0};
    for (int i = 0; i < 64; i++) {
        uint8_t *texel = rgba[i / 8][i % 8];
        texel[3] = texel[i / 32 * 2 + i % 8 / 4] = 255;
    }
    return add_image(8, 8, (const uint8_t *)rgba);
}

static odori_figure *new_posed_figure(void) {
    odori_error error;
    odori_figure *figure =
        odori_figure_create(scene.model, &(odori_figure_options){NULL, ODORI_SKIN_ON_CPU}, &error);
    REQUIRE(figure, "%s", error.message);
    odori_figure_pose(figure, new_player(scene.model, scene.motion, (odori_player_options){0}));
    return figure;
}

static void draw_figure(const odori_figure *figure) {
    odori_canvas_begin(scene.canvas, scene.background);
    odori_draw(scene.renderer, &scene.shot, &figure, 1);
    odori_canvas_read(scene.canvas, (uint8_t *)scene.pixels);
}

static void draw(void) {
    odori_figure *figure = new_posed_figure();
    for (int32_t i = 0; i < scene.model->texture_count; i++) {
        assert_true(!scene.textures[i].rgba ||
                    odori_figure_set_texture(figure, i, scene.textures[i], NULL, NULL));
    }
    draw_figure(figure);
    odori_figure_free(figure);
}

// The pixel to the right of and above (x, y) from the middle. Rounding may cost one step.
#define assert_pixel(x, y, ...) check_pixel(x, y, (double[]){__VA_ARGS__, 255}, __LINE__)

static void check_pixel(int x, int y, const double *expected, int line) {
    const uint8_t *pixel = scene.pixels[SIDE / 2 - 1 - y][SIDE / 2 + x];
    for (int channel = 0; channel < 4; channel++) {
        check_near(pixel[channel], expected[channel], 1, text_of("channel %c", "RGBA"[channel]),
                   __FILE__, line);
    }
}

TEST(base_colour_saturates_before_the_texture_and_ignores_the_normal) {
    scene.shot.light.color = (odori_vec3){0.5f, 0.25f, 1};
    odori_material *material = add_panel(-16, 16, 0, (odori_vec3){1, 0, 0});
    material->colors = (odori_colors){{0.4f, 0.8f, 0.9f, 1}, .ambient = {0.2f, 0.4f, 0.6f}};
    material->texture = SOLID(250, 200, 100, 255);
    draw();
    assert_pixel(0, 0, 0.4 * 250, 0.6 * 200, 100);
    assert_pixel(20, 0, 255, 255, 255);
}

TEST(textures_start_at_the_top_left_and_uv_morphs_wrap_them) {
    add_panel(-16, 16, 0, FACING)->texture = add_quarters();
    draw();
    assert_pixel(-8, 8, 255, 0, 0);
    assert_pixel(8, 8, 0, 255, 0);
    assert_pixel(-8, -8, 0, 0, 255);
    odori_uv_offset offsets[] = {{0, {.x = 1}}, {1, {.x = 1}}, {2, {.x = 1}}, {3, {.x = 1}}};
    add_morph(scene.model, "slide", ODORI_MORPH_UV, offsets, 4, sizeof *offsets);
    add_morph_key(scene.motion, "slide", 0, 0.5f);
    draw();
    assert_pixel(-8, 8, 0, 255, 0);
    assert_pixel(8, 8, 255, 0, 0);
}

// Stripes a texel wide vanish; the halves of the image stay where they are, whatever its size.
TEST(a_texture_that_is_drawn_small_is_averaged) {
    static const int32_t sides[] = {256, 250};
    for (int k = 0; k < COUNT_OF(sides); k++) {
        int32_t side = sides[k];
        uint8_t *rgba = LASTING(uint8_t, 4 * side * side);
        for (int32_t i = 0; i < side * side; i++) {
            bool is_right = i % side >= side / 2;
            bool is_low = i / side >= side / 2;
            memcpy(rgba + 4 * i,
                   (uint8_t[]){i % 2 ? 200 : 0, is_right ? 90 : 0, is_low ? 30 : 0, 255}, 4);
        }
        add_panel(-16, 16, 0, FACING)->texture = add_image(side, side, rgba);
        draw();
        assert_pixel(-2, 1, 100, 0, 0);
        assert_pixel(1, -2, 100, 90, 30);
    }
}

// Three panels: the first two share a file, and the last has a file that is damaged.
static odori_textures *add_panels_with_files(void) {
    Buffer files[] = {bmp_of_width(1), dds_file("ATI2", 1, 1, BYTES_OF(0))};
    odori_textures *textures = LASTING(odori_textures, 1);
    *textures = (odori_textures){3, .items = LASTING(odori_texture, 3)};
    for (int i = 0; i < 3; i++) {
        float left = (float)(20 * i - 30);
        add_panel(left, left + 20, 0, FACING)->texture =
            add_texture(scene.model, text_of("file %d", i));
        textures->items[i] = (odori_texture){1, 1, .file = {files[i / 2].data, files[i / 2].size}};
    }
    return textures;
}

TEST(a_shared_file_can_be_replaced_for_one_and_a_damaged_one_is_a_warning) {
    const odori_textures *textures = add_panels_with_files();
    odori_figure *figure = new_posed_figure();
    WarningLog log;
    watch_warnings(&log);
    assert_true(odori_figure_set_textures(figure, textures, &log.host, NULL));
    assert_contains(log.messages[ODORI_WARNING_BAD_TEXTURE], "file 2");
    assert_true(odori_figure_set_texture(figure, 0, (odori_pixels){1, 1, (uint8_t[]){1, 2, 3, 255}},
                                         NULL, NULL));
    draw_figure(figure);
    odori_figure_free(figure);
    assert_pixel(-20, 0, 1, 2, 3);
    assert_pixel(0, 0, 128, 128, 128);
    assert_pixel(20, 0, 255, 255, 255);
}

// The damaged file's warning tells whether it was read.
TEST(only_textures_in_the_picture_are_set_for_it) {
    static const struct {
        float camera_x, alpha;
        int32_t warnings;
    } cases[] = {{0, 1, 1}, {0, 0, 0}, {-21, 1, 1}, {-23, 1, 0}};
    const odori_textures *textures = add_panels_with_files();
    for (int i = 0; i < COUNT_OF(cases); i++) {
        scene.shot.camera.target.x = cases[i].camera_x;
        scene.model->materials[2].colors.diffuse.w = cases[i].alpha;
        odori_figure *figure = new_posed_figure();
        WarningLog log;
        watch_warnings(&log);
        assert_true(odori_figure_set_seen_textures(figure, textures, scene.shot.camera, 1,
                                                   &log.host, NULL));
        draw_figure(figure);
        odori_figure_free(figure);
        assert_int_equal(log.total, cases[i].warnings);
        assert_pixel(0, 0, 128, 128, 128);
    }
}

TEST(the_toon_ramp_is_read_at_half_minus_half_the_lighting) {
    uint8_t ramp[256][4];
    for (int row = 0; row < 256; row++) {
        memcpy(ramp[row], (uint8_t[]){(uint8_t)row, 255, 0, 255}, 4);
    }
    int32_t toon = add_image(1, 256, (const uint8_t *)ramp);
    add_panel(-32, -16, 0, (odori_vec3){0.8f, 0, -0.6f})->toon = toon;
    add_panel(-16, 0, 0, (odori_vec3){0, 0, 1})->toon = toon;
    odori_material *shared = add_panel(0, 16, 0, (odori_vec3){0.8f, 0, 0.6f});
    shared->shared_toon = true;
    shared->toon = 1;
    draw();
    assert_pixel(-24, 0, 0.2 * 256 - 0.5, 255, 0);
    assert_pixel(-8, 0, 255, 255, 0); // clamped, not wrapped
    assert_pixel(8, 0, 245, 225, 225);
}

TEST(the_highlight_follows_the_half_vector) {
    scene.shot.light.direction = (odori_vec3){-0.96f, 0, 0.28f}; // so N . H is 0.8
    odori_material *material = add_panel(-16, 16, 0, FACING);
    paint(material, 0.2f, 0.2f, 0.2f, 1);
    material->colors.specular = (odori_vec3){1, 0.5f, 0};
    material->colors.specular_power = 3;
    draw();
    assert_pixel(0, 0, 255 * (0.2 + 0.5 * 0.512), 255 * (0.2 + 0.25 * 0.512), 51);
    material->colors.specular_power = 0; // counts as 0.1
    draw();
    assert_pixel(0, 0, 255 * (0.2 + 0.5 * 0.9779), 255 * (0.2 + 0.25 * 0.9779), 51);
}

TEST(sphere_maps_multiply_add_or_follow_the_extra_uv) {
    int32_t quarters = add_quarters();
    scene.model->extra_uv_count = 1;
    scene.model->extra_uvs = LASTING(odori_vec4, 16);
    for (int mode = 0; mode < 4; mode++) {
        odori_material *material = add_panel((float)(16 * mode - 32), (float)(16 * mode - 16), 0,
                                             (odori_vec3){0.5f, 0.5f, -0.7071f});
        paint(material, 0.4f, 0.4f, 0.4f, 1);
        material->sphere = quarters;
        material->sphere_mode = (odori_sphere_mode)mode;
        scene.model->extra_uvs[12 + mode] = (odori_vec4){0.25f, 0.75f, 0, 0};
    }
    draw();
    assert_pixel(-24, 0, 102, 102, 102);
    assert_pixel(-8, 0, 0, 102, 0);
    assert_pixel(8, 0, 102, 255, 102);
    assert_pixel(24, 0, 0, 0, 102);
    scene.shot.camera.angles.z = (float)M_PI; // the map turns with the camera
    draw();
    assert_pixel(8, 0, 0, 0, 102);
}

TEST(an_added_sphere_escapes_the_toon_and_all_alphas_multiply) {
    scene.background = (odori_vec4){0, 0, 0, 1};
    odori_material *material = add_panel(-16, 16, 0, FACING);
    paint(material, 1, 1, 1, 0.5f);
    material->texture = SOLID(200, 200, 200, 204);
    material->toon = SOLID(51, 102, 0, 204);
    material->sphere = SOLID(100, 100, 100, 204);
    material->sphere_mode = ODORI_SPHERE_ADD;
    draw();
    assert_pixel(0, 0, 0.256 * 140, 0.256 * 180, 0.256 * 100);
}

TEST(a_texture_that_is_missing_changes_nothing) {
    odori_material *material = add_panel(-16, 16, 0, FACING);
    paint(material, 0.2f, 0.4f, 0.6f, 1);
    scene.textures[0] = (odori_pixels){0};
    material->texture = material->toon = material->sphere = add_texture(scene.model, "missing");
    material->sphere_mode = ODORI_SPHERE_ADD;
    draw();
    assert_pixel(0, 0, 51, 102, 153);
}

TEST(materials_blend_in_file_order_and_write_depth) {
    paint(add_panel(-32, -16, 1, FACING), 0, 0, 1, 1);
    paint(add_panel(-32, 0, 0, FACING), 1, 0, 0, 0.6f);
    add_panel(0, 16, 0, FACING)->texture = SOLID(0, 0, 0, 0);
    paint(add_panel(-16, 32, 1, FACING), 0, 0, 1, 1);
    paint(add_panel(16, 32, 1, FACING), 0, 1, 0, 1);
    draw();
    assert_pixel(-24, 0, 153, 0, 102);
    assert_pixel(-8, 0, 255, 102, 102); // the later blue behind it is hidden
    assert_pixel(8, 0, 0, 0, 255);      // but not by a clear texel
    assert_pixel(24, 0, 0, 255, 0);     // and at equal depth the later wins
}

TEST(back_faces_show_if_double_sided_or_translucent_without_self_shadow) {
    paint(add_panel(-16, -32, 0, FACING), 0, 0, 0, 1);
    paint(add_panel(0, -16, 0, FACING), 0, 0, 0, 0.8f);
    odori_material *both = add_panel(16, 0, 0, FACING);
    paint(both, 0, 0, 0, 1);
    both->flags = ODORI_MATERIAL_DOUBLE_SIDED;
    draw();
    assert_pixel(-24, 0, 255, 255, 255);
    assert_pixel(-8, 0, 51, 51, 51);
    assert_pixel(8, 0, 0, 0, 0);
    scene.shot.shadow_mode = 1;
    draw();
    assert_pixel(-8, 0, 255, 255, 255);
}

// s = 32 * 4.5e-5 * (0.6 * 90 + 1) = 0.0792, so the hull reaches 0.0792 * 101 = 8 units.
TEST(an_edge_is_the_back_of_a_hull_that_grows_with_distance) {
    odori_material *back = add_panel(8, -8, 1, (odori_vec3){1, 0, 0});
    back->flags = ODORI_MATERIAL_EDGE;
    back->colors.edge_color = (odori_vec4){1, 0, 0, 0.8f};
    back->colors.edge_size = 101;
    for (int i = 1; i <= 2; i++) {
        scene.model->vertices[i].normal.x = -1;
        scene.model->vertices[i].edge_scale = 0.5f;
    }
    paint(add_panel(-8, 8, 0, FACING), 0, 0, 1, 1);
    draw();
    assert_pixel(0, 0, 0, 0, 255);
    assert_pixel(15, 0, 255, 51, 51);
    assert_pixel(16, 0, 255, 255, 255);
    assert_pixel(-12, 0, 255, 51, 51);
    assert_pixel(-13, 0, 255, 255, 255);
    add_bone(scene.model, "centre", 0, (odori_vec3){0, 0, 32}); // twice as far from the eye
    draw();
    assert_pixel(23, 0, 255, 51, 51);
    assert_pixel(24, 0, 255, 255, 255);
}

// From above, +Z is up. The top of the panels, 16 high, lands 8 along X and 16 along Z.
TEST(the_ground_shadow_falls_along_the_light_and_darkens_once) {
    scene.shot.camera.angles.x = (float)-M_PI_2;
    scene.shot.light = (odori_light){{0.2f, 0.4f, 0.6f}, {0.5f, -1, 1}};
    add_panel(-8, 0, 0, FACING)->flags = ODORI_MATERIAL_GROUND_SHADOW;
    add_panel(-8, 0, 0, FACING)->flags = ODORI_MATERIAL_GROUND_SHADOW;
    add_panel(8, 16, 0, FACING);
    draw();
    assert_pixel(5, 14, 51, 102, 153);
    assert_pixel(5, 16, 255, 255, 255);
    assert_pixel(-3, 14, 255, 255, 255);
    assert_pixel(19, 14, 255, 255, 255);
    scene.shot.ground_shadow = ODORI_GROUND_SHADOW_TRANSLUCENT;
    draw();
    assert_pixel(5, 14, 102, 102, 102);
    scene.shot.light.direction = (odori_vec3){-0.5f, 1, -1};
    draw();
    assert_pixel(5, 14, 255, 255, 255);
}

static odori_material *add_receiver(float left, float right, odori_vec3 normal) {
    odori_material *material = add_panel(left, right, 0, normal);
    material->flags = ODORI_MATERIAL_RECEIVES_SHADOW | ODORI_MATERIAL_CASTS_SHADOW;
    material->toon = add_image(1, 2, (uint8_t[]){0, 0, 0, 0, 51, 102, 153, 0});
    scene.shot.shadow_mode = 1;
    return material;
}

TEST(self_shadow_blends_to_the_toons_bottom_colour) {
    add_receiver(-16, 0, (odori_vec3){0.9950f, 0, -0.1f}); // k = 0.3
    add_receiver(0, 16, (odori_vec3){0.8f, 0, -0.6f});
    draw();
    assert_pixel(-8, 0, 51 + 0.3 * 204, 102 + 0.3 * 153, 153 + 0.3 * 102);
    assert_pixel(8, 0, 255, 255, 255);
}

TEST(casters_shade_receivers_behind_them) {
    scene.shot.light.direction = (odori_vec3){1, 0, 1};
    add_receiver(-16, 16, FACING);
    odori_material *caster = add_panel(-8, 0, -10, FACING);
    caster->flags = ODORI_MATERIAL_CASTS_SHADOW;
    for (scene.shot.shadow_mode = 2; scene.shot.shadow_mode > 0; scene.shot.shadow_mode--) {
        draw();
        assert_pixel(1, 0, 255, 255, 255);
        assert_pixel(2, 0, 51, 102, 153);
        assert_pixel(9, 0, 51, 102, 153);
        assert_pixel(10, 0, 255, 255, 255);
    }
    scene.shot.shadow_mode = 1;
    scene.shot.shadow_distance = 0.1f; // the map reaches 5 units from the target
    draw();
    assert_pixel(4, 0, 51, 102, 153);
    assert_pixel(4, 8, 255, 255, 255);
    caster->colors.diffuse.w = 0.98f;
    draw();
    assert_pixel(4, 0, 255, 255, 255);
}

TEST(material_morphs_change_colours_and_tint_under_self_shadow) {
    odori_material *material = add_receiver(-16, 16, (odori_vec3){0, 0, 1});
    material->texture = SOLID(200, 200, 200, 255);
    material->sphere = SOLID(50, 50, 50, 255);
    material->sphere_mode = ODORI_SPHERE_ADD;
    odori_material_offset offset = {.colors = {{1, 0, 1, 1}, .ambient = {1, 1, 1}},
                                    .texture_tint = {0.5f, 1, 1, 1},
                                    .sphere_tint = {1, 1, 1, 0.4f},
                                    .toon_tint = {1, 1, 0.5f, 1}};
    add_morph(scene.model, "tint", ODORI_MORPH_MATERIAL, &offset, 1, sizeof offset);
    add_morph_key(scene.motion, "tint", 0, 1);
    draw();
    assert_pixel(0, 0, (100 + 20) * 0.2, (0.5 * 200 + 20) * 0.4, (200 + 20) * 0.3);
    scene.shot.shadow_mode = 0;
    material->toon = ODORI_NONE;
    draw();
    assert_pixel(0, 0, 250, 150, 250);
}

TEST(perspective_halves_what_is_twice_as_far) {
    scene.shot.camera.orthographic = false;
    paint(add_panel(0, 16, 32, FACING), 0, 0, 0, 1);
    draw();
    assert_pixel(7, 7, 0, 0, 0);
    assert_pixel(8, 7, 255, 255, 255);
    assert_pixel(7, 8, 255, 255, 255);
}

TEST(a_clear_background_keeps_colours_straight_at_edges) {
    scene.background = (odori_vec4){1, 1, 1, 0};
    paint(add_panel(-8, 8.5f, 0, FACING), 1, 0.4f, 0, 1);
    paint(add_panel(16, 32, 0, FACING), 1, 0, 0, 0.6f);
    paint(add_panel(16, 32, 0, FACING), 0, 0, 1, 0.5f);
    draw();
    assert_pixel(-20, 0, 0, 0, 0, 0);
    assert_pixel(8, 0, 255, 102, 0, 127.5);
    assert_pixel(24, 0, 255 * 0.3 / 0.8, 0, 255 * 0.5 / 0.8, 204);
}

TEST(a_hidden_model_is_not_drawn) {
    paint(add_panel(-16, 16, 0, FACING), 0, 0, 0, 1);
    scene.motion->visibility_key_count = 1;
    draw();
    assert_pixel(0, 0, 255, 255, 255);
}

TEST(overlays_lie_on_bodies_and_bones) {
    odori_bone *bone = &scene.model->bones[0];
    bone->tail_offset = (odori_vec3){20, 0, 0};
    add_body(scene.model, 0, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_BOX, (odori_vec3){8.5f, 4, 1},
             NO_MOVE);
    odori_transform place = {NO_TURN, {0, 10.5f, 0}};
    odori_canvas_begin(scene.canvas, WHITE);
    odori_draw_bones(scene.renderer, scene.shot.camera, scene.model, &place);
    odori_draw_bodies(scene.renderer, scene.shot.camera, scene.model, &place);
    odori_canvas_read(scene.canvas, (uint8_t *)scene.pixels);
    assert_pixel(15, 10, 25.5, 51, 255);
    assert_pixel(-4, 10, 255, 255, 255);
    const uint8_t *side = scene.pixels[SIDE / 2 - 11][SIDE / 2 - 9];
    assert_true(side[0] > 200 && side[1] < 60);
}

int main(void) {
#define SCENE(name) cmocka_unit_test_setup(name, new_scene)
    const struct CMUnitTest tests[] = {
        SCENE(base_colour_saturates_before_the_texture_and_ignores_the_normal),
        SCENE(textures_start_at_the_top_left_and_uv_morphs_wrap_them),
        SCENE(a_texture_that_is_drawn_small_is_averaged),
        SCENE(a_shared_file_can_be_replaced_for_one_and_a_damaged_one_is_a_warning),
        SCENE(only_textures_in_the_picture_are_set_for_it),
        SCENE(the_toon_ramp_is_read_at_half_minus_half_the_lighting),
        SCENE(the_highlight_follows_the_half_vector),
        SCENE(sphere_maps_multiply_add_or_follow_the_extra_uv),
        SCENE(an_added_sphere_escapes_the_toon_and_all_alphas_multiply),
        SCENE(a_texture_that_is_missing_changes_nothing),
        SCENE(materials_blend_in_file_order_and_write_depth),
        SCENE(back_faces_show_if_double_sided_or_translucent_without_self_shadow),
        SCENE(an_edge_is_the_back_of_a_hull_that_grows_with_distance),
        SCENE(the_ground_shadow_falls_along_the_light_and_darkens_once),
        SCENE(self_shadow_blends_to_the_toons_bottom_colour),
        SCENE(casters_shade_receivers_behind_them),
        SCENE(material_morphs_change_colours_and_tint_under_self_shadow),
        SCENE(perspective_halves_what_is_twice_as_far),
        SCENE(a_clear_background_keeps_colours_straight_at_edges),
        SCENE(a_hidden_model_is_not_drawn),
        SCENE(overlays_lie_on_bodies_and_bones),
    };
    return cmocka_run_group_tests(tests, open_gl, close_gl);
}
