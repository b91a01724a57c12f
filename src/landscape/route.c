#include "landscape/route.h"

#include "base/result.h"
#include "base/vector.h"
#include "landscape/noise.h"

// Distances in cells.
static const double MIN_SPAN_GAP = 3, ABUTMENT_GAP = 0.7, BAY_LENGTH = 12;
static const double RAMP_LENGTH = 14, MAX_RIVER_DROP = 4;
enum { APRON_LENGTH = 5, MIN_ROAD_STATIONS = 6, SMOOTHING_RADIUS = 3 };

// ---- The spline ----

static double get_run(karst_point offset) {
    return sqrt(offset.x * offset.x + offset.z * offset.z);
}

// Returns the chord from point `index` to the next, scaled to a horizontal length of 1.
static karst_point get_unit_chord(const karst_path_desc *path, size_t index) {
    const karst_point chord = point_subtract(path->points[index + 1], path->points[index]);
    return point_scale(chord, 1 / fmax(get_run(chord), 1e-9));
}

// The gradient is the harmonic mean of the adjacent ones, so the height never overshoots a point.
static karst_point get_tangent(const karst_path_desc *path, size_t index) {
    const karst_point before = get_unit_chord(path, index ? index - 1 : 0);
    const karst_point after =
        get_unit_chord(path, index + 1 < path->point_count ? index : index - 1);
    karst_point tangent = point_add(before, after);
    tangent = point_scale(tangent, 1 / fmax(get_run(tangent), 0.5));
    tangent.y = before.y * after.y > 0 ? 2 * before.y * after.y / (before.y + after.y) : 0;
    return tangent;
}

// Returns the tangent's length in a chord of length `run`, next to the chord that starts at point
// `adjacent`, if there is one. A short adjacent chord shortens it, or a long stretch would bulge.
static double get_tangent_length(const karst_path_desc *path, size_t adjacent, double run) {
    if (adjacent >= path->point_count - 1)
        return run;
    const double other =
        get_run(point_subtract(path->points[adjacent + 1], path->points[adjacent]));
    return sqrt(run * fmin(run, other));
}

karst_point karst_path_evaluate(const karst_path_desc *path, double position) {
    if (path->point_count < 2)
        return path->points[0];
    position = fmin(fmax(position, 0), (double)path->point_count - 1);
    const size_t index = (size_t)fmin(position, (double)path->point_count - 2);
    const double done = position - (double)index, left = 1 - done;
    const karst_point chord = point_subtract(path->points[index + 1], path->points[index]);
    const double run = get_run(chord);
    const karst_point bend = point_subtract(
        point_scale(get_tangent(path, index), left * get_tangent_length(path, index - 1, run)),
        point_scale(get_tangent(path, index + 1), done * get_tangent_length(path, index + 1, run)));
    return point_add(path->points[index],
                     point_add(point_scale(chord, done * done * (3 - 2 * done)),
                               point_scale(bend, done * left)));
}

static bool validate_points(const karst_path_desc *path, karst_error *error) {
    double length = 0;
    for (size_t index = 0; index < path->point_count; index++) {
        const karst_point point = path->points[index];
        if (!validate_point(point, "path point", error) ||
            !validate_cell(point_to_cell(point), error))
            return false;
        const double run = index ? get_run(point_subtract(point, path->points[index - 1])) : 0;
        if (index && run < 1)
            return fail(error, KARST_ERROR_ARGUMENT,
                        "path points %zu and %zu must be at least 1 cell apart horizontally", index,
                        index + 1);
        length += run;
    }
    return length <= KARST_MAX_PATH_LENGTH ||
           fail(error, KARST_ERROR_LIMIT, "a path is at most %d cells long, not %.0f",
                KARST_MAX_PATH_LENGTH, length);
}

