#include "edit/clip_view.h"

#include "base/bits.h"
#include "base/result.h"
#include "base/simd.h"
#include "edit/heightmap_cover.h"

static void open_heightmap(clip_view *view, karst_box inside) {
    const heightmap *heightmap = &view->clip->heightmap;
    int3 corner = int3_add(get_chunk_origin(cell_to_chunk(view->part.low)), view->shift);
    heightmap_view_open(&view->heightmap, heightmap, corner.x, corner.z);
    if (inside.high.y >= 0 && inside.low.y < view->heightmap.air_from)
        view->channels = heightmap->as_blocks ? 1U << CHANNEL_BLOCK
                                              : 1U << CHANNEL_DENSITY | 1U << CHANNEL_MATERIAL;
    view->uniform = inside.low.y >= 0 && inside.high.y < view->heightmap.solid_below;
}

void clip_view_open(clip_view *view, const karst_clip *clip, int3 position, karst_box part) {
    view->clip = clip;
    view->shift = int3_subtract(clip->box.low, position);
    view->part = part;
    view->channels = view->uniform = 0;
    karst_box inside = box_translate(part, view->shift);
    if (clip->heightmap.samples)
        open_heightmap(view, inside);
    else
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            view->channels |=
                (unsigned)sparse_view_open(&view->windows[id], &clip->channels[id], inside) << id;
    view->has_voids = sparse_get_brick_count(&clip->voids) &&
                      sparse_view_open(&view->voids, &clip->voids, inside);
    view->uniform = (view->uniform || !view->channels) && !view->has_voids &&
                    box_get_volume(part) == CHUNK_CELLS;
}

uint32_t clip_view_find_voids(const clip_view *view, int y, int z) {
    if (!view->has_voids)
        return 0;
    const karst_box part = view->part;
    row_values row = {};
    sparse_view_read_row(&view->voids, int3_add((int3){part.low.x, y, z}, view->shift),
                         row + (part.low.x & CHUNK_MASK), part.high.x - part.low.x + 1);
    return compare_row_in_range(row, 1, 2);
}

void clip_view_read_row(const clip_view *view, int y, int z, clip_rows rows) {
    const karst_box part = view->part;
    const bool is_heightmap = view->clip->heightmap.samples;
    memset(rows, 0, sizeof(clip_rows));
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT && !is_heightmap; id++)
        if (view->channels >> id & 1)
            sparse_view_read_row(
                &view->windows[id], int3_add((int3){part.low.x, y, z}, view->shift),
                rows[id] + (part.low.x & CHUNK_MASK), part.high.x - part.low.x + 1);
    for (int x = 0; x < CHUNK_SIZE; x++)
        rows[CHANNEL_DENSITY][x] ^= DENSITY_AIR;
    if (!is_heightmap)
        return;
    const int3 start = int3_add((int3){part.low.x & ~CHUNK_MASK, y, z}, view->shift);
    heightmap_view_read_row(&view->heightmap, start.y, z & CHUNK_MASK, rows);
    heightmap_view_apply_covers(&view->heightmap, start, z & CHUNK_MASK, rows);
}

static bool list_box(karst_box cells, hash_table *list, karst_error *error) {
    cells = box_intersect(cells, get_world_bounds());
    if (box_is_empty(cells))
        return true;
    FOR_BOX (chunk, box_to_chunks(cells))
        hash_table_insert(list, &chunk);
    if (list->keys.failed)
        return fail_memory(error);
    return list->count <= KARST_MAX_MERGE_CHUNKS ||
           fail(error, KARST_ERROR_LIMIT,
                "it is too large to paste: the limit is %d chunks of 32x32x32 cells",
                KARST_MAX_MERGE_CHUNKS);
}

static bool list_heightmap(const karst_clip *clip, int3 position, hash_table *list,
                           karst_error *error) {
    karst_box columns = box_to_chunks(box_translate(clip->box, position));
    columns.high.y = columns.low.y;
    FOR_BOX (column, columns) {
        karst_box cells = get_chunk_bounds(column);
        heightmap_view view;
        heightmap_view_open(&view, &clip->heightmap, cells.low.x - position.x,
                            cells.low.z - position.z);
        cells.low.y = position.y;
        cells.high.y = position.y + view.air_from - 1;
        if (!list_box(cells, list, error))
            return false;
    }
    return true;
}

bool clip_list_chunks(const karst_clip *clip, int3 position, hash_table *list, karst_error *error) {
    if (clip->heightmap.samples)
        return list_heightmap(clip, position, list, error);
    for (const sparse *channel = clip->channels; channel < clip->channels + SAVED_CHANNEL_COUNT;
         channel++)
        for (size_t index = 0; index < sparse_get_brick_count(channel); index++) {
            karst_box used = brick_compute_bounds(sparse_get_brick(channel, index));
            if (!box_is_empty(used) &&
                !list_box(box_translate(used, int3_subtract(position, clip->box.low)), list, error))
                return false;
        }
    return true;
}

