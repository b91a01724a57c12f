// The search has three stages: rank a jittered grid by VIEW_SITE, score the view from the best of
// those by marching rays over the height field, and refine the best of those by hill climbing.
#include "terrain/viewpoint.h"

#include "terrain/evaluator.h"

#include <stdlib.h>

enum {
    GRID_SPACING = 48,
    GRID_BATCHES_ACROSS = 5, // each batch is 32 × 32 squares of the grid
    SCORED_COUNT = 160,
    REFINED_COUNT = 10,
    FIRST_REFINEMENT_STEP = 18,
    LAST_REFINEMENT_STEP = 4,
    RAY_COUNT = 11,
    RAY_STEP_COUNT = 27,
    FIRST_FOOTING_SAMPLE = RAY_COUNT * RAY_STEP_COUNT,
    FOOTING_SAMPLE_COUNT = 15, // 5 × 3 over 16 × 16 cells; the middle one is the viewpoint
    VIEWPOINT_SAMPLE = FIRST_FOOTING_SAMPLE + FOOTING_SAMPLE_COUNT / 2,
    SAMPLE_COUNT = FIRST_FOOTING_SAMPLE + FOOTING_SAMPLE_COUNT,
    SAMPLE_RADIUS = 512, // bounds every sample's offset from the viewpoint
    REGION_COUNT = 16,
    FOREGROUND_DISTANCE = 24,
    MIDGROUND_DISTANCE = 60,
};

static_assert(SAMPLE_COUNT % LANES == 0);

static constexpr float EYE_HEIGHT = 1.62F;
// Elevations are tangents: the rise per cell northwards. These bound the default field of view.
static constexpr float MIN_ELEVATION = -0.7F;
static constexpr float MAX_ELEVATION = 0.7F;
// A steep site remains a candidate, because refinement may find level land beside it.
static constexpr float MIN_UNREFINED_FOOTING = 0.5F;

typedef struct candidate {
    int3 column;
    float score;
    uint32_t tie_breaker;
} candidate;

typedef struct search {
    evaluator *evaluator;
    const int *fields;
    int3 offsets[SAMPLE_COUNT]; // from the viewpoint
    int candidate_count;
    candidate candidates[SCORED_COUNT]; // by descending score
} search;

// The visible terrain. Areas are sums of elevation intervals, averaged over the rays.
typedef struct view_statistics {
    float midground_area, background_area, water_area, interest_area;
    float region_areas[REGION_COUNT];
    float lowest_skyline, highest_skyline;
    float obstruction; // mean elevation of the nearby terrain, relative to a gentle downward slope
} view_statistics;

static field_values get_field(const search *search, view_field field) {
    return evaluator_get_values(search->evaluator, search->fields[field]);
}

static float clamp_value(float value, float low, float high) {
    return min_float(max_float(value, low), high);
}

// Maps `value` from 0 to infinity onto 0 to 1. `midpoint` maps to 0.5.
static float saturate_value(float value, float midpoint) { return value / (value + midpoint); }

static bool ranks_above(candidate a, candidate b) {
    return a.score != b.score ? a.score > b.score : a.tie_breaker > b.tie_breaker;
}

// Inserts `added` among the first `count` entries of `sorted`, and overwrites entry `count`.
static void insert_sorted(candidate *sorted, int count, candidate added) {
    for (; count > 0 && ranks_above(added, sorted[count - 1]); count--)
        sorted[count] = sorted[count - 1];
    sorted[count] = added;
}

static void rank_grid_batch(search *search, int3 origin) {
    batch *batch = evaluator_reset(search->evaluator);
    batch_init_slice(batch);
    batch->is_slice = false;
    batch->origin = origin;
    uint32_t random_bits[BATCH_SIZE];
    const uint64_t seed = mix_bits((uint64_t)(uint32_t)origin.x << 32 | (uint32_t)origin.z);
    for (int index = 0; index < BATCH_SIZE; index++) {
        const uint32_t bits = random_bits[index] = (uint32_t)mix_bits(seed + (uint64_t)index);
        batch->x[index] = batch->x[index] * GRID_SPACING + (bits & UINT16_MAX) % GRID_SPACING;
        batch->z[index] = batch->z[index] * GRID_SPACING + (bits >> 16) % GRID_SPACING;
    }
    const field_values sites = get_field(search, VIEW_SITE);
    const field_values heights = get_field(search, VIEW_HEIGHT);
    const field_values water_levels = get_field(search, VIEW_WATER_LEVEL);
    for (int index = 0; index < BATCH_SIZE; index++) {
        const candidate added = {
            {origin.x + (int)batch->x[index], 0, origin.z + (int)batch->z[index]},
            field_get_value(sites, index),
            random_bits[index]};
        if (added.score <= 0 ||
            field_get_value(heights, index) <= field_get_value(water_levels, index))
            continue;
        if (search->candidate_count < SCORED_COUNT)
            insert_sorted(search->candidates, search->candidate_count++, added);
        else if (ranks_above(added, search->candidates[SCORED_COUNT - 1]))
            insert_sorted(search->candidates, SCORED_COUNT - 1, added);
    }
}

