// Widgets that act on the client, which several menus share.
#pragma once

#include "net/role.h"
#include "ui/context.h"

// Draws a button that taps `action` and returns to SCREEN_PLAY.
void draw_action_button(ui_context *ui, rect area, action action, const char *label);

// Draws a switch in the state `enabled`. Toggling it sends a command of `type` with the new state.
void draw_command_switch(ui_context *ui, rect area, const char *label, command_type type,
                         bool enabled);

// Returns true if it changed `selected`.
bool draw_role_options(widgets *widgets, rect area, role *selected);

typedef struct hour_text {
    char text[16];
} hour_text;

hour_text format_hour(double hour); // as "17:45"

// Returns true if it changed `hour`.
bool draw_hour_slider(widgets *widgets, rect area, double *hour);
