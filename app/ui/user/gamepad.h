// The merged state of all connected gamepads, with analogue triggers as buttons.
#pragma once

#include "ui/user/bindings.h"

typedef struct gamepad {
    Sint16 axes[SDL_CONTROLLER_AXIS_MAX];
    bool buttons[PAD_RIGHT_TRIGGER + 1];
    int menu_right, menu_down; // the held navigation direction
    double repeat_timer;
} gamepad;

// Accepts any `event`. Returns the button that it presses or releases, or -1.
int gamepad_handle_event(gamepad *gamepad, const SDL_Event *event);

// Returns `axis` from -1 to 1, after a dead zone and a response curve.
double gamepad_get_axis(const gamepad *gamepad, SDL_GameControllerAxis axis);

// Updates `menu_right` and `menu_down` from the D-pad and the left stick. Returns true if a
// navigation step is due.
bool gamepad_update_navigation(gamepad *gamepad, double seconds);
