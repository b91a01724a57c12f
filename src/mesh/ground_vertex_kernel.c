// Computes ground vertices, eight per iteration.
#include "mesh/ground.h"
#include "mesh/shading.h"
#include "rules/vertex.h"

static const int strides[3] = {1, VOLUME_SLICE, VOLUME_ROW};

// Reads rows of a byte channel. For a uniform channel, `step` is 0.
typedef struct row_reader {
    const uint8_t *row;
    int step;
} row_reader;

SIMD_INLINE row_reader read_rows(const cell_channel *channel, int first_row, u8x32 *fill_row) {
    if (channel->buffer)
        return (row_reader){(const uint8_t *)channel->buffer + first_row * CHUNK_SIZE, CHUNK_SIZE};
    *fill_row = (u8x32){0} + (uint8_t)channel->fill;
    return (row_reader){(const uint8_t *)fill_row, 0};
}

// Copies `count` rows of one chunk into `volume`, each with one cell to its west and two to its
// east.
SIMD_INLINE void gather_rows(const neighbourhood *around, channel_id id, int y, int z, int count,
                             uint8_t *volume) {
    const chunk_cells *chunk = neighbourhood_get_chunk(around, (int3){0, y, z});
    u8x32 fill_rows[3];
    row_reader west = read_rows(&chunk[-1].channels[id], get_row_index(y, z), &fill_rows[0]);
    row_reader middle = read_rows(&chunk[0].channels[id], get_row_index(y, z), &fill_rows[1]);
    row_reader east = read_rows(&chunk[1].channels[id], get_row_index(y, z), &fill_rows[2]);
    uint8_t *out = volume + VOLUME_ORIGIN + y * VOLUME_SLICE + z * VOLUME_ROW;
#pragma GCC unroll 4
    for (int row = 0; row < count; row++, out += VOLUME_ROW) {
        out[-1] = west.row[row * west.step + CHUNK_MASK];
        SIMD_STORE(u8x32, out, SIMD_LOAD(u8x32, middle.row + row * middle.step));
        memcpy(out + CHUNK_SIZE, east.row + row * east.step, 2);
    }
}

// Prefetches slices `low` to `high`, so that their cache misses overlap.
SIMD_INLINE void prefetch_slices(const cell_channel *channel, int low, int high) {
    const int end = min_int(high + 1, CHUNK_SIZE) * CHUNK_ROWS;
    for (int at = max_int(low, 0) * CHUNK_ROWS; channel->buffer && at < end; at += POOL_ALIGNMENT)
        __builtin_prefetch((const uint8_t *)channel->buffer + at);
}

void SIMD_KERNEL(ground_gather)(ground_mesher *mesher, const mesher_input *input, int low,
                                int high) {
    const chunk_cells *centre = input_get_centre(input);
    prefetch_slices(&centre[-1].channels[CHANNEL_DENSITY], low - 1, high + 1);
    prefetch_slices(&centre[1].channels[CHANNEL_DENSITY], low - 1, high + 1);
    prefetch_slices(&centre[0].channels[CHANNEL_MATERIAL], low - 1, high + 1);
    prefetch_slices(&centre[1].channels[CHANNEL_MATERIAL], low - 1, high + 1);
    for (int y = low - 1; y <= high + 1; y++) {
        gather_rows(input->around, CHANNEL_DENSITY, y, -1, 1, mesher->density);
        gather_rows(input->around, CHANNEL_DENSITY, y, 0, CHUNK_SIZE, mesher->density);
        gather_rows(input->around, CHANNEL_DENSITY, y, CHUNK_SIZE, 2, mesher->density);
        gather_rows(input->around, CHANNEL_MATERIAL, y, -1, 1, mesher->materials);
        gather_rows(input->around, CHANNEL_MATERIAL, y, 0, CHUNK_SIZE, mesher->materials);
        gather_rows(input->around, CHANNEL_MATERIAL, y, CHUNK_SIZE, 2, mesher->materials);
    }
}

