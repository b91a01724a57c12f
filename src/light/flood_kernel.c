// Bit-parallel breadth-first flood fill. The cells at level n - 1 are the unvisited neighbours of
// those at level n, which takes two shifts and five ORs per band. Only bands adjacent to the
// frontier are processed, and only while their light can still reach the output range. See
// docs/kernels.md.
#include "base/bits.h"
#include "grid/mask_rows.h"
#include "light/flood.h"

enum { CHANNEL_COUNT = 4, SKY = 0, ALL_BANDS = (1 << BAND_COUNT) - 1 };

// The output range as a mask of a row's cells, or of the region's rows or slices.
static constexpr uint64_t OUTPUT_MASK = ALL_LIGHT_SLICES << OUTPUT_FIRST;

typedef uint64_t slice_set;
typedef uint32_t band_set;

// State shared by all passes over one padded region.
typedef struct flood {
    flood_scratch *scratch;
    const light_input *input;
    light_volume *light;
    slice_set gathered;             // slices whose bands have `passable` and `inside_ground`
    band_set passable[REGION_SIDE]; // per gathered slice, the bands with a passable cell
} flood;

// One propagation: of skylight, of one colour channel, or of sources that share a colour.
typedef struct pass {
    flood *flood;
    slice_set frontier_slices, dirty_slices;
    band_set frontier[REGION_SIDE + 2]; // [y + 1]: the bands that contain the frontier
    band_set dirty[REGION_SIDE];        // the bands that finish_pass must clear
    band_set sunlit[REGION_SIDE];       // the bands that are entirely in direct sunlight
    int attenuation[CHANNEL_COUNT];     // subtracted from the level, per channel
} pass;

#define ROWS(rows) (*(u64x4 *)(rows))

SIMD_INLINE uint64_t *get_frontier(flood_scratch *scratch, int level, int y, int index) {
    return &scratch->frontiers[level & 1][y + 1][(index + 1) * BAND_ROWS];
}

// The slices, and the bands of a slice, at most `distance` cells from the output range.
static slice_set get_slices_within(int distance) {
    return UINT64_MAX << (OUTPUT_FIRST - distance) & UINT64_MAX >> (OUTPUT_FIRST - distance);
}
static band_set get_bands_within(int distance) {
    int skipped_bands = (OUTPUT_FIRST - distance) / BAND_ROWS;
    return (band_set)(ALL_BANDS << skipped_bands & ALL_BANDS >> skipped_bands);
}

// ---- Input masks ----

// Loads the band at `row` of mask channel `id` from `west` and the two chunks east of it.
SIMD_INLINE u64x4 load_band(const chunk_cells *west, channel_id id, int row) {
    u64x4 parts[3];
#pragma GCC unroll 3
    for (int part = 0; part < 3; part++)
        parts[part] = mask_load_four_rows(west[part].channels[id], row);
    return parts[0] >> LIGHT_PADDING | parts[1] << LIGHT_PADDING |
           parts[2] << (REGION_SIDE - LIGHT_PADDING);
}

static void gather_slices(flood *flood, slice_set slices) {
    FOR_BITS (y, slices & ~flood->gathered) {
        band_set passable = 0;
        for (int index = 0; index < BAND_COUNT; index++) {
            int3 cell = {-1, y - LIGHT_PADDING, index * BAND_ROWS - LIGHT_PADDING};
            const chunk_cells *west = neighbourhood_get_chunk(&flood->input->around, cell);
            band *band = &flood->scratch->bands[y][index];
            u64x4 cells = ~load_band(west, CHANNEL_OPAQUE, get_row_index(cell.y, cell.z));
            ROWS(band->passable) = cells;
            ROWS(band->inside_ground) =
                load_band(west, CHANNEL_INSIDE_GROUND, get_row_index(cell.y, cell.z));
            passable |= (band_set)has_any_bit(cells) << index;
        }
        // Cells below KARST_MIN_Y block light.
        flood->passable[y] = flood->input->base_y + y - LIGHT_PADDING < KARST_MIN_Y ? 0 : passable;
    }
    flood->gathered |= slices;
}

// ---- Propagation ----