// The rays span 77° and 463 cells, in steps that grow with distance.
static void initialize_offsets(int3 offsets[SAMPLE_COUNT]) {
    for (int step = 0, distance = 4; step < RAY_STEP_COUNT; step++, distance += 2 + distance / 7)
        for (int ray = 0; ray < RAY_COUNT; ray++)
            offsets[ray * RAY_STEP_COUNT + step] =
                (int3){(ray - RAY_COUNT / 2) * distance * 4 / 25, 0, -distance};
    static const int footing_rows[] = {-5, 0, 11};
    for (int index = 0; index < FOOTING_SAMPLE_COUNT; index++)
        offsets[FIRST_FOOTING_SAMPLE + index] =
            (int3){(index % 5 - 2) * 4, 0, footing_rows[index / 5]};
}

static void sample_around(search *search, int3 column) {
    batch *batch = evaluator_reset(search->evaluator);
    batch->origin = int3_subtract(column, (int3){SAMPLE_RADIUS, 0, SAMPLE_RADIUS});
    batch->count = SAMPLE_COUNT;
    for (int index = 0; index < SAMPLE_COUNT; index++) {
        batch->x[index] = (uint32_t)(search->offsets[index].x + SAMPLE_RADIUS);
        batch->z[index] = (uint32_t)(search->offsets[index].z + SAMPLE_RADIUS);
    }
}

// Returns 0 if the area around the viewpoint is wet or obstructed, and 1 if it is level.
static float score_footing(const search *search) {
    const field_values heights = get_field(search, VIEW_HEIGHT);
    const field_values water_levels = get_field(search, VIEW_WATER_LEVEL);
    const field_values canopies = get_field(search, VIEW_CANOPY);
    const float floor = field_get_value(heights, VIEWPOINT_SAMPLE);
    float max_difference = 0;
    for (int index = FIRST_FOOTING_SAMPLE; index < SAMPLE_COUNT; index++) {
        const float height = field_get_value(heights, index);
        if (height <= field_get_value(water_levels, index))
            return 0;
        max_difference =
            max_float(max_difference, fabsf(height + field_get_value(canopies, index) - floor));
    }
    return clamp_value((4 - max_difference) / 2, 0, 1);
}

static void march_ray(const search *search, const field_values fields[VIEW_FIELD_COUNT], int ray,
                      view_statistics *view) {
    const float eye = field_get_value(fields[VIEW_HEIGHT], VIEWPOINT_SAMPLE) + EYE_HEIGHT;
    float horizon = MIN_ELEVATION, midground_horizon = MIN_ELEVATION;
    for (int index = ray * RAY_STEP_COUNT; index < (ray + 1) * RAY_STEP_COUNT; index++) {
        const float land = field_get_value(fields[VIEW_HEIGHT], index) +
                           field_get_value(fields[VIEW_CANOPY], index);
        const float water = field_get_value(fields[VIEW_WATER_LEVEL], index);
        const int distance = -search->offsets[index].z;
        const float elevation =
            clamp_value((max_float(land, water) - eye) / (float)distance, horizon, MAX_ELEVATION);
        const float area = (elevation - horizon) / RAY_COUNT;
        horizon = elevation;
        if (distance <= MIDGROUND_DISTANCE)
            midground_horizon = horizon;
        if (distance <= FOREGROUND_DISTANCE)
            continue;
        *(distance <= MIDGROUND_DISTANCE ? &view->midground_area : &view->background_area) += area;
        view->water_area += water > land ? area : 0;
        view->interest_area +=
            area * clamp_value(field_get_value(fields[VIEW_INTEREST], index), 0, 100);
        view->region_areas[(int)clamp_value(field_get_value(fields[VIEW_REGION], index), 0,
                                            REGION_COUNT - 1)] += area;
    }
    view->lowest_skyline = min_float(view->lowest_skyline, horizon);
    view->highest_skyline = max_float(view->highest_skyline, horizon);
    // A triangular window over the rays, whose weights sum to 1.
    const int peak = RAY_COUNT / 2 + 1;
    const float centre_weight = (float)(peak - abs(ray + 1 - peak)) / (float)(peak * peak);
    view->obstruction += centre_weight * max_float(midground_horizon + 0.1F, 0);
}

