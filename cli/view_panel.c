// All of it is plain rectangles, the letters too, so clearing through a scissor draws it.
#include "view_panel.h"

#include <epoxy/gl.h>
#include <stb_easy_font.h>

#include <stdio.h>
#include <string.h>

#define STROKE 2.0f                  // points
#define LETTER_WIDTH (5.5f * STROKE) // all get the same room, so that columns line up
#define LINE_HEIGHT (11 * STROKE)

enum { DARK = 0x23262E, TRACK = 0x565B69, ACCENT = 0x39C5BB, WHITE = 0xF2F2F2, RED = 0xB3261E };

typedef struct Panel {
    float width, height, scale;
} Panel;

// From the top left, in points.
static void fill(const Panel *panel, float x, float y, float width, float height, uint32_t rgb) {
    glScissor((GLint)(x * panel->scale), (GLint)((panel->height - y - height) * panel->scale),
              (GLsizei)ceilf(width * panel->scale), (GLsizei)ceilf(height * panel->scale));
    glClearColor((float)(rgb >> 16) / 255, (float)(rgb >> 8 & 255) / 255, (float)(rgb & 255) / 255,
                 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void draw_letter(const Panel *panel, float x, float y, char letter) {
    struct {
        float x, y, unused[2];
    } quads[32][4];
    char text[] = {letter, '\0'};
    float indent = floorf((LETTER_WIDTH - STROKE * (float)stb_easy_font_width(text)) / 2);
    int count = stb_easy_font_print(0, 0, text, NULL, quads, sizeof quads);
    for (int i = 0; i < count; i++) {
        fill(panel, x + indent + STROKE * quads[i][0].x, y + STROKE * quads[i][0].y,
             STROKE * (quads[i][2].x - quads[i][0].x), STROKE * (quads[i][2].y - quads[i][0].y),
             WHITE);
    }
}

// The font is ASCII; the title bar and the terminal have the whole text. Returns where the text
// ends, and draws only if `inks`.
static float write_text(const Panel *panel, float y, const char *text, bool inks) {
    float x = TIMELINE_MARGIN;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        float word = LETTER_WIDTH * (float)strcspn((const char *)at + 1, " \n");
        float room = panel->width - TIMELINE_MARGIN - x - LETTER_WIDTH;
        bool breaks_here = *at == '\n' || (*at == ' ' && word > room);
        if (breaks_here || room < 0) {
            x = TIMELINE_MARGIN;
            y += LINE_HEIGHT;
        }
        if (!breaks_here && (*at & 0xC0) != 0x80) {
            if (inks) {
                draw_letter(panel, x, y, (char)(*at >= ' ' && *at <= '~' ? *at : '?'));
            }
            x += LETTER_WIDTH;
        }
    }
    return y + LINE_HEIGHT;
}

void describe_playback(const Controls *controls, char *text, size_t size) {
    snprintf(text, size, "%s  frame %.0f / %.0f", controls->playing ? "playing" : "paused",
             floor(controls->frame), controls->last_frame);
}

static void draw_timeline(const Panel *panel, const Controls *controls) {
    float top = panel->height - TIMELINE_HEIGHT;
    float length = fmaxf(panel->width - 2 * TIMELINE_MARGIN, 0);
    float played = length * (float)(controls->frame / fmax(controls->last_frame, 1));
    fill(panel, 0, top, panel->width, TIMELINE_HEIGHT, DARK);
    fill(panel, TIMELINE_MARGIN, top + 8, length, 4, TRACK);
    fill(panel, TIMELINE_MARGIN, top + 8, played, 4, ACCENT);
    fill(panel, TIMELINE_MARGIN + played - 3, top + 3, 6, 14, WHITE);
    char playback[64];
    describe_playback(controls, playback, sizeof playback);
    char line[96];
    snprintf(line, sizeof line, "%-32sH: keys", playback);
    write_text(panel, top + 22, line, true);
}

void draw_panel(const Controls *controls, float scale, const char *notice, bool is_error) {
    Panel panel = {(float)controls->width, (float)controls->height, scale};
    glEnable(GL_SCISSOR_TEST);
    const char *text = controls->shows_help ? VIEW_CONTROLS : notice;
    if (text[0]) {
        fill(&panel, 0, 0, panel.width, write_text(&panel, TIMELINE_MARGIN, text, false) + 6,
             is_error && !controls->shows_help ? RED : DARK);
        write_text(&panel, TIMELINE_MARGIN, text, true);
    }
    draw_timeline(&panel, controls);
    glDisable(GL_SCISSOR_TEST);
}
