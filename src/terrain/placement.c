#include "terrain/placement.h"

// One batch of candidate placements.
typedef struct candidate_batch {
    const recipe *recipe;
    const rule *rule;
    evaluator *evaluator;
    batch *batch;
    karst_box box;
    int count;
    uint32_t random_bits[BATCH_SIZE]; // compared with the chance; also selects variant and rotation
    bool pending[BATCH_SIZE];         // passed the chance test, but is not yet snapped
    bool placed[BATCH_SIZE];
    int8_t snap_offset[BATCH_SIZE]; // from the start y to the surface
    uint8_t template[BATCH_SIZE];
} candidate_batch;

static int divide_floor(int value, int divisor) { return value / divisor - (value % divisor < 0); }

static float get_random_fraction(uint32_t random_bits) {
    return (float)(random_bits >> 10) * 0x1p-22f;
}

// Adds the candidate of grid cell `slot`, unless it lies outside `within` or cannot pass the rule's
// chance.
static void add_candidate(candidate_batch *candidate_batch, int3 slot, karst_box within) {
    const rule *rule = candidate_batch->rule;
    uint64_t bits = mix_bits(((uint64_t)(uint32_t)slot.x << 32 | (uint32_t)slot.z) ^
                             mix_bits((uint64_t)rule->seed << 32 | (uint32_t)slot.y));
    uint32_t random_bits = (uint32_t)mix_bits(bits);
    int jitter[3];
    for (int axis = 0; axis < 3; axis++)
        jitter[axis] = (uint16_t)(bits >> 16 * axis) * rule->spacing >> 16;
    int3 cell = {slot.x * rule->spacing + jitter[0],
                 rule->height == NO_INDEX ? slot.y * rule->spacing + jitter[1] : within.low.y,
                 slot.z * rule->spacing + jitter[2]};
    if (!box_contains(within, cell) || get_random_fraction(random_bits) >=
                                           candidate_batch->recipe->nodes[rule->chance].bounds.high)
        return;
    int index = candidate_batch->count++;
    candidate_batch->batch->x[index] = (uint32_t)(cell.x - within.low.x);
    candidate_batch->batch->y[index] = (uint32_t)(cell.y - KARST_MIN_Y);
    candidate_batch->batch->z[index] = (uint32_t)(cell.z - within.low.z);
    candidate_batch->random_bits[index] = random_bits;
}

static int get_start_y(const candidate_batch *candidate_batch, int index) {
    return KARST_MIN_Y + (int)candidate_batch->batch->y[index];
}

// Sets each candidate's y to the first cell whose centre is not below the rule's height field.
static void apply_height_field(candidate_batch *candidate_batch) {
    field_values heights =
        evaluator_get_values(candidate_batch->evaluator, candidate_batch->rule->height);
    for (int index = 0; index < candidate_batch->batch->count; index++) {
        float height = ceilf(field_get_value(heights, index) - 0.5f);
        height = min_float(max_float(height, KARST_MIN_Y), KARST_MAX_Y);
        candidate_batch->batch->y[index] = (uint32_t)((int)height - KARST_MIN_Y);
    }
}

static void set_y_bounds(candidate_batch *candidate_batch) {
    int low = KARST_MAX_Y, high = KARST_MIN_Y, margin = candidate_batch->rule->snap_distance + 1;
    for (int index = 0; index < candidate_batch->count; index++) {
        low = min_int(low, get_start_y(candidate_batch, index));
        high = max_int(high, get_start_y(candidate_batch, index));
    }
    evaluator_set_y_bounds(candidate_batch->evaluator, low - margin, high + margin);
}

// Returns the number of candidates that pass.
static int filter_by_chance(candidate_batch *candidate_batch) {
    const rule *rule = candidate_batch->rule;
    field_values chances = evaluator_get_values(candidate_batch->evaluator, rule->chance);
    int passed = 0;
    for (int index = 0; index < candidate_batch->count; index++) {
        int y = get_start_y(candidate_batch, index);
        bool passes = get_random_fraction(candidate_batch->random_bits[index]) <
                          field_get_value(chances, index) &&
                      y >= rule->low && y <= rule->high;
        candidate_batch->pending[index] = passes;
        candidate_batch->placed[index] = passes && rule->surface_snap == SNAP_NONE;
        candidate_batch->snap_offset[index] = 0;
        passed += passes;
    }
    return passed;
}

static void choose_templates(candidate_batch *candidate_batch) {
    field_values templates =
        evaluator_get_values(candidate_batch->evaluator, candidate_batch->rule->template);
    for (int index = 0; index < candidate_batch->count; index++)
        candidate_batch->template[index] = (uint8_t)field_get_value(templates, index);
}

// Steps all candidates together towards the floor or ceiling. Each stops in the first open cell
// that precedes a solid one.
static void snap_to_surface(candidate_batch *candidate_batch, int pending) {
    const recipe *recipe = candidate_batch->recipe;
    set_y_bounds(candidate_batch); // so that each step does not recompute chance and template
    int snap_distance = candidate_batch->rule->snap_distance,
        step = candidate_batch->rule->surface_snap == SNAP_FLOOR ? -1 : 1;
    bool was_open[BATCH_SIZE] = {0};
    for (int moved = -snap_distance; pending > 0 && moved <= snap_distance + 1; moved++) {
        evaluator_set_y(candidate_batch->evaluator, KARST_MIN_Y + moved * step);
        field_values ground =
            evaluator_get_values(candidate_batch->evaluator, candidate_batch->rule->ground);
        field_values blocks =
            evaluator_get_values(candidate_batch->evaluator, candidate_batch->rule->block);
        for (int index = 0; index < candidate_batch->count; index++) {
            if (!candidate_batch->pending[index])
                continue;
            bool solid = field_get_value(ground, index) < 0 ||
                         recipe_is_cube(recipe, (karst_block)field_get_value(blocks, index));
            if (solid && was_open[index]) {
                candidate_batch->pending[index] = false;
                candidate_batch->placed[index] = true;
                candidate_batch->snap_offset[index] = (int8_t)((moved - 1) * step);
                pending--;
            }
            was_open[index] = !solid;
        }
    }
}