static void mark_dirty(pass *pass, int y, band_set bands) {
    pass->dirty[y] |= bands;
    pass->dirty_slices |= (slice_set)1 << y;
}

// Adds `cells` of band `index` to the frontier at `level`, which must be the next level to
// propagate.
SIMD_INLINE void add_sources(pass *pass, int y, int index, u64x4 cells, int level) {
    band *band = &pass->flood->scratch->bands[y][index];
    ROWS(get_frontier(pass->flood->scratch, level, y, index)) |= cells;
    u64x4 unvisited = cells & ~ROWS(band->visited);
    ROWS(band->visited) |= cells;
#pragma GCC unroll 4
    for (int bit = 0; bit < LEVEL_BITS; bit++)
        ROWS(band->levels[bit]) |= unvisited & -(uint64_t)(level >> bit & 1);
    pass->frontier[y + 1] |= 1U << index;
    pass->frontier_slices |= (slice_set)1 << y;
    mark_dirty(pass, y, 1U << index);
}

// Returns the cells of band `index` in slice `y` that are adjacent to the frontier at `level`.
SIMD_INLINE u64x4 find_touched_cells(flood_scratch *scratch, int y, int index, int level,
                                     bool has_barriers) {
    const uint64_t *frontier = get_frontier(scratch, level, y, index);
    const u64x4 below = ROWS(get_frontier(scratch, level, y - 1, index));
    const u64x4 above = ROWS(get_frontier(scratch, level, y + 1, index));
    if (!has_barriers)
        return ROWS(frontier) << 1 | ROWS(frontier) >> 1 | ROWS(frontier - 1) | ROWS(frontier + 1) |
               below | above;
    const int z = index * BAND_ROWS + BARRIER_PADDING;
    auto const own = scratch->barriers.rows[y + 1];
    const u64x4 open_x = ~ROWS(&own[0][z]);
    return (ROWS(frontier) & open_x) << 1 | (ROWS(frontier) >> 1 & open_x) |
           (below & ~ROWS(&scratch->barriers.rows[y][1][z])) | (above & ~ROWS(&own[1][z])) |
           (ROWS(frontier - 1) & ~ROWS(&own[2][z - 1])) | (ROWS(frontier + 1) & ~ROWS(&own[2][z]));
}

// Propagates the frontier at `level` into `bands` of slice `y`, and returns the bands that contain
// the new frontier. Cells inside ground receive `level` unattenuated. Stale frontier bits are
// harmless, because all their neighbours are visited.
SIMD_INLINE band_set propagate_into_bands(flood_scratch *scratch, int y, band_set bands, int level,
                                          bool has_barriers) {
    band_set lit_bands = 0;
    FOR_BITS (index, bands) {
        band *band = &scratch->bands[y][index];
        u64x4 touched = find_touched_cells(scratch, y, index, level, has_barriers);
        touched &= ROWS(band->passable) & ~ROWS(band->visited);
        u64x4 lit = touched & ~ROWS(band->inside_ground), absorbed = touched ^ lit;
        ROWS(get_frontier(scratch, level - 1, y, index)) = lit;
        ROWS(band->visited) |= touched;
#pragma GCC unroll 4
        for (int bit = 0; bit < LEVEL_BITS; bit++)
            ROWS(band->levels[bit]) |= (lit & -(uint64_t)((level - 1) >> bit & 1)) |
                                       (absorbed & -(uint64_t)(level >> bit & 1));
        lit_bands |= (band_set)has_any_bit(lit) << index;
    }
    return lit_bands;
}

