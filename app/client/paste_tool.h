// The paste tool: positions the clipboard's preview at the target, and transforms and pastes it.
#pragma once

#include "client/state.h"

// Replaces the player's clipboard.
bool paste_tool_import_file(client *client, const char *path, import_options options,
                            karst_error *error);

// Returns the destination: centred on the target horizontally, with its base at the target.
karst_box paste_tool_get_box(const client *client);
