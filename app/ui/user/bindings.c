#include "ui/user/bindings.h"

static const action_info actions[ACTION_COUNT] = {
    [ACTION_FORWARD] = {"forward", "Forward", {"W", ""}},
    [ACTION_BACK] = {"back", "Back", {"S", ""}},
    [ACTION_LEFT] = {"left", "Left", {"A", ""}},
    [ACTION_RIGHT] = {"right", "Right", {"D", ""}},
    [ACTION_JUMP] = {"jump", "Jump, or rise", {"Space", "a"}},
    [ACTION_SPRINT] = {"sprint", "Sprint", {"Left Shift", "leftstick"}},
    [ACTION_CROUCH] = {"crouch", "Crouch, or sink", {"C", "b"}},
    [ACTION_FLY] = {"fly", "Fly", {"F", "x"}},
    [ACTION_BREAK] = {"break", "Break or dig", {"Left click", "righttrigger"}},
    [ACTION_PLACE] = {"place", "Place or add", {"Right click", "lefttrigger"}},
    [ACTION_PICK] = {"pick", "Pick what is in view", {"Middle click", "rightstick"}},
    [ACTION_PREVIOUS] = {"previous", "Previous block", {"Q", "leftshoulder"}},
    [ACTION_NEXT] = {"next", "Next block", {"E", "rightshoulder"}},
    [ACTION_SWITCH_MODE] = {"switch_mode", "Build or sculpt", {"Tab", "y"}},
    [ACTION_SELECT_MODE] = {"select_mode", "Select a box", {"V", ""}},
    [ACTION_CREATIVE] = {"creative", "Creative mode", {"G", ""}},
    [ACTION_UNDO] = {"undo", "Undo", {"Ctrl+Z", "dpleft"}},
    [ACTION_REDO] = {"redo", "Redo", {"Ctrl+Y", "dpright"}},
    [ACTION_SMALLER] = {"smaller", "Smaller brush or box", {"-", "dpdown"}},
    [ACTION_LARGER] = {"larger", "Larger brush or box", {"=", "dpup"}},
    [ACTION_WEAKER] = {"weaker", "Weaker brush", {"[", ""}},
    [ACTION_STRONGER] = {"stronger", "Stronger brush", {"]", ""}},
    [ACTION_ROTATE] = {"turn", "Brush shape, or turn a paste", {"R", ""}},
    [ACTION_MIRROR] = {"mirror", "Mirror", {"M", ""}},
    [ACTION_ON_BLOCKS] = {"on_blocks", "Brush on ground or blocks", {"B", ""}},
    [ACTION_COPY] = {"copy", "Copy", {"Ctrl+C", ""}},
    [ACTION_CUT] = {"cut", "Cut", {"Ctrl+X", ""}},
    [ACTION_PASTE] = {"paste", "Paste", {"Ctrl+V", ""}},
    [ACTION_CONFIRM] = {"confirm", "Finish a path", {"Return", ""}},
    [ACTION_CANCEL] = {"cancel", "Cancel, or leave the tool", {"X", ""}},
    [ACTION_PIN] = {"pin", "Hold to pin to a number key", {"Left Ctrl", ""}},
    [ACTION_ORBIT] = {"orbit", "Orbit camera", {"O", ""}},
    [ACTION_TELEPORT] = {"teleport", "Teleport to the crosshair", {"P", ""}},
    [ACTION_GO_HOME] = {"go_home", "Go home", {"H", ""}},
    [ACTION_SET_HOME] = {"set_home", "Make this home", {"Ctrl+H", ""}},
    [ACTION_LIGHT] = {"light", "Hand light", {"L", ""}},
    [ACTION_DROP] = {"drop", "Drop the selected item", {"J", ""}},
    [ACTION_PAUSE] = {"pause", "Pause", {"Escape", "start"}},
    [ACTION_PALETTE] = {"palette", "Blocks and tools", {"I", "back"}},
    [ACTION_OPTIONS] = {"options", "Tool options", {"Z", ""}},
    [ACTION_HISTORY] = {"history", "History", {"U", ""}},
    [ACTION_CONSOLE] = {"console", "Lua console", {"T", ""}},
    [ACTION_CHAT] = {"chat", "Chat", {"Y", ""}},
    [ACTION_PLAYERS] = {"players", "Players", {"F5", ""}},
    [ACTION_EXPORT] = {"export", "Export", {"Ctrl+E", ""}},
    [ACTION_BLUEPRINTS] = {"blueprints", "Blueprints", {"Ctrl+B", ""}},
    [ACTION_SAVE_BLUEPRINT] = {"save_blueprint", "Save a blueprint", {"Ctrl+S", ""}},
    [ACTION_MAP] = {"map", "Map", {"N", ""}},
    [ACTION_PHOTO] = {"photo", "Photo mode", {"F4", ""}},
    [ACTION_HELP] = {"help", "Help", {"F1", ""}},
    [ACTION_SCREENSHOT] = {"screenshot", "Screenshot", {"F2", ""}},
    [ACTION_DEBUG] = {"debug", "Debug overlay", {"F3", ""}},
    [ACTION_FULL_SCREEN] = {"full_screen", "Full screen", {"F11", ""}},
    [ACTION_SLOT] = {"slot_1", "Block or tool 1", {"1", ""}},
    {"slot_2", "Block or tool 2", {"2", ""}},
    {"slot_3", "Block or tool 3", {"3", ""}},
    {"slot_4", "Block or tool 4", {"4", ""}},
    {"slot_5", "Block or tool 5", {"5", ""}},
    {"slot_6", "Block or tool 6", {"6", ""}},
    {"slot_7", "Block or tool 7", {"7", ""}},
    {"slot_8", "Block or tool 8", {"8", ""}},
    {"slot_9", "Block or tool 9", {"9", ""}},
    {"slot_10", "Block or tool 10", {"0", ""}},
};

