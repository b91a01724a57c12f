#include "terrain/reader.h"

// Every field's bounds must lie within this, so that no operation yields infinity or NaN.
static constexpr float MAX_FIELD_MAGNITUDE = 1e30f;

enum { MAX_AMPLITUDE = 1024, WORLD_MARGIN = 4096 };

// The set of cells that share one noise value.
typedef enum scope { SCOPE_CELL, SCOPE_COLUMN, SCOPE_WORLD, SCOPE_COUNT } scope;

static void read_constant(reader *reader, node *node) {
    karst_block block = 0;
    karst_material material = 0;
    float value;
    if (node->op == OP_NUMBER) {
        value = read_float(reader);
    } else if (node->op == OP_BLOCK) {
        reader_expect(reader, read_block(reader, &block), "a block has no name");
        node->type = TYPE_BLOCK;
        value = block;
    } else if (node->op == OP_MATERIAL) {
        reader_expect(reader, read_material(reader, &material), "a material has no name");
        node->type = TYPE_MATERIAL;
        value = material;
    } else {
        int index = (int)read_unsigned(reader, 2);
        reader_expect(reader, index < reader->recipe->template_count,
                      "a template index is out of range");
        node->type = TYPE_TEMPLATE;
        value = (float)index;
    }
    node->bounds = range_from_value(value);
}

static void read_octaves(reader *reader, noise *noise, uint64_t seed) {
    recipe *recipe = reader->recipe;
    noise->ridged = read_enum(reader, 2);
    noise->bias = read_float(reader);
    noise->octave_count = (int)read_unsigned(reader, 1);
    noise->octaves = recipe->octaves + recipe->octave_count;
    reader_expect(reader, noise->octave_count > 0, "a noise has no octaves");
    if (!reader_check_limit(reader, recipe->octave_count + noise->octave_count, MAX_OCTAVES,
                            "octaves of noise"))
        return;
    for (int index = 0; index < noise->octave_count; index++) {
        uint32_t step_xz = read_unsigned(reader, 4), step_y = read_unsigned(reader, 4);
        float amplitude = read_float(reader);
        reader_expect(reader,
                      step_xz <= MAX_LATTICE_STEP && step_y <= MAX_LATTICE_STEP &&
                          (step_y == 0) == noise->y_invariant && fabsf(amplitude) <= MAX_AMPLITUDE,
                      "an octave is out of range");
        recipe->octaves[recipe->octave_count++] =
            octave_make(step_xz, step_y, amplitude, seed + (uint64_t)index);
    }
}

static void read_noise(reader *reader, node *node) {
    noise *noise = &node->noise;
    uint64_t seed = read_seed(reader);
    noise->seed = (uint32_t)seed;
    scope scope = (enum scope)read_enum(reader, node->op == OP_RANDOM ? SCOPE_COUNT : SCOPE_WORLD);
    node->y_invariant = noise->y_invariant = scope != SCOPE_CELL;
    noise->shift.x = read_signed(reader, 2);
    noise->shift.y = read_signed(reader, 2);
    noise->shift.z = read_signed(reader, 2);
    node->bounds = (range){node->op == OP_NOISE ? -1.0f : 0.0f, 1};
    if (node->op == OP_NOISE)
        read_octaves(reader, noise, seed);
    if (scope == SCOPE_WORLD)
        node->bounds = range_from_value((float)(noise->seed >> 8) * 0x1p-24f);
}

// Fits the cubic Hermite segment between `from` and `to`, with end slopes `start` and `end`.
static void fit_segment(reader *reader, knot *from, const knot *to, float start, float end) {
    float width = to->x - from->x, rise = to->y - from->y;
    if (!reader_expect(reader, width >= MIN_DIVISOR, "a spline's points are not in order"))
        return;
    from->inverse_width = 1 / width;
    from->a = start * width;
    from->b = 3 * rise - (2 * start + end) * width;
    from->c = (start + end) * width - 2 * rise;
    from->span = rise < 0 ? (range){to->y, from->y} : (range){from->y, to->y};
    reader_expect(reader, fabsf(from->a) + fabsf(from->b) + fabsf(from->c) <= MAX_FIELD_MAGNITUDE,
                  "a spline's coefficients exceed 1e30");
}

static void read_spline(reader *reader, spline *spline) {
    recipe *recipe = reader->recipe;
    knot *knots = recipe->knots + recipe->knot_count;
    int count = (int)read_unsigned(reader, 1);
    reader_expect(reader, count > 0, "a spline has no points");
    if (!reader_check_limit(reader, recipe->knot_count + count, MAX_KNOTS, "points in splines"))
        return;
    float slope_before = 0;
    for (int index = 0; index < count; index++) {
        knots[index].x = read_float(reader);
        knots[index].y = read_float(reader);
        knots[index].span = range_from_value(knots[index].y);
        reader_expect(reader, fabsf(knots[index].x) <= MAX_FIELD_MAGNITUDE,
                      "a spline point's x exceeds 1e30");
        float slope = read_float(reader);
        if (index > 0)
            fit_segment(reader, &knots[index - 1], &knots[index], slope_before, slope);
        slope_before = slope;
    }
    recipe->knot_count += count;
    *spline = (struct spline){knots, count};
}

static void read_operation(reader *reader, node *node) {
    if (node->op == OP_SELECT)
        node->type = (field_type)read_enum(reader, TYPE_TEMPLATE + 1);
    range inputs[MAX_INPUTS] = {0};
    for (int input = 0; input < get_input_count(node->op); input++) {
        node->inputs[input] = read_field(reader, input == 0 ? TYPE_NUMBER : node->type);
        const struct node *source = &reader->recipe->nodes[node->inputs[input]];
        inputs[input] = source->bounds;
        node->y_invariant &= source->y_invariant;
        node->depth = max_int(node->depth, source->depth + 1);
    }
    if (node->op == OP_SPLINE)
        read_spline(reader, &node->spline);
    if (reader_check_limit(reader, node->depth, MAX_NODE_DEPTH, "operations in a chain"))
        node->bounds = node_infer_range(node, inputs);
}

static void read_node(reader *reader, node *node) {
    node->op = (operation)read_enum(reader, OP_COUNT);
    node->y_invariant = node->op != OP_Y;
    if (node->op <= OP_TEMPLATE) {
        read_constant(reader, node);
    } else if (node->op <= OP_Z) {
        float edge = (float)((node->y_invariant ? KARST_MAX_XZ : KARST_MAX_Y) + WORLD_MARGIN);
        node->bounds = (range){-edge, edge};
    } else if (node->op <= OP_RANDOM) {
        read_noise(reader, node);
    } else if (node->op == OP_CELL_SIZE) {
        node->bounds = (range){1, MAX_CELL_SIZE};
    } else {
        read_operation(reader, node);
    }
    reader_expect(reader,
                  node->bounds.low >= -MAX_FIELD_MAGNITUDE &&
                      node->bounds.high <= MAX_FIELD_MAGNITUDE,
                  "a field may grow past 1e30 somewhere in the world; clamp it");
}

void read_nodes(reader *reader) {
    recipe *recipe = reader->recipe;
    int count = (int)read_unsigned(reader, 2);
    reader_check_limit(reader, count, MAX_NODES, "nodes");
    for (int index = 0; !reader->input.failed && index < count; recipe->node_count = ++index)
        read_node(reader, &recipe->nodes[index]);
}
