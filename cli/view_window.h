// A window with a GL context. SDL is loaded only here, so that other commands start without it.
#ifndef ODORI_CLI_VIEW_WINDOW_H
#define ODORI_CLI_VIEW_WINDOW_H

#include <odori/base.h>

#define SDL_MAIN_HANDLED
#include <SDL.h>

// clang-format off
#define FOR_SDL_FUNCTIONS(DO)                                                                      \
    DO(Init) DO(Quit) DO(GetError) DO(SetHint) DO(free) DO(GetCurrentVideoDriver)                  \
    DO(CreateWindow) DO(DestroyWindow) DO(SetWindowTitle) DO(GetWindowSize)                        \
    DO(GL_ResetAttributes) DO(GL_SetAttribute) DO(GL_CreateContext) DO(GL_DeleteContext)           \
    DO(GL_GetDrawableSize) DO(GL_SetSwapInterval) DO(GL_SwapWindow)                                \
    DO(PollEvent) DO(WaitEventTimeout)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name
#define SDL_MEMBER(name) __typeof__(SDL_##name) *name;

typedef struct Window {
    struct {
        FOR_SDL_FUNCTIONS(SDL_MEMBER)
    } sdl;
    bool has_sdl;
    SDL_Window *handle;
    SDL_GLContext context;
} Window;

// It must be closed either way.
bool open_window(Window *window, int width, int height, odori_error *error);
void close_window(Window *window);

#endif
