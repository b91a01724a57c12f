// Hashes, noise and curves for landscaping. They use only exactly rounded operations.
#pragma once

#include <math.h>
#include <stdint.h>

static inline double clamp_real(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static inline double mix_reals(double from, double to, double fraction) {
    return from + (to - from) * fraction;
}

// Rises smoothly from 0 at `start` to 1 at `end`, which may be the lesser.
static inline double apply_smoothstep(double start, double end, double value) {
    const double fraction = clamp_real((value - start) / (end - start), 0, 1);
    return fraction * fraction * (3 - 2 * fraction);
}

static inline uint32_t hash_column(int x, int z, uint32_t seed) {
    uint32_t hash = (uint32_t)x * 0x9E3779B1U + (uint32_t)z * 0x7FEB352DU + seed * 0x846CA68BU;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
    return hash ^ hash >> 16;
}

// Returns a value in [0, 1).
static inline double hash_to_fraction(uint32_t hash) { return hash * 0x1p-32; }

// Gradient noise from about -1 to 1, with a lattice period of 1.
static inline double sample_gradient_noise(double x, double z, uint32_t seed) {
    const double floor_x = floor(x), floor_z = floor(z);
    double corners[4];
    for (int corner = 0; corner < 4; corner++) {
        const int east = corner & 1, south = corner >> 1;
        const uint32_t hash = hash_column((int)floor_x + east, (int)floor_z + south, seed);
        corners[corner] = ((hash & 0xFFFF) * 0x1p-14 - 2) * (x - floor_x - east) +
                          ((hash >> 16) * 0x1p-14 - 2) * (z - floor_z - south);
    }
    const double along_x = apply_smoothstep(0, 1, x - floor_x);
    return mix_reals(mix_reals(corners[0], corners[1], along_x),
                     mix_reals(corners[2], corners[3], along_x),
                     apply_smoothstep(0, 1, z - floor_z));
}
