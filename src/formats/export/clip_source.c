#include "formats/export/clip_source.h"

#include "edit/clip_view.h"

static void write_row(void *plane, channel_id id, int row, const row_values values) {
    if (id == CHANNEL_BLOCK)
        memcpy((row_values *)plane + row, values, sizeof(row_values));
    else
        for (int x = 0; x < CHUNK_SIZE; x++)
            ((uint8_t *)plane)[row * CHUNK_SIZE + x] = (uint8_t)values[x];
}

static void read_planes(const clip_view *view, chunk_cells *cells) {
    const int3 low = view->part.low;
    if (view->channels == 1U << CHANNEL_BLOCK && !view->clip->heightmap.samples) {
        row_values *plane = cells->channels[CHANNEL_BLOCK].buffer; // needs no conversion
        FOR_ROWS (y, z, view->part)
            sparse_view_read_row(&view->windows[CHANNEL_BLOCK],
                                 int3_add((int3){low.x, y, z}, view->shift), *plane++, CHUNK_SIZE);
        return;
    }
    for (int row = 0; row < CHUNK_ROWS; row++) {
        clip_rows rows;
        clip_view_read_row(view, low.y + row / CHUNK_SIZE, low.z + row % CHUNK_SIZE, rows);
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            if (cells->channels[id].buffer)
                write_row(cells->channels[id].buffer, id, row, rows[id]);
    }
}

static bool make_cells(const clip_source *source, const clip_view *view, chunk_cells *cells) {
    clip_rows rows;
    clip_view_read_row(view, view->part.low.y, view->part.low.z, rows);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        if (view->uniform)
            cells_fill(cells, id, id == CHANNEL_DENSITY ? (int8_t)rows[id][0] : rows[id][0]);
        else if (view->channels >> id & 1 && !cells_overwrite(cells, id, source->pool))
            return false;
    }
    if (!view->uniform)
        read_planes(view, cells);
    buffer metadata = {.heap = pool_get_heap(source->pool)};
    clip_metadata_list(&view->clip->metadata, view->part, view->shift, &metadata);
    const bool ok =
        !metadata.failed &&
        metadata_table_create(&cells->metadata, metadata_list_from_buffer(&metadata), source->pool);
    buffer_free(&metadata);
    return ok && cells_derive(cells, source->pool, source->simd);
}

static void free_cells(chunk_cells *cells) {
    if (cells)
        cells_release(cells);
    pool_release(cells);
}

static const chunk_cells *get_chunk(void *context, int3 at) {
    clip_source *source = context;
    const uint32_t index = hash_table_find(&source->chunks, &at);
    if (index != HASH_NOT_FOUND)
        return BUFFER_ITEMS(chunk_cells *, source->chunks.values)[index];
    clip_view view;
    clip_view_open(&view, source->clip, (int3){0}, get_chunk_bounds(at));
    if (!view.channels)
        return get_air_cells();
    chunk_cells *cells = pool_allocate(source->pool, sizeof *cells);
    if (cells)
        *cells = cells_make_air();
    if (cells && make_cells(source, &view, cells) &&
        hash_table_put(&source->chunks, &at, (const void *)&cells))
        return cells;
    free_cells(cells);
    source->out_of_memory = true;
    return nullptr;
}

void clip_source_close(clip_source *source) {
    for (size_t index = 0; index < source->chunks.count; index++)
        free_cells(BUFFER_ITEMS(chunk_cells *, source->chunks.values)[index]);
    hash_table_free(&source->chunks);
}

static void release_chunks(void *source) { clip_source_close(source); }

const cell_source *clip_source_open(clip_source *source, const karst_clip *clip, pool *pool,
                                    simd_level simd) {
    *source = (clip_source){
        .cells = {.get_chunk = get_chunk,
                  .release_chunks = release_chunks,
                  .context = source,
                  .blocks = clip->blocks},
        .clip = clip,
        .pool = pool,
        .simd = simd,
        .chunks = hash_table_make_map(pool_get_heap(pool), sizeof(int3), sizeof(chunk_cells *))};
    return &source->cells;
}
