// Each cell is divided into boxes by the sides of its block's shape and, in the seam, by the planes
// through its centre. A box is filled by the block or is not. The surface consists of the ground's
// surface in the unfilled boxes, and the parts of the filled boxes' faces that nothing covers.
#include "formats/surface/solid.h"

#include "base/vector.h"
#include "formats/surface/seam.h"

#include <assert.h>

enum { HALF_STEPS = CELL_STEPS / 2 };

typedef struct solid {
    const export_chunk *chunk;
    triangle_sink sink;
    block_masks blocks;
    seam seam;
} solid;

// ---- Divided cells and their neighbours ----
// A face is cut by the planes of the cells on its two sides, and an edge by those of every cell
// that touches it. So wherever one face has a corner, the faces that it meets have one too.

typedef struct cell_region {
    const solid *solid;
    int3 cell;
    occupancy around[NEIGHBOURHOOD_CHUNKS];
    bool is_in_seam;
    int densities[3][3][3]; // every half cell, by x, y and z
} cell_region;

// In sixteenths of the region's cell: the low and the high corner.
typedef struct cell_box {
    int ends[2][3];
} cell_box;

static const occupancy *get_neighbour(const cell_region *region, int3 offset) {
    return &region->around[get_neighbour_index(offset.x, offset.y, offset.z)];
}

static int3 get_point_in_cell(int3 cell, const int at[3]) {
    return int3_add(int3_scale(cell, KARST_GROUND_UNIT),
                    int3_scale((int3){at[0], at[1], at[2]}, STEP_UNITS));
}

static density_node sample_node(const cell_region *region, const int at[3]) {
    const int3 position = get_point_in_cell(region->cell, at);
    if (region->is_in_seam && (at[0] | at[1] | at[2]) % HALF_STEPS)
        return sample_ground_node(region->solid->chunk, position);
    return (density_node){
        position, region->densities[at[0] / HALF_STEPS][at[1] / HALF_STEPS][at[2] / HALF_STEPS]};
}

// Outside the seam, only faces with the sign of the cell's centre are traced.
static void cache_densities(cell_region *region) {
    const solid *solid = region->solid;
    region->is_in_seam = wide_mask_test(&solid->seam.cells, region->cell);
    const int sign = wide_mask_test(&solid->seam.buried, region->cell) ? -1 : 1;
    const karst_box nodes = {.high = {2, 2, 2}};
    FOR_BOX (node, nodes) {
        const int at[3] = {node.x * HALF_STEPS, node.y * HALF_STEPS, node.z * HALF_STEPS};
        region->densities[node.x][node.y][node.z] =
            region->is_in_seam
                ? sample_ground_node(solid->chunk, get_point_in_cell(region->cell, at)).density
                : sign;
    }
}

// `at` is the low corner of a sixteenth, which may be in an adjacent cell.
static bool is_filled(const cell_region *region, const int at[3]) {
    int side[3], within[3];
    for (int axis = 0; axis < 3; axis++) {
        side[axis] = (at[axis] >= CELL_STEPS) - (at[axis] < 0);
        within[axis] = at[axis] & (CELL_STEPS - 1);
    }
    return occupancy_is_filled(get_neighbour(region, (int3){side[0], side[1], side[2]}), within);
}

static uint32_t get_edge_cuts(const cell_region *region, const int at[3], int along) {
    assert(along < 3);
    int side[3];
    for (int axis = 0; axis < 3; axis++)
        side[axis] = axis == along ? 0 : (at[axis] == CELL_STEPS) - (at[axis] == 0);
    const karst_box touching = box_normalize((karst_box){.high = {side[0], side[1], side[2]}});
    uint32_t cuts = 0;
    FOR_BOX (offset, touching)
        cuts |= get_neighbour(region, offset)->planes[along];
    return cuts;
}

// Whether exactly two opposite quadrants are filled around the edge from `start` along `axis`.
static bool is_edge_pinched(const cell_region *region, const int start[3], int axis) {
    int quadrants = 0;
    for (int quadrant = 0; quadrant < 4; quadrant++) {
        int at[3] = {start[0], start[1], start[2]};
        at[(axis + 1) % 3] -= quadrant % 2;
        at[(axis + 2) % 3] -= quadrant / 2;
        quadrants |= is_filled(region, at) << quadrant;
    }
    return quadrants == 0b1001 || quadrants == 0b0110;
}

