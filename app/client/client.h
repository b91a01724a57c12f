// One player's client: it turns actions and elapsed time into commands, and the simulation's events
// into its own queue. It depends on no window, input device or sound.
#pragma once

#include "client/tools.h"

// Joins `sim` as the player `name`. Close the client before `sim`.
[[nodiscard]] bool client_open(client **opened, sim *sim, const char *name, karst_error *error);

// Ends an open stroke, saves the player and leaves the simulation. It frees `client`, which may be
// null, even if saving fails.
bool client_close(client *client, karst_error *error);

// A press takes effect immediately, on the current target.
void client_press_action(client *client, action action);
void client_release_action(client *client, action action);
void client_tap_action(client *client, action action);
void client_release_all_actions(client *client);

// `notches` is positive for a wheel turned away from the user.
void client_scroll_wheel(client *client, int notches);

// Runs the ticks that `seconds` completes. The local player's client is the host, and also ticks
// the simulation. Movement and sculpting depend on the total time, and not on the frame rate.
void client_advance_frame(client *client, double seconds);

// Chooses the default tool of `mode`, or in sculpt mode the one that was used last.
void client_set_mode(client *client, tool_mode mode);

// Recomputes `client->target` from the camera.
void client_update_target(client *client);

// Selects the item of `block`, which gets a slot if it has none.
void client_select_item(client *client, item_id item);

// Pins `block` to number key `index`, or unpins it if it is already there.
void client_toggle_pin(client *client, int index, item_id item);

// Redoes `offset` further steps over the next frames, or undoes them if it is negative.
void client_move_in_history(client *client, int offset);

// Imports the model or height map at `path` to the clipboard, and activates the paste tool.
bool client_import_file(client *client, const char *path, karst_error *error);
bool client_import_with_options(client *client, const char *path, import_options options,
                                karst_error *error);

// Defines a one-cell block from the .vox file at `path`, and selects it in build mode.
bool client_define_prop(client *client, const char *path, karst_error *error);
