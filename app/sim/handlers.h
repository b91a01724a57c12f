// One handler for each command type. sim_execute has validated the fields of `command`, checked the
// author's permission and selected the author's edit context. `author` is null for the host.
#pragma once

#include "sim/state.h"

typedef bool command_handler(sim *sim, player *author, const command *command, karst_error *error);

// clock_commands.c
command_handler execute_tick, execute_set_time, execute_stop_clock;

// player_commands.c
command_handler execute_join, execute_leave, execute_move, execute_look, execute_teleport,
    execute_set_home, execute_set_waypoint, execute_remove_waypoint, execute_set_flying,
    execute_set_creative, execute_select_slot, execute_select_block, execute_pin_block;

// block_commands.c
command_handler execute_place_block, execute_break_block, execute_use_block, execute_dig_cell;

// mining_commands.c; execute_mine_cell applies the rule `mining` to breaking and digging
command_handler execute_begin_dig, execute_mine_cell;

// item_commands.c
command_handler execute_use_item, execute_drop_item;

// building_commands.c
command_handler execute_build, execute_set_symmetry;

// region_commands.c
command_handler execute_begin_stroke, execute_sculpt, execute_end_stroke, execute_fill,
    execute_replace, execute_hollow, execute_fill_basin, execute_undo_or_redo;

// selection_commands.c
command_handler execute_select_connected, execute_clear, execute_convert, execute_move_or_stack;

// clipboard_commands.c
command_handler execute_copy, execute_import, execute_transform_clipboard, execute_paste;

// landscaping_commands.c
command_handler execute_lay_path, execute_stamp, execute_plant;

// forms.c
command_handler execute_form_command, execute_press_key;

// entity_commands.c
command_handler execute_hit_entity, execute_use_entity;

// prop_command.c
command_handler execute_define_prop;

// text_command.c
command_handler execute_set_text;