bool validate_path(const karst_path_desc *path, karst_error *error) {
    if ((unsigned)path->kind > KARST_PATH_RIVER)
        return fail(error, KARST_ERROR_ARGUMENT, "%d is not a kind of path", path->kind);
    if (path->point_count < 2 || path->point_count > KARST_MAX_PATH_POINTS)
        return fail(error, KARST_ERROR_ARGUMENT, "a path has 2 to %d points, not %zu",
                    KARST_MAX_PATH_POINTS, path->point_count);
    if (path->width != 0 &&
        !(path->width >= KARST_MIN_PATH_WIDTH && path->width <= KARST_MAX_PATH_WIDTH))
        return fail(error, KARST_ERROR_ARGUMENT, "path width %g must be from %d to %d", path->width,
                    KARST_MIN_PATH_WIDTH, KARST_MAX_PATH_WIDTH);
    const double min_height = path->kind == KARST_PATH_TUNNEL ? 3 : 0;
    if (path->height != 0 && !(path->height >= min_height && path->height <= KARST_MAX_PATH_HEIGHT))
        return fail(error, KARST_ERROR_ARGUMENT, "path height %g must be from %g to %d",
                    path->height, min_height, KARST_MAX_PATH_HEIGHT);
    return validate_points(path, error);
}

// ---- Stations ----

static terrain_surface find_surface(survey *survey, karst_point position) {
    position.y += 0.5;
    return survey_find_near_surface(survey, point_to_cell(position), MAX_SURFACE_DISTANCE);
}

static void append_station(route *route, karst_point position) {
    BUFFER_APPEND(route_station, &route->storage, (route_station){.position = position});
}

// A deck of blocks is level with whole cells, so it needs road beyond its ends to meet the terrain.
// `outwards` is 1 at the last point and -1 at the first.
static void append_apron(route *route, const karst_path_desc *path, survey *survey, int outwards) {
    const size_t index = outwards > 0 ? path->point_count - 1 : 0;
    const karst_point end = path->points[index];
    karst_point tip =
        point_add(end, point_scale(get_tangent(path, index), outwards * APRON_LENGTH));
    tip.y = end.y;
    const terrain_surface surface = find_surface(survey, tip);
    if (!surface.is_found || surface.is_wet || surface.height < end.y - 2)
        return;
    tip.y = fmin(surface.height, end.y + 1.5);
    for (int step = 1; step <= APRON_LENGTH; step++) {
        const double fraction = outwards > 0 ? step : APRON_LENGTH + 1 - step;
        append_station(
            route, point_add(end, point_scale(point_subtract(tip, end), fraction / APRON_LENGTH)));
    }
}

static void sample_spline(route *route, const karst_path_desc *path) {
    for (size_t index = 0; index + 1 < path->point_count; index++) {
        const int count =
            (int)ceil(get_run(point_subtract(path->points[index + 1], path->points[index])));
        for (int step = 0; step < count; step++)
            append_station(route, karst_path_evaluate(path, (double)index + (double)step / count));
    }
    append_station(route, path->points[path->point_count - 1]);
}

static void reverse_stations(route *route) {
    for (size_t index = 0; index < route->count / 2; index++) {
        const route_station first = route->stations[index];
        route->stations[index] = route->stations[route->count - 1 - index];
        route->stations[route->count - 1 - index] = first;
    }
}

// Returns the lowest height of the terrain across the route at station `index`.
static double find_lowest_bank(const route *route, size_t index, double width, survey *survey) {
    const karst_point position = route->stations[index].position;
    const karst_point along =
        point_subtract(route->stations[index + (index + 1 < route->count)].position,
                       route->stations[index - (index > 0)].position);
    const karst_point across =
        point_scale((karst_point){along.z, 0, -along.x}, width / 2 / fmax(get_run(along), 1e-9));
    double lowest = position.y;
    for (int side = -1; side <= 1; side++) {
        const terrain_surface surface =
            find_surface(survey, point_add(position, point_scale(across, side)));
        lowest = surface.is_found ? fmin(lowest, surface.height) : lowest;
    }
    return lowest;
}

