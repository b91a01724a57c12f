// 32-byte vectors for kernels. Arithmetic uses the compiler's vector operators. The helpers cover
// what those cannot express, or compile poorly for 16-byte registers, chiefly comparisons.
#pragma once

#include "base/dispatch.h"

#include <stdint.h>
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>
#elifdef __SSE2__
#include <emmintrin.h> // compiles much faster
#endif

// These types allow unaligned and aliased access.
#define SIMD_VECTOR __attribute__((vector_size(32), aligned(1), may_alias))
typedef int8_t i8x32 SIMD_VECTOR;
typedef uint8_t u8x32 SIMD_VECTOR;
typedef int16_t i16x16 SIMD_VECTOR;
typedef uint16_t u16x16 SIMD_VECTOR;
typedef int32_t i32x8 SIMD_VECTOR;
typedef uint32_t u32x8 SIMD_VECTOR;
typedef uint64_t u64x4 SIMD_VECTOR;
typedef float f32x8 SIMD_VECTOR;

// 16-byte vectors are native on every target, so the compiler's comparison operators are efficient.
#define SIMD_HALF_VECTOR __attribute__((vector_size(16), aligned(1), may_alias))
typedef uint8_t u8x16 SIMD_HALF_VECTOR;
typedef uint16_t u16x8 SIMD_HALF_VECTOR;
typedef int32_t i32x4 SIMD_HALF_VECTOR;
typedef uint32_t u32x4 SIMD_HALF_VECTOR;
typedef float f32x4 SIMD_HALF_VECTOR;

#define SIMD_INLINE static inline __attribute__((always_inline))
#define SIMD_LOAD(type, address) (*(const type *)(address))
#define SIMD_STORE(type, address, value) (*(type *)(address) = (value))

#if defined(__SSE2__) && !defined(__AVX2__)
#define SIMD_HALF(vector, half) _mm_loadu_si128((const __m128i *)&(vector) + (half))
#endif

// Without AVX2, GCC would store a scalar operand lane by lane, and stall on loading it.
SIMD_INLINE u16x16 broadcast_u16(uint16_t value) {
#ifdef __AVX2__
    return (u16x16){0} + value;
#else
    u16x16 all;
    ((u16x8 *)&all)[0] = ((u16x8 *)&all)[1] = (u16x8){0} + value;
    return all;
#endif
}

// Bit n is the sign of byte n.
SIMD_INLINE uint32_t movemask_i8(i8x32 bytes) {
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_epi8((__m256i)bytes);
#elif defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8(SIMD_HALF(bytes, 0)) |
           (uint32_t)_mm_movemask_epi8(SIMD_HALF(bytes, 1)) << 16;
#else
    uint32_t signs = 0;
    for (int lane = 0; lane < 32; lane++)
        signs |= (uint32_t)(bytes[lane] < 0) << lane;
    return signs;
#endif
}

// Narrows the 32 lanes of `low` and then `high` to bytes, with signed saturation.
SIMD_INLINE i8x32 saturate_i16(i16x16 low, i16x16 high) {
#if defined(__AVX2__)
    return (i8x32)_mm256_permute4x64_epi64(_mm256_packs_epi16((__m256i)low, (__m256i)high), 0xD8);
#elif defined(__SSE2__)
    i8x32 bytes;
    _mm_storeu_si128((__m128i *)&bytes, _mm_packs_epi16(SIMD_HALF(low, 0), SIMD_HALF(low, 1)));
    _mm_storeu_si128((__m128i *)&bytes + 1,
                     _mm_packs_epi16(SIMD_HALF(high, 0), SIMD_HALF(high, 1)));
    return bytes;
#else
    i8x32 bytes;
    for (int lane = 0; lane < 32; lane++) {
        int value = lane < 16 ? low[lane] : high[lane - 16];
        bytes[lane] = (int8_t)(value < INT8_MIN ? INT8_MIN : value > INT8_MAX ? INT8_MAX : value);
    }
    return bytes;
#endif
}

// Bit n is the sign of the nth of the 32 lanes in `low` and then `high`.
SIMD_INLINE uint32_t movemask_i16(i16x16 low, i16x16 high) {
    return movemask_i8(saturate_i16(low, high));
}

// Bit n is the sign of lane n.
SIMD_INLINE uint32_t movemask_i32(i32x8 lanes) {
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
#elif defined(__SSE2__)
    return (uint32_t)(_mm_movemask_ps((__m128)SIMD_HALF(lanes, 0)) |
                      _mm_movemask_ps((__m128)SIMD_HALF(lanes, 1)) << 4);
#else
    uint32_t signs = 0;
    for (int lane = 0; lane < 8; lane++)
        signs |= (uint32_t)(lanes[lane] < 0) << lane;
    return signs;
#endif
}

