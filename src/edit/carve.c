#include "edit/carve.h"

#include "base/bits.h"

enum { MIN_EMPTY_DENSITY = 1 };

// Bit x + 1 of rows[y + 1][z + 1] is the cell at that offset from the low corner of a grid's part.
typedef struct grid_mask {
    uint64_t rows[DENSITY_GRID_SIDE][DENSITY_GRID_SIDE];
} grid_mask;

typedef struct carver {
    density_grid *grid;
    carve_structure structure;
    grid_mask kept; // the buried cells outside the structure
} carver;

void density_grid_read(density_grid *grid, const patch_builder *builder, karst_box part) {
    const karst_box padded = box_expand(part, 1);
    grid->part = part;
    FOR_ROWS (y, z, padded) {
        int8_t *row = density_grid_get_sample(grid, (int3){part.low.x, y, z});
        const int3 first = {part.low.x, y, z};
        const int count = part.high.x - part.low.x + 1;
        const cell_channel *channel =
            &patch_builder_find_cells(builder, first)->channels[CHANNEL_DENSITY];
        if (channel->buffer)
            memcpy(row, (const int8_t *)channel->buffer + get_cell_index(first), (size_t)count);
        else
            memset(row, channel->fill, (size_t)count);
        row[-1] = (int8_t)patch_builder_get_density(builder, (int3){padded.low.x, y, z});
        row[count] = (int8_t)patch_builder_get_density(builder, (int3){padded.high.x, y, z});
    }
}

static carve_role get_role(const carver *carver, int3 cell) {
    return carver->structure.get_role(carver->structure.context, cell);
}

// Returns the magnitude of the density of `cell` if its ground is kept, and otherwise 0.
static int get_kept_depth(const carver *carver, int3 cell) {
    const int3 offset = int3_subtract(cell, carver->grid->part.low);
    return carver->kept.rows[offset.y + 1][offset.z + 1] >> (offset.x + 1) & 1
               ? -*density_grid_get_sample(carver->grid, cell)
               : 0;
}

// Returns the density of `cell` that ends the kept ground behind its `face` there, or 0 if there is
// none. An equal and opposite density puts a floor on the face. Elsewhere the ground enters the
// cell slightly, which closes the crack beside a window or a wall.
static int compute_cut_density(const carver *carver, int3 cell, karst_face face) {
    const int depth = get_kept_depth(carver, int3_add(cell, get_face_normal(face)));
    return face == KARST_FACE_BOTTOM ? depth : (3 * depth + 3) / 4;
}

// If the ground only touches an edge or a corner, the largest density keeps the interpolated
// surface out of the cell.
static int compute_interior_density(const carver *carver, int3 cell) {
    int density = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        density = max_int(density, compute_cut_density(carver, cell, face));
    return density ? density : DENSITY_AIR;
}

static bool is_beside_interior(const carver *carver, int3 cell) {
    for (int z = cell.z - 1; z <= cell.z + 1; z++)
        for (int x = cell.x - 1; x <= cell.x + 1; x++)
            if (get_role(carver, (int3){x, cell.y, z}) == CARVE_INTERIOR)
                return true;
    return false;
}

// A wall that stands on ground beside a room would raise the edge of that room's floor. Its density
// therefore lowers the surface towards its base, as far as the ground outside still reaches it.
static int compute_wall_density(const carver *carver, int3 cell) {
    int density = get_kept_depth(carver, (int3){cell.x, cell.y - 1, cell.z});
    if (!density || !is_beside_interior(carver, cell))
        return MIN_EMPTY_DENSITY;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int limit = compute_cut_density(carver, cell, face);
        if (limit)
            density = min_int(density, limit);
    }
    return density;
}

// Fills `carver->kept`, and gives the other buried cells of the part the smallest empty density.
static void remove_ground(carver *carver) {
    const karst_box part = carver->grid->part, padded = box_expand(part, 1);
    FOR_ROWS (y, z, padded) {
        int8_t *row = density_grid_get_sample(carver->grid, (int3){padded.low.x, y, z});
        uint64_t kept = 0;
        for (int index = 0; index <= padded.high.x - padded.low.x; index++) {
            const int3 cell = {padded.low.x + index, y, z};
            if (row[index] > 0)
                continue;
            if (get_role(carver, cell) == CARVE_OUTSIDE)
                kept |= UINT64_C(1) << index;
            else if (box_contains(part, cell))
                row[index] = MIN_EMPTY_DENSITY;
        }
        carver->kept.rows[y - padded.low.y][z - padded.low.z] = kept;
    }
}

// Returns the cells of a row that touch kept ground, and are not kept. Bit 0 is `part.low.x`.
static uint64_t find_cells_beside_kept(const carver *carver, int y, int z) {
    const karst_box part = carver->grid->part;
    const int slice = y - part.low.y, row = z - part.low.z;
    uint64_t nearby = 0;
    for (int dy = 0; dy < 3; dy++)
        for (int dz = 0; dz < 3; dz++)
            nearby |= carver->kept.rows[slice + dy][row + dz];
    return (nearby | nearby >> 1 | nearby >> 2) & ~(carver->kept.rows[slice + 1][row + 1] >> 1) &
           make_row_mask(0, part.high.x - part.low.x);
}

void density_grid_carve(density_grid *grid, carve_structure structure) {
    carver carver = {.grid = grid, .structure = structure};
    remove_ground(&carver);
    FOR_ROWS (y, z, grid->part)
        FOR_BITS (index, find_cells_beside_kept(&carver, y, z)) {
            const int3 cell = {grid->part.low.x + index, y, z};
            const carve_role role = get_role(&carver, cell);
            if (role == CARVE_OUTSIDE)
                continue;
            int8_t *sample = density_grid_get_sample(grid, cell);
            *sample = (int8_t)max_int(*sample, role == CARVE_WALL
                                                   ? compute_wall_density(&carver, cell)
                                                   : compute_interior_density(&carver, cell));
        }
}

void density_grid_write(density_grid *grid, patch_builder *builder, uint8_t water_level) {
    const karst_box part = grid->part;
    const chunk_cells *cells = patch_builder_get_cells(builder);
    cell_bitmap water_written = {};
    if (!channel_is_filled_with(&cells->channels[CHANNEL_WATER], water_level))
        patch_builder_find_written(builder, CHANNEL_WATER, water_written);
    FOR_ROWS (y, z, part) {
        const int row = get_row_index(y, z);
        const int8_t *samples = density_grid_get_sample(grid, (int3){part.low.x, y, z});
        row_values density = {};
        uint32_t empty = 0;
        for (int x = part.low.x; x <= part.high.x; x++) {
            density[x & CHUNK_MASK] = (uint8_t)samples[x - part.low.x];
            empty |= (uint32_t)(samples[x - part.low.x] > 0) << (x & CHUNK_MASK);
        }
        patch_builder_write_row(builder, CHANNEL_DENSITY, row,
                                make_row_mask(part.low.x, part.high.x), density);
        patch_builder_write_value(builder, CHANNEL_WATER, row,
                                  empty & cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row) &
                                      ~water_written[row],
                                  water_level);
    }
}

void carve_write(carve_structure structure, patch_builder *builder, karst_box part) {
    if (channel_is_filled_with(&patch_builder_get_cells(builder)->channels[CHANNEL_DENSITY],
                               DENSITY_AIR))
        return;
    density_grid grid;
    density_grid_read(&grid, builder, part);
    density_grid_carve(&grid, structure);
    density_grid_write(&grid, builder, 0);
}
