#include "landscape/survey.h"

enum { SOIL_DEPTH = 3 };

void survey_open(survey *survey, const cell_source *source) {
    *survey = (struct survey){reader_create(source, (karst_point){}), {{KARST_AIR, ROLE_AIR}}};
}

bool survey_report_progress(survey *survey, double fraction) {
    survey->reader.fraction = fraction * PLANNING_FRACTION;
    reader_release_chunks(&survey->reader);
    return !survey->reader.missing;
}

block_role survey_classify_block(survey *survey, karst_block block) {
    typeof(&survey->roles[0]) entry = &survey->roles[block % ROLE_CACHE_SIZE];
    if (entry->block != block) {
        entry->block = block;
        entry->role = classify_block(survey->reader.source->blocks, block);
    }
    return entry->role;
}

static bool is_terrain_cube(survey *survey, karst_block block) {
    return block != KARST_AIR && survey_classify_block(survey, block) == ROLE_TERRAIN;
}

static bool is_solid(survey *survey, const chunk_cells *cells, int3 cell) {
    const int index = get_cell_index(cell);
    return cells_get_density(cells, index) < 0 ||
           is_terrain_cube(survey, cells_get_block(cells, index));
}

// Moves `cell` by `step` in y until its solidity is `solid`. Returns false if it passes `last`.
static bool advance_to(survey *survey, int3 *cell, int step, int last, bool solid) {
    while ((last - cell->y) * step >= 0) {
        const chunk_cells *cells = reader_get_chunk(&survey->reader, *cell);
        const bool is_uniform = !cells->channels[CHANNEL_INSIDE_GROUND].buffer &&
                                !cells->channels[CHANNEL_BLOCK].buffer;
        const int edge =
            step > 0 ? min_int(cell->y | CHUNK_MASK, last) : max_int(cell->y & ~CHUNK_MASK, last);
        for (; cell->y != edge + step; cell->y = is_uniform ? edge + step : cell->y + step)
            if (is_solid(survey, cells, *cell) == solid)
                return true;
    }
    return false;
}

static karst_material get_solid_material(survey *survey, int3 cell, karst_material fallback) {
    cell_reader *reader = &survey->reader;
    if (is_terrain_cube(survey, reader_get_block(reader, cell)))
        return (karst_material)find_terrain_material(reader->source->blocks,
                                                     reader_get_kind(reader, cell));
    return reader_get_density(reader, cell) < 0 ? reader_get_material(reader, cell) : fallback;
}

// `solid` is the solid cell at the top of the surface.
static terrain_surface describe_surface(survey *survey, int3 solid) {
    cell_reader *reader = &survey->reader;
    const int3 open = {solid.x, solid.y + 1, solid.z};
    const int below = reader_get_density(reader, solid), above = reader_get_density(reader, open);
    terrain_surface surface = {.is_found = true,
                               .is_wet = reader_get_water(reader, open) > 0,
                               .y = open.y,
                               .height = open.y,
                               .cover = get_solid_material(survey, solid, 0)};
    surface.is_block = is_terrain_cube(survey, reader_get_block(reader, solid));
    if (!surface.is_block && above > 0)
        surface.height = solid.y + 0.5 + (double)below / (below - above);
    solid.y -= SOIL_DEPTH - 1;
    surface.soil = get_solid_material(survey, solid, surface.cover);
    return surface;
}

terrain_surface survey_find_top_surface(survey *survey, int x, int z, int top, int bottom) {
    int3 cell = {x, top, z};
    return advance_to(survey, &cell, -1, bottom, false) &&
                   advance_to(survey, &cell, -1, bottom, true)
               ? describe_surface(survey, cell)
               : (terrain_surface){};
}

terrain_surface survey_find_near_surface(survey *survey, int3 cell, int max_distance) {
    if (!is_solid(survey, reader_get_chunk(&survey->reader, cell), cell))
        return survey_find_top_surface(survey, cell.x, cell.z, cell.y, cell.y - max_distance);
    advance_to(survey, &cell, 1, cell.y + max_distance, false);
    cell.y--;
    return describe_surface(survey, cell);
}
