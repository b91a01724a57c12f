// The state that the voxelizer's stages share. A ray runs along each axis through each row of cell
// centres, and its crossings with the mesh determine both occupancy and colour.
#pragma once

#include "formats/voxelizer/triangle_mesh.h"
#include "grid/sparse.h"

enum {
    SUBCELL_BITS = 8, // the fraction bits of a fixed-point coordinate
    SUBCELL_UNIT = 1 << SUBCELL_BITS,
    GRID_MARGIN = 4, // empty cells around the mesh; also the range of its distance field
    MAX_SURFACE_SAMPLES = 1 << 25, // crossings along one axis, or wire cells
    COLOUR_BIN_COUNT = 1 << 15,
    TRIANGLES_PER_REPORT = 1 << 6,
};

typedef struct fixed_point {
    int32_t at[3];
} fixed_point;

typedef struct crossing {
    uint32_t ray;
    int32_t depth; // fixed-point, along the ray
    uint16_t colour_bin;
    int8_t winding; // 1 where the ray enters, and -1 where it leaves
    bool is_transparent;
} crossing;

// The rays along one axis. Ray `u + v * width` has the crossings from `offsets[ray]` up to
// `offsets[ray + 1]`, sorted by depth.
typedef struct ray_set {
    uint32_t ray_count, *offsets;
    crossing *crossings;
} ray_set;

// A cell of a part so narrow that it passes between the rays.
typedef struct wire_cell {
    size_t bit;
    uint16_t colour_bin;
} wire_cell;

typedef struct colour_bin {
    uint64_t sums[3], count;
} colour_bin;

typedef struct voxelizer {
    const triangle_mesh *mesh;
    heap *heap;
    karst_error *error;

    int size[3];         // in cells, with the margins
    size_t strides[3];   // in bits; a row along x is a whole number of words
    size_t word_count;   // of a bit volume
    fixed_point *points; // one for each vertex
    ray_set rays[3];
    buffer wire_cells;
    colour_bin *colour_bins;

    // Bit volumes. `near_shell` has the cells within one cell of a part that encloses no volume.
    uint64_t *solid, *occupied, *near_shell;
} voxelizer;

static inline bool get_bit(const uint64_t *bits, size_t index) {
    return bits[index / 64] >> index % 64 & 1;
}
static inline void set_bit(uint64_t *bits, size_t index) {
    bits[index / 64] |= UINT64_C(1) << index % 64;
}

static inline size_t get_cell_bit(const voxelizer *state, int3 cell) {
    return (size_t)cell.x + (size_t)cell.y * state->strides[1] + (size_t)cell.z * state->strides[2];
}

static inline int3 get_bit_cell(const voxelizer *state, size_t bit) {
    return (int3){(int)(bit % state->strides[2]), (int)(bit / state->strides[1]),
                  (int)(bit % state->strides[1] / state->strides[2])};
}

// Returns the bounds of the grid in bricks.
static inline karst_box get_brick_positions(const voxelizer *state) {
    return (karst_box){{},
                       {(state->size[0] - 1) / BRICK_SIZE, (state->size[1] - 1) / BRICK_SIZE,
                        (state->size[2] - 1) / BRICK_SIZE}};
}

// Returns the first cell of `ray`.
static inline int3 get_ray_origin(const voxelizer *state, int axis, uint32_t ray) {
    const uint32_t width = (uint32_t)state->size[get_width_axis(axis)];
    int cell[3] = {};
    cell[get_width_axis(axis)] = (int)(ray % width);
    cell[get_height_axis(axis)] = (int)(ray / width);
    return (int3){cell[0], cell[1], cell[2]};
}

// Returns the first cell whose centre is beyond the fixed-point `coordinate`.
static inline int get_next_centre(int32_t coordinate) {
    return (coordinate + SUBCELL_UNIT / 2) >> SUBCELL_BITS;
}

static inline uint16_t add_to_colour_bin(voxelizer *state, karst_colour colour) {
    const int index = (colour.red >> 3) << 10 | (colour.green >> 3) << 5 | colour.blue >> 3;
    colour_bin *bin = &state->colour_bins[index];
    bin->sums[0] += colour.red;
    bin->sums[1] += colour.green;
    bin->sums[2] += colour.blue;
    bin->count++;
    return (uint16_t)index;
}

static inline bool check_sample_count(const voxelizer *state, size_t count) {
    return count <= MAX_SURFACE_SAMPLES ||
           fail(state->error, KARST_ERROR_LIMIT,
                "its surface is over the limit of %d cells: use a smaller size",
                MAX_SURFACE_SAMPLES);
}

// Reports that a pass over the mesh has reached the triangle at `index`.
static inline bool report_triangle(const voxelizer *state, progress_range progress, size_t index) {
    return index % TRIANGLES_PER_REPORT ||
           progress_update(progress, index, BUFFER_COUNT(mesh_triangle, state->mesh->triangles),
                           state->error);
}

// The stages, in order. The first sets `rays`.
[[nodiscard]] bool cast_rays(voxelizer *state, progress_range progress);

// Sets in `solid` the cells whose centres the mesh encloses.
[[nodiscard]] bool find_solid_cells(voxelizer *state, progress_range progress);

// Sets `occupied` to `solid` plus the parts that enclose no centre. Sets `near_shell` and
// `wire_cells`.
[[nodiscard]] bool add_shell_cells(voxelizer *state, progress_range progress);

// Writes the signed distances to a clip's `density` channel, and sets `occupied` to the cells
// where they are negative.
[[nodiscard]] bool write_distances(voxelizer *state, sparse *density, progress_range progress);

// Writes to each occupied cell of `channel` the element of `values` for its colour bin.
[[nodiscard]] bool paint_cells(const voxelizer *state, const uint16_t *values, sparse *channel,
                               progress_range progress);
