#include "edit/transfer.h"

#include "base/bits.h"
#include "base/simd.h"

typedef struct composer {
    const transfer *transfer;
    transfer_scratch *scratch;
    const block_table *blocks;
    karst_box part;            // of the open chunk
    int first_copy, last_copy; // no other copy touches `part` or its border
} composer;

karst_box transfer_get_copy_box(const transfer *transfer, int index) {
    const int3 step = transfer->step;
    const int3 low =
        int3_add(transfer->position, (int3){index * step.x, index * step.y, index * step.z});
    const karst_box box = transfer->clip->box;
    return (karst_box){low, int3_add(low, int3_subtract(box.high, box.low))};
}

static uint16_t *get_value(const composer *composer, channel_id id, int3 cell) {
    return &composer->scratch->rows[get_row_index(cell.y, cell.z)][id][cell.x & CHUNK_MASK];
}

static bool changes_channel(const transfer *transfer, channel_id id) {
    return !(transfer->omitted_channels >> id & 1);
}

// Water inside ground exists only to mesh the shoreline, so uncovering a cell clears it.
static void set_density(const composer *composer, int3 cell, int density) {
    uint16_t *value = get_value(composer, CHANNEL_DENSITY, cell);
    if ((int8_t)*value < 0 && density > 0)
        *get_value(composer, CHANNEL_WATER, cell) = 0;
    *value = (uint8_t)density;
}

static void mark_replaced(const composer *composer, int row, uint32_t cells, int copy_number) {
    composer->scratch->replaced[row] |= cells;
    FOR_BITS (x, composer->transfer->clip->metadata.cells.count ? cells : 0)
        composer->scratch->copy_numbers[row * CHUNK_SIZE + x] = (uint16_t)copy_number;
}

static void empty_source_blocks(const composer *composer) {
    const karst_clip *clip = composer->transfer->clip;
    const karst_box part = box_intersect(composer->part, clip->box);
    if (box_is_empty(part))
        return;
    clip_view view;
    clip_view_open(&view, clip, clip->box.low, part);
    FOR_ROWS (y, z, part) {
        const int row = get_row_index(y, z);
        clip_rows source;
        clip_view_read_row(&view, y, z, source);
        FOR_BITS (x, row_find_nonzero(source[CHANNEL_BLOCK]))
            composer->scratch->rows[row][CHANNEL_BLOCK][x] = KARST_AIR;
        FOR_BITS (x, row_find_nonzero(source[CHANNEL_WATER]))
            composer->scratch->rows[row][CHANNEL_WATER][x] = 0;
        mark_replaced(composer, row, row_find_nonzero(source[CHANNEL_BLOCK]), 0);
    }
}

// ---- Ground. These steps work on the grid, whose border the carving reads. ----

static void empty_source_ground(const composer *composer) {
    const karst_box source = composer->transfer->source_ground;
    const karst_box cells = box_intersect(box_expand(composer->part, 1), source);
    if (!box_is_empty(cells))
        FOR_BOX (cell, cells) {
            int8_t *sample = density_grid_get_sample(&composer->scratch->grid, cell);
            *sample =
                (int8_t)density_from_distance(max_int(*sample, get_inset_density(source, cell)));
        }
}

static void raise_column(const composer *composer, const foundation_column *column, int3 cell) {
    for (cell.y = composer->part.low.y - 1; cell.y <= composer->part.high.y + 1; cell.y++) {
        int8_t *sample = density_grid_get_sample(&composer->scratch->grid, cell);
        const int density = foundation_compute_density(column, cell.y, *sample);
        if (*sample > 0 && density < *sample && box_contains(composer->part, cell))
            *get_value(composer, CHANNEL_MATERIAL, cell) = column->material;
        *sample = (int8_t)density;
    }
}

static void raise_ground(const composer *composer) {
    const karst_box padded = box_expand(composer->part, 1);
    for (int3 cell = padded.low; cell.z <= padded.high.z; cell.z++)
        for (cell.x = padded.low.x; cell.x <= padded.high.x; cell.x++) {
            const foundation_column *column =
                foundation_find_column(composer->transfer->foundation, cell.x, cell.z);
            if (column)
                raise_column(composer, column, cell);
        }
}

