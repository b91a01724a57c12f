#include "formats/voxelizer/proximity.h"

#include "base/simd.h"
#include "base/vector.h"
#include "grid/patch.h"

enum {
    LANE_COUNT = 8,
    EXACT_RANGE = 3 * SUBCELL_UNIT / 2,
    CROSSINGS_PER_REPORT = 1 << 14,
    BRICK_RANGE = 16, // EXACT_RANGE plus half of a brick's diagonal, in cells
};

typedef struct float3 {
    float x, y, z;
} float3;

// In cells, with the cell centres at integers.
typedef struct prepared_triangle {
    float3 corners[3], edges[3], inward_normals[3];
    float3 normal; // of unit length, or zero for a degenerate triangle
    float inverse_square_lengths[3];
} prepared_triangle;

static float3 narrow_point(karst_point point) {
    return (float3){(float)point.x, (float)point.y, (float)point.z};
}

static prepared_triangle prepare_triangle(const int3 corners[3]) {
    prepared_triangle result;
    karst_point edges[3];
    for (int index = 0; index < 3; index++) {
        result.corners[index] =
            narrow_point(point_scale(cell_to_point(corners[index]), 1.0 / SUBCELL_UNIT));
        edges[index] =
            point_scale(cell_to_point(int3_subtract(corners[(index + 1) % 3], corners[index])),
                        1.0 / SUBCELL_UNIT);
    }
    const karst_point normal = point_cross(edges[0], edges[1]);
    const double length = point_length(normal);
    result.normal = narrow_point(point_scale(normal, length > 0 ? 1 / length : 0));
    for (int index = 0; index < 3; index++) {
        const float square_length = (float)point_dot(edges[index], edges[index]);
        result.edges[index] = narrow_point(edges[index]);
        result.inverse_square_lengths[index] = square_length > 0 ? 1 / square_length : 0;
        result.inward_normals[index] = narrow_point(point_cross(normal, edges[index]));
    }
    return result;
}

// The order of non-negative floats is that of their bits, and a negative one has negative bits.
SIMD_INLINE f32x8 min_non_negative(f32x8 a, f32x8 b) {
    return select_f32(less_i32((i32x8)a, (i32x8)b), a, b);
}
SIMD_INLINE f32x8 clamp_to_zero(f32x8 values) {
    return (f32x8)((i32x8)values & ~((i32x8)values >> 31));
}

SIMD_INLINE f32x8 dot_lanes(f32x8 x, float y, float z, float3 other) {
    return x * other.x + (y * other.y + z * other.z);
}

// Returns the squared distances to `triangle` of eight cells along x from `first`.
SIMD_INLINE f32x8 compute_square_distances(const prepared_triangle *triangle, int3 first) {
    const f32x8 zeros = {}, xs = (f32x8){0, 1, 2, 3, 4, 5, 6, 7} + (float)first.x;
    f32x8 to_edges = zeros + INFINITY, height = zeros;
    i32x8 is_over_face = ~(i32x8){};
#pragma GCC unroll 3
    for (int index = 0; index < 3; index++) {
        const float3 corner = triangle->corners[index], edge = triangle->edges[index];
        const f32x8 x = xs - corner.x;
        const float y = (float)first.y - corner.y, z = (float)first.z - corner.z;
        const f32x8 along = min_non_negative(clamp_to_zero(dot_lanes(x, y, z, edge) *
                                                           triangle->inverse_square_lengths[index]),
                                             zeros + 1),
                    dx = x - along * edge.x, dy = y - along * edge.y, dz = z - along * edge.z;
        to_edges = min_non_negative(to_edges, dx * dx + dy * dy + dz * dz);
        is_over_face &= less_f32(zeros, dot_lanes(x, y, z, triangle->inward_normals[index]));
        height = dot_lanes(x, y, z, triangle->normal);
    }
    return select_f32(is_over_face, height * height, to_edges);
}

SIMD_INLINE void add_triangle_to_brick(brick *target, const prepared_triangle *triangle,
                                       karst_box cells) {
    FOR_ROWS (y, z, cells)
        for (int x = cells.low.x; x <= cells.high.x; x += LANE_COUNT) {
            const int3 first = {min_int(x, target->origin.x + BRICK_SIZE - LANE_COUNT), y, z};
            uint16_t *values = &target->values[get_brick_index(first)];
            const i32x8 previous = (i32x8)widen_u16(SIMD_LOAD(u16x8, values)),
                        proximities =
                            truncate_f32(clamp_to_zero(MAX_PROXIMITY + 0.5F -
                                                       compute_square_distances(triangle, first) *
                                                           (float)PROXIMITY_PER_SQUARE_CELL));
            SIMD_STORE(
                u16x8, values,
                __builtin_convertvector(
                    select_i32(less_i32(previous, proximities), proximities, previous), u16x8));
        }
}

// Returns `point` in fixed-point coordinates in which the cell centres are whole cells.
static int3 shift_to_centres(fixed_point point) {
    return (int3){point.at[0] - SUBCELL_UNIT / 2, point.at[1] - SUBCELL_UNIT / 2,
                  point.at[2] - SUBCELL_UNIT / 2};
}

static int3 shift_right(int3 value, int bits) {
    return (int3){value.x >> bits, value.y >> bits, value.z >> bits};
}

