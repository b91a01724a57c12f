// Locale-independent number formatting, faster than printf. Each function returns the end of its
// output, and writes no terminator.
#pragma once

#include <math.h>
#include <stdint.h>

enum { DECIMAL_UNIT = 10000 };

static inline char *decimal_write_integer(char *text, uint64_t value) {
    char *end = text + 1;
    for (uint64_t remainder = value; remainder >= 10; remainder /= 10)
        end++;
    for (char *digit = end; digit > text; value /= 10)
        *--digit = (char)('0' + value % 10);
    return end;
}

// Four decimal places distinguish any two vertices of a mesh.
static inline int32_t decimal_to_fixed_point(double value) {
    return (int32_t)lrint(value * DECIMAL_UNIT);
}

// Writes a space, then `units` / DECIMAL_UNIT without trailing zeros.
static inline char *decimal_write_fixed_point(char *text, int32_t units) {
    *text++ = ' ';
    if (units < 0)
        *text++ = '-';
    uint32_t size = (uint32_t)(units < 0 ? -units : units), remainder = size % DECIMAL_UNIT;
    text = decimal_write_integer(text, size / DECIMAL_UNIT);
    if (remainder)
        *text++ = '.';
    for (; remainder; remainder = remainder * 10 % DECIMAL_UNIT)
        *text++ = (char)('0' + remainder * 10 / DECIMAL_UNIT);
    return text;
}
