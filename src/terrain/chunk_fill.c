#include "terrain/chunk_fill.h"

#include "base/bits.h"
#include "terrain/slice_mask.h"

#include <string.h>

// Slices per range analysis. Fewer would prune more nodes, but analyse more often.
enum { SLAB_HEIGHT = 4 };

// The smallest distance that quantizes to DENSITY_AIR.
static constexpr float SATURATION_DISTANCE = (float)DENSITY_AIR / DENSITY_PER_CELL;

typedef struct builder {
    alignas(POOL_ALIGNMENT) karst_block buffers[SAVED_CHANNEL_COUNT][BATCH_SIZE];
    chunk_cells slice; // the current slice; each channel is uniform or uses `buffers`
    slice_mask solid;  // valid only if water or cover needed it
    const recipe *recipe;
    evaluator *evaluator;
    simd_level simd;
} builder;

static range get_output_range(const recipe *recipe, evaluator *evaluator, output output) {
    return evaluator_get_range(evaluator, recipe->outputs[output]);
}

static field_values get_output_values(builder *builder, output output) {
    return evaluator_get_values(builder->evaluator, builder->recipe->outputs[output]);
}

static bool may_be_positive(builder *builder, output output) {
    return get_output_range(builder->recipe, builder->evaluator, output).high > 0;
}

bool terrain_is_empty(const recipe *recipe, evaluator *evaluator, int low, int high) {
    evaluator_set_y_bounds(evaluator, low, high);
    return get_output_range(recipe, evaluator, OUTPUT_GROUND).low >= SATURATION_DISTANCE &&
           get_output_range(recipe, evaluator, OUTPUT_BLOCK).high <= 0 &&
           get_output_range(recipe, evaluator, OUTPUT_WATER).high <= 0;
}

static void fill_elements(void *elements, channel_id id, int32_t fill, int count) {
    if (id != CHANNEL_BLOCK || fill == KARST_AIR) {
        memset(elements, fill, (size_t)count * channel_get_element_size(id));
        return;
    }
    for (karst_block *slice = elements; count > 0; count -= BATCH_SIZE, slice += BATCH_SIZE)
        for (int index = 0; index < BATCH_SIZE; index++)
            slice[index] = (karst_block)fill;
}

static void convert_output(builder *builder, output output, channel_id id) {
    field_values field = get_output_values(builder, output);
    cell_channel *channel = &builder->slice.channels[id];
    *channel = (cell_channel){.buffer = builder->buffers[id]};
    if (field.step) {
        SIMD_CALL(builder->simd, values_to_channel)(id, field.values, BATCH_SIZE, channel->buffer);
        return;
    }
    float row[CHUNK_SIZE];
    for (int x = 0; x < CHUNK_SIZE; x++)
        row[x] = field.values[0];
    SIMD_CALL(builder->simd, values_to_channel)(id, row, CHUNK_SIZE, channel->buffer);
    int32_t fill = id == CHANNEL_BLOCK     ? cells_get_block(&builder->slice, 0)
                   : id == CHANNEL_DENSITY ? cells_get_density(&builder->slice, 0)
                                           : channel_get_byte(channel, 0);
    *channel = (cell_channel){.fill = fill};
}

static void build_solids(builder *builder, int y) {
    evaluator_set_y(builder->evaluator, y);
    range ground = get_output_range(builder->recipe, builder->evaluator, OUTPUT_GROUND);
    if (ground.low >= SATURATION_DISTANCE || ground.high <= -SATURATION_DISTANCE)
        builder->slice.channels[CHANNEL_DENSITY] =
            (cell_channel){.fill = ground.low > 0 ? DENSITY_AIR : DENSITY_ROCK};
    else
        convert_output(builder, OUTPUT_GROUND, CHANNEL_DENSITY);
    convert_output(builder, OUTPUT_BLOCK, CHANNEL_BLOCK);
}

static void find_solid(builder *builder) {
    SIMD_CALL(builder->simd, slice_find_solid)(builder->recipe, &builder->slice, &builder->solid);
}

static uint32_t has_any_cell(const slice_mask *rows, uint32_t flip) {
    uint32_t any = 0;
    for (int z = 0; z < CHUNK_SIZE; z++)
        any |= rows->rows[z] ^ flip;
    return any;
}

static void fill_water(builder *builder) {
    cell_channel *water = &builder->slice.channels[CHANNEL_WATER];
    if (!has_any_cell(&builder->solid, UINT32_MAX))
        return;
    field_values wet = get_output_values(builder, OUTPUT_WATER);
    if (!wet.step && !has_any_cell(&builder->solid, 0)) {
        water->fill = wet.values[0] > 0 ? KARST_WATER_SOURCE : 0;
        return;
    }
    water->buffer = builder->buffers[CHANNEL_WATER];
    SIMD_CALL(builder->simd, slice_fill_water)(wet, &builder->solid, water->buffer);
}

