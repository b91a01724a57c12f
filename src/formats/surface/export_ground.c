// Marching cubes on a grid whose outermost samples lie on the box's faces. The surface therefore
// ends at the box, and the solid part of each boundary square is its cap. Only boundary cubes are
// meshed here.
#include "formats/surface/export_ground.h"

#include "base/result.h"
#include "base/vector.h"
#include "mesh/ground_field.h"
#include "mesh/ground_rule.h"

enum { UNIT = KARST_GROUND_UNIT };

typedef struct sample {
    int3 position; // in KARST_GROUND_UNITs
    int3 cell;     // the nearest in the box
    int density;
    karst_material material;
} sample;

typedef struct cube {
    const mesher_input *input;
    sample corners[CUBE_CORNERS];
    int solid; // marching cubes case
} cube;

static int3 get_cell_centre(int3 cell) {
    return int3_add(int3_scale(cell, UNIT),
                    (int3){GROUND_MIDPOINT, GROUND_MIDPOINT, GROUND_MIDPOINT});
}

// Whether a block, its skirt or water may draw a face of `cell`.
static bool may_have_block_faces(const neighbourhood *around, int3 cell) {
    const chunk_cells *cells = neighbourhood_get_chunk(around, cell);
    const int3 above = int3_add(cell, get_face_normal(KARST_FACE_TOP));
    return cells_get_block(cells, get_cell_index(cell)) ||
           cells_get_water(cells, get_cell_index(cell)) ||
           cells_get_block(neighbourhood_get_chunk(around, above), get_cell_index(above));
}

// A sample on the box's boundary is the mean of the adjacent cells. It is inset from a block's face
// to avoid z-fighting.
static sample compute_sample(const export_chunk *chunk, int3 at) {
    const int3 cell = int3_min(int3_max(at, chunk->box.low), chunk->box.high);
    const int3 out = int3_subtract(at, cell);
    const int distance =
        GROUND_MIDPOINT - may_have_block_faces(&chunk->inside, cell) * GROUND_CLEARANCE;
    sample sample = {.cell = cell,
                     .position = int3_add(get_cell_centre(cell), int3_scale(out, distance))};
    const karst_box touching = box_normalize((karst_box){at, cell});
    int sum = 0, count = 0;
    FOR_BOX (next, touching) {
        const chunk_cells *cells = neighbourhood_get_chunk(&chunk->ground, next);
        int density = cells_get_density(cells, get_cell_index(next));
        if (density < 0 &&
            (int3_equal(next, cell) || !padded_mask_test(&chunk->input.inside_ground, cell)))
            sample.material = cells_get_material(cells, get_cell_index(next));
        sum += density;
        count++;
    }
    sample.density = sum / count ? sum / count : 1; // a density is never zero
    return sample;
}

static edge_ends compute_edge_ends(const mesher_input *input, const sample *lower,
                                   const sample *upper) {
    edge_ends ends = {0};
    for (int end = 0; end < 2; end++)
        for (int axis = 0; axis < 3; axis++) {
            const int3 cell = (end ? upper : lower)->cell,
                       step = get_face_normal(2 * (karst_face)axis + 1);
            ends.slope[end][axis] = as_ints(input_get_density(input, int3_add(cell, step)) -
                                            input_get_density(input, int3_subtract(cell, step)));
        }
    return ends;
}

// Where both ends are inside the box, this is the vertex that the game's mesher makes.
static karst_ground_vertex compute_edge_vertex(const cube *cube, int edge) {
    const int axis = get_edge_axis(edge);
    const sample *lower = &cube->corners[get_edge_corner(edge)], *upper = lower + (1 << axis);
    const bool inwards = upper->density < 0;
    const sample *solid = inwards ? upper : lower, *empty = inwards ? lower : upper;
    const int crossing = compute_ground_crossing(solid->density, empty->density);
    const int3 along = int3_scale(int3_subtract(empty->position, solid->position), crossing);
    karst_ground_vertex vertex = make_ground_vertex(
        int3_add(solid->position, (int3){along.x / UNIT, along.y / UNIT, along.z / UNIT}),
        solid->material);
    const int32_t normal =
        edge_normal(compute_edge_ends(cube->input, lower, upper), axis,
                    as_ints(inwards ? UNIT - crossing : crossing), as_ints(inwards ? -1 : 1))[0];
    memcpy(vertex.normal, &normal, sizeof vertex.normal);
    return vertex;
}

static void add_polygon(ground_sink sink, const karst_ground_vertex *outline, int count) {
    for (int last = 2; last < count; last++)
        sink.add(sink.context,
                 (const karst_ground_vertex *[]){outline, outline + last - 1, outline + last});
}

