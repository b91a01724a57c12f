// The map, with the player, their home and their waypoints. The crosshair at its centre is the
// position that its buttons act on.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"

typedef enum map_page { MAP_MAIN, MAP_NAME_WAYPOINT, MAP_DELETE_WAYPOINT } map_page;

typedef struct map_menu {
    karst_point centre;
    bool is_centre_exact; // it is the position of the player or of a marker, including its y
    int zoom_offset;      // doublings of the cells in a unit, from the default
    SDL_FPoint drag_start, drag_last;
    bool is_dragging, has_dragged;

    map_page page;
    int edited_index; // of the waypoint of the dialogs
    waypoint edited;
    text_field name;
} map_menu;

void map_menu_show(ui_context *ui, map_menu *menu);
void run_map_menu(ui_context *ui, map_menu *menu);
