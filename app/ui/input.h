// Routes SDL events to the client as actions, or to the open menu.
#pragma once

#include "ui/hud/hud.h"
#include "ui/menus/menus.h"
#include "ui/user/gamepad.h"

typedef struct input {
    ui_context *ui;
    hud *hud;
    menus *menus;

    gamepad gamepad;
    float wheel;     // accumulates fractional scrolling from a touchpad
    bool skips_text; // the previous event was a key press that opened a menu
} input;

// `input` must not move between these two.
void input_add_event_watch(input *input);
void input_remove_event_watch(input *input);

// Handles all queued events. Returns false if there were none.
bool input_poll_events(input *input);

// Applies continuous input for `seconds`: stick deflection, and auto-repeat in menus.
void input_advance(input *input, double seconds);
bool input_is_repeating(const input *input);