SIMD_INLINE i32x8 extract_signed_byte(i32x8 words, int byte) {
    return (i32x8)((u32x8)words << (24 - 8 * byte)) >> 24;
}

// One gather loads four cells along x, which covers both ends of an x-axis edge.
SIMD_INLINE edge_ends read_ends(const uint8_t *density, i32x8 offsets, int axis) {
    edge_ends ends;
#pragma GCC unroll 2
    for (int end = 0; end < 2; end++) {
        const uint8_t *west = density - 1 + (axis == 0 ? 0 : end * strides[axis]);
        int byte = axis == 0 ? 1 + end : 1;
        i32x8 line = gather_i32(west, offsets);
        ends.density[end] = extract_signed_byte(line, byte);
        ends.slope[end][0] =
            extract_signed_byte(line, byte + 1) - extract_signed_byte(line, byte - 1);
#pragma GCC unroll 2
        for (int across = 1; across < 3; across++)
            ends.slope[end][across] =
                extract_signed_byte(gather_i32(west + strides[across], offsets), byte) -
                extract_signed_byte(gather_i32(west - strides[across], offsets), byte);
    }
    return ends;
}

SIMD_INLINE i32x8 gather_lights(const light_volume *light, const i32x8 cell[3]) {
    i32x8 offsets = (cell[1] * LIGHT_SIDE + cell[2]) * LIGHT_ROW + cell[0];
    return light_of(gather_i32(&light->cells[1][1][1], offsets * (int)sizeof(packed_light)));
}

// Writes `count` vertices, ignoring blocks that cover them; relight_covered corrects those.
SIMD_INLINE void write_vertices(const ground_mesher *mesher, const mesher_input *input, int axis,
                                int count, karst_ground_vertex *vertices) {
    for (int first = 0; first < count; first += GROUND_LANES) {
        i32x8 positions = SIMD_LOAD(i32x8, &mesher->edges[axis][first]);
        i32x8 cell[3] = {positions & POSITION_MASK, positions >> POSITION_Y_SHIFT,
                         positions >> POSITION_Z_SHIFT & POSITION_MASK};
        i32x8 offsets = get_volume_offsets(positions);
        edge_ends ends = read_ends(mesher->density + VOLUME_ORIGIN, offsets, axis);

        i32x8 upper_solid = ends.density[1] >> 31, empty_end[3] = {cell[0], cell[1], cell[2]};
        empty_end[axis] -= ~upper_solid;
        i32x8 material =
            gather_i32(mesher->materials + VOLUME_ORIGIN, offsets + (upper_solid & strides[axis]));
        vertex_words vertex = edge_vertex(cell, axis, ends, material & 0xFF,
                                          gather_lights(input->light, empty_end) | KNOWN_LIGHT);
        store_records(vertices + first, vertex.words[0], vertex.words[1], vertex.words[2],
                      vertex.words[3]);
    }
}

static void relight_covered(const mesher_input *input, const uint32_t *positions, int axis,
                            int count, karst_ground_vertex *vertices) {
    const int3 step = get_face_normal(2 * (karst_face)axis + 1);
    for (int index = 0; index < count; index++) {
        int position = (int)positions[index];
        int3 lower = {position & POSITION_MASK, position >> POSITION_Y_SHIFT,
                      position >> POSITION_Z_SHIFT & POSITION_MASK};
        int3 upper = int3_add(lower, step);
        // the empty end passes light
        if (padded_mask_test(input->blocks_light, lower) !=
            padded_mask_test(input->blocks_light, upper))
            continue;
        int3 solid_end = padded_mask_test(&input->inside_ground, lower) ? lower : upper;
        int light =
            edge_light(as_ints(0), as_ints(-1), as_ints(light_get_cell(input->light, solid_end)),
                       as_ints(-padded_mask_test(&input->solid, solid_end)))[0];
        uint32_t channels = expand_light((packed_light)light);
        memcpy(&vertices[index].light, &channels, sizeof channels);
        vertices[index].light_weight = (uint8_t)(light >> 16);
    }
}

