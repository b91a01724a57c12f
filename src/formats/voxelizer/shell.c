// Adds the parts that enclose no cell centre: open surfaces, thin walls and wires.
#include "formats/voxelizer/voxelizer.h"

#include <stdlib.h>
#include <string.h>

// The 3x3x3 cells around a cell are nine rows of three bits. A row may span two words.
enum { NEIGHBOUR_ROW_COUNT = 9 };
constexpr uint64_t NEIGHBOUR_ROW_MASK = 7;

static size_t get_neighbour_row(const voxelizer *state, size_t bit, size_t row) {
    return bit - 1 + (row % 3 - 1) * state->strides[2] + (row / 3 - 1) * state->strides[1];
}

static void add_shell_cell(voxelizer *state, size_t bit) {
    set_bit(state->occupied, bit);
#pragma GCC unroll 9
    for (size_t row = 0; row < NEIGHBOUR_ROW_COUNT; row++) {
        const size_t first = get_neighbour_row(state, bit, row);
        state->near_shell[first / 64] |= NEIGHBOUR_ROW_MASK << first % 64;
        if (first % 64 > 61)
            state->near_shell[first / 64 + 1] |= NEIGHBOUR_ROW_MASK >> (64 - first % 64);
    }
}

static bool has_solid_neighbour(const voxelizer *state, size_t bit) {
    uint64_t any = 0;
#pragma GCC unroll 9
    for (size_t row = 0; row < NEIGHBOUR_ROW_COUNT; row++) {
        const size_t first = get_neighbour_row(state, bit, row), last = first + 2;
        any |= (state->solid[first / 64] & NEIGHBOUR_ROW_MASK << first % 64) |
               (state->solid[last / 64] << (63 - last % 64)) >> 61;
    }
    return any;
}

// Returns the cell that contains `coordinate`, which may be on the upper bound of the mesh.
static size_t find_containing_cell(const voxelizer *state, int axis, int32_t coordinate) {
    return (size_t)clamp_int(coordinate >> SUBCELL_BITS, GRID_MARGIN,
                             state->size[axis] - GRID_MARGIN - 1);
}

// Adds the cell of each crossing that bounds no solid cell. A cell beside the solid is appended to
// `deferred` instead, since the ray may only have grazed an edge of the solid.
static void add_crossed_cells(voxelizer *state, int axis, buffer *deferred) {
    const ray_set *rays = &state->rays[axis];
    const size_t stride = state->strides[axis];
    for (const crossing *item = rays->crossings;
         item < rays->crossings + rays->offsets[rays->ray_count]; item++) {
        const size_t origin = get_cell_bit(state, get_ray_origin(state, axis, item->ray)),
                     next = origin + (size_t)get_next_centre(item->depth) * stride;
        if (item->is_transparent || get_bit(state->solid, next) ||
            get_bit(state->solid, next - stride))
            continue;
        // A face on the boundary between two cells belongs to the one behind it.
        const size_t bit =
            origin + find_containing_cell(state, axis, item->depth - (item->winding < 0)) * stride;
        if (get_bit(state->occupied, bit))
            continue;
        if (has_solid_neighbour(state, bit))
            BUFFER_APPEND(size_t, deferred, bit);
        else
            add_shell_cell(state, bit);
    }
}

static inline fixed_point interpolate_edge(const fixed_point *from, const fixed_point *to, int step,
                                           int step_count) {
    fixed_point point = *from;
    const float fraction = (float)step / (float)step_count;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] += (int32_t)((float)(to->at[axis] - from->at[axis]) * fraction);
    return point;
}

// Returns true if none of the eight cell centres around `point` is occupied.
static inline bool is_isolated(const voxelizer *state, fixed_point point) {
    const size_t corner = get_cell_bit(state, (int3){get_next_centre(point.at[0]) - 1,
                                                     get_next_centre(point.at[1]) - 1,
                                                     get_next_centre(point.at[2]) - 1});
    bool is_near = false;
#pragma GCC unroll 8
    for (size_t index = 0; index < 8; index++)
        is_near |= get_bit(state->occupied, corner + index % 2 + index / 2 % 2 * state->strides[2] +
                                                index / 4 * state->strides[1]);
    return !is_near;
}