void clip_merge_row(const block_table *table, const row_values old_density,
                    const row_values old_water, clip_rows rows,
                    uint32_t cells[SAVED_CHANNEL_COUNT]) {
    uint32_t blocks = ~compare_row_in_range(rows[CHANNEL_BLOCK], 0, 1);
    uint32_t wet = ~compare_row_in_range(rows[CHANNEL_WATER], 0, 1);
    uint32_t buried = compare_row_in_range(rows[CHANNEL_DENSITY], INT8_MAX + 1, UINT8_MAX + 1);
    row_values deeper;
    for (int x = 0; x < CHUNK_SIZE; x++)
        deeper[x] = (int8_t)rows[CHANNEL_DENSITY][x] <= (int8_t)old_density[x];
    wet &= ~buried & ~compare_row_in_range(old_density, INT8_MAX + 1, UINT8_MAX + 1);

    uint32_t dried = buried;
    FOR_BITS (x, blocks & ~compare_row_in_range(old_water, 0, 1))
        dried |= (uint32_t)variant_is_cube(block_table_get_variant(table, rows[CHANNEL_BLOCK][x]))
                 << x;
    FOR_BITS (x, dried & ~compare_row_in_range(rows[CHANNEL_WATER], 0, 1))
        rows[CHANNEL_WATER][x] = 0;

    cells[CHANNEL_BLOCK] &= blocks | wet;
    cells[CHANNEL_DENSITY] &= compare_row_in_range(deeper, 1, 2);
    cells[CHANNEL_MATERIAL] &= cells[CHANNEL_DENSITY] & buried;
    cells[CHANNEL_WATER] &= wet | dried;
}

static void merge_row(const patch_builder *builder, int row, clip_rows rows,
                      uint32_t cells[SAVED_CHANNEL_COUNT]) {
    row_values old_density, old_water;
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_DENSITY, row, old_density);
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_WATER, row, old_water);
    clip_merge_row(builder->blocks, old_density, old_water, rows, cells);
}

// The fast path for a chunk inside a heightmap's rock, or where the clip holds only air.
static void write_uniform(const clip_view *view, bool merge, patch_builder *builder) {
    clip_rows rows;
    clip_view_read_row(view, view->part.low.y, view->part.low.z, rows);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        if ((!merge || view->channels >> id & 1 || id == CHANNEL_WATER) &&
            !(view->clip->omitted_channels >> id & 1))
            patch_builder_write_value(builder, id, WHOLE_CHANNEL, UINT32_MAX, rows[id][0]);
}

static void write_rows(const clip_view *view, bool merge, patch_builder *builder) {
    karst_box part = view->part;
    if (merge && view->clip->heightmap.samples) // its air changes nothing
        part.high.y = min_int(part.high.y, view->heightmap.air_from - 1 - view->shift.y);
    const uint32_t span = make_row_mask(part.low.x, part.high.x);
    FOR_ROWS (y, z, part) {
        clip_rows rows;
        const uint32_t written = merge ? span : span & ~clip_view_find_voids(view, y, z);
        uint32_t cells[SAVED_CHANNEL_COUNT] = {written, written, written, written};
        clip_view_read_row(view, y, z, rows);
        if (merge)
            merge_row(builder, get_row_index(y, z), rows, cells);
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            if (!(view->clip->omitted_channels >> id & 1))
                patch_builder_write_row(builder, id, get_row_index(y, z), cells[id], rows[id]);
    }
}

// A pasted block brings its own metadata or none, even where it replaces one of its type.
static void write_metadata(const clip_view *view, bool merge, patch_builder *builder) {
    const karst_box part = view->part;
    buffer list = {.heap = builder->forward.heap};
    clip_metadata_list(&view->clip->metadata, part, view->shift, &list);
    builder->forward.failed |= list.failed;
    if (list.size || patch_builder_get_cells(builder)->metadata) {
        cell_bitmap replaced = {};
        FOR_ROWS (y, z, part) {
            clip_rows rows;
            clip_view_read_row(view, y, z, rows);
            replaced[get_row_index(y, z)] =
                make_row_mask(part.low.x, part.high.x) &
                ~(merge ? compare_row_in_range(rows[CHANNEL_BLOCK], 0, 1)
                        : clip_view_find_voids(view, y, z));
        }
        patch_builder_write_metadata(builder, replaced, metadata_list_from_buffer(&list));
    }
    buffer_free(&list);
}

void clip_write(const karst_paste_desc *paste, patch_builder *builder, karst_box part) {
    clip_view view;
    clip_view_open(&view, paste->clip, paste->at, part);
    if (paste->merge && !view.channels)
        return;
    (view.uniform ? write_uniform : write_rows)(&view, paste->merge, builder);
    if (!(paste->clip->omitted_channels >> CHANNEL_BLOCK & 1))
        write_metadata(&view, paste->merge, builder);
}
