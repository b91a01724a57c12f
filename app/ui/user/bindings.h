// The mapping from keys and buttons to actions.
#pragma once

#include "client/action.h"

#include <SDL.h>
#include <stdbool.h>

typedef enum trigger_kind {
    TRIGGER_NONE,
    TRIGGER_KEY,      // a scancode: the physical key, in any keyboard layout
    TRIGGER_SHORTCUT, // Ctrl with a keycode: the character, in the current layout
    TRIGGER_MOUSE,
    TRIGGER_PAD,
} trigger_kind;

// The two analogue triggers are treated as buttons.
enum { PAD_LEFT_TRIGGER = SDL_CONTROLLER_BUTTON_MAX, PAD_RIGHT_TRIGGER };

typedef struct trigger {
    trigger_kind kind;
    int code;
} trigger;

typedef enum device { DEVICE_KEYS, DEVICE_PAD, DEVICE_COUNT } device;

typedef struct bindings {
    trigger triggers[DEVICE_COUNT][ACTION_COUNT];
} bindings;

typedef struct action_info {
    const char *name, *title;
    const char *default_triggers[DEVICE_COUNT];
} action_info;

const action_info *action_get_info(action action);

bindings bindings_get_defaults(void);

// Returns the action bound to `query`, or ACTION_COUNT.
action bindings_find_action(const bindings *bindings, trigger query);

// If another action is bound to `trigger`, it gets the previous trigger of `assigned`.
void bindings_assign_trigger(bindings *bindings, device device, action assigned, trigger trigger);

// Returns the trigger for Ctrl with `key`. A non-Latin layout uses the US layout's letter.
trigger trigger_from_shortcut(SDL_Keysym key);

typedef struct trigger_text {
    char text[48];
} trigger_text;

// The settings file's format: "W", "Ctrl+Z", "Left click", "leftshoulder", or "" for unbound.
trigger_text trigger_get_name(trigger trigger);
bool trigger_parse(const char *name, device device, trigger *trigger);

// Returns the display label of `trigger` in the current keyboard layout.
trigger_text trigger_get_label(trigger trigger);
