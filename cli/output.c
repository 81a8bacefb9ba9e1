#include "output.h"

#include "console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static Output *open_outputs; // changed only while interruptions are held

static void remove_unfinished(void) {
    for (const Output *output = open_outputs; output; output = output->next_open) {
        remove_file(output->temporary);
    }
}

// Returns a descriptor, or -1 with `write_errno` set.
static int create_temporary(Output *output) {
    hold_interruptions();
    on_interruption(remove_unfinished);
    int descriptor = create_file(output->temporary, output->path);
    if (descriptor >= 0) {
        output->next_open = open_outputs;
        open_outputs = output;
    } else {
        output->write_errno = errno;
    }
    allow_interruptions();
    return descriptor;
}

// Renames or removes it.
static void end_temporary(Output *output, bool keep) {
    hold_interruptions();
    if (keep && !replace_file(output->temporary, output->path)) {
        output->write_errno = errno;
    }
    if (!keep || output->write_errno != 0) {
        remove_file(output->temporary);
    }
    Output **link = &open_outputs;
    while (*link != output) {
        link = &(*link)->next_open;
    }
    *link = output->next_open;
    allow_interruptions();
}

static bool report_any_failure(const Output *output) {
    return output->write_errno == 0 ||
           report_failure("cannot write %s: %s", output->name, strerror(output->write_errno));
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
    output->write_errno = strlen(output->path) < PATH_CAPACITY - 64 ? 0 : ENAMETOOLONG;
    int descriptor = output->write_errno == 0 ? create_temporary(output) : -1;
    output->file = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (descriptor >= 0 && !output->file) {
        output->write_errno = ENOMEM;
        close(descriptor);
        end_temporary(output, false);
    }
    return report_any_failure(output);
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
    if (fclose(output->file) != 0 && complete) {
        output->write_errno = errno;
    }
    end_temporary(output, complete && output->write_errno == 0);
    return report_any_failure(output) && complete;
}
