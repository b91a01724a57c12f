// The chat's history, and the line being typed.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"

typedef struct chat_menu {
    text_field entry;
    size_t scroll_offset; // in lines
} chat_menu;

// Requires a session with `multiplayer`.
void run_chat_menu(ui_context *ui, chat_menu *menu);
