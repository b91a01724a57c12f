// Reports a failure to save, and asks for confirmation before unsaved changes are discarded.
#pragma once

#include "ui/context.h"

// Call per frame with the result of session_update. Shows `error`, but a save error only once.
void save_failure_handle_update(ui_context *ui, bool updated, const karst_error *error);

// Saves and leaves the world, and exits the program if `quitting`. If saving fails, it asks for
// confirmation, which a second request to quit gives.
void request_world_exit(ui_context *ui, bool quitting);

void run_save_failure_menu(ui_context *ui);
