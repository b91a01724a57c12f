#include "terrain/recipe.h"

static range range_enclose(float a, float b, float c, float d) {
    return (range){min_float(min_float(a, b), min_float(c, d)),
                   max_float(max_float(a, b), max_float(c, d))};
}

static range range_abs(range a) {
    return (range){max_float(max_float(a.low, -a.high), 0), max_float(-a.low, a.high)};
}

static range range_add(range a, range b) { return (range){a.low + b.low, a.high + b.high}; }

static range range_multiply(const node *node, range a, range b) {
    if (node->inputs[0] == node->inputs[1])
        a = b = range_abs(a);
    return range_enclose(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
}

static range range_divide(range a, range b) {
    if (range_abs(b).low >= MIN_DIVISOR)
        return range_enclose(a.low / b.low, a.low / b.high, a.high / b.low, a.high / b.high);
    float largest = range_abs(a).high / MIN_DIVISOR;
    return (range){-largest, largest};
}

static range range_spline(const spline *spline, range a) {
    if (a.high <= spline->knots[0].x)
        return range_from_value(spline->knots[0].y);
    int index = spline_find_knot(spline, a.low), last = spline_find_knot(spline, a.high);
    range result = spline->knots[index].span;
    while (index < last)
        result = range_union(result, spline->knots[++index].span);
    return result;
}

static range range_select(range condition, range then, range otherwise) {
    if (condition.low > 0)
        return then;
    return condition.high <= 0 ? otherwise : range_union(then, otherwise);
}

range node_infer_range(const node *node, const range inputs[MAX_INPUTS]) {
    range a = inputs[0], b = inputs[1];
    switch (node->op) {
    case OP_ADD:
        return range_add(a, b);
    case OP_SUBTRACT:
        return (range){a.low - b.high, a.high - b.low};
    case OP_MULTIPLY:
        return range_multiply(node, a, b);
    case OP_MULTIPLY_ADD:
        return range_add(range_multiply(node, a, b), inputs[2]);
    case OP_DIVIDE:
        return range_divide(a, b);
    case OP_MIN:
        return (range){min_float(a.low, b.low), min_float(a.high, b.high)};
    case OP_MAX:
        return (range){max_float(a.low, b.low), max_float(a.high, b.high)};
    case OP_LESS:
        return (range){a.high < b.low ? 1.0f : 0.0f, a.low < b.high ? 1.0f : 0.0f};
    case OP_ABS:
        return range_abs(a);
    case OP_SQRT:
        return (range){sqrtf(max_float(a.low, 0)), sqrtf(max_float(a.high, 0))};
    case OP_FLOOR:
        return (range){floorf(a.low), floorf(a.high)};
    case OP_SPLINE:
        return range_spline(&node->spline, a);
    case OP_SELECT:
        return range_select(a, b, inputs[2]);
    default:
        return node->bounds;
    }
}
