#include "landscape/planner.h"

#include "base/result.h"
#include "landscape/noise.h"

#include <stdlib.h>

typedef landform_tile *tile_pointer;

// Distances in cells.
static const double SATURATION_DISTANCE = 4, FULL_WEIGHT_CHANGE = 0.4, MAX_STRETCH = 8;
static const double MAX_SOIL_SLOPE = 1.4;

landform_planner *planner_create(heap *heap, const cell_source *source) {
    landform_planner *planner = heap_allocate_zeroed(heap, 1, sizeof *planner);
    if (!planner)
        return nullptr;
    survey_open(&planner->survey, source);
    planner->heap = planner->tiles.heap = planner->landform.blocks.heap = heap;
    planner->blocks = hash_table_make_map(heap, sizeof(int3), sizeof(karst_block));
    planner->landform.chunks = hash_table_make_map(heap, sizeof(int3), sizeof(landform_chunk));
    planner->landform.rock =
        (karst_material)max_int(content_find_material(source->blocks->content, "rock"), 0);
    return planner;
}

void planner_destroy(landform_planner *planner) {
    if (!planner)
        return;
    FOR_BUFFER (tile_pointer, tile, planner->tiles)
        heap_free(*tile);
    buffer_free(&planner->tiles);
    buffer_free(&planner->landform.blocks);
    hash_table_free(&planner->landform.chunks);
    hash_table_free(&planner->blocks);
    heap_free(planner);
}

bool planner_find_material(const landform_planner *planner, const char *name,
                           karst_material *material, karst_error *error) {
    const int index = content_find_material(planner->survey.reader.source->blocks->content, name);
    *material = (karst_material)index;
    return index >= 0 ||
           fail(error, KARST_ERROR_ARGUMENT, "no ground material is named '%.200s'", name);
}

karst_block planner_get_block(landform_planner *planner, int3 cell) {
    const karst_block *planned = hash_table_find_value(&planner->blocks, &cell);
    return planned ? *planned : reader_get_block(&planner->survey.reader, cell);
}

block_role planner_get_role(landform_planner *planner, int3 cell) {
    return survey_classify_block(&planner->survey, planner_get_block(planner, cell));
}

void planner_set_block(landform_planner *planner, int3 cell, karst_block block) {
    if (box_contains(get_world_bounds(), cell))
        planner->is_out_of_memory |= !hash_table_put(&planner->blocks, &cell, &block);
}

static bool is_changed(const draft_column *column) {
    return column->surface.is_found &&
           (column->graded.is_paved || column->graded.height != (float)column->surface.height);
}

static double get_new_height(const draft_column *neighbour, const draft_column *centre) {
    return (neighbour->surface.is_found ? neighbour : centre)->graded.height;
}

static bool has_changed_neighbour(const landform_planner *planner, int x, int z) {
    for (int index = 0; index < 9; index++)
        if (is_changed(&planner->draft[z + index / 3 - 1][x + index % 3 - 1]))
            return true;
    return false;
}

static void extend_range(graded_column *column, double low, double high) {
    const int first = clamp_int((int)floor(low), KARST_MIN_Y, KARST_MAX_Y + 1);
    const int end = clamp_int((int)ceil(high), KARST_MIN_Y, KARST_MAX_Y + 1);
    const bool is_empty = column->low == column->end;
    column->low = (int16_t)(is_empty ? first : min_int(column->low, first));
    column->end = (int16_t)(is_empty ? end : max_int(column->end, end));
}

static void grade_column(const landform_planner *planner, int x, int z, graded_column *column) {
    const draft_column *draft = &planner->draft[z][x];
    const terrain_surface *surface = &draft->surface;
    const double along_x = get_new_height(draft + 1, draft) - get_new_height(draft - 1, draft);
    const double along_z = get_new_height(&planner->draft[z + 1][x], draft) -
                           get_new_height(&planner->draft[z - 1][x], draft);
    const double slope = sqrt(along_x * along_x + along_z * along_z) / 2;
    const double change = fabs(column->height - surface->height);
    column->stretch = (float)fmin(sqrt(1 + slope * slope), MAX_STRETCH);
    column->weight =
        column->is_paved || surface->is_block ? 1 : (float)fmin(change / FULL_WEIGHT_CHANGE, 1);
    column->soil = surface->soil;
    if (!draft->has_cover)
        column->cover = surface->cover;
    if (!draft->has_cover && slope > MAX_SOIL_SLOPE && change > 1)
        column->cover = column->soil = planner->landform.rock;
    // Ground continues just under the tops of the adjacent cubes, so that no gap opens.
    if (!is_changed(draft))
        column->height -= 0.1F;
    const double margin = SATURATION_DISTANCE * column->stretch;
    extend_range(column, fmin(column->height, surface->height) - margin,
                 fmax(column->height, surface->height) + margin);
}

