#include "terrain/evaluator.h"

#include <assert.h>

// Noise that can deviate by more than this between two slices is not sampled for its range.
static constexpr float MAX_USEFUL_DEVIATION = 0.15f;

// A node's cached range and values, valid while their version equals the evaluator's.
typedef struct node_state {
    uint64_t range_version, values_version;
    range range;
    field_values field;
    float *reusable_buffer; // its buffer, if its only user may overwrite it
    float constant_lanes[LANES];
    struct {
        uint64_t version;
        int y;
        range range;
    } measured; // noise only: the last slice sampled for its range
} node_state;

// One kernel call. Calls that depend on y are recorded, and evaluator_set_y repeats them.
typedef struct step {
    const node *node;
    field_values inputs[MAX_INPUTS];
    range spline_input;
    float *results;
    int count;
} step;

// A bump allocator, reset as a whole, so that the same few buffers stay in cache.
typedef struct arena {
    float *start, *next;
} arena;

struct evaluator {
    batch batch;
    float scratch[BATCH_SIZE];
    const recipe *recipe;
    simd_level simd;
    uint64_t version_counter, column_version, bounds_version;
    int low, high;
    float cell_size;
    arena column_buffers, slice_buffers;
    node_state *states;
    step *steps;
    int step_count;
    octave_cache *caches; // one per octave, plus one shared by y-invariant noise
};

// Allocates one buffer per non-constant node that matches `y_invariant`, and at least one.
static float *allocate_buffers(const recipe *recipe, bool y_invariant) {
    size_t count = 1;
    for (const node *node = recipe->nodes; node < recipe->nodes + recipe->node_count; node++)
        count += node->y_invariant == y_invariant && !range_is_constant(node->bounds);
    return heap_allocate_aligned(recipe->heap, count * BATCH_SIZE * sizeof(float));
}

evaluator *evaluator_create(const recipe *recipe, simd_level simd) {
    size_t nodes = (size_t)recipe->node_count;
    size_t caches = (size_t)recipe->octave_count + 1;
    evaluator *result = heap_allocate_aligned(recipe->heap, sizeof *result);
    if (!result)
        return nullptr;
    *result = (evaluator){
        .recipe = recipe,
        .simd = simd,
        .cell_size = 1,
        .column_buffers.start = allocate_buffers(recipe, true),
        .slice_buffers.start = allocate_buffers(recipe, false),
        .states = heap_allocate_zeroed(recipe->heap, nodes, sizeof(node_state)),
        .steps = heap_allocate_zeroed(recipe->heap, nodes, sizeof(step)),
        .caches = heap_allocate_aligned(recipe->heap, caches * sizeof(octave_cache)),
    };
    if (!result->column_buffers.start || !result->slice_buffers.start || !result->states ||
        !result->steps || !result->caches) {
        evaluator_destroy(result);
        return nullptr;
    }
    for (int index = 0; index < recipe->octave_count; index++)
        if (recipe->octaves[index].step_y)
            result->caches[index].filled = false;
    return result;
}

void evaluator_destroy(evaluator *evaluator) {
    if (!evaluator)
        return;
    heap_free(evaluator->column_buffers.start);
    heap_free(evaluator->slice_buffers.start);
    heap_free(evaluator->states);
    heap_free(evaluator->steps);
    heap_free(evaluator->caches);
    heap_free(evaluator);
}

batch *evaluator_reset(evaluator *evaluator) {
    evaluator->column_version = ++evaluator->version_counter;
    evaluator->column_buffers.next = evaluator->column_buffers.start;
    evaluator_set_y_bounds(evaluator, KARST_MIN_Y, KARST_MAX_Y);
    return &evaluator->batch;
}

void evaluator_set_cell_size(evaluator *evaluator, int cell_size) {
    evaluator->cell_size = (float)cell_size;
}

void evaluator_set_y_bounds(evaluator *evaluator, int low, int high) {
    evaluator->bounds_version = ++evaluator->version_counter;
    evaluator->low = low;
    evaluator->high = high;
    evaluator->slice_buffers.next = evaluator->slice_buffers.start;
    evaluator->step_count = 0;
}

// ---- Steps ----------------------------------------------------------------------------------

static void sample_noise(evaluator *evaluator, const node *node, float *results) {
    const recipe *recipe = evaluator->recipe;
    ptrdiff_t first =
        node->y_invariant ? recipe->octave_count : node->noise.octaves - recipe->octaves;
    octave_cache *caches = evaluator->caches + first;
    SIMD_CALL(evaluator->simd, noise_sample)(&node->noise, &evaluator->batch, caches, results);
}

