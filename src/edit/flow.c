#include "edit/flow.h"

#include "base/bits.h"
#include "base/simd.h"

enum { NO_FACE = -1 };

// ---- Direction ----
// It depends on blocks, ground and sources only, so a pond that fills never diverts its own inflow.

// Returns the first bed at or below `cell` within `cell_count` cells, or BED_NONE at that depth.
static water_bed find_bed_below(water_reader *reader, int3 cell, int cell_count) {
    for (;; cell.y--) {
        const water_bed bed = water_read_bed(reader, cell, water_read_cell(reader, cell));
        if (bed.kind != BED_NONE || --cell_count == 0)
            return bed;
    }
}

// Returns the side through which water leaves `cell`, whose bed is at `height`, or NO_FACE.
static int find_steepest_face(water_reader *reader, int3 cell, water_cell contents, int height) {
    int drops[2] = {}, faces[2] = {NO_FACE, NO_FACE}; // along x and along z
    FOR_BITS (face, MODEL_HORIZONTAL_FACES) {
        const int3 side = get_adjacent_cell(cell, (karst_face)face);
        const water_cell neighbour = water_read_cell(reader, side);
        if (!water_can_pass(contents, (karst_face)face, neighbour) ||
            neighbour.value == KARST_WATER_SOURCE)
            continue;
        const int drop = height - find_bed_below(reader, side, FLOW_DEPTH - 1).height;
        if (drop > drops[face / 4]) {
            drops[face / 4] = drop;
            faces[face / 4] = face;
        }
    }
    enum { NEGLIGIBLE_RATIO = 8, PHASE_PERIOD = 1 << 16, GOLDEN_RATIO_STEP = 40503 };
    if (drops[0] >= NEGLIGIBLE_RATIO * drops[1] || drops[1] >= NEGLIGIBLE_RATIO * drops[0])
        return faces[drops[1] > drops[0]];
    // Either step increments `progress`. A low-discrepancy sequence over it mixes the two in
    // proportion to their drops, so a stream follows the gradient and not the nearest axis.
    const int progress = (faces[0] % 2 ? cell.x : -cell.x) + (faces[1] % 2 ? cell.z : -cell.z);
    const int phase = (int)((unsigned)progress * GOLDEN_RATIO_STEP % PHASE_PERIOD);
    return faces[phase * (drops[0] + drops[1]) >= drops[0] * PHASE_PERIOD];
}

// Returns whether the source in `cell` is just above ground, with no other source in between.
static bool is_just_above_ground(water_reader *reader, int3 cell) {
    for (int depth = 1; depth < FLOW_DEPTH; depth++) {
        cell.y--;
        const water_cell contents = water_read_cell(reader, cell);
        if (contents.value == KARST_WATER_SOURCE)
            return false;
        const bed_kind kind = water_read_bed(reader, cell, contents).kind;
        if (kind != BED_NONE)
            return kind == BED_GROUND;
    }
    return false;
}

bool flow_is_pit(water_reader *reader, int3 cell) {
    const water_cell contents = water_read_cell(reader, cell);
    if (contents.value != WATER_FALLING || !water_can_occupy(contents))
        return false;
    const water_bed bed = water_read_bed(reader, cell, contents);
    return bed.kind == BED_GROUND &&
           find_steepest_face(reader, cell, contents, bed.height) == NO_FACE;
}

// ---- Levels ----

static int read_bed_height(water_reader *reader, int3 cell) {
    return water_read_bed(reader, cell, water_read_cell(reader, cell)).height;
}

// Returns whether water in `cell` would be in a pond that reaches `surface`, or fall into one.
static bool is_over_pond(water_reader *reader, int3 cell, water_cell contents, int surface) {
    const int3 lower = get_adjacent_cell(cell, KARST_FACE_BOTTOM);
    const water_cell below = water_read_cell(reader, lower);
    return water_read_pond_surface(reader, cell, contents) >= surface ||
           (water_can_pass(contents, KARST_FACE_BOTTOM, below) &&
            water_read_pond_surface(reader, lower, below) >= surface);
}

// A pond overflows into one cell from each of its own: the lowest that is outside it.
static int find_overflow_face(water_reader *reader, int3 cell, water_cell contents) {
    const int surface = water_read_pond_surface(reader, cell, contents);
    int lowest_face = NO_FACE, min_height = surface;
    FOR_BITS (face, MODEL_HORIZONTAL_FACES) {
        const int3 side = get_adjacent_cell(cell, (karst_face)face);
        const water_cell neighbour = water_read_cell(reader, side);
        if (!water_can_pass(contents, (karst_face)face, neighbour) ||
            is_over_pond(reader, side, neighbour, surface))
            continue;
        const int height = find_bed_below(reader, side, FLOW_DEPTH - 1).height;
        if (height < min_height) {
            min_height = height;
            lowest_face = face;
        }
    }
    return lowest_face;
}

