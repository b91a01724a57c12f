// An edit: the description of one change to the world's cells, independent of its origin.
#pragma once

#include "edit/patch_builder.h"

typedef enum edit_kind {
    EDIT_FILL,
    EDIT_PLAN,
    EDIT_REPLACE,
    EDIT_CLEAR,
    EDIT_HOLLOW,
    EDIT_BRUSH,
    EDIT_BUILD,
    EDIT_LANDFORM, // a path, a stamp or a planting
    EDIT_PASTE,
    EDIT_TRANSFER,
    EDIT_CONVERT,
    EDIT_PATCH, // given entries
    EDIT_FLOW,  // one tick of water
} edit_kind;

typedef struct edit {
    edit_kind kind;
    karst_box box; // bounds the cells that may change
    bool carves;   // it removes the ground from its structure, and so reads neighbours
    union {
        karst_block block;
        const karst_block *replacements; // by id
        const karst_block_plan *plan;
        const struct brush *brush;
        const struct build *build;
        const struct landform *landform;
        const karst_paste_desc *paste;
        const struct transfer *transfer;
        const struct conversion *conversion;
        const struct water_barriers *barriers;
        patch_reader entries; // of the one chunk that is `box`
    };
} edit;

// Returns whether `edit` may change `chunk`, which overlaps its box.
bool edit_touches(const edit *edit, int3 chunk);

// Returns whether `edit` reads a one-cell border around the cells that it changes.
bool edit_reads_neighbours(const edit *edit);

// Returns the height of that border above and below, which may be more than one cell.
int edit_get_vertical_border(const edit *edit);

// Writes the result of `edit` for the open chunk of `builder`.
void edit_write(const edit *edit, patch_builder *builder);

typedef struct replacement_rule {
    karst_block replaced;
    const char *bare_name; // if set, it selects every state of that block, in place of `replaced`
    karst_block block;
    bool keeps_state; // `block` takes the state of each replaced block of the same shape
} replacement_rule;

// Fills `replacements`, indexed by block id, with the result of `rule` for each block.
[[nodiscard]] bool edit_list_replacements(block_table *blocks, replacement_rule rule,
                                          karst_block replacements[BLOCK_ID_END],
                                          karst_error *error);
