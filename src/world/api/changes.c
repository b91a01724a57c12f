// The public calls that observe changes: listeners, validators, and the cells of a change.
#include "base/bits.h"
#include "world/cache/eviction.h"
#include "world/editor/context.h"
#include "world/editor/observers.h"
#include "world/world.h"

karst_listener karst_world_set_listener(karst_world *world, karst_listener listener) {
    return editor_set_listener(&world->editor, listener);
}

bool karst_world_add_listener(karst_world *world, karst_listener listener, karst_error *error) {
    return editor_add_listener(&world->editor, listener, error);
}

void karst_world_remove_listener(karst_world *world, karst_listener listener) {
    editor_remove_listener(&world->editor, listener);
}

karst_validator karst_world_set_validator(karst_world *world, karst_validator validator) {
    return editor_set_validator(&world->editor, validator);
}

// One side of a change in one row: its values where it lists them, and otherwise those of `cells`.
typedef struct row_state {
    row_values channels[SAVED_CHANNEL_COUNT];
} row_state;

static row_state read_row_state(const dense_patch *side, const chunk_cells *cells, int row) {
    row_state state;
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        cells_read_row(cells, id, row, state.channels[id]);
        FOR_BITS (x, side->masks[id][row])
            state.channels[id][x] = side->rows[id][row][x];
    }
    return state;
}

static karst_contents get_cell_state(const block_table *blocks, const row_state *state, int x,
                                     float *distance) {
    const int density = (int8_t)state->channels[CHANNEL_DENSITY][x];
    *distance = (float)density / DENSITY_PER_CELL;
    return make_cell_contents(blocks, state->channels[CHANNEL_BLOCK][x], density,
                              (karst_material)state->channels[CHANNEL_MATERIAL][x],
                              (uint8_t)state->channels[CHANNEL_WATER][x]);
}

static void visit_cells(const block_table *blocks, karst_box box, const dense_delta *delta,
                        const chunk_cells *cells,
                        bool (*visit)(void *context, const karst_cell_change *cell),
                        void *context) {
    metadata_list old_metadata = metadata_list_from_buffer(&delta->before.metadata),
                  new_metadata = metadata_list_from_buffer(&delta->after.metadata);
    FOR_ROWS (y, z, box) {
        const int row = get_row_index(y, z);
        uint32_t changed = 0;
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            changed |= delta->before.masks[id][row];
        if (!changed)
            continue;
        const row_state before = read_row_state(&delta->before, cells, row);
        const row_state after = read_row_state(&delta->after, cells, row);
        FOR_BITS (x, changed) {
            karst_cell_change cell = {.cell = {(box.low.x & ~CHUNK_MASK) + x, y, z}};
            cell.before = get_cell_state(blocks, &before, x, &cell.distance_before);
            cell.after = get_cell_state(blocks, &after, x, &cell.distance_after);
            const int index = get_cell_index(cell.cell);
            if (cell_bitmap_contains(delta->before.masks[CHANNEL_BLOCK], index)) {
                cell.metadata_before = metadata_list_seek(&old_metadata, index);
                cell.metadata_after = metadata_list_seek(&new_metadata, index);
            } else if (cells->metadata) {
                cell.metadata_before = cell.metadata_after =
                    metadata_table_find(cells->metadata, index);
            }
            if (!visit(context, &cell))
                return;
        }
    }
}

// `visit` may read the world and so evict the chunk, whose cells are therefore retained.
bool karst_change_list_cells(const karst_change *change,
                             bool (*visit)(void *context, const karst_cell_change *cell),
                             void *context, karst_error *error) {
    const editor *editor = change->delta->set->editor;
    chunk_cache_trim(editor->cache);
    const dense_delta *delta = observers_read_delta(change->delta, error);
    const chunk_cells *loaded =
        delta ? chunk_cache_load_cells(editor->cache, cell_to_chunk(change->box.low), error)
              : nullptr;
    if (!loaded)
        return false;
    chunk_cells cells = cells_retain(loaded);
    visit_cells(editor->definition->blocks, change->box, delta, &cells, visit, context);
    cells_release(&cells);
    return true;
}
