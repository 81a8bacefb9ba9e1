// MMD's passes, in its order: the shadow map, ground shadows, surfaces, edges.
#include "render/figure.h"
#include "render/renderer.h"

#define NO_SHADOW_ALPHA 0.98f // the authors' switch for "casts no self shadow"
#define GROUND_SHADOW_HEIGHT 0.1f

typedef struct Frame {
    const odori_renderer *renderer;
    const odori_shot *shot;
    const odori_figure *const *figures;
    int32_t figure_count;
    Vec3 direction; // of the light, of unit length
    View view;
    ShadowView shadow;
} Frame;

// One material of one figure.
typedef struct Part {
    const odori_figure *figure;
    const odori_material *material;
    const odori_material_state *state;
} Part;

// Readies GL for a part. Returns false if the pass leaves it out.
typedef bool Preparation(const Frame *frame, Part part);

static void draw_parts(const Frame *frame, Preparation *prepare) {
    for (int32_t i = 0; i < frame->figure_count; i++) {
        const odori_figure *figure = frame->figures[i];
        glBindVertexArray(figure->vertex_array);
        for (int32_t m = 0; m < figure->model->material_count; m++) {
            Part part = {figure, &figure->model->materials[m], &figure->states[m]};
            if (is_drawn(figure, m) && prepare(frame, part)) {
                size_t offset = (size_t)part.material->first_index * sizeof(int32_t);
                glDrawElements(GL_TRIANGLES, part.material->index_count, GL_UNSIGNED_INT,
                               (void *)offset); // NOLINT(performance-no-int-to-ptr)
            }
        }
    }
}

static void set_enabled(GLenum capability, bool enabled) {
    if (enabled) {
        glEnable(capability);
    } else {
        glDisable(capability);
    }
}

static bool casts_self_shadow(const Frame *frame, Part part) {
    (void)frame;
    return part.material->flags & ODORI_MATERIAL_CASTS_SHADOW &&
           part.state->colors.diffuse.w != NO_SHADOW_ALPHA;
}

static void draw_shadow_map(const Frame *frame) {
    GLint framebuffer = odori_gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    bool scissored = glIsEnabled(GL_SCISSOR_TEST);
    glDisable(GL_SCISSOR_TEST);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame->renderer->shadow_framebuffer);
    glViewport(0, 0, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE);
    glClearBufferfv(GL_DEPTH, 0, &(float){1});
    odori_use_flat(frame->renderer, &frame->shadow.to_clip, (odori_vec4){0});
    draw_parts(frame, casts_self_shadow);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)framebuffer);
    glViewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    set_enabled(GL_SCISSOR_TEST, scissored);
}

static bool casts_ground_shadow(const Frame *frame, Part part) {
    (void)frame;
    return part.material->flags & ODORI_MATERIAL_GROUND_SHADOW;
}

static void draw_ground_shadows(const Frame *frame) {
    Vec3 d = frame->direction;
    Matrix flatten = {{{1, -d.x / d.y, 0, 0},
                       {0, 0, 0, GROUND_SHADOW_HEIGHT},
                       {0, -d.z / d.y, 1, 0},
                       {0, 0, 0, 1}}};
    Matrix to_clip = odori_matrix_product(&frame->view.to_clip, &flatten);
    Vec3 light = frame->shot->light.color;
    odori_vec4 color = {light.x, light.y, light.z, 1};
    if (frame->shot->ground_shadow == ODORI_GROUND_SHADOW_TRANSLUCENT) {
        color = (odori_vec4){0, 0, 0, clamp_float(1 - (light.x + light.y + light.z) / 3, 0, 1)};
        glEnable(GL_STENCIL_TEST); // each pixel is darkened once
        glStencilMask(0xFF);
        glStencilFunc(GL_NOTEQUAL, 1, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    }
    odori_use_flat(frame->renderer, &to_clip, color);
    draw_parts(frame, casts_ground_shadow);
    glDisable(GL_STENCIL_TEST);
}

// NULL if it has none, or its file was missing.
static const Texture *texture_of(const odori_figure *figure, int32_t index) {
    return index != ODORI_NONE && figure->textures[index].name ? &figure->textures[index] : NULL;
}

static void bind_texture(GLuint unit, GLuint name) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, name);
}

static Vec3 rgb(odori_vec4 color) {
    return (Vec3){color.x, color.y, color.z};
}