// Defines a comparison that sets a lane to all ones where it is true. Without AVX2 it compares two
// halves, since GCC would otherwise scalarize it.
#ifdef __AVX2__
#define SIMD_COMPARE(name, result, vector, lane, operator)                                         \
    SIMD_INLINE result name(vector a, vector b) { return (result)(a operator b); }
#else
#define SIMD_COMPARE(name, result, vector, lane, operator)                                         \
    SIMD_INLINE result name(vector a, vector b) {                                                  \
        typedef lane half __attribute__((vector_size(16), aligned(1), may_alias));                 \
        result mask;                                                                               \
        ((half *)&mask)[0] = (half)(((half *)&a)[0] operator((half *)&b)[0]);                      \
        ((half *)&mask)[1] = (half)(((half *)&a)[1] operator((half *)&b)[1]);                      \
        return mask;                                                                               \
    }
#endif

SIMD_COMPARE(equal_u8, i8x32, u8x32, uint8_t, ==)
SIMD_COMPARE(equal_u16, i16x16, u16x16, uint16_t, ==)
SIMD_COMPARE(less_u16, i16x16, u16x16, uint16_t, <)
SIMD_COMPARE(less_i16, i16x16, i16x16, int16_t, <)
SIMD_COMPARE(equal_i32, i32x8, i32x8, int32_t, ==)
SIMD_COMPARE(less_i32, i32x8, i32x8, int32_t, <)
SIMD_COMPARE(less_f32, i32x8, f32x8, float, <)

SIMD_INLINE f32x8 select_f32(i32x8 where, f32x8 then, f32x8 otherwise) {
    return (f32x8)(((i32x8)then & where) | ((i32x8)otherwise & ~where));
}

SIMD_INLINE int has_any_bit(u64x4 bits) {
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)bits, (__m256i)bits);
#else
    return (bits[0] | bits[1] | bits[2] | bits[3]) != 0;
#endif
}

