// Run-time dispatch by instruction set. The build compiles each *_kernel.c once per set. A kernel
// defines its entry point as SIMD_KERNEL(name), its header declares it with SIMD_DECLARE, and
// callers use SIMD_CALL(level, name)(arguments).
#pragma once

typedef enum simd_level { SIMD_BASELINE, SIMD_AVX2 } simd_level;

// Returns the highest level that this CPU supports, or SIMD_BASELINE if KARST_SIMD is "off".
simd_level simd_detect(void);

#ifdef __x86_64__
#define SIMD_DECLARE(result, name, ...)                                                            \
    result name##_baseline(__VA_ARGS__);                                                           \
    result name##_avx2(__VA_ARGS__)
#define SIMD_CALL(level, name) ((level) == SIMD_AVX2 ? name##_avx2 : name##_baseline)
#else
#define SIMD_DECLARE(result, name, ...) result name##_baseline(__VA_ARGS__)
#define SIMD_CALL(level, name) ((void)(level), name##_baseline)
#endif

#ifdef KARST_AVX2_KERNELS
#define SIMD_KERNEL(name) name##_avx2
#else
#define SIMD_KERNEL(name) name##_baseline
#endif
