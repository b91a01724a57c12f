// Interval bounds on a field's values. They use the same float operations as the values, and
// rounding is monotonic, so they hold exactly.
#pragma once

typedef struct range {
    float low, high;
} range;

// A divisor nearer to zero than this is replaced by it.
static constexpr float MIN_DIVISOR = 1e-6f;

static inline float min_float(float a, float b) { return a < b ? a : b; }
static inline float max_float(float a, float b) { return a > b ? a : b; }

static inline range range_union(range a, range b) {
    return (range){min_float(a.low, b.low), max_float(a.high, b.high)};
}
static inline range range_from_value(float value) { return (range){value, value}; }
static inline bool range_is_constant(range a) { return a.low == a.high; }
static inline bool range_is_zero(range a) { return a.low == 0 && a.high == 0; }

// A spline is constant before its first knot and after its last. Between two knots it is y + t (a +
// t (b + t c)) for t in [0, 1], clamped to `span`.
typedef struct knot {
    float x, y;
    float inverse_width, a, b, c;
    range span;
} knot;

typedef struct spline {
    const knot *knots;
    int knot_count;
} spline;

// Returns the index of the last knot at or before `x`, or 0 if there is none.
static inline int spline_find_knot(const spline *spline, float x) {
    int index = 0;
    while (index + 1 < spline->knot_count && spline->knots[index + 1].x <= x)
        index++;
    return index;
}
