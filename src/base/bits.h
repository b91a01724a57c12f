// Iteration over a bit mask.
#pragma once

#include <stdint.h>

// Iterates `bit` over the indices of the set bits of `bits`, in ascending order.
#define FOR_BITS(bit, bits)                                                                        \
    for (uint64_t bit##_rest = (bits), bit##_once = 1; bit##_rest;                                 \
         bit##_rest &= bit##_rest - 1, bit##_once = 1)                                             \
        for (int bit = __builtin_ctzll(bit##_rest); bit##_once; bit##_once = 0)