// Solid corners are joined across an ambiguous face, so a cap is always one convex polygon.
static void add_cap(ground_sink sink, const cube *cube, karst_face face) {
    karst_ground_vertex outline[6];
    int count = 0;
    for (int turn = 0; turn < 4; turn++) {
        int corner = get_face_corner(face, turn), next = get_face_corner(face, turn + 1);
        const sample *at = &cube->corners[corner];
        if (cube->solid >> corner & 1)
            outline[count++] = make_ground_vertex(at->position, at->material);
        if ((cube->solid >> corner ^ cube->solid >> next) & 1)
            outline[count++] = compute_edge_vertex(cube, get_edge_between(corner, next));
    }
    for (int index = 0; index < count; index++) {
        memset(outline[index].normal, 0, sizeof outline[index].normal);
        outline[index].normal[face / 2] = (int8_t)(face % 2 ? NORMAL_LENGTH : -NORMAL_LENGTH);
    }
    add_polygon(sink, outline, count);
}

static void add_cube(const export_chunk *chunk, ground_sink sink, int3 low) {
    cube cube = {.input = &chunk->input};
    for (int corner = 0; corner < CUBE_CORNERS; corner++) {
        cube.corners[corner] = compute_sample(chunk, int3_add(low, get_corner_offset(corner)));
        cube.solid |= (cube.corners[corner].density < 0) << corner;
    }
    const ground_case *triangles = &chunk->cases[cube.solid];
    for (int first = 0; first < triangles->index_count; first += 3) {
        karst_ground_vertex corners[3];
        for (int index = 0; index < 3; index++)
            corners[index] = compute_edge_vertex(&cube, triangles->edges[first + index]);
        add_polygon(sink, corners, 3);
    }
    const karst_box box = chunk->box;
    const bool outermost[KARST_FACE_COUNT] = {low.x < box.low.x, low.x == box.high.x,
                                              low.y < box.low.y, low.y == box.high.y,
                                              low.z < box.low.z, low.z == box.high.z};
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
        if (outermost[face])
            add_cap(sink, &cube, face);
}

static void add_outermost_cubes(export_chunk *chunk, ground_sink sink) {
    const karst_box box = chunk->box, cells = box_intersect(box, get_chunk_bounds((int3){0}));
    if (box_get_volume(box_intersect(box_expand(box, -1), cells)) == CHUNK_CELLS)
        return;
    export_chunk_gather_input(chunk, &chunk->ground);
    if (!chunk->input.inside_ground_slices.some)
        return;
    // A cube is indexed by its lowest sample. The box's first chunk also owns those that start
    // outside.
    const int3 first = {cells.low.x - (cells.low.x == box.low.x),
                        cells.low.y - (cells.low.y == box.low.y),
                        cells.low.z - (cells.low.z == box.low.z)};
    // Bit x + 1 is cube x, as in the masks.
    uint64_t in_box = (UINT64_C(4) << cells.high.x) - (UINT64_C(1) << (first.x + 1));
    uint64_t ends = (uint64_t)(first.x < box.low.x) << (first.x + 1) |
                    (uint64_t)(cells.high.x == box.high.x) << (cells.high.x + 1);
    for (int y = first.y; y <= cells.high.y; y++)
        for (int z = first.z; z <= cells.high.z; z++) {
            const uint64_t *row = &chunk->input.inside_ground.rows[get_padded_row(y, z)];
            uint64_t some = row[0] | row[1] | row[SLICE_STRIDE] | row[SLICE_STRIDE + 1];
            bool whole_row = y < box.low.y || y == box.high.y || z < box.low.z || z == box.high.z;
            FOR_BITS (bit, (some | some >> 1) & (whole_row ? in_box : ends))
                add_cube(chunk, sink, (int3){bit - 1, y, z});
        }
}

bool mesh_chunk_ground(export_chunk *chunk, karst_mesh *mesh, karst_error *error) {
    const karst_backend *backend = chunk->job->backend;
    if (!backend)
        return export_chunk_mesh(chunk, &chunk->ground, mesh) || fail_memory(error);
    export_chunk_gather_input(chunk, &chunk->ground);
    chunk->input.light = &chunk->light;
    karst_field field =
        SIMD_CALL(chunk->job->simd, ground_field_build)(&chunk->field, &chunk->input, false);
    *mesh = (karst_mesh){0};
    return !field.words || backend->mesh(backend->context, &field, mesh, error);
}

bool export_ground(export_chunk *chunk, ground_sink sink, karst_error *error) {
    karst_mesh mesh;
    if (!mesh_chunk_ground(chunk, &mesh, error))
        return false;
    // No triangle lies in a face of its cube, so its corners tell whether the cube is an inner one.
    const karst_box inner = {get_cell_centre(chunk->box.low), get_cell_centre(chunk->box.high)};
    for (uint32_t first = 0; first < mesh.ground_index_count; first += 3) {
        const karst_ground_vertex *corners[3];
        bool inside = true;
        for (uint32_t index = 0; index < 3; index++) {
            const karst_ground_vertex *at =
                &mesh.ground_vertices[mesh.ground_indices[first + index]];
            inside &= box_contains(inner, ground_vertex_get_position(at));
            corners[index] = at;
        }
        if (inside)
            sink.add(sink.context, corners);
    }
    add_outermost_cubes(chunk, sink);
    return true;
}
