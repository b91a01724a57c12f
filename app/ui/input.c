#include "ui/input.h"

#include "sim/game_rules.h"
#include "ui/menus/drop_menu.h"
#include "ui/menus/photo_menu.h"
#include "ui/menus/save_failure.h"

static const double stick_radians_per_second = 2.8;

static client *get_active_client(const ui_context *ui) {
    return ui->screen == SCREEN_PLAY ? ui->session->client : nullptr;
}

static void send_to_menu(input *input, menu_input event) {
    ui_context *ui = input->ui;
    if (ui->screen == SCREEN_PLAY)
        return;
    // Navigation starts from the focused widget's rectangle, which a layout pass must compute
    // first.
    ui->painter.input_only = true;
    menus_run_pass(input->menus, ui, (menu_input){0});
    menus_run_pass(input->menus, ui, event);
    ui->painter.input_only = false;
}

static bool handle_window_action(input *input, action action) {
    ui_context *ui = input->ui;
    if (action == ACTION_SCREENSHOT)
        ui->screenshot_requested = true;
    else if (action == ACTION_FULL_SCREEN)
        ui_set_setting(ui, SETTING_FULL_SCREEN, ui_get_setting(ui, SETTING_FULL_SCREEN) == 0);
    else
        return false;
    return true;
}

static void handle_play_action(input *input, client *client, action action) {
    ui_context *ui = input->ui;
    if (client->photo.is_active) {
        if (!handle_window_action(input, action))
            photo_menu_handle_action(ui, action);
    } else if (action == ACTION_PAUSE)
        ui_show_screen(ui, SCREEN_PAUSE);
    else if (action == ACTION_PALETTE)
        palette_show(ui, &input->menus->palette);
    else if (action == ACTION_OPTIONS && sim_get_rules(client->sim)->tools)
        ui_show_screen(ui, SCREEN_OPTIONS);
    else if (action == ACTION_CONSOLE)
        ui_show_screen(ui, SCREEN_CONSOLE);
    else if (action == ACTION_PLAYERS && !ui->session->multiplayer)
        toast_show_message(&ui->toast, TOAST_NOTICE,
                           "You are alone: the pause menu invites friends");
    else if (action == ACTION_CHAT || action == ACTION_PLAYERS)
        ui_show_screen(ui, action == ACTION_CHAT ? SCREEN_CHAT : SCREEN_PLAYERS);
    else if (action == ACTION_HELP)
        input->hud->help = !input->hud->help;
    else if (action == ACTION_DEBUG)
        input->hud->debug = !input->hud->debug;
    else if (!handle_window_action(input, action)) {
        bool was_orbiting = client->camera.orbiting;
        client_press_action(client, action);
        if (client->camera.orbiting != was_orbiting)
            ui_update_input_mode(ui);
        sign_editor_poll_request(&input->menus->sign_editor, ui);
        menus_open_requested_screen(input->menus, ui);
    }
}

static void bind_captured_trigger(ui_context *ui, trigger trigger) {
    ui->capture.active = false;
    bool is_key = trigger.kind == TRIGGER_KEY;
    if (trigger.code == 0 && trigger.kind != TRIGGER_PAD) // SDL_SCANCODE_UNKNOWN
        return;
    if (is_key && trigger.code == SDL_SCANCODE_BACKSPACE)
        trigger = (struct trigger){0};
    else if ((is_key && trigger.code == SDL_SCANCODE_ESCAPE) ||
             (trigger.kind == TRIGGER_PAD) != (ui->capture.device == DEVICE_PAD))
        return;
    const binding_capture *capture = &ui->capture;
    bindings *bindings = &ui->preferences.settings.bindings;
    ui->preferences.changed = true;
    if (capture->action < ACTION_COUNT) {
        bindings_assign_trigger(bindings, capture->device, capture->action, trigger);
        return;
    }
    const mod_keys keys = ui_list_mod_keys(ui);
    mod_bindings_assign_trigger(&ui->mod_bindings, bindings, &keys, capture->mod_key_name,
                                capture->device, trigger);
    karst_error error;
    ui_show_error_if_failed(ui, mod_bindings_save(&ui->mod_bindings, &error), &error);
}

static bool is_mod_key(const ui_context *ui, trigger trigger) {
    const mod_keys keys = ui_list_mod_keys(ui);
    return mod_keys_find(&keys, trigger);
}

