#include "base/dispatch.h"

#include <stdlib.h>
#include <string.h>

simd_level simd_detect(void) {
    const char *setting = getenv("KARST_SIMD");
    if (setting && strcmp(setting, "off") == 0)
        return SIMD_BASELINE;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        return SIMD_AVX2;
#endif
    return SIMD_BASELINE;
}
