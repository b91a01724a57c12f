#include "world/regions/connected.h"

#include "base/bits.h"
#include "edit/block_roles.h"
#include "edit/patch_builder.h"
#include "world/cache/eviction.h"
#include "world/regions/provenance.h"

enum { CELLS_PER_REPORT = 1024 };

// The blocks through which the flood spreads: those that have the first block's origin or type.
typedef enum candidate_rule { ANY_BLOCK, BUILT_BLOCKS, PLACED_BLOCKS, SAME_TYPE } candidate_rule;

// A cell is removed from these masks when it is selected.
typedef struct chunk_candidates {
    cell_bitmap blocks;
    cell_bitmap plants; // selected only with the block below, so that no meadow joins a house
} chunk_candidates;

typedef struct flood {
    karst_selection *selection;
    chunk_cache *cache;
    const karst_connected_desc *desc;
    const block_variant *first;
    candidate_rule rule;
    bool treats_leaves_as_plants; // so that a building does not include a tree that touches it
    hash_table chunks;            // from a position to its chunk_candidates
    int3 latest_position;
    chunk_candidates *latest;
    buffer queue; // of int3
    karst_error *error;
} flood;

static void classify_row(const flood *flood, const chunk_cells *cells, int row, uint32_t mask,
                         chunk_candidates *candidates) {
    const block_table *blocks = flood->cache->definition->blocks;
    row_values ids;
    cells_read_row(cells, CHANNEL_BLOCK, row, ids);
    FOR_BITS (x, mask & row_find_nonzero(ids)) {
        const block_variant *variant = block_table_get_variant(blocks, ids[x]);
        if (flood->rule == SAME_TYPE &&
            strcmp(variant->info.base_name, flood->first->info.base_name) != 0)
            continue;
        const bool is_plant =
            (variant->info.is_replaceable && !flood->first->info.is_replaceable) ||
            (flood->treats_leaves_as_plants && classify_block(blocks, ids[x]) == ROLE_LEAVES);
        (is_plant ? candidates->plants : candidates->blocks)[row] |= 1U << x;
    }
}

static bool classify_chunk(const flood *flood, int3 position, chunk_candidates *candidates) {
    chunk_cache_trim(flood->cache);
    const chunk_cells *cells = chunk_cache_load_cells(flood->cache, position, flood->error);
    const bool uses_provenance = flood->rule == BUILT_BLOCKS || flood->rule == PLACED_BLOCKS;
    chunk_provenance provenance;
    if (!cells || (uses_provenance &&
                   !provenance_compute(&provenance, flood->cache, position, cells, flood->error)))
        return false;
    const uint32_t *masks = flood->rule == BUILT_BLOCKS ? provenance.built : provenance.placed;
    for (int row = 0; row < CHUNK_ROWS; row++)
        classify_row(flood, cells, row, uses_provenance ? masks[row] : UINT32_MAX, candidates);
    return true;
}

// Returns nullptr on failure. The result is valid until the next call.
static chunk_candidates *load_candidates(flood *flood, int3 position) {
    if (flood->latest && int3_equal(position, flood->latest_position))
        return flood->latest;
    const uint32_t known_count = flood->chunks.count;
    const uint32_t index = hash_table_insert(&flood->chunks, &position);
    if (flood->chunks.keys.failed) {
        (void)fail_memory(flood->error);
        return nullptr;
    }
    flood->latest = hash_table_get_value(&flood->chunks, index);
    flood->latest_position = position;
    return index < known_count || classify_chunk(flood, position, flood->latest) ? flood->latest
                                                                                 : nullptr;
}

static bool check_limits(const flood *flood) {
    const karst_selection *selection = flood->selection;
    const int3 first = flood->desc->cell;
    if (selection->cell_count > flood->desc->max_cell_count)
        return fail(flood->error, KARST_ERROR_LIMIT,
                    "more than %zu blocks are connected to %d,%d,%d: select a box instead",
                    flood->desc->max_cell_count, first.x, first.y, first.z);
    return box_get_volume(selection->box) <= KARST_MAX_SELECTION_VOLUME ||
           fail(flood->error, KARST_ERROR_LIMIT,
                "the blocks connected to %d,%d,%d span more than %d cells: select a box instead",
                first.x, first.y, first.z, KARST_MAX_SELECTION_VOLUME);
}

