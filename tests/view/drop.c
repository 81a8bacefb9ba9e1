// Drops files on an X11 window as a file manager does, by the XDND protocol.
// Usage: drop WINDOW_ID ABSOLUTE_PATH...
#include <X11/Xlib.h>

#include <stdio.h>
#include <stdlib.h>

enum { XDND_VERSION = 5 };

static Atom atom(Display *display, const char *name) {
    return XInternAtom(display, name, False);
}

static void send_message(Display *display, Window target, const char *type, Window source,
                         long second, long third) {
    XEvent event = {.xclient = {ClientMessage, .window = target, atom(display, type), 32,
                                .data.l = {(long)source, second, third}}};
    XSendEvent(display, target, False, NoEventMask, &event);
}

static void give_paths(Display *display, const XSelectionRequestEvent *request, char **paths) {
    for (int mode = PropModeReplace; *paths; paths++, mode = PropModeAppend) {
        char line[4096];
        int length = snprintf(line, sizeof line, "file://%.4000s\r\n", *paths);
        XChangeProperty(display, request->requestor, request->property, request->target, 8, mode,
                        (unsigned char *)line, length);
    }
    XEvent reply = {.xselection = {SelectionNotify, .requestor = request->requestor,
                                   request->selection, request->target, request->property,
                                   request->time}};
    XSendEvent(display, request->requestor, False, NoEventMask, &reply);
}

int main(int argc, char **argv) {
    Display *display = argc > 2 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        return 1;
    }
    Window target = strtoul(argv[1], NULL, 0);
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, atom(display, "XdndSelection"), source, CurrentTime);
    send_message(display, target, "XdndEnter", source, (long)XDND_VERSION << 24,
                 (long)atom(display, "text/uri-list"));
    send_message(display, target, "XdndDrop", source, 0, CurrentTime);
    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest) {
            give_paths(display, &event.xselectionrequest, argv + 2);
        }
    } while (event.type != ClientMessage); // XdndFinished
    return XCloseDisplay(display);
}
