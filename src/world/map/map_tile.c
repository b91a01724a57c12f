#include "world/map/map_tile.h"

#include "formats/export/map_column.h"
#include "lod/palette.h"
#include "world/cache/loader.h"
#include "world/view/lod_job.h"

#include <stdatomic.h>

enum {
    SIDE = KARST_MAP_TILE_SIZE,
    CHUNK_LOD_LEVEL = 1,   // whose stacks are one chunk wide
    MAX_PROXY_LEVEL = 2,   // above it, scattered templates only tint the terrain
    MAX_WATER_LAYERS = 32, // deeper water looks the same
};

static_assert((TILE_CELLS << CHUNK_LOD_LEVEL) == CHUNK_SIZE &&
              KARST_MAX_MAP_LEVEL - MAX_LOD_LEVEL == 0);

struct karst_map_tile {
    int level;
    int3 origin;           // in cells
    int pending_job_count; // each writes its own square of `columns`
    atomic_bool is_closed;
    map_column columns[SIDE][SIDE];
    karst_map_image image;
};

static map_column *get_first_column(const lod_job *job) {
    karst_map_tile *tile = job->context;
    const int3 offset = int3_subtract(lod_get_tile_origin(job->stack, 0), tile->origin);
    return &tile->columns[offset.z >> tile->level][offset.x >> tile->level];
}

// ---- Level 0: one column of chunks ----

// Loads the chunk at `position`, unless the job has retained its cells, and composites it.
static bool scan_chunk(lod_job *job, loader *loader, map_painter *painter, int3 position,
                       bool *is_resolved) {
    const chunk_cells *cells = nullptr;
    const chunk_summary *summary = nullptr;
    FOR_BUFFER (const edited_chunk, edited, job->edited)
        if (int3_equal(edited->position, position)) {
            summary = edited->summary;
            if (!summary)
                column_mask_add(&loader->stored, position.y);
            cells = edited->is_shared ? &edited->cells : nullptr;
        }
    if (!summary && loader_is_air(loader, position.y))
        return true;
    chunk *loaded = cells ? nullptr : loader_load_chunk(loader, position.y);
    if (!cells && !loaded)
        return false;
    if (summary && loaded &&
        !summary_paint(summary, &loaded->cells, job->set->memory->pool,
                       job->set->definition->simd)) {
        chunk_free(loaded);
        return fail_memory(loader->error);
    }
    *is_resolved = map_scan_chunk(painter, cells ? cells : &loaded->cells,
                                  get_chunk_bounds(position), get_first_column(job), SIDE);
    if (loaded)
        chunk_free(loaded);
    return true;
}

static void run_chunk_job(job *base, int thread) {
    lod_job *job = (lod_job *)base;
    const karst_map_tile *tile = job->context;
    karst_error cause = {};
    loader loader =
        loader_begin(job->set->cache, thread, job->stack.x, job->stack.z, (column_mask){}, &cause);
    map_painter painter = {.blocks = job->set->definition->blocks, .max_y = KARST_MAX_Y};
    bool ok = true, is_resolved = tile->is_closed;
    for (int y = MAX_CHUNK_Y; ok && !is_resolved && y >= MIN_CHUNK_Y; y--)
        ok =
            scan_chunk(job, &loader, &painter, (int3){job->stack.x, y, job->stack.z}, &is_resolved);
    job->is_done = ok;
    if (!ok)
        job->error = cause;
}

// ---- The other levels: one LOD stack ----

typedef struct surface_point {
    float height; // -INFINITY if there is none
    karst_colour colour;
} surface_point;

static float get_top(const lod_terrain *terrain, rle_channel_id id, int column) {
    const rle_channel *channel = &terrain->channels[id];
    return channel->counts[column] ? channel->spans[0][column].high : -INFINITY;
}

static surface_point sample_surface(const lod_terrain *terrain, lod_palette *palette, int column) {
    const rle_channel_id id =
        get_top(terrain, RLE_CUBES, column) > get_top(terrain, RLE_GROUND, column) ? RLE_CUBES
                                                                                   : RLE_GROUND;
    if (!terrain->channels[id].counts[column])
        return (surface_point){.height = -INFINITY};
    const lod_span *span = &terrain->channels[id].spans[0][column];
    const lod_appearance appearance =
        id == RLE_CUBES ? get_block_appearance(palette, span->top)
                        : get_material_appearance(palette, (karst_material)span->top);
    const proxy_cover *cover = &terrain->covers[column];
    return (surface_point){
        span->high, mix_colours(appearance.top, cover->colour,
                                terrain->stack.level > MAX_PROXY_LEVEL ? cover->coverage : 0)};
}

// A scattered box covers the pixels whose centres it contains. An edit covers all that it touches,
// so that a building is visible at every level.
static void add_box(const lod_terrain *terrain, const lod_box *box,
                    surface_point points[TILE_CELLS][TILE_CELLS]) {
    const int level = terrain->stack.level;
    const bool is_scattered = box->source == BOX_SCATTERED;
    if (box_is_empty(box->cells) || (is_scattered && level > MAX_PROXY_LEVEL))
        return;
    const int inset = is_scattered ? terrain->cell_size / 2 : 0;
    const int3 origin = lod_get_tile_origin(terrain->stack, 0),
               low = int3_subtract(box->cells.low, origin),
               high = int3_subtract(box->cells.high, origin);
    const surface_point top = {(float)(box->cells.high.y + 1), box->appearance.top};
    for (int z = max_int((low.z + inset) >> level, 0);
         z <= min_int((high.z - inset) >> level, TILE_CELLS - 1); z++)
        for (int x = max_int((low.x + inset) >> level, 0);
             x <= min_int((high.x - inset) >> level, TILE_CELLS - 1); x++)
            if (top.height >= points[z][x].height)
                points[z][x] = top;
}

