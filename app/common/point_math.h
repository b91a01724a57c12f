// Vector arithmetic in doubles, which stays precise far from the origin.
#pragma once

#include "common/cells.h"

#include <math.h>

static inline double clamp_double(double value, double low, double high) {
    return fmin(fmax(value, low), high);
}

// Returns `from` + `direction` * `scale`.
static inline karst_point point_add_scaled(karst_point from, karst_point direction, double scale) {
    return (karst_point){from.x + direction.x * scale, from.y + direction.y * scale,
                         from.z + direction.z * scale};
}

static inline karst_point point_subtract(karst_point a, karst_point b) {
    return point_add_scaled(a, b, -1);
}

static inline karst_point point_lerp(karst_point from, karst_point to, double fraction) {
    return point_add_scaled(from, point_subtract(to, from), fraction);
}

static inline double point_get_length(karst_point point) {
    return hypot(hypot(point.x, point.y), point.z);
}

static inline double point_get_distance(karst_point a, karst_point b) {
    return point_get_length(point_subtract(a, b));
}

static inline double point_dot_product(karst_point a, karst_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// The segment runs from `start` to `start` + `extent`.
static inline double point_get_segment_distance(karst_point point, karst_point start,
                                                karst_point extent) {
    double fraction = point_dot_product(point_subtract(point, start), extent) /
                      fmax(point_dot_product(extent, extent), 1e-9);
    return point_get_distance(point, point_add_scaled(start, extent, clamp_double(fraction, 0, 1)));
}

static inline karst_point point_normalize(karst_point point) {
    return point_add_scaled((karst_point){0}, point, 1 / point_get_length(point));
}

static inline karst_point cell_get_centre(karst_cell cell) {
    return (karst_point){cell.x + 0.5, cell.y + 0.5, cell.z + 0.5};
}

static inline karst_cell cell_offset(karst_cell cell, karst_face face, int32_t distance) {
    int32_t step[3] = {0};
    step[face / 2] = face % 2 ? distance : -distance;
    return (karst_cell){cell.x + step[0], cell.y + step[1], cell.z + step[2]};
}

// `yaw` is clockwise from north and `pitch` is above the horizon, both in radians.
static inline karst_point direction_from_angles(double yaw, double pitch) {
    return (karst_point){sin(yaw) * cos(pitch), sin(pitch), -cos(yaw) * cos(pitch)};
}

// Returns the face whose normal is closest to `direction`.
static inline karst_face face_from_direction(karst_point direction) {
    if (fabs(direction.y) > fmax(fabs(direction.x), fabs(direction.z)))
        return direction.y > 0 ? KARST_FACE_TOP : KARST_FACE_BOTTOM;
    if (fabs(direction.x) > fabs(direction.z))
        return direction.x > 0 ? KARST_FACE_EAST : KARST_FACE_WEST;
    return direction.z > 0 ? KARST_FACE_SOUTH : KARST_FACE_NORTH;
}
