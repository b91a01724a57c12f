// The blueprint library: a grid of thumbnails, and the dialogs that save, rename and delete one.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"
#include "ui/user/blueprint_list.h"

typedef enum blueprint_page {
    BLUEPRINT_GRID,
    BLUEPRINT_DETAILS,
    BLUEPRINT_RENAME,
    BLUEPRINT_DELETE,
    BLUEPRINT_SAVE,
    BLUEPRINT_REPLACE,
} blueprint_page;

typedef struct blueprint_menu {
    blueprint_list list;
    blueprint_page page;
    text_field query, name;
    char default_name[MAX_FILE_NAME_LENGTH + 1]; // used if `name` is empty
    // The blueprint of the dialogs, which also has the focus when the grid returns.
    char selected_name[MAX_FILE_NAME_LENGTH + 1];
    size_t selected_index;
    bool should_reveal_selected;
    bool saves_selection;  // and not the clipboard
    bool closes_with_form; // the form for saving was opened without the grid
    float grid_scroll;
} blueprint_menu;

void blueprint_menu_show(ui_context *ui, blueprint_menu *menu);

// Asks for a name, and saves what is being pasted, or else the selection, or else the clipboard.
void blueprint_menu_show_save_form(ui_context *ui, blueprint_menu *menu);

void run_blueprint_menu(ui_context *ui, blueprint_menu *menu);

// Reports a finished save or import. Call it every frame while a world is open.
void blueprint_menu_poll_job(ui_context *ui, blueprint_menu *menu);