static void trace_outline(const cell_region *region, const cell_box *rectangle, karst_face face,
                          bool is_block_face, outline *outline) {
    outline->face = face;
    outline->count = 0;
    const int (*ends)[3] = rectangle->ends;
    const int first = get_face_corner(face, 0);
    int at[3] = {ends[first & 1][0], ends[first >> 1 & 1][1], ends[first >> 2][2]};
    density_node node = sample_node(region, at);
    for (int turn = 0; turn < 4; turn++) {
        const int from = get_face_corner(face, turn), to = get_face_corner(face, turn + 1);
        const int along = get_edge_axis(get_edge_between(from, to)), step = to > from ? 1 : -1;
        const uint32_t cuts = get_edge_cuts(region, at, along);
        while (at[along] != ends[step > 0][along]) {
            int start[3] = {at[0], at[1], at[2]};
            start[along] -= step < 0;
            do
                at[along] += step;
            while (!(cuts >> at[along] & 1));
            const density_node next = sample_node(region, at);
            outline_add_edge(outline, node, next,
                             is_block_face && is_edge_pinched(region, start, along));
            node = next;
        }
    }
}

static int find_next_plane(uint32_t planes, int after) {
    return after + 1 + __builtin_ctz(planes >> (after + 1));
}

// Returns the bits of `planes` at which a slice of `box` along `axis` starts.
static uint32_t get_slice_starts(uint32_t planes, const cell_box *box, int axis) {
    return planes & ((1U << box->ends[1][axis]) - (1U << box->ends[0][axis]));
}

// Emits the exposed parts of `face` of `box`, and adds its segments to `contour` if that is set.
static void add_box_face(const cell_region *region, const cell_box *box, karst_face face,
                         bool is_block, contour *contour) {
    const int axis = (int)face / 2, u = (axis + 1) % 3, v = (axis + 2) % 3;
    const int plane = box->ends[face % 2][axis];
    const int3 offset = plane % CELL_STEPS ? (int3){0} : get_face_normal(face);
    const bool is_cap = !box_contains(region->solid->chunk->box, int3_add(region->cell, offset));
    if (!is_block && !is_cap && !contour)
        return;
    const occupancy *own = get_neighbour(region, (int3){0}), *front = get_neighbour(region, offset);
    const uint32_t across = own->planes[u] | front->planes[u],
                   up = own->planes[v] | front->planes[v];
    FOR_BITS (first_u, get_slice_starts(across, box, u))
        FOR_BITS (first_v, get_slice_starts(up, box, v)) {
            cell_box rectangle;
            rectangle.ends[0][u] = first_u;
            rectangle.ends[0][v] = first_v;
            rectangle.ends[0][axis] = plane - !(face % 2);
            if (is_block && is_filled(region, rectangle.ends[0]))
                continue;
            rectangle.ends[0][axis] = rectangle.ends[1][axis] = plane;
            rectangle.ends[1][u] = find_next_plane(across, first_u);
            rectangle.ends[1][v] = find_next_plane(up, first_v);
            outline outline;
            trace_outline(region, &rectangle, face, is_block, &outline);
            if (contour)
                contour_add_outline(contour, &outline);
            if (is_cap)
                (is_block ? outline_emit_whole : outline_emit_buried)(&outline,
                                                                      region->solid->sink);
            else if (is_block)
                outline_emit_empty(&outline, region->solid->sink);
        }
}

// Whether `box` is in the seam, and the ground's surface passes through it.
static bool is_cut_in_seam(const cell_region *region, const cell_box *box) {
    const int (*ends)[3] = box->ends;
    const int3 behind = {ends[0][0] < HALF_STEPS, ends[0][1] < HALF_STEPS, ends[0][2] < HALF_STEPS};
    if (!wide_mask_test(&region->solid->seam.cubes, int3_subtract(region->cell, behind)))
        return false;
    int empty_count = 0;
    for (int corner = 0; corner < CUBE_CORNERS; corner++) {
        const int at[3] = {ends[corner & 1][0], ends[corner >> 1 & 1][1], ends[corner >> 2][2]};
        empty_count += sample_node(region, at).density > 0;
    }
    return empty_count > 0 && empty_count < CUBE_CORNERS;
}

static void add_box(const cell_region *region, const cell_box *box) {
    const bool is_block = is_filled(region, box->ends[0]);
    const bool is_cut = !is_block && is_cut_in_seam(region, box);
    contour contour;
    contour.count = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        add_box_face(region, box, face, is_block, is_cut ? &contour : nullptr);
    const karst_box bounds = {get_point_in_cell(region->cell, box->ends[0]),
                              get_point_in_cell(region->cell, box->ends[1])};
    contour_emit(&contour, bounds, region->solid->sink);
}

