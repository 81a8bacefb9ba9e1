// The helpers of support.h that need POSIX. The tests that run on other platforms do without them.
#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

const char **corpus_files(const char *ending) {
    glob_t found = {0};
    const char *folders = shared_path("corpus/*/*");
    for (int depth = 0; depth < 4; depth++) {
        glob(text_of("%s%s", folders, ending), depth > 0 ? GLOB_APPEND : 0, NULL, &found);
        folders = text_of("%s/*", folders);
    }
    const char **paths = LASTING(const char *, found.gl_pathc + 1);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        paths[i] = text_of("%s", found.gl_pathv[i]);
    }
    globfree(&found);
    REQUIRE(paths[0], "the corpus has no %s file", ending);
    return paths;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    return remove(path);
}

static void remove_folder(void *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void) {
    char *path = mkdtemp(text_of("%s/scratch-XXXXXX", ODORI_BINARY_DIR));
    REQUIRE(path, "cannot make a scratch folder");
    return release_at_exit(path, remove_folder);
}

Run run_odori(const char *const *arguments) {
    const char *folder = scratch_folder();
    const char *out = text_of("%s/out", folder);
    const char *err = text_of("%s/err", folder);
    const char *argv[64] = {ODORI_BINARY_DIR "/odori"};
    for (int i = 0; arguments[i]; i++) {
        argv[i + 1] = arguments[i];
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT, 0600);
    pid_t child;
    assert_int_equal(posix_spawn(&child, argv[0], &actions, NULL, (char **)argv, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    int status = 0;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    Run run = {WEXITSTATUS(status), (char *)read_whole_file(out).data,
               (char *)read_whole_file(err).data, (double)usage.ru_maxrss / 1024};
    REQUIRE(WIFEXITED(status) && !strstr(run.err, "Sanitizer") && !strstr(run.err, "runtime error"),
            "odori crashed:\n%s", run.err);
    return run;
}
