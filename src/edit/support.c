#include "edit/support.h"

#include "base/bits.h"
#include "base/simd.h"

static bool is_dependent(const block_variant *variant) {
    return variant->support_face != KARST_FACE_COUNT || variant->linked_faces;
}

bool support_can_skip_chunk(const block_table *blocks, const chunk_cells *cells) {
    const cell_channel *ids = &cells->channels[CHANNEL_BLOCK];
    if (ids->buffer)
        return false;
    return !is_dependent(block_table_get_variant(blocks, (karst_block)ids->fill));
}

// Zeroes a y slice on first use, since most patches touch few slices.
static row_loss *get_row_masks(support_loss *loss, int row) {
    int y = row >> CHUNK_SHIFT;
    if (!(loss->slices >> y & 1))
        memset(&loss->rows[get_row_index(y, 0)], 0, CHUNK_SIZE * sizeof *loss->rows);
    loss->slices |= 1U << y;
    return &loss->rows[row];
}

static uint32_t row_find_ground(const row_values density) {
    return compare_row_in_range(density, 128, 256);
}

// Excludes opaque cubes, which never need support.
static uint32_t row_find_shapes(const row_values ids) {
    return compare_row_in_range(ids, FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID);
}

// A change of state that keeps the links, such as opening a door, removes nothing.
static void mark_links(row_loss *loss, const block_table *blocks, const chunk_cells *cells, int row,
                       const patch_entry *entry) {
    row_values ids;
    cells_read_row(cells, CHANNEL_BLOCK, row, ids);
    FOR_BITS (x, row_find_shapes(ids) & patch_entry_get_cells(entry)) {
        const block_variant *old_variant = block_table_get_variant(blocks, ids[x]);
        const block_variant *new_variant = block_table_get_variant(blocks, entry->values[x]);
        FOR_BITS (face, old_variant->linked_faces & ~(unsigned)new_variant->linked_faces)
            loss->unlinked[face] |= 1U << x;
    }
}

static void mark_blocks(support_loss *loss, const block_table *blocks, const chunk_cells *cells,
                        const patch_entry *entry) {
    const uint32_t filled = patch_entry_get_cells(entry) & row_find_nonzero(entry->values);
    const bool may_have_links = !support_can_skip_chunk(blocks, cells);
    FOR_ENTRY_ROWS (row, *entry) {
        row_loss *masks = get_row_masks(loss, row);
        masks->rewritten |= patch_entry_get_cells(entry);
        masks->filled |= filled;
        if (may_have_links)
            mark_links(masks, blocks, cells, row, entry);
    }
}

static void mark_ground(support_loss *loss, const patch_entry *entry) {
    const uint32_t inside = row_find_ground(entry->values);
    FOR_ENTRY_ROWS (row, *entry) {
        row_loss *masks = get_row_masks(loss, row);
        masks->buried |= patch_entry_get_cells(entry) & inside;
        masks->dug |= patch_entry_get_cells(entry) & ~inside;
    }
}

// Computes `loss->lost`. Returns a mask of the cells that may leave a block unsupported.
static uint32_t find_lost_support(row_loss *loss, const chunk_cells *cells, int row) {
    uint32_t old_ground = cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row);
    uint32_t new_ground = (old_ground & ~loss->dug) | loss->buried;
    uint32_t emptied = loss->rewritten & ~loss->filled;
    loss->buried &= ~old_ground;
    if ((emptied | old_ground) & ~new_ground) {
        row_values ids;
        cells_read_row(cells, CHANNEL_BLOCK, row, ids);
        uint32_t old_blocks = row_find_nonzero(ids),
                 new_blocks = (old_blocks & ~emptied) | loss->filled;
        loss->lost = (old_blocks | old_ground) & ~(new_blocks | new_ground);
    }
    uint32_t affected = loss->lost | loss->buried;
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        affected |= loss->unlinked[face];
    return affected;
}