static void composite_surface(map_painter *painter, map_column *column, surface_point point,
                              float water_top) {
    const float depth = isinf(water_top) ? 0 : fmaxf(roundf(water_top - point.height), 0);
    for (int layer = 0; layer < (int)fminf(depth, MAX_WATER_LAYERS); layer++)
        map_composite_water(painter, column);
    if (isinf(point.height))
        return;
    map_composite_layer(column, point.colour, 1);
    column->height = point.height;
    column->water_depth = (int)depth;
}

static void read_lod_surface(lod_job *job) {
    const lod_terrain *terrain = job->terrain;
    lod_palette palette = {.blocks = job->set->definition->blocks};
    map_painter painter = {.blocks = palette.blocks};
    surface_point points[TILE_CELLS][TILE_CELLS];
    for (int z = 0; z < TILE_CELLS; z++)
        for (int x = 0; x < TILE_CELLS; x++)
            points[z][x] = sample_surface(terrain, &palette, get_column_index(x, z));
    FOR_BUFFER (const lod_box, box, terrain->boxes)
        add_box(terrain, box, points);
    for (int z = 0; z < TILE_CELLS; z++)
        for (int x = 0; x < TILE_CELLS; x++)
            composite_surface(&painter, get_first_column(job) + z * SIDE + x, points[z][x],
                              get_top(terrain, RLE_WATER, get_column_index(x, z)));
}

// ---- Tiles ----

// The first row and column have no neighbour before them, so they take the slope of the second.
static void shade_tile(karst_map_tile *tile) {
    for (int z = 0; z < SIDE; z++)
        for (int x = 0; x < SIDE; x++) {
            const map_column *column = &tile->columns[z][x],
                             *east = &tile->columns[z][max_int(x, 1)];
            const int south = max_int(z, 1);
            const float rise = map_get_rise(east - 1, east) +
                               map_get_rise(&tile->columns[south - 1][x], &tile->columns[south][x]);
            map_shade_column(column, rise / (float)(1 << tile->level), tile->image.pixels[z][x]);
            tile->image.heights[z][x] = column->height + (float)column->water_depth;
        }
}

static void finish_job(job *base) {
    lod_job *job = (lod_job *)base;
    karst_map_tile *tile = job->context;
    if (!job->is_done && !job->error.status && !tile->is_closed) {
        jobs_submit(job->set->workers->jobs, base, JOB_BACKGROUND);
        return;
    }
    if (job->error.status)
        *job->set->async_error = job->error;
    lod_job_destroy(job);
    if (--tile->pending_job_count > 0)
        return;
    if (tile->is_closed)
        pool_release(tile);
    else
        shade_tile(tile);
}

static bool submit_job(karst_map_tile *tile, viewer_set *set, lod_stack stack, karst_error *error) {
    lod_job *job = lod_job_create(set, stack, &(size_t){}, error);
    if (!job)
        return false;
    job->context = tile;
    job->read_surface = read_lod_surface;
    job->job.finish = finish_job;
    if (tile->level == 0)
        job->job.run = run_chunk_job;
    tile->pending_job_count++;
    jobs_submit(set->workers->jobs, &job->job, JOB_BACKGROUND);
    return true;
}

bool map_tile_start(karst_map_tile **started, viewer_set *set, int level, int x, int z,
                    karst_error *error) {
    karst_map_tile *tile =
        level == 0 || workers_enable_lod(set->workers, set->memory, set->definition)
            ? pool_allocate(set->memory->pool, sizeof *tile)
            : nullptr;
    if (!tile)
        return fail_memory(error);
    memset(tile, 0, sizeof *tile);
    tile->level = level;
    tile->origin = (int3){x * (SIDE << level), 0, z * (SIDE << level)};
    for (int index = 0; index < SIDE * SIDE; index++)
        tile->columns[index / SIDE][index % SIDE] = MAP_EMPTY_COLUMN;
    const int stack_level = max_int(level, CHUNK_LOD_LEVEL), size = lod_get_tile_size(stack_level),
              count = (SIDE << level) / size;
    for (int index = 0; index < count * count; index++) {
        const lod_stack stack = {stack_level, x * count + index % count, z * count + index / count,
                                 KARST_MIN_Y / size, KARST_MAX_Y / size};
        if (!submit_job(tile, set, stack, error)) {
            karst_map_tile_close(tile);
            return false;
        }
    }
    *started = tile;
    return true;
}

const karst_map_image *karst_map_tile_get_image(const karst_map_tile *tile) {
    return tile->pending_job_count ? nullptr : &tile->image;
}

void karst_map_tile_close(karst_map_tile *tile) {
    if (tile && tile->pending_job_count)
        tile->is_closed = true;
    else
        pool_release(tile);
}
