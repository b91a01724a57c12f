// Gradient noise is separable. Interpolating a lattice cell's corners along x leaves a value and
// two slopes; along y, one slope; along z the result is a short polynomial. Within a slice, the x
// step is shared by a whole lattice cell and the y step by a row, so only the polynomial is
// evaluated per cell. Scattered batches use the same operations, and so give identical bits.
#include "terrain/lanes.h"
#include "terrain/noise.h"

// The lattice coordinates of eight cells on one axis.
typedef struct lattice_coord {
    u32x8 index;
    f32x8 offset, fade;
} lattice_coord;

typedef struct partial_noise {
    f32x8 value, along_y, along_z;
} partial_noise;

// value + offset * slope + fade * (value_change + offset * slope_change)
typedef struct polynomial {
    f32x8 value, slope, value_change, slope_change;
} polynomial;

SIMD_INLINE lattice_coord compute_lattice_coord(int32_t origin, u32x8 cells, uint32_t step,
                                                uint32_t phase) {
    int64_t start = (int64_t)origin * step + phase;
    u32x8 position = cells * step + (uint32_t)(start & (LATTICE_UNIT - 1));
    f32x8 t = convert_to_f32((i32x8)(position & (LATTICE_UNIT - 1))) * (1.0f / LATTICE_UNIT);
    return (lattice_coord){.index =
                               (position >> LATTICE_SHIFT) + (uint32_t)(start >> LATTICE_SHIFT),
                           .offset = t,
                           .fade = t * t * t * (t * (t * 6 - 15) + 10)};
}

SIMD_INLINE u32x8 hash_key(u32x8 key) {
    key = (key ^ key >> 16) * HASH_FIRST;
    return (key ^ key >> 15) * HASH_SECOND;
}

SIMD_INLINE f32x8 interpolate(f32x8 from, f32x8 to, f32x8 fade) {
    return from + fade * (to - from);
}

// A gradient's components are signed fractions of `hash`, at offsets 10 bits apart.
SIMD_INLINE f32x8 extract_gradient(u32x8 hash, int axis) {
    return convert_to_f32((i32x8)(hash << axis * 10));
}

SIMD_INLINE partial_noise interpolate_x(const octave *octave, lattice_coord x, u32x8 line_key) {
    u32x8 key = x.index * KEY_X + line_key + octave->seed;
    u32x8 west = hash_key(key), east = hash_key(key + KEY_X);
    float scale = octave->amplitude * 0x1p-31f;
    return (partial_noise){
        interpolate(extract_gradient(west, 0) * x.offset,
                    extract_gradient(east, 0) * (x.offset - 1), x.fade) *
            scale,
        interpolate(extract_gradient(west, 1), extract_gradient(east, 1), x.fade) * scale,
        interpolate(extract_gradient(west, 2), extract_gradient(east, 2), x.fade) * scale};
}

SIMD_INLINE partial_noise interpolate_y(partial_noise below, partial_noise above, lattice_coord y) {
    return (partial_noise){.value =
                               interpolate(below.value + below.along_y * y.offset,
                                           above.value + above.along_y * (y.offset - 1), y.fade),
                           .along_z = interpolate(below.along_z, above.along_z, y.fade)};
}

SIMD_INLINE polynomial make_z_polynomial(partial_noise north, partial_noise south) {
    return (polynomial){north.value, north.along_z, south.value - south.along_z - north.value,
                        south.along_z - north.along_z};
}

SIMD_INLINE f32x8 add_octave(f32x8 sum, polynomial z, f32x8 offset, f32x8 fade, bool ridged) {
    f32x8 value = (z.value + offset * z.slope) + fade * (z.value_change + offset * z.slope_change);
    return ridged ? sum - lanes_abs(value) : sum + value;
}

// ---- Scattered cells ------------------------------------------------------------------------

SIMD_INLINE partial_noise interpolate_xy(const octave *octave, lattice_coord x, lattice_coord y,
                                         u32x8 z_key, bool y_invariant) {
    if (y_invariant)
        return interpolate_x(octave, x, z_key);
    u32x8 key = y.index * KEY_Y + z_key;
    return interpolate_y(interpolate_x(octave, x, key), interpolate_x(octave, x, key + KEY_Y), y);
}

