// The events with which mods veto a player's edits.
#pragma once

#include "sim/mod_event.h"
#include "sim/sim.h"

// By karst_brush_mode, and ending with nullptr.
extern const char *const BRUSH_MODE_NAMES[];

// Each fails if a mod vetoes the edit.

// Dispatches `sculpt` or `edit`, if `command` uses a brush or a box tool.
[[nodiscard]] bool ask_mods_about_tool(sim *sim, const player *author, const command *command,
                                       karst_error *error);

// Dispatches `edit`.
[[nodiscard]] bool ask_mods_about_box(sim *sim, const player *author, const char *tool,
                                      karst_box box, karst_error *error);

// Dispatches `type` for each block of `reported`, which has several under symmetry. It also fails
// if a listener changes one of those cells.
[[nodiscard]] bool ask_mods_about_plan(sim *sim, const player *author, mod_event_type type,
                                       const karst_block_plan *reported, karst_error *error);

// Dispatches `type` likewise, after the edit.
void notify_mods_of_plan(sim *sim, const player *author, mod_event_type type,
                         const karst_block_plan *reported);

// Dispatches `block_use`, and fails only if the block has no use. Sets `is_handled` if nothing is
// left to do: a listener has vetoed the use or changed the block, or the block has no states to
// switch.
[[nodiscard]] bool ask_mods_about_use(sim *sim, const player *author, karst_cell cell,
                                      bool *is_handled, karst_error *error);

// A script's change of one block, which counts as its player placing or breaking that block.
typedef struct cell_action {
    karst_cell_block reported; // air if there is nothing to report
    bool is_break;
} cell_action;

// Dispatches `block_place` or `block_break` for setting `change`. `action` is for the next call.
[[nodiscard]] bool ask_mods_about_cell(sim *sim, const player *author, karst_cell_block change,
                                       cell_action *action, karst_error *error);
void notify_mods_of_cell(sim *sim, const player *author, const cell_action *action);
