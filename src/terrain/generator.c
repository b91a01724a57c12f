#include "terrain/chunk_fill.h"
#include "terrain/placement.h"

typedef struct placement_list {
    placement *placements;
    int count;
} placement_list;

struct generator {
    const recipe *recipe;
    simd_level simd;
    evaluator *slice_evaluator,
        *placement_evaluator; // for the current column, and for its placements
    bool has_column;
    int x, z;
    // per rule: the column's placements, or the chunk's if the rule has no height field
    placement_list lists[MAX_RULES];
    placement placements[];
};

generator *generator_create(const recipe *recipe, simd_level simd) {
    size_t placement_count = 0;
    for (int index = 0; index < recipe->rule_count; index++)
        placement_count += (size_t)recipe->rules[index].max_placements;
    generator *result =
        heap_allocate_zeroed(recipe->heap, 1, sizeof *result + placement_count * sizeof(placement));
    if (!result)
        return nullptr;
    result->recipe = recipe;
    result->simd = simd;
    result->slice_evaluator = evaluator_create(recipe, simd);
    result->placement_evaluator = evaluator_create(recipe, simd);
    if (!result->slice_evaluator || !result->placement_evaluator) {
        generator_destroy(result);
        return nullptr;
    }
    batch_init_slice(evaluator_reset(result->slice_evaluator));
    placement *next = result->placements;
    for (int index = 0; index < recipe->rule_count; index++) {
        result->lists[index].placements = next;
        next += recipe->rules[index].max_placements;
    }
    return result;
}

void generator_destroy(generator *generator) {
    if (!generator)
        return;
    evaluator_destroy(generator->slice_evaluator);
    evaluator_destroy(generator->placement_evaluator);
    heap_free(generator);
}

static void find_placements(generator *generator, int rule, karst_box box) {
    const recipe *recipe = generator->recipe;
    placement_list *list = &generator->lists[rule];
    list->count = placements_find(recipe, &recipe->rules[rule], generator->placement_evaluator, box,
                                  list->placements);
}

static void select_column(generator *generator, int x, int z) {
    if (generator->has_column && generator->x == x && generator->z == z)
        return;
    generator->has_column = true;
    generator->x = x;
    generator->z = z;
    karst_box column = box_union(get_chunk_bounds((int3){x, MIN_CHUNK_Y, z}),
                                 get_chunk_bounds((int3){x, MAX_CHUNK_Y, z}));
    evaluator_reset(generator->slice_evaluator)->origin = column.low;
    for (int index = 0; index < generator->recipe->rule_count; index++)
        if (generator->recipe->rules[index].height != NO_INDEX)
            find_placements(generator, index, column);
}

// Counts the empty chunks at the top or bottom of the column, testing runs of halving length.
static int count_empty_chunks(generator *generator, bool from_top) {
    int count = 0;
    for (int run = CHUNKS_PER_COLUMN; run > 0;) {
        int lowest = from_top ? MAX_CHUNK_Y + 1 - count - run : MIN_CHUNK_Y + count;
        // Starts one cell lower, because a solid cell there would support cover.
        if (count + run <= CHUNKS_PER_COLUMN &&
            terrain_is_empty(generator->recipe, generator->slice_evaluator, lowest * CHUNK_SIZE - 1,
                             (lowest + run) * CHUNK_SIZE - 1))
            count += run;
        else
            run /= 2;
    }
    return count;
}

static void extend_range(chunk_y_range *y_range, int low_cell, int high_cell) {
    y_range->low = min_int(y_range->low, max_int(low_cell >> CHUNK_SHIFT, MIN_CHUNK_Y));
    y_range->high = max_int(y_range->high, min_int(high_cell >> CHUNK_SHIFT, MAX_CHUNK_Y));
}

chunk_y_range generator_get_y_range(generator *generator, int x, int z) {
    select_column(generator, x, z);
    chunk_y_range y_range = {MIN_CHUNK_Y + count_empty_chunks(generator, false),
                             MAX_CHUNK_Y - count_empty_chunks(generator, true)};
    for (int index = 0; index < generator->recipe->rule_count; index++) {
        const rule *rule = &generator->recipe->rules[index];
        if (rule->only_replaces)
            continue;
        if (rule->height == NO_INDEX) {
            extend_range(&y_range, rule->low + rule->bounds.low.y,
                         rule->high + rule->bounds.high.y);
            continue;
        }
        const placement_list *list = &generator->lists[index];
        for (const placement *placement = list->placements;
             placement < list->placements + list->count; placement++)
            extend_range(&y_range, placement_get_bounds(placement).low.y,
                         placement_get_bounds(placement).high.y);
    }
    return y_range;
}

bool generator_run(generator *generator, int3 chunk, pool *pool, chunk_cells *cells) {
    const recipe *recipe = generator->recipe;
    select_column(generator, chunk.x, chunk.z);
    if (!terrain_fill_chunk(recipe, generator->slice_evaluator, generator->simd, chunk.y, pool,
                            cells))
        return false;
    for (int index = 0; index < recipe->rule_count; index++) {
        if (recipe->rules[index].height == NO_INDEX)
            find_placements(generator, index, get_chunk_bounds(chunk));
        const placement_list *list = &generator->lists[index];
        for (const placement *placement = list->placements;
             placement < list->placements + list->count; placement++)
            if (!box_is_empty(
                    box_intersect(placement_get_bounds(placement), get_chunk_bounds(chunk))) &&
                !placement_write(recipe, placement, chunk, pool, cells))
                return false;
    }
    return true;
}
