#include "ui/menus/form_menu.h"

#include "platform/clock.h"
#include "ui/menus/form_stocks.h"
#include "ui/toolkit/screen_keyboard.h"

enum { OPTION_PITCH = 30, MAX_LIST_ROW_COUNT = 6, MIN_ROW_COUNT = 2, MAX_ROW_COUNT = 12 };
enum { CLOSE_BUTTON_WIDTH = 72, FOOTER_HEIGHT = 32, SCROLL_STEP = 48 };

// The size of a panel, less that of the content below its title.
enum { PANEL_EXTRA_WIDTH = 36, PANEL_EXTRA_HEIGHT = 68 + FOOTER_HEIGHT + GAP };

// After the player closes a form, no other opens for this long. A mod that shows one again at once
// thus cannot keep the player from the pause menu.
constexpr double REOPEN_DELAY_SECONDS = 0.4;

static const float panel_widths[] = {[SIZE_SMALL] = 340, [SIZE_NORMAL] = 450, [SIZE_LARGE] = 770};

static const interface_slot *get_form_slot(const ui_context *ui) {
    return &ui->session->client->player->interface->slots[FORM_SLOT];
}

// ---- Opening and updating ----

// Returns the index of the state of `element` in `states`, or -1.
static int find_state(const element_states *states, const element *element) {
    for (int index = 0; index < states->count; index++) {
        const element_state *state = &states->items[index];
        if (state->type == element->type && strcmp(state->id, element->id) == 0 &&
            state->stock_index == element->stock_index)
            return index;
    }
    return -1;
}

static void limit_text(text_field *field, const element *input) {
    size_t end = 0;
    for (int count = 0; field->text[end]; end++)
        if (text_field_is_boundary(field, end) && count++ == (int)input->max_length)
            break;
    field->text[end] = '\0';
    field->cursor = SDL_min(field->cursor, end);
}

// The description's value applies unless the player has an edit that is not submitted.
static void apply_value(element_state *state, const element *input, bool is_new) {
    if (is_new || (input->value.is_set && !state->is_edited)) {
        state->number = input->value.number;
        if (strcmp(state->field.text, input->value.text) != 0)
            text_field_set_text(&state->field, input->value.text);
    }
    limit_text(&state->field, input);
    state->number = input->type == ELEMENT_LIST ? fmin(state->number, input->options.count)
                                                : fmax(fmin(state->number, input->max), input->min);
}

static void update_states(ui_context *ui, form_menu *menu, const element_tree *tree) {
    element_states *states = &menu->states, *previous = &menu->previous_states;
    previous->count = states->count;
    memcpy(previous->items, states->items, (size_t)states->count * sizeof *states->items);
    const int focus = ui->widgets.focus;
    const ptrdiff_t typed_index = menu->typed_input ? menu->typed_input - states->items : -1;
    menu->typed_input = nullptr;
    states->count = 0;
    FOR_ELEMENTS (element, tree) {
        if (!element_is_interactive(element))
            continue;
        const int index = find_state(previous, element);
        element_state *state = &states->items[states->count++];
        *state = index >= 0 ? previous->items[index]
                            : (element_state){element->type, .stock_index = element->stock_index};
        SDL_strlcpy(state->id, element->id, sizeof state->id);
        if (index < 0 && element->type == ELEMENT_LIST)
            state->grid.first_row = (int)element->value.number - 1;
        if (index < 0 && element->type == ELEMENT_RECIPES)
            menu->recipe_orders[element->stock_index].revision = 0;
        apply_value(state, element, index < 0);
        if (index >= 0 && index == typed_index)
            menu->typed_input = state;
        else if (index == focus && typed_index < 0)
            ui->widgets.focus = states->count - 1;
    }
    if (previous->count > 0 && focus == previous->count && typed_index < 0) // the Close button
        ui->widgets.focus = states->count;
}

// Returns false unless a form is to be shown.
static bool synchronize_form(ui_context *ui, form_menu *menu) {
    const interface_slot *slot = get_form_slot(ui);
    if (!slot->tree || slot->serial == menu->closed_serial)
        return false;
    if (slot->serial != menu->serial) {
        menu->states.count = 0;
        menu->typed_input = nullptr;
        ui->widgets.focus = 0;
        ui->widgets.scroll = 0;
        ui->widgets.focus_area = (rect){};
    }
    if (slot->serial != menu->serial || slot->revision != menu->revision)
        update_states(ui, menu, slot->tree);
    menu->serial = slot->serial;
    menu->revision = slot->revision;
    return true;
}

