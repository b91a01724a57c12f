#include "edit/build_pattern.h"

#include "base/result.h"

enum { FRACTION_BITS = 16 };

bool sampler_prepare(pattern_sampler *sampler, const karst_pattern *pattern,
                     const build_geometry *geometry, karst_error *error) {
    if (pattern->entry_count == 0 || pattern->entry_count > KARST_MAX_PATTERN_ENTRIES)
        return fail(error, KARST_ERROR_ARGUMENT, "a pattern has 1 to %d entries, not %zu",
                    KARST_MAX_PATTERN_ENTRIES, pattern->entry_count);
    const karst_axis axis = pattern->gradient;
    if (!validate_build_field("gradient", (int)axis, KARST_AXIS_Z, error))
        return false;
    const bool is_reversed =
        get_axis_coordinate(geometry->from, axis) > get_axis_coordinate(geometry->to, axis);
    *sampler = (pattern_sampler){
        .entry_count = (int)pattern->entry_count,
        .seed = pattern->seed,
        .gradient = axis,
        .is_reversed = is_reversed,
        .gradient_start =
            get_axis_coordinate(is_reversed ? geometry->bounds.high : geometry->bounds.low, axis),
        .gradient_length = get_axis_coordinate(box_get_extent(geometry->bounds), axis)};
    int64_t sum = 0;
    for (int index = 0; index < sampler->entry_count; index++) {
        const int weight = pattern->entries[index].weight;
        if (!validate_build_field("weight", weight, KARST_MAX_PATTERN_WEIGHT, error))
            return false;
        sum += max_int(weight, 1);
        sampler->weight_sums[index] = sum;
    }
    return true;
}

// Returns a uniform fraction with FRACTION_BITS bits.
static int64_t hash_cell(int3 cell, uint32_t seed) {
    uint64_t hash = (uint32_t)cell.x | (uint64_t)(uint32_t)cell.z << 32;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9U + ((uint32_t)cell.y | (uint64_t)seed << 32);
    hash = (hash ^ hash >> 31) * 0x94d049bb133111ebU;
    hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15U;
    return (int64_t)(hash >> (64 - FRACTION_BITS));
}

int sampler_choose_entry(const pattern_sampler *sampler, int3 cell) {
    if (sampler->entry_count == 1)
        return 0;
    const int64_t total = sampler->weight_sums[sampler->entry_count - 1];
    int64_t fraction = hash_cell(cell, sampler->seed);
    if (sampler->gradient) {
        // The noise spans the mean width of a band, so that each band blends into the next.
        const int64_t distance =
            (get_axis_coordinate(cell, sampler->gradient) - sampler->gradient_start) *
            (sampler->is_reversed ? -1 : 1);
        fraction = (2 * distance + 1) * (1 << (FRACTION_BITS - 1)) / sampler->gradient_length +
                   (fraction - (1 << (FRACTION_BITS - 1))) / sampler->entry_count;
    }
    int index = 0;
    while (index < sampler->entry_count - 1 && fraction * total >= sampler->weight_sums[index]
                                                                       << FRACTION_BITS)
        index++;
    return index;
}