static void advance_frontier(pass *pass, int level) {
    flood *flood = pass->flood;
    slice_set frontier = pass->frontier_slices;
    slice_set candidates =
        (frontier | frontier << 1 | frontier >> 1) & get_slices_within(level - 1);
    gather_slices(flood, candidates);
    const slice_set barriers = flood->scratch->barriers.slices;
    const slice_set near_barriers = barriers | barriers << 1 | barriers >> 1;
    band_set next[REGION_SIDE + 2] = {0};
    pass->frontier_slices = 0;
    FOR_BITS (y, candidates) {
        const band_set *adjacent = &pass->frontier[y + 1];
        band_set bands =
            (adjacent[-1] | adjacent[0] << 1 | adjacent[0] | adjacent[0] >> 1 | adjacent[1]) &
            flood->passable[y] & ~pass->sunlit[y] &
            get_bands_within(level - 1 - get_distance_to_output(y));
        next[y + 1] = near_barriers >> y & 1
                          ? propagate_into_bands(flood->scratch, y, bands, level, true)
                          : propagate_into_bands(flood->scratch, y, bands, level, false);
        pass->frontier_slices |= (slice_set)(next[y + 1] != 0) << y;
        mark_dirty(pass, y, bands);
    }
    memcpy(pass->frontier, next, sizeof next);
}

// ---- From bits to the light volume ----

SIMD_INLINE void fill_slice(light_volume *light, int slice) {
    packed_light *cells = light->cells[slice][0];
    const u16x16 fill = broadcast_u16(cells[0]);
#pragma GCC unroll 6
    for (int cell = 0; cell < LIGHT_SIDE * LIGHT_ROW; cell += 16)
        SIMD_STORE(u16x16, cells + cell, fill);
}

// Converts the bit planes in `bits` to the levels of 16 cells.
SIMD_INLINE i16x16 unpack_levels(const uint16_t bits[LEVEL_BITS]) {
    i16x16 levels = {0};
#pragma GCC unroll 4
    for (int bit = LEVEL_BITS - 1; bit >= 0; bit--)
        levels += levels - expand_bits_to_lanes(bits[bit]);
    return levels;
}

// `only_channel` is the single channel that `pass` lights, or CHANNEL_COUNT for all colour
// channels.
SIMD_INLINE u16x16 pack_levels(const pass *pass, i16x16 levels, int only_channel) {
    if (only_channel < CHANNEL_COUNT)
        return (u16x16)levels << only_channel * LEVEL_BITS;
    u16x16 packed = {0};
#pragma GCC unroll 3
    for (int channel = SKY + 1; channel < CHANNEL_COUNT; channel++) {
        i16x16 attenuated = levels - (int16_t)pass->attenuation[channel];
        packed |= (u16x16)(attenuated & ~(attenuated >> 15)) << channel * LEVEL_BITS;
    }
    return packed;
}

SIMD_INLINE void unpack_band(const pass *pass, int y, int index, int only_channel) {
    const band *band = &pass->flood->scratch->bands[y][index];
    light_volume *light = pass->flood->light;
    uint16_t pieces[LEVEL_BITS][BAND_ROWS][4]; // each row as four groups of 16 cells
    u64x4 lit = {0};
#pragma GCC unroll 4
    for (int bit = 0; bit < LEVEL_BITS; bit++)
        lit |= ROWS(pieces[bit]) = SIMD_LOAD(u64x4, band->levels[bit]) >> OUTPUT_FIRST;
    lit <<= REGION_SIDE - LIGHT_SIDE;
    int slice = y - OUTPUT_FIRST, first_z = index * BAND_ROWS - OUTPUT_FIRST;
    uint64_t rows = movemask_u64(lit | -lit) & OUTPUT_MASK >> index * BAND_ROWS;
    if (rows && light->uniform_slices >> slice & 1) {
        light->uniform_slices ^= (slice_set)1 << slice;
        fill_slice(light, slice);
    }
    FOR_BITS (row, rows)
#pragma GCC unroll 3
        for (int piece = 0; piece < LIGHT_ROW / 16; piece++) {
            const uint16_t bits[] = {pieces[0][row][piece], pieces[1][row][piece],
                                     pieces[2][row][piece], pieces[3][row][piece]};
            *(u16x16 *)&light->cells[slice][first_z + row][16 * piece] |=
                pack_levels(pass, unpack_levels(bits), only_channel);
        }
}

