// The part of the patch builder that keeps each block's metadata with it.
#include "edit/patch_builder.h"

#include "base/simd.h"

static bool are_same_type(const block_table *blocks, karst_block first, karst_block second) {
    return strcmp(block_table_get_variant(blocks, first)->info.base_name,
                  block_table_get_variant(blocks, second)->info.base_name) == 0;
}

typedef struct metadata_masks {
    cell_bitmap forward, inverse; // the cells whose blocks each patch lists
    cell_bitmap removed;          // lose their old metadata
    cell_bitmap accepted;         // take the new metadata
} metadata_masks;

// Applies one row of a forward `entry` of blocks to `masks`.
static void mark_row(const patch_builder *builder, const patch_entry *entry, int row,
                     metadata_masks *masks) {
    const chunk_cells *cells = patch_builder_get_cells(builder);
    const uint32_t listed = patch_entry_get_cells(entry);
    masks->forward[row] |= listed;
    masks->accepted[row] =
        (masks->accepted[row] & ~listed) | (listed & ~compare_row_in_range(entry->values, 0, 1));
    metadata_list list = metadata_table_get_rows(cells->metadata, row, row + 1);
    for (metadata_item item; metadata_list_pop(&list, &item);) {
        const int x = item.index & CHUNK_MASK;
        if (listed >> x & 1 &&
            !are_same_type(builder->blocks, cells_get_block(cells, item.index), entry->values[x]))
            cell_bitmap_add(masks->removed, item.index);
    }
}

// `masks` must be zeroed. Returns the old metadata of the rows that the patch can affect.
static metadata_list compute_masks(const patch_builder *builder, const cell_bitmap replaced,
                                   metadata_masks *masks) {
    const chunk_cells *cells = patch_builder_get_cells(builder);
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (replaced[row]) {
            row_values blocks;
            cells_read_row(cells, CHANNEL_BLOCK, row, blocks);
            masks->accepted[row] = ~compare_row_in_range(blocks, 0, 1);
            masks->removed[row] = replaced[row];
        }
    patch_reader entries = patch_read_open_section(&builder->forward, builder->forward_start);
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        if (entry.channel == CHANNEL_BLOCK)
            FOR_ENTRY_ROWS (row, entry)
                mark_row(builder, &entry, row, masks);
    patch_find_blocks(patch_read_open_section(&builder->inverse, builder->inverse_start),
                      masks->inverse);

    int first_row = CHUNK_ROWS, end_row = 0;
    for (int row = 0; row < CHUNK_ROWS; row++) {
        masks->accepted[row] &= replaced[row];
        if (masks->forward[row] | replaced[row]) {
            first_row = min_int(first_row, row);
            end_row = row + 1;
        }
    }
    return metadata_table_get_rows(cells->metadata, min_int(first_row, end_row), end_row);
}

// Lists in `patch` the unchanged blocks of the `changed` cells that are not yet in `listed`, and
// then the metadata of every listed cell.
static void finish_entries(buffer *patch, const chunk_cells *cells, const cell_bitmap changed,
                           cell_bitmap listed, metadata_list list) {
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (changed[row] & ~listed[row]) {
            row_values blocks;
            cells_read_row(cells, CHANNEL_BLOCK, row, blocks);
            patch_write(patch, CHANNEL_BLOCK, row, changed[row] & ~listed[row], blocks);
            listed[row] |= changed[row];
        }
    patch_write_metadata(patch, list, listed);
}

void patch_builder_write_metadata(patch_builder *builder, const cell_bitmap replaced,
                                  metadata_list list) {
    const chunk_cells *cells = patch_builder_get_cells(builder);
    builder->has_written_metadata = true;
    if (builder->forward.failed || builder->inverse.failed || !(list.size || cells->metadata))
        return;
    metadata_masks masks = {};
    const metadata_list old_list = compute_masks(builder, replaced, &masks);
    buffer merged = {.heap = builder->forward.heap};
    metadata_list_merge(old_list, masks.removed, list, masks.accepted, &merged);
    builder->forward.failed = merged.failed;
    builder->metadata_size =
        metadata_table_get_list(cells->metadata).size - old_list.size + merged.size;

    cell_bitmap changed = {};
    metadata_list_compare(old_list, metadata_list_from_buffer(&merged), changed);
    for (int row = 0; row < CHUNK_ROWS; row++)
        if (changed[row])
            patch_builder_record_change(builder, METADATA_CHANGED, changed[row],
                                        1U << (row >> CHUNK_SHIFT), 1U << (row & CHUNK_MASK));
    finish_entries(&builder->forward, cells, changed, masks.forward,
                   metadata_list_from_buffer(&merged));
    finish_entries(&builder->inverse, cells, changed, masks.inverse, old_list);
    buffer_free(&merged);
}

void patch_builder_copy_metadata(patch_builder *builder, patch_reader entries) {
    const metadata_list list = patch_find_metadata(entries);
    if (!list.size && !patch_builder_get_cells(builder)->metadata)
        return;
    cell_bitmap replaced = {};
    patch_find_blocks(entries, replaced);
    patch_builder_write_metadata(builder, replaced, list);
}
