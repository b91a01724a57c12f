// Converts packed light to the vertex format.
#pragma once

// Expands the four 4-bit channels of `light`, a scalar or a vector, to one byte each.
#define SPREAD_BYTES(light) (((light) | (light) << 8) & 0x00FF00FFU)
#define SPREAD_LIGHT(light) ((SPREAD_BYTES(light) | SPREAD_BYTES(light) << 4) & 0x0F0F0F0FU)
