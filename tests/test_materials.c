// Alpha coverage, material plans, material morphs, and what glTF gets of them.
#include "exported.h"

enum { WIDTH = 100, HEIGHT = 8 }; // a row spans more than one word of the footprint

static const odori_vec2 TOP_LEFT = {0, 0}, BOTTOM_RIGHT = {1, 1};

static odori_model *one_panel(odori_vec2 from, odori_vec2 to) {
    odori_model *model = new_model();
    add_bone(model, "root", ODORI_NONE, NO_MOVE);
    add_panel(model, "panel", from, to);
    return model;
}

// Opaque in the columns from `first` up to `end`, and clear elsewhere.
static uint8_t *stripe(int first, int end) {
    uint8_t *rgba = LASTING(uint8_t, 4 * WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        rgba[4 * i + 3] = i % WIDTH >= first && i % WIDTH < end ? 255 : 0;
    }
    return rgba;
}

static odori_coverage measure(const odori_model *model, const uint8_t *rgba) {
    odori_coverage coverage;
    odori_error error;
    REQUIRE(odori_measure_coverage(model, 0, (odori_pixels){WIDTH, HEIGHT, rgba}, &coverage, NULL,
                                   &error),
            "%s", error.message);
    return coverage;
}

static odori_material_plan plan_of(const odori_model *model, odori_coverage coverage,
                                   odori_plan_options options) {
    odori_error error;
    const odori_material_plans *plans =
        KEEP(odori_plan_materials(model, &coverage, &options, &error), error);
    return plans->items[0];
}

TEST(one_clear_texel_inside_a_triangle_is_found) {
    uint8_t *rgba = stripe(0, WIDTH);
    rgba[4 * (2 * WIDTH + 81) + 3] = 0;
    const odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    odori_coverage coverage = measure(model, rgba);
    assert_int_equal(coverage.texel_count, WIDTH * HEIGHT);
    assert_int_equal(coverage.clear_count, 1);
    assert_near(coverage.mean, 799.0 / 800, 1e-6);
    odori_material_plan plan = plan_of(model, coverage, (odori_plan_options){0});
    assert_true(plan.transparent && plan.depth_write);
    assert_int_equal(plan.alpha_mode, ODORI_ALPHA_MASK);
}

TEST(padding_is_left_out_and_textures_repeat) {
    const struct {
        float from, to;
        int32_t texels, clear;
    } cases[] = {{0.25f, 0.75f, 400, 0},
                 {-1.75f, -1.25f, 400, 0},
                 {0.5f, 1.25f, 600, 400},
                 {-1e5f, 1e5f, 800, 400},
                 {0.5f, 0.5f, 2, 0}}; // no area: the texel at each triangle's middle
    for (int i = 0; i < COUNT_OF(cases); i++) {
        odori_coverage coverage =
            measure(one_panel((odori_vec2){cases[i].from, -3}, (odori_vec2){cases[i].to, -2}),
                    stripe(25, 75));
        assert_int_equal(coverage.texel_count, cases[i].texels);
        assert_int_equal(coverage.clear_count, cases[i].clear);
    }
}

static bool covers(const odori_vertex *corners, double u, double v) {
    int left = 0;
    for (int i = 0; i < 3; i++) {
        odori_vec2 a = corners[i].uv, b = corners[(i + 1) % 3].uv;
        left += ((double)b.x - a.x) * (v - a.y) > ((double)b.y - a.y) * (u - a.x);
    }
    return left % 3 == 0;
}

TEST(the_footprint_is_the_texels_whose_centres_are_covered) {
    Random random = {7};
    odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    model->materials[0].index_count = 3;
    uint8_t *rgba = stripe(0, 0);
    for (int round = 0; round < 100; round++) {
        for (int i = 0; i < 3; i++) {
            odori_vec3 uv = random_vec3(&random, -1, 1);
            model->vertices[i].uv = (odori_vec2){uv.x, uv.y};
        }
        int32_t count = 0;
        for (int i = 0; i < WIDTH * HEIGHT; i++) {
            int row = i / WIDTH;
            double u = (i % WIDTH + 0.5) / WIDTH, v = (row + 0.5) / HEIGHT;
            bool covered = false;
            for (int repeat = 0; repeat < 4; repeat++) {
                covered |= covers(model->vertices, u - (repeat & 1), v - (repeat >> 1));
            }
            rgba[4 * i + 3] = covered ? 255 : 0;
            count += covered;
        }
        odori_coverage coverage = measure(model, rgba);
        assert_int_equal(coverage.opaque_count, count);
        assert_int_equal(coverage.clear_count, count == 0);
    }
}

