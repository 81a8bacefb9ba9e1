// Skinning in the compute shader, the camera that follows, and the renderer's memory.
#include "packing.h"
#include "scalar_skin.h"

#include <odori/render.h>

static odori_headless *headless;

static int open_gl(void **state) {
    odori_error error;
    headless = odori_headless_create(&(odori_headless_options){NULL, *state != NULL}, &error);
    REQUIRE(headless, "%s", error.message);
    return 0;
}

static int close_gl(void **state __attribute__((unused))) {
    odori_headless_free(headless);
    return 0;
}

static odori_figure *new_figure(const odori_model *model, odori_skin_mode mode) {
    odori_error error;
    odori_figure *figure = odori_figure_create(model, &(odori_figure_options){NULL, mode}, &error);
    REQUIRE(figure, "%s", error.message);
    assert_int_equal(odori_figure_skin_mode(figure), mode);
    return figure;
}

// Position and normal for each vertex, as odori_skin_run() gives them.
static void skin_on_cpu(odori_skin *skin, const odori_player *player, int32_t count,
                        odori_vec3 *vertices) {
    odori_skin_pose(skin, player);
    odori_skin_run(skin, 0, count,
                   &(odori_skin_output){&vertices[0].x, &vertices[1].x, 2 * sizeof *vertices,
                                        2 * sizeof *vertices});
}

static void compare_skinners(const odori_model *model, const odori_motion *motion,
                             odori_skin_mode mode, uint32_t frame_count) {
    odori_error error;
    odori_player *player = new_player(model, motion, (odori_player_options){0});
    odori_skin *skin = KEEP(odori_skin_create(model, NULL, &error), error);
    odori_figure *figure = new_figure(model, mode);
    odori_vec3 *expected = LASTING(odori_vec3, 2 * model->vertex_count);
    odori_vec3 *actual = LASTING(odori_vec3, 2 * model->vertex_count);
    odori_vec3 *plain = LASTING(odori_vec3, 2 * model->vertex_count); // positions, then normals
    double worst = 0;
    for (uint32_t i = 0; i < frame_count; i++) {
        assert_true(odori_player_seek(player, (i + 0.5) * motion->last_frame / frame_count, NULL));
        skin_on_cpu(skin, player, model->vertex_count, expected);
        skin_one_by_one(model, odori_player_world(player), odori_player_morphs(player), plain,
                        plain + model->vertex_count);
        odori_figure_pose(figure, player);
        assert_true(odori_figure_read(figure, &actual->x, NULL));
        for (int32_t k = 0; k < 2 * model->vertex_count; k++) {
            double gap = distance_between(actual[k], expected[k]);
            double plain_gap =
                distance_between(actual[k], plain[k / 2 + k % 2 * model->vertex_count]);
            REQUIRE(gap <= 1e-4 && plain_gap <= 1e-4, "vertex %d is %g and %g off in pose %u",
                    k / 2, gap, plain_gap, i);
            worst = fmax(worst, fmax(gap, plain_gap));
        }
    }
    print_message("largest gap: %.2g\n", worst);
    odori_figure_free(figure);
}

TEST(both_modes_agree_with_the_skin_on_the_sample) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    const odori_motion *motion = load_motion(sample_path("dance.vmd"));
    compare_skinners(model, motion, ODORI_SKIN_ON_GPU, 20);
    compare_skinners(model, motion, ODORI_SKIN_ON_CPU, 2);
}

TEST(the_gpu_agrees_with_the_skin_across_a_real_dance) {
    compare_skinners(
        load_model(shared_path("corpus/noncommercial/appearance_miku/Appearance Miku.pmx")),
        load_motion(shared_path("corpus/noncommercial/wavefile/wavefile_v2.vmd")),
        ODORI_SKIN_ON_GPU, 30);
}

static void add_random_vertex(odori_model *model, Random *random) {
    int32_t index = add_vertex(model, random_vec3(random, -10, 10), (odori_vec2){0}, 0);
    odori_vertex *vertex = &model->vertices[index];
    vertex->normal = random_vec3(random, -1, 1);
    vertex->skinning = (odori_skinning)(index % 5);
    int slots = (int[]){1, 2, 4, 2, 4}[vertex->skinning];
    uint32_t bone = random_below(random, 8);
    float left = 1;
    for (int slot = 0; slot < slots; slot++) {
        vertex->bones[slot] = (int16_t)((bone + (uint32_t)slot) % 8);
        float share = random_below(random, 4) ? random_between(random, 0, 1) : 0;
        vertex->weights[slot] = slot == slots - 1 ? left : left * share;
        left -= vertex->weights[slot];
    }
    model->sdefs[index] = (odori_sdef){random_vec3(random, -5, 5), random_vec3(random, -5, 5),
                                       random_vec3(random, -5, 5)};
}

