#include "formats/surface/seam.h"

#include "base/vector.h"
#include "formats/surface/export_ground.h"
#include "mesh/ground_rule.h"

#include <string.h>

enum { UNIT = KARST_GROUND_UNIT };

static constexpr int3 HALF_CELL = {GROUND_MIDPOINT, GROUND_MIDPOINT, GROUND_MIDPOINT};

static uint64_t get_buried_row(const export_chunk *chunk, int y, int z) {
    uint64_t row = 0;
    for (int side = -1; side <= 1; side++) {
        const chunk_cells *cells =
            neighbourhood_get_chunk(&chunk->ground, (int3){side * CHUNK_SIZE, y, z});
        const uint64_t bits = cells_get_mask(cells, CHANNEL_INSIDE_GROUND, get_row_index(y, z));
        row |= side < 0 ? bits >> (CHUNK_SIZE - SEAM_PADDING)
                        : bits << (side * CHUNK_SIZE + SEAM_PADDING);
    }
    return row & ((UINT64_C(1) << SEAM_SIZE) - 1);
}

// Returns the cubes of a row that have both buried and empty corners.
static uint64_t get_surface_cubes(const seam *seam, int y, int z) {
    uint64_t some = 0, all = UINT64_MAX;
    for (int corner = 0; corner < 4; corner++) {
        const uint64_t row = wide_mask_get_row(&seam->buried, y + corner / 2, z + corner % 2);
        some |= row | row >> 1;
        all &= row & row >> 1;
    }
    return some & ~all & ((UINT64_C(1) << (SEAM_SIZE - 1)) - 1);
}

static inline bool has_block_volume(const export_chunk *chunk, int3 cell) {
    const karst_block block =
        cells_get_block(neighbourhood_get_chunk(&chunk->inside, cell), get_cell_index(cell));
    return block != KARST_AIR &&
           variant_has_volume(block_table_get_variant(chunk->input.blocks, block));
}

// Whether a corner of `cube` is outside the box, or may hold a block or its skirt.
static bool touches_block_or_boundary(const seam *seam, const export_chunk *chunk, int3 cube) {
    for (int corner = 0; corner < CUBE_CORNERS; corner++) {
        const int3 cell = int3_add(cube, get_corner_offset(corner));
        if (!box_contains(chunk->box, cell) || has_block_volume(chunk, cell) ||
            (cell.y > cube.y && wide_mask_test(&seam->buried, cell) &&
             has_block_volume(chunk, int3_add(cell, get_face_normal(KARST_FACE_TOP)))))
            return true;
    }
    return false;
}

void seam_find(seam *seam, const export_chunk *chunk) {
    memset(seam, 0, sizeof *seam);
    for (int y = 0; y < SEAM_SIZE; y++)
        for (int z = 0; z < SEAM_SIZE; z++) {
            seam->buried.rows[y][z] = get_buried_row(chunk, y - SEAM_PADDING, z - SEAM_PADDING);
            seam->has_ground |= seam->buried.rows[y][z] != 0;
        }
    for (int y = 0; seam->has_ground && y < SEAM_SIZE - 1; y++)
        for (int z = 0; z < SEAM_SIZE - 1; z++) {
            int3 cube = {0, y - SEAM_PADDING, z - SEAM_PADDING};
            uint64_t row = 0;
            FOR_BITS (bit, get_surface_cubes(seam, cube.y, cube.z)) {
                cube.x = bit - SEAM_PADDING;
                row |= (uint64_t)touches_block_or_boundary(seam, chunk, cube) << bit;
            }
            seam->cubes.rows[y][z] = row;
            for (int corner = 0; corner < 4; corner++)
                seam->cells.rows[y + corner / 2][z + corner % 2] |= row | row << 1;
        }
}

static inline int get_density(const export_chunk *chunk, int3 cell) {
    return cells_get_density(neighbourhood_get_chunk(&chunk->ground, cell), get_cell_index(cell));
}

static int3 get_cube_origin(int3 cube) { return int3_add(int3_scale(cube, UNIT), HALF_CELL); }

// Rounds down. No coordinate of `position` is negative.
static int3 get_containing_cube(int3 position) {
    const int3 at = int3_add(position, HALF_CELL);
    return (int3){at.x / UNIT - 1, at.y / UNIT - 1, at.z / UNIT - 1};
}

density_node sample_ground_node(const export_chunk *chunk, int3 position) {
    const int3 cube = get_containing_cube(position);
    const int3 offset = int3_subtract(position, get_cube_origin(cube));
    const int3 steps = {offset.x / STEP_UNITS, offset.y / STEP_UNITS, offset.z / STEP_UNITS};
    const karst_box corners = {.high = int3_min(steps, (int3){1, 1, 1})}; // those with a weight
    density_node node = {position, 0};
    FOR_BOX (corner, corners)
        node.density += (corner.x ? steps.x : CELL_STEPS - steps.x) *
                        (corner.y ? steps.y : CELL_STEPS - steps.y) *
                        (corner.z ? steps.z : CELL_STEPS - steps.z) *
                        get_density(chunk, int3_add(cube, corner));
    return node;
}

// ---- Transition cubes ----
// A face that is shared with the seam is split into four, and a shared edge into two.

static bool is_edge_in_seam(const seam *seam, int3 cube, int edge) {
    const int3 low = int3_add(cube, get_corner_offset(get_edge_corner(edge)));
    const karst_box around = {int3_subtract(low, get_corner_offset(7 ^ 1 << get_edge_axis(edge))),
                              low};
    FOR_BOX (other, around)
        if (wide_mask_test(&seam->cubes, other))
            return true;
    return false;
}