static void press_mod_key(input *input, trigger trigger) {
    const mod_keys keys = ui_list_mod_keys(input->ui);
    ui_press_mod_key(input->ui, mod_keys_find(&keys, trigger));
    menus_open_requested_screen(input->menus, input->ui);
}

// Returns true if `trigger` was consumed.
static bool handle_trigger(input *input, trigger trigger, bool down) {
    ui_context *ui = input->ui;
    ui->last_device = trigger.kind == TRIGGER_PAD ? DEVICE_PAD : DEVICE_KEYS;
    client *client = get_active_client(ui);
    action action = bindings_find_action(&ui->preferences.settings.bindings, trigger);
    if (down && ui->capture.active)
        bind_captured_trigger(ui, trigger);
    else if (client && action < ACTION_COUNT && down)
        handle_play_action(input, client, action);
    else if (client && action < ACTION_COUNT)
        client_release_action(client, action);
    else if (client && down && !client->photo.is_active && is_mod_key(ui, trigger))
        press_mod_key(input, trigger);
    else
        return false;
    return true;
}

static bool is_repeatable_action(action action) {
    return action >= ACTION_UNDO && action <= ACTION_STRONGER;
}

static menu_input translate_menu_key(SDL_Keysym pressed) {
    SDL_Keycode key = pressed.sym;
    int tab = key == SDLK_TAB ? (pressed.mod & KMOD_SHIFT ? -1 : 1) : 0;
    bool control = pressed.mod & KMOD_CTRL;
    return (menu_input){.right = (key == SDLK_RIGHT) - (key == SDLK_LEFT),
                        .down = (key == SDLK_DOWN) - (key == SDLK_UP),
                        .tab = tab,
                        .page = (key == SDLK_PAGEDOWN) - (key == SDLK_PAGEUP),
                        .accept = key == SDLK_RETURN || key == SDLK_KP_ENTER,
                        .back = key == SDLK_ESCAPE,
                        .variant = control ? 2 : (pressed.mod & KMOD_SHIFT) != 0,
                        .key = control ? trigger_from_shortcut(pressed).code : key,
                        .scancode = pressed.scancode,
                        .control = control};
}

static void handle_key(input *input, const SDL_KeyboardEvent *event) {
    ui_context *ui = input->ui;
    const bindings *bindings = &ui->preferences.settings.bindings;
    SDL_Scancode scancode = event->keysym.scancode;
    trigger plain = {TRIGGER_KEY, (int)scancode}, shortcut = trigger_from_shortcut(event->keysym);
    bool is_control = scancode == SDL_SCANCODE_LCTRL || scancode == SDL_SCANCODE_RCTRL;
    if (ui->capture.active && is_control) { // bound on release, since it may start a shortcut
        if (!event->state)
            bind_captured_trigger(ui, plain);
        return;
    }
    if (!event->state) {
        handle_trigger(input, plain, false);
        handle_trigger(input, shortcut, false);
        return;
    }
    bool is_shortcut =
        event->keysym.mod & KMOD_CTRL &&
        (ui->capture.active || bindings_find_action(bindings, shortcut) < ACTION_COUNT ||
         is_mod_key(ui, shortcut));
    trigger trigger = is_shortcut ? shortcut : plain;
    action action = bindings_find_action(bindings, trigger);
    bool in_menu = ui->screen != SCREEN_PLAY && !ui->capture.active;
    menu_input menu_event = translate_menu_key(event->keysym);
    // The key that opens a side panel also closes it.
    menu_event.back |= (ui->screen == SCREEN_OPTIONS && action == ACTION_OPTIONS) ||
                       (ui->screen == SCREEN_PLAYERS && action == ACTION_PLAYERS) ||
                       (ui->screen == SCREEN_HISTORY && action == ACTION_HISTORY);
    menu_event.is_map_key = action == ACTION_MAP && !event->repeat;
    menu_event.is_toggle_key = ui->screen == SCREEN_FORM && !event->repeat &&
                               (action == ACTION_PALETTE || is_mod_key(ui, trigger));
    if (event->repeat &&
        (in_menu ? menu_event.accept || menu_event.back : !is_repeatable_action(action)))
        return;
    if (handle_trigger(input, trigger, true))
        return;
    bool is_non_printing = event->keysym.sym & SDLK_SCANCODE_MASK;
    if (!in_menu && menu_event.back) // Esc pauses even if ACTION_PAUSE has been rebound
        handle_play_action(input, ui->session->client, ACTION_PAUSE);
    else if (in_menu && !(is_non_printing && handle_window_action(input, action)))
        send_to_menu(input, menu_event);
}