SIMD_INLINE void sample_cells(const noise *noise, const batch *batch, int3 origin, bool y_invariant,
                              float *values) {
    for (int first = 0; first < batch->count; first += LANES) {
        f32x8 sum = lanes_broadcast(noise->bias);
        for (const octave *o = noise->octaves; o < noise->octaves + noise->octave_count; o++) {
            lattice_coord x = compute_lattice_coord(origin.x, SIMD_LOAD(u32x8, batch->x + first),
                                                    o->step_xz, o->phase[0]);
            lattice_coord y = compute_lattice_coord(origin.y, SIMD_LOAD(u32x8, batch->y + first),
                                                    o->step_y, o->phase[1]);
            lattice_coord z = compute_lattice_coord(origin.z, SIMD_LOAD(u32x8, batch->z + first),
                                                    o->step_xz, o->phase[2]);
            polynomial along_z =
                make_z_polynomial(interpolate_xy(o, x, y, z.index * KEY_Z, y_invariant),
                                  interpolate_xy(o, x, y, z.index * KEY_Z + KEY_Z, y_invariant));
            sum = add_octave(sum, along_z, z.offset, z.fade, noise->ridged);
        }
        SIMD_STORE(f32x8, values + first, lanes_clamp(sum, -1, 1));
    }
}

// ---- Slices ---------------------------------------------------------------------------------

SIMD_INLINE u32x8 make_sequence(int first) {
    return (u32x8){0, 1, 2, 3, 4, 5, 6, 7} + (uint32_t)first;
}

static void find_spans(const octave *octave, int3 origin, octave_cache *cache) {
    uint32_t indices[CHUNK_SIZE];
    for (int first = 0; first < CHUNK_SIZE; first += LANES) {
        lattice_coord z = compute_lattice_coord(origin.z, make_sequence(first), octave->step_xz,
                                                octave->phase[2]);
        SIMD_STORE(u32x8, indices + first, z.index);
        SIMD_STORE(f32x8, cache->offset + first, z.offset);
        SIMD_STORE(f32x8, cache->fade + first, z.fade);
    }
    for (int z = 0; z < CHUNK_SIZE; z++)
        cache->span_ends[indices[z] - indices[0]] = z + 1;
    cache->span_count = (int)(indices[CHUNK_MASK] - indices[0]) + 1;
}

static void compute_lattice_plane(const octave *octave, int3 origin, uint32_t level,
                                  octave_cache *cache) {
    u32x8 z_index =
        compute_lattice_coord(origin.z, (u32x8){0}, octave->step_xz, octave->phase[2]).index;
    for (int first = 0; first < CHUNK_SIZE; first += LANES) {
        lattice_coord x = compute_lattice_coord(origin.x, make_sequence(first), octave->step_xz,
                                                octave->phase[0]);
        u32x8 key = z_index * KEY_Z + level * KEY_Y;
        for (int line = 0; line <= cache->span_count; line++, key += KEY_Z) {
            lattice_row *row = &cache->planes[level % 2][line];
            partial_noise along_x = interpolate_x(octave, x, key);
            SIMD_STORE(f32x8, row->value + first, along_x.value);
            SIMD_STORE(f32x8, row->along_y + first, along_x.along_y);
            SIMD_STORE(f32x8, row->along_z + first, along_x.along_z);
        }
    }
}

// Updates `cache` to hold lattice planes `level` and `level` + 1.
static void update_cache(const octave *octave, int3 origin, uint32_t level, octave_cache *cache) {
    bool same_column = cache->filled && cache->x == origin.x && cache->z == origin.z;
    if (same_column && cache->level == level)
        return;
    if (!same_column)
        find_spans(octave, origin, cache);
    if (!same_column || level != cache->level + 1)
        compute_lattice_plane(octave, origin, level, cache);
    if (!same_column || level != cache->level - 1)
        compute_lattice_plane(octave, origin, level + 1, cache);
    cache->filled = true;
    cache->x = origin.x;
    cache->z = origin.z;
    cache->level = level;
}

SIMD_INLINE partial_noise load_row(const lattice_row *row, int first) {
    return (partial_noise){SIMD_LOAD(f32x8, row->value + first),
                           SIMD_LOAD(f32x8, row->along_y + first),
                           SIMD_LOAD(f32x8, row->along_z + first)};
}

SIMD_INLINE partial_noise load_cached_line(const octave_cache *cache, int line, int first,
                                           const lattice_coord *y) {
    if (!y)
        return load_row(&cache->planes[0][line], first);
    return interpolate_y(load_row(&cache->planes[cache->level % 2][line], first),
                         load_row(&cache->planes[(cache->level + 1) % 2][line], first), *y);
}

