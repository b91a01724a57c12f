// The kernel of the brushes in displacement.h, eight cells per vector, in integers.
#include "base/bits.h"
#include "edit/brush.h"

enum {
    LANES = 8,
    WEIGHT_BITS = 12,
    WEIGHT_UNIT = 1 << WEIGHT_BITS,
    FINE_BITS = 8, // resampled densities have this many fractional bits
    FINE_UNIT = 1 << FINE_BITS,
    FINE_PER_CELL = DENSITY_PER_CELL * FINE_UNIT,
    MAX_ROUGHNESS_OFFSET = BRUSH_UNIT * 3 / 4,
    // A slice holds cells -1 to 32 along x, and is padded for the last vector's gather.
    SLICE_ROW = CHUNK_SIZE + 2 * LANES,
    SLICE_BORDER = MAX_DISPLACEMENT_CELLS + 2,
    SLICE_HEIGHT = CHUNK_SIZE + 2 * SLICE_BORDER,
};

static const ints lane_indices = {0, 1, 2, 3, 4, 5, 6, 7};

SIMD_INLINE ints apply_smoothstep(ints fraction) {
    return (fraction * fraction >> 6) * ((3 * WEIGHT_UNIT - 2 * fraction) >> 2) >> 16;
}

SIMD_INLINE ints interpolate(ints from, ints to, ints fraction) {
    return from + ((to - from) * fraction >> WEIGHT_BITS);
}

// Value noise from -WEIGHT_UNIT to WEIGHT_UNIT, whose lattice has a period of 2^`shift` cells.
[[gnu::noinline]] static ints sample_noise(ints x, int y, int z, int shift) {
    const int mask = (1 << shift) - 1, scale = WEIGHT_UNIT >> shift;
    const ints along_x = apply_smoothstep((x & mask) * scale);
    const ints along_z = apply_smoothstep(as_ints((z & mask) * scale));
    ints corners[8];
    for (int corner = 0; corner < 8; corner++) {
        uints hash = to_uints((x >> shift) + (corner & 1)) * 0x9E3779B1U +
                     ((uint32_t)((z >> shift) + (corner >> 1 & 1)) * 0x7FEB352DU +
                      (uint32_t)((y >> shift) + (corner >> 2)) * 0x846CA68BU + (uint32_t)shift);
        hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
        corners[corner] = to_ints((hash ^ hash >> 13) * 0xC2B2AE35U) >> (31 - WEIGHT_BITS);
    }
    ints layers[2];
    for (int layer = 0; layer < 2; layer++) {
        const ints *corner = corners + 4 * layer;
        layers[layer] = interpolate(interpolate(corner[0], corner[1], along_x),
                                    interpolate(corner[2], corner[3], along_x), along_z);
    }
    return interpolate(layers[0], layers[1], apply_smoothstep(as_ints((y & mask) * scale)));
}

SIMD_INLINE ints sample_roughness(const brush *brush, int3 cell) {
    const int radius = brush->rule.radius / BRUSH_UNIT;
    const int shift = 2 + (radius > 10) + (radius > 24) + (radius > 64);
    const ints x = lane_indices + cell.x;
    // The offsets keep the lattices of the two octaves apart.
    return (2 * sample_noise(x, cell.y, cell.z, shift) +
            sample_noise(x + 1, cell.y + 1, cell.z + 1, shift - 1)) *
               85 >>
           8;
}

SIMD_INLINE ints sample_map(const displacement_map *map, int3 cell) {
    const int step = map->step, z = clamp_int(cell.z - map->z, 0, (map->length - 1) * step - 1);
    const ints x =
        lesser(greater(lane_indices + (cell.x - map->x), 0), (map->width - 1) * step - 1);
    const ints column = quotient(x, as_ints(step));
    const ints along_x = quotient((x - column * step) * WEIGHT_UNIT, as_ints(step));
    ints rows[2];
    for (int row = 0; row < 2; row++) {
        const int32_t *values = map->values + (ptrdiff_t)(z / step + row) * map->width;
        rows[row] = interpolate(gather_i32(values, column * (int)sizeof *values),
                                gather_i32(values + 1, column * (int)sizeof *values), along_x);
    }
    return interpolate(rows[0], rows[1], as_ints(z % step * WEIGHT_UNIT / step));
}

