// Exact tests of a box against the cells: whether it fits, and how far it can go along an axis.
#include "physics/collider.h"
#include "physics/ground.h"

// COLLIDER_TOLERANCE in density units, at the maximum gradient.
constexpr double DENSITY_TOLERANCE = 2.5e-4;

// A normal is a central difference over twice this distance, which smooths the creases of the
// field.
constexpr double NORMAL_SPACING = 1e-3;

static bool overlaps_on_axis(const bounds *a, const bounds *b, int axis) {
    return a->low.on[axis] < b->high.on[axis] - COLLIDER_TOLERANCE &&
           a->high.on[axis] > b->low.on[axis] + COLLIDER_TOLERANCE;
}

bool bounds_overlap(const bounds *a, const bounds *b) {
    return overlaps_on_axis(a, b, AXIS_Y) && overlaps_on_axis(a, b, AXIS_X) &&
           overlaps_on_axis(a, b, AXIS_Z);
}

// ---- Sampling the ground ----

// A coordinate on one axis, and its position in the cached densities.
typedef struct breakpoint {
    double coordinate;
    double fraction; // of the way from the cell centre below it to the next
    int offset;      // of that cell
} breakpoint;

static breakpoint make_breakpoint(double coordinate, int stride) {
    const int cell = find_centre_below(coordinate);
    return (breakpoint){coordinate, coordinate - (cell + 0.5), cell * stride};
}

// Along an axis the density is linear between the planes through cell centres. So its minimum in a
// box lies, on each axis, on such a plane or on a side of the box. This lists those coordinates.
typedef struct breakpoint_list {
    int count, stride;
    breakpoint items[MAX_CACHED_SIDE];
} breakpoint_list;

// Omits the coordinates at or above the ground's top.
static inline void list_breakpoints(breakpoint_list *list, const collision_cache *cache,
                                    const bounds *box, int axis) {
    const int stride = cache->strides[axis];
    const double low = box->low.on[axis], high = box->high.on[axis];
    const double end = axis == AXIS_Y ? select_min(high, cache->ground_top) : high;
    int count = 0;
    list->items[count++] = make_breakpoint(low, stride);
    for (int cell = find_centre_below(low) + 1; cell + 0.5 < end; cell++)
        list->items[count++] = (breakpoint){cell + 0.5, 0, cell * stride};
    if (high > low && (axis != AXIS_Y || high < cache->ground_top))
        list->items[count++] = make_breakpoint(high, stride);
    list->count = count;
    list->stride = stride;
}

// A line parallel to one axis, through a breakpoint of each of the other two.
typedef struct density_line {
    const int8_t *densities;
    int index; // of its lowest corner in the plane through the reader's origin
    int strides[2];
    double fractions[2];
} density_line;

static inline density_line make_line(const collision_cache *cache, const breakpoint_list lists[2],
                                     int first, int second) {
    const breakpoint *u = &lists[0].items[first], *v = &lists[1].items[second];
    return (density_line){cache->densities,
                          cache->origin_index + u->offset + v->offset,
                          {lists[0].stride, lists[1].stride},
                          {u->fraction, v->fraction}};
}

// Returns the density where `line` crosses the plane of cell centres at `offset`.
static inline double sample_line(const density_line *line, int offset) {
    const int8_t *near = line->densities + (line->index + offset), *far = near + line->strides[1];
    const int next = line->strides[0];
    return interpolate(near[0] + (near[next] - near[0]) * line->fractions[0],
                       far[0] + (far[next] - far[0]) * line->fractions[0], line->fractions[1]);
}

// ---- Overlap ----

static bool overlaps_ground(const collision_cache *cache, const bounds *box) {
    if (box->low.on[AXIS_Y] >= cache->ground_top)
        return false;
    breakpoint_list lists[2], heights;
    list_breakpoints(&lists[0], cache, box, AXIS_X);
    list_breakpoints(&lists[1], cache, box, AXIS_Z);
    list_breakpoints(&heights, cache, box, AXIS_Y);
    for (int second = 0; second < lists[1].count; second++)
        for (int first = 0; first < lists[0].count; first++) {
            const density_line line = make_line(cache, lists, first, second);
            for (const breakpoint *y = heights.items; y < heights.items + heights.count; y++) {
                double density = sample_line(&line, y->offset);
                if (y->fraction != 0)
                    density = interpolate(density, sample_line(&line, y->offset + heights.stride),
                                          y->fraction);
                if (density < -2 * DENSITY_TOLERANCE)
                    return true;
            }
        }
    return false;
}

