// Plans the decks, railings and piers of bridges.
#pragma once

#include "landscape/cross_section.h"
#include "landscape/planner.h"

typedef struct bridge_style {
    double half_width;               // of the deck, with its railings
    karst_block deck;                // air for ground
    karst_block slab, railing, post; // each air if there is none
    bool has_arches;
} bridge_style;

// `path` must have no default left in `width`. It may register blocks.
[[nodiscard]] bool bridge_choose_style(bridge_style *style, const karst_path_desc *path,
                                       block_table *blocks, karst_error *error);

// Sets the structure of `column` for a deck of ground.
void bridge_draft_column(const bridge_style *style, const cross_section *section,
                         draft_column *column);

// Plans the blocks over the draft of `tile`, whose columns have `sections`.
void bridge_plan_blocks(landform_planner *planner, const bridge_style *style, int3 tile,
                        const cross_section sections[DRAFT_SIDE][DRAFT_SIDE]);
