#include "render/terrain/lod_terrain.h"

#include "render/mesh/preparer.h"

#include <string.h>

static const double FADE_SECONDS = 0.3;

enum { BLOCK_PAGES = 8192 }; // 4 MiB

static void store_tile(lod_terrain *terrain, size_t index, lod_tile tile) {
    terrain->tiles.items[index] = tile;
    if (!tile.evicted)
        terrain->tile_in_slot.items[tile.slot] = (uint32_t)index + 1;
}

// Returns `to`, the tile's new index.
static size_t swap_tile(lod_terrain *terrain, size_t from, size_t to) {
    lod_tile moved = terrain->tiles.items[from];
    store_tile(terrain, from, terrain->tiles.items[to]);
    store_tile(terrain, to, moved);
    return to;
}

static void remove_tile(lod_terrain *terrain, size_t index) {
    if (index < terrain->active_count)
        index = swap_tile(terrain, index, --terrain->active_count);
    const lod_tile *tile = &terrain->tiles.items[index];
    if (tile->elements.count)
        arena_release(&terrain->blocks.items[tile->block].arena, tile->elements);
    free(tile->clusters);
    if (!tile->evicted)
        terrain->tile_in_slot.items[tile->slot] = 0;
    if (index < --terrain->tiles.count)
        store_tile(terrain, index, terrain->tiles.items[terrain->tiles.count]);
}

void lod_terrain_clear(lod_terrain *terrain) {
    while (terrain->tiles.count)
        remove_tile(terrain, terrain->tiles.count - 1);
}

void lod_terrain_close(lod_terrain *terrain) {
    lod_terrain_clear(terrain);
    for (size_t index = 0; index < terrain->blocks.count; index++)
        arena_free(&terrain->blocks.items[index].arena);
    array_free(&terrain->blocks);
    array_free(&terrain->tiles);
    array_free(&terrain->tile_in_slot);
}

// Returns nullptr if out of memory.
static lod_buffer_block *find_block(lod_terrain *terrain, uint32_t elements, size_t index_size) {
    for (lod_buffer_block *block = terrain->blocks.items;
         block < terrain->blocks.items + terrain->blocks.count; block++)
        if (block->index_size == index_size && arena_has_capacity(&block->arena, elements))
            return block;
    if (!array_reserve(&terrain->blocks, terrain->blocks.count + 1))
        return nullptr;
    terrain->blocks.items[terrain->blocks.count] =
        (lod_buffer_block){{.unit = UNIT_LOD_VERTICES,
                            .element_size = sizeof(karst_far_vertex),
                            .page_size = LOD_PAGE,
                            .initial_pages = BLOCK_PAGES},
                           index_size};
    return &terrain->blocks.items[terrain->blocks.count++];
}

static bool upload_tile(lod_terrain *terrain, lod_tile *tile, const karst_mesh *mesh,
                        karst_error *error) {
    const prepared_tile *prepared = mesh->attachment;
    lod_buffer_block *block = find_block(terrain, prepared->element_count, prepared->index_size);
    if (!block)
        return failure_of_memory(error);
    tile->block = (uint16_t)(block - terrain->blocks.items);
    if (!arena_allocate(&block->arena, prepared->elements, prepared->element_count,
                        (page_entry){tile->origin, tile->cell_size}, &tile->elements, error))
        return false;
    size_t offset = (tile->elements.first + prepared->vertex_count) * sizeof(karst_far_vertex);
    for (int part = 0; part < KARST_FAR_PART_COUNT; part++) {
        tile->parts[part] = mesh->far_ranges[part];
        tile->parts[part].first += (uint32_t)(offset / prepared->index_size);
    }
    tile->bounds = prepared->bounds;
    if (prepared->clustered && !(tile->clusters = malloc(sizeof *tile->clusters)))
        return failure_of_memory(error);
    if (prepared->clustered)
        *tile->clusters = *prepared_tile_get_clusters(prepared);
    return true;
}

// Frees `event`'s slot. Returns its tile's visibility state if `event` remeshes that same tile.
static visibility free_slot(lod_terrain *terrain, const karst_mesh_event *event) {
    uint32_t entry = slot_table_get(&terrain->tile_in_slot, event->slot);
    if (!entry)
        return (visibility){0};
    lod_tile *tile = &terrain->tiles.items[entry - 1];
    bool remade = event->mesh.attachment && tile->cell_size == event->cell_size &&
                  memcmp(&tile->origin, &event->origin, sizeof tile->origin) == 0;
    visibility previous = remade ? tile->visibility : (visibility){0};
    tile->evicted = true;
    terrain->tile_in_slot.items[event->slot] = 0;
    if (remade || tile->fade_alpha <= 0)
        remove_tile(terrain, entry - 1);
    return previous;
}

bool lod_terrain_apply_event(lod_terrain *terrain, const karst_mesh_event *event,
                             karst_error *error) {
    visibility previous = free_slot(terrain, event);
    const karst_mesh *mesh = &event->mesh;
    if (!mesh->attachment)
        return true;
    if (!slot_table_extend(&terrain->tile_in_slot, event->slot) ||
        !array_reserve(&terrain->tiles, terrain->tiles.count + 1))
        return failure_of_memory(error);
    lod_tile *tile = &terrain->tiles.items[terrain->tiles.count++];
    *tile =
        (lod_tile){event->origin, event->cell_size, .slot = event->slot, .visibility = previous};
    terrain->tile_in_slot.items[event->slot] = (uint32_t)terrain->tiles.count;
    if (!upload_tile(terrain, tile, mesh, error)) {
        remove_tile(terrain, terrain->tiles.count - 1);
        return false;
    }
    return true;
}

void lod_terrain_set_draw_list(lod_terrain *terrain, const karst_shown *shown, size_t count) {
    for (size_t index = 0; index < terrain->active_count; index++)
        terrain->tiles.items[index].shown = false;
    for (const karst_shown *next = shown; next < shown + count; next++) {
        uint32_t entry = slot_table_get(&terrain->tile_in_slot, next->slot);
        if (!entry)
            continue;
        size_t index = entry > terrain->active_count
                           ? swap_tile(terrain, entry - 1, terrain->active_count++)
                           : entry - 1;
        terrain->tiles.items[index].shown = true;
        terrain->tiles.items[index].seams = next->seams;
    }
}

void lod_terrain_advance_fades(lod_terrain *terrain, double seconds) {
    float loss = seconds > 0 ? (float)(seconds / FADE_SECONDS) : 1;
    for (size_t index = terrain->active_count; index-- > 0;) {
        lod_tile *tile = &terrain->tiles.items[index];
        tile->fade_alpha = tile->shown ? 1 : tile->fade_alpha > loss ? tile->fade_alpha - loss : 0;
        if (tile->evicted && tile->fade_alpha <= 0)
            remove_tile(terrain, index);
        else if (tile->fade_alpha <= 0)
            swap_tile(terrain, index, --terrain->active_count);
    }
}
