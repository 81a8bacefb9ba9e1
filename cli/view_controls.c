#include "view_controls.h"

#include "view_window.h"

#include <math.h>

#define RADIANS_PER_POINT 0.008f
#define ZOOM_PER_NOTCH 0.88f
#define MOST_NOTCHES 40.0f

static void go_to(Controls *controls, double frame) {
    controls->frame = fmin(fmax(frame, 0), controls->last_frame);
}

static void step(Controls *controls, double frames) {
    controls->playing = false;
    go_to(controls, round(controls->frame) + frames);
}

static void press_key(Controls *controls, const SDL_KeyboardEvent *event) {
    SDL_Keycode key = event->keysym.sym;
    double stride = event->keysym.mod & KMOD_SHIFT ? ODORI_FRAMES_PER_SECOND : 1;
    if (key == SDLK_LEFT || key == SDLK_RIGHT) {
        step(controls, key == SDLK_LEFT ? -stride : stride);
    } else if (key == SDLK_HOME) {
        go_to(controls, 0);
    } else if (key == SDLK_END) {
        step(controls, controls->last_frame);
    } else if (key == SDLK_r) {
        controls->orbit = (Orbit){0};
    } else if (!event->repeat) {
        controls->playing ^= key == SDLK_SPACE;
        controls->follows ^= key == SDLK_c;
        controls->shows_bones ^= key == SDLK_b;
        controls->shows_bodies ^= key == SDLK_p;
        controls->shows_grid ^= key == SDLK_g;
        controls->shows_help ^= key == SDLK_h || key == SDLK_F1;
        controls->wants_unloading |= key == SDLK_DELETE;
        controls->wants_quitting |= key == SDLK_ESCAPE || key == SDLK_q;
    }
}

static void scrub(Controls *controls, int x) {
    double length = fmax(controls->width - 2 * TIMELINE_MARGIN, 1);
    go_to(controls, round((x - TIMELINE_MARGIN) / length * controls->last_frame));
}

// What lies at the target's distance stays under the pointer, if the camera does not roll.
static void pan(Controls *controls, float right, float up) {
    const odori_camera *camera = &controls->camera;
    float units = 2 * fmaxf(fabsf(camera->distance), 1) * tanf(camera->fov * (float)M_PI / 360) /
                  fmaxf((float)controls->height, 1);
    float ahead = -up * sinf(camera->angles.x);
    odori_vec3 *moved = &controls->orbit.pan;
    moved->x += units * (right * cosf(camera->angles.y) - ahead * sinf(camera->angles.y));
    moved->y += units * up * cosf(camera->angles.x);
    moved->z += units * (right * sinf(camera->angles.y) + ahead * cosf(camera->angles.y));
}

static void drag(Controls *controls, const SDL_MouseMotionEvent *motion) {
    Orbit *orbit = &controls->orbit;
    if (controls->scrubbing) {
        scrub(controls, motion->x);
    } else if (motion->state & SDL_BUTTON_LMASK) {
        float pitch = orbit->pitch - RADIANS_PER_POINT * (float)motion->yrel;
        orbit->pitch = fminf(fmaxf(pitch, -(float)M_PI_2), (float)M_PI_2);
        orbit->yaw -= RADIANS_PER_POINT * (float)motion->xrel;
    } else {
        pan(controls, (float)-motion->xrel, (float)motion->yrel);
    }
}

bool handle_event(Controls *controls, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        controls->wants_quitting = true;
    } else if (event->type == SDL_KEYDOWN) {
        press_key(controls, &event->key);
    } else if (event->type == SDL_MOUSEBUTTONDOWN && event->button.button == SDL_BUTTON_LEFT &&
               event->button.y >= controls->height - TIMELINE_HEIGHT) {
        controls->scrubbing = true;
        scrub(controls, event->button.x);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        controls->scrubbing = false;
    } else if (event->type == SDL_MOUSEMOTION && event->motion.state) {
        drag(controls, &event->motion);
    } else if (event->type == SDL_MOUSEWHEEL) {
        float zoom = controls->orbit.zoom + (float)event->wheel.y;
        controls->orbit.zoom = fminf(fmaxf(zoom, -MOST_NOTCHES), MOST_NOTCHES);
    } else {
        return event->type == SDL_WINDOWEVENT;
    }
    return true;
}

odori_camera orbited(odori_camera camera, const Orbit *orbit) {
    camera.angles.x += orbit->pitch;
    camera.angles.y += orbit->yaw;
    camera.distance *= powf(ZOOM_PER_NOTCH, orbit->zoom);
    camera.target.x += orbit->pan.x;
    camera.target.y += orbit->pan.y;
    camera.target.z += orbit->pan.z;
    return camera;
}
