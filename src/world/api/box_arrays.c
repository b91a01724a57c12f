// The public calls that read and write a box of cells as arrays.
#include "terrain/arithmetic.h"
#include "world/cache/eviction.h"
#include "world/editor/change.h"
#include "world/world.h"

typedef struct box_arrays {
    karst_box box;
    const karst_cell_arrays *arrays;
    simd_level simd;
    buffer entries;
} box_arrays;

static size_t get_element_index(karst_box box, int3 cell) {
    const int3 size = box_get_extent(box), at = int3_subtract(cell, box.low);
    return ((size_t)at.y * (size_t)size.z + (size_t)at.z) * (size_t)size.x + (size_t)at.x;
}

// Copies `count` cells of a row, from `first_x`, to the arrays from `index`.
static void read_row(const chunk_cells *cells, int row, int first_x, size_t count,
                     const karst_cell_arrays *arrays, size_t index) {
    row_values values;
    const uint16_t *first = values + first_x;
    if (arrays->blocks) {
        cells_read_row(cells, CHANNEL_BLOCK, row, values);
        memcpy(arrays->blocks + index, first, count * sizeof *first);
    }
    if (arrays->distances) {
        cells_read_row(cells, CHANNEL_DENSITY, row, values);
        for (size_t x = 0; x < count; x++)
            arrays->distances[index + x] = (float)(int8_t)first[x] / DENSITY_PER_CELL;
    }
    for (channel_id id = CHANNEL_MATERIAL; id <= CHANNEL_WATER; id++) {
        uint8_t *bytes = id == CHANNEL_MATERIAL ? arrays->materials : arrays->water;
        if (!bytes)
            continue;
        cells_read_row(cells, id, row, values);
        for (size_t x = 0; x < count; x++)
            bytes[index + x] = id == CHANNEL_WATER ? water_get_level(first[x]) : (uint8_t)first[x];
    }
}

bool karst_read_box(karst_world *world, karst_box box, const karst_cell_arrays *arrays,
                    karst_error *error) {
    if (!validate_box(&box, error) ||
        !validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "a read", error) ||
        !world_prepare_copy(world, error))
        return false;
    const karst_box chunks = box_to_chunks(box);
    double read_count = 0;
    FOR_BOX (position, chunks) {
        if (!world_report_progress(world, read_count++ / box_get_volume(chunks), error))
            return false;
        chunk_cache_trim(&world->cache);
        const chunk_cells *cells = chunk_cache_load_cells(&world->cache, position, error);
        if (!cells)
            return false;
        const karst_box part = box_intersect(box, get_chunk_bounds(position));
        FOR_ROWS (y, z, part)
            read_row(cells, get_row_index(y, z), part.low.x & CHUNK_MASK,
                     (size_t)box_get_extent(part).x, arrays,
                     get_element_index(box, (int3){part.low.x, y, z}));
    }
    return true;
}

// Copies `count` elements of channel `id`, from `index`, to `values` in their stored form.
static void convert_row(const box_arrays *source, channel_id id, size_t index, size_t count,
                        uint16_t *values) {
    const karst_cell_arrays *arrays = source->arrays;
    if (id == CHANNEL_BLOCK) {
        memcpy(values, arrays->blocks + index, count * sizeof *values);
        return;
    }
    uint8_t densities[CHUNK_SIZE];
    const uint8_t *bytes = densities;
    if (id == CHANNEL_DENSITY) {
        float distances[CHUNK_SIZE] = {};
        memcpy(distances, arrays->distances + index, count * sizeof *distances);
        SIMD_CALL(source->simd, values_to_channel)(id, distances, CHUNK_SIZE, densities);
    } else {
        bytes = (id == CHANNEL_MATERIAL ? arrays->materials : arrays->water) + index;
    }
    for (size_t x = 0; x < count; x++)
        values[x] = bytes[x];
}

static bool is_element_valid(const block_table *blocks, const karst_cell_arrays *arrays,
                             channel_id id, size_t index) {
    if (id == CHANNEL_BLOCK)
        return block_table_contains(blocks, arrays->blocks[index]) &&
               arrays->blocks[index] != blocks->water;
    if (id == CHANNEL_DENSITY)
        return !isnan(arrays->distances[index]);
    return id == CHANNEL_MATERIAL ? arrays->materials[index] < blocks->content->material_count
                                  : arrays->water[index] <= KARST_WATER_SOURCE;
}

static bool write_channel(box_arrays *source, const block_table *blocks, karst_box part,
                          channel_id id, karst_error *error) {
    static const char *const problems[][2] = {{"blocks", "is water, or no block of this world"},
                                              {"distances", "is not a number"},
                                              {"materials", "is no material of this world"},
                                              {"water", "exceeds KARST_WATER_SOURCE"}};
    const size_t count = (size_t)box_get_extent(part).x;
    FOR_ROWS (y, z, part) {
        const size_t first = get_element_index(source->box, (int3){part.low.x, y, z});
        for (size_t index = first; index < first + count; index++)
            if (!is_element_valid(blocks, source->arrays, id, index))
                return fail(error, KARST_ERROR_ARGUMENT, "%s[%zu] %s", problems[id][0], index,
                            problems[id][1]);
        row_values values = {};
        convert_row(source, id, first, count, values + (part.low.x & CHUNK_MASK));
        patch_write(&source->entries, id, get_row_index(y, z),
                    make_row_mask(part.low.x, part.high.x), values);
    }
    return true;
}

static bool write_chunk(void *context, patch_builder *builder, karst_error *error) {
    box_arrays *source = context;
    const karst_cell_arrays *arrays = source->arrays;
    const void *const channels[] = {arrays->blocks, arrays->distances, arrays->materials,
                                    arrays->water};
    const karst_box part = box_intersect(source->box, get_chunk_bounds(builder->chunk));
    buffer *entries = &source->entries;
    buffer_clear(entries);
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++)
        if (channels[id] && !write_channel(source, builder->blocks, part, id, error))
            return false;
    if (entries->failed)
        return fail_memory(error);
    edit_write(&(edit){.kind = EDIT_PATCH,
                       .box = part,
                       .entries = patch_make_reader(entries->bytes, entries->size)},
               builder);
    return true;
}

bool karst_write_box(karst_world *world, karst_box box, const karst_cell_arrays *arrays,
                     karst_error *error) {
    if (!validate_box(&box, error) ||
        !validate_chunk_count(box, KARST_MAX_EDIT_CHUNKS, "an edit", error))
        return false;
    box_arrays source = {box, arrays, world->definition.simd, .entries.heap = world->memory.heap};
    const change change = {&(edit){.kind = EDIT_PATCH, .box = box},
                           1,
                           KARST_CAUSE_EDIT,
                           world->editor.context->accountant.counts_new_edits,
                           write_chunk,
                           &source,
                           .progress = progress_make_range(world->progress)};
    const bool ok = editor_apply_change(&world->editor, &change, error);
    buffer_free(&source.entries);
    return ok;
}
