// The public calls that read a world: cells, light, checksums, rays, bodies and viewers.
#include "world/api/query.h"

#include "physics/physics.h"
#include "world/cache/chunk_cache.h"
#include "world/cache/eviction.h"
#include "world/cache/lighting.h"
#include "world/checksum/checksum.h"

static const chunk_cells *get_chunk(void *context, int3 at) {
    world_source *source = context;
    if (source->loaded_only)
        return chunk_cache_find_cells(&source->world->cache, at);
    karst_error cause;
    const chunk_cells *cells = chunk_cache_load_cells(&source->world->cache, at, &cause);
    if (!cells)
        source->failure = cause;
    return cells;
}

static void evict_chunks(void *context) {
    chunk_cache_trim(&((world_source *)context)->world->cache);
}

static bool report_progress(void *context, double fraction) {
    world_source *source = context;
    return world_report_progress(source->world, fraction, &source->failure);
}

const cell_source *source_begin(world_source *source, karst_world *world, bool loaded_only) {
    chunk_cache_trim(&world->cache);
    source->cells = (cell_source){
        get_chunk, evict_chunks, source, world->definition.blocks, {report_progress, source}};
    source->world = world;
    source->loaded_only = loaded_only;
    source->failure.status = KARST_OK;
    return &source->cells;
}

bool source_end(const world_source *source, bool succeeded, karst_error *error) {
    return source->failure.status
               ? fail(error, source->failure.status, "%s", source->failure.message)
               : succeeded;
}

bool karst_get(karst_world *world, karst_cell cell, karst_contents *contents, karst_error *error) {
    chunk_cache_trim(&world->cache);
    const chunk_cells *cells =
        validate_cell(cell, error)
            ? chunk_cache_load_cells(&world->cache, cell_to_chunk(cell), error)
            : nullptr;
    if (!cells)
        return false;
    int index = get_cell_index(cell);
    *contents = make_cell_contents(world->definition.blocks, cells_get_block(cells, index),
                                   cells_get_density(cells, index),
                                   cells_get_material(cells, index), cells_get_water(cells, index));
    return true;
}

bool karst_is_loaded(karst_world *world, karst_box box) {
    return chunk_cache_is_loaded(&world->cache, box);
}

bool karst_get_light(karst_world *world, karst_cell cell, karst_light *light, karst_error *error) {
    return lighting_get_cell(&world->cache, cell, light, error);
}

bool karst_checksum(karst_world *world, karst_box box, uint64_t *sum, karst_error *error) {
    return checksum_compute(&world->cache, box, world->progress, sum, error);
}

bool karst_viewer_open(karst_viewer **viewer, karst_world *world, const karst_viewer_desc *desc,
                       karst_error *error) {
    return viewers_add(&world->viewers, viewer, desc, error);
}

bool karst_raycast(karst_world *world, const karst_ray *ray, karst_hit *hit, karst_error *error) {
    world_source source;
    bool ok = physics_raycast(source_begin(&source, world, ray->loaded_only), ray, hit, error);
    return source_end(&source, ok, error);
}

bool karst_get_selection(karst_world *world, karst_cell cell, karst_bounds *boxes, size_t capacity,
                         size_t *count, karst_error *error) {
    if (!validate_cell(cell, error))
        return false;
    world_source source;
    *count = physics_get_selection(source_begin(&source, world, false), cell, boxes, capacity);
    return source_end(&source, true, error);
}

bool karst_body_move(karst_world *world, karst_body *body, karst_point by, karst_error *error) {
    world_source source;
    karst_body moved = *body;
    bool ok = physics_move(source_begin(&source, world, body->loaded_only), &moved, by, error);
    if (!source_end(&source, ok, error))
        return false;
    *body = moved;
    return true;
}

bool karst_body_walk(karst_world *world, karst_body *body, const karst_controls *controls,
                     double seconds, karst_error *error) {
    world_source source;
    karst_body moved = *body;
    bool ok = physics_walk(source_begin(&source, world, body->loaded_only), &moved, controls,
                           seconds, error);
    if (!source_end(&source, ok, error))
        return false;
    *body = moved;
    return true;
}

bool karst_body_overlaps(const karst_world *world, const karst_body *body, karst_cell cell,
                         karst_block block) {
    const block_variant *variant = block_table_get_variant(world->definition.blocks, block);
    return variant && physics_overlaps_block(body, cell, variant);
}
