// Ray casts and body motion against cells, as specified in karst.h. They fail only on an invalid
// argument: at a chunk that `source` lacks, a ray ends and a body stops.
#pragma once

#include "grid/source.h"

[[nodiscard]] bool physics_raycast(const cell_source *source, const karst_ray *ray, karst_hit *hit,
                                   karst_error *error);
size_t physics_get_selection(const cell_source *source, int3 cell, karst_bounds *boxes,
                             size_t capacity);
[[nodiscard]] bool physics_move(const cell_source *source, karst_body *body,
                                karst_point displacement, karst_error *error);
[[nodiscard]] bool physics_walk(const cell_source *source, karst_body *body,
                                const karst_controls *controls, double seconds, karst_error *error);
bool physics_overlaps_block(const karst_body *body, int3 cell, const block_variant *kind);

// Lowers a body from `from` by at most `depth`, and sets `feet` to where it rests. Returns false if
// it does not fit at `from`, hits nothing, or lands on an unwalkable slope.
[[nodiscard]] bool physics_find_ground_position(const cell_source *source, karst_point from,
                                                double depth, karst_point *feet);
