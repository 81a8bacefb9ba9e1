// odori render and odori view, as a user runs them.
#include "support.h"

#include <odori/render.h>

#include <dirent.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MODEL sample_path("dancer.pmx")
#define DANCE sample_path("dance.vmd")

static int enter_new_folder(void **state __attribute__((unused))) {
    return chdir(scratch_folder());
}

static int count_files(void) {
    DIR *folder = opendir(".");
    REQUIRE(folder, "cannot list the folder");
    int count = -2;
    while (readdir(folder)) {
        count++;
    }
    closedir(folder);
    return count;
}

// Runs the command with one variable of its environment changed.
#define ODORI_WITH(name, value, ...) run_with(name, value, (const char *[]){__VA_ARGS__, NULL})

static Run run_with(const char *name, const char *value, const char *const *arguments) {
    const char *old = getenv(name) ? text_of("%s", getenv(name)) : NULL;
    setenv(name, value, 1);
    Run run = run_odori(arguments);
    assert_int_equal(old ? setenv(name, old, 1) : unsetenv(name), 0);
    return run;
}

static void assert_done(Run run) {
    REQUIRE(run.status == 0, "status %d: %s", run.status, run.err);
}

static void assert_refused(Run run, int status, const char *words) {
    assert_int_equal(run.status, status);
    assert_contains(run.err, words);
    assert_int_equal(count_files(), 0);
}

static const odori_pixels *load_image(const char *path) {
    odori_error error;
    Buffer file = read_whole_file(path);
    return KEEP(odori_image_decode(file.data, file.size, NULL, &error), error);
}

// A folder that holds a script named ffmpeg, and then the usual PATH.
static const char *path_with_ffmpeg(const char *script) {
    const char *folder = scratch_folder();
    const char *path = text_of("%s/ffmpeg", folder);
    write_whole_file(path, script, strlen(script));
    assert_int_equal(chmod(path, 0700), 0);
    return text_of("%s:%s", folder, getenv("PATH"));
}

// The second runs on a driver without compute shaders, so it also compares the two skinners.
TEST(a_clear_png_laid_on_a_colour_equals_one_drawn_on_it) {
    assert_done(ODORI("render", MODEL, DANCE, "--frame", "83", "--size", "45x61", "--background",
                      "clear", "--skinning", "gpu", "-o", "clear.png"));
    Run run = ODORI_WITH("MESA_GLES_VERSION_OVERRIDE", "3.0", "render", MODEL, DANCE, "--frame",
                         "83", "--size", "45x61", "--background", "#20c040", "--skinning", "gpu",
                         "-o", "green.PNG");
    assert_done(run);
    assert_contains(run.err, "the CPU does it");
    const odori_pixels *clear = load_image("clear.png");
    const odori_pixels *green = load_image("green.PNG");
    assert_true(clear->width == 45 && clear->height == 61);
    int counts[3] = {0}; // clear, partly covered, opaque
    int misfits = 0;
    for (int i = 0; i < 4 * 45 * 61; i += 4) {
        double alpha = clear->rgba[i + 3] / 255.0;
        counts[(alpha > 0) + (alpha == 1)]++;
        for (int c = 0; c < 3; c++) {
            double laid = alpha * clear->rgba[i + c] + (1 - alpha) * (int[]){0x20, 0xC0, 0x40}[c];
            misfits += fabs(laid - green->rgba[i + c]) > 2;
        }
    }
    assert_true(counts[0] > 1000 && counts[1] > 100 && counts[2] > 300);
    assert_in_range(misfits, 0, 6); // the skinners' rounding can flip a sample
}

static void write_silence(const char *path) {
    uint8_t file[24 + 8000] = {
        '.',      's',         'n',  'd',     [7] = 24, [10] = 0x1F, 0x40, // a second of AU
        [15] = 2, [18] = 0x1F, 0x40, [23] = 1};
    write_whole_file(path, file, sizeof file);
}

static char *probe(const char *name) {
    // NOLINTNEXTLINE(cert-env33-c): the names are this file's own
    FILE *pipe = popen(text_of("ffprobe -v error -count_packets -of compact -show_entries "
                               "stream=codec_name,width,height,r_frame_rate,nb_read_packets:"
                               "stream_tags=alpha_mode:format=duration 'file:%s'",
                               name),
                       "r");
    char *text = lasting(1024, 1);
    assert_true(pipe && fread(text, 1, 1023, pipe) > 0 && pclose(pipe) == 0);
    return text;
}

TEST(an_mp4_has_the_frames_and_the_sound_whatever_the_files_are_called) {
    write_silence("-a:b.au");
    Run run = ODORI("render", MODEL, DANCE, "--frames", "3-6", "--fps", "20", "--size", "33x25",
                    "--audio=-a:b.au", "--output=-pipe:1 $x.mp4");
    assert_done(run);
    assert_contains(run.err, "34x26");
    const char *facts = probe("-pipe:1 $x.mp4");
    assert_contains(facts, "h264|width=34|height=26|r_frame_rate=20/1|nb_read_packets=3");
    assert_contains(facts, "codec_name=aac");
    assert_contains(facts, "duration=0.");
    assert_int_equal(count_files(), 2);
}