// Returns the cells whose centres are within `range` of `bounds` on each axis. Both are
// fixed-point.
static karst_box get_cells_in_range(karst_box bounds, int range) {
    bounds = box_expand(bounds, range);
    return (karst_box){int3_add(shift_right(bounds.low, SUBCELL_BITS), (int3){1, 1, 1}),
                       shift_right(bounds.high, SUBCELL_BITS)};
}

static karst_box get_bricks(karst_box cells) {
    return (karst_box){shift_right(cells.low, __builtin_ctz(BRICK_SIZE)),
                       shift_right(cells.high, __builtin_ctz(BRICK_SIZE))};
}

static bool add_triangle(const voxelizer *state, const mesh_triangle *source, sparse *grid) {
    int3 corners[3];
    for (int index = 0; index < 3; index++)
        corners[index] = shift_to_centres(state->points[source->vertices[index]]);
    const prepared_triangle triangle = prepare_triangle(corners);
    const karst_box cells = get_cells_in_range(
                        box_union(box_normalize((karst_box){corners[0], corners[1]}),
                                  (karst_box){corners[2], corners[2]}),
                        EXACT_RANGE),
                    positions = get_bricks(cells);
    FOR_BOX (at, positions) {
        const int3 origin = int3_scale(at, BRICK_SIZE),
                   middle =
                       int3_add(origin, (int3){BRICK_SIZE / 2, BRICK_SIZE / 2, BRICK_SIZE / 2});
        if (compute_square_distances(&triangle, middle)[0] > BRICK_RANGE * BRICK_RANGE)
            continue;
        brick *target = sparse_find_or_add(grid, origin, state->error);
        if (!target)
            return false;
        add_triangle_to_brick(target, &triangle, box_intersect(cells, get_brick_bounds(origin)));
    }
    return true;
}

// Returns the proximity that is lost over the fixed-point `offset`, which is at most GRID_MARGIN
// cells.
static int compute_loss(int offset) {
    return (int)((unsigned)(offset * offset) * PROXIMITY_PER_SQUARE_CELL >> 2 * SUBCELL_BITS);
}

static bool add_point(const voxelizer *state, int3 point, sparse *grid) {
    const karst_box cells =
                        get_cells_in_range((karst_box){point, point}, GRID_MARGIN * SUBCELL_UNIT),
                    positions = get_bricks(cells);
    // The negated proximities along x, with a brick's width of zeros on both sides.
    int16_t along_x[2 * (BRICK_SIZE + GRID_MARGIN)] = {};
    int z_losses[2 * GRID_MARGIN];
    for (int index = 0; index < 2 * GRID_MARGIN; index++) {
        along_x[BRICK_SIZE + index] =
            (int16_t)(compute_loss((cells.low.x + index) * SUBCELL_UNIT - point.x) - MAX_PROXIMITY);
        z_losses[index] = compute_loss((cells.low.z + index) * SUBCELL_UNIT - point.z);
    }
    FOR_BOX (at, positions) {
        brick *target = sparse_find_or_add(grid, int3_scale(at, BRICK_SIZE), state->error);
        if (!target)
            return false;
        const karst_box part = box_intersect(cells, get_brick_bounds(target->origin));
        const i16x16 nearest =
            SIMD_LOAD(i16x16, along_x + BRICK_SIZE + target->origin.x - cells.low.x);
        for (int y = part.low.y; y <= part.high.y; y++) {
            const int y_loss = compute_loss(y * SUBCELL_UNIT - point.y);
            uint16_t *row = &target->values[get_brick_index((int3){0, y, part.low.z})];
            for (int z = part.low.z; z <= part.high.z; z++, row += BRICK_SIZE) {
                const int loss = min_int(y_loss + z_losses[z - cells.low.z], MAX_PROXIMITY);
                SIMD_STORE(i16x16, row,
                           -min_i16(-SIMD_LOAD(i16x16, row),
                                    nearest + (i16x16)broadcast_u16((uint16_t)loss)));
            }
        }
    }
    return true;
}

static bool add_crossings(const voxelizer *state, int axis, sparse *grid, progress_range progress) {
    const ray_set *rays = &state->rays[axis];
    const size_t count = rays->offsets[rays->ray_count];
    for (size_t index = 0; index < count; index++) {
        const crossing *item = &rays->crossings[index];
        const int3 point = int3_add(
            int3_scale(get_ray_origin(state, axis, item->ray), SUBCELL_UNIT),
            int3_scale((int3){axis == 0, axis == 1, axis == 2}, item->depth - SUBCELL_UNIT / 2));
        if ((index % CROSSINGS_PER_REPORT == 0 &&
             !progress_update(progress, index, count, state->error)) ||
            !add_point(state, point, grid))
            return false;
    }
    return true;
}

bool SIMD_KERNEL(compute_proximities)(const voxelizer *state, sparse *grid,
                                      progress_range progress) {
    const size_t count = BUFFER_COUNT(mesh_triangle, state->mesh->triangles);
    for (size_t index = 0; index < count; index++)
        if (!report_triangle(state, progress_slice(progress, 0, 0.4), index) ||
            !add_triangle(state, BUFFER_ITEMS(mesh_triangle, state->mesh->triangles) + index, grid))
            return false;
    for (int axis = 0; axis < 3; axis++)
        if (!add_crossings(state, axis, grid,
                           progress_slice(progress, 0.4 + 0.2 * axis, 0.6 + 0.2 * axis)))
            return false;
    return true;
}
