#include "edit/landform.h"

#include "edit/block_roles.h"

#include <stdlib.h>

// The cover is thick enough for every cell that a vertex takes its material from.
enum { COVER_DENSITY = -52 };

typedef struct cell_values {
    int density;
    karst_material material;
    karst_block block;
} cell_values;

static float min_float(float a, float b) { return a < b ? a : b; }
static float max_float(float a, float b) { return a > b ? a : b; }

static int round_to_density(float value) {
    const int size = (int)(min_float(fabsf(value), DENSITY_AIR) + 0.5F);
    return value < 0 ? -max_int(size, 1) : max_int(size, 1);
}

static void grade_cell(const landform *landform, const graded_column *column, float y,
                       cell_values *cell) {
    const int old = cell->density;
    const int target = round_to_density((y - column->height) * DENSITY_PER_CELL / column->stretch);
    // Away from the volume between the two surfaces, caves and overhangs keep their distances.
    const bool is_outside = y < min_float(column->old_height, column->height) - 1.5F ||
                            y > max_float(column->old_height, column->height) + PAVED_HEADROOM;
    if (is_outside && ((old < 0) != (target < 0) || abs(target) > abs(old)))
        return;
    cell->density = round_to_density((float)old + (float)(target - old) * column->weight);
    if (target > COVER_DENSITY && target < DENSITY_AIR)
        cell->material = column->cover;
    else if (old > 0 && target < 0)
        cell->material = target > DENSITY_ROCK ? column->soil : landform->rock;
}

static void add_solid(float distance, karst_material material, cell_values *cell) {
    const int density = round_to_density(distance * DENSITY_PER_CELL);
    if (density < cell->density && cell->density > 0)
        cell->material = material;
    cell->density = min_int(cell->density, density);
}

// Returns the signed distance to the walls and the vault of the tunnel; negative inside.
static float get_vault_distance(const landform *landform, const graded_column *column, float y) {
    const float radius = landform->tunnel_radius;
    const float rise = min_float(radius, landform->tunnel_height - 2);
    const float across = column->edge_distance + radius;
    const float up = max_float(y - (column->floor + landform->tunnel_height - rise), 0);
    const float stretched_up = up * radius / rise;
    return sqrtf(across * across + stretched_up * stretched_up) - radius;
}

static void build_structure(const landform *landform, const graded_column *column, float y,
                            cell_values *cell) {
    const float above_floor = y - column->floor;
    float surface_distance = column->edge_distance;
    if (column->structure == STRUCTURE_TUNNEL) {
        add_solid(max_float(max_float(above_floor, -TUNNEL_FLOOR_THICKNESS - above_floor),
                            column->edge_distance - 1),
                  landform->rock, cell);
        const float inside = min_float(above_floor, -get_vault_distance(landform, column, y));
        cell->density = max_int(cell->density, round_to_density(inside * DENSITY_PER_CELL));
    } else {
        const float deck = max_float(column->edge_distance, column->underside - y);
        const float pier = max_float(column->pier_distance, column->old_height - 2 - y);
        add_solid(max_float(above_floor, min_float(deck, pier)), landform->rock, cell);
        surface_distance += 1; // the sides stay rock
    }
    if (surface_distance < 0 && fabsf(above_floor) < 1.2F)
        cell->material = landform->paving;
}

static bool removes_block(const landform *landform, const graded_column *column, float y,
                          block_role role) {
    const float top = y + 0.5F;
    if (role == ROLE_BUILT)
        return false;
    if (column->structure == STRUCTURE_TUNNEL && top > column->floor - 0.3F &&
        get_vault_distance(landform, column, y) < 0)
        return true;
    if (column->weight == 0)
        return false;
    if (role == ROLE_TERRAIN)
        return top > column->height + (column->is_paved ? -0.3F : 0.15F) && y < column->old_height;
    return column->is_paved && role != ROLE_TRUNK && top > column->height - 1 &&
           y < column->height + PAVED_HEADROOM;
}

// Caches the last result of classify_block.
typedef struct role_cache {
    karst_block block;
    block_role role;
} role_cache;

static void grade_row(const landform *landform, const graded_column *columns, int y,
                      const block_table *blocks, role_cache *cache, row_values rows[]) {
    const float centre = (float)y + 0.5F;
    for (int x = 0; x < CHUNK_SIZE; x++) {
        const graded_column *column = &columns[x];
        if (y < column->low || y >= column->end)
            continue;
        cell_values cell = {(int8_t)rows[CHANNEL_DENSITY][x],
                            (karst_material)rows[CHANNEL_MATERIAL][x], rows[CHANNEL_BLOCK][x]};
        const bool was_buried = cell.density < 0;
        if (column->weight > 0)
            grade_cell(landform, column, centre, &cell);
        if (column->structure)
            build_structure(landform, column, centre, &cell);
        if (cell.block != KARST_AIR && cell.block != cache->block)
            *cache = (role_cache){cell.block, classify_block(blocks, cell.block)};
        if (cell.block != KARST_AIR && removes_block(landform, column, centre, cache->role))
            rows[CHANNEL_BLOCK][x] = KARST_AIR;
        rows[CHANNEL_DENSITY][x] = density_from_distance(cell.density);
        rows[CHANNEL_MATERIAL][x] = cell.material;
        if (cell.density < 0 && !was_buried)
            rows[CHANNEL_WATER][x] = 0;
    }
}

static bool reaches_row(const graded_column *columns, int y) {
    bool reaches = false;
    for (int x = 0; x < CHUNK_SIZE; x++)
        reaches |= y >= columns[x].low && y < columns[x].end;
    return reaches;
}

void landform_write(const landform *landform, patch_builder *builder) {
    const landform_chunk *chunk = hash_table_find_value(&landform->chunks, &builder->chunk);
    const karst_cell_block *blocks = BUFFER_ITEMS(karst_cell_block, landform->blocks);
    uint32_t next = chunk->first_block;
    const uint32_t end = next + chunk->block_count;
    role_cache cache = {KARST_AIR, ROLE_AIR};
    FOR_ROWS (y, z, get_chunk_bounds(builder->chunk)) {
        const int row = get_row_index(y, z);
        const graded_column *columns = chunk->tile ? chunk->tile->columns[z & CHUNK_MASK] : nullptr;
        const bool is_graded = columns && reaches_row(columns, y);
        if (!is_graded && !(next < end && blocks[next].cell.y == y && blocks[next].cell.z == z))
            continue;
        row_values rows[SAVED_CHANNEL_COUNT];
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            cells_read_row(patch_builder_get_cells(builder), id, row, rows[id]);
        if (is_graded)
            grade_row(landform, columns, y, builder->blocks, &cache, rows);
        for (; next < end && blocks[next].cell.y == y && blocks[next].cell.z == z; next++) {
            const int x = blocks[next].cell.x & CHUNK_MASK;
            rows[CHANNEL_BLOCK][x] = blocks[next].block;
            if (variant_is_cube(block_table_get_variant(builder->blocks, blocks[next].block)))
                rows[CHANNEL_WATER][x] = 0;
        }
        for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
            patch_builder_write_row(builder, id, row, UINT32_MAX, rows[id]);
    }
}
