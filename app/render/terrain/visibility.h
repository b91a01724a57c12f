// The occlusion state of a terrain part, kept between frames.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct visibility {
    bool occluded;            // when last tested; affects only the draw order
    uint8_t retest_countdown; // frames until a visible part is retested
    uint32_t query_id;        // of its pending occlusion query, or 0
} visibility;
