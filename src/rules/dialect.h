// This directory compiles both as C and as GLSL. `ints` has eight lanes here, and one in
// dialect.glsl. Code branches only on uniform values. A per-lane comparison returns a mask, all
// ones where it holds, and `pick` selects by it.
#pragma once

#include "base/simd.h"

#include <stdbool.h>

#define RULE SIMD_INLINE
#define RULE_STRUCT(name)                                                                          \
    typedef struct name name;                                                                      \
    struct name

typedef i32x8 ints;
typedef u32x8 uints;
typedef f32x8 floats;

// These accept scalars as well as vectors.
#define as_ints(value) ((ints){0} + (value))
#define is_less(a, b) less_i32(as_ints(a), as_ints(b))
#define is_equal(a, b) equal_i32(as_ints(a), as_ints(b))
#define pick(mask, then, otherwise) select_i32(mask, as_ints(then), as_ints(otherwise))
#define lesser(a, b) min_lanes(as_ints(a), as_ints(b))
#define greater(a, b) max_lanes(as_ints(a), as_ints(b))

RULE ints min_lanes(ints a, ints b) { return pick(is_less(a, b), a, b); }
RULE ints max_lanes(ints a, ints b) { return pick(is_less(a, b), b, a); }
RULE bool any_lane(ints mask) { return has_any_bit((u64x4)mask); }

RULE uints to_uints(ints values) { return (uints)values; }
RULE ints to_ints(uints values) { return (ints)values; }
RULE floats to_floats(ints values) { return convert_to_f32(values); }
RULE ints truncated(floats values) { return truncate_f32(values); }
RULE floats square_root(floats values) { return sqrt_f32(values); }

// Exact for operands from 0 to 2^23, where a float quotient cannot round up to an integer.
RULE ints quotient(ints a, ints b) { return truncated(to_floats(a) / to_floats(b)); }

// The address of a sample in a field.
typedef const int32_t *field_place;
RULE ints sample_at(field_place place) { return SIMD_LOAD(ints, place); }
