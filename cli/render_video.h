// Frames to a video file, through an ffmpeg process.
#ifndef ODORI_CLI_RENDER_VIDEO_H
#define ODORI_CLI_RENDER_VIDEO_H

#include "render_show.h"

#include <stdio.h>
#include <sys/types.h>

typedef enum Medium { MEDIUM_PNG, MEDIUM_MP4, MEDIUM_WEBM, MEDIUM_COUNT } Medium;

// What to draw, and what to make of it.
typedef struct Film {
    Medium medium;
    Picture picture;
    double first_frame, fps;
    int64_t frame_count; // at `fps`
    const char *audio;   // a path, or NULL
} Film;

typedef struct Encoder {
    pid_t process;
    int frames;     // the pipe to it
    FILE *messages; // what it has said
} Encoder;

// SIGPIPE must be ignored. ffmpeg writes to `file`, which must be able to seek.
bool start_encoder(Encoder *encoder, const Film *film, FILE *file, odori_error *error);

// After a failure, finish_encoder() tells the cause.
bool encode_frame(const Encoder *encoder, odori_pixels pixels);

// Waits for ffmpeg, and returns whether the video is whole. An earlier error is kept.
bool finish_encoder(Encoder *encoder, bool all_sent, odori_error *error);

#endif