static void run_step(evaluator *evaluator, const step *step) {
    const node *node = step->node;
    const batch *batch = &evaluator->batch;
    simd_level simd = evaluator->simd;
    if (node->op == OP_SPLINE) {
        SIMD_CALL(simd, spline_apply)
        (&node->spline, step->inputs[0], step->spline_input, step->count, step->results);
    } else if (get_input_count(node->op) > 0) {
        SIMD_CALL(simd, arithmetic_apply)(node->op, step->inputs, step->count, step->results);
    } else if (node->op == OP_NOISE) {
        sample_noise(evaluator, node, step->results);
    } else if (node->op == OP_RANDOM) {
        SIMD_CALL(simd, random_sample)(&node->noise, batch, step->results);
    } else {
        const int32_t origins[] = {batch->origin.x, batch->origin.y, batch->origin.z};
        const uint32_t *offsets[] = {batch->x, batch->y, batch->z};
        unsigned axis = node->op - OP_X;
        assert(axis < COUNT_OF(origins));
        SIMD_CALL(simd, coordinates_sample)
        (origins[axis], offsets[axis], step->count, step->results);
    }
}

void evaluator_set_y(evaluator *evaluator, int y) {
    evaluator->batch.origin.y = y;
    for (int index = 0; index < evaluator->step_count; index++)
        run_step(evaluator, &evaluator->steps[index]);
}

// ---- Ranges ---------------------------------------------------------------------------------

static range measure_noise(evaluator *evaluator, const node *node, int y) {
    node_state *state = &evaluator->states[node - evaluator->recipe->nodes];
    if (state->measured.version != evaluator->column_version || state->measured.y != y) {
        int y_before = evaluator->batch.origin.y;
        evaluator->batch.origin.y = y;
        sample_noise(evaluator, node, evaluator->scratch);
        evaluator->batch.origin.y = y_before;
        state->measured.version = evaluator->column_version;
        state->measured.y = y;
        state->measured.range =
            SIMD_CALL(evaluator->simd, values_compute_range)(evaluator->scratch, BATCH_SIZE);
    }
    return state->measured.range;
}

// Bounds noise by its values in the two end slices plus its maximum deviation. The upper slice is
// `high` + 1, where the next bounds usually start, so that sample is reused.
static range estimate_noise_range(evaluator *evaluator, const node *node) {
    float deviation =
        noise_compute_max_deviation(&node->noise, evaluator->high + 1 - evaluator->low);
    if (!evaluator->batch.is_slice || deviation > MAX_USEFUL_DEVIATION)
        return node->bounds;
    range below = measure_noise(evaluator, node, evaluator->low);
    range ends = range_union(below, measure_noise(evaluator, node, evaluator->high + 1));
    return (range){max_float(ends.low - deviation, -1), min_float(ends.high + deviation, 1)};
}

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_NODE_DEPTH

static range get_input_range(evaluator *evaluator, const node *node, int input) {
    return evaluator_get_range(evaluator, node->inputs[input]);
}

// Returns the input that a min or max always selects for ranges `a` and `b`, or -1.
static int find_dominant_input(operation op, range a, range b) {
    if (op == OP_MAX)
        return b.high <= a.low ? 0 : a.high <= b.low ? 1 : -1;
    return a.high <= b.low ? 0 : b.high <= a.low ? 1 : -1;
}

// Returns the input that `node` equals throughout the batch, or -1. Input 0 is examined first,
// since it may make the others unnecessary. Measuring a y-invariant field costs as much as an
// addition, so it is done only where a whole input may be skipped.
static int find_forwarded_input(evaluator *evaluator, const node *node) {
    switch (node->op) {
    case OP_SELECT: {
        range condition = get_input_range(evaluator, node, 0);
        return condition.low > 0 ? 1 : condition.high <= 0 ? 2 : -1;
    }
    case OP_MULTIPLY:
    case OP_MULTIPLY_ADD:
        if (node->inputs[0] == node->inputs[1] ||
            !range_is_zero(get_input_range(evaluator, node, 0)))
            return -1;
        return node->op == OP_MULTIPLY ? 0 : 2;
    case OP_ADD:
    case OP_SUBTRACT:
        return !node->y_invariant && range_is_zero(get_input_range(evaluator, node, 1)) ? 0 : -1;
    case OP_MIN:
    case OP_MAX: {
        if (node->y_invariant)
            return -1;
        range first = get_input_range(evaluator, node, 0);
        if (find_dominant_input(node->op, first,
                                evaluator->recipe->nodes[node->inputs[1]].bounds) == 0)
            return 0;
        return find_dominant_input(node->op, first, get_input_range(evaluator, node, 1));
    }
    default:
        return -1;
    }
}

static range infer_range(evaluator *evaluator, const node *node) {
    if (node->op == OP_Y)
        return (range){(float)evaluator->low + 0.5f, (float)evaluator->high + 0.5f};
    if (node->op == OP_NOISE)
        return estimate_noise_range(evaluator, node);
    int forwarded = find_forwarded_input(evaluator, node);
    if (forwarded >= 0)
        return get_input_range(evaluator, node, forwarded);
    range inputs[MAX_INPUTS] = {0};
    for (int input = 0; input < get_input_count(node->op); input++)
        inputs[input] = get_input_range(evaluator, node, input);
    return node_infer_range(node, inputs);
}

