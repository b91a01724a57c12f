// The tools and blocks that the palette offers, and their categories.
#pragma once

#include "client/tools.h"
#include "shared/array.h"

// No pack can use these names, or those of the tools' groups, which all have capitals.
#define CATEGORY_ALL "All blocks"
#define CATEGORY_ITEMS "Items"       // those that are not blocks
#define CATEGORY_OTHER "Other"       // blocks without a category
#define CATEGORY_IMPORTED "Imported" // foreign blocks

typedef struct catalogue_item {
    item_id id;
    const char *name, *category;
    const karst_block_info *info; // of air, for an item that is not a block
} catalogue_item;

typedef struct catalogue {
    ARRAY(catalogue_item) items;
    ARRAY(const tool *) tools;
    // The tools' groups, CATEGORY_ALL, the blocks' own in order of first use, and the others.
    ARRAY(const char *) categories;
} catalogue;

// Lists each block type and item in creative mode, and otherwise the inventory; and every tool, if
// `with_tools`. Returns false if out of memory. Free `catalogue` in either case.
[[nodiscard]] bool catalogue_build(catalogue *catalogue, const player *player, bool with_tools);
void catalogue_free(catalogue *catalogue);

// Keeps the blocks for which each word of `search` is part of the name, or is the category, and the
// tools for which each starts a word of the title, the keywords or the group. The shortest name or
// title that has all the words comes first. If `search` is empty, keeps those of `category`.
void catalogue_filter(catalogue *catalogue, const char *category, const char *search);

catalogue_item catalogue_make_item(const karst_world *world, item_id id);
const char *catalogue_get_group_title(tool_group group);

// After catalogue_filter, whether the first tool matches `search` better than the first block.
bool catalogue_prefers_tool(const catalogue *catalogue, const char *search);
