#include "formats/packed_array.h"

static inline uint64_t load_word(packed_array array, size_t index) {
    return load_big_endian(array.words + 8 * index, 8);
}

bool packed_array_decode(packed_array array, size_t first, size_t count, const uint16_t *palette,
                         size_t palette_size, uint16_t *cells) {
    if (!count)
        return true;
    const unsigned bits = array.bits, per_word = 64 / bits;
    const uint64_t mask = ((uint64_t)1 << bits) - 1;
    const size_t start =
        array.is_padded ? first / per_word * 64 + first % per_word * bits : first * bits;
    size_t word_index = start / 64;
    uint64_t word = load_word(array, word_index) >> start % 64;
    unsigned remaining_bits = 64 - start % 64;
    for (size_t cell = 0; cell < count; cell++) {
        uint64_t index = word;
        if (remaining_bits >= bits) {
            word >>= bits;
            remaining_bits -= bits;
        } else {
            const unsigned carried_bits = array.is_padded ? 0 : remaining_bits;
            word = load_word(array, ++word_index);
            index = (carried_bits ? index : 0) | word << carried_bits;
            word >>= bits - carried_bits;
            remaining_bits = 64 - (bits - carried_bits);
        }
        if ((index & mask) >= palette_size)
            return false;
        cells[cell] = palette[index & mask];
    }
    return true;
}
