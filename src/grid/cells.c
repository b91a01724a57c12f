#include "grid/cells.h"

#include "grid/masks.h"

#include <string.h>

size_t channel_get_element_size(channel_id id) {
    if (id >= SAVED_CHANNEL_COUNT)
        return sizeof(uint32_t);
    return id == CHANNEL_BLOCK ? sizeof(karst_block) : 1;
}

size_t channel_get_size(channel_id id) {
    return channel_get_element_size(id) * (id >= SAVED_CHANNEL_COUNT ? CHUNK_ROWS : CHUNK_CELLS);
}

chunk_cells cells_retain(const chunk_cells *cells) {
    for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++)
        pool_retain(cells->channels[id].buffer);
    pool_retain(cells->metadata);
    return *cells;
}

void cells_release(chunk_cells *cells) {
    for (channel_id id = 0; id < CELL_CHANNEL_COUNT; id++)
        pool_release(cells->channels[id].buffer);
    pool_release(cells->metadata);
    *cells = cells_make_air();
}

void cells_fill(chunk_cells *cells, channel_id id, int32_t fill) {
    pool_release(cells->channels[id].buffer);
    cells->channels[id] = (cell_channel){.fill = fill};
}

static void fill_buffer(void *buffer, channel_id id, int32_t fill) {
    if (id == CHANNEL_BLOCK)
        for (int index = 0; index < CHUNK_CELLS; index++)
            ((karst_block *)buffer)[index] = (karst_block)fill;
    else if (id >= SAVED_CHANNEL_COUNT)
        for (int row = 0; row < CHUNK_ROWS; row++)
            ((int32_t *)buffer)[row] = fill;
    else
        memset(buffer, fill, CHUNK_CELLS);
}

static void *make_unshared_buffer(chunk_cells *cells, channel_id id, pool *pool,
                                  bool keep_contents) {
    cell_channel old = cells->channels[id];
    void *buffer = pool_resize(pool, old.buffer, keep_contents ? channel_get_size(id) : 0,
                               channel_get_size(id));
    if (!buffer)
        return nullptr;
    if (keep_contents && !old.buffer)
        fill_buffer(buffer, id, old.fill);
    cells->channels[id] = (cell_channel){.buffer = buffer};
    return buffer;
}

void *cells_make_writable(chunk_cells *cells, channel_id id, pool *pool) {
    return make_unshared_buffer(cells, id, pool, true);
}

void *cells_overwrite(chunk_cells *cells, channel_id id, pool *pool) {
    return make_unshared_buffer(cells, id, pool, false);
}

static int32_t get_first_element(const chunk_cells *cells, channel_id id) {
    if (id >= SAVED_CHANNEL_COUNT)
        return (int32_t)cells_get_mask(cells, id, 0);
    if (id == CHANNEL_BLOCK)
        return cells_get_block(cells, 0);
    return id == CHANNEL_DENSITY ? cells_get_density(cells, 0)
                                 : channel_get_byte(&cells->channels[id], 0);
}

void cells_compact(chunk_cells *cells, channel_id id) {
    const uint8_t *bytes = cells->channels[id].buffer;
    size_t element = channel_get_element_size(id);
    if (!bytes || memcmp(bytes, bytes + element, channel_get_size(id) - element) != 0)
        return;
    int32_t fill = get_first_element(cells, id);
    // Kernels assume that a uniform mask is all ones or all zeros.
    if (id < SAVED_CHANNEL_COUNT || fill == 0 || fill == -1)
        cells_fill(cells, id, fill);
}

bool cells_derive(chunk_cells *cells, pool *pool, simd_level simd) {
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        cells_compact(cells, id);
    for (channel_id id = SAVED_CHANNEL_COUNT; id < CELL_CHANNEL_COUNT; id++) {
        if (!cells->channels[mask_get_source(id)].buffer)
            cells_fill(cells, id, mask_from_fill(id, cells->channels[mask_get_source(id)].fill));
        else if (cells_overwrite(cells, id, pool))
            SIMD_CALL(simd, mask_build)(cells, id, 0, CHUNK_ROWS);
        else
            return false;
        cells_compact(cells, id);
    }
    return true;
}