static carve_role get_copy_role(const transfer *transfer, int index, int3 cell) {
    return clip_structure_get_role(transfer->carved,
                                   int3_subtract(cell, transfer_get_copy_box(transfer, index).low));
}

static carve_role get_role(const void *context, int3 cell) {
    const composer *composer = context;
    carve_role role = CARVE_OUTSIDE;
    for (int index = composer->last_copy; !role && index >= composer->first_copy; index--)
        role = get_copy_role(composer->transfer, index, cell);
    return role;
}

static void compose_ground(const composer *composer, const patch_builder *builder) {
    const transfer *transfer = composer->transfer;
    density_grid *grid = &composer->scratch->grid;
    density_grid_read(grid, builder, composer->part);
    if (transfer->empties_source && changes_channel(transfer, CHANNEL_DENSITY))
        empty_source_ground(composer);
    if (transfer->foundation && transfer->foundation->is_ground)
        raise_ground(composer);
    if (transfer->carved)
        density_grid_carve(grid, (carve_structure){get_role, composer});
    FOR_ROWS (y, z, composer->part)
        for (int3 cell = {composer->part.low.x, y, z}; cell.x <= composer->part.high.x; cell.x++)
            set_density(composer, cell, *density_grid_get_sample(grid, cell));
}

// ---- Pasting ----

// In a carved structure, the clip's density applies only near its own ground, and a wall keeps the
// cut hidden. The plants that the structure encloses are removed, even by a merge.
static void fit_row_to_structure(const composer *composer, int index, int3 start, uint32_t span,
                                 const clip_rows source, uint32_t cells[SAVED_CHANNEL_COUNT]) {
    const row_values *target = composer->scratch->rows[get_row_index(start.y, start.z)];
    const uint32_t shapes =
        compare_row_in_range(target[CHANNEL_BLOCK], FIRST_TRANSPARENT_ID, FIRST_OPAQUE_ID);
    const bool has_ground = changes_channel(composer->transfer, CHANNEL_DENSITY);
    FOR_BITS (x, has_ground ? span : span & shapes & ~cells[CHANNEL_BLOCK]) {
        const carve_role role =
            get_copy_role(composer->transfer, index, (int3){start.x + x, start.y, start.z});
        if (role == CARVE_OUTSIDE)
            continue;
        if (block_table_get_variant(composer->blocks, target[CHANNEL_BLOCK][x])
                ->info.is_replaceable)
            cells[CHANNEL_BLOCK] |= 1U << x;
        const int density = (int8_t)source[CHANNEL_DENSITY][x];
        const int limit = role == CARVE_WALL ? (int8_t)target[CHANNEL_DENSITY][x] : DENSITY_AIR;
        cells[CHANNEL_DENSITY] = (cells[CHANNEL_DENSITY] & ~(1U << x)) | (uint32_t)(density < limit)
                                                                             << x;
    }
}

static void paste_row(const composer *composer, const clip_view *view, int index, int y, int z) {
    const transfer *transfer = composer->transfer;
    const int row = get_row_index(y, z);
    row_values *target = composer->scratch->rows[row];
    const uint32_t span =
        make_row_mask(view->part.low.x, view->part.high.x) & ~clip_view_find_voids(view, y, z);
    uint32_t cells[SAVED_CHANNEL_COUNT] = {span, span, span, span};
    clip_rows source;
    clip_view_read_row(view, y, z, source);
    if (transfer->merge)
        clip_merge_row(composer->blocks, target[CHANNEL_DENSITY], target[CHANNEL_WATER], source,
                       cells);
    if (transfer->carved)
        fit_row_to_structure(composer, index, (int3){view->part.low.x & ~CHUNK_MASK, y, z}, span,
                             source, cells);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        FOR_BITS (x, changes_channel(transfer, id)
                         ? cells[id] & ~compare_rows_equal(target[id], source[id])
                         : 0)
            target[id][x] = source[id][x];
    if (changes_channel(transfer, CHANNEL_BLOCK))
        mark_replaced(composer, row, cells[CHANNEL_BLOCK], index + 1);
}

