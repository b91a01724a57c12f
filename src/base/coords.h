// Cells, chunks and boxes. A chunk's coordinates are those of its cells divided by 32.
#pragma once

#include "karst.h"

#include <math.h>

enum {
    CHUNK_SHIFT = 5,
    CHUNK_SIZE = KARST_CHUNK_SIZE,
    CHUNK_MASK = CHUNK_SIZE - 1,
    CHUNK_ROWS = CHUNK_SIZE * CHUNK_SIZE,
    CHUNK_CELLS = CHUNK_ROWS * CHUNK_SIZE,
    MIN_CHUNK_Y = KARST_MIN_Y / CHUNK_SIZE, // in chunks
    MAX_CHUNK_Y = KARST_MAX_Y / CHUNK_SIZE,
    CHUNKS_PER_COLUMN = MAX_CHUNK_Y - MIN_CHUNK_Y + 1,
};

typedef karst_cell int3;

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }
static inline int clamp_int(int value, int low, int high) {
    return min_int(max_int(value, low), high);
}

static inline int3 int3_add(int3 a, int3 b) { return (int3){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline int3 int3_subtract(int3 a, int3 b) { return (int3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline bool int3_equal(int3 a, int3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline int3 int3_min(int3 a, int3 b) {
    return (int3){min_int(a.x, b.x), min_int(a.y, b.y), min_int(a.z, b.z)};
}
static inline int3 int3_max(int3 a, int3 b) {
    return (int3){max_int(a.x, b.x), max_int(a.y, b.y), max_int(a.z, b.z)};
}

// Returns the unit vector that points out of `face`.
static inline int3 get_face_normal(karst_face face) {
    int step = face % 2 ? 1 : -1;
    return (int3){face / 2 == 0 ? step : 0, face / 2 == 1 ? step : 0, face / 2 == 2 ? step : 0};
}

// The axes of a face that is perpendicular to `axis`, as in karst_quad.
static inline int get_width_axis(int axis) { return axis == 0 ? 2 : 0; }
static inline int get_height_axis(int axis) { return axis == 1 ? 2 : 1; }

// Whether a tile's u, or its v, decreases along that axis of `face`.
static inline bool is_u_reversed(karst_face face) {
    return face == KARST_FACE_EAST || face == KARST_FACE_NORTH;
}
static inline bool is_v_reversed(karst_face face) { return face != KARST_FACE_TOP; }

// Returns corner `index` (modulo 4) of a cube's `face`, in anticlockwise order seen from outside.
// Bit `axis` of the result is the corner's coordinate on that axis.
static inline int get_face_corner(karst_face face, int index) {
    int axis = (int)face / 2, side = (int)face % 2;
    int step = (side ? index : -index) & 3;
    return side << axis | (step == 1 || step == 2) << (axis + 1) % 3 |
           (step >= 2) << (axis + 2) % 3;
}

static inline int3 point_to_cell(karst_point point) {
    return (int3){(int)floor(point.x), (int)floor(point.y), (int)floor(point.z)};
}

// An arithmetic shift rounds down, so cell -1 is in chunk -1.
static inline int3 cell_to_chunk(int3 cell) {
    return (int3){cell.x >> CHUNK_SHIFT, cell.y >> CHUNK_SHIFT, cell.z >> CHUNK_SHIFT};
}
static inline int3 get_chunk_origin(int3 chunk) {
    return (int3){chunk.x * CHUNK_SIZE, chunk.y * CHUNK_SIZE, chunk.z * CHUNK_SIZE};
}

// A channel is stored in rows along x, ordered by z and then by y. Both functions accept world or
// chunk-local coordinates.
static inline int get_row_index(int y, int z) {
    return (y & CHUNK_MASK) * CHUNK_SIZE + (z & CHUNK_MASK);
}
static inline int get_cell_index(int3 cell) {
    return get_row_index(cell.y, cell.z) * CHUNK_SIZE + (cell.x & CHUNK_MASK);
}

// Sorts the corners of `box`. The other functions treat a box with low > high on any axis as empty.
static inline karst_box box_normalize(karst_box box) {
    return (karst_box){int3_min(box.low, box.high), int3_max(box.low, box.high)};
}
static inline bool box_is_empty(karst_box box) {
    return box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z;
}
static inline bool box_contains(karst_box box, int3 cell) {
    return int3_equal(int3_min(int3_max(cell, box.low), box.high), cell);
}
static inline karst_box box_intersect(karst_box a, karst_box b) {
    return (karst_box){int3_max(a.low, b.low), int3_min(a.high, b.high)};
}
static inline karst_box box_union(karst_box a, karst_box b) {
    return (karst_box){int3_min(a.low, b.low), int3_max(a.high, b.high)};
}
static inline karst_box box_expand(karst_box box, int margin) {
    int3 offset = {margin, margin, margin};
    return (karst_box){int3_subtract(box.low, offset), int3_add(box.high, offset)};
}
static inline karst_box box_to_chunks(karst_box cells) {
    return (karst_box){cell_to_chunk(cells.low), cell_to_chunk(cells.high)};
}
static inline karst_box get_chunk_bounds(int3 chunk) {
    int3 origin = get_chunk_origin(chunk);
    return (karst_box){origin, int3_add(origin, (int3){CHUNK_MASK, CHUNK_MASK, CHUNK_MASK})};
}
static inline int3 box_get_extent(karst_box box) {
    return int3_add(int3_subtract(box.high, box.low), (int3){1, 1, 1});
}
static inline double box_get_volume(karst_box box) {
    return ((double)box.high.x - box.low.x + 1) * ((double)box.high.y - box.low.y + 1) *
           ((double)box.high.z - box.low.z + 1);
}
static inline karst_box get_world_bounds(void) {
    return (karst_box){{-KARST_MAX_XZ, KARST_MIN_Y, -KARST_MAX_XZ},
                       {KARST_MAX_XZ, KARST_MAX_Y, KARST_MAX_XZ}};
}

// Increments y first, so that a box of chunks is iterated column by column.
static inline int3 box_get_next_cell(karst_box box, int3 at) {
    if (at.y < box.high.y)
        return (int3){at.x, at.y + 1, at.z};
    if (at.x < box.high.x)
        return (int3){at.x + 1, box.low.y, at.z};
    return (int3){box.low.x, box.low.y, at.z + 1};
}
#define FOR_BOX(at, box)                                                                           \
    for (int3 at = (box).low; at.z <= (box).high.z; at = box_get_next_cell(box, at))

// Returns a mask of bits `low` to `high` inclusive, each taken modulo CHUNK_SIZE.
static inline uint32_t make_row_mask(int low, int high) {
    return (UINT32_MAX >> (CHUNK_MASK - (high & CHUNK_MASK))) & (UINT32_MAX << (low & CHUNK_MASK));
}

// Each fails with KARST_ERROR_ARGUMENT if its argument is outside the world. A point has the same
// range in y as in x and z. validate_box also normalizes `box`. `subject` starts the message.
[[nodiscard]] bool validate_cell(int3 cell, karst_error *error);
[[nodiscard]] bool validate_box(karst_box *box, karst_error *error);
[[nodiscard]] bool validate_point(karst_point point, const char *subject, karst_error *error);

// Fails with KARST_ERROR_LIMIT if `cells` intersects more than `limit` chunks.
[[nodiscard]] bool validate_chunk_count(karst_box cells, int limit, const char *subject,
                                        karst_error *error);

[[nodiscard]] bool validate_mirror(karst_mirror mirror, karst_error *error);

// Orders chunks by z, then x, then y.
static inline int chunk_compare(int3 a, int3 b) {
    return a.z != b.z ? a.z - b.z : a.x != b.x ? a.x - b.x : a.y - b.y;
}
