#include "mesh/water.h"

#include "base/simd.h"

#include <string.h>

// Returns the cells of padded row `y`, `z` whose value is `value`.
SIMD_INLINE uint64_t find_value(const neighbourhood *around, int y, int z, uint8_t value) {
    const chunk_cells *middle = neighbourhood_get_chunk(around, (int3){0, y, z});
    const cell_channel *water = &middle->channels[CHANNEL_WATER];
    const int row = get_row_index(y, z);
    const uint32_t cells =
        water->buffer
            ? movemask_i8(equal_u8(((const u8x32 *)water->buffer)[row], (u8x32){0} + value))
        : water->fill == value ? UINT32_MAX
                               : 0;
    return (cells_get_water(middle - 1, row * CHUNK_SIZE + CHUNK_MASK) == value) |
           (uint64_t)cells << 1 |
           (uint64_t)(cells_get_water(middle + 1, row * CHUNK_SIZE) == value) << 33;
}

static bool is_layer_dry(const neighbourhood *around, int dy) {
    for (int chunk = get_neighbour_index(-1, dy, -1); chunk <= get_neighbour_index(1, dy, 1);
         chunk++)
        if (!channel_is_filled_with(&around->chunks[chunk].channels[CHANNEL_WATER], 0))
            return false;
    return true;
}

// Fills `wet` and `sources` for slice `y`, and returns whether it has water.
static bool gather_slice(const mesher_input *input, water_masks *water, int y, bool is_dry) {
    uint64_t any = 0;
    for (int z = -1; z <= CHUNK_SIZE; z++) {
        const int row = get_padded_row(y, z);
        const uint64_t wet = is_dry ? 0
                                    : ~find_value(input->around, y, z, 0) & PADDED_ROW_FULL &
                                          ~input->solid.rows[row];
        water->wet.rows[row] = wet;
        water->sources.rows[row] =
            wet ? wet & find_value(input->around, y, z, KARST_WATER_SOURCE) : 0;
        any |= wet;
    }
    return any;
}

// Returns the sources of padded row `y`, `z` that the masks cannot show not to be streams.
SIMD_INLINE uint64_t find_exposed_sources(const mesher_input *input, const water_masks *water,
                                          int y, int z) {
    const int row = get_padded_row(y, z);
    const uint64_t *sources = &water->sources.rows[row], *buried = &input->inside_ground.rows[row];
    const uint64_t shallow = sources[0] & ~buried[0] & ~sources[SLICE_STRIDE] &
                             (y < 0 ? UINT64_MAX : buried[-SLICE_STRIDE]);
    const uint64_t closed = sources[0] | buried[0];
    return shallow &
           ~(closed << 1 & closed >> 1 & (sources[-1] | buried[-1]) & (sources[1] | buried[1]));
}

// Moves the streams of slice `y` out of `wet`, and a pond whose surface is lower than its cell into
// the ground below.
static void separate_streams(const mesher_input *input, water_masks *water, water_reader *reader,
                             int y) {
    for (int z = -1; z <= CHUNK_SIZE; z++) {
        const int row = get_padded_row(y, z);
        uint64_t *wet = &water->wet.rows[row];
        if (!*wet)
            continue;
        uint64_t others = *wet & ~water->sources.rows[row];
        if (others)
            others &= ~find_value(input->around, y, z, POND_FULL);
        FOR_BITS (bit, others | find_exposed_sources(input, water, y, z)) {
            const int3 cell = {bit - 1, y, z};
            const int value = water_read_value(reader, cell);
            const uint64_t mask = UINT64_C(1) << bit;
            if (water_is_stream(reader, cell)) {
                *wet &= ~mask;
                water->streams.rows[row] |= mask;
                water->stream_slices |= UINT64_C(1) << (y + 1);
            } else if (water_is_pond(value) && value <= POND_ZERO && y >= 0 &&
                       input->inside_ground.rows[row - SLICE_STRIDE] &
                           ~input->solid.rows[row - SLICE_STRIDE] & mask) {
                *wet &= ~mask;
                wet[-SLICE_STRIDE] |= mask;
                water->wet_slices |= UINT64_C(1) << y;
            }
        }
    }
}

// Returns the cells of `row` that are set or have a set cell among their eight horizontal
// neighbours.
SIMD_INLINE uint64_t dilate_horizontally(const uint64_t *row) {
    uint64_t column = row[-1] | row[0] | row[1];
    return column | column << 1 | column >> 1;
}

static void add_cells(sparse_mask *mask, int y, int z, uint64_t padded_bits) {
    if ((uint32_t)(padded_bits >> 1))
        sparse_mask_add(mask, y, z, (uint32_t)(padded_bits >> 1));
}

