// The box is traversed in strips along z. Three rows of a strip are retained at a time, so each
// chunk is loaded and clipped once, or twice where strips meet.
#include "formats/surface/export_walk.h"

#include "base/result.h"

#include <string.h>

enum { STRIP_WIDTH = 8 };

typedef struct retained_chunk {
    chunk_cells inside, ground;
} retained_chunk;

typedef struct traversal {
    export_chunk chunk;
    chunk_visitor *visit;
    void *context;
    double visited;
    karst_box padded_strip; // the strip's chunks, and one more on every side
    retained_chunk retained[];
} traversal;

static retained_chunk *get_retained_chunk(traversal *traversal, int3 chunk) {
    int3 at = int3_subtract(chunk, traversal->padded_strip.low);
    return &traversal->retained[(at.y * 3 + at.z % 3) * (STRIP_WIDTH + 2) + at.x];
}

static void clear_plane(chunk_cells *cells, channel_id id) {
    cells_fill(cells, id, get_air_cells()->channels[id].fill);
}

// Sets plane `id` to air outside `kept`, which is relative to the chunk.
static bool clear_outside(chunk_cells *cells, channel_id id, karst_box kept, pool *pool) {
    const int air = get_air_cells()->channels[id].fill;
    if (channel_is_filled_with(&cells->channels[id], air))
        return true;
    uint8_t *row = cells_make_writable(cells, id, pool);
    if (!row)
        return false;
    const size_t cell = channel_get_element_size(id), row_bytes = cell * CHUNK_SIZE;
    const size_t first = cell * (size_t)kept.low.x, end = cell * (size_t)(kept.high.x + 1);
    for (int y = 0; y < CHUNK_SIZE; y++)
        for (int z = 0; z < CHUNK_SIZE; z++, row += row_bytes) {
            bool crosses = box_contains(kept, (int3){kept.low.x, y, z});
            memset(row, air, crosses ? first : end);
            memset(row + end, air, row_bytes - end);
        }
    return true;
}

// Water inside ground exists only to draw the shoreline, so it is removed with the ground.
static bool remove_ground(chunk_cells *cells, pool *pool) {
    if (!channel_is_filled_with(&cells->channels[CHANNEL_WATER], 0) &&
        !channel_is_filled_with(&cells->channels[CHANNEL_INSIDE_GROUND], 0)) {
        uint8_t *water = cells_make_writable(cells, CHANNEL_WATER, pool);
        if (!water)
            return false;
        for (int row = 0; row < CHUNK_ROWS; row++)
            FOR_BITS (x, cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row))
                water[row * CHUNK_SIZE + x] = 0;
    }
    clear_plane(cells, CHANNEL_DENSITY);
    clear_plane(cells, CHANNEL_INSIDE_GROUND);
    return true;
}

static bool clip_to_box(const export_job *job, int3 chunk, chunk_cells *cells) {
    karst_box kept = box_intersect(job->desc.box, get_chunk_bounds(chunk));
    if (job->desc.layers == KARST_LAYERS_GROUND || box_is_empty(kept)) {
        cells_release(cells);
        return true;
    }
    if (job->desc.layers == KARST_LAYERS_BLOCKS && !remove_ground(cells, job->pool))
        return false;
    if (box_get_volume(kept) == CHUNK_CELLS)
        return true;
    kept = (karst_box){int3_subtract(kept.low, get_chunk_origin(chunk)),
                       int3_subtract(kept.high, get_chunk_origin(chunk))};
    return clear_outside(cells, CHANNEL_BLOCK, kept, job->pool) &&
           clear_outside(cells, CHANNEL_DENSITY, kept, job->pool) &&
           clear_outside(cells, CHANNEL_WATER, kept, job->pool) &&
           cells_derive(cells, job->pool, job->simd);
}

static void release_chunk(retained_chunk *retained) {
    cells_release(&retained->inside);
    cells_release(&retained->ground);
}

static bool retain_chunk(traversal *traversal, int3 chunk, karst_error *error) {
    const export_job *job = traversal->chunk.job;
    retained_chunk *retained = get_retained_chunk(traversal, chunk);
    release_chunk(retained);
    // The ground's surface depends on the cells just outside the box.
    bool includes_ground = job->desc.layers != KARST_LAYERS_BLOCKS;
    if (!box_contains(box_to_chunks(box_expand(job->desc.box, includes_ground)), chunk))
        return true;
    const chunk_cells *cells = job->source->get_chunk(job->source->context, chunk);
    if (!cells)
        return false;
    static const channel_id ground_planes[] = {CHANNEL_DENSITY, CHANNEL_MATERIAL,
                                               CHANNEL_INSIDE_GROUND};
    for (size_t index = 0; includes_ground && index < COUNT_OF(ground_planes); index++) {
        retained->ground.channels[ground_planes[index]] = cells->channels[ground_planes[index]];
        pool_retain(cells->channels[ground_planes[index]].buffer);
    }
    retained->inside = cells_retain(cells);
    return clip_to_box(job, chunk, &retained->inside) || fail_memory(error);
}