// All ones in lane n if bit n is set.
SIMD_INLINE i16x16 expand_bits_to_lanes(uint16_t bits) {
    const u16x16 lane_bits = {1,   2,   4,    8,    16,   32,   64,    128,
                              256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    return equal_u16(lane_bits & broadcast_u16(bits), lane_bits);
}

// Bit n is set if `a[n] == b[n]`, for 32 values.
SIMD_INLINE uint32_t compare_rows_equal(const uint16_t *a, const uint16_t *b) {
    return movemask_i16(equal_u16(SIMD_LOAD(u16x16, a), SIMD_LOAD(u16x16, b)),
                        equal_u16(SIMD_LOAD(u16x16, a + 16), SIMD_LOAD(u16x16, b + 16)));
}

// Bit n is set if `low <= row[n] < end`, for 32 values.
SIMD_INLINE uint32_t compare_row_in_range(const uint16_t *row, int low, int end) {
    u16x16 first = broadcast_u16((uint16_t)low), span = broadcast_u16((uint16_t)(end - low));
    return movemask_i16(less_u16(SIMD_LOAD(u16x16, row) - first, span),
                        less_u16(SIMD_LOAD(u16x16, row + 16) - first, span));
}

// Bit n is set if `row[n] >= low`, for 32 values. `low` must be at most 32768.
SIMD_INLINE uint32_t compare_row_at_least(const uint16_t *row, int low) {
#ifdef __AVX2__
    const __m256i *halves = (const __m256i *)row, bias = _mm256_set1_epi16((short)(32768 - low));
    return movemask_i16((i16x16)_mm256_adds_epu16(_mm256_loadu_si256(halves), bias),
                        (i16x16)_mm256_adds_epu16(_mm256_loadu_si256(halves + 1), bias));
#else
    return ~compare_row_in_range(row, 0, low);
#endif
}

SIMD_INLINE i16x16 min_i16(i16x16 a, i16x16 b) {
#ifdef __AVX2__
    return (i16x16)_mm256_min_epi16((__m256i)a, (__m256i)b);
#else
    return b ^ ((a ^ b) & less_i16(a, b));
#endif
}

// Bit n is the sign of lane n.
SIMD_INLINE uint32_t movemask_u64(u64x4 lanes) {
#if defined(__AVX2__)
    return (uint32_t)_mm256_movemask_pd((__m256d)lanes);
#elif defined(__SSE2__)
    return (uint32_t)(_mm_movemask_pd((__m128d)SIMD_HALF(lanes, 0)) |
                      _mm_movemask_pd((__m128d)SIMD_HALF(lanes, 1)) << 2);
#else
    return (uint32_t)(lanes[0] >> 63 | lanes[1] >> 63 << 1 | lanes[2] >> 63 << 2 |
                      lanes[3] >> 63 << 3);
#endif
}

// GCC would compile these conversions as two halves and a merge.
#ifdef __AVX2__
SIMD_INLINE u32x8 widen_u8(const uint8_t bytes[8]) {
    return (u32x8)_mm256_cvtepu8_epi32(_mm_loadu_si64(bytes));
}
SIMD_INLINE u16x16 widen_u8_to_u16(u8x16 lanes) {
    return (u16x16)_mm256_cvtepu8_epi16((__m128i)lanes);
}
SIMD_INLINE u32x8 widen_u16(u16x8 lanes) { return (u32x8)_mm256_cvtepu16_epi32((__m128i)lanes); }
SIMD_INLINE u64x4 widen_u32(u32x4 lanes) { return (u64x4)_mm256_cvtepu32_epi64((__m128i)lanes); }
#else
SIMD_INLINE u32x8 widen_u8(const uint8_t bytes[8]) {
    typedef uint8_t u8x8 __attribute__((vector_size(8), aligned(1), may_alias));
    return __builtin_convertvector(__builtin_convertvector(SIMD_LOAD(u8x8, bytes), u16x8), u32x8);
}
SIMD_INLINE u16x16 widen_u8_to_u16(u8x16 lanes) { return __builtin_convertvector(lanes, u16x16); }
SIMD_INLINE u32x8 widen_u16(u16x8 lanes) { return __builtin_convertvector(lanes, u32x8); }
SIMD_INLINE u64x4 widen_u32(u32x4 lanes) { return __builtin_convertvector(lanes, u64x4); }
#endif

// The low half of each lane of `first`, and then of `second`.
SIMD_INLINE u32x8 narrow_u64(u64x4 first, u64x4 second) {
#ifdef __AVX2__
    __m256 mixed = _mm256_shuffle_ps((__m256)first, (__m256)second, 0x88);
    return (u32x8)_mm256_permute4x64_epi64((__m256i)mixed, 0xD8);
#else
    u32x8 narrow;
    ((u32x4 *)&narrow)[0] = __builtin_convertvector(first, u32x4);
    ((u32x4 *)&narrow)[1] = __builtin_convertvector(second, u32x4);
    return narrow;
#endif
}

// Loads four bytes at each byte offset from `base`. Scalar loads are faster than AVX2's gather.
SIMD_INLINE i32x8 gather_i32(const void *base, i32x8 offsets) {
    typedef int32_t word __attribute__((aligned(1), may_alias));
#define WORD(lane) SIMD_LOAD(word, (const char *)base + offsets[lane])
    return (i32x8){WORD(0), WORD(1), WORD(2), WORD(3), WORD(4), WORD(5), WORD(6), WORD(7)};
#undef WORD
}

// Transposes four vectors into eight records of four words each.
SIMD_INLINE void store_records(void *records, i32x8 a, i32x8 b, i32x8 c, i32x8 d) {
#ifdef __AVX2__
    __m256i ab_low = _mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
    __m256i ab_high = _mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
    __m256i cd_low = _mm256_unpacklo_epi32((__m256i)c, (__m256i)d);
    __m256i cd_high = _mm256_unpackhi_epi32((__m256i)c, (__m256i)d);
    __m128i_u *out = records;
    _mm256_storeu2_m128i(out + 4, out + 0, _mm256_unpacklo_epi64(ab_low, cd_low));
    _mm256_storeu2_m128i(out + 5, out + 1, _mm256_unpackhi_epi64(ab_low, cd_low));
    _mm256_storeu2_m128i(out + 6, out + 2, _mm256_unpacklo_epi64(ab_high, cd_high));
    _mm256_storeu2_m128i(out + 7, out + 3, _mm256_unpackhi_epi64(ab_high, cd_high));
#else
    for (int lane = 0; lane < 8; lane++)
        ((u32x4 *)records)[lane] =
            (u32x4){(uint32_t)a[lane], (uint32_t)b[lane], (uint32_t)c[lane], (uint32_t)d[lane]};
#endif
}

// Correctly rounded, so the result is identical on every CPU.
SIMD_INLINE f32x8 sqrt_f32(f32x8 values) {
#ifdef __AVX2__
    return (f32x8)_mm256_sqrt_ps((__m256)values);
#else
    for (int lane = 0; lane < 8; lane++)
        values[lane] = __builtin_sqrtf(values[lane]);
    return values;
#endif
}

SIMD_INLINE i32x8 select_i32(i32x8 where, i32x8 then, i32x8 otherwise) {
    return (then & where) | (otherwise & ~where);
}
SIMD_INLINE f32x8 convert_to_f32(i32x8 values) { return __builtin_convertvector(values, f32x8); }
SIMD_INLINE i32x8 truncate_f32(f32x8 values) { return __builtin_convertvector(values, i32x8); }