static void rotate_camera(const ui_context *ui, client *client, double right, double down) {
    const look_delta delta = ui_scale_look(ui, right, down);
    camera_apply_rotation(client, delta.right, delta.up);
}

static void move_cursor(ui_context *ui, int x, int y) {
    const painter *painter = &ui->painter;
    widgets *widgets = &ui->widgets;
    SDL_FPoint point = ui_convert_window_point(ui, x, y);
    widgets->mouse_x = point.x;
    widgets->mouse_y = point.y;
    client *client = get_active_client(ui);
    if (!client)
        return;
    double slope = tan(ui_get_setting(ui, SETTING_FIELD_OF_VIEW) * M_PI / 360);
    client->camera.cursor_right = (2 * widgets->mouse_x - painter->width) / painter->height * slope;
    client->camera.cursor_up = (1 - 2 * widgets->mouse_y / painter->height) * slope;
}

// Motion events from window creation or a cursor warp must not move the keyboard focus.
static void handle_mouse_motion(input *input, const SDL_MouseMotionEvent *event) {
    ui_context *ui = input->ui;
    SDL_FPoint point = ui_convert_window_point(ui, event->x, event->y);
    bool moved = (event->xrel || event->yrel) &&
                 (point.x != ui->widgets.mouse_x || point.y != ui->widgets.mouse_y);
    move_cursor(ui, event->x, event->y);
    client *client = get_active_client(ui);
    if (client && (!client->camera.orbiting || client->held[ACTION_PICK]))
        rotate_camera(ui, client, event->xrel * RADIANS_PER_MOUSE_COUNT,
                      event->yrel * RADIANS_PER_MOUSE_COUNT);
    send_to_menu(input, (menu_input){.moved = moved});
}

static void handle_mouse_button(input *input, const SDL_MouseButtonEvent *event) {
    ui_context *ui = input->ui;
    move_cursor(ui, event->x, event->y);
    bool left = event->button == SDL_BUTTON_LEFT;
    if (left)
        ui->widgets.mouse_down = event->state;
    bool known = event->button <= SDL_BUTTON_X2;
    const bool is_secondary = ui->screen == SCREEN_FORM && event->button == SDL_BUTTON_RIGHT;
    if (known && !handle_trigger(input, (trigger){TRIGGER_MOUSE, event->button}, event->state))
        send_to_menu(input,
                     (menu_input){.pressed = (left || is_secondary) && event->state,
                                  .variant = SDL_GetModState() & KMOD_CTRL ? 2 : is_secondary});
}

static void handle_wheel(input *input, float amount) {
    ui_context *ui = input->ui;
    int notches = (int)(input->wheel += amount);
    input->wheel -= (float)notches;
    client *client = get_active_client(ui);
    if (client && notches)
        client_scroll_wheel(client, notches);
    send_to_menu(input, (menu_input){.wheel = notches});
}

static void navigate_with_gamepad(input *input, double seconds) {
    ui_context *ui = input->ui;
    gamepad *pad = &input->gamepad;
    if (gamepad_update_navigation(pad, seconds) && !ui->capture.active)
        send_to_menu(input, (menu_input){.right = pad->menu_right, .down = pad->menu_down});
}

