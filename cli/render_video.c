#include "render_video.h"

#include "console.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

// ffmpeg gets the open file rather than its name. So it cannot bring the file back after a signal
// has removed it, and no name can be mistaken for an option or a protocol.
#define OUTPUT_DESCRIPTOR 3
#define OUTPUT_URL "file:/dev/fd/3"

typedef struct Arguments {
    const char *words[80];
    int count;
    char size[32], fps[32], start[32], length[32], audio[PATH_MAX + 8];
} Arguments;

#define ADD(arguments, ...) add_words(arguments, (const char *[]){__VA_ARGS__, NULL})

static void add_words(Arguments *arguments, const char *const *words) {
    while (*words) {
        arguments->words[arguments->count++] = *words++;
    }
}

static void compose(Arguments *a, const Film *film) {
    snprintf(a->size, sizeof a->size, "%dx%d", film->picture.width, film->picture.height);
    snprintf(a->fps, sizeof a->fps, "%.10g", film->fps);
    snprintf(a->start, sizeof a->start, "%.6f", film->first_frame / ODORI_FRAMES_PER_SECOND);
    snprintf(a->length, sizeof a->length, "%.6f", (double)film->frame_count / film->fps);
    ADD(a, "ffmpeg", "-nostdin", "-loglevel", "error", "-y", "-f", "rawvideo", "-pixel_format",
        "rgba", "-video_size", a->size, "-framerate", a->fps, "-i", "pipe:0");
    if (film->audio) {
        snprintf(a->audio, sizeof a->audio, "file:%s", film->audio);
        ADD(a, "-protocol_whitelist", "file", "-ss", a->start, "-t", a->length, "-i", a->audio,
            "-map", "0:v", "-map", "1:a:0", "-b:a", "192k");
    }
    // Players guess the colour matrix unless they are told it.
    ADD(a, "-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709", "-color_primaries",
        "bt709", "-color_trc", "iec61966-2-1", "-pix_fmt",
        film->picture.background.w < 1 ? "yuva420p" : "yuv420p");
    if (film->medium == MEDIUM_MP4) {
        ADD(a, "-c:v", "libx264", "-crf", "18", "-preset", "fast", "-movflags", "+faststart", "-f",
            "mp4", OUTPUT_URL);
    } else {
        ADD(a, "-c:v", "libvpx-vp9", "-crf", "24", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1",
            "-f", "webm", OUTPUT_URL);
    }
}

// Returns 0 or an errno.
static int spawn(Encoder *encoder, const Film *film, FILE *file) {
    int ends[2];
    if (pipe(ends) != 0) {
        return errno;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    Arguments arguments = {0};
    compose(&arguments, film);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(encoder->messages), STDERR_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(file), OUTPUT_DESCRIPTOR);
    int failure = posix_spawnp(&encoder->process, arguments.words[0], &actions, NULL,
                               (char **)arguments.words, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[0]);
    encoder->frames = ends[1];
    if (failure) {
        close(ends[1]);
    }
    return failure;
}

bool start_encoder(Encoder *encoder, const Film *film, FILE *file, odori_error *error) {
    *encoder = (Encoder){.messages = tmpfile()};
    if (!encoder->messages) {
        return set_error(error, ODORI_ERROR_IO, "cannot make a temporary file: %s",
                         strerror(errno));
    }
    signal(SIGCHLD, SIG_DFL); // were it ignored, ffmpeg's exit status would be lost
    int failure = spawn(encoder, film, file);
    if (!failure) {
        return true;
    }
    fclose(encoder->messages);
    return failure == ENOENT
               ? set_error(error, ODORI_ERROR_UNSUPPORTED,
                           "a video needs ffmpeg, which is not on the PATH. Install it; on Debian "
                           "or Ubuntu: apt install ffmpeg. A .png needs none")
               : set_error(error, ODORI_ERROR_IO, "cannot run ffmpeg: %s", strerror(failure));
}

bool encode_frame(const Encoder *encoder, odori_pixels pixels) {
    size_t size = 4 * (size_t)pixels.width * (size_t)pixels.height;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(encoder->frames, pixels.rgba + done, size - done);
        if (written < 0 && errno != EINTR) {
            return false;
        }
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool finish_encoder(Encoder *encoder, bool all_sent, odori_error *error) {
    close(encoder->frames);
    int status = -1;
    while (waitpid(encoder->process, &status, 0) < 0 && errno == EINTR) {
    }
    char said[600] = "";
    rewind(encoder->messages);
    if (fgets(said, sizeof said, encoder->messages)) {
        said[strcspn(said, "\r\n")] = '\0';
    }
    // Some versions of ffmpeg exit with 0 after a full disk has cut the file short.
    bool is_cut = strstr(said, strerror(ENOSPC)) || strstr(said, strerror(EFBIG));
    fclose(encoder->messages);
    bool whole = all_sent && status == 0 && !is_cut;
    if (!whole && error->status == ODORI_OK) {
        set_error(error, ODORI_ERROR_IO, "ffmpeg could not make the video: %s",
                  strstr(said, "'1:a:0'") ? "the --audio file has no sound"
                  : said[0]               ? said
                                          : "it was stopped");
    } else if (whole && said[0]) {
        report_warning("ffmpeg: %s", said);
    }
    return whole;
}
