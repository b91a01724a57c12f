// The world list, and the dialogs that create, rename and delete a world.
#pragma once

#include "ui/menus/join_menu.h"
#include "ui/toolkit/text_field.h"

typedef struct world_form {
    text_field name, seed;
    int terrain;
    int world; // the index of the entry being renamed or deleted
} world_form;

void run_worlds_menu(ui_context *ui, world_form *form, join_menu *join);
void run_new_world_menu(ui_context *ui, world_form *form);
void run_rename_menu(ui_context *ui, world_form *form);
void run_delete_menu(ui_context *ui, world_form *form);