static const char shortcut_prefix[] = "Ctrl+", number_prefix[] = "Code ";

static const char *const mouse_buttons[] = {[SDL_BUTTON_LEFT] = "Left click",
                                            [SDL_BUTTON_MIDDLE] = "Middle click",
                                            [SDL_BUTTON_RIGHT] = "Right click",
                                            [SDL_BUTTON_X1] = "Mouse back",
                                            [SDL_BUTTON_X2] = "Mouse forward"};

static const char *const pad_labels[PAD_RIGHT_TRIGGER + 1] = {
    "A",  "B",  "X",  "Y", "Back", "Guide", "Start", "L3",
    "R3", "LB", "RB", "↑", "↓",    "←",     "→",     [PAD_LEFT_TRIGGER] = "LT",
    "RT"};

const action_info *action_get_info(action action) { return &actions[action]; }

bindings bindings_get_defaults(void) {
    bindings defaults;
    for (device device = 0; device < DEVICE_COUNT; device++)
        for (action action = 0; action < ACTION_COUNT; action++)
            trigger_parse(actions[action].default_triggers[device], device,
                          &defaults.triggers[device][action]);
    return defaults;
}

action bindings_find_action(const bindings *bindings, trigger query) {
    const trigger *triggers = bindings->triggers[query.kind == TRIGGER_PAD];
    action found = query.kind == TRIGGER_NONE ? ACTION_COUNT : 0;
    while (found < ACTION_COUNT &&
           (triggers[found].kind != query.kind || triggers[found].code != query.code))
        found++;
    return found;
}

void bindings_assign_trigger(bindings *bindings, device device, action assigned, trigger trigger) {
    action previous_action = bindings_find_action(bindings, trigger);
    if (previous_action < ACTION_COUNT)
        bindings->triggers[device][previous_action] = bindings->triggers[device][assigned];
    bindings->triggers[device][assigned] = trigger;
}

trigger trigger_from_shortcut(SDL_Keysym key) {
    bool is_non_latin =
        key.sym > SDLK_DELETE && key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z;
    return (trigger){TRIGGER_SHORTCUT,
                     is_non_latin ? SDLK_a + (int)key.scancode - SDL_SCANCODE_A : key.sym};
}

