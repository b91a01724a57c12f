// Keeps the player's clipboard in a file, for later sessions in any world. The file is read only
// when the clipboard is first needed, so it costs nothing at start-up and adds no block to a world
// that it is not pasted in.
#pragma once

#include "client/state.h"

// Until this is called, the clipboard is not kept. `path` has less than PATH_SIZE bytes.
void clipboard_file_open(client *client, const char *path);

// Starts and collects saves. With `may_block`, the current clipboard is saved when it returns.
void clipboard_file_update(client *client, bool may_block);

// Fails if the clipboard is empty and there is no file to restore it from.
bool clipboard_file_check(const client *client, karst_error *error);

// Reads the file into the clipboard, if that is empty.
bool clipboard_file_restore(client *client, karst_error *error);

// Tells the player which blocks and materials reading the clipboard has added or replaced.
void clipboard_report_notes(client *client);
