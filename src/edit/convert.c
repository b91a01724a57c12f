#include "edit/convert.h"

#include "base/bits.h"
#include "edit/carve.h"
#include "edit/material_map.h"

// The least magnitude of a smoothed sample, which keeps a lone cell visible and an edge in place.
enum { MIN_SMOOTHED_DENSITY = 4 };

bool conversion_map_targets(conversion *conversion, block_table *blocks, karst_error *error) {
    material_map map;
    material_map_open(&map, blocks->content);
    if (!conversion->to_ground) {
        for (int index = 0; index < blocks->content->material_count; index++)
            if (!material_map_find_block(&map, blocks, (karst_material)index,
                                         &conversion->targets[index], error))
                return false;
        return true;
    }
    for (int index = 0; index < blocks->count; index++) {
        const block_variant *variant = block_table_get_variant(blocks, blocks->in_order[index]);
        conversion->targets[blocks->in_order[index]] =
            def_has_material(variant->def) ? material_map_find_material(&map, variant)
                                           : NO_MATERIAL;
    }
    return true;
}

// The surface of new ground also depends on the samples around it.
karst_box conversion_get_bounds(const conversion *conversion) {
    return box_intersect(box_expand(conversion->box, conversion->to_ground), get_world_bounds());
}

// ---- Ground to blocks ----

static carve_role get_box_role(const void *box, int3 cell) {
    return box_contains(*(const karst_box *)box, cell) ? CARVE_WALL : CARVE_OUTSIDE;
}

static void convert_to_blocks(const conversion *conversion, patch_builder *builder,
                              karst_box part) {
    const chunk_cells *cells = patch_builder_get_cells(builder);
    FOR_ROWS (y, z, part) {
        const int row = get_row_index(y, z);
        row_values blocks;
        cells_read_row(cells, CHANNEL_BLOCK, row, blocks);
        const uint32_t buried = cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row) &
                                make_row_mask(part.low.x, part.high.x);
        FOR_BITS (x, buried)
            if (blocks[x] == KARST_AIR)
                blocks[x] = conversion->targets[cells_get_material(cells, row * CHUNK_SIZE + x)];
        patch_builder_write_row(builder, CHANNEL_BLOCK, row, buried, blocks);
    }
    carve_write((carve_structure){get_box_role, &conversion->box}, builder, part);
}

// ---- Blocks to ground ----

typedef enum cell_class : uint8_t {
    CELL_EMPTY,
    CELL_CONVERTED,
    CELL_SOLID, // other ground, or an opaque cube that stays
} cell_class;

typedef struct neighbourhood_summary {
    int solid_weight; // of SMOOTHING_WEIGHT
    bool has_converted;
} neighbourhood_summary;

enum { SMOOTHING_WEIGHT = 64 };

static cell_class classify_cell(const conversion *conversion, const patch_builder *builder,
                                int3 cell) {
    const karst_block block = patch_builder_get_block(builder, cell);
    if (conversion->targets[block] != NO_MATERIAL && box_contains(conversion->box, cell) &&
        (!conversion->selection || karst_selection_contains(conversion->selection, cell)))
        return CELL_CONVERTED;
    return block_is_opaque(block) || patch_builder_get_density(builder, cell) < 0 ? CELL_SOLID
                                                                                  : CELL_EMPTY;
}

// Applies a binomial filter to the 27 cells around `cell` in `classes`.
static neighbourhood_summary summarize_neighbours(density_grid *classes, int3 cell) {
    neighbourhood_summary summary = {};
    for (int dy = -1; dy <= 1; dy++)
        for (int dz = -1; dz <= 1; dz++) {
            const int8_t *row =
                density_grid_get_sample(classes, (int3){cell.x, cell.y + dy, cell.z + dz});
            summary.solid_weight += (!!row[-1] + 2 * !!row[0] + !!row[1]) << (!dy + !dz);
            summary.has_converted |= (row[-1] | row[0] | row[1]) & CELL_CONVERTED;
        }
    return summary;
}

// A cube that stays hides the edge of the new ground, as a carved wall does.
static int compute_ground_density(density_grid *classes, int3 cell, int old) {
    const neighbourhood_summary summary = summarize_neighbours(classes, cell);
    if (!summary.has_converted)
        return old;
    const int smoothed = SMOOTHING_WEIGHT / 2 - summary.solid_weight;
    switch (*density_grid_get_sample(classes, cell)) {
    case CELL_CONVERTED:
        return min_int(old, summary.solid_weight == SMOOTHING_WEIGHT
                                ? DENSITY_ROCK
                                : min_int(smoothed, -MIN_SMOOTHED_DENSITY));
    case CELL_SOLID:
        return min_int(old, 1);
    default:
        return min_int(old, max_int(smoothed, MIN_SMOOTHED_DENSITY));
    }
}

static void convert_to_ground(const conversion *conversion, patch_builder *builder,
                              karst_box part) {
    density_grid classes = {.part = part};
    const karst_box padded = box_expand(part, 1);
    bool has_converted = false;
    FOR_ROWS (y, z, padded)
        for (int3 cell = {padded.low.x, y, z}; cell.x <= padded.high.x; cell.x++) {
            const cell_class class = classify_cell(conversion, builder, cell);
            *density_grid_get_sample(&classes, cell) = (int8_t)class;
            has_converted |= class == CELL_CONVERTED;
        }
    if (!has_converted)
        return;
    FOR_ROWS (y, z, part) {
        row_values density = {}, materials = {};
        uint32_t converted = 0;
        for (int3 cell = {part.low.x, y, z}; cell.x <= part.high.x; cell.x++) {
            const int x = cell.x & CHUNK_MASK;
            density[x] = (uint8_t)compute_ground_density(&classes, cell,
                                                         patch_builder_get_density(builder, cell));
            materials[x] = conversion->targets[patch_builder_get_block(builder, cell)];
            converted |= (uint32_t)(*density_grid_get_sample(&classes, cell) == CELL_CONVERTED)
                         << x;
        }
        const int row = get_row_index(y, z);
        patch_builder_write_value(builder, CHANNEL_BLOCK, row, converted, KARST_AIR);
        patch_builder_write_row(builder, CHANNEL_DENSITY, row,
                                make_row_mask(part.low.x, part.high.x), density);
        patch_builder_write_row(builder, CHANNEL_MATERIAL, row, converted, materials);
    }
}

void conversion_write(const conversion *conversion, patch_builder *builder, karst_box part) {
    if (conversion->to_ground)
        convert_to_ground(conversion, builder, part);
    else
        convert_to_blocks(conversion, builder, part);
}
