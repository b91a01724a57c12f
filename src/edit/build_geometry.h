// The geometry of the building shapes: a pure function from a row to its spans.
#pragma once

#include "edit/build_roof.h"

typedef struct build_geometry {
    karst_build_shape shape;
    int3 from, to;
    karst_box box;    // between `from` and `to`
    karst_box bounds; // of the shape
    int thickness;
    bool hollow, has_floor;
    bool avoids_diagonals; // cells touch by their sides, so that fences and panes connect
    karst_axis axis;       // with its default applied
    roof_geometry roof;
} build_geometry;

// Validates the geometry of `desc`.
[[nodiscard]] bool geometry_prepare(build_geometry *geometry, const karst_build_desc *desc,
                                    karst_error *error);

// The row is empty outside the bounds.
build_row geometry_get_row(const build_geometry *geometry, int y, int z);

static inline bool geometry_is_roof(const build_geometry *geometry) {
    return geometry->shape == KARST_BUILD_GABLED_ROOF || geometry->shape == KARST_BUILD_HIPPED_ROOF;
}

static inline int get_axis_coordinate(int3 cell, karst_axis axis) {
    return axis == KARST_AXIS_X ? cell.x : axis == KARST_AXIS_Y ? cell.y : cell.z;
}

// Fails unless `value` is from 0 to `max`. The message calls it `name`.
[[nodiscard]] bool validate_build_field(const char *name, int value, int max, karst_error *error);