// Returns the dry cells of `row` that rest on ground, away from blocks. An adjacent surface slopes
// down to the ground across such a cell, and so needs no side there.
SIMD_INLINE uint64_t find_open_shore(const mesher_input *input, const water_masks *water, int row) {
    uint64_t shore = input->inside_ground.rows[row - SLICE_STRIDE] &
                     ~(input->inside_ground.rows[row] | water->wet.rows[row]);
    if (shore && input->has_barriers)
        shore &= ~(dilate_horizontally(&input->barriers[0].rows[row]) |
                   dilate_horizontally(&input->barriers[2].rows[row]));
    return shore & ~dilate_horizontally(&input->solid.rows[row]);
}

static void classify_tops(const mesher_input *input, water_masks *water, int y, int z) {
    int row = get_padded_row(y, z);
    const uint64_t *wet = &water->wet.rows[row];
    // The surface extends one cell into the shore, and under overhangs directly above it.
    uint64_t tops = dilate_horizontally(&water->surface.rows[row]) & ~wet[SLICE_STRIDE] &
                    ~input->solid.rows[row];
    if (!tops)
        return;
    tops &= wet[0] | input->inside_ground.rows[row] | find_open_shore(input, water, row);
    uint64_t raised = 0; // falling water raises the adjacent corners
    for (int side = -1; side <= 1; side++)
        raised |= wet[side] & wet[side + SLICE_STRIDE];
    uint64_t level =
        water->surface.rows[row] & water->sources.rows[row] & ~(raised | raised << 1 | raised >> 1);
    add_cells(&water->level, y, z, level);
    add_cells(&water->unmerged[KARST_FACE_TOP], y, z, tops & ~level);
}

static void classify_sides(const mesher_input *input, water_masks *water, int y, int z) {
    int row = get_padded_row(y, z);
    const uint64_t *wet = &water->wet.rows[row], *blocks_light = &input->blocks_light->rows[row];
    uint64_t open = wet[0] & ~blocks_light[0];
    if (!open)
        return;
    uint64_t west = open & ~((wet[0] | blocks_light[0]) << 1);
    uint64_t east = open & ~((wet[0] | blocks_light[0]) >> 1);
    uint64_t north = open & ~(wet[-1] | blocks_light[-1]);
    uint64_t south = open & ~(wet[1] | blocks_light[1]);
    const uint64_t surface = water->surface.rows[row];
    if (surface & (west | east | north | south)) {
        const uint64_t shore = find_open_shore(input, water, row);
        west &= ~(surface & shore << 1);
        east &= ~(surface & shore >> 1);
        north &= ~(surface & find_open_shore(input, water, row - 1));
        south &= ~(surface & find_open_shore(input, water, row + 1));
    }
    add_cells(&water->unmerged[KARST_FACE_WEST], y, z, west);
    add_cells(&water->unmerged[KARST_FACE_EAST], y, z, east);
    add_cells(&water->unmerged[KARST_FACE_NORTH], y, z, north);
    add_cells(&water->unmerged[KARST_FACE_SOUTH], y, z, south);
    add_cells(&water->unmerged[KARST_FACE_BOTTOM], y, z,
              open & ~(wet[-SLICE_STRIDE] | blocks_light[-SLICE_STRIDE] |
                       water->streams.rows[row - SLICE_STRIDE]));
}

void SIMD_KERNEL(water_masks_build)(const mesher_input *input, water_masks *water) {
    water->level.slices = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        water->unmerged[face].slices = 0;
    if (water->stream_slices)
        memset(&water->streams, 0, sizeof water->streams);
    water->wet_slices = water->stream_slices = 0;
    const bool has_ground = input->inside_ground_slices.some;
    const bool is_dry[] = {is_layer_dry(input->around, -1), is_layer_dry(input->around, 0),
                           is_layer_dry(input->around, 1)};
    // Water in the layers above and below can be drawn in this chunk only on its ground.
    if (is_dry[1] && (!has_ground || (is_dry[0] && is_dry[2])))
        return;

    for (int y = -1; y <= CHUNK_SIZE; y++)
        water->wet_slices |= (uint64_t)gather_slice(input, water, y, is_dry[1 + (y >> CHUNK_SHIFT)])
                             << (y + 1);
    water_reader reader = water_make_reader(input);
    FOR_BITS (slice, has_ground ? water->wet_slices : 0)
        separate_streams(input, water, &reader, slice - 1);
    FOR_BITS (y, (uint32_t)(water->wet_slices >> 1)) {
        for (int row = get_padded_row(y, -1); row <= get_padded_row(y, CHUNK_SIZE); row++)
            water->surface.rows[row] = water->wet.rows[row] & ~water->wet.rows[row + SLICE_STRIDE] &
                                       ~input->blocks_light->rows[row + SLICE_STRIDE];
        for (int z = 0; z < CHUNK_SIZE; z++) {
            classify_tops(input, water, y, z);
            classify_sides(input, water, y, z);
        }
    }
}