TEST(both_thresholds_are_options) {
    const struct {
        float mean, alpha, transparent_below, depth_write_from;
        int32_t opaque_count;
        bool transparent, depth_write;
        odori_alpha_mode mode;
    } cases[] = {{0.995f, 1, 0, 0, 0, false, true, ODORI_ALPHA_OPAQUE},
                 {0.985f, 1, 0, 0, 0, true, true, ODORI_ALPHA_BLEND},
                 {0.985f, 1, 0.98f, 0, 0, false, true, ODORI_ALPHA_OPAQUE},
                 {0.89f, 1, 0, 0, 0, true, false, ODORI_ALPHA_BLEND},
                 {0.89f, 1, 0, 0.8f, 0, true, true, ODORI_ALPHA_BLEND},
                 {0.5f, 1, 0, 0, 1, true, true, ODORI_ALPHA_BLEND},
                 {0.89f, 1, 0, 0, 80, true, true, ODORI_ALPHA_MASK},
                 {1, 0.5f, 0, 0, 100, true, false, ODORI_ALPHA_BLEND},
                 {1, 0.98f, 0, 0, 100, true, true, ODORI_ALPHA_OPAQUE}};
    odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        model->materials[0].colors.diffuse.w = cases[i].alpha;
        odori_material_plan plan =
            plan_of(model,
                    (odori_coverage){100, 0, cases[i].opaque_count, 0, 100 - cases[i].opaque_count,
                                     cases[i].mean},
                    (odori_plan_options){NULL, cases[i].transparent_below,
                                         cases[i].depth_write_from, NULL});
        REQUIRE(plan.transparent == cases[i].transparent &&
                    plan.depth_write == cases[i].depth_write && plan.alpha_mode == cases[i].mode &&
                    plan.queue == (plan.transparent ? 3000 : 2500),
                "case %d", i);
    }
}

