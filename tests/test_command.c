// The command as people run it: its tables and reports, MMD's own formats, limits and safe output.
#include "packing.h"
#include "same_files.h"

#include <odori/limits.h>

#include <jansson.h>

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define DANCER sample_path("dancer.pmx")
#define DANCE sample_path("dance.vmd")

// Each gives what the command printed: its results if it must succeed, else its message.
#define DONE(...) expect_status(ODORI(__VA_ARGS__), 0, __LINE__)
#define FAILED(...) expect_status(ODORI(__VA_ARGS__), 1, __LINE__)
#define MISUSED(...) expect_status(ODORI(__VA_ARGS__), 2, __LINE__)

static const char *expect_status(Run run, int status, int line) {
    REQUIRE(run.status == status, "line %d: status %d, not %d: %s", line, run.status, status,
            run.err);
#ifndef __SANITIZE_ADDRESS__
    REQUIRE(run.peak_megabytes < 256, "line %d: %.0f MB", line, run.peak_megabytes);
#endif
    return status == 0 ? run.out : run.err;
}

static const char *model_file(const odori_model *model) {
    return put_file(scratch_folder(), "модель/初音/a.pmx", pmx_bytes(model));
}

static const char *motion_file(const odori_motion *motion) {
    return put_file(scratch_folder(), "a.vmd", vmd_bytes(motion));
}

static const char *new_path(const char *name) {
    return text_of("%s/%s", scratch_folder(), name);
}

static void free_json(void *json) {
    json_decref(json);
}

static json_t *parsed(const char *text) {
    json_error_t error;
    json_t *json = json_loads(text, 0, &error);
    REQUIRE(json, "%s in %s", error.text, text);
    return release_at_exit(json, free_json);
}

static const char *string_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    REQUIRE(text, "there is no string \"%s\"", key);
    return text;
}

// One bone, which moves by (10, 0, 20) in ten frames while a morph rises to 1.
static const char *slider(void) {
    odori_model *model = TEXTURED("");
    add_morph(model, "あ", ODORI_MORPH_VERTEX, &(odori_vertex_offset){2, {4, 0, 0}}, 1,
              sizeof(odori_vertex_offset));
    return model_file(model);
}

static odori_motion *slide(void) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "センター", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "センター", 10, (odori_vec3){10, 0, 20}, NO_TURN);
    add_morph_key(motion, "あ", 0, 0);
    add_morph_key(motion, "あ", 10, 1);
    return motion;
}

TEST(usage_and_failure_have_their_own_statuses) {
    assert_contains(DONE("--help"), "convert");
    assert_contains(DONE("sample", "--help"), "--frames");
    assert_contains(DONE("--version"), odori_version());
    assert_contains(MISUSED("dance"), "no command");
    assert_contains(MISUSED("info", "--loud", DANCER), "--loud");
    assert_contains(MISUSED("sample", DANCER, DANCER), "give one");
    assert_contains(MISUSED("sample", DANCER, "--encoding", "klingon"), "no encoding");
    Run run = ODORI("info", "nowhere.pmx");
    assert_int_equal(run.status, 1);
    assert_string_equal(run.out, "");
    assert_contains(run.err, "nowhere.pmx: No such file");
    assert_contains(FAILED("info", put_file(scratch_folder(), "a.rar", text_bytes("Rar!"))),
                    "unpack it first");
}

TEST(sample_prints_each_table_in_each_space) {
    const char *model = slider();
    const char *motion = motion_file(slide());
    assert_string_equal(
        DONE("sample", motion, model, "--frames", "10"),
        "frame\tbone\tx\ty\tz\tqx\tqy\tqz\tqw\n10\tセンター\t10\t0\t20\t0\t0\t0\t1\n");
    assert_contains(DONE("sample", model, motion, "--frames", "5", "--space", "gltf"),
                    "\t0.4\t0\t-0.8\t");
    assert_contains(
        DONE("sample", model, motion, "--frames", "5", "--space", "unity", "--names", "ascii"),
        "center\t-0.4\t0\t-0.8\t");
    assert_string_equal(
        DONE("sample", model, motion, "--what", "morphs", "--frames", "0,7.5,3.5-5,99"),
        "frame\tmorph\tweight\n0\tあ\t0\n7.5\tあ\t0.75\n4\tあ\t0.4\n5\tあ\t0.5\n99\tあ\t1\n");
    assert_string_equal(DONE("sample", model, motion, "--what", "morphs", "--fps", "6"),
                        "frame\tmorph\tweight\n0\tあ\t0\n5\tあ\t0.5\n10\tあ\t1\n");
    assert_contains(DONE("sample", model, motion, "--what", "vertices", "--frames", "10"),
                    "\n10\t2\t15\t0\t20\t0\t0\t-1\n");
    odori_motion *camera = new_motion();
    camera->camera_keys[camera->camera_key_count++] =
        (odori_camera_key){0, -45, {1, 2, 3}, {0.5f, 0, 0}, .fov = 30};
    assert_string_equal(
        DONE("sample", motion_file(camera), "--what", "camera"),
        "frame\tdistance\tx\ty\tz\trx\try\trz\tfov\n0\t-45\t1\t2\t3\t0.5\t0\t0\t30\n");
    assert_contains(FAILED("sample", motion, "--what", "camera"), "no camera keys");
    for (const char **list = (const char *[]){"", "5-2", "-1", "1e3", "1,,2", NULL}; *list;
         list++) {
        assert_contains(MISUSED("sample", model, "--frames", *list), "--frames takes");
    }
}