static range measure_range(evaluator *evaluator, int index) {
    field_values field = evaluator_get_values(evaluator, index);
    if (!field.step)
        return range_from_value(field.values[0]);
    return SIMD_CALL(evaluator->simd, values_compute_range)(field.values, evaluator->batch.count);
}

static uint64_t get_current_version(const evaluator *evaluator, const node *node) {
    return node->y_invariant ? evaluator->column_version : evaluator->bounds_version;
}

range evaluator_get_range(evaluator *evaluator, int index) {
    const node *node = &evaluator->recipe->nodes[index];
    if (range_is_constant(node->bounds))
        return node->bounds;
    node_state *state = &evaluator->states[index];
    if (state->range_version != get_current_version(evaluator, node)) {
        state->range =
            node->y_invariant ? measure_range(evaluator, index) : infer_range(evaluator, node);
        state->range_version = get_current_version(evaluator, node);
    }
    return state->range;
}

// ---- Values ---------------------------------------------------------------------------------

static void set_constant(node_state *state, float value) {
    for (int lane = 0; lane < LANES; lane++)
        state->constant_lanes[lane] = value;
    state->field = (field_values){state->constant_lanes, 0};
}

// A y-invariant buffer is read again for each slice, so only a y-invariant node may reuse it.
static float *get_reusable_buffer(const evaluator *evaluator, const node *node, int input) {
    int index = node->inputs[input];
    bool same_lifetime = evaluator->recipe->nodes[index].y_invariant == node->y_invariant;
    return same_lifetime ? evaluator->states[index].reusable_buffer : nullptr;
}

static float *allocate_buffer(evaluator *evaluator, const node *node) {
    for (int input = 0; input < get_input_count(node->op); input++)
        if (get_reusable_buffer(evaluator, node, input))
            return get_reusable_buffer(evaluator, node, input);
    arena *arena = node->y_invariant ? &evaluator->column_buffers : &evaluator->slice_buffers;
    arena->next += evaluator->batch.count;
    return arena->next - evaluator->batch.count;
}

static void add_step(evaluator *evaluator, const node *node, node_state *state) {
    step step = {.node = node, .results = state->constant_lanes, .count = LANES};
    if (node->op == OP_SPLINE)
        step.spline_input = get_input_range(evaluator, node, 0);
    bool varies =
        get_input_count(node->op) == 0 && !(node->op == OP_Y && evaluator->batch.is_slice);
    for (int input = 0; input < get_input_count(node->op); input++) {
        step.inputs[input] = evaluator_get_values(evaluator, node->inputs[input]);
        varies |= step.inputs[input].step != 0;
    }
    if (varies) {
        step.results = state->reusable_buffer = allocate_buffer(evaluator, node);
        step.count = evaluator->batch.count;
    }
    state->field = (field_values){step.results, varies ? LANES : 0};
    run_step(evaluator, &step);
    if (!node->y_invariant)
        evaluator->steps[evaluator->step_count++] = step;
}

// Returns bounds on the values of `node` without computing them.
static range get_known_range(evaluator *evaluator, const node *node, int index) {
    if (node->op == OP_CELL_SIZE)
        return range_from_value(evaluator->cell_size);
    if (!node->y_invariant || range_is_constant(node->bounds))
        return evaluator_get_range(evaluator, index);
    bool often_constant = node->op == OP_SPLINE || node->op == OP_LESS;
    return often_constant ? infer_range(evaluator, node) : node->bounds;
}

static void compute_values(evaluator *evaluator, const node *node, int index) {
    node_state *state = &evaluator->states[index];
    range known = get_known_range(evaluator, node, index);
    if (range_is_constant(known)) {
        set_constant(state, known.low);
        return;
    }
    int input = find_forwarded_input(evaluator, node);
    if (input < 0) {
        add_step(evaluator, node, state);
        return;
    }
    state->field = evaluator_get_values(evaluator, node->inputs[input]);
    state->reusable_buffer = get_reusable_buffer(evaluator, node, input);
}

field_values evaluator_get_values(evaluator *evaluator, int index) {
    const node *node = &evaluator->recipe->nodes[index];
    node_state *state = &evaluator->states[index];
    uint64_t version =
        range_is_constant(node->bounds) ? UINT64_MAX : get_current_version(evaluator, node);
    if (state->values_version != version) {
        state->reusable_buffer = nullptr;
        compute_values(evaluator, node, index);
        if (node->use_count > 1)
            state->reusable_buffer = nullptr;
        state->values_version = version;
    }
    return state->field;
}

// NOLINTEND(misc-no-recursion)