TEST(the_gpu_agrees_on_every_kind_of_weight_and_morph) {
    Random random = {5};
    odori_model *model = new_model();
    odori_motion *motion = new_motion();
    for (int i = 0; i < 333; i++) {
        add_random_vertex(model, &random);
    }
    for (int i = 0; i < 8; i++) {
        const char *name = text_of("%d", i);
        add_bone(model, name, ODORI_NONE, random_vec3(&random, -5, 5));
        odori_vertex_offset offsets[50];
        for (int k = 0; k < COUNT_OF(offsets); k++) {
            offsets[k] = (odori_vertex_offset){(int32_t)random_below(&random, 333),
                                               random_vec3(&random, -1, 1)};
        }
        add_morph(model, name, ODORI_MORPH_VERTEX, offsets, COUNT_OF(offsets), sizeof *offsets);
        for (uint32_t frame = 0; frame <= 10; frame++) {
            add_bone_key(motion, name, frame, random_vec3(&random, -5, 5),
                         random_rotation(&random));
            add_morph_key(motion, name, frame, random_between(&random, -1, 2));
        }
    }
    compare_skinners(reload_model(model, NULL), reload_motion(motion, NULL), ODORI_SKIN_ON_GPU, 10);
}

TEST(sdef_gives_the_values_worked_out_by_hand) {
    odori_model *model = new_model();
    odori_motion *motion = new_motion();
    add_bone(model, "still", ODORI_NONE, NO_MOVE);
    add_bone(model, "bent", 0, (odori_vec3){0, 5, 0});
    add_bone_key(motion, "bent", 0, NO_MOVE, turn_about(0, 0, 1, 90));
    model->vertex_count = 1;
    model->vertices[0] = (odori_vertex){{1, 5.5f, 0}, {1, 0, 0}, .bones = {0, 1, -1, -1},
                                        {0.3f, 0.7f}, 1,         ODORI_SDEF};
    model->sdefs[0] = (odori_sdef){{0, 5, 0}, {0, 6, 0}, {0, 4, 0}};
    odori_figure *figure = new_figure(model, ODORI_SKIN_ON_GPU);
    odori_vec3 vertex[2];
    assert_false(odori_figure_read(figure, &vertex->x, NULL));
    odori_figure_pose(figure, new_player(model, motion, (odori_player_options){0}));
    assert_true(odori_figure_read(figure, &vertex->x, NULL));
    assert_vec3_near(vertex[0], 0.20258f, 6.32801f, 0, 2e-5);
    assert_vec3_near(vertex[1], 0.44127f, 0.89738f, 0, 2e-5);
    odori_figure_free(figure);
}

// The sample runs 40 units sideways and jumps, with sudden starts and stops.
TEST(the_follower_keeps_the_model_in_view_smoothly_and_in_any_order) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    odori_motion *motion = new_motion();
    static const odori_vec3 path[] = {{0, 0, 0}, {0, 0, 0}, {40, 0, 0}, {40, 9, -9}, {40, 0, 0}};
    for (uint32_t i = 0; i < COUNT_OF(path); i++) {
        add_bone_key(motion, model->bones[0].name, 30 * i, path[i], NO_TURN);
    }
    odori_error error;
    const odori_binding *binding = bind_motion(model, motion);
    odori_follower *follower = odori_follower_create(model, binding, NULL, &error);
    assert_non_null(follower);
    odori_player *player = new_player(model, motion, (odori_player_options){.no_physics = true});
    odori_skin *skin = KEEP(odori_skin_create(model, NULL, &error), error);
    odori_vec3 *vertices = LASTING(odori_vec3, 2 * model->vertex_count);
    odori_camera cameras[130];
    for (int frame = 0; frame < COUNT_OF(cameras); frame++) {
        odori_camera camera = cameras[frame] = odori_follower_camera(follower, frame, 0.75f);
        assert_true(odori_player_seek(player, frame, NULL));
        skin_on_cpu(skin, player, model->vertex_count, vertices);
        for (int32_t i = 0; i < 2 * model->vertex_count; i += 14) {
            float top = 0.26795f * (vertices[i].z - camera.target.z - camera.distance);
            assert_near(vertices[i].y, camera.target.y, top);
            assert_near(vertices[i].x, camera.target.x, 0.75f * top);
        }
        if (frame >= 2) { // the model's own speed changes by 1.33 in one frame
            float before = cameras[frame - 1].target.x - cameras[frame - 2].target.x;
            assert_near(camera.target.x - cameras[frame - 1].target.x, before, 0.05);
        }
    }
    odori_camera still = odori_follower_camera(follower, 1000, 0.75f);
    assert_near(still.target.x, 40, 0.5);
    assert_true(still.distance > -70);
    for (int frame = COUNT_OF(cameras) - 1; frame >= 0; frame -= 37) {
        odori_camera camera = odori_follower_camera(follower, frame, 0.75f);
        assert_memory_equal(&camera, &cameras[frame], offsetof(odori_camera, orthographic));
    }
    odori_follower_free(follower);
}

