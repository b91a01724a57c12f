#include "world/entities/falling_blocks.h"

#include "entity/motion.h"
#include "karst.h"

enum {
    MAX_UNCHECKED_BOXES = 2 * KARST_MAX_EDIT_CHUNKS, // bounds a world that is never stepped
    MAX_CELLS_PER_STEP = 4 * CHUNK_CELLS,
    MAX_STARTS_PER_STEP = 64,
    MAX_LANDING_RISE = 256, // above a cell that has been filled meanwhile
};

static bool is_falling_type(const karst_world *world, karst_block block) {
    return karst_block_get_properties(world, block)->falls &&
           karst_block_describe(world, block)->cell_count == 1;
}

void falling_blocks_open(falling_blocks *falling, const entity_store *store) {
    falling->unchecked_boxes.heap = falling->landed_ids.heap = store->heap;
    const block_table *blocks = store->cache->definition->blocks; // karst_block_at would expose ids
    for (int index = 0; index < blocks->count; index++)
        falling->is_enabled |= is_falling_type(store->world, blocks->in_order[index]);
}

void falling_blocks_close(falling_blocks *falling) {
    buffer_free(&falling->unchecked_boxes);
    buffer_free(&falling->landed_ids);
}

// Without memory for a box, its blocks stay where they are.
static void add_box(falling_blocks *falling, karst_box cells) {
    if (BUFFER_COUNT(karst_box, falling->unchecked_boxes) < MAX_UNCHECKED_BOXES &&
        buffer_reserve(&falling->unchecked_boxes, sizeof cells))
        BUFFER_APPEND(karst_box, &falling->unchecked_boxes, cells);
}

void falling_blocks_record_change(falling_blocks *falling, karst_box cells) {
    if (!falling->is_enabled)
        return;
    const int above = cells.high.y + 1;
    if (above & CHUNK_MASK)
        cells.high.y = above;
    else if (above <= KARST_MAX_Y)
        add_box(falling, (karst_box){{cells.low.x, above, cells.low.z},
                                     {cells.high.x, above, cells.high.z}});
    add_box(falling, cells);
}

static bool start_fall(step_state *step, int3 cell, karst_block block) {
    karst_world *world = step->store->world;
    const karst_entity_state state = {.feet = {cell.x + 0.5, cell.y, cell.z + 0.5},
                                      .item = karst_block_describe(world, block)->name,
                                      .count = 1};
    karst_entity id = 0;
    karst_error cause;
    karst_batch_begin(world);
    const bool ok = karst_entity_spawn(world, KARST_FALLING_BLOCK_ENTITY, &state, &id, &cause) &&
                    karst_set(world, cell, KARST_AIR, &cause);
    if (id && !ok)
        karst_entity_remove(world, id, nullptr);
    karst_batch_end(world);
    if (!ok && cause.status != KARST_ERROR_LIMIT)
        step->failure = cause;
    return ok;
}

// Returns false if `box` has to be checked again. A block with metadata, or inside ground, stays.
static bool check_box(step_state *step, karst_box box, int *start_count) {
    const cell_source *source = &step->cells;
    const chunk_cells *cells = nullptr;
    step->lacks_chunk = false;
    FOR_BOX (cell, box) {
        if (!cells && !(cells = source->get_chunk(source->context, cell_to_chunk(cell))))
            break;
        const int index = get_cell_index(cell);
        const karst_block block = cells_get_block(cells, index);
        if (block == KARST_AIR || !is_falling_type(step->store->world, block) ||
            cells_get_density(cells, index) < 0 ||
            (cells->metadata && metadata_table_find(cells->metadata, index).size) ||
            !is_open_to_falling_blocks(source, (int3){cell.x, cell.y - 1, cell.z}))
            continue;
        if (++*start_count > MAX_STARTS_PER_STEP || !start_fall(step, cell, block))
            return false;
        cells = nullptr; // the edit may have evicted them
    }
    return !step->lacks_chunk || step->failure.status;
}

// A block that the world lacks stays an entity.
static void land_block(step_state *step, entity *entity) {
    karst_world *world = step->store->world;
    int3 cell = point_to_cell(entity->state.feet);
    const int max_y = min_int(cell.y + MAX_LANDING_RISE, KARST_MAX_Y);
    step->lacks_chunk = false;
    while (cell.y <= max_y && !is_open_to_falling_blocks(&step->cells, cell) && !step->lacks_chunk)
        cell.y++;
    karst_block block;
    if (cell.y > max_y || step->lacks_chunk ||
        !karst_block_find(world, entity_get_state(entity).item, &block, nullptr))
        return;
    karst_batch_begin(world);
    if (karst_set(world, cell, block, &step->failure))
        karst_entity_remove(world, entity->id, nullptr);
    karst_batch_end(world);
}

void falling_blocks_apply(falling_blocks *falling, step_state *step) {
    FOR_BUFFER (const karst_entity, id, falling->landed_ids)
        land_block(step, entity_set_find(&step->store->set, *id));
    buffer_truncate(&falling->landed_ids, 0);

    buffer *boxes = &falling->unchecked_boxes;
    size_t checked_count = 0;
    int start_count = 0;
    for (double cell_count = 0;
         checked_count < BUFFER_COUNT(karst_box, *boxes) && cell_count < MAX_CELLS_PER_STEP;) {
        const karst_box box = BUFFER_ITEMS(karst_box, *boxes)[checked_count++];
        cell_count += box_get_volume(box);
        if (!check_box(step, box, &start_count)) {
            add_box(falling, box);
            break;
        }
    }
    const size_t checked_size = checked_count * sizeof(karst_box);
    if (checked_size)
        memmove(boxes->bytes, boxes->bytes + checked_size, boxes->size - checked_size);
    buffer_truncate(boxes, boxes->size - checked_size);
}
