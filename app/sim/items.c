#include "sim/items.h"

#include "common/failure.h"

#include <stdio.h>

bool item_find(karst_world *world, const char *name, item_id *item, karst_error *error) {
    size_t index;
    if (karst_item_find(world, name, &index)) {
        *item = FIRST_PACK_ITEM + (item_id)index;
        return true;
    }
    karst_block block;
    if (!karst_block_find(world, name, &block, error) ||
        !block_get_item(world, block, &block, error))
        return false;
    *item = block;
    return block != KARST_AIR || failure(error, KARST_ERROR_ARGUMENT, "air is not an item");
}

const karst_item_info *item_get_info(const karst_world *world, item_id item) {
    return item < FIRST_PACK_ITEM ? nullptr : karst_item_describe(world, item - FIRST_PACK_ITEM);
}

const karst_tool_info *item_get_tool(const karst_world *world, item_id item) {
    const karst_item_info *info = item_get_info(world, item);
    return info && *info->tool.type ? &info->tool : nullptr;
}

const char *item_get_name(const karst_world *world, item_id item) {
    const karst_item_info *info = item_get_info(world, item);
    return info ? info->name : karst_block_describe(world, item_get_block(item))->name;
}

int item_get_stack_size(const karst_world *world, item_id item) {
    const karst_item_info *info = item_get_info(world, item);
    return info ? info->stack_size : KARST_DEFAULT_STACK_SIZE;
}

void item_format_title(const karst_world *world, item_id item, char title[ITEM_NAME_SIZE]) {
    const karst_item_info *info = item_get_info(world, item);
    if (!info)
        block_format_display_name(world, item_get_block(item), title);
    else if (*info->title)
        snprintf(title, ITEM_NAME_SIZE, "%s", info->title);
    else
        format_display_name(info->name, title);
}