static void handle_gamepad_event(input *input, const SDL_Event *event) {
    gamepad *pad = &input->gamepad;
    int button = gamepad_handle_event(pad, event);
    navigate_with_gamepad(input, 0);
    if (button < 0 || handle_trigger(input, (trigger){TRIGGER_PAD, button}, pad->buttons[button]))
        return;
    bool back = button == SDL_CONTROLLER_BUTTON_B || button == SDL_CONTROLLER_BUTTON_START ||
                button == SDL_CONTROLLER_BUTTON_BACK;
    int page = (button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) -
               (button == SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    const int variant = input->ui->screen != SCREEN_FORM    ? 0
                        : button == SDL_CONTROLLER_BUTTON_Y ? 2
                                                            : button == SDL_CONTROLLER_BUTTON_X;
    if (pad->buttons[button])
        send_to_menu(input, (menu_input){.page = page,
                                         .accept = button == SDL_CONTROLLER_BUTTON_A || variant > 0,
                                         .back = back,
                                         .variant = variant});
}

static void handle_window_event(ui_context *ui, Uint8 change) {
    ui_update_size(ui);
    if (change == SDL_WINDOWEVENT_FOCUS_LOST && ui->screen == SCREEN_PLAY)
        ui_show_screen(ui, ui_is_in_photo_mode(ui) ? SCREEN_PHOTO : SCREEN_PAUSE);
}

static void handle_event(input *input, const SDL_Event *event) {
    ui_context *ui = input->ui;
    const bool was_playing = ui->screen == SCREEN_PLAY, skips_text = input->skips_text;
    input->skips_text = false;
    switch (event->type) {
    case SDL_QUIT:
        request_world_exit(ui, true);
        break;
    case SDL_WINDOWEVENT:
        handle_window_event(ui, event->window.event);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(input, &event->key);
        input->skips_text = was_playing && ui->screen != SCREEN_PLAY;
        break;
    case SDL_TEXTINPUT:
        if (!skips_text)
            send_to_menu(input, (menu_input){.typed = event->text.text});
        break;
    case SDL_MOUSEMOTION:
        handle_mouse_motion(input, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_mouse_button(input, &event->button);
        break;
    case SDL_DROPFILE:
        drop_menu_handle_file(ui, &input->menus->drop, event->drop.file);
        SDL_free(event->drop.file);
        break;
    case SDL_MOUSEWHEEL:
        handle_wheel(input, event->wheel.preciseY);
        break;
    default:
        handle_gamepad_event(input, event);
        break;
    }
}

// Text input is off during play, so that an input method does not take the keys. SDL calls this as
// it queues each event, so the keys that follow in the same frame already produce text.
static int start_text_input_early(void *context, SDL_Event *event) {
    const input *input = context;
    if (event->type != SDL_KEYDOWN || SDL_IsTextInputActive())
        return 0;
    const action action =
        bindings_find_action(&input->ui->preferences.settings.bindings,
                             (trigger){TRIGGER_KEY, (int)event->key.keysym.scancode});
    if (action == ACTION_CONSOLE || action == ACTION_PALETTE || action == ACTION_CHAT)
        SDL_StartTextInput();
    return 0;
}

void input_add_event_watch(input *input) { SDL_AddEventWatch(start_text_input_early, input); }
void input_remove_event_watch(input *input) { SDL_DelEventWatch(start_text_input_early, input); }

bool input_poll_events(input *input) {
    ui_context *ui = input->ui;
    bool any = false;
    for (SDL_Event event; SDL_PollEvent(&event); any = true)
        if (!ui->unattended || event.type == SDL_QUIT)
            handle_event(input, &event);
    input->skips_text = false;
    // Stopping discards queued text, which a later key of the same frame may have opened a menu
    // for.
    if (ui->screen == SCREEN_PLAY && SDL_IsTextInputActive())
        SDL_StopTextInput();
    ui_update_size(ui);
    return any;
}

void input_advance(input *input, double seconds) {
    ui_context *ui = input->ui;
    const gamepad *pad = &input->gamepad;
    navigate_with_gamepad(input, seconds);
    sign_editor_poll_request(&input->menus->sign_editor, ui); // a held button may have placed one
    menus_open_requested_screen(input->menus, ui);
    client *client = get_active_client(ui);
    if (!client)
        return;
    client->stick_right = gamepad_get_axis(pad, SDL_CONTROLLER_AXIS_LEFTX);
    client->stick_forward = -gamepad_get_axis(pad, SDL_CONTROLLER_AXIS_LEFTY);
    double radians = stick_radians_per_second * seconds;
    rotate_camera(ui, client, gamepad_get_axis(pad, SDL_CONTROLLER_AXIS_RIGHTX) * radians,
                  gamepad_get_axis(pad, SDL_CONTROLLER_AXIS_RIGHTY) * radians);
}

bool input_is_repeating(const input *input) {
    return input->gamepad.menu_right || input->gamepad.menu_down;
}