// Returns the probability that two random points beyond the foreground are in different regions.
static float compute_diversity(const view_statistics *view) {
    const float total = view->midground_area + view->background_area;
    float diversity = 1;
    for (int region = 0; region < REGION_COUNT; region++)
        diversity -= (view->region_areas[region] / total) * (view->region_areas[region] / total);
    return diversity;
}

// A product, so that no quality can replace another.
static float score_view(const view_statistics *view) {
    const float relief = saturate_value(view->highest_skyline - view->lowest_skyline, 0.15F);
    const float depth = saturate_value(view->background_area, 0.1F);
    return depth * (1 - saturate_value(view->obstruction, 0.04F)) * (0.2F + relief) *
           (0.1F + saturate_value(view->water_area, 0.05F)) *
           (0.05F + saturate_value(view->interest_area, 0.1F)) * (2 + compute_diversity(view));
}

// Returns the score of the view from `column`, and sets `footing` to the score of its footing.
static float score_column(search *search, int3 column, float *footing) {
    sample_around(search, column);
    field_values fields[VIEW_FIELD_COUNT];
    for (view_field field = 0; field < VIEW_FIELD_COUNT; field++)
        fields[field] = get_field(search, field);
    view_statistics view = {.lowest_skyline = MAX_ELEVATION, .highest_skyline = MIN_ELEVATION};
    for (int ray = 0; ray < RAY_COUNT; ray++)
        march_ray(search, fields, ray, &view);
    // The minimum lets a dry, level site with no view outrank an unusable one.
    const float view_score = view.background_area > 0 ? score_view(&view) : 0;
    *footing = score_footing(search);
    return field_get_value(fields[VIEW_SITE], VIEWPOINT_SAMPLE) * max_float(view_score, 1e-6F);
}

static void try_column(search *search, int3 column, candidate *best) {
    float footing;
    const float score = score_column(search, column, &footing);
    if (score * footing > best->score)
        *best = (candidate){.column = column, .score = score * footing};
}

static candidate refine_column(search *search, int3 column) {
    candidate best = {.column = column};
    try_column(search, column, &best);
    for (int step = FIRST_REFINEMENT_STEP; step >= LAST_REFINEMENT_STEP; step /= 2)
        for (int direction = 0; direction < 8; direction++) {
            const int neighbour = direction + (direction >= 4); // of a 3 × 3 square
            const int3 offset = {(neighbour % 3 - 1) * step, 0, (neighbour / 3 - 1) * step};
            try_column(search, int3_add(best.column, offset), &best);
        }
    return best;
}

// Sorts the candidates by their views, and returns the best one that has a footing.
static candidate score_candidates(search *search) {
    candidate best = {};
    for (int index = 0; index < search->candidate_count; index++) {
        candidate scored = search->candidates[index];
        float footing;
        const float score = score_column(search, scored.column, &footing);
        if (score * footing > best.score)
            best = (candidate){.column = scored.column, .score = score * footing};
        scored.score = score * max_float(footing, MIN_UNREFINED_FOOTING);
        insert_sorted(search->candidates, index, scored);
    }
    return best;
}

bool viewpoint_find(recipe *recipe, const int fields[VIEW_FIELD_COUNT], simd_level simd,
                    int3 *viewpoint) {
    // Otherwise the evaluator may overwrite a field's values with those of its only user.
    for (view_field field = 0; field < VIEW_FIELD_COUNT; field++)
        recipe->nodes[fields[field]].use_count++;
    search search = {.evaluator = evaluator_create(recipe, simd), .fields = fields};
    if (!search.evaluator)
        return false;
    initialize_offsets(search.offsets);
    const int batch_width = CHUNK_SIZE * GRID_SPACING;
    const int radius = GRID_BATCHES_ACROSS * batch_width / 2;
    for (int z = -radius; z < radius; z += batch_width)
        for (int x = -radius; x < radius; x += batch_width)
            rank_grid_batch(&search, (int3){x, 0, z});
    candidate best = score_candidates(&search);
    if (best.score > 0)
        best = refine_column(&search, best.column);
    for (int index = 0; index < min_int(search.candidate_count, REFINED_COUNT); index++) {
        const candidate refined = refine_column(&search, search.candidates[index].column);
        if (refined.score > best.score)
            best = refined;
    }
    evaluator_destroy(search.evaluator);
    *viewpoint = best.column;
    return true;
}