// Returns the node midway between `corner` and `other` of `cube`.
static density_node sample_midpoint(const export_chunk *chunk, int3 cube, int corner, int other) {
    const int3 halves = int3_add(get_corner_offset(corner), get_corner_offset(other));
    return sample_ground_node(chunk,
                              int3_add(get_cube_origin(cube), int3_scale(halves, GROUND_MIDPOINT)));
}

// Returns the vertex that the game's mesher puts between `corner` and `other` of `cube`.
static int3 compute_game_crossing(const export_chunk *chunk, int3 cube, int corner, int other) {
    int3 buried = int3_add(cube, get_corner_offset(corner)),
         empty = int3_add(cube, get_corner_offset(other));
    if (get_density(chunk, empty) < 0) {
        const int3 swapped = buried;
        buried = empty;
        empty = swapped;
    }
    const int distance =
        compute_ground_crossing(get_density(chunk, buried), get_density(chunk, empty));
    return int3_add(get_cube_origin(buried), int3_scale(int3_subtract(empty, buried), distance));
}

static void add_whole_face(contour *contour, const export_chunk *chunk, const seam *seam, int3 cube,
                           karst_face face) {
    outline outline = {.face = face};
    for (int turn = 0; turn < 4; turn++) {
        const int corner = get_face_corner(face, turn), next = get_face_corner(face, turn + 1);
        const density_node from = sample_midpoint(chunk, cube, corner, corner),
                           to = sample_midpoint(chunk, cube, next, next);
        if (is_edge_in_seam(seam, cube, get_edge_between(corner, next))) {
            const density_node middle = sample_midpoint(chunk, cube, corner, next);
            outline_add_edge(&outline, from, middle, false);
            outline_add_edge(&outline, middle, to, false);
            continue;
        }
        outline_add_edge(&outline, from, to, false);
        outline_point *last = &outline.points[outline.count - 1];
        if (last->kind == POINT_CROSSING)
            last->position = compute_game_crossing(chunk, cube, corner, next);
    }
    contour_add_outline(contour, &outline);
}

static void add_split_face(contour *contour, const export_chunk *chunk, int3 cube,
                           karst_face face) {
    for (int quarter = 0; quarter < 4; quarter++) {
        density_node nodes[4];
        for (int turn = 0; turn < 4; turn++)
            nodes[turn] = sample_midpoint(chunk, cube, get_face_corner(face, quarter),
                                          get_face_corner(face, turn));
        outline outline = {.face = face};
        for (int turn = 0; turn < 4; turn++)
            outline_add_edge(&outline, nodes[turn], nodes[(turn + 1) % 4], false);
        contour_add_outline(contour, &outline);
    }
}

static void emit_transition_cube(const export_chunk *chunk, const seam *seam, int3 cube,
                                 triangle_sink sink) {
    contour contour;
    contour.count = 0;
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        if (wide_mask_test(&seam->cubes, int3_add(cube, get_face_normal(face))))
            add_split_face(&contour, chunk, cube, face);
        else
            add_whole_face(&contour, chunk, seam, cube, face);
    const karst_box bounds = {get_cube_origin(cube),
                              get_cube_origin(int3_add(cube, (int3){1, 1, 1}))};
    contour_emit(&contour, bounds, sink);
}

// Returns the cubes of a row that are in the seam or share an edge with it.
static uint64_t get_cubes_near_seam(const seam *seam, int y, int z) {
    uint64_t near_seam = 0;
    for (int up = -1; up <= 1; up++)
        for (int south = -1; south <= 1; south++) {
            const uint64_t row = wide_mask_get_row(&seam->cubes, y + up, z + south);
            near_seam |= up && south ? row : row | row << 1 | row >> 1;
        }
    return near_seam;
}

bool mesh_ground_outside_seam(export_chunk *chunk, const seam *seam, triangle_sink sink,
                              karst_error *error) {
    uint32_t replaced[CHUNK_SIZE][CHUNK_SIZE];
    for (int y = 0; y < CHUNK_SIZE; y++)
        for (int z = 0; z < CHUNK_SIZE; z++) {
            replaced[y][z] = (uint32_t)(get_cubes_near_seam(seam, y, z) >> SEAM_PADDING);
            const uint64_t outside_seam =
                get_surface_cubes(seam, y, z) & ~wide_mask_get_row(&seam->cubes, y, z);
            FOR_BITS (x, replaced[y][z] & (uint32_t)(outside_seam >> SEAM_PADDING))
                emit_transition_cube(chunk, seam, (int3){x, y, z}, sink);
        }
    karst_mesh mesh;
    if (!mesh_chunk_ground(chunk, &mesh, error))
        return false;
    for (uint32_t first = 0; first < mesh.ground_index_count; first += 3) {
        int3 at[3];
        for (uint32_t corner = 0; corner < 3; corner++)
            at[corner] = ground_vertex_get_position(
                &mesh.ground_vertices[mesh.ground_indices[first + corner]]);
        // No triangle lies in a face of its cube, so its low bound is not in the next cube.
        const int3 cube = get_containing_cube(int3_min(int3_min(at[0], at[1]), at[2]));
        if (!(replaced[cube.y][cube.z] >> cube.x & 1))
            sink.add(sink.context, at[0], at[1], at[2]);
    }
    return true;
}
