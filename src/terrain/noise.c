#include "terrain/noise.h"

void batch_init_slice(batch *batch) {
    for (uint32_t index = 0; index < BATCH_SIZE; index++) {
        batch->x[index] = index % CHUNK_SIZE;
        batch->y[index] = 0;
        batch->z[index] = index / CHUNK_SIZE;
    }
    batch->count = BATCH_SIZE;
    batch->is_slice = true;
}

octave octave_make(uint32_t step_xz, uint32_t step_y, float amplitude, uint64_t seed) {
    octave result = {step_xz, step_y, amplitude, .seed = (uint32_t)mix_bits(seed)};
    uint64_t phases = mix_bits(mix_bits(seed));
    for (int axis = 0; axis < 3; axis++)
        result.phase[axis] = (uint32_t)(phases >> axis * LATTICE_SHIFT) % LATTICE_UNIT;
    return result;
}

// Along y an octave is v + fade(t) * d, where v and d are linear in t, |d| <= 3 and |d'| <= 2. So
// its second derivative is at most 3 |fade''| + 4 fade', which stays below 22.
float noise_compute_max_deviation(const noise *noise, int height) {
    const float max_curvature = 22, rounding = 1e-5f;
    float deviation = noise->ridged ? 2 : rounding * fabsf(noise->bias);
    for (int index = 0; index < noise->octave_count; index++) {
        const octave *octave = &noise->octaves[index];
        float span = (float)height * (float)octave->step_y / LATTICE_UNIT;
        deviation += fabsf(octave->amplitude) * (max_curvature * span * span / 8 + rounding);
    }
    return deviation;
}