// Appends the cells of each isolated point of an edge and of its neighbours along it, which join
// the wire to the rest. `corner` is the index in `triangle` of the edge's first vertex.
static void trace_edge(voxelizer *state, const mesh_triangle *triangle, int corner) {
    const fixed_point *from = &state->points[triangle->vertices[corner]],
                      *to = &state->points[triangle->vertices[(corner + 1) % 3]];
    int length = 0;
    for (int axis = 0; axis < 3; axis++)
        length = max_int(length, abs(to->at[axis] - from->at[axis]));
    const int step_count = length / SUBCELL_UNIT + 1;
    for (int step = 0, next_step = 0; step < step_count; step++) {
        if (!is_isolated(state, interpolate_edge(from, to, step, step_count)))
            continue;
        for (next_step = max_int(next_step, step - 1); next_step <= step + 1; next_step++) {
            float weights[3] = {};
            weights[(corner + 1) % 3] = (float)next_step / (float)step_count;
            weights[corner] = 1 - weights[(corner + 1) % 3];
            const surface_colour surface = triangle_mesh_sample(
                state->mesh, triangle, &(footprint){.centre = {weights[1], weights[2]}});
            const fixed_point point = interpolate_edge(from, to, next_step, step_count);
            size_t bit = 0;
            for (int axis = 0; axis < 3; axis++)
                bit += find_containing_cell(state, axis, point.at[axis]) * state->strides[axis];
            if (!surface.is_transparent && !get_bit(state->occupied, bit))
                BUFFER_APPEND(wire_cell, &state->wire_cells,
                              (wire_cell){bit, add_to_colour_bin(state, surface.colour)});
        }
    }
}

// Returns the corner at which the longest edge of `triangle` starts.
static int find_longest_edge(const voxelizer *state, const mesh_triangle *triangle) {
    int longest = 0, max_length = 0;
#pragma GCC unroll 3
    for (int corner = 0; corner < 3; corner++) {
        const int32_t *from = state->points[triangle->vertices[corner]].at,
                      *to = state->points[triangle->vertices[(corner + 1) % 3]].at;
        const int length = abs(to[0] - from[0]) + abs(to[1] - from[1]) + abs(to[2] - from[2]);
        longest = length > max_length ? corner : longest;
        max_length = max_int(max_length, length);
    }
    return longest;
}

static bool add_wire_cells(voxelizer *state, progress_range progress) {
    const size_t count = BUFFER_COUNT(mesh_triangle, state->mesh->triangles);
    for (size_t index = 0; index < count; index++) {
        if (!report_triangle(state, progress, index) ||
            !check_sample_count(state, BUFFER_COUNT(wire_cell, state->wire_cells)))
            return false;
        const mesh_triangle *triangle = BUFFER_ITEMS(mesh_triangle, state->mesh->triangles) + index;
        trace_edge(state, triangle, find_longest_edge(state, triangle));
    }
    FOR_BUFFER (const wire_cell, cell, state->wire_cells)
        if (has_solid_neighbour(state, cell->bit)) // a sharp edge, which ground must not thicken
            set_bit(state->occupied, cell->bit);
        else
            add_shell_cell(state, cell->bit);
    return !state->wire_cells.failed || fail_memory(state->error);
}

bool add_shell_cells(voxelizer *state, progress_range progress) {
    memcpy(state->occupied, state->solid, state->word_count * sizeof *state->solid);
    buffer deferred = {.heap = state->heap};
    bool ok = true;
    for (int axis = 0; ok && axis < 3; axis++) {
        add_crossed_cells(state, axis, &deferred);
        ok = (!deferred.failed || fail_memory(state->error)) &&
             progress_update(progress, 0, 1, state->error);
    }
    FOR_BUFFER (const size_t, bit, deferred)
        if (get_bit(state->near_shell, *bit))
            set_bit(state->occupied, *bit);
    buffer_free(&deferred);
    return ok && add_wire_cells(state, progress);
}