TEST(self_shadow_keys_step) {
    odori_motion *motion = new_motion();
    motion->shadow_key_count = 2;
    motion->shadow_keys[0] = (odori_shadow_key){10, 0, 0.02f};
    motion->shadow_keys[1] = (odori_shadow_key){20, 2, 0.03f};
    assert_int_equal(odori_motion_shot(motion, 9.9).shadow_mode, 1);
    assert_near(odori_motion_shot(NULL, 0).shadow_distance, 0.01125, 1e-9);
    assert_int_equal(odori_motion_shot(motion, 19.9).shadow_mode, 0);
    assert_near(odori_motion_shot(motion, 19.9).shadow_distance, 0.02, 1e-9);
    assert_int_equal(odori_motion_shot(motion, 20).shadow_mode, 2);
}

TEST(drawing_allocates_nothing) {
    Allocations allocations;
    watch_allocations(&allocations, 0);
    const odori_host *host = &allocations.host;
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    const odori_motion *motion = load_motion(sample_path("dance.vmd"));
    odori_player_options playing = {host, .no_physics = true};
    odori_player *player = new_player(model, motion, (odori_player_options){.no_physics = true});
    odori_follower *follower =
        odori_follower_create(model, bind_motion(model, motion), &playing, NULL);
    odori_renderer *renderer = odori_renderer_create(host, NULL);
    odori_canvas *canvas = odori_canvas_create(9, 9, host, NULL);
    odori_figure *figures[2];
    for (int i = 0; i < 2; i++) {
        figures[i] =
            odori_figure_create(model, &(odori_figure_options){host, (odori_skin_mode)i}, NULL);
    }
    assert_true(follower && renderer && canvas && figures[0] && figures[1]);
    int64_t before = allocations.count;
    assert_true(odori_player_seek(player, 83, NULL));
    odori_shot shot = odori_motion_shot(motion, 83);
    shot.camera = odori_follower_camera(follower, 83, 1);
    odori_figure_pose(figures[0], player);
    odori_figure_pose(figures[1], player);
    odori_canvas_begin(canvas, (odori_vec4){0});
    odori_draw(renderer, &shot, (const odori_figure *const *)figures, 2);
    uint8_t rgba[9][9][4];
    odori_canvas_read(canvas, (uint8_t *)rgba);
    assert_int_equal(allocations.count, before);
    assert_true(rgba[4][4][3] > 0 && rgba[0][0][3] == 0);
    odori_figure_free(figures[0]);
    odori_figure_free(figures[1]);
    odori_canvas_free(canvas);
    odori_renderer_free(renderer);
    odori_follower_free(follower);
    assert_int_equal(allocations.live, 0);
}

TEST(running_out_of_memory_is_an_error_and_leaks_nothing) {
    const odori_model *model = load_model(sample_path("dancer.pmx"));
    for (int mode = 0; mode < 2; mode++) {
        odori_figure *figure = NULL;
        for (int64_t failing = 1; !figure; failing++) {
            Allocations allocations;
            watch_allocations(&allocations, failing);
            odori_error error;
            figure = odori_figure_create(
                model, &(odori_figure_options){&allocations.host, (odori_skin_mode)mode}, &error);
            assert_true(figure || error.status == ODORI_ERROR_MEMORY);
            odori_figure_free(figure);
            assert_int_equal(allocations.live, 0);
        }
    }
}

