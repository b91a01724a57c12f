// The public calls that read and write the metadata of a world's cells.
#include "grid/metadata_value.h"
#include "world/cache/eviction.h"
#include "world/editor/change.h"
#include "world/world.h"

bool karst_get_metadata(karst_world *world, karst_cell cell, karst_bytes *metadata,
                        karst_error *error) {
    if (!validate_cell(cell, error))
        return false;
    chunk_cache_trim(&world->cache);
    const chunk_cells *cells = chunk_cache_load_cells(&world->cache, cell_to_chunk(cell), error);
    if (!cells)
        return false;
    karst_bytes value = metadata_table_find(cells->metadata, get_cell_index(cell));
    if (value.size) {
        void *copy = heap_allocate(world->memory.heap, value.size);
        if (!copy)
            return fail_memory(error);
        value.data = memcpy(copy, value.data, value.size);
    }
    *metadata = value;
    return true;
}

typedef struct assignment {
    int3 cell;
    buffer list; // of its one item, or empty
} assignment;

static bool write_assignment(void *context, patch_builder *builder, karst_error *error) {
    const assignment *assignment = context;
    const int3 cell = assignment->cell;
    if (assignment->list.size && patch_builder_get_block(builder, cell) == KARST_AIR)
        return fail(error, KARST_ERROR_ARGUMENT,
                    "cannot set metadata at %d,%d,%d: the cell has no block", cell.x, cell.y,
                    cell.z);
    cell_bitmap replaced = {};
    cell_bitmap_add(replaced, get_cell_index(cell));
    patch_builder_write_metadata(builder, replaced, metadata_list_from_buffer(&assignment->list));
    return true;
}

bool karst_set_metadata(karst_world *world, karst_cell cell, karst_bytes metadata,
                        karst_error *error) {
    if (!validate_cell(cell, error) || !metadata_validate(metadata, error))
        return false;
    assignment assignment = {cell, {.heap = world->memory.heap}};
    metadata_list_append(&assignment.list, (metadata_item){get_cell_index(cell), metadata});
    const change change = {&(edit){.kind = EDIT_PATCH, .box = {cell, cell}}, 1, KARST_CAUSE_EDIT,
                           .write = write_assignment, .write_context = &assignment};
    const bool ok = (!assignment.list.failed || fail_memory(error)) &&
                    editor_apply_change(&world->editor, &change, error);
    buffer_free(&assignment.list);
    return ok;
}

typedef struct listing {
    karst_world *world;
    karst_box box;
    bool (*visit)(void *context, const karst_cell_metadata *item);
    void *context;
    karst_error failure;
} listing;

// The callback may read the world and so evict the chunk, whose cells are therefore retained.
static bool visit_cells(const listing *listing, int3 chunk, const chunk_cells *resident) {
    if (!resident || !resident->metadata)
        return true;
    chunk_cells cells = cells_retain(resident);
    metadata_list list = metadata_table_get_list(cells.metadata);
    bool continues = true;
    for (metadata_item item; continues && metadata_list_pop(&list, &item);) {
        const karst_cell_metadata found = {metadata_item_get_cell(item, chunk),
                                           cells_get_block(&cells, item.index), item.value};
        continues =
            !box_contains(listing->box, found.cell) || listing->visit(listing->context, &found);
    }
    cells_release(&cells);
    return continues;
}

static bool visit_edited_chunk(void *context, karst_box bounds) {
    listing *listing = context;
    chunk_cache *cache = &listing->world->cache;
    const int3 chunk = cell_to_chunk(bounds.low);
    chunk_cache_trim(cache);
    const chunk_cells *cells = chunk_cache_load_cells(cache, chunk, &listing->failure);
    return cells && visit_cells(listing, chunk, cells);
}

// Generated terrain has no metadata, so only edited chunks need loading.
bool karst_list_metadata(karst_world *world, karst_box box, bool loaded_only,
                         bool (*visit)(void *context, const karst_cell_metadata *item),
                         void *context, karst_error *error) {
    box = box_intersect(box_normalize(box), get_world_bounds());
    if (box_is_empty(box))
        return true;
    listing listing = {world, box, visit, context, .failure.status = KARST_OK};
    if (!loaded_only)
        return karst_list_edited_chunks(world, box, visit_edited_chunk, &listing, error) &&
               (!listing.failure.status || fail_with(error, &listing.failure));
    if (!validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "a listing of resident chunks", error))
        return false;
    const karst_box chunks = box_to_chunks(box);
    FOR_BOX (chunk, chunks)
        if (!visit_cells(&listing, chunk, chunk_cache_find_cells(&world->cache, chunk)))
            break;
    return true;
}
