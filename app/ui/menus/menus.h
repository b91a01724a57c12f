// Every screen except SCREEN_PLAY. Each is an immediate-mode function, as widgets.h describes.
#pragma once

#include "ui/menus/blueprint_menu.h"
#include "ui/menus/chat_menu.h"
#include "ui/menus/console.h"
#include "ui/menus/drop_menu.h"
#include "ui/menus/file_browser.h"
#include "ui/menus/form_menu.h"
#include "ui/menus/invite_menu.h"
#include "ui/menus/join_menu.h"
#include "ui/menus/map_menu.h"
#include "ui/menus/palette.h"
#include "ui/menus/players_menu.h"
#include "ui/menus/sign_editor.h"
#include "ui/menus/world_menus.h"

// Screen state that persists between frames.
typedef struct menus {
    palette_state palette;
    console console;
    sign_editor sign_editor;
    karst_layers layers; // the export menu's selection
    world_form world_form;
    drop_menu drop;
    file_browser file_browser;
    blueprint_menu blueprints;
    map_menu map;
    join_menu join;
    invite_menu invite;
    chat_menu chat;
    form_menu form;
    players_menu players;
} menus;

// Opens the screen that the client has requested, or a mod's form, if any.
void menus_open_requested_screen(menus *menus, ui_context *ui);

// Runs one pass of the current screen with `input`.
void menus_run_pass(menus *menus, ui_context *ui, menu_input input);