TEST(frames_in_any_order_have_the_values_that_they_have_alone) {
    const char *rows = strchr(DONE("sample", DANCER, DANCE, "--frames", "45,7.5,45,20,0,31"), '\n');
    for (const char **frame = (const char *[]){"45", "7.5", "45", "20", "0", "31", NULL}; *frame;
         frame++) {
        const char *alone = strchr(DONE("sample", DANCER, DANCE, "--frames", *frame), '\n');
        REQUIRE(strncmp(rows, alone, strlen(alone)) == 0, "frame %s differs", *frame);
        rows += strlen(alone) - 1;
    }
    assert_string_equal(rows, "\n");
}

TEST(names_stay_text) {
    odori_model *model = TEXTURED("\033[2J.png");
    model->name = "a\t\"b\"\033[31m\u202E\u202C";
    for (const char **name = (const char *[]){"a\tb\nc\\", "=1+1", "@SUM(A1)", "+左目", NULL};
         *name; name++) {
        add_bone(model, *name, 0, NO_MOVE);
    }
    const char *path = model_file(model);
    const char *table = DONE("sample", path);
    assert_contains(table, "\n0\ta\\tb\\nc\\\\\t0");
    assert_contains(table, "\n0\t\\=1+1\t0");
    assert_contains(table, "\n0\t\\@SUM(A1)\t0");
    assert_contains(table, "\n0\t+左目\t0");
    assert_contains(DONE("info", path), "a\\t\"b\"\\u001B[31m\\u202E\\u202C\n");
    assert_string_equal(string_at(parsed(DONE("info", path, "--json")), "name"), model->name);
    assert_contains(DONE("check", path), "\\u001B[2J.png");
    assert_contains(ODORI("convert", path, "-o", new_path("a.glb")).err, "\\u001B[2J.png");
}

TEST(info_counts_what_a_file_holds) {
    int counts[7] = {0};
    assert_int_equal(json_unpack(parsed(DONE("info", slider(), "--json")), "{s{sisisisisisisi}}",
                                 "counts", "vertices", counts, "triangles", counts + 1, "materials",
                                 counts + 2, "bones", counts + 3, "morphs", counts + 4, "bodies",
                                 counts + 5, "joints", counts + 6),
                     0);
    assert_memory_equal(counts, ((int[]){3, 1, 1, 1, 1, 0, 0}), sizeof counts);
    assert_int_equal(json_unpack(parsed(DONE("info", motion_file(slide()), "--json")),
                                 "{s{sisisi}}", "counts", "bone_keys", counts, "morph_keys",
                                 counts + 1, "camera_keys", counts + 2),
                     0);
    assert_memory_equal(counts, ((int[]){2, 2, 0}), 3 * sizeof(int));
    odori_model *model = TEXTURED("");
    model->comment = "No sale.\r\nCredit me.";
    assert_contains(DONE("info", ZIP_OF({"a.pmx", pmx_bytes(model)})),
                    "\n    No sale.\n    Credit me.\n");
}

TEST(bench_reports_every_figure) {
    const json_t *figures = parsed(DONE("bench", slider(), motion_file(slide()), "--json"));
    for (const char **key = (const char *[]){"model_load_ms", "motion_load_ms", "pose_us",
                                             "pose_physics_us", "skin_ns_per_vertex", NULL};
         *key; key++) {
        REQUIRE(json_real_value(json_object_get(figures, *key)) > 0, "%s is missing", *key);
    }
}

