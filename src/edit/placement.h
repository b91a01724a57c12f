// Evaluates a shape's rules for placing, removing and using a block. No cell changes.
#pragma once

#include "grid/block_table.h"

typedef struct planner {
    block_table *blocks;
    // Reads a cell within the world's bounds, as karst_get does.
    bool (*read_block)(void *context, int3 cell, karst_block *block, karst_error *error);
    void *context;
    karst_block_plan *plan; // initially empty
    karst_error *error;
} planner;

// Adds every cell of `block`, which is at `cell`, and applies no rule.
[[nodiscard]] bool plan_whole_block(const planner *planner, int3 cell, karst_block block);

// As karst_plan_placement, karst_plan_removal and karst_plan_use.
[[nodiscard]] bool plan_placement(const planner *planner, const karst_placement_desc *desc);
[[nodiscard]] bool plan_removal(const planner *planner, int3 cell);
[[nodiscard]] bool plan_use(const planner *planner, int3 cell);

// ---- The steps of those, for a plan of several blocks ----

// Whether a placed block may take a cell that holds `variant`.
static inline bool variant_is_vacant(const block_variant *variant) {
    return !variant->def || variant->info.shape == KARST_SHAPE_WATER ||
           variant->info.is_replaceable;
}

// Whether blocks of `a` and `b` connect. Either may be null, for air.
bool defs_share_group(const block_def *a, const block_def *b);

// Returns the entry of `cell` in the plan, or nullptr.
karst_cell_block *planner_find_cell(const planner *planner, int3 cell);

[[nodiscard]] bool plan_cell(const planner *planner, int3 cell, karst_block block);

// Adds air for every cell of the block at `cell`, and applies no rule.
[[nodiscard]] bool plan_removed_parts(const planner *planner, int3 cell);

// Applies the connection rules to `block`, which is at `cell`. A foreign block, or one that spans
// several cells, is left as it is.
[[nodiscard]] bool planner_connect_block(const planner *planner, int3 cell, karst_block *block);

// Ends the plan's own cells, connects them, and adds the neighbours whose state that changes.
[[nodiscard]] bool plan_connections(const planner *planner);
