#include "world/regions/region_copy.h"

#include "base/bits.h"
#include "edit/clip_structure.h"
#include "world/cache/eviction.h"
#include "world/regions/provenance.h"

static const chunk_cells *load_next_chunk(const region_copier *copier, int3 position, size_t done,
                                          karst_error *error) {
    chunk_cache_trim(copier->cache);
    const size_t total = (size_t)box_get_volume(box_to_chunks(copier->region.box));
    return progress_update(copier->progress, done, total, error)
               ? chunk_cache_load_cells(copier->cache, position, error)
               : nullptr;
}

static bool has_placed_block(const chunk_provenance *provenance, karst_box part) {
    uint32_t placed = 0;
    FOR_ROWS (y, z, part)
        placed |= provenance->placed[get_row_index(y, z)];
    return placed & make_row_mask(part.low.x, part.high.x);
}

bool region_resolve_layer(region_copier *copier, karst_error *error) {
    karst_region *region = &copier->region;
    if (region->layer != KARST_REGION_AUTO)
        return true;
    region->layer = KARST_REGION_STRUCTURE;
    if (region->selection)
        return true;
    region_copier search = *copier;
    search.progress = progress_slice(copier->progress, 0, 0.3);
    copier->progress = progress_slice(copier->progress, 0.3, 1);
    const karst_box chunks = box_to_chunks(region->box);
    size_t done = 0;
    FOR_BOX (position, chunks) {
        const chunk_cells *cells = load_next_chunk(&search, position, done++, error);
        chunk_provenance provenance;
        if (!cells || !provenance_compute(&provenance, copier->cache, position, cells, error))
            return false;
        if (has_placed_block(&provenance, box_intersect(region->box, get_chunk_bounds(position))))
            return true;
    }
    region->layer = KARST_REGION_ALL;
    return true;
}

static bool read_part(const region_copier *copier, karst_clip *clip, const chunk_cells *cells,
                      karst_box part, karst_error *error) {
    const karst_region *region = &copier->region;
    if (region->selection) {
        cell_bitmap selected = {};
        FOR_BOX (cell, part)
            if (cells_get_block(cells, get_cell_index(cell)) != KARST_AIR &&
                karst_selection_contains(region->selection, cell))
                cell_bitmap_add(selected, get_cell_index(cell));
        return clip_read_masked(clip, cells, part, selected, selected, error);
    }
    if (region->layer != KARST_REGION_STRUCTURE)
        return clip_read(clip, cells, part, error);
    chunk_provenance provenance;
    return provenance_compute(&provenance, copier->cache, cell_to_chunk(part.low), cells, error) &&
           clip_read_masked(clip, cells, part, provenance.built, provenance.poured, error);
}

static bool read_chunks(const region_copier *copier, karst_clip *clip, karst_error *error) {
    const karst_box chunks = box_to_chunks(copier->region.box);
    size_t done = 0;
    FOR_BOX (position, chunks) {
        const chunk_cells *cells = load_next_chunk(copier, position, done++, error);
        if (!cells ||
            !read_part(copier, clip, cells,
                       box_intersect(copier->region.box, get_chunk_bounds(position)), error))
            return false;
    }
    return true;
}

// Appends to `pending` each cell outside the region into which `block`, at `cell`, continues.
static void list_continuations(const region_copier *copier, const karst_clip *clip, int3 cell,
                               karst_block block, buffer *pending) {
    FOR_BITS (face, block_table_get_variant(clip->blocks, block)->linked_faces) {
        const int3 next = int3_add(cell, get_face_normal((karst_face)face));
        if (!box_contains(copier->region.box, next))
            BUFFER_APPEND(int3, pending, next);
    }
}