bool support_find_loss(support_loss *loss, const block_table *blocks, int3 chunk,
                       const chunk_cells *cells, patch_reader entries) {
    loss->chunk = chunk;
    loss->slices = 0;
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        if (entry.channel == CHANNEL_BLOCK)
            mark_blocks(loss, blocks, cells, &entry);
        else if (entry.channel == CHANNEL_DENSITY)
            mark_ground(loss, &entry);
    uint32_t xs = 0, ys = 0, zs = 0;
    FOR_BITS (y, loss->slices)
        for (int z = 0; z < CHUNK_SIZE; z++) {
            row_loss *row = &loss->rows[get_row_index(y, z)];
            if (!(row->rewritten | row->buried | row->dug))
                continue;
            uint32_t affected = find_lost_support(row, cells, get_row_index(y, z));
            xs |= affected;
            ys |= (uint32_t)(affected != 0) << y;
            zs |= (uint32_t)(affected != 0) << z;
        }
    if (xs)
        loss->box = box_from_masks(chunk, xs, ys, zs);
    return xs;
}

karst_box support_get_affected_box(const support_loss *loss, int3 chunk) {
    // Support acts through a face, so the box grows only along the axis on which `chunk` is offset.
    int3 offset = int3_subtract(chunk, loss->chunk);
    bool is_own = int3_equal(chunk, loss->chunk);
    int3 margin = {is_own || offset.x, is_own || (offset.y && !offset.x),
                   is_own || (offset.z && !offset.x && !offset.y)};
    karst_box bounds = {int3_subtract(loss->box.low, margin), int3_add(loss->box.high, margin)};
    return box_intersect(bounds, get_chunk_bounds(chunk));
}

// Returns the masks of the row of `cell`, restricted to that cell.
static row_loss get_cell_loss(const support_loss *loss, int3 cell) {
    if (!int3_equal(cell_to_chunk(cell), loss->chunk) ||
        !(loss->slices >> (cell.y & CHUNK_MASK) & 1))
        return (row_loss){0};
    const row_loss *row = &loss->rows[get_row_index(cell.y, cell.z)];
    const uint32_t bit = 1U << (cell.x & CHUNK_MASK);
    row_loss masked = {
        .rewritten = row->rewritten & bit, .buried = row->buried & bit, .lost = row->lost & bit};
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        masked.unlinked[face] = row->unlinked[face] & bit;
    return masked;
}

static bool loses_support(const support_loss *loss, const block_variant *variant, int3 cell) {
    if (!is_dependent(variant) || get_cell_loss(loss, cell).rewritten)
        return false;
    FOR_BITS (face, variant->linked_faces)
        if (get_cell_loss(loss, int3_add(cell, get_face_normal((karst_face)face)))
                .unlinked[face ^ 1])
            return true;
    return variant->support_face != KARST_FACE_COUNT &&
           (get_cell_loss(loss, int3_add(cell, get_face_normal(variant->support_face))).lost ||
            (variant->info.is_replaceable && get_cell_loss(loss, cell).buried));
}

void support_list_unsupported(const support_loss *loss, const block_table *blocks, int3 chunk,
                              const chunk_cells *cells, buffer *unsupported) {
    if (support_can_skip_chunk(blocks, cells))
        return;
    karst_box part = support_get_affected_box(loss, chunk);
    FOR_ROWS (y, z, part) {
        row_values row;
        cells_read_row(cells, CHANNEL_BLOCK, get_row_index(y, z), row);
        uint32_t found = 0;
        FOR_BITS (x, row_find_shapes(row) & make_row_mask(part.low.x, part.high.x)) {
            int3 cell = {get_chunk_origin(chunk).x + x, y, z};
            if (loses_support(loss, block_table_get_variant(blocks, row[x]), cell))
                found |= 1U << x;
        }
        if (found)
            BUFFER_APPEND(row_cells, unsupported, (row_cells){chunk, get_row_index(y, z), found});
    }
}

void support_remove_blocks(patch_builder *builder, patch_reader entries,
                           const row_cells *unsupported, size_t count) {
    uint32_t rewritten[CHUNK_ROWS] = {0}, removed[CHUNK_ROWS] = {0};
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        if (entry.channel == CHANNEL_BLOCK)
            FOR_ENTRY_ROWS (row, entry)
                rewritten[row] |= patch_entry_get_cells(&entry);
    for (size_t index = 0; index < count; index++)
        removed[unsupported[index].row] |= unsupported[index].cells;
    for (int row = 0; row < CHUNK_ROWS; row++)
        patch_builder_write_value(builder, CHANNEL_BLOCK, row, removed[row] & ~rewritten[row],
                                  KARST_AIR);
}