// The "regular hair" has the same soft texture as the shadow, and MMD blends both.
TEST(the_alpha_fixtures_get_their_modes) {
    const char *const cases[][2] = {{"alpha-blend-overlap", "BB"},
                                    {"material-morph-alpha-opaque-depth", "OO"},
                                    {"png-hair-shadow-alpha-morph-blend", "OB"},
                                    {"texture-alpha-atlas-padding-ignored", "O"},
                                    {"texture-alpha-used-uv-cutout", "M"},
                                    {"tga-hair-shadow-overlay-alpha-blend", "OB"},
                                    {"tga-regular-hair-alpha-opaque", "B"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const odori_material_plans *plans =
            assets_of_file(
                shared_path(text_of("corpus/free/fixtures/unity-mmd-loader/GeneratedPmx/mmd-%s.pmx",
                                    cases[i][0])))
                ->materials;
        assert_int_equal(plans->count, strlen(cases[i][1]));
        for (int32_t m = 0; m < plans->count; m++) {
            assert_int_equal("OMB"[plans->items[m].alpha_mode], cases[i][1][m]);
            assert_int_equal(plans->items[m].queue, (cases[i][1][m] == 'O' ? 2500 : 3000) + m);
        }
    }
}

// A texture gives its index, and a property that is not set gives -1.
static float property(odori_shader_plan shader, const char *name) {
    for (int32_t i = 0; i < shader.property_count; i++) {
        odori_property item = shader.properties[i];
        if (strcmp(item.name, name) == 0) {
            return item.type == ODORI_PROPERTY_TEXTURE ? (float)item.texture : item.value.x;
        }
    }
    return -1;
}

TEST(unity_shaders_get_their_values) {
    odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    odori_material *material = model->materials;
    material->colors = (odori_colors){
        {0.5f, 1, 1, 1}, .ambient = {0.25f, 0.5f, 0}, .edge_color.x = 0.75f, .edge_size = 2};
    material->flags = ODORI_MATERIAL_EDGE;
    material->texture = 3;
    material->sphere = 4;
    material->sphere_mode = ODORI_SPHERE_ADD;
    odori_material_plan plan = plan_of(model, (odori_coverage){0},
                                       (odori_plan_options){.names = (const char *[]){"myFace"}});
    assert_near(plan.color.x, 0.5 * 154 / 255 + 0.25, 0.002);
    assert_near(plan.color.y, 1, 0);
    odori_shader_plan lil = plan.shaders[ODORI_SHADER_LILTOON];
    assert_string_equal(lil.shader, "Hidden/lilToonMultiOutline");
    const struct {
        const char *name;
        float value;
    } values[] = {
        {"_Color", 0.5f},        {"_MainTex", 3},          {"_Cull", 2},
        {"_ShadowColor", 0.25f}, {"_ShadowColorTex", 3},   {"_ShadowBorderColor", 0.375f},
        {"_ShadowBorder", 0.3f}, {"_MatCapTex", 4},        {"_lilShadowCasterBias", 0.05f},
        {"_OutlineWidth", 0.5f}, {"_OutlineColor", 0.75f}, {"_TransparentMode", -1}};
    for (int i = 0; i < COUNT_OF(values); i++) {
        REQUIRE(property(lil, values[i].name) == values[i].value, "%s", values[i].name);
    }
    assert_near(property(plan.shaders[ODORI_SHADER_URP_UNLIT], "_Surface"), -1, 0);
    assert_string_equal(plan.shaders[ODORI_SHADER_BUILT_IN_UNLIT].shader, "Unlit/Texture");

    material->colors.diffuse.w = 0.5f;
    material->flags |= ODORI_MATERIAL_DOUBLE_SIDED;
    plan = plan_of(model, (odori_coverage){0},
                   (odori_plan_options){.names = (const char *[]){"Iris"}});
    lil = plan.shaders[ODORI_SHADER_LILTOON];
    assert_string_equal(lil.shader, "_lil/lilToonMulti");
    assert_true(property(lil, "_TransparentMode") == 2 && property(lil, "_SrcBlend") == 1 &&
                property(lil, "_DstBlend") == 10 && property(lil, "_ZWrite") == 0 &&
                property(lil, "_Cull") == 0 && property(lil, "_ShadowBorder") == 0.1f);
    assert_near(property(plan.shaders[ODORI_SHADER_URP_UNLIT], "_Surface"), 1, 0);
    assert_near(property(plan.shaders[ODORI_SHADER_URP_UNLIT], "_SrcBlend"), 5, 0);
    assert_string_equal(plan.shaders[ODORI_SHADER_BUILT_IN_UNLIT].shader, "Unlit/Transparent");
}

TEST(material_morphs_multiply_and_then_add) {
    odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    add_panel(model, "other", TOP_LEFT, BOTTOM_RIGHT);
    odori_material_offset add = {0, true, .colors.diffuse.x = 0.5f, .texture_tint.y = 1};
    odori_material_offset multiply = {ODORI_NONE, false, .colors.diffuse.x = 0.5f};
    add_morph(model, "add", ODORI_MORPH_MATERIAL, &add, 1, sizeof add);
    add_morph(model, "multiply", ODORI_MORPH_MATERIAL, &multiply, 1, sizeof multiply);
    odori_material_state states[2];
    odori_morph_materials(model, (float[]){0.25f, 0.5f}, states);
    assert_near(states[0].colors.diffuse.x, 0.75 + 0.125, 0);
    assert_near(states[1].colors.diffuse.x, 0.75, 0);
    assert_near(states[0].texture_multiply.y, 0.5, 0);
    assert_near(states[0].texture_add.y, 0.25, 0);
    assert_near(states[1].texture_add.y, 0, 0);
}

// The morph takes the panel's alpha away, and has these weights on frames 0, 10 and 11.
static json_t *export_fading(float first, float then) {
    odori_model *model = one_panel(TOP_LEFT, BOTTOM_RIGHT);
    odori_material_offset fade = {0, true, .colors.diffuse.w = -1};
    add_morph(model, "fade", ODORI_MORPH_MATERIAL, &fade, 1, sizeof fade);
    odori_motion *motion = new_motion();
    add_morph_key(motion, "fade", 0, first);
    add_morph_key(motion, "fade", 10, first);
    add_morph_key(motion, "fade", 11, then);
    add_morph_key(motion, "fade", 20, then);
    const char *folder = scratch_folder();
    Buffer pmx = pmx_bytes(model), vmd = vmd_bytes(motion);
    const char *paths[] = {text_of("%s/a.pmx", folder), text_of("%s/a.vmd", folder),
                           text_of("%s/a.glb", folder)};
    write_whole_file(paths[0], pmx.data, pmx.size);
    write_whole_file(paths[1], vmd.data, vmd.size);
    assert_int_equal(ODORI("convert", paths[0], paths[1], "-o", paths[2]).status, 0);
    return glb_json(read_whole_file(paths[2]));
}

TEST(an_alpha_morph_blends_a_material_only_if_the_motion_needs_that) {
    const struct {
        float first, then;
        const char *mode;
        double alpha;
        size_t joints;
        bool starts_hidden;
    } cases[] = {{0, 0, "OPAQUE", 1, 1, false},
                 {0.5f, 0.5f, "BLEND", 0.5, 1, false},
                 {1, 1, "BLEND", 0, 1, false},
                 {0, 1, "OPAQUE", 1, 2, false},
                 {1, 0.25f, "BLEND", 0.75, 2, true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        json_t *json = export_fading(cases[i].first, cases[i].then);
        assert_string_equal(json_string_value(json_at(json, "materials/0/alphaMode")),
                            cases[i].mode);
        assert_near(
            json_number_value(json_at(json, "materials/0/pbrMetallicRoughness/baseColorFactor/3")),
            cases[i].alpha, 0);
        assert_int_equal(json_array_size(json_at(json, "skins/0/joints")), cases[i].joints);
        assert_int_equal(json_at(json, "nodes/1/scale") != NULL, cases[i].starts_hidden);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_clear_texel_inside_a_triangle_is_found),
        cmocka_unit_test(padding_is_left_out_and_textures_repeat),
        cmocka_unit_test(the_footprint_is_the_texels_whose_centres_are_covered),
        cmocka_unit_test(both_thresholds_are_options),
        cmocka_unit_test(the_alpha_fixtures_get_their_modes),
        cmocka_unit_test(unity_shaders_get_their_values),
        cmocka_unit_test(material_morphs_multiply_and_then_add),
        cmocka_unit_test(an_alpha_morph_blends_a_material_only_if_the_motion_needs_that),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
