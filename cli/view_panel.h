// The timeline and the words that odori view puts over the picture.
#ifndef ODORI_CLI_VIEW_PANEL_H
#define ODORI_CLI_VIEW_PANEL_H

#include "view_controls.h"

// Draws into the bound framebuffer, which has `scale` pixels to a point. `notice` may be empty.
void draw_panel(const Controls *controls, float scale, const char *notice, bool is_error);

// Such as "paused  frame 12 / 300".
void describe_playback(const Controls *controls, char *text, size_t size);

#endif