TEST(check_says_what_is_wrong_and_what_to_do) {
    assert_contains(DONE("check", DANCER, DANCE, "--target", "mmd"), "Nothing is wrong.");
    odori_model *model = TEXTURED("gone.png");
    model->vertices[0].position.x = 12345;
    Buffer bytes = pmx_bytes(model);
    memcpy(memmem(bytes.data, bytes.size, &(float){12345}, 4), &(float){NAN}, 4);
    const char *path = put_file(scratch_folder(), "a.pmx", bytes);
    odori_motion *keys = slide();
    add_bone_key(keys, "センタ", 0, (odori_vec3){1, 0, 0}, NO_TURN);
    const char *motion = motion_file(keys);
    const char *report = DONE("check", path, motion);
    assert_contains(report, "repair: ");
    assert_contains(report, "\"gone.png\" is missing\n  What to do: ");
    assert_contains(report, "センタ  (nearest in the model: センター)");
    assert_contains(report, "can be used");
    const json_t *json = parsed(DONE("check", path, motion, "--json"));
    assert_true(json_is_true(json_object_get(json, "usable")));
    assert_string_equal(string_at(json_array_get(json_object_get(json, "findings"), 0), "level"),
                        "repair");
    assert_string_equal(
        string_at(json_array_get(json_object_get(json, "unmatched_tracks"), 0), "nearest"),
        "センター");
    assert_contains(FAILED("check", path, "--strict"), "NaN");
    bytes.size = 90;
    Run run = ODORI("check", put_file(scratch_folder(), "\xFF.pmx", bytes), "--json");
    assert_int_equal(run.status, 1);
    assert_true(json_is_false(json_object_get(parsed(run.out), "usable")));
}

TEST(a_missing_texture_leaves_the_whole_mesh) {
    const char *output = new_path("a.gltf");
    Run run = ODORI("convert", model_file(TEXTURED("gone.png")), "-o", output);
    assert_int_equal(run.status, 0);
    assert_string_equal(run.out, "");
    const char *warning = strstr(run.err, "\"gone.png\" is missing");
    REQUIRE(warning && !strstr(warning + 2, "gone.png"), "%s", run.err);
    const json_t *gltf = parsed((char *)read_whole_file(output).data);
    int indices = 0;
    assert_int_equal(
        json_unpack((json_t *)gltf, "{s[{s[{si}]}]}", "meshes", "primitives", "indices", &indices),
        0);
    const json_t *accessor = json_array_get(json_object_get(gltf, "accessors"), (size_t)indices);
    assert_int_equal(json_integer_value(json_object_get(accessor, "count")), 3);
    assert_null(json_object_get(gltf, "images"));
}

TEST(a_file_that_two_entries_name_is_embedded_once) {
    const char *output = new_path("a.gltf");
    DONE("convert",
         ZIP_OF({"a.pmx", pmx_bytes(TEXTURED("t.bmp", "old\\T.BMP"))}, {"t.bmp", bmp_of_width(2)}),
         "-o", output);
    const json_t *gltf = parsed((char *)read_whole_file(output).data);
    assert_int_equal(json_array_size(json_object_get(gltf, "images")), 1);
}

TEST(a_chinese_motion_binds_with_its_encoding) {
    odori_model *chinese = TEXTURED("");
    add_bone(chinese, "头发", 0, NO_MOVE);
    add_bone(chinese, "a", 0, NO_MOVE);
    odori_motion *keys = new_motion();
    add_bone_key(keys, "a", 0, NO_MOVE, NO_TURN);
    add_bone_key(keys, "hair", 0, (odori_vec3){7, 0, 0}, NO_TURN);
    keys->bones.items[1].stored_name = "\xCD\xB7\xB7\xA2";
    const char *model = model_file(chinese);
    const char *motion = motion_file(keys);
    Run run = ODORI("sample", model, motion);
    assert_contains(run.out, "头发\t0\t");
    assert_contains(run.err, "--encoding gbk");
    run = ODORI("sample", model, motion, "--encoding", "gbk");
    assert_contains(run.out, "头发\t7\t");
    assert_string_equal(run.err, "");
}

// The curve bytes of a VMD's first key.
static const uint8_t *first_curves(const char *path) {
    return read_whole_file(path).data + 54 + 47;
}