static graded_column complete_column(const landform_planner *planner, int x, int z) {
    const draft_column *draft = &planner->draft[z][x];
    graded_column column = draft->graded;
    if (draft->surface.is_found)
        column.old_height = (float)draft->surface.height;
    if (is_changed(draft) || (draft->surface.is_block && has_changed_neighbour(planner, x, z)))
        grade_column(planner, x, z, &column);
    if (column.structure == STRUCTURE_TUNNEL)
        extend_range(&column, column.floor - TUNNEL_FLOOR_THICKNESS - SATURATION_DISTANCE,
                     column.floor + planner->landform.tunnel_height + SATURATION_DISTANCE);
    if (column.structure == STRUCTURE_DECK) {
        const bool is_near_pier = column.pier_distance < SATURATION_DISTANCE;
        const double bottom = fminf(column.underside, is_near_pier ? column.old_height : INFINITY);
        extend_range(&column, bottom - SATURATION_DISTANCE, column.floor + SATURATION_DISTANCE);
    }
    return column;
}

// Returns nullptr if out of memory.
static landform_chunk *add_chunk(landform_planner *planner, int3 position) {
    hash_table *chunks = &planner->landform.chunks;
    const uint32_t index = hash_table_insert(chunks, &position);
    planner->is_out_of_memory |= chunks->keys.failed;
    return chunks->keys.failed ? nullptr : hash_table_get_value(chunks, index);
}

void planner_add_tile(landform_planner *planner, int3 tile) {
    landform_tile *added = heap_allocate_zeroed(planner->heap, 1, sizeof *added);
    if (!added || !buffer_reserve(&planner->tiles, sizeof(tile_pointer))) {
        heap_free(added);
        planner->is_out_of_memory = true;
        return;
    }
    int low = KARST_MAX_Y, end = KARST_MIN_Y;
    for (int z = 1; z <= CHUNK_SIZE; z++)
        for (int x = 1; x <= CHUNK_SIZE; x++) {
            const graded_column column = complete_column(planner, x, z);
            if (column.low == column.end ||
                !box_contains(get_world_bounds(), get_draft_cell(tile, x, z)))
                continue;
            added->columns[z - 1][x - 1] = column;
            low = min_int(low, column.low);
            end = max_int(end, column.end);
        }
    if (low >= end) {
        heap_free(added);
        return;
    }
    BUFFER_APPEND(tile_pointer, &planner->tiles, added);
    for (tile.y = low >> CHUNK_SHIFT; tile.y <= (end - 1) >> CHUNK_SHIFT; tile.y++) {
        landform_chunk *chunk = add_chunk(planner, tile);
        if (chunk)
            chunk->tile = added;
    }
}

static int compare_blocks(const void *first, const void *second) {
    const int3 a = ((const karst_cell_block *)first)->cell;
    const int3 b = ((const karst_cell_block *)second)->cell;
    const int order = chunk_compare(cell_to_chunk(a), cell_to_chunk(b));
    return order ? order : get_cell_index(a) - get_cell_index(b);
}

bool planner_finish(landform_planner *planner, karst_error *error) {
    landform *landform = &planner->landform;
    const uint32_t count = planner->blocks.count;
    karst_cell_block *blocks = buffer_extend(&landform->blocks, count * sizeof *blocks);
    if (!blocks)
        return fail_memory(error);
    for (uint32_t index = 0; index < count; index++)
        blocks[index] =
            (karst_cell_block){.cell = BUFFER_ITEMS(int3, planner->blocks.keys)[index],
                               .block = BUFFER_ITEMS(karst_block, planner->blocks.values)[index]};
    qsort(blocks, count, sizeof *blocks, compare_blocks);
    for (uint32_t index = 0; index < count; index++) {
        landform_chunk *chunk = add_chunk(planner, cell_to_chunk(blocks[index].cell));
        if (chunk && chunk->block_count++ == 0)
            chunk->first_block = index;
    }
    if (planner->is_out_of_memory)
        return fail_memory(error);
    return landform->chunks.count <= KARST_MAX_EDIT_CHUNKS ||
           fail(error, KARST_ERROR_LIMIT, "an edit covers at most %d chunks, not %u",
                KARST_MAX_EDIT_CHUNKS, landform->chunks.count);
}
