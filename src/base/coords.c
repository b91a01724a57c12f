#include "base/coords.h"

#include "base/result.h"

bool validate_cell(int3 cell, karst_error *error) {
    if (box_contains(get_world_bounds(), cell))
        return true;
    return fail(error, KARST_ERROR_ARGUMENT,
                "cell %d,%d,%d is outside the world: x and z run from %d to %d, y from %d to %d",
                cell.x, cell.y, cell.z, -KARST_MAX_XZ, KARST_MAX_XZ, KARST_MIN_Y, KARST_MAX_Y);
}

bool validate_box(karst_box *box, karst_error *error) {
    if (!validate_cell(box->low, error) || !validate_cell(box->high, error))
        return false;
    *box = box_normalize(*box);
    return true;
}

bool validate_point(karst_point point, const char *subject, karst_error *error) {
    const double limit = KARST_MAX_XZ + 1.0;
    if (fabs(point.x) <= limit && fabs(point.y) <= limit && fabs(point.z) <= limit)
        return true;
    return fail(error, KARST_ERROR_ARGUMENT,
                "%s %.12g,%.12g,%.12g is outside the world: coordinates run from %d to %d", subject,
                point.x, point.y, point.z, -KARST_MAX_XZ, KARST_MAX_XZ);
}

bool validate_chunk_count(karst_box cells, int limit, const char *subject, karst_error *error) {
    double count = box_get_volume(box_to_chunks(cells));
    return count <= limit ||
           fail(error, KARST_ERROR_LIMIT,
                "the box is too large: %s covers at most %d chunks of 32x32x32 cells, not %.0f",
                subject, limit, count);
}

bool validate_mirror(karst_mirror mirror, karst_error *error) {
    return (unsigned)mirror <= KARST_MIRROR_Z ||
           fail(error, KARST_ERROR_ARGUMENT, "%d is not a valid karst_mirror", mirror);
}
