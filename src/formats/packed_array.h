// Minecraft's arrays of palette indices, packed from the low bit into big-endian 64-bit words.
#pragma once

#include "shared/byte_reader.h"

typedef struct packed_array {
    const uint8_t *words;
    unsigned bits;  // per index, from 1 to 32
    bool is_padded; // no index spans two words, as in chunks from Minecraft 1.16 on
} packed_array;

enum { LITEMATIC_MIN_BITS = 2 };

// `min_bits` is 4 for the blocks of a chunk.
static inline unsigned packed_array_choose_bits(size_t palette_size, unsigned min_bits) {
    unsigned bits = min_bits;
    while ((uint64_t)1 << bits < palette_size)
        bits++;
    return bits;
}

static inline size_t packed_array_count_words(packed_array array, size_t index_count) {
    const size_t per_word = 64 / array.bits;
    return array.is_padded ? (index_count + per_word - 1) / per_word
                           : (index_count * array.bits + 63) / 64;
}

// Sets `cells` to the `palette` values of `count` indices from number `first`, which `array` must
// have. Returns false if an index is not below `palette_size`.
[[nodiscard]] bool packed_array_decode(packed_array array, size_t first, size_t count,
                                       const uint16_t *palette, size_t palette_size,
                                       uint16_t *cells);
