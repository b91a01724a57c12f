// The public calls that build shapes.
#include "edit/build_connections.h"
#include "edit/build_foundation.h"
#include "world/editor/change.h"
#include "world/world.h"

enum { MISSES_PER_REPORT = 256 };

// A chunk_reader over the cache, which remembers the last chunk.
typedef struct cache_reader {
    karst_world *world;
    bool loads; // otherwise a chunk that is not resident reads as air
    karst_error *error;
    bool failed;
    int3 position;
    const chunk_cells *cells;
    unsigned miss_count;
} cache_reader;

static const chunk_cells *find_cached_cells(void *context, int3 chunk) {
    cache_reader *reader = context;
    if (reader->cells && int3_equal(chunk, reader->position))
        return reader->cells;
    chunk_cache *cache = &reader->world->cache;
    // Planning precedes the edit, and so is at the start of its progress.
    if (reader->loads && !reader->failed && ++reader->miss_count % MISSES_PER_REPORT == 0)
        reader->failed = !world_report_progress(reader->world, 0, reader->error);
    const bool loads = reader->loads && !reader->failed;
    const chunk_cells *cells = loads ? chunk_cache_load_or_air(cache, chunk, reader->error)
                                     : chunk_cache_find_cells(cache, chunk);
    reader->failed |= loads && !cells;
    reader->position = chunk;
    reader->cells = cells ? cells : get_air_cells();
    return reader->cells;
}

static chunk_reader make_chunk_reader(cache_reader *reader) {
    return (chunk_reader){find_cached_cells, reader, &reader->failed};
}

static bool check_blocks(const karst_world *world, const karst_build_desc *desc,
                         karst_error *error) {
    for (size_t index = 0; index < desc->pattern.entry_count; index++)
        if (!world_check_block(world, desc->pattern.entries[index].block, error))
            return false;
    for (size_t index = 0; index < desc->mask.block_count; index++)
        if (!world_check_block(world, desc->mask.blocks[index], error))
            return false;
    return world_check_block(world, desc->roof.gable, error);
}

// `build` must be zeroed or prepared, and must be freed even if this fails.
static bool prepare_build(karst_world *world, build *build, const karst_build_desc *desc,
                          cache_reader *reader, karst_error *error) {
    build_free(build);
    *reader = (cache_reader){.world = world, .loads = reader->loads, .error = error};
    return build_prepare(build, world->definition.blocks, world->memory.heap, desc, error) &&
           validate_chunk_count(build->geometry.bounds, KARST_MAX_EDIT_CHUNKS, "an edit", error) &&
           build_connect_blocks(build, make_chunk_reader(reader), error) &&
           (!desc->has_foundation || build_add_foundation(build, make_chunk_reader(reader)) ||
            fail_memory(error)) &&
           !reader->failed;
}

bool karst_build(karst_world *world, const karst_build_desc *desc, karst_error *error) {
    build build = {};
    cache_reader reader = {.loads = true};
    bool ok = check_blocks(world, desc, error) && world_prepare_copy(world, error) &&
              RETRY_WITH_FREED_IDS(world, prepare_build(world, &build, desc, &reader, error));
    if (ok) {
        const edit edit = {.kind = EDIT_BUILD, .box = build_get_edit_box(&build), .build = &build};
        ok = editor_apply_edits(&world->editor, &edit, 1, world->progress, error);
    }
    build_free(&build);
    return ok;
}

bool karst_build_get_bounds(const karst_build_desc *desc, karst_box *bounds, karst_error *error) {
    build_geometry geometry;
    if (!geometry_prepare(&geometry, desc, error))
        return false;
    *bounds = geometry.bounds;
    return true;
}

bool karst_build_count_cells(const karst_build_desc *desc, int64_t *count, karst_error *error) {
    build_geometry geometry;
    if (!geometry_prepare(&geometry, desc, error) ||
        !validate_chunk_count(geometry.bounds, KARST_MAX_EDIT_CHUNKS, "an edit", error))
        return false;
    *count = 0;
    FOR_ROWS (y, z, geometry.bounds) {
        const build_row row = geometry_get_row(&geometry, y, z);
        FOR_ROW_SPANS (span, row)
            *count += span->piece == PIECE_INTERIOR ? 0 : span->high - span->low + 1;
    }
    return true;
}

// `rows` are those of a cell's neighbours, by face.
static uint8_t find_neighbour_faces(const build_row rows[KARST_FACE_COUNT], int x) {
    unsigned faces = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        faces |= (unsigned)piece_has_block(
                     build_row_find_piece(&rows[face], x + get_face_normal(face).x))
                 << face;
    return (uint8_t)faces;
}

// Returns false if `visitor` ends the iteration.
static bool visit_row(const build *build, chunk_reader reader, int y, int z,
                      karst_build_visitor visitor) {
    const build_geometry *geometry = &build->geometry;
    const build_row row = geometry_get_row(geometry, y, z);
    if (!row.count)
        return true;
    const build_row adjacent[KARST_FACE_COUNT] = {row,
                                                  row,
                                                  geometry_get_row(geometry, y - 1, z),
                                                  geometry_get_row(geometry, y + 1, z),
                                                  geometry_get_row(geometry, y, z - 1),
                                                  geometry_get_row(geometry, y, z + 1)};
    FOR_ROW_SPANS (span, row)
        for (int x = span->low; span->piece != PIECE_INTERIOR && x <= span->high; x++) {
            karst_build_cell item = {.cell = {x, y, z}};
            if (!build_choose_block(build, reader, item.cell, span->piece, &item.block))
                continue;
            const karst_block *connected =
                build->planned.count ? hash_table_find_value(&build->planned, &item.cell) : nullptr;
            item.block = connected ? *connected : item.block;
            item.old_block = build_read_contents(build, reader, item.cell).block;
            item.neighbour_faces = find_neighbour_faces(adjacent, x);
            if (!visitor.visit(visitor.context, &item))
                return false;
        }
    return true;
}

static void visit_cells(const build *build, chunk_reader reader, karst_build_visitor visitor) {
    FOR_ROWS (y, z, build->geometry.bounds)
        if (!visit_row(build, reader, y, z, visitor))
            return;
    for (uint32_t index = 0; index < build->planned.count; index++) {
        const int3 cell = BUFFER_ITEMS(int3, build->planned.keys)[index];
        const karst_build_cell item = {cell,
                                       *(karst_block *)hash_table_get_value(&build->planned, index),
                                       .old_block = build_read_contents(build, reader, cell).block};
        if (!piece_has_block(build_find_piece(build, cell)) &&
            !visitor.visit(visitor.context, &item))
            return;
    }
}

bool karst_build_visit(karst_world *world, const karst_build_desc *desc,
                       karst_build_visitor visitor, karst_error *error) {
    build build = {};
    cache_reader reader = {};
    const bool ok =
        check_blocks(world, desc, error) && prepare_build(world, &build, desc, &reader, error);
    if (ok)
        visit_cells(&build, make_chunk_reader(&reader), visitor);
    build_free(&build);
    return ok;
}
