#include "output.h"

#include "console.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static Output *volatile open_outputs;

static void remove_unfinished(void) {
    for (const Output *output = open_outputs; output; output = output->next_open) {
        remove_file(output->temporary);
    }
}

static void watch(Output *output) {
    pthread_mutex_lock(&list_lock);
    output->next_open = open_outputs;
    open_outputs = output;
    on_interruption(remove_unfinished);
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
    FileStatus old;
    bool exists = inspect_file(path, &old);
    if (exists && !old.is_file) {
        return report_failure("cannot write %s: it is a folder or a device", path);
    }
    if (!exists || !follow_links(path, output->path)) {
        snprintf(output->path, sizeof output->path, "%s", path);
    }
    int folder_length = (int)(file_name_in(output->path) - output->path);
    snprintf(output->temporary, sizeof output->temporary, "%.*s.odori-%ld-%.0f-%p.tmp",
             folder_length, output->path, (long)getpid(), seconds_now(), (void *)output);
    watch(output);
    errno = ENAMETOOLONG;
    output->file = strlen(output->path) < PATH_CAPACITY - 64
                       ? create_file(output->temporary, output->path)
                       : NULL;
    if (!output->file) {
        unwatch(output);
        return report_failure("cannot write %s: %s", path, strerror(errno));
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
    if (complete && (!closed || !replace_file(output->temporary, output->path))) {
        output->write_errno = errno;
    }
    if (output->write_errno != 0) {
        complete =
            report_failure("cannot write %s: %s", output->name, strerror(output->write_errno));
    }
    if (!complete) {
        remove_file(output->temporary);
    }
    unwatch(output);
    return complete;
}
