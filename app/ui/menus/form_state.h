// The state of the screen that shows a mod's form.
#pragma once

#include "ui/elements/element_view.h"
#include "ui/toolkit/grid_widget.h"
#include "ui/toolkit/text_field.h"

// What the player has done to an interactive element. It survives an update of the form.
typedef struct element_state {
    element_type type;
    char id[ELEMENT_ID_SIZE];
    int stock_index;
    text_field field;
    double number;
    bool is_edited; // since the last submission
    grid_state grid;
} element_state;

// The states of a form's interactive elements, indexed as their widgets.
typedef struct element_states {
    element_state items[MAX_ELEMENT_COUNT];
    int count;
} element_states;

typedef struct recipe_order {
    uint16_t indices[KARST_MAX_CRAFTING_RECIPES];
    int count;
    uint64_t revision; // the later of those of its form and its stock, or 0
} recipe_order;

typedef struct form_menu {
    int32_t serial;    // of the form that `states` belong to, or 0
    uint64_t revision; // of its slot
    element_states states, previous_states;
    recipe_order recipe_orders[MAX_FORM_INVENTORIES];
    bool uses_mouse; // the last input came from it

    element_state *typed_input; // that the on-screen keyboard is editing, or nullptr
    bool is_shifted;

    int32_t closed_serial; // the player has closed this form, and the server may not know yet
    double closed_at;      // on the monotonic clock
} form_menu;

// One pass of the screen.
typedef struct form_pass {
    form_menu *menu;
    ui_context *ui;
    const player_interface *interface;
    element_view view;
    int max_row_count; // of a grid

    // These take effect after the pass, since a command may free the form.
    const element *submitter;
    bool has_command;
    command command;

    char status[256];           // describes the focused cell
    const char *const *choices; // names the three variants of activating it, or is nullptr
} form_pass;

enum { CAPTION_HEIGHT = 20 };