static bool visit_cell(flood *flood, int3 cell, bool is_above) {
    chunk_candidates *candidates = load_candidates(flood, cell_to_chunk(cell));
    if (!candidates)
        return false;
    const int row = get_row_index(cell.y, cell.z);
    const uint32_t bit = 1U << (cell.x & CHUNK_MASK);
    if (candidates->blocks[row] & bit)
        BUFFER_APPEND(int3, &flood->queue, cell);
    else if (!is_above || !(candidates->plants[row] & bit))
        return true;
    candidates->blocks[row] &= ~bit;
    candidates->plants[row] &= ~bit;
    return selection_add(flood->selection, cell, flood->error) && check_limits(flood);
}

// Blocks that share only an edge or a corner are connected too, as the steps of a roof are.
static bool run_flood(flood *flood, progress_range progress) {
    if (!visit_cell(flood, flood->desc->cell, false))
        return false;
    for (size_t next = 0; next < BUFFER_COUNT(int3, flood->queue); next++) {
        if (next % CELLS_PER_REPORT == 0 &&
            !progress_update(progress, next, flood->desc->max_cell_count, flood->error))
            return false;
        const int3 centre = BUFFER_ITEMS(int3, flood->queue)[next];
        const karst_box neighbours =
            box_intersect(box_expand((karst_box){centre, centre}, 1), get_world_bounds());
        FOR_BOX (cell, neighbours)
            if (!visit_cell(flood, cell, int3_equal(int3_subtract(cell, centre), (int3){.y = 1})))
                return false;
    }
    return !flood->queue.failed || fail_memory(flood->error);
}

static bool choose_rule(flood *flood) {
    const int3 cell = flood->desc->cell;
    const chunk_cells *cells =
        chunk_cache_load_cells(flood->cache, cell_to_chunk(cell), flood->error);
    chunk_provenance provenance;
    if (!cells ||
        !provenance_compute(&provenance, flood->cache, cell_to_chunk(cell), cells, flood->error))
        return false;
    const int index = get_cell_index(cell);
    if (cells_get_block(cells, index) == KARST_AIR)
        return fail(flood->error, KARST_ERROR_ARGUMENT, "there is no block at %d,%d,%d", cell.x,
                    cell.y, cell.z);
    flood->first =
        block_table_get_variant(flood->cache->definition->blocks, cells_get_block(cells, index));
    if (flood->desc->match != KARST_MATCH_STRUCTURE)
        flood->rule = flood->desc->match == KARST_MATCH_TYPE ? SAME_TYPE : ANY_BLOCK;
    else if (cell_bitmap_contains(provenance.placed, index))
        flood->rule = PLACED_BLOCKS;
    else
        flood->rule = cell_bitmap_contains(provenance.built, index) ? BUILT_BLOCKS : ANY_BLOCK;
    const block_role role =
        classify_block(flood->cache->definition->blocks, cells_get_block(cells, index));
    flood->treats_leaves_as_plants =
        flood->rule == PLACED_BLOCKS && role != ROLE_TRUNK && role != ROLE_LEAVES;
    return true;
}

bool connected_find_blocks(karst_selection *selection, chunk_cache *cache,
                           const karst_connected_desc *desc, progress_range progress,
                           karst_error *error) {
    heap *heap = cache->memory->heap;
    flood flood = {selection,
                   cache,
                   desc,
                   .chunks = hash_table_make_map(heap, sizeof(int3), sizeof(chunk_candidates)),
                   .queue.heap = heap,
                   .error = error};
    const bool ok = choose_rule(&flood) && run_flood(&flood, progress);
    hash_table_free(&flood.chunks);
    buffer_free(&flood.queue);
    return ok;
}
