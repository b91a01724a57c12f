// Block ids are allocated in ranges by lighting class, so that a kernel can classify a row with one
// vector comparison and no lookup table.
#pragma once

#include "karst.h"

enum {
    FIRST_TRANSPARENT_ID = 1,
    FIRST_SHADING_ID = 1,  // light passes, but direct sunlight ends: leaves
    FIRST_CLEAR_ID = 1025, // light and sunlight pass: glass, plants
    // The upper part of the clear range, in which light looks up `light_barriers`. Blocks that have
    // barriers are allocated downwards from its end, and the class is full before they reach
    // its start: the ids below it are fewer than the reserved ones and the built-in default states
    // without barriers, which include the terrain's plants.
    FIRST_BARRIER_ID = FIRST_CLEAR_ID + 176,
    FIRST_TRANSPARENT_EMISSIVE_ID = 7168, // torches
    FIRST_OPAQUE_EMISSIVE_ID = 8192,      // lamps
    FIRST_OPAQUE_NON_EMISSIVE_ID = 9216,
    BLOCK_ID_END = 65536,
    FIRST_OPAQUE_ID = FIRST_OPAQUE_EMISSIVE_ID,
};

static inline bool block_is_opaque(karst_block block) { return block >= FIRST_OPAQUE_ID; }

static inline bool block_is_emissive(karst_block block) {
    return block >= FIRST_TRANSPARENT_EMISSIVE_ID && block < FIRST_OPAQUE_NON_EMISSIVE_ID;
}

static inline bool block_modifies_light(karst_block block) {
    return block >= FIRST_BARRIER_ID && block < FIRST_OPAQUE_NON_EMISSIVE_ID;
}

static inline bool block_occludes_sunlight(karst_block block) {
    return block_is_opaque(block) || (block >= FIRST_SHADING_ID && block < FIRST_CLEAR_ID);
}