// Adds the light of `pass` in `slices` to the light volume, and clears its dirty bands.
SIMD_INLINE void finish_pass(const pass *pass, int only_channel, slice_set slices) {
    flood_scratch *scratch = pass->flood->scratch;
    FOR_BITS (y, slices & pass->dirty_slices & OUTPUT_MASK)
        FOR_BITS (index, pass->dirty[y] & get_bands_within(0))
            unpack_band(pass, y, index, only_channel);
    FOR_BITS (y, pass->dirty_slices)
        FOR_BITS (index, pass->dirty[y]) {
            band *band = &scratch->bands[y][index];
            ROWS(band->visited) = ROWS(get_frontier(scratch, 0, y, index)) =
                ROWS(get_frontier(scratch, 1, y, index)) = (u64x4){0};
#pragma GCC unroll 4
            for (int bit = 0; bit < LEVEL_BITS; bit++)
                ROWS(band->levels[bit]) = (u64x4){0};
        }
}

// ---- Skylight ----

// Stores each column's height in `tops` as a slice index of the region, clamped to at least -1, so
// that one subtraction compares 32 columns.
static void load_column_tops(const light_input *input, i8x32 tops[REGION_SIDE][2]) {
    const i16x16 under = (i16x16){0} + (int16_t)(input->base_y - LIGHT_PADDING - 1);
    for (int z = 0; z < REGION_SIDE; z++) {
        const sky_heightmap *const *west = &input->skies[(z + LIGHT_PADDING) / CHUNK_SIZE * 3];
        i16x16 pieces[4];
#pragma GCC unroll 4
        for (int piece = 0; piece < 4; piece++) {
            int x = LIGHT_PADDING + 16 * piece;
            i16x16 top = SIMD_LOAD(
                i16x16,
                &west[x / CHUNK_SIZE]->tops[(z + LIGHT_PADDING) & CHUNK_MASK][x & CHUNK_MASK]);
            i16x16 above = (i16x16)((u16x16)top - (u16x16)under); // wraps for SKY_UNBLOCKED
            pieces[piece] = (above & less_i16(under, top)) - 1;
        }
        tops[z][0] = saturate_i16(pieces[0], pieces[1]);
        tops[z][1] = saturate_i16(pieces[2], pieces[3]);
    }
}

// Adds the cells of slice `y` that are above `tops` as sources. Returns true if that includes every
// output cell.
static bool add_sunlit_slice(pass *pass, i8x32 tops[REGION_SIDE][2], int y) {
    uint64_t rows[REGION_SIDE];
#pragma GCC unroll 4
    for (int z = 0; z < REGION_SIDE; z++)
        rows[z] = movemask_i8(tops[z][0] - (int8_t)y) |
                  (uint64_t)movemask_i8(tops[z][1] - (int8_t)y) << 32;
    band_set some = 0, all = 0;
    for (int index = 0; index < BAND_COUNT; index++) {
        some |= (band_set)has_any_bit(ROWS(rows + index * BAND_ROWS)) << index;
        all |= (band_set)!has_any_bit(~ROWS(rows + index * BAND_ROWS)) << index;
    }
    FOR_BITS (index, some)
        add_sources(pass, y, index, ROWS(rows + index * BAND_ROWS), KARST_MAX_LIGHT);
    pass->sunlit[y] = all;
    uint64_t in_every_row = UINT64_MAX;
    for (int z = OUTPUT_FIRST; z <= OUTPUT_LAST; z++)
        in_every_row &= rows[z];
    return !(~in_every_row & OUTPUT_MASK);
}

static void flood_skylight(flood *flood) {
    const light_input *input = flood->input;
    int floor = input->base_y - LIGHT_PADDING, lowest = INT16_MAX, highest = INT16_MIN;
    for (int column = 0; column < 9; column++) {
        lowest = min_int(lowest, input->skies[column]->lowest);
        highest = max_int(highest, input->skies[column]->highest);
    }
    pass pass = {.flood = flood};
    slice_set in_full_sun = highest < input->base_y - 1 ? UINT64_MAX : 0; // output range only
    int y = max_int(max_int(lowest + 1, KARST_MIN_Y) - floor, 0);
    if (!in_full_sun && y < REGION_SIDE) {
        i8x32 tops[REGION_SIDE][2];
        load_column_tops(input, tops);
        for (bool all_sunlit = false; y < REGION_SIDE && !all_sunlit; y++) {
            if (add_sunlit_slice(&pass, tops, y))
                in_full_sun |= UINT64_MAX << y;
            all_sunlit = pass.sunlit[y] == ALL_BANDS;
        }
        for (; y < REGION_SIDE; y++)
            pass.sunlit[y] = ALL_BANDS;
    }
    FOR_BITS (slice_y, OUTPUT_MASK)
        flood->light->cells[slice_y - OUTPUT_FIRST][0][0] =
            in_full_sun >> slice_y & 1 ? KARST_MAX_LIGHT : 0;
    flood->light->uniform_slices = ALL_LIGHT_SLICES;

    for (int level = KARST_MAX_LIGHT; level > 0 && pass.frontier_slices; level--)
        advance_frontier(&pass, level);
    finish_pass(&pass, SKY, ~in_full_sun);
}