// Returns the upward displacement of the eight cells along x that start at `cell`.
[[gnu::noinline]] static ints compute_displacement(const brush *brush, int3 cell) {
    const brush_rule *rule = &brush->rule;
    const ints depth = greater(-reach_of(*rule, brush_get_centres(brush, cell)).outside, 0);
    if (!any_lane(depth))
        return depth;
    const int rate = (WEIGHT_UNIT << 18) / max_int(rule->radius, 1);
    ints fraction = lesser(depth, rule->radius) * rate >> 18;
    // Noise and erosion fade only in the outer half of the radius.
    if (rule->mode >= KARST_BRUSH_ROUGHEN)
        fraction = lesser(2 * fraction, WEIGHT_UNIT);
    const ints weight = apply_smoothstep(fraction);
    if (rule->mode == KARST_BRUSH_ERODE)
        return (sample_map(&brush->map, cell) * weight >> WEIGHT_BITS) * rule->strength >>
               STRENGTH_BITS;
    const ints distance = weight * brush->max_displacement >> WEIGHT_BITS;
    if (rule->mode == KARST_BRUSH_ROUGHEN)
        return distance * sample_roughness(brush, cell) >> WEIGHT_BITS;
    return rule->mode == KARST_BRUSH_RAISE ? distance : -distance;
}

// The old densities of one z, relative to the chunk's origin.
typedef struct density_slice {
    int8_t rows[SLICE_HEIGHT][SLICE_ROW];
    int8_t saturation[SLICE_HEIGHT]; // DENSITY_AIR or DENSITY_ROCK if the whole row has it, else 0
} density_slice;

static void gather_slice(density_slice *slice, const patch_builder *builder, int low, int high,
                         int z) {
    for (int y = low; y <= high; y++) {
        const chunk_cells *const *chunks =
            &builder->neighbours[get_neighbour_index(0, y >> CHUNK_SHIFT, z >> CHUNK_SHIFT)];
        const int first = get_row_index(y, z) * CHUNK_SIZE;
        const cell_channel *channel = &chunks[0]->channels[CHANNEL_DENSITY];
        i8x32 middle = (i8x32){0} + (int8_t)channel->fill;
        if (channel->buffer)
            middle = SIMD_LOAD(i8x32, (const int8_t *)channel->buffer + first);
        int8_t *row = slice->rows[y + SLICE_BORDER];
        SIMD_STORE(i8x32, row + 1, middle);
        // A neighbour is absent if the brush does not reach it.
        row[0] = (int8_t)(chunks[-1] ? cells_get_density(chunks[-1], first + CHUNK_MASK) : row[1]);
        memset(row + CHUNK_SIZE + 1,
               chunks[1] ? cells_get_density(chunks[1], first) : row[CHUNK_SIZE],
               SLICE_ROW - CHUNK_SIZE - 1);
        const bool is_saturated = (row[0] == DENSITY_AIR || row[0] == DENSITY_ROCK) &&
                                  row[0] == row[CHUNK_SIZE + 1] &&
                                  !has_any_bit((u64x4)(middle ^ row[0]));
        slice->saturation[y + SLICE_BORDER] = (int8_t)(is_saturated ? row[0] : 0);
    }
}

SIMD_INLINE ints load_densities(const density_slice *slice, ints offsets) {
    return to_ints(to_uints(gather_i32(slice->rows, offsets)) << 24) >> 24;
}

// Returns the fine densities of the eight cells that start at `x`, `y`, after `displacement`.
[[gnu::noinline]] static ints resample(const brush *brush, const density_slice *slice, int x, int y,
                                       ints displacement) {
    const ints source = (y + SLICE_BORDER) * BRUSH_UNIT - displacement;
    const ints offsets = (source >> 10) * SLICE_ROW + lane_indices + (x + 1);
    const ints lower = load_densities(slice, offsets);
    ints fine = lower * FINE_UNIT +
                ((load_densities(slice, offsets + SLICE_ROW) - lower) * (source & 1023) >> 2);
    // A vertical displacement leaves a cliff unchanged, so roughening also offsets the distance.
    if (brush->rule.mode == KARST_BRUSH_ROUGHEN)
        fine -= lesser(greater(displacement, -MAX_ROUGHNESS_OFFSET), MAX_ROUGHNESS_OFFSET) *
                    (DENSITY_AIR * FINE_UNIT - magnitude(fine)) >>
                12;
    return fine;
}

// Writes the fine densities of `cells`, and of a border of one cell, to the brush's field.
static void resample_cells(const brush *brush, const patch_builder *builder, karst_box cells) {
    const int3 origin = get_chunk_origin(builder->chunk);
    const int border = brush_get_vertical_border(brush) - 1;
    cells = box_expand(cells, 1);
    density_slice slice;
    for (int z = cells.low.z; z <= cells.high.z; z++) {
        gather_slice(&slice, builder, cells.low.y - border, cells.high.y + border, z);
        for (int y = cells.low.y; y <= cells.high.y; y++) {
            const int8_t *saturation = &slice.saturation[y + SLICE_BORDER];
            bool is_saturated = *saturation;
            for (int offset = -border; is_saturated && offset <= border; offset++)
                is_saturated = saturation[offset] == *saturation;
            for (int first = cells.low.x; first <= cells.high.x; first += LANES) {
                const int x = min_int(first, CHUNK_SIZE + 1 - LANES);
                ints fine = as_ints(*saturation * FINE_UNIT);
                if (!is_saturated)
                    fine = resample(brush, &slice, x, y,
                                    compute_displacement(brush, int3_add(origin, (int3){x, y, z})));
                SIMD_STORE(ints, &brush->scratch->words[field_index(x, y, z)], fine);
            }
        }
    }
}