// Flowing water only descends or loses a level, so no cycle of cells can sustain itself.
static inline int compute_offer(water_reader *reader, int3 from, water_cell contents,
                                karst_face face) {
    if (water_is_pond(contents.value))
        return find_overflow_face(reader, from, contents) == (int)face ? WATER_FALLING : 0;
    const bool is_source = contents.value == KARST_WATER_SOURCE;
    const water_bed bed = water_read_bed(reader, from, contents);
    if (bed.kind == BED_NONE)
        return is_source && !is_just_above_ground(reader, from) ? WATER_FALLING : 0;
    if (bed.kind == BED_GROUND) {
        const int steepest = find_steepest_face(reader, from, contents, bed.height);
        if (steepest != NO_FACE)
            return steepest == (int)face ? WATER_FALLING : 0;
    }
    return is_source || read_bed_height(reader, get_adjacent_cell(from, face)) <= bed.height
               ? contents.value - 1
               : 0;
}

int flow_compute_offer(water_reader *reader, int3 from, karst_face face) {
    const water_cell contents = water_read_cell(reader, from);
    return contents.value ? compute_offer(reader, from, contents, face) : 0;
}

// `wet_faces` has a bit for each side of `cell` on which the neighbour may give it water.
static int compute_value(water_reader *reader, int3 cell, unsigned wet_faces) {
    const water_cell contents = water_read_cell(reader, cell);
    if (!water_can_occupy(contents))
        return 0;
    if (water_is_pond(contents.value))
        return contents.value;
    int inflow = 0;
    FOR_BITS (face, wet_faces) {
        const int3 from = get_adjacent_cell(cell, (karst_face)face);
        const water_cell neighbour = water_read_cell(reader, from);
        const karst_face opposite = (karst_face)(face ^ 1);
        if (!neighbour.value || !water_can_pass(neighbour, opposite, contents))
            continue;
        inflow = face == KARST_FACE_TOP
                     ? WATER_FALLING
                     : max_int(inflow, compute_offer(reader, from, neighbour, opposite));
        if (inflow == WATER_FALLING)
            break;
    }
    return inflow;
}

// ---- Rows ----

static const chunk_cells *get_builder_chunk(void *builder, int3 chunk) {
    return patch_builder_find_cells(builder, get_chunk_origin(chunk));
}

static const chunk_cells *get_row_chunk(const patch_builder *builder, int y, int z) {
    return patch_builder_find_cells(builder, (int3){builder->chunk.x * CHUNK_SIZE, y, z});
}

// Returns a mask of the cells in `row` that have neither a block nor ground.
static uint32_t find_empty_cells(const chunk_cells *cells, int row) {
    const karst_block *blocks = cells->channels[CHANNEL_BLOCK].buffer;
    const uint32_t air = blocks ? compare_row_in_range(blocks + row * CHUNK_SIZE, 0, 1)
                         : cells_get_block(cells, 0) == KARST_AIR ? UINT32_MAX
                                                                  : 0;
    return air & ~cells_get_mask(cells, CHANNEL_INSIDE_GROUND, row);
}

// Masks of the cells of a row, which let the two common cases skip compute_value.
typedef struct water_row {
    const chunk_cells *cells;
    int index;
    uint32_t wet, sources, ponds;
    uint32_t offering; // wet cells, except for flowing water in free fall
    uint32_t on_cubes; // those that are no pond and rest on an opaque cube, with no block or ground
} water_row;

static water_row read_row(const patch_builder *builder, int y, int z) {
    water_row row = {get_row_chunk(builder, y, z), .index = get_row_index(y, z)};
    if (!(row.wet = flow_find_values(row.cells, row.index, 1)))
        return row;
    const chunk_cells *below = get_row_chunk(builder, y - 1, z);
    const int below_index = get_row_index(y - 1, z);
    const uint32_t standing = flow_find_values(row.cells, row.index, KARST_WATER_SOURCE);
    const uint32_t empty = find_empty_cells(row.cells, row.index);
    row.ponds = standing ? flow_find_values(row.cells, row.index, POND_MIN) : 0;
    row.sources = standing & ~row.ponds;
    row.offering = row.wet & (standing | ~(empty & find_empty_cells(below, below_index)));
    row.on_cubes =
        row.wet & ~row.ponds & empty & cells_get_mask(below, CHANNEL_OPAQUE, below_index);
    return row;
}

