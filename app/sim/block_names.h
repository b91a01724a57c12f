// Block state queries, inventory items and display names.
#pragma once

#include "karst.h"

enum { BLOCK_NAME_SIZE = 256 };

// Returns the name of `block`, or of its stand-in if it is a foreign block.
const char *block_get_native_name(const karst_world *world, karst_block block);

bool block_has_state(const karst_world *world, karst_block block, const char *key,
                     const char *value);

// Sets `item` to the inventory item of `block`: the same type and tint, in the default state.
bool block_get_item(karst_world *world, karst_block block, karst_block *item, karst_error *error);

// Sets `pattern` to what karst_replace must match for the block in `sample`: every state of its
// item, except that a foreign block is distinct from its stand-in.
bool block_get_replaced_type(karst_world *world, karst_cell sample, karst_block *pattern,
                             karst_error *error);

karst_shape block_get_shape(const karst_world *world, karst_block block);

// Whether `block` is a plain cube or a log, of any opacity.
bool block_is_cube(const karst_world *world, karst_block block);

// Formats the `name` of a material or a block type: "dry_turf" gives "Dry turf".
void format_display_name(const char *name, char title[BLOCK_NAME_SIZE]);

// Appends the tint, if any: "Stone stairs #c04030".
void block_format_display_name(const karst_world *world, karst_block block,
                               char title[BLOCK_NAME_SIZE]);
