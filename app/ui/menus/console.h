// The Lua console, which executes lines on the open world.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"

enum { CONSOLE_LINE_CAPACITY = 500 };

typedef enum line_kind { LINE_TYPED, LINE_PRINTED, LINE_ERROR } line_kind;

// A ring buffer of the last CONSOLE_LINE_CAPACITY lines.
typedef struct line_ring {
    char *texts[CONSOLE_LINE_CAPACITY];
    line_kind kinds[CONSOLE_LINE_CAPACITY];
    int added;
} line_ring;

// A zeroed struct is an empty console.
typedef struct console {
    text_field entry, draft; // `draft` holds the unsubmitted entry while history is browsed
    line_ring log, history;
    int history_age;   // the age of the history line in `entry`, or 0
    int scroll_offset; // in lines from the end of `log`

    // While a line executes, an edit may be in progress, so `frozen_frame` is drawn for the world.
    ui_context *ui;
    GLuint frozen_frame;
    double next_frame_time;
} console;

void run_console_screen(ui_context *ui, console *console);

void console_free(console *console);