static bool is_disjoint(void *box, const bounds *obstacle) {
    return !bounds_overlap(box, obstacle);
}

bool bounds_are_free(collision_cache *cache, bounds box) {
    collision_cache_cover(cache, &box);
    return collision_cache_visit_obstacles(cache, &box, is_disjoint, &box) &&
           !overlaps_ground(cache, &box);
}

static bool ends_outside_heights(void *context, const bounds *obstacle) {
    const bounds *box = context;
    const double top = obstacle->high.on[AXIS_Y];
    return top <= box->low.on[AXIS_Y] + COLLIDER_TOLERANCE ||
           top > box->high.on[AXIS_Y] + COLLIDER_TOLERANCE;
}

bool bounds_may_have_ledge(collision_cache *cache, bounds box) {
    collision_cache_cover(cache, &box);
    return cache->ground_top > box.low.on[AXIS_Y] ||
           !collision_cache_visit_obstacles(cache, &box, ends_outside_heights, &box);
}

// ---- Sweeps ----

// The box's leading face, moving from `start` to `end`. Each obstacle shortens `end`.
typedef struct sweep {
    collision_cache *cache;
    bounds side;
    int axis;
    double sign, start, end;
} sweep;

static bool is_before_end(const sweep *path, double plane) {
    return (path->end - plane) * path->sign > 0;
}

static void sweep_world_edge(sweep *path) {
    static const double edges[AXIS_COUNT][2] = {{-KARST_MAX_XZ, KARST_MAX_XZ + 1},
                                                {KARST_MIN_Y, KARST_MAX_XZ},
                                                {-KARST_MAX_XZ, KARST_MAX_XZ + 1}};
    const int3 origin = path->cache->reader.origin;
    const int offset = path->axis == AXIS_X ? origin.x : path->axis == AXIS_Y ? origin.y : origin.z;
    const double plane = edges[path->axis][path->sign > 0] - offset;
    if (is_before_end(path, plane))
        path->end = plane;
}

static bool sweep_obstacle(void *context, const bounds *obstacle) {
    sweep *path = context;
    const double plane = (path->sign > 0 ? &obstacle->low : &obstacle->high)->on[path->axis];
    if (is_before_end(path, plane) && (plane - path->start) * path->sign >= -COLLIDER_TOLERANCE &&
        overlaps_on_axis(&path->side, obstacle, get_height_axis(path->axis)) &&
        overlaps_on_axis(&path->side, obstacle, get_width_axis(path->axis)))
        path->end = plane;
    return true;
}

// Follows `line` along the sweep, and shortens `end` if it enters the ground. `cell` is the last
// whose centre is not ahead of `start`.
static inline bool enters_ground(sweep *path, const density_line *line, int cell) {
    const int step = path->sign > 0 ? 1 : -1, stride = path->cache->strides[path->axis];
    double behind = sample_line(line, cell * stride);
    for (double from = path->start; is_before_end(path, from); cell += step) {
        const double centre = cell + 0.5, ahead = sample_line(line, (cell + step) * stride);
        const double to = is_before_end(path, centre + step) ? centre + step : path->end;
        const double after = interpolate(behind, ahead, (to - centre) * path->sign);
        if (after < -DENSITY_TOLERANCE) {
            const double before = interpolate(behind, ahead, (from - centre) * path->sign);
            if (after < before) {
                path->end = from + (to - from) * select_max(before, 0) / (before - after);
                return true;
            }
        }
        behind = ahead;
        from = to;
    }
    return false;
}

