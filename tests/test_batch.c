// odori convert --out-dir.
#include "packing.h"
#include "same_files.h"

#include <glob.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *copy_of(const char *source, const char *folder, const char *name, size_t cut) {
    Buffer bytes = read_whole_file(source);
    bytes.size -= cut;
    return put_file(folder, name, bytes);
}

TEST(each_motion_gets_what_converting_it_alone_gives_and_a_bad_one_stops_nothing) {
    const char *folder = scratch_folder();
    const char *model = sample_path("dancer.pmx");
    const char *dance = sample_path("dance.vmd");
    const char *broken = copy_of(dance, folder, "broken.vmd", 30000);
    const char *second = copy_of(dance, folder, "踊り.v2.vmd", 0);
    const char *formats[] = {"glb", "vrma"};
    for (int i = 0; i < COUNT_OF(formats); i++) {
        const char *out = text_of("%s/out/%s", folder, formats[i]);
        Run run = ODORI("convert", broken, dance, model, text_of("%s/gone.vmd", folder), second,
                        "--out-dir", out, "--format", formats[i], "--threads", "2");
        assert_int_equal(run.status, 1);
        assert_contains(run.err, "broken.vmd: bone keys");
        assert_contains(run.err, "gone.vmd");
        assert_contains(run.err, "2 of 4 motions were not converted");
        assert_int_not_equal(access(text_of("%s/broken.%s", out, formats[i]), F_OK), 0);
        assert_int_equal(access(text_of("%s/踊り.v2.%s", out, formats[i]), F_OK), 0);
        const char *alone = text_of("%s/alone.%s", folder, formats[i]);
        assert_int_equal(ODORI("convert", model, dance, "-o", alone).status, 0);
        assert_same_files(alone, text_of("%s/dance.%s", out, formats[i]));
    }
}

TEST(the_models_warnings_come_once) {
    const char *folder = scratch_folder();
    Run run = ODORI("convert", sample_path("dancer.pmx"), sample_path("dance.vmd"),
                    sample_path("camera.vmd"), "--out-dir", folder);
    assert_int_equal(run.status, 0);
    const char *first = strstr(run.err, "no SDEF");
    assert_true(first && !strstr(first + 1, "no SDEF"));
    assert_int_equal(access(text_of("%s/camera.glb", folder), F_OK), 0);
}

TEST(a_strict_failure_is_worded_as_it_is_alone) {
    const char *folder = scratch_folder();
    Buffer bytes = read_whole_file(sample_path("dance.vmd"));
    append(&bytes, "junk", 4);
    const char *path = put_file(folder, "a.vmd", bytes);
    Run alone = ODORI("convert", path, "--strict", "-o", text_of("%s/a.vrma", folder));
    assert_contains(alone.err, "without --strict");
    Run batch = ODORI("convert", path, "--strict", "--out-dir", folder, "--format", "vrma");
    assert_contains(batch.err, alone.err);
}

TEST(long_paths_leave_room_for_the_cause) {
    const char *folder = scratch_folder(), *deep = "";
    for (int i = 0; i < 12; i++) {
        deep = text_of("%s%0200d/", deep, i);
    }
    const char *dance = sample_path("dance.vmd");
    const char *broken = copy_of(dance, folder, text_of("%sbroken.vmd", deep), 30000);
    Run run = ODORI("convert", broken, "--out-dir", folder, "--format", "vrma");
    assert_contains(run.err, broken);
    assert_contains(run.err, "the file is cut short");
    run = ODORI("convert", broken, broken, "--out-dir", folder, "--format", "vrma");
    assert_contains(run.err, "would both become");
}

TEST(no_output_replaces_an_input_or_another_output) {
    const char *folder = scratch_folder();
    const char *dance = sample_path("dance.vmd");
    const char *twin = copy_of(dance, folder, "dance.vmd", 0);
    Run run = ODORI("convert", sample_path("dancer.pmx"), twin, "--bake", "--out-dir", folder,
                    "--format", "vmd");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "is an input");
    assert_same_files(twin, dance);
    run = ODORI("convert", sample_path("dancer.pmx"), dance, twin, "--out-dir", folder);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "would both become");
    assert_int_equal(ODORI("convert", dance, "--out-dir", folder, "-o", "x.glb").status, 2);
}

TEST(twins_and_linked_inputs_are_found_among_many) {
    enum { MOTIONS = 40 };
    const char *folder = scratch_folder(), *out = scratch_folder();
    const char *words[MOTIONS + 7] = {"convert", "--out-dir", out, "--format", "vmd"};
    for (int i = 0; i < MOTIONS; i++) {
        const char *name = text_of("m%d.vmd", i * 17 % MOTIONS);
        words[5 + i] = copy_of(sample_path("camera.vmd"), folder, name, 0);
    }
    assert_int_equal(symlink(text_of("%s/m30.vmd", folder), text_of("%s/m3.vmd", out)), 0);
    Run run = run_odori(words);
    assert_contains(run.err, "m3.vmd is an input");
    assert_contains(run.err, "1 of 40 motions");
    words[5 + MOTIONS] = "elsewhere/M17.vpd";
    run = run_odori(words);
    assert_int_equal(run.status, 2);
    assert_contains(run.err, "/m17.vmd");
    assert_contains(run.err, "elsewhere/M17.vpd");
}

// Several threads open and close outputs all the while, so each round meets them elsewhere.
TEST(an_interruption_leaves_no_temporary_file) {
    enum { MOTIONS = 300, ROUNDS = 10 };
    const char *folder = scratch_folder();
    const char *words[MOTIONS + 6] = {text_of("%s/odori", ODORI_BINARY_DIR), "convert",
                                      "--format=vmd", "--threads=4"};
    for (int i = 0; i < MOTIONS; i++) {
        words[5 + i] = copy_of(sample_path("camera.vmd"), folder, text_of("%d.vmd", i), 0);
    }
    for (int round = 0; round < ROUNDS; round++) {
        const char *out = scratch_folder();
        words[4] = text_of("--out-dir=%s", out);
        pid_t child;
        assert_int_equal(posix_spawn(&child, words[0], NULL, NULL, (char **)words, environ), 0);
        const char *awaited = text_of("%s/%d.vmd", out, round);
        int status = 0;
        while (waitpid(child, &status, WNOHANG) == 0) {
            if (access(awaited, F_OK) == 0) {
                kill(child, SIGTERM);
            }
            usleep(500);
        }
        REQUIRE(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM), "status %d",
                status);
        glob_t left;
        assert_int_equal(glob(text_of("%s/.odori*", out), 0, NULL, &left), GLOB_NOMATCH);
    }
}

TEST(a_mistyped_model_stops_everything) {
    const char *folder = scratch_folder();
    Run run = ODORI("convert", text_of("%s/gone.pmx", folder), sample_path("dance.vmd"),
                    "--out-dir", folder, "--format", "vrma");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "gone.pmx");
    assert_int_not_equal(access(text_of("%s/dance.vrma", folder), F_OK), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            each_motion_gets_what_converting_it_alone_gives_and_a_bad_one_stops_nothing),
        cmocka_unit_test(the_models_warnings_come_once),
        cmocka_unit_test(a_strict_failure_is_worded_as_it_is_alone),
        cmocka_unit_test(long_paths_leave_room_for_the_cause),
        cmocka_unit_test(no_output_replaces_an_input_or_another_output),
        cmocka_unit_test(twins_and_linked_inputs_are_found_among_many),
        cmocka_unit_test(an_interruption_leaves_no_temporary_file),
        cmocka_unit_test(a_mistyped_model_stops_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