// Rounds the fine densities at `sample`. It moves their gradient towards one cell per cell, or
// repeated operations would saturate steep slopes. It also rounds towards the mean of the
// neighbours, or the same rounding error in each operation would add up to terraces.
[[gnu::noinline]] static ints normalize_densities(field_place sample, ints old, ints displacement) {
    static const int strides[3] = {1, FIELD_LAYER, FIELD_ROW};
    const ints fine = sample_at(sample), sign = is_less(fine, 0) | 1;
    ints slopes[3], excess = as_ints(0);
    for (int axis = 0; axis < 3; axis++) {
        const ints before = fine - sample_at(sample - strides[axis]);
        const ints after = fine - sample_at(sample + strides[axis]);
        slopes[axis] = greater(greater(sign * before, sign * after), 0); // towards the surface
        excess += before + after;
    }
    const ints gradient =
        lesser(greater(length_of(slopes[0], slopes[1], slopes[2]), FINE_PER_CELL * 3 / 4),
               2 * FINE_PER_CELL);
    const ints scale = quotient(as_ints(FINE_PER_CELL * FINE_UNIT), gradient);
    const ints distance = magnitude(displacement);
    const ints scaled_fine =
        interpolate(fine, fine * scale >> FINE_BITS, lesser(distance * 8, WEIGHT_UNIT));
    const ints max_bias = lesser(distance * 4, FINE_UNIT * 7 / 16);
    const ints bias = lesser(greater(-excess >> 2, -max_bias), max_bias);
    const ints rounded = sign * ((sign * (scaled_fine + bias) + FINE_UNIT / 2) >> FINE_BITS);
    // A density is never zero, so it continues in its direction, or a slow surface would stop
    // there.
    return limited(pick(is_equal(rounded, 0), is_less(fine, old * FINE_UNIT) | 1, rounded));
}

static karst_material get_material(const patch_builder *builder, int3 cell) {
    return cells_get_material(patch_builder_find_cells(builder, cell), get_cell_index(cell));
}

// Returns the cell that gives `cell` its material. A displacement may be much less than a cell, so
// the source changes only when `density` passes a whole number of cells of depth.
static int3 find_material_source(const patch_builder *builder, int3 cell, int displacement,
                                 int density) {
    int3 nearest = cell, deeper = cell, shallower = cell;
    nearest.y -= (displacement + BRUSH_UNIT / 2) >> 10;
    deeper.y -= (displacement + BRUSH_UNIT - 1) >> 10;
    shallower.y -= displacement >> 10;
    if (patch_builder_get_density(builder, deeper) >
        patch_builder_get_density(builder, shallower)) {
        const int y = deeper.y;
        deeper.y = shallower.y;
        shallower.y = y;
    }
    const int old_density = patch_builder_get_density(builder, nearest);
    if (old_density > 0) {
        // Roughening may also grow ground sideways.
        for (karst_face face = 0; density < 0 && face < KARST_FACE_COUNT &&
                                  patch_builder_get_density(builder, deeper) > 0;
             face++)
            deeper = int3_add(nearest, get_face_normal(face));
        return deeper;
    }
    const int depth = -density / DENSITY_PER_CELL, old_depth = -old_density / DENSITY_PER_CELL;
    // The top two cells of a sinking surface always follow it, so that its cover never wears off.
    if (density > old_density && (depth < old_depth || depth < 2) &&
        patch_builder_get_density(builder, shallower) < 0)
        return shallower;
    return depth > old_depth && depth >= 2 ? deeper : nearest;
}

SIMD_INLINE bool is_saturated_around(field_place sample) {
    const ints fine = sample_at(sample);
    return !any_lane(
        (magnitude(fine) ^ (DENSITY_AIR * FINE_UNIT)) | (fine ^ sample_at(sample - 1)) |
        (fine ^ sample_at(sample + 1)) | (fine ^ sample_at(sample - FIELD_ROW)) |
        (fine ^ sample_at(sample + FIELD_ROW)) | (fine ^ sample_at(sample - FIELD_LAYER)) |
        (fine ^ sample_at(sample + FIELD_LAYER)));
}