// Returns the difference in density between the points NORMAL_SPACING after and before `at`.
static inline double measure_difference(collision_cache *cache, vector at, int axis) {
    const int3 cell = find_enclosing_cube(at);
    const int *strides = cache->strides;
    const vector fractions = get_offset_from_centre(cell, at);
    if (fractions.on[axis] < NORMAL_SPACING || fractions.on[axis] > 1 - NORMAL_SPACING)
        return ground_measure_difference(&cache->reader, at, axis, NORMAL_SPACING);
    const int u = get_width_axis(axis), v = get_height_axis(axis);
    const density_line line = {cache->densities,
                               cache->origin_index + cell.x + cell.y * strides[AXIS_Y] +
                                   cell.z * strides[AXIS_Z],
                               {strides[u], strides[v]},
                               {fractions.on[u], fractions.on[v]}};
    return (sample_line(&line, strides[axis]) - sample_line(&line, 0)) * (2 * NORMAL_SPACING);
}

// At a contact in the interior of a face or edge, the normal has no component along that feature.
static vector compute_contact_normal(const sweep *path, vector at) {
    vector normal = {};
#pragma GCC unroll 3
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const bool at_low = at.on[axis] == path->side.low.on[axis];
        const bool at_high = at.on[axis] == path->side.high.on[axis];
        if (axis != path->axis && !at_low && !at_high)
            continue;
        const double difference = measure_difference(path->cache, at, axis);
        if (axis == path->axis)
            normal.on[axis] = -path->sign * select_max(-path->sign * difference, 1e-9);
        else if (difference > 0 ? at_low : at_high)
            normal.on[axis] = difference;
    }
    return vector_scale(normal, 1 / vector_length(normal));
}

static contact sweep_ground(sweep *path) {
    const collision_cache *cache = path->cache;
    const int axis = path->axis, u = axis == AXIS_X ? AXIS_Y : AXIS_X,
              v = axis == AXIS_Z ? AXIS_Y : AXIS_Z;
    const double bottom =
        axis == AXIS_Y ? select_min(path->start, path->end) : path->side.low.on[AXIS_Y];
    if (bottom >= cache->ground_top)
        return (contact){};
    breakpoint_list lists[2];
    list_breakpoints(&lists[0], cache, &path->side, u);
    list_breakpoints(&lists[1], cache, &path->side, v);
    const int cell = find_centre_below(path->start) + (path->sign < 0);
    bool touched = false;
    vector touch = {};
    for (int second = 0; second < lists[1].count; second++)
        for (int first = 0; first < lists[0].count; first++) {
            const density_line line = make_line(cache, lists, first, second);
            if (!enters_ground(path, &line, cell))
                continue;
            touched = true;
            touch.on[u] = lists[0].items[first].coordinate;
            touch.on[v] = lists[1].items[second].coordinate;
        }
    touch.on[axis] = path->end;
    return touched ? (contact){true, compute_contact_normal(path, touch)} : (contact){};
}

static inline contact sweep_along_axis(collider *box, int axis, double distance) {
    bounds swept = collider_get_bounds(box);
    sweep path = {box->cache, swept, axis, .sign = copysign(1, distance)};
    path.start = distance > 0 ? swept.high.on[axis] : swept.low.on[axis];
    path.side.low.on[axis] = path.side.high.on[axis] = path.start;
    path.end = path.start + distance;
    sweep_world_edge(&path);
    if (distance > 0)
        swept.high.on[axis] = select_max(path.start, path.end);
    else
        swept.low.on[axis] = select_min(path.start, path.end);
    collision_cache_cover(box->cache, &swept);
    sweep copy = path; // its address escapes, which would keep `path` out of registers
    collision_cache_visit_obstacles(box->cache, &swept, sweep_obstacle, &copy);
    path.end = copy.end;
    contact hit = sweep_ground(&path);
    if (!hit.touched && path.end != path.start + distance) {
        hit.touched = true;
        hit.normal.on[axis] = -path.sign;
    }
    double *feet = &box->feet.on[axis];
    *feet = hit.touched ? path.end - (path.start - *feet) : *feet + distance;
    return hit;
}

// Inlining one copy for each axis keeps the vectors in registers.
[[gnu::flatten]] contact collider_sweep(collider *box, int axis, double distance) {
    if (distance == 0)
        return (contact){};
    return axis == AXIS_X   ? sweep_along_axis(box, AXIS_X, distance)
           : axis == AXIS_Y ? sweep_along_axis(box, AXIS_Y, distance)
                            : sweep_along_axis(box, AXIS_Z, distance);
}
