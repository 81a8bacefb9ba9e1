// A multisampled framebuffer, and the plain one that it is resolved into.
#include "base/vector.h"
#include "render/gl.h"

#include <odori/render.h>

enum { SAMPLES = 4 }; // what every GL ES 3.0 has
enum { DRAWN, RESOLVED, FRAMEBUFFER_COUNT };
enum { DRAWN_COLOR, DRAWN_DEPTH, RESOLVED_COLOR, RENDERBUFFER_COUNT };

struct odori_canvas {
    int32_t width, height;
    GLuint framebuffers[FRAMEBUFFER_COUNT], renderbuffers[RENDERBUFFER_COUNT];
    uint8_t *row; // for turning the picture over
};

static void attach(const odori_canvas *canvas, int renderbuffer) {
    bool is_depth = renderbuffer == DRAWN_DEPTH;
    bool is_resolved = renderbuffer == RESOLVED_COLOR;
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[is_resolved ? RESOLVED : DRAWN]);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas->renderbuffers[renderbuffer]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, is_resolved ? 0 : SAMPLES,
                                     is_depth ? GL_DEPTH24_STENCIL8 : GL_RGBA8, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER,
                              is_depth ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                              GL_RENDERBUFFER, canvas->renderbuffers[renderbuffer]);
}

static void build(Job *job, odori_canvas *canvas) {
    GLint bound = odori_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    canvas->row = NEW_UNSET(odori_object_arena(canvas), uint8_t, 4 * canvas->width);
    glGenFramebuffers(FRAMEBUFFER_COUNT, canvas->framebuffers);
    glGenRenderbuffers(RENDERBUFFER_COUNT, canvas->renderbuffers);
    for (int i = 0; i < RENDERBUFFER_COUNT; i++) {
        attach(canvas, i);
        if (odori_gl_check(job, "a picture of this size") &&
            glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
            odori_fail(job, ODORI_ERROR_UNSUPPORTED,
                       "the GL driver cannot make a picture of %d by %d pixels", canvas->width,
                       canvas->height);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)bound);
}

odori_canvas *odori_canvas_create(int32_t width, int32_t height, const odori_host *host,
                                  odori_error *error) {
    Job job;
    odori_gl_begin(&job, host);
    int32_t most = min_int(ODORI_MAX_CANVAS_SIDE, odori_gl_integer(GL_MAX_RENDERBUFFER_SIZE));
    if (min_int(width, height) < 1 || max_int(width, height) > most) {
        odori_fail(&job, min_int(width, height) < 1 ? ODORI_ERROR_ARGUMENT : ODORI_ERROR_LIMIT,
                   "a picture cannot be %d by %d pixels; each side must be from 1 to %d", width,
                   height, most);
    }
    odori_canvas *canvas = job.failed ? NULL : odori_object_new(&job, sizeof *canvas);
    if (canvas) {
        canvas->width = width;
        canvas->height = height;
        build(&job, canvas);
    }
    if (!odori_job_end(&job, error)) {
        odori_canvas_free(canvas);
        return NULL;
    }
    return canvas;
}

void odori_canvas_free(odori_canvas *canvas) {
    if (canvas) {
        glDeleteFramebuffers(FRAMEBUFFER_COUNT, canvas->framebuffers);
        glDeleteRenderbuffers(RENDERBUFFER_COUNT, canvas->renderbuffers);
    }
    odori_object_free(canvas);
}

void odori_canvas_begin(odori_canvas *canvas, odori_vec4 background) {
    float alpha = background.w;
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->framebuffers[DRAWN]);
    glViewport(0, 0, canvas->width, canvas->height);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    glDepthMask(GL_TRUE);
    glStencilMask(0xFF);
    glClearBufferfv(
        GL_COLOR, 0,
        (float[]){background.x * alpha, background.y * alpha, background.z * alpha, alpha});
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 0);
}

static void copy(const odori_canvas *canvas, int from, GLuint to) {
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, canvas->framebuffers[from]);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, 0, 0, canvas->width, canvas->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

// GL ES resolves only into the same format, which a window's need not be.
void odori_canvas_show(odori_canvas *canvas, uint32_t framebuffer) {
    copy(canvas, DRAWN, canvas->framebuffers[RESOLVED]);
    copy(canvas, RESOLVED, framebuffer);
}

static void divide_by_alpha(uint8_t *pixel) {
    int32_t alpha = pixel[3];
    for (int channel = 0; channel < 3; channel++) {
        pixel[channel] = (uint8_t)min_int((255 * pixel[channel] + alpha / 2) / alpha, 255);
    }
}

void odori_canvas_read(odori_canvas *canvas, uint8_t *rgba) {
    copy(canvas, DRAWN, canvas->framebuffers[RESOLVED]);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glReadPixels(0, 0, canvas->width, canvas->height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    size_t row_size = 4 * (size_t)canvas->width;
    uint8_t *end = rgba + row_size * (size_t)canvas->height;
    for (uint8_t *low = rgba, *high = end - row_size; low < high;
         low += row_size, high -= row_size) {
        memcpy(canvas->row, low, row_size);
        memcpy(low, high, row_size);
        memcpy(high, canvas->row, row_size);
    }
    for (uint8_t *pixel = rgba; pixel < end; pixel += 4) {
        if (pixel[3] != 255 && pixel[3] != 0) {
            divide_by_alpha(pixel);
        }
    }
}