// ---- Emissive blocks ----

static int get_channel(packed_light light, int channel) {
    return light >> channel * LEVEL_BITS & KARST_MAX_LIGHT;
}

// Adds the sources that emit exactly `level` in `channel`. Returns the next lower emitted level, or
// 0.
static int add_sources_of_level(pass *pass, int channel, int level) {
    const light_source_list *sources = &pass->flood->scratch->sources;
    int next_level = 0;
    for (const light_source_row *row = sources->rows; row < sources->rows + sources->count; row++) {
        int emitted = get_channel(row->emission, channel);
        next_level = max_int(next_level, emitted < level ? emitted : 0);
        if (emitted != level)
            continue;
        uint64_t cells = get_region_row(row->cells, row->x);
        u64x4 in_band = {0};
        in_band[row->z % BAND_ROWS] = cells;
        add_sources(pass, row->y, row->z / BAND_ROWS, in_band, level);
    }
    return next_level;
}

static void propagate_sources(pass *pass, int channel) {
    int next_source_level = KARST_MAX_LIGHT;
    for (int level = KARST_MAX_LIGHT; level > 0; level--) {
        if (level == next_source_level)
            next_source_level = add_sources_of_level(pass, channel, level);
        if (pass->frontier_slices)
            advance_frontier(pass, level);
    }
}

// Channels of equal sources propagate along the same paths, so one flood of the brightest serves
// all.
static void flood_single_colour(flood *flood) {
    packed_light emission = flood->scratch->sources.rows[0].emission;
    int brightest = SKY;
    for (int channel = SKY; channel < CHANNEL_COUNT; channel++)
        if (get_channel(emission, channel) > get_channel(emission, brightest))
            brightest = channel;
    pass pass = {.flood = flood};
    for (int channel = SKY; channel < CHANNEL_COUNT; channel++)
        pass.attenuation[channel] =
            get_channel(emission, brightest) - get_channel(emission, channel);
    propagate_sources(&pass, brightest);
    finish_pass(&pass, CHANNEL_COUNT, UINT64_MAX);
}

static void flood_each_channel(flood *flood) {
    for (int channel = SKY + 1; channel < CHANNEL_COUNT; channel++) {
        pass pass = {.flood = flood};
        propagate_sources(&pass, channel);
        finish_pass(&pass, channel, UINT64_MAX);
    }
}

void SIMD_KERNEL(light_flood_sparse)(flood_scratch *scratch, const light_input *input,
                                     const block_table *blocks, light_volume *light) {
    flood flood = {.scratch = scratch, .input = input, .light = light};
    SIMD_KERNEL(light_modifiers_find)(&input->around, blocks, &scratch->sources,
                                      &scratch->barriers);
    flood_skylight(&flood);
    if (!scratch->sources.same_colour)
        flood_each_channel(&flood);
    else if (scratch->sources.count)
        flood_single_colour(&flood);
    // Uniform slices are dark below and sunlit above, so comparing the two ends suffices.
    light->uniform = light->uniform_slices == ALL_LIGHT_SLICES &&
                     light->cells[0][0][0] == light->cells[LIGHT_SIDE - 1][0][0];
}

void SIMD_KERNEL(light_flood)(flood_scratch *scratch, const light_input *input,
                              const block_table *blocks, light_volume *light) {
    SIMD_KERNEL(light_flood_sparse)(scratch, input, blocks, light);
    FOR_BITS (slice, light->uniform_slices)
        fill_slice(light, slice);
}
