// A screen for choosing a file. It remembers its directory between requests.
#pragma once

#include "ui/context.h"
#include "ui/toolkit/text_field.h"
#include "ui/user/file_list.h"

typedef struct file_browser {
    file_list list;
    text_field query; // filters the list by name, or is an absolute path
} file_browser;

// Shows SCREEN_FILES. The pointers in `request` must stay valid until it closes.
void file_browser_show(ui_context *ui, file_request request);

void run_file_browser(ui_context *ui, file_browser *browser);
void file_browser_free(file_browser *browser);
