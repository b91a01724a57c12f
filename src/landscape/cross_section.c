#include "landscape/cross_section.h"

#include "landscape/noise.h"

cross_section measure_cross_section(const route *route, const uint32_t *segments, size_t count,
                                    double half_width, int3 cell) {
    cross_section section = {.lowest = -INFINITY, .highest = INFINITY};
    const double range = half_width + BANK_WIDTH;
    double nearest_squared = range * range;
    for (size_t index = 0; index < count; index++) {
        const route_station *start = &route->stations[segments[index]], *end = start + 1;
        const double east = cell.x + 0.5 - start->position.x;
        const double south = cell.z + 0.5 - start->position.z;
        const double length = end->distance - start->distance;
        if (east * east + south * south > (range + length) * (range + length) || length == 0)
            continue;
        const double inverse = 1 / length;
        const double along_x = (end->position.x - start->position.x) * inverse;
        const double along_z = (end->position.z - start->position.z) * inverse;
        const double along = east * along_x + south * along_z;
        const double lateral = fabs(east * along_z - south * along_x);
        const double fraction = clamp_real(along * inverse, 0, 1);
        const double overshoot = fabs(along - clamp_real(along, 0, length));
        const double height = mix_reals(start->position.y, end->position.y, fraction);
        const route_station *station = fraction < 0.5 ? start : end;

        const double beside = lateral > half_width ? lateral - half_width : 0;
        const double rise = get_bank_rise(sqrt(beside * beside + overshoot * overshoot));
        if (height + rise < section.highest)
            section.highest = height + rise;
        if (!(start->is_span && end->is_span) && height - rise > section.lowest)
            section.lowest = height - rise;

        const double squared = lateral * lateral + overshoot * overshoot;
        if (squared >= nearest_squared)
            continue;
        nearest_squared = squared;
        const bool is_beyond_end = (segments[index] == 0 && along < 0) ||
                                   (segments[index] + 2 == route->count && along > length);
        section.station = station;
        section.distance = sqrt(squared);
        section.height = height;
        section.overshoot = is_beyond_end ? overshoot : 0;
        section.lateral = is_beyond_end ? lateral : section.distance;
        section.support_distance =
            mix_reals(start->support_distance, end->support_distance, fraction);
    }
    return section;
}