void SIMD_KERNEL(ground_write_vertices)(const ground_mesher *mesher, const mesher_input *input,
                                        int axis, int count, karst_ground_vertex *vertices) {
    // Specializes the loop per axis, so that every stride is a compile-time constant.
    if (axis == 0)
        write_vertices(mesher, input, 0, count, vertices);
    else if (axis == 1)
        write_vertices(mesher, input, 1, count, vertices);
    else
        write_vertices(mesher, input, 2, count, vertices);
    if (input->opaque_slices.some)
        relight_covered(input, mesher->edges[axis], axis, count, vertices);
}

// Eight vertices on edges along one axis.
typedef struct coverage_batch {
    int32_t edges[GROUND_LANES]; // packed positions
    int32_t positions[GROUND_LANES], materials[GROUND_LANES];
} coverage_batch;

// One gather loads a row of the neighbourhood along x.
SIMD_INLINE i32x8 measure_coverage(const ground_mesher *mesher, const coverage_batch *batch,
                                   int axis) {
    const i32x8 offsets = get_volume_offsets(SIMD_LOAD(i32x8, batch->edges)) + VOLUME_ORIGIN;
    const i32x8 position = SIMD_LOAD(i32x8, batch->positions),
                material = SIMD_LOAD(i32x8, batch->materials);
    i32x8 weights[4];
    for (int slice = 0; slice < 4; slice++)
        weights[slice] = get_slice_weight(slice - 1, position);
    coverage_sums sums = {};
    for (int y = 0; y < 3 + (axis == 1); y++)
        for (int z = 0; z < 3 + (axis == 2); z++) {
            const i32x8 west = offsets + ((y - 1) * VOLUME_SLICE + (z - 1) * VOLUME_ROW - 1);
            const i32x8 densities = gather_i32(mesher->density, west);
            const i32x8 materials = gather_i32(mesher->materials, west);
#pragma GCC unroll 4
            for (int x = 0; x < 3 + (axis == 0); x++)
                sums = add_coverage(sums,
                                    weights[axis == 0   ? x
                                            : axis == 1 ? y
                                                        : z],
                                    extract_signed_byte(densities, x),
                                    is_equal(extract_signed_byte(materials, x) & 0xFF, material));
        }
    return get_coverage(sums);
}

// `listed` holds `count` indices into `vertices`, which are those of `axis`.
SIMD_INLINE void write_coverage(const ground_mesher *mesher, int axis, const uint32_t *listed,
                                int count, karst_ground_vertex *vertices) {
    for (int first = 0; first < count; first += GROUND_LANES) {
        const int lane_count = min_int(count - first, GROUND_LANES);
        coverage_batch batch = {};
        for (int lane = 0; lane < lane_count; lane++) {
            const karst_ground_vertex *vertex = &vertices[listed[first + lane]];
            batch.edges[lane] = (int32_t)mesher->edges[axis][listed[first + lane]];
            batch.positions[lane] = axis == 0 ? vertex->x : axis == 1 ? vertex->y : vertex->z;
            batch.materials[lane] = vertex->material;
        }
        const i32x8 coverage = measure_coverage(mesher, &batch, axis);
        for (int lane = 0; lane < lane_count; lane++)
            vertices[listed[first + lane]].material_coverage = (uint8_t)coverage[lane];
    }
}

void SIMD_KERNEL(ground_write_coverage)(ground_mesher *mesher, int axis, int count,
                                        karst_ground_vertex *vertices) {
    uint32_t *listed = mesher->blended_indices;
    int listed_count = 0;
    for (int index = 0; index < count; index++) {
        listed[listed_count] = (uint32_t)index;
        listed_count += vertices[index].material_coverage;
    }
    if (axis == 0)
        write_coverage(mesher, 0, listed, listed_count, vertices);
    else if (axis == 1)
        write_coverage(mesher, 1, listed, listed_count, vertices);
    else
        write_coverage(mesher, 2, listed, listed_count, vertices);
}
