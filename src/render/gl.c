#include "render/gl.h"

#include <string.h>

enum { MOST_ERRORS = 16 }; // GL keeps one of each kind; a lost context reports for ever

static bool is_desktop(void) {
    const char *version = (const char *)glGetString(GL_VERSION);
    return version && !strstr(version, "OpenGL ES");
}

GLint odori_gl_integer(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

bool odori_gl_has(int es_version, int desktop_version) {
    return 10 * odori_gl_integer(GL_MAJOR_VERSION) + odori_gl_integer(GL_MINOR_VERSION) >=
           (is_desktop() ? desktop_version : es_version);
}

void odori_gl_begin(Job *job, const odori_host *host) {
    odori_job_begin(job, host, NULL);
    if (!odori_gl_has(30, 33)) {
        odori_fail(job, ODORI_ERROR_UNSUPPORTED,
                   "drawing needs a current context of OpenGL ES 3.0 or OpenGL 3.3");
    }
    for (int i = 0; i < MOST_ERRORS && glGetError() != GL_NO_ERROR; i++) {
    }
}

bool odori_gl_check(Job *job, const char *making) {
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY) {
        odori_fail(job, ODORI_ERROR_MEMORY, "the GL driver has no memory for %s", making);
    } else if (code != GL_NO_ERROR) {
        odori_fail(job, ODORI_ERROR_UNSUPPORTED, "the GL driver refused %s (error 0x%04X)", making,
                   code);
    }
    return !job->failed;
}

// A lone shader is a compute shader.
static const char *version_line(int shader_count) {
    if (is_desktop()) {
        return shader_count == 1 ? "#version 430 core\n" : "#version 330 core\n";
    }
    return shader_count == 1 ? "#version 310 es\n" : "#version 300 es\n";
}

GLuint odori_gl_program(Job *job, const char *defines, const Shader *shaders, int count) {
    if (job->failed) {
        return 0;
    }
    GLuint program = glCreateProgram();
    char log[512] = "";
    GLint succeeded = GL_TRUE;
    for (int i = 0; i < count && succeeded; i++) {
        const char *texts[] = {version_line(count),
                               "precision highp float;\nprecision highp int;\n", defines,
                               shaders[i].text};
        GLuint shader = glCreateShader(shaders[i].stage);
        glShaderSource(shader, COUNT_OF(texts), texts, NULL);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    if (succeeded) {
        glLinkProgram(program);
        glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
        glGetProgramInfoLog(program, sizeof log, NULL, log);
    }
    if (!succeeded) {
        glDeleteProgram(program);
        odori_fail(job, ODORI_ERROR_UNSUPPORTED, "the GL driver refused a shader: %s", log);
        return 0;
    }
    return program;
}

GLuint odori_gl_buffer(GLenum target, const void *data, size_t size) {
    enum { LEAST_SIZE = 16 }; // a buffer without storage cannot be bound for a shader
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size > 0 ? (GLsizeiptr)size : LEAST_SIZE, size > 0 ? data : NULL,
                 data ? GL_STATIC_DRAW : GL_DYNAMIC_DRAW);
    return buffer;
}