TEST(setting_textures_may_run_out_of_memory_anywhere) {
    odori_error error;
    odori_package *package = open_package(sample_path("dancer.pmx"), (odori_package_options){0});
    const odori_textures *textures = KEEP(odori_textures_load(package, NULL, &error), error);
    const odori_model *model = odori_package_model(package);
    odori_textures blush = *textures; // the smaller one, for speed
    blush.items += blush.items[1].width < blush.items[0].width;
    blush.count = 1;
    odori_figure *figure = new_figure(model, ODORI_SKIN_ON_CPU);
    odori_figure_pose(figure,
                      new_player(model, new_motion(), (odori_player_options){.no_physics = true}));
    bool done = false;
    for (int64_t failing = 1; !done; failing++) {
        Allocations allocations;
        watch_allocations(&allocations, failing);
        done = odori_figure_set_seen_textures(figure, &blush, odori_motion_camera(NULL, 0), 1,
                                              &allocations.host, &error);
        assert_true(done || error.status == ODORI_ERROR_MEMORY);
        assert_int_equal(allocations.live, 0);
    }
    odori_figure_free(figure);
}

TEST(bad_arguments_are_refused) {
    odori_error error;
    assert_null(odori_canvas_create(0, 5, NULL, &error));
    assert_int_equal(error.status, ODORI_ERROR_ARGUMENT);
    assert_null(odori_canvas_create(ODORI_MAX_CANVAS_SIDE + 1, 5, NULL, &error));
    assert_int_equal(error.status, ODORI_ERROR_LIMIT);
    assert_null(odori_figure_create(NULL, NULL, &error));
    odori_model *model = new_model();
    add_texture(model, "wide");
    odori_figure *empty = odori_figure_create(model, NULL, &error);
    odori_pixels wide = {70000, 1, lasting(70000, 4)}; // more than any driver takes
    assert_true(odori_figure_set_texture(empty, 0, wide, NULL, &error));
    assert_false(odori_figure_set_texture(empty, 1, wide, NULL, &error));
    assert_false(odori_figure_set_texture(empty, 0, (odori_pixels){0}, NULL, &error));
    odori_figure_free(empty);
}

TEST(a_thumbnail_shows_the_face_and_gives_the_context_back) {
    odori_error error;
    odori_package *package = odori_package_open(sample_path("dancer.pmx"), NULL, &error);
    odori_assets *assets =
        odori_assets_create(odori_package_model(package), package,
                            &(odori_assets_options){.original_names = true}, &error);
    Buffer png = {0};
    REQUIRE(odori_write_thumbnail(assets, 32, sink_into(&png), NULL, &error), "%s", error.message);
    const odori_pixels *image = KEEP(odori_image_decode(png.data, png.size, NULL, &error), error);
    assert_true(image->width == 32 && image->height == 32);
    const uint8_t *skin = image->rgba + 4 * (32 * 15 + 16);
    assert_true(skin[0] > 230 && skin[0] > skin[1] + 10 && skin[1] > skin[2]);
    odori_figure_free(new_figure(assets->model, ODORI_SKIN_ON_CPU));
    odori_assets_free(assets);
    odori_package_free(package);
}

int main(void) {
#define ON_GL_ES(name) cmocka_unit_test_setup_teardown(name, open_gl, close_gl)
#define ON_DESKTOP_GL(name)                                                                        \
    cmocka_unit_test_prestate_setup_teardown(name, open_gl, close_gl, &headless)
    const struct CMUnitTest tests[] = {
        ON_GL_ES(both_modes_agree_with_the_skin_on_the_sample),
        ON_GL_ES(the_gpu_agrees_with_the_skin_across_a_real_dance),
        ON_GL_ES(the_gpu_agrees_on_every_kind_of_weight_and_morph),
        ON_GL_ES(sdef_gives_the_values_worked_out_by_hand),
        cmocka_unit_test(the_follower_keeps_the_model_in_view_smoothly_and_in_any_order),
        cmocka_unit_test(self_shadow_keys_step),
        ON_DESKTOP_GL(drawing_allocates_nothing),
        ON_GL_ES(running_out_of_memory_is_an_error_and_leaks_nothing),
        ON_GL_ES(setting_textures_may_run_out_of_memory_anywhere),
        ON_GL_ES(bad_arguments_are_refused),
        ON_GL_ES(a_thumbnail_shows_the_face_and_gives_the_context_back),
        ON_DESKTOP_GL(the_gpu_agrees_on_every_kind_of_weight_and_morph),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
