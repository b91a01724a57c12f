// The stamp tool: adds or subtracts a landform or a height map at the target.
#pragma once

#include "client/state.h"

// Makes the PNG `path` the stamp. On failure the stamp stays as it was.
[[nodiscard]] bool stamp_tool_load_file(client *client, const char *path, karst_error *error);