TEST(a_physics_switch_survives_unless_threejs_needs_its_place) {
    odori_model *falling = TEXTURED("");
    add_body(falling, 0, ODORI_BODY_MOVES_BONE, ODORI_SHAPE_SPHERE, (odori_vec3){1, 0, 0},
             (odori_vec3){0, 9, 0});
    odori_motion *keys = new_motion();
    odori_bone_key *key = add_bone_key(keys, "センター", 0, (odori_vec3){0, 5, 0}, NO_TURN);
    key->physics_off = true;
    key->curves[2].x1 = 41;
    key->curves[3].x1 = 42;
    const char *output = new_path("a.vmd");
    DONE("convert", motion_file(keys), "-o", output);
    assert_memory_equal(first_curves(output) + 2, "\x63\x0F", 2);
    assert_memory_equal(first_curves(output) + 17, ((uint8_t[]){41, 42}), 2);
    assert_contains(DONE("sample", model_file(falling), output, "--frames", "30"),
                    "センター\t0\t5\t0\t");
    DONE("convert", output, "--compat", "threejs", "-o", output);
    assert_memory_equal(first_curves(output) + 2, ((uint8_t[]){41, 42}), 2);
}

TEST(motions_merge_and_a_frame_becomes_a_pose) {
    const char *model = slider();
    odori_motion *face = new_motion();
    add_morph_key(face, "あ", 3, 0.25f);
    const char *merged = new_path("a.vmd");
    DONE("convert", motion_file(slide()), motion_file(face), "-o", merged);
    const char *pose = new_path("a.vpd");
    DONE("convert", merged, "--frame", "10", "-o", pose);
    assert_contains(DONE("sample", model, pose), "\n0\tセンター\t10\t0\t20\t");
    assert_contains(DONE("sample", model, pose, "--what", "morphs"), "\n0\tあ\t0.25\n");
    assert_contains(MISUSED("convert", merged, "--bake", "-o", merged), "needs the model");
}

TEST(a_pmd_becomes_a_pmx_that_poses_alike) {
    const char *pmd = shared_path("corpus/noncommercial/low_miku/miku.pmd");
    const char *dance = shared_path("corpus/noncommercial/wavefile/wavefile_v2.vmd");
    const char *pmx = new_path("a.pmx");
    DONE("convert", pmd, "-o", pmx);
    assert_int_equal(load_model(pmx)->file_kind, ODORI_FILE_PMX);
    assert_string_equal(
        DONE("sample", pmx, dance, "--frames", "30", "--what", "vertices", "--cold-start"),
        DONE("sample", pmd, dance, "--frames", "30", "--what", "vertices", "--cold-start"));
}

TEST(the_thread_count_changes_no_byte) {
    const char *outputs[] = {new_path("a.glb"), new_path("a.glb")};
    DONE("convert", DANCER, DANCE, "--frames", "0-20", "--cold-start", "--threads", "1", "-o",
         outputs[0]);
    DONE("convert", DANCER, DANCE, "--frames", "0-20", "--cold-start", "--threads", "2", "-o",
         outputs[1]);
    assert_same_files(outputs[0], outputs[1]);
}

static const char *motion_until(uint32_t frame) {
    odori_motion *motion = new_motion();
    add_bone_key(motion, "センター", 0, NO_MOVE, NO_TURN);
    add_bone_key(motion, "センター", frame, (odori_vec3){1, 0, 0}, NO_TURN);
    return motion_file(motion);
}

TEST(a_stray_frame_number_is_refused_and_can_be_left_out) {
    const char *model = slider();
    const char *stray = motion_until(4000000000U);
    assert_contains(FAILED("convert", model, stray, "-o", new_path("a.glb")), "216000");
    assert_contains(FAILED("convert", model, stray, "--bake", "-o", new_path("a.vmd")), "216000");
    assert_contains(FAILED("bench", model, stray), "216000");
    assert_contains(FAILED("sample", model, stray), "--frames");
    Run run = ODORI("sample", DANCER, stray, "--cold-start", "--frames", "1,4000000000");
    assert_int_equal(run.status, 1);
    assert_string_equal(run.out, "");
    assert_contains(run.err, "216000");
    assert_contains(DONE("sample", model, stray, "--frames", "4000000000"), "センター\t1\t");
    assert_contains(DONE("check", model, stray), "stray key");
    DONE("convert", model, stray, "--frames", "0-10", "-o", new_path("a.glb"));
}

TEST(files_and_loops_past_the_limits_are_refused) {
    const char *huge[] = {slider(), motion_file(slide())};
    for (int i = 0; i < COUNT_OF(huge); i++) {
        assert_int_equal(truncate(huge[i], ODORI_MAX_FILE_BYTES + 1L), 0); // it takes no room
        assert_contains(FAILED("info", huge[i]), "1024 MB");
    }
    odori_model *model = TEXTURED("");
    int32_t tip = add_bone(model, "tip", 0, (odori_vec3){0, 1, 0});
    set_ik(model, add_bone(model, "ik", ODORI_NONE, NO_MOVE), tip, (int32_t[]){0}, 1, 0x1234, 1);
    Buffer bytes = pmx_bytes(model);
    memcpy(memmem(bytes.data, bytes.size, &(int32_t){0x1234}, 4), &(int32_t){INT32_MAX}, 4);
    assert_contains(FAILED("sample", put_file(scratch_folder(), "a.pmx", bytes)), "10000");
}

