// The odori-render library: draws models as MMD does, with OpenGL ES 3.0, OpenGL 3.3 or WebGL 2.
//
// Renderers, figures and canvases belong to the GL context that was current when they were made.
// It must be current for every call on them, freeing included. The calls change GL state and do
// not put it back; docs/rendering.md lists it. Posing and drawing allocate nothing.
//
// Everything here is in MMD space, and colours are as displayed, not in linear light.
#ifndef ODORI_RENDER_H
#define ODORI_RENDER_H

#include <odori/convert.h>
#include <odori/scene.h>

#define ODORI_MAX_CANVAS_SIDE 8192

// A figure is a model on the GPU, in one pose.
typedef struct odori_figure odori_figure;

typedef enum odori_skin_mode {
    ODORI_SKIN_ON_GPU, // a compute shader; the CPU takes over where there are none
    ODORI_SKIN_ON_CPU,
} odori_skin_mode;

typedef struct odori_figure_options {
    const odori_host *host;
    odori_skin_mode skin_mode;
} odori_figure_options;

// The figure has no textures yet, and is not drawn until it is posed. The model must outlive it.
ODORI_API odori_figure *odori_figure_create(const odori_model *model,
                                            const odori_figure_options *options,
                                            odori_error *error);
ODORI_API void odori_figure_free(odori_figure *figure);

// Where it really is skinned.
ODORI_API odori_skin_mode odori_figure_skin_mode(const odori_figure *figure);

// Copies the pixels for one of the model's textures, shrinking them if the driver needs that.
ODORI_API bool odori_figure_set_texture(odori_figure *figure, int32_t texture, odori_pixels pixels,
                                        const odori_host *host, odori_error *error);

// Decodes and sets each texture that odori_textures_load() found for the figure's model. One
// that proves damaged is a warning.
ODORI_API bool odori_figure_set_textures(odori_figure *figure, const odori_textures *textures,
                                         const odori_host *host, odori_error *error);

// Takes bones, morphs and visibility from a player of the same model, and skins the vertices.
ODORI_API void odori_figure_pose(odori_figure *figure, const odori_player *player);

// For a single picture: sets only the textures that a posed figure shows to this camera. `aspect`
// is the picture's width over its height.
ODORI_API bool odori_figure_set_seen_textures(odori_figure *figure, const odori_textures *textures,
                                              odori_camera camera, float aspect,
                                              const odori_host *host, odori_error *error);

// Copies out a posed figure's vertices, six floats each: position, then normal. Waits for the GPU.
ODORI_API bool odori_figure_read(const odori_figure *figure, float *vertices, odori_error *error);

typedef enum odori_ground_shadow {
    ODORI_GROUND_SHADOW_OPAQUE,      // in the light's colour
    ODORI_GROUND_SHADOW_TRANSLUCENT, // as dark on white, and a shadow on any other ground too
    ODORI_GROUND_SHADOW_OFF,
} odori_ground_shadow;

// How a frame is seen and lit.
typedef struct odori_shot {
    odori_camera camera;
    odori_light light;
    int32_t shadow_mode; // for the self shadow, as in odori_shadow_key
    float shadow_distance;
    odori_ground_shadow ground_shadow;
} odori_shot;

// The motion's camera, light and self shadow; MMD's defaults where it has no keys, or is NULL.
ODORI_API odori_shot odori_motion_shot(const odori_motion *motion, double frame);

// A camera that keeps a dancing model in view. It looks ahead, so it neither lags nor jerks, and
// a frame's camera does not depend on which were asked for before. It needs no GL context.
typedef struct odori_follower odori_follower;

// The arguments are as for a player, except that the follower never runs the physics.
ODORI_API odori_follower *odori_follower_create(const odori_model *model,
                                                const odori_binding *binding,
                                                const odori_player_options *options,
                                                odori_error *error);
ODORI_API void odori_follower_free(odori_follower *follower);

// `aspect` is the picture's width over its height.
ODORI_API odori_camera odori_follower_camera(odori_follower *follower, double frame, float aspect);

// A renderer holds the shaders and the shadow map. One serves any number of figures.
typedef struct odori_renderer odori_renderer;

ODORI_API odori_renderer *odori_renderer_create(const odori_host *host, odori_error *error);
ODORI_API void odori_renderer_free(odori_renderer *renderer);

// Draws the figures in order into the bound framebuffer and viewport, without clearing them. The
// framebuffer needs depth and, for a translucent ground shadow, a stencil that is cleared to 0.
ODORI_API void odori_draw(odori_renderer *renderer, const odori_shot *shot,
                          const odori_figure *const *figures, int32_t figure_count);

// Draws the lines of MMD's floor. Call it before odori_draw().
ODORI_API void odori_draw_grid(odori_renderer *renderer, odori_camera camera);

// These draw wire shapes over everything, from odori_player_world() and odori_player_bodies().
ODORI_API void odori_draw_bones(odori_renderer *renderer, odori_camera camera,
                                const odori_model *model, const odori_transform *world);
ODORI_API void odori_draw_bodies(odori_renderer *renderer, odori_camera camera,
                                 const odori_model *model, const odori_transform *bodies);

// A canvas is an anti-aliased framebuffer, for a program that has none of its own.
typedef struct odori_canvas odori_canvas;

ODORI_API odori_canvas *odori_canvas_create(int32_t width, int32_t height, const odori_host *host,
                                            odori_error *error);
ODORI_API void odori_canvas_free(odori_canvas *canvas);

// Binds it, sets the viewport and clears it. The background's w is its alpha.
ODORI_API void odori_canvas_begin(odori_canvas *canvas, odori_vec4 background);

// Fills width * height pixels, laid out as in odori_pixels.
ODORI_API void odori_canvas_read(odori_canvas *canvas, uint8_t *rgba);

// Copies it to the bottom left of a framebuffer that is not multisampled, and leaves that one
// bound. A window's is 0.
ODORI_API void odori_canvas_show(odori_canvas *canvas, uint32_t framebuffer);

// A GL context that needs no display, through EGL. It is current on this thread until it is freed.
typedef struct odori_headless odori_headless;

typedef struct odori_headless_options {
    const odori_host *host;
    bool desktop_gl; // in place of OpenGL ES
} odori_headless_options;

// Loads the driver, which is most of what the first context costs. It is optional, and meant to run
// on another thread beside other work.
ODORI_API void odori_headless_warm_up(void);

// Without a driver, the status is ODORI_ERROR_UNSUPPORTED and the message says what to install.
ODORI_API odori_headless *odori_headless_create(const odori_headless_options *options,
                                                odori_error *error);
ODORI_API void odori_headless_free(odori_headless *headless);

ODORI_API bool odori_write_png(odori_pixels pixels, odori_sink sink, const odori_host *host,
                               odori_error *error);

// Writes a square PNG of the head and shoulders at rest, or of all of a model that has no head.
// It makes a headless context of its own, and fails as that does where there is no GL.
ODORI_API bool odori_write_thumbnail(const odori_assets *assets, int32_t side, odori_sink sink,
                                     const odori_host *host, odori_error *error);

#endif
