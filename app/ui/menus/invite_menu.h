// Starts and stops hosting the open world, and shows its invites.
#pragma once

#include "net/invite.h"
#include "net/role.h"
#include "ui/context.h"
#include "ui/toolkit/text_field.h"

typedef struct invite_menu {
    text_field name;
    bool is_public;
    role role;
    url_text url; // of `role`
    bool is_copied;
} invite_menu;

void invite_menu_show(ui_context *ui, invite_menu *menu);
void run_invite_menu(ui_context *ui, invite_menu *menu);