TEST(a_webm_keeps_odd_sides_and_alpha) {
    assert_done(ODORI("render", MODEL, DANCE, sample_path("camera.vmd"), "--frames", "0-1",
                      "--size", "33x25", "--background", "clear", "--no-physics", "-o", "a.webm"));
    assert_contains(probe("a.webm"),
                    "vp9|width=33|height=25|r_frame_rate=30/1|nb_read_packets=2|tag:alpha_mode=1");
}

TEST(missing_programs_are_named) {
    assert_refused(ODORI_WITH("PATH", "/none", "render", MODEL, DANCE, "-o", "a.mp4"), 1,
                   "apt install ffmpeg");
    const char *drivers = "__EGL_VENDOR_LIBRARY_FILENAMES";
    assert_refused(ODORI_WITH(drivers, "/none", "render", MODEL, "-o", "a.png"), 1,
                   "libgl1-mesa-dri");
    assert_done(ODORI_WITH(drivers, "/none", "info", MODEL));
    setenv("SDL_VIDEODRIVER", "none", 1);
    // SDL starts D-Bus, which never frees what it takes.
    assert_refused(ODORI_WITH("LSAN_OPTIONS", "detect_leaks=0", "view", MODEL), 1, "no display");
}

TEST(a_failing_ffmpeg_is_quoted_and_leaves_the_old_file) {
    write_whole_file("a.mp4", "old", 3);
    const char *path = path_with_ffmpeg("#!/bin/sh\necho half >&3\necho no codec >&2\nexit 1\n");
    Run run = ODORI_WITH("PATH", path, "render", MODEL, DANCE, "--size", "200x200", "-o", "a.mp4");
    assert_int_equal(run.status, 1);
    assert_contains(run.err, "no codec");
    assert_string_equal(read_whole_file("a.mp4").data, "old");
    assert_int_equal(count_files(), 1);
}

TEST(an_interrupted_video_leaves_nothing) {
    const char *path = path_with_ffmpeg("#!/bin/sh\necho half >&3\nkill -TERM $PPID\ncat >&3\n");
    const char *command = ODORI_BINARY_DIR "/odori";
    const char *argv[] = {command, "render", MODEL, DANCE, "-o", "a.mp4", NULL};
    pid_t child;
    int status = 0;
    assert_int_equal(posix_spawn(&child, argv[0], NULL, NULL, (char **)argv,
                                 (char *[]){text_of("PATH=%s", path), NULL}),
                     0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGTERM);
    assert_int_equal(count_files(), 0);
}

TEST(misuse_is_explained) {
    static const char *const cases[][4] = {
        {"a.gif", "--fps", "30", ".png, .mp4 or .webm"},
        {"a.png", "--size", "0x5", "--size"},
        {"a.png", "--size", "8193x5", "8192"},
        {"a.png", "--size", "99999999999999999999x5", "--size"},
        {"a.png", "--size", "5x5x5", "--size"},
        {"a.png", "--background", "0x1234", "--background"},
        {"a.png", "--audio", "a.wav", "--audio does not go"},
        {"a.mp4", "--background", "clear", "does not go with .mp4"},
        {"a.mp4", "--frame", "3", "--frame does not go"},
        {"a.mp4", "--frames", "9-3", "one range"},
        {"a.mp4", "--fps", "30", "needs a motion"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(ODORI("render", MODEL, "-o", cases[i][0], cases[i][1], cases[i][2]), 2,
                       cases[i][3]);
    }
    assert_refused(ODORI("render", DANCE, "-o", "a.png"), 2, "give a model");
    assert_refused(ODORI("render", MODEL, DANCE, "--audio", "none.wav", "-o", "a.mp4"), 1,
                   "none.wav");
    assert_refused(ODORI("render", MODEL, "--frames", "0-999999", "-o", "a.mp4"), 1, "limit");
}

int main(void) {
#define IN_FOLDER(name) cmocka_unit_test_setup(name, enter_new_folder)
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_clear_png_laid_on_a_colour_equals_one_drawn_on_it),
        IN_FOLDER(an_mp4_has_the_frames_and_the_sound_whatever_the_files_are_called),
        IN_FOLDER(a_webm_keeps_odd_sides_and_alpha),
        IN_FOLDER(missing_programs_are_named),
        IN_FOLDER(a_failing_ffmpeg_is_quoted_and_leaves_the_old_file),
        IN_FOLDER(an_interrupted_video_leaves_nothing),
        IN_FOLDER(misuse_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