void form_menu_poll(ui_context *ui, form_menu *menu, bool replaces_screen) {
    const interface_slot *slot = ui->session ? get_form_slot(ui) : nullptr;
    if (!slot || !slot->tree) {
        menu->serial = menu->closed_serial = 0;
        if (ui->screen == SCREEN_FORM)
            ui_show_screen(ui, SCREEN_PLAY);
    } else if ((replaces_screen || ui->screen == SCREEN_PLAY) &&
               !ui->session->client->photo.is_active && slot->serial != menu->closed_serial &&
               get_monotonic_seconds() >= menu->closed_at + REOPEN_DELAY_SECONDS) {
        ui_show_screen(ui, SCREEN_FORM);
    }
}

// ---- Inputs ----

static float measure_interactive(const element_view *view, const element *element, float width) {
    const form_pass *pass = view->context;
    const float caption_height = *element->text ? CAPTION_HEIGHT : 0;
    if (element_has_stock(element))
        return caption_height + stock_measure_height(pass, element, width);
    if (element->type != ELEMENT_LIST)
        return ROW_HEIGHT;
    const int row_count =
        SDL_min(SDL_min(element->options.count, MAX_LIST_ROW_COUNT), pass->max_row_count + 1);
    return caption_height + (float)(SDL_max(row_count, 1) * OPTION_PITCH - GRID_GAP);
}

static bool draw_button(widgets *widgets, const element *button, rect area) {
    if (!button->is_disabled)
        return widget_draw_button(widgets, area, button->text);
    widget_draw_tile(widgets, area, false);
    painter_draw_text(
        widgets->painter, area,
        set_alignment(set_colour(BODY_TEXT, scale_alpha(TEXT_COLOUR, 0.35F)), ALIGN_CENTRE),
        button->text);
    return false;
}

// Returns true if Enter submits it.
static bool draw_text_input(form_pass *pass, const element *input, element_state *state,
                            rect area) {
    ui_context *ui = pass->ui;
    menu_input *event = &ui->widgets.input;
    if (*input->text)
        painter_draw_text(&ui->painter,
                          rect_inset(rect_cut_left(&area, area.width * 0.36F, GAP), 10, 0),
                          BODY_TEXT, input->text);
    const text_field before = state->field;
    const bool is_entered = widget_draw_text_field(&ui->widgets, area, &state->field, input->hint);
    if ((double)SDL_utf8strlen(state->field.text) > input->max_length &&
        before.text[before.cursor] && !before.is_selected)
        state->field = before; // truncation would delete the end of the text
    limit_text(&state->field, input);
    state->is_edited |= strcmp(before.text, state->field.text) != 0;
    if (ui->widgets.focus == ui->widgets.count - 1) {
        event->is_toggle_key = false;
        if (event->key != SDLK_UNKNOWN && before.cursor != state->field.cursor)
            event->right = 0;
    }
    if (is_entered && ui->last_device == DEVICE_PAD)
        pass->menu->typed_input = state;
    return is_entered && ui->last_device != DEVICE_PAD;
}

static bool draw_slider(widgets *widgets, const element *input, element_state *state, rect area) {
    char value_text[32];
    SDL_snprintf(value_text, sizeof value_text, "%g", state->number);
    const double step_count = fmax(ceil((input->max - input->min) / input->step - 1e-6), 1);
    double position = state->number == input->max
                          ? step_count
                          : round((state->number - input->min) / input->step);
    const slider slider = {*input->text ? input->text : nullptr, 0, step_count, 1,
                           .value_text = value_text};
    if (!widget_draw_slider(widgets, area, slider, &position))
        return false;
    state->number = slider_get_value(input, position);
    return true;
}

static bool draw_options(widgets *widgets, const element *list, element_state *state, rect area) {
    const grid grid = {
        area,         list->options.count, 1, area.width - GRID_SCROLL_BAR_WIDTH + GRID_GAP,
        OPTION_PITCH, &state->grid};
    const widget_state result = widget_register_grid(widgets, &grid);
    if (result.activated)
        state->number = state->grid.cursor + 1;
    rect row;
    FOR_VISIBLE_CELLS (index, row, &grid) {
        widget_draw_background(widgets->painter, row, result.focused && index == state->grid.cursor,
                               index + 1 == (int)state->number);
        painter_draw_text(widgets->painter, rect_inset(row, 10, 0), BODY_TEXT,
                          string_list_get(list->options, index));
    }
    return result.activated;
}

