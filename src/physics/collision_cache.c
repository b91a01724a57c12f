#include "physics/collision_cache.h"

#include "base/vector.h"
#include "physics/ground.h"

#include <assert.h>

// Covers one tick of ordinary walking, with its steps up and down.
static const vector MARGIN = {{0.15, 0.7, 0.15}};

// Keeps rounding from moving a covered coordinate into a cell that is not cached.
constexpr double ROUNDING_MARGIN = 1e-7;

void collision_cache_open(collision_cache *cache, const cell_source *source, karst_point position) {
    cache->reader = reader_create(source, position);
    cache->covered = (bounds){.low.on[AXIS_X] = INFINITY};
}

// The parts of `cells` in different chunks have different buffers. Both boxes are local.
static karst_box clip_to_chunk(const cell_reader *reader, karst_box cells, int3 chunk) {
    const karst_box limits = get_chunk_bounds(chunk);
    return box_intersect(cells, (karst_box){int3_subtract(limits.low, reader->origin),
                                            int3_subtract(limits.high, reader->origin)});
}

static karst_box get_chunk_range(const cell_reader *reader, karst_box cells) {
    return box_to_chunks(
        (karst_box){int3_add(reader->origin, cells.low), int3_add(reader->origin, cells.high)});
}

// ---- Blocks ----

static bool visit_form(const model_form *form, vector corner, obstacle_visitor *visit,
                       void *context) {
    for (int index = 0; index < form->collision.count; index++) {
        const bounds obstacle = model_box_to_bounds(form->collision.boxes[index], corner);
        if (!visit(context, &obstacle))
            return false;
    }
    return true;
}

static bool visit_cell(cell_reader *reader, int3 cell, obstacle_visitor *visit, void *context) {
    cell_shape shape;
    return !reader_get_shape(reader, cell, &shape) ||
           visit_form(shape.form, shape.corner, visit, context);
}

// Visits `block`, which is in `cell`, and its skirt in the cell below, each if it is in `cells`.
static bool visit_block(cell_reader *reader, karst_box cells, int3 cell, karst_block block,
                        obstacle_visitor *visit, void *context) {
    if (!block_is_opaque(block))
        return cell.y > cells.high.y || visit_cell(reader, cell, visit, context);
    // An opaque cube has one form, and no offset.
    const model_form *form = block_table_get_variant(reader->source->blocks, block)->model->forms;
    const int3 below = {cell.x, cell.y - 1, cell.z};
    return (cell.y > cells.high.y ||
            visit_form(form, vector_from_point(cell_to_point(cell)), visit, context)) &&
           (below.y < cells.low.y || reader_get_block(reader, below) != KARST_AIR ||
            visit_cell(reader, below, visit, context));
}

bool scan_obstacles(cell_reader *reader, const bounds *box, obstacle_visitor *visit,
                    void *context) {
    vector low = box->low; // a collision box may extend above its own cell
    low.on[AXIS_Y] -= (double)MODEL_MAX_COLLISION_HEIGHT / MODEL_UNIT - 1;
    const karst_box cells = {vector_to_cell(low), vector_to_cell(box->high)};
    const karst_box owners = {cells.low, int3_add(cells.high, (int3){0, 1, 0})};
    const karst_box chunks = get_chunk_range(reader, owners);
    FOR_BOX (chunk, chunks) {
        const karst_box part = clip_to_chunk(reader, owners, chunk);
        const cell_channel blocks = reader_get_chunk(reader, part.low)->channels[CHANNEL_BLOCK];
        if (channel_is_filled_with(&blocks, KARST_AIR))
            continue;
        for (int y = part.low.y; y <= part.high.y; y++)
            for (int z = part.low.z; z <= part.high.z; z++) {
                int index = reader_get_index(reader, (int3){part.low.x, y, z});
                for (int x = part.low.x; x <= part.high.x; x++, index++) {
                    const karst_block block = blocks.buffer
                                                  ? ((const karst_block *)blocks.buffer)[index]
                                                  : (karst_block)blocks.fill;
                    if (block != KARST_AIR &&
                        !visit_block(reader, cells, (int3){x, y, z}, block, visit, context))
                        return false;
                }
            }
    }
    return true;
}

static bool append_obstacle(void *context, const bounds *obstacle) {
    collision_cache *cache = context;
    if (cache->obstacle_count == MAX_CACHED_OBSTACLES)
        return false;
    cache->obstacles[cache->obstacle_count++] = *obstacle;
    return true;
}

