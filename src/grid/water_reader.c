#include "grid/water_reader.h"

#include "base/bits.h"
#include "grid/liquid.h"

const chunk_cells *water_reader_fetch_chunk(water_reader *reader, int3 chunk, int slot) {
    static const chunk_cells rock = {.channels[CHANNEL_DENSITY].fill = DENSITY_ROCK};
    const chunk_cells *cells = reader->source.get_chunk(reader->source.context, chunk);
    reader->missing |= !cells;
    reader->cache[slot].chunk = chunk;
    return reader->cache[slot].cells = cells ? cells : &rock;
}

int water_read_pond_surface(water_reader *reader, int3 cell, water_cell contents) {
    if (water_is_pond(contents.value))
        return cell.y * WATER_UNIT + contents.value - POND_ZERO;
    const water_cell below = water_read_cell(reader, get_adjacent_cell(cell, KARST_FACE_BOTTOM));
    return contents.value != KARST_WATER_SOURCE && below.value > POND_LAKE_LEVEL &&
                   water_can_pass(contents, KARST_FACE_BOTTOM, below)
               ? (cell.y - 1) * WATER_UNIT + below.value - POND_ZERO
               : NO_SURFACE;
}

// Returns whether the source in `cell` has an open side with no standing water against it.
static bool is_exposed(water_reader *reader, int3 cell, water_cell contents) {
    FOR_BITS (face, MODEL_HORIZONTAL_FACES) {
        const water_cell side = water_read_cell(reader, get_adjacent_cell(cell, (karst_face)face));
        if (water_can_pass(contents, (karst_face)face, side) && side.value != KARST_WATER_SOURCE &&
            side.value < POND_LAKE_LEVEL)
            return true;
    }
    return false;
}

// Returns whether water enters or leaves the pond in `cell`, which has `value`, through a side.
static bool adjoins_current(water_reader *reader, int3 cell, int value) {
    FOR_BITS (face, MODEL_HORIZONTAL_FACES) {
        const int side = water_read_cell(reader, get_adjacent_cell(cell, (karst_face)face)).value;
        if (side && side != value)
            return true;
    }
    return false;
}

// For flowing water that falls or lands: returns whether it runs down the side of the ground.
static bool is_against_ground(water_reader *reader, int3 cell, bool is_top) {
    bool touches_ground = false;
    FOR_BITS (face, MODEL_HORIZONTAL_FACES) {
        const int3 side = get_adjacent_cell(cell, (karst_face)face);
        const water_cell contents = water_read_cell(reader, side);
        const bool is_on_ground =
            contents.density > 0 && water_read_bed(reader, side, contents).kind == BED_GROUND;
        if (contents.value == KARST_WATER_SOURCE && !is_on_ground)
            return false; // it pours from deep water
        touches_ground |= contents.density < 0 || (is_top && is_on_ground);
    }
    return touches_ground;
}

bool water_is_stream(water_reader *reader, int3 cell) {
    const water_cell contents = water_read_cell(reader, cell);
    if (!contents.value)
        return false;
    const water_bed bed = water_read_bed(reader, cell, contents);
    const bool is_top = !water_read_cell(reader, get_adjacent_cell(cell, KARST_FACE_TOP)).value;
    if (water_is_flowing(contents.value))
        return (bed.kind == BED_GROUND && is_top) ||
               (bed.kind != BED_BLOCK && is_against_ground(reader, cell, is_top));
    if (bed.kind != BED_GROUND || !is_top)
        return false;
    if (!water_is_pond(contents.value))
        return is_exposed(reader, cell, contents);
    const int depth = cell.y * WATER_UNIT + contents.value - POND_ZERO - bed.height;
    return depth <= 0 ||
           (depth <= STREAM_DEPTH / 2 && adjoins_current(reader, cell, contents.value));
}

static double measure_level(int level) {
    return (double)level * WATER_SOURCE_HEIGHT / (KARST_WATER_SOURCE * WATER_UNIT);
}

static double measure_stream(water_reader *reader, int3 cell) {
    const water_bed bed = water_read_bed(reader, cell, water_read_cell(reader, cell));
    return fmax(bed.height + STREAM_DEPTH - cell.y * WATER_UNIT, 0) / WATER_UNIT;
}

static const block_variant *read_liquid(water_reader *reader, int3 cell) {
    const chunk_cells *cells = water_reader_get_chunk(reader, cell);
    return block_get_liquid(reader->source.blocks, cells_get_block(cells, get_cell_index(cell)));
}

static double measure_liquid(water_reader *reader, int3 cell) {
    const block_variant *liquid = read_liquid(reader, cell);
    if (!liquid || water_read_density(reader, cell) < 0)
        return 0;
    if (read_liquid(reader, get_adjacent_cell(cell, KARST_FACE_TOP)))
        return 1;
    const int level = liquid_get_level(liquid);
    return water_is_flowing(level) &&
                   water_read_density(reader, get_adjacent_cell(cell, KARST_FACE_BOTTOM)) < 0
               ? measure_stream(reader, cell)
               : measure_level(level);
}

double water_measure_surface(water_reader *reader, int3 cell) {
    const int value = water_read_value(reader, cell);
    if (!value)
        return measure_liquid(reader, cell);
    if (water_is_stream(reader, cell))
        return measure_stream(reader, cell);
    const int3 above = get_adjacent_cell(cell, KARST_FACE_TOP);
    if (water_read_value(reader, above) && !water_is_stream(reader, above))
        return 1;
    return water_is_pond(value) ? fmax(pond_get_drawn_height(value), 0) / WATER_UNIT
                                : measure_level(value);
}