static void assert_only_the_old_output(const char *folder) {
    assert_string_equal(read_whole_file(text_of("%s/a.vmd", folder)).data, "old");
    DIR *listing = opendir(folder);
    REQUIRE(listing, "cannot list %s", folder);
    int count = 0;
    while (readdir(listing)) {
        count++;
    }
    closedir(listing);
    assert_int_equal(count, 3); // with . and ..
}

TEST(a_full_disk_leaves_the_old_output) {
    const char *folder = FOLDER_OF({"a.vmd", text_bytes("old")});
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, before.rlim_max});
    Run run = ODORI("convert", DANCE, "-o", text_of("%s/a.vmd", folder));
    setrlimit(RLIMIT_FSIZE, &before);
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "a.vmd: File too large");
    assert_only_the_old_output(folder);
}

// The bar shows that the work, which would take minutes, is under way.
TEST(ctrl_c_during_the_progress_bar_leaves_the_old_output) {
    const char *folder = FOLDER_OF({"a.vmd", text_bytes("old")});
    int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    REQUIRE(terminal >= 0 && unlockpt(terminal) == 0, "cannot open a terminal");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, ptsname(terminal),
                                     O_WRONLY | O_NOCTTY, 0);
    const char *program = ODORI_BINARY_DIR "/odori";
    const char *argv[] = {
        program,        "convert",          DANCER, motion_until(50000),         "--bake",
        "--cold-start", "--step-rate=1000", "-o",   text_of("%s/a.vmd", folder), NULL};
    signal(SIGINT, SIG_DFL); // a background job starts with it ignored
    pid_t child;
    assert_int_equal(posix_spawn(&child, program, &actions, NULL, (char **)argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    char shown[1024] = "";
    for (size_t size = 0;
         !strchr(shown, '%') && size + 1 < sizeof shown && read(terminal, shown + size, 1) == 1;) {
        size++;
    }
    kill(child, SIGINT);
    int status = 0;
    waitpid(child, &status, 0);
    close(terminal);
    assert_contains(shown, "\rbaking [");
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_only_the_old_output(folder);
}

TEST(an_input_may_be_its_own_output_and_keeps_its_permissions) {
    const char *model = put_file(scratch_folder(), "a.pmx", read_whole_file(DANCER));
    assert_int_equal(chmod(model, 0640), 0);
    DONE("convert", model, "-o", model);
    assert_same_files(model, DANCER);
    struct stat status;
    assert_int_equal(stat(model, &status), 0);
    assert_int_equal(status.st_mode & 0777, 0640);
    assert_contains(FAILED("convert", model, "-o", new_path("none/a.pmx")), "cannot write");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(usage_and_failure_have_their_own_statuses),
        cmocka_unit_test(sample_prints_each_table_in_each_space),
        cmocka_unit_test(frames_in_any_order_have_the_values_that_they_have_alone),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(info_counts_what_a_file_holds),
        cmocka_unit_test(bench_reports_every_figure),
        cmocka_unit_test(check_says_what_is_wrong_and_what_to_do),
        cmocka_unit_test(a_missing_texture_leaves_the_whole_mesh),
        cmocka_unit_test(a_file_that_two_entries_name_is_embedded_once),
        cmocka_unit_test(a_chinese_motion_binds_with_its_encoding),
        cmocka_unit_test(a_physics_switch_survives_unless_threejs_needs_its_place),
        cmocka_unit_test(motions_merge_and_a_frame_becomes_a_pose),
        cmocka_unit_test(a_pmd_becomes_a_pmx_that_poses_alike),
        cmocka_unit_test(the_thread_count_changes_no_byte),
        cmocka_unit_test(a_stray_frame_number_is_refused_and_can_be_left_out),
        cmocka_unit_test(files_and_loops_past_the_limits_are_refused),
        cmocka_unit_test(a_full_disk_leaves_the_old_output),
        cmocka_unit_test(ctrl_c_during_the_progress_bar_leaves_the_old_output),
        cmocka_unit_test(an_input_may_be_its_own_output_and_keeps_its_permissions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