// ---- Ground ----

// Returns the cells between whose centres the density in `box` is interpolated.
static karst_box get_density_cells(const bounds *box) {
    const vector rounding = {{ROUNDING_MARGIN, ROUNDING_MARGIN, ROUNDING_MARGIN}};
    return (karst_box){
        find_enclosing_cube(vector_add_scaled(box->low, rounding, -1)),
        int3_add(find_enclosing_cube(vector_add_scaled(box->high, rounding, 1)), (int3){1, 1, 1})};
}

// Copies the densities of `part`, which is in one chunk.
static void copy_densities(collision_cache *cache, karst_box part) {
    const cell_channel channel =
        reader_get_chunk(&cache->reader, part.low)->channels[CHANNEL_DENSITY];
    const int first_index = reader_get_index(&cache->reader, part.low);
    const int3 last = int3_subtract(part.high, part.low);
    const int y_stride = cache->strides[AXIS_Y], z_stride = cache->strides[AXIS_Z];
    int8_t *first_copy = cache->densities + (cache->origin_index + part.low.x +
                                             part.low.y * y_stride + part.low.z * z_stride);
    for (int y = 0; y <= last.y; y++) {
        int signs = 0;
        for (int z = 0; z <= last.z; z++) {
            int8_t *row = first_copy + (y * y_stride + z * z_stride);
            const int row_index = first_index + y * CHUNK_ROWS + z * CHUNK_SIZE;
            for (int x = 0; x <= last.x; x++)
                signs |= row[x] = (int8_t)channel_get_byte(&channel, row_index + x);
        }
        if (signs < 0 && part.low.y + y + 1.5 > cache->ground_top)
            cache->ground_top = part.low.y + y + 1.5;
    }
}

static void load_densities(collision_cache *cache, karst_box cells) {
    cell_reader *reader = &cache->reader;
    const karst_box chunks = get_chunk_range(reader, cells);
    cache->ground_top = -INFINITY;
    bool may_have_ground = false;
    FOR_BOX (chunk, chunks) {
        const cell_channel *channel =
            &reader_get_chunk(reader, int3_subtract(get_chunk_origin(chunk), reader->origin))
                 ->channels[CHANNEL_DENSITY];
        may_have_ground |= channel->buffer || (int8_t)channel->fill < 0;
    }
    if (!may_have_ground)
        return;
    const int3 extent = box_get_extent(cells);
    assert(max_int(extent.x, max_int(extent.y, extent.z)) <= MAX_CACHED_SIDE);
    cache->strides[AXIS_X] = 1;
    cache->strides[AXIS_Z] = extent.x;
    cache->strides[AXIS_Y] = extent.x * extent.z;
    cache->origin_index =
        -(cells.low.x + cells.low.y * extent.x * extent.z + cells.low.z * extent.x);
    FOR_BOX (chunk, chunks)
        copy_densities(cache, clip_to_chunk(reader, cells, chunk));
}

// ---- Both ----

// A query reads cells up to `padding` outside its box: for interpolation, skirts and tall blocks.
static bounds add_margin(const cell_reader *reader, const bounds *box) {
    constexpr double padding = 0.5 + 2 * ROUNDING_MARGIN;
    const karst_box chunks = get_chunk_range(reader, get_density_cells(box));
    const int3 first = int3_subtract(get_chunk_origin(chunks.low), reader->origin);
    const int3 last = int3_subtract(get_chunk_bounds(chunks.high).high, reader->origin);
    const bounds limits = {
        {{first.x + padding, first.y + padding, first.z + padding}},
        {{last.x + 1 - padding, last.y - ROUNDING_MARGIN, last.z + 1 - padding}}};
    bounds padded;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const double low = box->low.on[axis], high = box->high.on[axis];
        padded.low.on[axis] =
            select_min(low, select_max(low - MARGIN.on[axis], limits.low.on[axis]));
        padded.high.on[axis] =
            select_max(high, select_min(high + MARGIN.on[axis], limits.high.on[axis]));
    }
    return padded;
}

[[gnu::flatten]] void collision_cache_load(collision_cache *cache, const bounds *box) {
    cache->covered = add_margin(&cache->reader, box);
    load_densities(cache, get_density_cells(&cache->covered));
    cache->obstacle_count = 0;
    cache->has_all_obstacles =
        scan_obstacles(&cache->reader, &cache->covered, append_obstacle, cache);
}