// Returns true if `element` submits the form.
static bool draw_interactive(form_pass *pass, const element *element, element_state *state,
                             rect area) {
    widgets *widgets = &pass->ui->widgets;
    if (*element->text && element->type >= ELEMENT_LIST)
        painter_draw_text(widgets->painter, rect_cut_top(&area, CAPTION_HEIGHT - 2, 2), SMALL_TEXT,
                          element->text);
    switch (element->type) {
    case ELEMENT_BUTTON:
        return draw_button(widgets, element, area);
    case ELEMENT_TEXT:
        return draw_text_input(pass, element, state, area);
    case ELEMENT_CHECKBOX:
        if (widget_draw_switch(widgets, area, element->text, &(bool){state->number != 0})) {
            state->number = state->number == 0;
            state->is_edited = true;
        }
        break;
    case ELEMENT_SLIDER:
        state->is_edited |= draw_slider(widgets, element, state, area);
        break;
    case ELEMENT_LIST:
        state->is_edited |= draw_options(widgets, element, state, area);
        break;
    case ELEMENT_INVENTORY:
        stock_draw_inventory(pass, element, state, area);
        break;
    default:
        stock_draw_recipes(pass, element, state, area);
        break;
    }
    return element->submits && state->is_edited && !widgets->dragging;
}

static void submit_form(const form_pass *pass) {
    const element_tree *tree = pass->view.tree;
    element_value values[MAX_ELEMENT_COUNT];
    element_state *state = pass->menu->states.items;
    FOR_ELEMENTS (element, tree)
        if (element_is_interactive(element)) {
            values[element - tree->elements] =
                (element_value){true, state->number, state->field.text};
            state++->is_edited = false;
        }
    command submission = {COMMAND_SUBMIT_FORM, .form = {.serial = pass->menu->serial}};
    SDL_strlcpy(submission.form.submission.element_id, pass->submitter->id, ELEMENT_ID_SIZE);
    karst_error error;
    if (ui_show_rejection_if_failed(
            pass->ui, form_values_encode(values, tree, &submission.form, &error), &error))
        client_send(pass->ui->session->client, &submission);
}

// ---- The panel ----

// Shortens the grids until the form fits in the window. Returns the height of its content.
static float lay_out_form(form_pass *pass, float width, float max_height) {
    float height;
    pass->max_row_count = MAX_ROW_COUNT;
    while ((height = element_view_lay_out(&pass->view, width)) > max_height &&
           pass->max_row_count > MIN_ROW_COUNT)
        pass->max_row_count--;
    return height > max_height ? element_view_lay_out(&pass->view, width - GRID_GAP - GAP) : height;
}

static void draw_footer(form_pass *pass, rect area) {
    static const char *const triggers[][3] = {{"Enter", "Shift+Enter", "Ctrl+Enter"},
                                              {"Click", "Right click", "Ctrl+click"},
                                              {"A", "X", "Y"}};
    ui_context *ui = pass->ui;
    const rect button = rect_inset(rect_cut_right(&area, CLOSE_BUTTON_WIDTH, GAP), 0, 1);
    ui->widgets.input.back |= widget_draw_button(&ui->widgets, button, "Close");
    painter_draw_text(&ui->painter, rect_cut_top(&area, area.height / 2, 0),
                      set_colour(SMALL_TEXT, TEXT_COLOUR), pass->status);
    if (!pass->choices)
        return;
    const char *const *names = triggers[ui->last_device == DEVICE_PAD ? 2 : pass->menu->uses_mouse];
    char hint[128];
    SDL_snprintf(hint, sizeof hint, "%s: %s   %s: %s   %s: %s", names[0], pass->choices[0],
                 names[1], pass->choices[1], names[2], pass->choices[2]);
    painter_draw_text(&ui->painter, area,
                      (text_style){11, SECONDARY_TEXT_COLOUR, .face = FONT_REGULAR}, hint);
}

