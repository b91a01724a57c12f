// Vector helpers that only the terrain's kernels need. Each gives the same bits on every processor.
#pragma once

#include "base/simd.h"

SIMD_INLINE f32x8 lanes_broadcast(float value) {
    return (f32x8){value, value, value, value, value, value, value, value};
}

SIMD_INLINE f32x8 lanes_abs(f32x8 a) { return (f32x8)((i32x8)a & INT32_MAX); }

// Defines a binary vector function from an x86 `instruction`, or else from the expression
// `fallback`.
#if defined(__AVX2__)
#define LANES_FUNCTION(name, instruction, fallback)                                                \
    SIMD_INLINE f32x8 name(f32x8 a, f32x8 b) { return _mm256_##instruction(a, b); }
#elif defined(__SSE2__)
#define LANES_FUNCTION(name, instruction, fallback)                                                \
    SIMD_INLINE f32x8 name(f32x8 a, f32x8 b) {                                                     \
        f32x8 result;                                                                              \
        for (int half = 0; half < 2; half++)                                                       \
            ((__m128_u *)&result)[half] =                                                          \
                _mm_##instruction((__m128)SIMD_HALF(a, half), (__m128)SIMD_HALF(b, half));         \
        return result;                                                                             \
    }
#else
#define LANES_FUNCTION(name, instruction, fallback)                                                \
    SIMD_INLINE f32x8 name(f32x8 a, f32x8 b) { return fallback; }
#endif

LANES_FUNCTION(lanes_min, min_ps, select_f32(less_f32(a, b), a, b))
LANES_FUNCTION(lanes_max, max_ps, select_f32(less_f32(b, a), a, b))

SIMD_INLINE f32x8 lanes_clamp(f32x8 a, float low, float high) {
    return lanes_min(lanes_max(a, lanes_broadcast(low)), lanes_broadcast(high));
}

SIMD_INLINE f32x8 lanes_floor(f32x8 a) {
    const float integer_threshold = 0x1p23f; // larger floats have no fraction
    i32x8 truncated = truncate_f32(lanes_clamp(a, -integer_threshold, integer_threshold));
    f32x8 floored = convert_to_f32(truncated + less_f32(a, convert_to_f32(truncated)));
    return select_f32(less_f32(lanes_abs(a), lanes_broadcast(integer_threshold)), floored, a);
}

// Each stores the low bits of 32 integers.
SIMD_INLINE void store_low_halves(uint16_t *halves, const i32x8 ints[4]) {
#ifdef __AVX2__
    for (int pair = 0; pair < 2; pair++) {
        __m256i packed = _mm256_packus_epi32((__m256i)ints[2 * pair], (__m256i)ints[2 * pair + 1]);
        SIMD_STORE(u16x16, halves + 16 * pair, (u16x16)_mm256_permute4x64_epi64(packed, 0xD8));
    }
#else
    for (int index = 0; index < 32; index++)
        halves[index] = (uint16_t)ints[index / 8][index % 8];
#endif
}

SIMD_INLINE void store_low_bytes(uint8_t *bytes, const i32x8 ints[4]) {
#ifdef __AVX2__
    __m256i packed = _mm256_packus_epi16(
        _mm256_packus_epi32((__m256i)(ints[0] & UINT8_MAX), (__m256i)(ints[1] & UINT8_MAX)),
        _mm256_packus_epi32((__m256i)(ints[2] & UINT8_MAX), (__m256i)(ints[3] & UINT8_MAX)));
    __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    SIMD_STORE(u8x32, bytes, (u8x32)_mm256_permutevar8x32_epi32(packed, in_order));
#else
    for (int index = 0; index < 32; index++)
        bytes[index] = (uint8_t)ints[index / 8][index % 8];
#endif
}
