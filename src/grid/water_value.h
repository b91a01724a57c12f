// The values of CHANNEL_WATER: 0 for none, 1 to 7 for flowing water, KARST_WATER_SOURCE, and above
// that a pond, which is standing water that lasts while it is fed.
#pragma once

#include "base/coords.h"

// Water heights are in 1/32 of a cell.
enum { WATER_UNIT = 32, WATER_SOURCE_HEIGHT = WATER_UNIT * 7 / 8 };

enum {
    WATER_FALLING = KARST_WATER_SOURCE - 1,
    // A pond's value is POND_ZERO plus the height of its surface above the bottom of the cell. A
    // bed of ground lies up to half a cell lower than the cell that rests on it.
    POND_MIN = KARST_WATER_SOURCE + 1,
    POND_ZERO = POND_MIN + WATER_UNIT / 2,
    POND_LAKE_LEVEL = POND_ZERO + WATER_UNIT / 2, // level with the sources of the same layer
    POND_FULL = POND_ZERO + WATER_UNIT,
    WATER_MAX_VALUE = POND_FULL,
};

static inline bool water_is_flowing(int value) { return value > 0 && value < KARST_WATER_SOURCE; }
static inline bool water_is_pond(int value) { return value >= POND_MIN; }

// Returns the height above the bottom of its cell at which the pond `value` is drawn.
static inline int pond_get_drawn_height(int value) {
    return value == POND_LAKE_LEVEL ? WATER_SOURCE_HEIGHT : value - POND_ZERO;
}

// Returns the level that the public API reports for `value`. A pond is not a source.
static inline uint8_t water_get_level(int value) {
    if (!water_is_pond(value))
        return (uint8_t)value;
    return (uint8_t)clamp_int(
        pond_get_drawn_height(value) * KARST_WATER_SOURCE / WATER_SOURCE_HEIGHT, 1, WATER_FALLING);
}