static trigger_text concatenate_text(const char *prefix, const char *name) {
    trigger_text text;
    SDL_snprintf(text.text, sizeof text.text, "%s%s", prefix, name ? name : "");
    return text;
}

static int parse_key_code(trigger_kind kind, const char *name) {
    if (SDL_strncasecmp(name, number_prefix, sizeof number_prefix - 1) == 0)
        return SDL_atoi(name + sizeof number_prefix - 1);
    return kind == TRIGGER_KEY ? (int)SDL_GetScancodeFromName(name) : SDL_GetKeyFromName(name);
}

// A key whose name is empty or ambiguous is formatted by its code.
static trigger_text format_key_name(trigger key, const char *prefix, const char *name) {
    if (parse_key_code(key.kind, name) == key.code)
        return concatenate_text(prefix, name);
    trigger_text text;
    SDL_snprintf(text.text, sizeof text.text, "%s%s%d", prefix, number_prefix, key.code);
    return text;
}

trigger_text trigger_get_name(trigger trigger) {
    int code = trigger.code;
    switch (trigger.kind) {
    case TRIGGER_KEY:
        return format_key_name(trigger, "", SDL_GetScancodeName((SDL_Scancode)code));
    case TRIGGER_SHORTCUT:
        return format_key_name(trigger, shortcut_prefix, SDL_GetKeyName(code));
    case TRIGGER_MOUSE:
        return concatenate_text("", code <= SDL_BUTTON_X2 ? mouse_buttons[code] : nullptr);
    case TRIGGER_PAD:
        if (code >= PAD_LEFT_TRIGGER)
            return concatenate_text(code == PAD_LEFT_TRIGGER ? "left" : "right", "trigger");
        return concatenate_text("", SDL_GameControllerGetStringForButton(code));
    default:
        return concatenate_text("", nullptr);
    }
}

static bool find_button(const char *name, trigger_kind kind, int last, trigger *found) {
    for (*found = (trigger){kind, 0}; found->code <= last; found->code++)
        if (SDL_strcasecmp(trigger_get_name(*found).text, name) == 0)
            return true;
    return false;
}

bool trigger_parse(const char *name, device device, trigger *out_trigger) {
    *out_trigger = (trigger){0};
    if (!*name)
        return true;
    if (device == DEVICE_PAD)
        return find_button(name, TRIGGER_PAD, PAD_RIGHT_TRIGGER, out_trigger);
    if (find_button(name, TRIGGER_MOUSE, SDL_BUTTON_X2, out_trigger))
        return true;
    size_t prefix = sizeof shortcut_prefix - 1;
    bool is_shortcut = SDL_strncasecmp(name, shortcut_prefix, prefix) == 0;
    out_trigger->kind = is_shortcut ? TRIGGER_SHORTCUT : TRIGGER_KEY;
    out_trigger->code = parse_key_code(out_trigger->kind, is_shortcut ? name + prefix : name);
    return out_trigger->code > 0 && (is_shortcut || out_trigger->code < SDL_NUM_SCANCODES);
}

trigger_text trigger_get_label(trigger trigger) {
    if (trigger.kind == TRIGGER_PAD && pad_labels[trigger.code])
        return concatenate_text("", pad_labels[trigger.code]);
    if (trigger.kind != TRIGGER_KEY)
        return trigger_get_name(trigger);
    if (trigger.code == SDL_SCANCODE_LCTRL || trigger.code == SDL_SCANCODE_RETURN)
        return concatenate_text("", trigger.code == SDL_SCANCODE_LCTRL ? "Ctrl" : "Enter");
    if (trigger.code == SDL_SCANCODE_LSHIFT || trigger.code == SDL_SCANCODE_ESCAPE)
        return concatenate_text("", trigger.code == SDL_SCANCODE_ESCAPE ? "Esc" : "Shift");
    const char *key_name = SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)trigger.code));
    return *key_name ? concatenate_text("", key_name) : trigger_get_name(trigger);
}
