// Gradient noise on an integer lattice, so that its precision is the same at any distance from the
// origin.
#pragma once

#include "base/coords.h"
#include "base/dispatch.h"

enum {
    BATCH_SIZE = CHUNK_ROWS, // the cells of one slice of a chunk
    LANES = 8,               // floats in a vector
    LATTICE_SHIFT = 20,
    LATTICE_UNIT = 1 << LATTICE_SHIFT,
    MAX_LATTICE_STEP = LATTICE_UNIT / 2, // a wavelength of two cells
};

// The cells that one batch of values belongs to: origin + (x[n], y[n], z[n]). No offset is
// negative or above 4,200, so its product with a step fits in 32 bits.
typedef struct batch {
    alignas(64) uint32_t x[BATCH_SIZE];
    uint32_t y[BATCH_SIZE], z[BATCH_SIZE];
    int3 origin;
    int count;     // a multiple of LANES
    bool is_slice; // the cells are one 32 × 32 slice, in channel order
} batch;

void batch_init_slice(batch *batch);

typedef struct octave {
    uint32_t step_xz, step_y; // LATTICE_UNIT / wavelength
    float amplitude;
    uint32_t seed;
    uint32_t phase[3]; // lattice offset, so that the octaves' zeros do not coincide
} octave;

octave octave_make(uint32_t step_xz, uint32_t step_y, float amplitude, uint64_t seed);

// `bias` plus the sum of the octaves, or minus their absolute values if `ridged`, clamped to [-1,
// 1].
typedef struct noise {
    const octave *octaves;
    int octave_count;
    float bias;
    bool ridged, y_invariant;
    int3 shift;    // added to each cell
    uint32_t seed; // of white noise, which has no octaves
} noise;

// Returns a bound on the deviation of `noise` from linear interpolation between two cells `height`
// apart in y. Ridged noise is not smooth, so its bound is the full range.
float noise_compute_max_deviation(const noise *noise, int height);

// Noise along a row of cells, on one line of the lattice: its value there, and its slopes.
typedef struct lattice_row {
    alignas(64) float value[CHUNK_SIZE];
    float along_y[CHUNK_SIZE], along_z[CHUNK_SIZE];
} lattice_row;

enum { MAX_LATTICE_ROWS = CHUNK_SIZE / 2 + 2 };

// One octave's cache across the slices of a column. `filled` must start false.
typedef struct octave_cache {
    bool filled;
    int32_t x, z;
    uint32_t level; // the lattice plane below the last slice
    int span_count; // lattice cells that the column crosses along z
    int span_ends[MAX_LATTICE_ROWS];
    float offset[CHUNK_SIZE], fade[CHUNK_SIZE]; // of each z within its span
    lattice_row planes[2][MAX_LATTICE_ROWS];    // indexed by `level` % 2
} octave_cache;

// A cell's value is bit-identical for slice and scattered batches. `caches` has one entry per
// octave.
SIMD_DECLARE(void, noise_sample, const noise *noise, const batch *batch, octave_cache *caches,
             float *values);

// Writes white noise in [0, 1): per cell, or per column if `noise` is y-invariant.
SIMD_DECLARE(void, random_sample, const noise *noise, const batch *batch, float *values);

// The SplitMix64 mixing function: every result bit depends on every bit of `bits`.
static inline uint64_t mix_bits(uint64_t bits) {
    bits += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

// Lattice points are numbered x * KEY_X + y * KEY_Y + z * KEY_Z + seed, and then hashed.
static constexpr uint32_t KEY_X = 0x9E3779B1u;
static constexpr uint32_t KEY_Y = 0x7FEB352Du;
static constexpr uint32_t KEY_Z = 0x68E31DA5u;
static constexpr uint32_t HASH_FIRST = 0x85EBCA6Bu;
static constexpr uint32_t HASH_SECOND = 0xC2B2AE35u;
