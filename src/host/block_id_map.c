#include "host/block_id_map.h"

#include "base/result.h"
#include "pack/pack.h"

#include <stdio.h>

// Names each block by its `number`, for error messages. Water is defined at index 0, which air does
// not need.
static bool define_block(content *content, block_def *defs, size_t number, karst_block_desc desc,
                         karst_error *error) {
    if ((unsigned)desc.shape >= KARST_SHAPE_CUSTOM || (unsigned)desc.opacity >= KARST_OPACITY_COUNT)
        return fail(error, KARST_ERROR_ARGUMENT, "block %zu has no such shape or opacity", number);
    block_def *def = &defs[number];
    *def = (block_def){.shape = desc.shape ? desc.shape : KARST_SHAPE_CUBE,
                       .opacity = desc.opacity,
                       .tint = {255, 255, 255}};
    if (def->shape != KARST_SHAPE_CUBE && !pack_add_presets(content, error))
        return false;
    def->shape_desc = content->presets[def->shape];
    memcpy(def->tiles, desc.tiles, sizeof def->tiles);
    if (desc.shape == KARST_SHAPE_WATER) {
        if (defs[0].shape == KARST_SHAPE_WATER)
            return fail(error, KARST_ERROR_ARGUMENT, "block %zu is a second kind of water", number);
        defs[0] = *def;
    }
    snprintf(def->name, sizeof def->name, "%zu", number);
    return true;
}

static bool resolve_block(block_id_map *block_id_map, size_t number, const char *state,
                          karst_error *error) {
    const block_def *def = block_id_map->content.blocks[number];
    // oversized, so that a long state is rejected instead of truncated
    char text[2 * BLOCK_TEXT_SIZE];
    snprintf(text, sizeof text, state && *state ? "%s[%s]" : "%s", def->name, state);
    karst_block *id = &block_id_map->ids[number];
    if (!block_table_find(block_id_map->blocks,
                          def->shape == KARST_SHAPE_WATER ? WATER_BLOCK : text, id, error))
        return false;
    block_id_map->numbers[*id] = (karst_block)number;
    return true;
}

static karst_block_desc make_default_cube(size_t number) {
    const uint16_t tile = (uint16_t)number;
    return (karst_block_desc){.tiles = {tile, tile, tile, tile, tile, tile}};
}

bool block_id_map_init(block_id_map *block_id_map, heap *heap, const karst_block_desc *blocks,
                       size_t count, karst_error *error) {
    count = blocks ? count : KARST_MAX_MESHER_BLOCKS;
    if (count == 0 || count > KARST_MAX_MESHER_BLOCKS)
        return fail(error, KARST_ERROR_LIMIT, "a mesher takes 1 to %d kinds of block, not %zu",
                    KARST_MAX_MESHER_BLOCKS, count);
    content *content = &block_id_map->content;
    content->heap = heap;
    content->blocks = (block_def **)heap_allocate(heap, count * sizeof(block_def *));
    block_def *defs = content_allocate(content, count * sizeof *defs, error);
    if (!content->blocks || !defs)
        return fail_memory(error);
    for (; (size_t)content->block_count < count; content->block_count++)
        content->blocks[content->block_count] = &defs[content->block_count];
    block_id_map->count = count;
    for (size_t number = 1; number < count; number++)
        if (!define_block(content, defs, number,
                          blocks ? blocks[number] : make_default_cube(number), error))
            return false;
    memcpy(defs[0].name, WATER_BLOCK, sizeof WATER_BLOCK);
    defs[0].shape = KARST_SHAPE_WATER;
    if (!content_index_blocks(content))
        return fail_memory(error);
    if (!block_table_create(&block_id_map->blocks, &block_id_map->content, error))
        return false;
    for (size_t number = 1; number < count; number++)
        if (!resolve_block(block_id_map, number, blocks ? blocks[number].state : nullptr, error))
            return false;
    return true;
}

void block_id_map_free(block_id_map *block_id_map) {
    block_table_destroy(block_id_map->blocks);
    pack_free(&block_id_map->content);
}