// Returns the value that cell `x` of `row` passes on as a member of `on_cubes`, or 0.
static inline int get_value_on_cube(const water_row *row, int x) {
    return (uint64_t)row->on_cubes >> (x & 63) & 1
               ? cells_get_water(row->cells, row->index * CHUNK_SIZE + x)
               : 0;
}

// `rows` are those at z - 1, z and z + 1.
static void write_row(patch_builder *builder, water_reader *reader, karst_box part, int y, int z,
                      const water_row rows[3], water_barriers barriers) {
    const water_row *north = &rows[0], *own = &rows[1], *south = &rows[2];
    const int first_x = part.low.x & ~CHUNK_MASK;
    const uint32_t open = ~(cells_get_mask(own->cells, CHANNEL_OPAQUE, own->index) |
                            cells_get_mask(own->cells, CHANNEL_INSIDE_GROUND, own->index));
    uint32_t cells = (own->wet | open) & make_row_mask(part.low.x, part.high.x) & ~own->sources;
    if (!cells)
        return;
    const uint32_t west_border =
        cells & 1 && patch_builder_get_water(builder, (int3){first_x - 1, y, z});
    const uint32_t east_border =
        (uint32_t)(cells >> CHUNK_MASK &&
                   patch_builder_get_water(builder, (int3){first_x + CHUNK_SIZE, y, z}))
        << CHUNK_MASK;
    const uint32_t west = own->offering << 1 | west_border, east = own->offering >> 1 | east_border;
    const chunk_cells *upper = get_row_chunk(builder, y + 1, z);
    const uint32_t above = flow_find_values(upper, get_row_index(y + 1, z), 1);
    cells &= own->wet | west | east | above | north->offering | south->offering;
    if (!cells)
        return;

    const uint32_t empty = find_empty_cells(own->cells, own->index);
    cells &= ~(own->ponds & empty);
    const uint32_t simple = barriers.count ? 0 : empty; // may skip compute_value
    const uint32_t falling =
        above ? above & simple & find_empty_cells(upper, get_row_index(y + 1, z)) : 0;
    const uint32_t spreading =
        simple & ~above & ~(west & ~(own->on_cubes << 1)) & ~(east & ~(own->on_cubes >> 1)) &
        ~(north->offering & ~north->on_cubes) & ~(south->offering & ~south->on_cubes) &
        cells_get_mask(get_row_chunk(builder, y - 1, z), CHANNEL_OPAQUE, get_row_index(y - 1, z));
    row_values values;
    row_fill(values, WATER_FALLING);
    FOR_BITS (x, cells & spreading) {
        const int along_x = max_int(get_value_on_cube(own, x - 1), get_value_on_cube(own, x + 1));
        const int along_z = max_int(get_value_on_cube(north, x), get_value_on_cube(south, x));
        values[x] = (uint16_t)max_int(max_int(along_x, along_z) - 1, 0);
    }
    FOR_BITS (x, cells & ~falling & ~spreading) {
        const int3 cell = {first_x + x, y, z};
        const unsigned wet_faces =
            (west >> x & 1) << KARST_FACE_WEST | (east >> x & 1) << KARST_FACE_EAST |
            (above >> x & 1) << KARST_FACE_TOP | (north->offering >> x & 1) << KARST_FACE_NORTH |
            (south->offering >> x & 1) << KARST_FACE_SOUTH;
        const unsigned closed_faces =
            barriers.count ? barriers_get_closed_faces(barriers, cell) : 0;
        values[x] = (uint16_t)compute_value(reader, cell, wet_faces & ~closed_faces);
    }
    patch_builder_write_row(builder, CHANNEL_WATER, own->index, cells, values);
}

void flow_write(patch_builder *builder, karst_box part, water_barriers barriers) {
    if (!barriers_may_affect(barriers, part))
        barriers.count = 0;
    water_reader reader = {
        .source = {.get_chunk = get_builder_chunk, .context = builder, .blocks = builder->blocks}};
    for (int y = part.low.y; y <= part.high.y; y++) {
        water_row rows[3] = {read_row(builder, y, part.low.z - 1),
                             read_row(builder, y, part.low.z)};
        for (int z = part.low.z; z <= part.high.z; z++) {
            rows[2] = read_row(builder, y, z + 1);
            write_row(builder, &reader, part, y, z, rows, barriers);
            rows[0] = rows[1];
            rows[1] = rows[2];
        }
    }
}