SIMD_INLINE void displace_ground_row(const brush *brush, patch_builder *builder, int3 start,
                                     uint32_t row_mask) {
    const int row = get_row_index(start.y, start.z);
    row_values old_row, halves = {};
    cells_read_row(patch_builder_get_cells(builder), CHANNEL_DENSITY, row, old_row);
    uint32_t written = 0;
    for (int x = 0; x < CHUNK_SIZE; x += LANES) {
        if (!(row_mask >> x & 0xFF))
            continue;
        field_place sample =
            &brush->scratch->words[field_index(x, start.y & CHUNK_MASK, start.z & CHUNK_MASK)];
        const ints old = to_ints(widen_u16(SIMD_LOAD(u16x8, old_row + x)) << 24) >> 24;
        if (!any_lane(sample_at(sample) ^ (old * FINE_UNIT)) && is_saturated_around(sample))
            continue;
        const int3 first = int3_add(start, (int3){x, 0, 0});
        const ints displacement = compute_displacement(brush, first);
        const ints allowed =
            lesser(old, -as_density(outside_clearing(brush->rule, brush_get_centres(brush, first)) -
                                    BRUSH_UNIT));
        const ints density =
            limited(greater(normalize_densities(sample, old, displacement), allowed));
        const uint32_t changed =
            movemask_i32(~is_equal(displacement, 0) & ~is_equal(density, old)) & row_mask >> x;
        FOR_BITS (lane, changed) {
            const int3 source = find_material_source(builder, int3_add(first, (int3){lane, 0, 0}),
                                                     displacement[lane], density[lane]);
            halves[x + lane] =
                (uint16_t)((density[lane] & 0xFF) << 8 | get_material(builder, source));
        }
        written |= changed << x;
    }
    if (written)
        brush_write_row(builder, row, written, halves);
}

void SIMD_KERNEL(brush_displace_ground)(const brush *brush, patch_builder *builder,
                                        karst_box part) {
    if (patch_builder_is_uniform(builder, CHANNEL_DENSITY))
        return;
    const int3 origin = get_chunk_origin(builder->chunk);
    karst_box cells = {int3_subtract(part.low, origin), int3_subtract(part.high, origin)};
    cells.low.x &= -LANES;
    cells.high.x |= LANES - 1;
    resample_cells(brush, builder, cells);
    FOR_ROWS (y, z, part) {
        const int3 start = {origin.x, y, z};
        displace_ground_row(brush, builder, start,
                            make_row_mask(part.low.x, part.high.x) &
                                brush_get_row_mask(brush, start));
    }
}

// Only cubes move. They replace plants, and every other block stays where it is.
static karst_block displace_block(const patch_builder *builder, int3 cell, int displacement) {
    const int3 source = {cell.x, cell.y - ((displacement + BRUSH_UNIT / 2) >> 10), cell.z};
    const karst_block old = patch_builder_get_block(builder, cell);
    if (!patch_builder_has_cube(builder, source))
        return patch_builder_has_cube(builder, cell) ? KARST_AIR : old;
    const bool is_replaced =
        old == KARST_AIR || patch_builder_has_cube(builder, cell) ||
        block_table_get_variant(builder->blocks, old)->info.shape == KARST_SHAPE_PLANT;
    return is_replaced ? patch_builder_get_block(builder, source) : old;
}

void SIMD_KERNEL(brush_displace_blocks)(const brush *brush, patch_builder *builder,
                                        karst_box part) {
    if (patch_builder_is_uniform(builder, CHANNEL_BLOCK))
        return;
    FOR_ROWS (y, z, part) {
        const int3 start = {part.low.x & ~CHUNK_MASK, y, z};
        const uint32_t row_mask =
            make_row_mask(part.low.x, part.high.x) & brush_get_row_mask(brush, start);
        row_values blocks = {};
        uint32_t written = 0;
        for (int x = 0; x < CHUNK_SIZE; x += LANES) {
            if (!(row_mask >> x & 0xFF))
                continue;
            const int3 first = int3_add(start, (int3){x, 0, 0});
            const ints displacement = compute_displacement(brush, first);
            const ints clearance = outside_clearing(brush->rule, brush_get_centres(brush, first));
            const uint32_t moved =
                movemask_i32(is_less(BRUSH_UNIT / 2 - 1, magnitude(displacement)) &
                             is_less(BRUSH_UNIT / 2 - 1, clearance)) &
                row_mask >> x;
            FOR_BITS (lane, moved)
                blocks[x + lane] = displace_block(builder, int3_add(first, (int3){lane, 0, 0}),
                                                  displacement[lane]);
            written |= moved << x;
        }
        const int row = get_row_index(y, z);
        patch_builder_write_row(builder, CHANNEL_BLOCK, row, written, blocks);
        patch_builder_write_value(builder, CHANNEL_WATER, row,
                                  written ? written & row_find_cubes(builder->blocks, blocks) : 0,
                                  0);
    }
}
