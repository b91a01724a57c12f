#include "ui/user/gamepad.h"

#include <math.h>

static const double dead_zone = 0.18, repeat_delay = 0.4, repeat_interval = 0.08;

enum { PRESS_THRESHOLD = SDL_JOYSTICK_AXIS_MAX / 2, RELEASE_THRESHOLD = SDL_JOYSTICK_AXIS_MAX / 4 };

static int set_button(gamepad *gamepad, int button, bool down) {
    if (gamepad->buttons[button] == down)
        return -1;
    gamepad->buttons[button] = down;
    return button;
}

// Triggers have hysteresis, so that jitter near the threshold does not repeat a press.
static int set_axis(gamepad *gamepad, int axis, Sint16 value) {
    gamepad->axes[axis] = value;
    if (axis < SDL_CONTROLLER_AXIS_TRIGGERLEFT)
        return -1;
    int button = PAD_LEFT_TRIGGER + axis - SDL_CONTROLLER_AXIS_TRIGGERLEFT;
    return set_button(gamepad, button,
                      value > (gamepad->buttons[button] ? RELEASE_THRESHOLD : PRESS_THRESHOLD));
}

int gamepad_handle_event(gamepad *gamepad, const SDL_Event *event) {
    switch (event->type) {
    case SDL_CONTROLLERDEVICEADDED:
        SDL_GameControllerOpen(event->cdevice.which);
        return -1;
    case SDL_CONTROLLERDEVICEREMOVED: // SDL has already released its buttons
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
        return -1;
    case SDL_CONTROLLERAXISMOTION:
        return set_axis(gamepad, event->caxis.axis, event->caxis.value);
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (event->cbutton.button >= SDL_CONTROLLER_BUTTON_MAX) // from a newer SDL runtime
            return -1;
        return set_button(gamepad, event->cbutton.button, event->cbutton.state);
    default:
        return -1;
    }
}

double gamepad_get_axis(const gamepad *gamepad, SDL_GameControllerAxis axis) {
    double deflection = (double)gamepad->axes[axis] / SDL_JOYSTICK_AXIS_MAX;
    return copysign(pow(fmax(fabs(deflection) - dead_zone, 0) / (1 - dead_zone), 1.5), deflection);
}

static int get_navigation_direction(const gamepad *gamepad, SDL_GameControllerAxis axis,
                                    int negative, int positive) {
    return (gamepad->buttons[positive] || gamepad->axes[axis] > PRESS_THRESHOLD) -
           (gamepad->buttons[negative] || gamepad->axes[axis] < -PRESS_THRESHOLD);
}

bool gamepad_update_navigation(gamepad *gamepad, double seconds) {
    int down =
        get_navigation_direction(gamepad, SDL_CONTROLLER_AXIS_LEFTY, SDL_CONTROLLER_BUTTON_DPAD_UP,
                                 SDL_CONTROLLER_BUTTON_DPAD_DOWN);
    int right = down ? 0
                     : get_navigation_direction(gamepad, SDL_CONTROLLER_AXIS_LEFTX,
                                                SDL_CONTROLLER_BUTTON_DPAD_LEFT,
                                                SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    bool changed = right != gamepad->menu_right || down != gamepad->menu_down;
    gamepad->menu_right = right;
    gamepad->menu_down = down;
    if (!changed && (gamepad->repeat_timer -= fmin(seconds, repeat_interval)) > 0)
        return false;
    gamepad->repeat_timer = changed ? repeat_delay : repeat_interval;
    return right || down;
}
