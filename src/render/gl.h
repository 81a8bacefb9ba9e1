// GL's declarations, and the chores that every user of them has.
#ifndef ODORI_RENDER_GL_H
#define ODORI_RENDER_GL_H

#include "base/arena.h"

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include <epoxy/gl.h>
#endif

typedef struct Shader {
    GLenum stage;
    const char *text;
} Shader;

// Whether the context is OpenGL ES or desktop OpenGL of at least these versions, such as 30 and 33.
bool odori_gl_has(int es_version, int desktop_version);

// Begins a job, which fails at once if the context is too old. Forgets the host's GL errors.
void odori_gl_begin(Job *job, const odori_host *host);

// Fails the job if GL has reported an error. Returns whether the job is still sound.
bool odori_gl_check(Job *job, const char *making);

// `defines` goes before each text. Returns 0 if the job has failed.
GLuint odori_gl_program(Job *job, const char *defines, const Shader *shaders, int count);

// Makes a buffer and leaves it bound. `data` may be NULL for one that is filled each frame.
GLuint odori_gl_buffer(GLenum target, const void *data, size_t size);

GLint odori_gl_integer(GLenum name);

#endif
