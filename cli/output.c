#include "output.h"

#include "console.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static Output *volatile open_outputs;

static void remove_and_die(int signal_number) {
    for (const Output *output = open_outputs; output; output = output->next_open) {
        unlink(output->temporary);
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number); // NOLINT(bugprone-signal-handler): POSIX lists it as safe
}

static void watch(Output *output) {
    pthread_mutex_lock(&list_lock);
    output->next_open = open_outputs;
    open_outputs = output;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = remove_and_die;
            sigaction(signals[i], &action, NULL);
        }
    }
    pthread_mutex_unlock(&list_lock);
}

static void unwatch(const Output *output) {
    pthread_mutex_lock(&list_lock);
    Output *volatile *link = &open_outputs;
    while (*link != output) {
        link = &(*link)->next_open;
    }
    *link = output->next_open;
    pthread_mutex_unlock(&list_lock);
}

// A link is written through, and a file that is replaced keeps its permissions.
bool open_output(Output *output, const char *path) {
    *output = (Output){.name = path};
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        return report_failure("cannot write %s: it is a folder or a device", path);
    }
    if (!exists || !realpath(path, output->path)) {
        snprintf(output->path, sizeof output->path, "%s", path);
    }
    const char *slash = strrchr(output->path, '/');
    int folder_length = slash ? (int)(slash + 1 - output->path) : 0;
    snprintf(output->temporary, sizeof output->temporary, "%.*s.odori-%ld-%.0f-%p.tmp",
             folder_length, output->path, (long)getpid(), seconds_now(), (void *)output);
    watch(output);
    errno = ENAMETOOLONG;
    int descriptor = strlen(output->path) < PATH_MAX - 64
                         ? open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)
                         : -1;
    output->file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!output->file) {
        unwatch(output);
        return report_failure("cannot write %s: %s", path, strerror(errno));
    }
    if (exists) {
        fchmod(descriptor, old.st_mode & 0777);
    }
    return true;
}

static bool write_output(void *user, const void *data, size_t size) {
    Output *output = user;
    if (fwrite(data, 1, size, output->file) != size) {
        output->write_errno = errno;
    }
    return output->write_errno == 0;
}

odori_sink output_sink(Output *output) {
    return (odori_sink){write_output, output};
}

bool close_output(Output *output, bool complete) {
    bool closed = fclose(output->file) == 0;
    if (complete && (!closed || rename(output->temporary, output->path) != 0)) {
        output->write_errno = errno;
    }
    if (output->write_errno != 0) {
        complete =
            report_failure("cannot write %s: %s", output->name, strerror(output->write_errno));
    }
    if (!complete) {
        unlink(output->temporary);
    }
    unwatch(output);
    return complete;
}
