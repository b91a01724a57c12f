// Joins a server: the form with the remembered servers, and the progress of the connection.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"
#include "ui/user/server_list.h"

typedef struct join_menu {
    text_field url, name;
    server_list servers;
    server_entry attempt;    // the latest
    multiplayer *connecting; // until the session takes it over
    karst_error error;       // why the latest attempt failed, or its session ended
} join_menu;

void join_menu_show(ui_context *ui, join_menu *menu);

// Shows SCREEN_CONNECTING, or sets `menu->error`. A nullptr `name` selects the remembered one.
bool join_menu_connect(ui_context *ui, join_menu *menu, const char *url, const char *name);

// Call it once a frame. It opens the session when the connection is ready, and closes it when the
// server has ended the connection.
void join_menu_poll_connection(ui_context *ui, join_menu *menu);

void join_menu_cancel_connection(join_menu *menu);

void run_join_menu(ui_context *ui, join_menu *menu);
void run_connecting_menu(ui_context *ui, join_menu *menu);
void run_disconnected_menu(ui_context *ui, join_menu *menu);
