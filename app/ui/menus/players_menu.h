// The list of players, and what can be done with one of them.
#pragma once

#include "ui/context.h"

typedef struct players_menu {
    char name[PLAYER_NAME_SIZE]; // of the player that SCREEN_PLAYER and SCREEN_BAN concern
} players_menu;

// Each requires a session with `multiplayer`.
void run_players_menu(ui_context *ui, players_menu *menu);
void run_player_menu(ui_context *ui, const players_menu *menu);
void run_ban_menu(ui_context *ui, const players_menu *menu);
