// Diagonal motion and depenetration, both built from sweeps.
#include "physics/collider.h"

enum { DEFLECTIONS = 3, LIFTS_PER_CELL = MODEL_UNIT / MODEL_SIXTEENTH };

// Moves `box` by as much of `remaining` as possible, and subtracts that. Sweeps each axis twice,
// because motion on one axis may unblock another.
static contact sweep_axes(collider *box, vector *remaining, slide_result *result) {
    static const int order[] = {AXIS_X, AXIS_Z, AXIS_Y};
    contact last = {0};
#pragma GCC unroll 6
    for (int pass = 0; pass < 2 * AXIS_COUNT; pass++) {
        int axis = order[pass % AXIS_COUNT];
        if (remaining->on[axis] == 0)
            continue;
        double start = box->feet.on[axis];
        contact hit = collider_sweep(box, axis, remaining->on[axis]);
        bool landed = axis == AXIS_Y && contact_is_walkable(hit);
        bool is_perpendicular = fabs(hit.normal.on[axis]) == 1;
        if (pass < AXIS_COUNT && hit.touched) {
            remaining->on[axis] -= box->feet.on[axis] - start;
            continue;
        }
        result->stopped[axis] |= hit.touched;
        result->landed |= landed;
        if (hit.touched && !landed && !is_perpendicular) {
            remaining->on[axis] -= box->feet.on[axis] - start;
            last = hit;
        } else {
            remaining->on[axis] = 0;
        }
    }
    return last;
}

// After an oblique contact, projects `remaining` onto the contact plane.
static void slide_substep(collider *box, vector remaining, bool is_horizontal,
                          slide_result *result) {
    for (int deflection = 0; deflection < DEFLECTIONS; deflection++) {
        contact hit = sweep_axes(box, &remaining, result);
        if (!hit.touched)
            return;
        if (is_horizontal)
            hit.normal.on[AXIS_Y] = 0;
        double into = vector_dot(remaining, hit.normal) / vector_dot(hit.normal, hit.normal);
        remaining = vector_add_scaled(remaining, hit.normal, -into);
    }
}

slide_result collider_slide_horizontally(collider *box, vector displacement) {
    slide_result result = {0};
    slide_substep(box, displacement, true, &result);
    return result;
}

slide_result collider_slide(collider *box, vector displacement, bool is_whole_call) {
    slide_result result = {0};
    vector start = box->feet;
    int count = (int)ceil(vector_length(displacement) / COLLIDER_MAX_STEP);
    for (int index = 0; index < count; index++) {
        vector before = box->feet, substep = vector_scale(displacement, 1.0 / count);
        result.landed = false;
        slide_substep(box, substep, false, &result);
        if (box->cache->reader.missing) {
            box->feet = before;
            return result;
        }
        // A crevice between two steep slopes supports a body as a floor does.
        double drop = before.on[AXIS_Y] - box->feet.on[AXIS_Y];
        result.landed |= substep.on[AXIS_Y] < 0 && drop < -substep.on[AXIS_Y] / 16;
        if (vector_length(vector_add_scaled(box->feet, before, -1)) == 0)
            return result;
        if (is_whole_call)
            box->cache->reader.fraction = (double)index / count;
        if (count > 1)
            reader_release_chunks(&box->cache->reader);
    }
    // Removes the substeps' rounding error on each unobstructed axis.
    for (int axis = 0; axis < AXIS_COUNT; axis++)
        if (fabs(box->feet.on[axis] - start.on[axis] - displacement.on[axis]) < 1e-9 &&
            !result.stopped[axis])
            box->feet.on[axis] = start.on[axis] + displacement.on[axis];
    return result;
}

// Tries each height at which a block's shape can end, so that no gap between blocks is missed.
static bool resolve_by_lifting(collider *box, double max_lift) {
    collider lifted = *box;
    double *height = &lifted.feet.on[AXIS_Y], limit = *height + max_lift;
    *height = floor(*height * LIFTS_PER_CELL) / LIFTS_PER_CELL;
    do {
        *height += 1.0 / LIFTS_PER_CELL;
        reader_release_chunks(&box->cache->reader);
        if (*height > limit)
            return false;
    } while (!collider_fits(&lifted) && !box->cache->reader.missing);
    collider_sweep(&lifted, AXIS_Y, -1.0 / LIFTS_PER_CELL);
    *box = lifted;
    return true;
}

static bool resolve_by_nudging(collider *box) {
    for (int sixteenths = 1; sixteenths <= 4; sixteenths++)
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
            collider nudged = *box;
            double distance = (face % 2 ? sixteenths : -sixteenths) / 16.0;
            nudged.feet.on[face / 2] += distance;
            if (collider_fits(&nudged)) {
                collider_sweep(&nudged, (int)face / 2, -distance);
                *box = nudged;
                return true;
            }
        }
    return false;
}

// Tries a small sideways move before a large lift, for a body that a closing door overlaps.
void collider_depenetrate(collider *box) {
    double world_floor = KARST_MIN_Y - box->cache->reader.origin.y;
    box->feet.on[AXIS_Y] = select_max(box->feet.on[AXIS_Y], world_floor);
    if (!collider_fits(box) && !resolve_by_lifting(box, 0.5) && !resolve_by_nudging(box))
        resolve_by_lifting(box, INFINITY);
}