// Text that no widget is near stays reachable: a direction scrolls until the next widget is close.
static void scroll_form(widgets *widgets, rect viewport, float height, float next_y) {
    menu_input *input = &widgets->input;
    float scroll = widgets->scroll - (float)input->wheel * SCROLL_STEP +
                   (float)input->page * (viewport.height - SCROLL_STEP);
    const bool is_next_distant = input->down > 0
                                     ? next_y > viewport.y + viewport.height + SCROLL_STEP
                                     : next_y < viewport.y - 2 * SCROLL_STEP;
    if (is_next_distant)
        scroll += (float)input->down * SCROLL_STEP;
    scroll = fmaxf(fminf(scroll, height - viewport.height), 0);
    if (scroll != widgets->scroll)
        input->down = 0;
    widgets->scroll = scroll;
}

static void draw_elements(form_pass *pass, rect viewport, float height) {
    widgets *widgets = &pass->ui->widgets;
    const int wheel = widgets->input.wheel; // a grid under the mouse takes it first
    widgets->input.wheel = 0;
    const rect origin = widget_list_begin(widgets, viewport, height);
    widgets->input.wheel = wheel;
    float next_y = (float)widgets->input.down * INFINITY;
    FOR_ELEMENTS (element, pass->view.tree) {
        const rect area = element_view_get_area(&pass->view, element, origin);
        const int index = widgets->count;
        if (!element_is_interactive(element))
            element_view_draw(&pass->view, element, area);
        else if (draw_interactive(pass, element, &pass->menu->states.items[index], area))
            pass->submitter = element;
        if (widgets->count > index && widgets->focus_candidate == index)
            next_y = widgets->input.down > 0 ? area.y : area.y + area.height;
    }
    widget_list_end(widgets, viewport, height);
    scroll_form(widgets, viewport, height, next_y);
}

static void draw_form(form_pass *pass) {
    ui_context *ui = pass->ui;
    const element *form = pass->view.tree->elements;
    const float width = panel_widths[form->size];
    const float height = lay_out_form(pass, width - PANEL_EXTRA_WIDTH,
                                      ui->painter.height - 2 * MARGIN - PANEL_EXTRA_HEIGHT);
    rect viewport = widget_draw_panel(&ui->widgets, width, height + PANEL_EXTRA_HEIGHT, form->text);
    const rect footer = rect_cut_bottom(&viewport, FOOTER_HEIGHT, GAP);
    draw_elements(pass, viewport, height - 0.5F); // rounding must not add a scroll bar
    draw_footer(pass, footer);
}

static void run_screen_keyboard(ui_context *ui, form_menu *menu, const element *input) {
    element_state *state = menu->typed_input;
    widget_draw_screen_keyboard(&ui->widgets, *input->text ? input->text : input->hint,
                                &state->field, &menu->is_shifted);
    limit_text(&state->field, input);
    state->is_edited = true;
    if (!ui->widgets.input.back)
        return;
    menu->typed_input = nullptr;
    ui->widgets.input.back = false;
    ui->widgets.focus = (int)(state - menu->states.items);
}

void run_form_menu(ui_context *ui, form_menu *menu) {
    menu_input *input = &ui->widgets.input;
    if (!synchronize_form(ui, menu))
        return;
    const element_tree *tree = get_form_slot(ui)->tree;
    if (menu->typed_input) {
        run_screen_keyboard(ui, menu, element_tree_find(tree, menu->typed_input->id));
        return;
    }
    if (ui->last_device == DEVICE_PAD && input->page) // a slider or a grid may take the directions
        *input = (menu_input){.tab = input->page};
    if (input->moved || input->pressed || input->wheel)
        menu->uses_mouse = true;
    else if (input->right || input->down || input->tab || input->accept)
        menu->uses_mouse = false;
    form_pass pass = {menu, ui, ui->session->client->player->interface,
                      .view = {ui, tree, measure_interactive, .context = &pass}};
    draw_form(&pass);
    input->back |= input->is_toggle_key;
    if (menu->typed_input)
        ui->widgets.focus = 0;
    else if (pass.submitter)
        submit_form(&pass);
    else if (pass.has_command)
        client_send(ui->session->client, &pass.command);
    if (!input->back)
        return;
    menu->closed_serial = menu->serial;
    menu->closed_at = get_monotonic_seconds();
    client_send(ui->session->client,
                &(command){COMMAND_CLOSE_FORM, .form = {.serial = menu->serial}});
}
