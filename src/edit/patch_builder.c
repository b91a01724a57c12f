#include "edit/patch_builder.h"

#include "base/bits.h"
#include "base/simd.h"
#include "grid/liquid_layer.h"

void patch_builder_reset(patch_builder *builder, int3 chunk) {
    builder->chunk = chunk;
    memset(builder->neighbours, 0, sizeof builder->neighbours);
    builder->changed_channels = builder->changed_xs = builder->changed_ys = builder->changed_zs = 0;
    builder->has_written_metadata = false;
}

void patch_builder_open_chunk(patch_builder *builder, int3 chunk) {
    patch_builder_reset(builder, chunk);
    builder->forward_start = patch_open_section(&builder->forward, chunk);
    builder->inverse_start = patch_open_section(&builder->inverse, chunk);
}

void patch_builder_close_chunk(patch_builder *builder) {
    static const cell_bitmap no_cells;
    if (builder->changed_channels & 1U << CHANNEL_BLOCK &&
        patch_builder_get_cells(builder)->metadata && !builder->has_written_metadata)
        patch_builder_write_metadata(builder, no_cells, (metadata_list){});
    patch_close_section(&builder->forward, builder->forward_start);
    patch_close_section(&builder->inverse, builder->inverse_start);
    if (builder->changed_channels)
        builder->changed = box_from_masks(builder->chunk, builder->changed_xs, builder->changed_ys,
                                          builder->changed_zs);
}

bool patch_builder_merge(patch_builder *builder, const struct patch_builder *source) {
    if (source->forward.failed || source->inverse.failed)
        return false;
    if (!source->changed_channels)
        return true;
    buffer_append(&builder->forward, source->forward.bytes, source->forward.size);
    buffer_append(&builder->inverse, source->inverse.bytes, source->inverse.size);
    patch_builder_record_change(builder, source->changed_channels, source->changed_xs,
                                source->changed_ys, source->changed_zs);
    return true;
}

karst_box box_from_masks(int3 chunk, uint32_t xs, uint32_t ys, uint32_t zs) {
    karst_box whole = get_chunk_bounds(chunk);
    return (karst_box){
        int3_add(whole.low, (int3){__builtin_ctz(xs), __builtin_ctz(ys), __builtin_ctz(zs)}),
        int3_subtract(whole.high, (int3){__builtin_clz(xs), __builtin_clz(ys), __builtin_clz(zs)})};
}

// Writes the inverse entry for the `cells` that differ from `values`, and returns their mask.
static uint32_t write_inverse_row(patch_builder *builder, channel_id id, int row, uint32_t cells,
                                  const row_values values) {
    row_values old;
    cells_read_row(patch_builder_get_cells(builder), id, row, old);
    cells &= ~compare_rows_equal(old, values);
    if (!cells)
        return 0;
    patch_write(&builder->inverse, id, row, cells, old);
    FOR_BITS (x, builder->block_deltas && id == CHANNEL_BLOCK ? cells : 0) {
        builder->block_deltas[old[x]]--;
        builder->block_deltas[values[x]]++;
    }
    patch_builder_record_change(builder, 1U << id, cells, 1U << (row >> CHUNK_SHIFT),
                                1U << (row & CHUNK_MASK));
    return cells;
}

void patch_builder_write_row(patch_builder *builder, channel_id id, int row, uint32_t cells,
                             const row_values values) {
    cells = cells ? write_inverse_row(builder, id, row, cells, values) : 0;
    if (cells)
        patch_write(&builder->forward, id, row, cells, values);
}

static void write_whole_channel(patch_builder *builder, channel_id id, const row_values values) {
    uint32_t changed = 0;
    if (patch_builder_get_cells(builder)->channels[id].buffer) {
        for (int row = 0; row < CHUNK_ROWS; row++)
            changed |= write_inverse_row(builder, id, row, UINT32_MAX, values);
    } else {
        row_values old;
        cells_read_row(patch_builder_get_cells(builder), id, 0, old);
        changed = old[0] != values[0];
        if (changed) {
            patch_write(&builder->inverse, id, WHOLE_CHANNEL, 1, old);
            patch_builder_record_change(builder, 1U << id, UINT32_MAX, UINT32_MAX, UINT32_MAX);
        }
        if (builder->block_deltas && id == CHANNEL_BLOCK) {
            builder->block_deltas[old[0]] -= CHUNK_CELLS;
            builder->block_deltas[values[0]] += CHUNK_CELLS;
        }
    }
    if (changed)
        patch_write(&builder->forward, id, WHOLE_CHANNEL, 1, values);
}

void patch_builder_write_value(patch_builder *builder, channel_id id, int row, uint32_t cells,
                               uint16_t value) {
    if (!cells || channel_is_filled_with(&patch_builder_get_cells(builder)->channels[id], value))
        return;
    row_values values;
    row_fill(values, value);
    if (row == WHOLE_CHANNEL)
        write_whole_channel(builder, id, values);
    else
        patch_builder_write_row(builder, id, row, cells, values);
}

uint32_t row_find_nonzero(const row_values values) { return ~compare_row_in_range(values, 0, 1); }

uint32_t row_find_cubes(const block_table *blocks, const row_values ids) {
    uint32_t cubes = compare_row_in_range(ids, FIRST_OPAQUE_ID, BLOCK_ID_END);
    FOR_BITS (x, compare_row_in_range(ids, FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID))
        cubes |= (uint32_t)variant_is_cube(block_table_get_variant(blocks, ids[x])) << x;
    return cubes;
}

// Water replaces a cube or a liquid, and coexists with any other shape. Solid cells get no water.
static void write_water(patch_builder *builder, int row, uint32_t cells) {
    row_values old;
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_BLOCK, row, old);
    const uint32_t replaced =
        row_find_cubes(builder->blocks, old) | row_find_liquids(builder->blocks, old, cells);
    patch_builder_write_value(builder, CHANNEL_BLOCK, row, cells & replaced, KARST_AIR);
    patch_builder_write_value(
        builder, CHANNEL_WATER, row,
        cells & ~cells_get_mask(patch_builder_get_cells(builder), CHANNEL_INSIDE_GROUND, row),
        KARST_WATER_SOURCE);
}

void patch_builder_write_block(patch_builder *builder, int row, uint32_t cells, karst_block block) {
    if (block != builder->blocks->water) {
        patch_builder_write_value(builder, CHANNEL_BLOCK, row, cells, block);
        const block_variant *variant = block_table_get_variant(builder->blocks, block);
        if (block == KARST_AIR || variant_is_cube(variant) ||
            block_get_liquid(builder->blocks, block))
            patch_builder_write_value(builder, CHANNEL_WATER, row, cells, 0);
        else if (variant->info.is_waterlogged)
            patch_builder_write_value(builder, CHANNEL_WATER, row, cells, KARST_WATER_SOURCE);
    } else if (row == WHOLE_CHANNEL) {
        for (row = 0; row < CHUNK_ROWS; row++)
            write_water(builder, row, UINT32_MAX);
    } else {
        write_water(builder, row, cells);
    }
}

void patch_builder_find_written(const patch_builder *builder, channel_id id, cell_bitmap written) {
    if (builder->forward.failed)
        return;
    patch_reader entries = patch_read_open_section(&builder->forward, builder->forward_start);
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        if (entry.channel == id)
            FOR_ENTRY_ROWS (row, entry)
                written[row] |= patch_entry_get_cells(&entry);
}
