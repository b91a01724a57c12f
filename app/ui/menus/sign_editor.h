// The editor for the text of a sign.
#pragma once

#include "common/sign_text.h"
#include "ui/context.h"
#include "ui/toolkit/text_field.h"

typedef struct sign_editor {
    karst_cell cell;
    text_field field;
    char initial_text[SIGN_TEXT_SIZE];
    bool is_converted; // the stored text is outside the limits, so `initial_text` differs from it
    bool hit_limit;    // the last edit was rejected
} sign_editor;

// Shows SCREEN_SIGN if the player has placed or clicked a sign since the last call.
void sign_editor_poll_request(sign_editor *editor, ui_context *ui);

void run_sign_editor(ui_context *ui, sign_editor *editor);