static Vec3 filtered(Vec3 a, Vec3 b) {
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static void set_colors(const Program *program, const odori_material_state *state, Vec3 light,
                       Vec3 toon) {
    const odori_colors *colors = &state->colors;
    Vec3 base = vec3_add(filtered(rgb(colors->diffuse), light), colors->ambient);
    Vec3 specular = filtered(colors->specular, light);
    toon = vec3_add(filtered(toon, rgb(state->toon_multiply)), rgb(state->toon_add));
    glUniform4f(program->at[COLOR], clamp_float(base.x, 0, 1), clamp_float(base.y, 0, 1),
                clamp_float(base.z, 0, 1), min_float(colors->diffuse.w, 1));
    glUniform4f(program->at[SPECULAR], specular.x, specular.y, specular.z,
                colors->specular_power > 0 ? colors->specular_power : 0.1f);
    glUniform3f(program->at[TOON_COLOR], toon.x, toon.y, toon.z);
}

static bool prepare_surface(const Frame *frame, Part part) {
    const odori_renderer *renderer = frame->renderer;
    const odori_material *material = part.material;
    const odori_material_state *state = part.state;
    const Texture *base = texture_of(part.figure, material->texture);
    const Texture *sphere = material->sphere_mode == ODORI_SPHERE_OFF
                                ? NULL
                                : texture_of(part.figure, material->sphere);
    const Texture *own = material->shared_toon ? NULL : texture_of(part.figure, material->toon);
    Texture toon = material->shared_toon ? renderer->toons[material->toon]
                   : own                 ? *own
                                         : renderer->white;
    bind_texture(UNIT_BASE, base ? base->name : renderer->white.name);
    bind_texture(UNIT_SPHERE, sphere ? sphere->name : renderer->white.name);
    bind_texture(UNIT_TOON, toon.name);

    bool has_shadows = frame->shot->shadow_mode != 0;
    bool receives = has_shadows && material->flags & ODORI_MATERIAL_RECEIVES_SHADOW;
    const Program *program =
        &renderer->surfaces[(receives ? WITH_SELF_SHADOW : 0) | (sphere ? WITH_SPHERE : 0)];
    glUseProgram(program->name);
    set_colors(program, state, frame->shot->light.color, toon.bottom);
    odori_vec4 tints[] = {base ? state->texture_multiply : (odori_vec4){1, 1, 1, 1},
                          base ? state->texture_add : (odori_vec4){0}, state->sphere_multiply,
                          state->sphere_add};
    glUniform4fv(program->at[TINTS], COUNT_OF(tints), (const float *)tints);
    glUniform1i(program->at[SUB_TEXTURE], material->sphere_mode == ODORI_SPHERE_SUB_TEXTURE);
    glUniform1i(program->at[SPHERE_ADDS], material->sphere_mode == ODORI_SPHERE_ADD);
    set_enabled(GL_CULL_FACE, !(material->flags & ODORI_MATERIAL_DOUBLE_SIDED) &&
                                  (has_shadows || state->colors.diffuse.w >= 1));
    return true;
}

static void draw_surfaces(const Frame *frame) {
    const odori_renderer *renderer = frame->renderer;
    bool orthographic = frame->shot->camera.orthographic;
    Vec3 eye = orthographic ? vec3_scale(frame->view.forward, -1) : frame->view.eye;
    Vec3 to_light = vec3_scale(frame->direction, -1);
    for (int i = 0; i < SURFACE_VARIANTS; i++) {
        const Program *program = &renderer->surfaces[i];
        glUseProgram(program->name);
        set_matrix(program, TO_CLIP, &frame->view.to_clip);
        set_matrix(program, TO_VIEW, &frame->view.to_view);
        set_matrix(program, TO_SHADOW, &frame->shadow.to_clip);
        glUniform4f(program->at[EYE], eye.x, eye.y, eye.z, orthographic ? 0 : 1);
        glUniform3f(program->at[TO_LIGHT], to_light.x, to_light.y, to_light.z);
        glUniform1f(program->at[SHADOW_DEPTH], frame->shadow.depth);
    }
    for (GLuint unit = 0; unit < UNIT_COUNT; unit++) {
        glBindSampler(unit, renderer->samplers[unit]);
    }
    bind_texture(UNIT_SHADOW, renderer->shadow_map);
    glCullFace(GL_BACK);
    draw_parts(frame, prepare_surface);
    // A sampler left bound would override the settings of the host's own textures.
    for (GLuint unit = UNIT_COUNT; unit-- > 0;) {
        glBindSampler(unit, 0);
        bind_texture(unit, 0);
    }
}

static bool prepare_edge(const Frame *frame, Part part) {
    const odori_colors *colors = &part.state->colors;
    if (!(part.material->flags & ODORI_MATERIAL_EDGE) || colors->edge_size <= 0 ||
        colors->edge_color.w < LEAST_ALPHA) {
        return false;
    }
    float distance = vec3_length(vec3_sub(part.figure->anchor, frame->view.eye));
    float width = distance * 4.5e-5f * (0.6f * clamp_float(frame->shot->camera.fov, 1, 179) + 1);
    odori_use_flat(frame->renderer, &frame->view.to_clip, colors->edge_color);
    glUniform2f(frame->renderer->flat.at[EDGE_WIDTH], width, colors->edge_size);
    return true;
}

void odori_draw(odori_renderer *renderer, const odori_shot *shot,
                const odori_figure *const *figures, int32_t figure_count) {
    Box scene = EMPTY_BOX;
    for (int32_t i = 0; i < figure_count; i++) {
        scene = figures[i]->visible ? box_union(scene, figures[i]->box) : scene;
    }
    if (box_is_empty(scene)) {
        return;
    }
    Frame frame = {renderer,
                   shot,
                   figures,
                   figure_count,
                   vec3_normalize_or(shot->light.direction, vec3_along(2, 1)),
                   .view = odori_view_of(shot->camera, odori_begin_drawing(), scene)};
    if (shot->shadow_mode != 0) {
        frame.shadow = odori_shadow_view_of(shot, frame.direction, scene);
        draw_shadow_map(&frame);
    }
    if (shot->ground_shadow != ODORI_GROUND_SHADOW_OFF && frame.direction.y < -1e-6f) {
        draw_ground_shadows(&frame);
    }
    draw_surfaces(&frame);
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    draw_parts(&frame, prepare_edge);
    glCullFace(GL_BACK);
    glBindVertexArray(0);
}
