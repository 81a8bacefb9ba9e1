#include "view_window.h"

#include "inputs.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef __APPLE__
#define SDL_LIBRARY "libSDL2-2.0.0.dylib"
#else
#define SDL_LIBRARY "libSDL2-2.0.so.0"
#endif

static bool load_sdl(Window *window) {
    void *library = dlopen(SDL_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool complete = library != NULL;
#define LOAD(name)                                                                                 \
    window->sdl.name =                                                                             \
        complete ? (__typeof__(window->sdl.name))dlsym(library, "SDL_" #name) : NULL;              \
    complete = window->sdl.name != NULL;
    FOR_SDL_FUNCTIONS(LOAD)
    return complete;
}

// Drivers give their newest version that is compatible with the one asked for.
static bool try_profile(Window *window, int width, int height, SDL_GLprofile profile, int minor) {
    window->sdl.GL_ResetAttributes();
    window->sdl.GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, (int)profile);
    window->sdl.GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    window->sdl.GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    window->sdl.GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    window->sdl.GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); // the canvas has it
    window->handle = window->sdl.CreateWindow(
        "odori", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    window->context = window->handle ? window->sdl.GL_CreateContext(window->handle) : NULL;
    if (window->handle && !window->context) {
        window->sdl.DestroyWindow(window->handle);
        window->handle = NULL;
    }
    return window->context != NULL;
}

// Without a display SDL settles for a driver whose windows nobody can see.
static bool has_display(const Window *window) {
    const char *driver = window->sdl.GetCurrentVideoDriver();
    return getenv("SDL_VIDEODRIVER") ||
           (strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0);
}

bool open_window(Window *window, int width, int height, odori_error *error) {
    *window = (Window){0};
    window->has_sdl = load_sdl(window);
    if (!window->has_sdl) {
        return set_error(error, ODORI_ERROR_UNSUPPORTED,
                         "a window needs SDL2. Install it; on Debian or Ubuntu: apt install "
                         "libsdl2-2.0-0");
    }
    window->sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    window->sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    window->sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (window->sdl.Init(SDL_INIT_VIDEO) != 0 || !has_display(window)) {
        return set_error(error, ODORI_ERROR_UNSUPPORTED,
                         "there is no display to open a window on; 'odori render' needs none");
    }
    if (!try_profile(window, width, height, SDL_GL_CONTEXT_PROFILE_CORE, 3) &&
        !try_profile(window, width, height, SDL_GL_CONTEXT_PROFILE_ES, 0)) {
        return set_error(error, ODORI_ERROR_UNSUPPORTED,
                         "cannot open a window with OpenGL 3.3 or OpenGL ES 3.0 (%.300s). Install "
                         "a driver; on Debian or Ubuntu: apt install libgl1 libgl1-mesa-dri",
                         window->sdl.GetError());
    }
    window->sdl.GL_SetSwapInterval(1);
    return true;
}

void close_window(Window *window) {
    if (window->context) {
        window->sdl.GL_DeleteContext(window->context);
        window->sdl.DestroyWindow(window->handle);
    }
    if (window->has_sdl) {
        window->sdl.Quit();
    }
}
