// What the keys and the mouse change in odori view.
#ifndef ODORI_CLI_VIEW_CONTROLS_H
#define ODORI_CLI_VIEW_CONTROLS_H

#include <odori/scene.h>

#define VIEW_CONTROLS                                                                              \
    "  Space          play or pause\n"                                                             \
    "  Left, Right    step a frame; with Shift, a second\n"                                        \
    "  Home, End      go to the start or the end\n"                                                \
    "  Timeline       click or drag to scrub\n"                                                    \
    "  Drag           orbit; with the right or middle button, pan\n"                               \
    "  Wheel          zoom\n"                                                                      \
    "  R              reset the view\n"                                                            \
    "  C              the motion's camera, or follow the model\n"                                  \
    "  B, P, G        show bones, physics bodies, the grid\n"                                      \
    "  Delete         unload the motions\n"                                                        \
    "  H              show these keys\n"                                                           \
    "  Esc, Q         quit"

enum { TIMELINE_HEIGHT = 44, TIMELINE_MARGIN = 12 }; // in the window's points

// The user's changes to a camera. Zeroed, it makes none.
typedef struct Orbit {
    float yaw, pitch; // radians
    float zoom;       // in notches of the wheel
    odori_vec3 pan;
} Orbit;

typedef struct Controls {
    int width, height;   // of the window, in points
    odori_camera camera; // as last drawn
    double frame, last_frame;
    Orbit orbit;
    bool playing, scrubbing, follows;
    bool shows_bones, shows_bodies, shows_grid, shows_help;
    bool wants_unloading, wants_quitting;
} Controls;

union SDL_Event;

// Returns whether the picture may have changed.
bool handle_event(Controls *controls, const union SDL_Event *event);

odori_camera orbited(odori_camera camera, const Orbit *orbit);

#endif