static void add_divided_cell(const solid *solid, int3 cell) {
    cell_region region = {.solid = solid, .cell = cell};
    const karst_box offsets = {{-1, -1, -1}, {1, 1, 1}};
    FOR_BOX (offset, offsets) {
        occupancy *occupancy = &region.around[get_neighbour_index(offset.x, offset.y, offset.z)];
        *occupancy = get_occupancy(&solid->blocks, int3_add(cell, offset));
        if (wide_mask_test(&solid->seam.cells, int3_add(cell, offset)))
            for (int axis = 0; axis < 3; axis++)
                occupancy->planes[axis] |= 1U << HALF_STEPS;
    }
    cache_densities(&region);
    const uint32_t *planes = region.around[NEIGHBOURHOOD_CENTRE].planes;
    const uint32_t starts = (1U << CELL_STEPS) - 1;
    FOR_BITS (x, planes[0] & starts)
        FOR_BITS (y, planes[1] & starts)
            FOR_BITS (z, planes[2] & starts)
                add_box(&region,
                        &(cell_box){{{x, y, z},
                                     {find_next_plane(planes[0], x), find_next_plane(planes[1], y),
                                      find_next_plane(planes[2], z)}}});
}

// ---- Whole cells among whole cells ----

// `cell` is a cube or is buried. Each of its faces is wholly exposed or wholly covered.
static void add_whole_cell(const solid *solid, int3 cell) {
    const padded_mask *full = &solid->blocks.full;
    const bool is_buried = wide_mask_test(&solid->seam.buried, cell);
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        const int3 front = int3_add(cell, get_face_normal(face));
        if (is_buried ? box_contains(solid->chunk->box, front) : padded_mask_test(full, front))
            continue;
        outline outline;
        outline.face = face;
        outline.count = 4;
        for (int turn = 0; turn < 4; turn++) {
            const int3 corner = get_corner_offset(get_face_corner(face, turn));
            const int3 outwards = int3_subtract(get_corner_offset(get_face_corner(face, turn + 1)),
                                                get_corner_offset(get_face_corner(face, turn + 2)));
            outline.points[turn] =
                (outline_point){.position = int3_scale(int3_add(cell, corner), KARST_GROUND_UNIT),
                                .is_pinched = padded_mask_test(full, int3_add(front, outwards)) &&
                                              !padded_mask_test(full, int3_add(cell, outwards))};
        }
        outline_emit_whole(&outline, solid->sink);
    }
}

// Returns the cells of a row that have a shape or are in the seam. Bit x + 1 is cell x.
static uint64_t get_divided_row(const solid *solid, int y, int z) {
    return solid->blocks.shaped.rows[get_padded_row(y, z)] |
           wide_mask_get_row(&solid->seam.cells, y, z) >> (SEAM_PADDING - 1);
}

// `cells` is the part of the box in the chunk.
static void add_row(const solid *solid, karst_box cells, int y, int z) {
    const karst_box box = solid->chunk->box;
    const uint32_t in_box = make_row_mask(cells.low.x, cells.high.x);
    const uint32_t outermost =
        y == box.low.y || y == box.high.y || z == box.low.z || z == box.high.z
            ? in_box
            : (uint32_t)(cells.low.x == box.low.x) << cells.low.x |
                  (uint32_t)(cells.high.x == box.high.x) << cells.high.x;
    const uint32_t buried =
        (uint32_t)(wide_mask_get_row(&solid->seam.buried, y, z) >> SEAM_PADDING);
    const uint64_t *full = &solid->blocks.full.rows[get_padded_row(y, z)];
    const uint64_t enclosed =
        *full << 1 & *full >> 1 & full[-1] & full[1] & full[-SLICE_STRIDE] & full[SLICE_STRIDE];
    const uint32_t candidates =
        (uint32_t)(((*full | get_divided_row(solid, y, z)) & ~(*full & enclosed)) >> 1) |
        (buried & outermost);
    if (!candidates)
        return;
    uint64_t near_divided = 0;
    for (int row = 0; row < 9; row++)
        near_divided |= get_divided_row(solid, y + row / 3 - 1, z + row % 3 - 1);
    near_divided |= near_divided << 1 | near_divided >> 1;
    FOR_BITS (x, candidates & in_box)
        (near_divided >> (x + 1) & 1 ? add_divided_cell : add_whole_cell)(solid, (int3){x, y, z});
}

bool mesh_solid(export_chunk *chunk, triangle_sink sink, karst_error *error) {
    solid solid = {.chunk = chunk, .sink = sink};
    seam_find(&solid.seam, chunk);
    const chunk_cells *chunks = chunk->inside.chunks;
    if (!solid.seam.has_ground &&
        channel_is_filled_with(&chunks[NEIGHBOURHOOD_CENTRE].channels[CHANNEL_BLOCK], KARST_AIR))
        return true;
    export_chunk_gather_input(chunk, &chunk->inside);
    block_masks_build(&solid.blocks, &chunk->input);
    const karst_box cells = box_intersect(chunk->box, get_chunk_bounds((int3){0}));
    for (int y = cells.low.y; y <= cells.high.y; y++)
        for (int z = cells.low.z; z <= cells.high.z; z++)
            add_row(&solid, cells, y, z);
    return !solid.seam.has_ground || mesh_ground_outside_seam(chunk, &solid.seam, sink, error);
}
