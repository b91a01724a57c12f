#include "terrain/arithmetic.h"
#include "terrain/lanes.h"

SIMD_INLINE f32x8 apply_operation(operation op, f32x8 a, f32x8 b, f32x8 c) {
    const f32x8 zero = lanes_broadcast(0), min_divisor = lanes_broadcast(MIN_DIVISOR);
    switch (op) {
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_MULTIPLY_ADD:
        return a * b + c;
    case OP_DIVIDE:
        return a / select_f32(less_f32(lanes_abs(b), min_divisor), min_divisor, b);
    case OP_MIN:
        return lanes_min(a, b);
    case OP_MAX:
        return lanes_max(a, b);
    case OP_LESS:
        return select_f32(less_f32(a, b), lanes_broadcast(1), zero);
    case OP_ABS:
        return lanes_abs(a);
    case OP_SQRT:
        return sqrt_f32(lanes_max(a, zero));
    case OP_FLOOR:
        return lanes_floor(a);
    default:
        return select_f32(less_f32(zero, a), b, c);
    }
}

// `op` is a constant wherever this is inlined, so each operation gets a loop of its own.
SIMD_INLINE void apply_to_batch(operation op, const field_values *inputs, int count,
                                float *results) {
    field_values a = inputs[0], b = inputs[get_input_count(op) > 1],
                 c = inputs[get_input_count(op) - 1];
#pragma GCC unroll 4
    for (int first = 0; first < count; first += LANES) {
        SIMD_STORE(f32x8, results + first,
                   apply_operation(op, SIMD_LOAD(f32x8, a.values), SIMD_LOAD(f32x8, b.values),
                                   SIMD_LOAD(f32x8, c.values)));
        a.values += a.step;
        b.values += b.step;
        c.values += c.step;
    }
}

void SIMD_KERNEL(arithmetic_apply)(operation op, const field_values inputs[MAX_INPUTS], int count,
                                   float *results) {
#define LOOP_FOR(name)                                                                             \
    case name:                                                                                     \
        apply_to_batch(name, inputs, count, results);                                              \
        break
    switch (op) {
        LOOP_FOR(OP_ADD);
        LOOP_FOR(OP_SUBTRACT);
        LOOP_FOR(OP_MULTIPLY);
        LOOP_FOR(OP_MULTIPLY_ADD);
        LOOP_FOR(OP_DIVIDE);
        LOOP_FOR(OP_MIN);
        LOOP_FOR(OP_MAX);
        LOOP_FOR(OP_LESS);
        LOOP_FOR(OP_ABS);
        LOOP_FOR(OP_SQRT);
        LOOP_FOR(OP_FLOOR);
    default:
        apply_to_batch(OP_SELECT, inputs, count, results);
    }
}

SIMD_INLINE f32x8 evaluate_segment(const knot *knot, f32x8 x) {
    f32x8 t = lanes_clamp((x - knot->x) * knot->inverse_width, 0, 1);
    return lanes_clamp(knot->y + t * (knot->a + t * (knot->b + t * knot->c)), knot->span.low,
                       knot->span.high);
}

// Evaluates only the segments from `knot` to `highest` that some lane of `x` lies in.
SIMD_INLINE f32x8 evaluate_segments(const knot *knot, const struct knot *highest, f32x8 x) {
    const uint32_t all_lanes = (1U << LANES) - 1;
    uint32_t before_next = 0;
    while (knot < highest && !(before_next = movemask_i32(less_f32(x, lanes_broadcast(knot[1].x)))))
        knot++;
    f32x8 y = range_is_constant(knot->span) ? lanes_broadcast(knot->span.high)
                                            : evaluate_segment(knot, x);
    if (before_next != all_lanes)
        while (knot++ < highest) {
            const i32x8 before = less_f32(x, lanes_broadcast(knot->x));
            if (movemask_i32(before) == all_lanes)
                break;
            y = select_f32(before, y, evaluate_segment(knot, x));
        }
    return y;
}

void SIMD_KERNEL(spline_apply)(const spline *spline, field_values input, range input_range,
                               int count, float *results) {
    const knot *lowest = &spline->knots[spline_find_knot(spline, input_range.low)];
    const knot *highest = &spline->knots[spline_find_knot(spline, input_range.high)];
    if (lowest == highest) {
        const knot segment = *lowest; // a copy stays in registers, since it cannot alias `results`
        for (int first = 0; first < count; first += LANES, input.values += input.step)
            SIMD_STORE(f32x8, results + first,
                       evaluate_segment(&segment, SIMD_LOAD(f32x8, input.values)));
        return;
    }
    for (int first = 0; first < count; first += LANES, input.values += input.step)
        SIMD_STORE(f32x8, results + first,
                   evaluate_segments(lowest, highest, SIMD_LOAD(f32x8, input.values)));
}

range SIMD_KERNEL(values_compute_range)(const float *values, int count) {
    // Scans from both ends, which shortens the dependency chain.
    f32x8 low = SIMD_LOAD(f32x8, values), high = low;
    for (int front = 0, back = count - LANES; front <= back; front += LANES, back -= LANES) {
        f32x8 a = SIMD_LOAD(f32x8, values + front), b = SIMD_LOAD(f32x8, values + back);
        low = lanes_min(low, lanes_min(a, b));
        high = lanes_max(high, lanes_max(a, b));
    }
    range found = {low[0], high[0]};
    for (int lane = 1; lane < LANES; lane++)
        found = range_union(found, (range){low[lane], high[lane]});
    return found;
}

void SIMD_KERNEL(coordinates_sample)(int32_t origin, const uint32_t *offsets, int count,
                                     float *results) {
    for (int first = 0; first < count; first += LANES)
        SIMD_STORE(f32x8, results + first,
                   convert_to_f32(SIMD_LOAD(i32x8, offsets + first) + origin) + 0.5f);
}

// Rounds `distance` to the nearest non-zero density. Adding 0.0f first converts -0 to +0.
SIMD_INLINE f32x8 quantize_density(f32x8 distance) {
    f32x8 size = lanes_clamp(lanes_abs(distance) * (float)DENSITY_PER_CELL + 0.5f, 1, DENSITY_AIR);
    return (f32x8)((i32x8)size | ((i32x8)(distance + 0.0f) & INT32_MIN));
}

SIMD_INLINE void convert_all(channel_id id, const float *values, int count, void *elements) {
    for (int first = 0; first < count; first += CHUNK_SIZE) {
        i32x8 row[CHUNK_SIZE / LANES];
#pragma GCC unroll 4
        for (int part = 0; part < CHUNK_SIZE / LANES; part++) {
            f32x8 value = SIMD_LOAD(f32x8, values + first + part * LANES);
            row[part] = truncate_f32(id == CHANNEL_DENSITY ? quantize_density(value) : value);
        }
        if (id == CHANNEL_BLOCK)
            store_low_halves((uint16_t *)elements + first, row);
        else
            store_low_bytes((uint8_t *)elements + first, row);
    }
}

void SIMD_KERNEL(values_to_channel)(channel_id id, const float *values, int count, void *elements) {
    if (id == CHANNEL_DENSITY)
        convert_all(CHANNEL_DENSITY, values, count, elements);
    else if (id == CHANNEL_BLOCK)
        convert_all(CHANNEL_BLOCK, values, count, elements);
    else
        convert_all(CHANNEL_MATERIAL, values, count, elements);
}