static double get_fraction_visited(const traversal *traversal) {
    return traversal->visited / box_get_volume(box_to_chunks(traversal->chunk.job->desc.box));
}

static bool visit_chunk(traversal *traversal, int3 at, karst_error *error) {
    export_chunk *chunk = &traversal->chunk;
    const karst_box box = chunk->job->desc.box, offsets = {{-1, -1, -1}, {1, 1, 1}};
    FOR_BOX (offset, offsets) {
        const retained_chunk *retained = get_retained_chunk(traversal, int3_add(at, offset));
        chunk->inside.chunks[get_neighbour_index(offset.x, offset.y, offset.z)] = retained->inside;
        chunk->ground.chunks[get_neighbour_index(offset.x, offset.y, offset.z)] = retained->ground;
    }
    chunk->box = (karst_box){int3_subtract(box.low, get_chunk_origin(at)),
                             int3_subtract(box.high, get_chunk_origin(at))};
    traversal->visited++;
    return traversal->visit(traversal->context, chunk, error) &&
           export_advance(chunk->job, get_fraction_visited(traversal), error);
}

static karst_box get_chunk_row(karst_box chunks, int z) {
    chunks.low.z = chunks.high.z = z;
    return chunks;
}

static bool visit_strip(traversal *traversal, karst_box strip, karst_error *error) {
    traversal->padded_strip = box_expand(strip, 1);
    for (int z = traversal->padded_strip.low.z; z <= traversal->padded_strip.high.z; z++) {
        const karst_box loading_row = get_chunk_row(traversal->padded_strip, z),
                        visiting_row = get_chunk_row(strip, z - 1);
        FOR_BOX (at, loading_row)
            if (!retain_chunk(traversal, at, error) ||
                !export_report_progress(traversal->chunk.job, get_fraction_visited(traversal),
                                        error))
                return false;
        if (z > strip.low.z)
            FOR_BOX (at, visiting_row)
                if (!visit_chunk(traversal, at, error))
                    return false;
    }
    return true;
}

bool export_visit_chunks(export_job *job, chunk_visitor *visit, void *context, karst_error *error) {
    const karst_box chunks = box_to_chunks(job->desc.box);
    const size_t retained_count =
        (size_t)(chunks.high.y - chunks.low.y + 3) * 3 * (STRIP_WIDTH + 2);
    const size_t size = sizeof(traversal) + retained_count * sizeof(retained_chunk);
    traversal *traversal = heap_allocate_aligned(pool_get_heap(job->pool), size);
    if (!traversal)
        return fail_memory(error);
    memset(traversal, 0, size);
    traversal->visit = visit;
    traversal->context = context;
    export_chunk *chunk = &traversal->chunk;
    chunk->job = job;
    chunk->input.blocks = job->source->blocks;
    chunk->mesher = mesher_create(pool_get_heap(job->pool), job->simd);
    light_fill(&chunk->light, KARST_MAX_LIGHT);
    ground_cases_derive(chunk->cases);

    bool ok = chunk->mesher || fail_memory(error);
    if (ok)
        mesher_set_shaded(chunk->mesher, false);
    for (karst_box strip = chunks; ok && strip.low.x <= chunks.high.x; strip.low.x += STRIP_WIDTH) {
        strip.high.x = min_int(strip.low.x + STRIP_WIDTH - 1, chunks.high.x);
        ok = visit_strip(traversal, strip, error);
    }
    for (size_t index = 0; index < retained_count; index++)
        release_chunk(&traversal->retained[index]);
    mesher_destroy(chunk->mesher);
    heap_free(traversal);
    return ok;
}

bool export_chunk_mesh(export_chunk *chunk, const neighbourhood *cells, karst_mesh *mesh) {
    const chunk_cells *around[NEIGHBOURHOOD_CHUNKS];
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        around[index] = &cells->chunks[index];
    *mesh = (karst_mesh){0};
    if (mesh_is_trivially_empty(around))
        return true;
    *mesh = mesher_run(chunk->mesher, cells, &chunk->light, chunk->input.blocks);
    return !mesher_has_failed(chunk->mesher);
}

void export_chunk_gather_input(export_chunk *chunk, const neighbourhood *cells) {
    chunk->input.around = cells;
    SIMD_CALL(chunk->job->simd, mesher_input_gather)(&chunk->input);
}
