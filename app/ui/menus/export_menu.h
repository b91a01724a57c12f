// The screen that exports the selection.
#pragma once

#include "ui/context.h"

void run_export_menu(ui_context *ui, karst_layers *selected_layers);
void export_menu_show(ui_context *ui);          // shows a toast if nothing is selected
void export_menu_poll_exporter(ui_context *ui); // call per frame; reports a finished export