static bool survey_stations(route *route, const karst_path_desc *path, survey *survey) {
    for (size_t index = 0; index < route->count; index++) {
        route_station *station = &route->stations[index];
        if (index)
            station->distance = station[-1].distance +
                                get_run(point_subtract(station->position, station[-1].position));
        const terrain_surface surface = find_surface(survey, station->position);
        station->gap = surface.is_found ? station->position.y - surface.height : INFINITY;
        if (path->kind == KARST_PATH_RIVER)
            station->gap =
                station->position.y - find_lowest_bank(route, index, path->width, survey);
        else if (path->kind == KARST_PATH_BRIDGE)
            station->is_span = station->gap > MIN_SPAN_GAP || surface.is_wet;
        else
            station->is_span = path->kind == KARST_PATH_ROAD && !surface.is_found;
        if (index % CHUNK_SIZE == CHUNK_MASK && !survey_report_progress(survey, 0))
            return false;
    }
    return !survey->reader.missing;
}

// ---- Rivers ----

// The banks' level stays below the terrain, and falls at every station.
static void fit_river(route *route) {
    route_station *stations = route->stations;
    const double length = stations[route->count - 1].distance;
    const double min_gradient = fmin(1.0 / DENSITY_PER_CELL, MAX_RIVER_DROP / length);
    // Until the last loop, `gap` holds the unsmoothed level.
    for (size_t index = 0; index < route->count; index++) {
        route_station *station = &stations[index];
        station->gap = station->position.y - station->gap;
        if (index)
            station->gap =
                fmin(station->gap,
                     station[-1].gap - min_gradient * (station->distance - station[-1].distance));
    }
    const int last = (int)route->count - 1;
    for (int index = 0; index <= last; index++) {
        double sum = 0;
        for (int offset = -SMOOTHING_RADIUS; offset <= SMOOTHING_RADIUS; offset++)
            sum += stations[clamp_int(index + offset, 0, last)].gap;
        stations[index].position.y = fmin(stations[index].gap, sum / (2 * SMOOTHING_RADIUS + 1));
    }
    for (int index = 0; index <= last; index++)
        stations[index].gap = 0;
}

// ---- Bridges ----

// Extends each span to the banks, and joins spans that have little road between them.
static void extend_spans(route *route) {
    route_station *stations = route->stations;
    for (size_t index = 1; index < route->count; index++)
        stations[index].is_span |=
            stations[index - 1].is_span && stations[index].gap > ABUTMENT_GAP;
    for (size_t index = route->count - 1; index-- > 0;)
        stations[index].is_span |=
            stations[index + 1].is_span && stations[index].gap > ABUTMENT_GAP;
    size_t previous = SIZE_MAX;
    for (size_t index = 0; index < route->count; index++) {
        if (!stations[index].is_span)
            continue;
        if (previous != SIZE_MAX && index - previous <= MIN_ROAD_STATIONS)
            for (size_t between = previous + 1; between < index; between++)
                stations[between].is_span = true;
        previous = index;
    }
}

// Adds `offset` to the road beyond the span's end at station `end`, fading it out over a ramp.
static void blend_ramp(route *route, size_t end, int outwards, double offset) {
    route_station *stations = route->stations;
    size_t tip = end;
    for (size_t next = tip + (size_t)outwards;
         next < route->count && !stations[next].is_span &&
         fabs(stations[tip].distance - stations[end].distance) < RAMP_LENGTH;
         next += (size_t)outwards)
        tip = next;
    const size_t landing = end + (size_t)outwards; // it is level with the deck
    for (size_t index = end; index != tip;) {
        index += (size_t)outwards;
        double *y = &stations[index].position.y;
        *y = index == landing ? stations[end].position.y
                              : *y + offset * apply_smoothstep(stations[tip].distance,
                                                               stations[landing].distance,
                                                               stations[index].distance);
    }
}

