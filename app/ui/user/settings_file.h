// Reads and writes the settings file: Lua that the user may edit, with one `name = value` per line.
#pragma once

#include "ui/user/settings.h"

// On failure, `error` names the line and `loaded` is unchanged. Unknown names are ignored, and the
// first is reported in `warning`, which may be nullptr.
bool settings_load(settings *loaded, const char *path, karst_error *warning, karst_error *error);

// Atomically rewrites the values that differ between `before` and `now`, and preserves the rest of
// the text. A new file lists every setting.
bool settings_save(const settings *now, const settings *before, const char *path,
                   karst_error *error);