// The flags are compile-time constants after inlining. `y` is null for y-invariant noise.
SIMD_INLINE void add_to_slice(const octave_cache *cache, const lattice_coord *y, float bias,
                              bool ridged, bool is_first, bool is_last, float *restrict values) {
    // Two vectors side by side share the weights of a row, and still fit in the registers.
    for (int first = 0; first < CHUNK_SIZE; first += 2 * LANES) {
        partial_noise left = load_cached_line(cache, 0, first, y);
        partial_noise right = load_cached_line(cache, 0, first + LANES, y);
        for (int span = 0, z = 0; span < cache->span_count; span++) {
            partial_noise next_left = load_cached_line(cache, span + 1, first, y);
            partial_noise next_right = load_cached_line(cache, span + 1, first + LANES, y);
            polynomial pair[2] = {make_z_polynomial(left, next_left),
                                  make_z_polynomial(right, next_right)};
            left = next_left;
            right = next_right;
            for (int end = cache->span_ends[span]; z < end; z++) {
                f32x8 offset = lanes_broadcast(cache->offset[z]),
                      fade = lanes_broadcast(cache->fade[z]);
                f32x8 *sums = (f32x8 *)(values + z * CHUNK_SIZE + first);
#pragma GCC unroll 2
                for (int side = 0; side < 2; side++) {
                    f32x8 before = is_first ? lanes_broadcast(bias) : sums[side];
                    f32x8 sum = add_octave(before, pair[side], offset, fade, ridged);
                    sums[side] = is_last ? lanes_clamp(sum, -1, 1) : sum;
                }
            }
        }
    }
}

SIMD_INLINE void add_nth_octave(const noise *noise, int index, const octave_cache *cache,
                                const lattice_coord *y, bool ridged, float *values) {
    if (noise->octave_count == 1)
        add_to_slice(cache, y, noise->bias, ridged, true, true, values);
    else if (index == 0)
        add_to_slice(cache, y, noise->bias, ridged, true, false, values);
    else if (index < noise->octave_count - 1)
        add_to_slice(cache, y, 0, ridged, false, false, values);
    else
        add_to_slice(cache, y, 0, ridged, false, true, values);
}

static void sample_slice(const noise *noise, int3 origin, octave_cache *caches, float *values) {
    for (int index = 0; index < noise->octave_count; index++) {
        const octave *octave = &noise->octaves[index];
        lattice_coord y =
            compute_lattice_coord(origin.y, (u32x8){0}, octave->step_y, octave->phase[1]);
        // Y-invariant noise is sampled once per column, so its octaves share one cache.
        octave_cache *cache = noise->y_invariant ? caches : &caches[index];
        if (noise->y_invariant) {
            find_spans(octave, origin, cache);
            compute_lattice_plane(octave, origin, 0, cache);
        } else {
            update_cache(octave, origin, y.index[0], cache);
        }
        if (noise->ridged)
            add_nth_octave(noise, index, cache, noise->y_invariant ? nullptr : &y, true, values);
        else
            add_nth_octave(noise, index, cache, noise->y_invariant ? nullptr : &y, false, values);
    }
}

void SIMD_KERNEL(noise_sample)(const noise *noise, const batch *batch, octave_cache *caches,
                               float *values) {
    int3 origin = int3_add(batch->origin, noise->shift);
    if (batch->is_slice)
        sample_slice(noise, origin, caches, values);
    else if (noise->y_invariant)
        sample_cells(noise, batch, origin, true, values);
    else
        sample_cells(noise, batch, origin, false, values);
}

void SIMD_KERNEL(random_sample)(const noise *noise, const batch *batch, float *values) {
    int3 origin = int3_add(batch->origin, noise->shift);
    uint32_t key_y = noise->y_invariant ? 0 : KEY_Y;
    for (int first = 0; first < batch->count; first += LANES) {
        u32x8 key = (SIMD_LOAD(u32x8, batch->x + first) + (uint32_t)origin.x) * KEY_X +
                    (SIMD_LOAD(u32x8, batch->y + first) + (uint32_t)origin.y) * key_y +
                    (SIMD_LOAD(u32x8, batch->z + first) + (uint32_t)origin.z) * KEY_Z;
        SIMD_STORE(f32x8, values + first,
                   convert_to_f32((i32x8)(hash_key(key + noise->seed) >> 8)) * 0x1p-24f);
    }
}
