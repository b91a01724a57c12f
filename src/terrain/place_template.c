#include "terrain/placement.h"

// A chunk being written, with the channel buffers already made writable.
typedef struct chunk_writer {
    const recipe *recipe;
    pool *pool;
    chunk_cells *cells;
    void *writable[SAVED_CHANNEL_COUNT];
    bool out_of_memory;
} chunk_writer;

static inline void *get_writable(chunk_writer *chunk_writer, channel_id id) {
    if (!chunk_writer->writable[id]) {
        chunk_writer->writable[id] =
            cells_make_writable(chunk_writer->cells, id, chunk_writer->pool);
        chunk_writer->out_of_memory |= !chunk_writer->writable[id];
    }
    return chunk_writer->writable[id];
}

static inline bool can_write_block(const chunk_writer *chunk_writer,
                                   const palette_entry *palette_entry, int index) {
    karst_block existing = cells_get_block(chunk_writer->cells, index);
    if (palette_entry->target == TARGET_OPEN)
        return cells_get_density(chunk_writer->cells, index) > 0 &&
               !recipe_is_cube(chunk_writer->recipe, existing);
    return palette_entry->target == TARGET_ANY || existing == palette_entry->replaced_block;
}

static inline bool can_write_material(const chunk_cells *cells, const palette_entry *palette_entry,
                                      int index) {
    return cells_get_density(cells, index) < DENSITY_AIR &&
           (!palette_entry->has_replaced_material ||
            cells_get_material(cells, index) == palette_entry->replaced_material);
}

static inline void set_byte(chunk_writer *chunk_writer, channel_id id, int index, uint8_t value) {
    uint8_t *bytes = get_writable(chunk_writer, id);
    if (bytes)
        bytes[index] = value;
}

static inline void set_block(chunk_writer *chunk_writer, int index, karst_block block) {
    karst_block *blocks = get_writable(chunk_writer, CHANNEL_BLOCK);
    if (blocks)
        blocks[index] = block;
    if (cells_get_water(chunk_writer->cells, index) && recipe_is_cube(chunk_writer->recipe, block))
        set_byte(chunk_writer, CHANNEL_WATER, index, 0);
}

bool placement_write(const recipe *recipe, const placement *placement, int3 chunk, pool *pool,
                     chunk_cells *cells) {
    int3 anchor = int3_subtract(placement->anchor, get_chunk_origin(chunk));
    chunk_writer chunk_writer = {.recipe = recipe, .pool = pool, .cells = cells};
    for (int cell_number = 0; cell_number < placement->variant->cell_count; cell_number++) {
        template_cell cell = placement->variant->cells[cell_number];
        int3 local = int3_add(anchor, placement_rotate(placement, (int3){cell.x, cell.y, cell.z}));
        if ((local.x | local.y | local.z) & ~CHUNK_MASK)
            continue;
        const palette_entry *palette_entry = &placement->palette[cell.palette_entry];
        int index = get_cell_index(local);
        if (palette_entry->has_material && can_write_material(cells, palette_entry, index))
            set_byte(&chunk_writer, CHANNEL_MATERIAL, index, palette_entry->material);
        if (palette_entry->has_block && can_write_block(&chunk_writer, palette_entry, index))
            set_block(&chunk_writer, index,
                      palette_entry->blocks[placement->rotation % ROTATION_COUNT]);
    }
    return !chunk_writer.out_of_memory;
}
