// Bounds of 16-byte vertices that begin with 16-bit x, y and z. Only three lanes are used, but
// processing all eight compiles to one instruction per bound.
#pragma once

#include <stdint.h>
#include <string.h>

enum { VERTEX_WORDS = 8 };

typedef struct word_bounds {
    int16_t low[VERTEX_WORDS], high[VERTEX_WORDS];
} word_bounds;

static inline word_bounds word_bounds_make_empty(void) {
    return (word_bounds){{INT16_MAX, INT16_MAX, INT16_MAX}, {INT16_MIN, INT16_MIN, INT16_MIN}};
}

// Unsigned coordinates need a right `shift` to fit in int16_t.
static inline void word_bounds_include(word_bounds *bounds, const void *vertex, int shift) {
    uint16_t words[VERTEX_WORDS];
    memcpy(words, vertex, sizeof words);
    for (int lane = 0; lane < VERTEX_WORDS; lane++) {
        int16_t value = (int16_t)(words[lane] >> shift);
        bounds->low[lane] = (int16_t)(value < bounds->low[lane] ? value : bounds->low[lane]);
        bounds->high[lane] = (int16_t)(value > bounds->high[lane] ? value : bounds->high[lane]);
    }
}
