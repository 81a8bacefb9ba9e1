#include "render/renderer.h"

static const char flat_vertex[] = {
#include "flat.vert.inc"
    0};
static const char flat_fragment[] = {
#include "flat.frag.inc"
    0};
static const char surface_vertex[] = {
#include "surface.vert.inc"
    0};
static const char surface_fragment[] = {
#include "surface.frag.inc"
    0};

static Program create_program(Job *job, const char *defines, const char *vertex,
                              const char *fragment) {
    static const char *const uniforms[UNIFORM_COUNT] = {
        "to_clip",  "to_view", "to_shadow",  "eye",         "to_light",    "shadow_depth", "color",
        "specular", "tints",   "toon_color", "sub_texture", "sphere_adds", "edge_width"};
    static const char *const maps[UNIT_COUNT] = {"base_map", "sphere_map", "toon_map",
                                                 "shadow_map"};
    Shader shaders[] = {{GL_VERTEX_SHADER, vertex}, {GL_FRAGMENT_SHADER, fragment}};
    Program program = {.name = odori_gl_program(job, defines, shaders, COUNT_OF(shaders))};
    glUseProgram(program.name);
    for (int i = 0; program.name && i < UNIFORM_COUNT; i++) {
        program.at[i] = glGetUniformLocation(program.name, uniforms[i]);
    }
    for (int unit = 0; program.name && unit < UNIT_COUNT; unit++) {
        glUniform1i(glGetUniformLocation(program.name, maps[unit]), unit);
    }
    return program;
}

static void create_samplers(odori_renderer *renderer) {
    static const struct {
        GLint shrinking, growing, wrapping;
    } settings[UNIT_COUNT] = {
        [UNIT_BASE] = {GL_LINEAR_MIPMAP_LINEAR, GL_LINEAR, GL_REPEAT},
        [UNIT_SPHERE] = {GL_LINEAR_MIPMAP_NEAREST, GL_LINEAR, GL_REPEAT},
        [UNIT_TOON] = {GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE},
        [UNIT_SHADOW] = {GL_NEAREST, GL_NEAREST, GL_CLAMP_TO_EDGE},
    };
    glGenSamplers(UNIT_COUNT, renderer->samplers);
    for (int unit = 0; unit < UNIT_COUNT; unit++) {
        GLuint sampler = renderer->samplers[unit];
        glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, settings[unit].shrinking);
        glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, settings[unit].growing);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, settings[unit].wrapping);
        glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, settings[unit].wrapping);
    }
}

static void create_shadow_map(odori_renderer *renderer, GLsizei side) {
    GLint bound = odori_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    glGenTextures(1, &renderer->shadow_map);
    glBindTexture(GL_TEXTURE_2D, renderer->shadow_map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, side, side, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, NULL);
    glGenFramebuffers(1, &renderer->shadow_framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, renderer->shadow_framebuffer);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D,
                           renderer->shadow_map, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE); // or OpenGL 3.3 finds it incomplete
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)bound);
}

static void build(Job *job, odori_renderer *renderer, bool self_shadows) {
    static const char *const variants[SURFACE_VARIANTS] = {
        "#define SELF_SHADOW 0\n#define SPHERE 0\n", "#define SELF_SHADOW 1\n#define SPHERE 0\n",
        "#define SELF_SHADOW 0\n#define SPHERE 1\n", "#define SELF_SHADOW 1\n#define SPHERE 1\n"};
    renderer->flat = create_program(job, "", flat_vertex, flat_fragment);
    for (int i = 0; i < SURFACE_VARIANTS; i++) {
        renderer->surfaces[i] = create_program(job, variants[i], surface_vertex, surface_fragment);
    }
    enum { SIDE = ODORI_SHARED_TOON_SIZE };
    uint8_t rgba[4 * SIDE * SIDE];
    memset(rgba, 255, sizeof rgba);
    renderer->white = odori_texture_of(job, (odori_pixels){1, 1, rgba});
    for (int32_t i = 0; i < ODORI_SHARED_TOON_COUNT; i++) {
        odori_shared_toon(i, rgba);
        renderer->toons[i] = odori_texture_of(job, (odori_pixels){SIDE, SIDE, rgba});
    }
    create_samplers(renderer);
    create_shadow_map(renderer, self_shadows ? SHADOW_MAP_SIDE : 1);
    renderer->wires = odori_wires_create();
    odori_gl_check(job, "the shadow map");
}

odori_renderer *odori_renderer_make(bool self_shadows, const odori_host *host, odori_error *error) {
    Job job;
    odori_gl_begin(&job, host);
    odori_renderer *renderer = job.failed ? NULL : odori_object_new(&job, sizeof *renderer);
    if (renderer) {
        build(&job, renderer, self_shadows);
    }
    if (!odori_job_end(&job, error)) {
        odori_renderer_free(renderer);
        return NULL;
    }
    return renderer;
}

odori_renderer *odori_renderer_create(const odori_host *host, odori_error *error) {
    return odori_renderer_make(true, host, error);
}

void odori_renderer_free(odori_renderer *renderer) {
    if (!renderer) {
        return;
    }
    glUseProgram(0);
    glDeleteProgram(renderer->flat.name);
    for (int i = 0; i < SURFACE_VARIANTS; i++) {
        glDeleteProgram(renderer->surfaces[i].name);
    }
    for (int i = 0; i < ODORI_SHARED_TOON_COUNT; i++) {
        glDeleteTextures(1, &renderer->toons[i].name);
    }
    glDeleteTextures(2, (GLuint[]){renderer->white.name, renderer->shadow_map});
    glDeleteSamplers(UNIT_COUNT, renderer->samplers);
    glDeleteFramebuffers(1, &renderer->shadow_framebuffer);
    glDeleteVertexArrays(1, &renderer->wires.vertex_array);
    glDeleteBuffers(1, &renderer->wires.buffer);
    odori_object_free(renderer);
}

// Alpha adds up as coverage does, so the framebuffer holds premultiplied colour.
float odori_begin_drawing(void) {
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(GL_TRUE);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_CULL_FACE);
    glFrontFace(GL_CW);
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    return (float)max_int(viewport[2], 1) / (float)max_int(viewport[3], 1);
}

void odori_use_flat(const odori_renderer *renderer, const Matrix *to_clip, odori_vec4 color) {
    const Program *flat = &renderer->flat;
    glUseProgram(flat->name);
    set_matrix(flat, TO_CLIP, to_clip);
    glUniform4f(flat->at[COLOR], color.x, color.y, color.z, color.w);
    glUniform2f(flat->at[EDGE_WIDTH], 0, 0);
}