// On entry, `supported` holds the solid cells of the slice below.
static void add_cover(builder *builder, slice_mask supported) {
    for (int z = 0; z < CHUNK_SIZE; z++)
        supported.rows[z] &= ~builder->solid.rows[z];
    if (!has_any_cell(&supported, 0))
        return;
    field_values cover = get_output_values(builder, OUTPUT_COVER);
    if (!SIMD_CALL(builder->simd, slice_keep_positive)(cover, &supported))
        return;
    cell_channel *channel = &builder->slice.channels[CHANNEL_BLOCK];
    karst_block *blocks = builder->buffers[CHANNEL_BLOCK];
    if (!channel->buffer)
        fill_elements(blocks, CHANNEL_BLOCK, channel->fill, BATCH_SIZE);
    channel->buffer = blocks;
    for (int z = 0; z < CHUNK_SIZE; z++)
        FOR_BITS (x, supported.rows[z]) {
            int index = z * CHUNK_SIZE + x;
            if (blocks[index] == KARST_AIR && !cells_get_water(&builder->slice, index))
                blocks[index] = (karst_block)field_get_value(cover, index);
        }
}

static void build_slice(builder *builder, int y, bool covered) {
    slice_mask below = builder->solid;
    build_solids(builder, y);
    // Material is irrelevant in saturated air, so the previous slice's is kept.
    if (!channel_is_filled_with(&builder->slice.channels[CHANNEL_DENSITY], DENSITY_AIR))
        convert_output(builder, OUTPUT_MATERIAL, CHANNEL_MATERIAL);
    builder->slice.channels[CHANNEL_WATER] = (cell_channel){0};
    bool wet = may_be_positive(builder, OUTPUT_WATER);
    if (wet || covered)
        find_solid(builder);
    if (wet)
        fill_water(builder);
    if (covered)
        add_cover(builder, below);
}

// Copies `slice` to height `y` of `cells`. A channel stays uniform until a slice differs from those
// below it. Returns false if out of memory.
static bool store_slice(const chunk_cells *slice, int y, pool *pool, chunk_cells *cells) {
    for (channel_id id = 0; id < SAVED_CHANNEL_COUNT; id++) {
        const cell_channel *from = &slice->channels[id];
        cell_channel *to = &cells->channels[id];
        if (!to->buffer) {
            int32_t fill_below = to->fill;
            if (!from->buffer && (y == 0 || from->fill == fill_below)) {
                to->fill = from->fill;
                continue;
            }
            if (!cells_overwrite(cells, id, pool))
                return false;
            fill_elements(to->buffer, id, fill_below, y * BATCH_SIZE);
        }
        size_t size = channel_get_element_size(id) * BATCH_SIZE;
        void *elements = (uint8_t *)to->buffer + (size_t)y * size;
        if (from->buffer)
            memcpy(elements, from->buffer, size);
        else
            fill_elements(elements, id, from->fill, BATCH_SIZE);
    }
    return true;
}

bool terrain_fill_chunk(const recipe *recipe, evaluator *evaluator, simd_level simd, int chunk_y,
                        pool *pool, chunk_cells *cells) {
    int bottom = chunk_y * CHUNK_SIZE;
    if (terrain_is_empty(recipe, evaluator, bottom - 1, bottom + CHUNK_MASK))
        return true;
    builder builder; // `buffers` is left uninitialized
    builder.slice = cells_make_air();
    builder.solid = (slice_mask){0};
    builder.recipe = recipe;
    builder.evaluator = evaluator;
    builder.simd = simd;
    bool has_slice_below = false;
    for (int slab = bottom; slab < bottom + CHUNK_SIZE; slab += SLAB_HEIGHT) {
        evaluator_set_y_bounds(evaluator, slab, slab + SLAB_HEIGHT - 1);
        bool covered = may_be_positive(&builder, OUTPUT_COVER);
        if (covered && !has_slice_below) {
            evaluator_set_y_bounds(evaluator, slab - 1, slab + SLAB_HEIGHT - 1);
            build_solids(&builder, slab - 1);
            find_solid(&builder);
        }
        has_slice_below = covered;
        for (int y = slab; y < slab + SLAB_HEIGHT; y++) {
            build_slice(&builder, y, covered);
            if (!store_slice(&builder.slice, y - bottom, pool, cells))
                return false;
        }
    }
    return true;
}
