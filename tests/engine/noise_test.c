#include "support/test.h"
#include "terrain/noise.h"

enum { OCTAVES = 3 };

static double compute_fade(double t) { return t * t * t * (t * (t * 6 - 15) + 10); }

// The textbook sum over the corners of a lattice cell, in doubles.
static double reference_octave(const octave *octave, int3 cell, bool is_2d) {
    const int64_t positions[3] = {(int64_t)cell.x * octave->step_xz + octave->phase[0],
                                  is_2d ? 0 : (int64_t)cell.y * octave->step_y + octave->phase[1],
                                  (int64_t)cell.z * octave->step_xz + octave->phase[2]};
    const uint32_t keys[3] = {KEY_X, KEY_Y, KEY_Z};
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        uint32_t hash = octave->seed;
        double offsets[3], weight = 1, dot = 0;
        for (int axis = 0; axis < 3; axis++) {
            int far = corner >> axis & 1;
            double t = (double)(positions[axis] & (LATTICE_UNIT - 1)) / LATTICE_UNIT;
            hash += (uint32_t)((positions[axis] >> LATTICE_SHIFT) + far) * keys[axis];
            offsets[axis] = t - far;
            weight *= far ? compute_fade(t) : 1 - compute_fade(t);
        }
        hash = (hash ^ hash >> 16) * HASH_FIRST;
        hash = (hash ^ hash >> 15) * HASH_SECOND;
        for (int axis = 0; axis < 3; axis++)
            dot += (int32_t)(hash << 10 * axis) * 0x1p-31 * offsets[axis];
        sum += weight * dot;
    }
    return sum * octave->amplitude;
}

static double reference_noise(const noise *noise, int3 cell) {
    double sum = noise->bias;
    for (int index = 0; index < noise->octave_count; index++) {
        double value = reference_octave(&noise->octaves[index], int3_add(cell, noise->shift),
                                        noise->y_invariant);
        sum += noise->ridged ? -fabs(value) : value;
    }
    return fmin(fmax(sum, -1), 1);
}

static noise make_random_noise(random_stream *random, octave octaves[OCTAVES]) {
    noise result = {.octaves = octaves,
                    .octave_count = random_next_int(random, 1, OCTAVES),
                    .ridged = random_next(random) % 2,
                    .y_invariant = random_next(random) % 2,
                    .shift = {random_next_int(random, -3, 3), random_next_int(random, -3, 3), 1}};
    result.bias = result.ridged ? 1 : 0;
    for (int index = 0; index < OCTAVES; index++) {
        uint32_t step_xz = MAX_LATTICE_STEP / (uint32_t)random_next_int(random, 1, 30);
        uint32_t step_y = MAX_LATTICE_STEP / (uint32_t)random_next_int(random, 1, 30);
        octaves[index] =
            octave_make(step_xz, result.y_invariant ? 0 : step_y, 1.5f, random_next(random));
    }
    return result;
}

// The same cells as a scattered batch, in reverse order and relative to another origin.
static void scatter_slice(const batch *slice, batch *scattered) {
    const int3 back = {100, 4000, 7};
    *scattered = (batch){.origin = int3_subtract(slice->origin, back), .count = BATCH_SIZE};
    for (int index = 0; index < BATCH_SIZE; index++) {
        scattered->x[index] = slice->x[BATCH_SIZE - 1 - index] + (uint32_t)back.x;
        scattered->y[index] = (uint32_t)back.y;
        scattered->z[index] = slice->z[BATCH_SIZE - 1 - index] + (uint32_t)back.z;
    }
}

static void check_slice(const noise *noise, const batch *slice, octave_cache caches[][OCTAVES]) {
    static batch scattered;
    float first[BATCH_SIZE], values[BATCH_SIZE];
    scatter_slice(slice, &scattered);
    FOR_EACH_SIMD (simd) {
        SIMD_CALL(simd, noise_sample)(noise, slice, caches[simd], simd ? values : first);
        assert_memory_equal(simd ? values : first, first, sizeof first);
        SIMD_CALL(simd, noise_sample)(noise, &scattered, nullptr, values);
        for (int index = 0; index < BATCH_SIZE; index++)
            assert_true(values[BATCH_SIZE - 1 - index] == first[index]);
    }
    for (int index = 0; index < BATCH_SIZE; index += 7) {
        int3 cell = int3_add(slice->origin, (int3){index % CHUNK_SIZE, 0, index / CHUNK_SIZE});
        assert_float_equal(first[index], reference_noise(noise, cell), 2e-5);
    }
}

static void test_noise_matches_reference_for_slice_and_scattered_batches(void **state) {
    (void)state;
    static octave_cache caches[SIMD_AVX2 + 1][OCTAVES];
    static batch slice;
    const int32_t corners[] = {0, -32, 4096, KARST_MAX_XZ, -KARST_MAX_XZ};
    random_stream random = {1};
    batch_init_slice(&slice);
    for (int trial = 0; trial < 40; trial++) {
        octave octaves[OCTAVES];
        noise noise = make_random_noise(&random, octaves);
        memset(caches, 0, sizeof caches);
        slice.origin.y = random_next_int(&random, -2000, 2000);
        // Moves up, down, by several lattice planes and to other columns, to cover every cache
        // path.
        for (int move = 0; move < 12; move++) {
            if (move % 6 == 0) {
                slice.origin.x = corners[random_next_int(&random, 0, 4)];
                slice.origin.z = corners[random_next_int(&random, 0, 4)];
            }
            slice.origin.y += random_next_int(&random, -6, 6);
            check_slice(&noise, &slice, caches);
        }
    }
}

static void test_white_noise_is_uniform_and_uncorrelated(void **state) {
    (void)state;
    static batch slice;
    const noise white = {.seed = 5};
    double sum = 0, products = 0;
    batch_init_slice(&slice);
    for (slice.origin.y = 0; slice.origin.y < 64; slice.origin.y++) {
        float first[BATCH_SIZE], values[BATCH_SIZE];
        SIMD_CALL(SIMD_BASELINE, random_sample)(&white, &slice, first);
        SIMD_CALL(simd_detect(), random_sample)(&white, &slice, values);
        assert_memory_equal(first, values, sizeof first);
        for (int index = 0; index < BATCH_SIZE; index++) {
            assert_true(values[index] >= 0 && values[index] < 1);
            sum += values[index];
            products += (values[index] - 0.5) * (values[(index + 1) % BATCH_SIZE] - 0.5);
        }
    }
    assert_float_equal(sum / (64 * BATCH_SIZE), 0.5, 0.005);
    assert_float_equal(products / (64 * BATCH_SIZE), 0, 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_noise_matches_reference_for_slice_and_scattered_batches),
        cmocka_unit_test(test_white_noise_is_uniform_and_uncorrelated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
