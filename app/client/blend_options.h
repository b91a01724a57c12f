// The pattern and the mask that the shape tools and the box operations share.
#pragma once

#include "client/tool_options.h"

extern const tool_option option_pattern, option_uses_pattern, option_gradient, option_mask,
    option_mask_list;

// For the palette: it adds the chosen block to the list that is being edited.
extern const tool_option option_added_block;

#define BLEND_OPTIONS                                                                              \
    &option_pattern, &option_uses_pattern, &option_gradient, &option_mask, &option_mask_list

// Returns what a command should use: its pattern is empty unless that is switched on.
blend blend_get_active(const client *client);

// Whether either the pattern or a mask is in use.
bool blend_is_active(const client *client);

// Fills `box` with the active pattern, through the active mask. If `sample` is set, only blocks
// like the one in that cell are replaced.
[[nodiscard]] bool blend_fill_box(client *client, karst_box box, const karst_cell *sample,
                                  bool carve, karst_error *error);

// These act on the pattern, or on the mask's list if `client->blend.edits_mask` is set. Adding a
// slot that the pattern already has increases its weight.
slot_list *blend_get_edited_list(client *client);
void blend_add_slot(client *client, int slot);
void blend_remove_entry(client *client, int index);