static void paste_copy(const composer *composer, int index) {
    const karst_box box = transfer_get_copy_box(composer->transfer, index);
    const karst_box part = transfer_is_sparse(composer->transfer)
                               ? composer->part
                               : box_intersect(box, composer->part);
    if (box_is_empty(part))
        return;
    clip_view view;
    clip_view_open(&view, composer->transfer->clip, box.low, part);
    FOR_ROWS (y, z, part)
        paste_row(composer, &view, index, y, z);
}

static void extend_blocks(const composer *composer) {
    const karst_box part = composer->part;
    for (int3 cell = part.low; cell.z <= part.high.z; cell.z++)
        for (cell.x = part.low.x; cell.x <= part.high.x; cell.x++) {
            const foundation_column *column =
                foundation_find_column(composer->transfer->foundation, cell.x, cell.z);
            if (!column || column->block == KARST_AIR)
                continue;
            for (cell.y = max_int(part.low.y, column->terrain_y + 1);
                 cell.y <= min_int(part.high.y, foundation_get_top(column) - 1); cell.y++) {
                *get_value(composer, CHANNEL_BLOCK, cell) = column->block;
                if (variant_is_cube(block_table_get_variant(composer->blocks, column->block)))
                    *get_value(composer, CHANNEL_WATER, cell) = 0;
            }
        }
}

static void write_metadata(const composer *composer, patch_builder *builder) {
    const transfer *transfer = composer->transfer;
    const transfer_scratch *scratch = composer->scratch;
    const karst_clip *clip = transfer->clip;
    buffer list = {.heap = builder->forward.heap};
    FOR_ROWS (y, z, composer->part) {
        const int row = get_row_index(y, z);
        const uint32_t pasted =
            scratch->replaced[row] & row_find_nonzero(scratch->rows[row][CHANNEL_BLOCK]);
        FOR_BITS (x, clip->metadata.cells.count ? pasted : 0) {
            const int3 cell = {get_chunk_origin(builder->chunk).x + x, y, z};
            const int copy_number = scratch->copy_numbers[get_cell_index(cell)];
            if (!copy_number)
                continue;
            const int3 offset =
                int3_subtract(cell, transfer_get_copy_box(transfer, copy_number - 1).low);
            metadata_list_append(&list, (metadata_item){get_cell_index(cell),
                                                        karst_clip_get_metadata(clip, offset)});
        }
    }
    builder->forward.failed |= list.failed;
    patch_builder_write_metadata(builder, scratch->replaced, metadata_list_from_buffer(&list));
    buffer_free(&list);
}

static void find_copies(composer *composer) {
    const karst_box padded = box_expand(composer->part, 1);
    composer->first_copy = composer->transfer->copy_count;
    composer->last_copy = -1;
    for (int index = 0; index < composer->transfer->copy_count; index++)
        if (transfer_is_sparse(composer->transfer) ||
            !box_is_empty(
                box_intersect(transfer_get_copy_box(composer->transfer, index), padded))) {
            composer->first_copy = min_int(composer->first_copy, index);
            composer->last_copy = index;
        }
}

void transfer_write(const transfer *transfer, patch_builder *builder, karst_box part) {
    transfer_scratch *scratch = transfer->scratch;
    composer composer = {transfer, scratch, builder->blocks, .part = part};
    find_copies(&composer);
    memset(scratch->replaced, 0, sizeof scratch->replaced);
    FOR_ROWS (y, z, part)
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            cells_read_row(patch_builder_get_cells(builder), id, get_row_index(y, z),
                           scratch->rows[get_row_index(y, z)][id]);

    if (transfer->empties_source)
        empty_source_blocks(&composer);
    compose_ground(&composer, builder);
    for (int index = composer.first_copy; index <= composer.last_copy; index++)
        paste_copy(&composer, index);
    if (transfer->foundation && !transfer->foundation->is_ground)
        extend_blocks(&composer);

    FOR_ROWS (y, z, part)
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            patch_builder_write_row(builder, id, get_row_index(y, z),
                                    make_row_mask(part.low.x, part.high.x),
                                    scratch->rows[get_row_index(y, z)][id]);
    write_metadata(&composer, builder);
}
