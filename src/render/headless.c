// A context without a display, on EGL's surfaceless platform.
#include "base/arena.h"

#include <odori/render.h>

#define EGL_NO_X11
#include <epoxy/egl.h>

#include <dlfcn.h>

typedef struct Current {
    EGLDisplay display;
    EGLSurface draw, read;
    EGLContext context;
    EGLenum api;
} Current;

struct odori_headless {
    EGLDisplay display; // all of the process shares it, so it is never terminated
    EGLContext context;
    Current before;
};

static bool can_load(const char *library) {
    return dlopen(library, RTLD_LAZY | RTLD_LOCAL) != NULL;
}

// libepoxy aborts when a library or an extension is missing, so each is looked for first. These
// return what went wrong, or NULL.
static const char *start_driver(EGLDisplay *display, bool desktop) {
    if (!epoxy_has_egl()) {
        return "libEGL is missing";
    }
    if (desktop ? !can_load("libOpenGL.so.0") && !can_load("libGL.so.1")
                : !can_load("libGLESv2.so.2")) {
        return desktop ? "libOpenGL is missing" : "libGLESv2 is missing";
    }
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base") ||
        !epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        return "no EGL driver can draw without a display";
    }
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)eglGetProcAddress("eglGetPlatformDisplayEXT");
    *display = get_display(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    return eglInitialize(*display, NULL, NULL) ? NULL : "the EGL driver did not start";
}

static const char *make_current(odori_headless *headless, bool desktop) {
    const char *trouble = start_driver(&headless->display, desktop);
    if (trouble) {
        return trouble;
    }
    headless->before =
        (Current){eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW),
                  eglGetCurrentSurface(EGL_READ), eglGetCurrentContext(), eglQueryAPI()};
    // Drivers give their newest version that is compatible with these.
    static const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                  EGL_NONE};
    eglBindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    headless->context =
        eglCreateContext(headless->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, desktop ? core : es);
    bool is_current = headless->context && eglMakeCurrent(headless->display, EGL_NO_SURFACE,
                                                          EGL_NO_SURFACE, headless->context);
    return is_current ? NULL : "the driver has neither OpenGL ES 3.0 nor OpenGL 3.3";
}

void odori_headless_warm_up(void) {
    EGLDisplay display;
    start_driver(&display, false);
}

odori_headless *odori_headless_create(const odori_headless_options *given, odori_error *error) {
    odori_headless_options options = OPTIONS_OR_DEFAULT(odori_headless_options, given);
    Job job;
    odori_job_begin(&job, options.host, NULL);
    odori_headless *headless = odori_object_new(&job, sizeof *headless);
    const char *trouble = headless ? make_current(headless, options.desktop_gl) : NULL;
    if (trouble) {
        odori_fail(&job, ODORI_ERROR_UNSUPPORTED,
                   "there is no GL to draw with: %s. Install Mesa, which needs no graphics card; "
                   "on Debian or Ubuntu: apt install libegl1 libgles2 libegl-mesa0 libgl1-mesa-dri",
                   trouble);
    }
    if (!odori_job_end(&job, error)) {
        odori_headless_free(headless);
        return NULL;
    }
    return headless;
}

void odori_headless_free(odori_headless *headless) {
    if (headless && headless->context) {
        const Current *before = &headless->before;
        eglMakeCurrent(headless->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(headless->display, headless->context);
        eglBindAPI(before->api);
        if (before->context) {
            eglMakeCurrent(before->display, before->draw, before->read, before->context);
        }
    }
    odori_object_free(headless);
}
