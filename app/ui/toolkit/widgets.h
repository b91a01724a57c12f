// Immediate-mode widgets for mouse, keyboard and gamepad.
//
// A menu is a function that lays out its widgets and acts on their results. It runs once per input
// event without drawing, and once per frame to draw. Input order is thus independent of the frame
// rate, and hit testing always matches the layout.
#pragma once

#include "ui/toolkit/theme.h"

#include <SDL.h>

typedef struct menu_input {
    bool moved, pressed; // mouse motion, and a left-button press
    int wheel;
    int right, down; // directional focus navigation: -1, 0 or 1
    int tab;         // sequential focus navigation: -1, 0 or 1
    int page;        // Page Up and Page Down, or the shoulder buttons: -1, 0 or 1
    bool accept, back;
    int variant;        // of a press or an accept in a form: 0, or 1 or 2 for another amount
    bool is_toggle_key; // a new press of a key that closes a form, unless it is text
    bool is_map_key;    // a new press of the key that opens the map, and so also closes it
    SDL_Keycode key;
    SDL_Scancode scancode;
    bool control;
    const char *typed;
} menu_input;

typedef struct widgets {
    painter *painter;
    menu_input input; // the input of the current pass
    float mouse_x, mouse_y;
    bool mouse_down;

    int count; // widgets registered in this pass; a widget's id is its index
    int focus;
    bool dragging; // the focused slider is being dragged
    rect focus_area;
    bool focus_moved;
    int focus_candidate; // the best widget so far for directional navigation, or -1
    float focus_candidate_cost;
    float scroll; // the scroll offset of the menu's list
} widgets;

void widgets_reset(widgets *widgets);
void widgets_begin_pass(widgets *widgets, menu_input input);
void widgets_end_pass(widgets *widgets);

typedef struct widget_state {
    bool focused, activated;
} widget_state;

// Registers `area` as a widget and draws its background, highlighted if `selected`.
widget_state widget_draw_tile(widgets *widgets, rect area, bool selected);

// Draws the background alone.
void widget_draw_background(const painter *painter, rect area, bool focused, bool selected);

bool widget_is_under_mouse(const widgets *widgets, rect area);

// Registers `area` as a widget, and draws nothing.
widget_state widget_register(widgets *widgets, rect area);

// Dims the window and draws a centred panel. Returns the content rectangle below `title`.
rect widget_draw_panel(widgets *widgets, float width, float height, const char *title);

// Draws a panel at the top left, which leaves the world visible. Returns the content rectangle
// below `title`, which is `content_height` high if the window allows.
rect widget_draw_side_panel(widgets *widgets, float content_height, const char *title);

// These return true when activated.
bool widget_draw_button(widgets *widgets, rect area, const char *label);
bool widget_draw_option(widgets *widgets, rect area, const char *label, bool selected);
bool widget_draw_switch(widgets *widgets, rect area, const char *label, bool *value);

// Draws a dialog's Cancel and `label` buttons at the bottom of `content_rect`. Returns true if the
// latter is activated; Cancel sets `input.back`.
bool widget_draw_confirm_buttons(widgets *widgets, rect content_rect, const char *label);

// A dialog that asks to confirm `label` for `subject`. Cancel has the initial focus.
bool widget_draw_question(widgets *widgets, const char *title, const char *subject,
                          const char *label);

typedef struct slider {
    const char *label;
    double min, max, step;
    const char *value_text; // the formatted value, or nullptr
    const rgba *gradient;   // gradient stops along the track, or nullptr
    int gradient_count;
} slider;

bool widget_draw_slider(widgets *widgets, rect area, slider slider, double *value);

// Between these two, widgets are laid out in the returned rectangle and clipped to `viewport`.
rect widget_list_begin(widgets *widgets, rect viewport, float height);
void widget_list_end(widgets *widgets, rect viewport, float height);

// Call it after the list whose first widget has the id `first`. Makes `input.page` move the focus
// by `page_size` widgets within that list.
void widget_list_handle_paging(widgets *widgets, int first, int page_size);

// Draws a scroll bar inside the right edge of `viewport`, for content of `height`.
void widget_draw_scroll_bar(const painter *painter, rect viewport, float height, float scroll);