static bool complete_blocks(const region_copier *copier, karst_clip *clip, karst_error *error) {
    const sparse *blocks = &clip->channels[CHANNEL_BLOCK];
    buffer pending = {.heap = copier->cache->memory->heap};
    for (size_t index = 0; index < sparse_get_brick_count(blocks); index++) {
        const brick *brick = sparse_get_brick(blocks, index);
        const karst_box bounds = get_brick_bounds(brick->origin);
        if (box_get_volume(box_intersect(bounds, box_expand(copier->region.box, -1))) !=
            BRICK_CELLS)
            FOR_BOX (cell, bounds)
                list_continuations(copier, clip, cell, brick->values[get_brick_index(cell)],
                                   &pending);
    }
    bool ok = true;
    for (size_t next = 0; ok && next < BUFFER_COUNT(int3, pending); next++) {
        const int3 cell = BUFFER_ITEMS(int3, pending)[next];
        const chunk_cells *cells =
            chunk_cache_load_cells(copier->cache, cell_to_chunk(cell), error);
        ok = cells;
        const karst_block block = ok ? cells_get_block(cells, get_cell_index(cell)) : KARST_AIR;
        if (!block_table_get_variant(clip->blocks, block)->linked_faces || sparse_get(blocks, cell))
            continue;
        ok = clip_read(clip, cells, (karst_box){cell, cell}, error);
        clip->box = box_union(clip->box, (karst_box){cell, cell});
        list_continuations(copier, clip, cell, block, &pending);
    }
    ok = ok && (!pending.failed || fail_memory(error));
    buffer_free(&pending);
    return ok;
}

// Makes the empty cells that `clip` has gained outside `box` voids.
static bool void_margin(karst_clip *clip, karst_box box, karst_error *error) {
    FOR_ROWS (y, z, clip->box)
        for (int3 cell = {clip->box.low.x, y, z}; cell.x <= clip->box.high.x; cell.x++)
            if (box_contains(box, cell))
                cell.x = box.high.x;
            else if (!sparse_get(&clip->channels[CHANNEL_BLOCK], cell) &&
                     !sparse_set(&clip->voids, cell, 1, error))
                return false;
    return true;
}

static bool crop_to_contents(karst_clip *clip, karst_error *error) {
    karst_box blocks, water;
    if (!sparse_find_bounds(&clip->channels[CHANNEL_BLOCK], (progress_range){}, &blocks, error) ||
        !sparse_find_bounds(&clip->channels[CHANNEL_WATER], (progress_range){}, &water, error))
        return false;
    if (box_is_empty(blocks))
        return fail(error, KARST_ERROR_ARGUMENT, "the selection holds no structure");
    clip->box = box_is_empty(water) ? blocks : box_union(blocks, water);
    return true;
}

static bool fill_clip(region_copier copier, karst_clip *clip, karst_error *error) {
    const karst_region *region = &copier.region;
    if (!region->selection && region->layer != KARST_REGION_STRUCTURE)
        return read_chunks(&copier, clip, error) &&
               (!copier.completes_blocks ||
                (complete_blocks(&copier, clip, error) && void_margin(clip, region->box, error)));
    const progress_range last_stage = progress_slice(copier.progress, 0.5, 1);
    copier.progress = progress_slice(copier.progress, 0, 0.5);
    return read_chunks(&copier, clip, error) && complete_blocks(&copier, clip, error) &&
           crop_to_contents(clip, error) && clip_void_surroundings(clip, last_stage, error);
}

bool region_copy(region_copier copier, karst_clip **clip, karst_error *error) {
    const karst_region *region = &copier.region;
    karst_clip *copy;
    if (!region_resolve_layer(&copier, error) ||
        !clip_create(&copy, copier.cache->definition->blocks, region->box, error))
        return false;
    if (region->layer == KARST_REGION_GROUND)
        copy->omitted_channels = BLOCK_LAYER_CHANNELS;
    else if (region->layer != KARST_REGION_ALL || region->selection)
        copy->omitted_channels = GROUND_LAYER_CHANNELS;
    if (!fill_clip(copier, copy, error)) {
        karst_clip_free(copy);
        return false;
    }
    *clip = copy;
    return true;
}
