#include "edit/liquid_flow.h"

#include "base/bits.h"

// One liquid in one part of the open chunk.
typedef struct liquid_step {
    liquid_flow *flow;
    patch_builder *builder;
    karst_box part;
    const block_def *def;
} liquid_step;

// The automaton loses one of its values per cell. A liquid uses only the highest `range` of them,
// and stores them scaled to the levels from 1 to WATER_FALLING.
static int convert_level_to_value(int level, int range) {
    return water_is_flowing(level)
               ? WATER_FALLING - range + max_int(level * range / WATER_FALLING, 1)
               : level;
}

static int convert_value_to_level(int value, int range) {
    const int remaining = max_int(value - (WATER_FALLING - range), 0);
    return (remaining * WATER_FALLING + range - 1) / range;
}

static void convert_layer(liquid_layer *layer, karst_box box, int range) {
    FOR_BOX (cell, box) {
        const int3 chunk = cell_to_chunk(cell);
        uint8_t *level = &layer->buffers[get_neighbour_index(chunk.x, chunk.y, chunk.z)]
                              .levels[get_cell_index(cell)];
        *level = (uint8_t)convert_level_to_value(*level, range);
    }
}

static void mark_pending(liquid_flow *flow, int3 cell) {
    flow->pending = box_union(flow->pending, (karst_box){cell, cell});
}

// The first write to a cell in a tick wins.
static void write_cell(const liquid_step *step, int3 cell, karst_block block) {
    const int row = get_row_index(cell.y, cell.z);
    const uint32_t mask = make_row_mask(cell.x, cell.x);
    if (step->flow->written[row] & mask)
        return;
    step->flow->written[row] |= mask;
    mark_pending(step->flow, cell);
    patch_builder_write_value(step->builder, CHANNEL_BLOCK, row, mask, block);
    patch_builder_write_value(step->builder, CHANNEL_WATER, row, mask, 0);
}

// Returns the product of the liquid with the fluid in `cell`, or nullptr.
static const char *find_product(const liquid_step *step, int3 cell) {
    const block_def *other = cells_get_fluid(patch_builder_find_cells(step->builder, cell),
                                             get_cell_index(cell), step->flow->blocks);
    return other ? liquid_find_product(step->def, other) : nullptr;
}

// A block that a full table cannot add is not written, here and in write_level.
static void write_product(const liquid_step *step, int3 cell, const char *product) {
    karst_block block;
    if (block_table_find(step->flow->blocks, product, &block, &(karst_error){}))
        write_cell(step, cell, block);
}

// Converts the liquid that another fluid touches from above or from a side. It enters one below.
static void write_reactions(const liquid_step *step) {
    const uint8_t *levels = step->flow->layer.buffers[NEIGHBOURHOOD_CENTRE].levels;
    FOR_BOX (cell, step->part) {
        if (!levels[get_cell_index(cell)])
            continue;
        const unsigned faces = (MODEL_HORIZONTAL_FACES | 1 << KARST_FACE_TOP) &
                               ~barriers_get_closed_faces(step->flow->barriers, cell);
        FOR_BITS (face, faces) {
            const char *product = find_product(step, get_adjacent_cell(cell, (karst_face)face));
            if (product)
                write_product(step, cell, product);
        }
    }
}

static void write_level(const liquid_step *step, int3 cell, int value) {
    const liquid_def *liquid = def_get_liquid(step->def);
    const int level = convert_value_to_level(value, liquid->range);
    if (!level && !step->flow->layer.buffers[NEIGHBOURHOOD_CENTRE].levels[get_cell_index(cell)])
        return; // beyond its range
    const char *product = level ? find_product(step, cell) : nullptr;
    karst_block block = KARST_AIR;
    if (step->flow->tick % (uint64_t)liquid->viscosity)
        mark_pending(step->flow, cell);
    else if (product)
        write_product(step, cell, product);
    else if (!level || block_table_intern_state(step->flow->blocks, step->def,
                                                liquid_make_state(level), &block, &(karst_error){}))
        write_cell(step, cell, block);
}

// Returns false if out of memory.
static bool write_levels(const liquid_step *step) {
    patch_builder *scratch = &step->flow->scratch;
    buffer_clear(&scratch->forward);
    buffer_clear(&scratch->inverse);
    patch_builder_reset(scratch, step->builder->chunk);
    scratch->blocks = step->flow->blocks;
    for (int slot = 0; slot < NEIGHBOURHOOD_CHUNKS; slot++)
        scratch->neighbours[slot] = &step->flow->layer.around.chunks[slot];
    flow_write(scratch, step->part, step->flow->barriers);
    if (scratch->forward.failed)
        return false;
    const int3 origin = get_chunk_origin(scratch->chunk);
    patch_reader entries = patch_make_reader(scratch->forward.bytes, scratch->forward.size);
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        FOR_BITS (x, entry.cells) {
            const int3 offset = {x, entry.row >> CHUNK_SHIFT, entry.row & CHUNK_MASK};
            write_level(step, int3_add(origin, offset), entry.values[x]);
        }
    return true;
}

bool liquid_flow_write(liquid_flow *flow, patch_builder *builder, karst_box part) {
    const karst_box read = flow_get_read_box(part);
    const int3 origin = get_chunk_origin(builder->chunk);
    liquid_region region = {
        .box = {int3_subtract(read.low, origin), int3_subtract(read.high, origin)},
        .blocks = flow->blocks};
    for (int slot = 0; slot < NEIGHBOURHOOD_CHUNKS; slot++)
        region.chunks[slot] = builder->neighbours[slot];
    flow->pending = (karst_box){get_world_bounds().high, get_world_bounds().low};
    memset(flow->written, 0, sizeof flow->written);
    for (karst_block block = KARST_AIR; (block = liquid_find_next(&region, block)) != KARST_AIR;) {
        const liquid_step step = {flow, builder, part,
                                  block_table_get_variant(flow->blocks, block)->def};
        liquid_layer_build(&flow->layer, &region, block);
        convert_layer(&flow->layer, region.box, def_get_liquid(step.def)->range);
        write_reactions(&step);
        if (!write_levels(&step))
            return false;
    }
    return true;
}

bool patch_has_liquid(patch_reader entries, const block_table *blocks) {
    for (patch_entry entry; patch_next_entry(&entries, &entry);)
        if (entry.channel == CHANNEL_BLOCK &&
            row_find_liquids(blocks, entry.values, entry.row == WHOLE_CHANNEL ? 1 : entry.cells))
            return true;
    return false;
}
