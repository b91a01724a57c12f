// Handles a file that is dropped on the window or chosen for import. A menu asks what it should
// become.
#pragma once

#include "ui/context.h"

// The file that SCREEN_DROP asks about, and the choices so far.
typedef struct drop_menu {
    file_path path;
    double size_index, height_index; // of the sliders; 0 is the default
    int quarter_turns;
    bool is_hollow;
} drop_menu;

// Imports a schematic or a PNG file at once, and otherwise shows SCREEN_DROP.
void drop_menu_handle_file(ui_context *ui, drop_menu *menu, const char *path);

// Asks for a file, and then shows SCREEN_DROP.
void drop_menu_show_browser(ui_context *ui, drop_menu *menu);

void run_drop_menu(ui_context *ui, drop_menu *menu);