static int list_placements(const candidate_batch *candidate_batch, placement *placements) {
    const batch *batch = candidate_batch->batch;
    int count = 0;
    for (int index = 0; index < candidate_batch->count; index++) {
        if (!candidate_batch->placed[index])
            continue;
        const template *template =
            &candidate_batch->recipe->templates[candidate_batch->template[index]];
        uint32_t random_bits = candidate_batch->random_bits[index];
        placements[count] = (placement){
            .anchor = {batch->origin.x + (int)batch->x[index],
                       get_start_y(candidate_batch, index) + candidate_batch->snap_offset[index],
                       batch->origin.z + (int)batch->z[index]},
            .rotation = candidate_batch->rule->rotates ? random_bits % ROTATION_COUNT : 0,
            .palette = template->palette,
            .variant =
                &template->variants[(uint8_t)(random_bits >> 2) * template->variant_count >> 8]};
        count += !box_is_empty(
            box_intersect(placement_get_bounds(&placements[count]), candidate_batch->box));
    }
    return count;
}

static int resolve_candidates(candidate_batch *candidate_batch, placement *placements) {
    batch *batch = candidate_batch->batch;
    for (batch->count = candidate_batch->count; batch->count % LANES; batch->count++) {
        batch->x[batch->count] = batch->x[0];
        batch->y[batch->count] = batch->y[0];
        batch->z[batch->count] = batch->z[0];
    }
    // Skips the height field wherever the chance is zero, which for a localized rule is almost
    // everywhere.
    if (evaluator_get_range(candidate_batch->evaluator, candidate_batch->rule->chance).high <= 0)
        return 0;
    if (candidate_batch->rule->height != NO_INDEX)
        apply_height_field(candidate_batch);
    set_y_bounds(candidate_batch);
    int passed = filter_by_chance(candidate_batch);
    if (passed == 0)
        return 0;
    choose_templates(candidate_batch);
    if (candidate_batch->rule->surface_snap != SNAP_NONE)
        snap_to_surface(candidate_batch, passed);
    return list_placements(candidate_batch, placements);
}

static karst_box get_grid_range(const rule *rule, karst_box cells, int decimation) {
    int spacing = rule->spacing << decimation;
    karst_box slots = {
        {divide_floor(cells.low.x, spacing), 0, divide_floor(cells.low.z, spacing)},
        {divide_floor(cells.high.x, spacing), 0, divide_floor(cells.high.z, spacing)}};
    if (rule->height == NO_INDEX) {
        slots.low.y = divide_floor(cells.low.y, spacing);
        slots.high.y = divide_floor(cells.high.y, spacing);
    }
    return slots;
}

// Descends `decimation` quadtree levels from `group`, choosing a pseudorandom quadrant at each, so
// that the remaining placements show no grid pattern.
static int3 pick_slot(const rule *rule, int3 group, int decimation) {
    for (; decimation > 0; decimation--) {
        uint64_t bits = mix_bits(((uint64_t)(uint32_t)group.x << 32 | (uint32_t)group.z) ^
                                 mix_bits((uint64_t)rule->seed + (uint64_t)decimation));
        group = (int3){2 * group.x + (int)(bits & 1), 0, 2 * group.z + (int)(bits >> 1 & 1)};
    }
    return group;
}

// Lists the placements that start in `within` and intersect `box`, and returns their count.
static int find_placements(const recipe *recipe, const rule *rule, evaluator *evaluator,
                           karst_box within, karst_box box, int decimation, placement *placements) {
    within.low.y = max_int(within.low.y, rule->low);
    within.high.y = min_int(within.high.y, rule->high);
    if (box_is_empty(within))
        return 0;
    candidate_batch candidate_batch; // the arrays are left uninitialized
    candidate_batch.recipe = recipe;
    candidate_batch.rule = rule;
    candidate_batch.evaluator = evaluator;
    candidate_batch.box = box;
    int count = 0;
    karst_box slots = get_grid_range(rule, within, decimation);
    for (int3 slot = slots.low; slot.z <= slots.high.z;) {
        candidate_batch.batch = evaluator_reset(evaluator);
        candidate_batch.batch->origin = (int3){within.low.x, KARST_MIN_Y, within.low.z};
        candidate_batch.count = 0;
        for (; slot.z <= slots.high.z && candidate_batch.count < BATCH_SIZE;
             slot = box_get_next_cell(slots, slot))
            add_candidate(&candidate_batch, pick_slot(rule, slot, decimation), within);
        if (candidate_batch.count > 0)
            count += resolve_candidates(&candidate_batch, placements + count);
    }
    return count;
}

int placements_find(const recipe *recipe, const rule *rule, evaluator *evaluator, karst_box box,
                    placement *placements) {
    karst_box within = {int3_subtract(box.low, rule->bounds.high),
                        int3_subtract(box.high, rule->bounds.low)};
    return find_placements(recipe, rule, evaluator, within, box, 0, placements);
}

int placements_sample(const recipe *recipe, const rule *rule, evaluator *evaluator, karst_box box,
                      int decimation, placement *placements) {
    return find_placements(recipe, rule, evaluator, box, box, decimation, placements);
}