// Moves the ends of a deck of blocks to whole cells, and levels it if the road beyond them can take
// up the difference.
static void snap_span(route *route, size_t first, size_t last) {
    route_station *stations = route->stations;
    const double start = stations[first].position.y, end = stations[last].position.y;
    double low = start, high = start;
    for (size_t index = first; index <= last; index++) {
        low = fmin(low, stations[index].position.y);
        high = fmax(high, stations[index].position.y);
    }
    const bool has_ramps =
        first >= (size_t)RAMP_LENGTH && last + (size_t)RAMP_LENGTH < route->count;
    const bool is_level = high - low <= (has_ramps ? 5 : 3);
    const double level = floor((low + high) / 2 + 0.5);
    const double start_offset = (is_level ? level : floor(start + 0.5)) - start;
    const double end_offset = (is_level ? level : floor(end + 0.5)) - end;
    for (size_t index = first; index <= last; index++) {
        const double offset = mix_reals(start_offset, end_offset,
                                        (double)(index - first) / fmax((double)(last - first), 1));
        stations[index].position.y = is_level ? level : stations[index].position.y + offset;
    }
    blend_ramp(route, first, -1, start_offset);
    blend_ramp(route, last, 1, end_offset);
}

static void space_piers(route *route, size_t first, size_t last, bool has_piers) {
    route_station *stations = route->stations;
    const double length = fmax(stations[last].distance - stations[first].distance, 1);
    // An odd bay_count keeps piers out of the middle of the span, where a stream usually runs.
    const double bay_count = has_piers ? 2 * floor(length / BAY_LENGTH / 2) + 1 : 1;
    const double bay = length / bay_count;
    for (size_t index = first; index <= last; index++) {
        const double along = stations[index].distance - stations[first].distance;
        const double support = floor(along / bay + 0.5);
        // An end that meets no road stands on a pier.
        const bool is_abutment =
            (support == 0 && first > 0) || (support == bay_count && last + 1 < route->count);
        stations[index].support_distance = fabs(along - support * bay);
        stations[index].half_bay = bay / 2;
        stations[index].is_near_pier = has_piers && !is_abutment;
    }
}

// `first` and `last` are the stations of the spline's ends.
static void fit_spans(route *route, const karst_path_desc *path, size_t first, size_t last) {
    route_station *stations = route->stations;
    extend_spans(route);
    bool has_span = false;
    for (size_t index = 0; index < route->count; index++) {
        stations[index].is_span &= index >= first && index <= last;
        has_span |= stations[index].is_span;
    }
    // A bridge that crosses no deep gap is all deck.
    for (size_t index = first; !has_span && path->kind == KARST_PATH_BRIDGE && index <= last;
         index++)
        stations[index].is_span = true;
    for (size_t start = 0, end = 0; start < route->count; start = ++end) {
        if (!stations[start].is_span)
            continue;
        while (end + 1 < route->count && stations[end + 1].is_span)
            end++;
        if (path->block)
            snap_span(route, start, end);
        space_piers(route, start, end, !path->omit_piers);
    }
}

bool route_build(route *route, const karst_path_desc *path, survey *survey, karst_error *error) {
    if (path->block)
        append_apron(route, path, survey, -1);
    const size_t first = BUFFER_COUNT(route_station, route->storage);
    sample_spline(route, path);
    const size_t last = BUFFER_COUNT(route_station, route->storage) - 1;
    if (path->block)
        append_apron(route, path, survey, 1);
    if (route->storage.failed)
        return fail_memory(error);
    route->stations = BUFFER_ITEMS(route_station, route->storage);
    route->count = BUFFER_COUNT(route_station, route->storage);
    if (path->kind == KARST_PATH_RIVER && path->points[0].y < path->points[path->point_count - 1].y)
        reverse_stations(route);
    if (!survey_stations(route, path, survey))
        return false;
    if (path->kind == KARST_PATH_RIVER)
        fit_river(route);
    else
        fit_spans(route, path, first, last);
    return true;
}
