// Compares the evaluator, which prunes by range and reuses buffers, with evaluating every node in
// every cell of random recipes.
#include "support/terrain.h"
#include "terrain/evaluator.h"

#include <stdio.h>
#include <stdlib.h>

static const char random_recipe[] =
    "local state = %d\n"
    "local function roll(sides)\n"
    "    state = state * 6364136223846793005 + 1442695040888963407\n"
    "    return (state >> 33) %% sides + 1\n"
    "end\n"
    "local made = { terrain.y / 16, (terrain.x - terrain.z):clamp(-9, 9), terrain.random(),\n"
    "    terrain.random3d(), terrain.noise { size = 90 }, terrain.noise { size = 300 },\n"
    "    terrain.noise3d { size = 20, octaves = 2, ridged = true }, terrain.y:above(3),\n"
    "    terrain.noise3d { size = 150, height = 40 } }\n"
    "local function any() return made[roll(2) == 1 and #made or roll(#made)] end\n"
    "local function number() return roll(9) / 4 - 1.25 end\n"
    "local steps = {\n"
    "    function(a) return a + any() end, function(a) return a - any() end,\n"
    "    function(a) return (a * any()):clamp(-50, 50) end,\n"
    "    function(a) return (a / any()):clamp(-50, 50) end,\n"
    "    function(a) return a:min(any()) end, function(a) return a:max(number()) end,\n"
    "    function(a) return a:below(any()) end, function(a) return a:abs() + number() end,\n"
    "    function(a) return a:sqrt() end, function(a) return (a * 3):floor() end,\n"
    "    function(a) return a:step(number(), number()) * any() end,\n"
    "    function(a) return a:spline { { -1, 2 }, { 0, -1 }, { 0.3, 0 }, { 2, 3 } } end,\n"
    "    function(a) return terrain.select(a, any(), any()) end,\n"
    "    function(a) return a:clamp(-3, 3) ^ 2 end, function(a) return a + number() end }\n"
    "local sum = 0\n"
    "for index = 1, 60 do\n"
    "    made[#made + 1] = steps[roll(#steps)](made[roll(2) == 1 and #made or roll(#made)])\n"
    "    sum = index %% 6 == 0 and sum + made[#made] or sum\n"
    "end\n"
    "terrain.world { ground = sum, water = made[40] }\n";

static float reference_spline(const spline *spline, float x) {
    const knot *knot = &spline->knots[spline_find_knot(spline, x)];
    float t = fminf(fmaxf((x - knot->x) * knot->inverse_width, 0), 1);
    float y = knot->y + t * (knot->a + t * (knot->b + t * knot->c));
    return fminf(fmaxf(y, knot->span.low), knot->span.high);
}

static float reference_value(const node *node, int3 cell, float a, float b, float c) {
    const float results[OP_COUNT] = {
        [OP_X] = (float)cell.x + 0.5f,
        [OP_Y] = (float)cell.y + 0.5f,
        [OP_Z] = (float)cell.z + 0.5f,
        [OP_ADD] = a + b,
        [OP_SUBTRACT] = a - b,
        [OP_MULTIPLY] = a * b,
        [OP_MULTIPLY_ADD] = a * b + c,
        [OP_DIVIDE] = a / (fabsf(b) < MIN_DIVISOR ? MIN_DIVISOR : b),
        [OP_MIN] = fminf(a, b),
        [OP_MAX] = fmaxf(a, b),
        [OP_LESS] = a < b ? 1.0f : 0.0f,
        [OP_ABS] = fabsf(a),
        [OP_SQRT] = sqrtf(fmaxf(a, 0)),
        [OP_FLOOR] = floorf(a),
        [OP_SPLINE] = node->op == OP_SPLINE ? reference_spline(&node->spline, a) : 0,
        [OP_SELECT] = a > 0 ? b : c,
    };
    return node->op <= OP_TEMPLATE ? node->bounds.low : results[node->op];
}

typedef float batch_values[BATCH_SIZE];
enum { CHECKED_EVERY = 13 };

static void evaluate_all_nodes(const recipe *recipe, const batch *layer, batch_values *values) {
    static batch positions;
    positions = *layer;
    positions.is_slice = false;
    for (int index = 0; index < recipe->node_count; index++) {
        const node *node = &recipe->nodes[index];
        const uint16_t *inputs = node->inputs;
        if (node->op == OP_NOISE)
            SIMD_CALL(simd_detect(), noise_sample)(&node->noise, &positions, nullptr,
                                                   values[index]);
        else if (node->op == OP_RANDOM)
            SIMD_CALL(simd_detect(), random_sample)(&node->noise, &positions, values[index]);
        else
            for (int n = 0; n < BATCH_SIZE; n += CHECKED_EVERY)
                values[index][n] = reference_value(
                    node, int3_add(layer->origin, (int3){n % CHUNK_SIZE, 0, n / CHUNK_SIZE}),
                    values[inputs[0]][n], values[inputs[1]][n], values[inputs[2]][n]);
    }
}

static void assert_within(const float *values, range bounds) {
    for (int n = 0; n < BATCH_SIZE; n += CHECKED_EVERY)
        if (!(values[n] >= bounds.low && values[n] <= bounds.high))
            fail_msg("%.9g is outside %.9g to %.9g", values[n], bounds.low, bounds.high);
}

static void check_slice(const recipe *recipe, evaluator *evaluator, batch_values *reference) {
    for (output output = 0; output < OUTPUT_COUNT; output++) {
        field_values found = evaluator_get_values(evaluator, recipe->outputs[output]);
        for (int n = 0; n < BATCH_SIZE; n += CHECKED_EVERY)
            assert_true(field_get_value(found, n) == reference[recipe->outputs[output]][n]);
    }
    for (int index = 0; index < recipe->node_count; index++) {
        const node *node = &recipe->nodes[index];
        assert_within(reference[index], node->bounds);
        // The buffer of a y-invariant node with one user may have been reused.
        if (!node->y_invariant || node->use_count > 1)
            assert_within(reference[index], evaluator_get_range(evaluator, index));
    }
}

static void check_recipe(const recipe *recipe, simd_level simd, random_stream *random) {
    batch_values *reference = calloc((size_t)recipe->node_count, sizeof *reference);
    evaluator *evaluator = evaluator_create(recipe, simd);
    for (int column = 0; column < 2; column++) {
        batch *layer = evaluator_reset(evaluator);
        batch_init_slice(layer);
        layer->origin = get_chunk_origin(
            (int3){random_next_int(random, -9, 9), 0, random_next_int(random, -9, 9)});
        for (int slab = 0; slab < 3; slab++) {
            int low = random_next_int(random, -40, 40), high = low + random_next_int(random, 0, 6);
            evaluator_set_y_bounds(evaluator, low, high);
            for (int y = low; y <= high; y += 2) {
                evaluator_set_y(evaluator, y);
                evaluate_all_nodes(recipe, layer, reference);
                check_slice(recipe, evaluator, reference);
            }
        }
    }
    evaluator_destroy(evaluator);
    free(reference);
}

static void test_evaluator_matches_brute_force(void **state) {
    block_table *blocks = test_blocks_create();
    random_stream random = {2};
    for (int trial = 0; trial < 40; trial++) {
        char text[sizeof random_recipe + 16];
        snprintf(text, sizeof text, random_recipe, trial);
        test_terrain fixture = terrain_open_text(blocks->content, *state, text);
        FOR_EACH_SIMD (simd)
            check_recipe(fixture.recipe, simd, &random);
        terrain_close(&fixture);
    }
    block_table_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_evaluator_matches_brute_force)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
