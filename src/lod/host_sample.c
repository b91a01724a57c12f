#include "lod/host_sample.h"

// The contents of one sample of a column.
typedef struct sample {
    bool fills[RLE_CHANNEL_COUNT];
    uint16_t appearances[RLE_CHANNEL_COUNT];
    int density;
} sample;

static sample read_sample(const chunk_cells *cells, const block_table *blocks, int index) {
    karst_block block = cells_get_block(cells, index);
    int density = cells_get_density(cells, index);
    bool ground = density < 0,
         cube = block != KARST_AIR && variant_is_cube(block_table_get_variant(blocks, block));
    return (sample){{ground, cube, !ground && !cube && cells_get_water(cells, index)},
                    {cells_get_material(cells, index), block},
                    density};
}

// Begins or ends spans between two vertically adjacent samples. Cubes and water fill whole LOD
// cells; ground ends at its density's zero crossing.
static void record_transition(lod_terrain *terrain, int column, int y, const sample *above,
                              const sample *below) {
    for (rle_channel_id id = 0; id < RLE_CHANNEL_COUNT; id++) {
        if (above->fills[id] == below->fills[id])
            continue;
        rle_channel *rle_channel = &terrain->channels[id];
        float height = (float)terrain->cell_size;
        if (id == RLE_GROUND)
            height =
                0.5F + height * (float)below->density / (float)(below->density - above->density);
        if (above->fills[id]) {
            rle_end_span(rle_channel, column, (float)y + height);
            continue;
        }
        rle_begin_span(rle_channel, column, (float)y + height);
        lod_span *span = &rle_channel->spans[rle_channel->counts[column] - 1][column];
        span->top = span->inner = below->appearances[id];
    }
}

bool lod_sample_host(host_generator *generator, const block_table *blocks, lod_terrain *terrain,
                     karst_error *error) {
    karst_box box = host_generator_get_bounds(generator, terrain->input_bounds, terrain->cell_size);
    if (box_is_empty(box))
        return true;
    const sample air = {.density = DENSITY_AIR};
    sample above[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        above[column] = air;
    int size = terrain->cell_size, lowest = box.low.y >> terrain->stack.level;
    for (int slice = box.high.y >> terrain->stack.level; slice >= lowest;) {
        int first = max_int(slice - CHUNK_MASK, lowest);
        chunk_cells cells = cells_make_air();
        bool generated = host_generator_run(
            generator,
            (int3){terrain->input_bounds.low.x, first * size, terrain->input_bounds.low.z}, size,
            terrain->pool, &cells, error);
        for (; generated && slice >= first; slice--)
            for (int column = 0; column < COLUMN_COUNT; column++) {
                int3 at = {column % COLUMNS_ACROSS, slice - first, column / COLUMNS_ACROSS};
                sample here = read_sample(&cells, blocks, get_cell_index(at));
                record_transition(terrain, column, slice * size, &above[column], &here);
                above[column] = here;
            }
        cells_release(&cells);
        if (!generated)
            return false;
    }
    for (int column = 0; column < COLUMN_COUNT; column++)
        record_transition(terrain, column, (lowest - 1) * size, &above[column], &air);
    return true;
}
