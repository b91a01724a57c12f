// A temporary message at the top of the window.
#pragma once

#include "ui/toolkit/painter.h"

typedef enum toast_kind { TOAST_NOTICE, TOAST_REJECTION, TOAST_RESULT, TOAST_ERROR } toast_kind;

typedef struct toast {
    toast_kind kind;
    char text[sizeof(karst_error){0}.message];
    double seconds; // remaining display time
} toast;

// Replaces the current message, except that only TOAST_ERROR replaces a visible TOAST_ERROR.
void toast_show_message(toast *toast, toast_kind kind, const char *text);

void toast_advance(toast *toast, double seconds);
bool toast_is_fading(const toast *toast);
void toast_draw(const toast *toast, painter *painter);
