// Benchmarks one octave of 3D gradient noise per cell of a chunk, against stb_perlin and
// FastNoise2.
#include "process.h"
#include "terrain/noise.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum { WAVELENGTH = 27, CHUNKS = 16 };

typedef struct workload {
    batch layer;
    float values[BATCH_SIZE];
    octave_cache cache;
    simd_level simd;
    void (*fill_layer)(struct workload *workload);
    double *squares; // if not nullptr, accumulates the squares of the values
} workload;

static void fill_with_karst(workload *workload) {
    static const uint32_t step = LATTICE_UNIT / WAVELENGTH;
    const octave octave = octave_make(step, step, 1, (uint32_t)bench_get_seed());
    const noise noise = {.octaves = &octave, .octave_count = 1};
    SIMD_CALL(workload->simd, noise_sample)(&noise, &workload->layer, &workload->cache,
                                            workload->values);
}

static void fill_with_stb(workload *workload) {
    const float scale = 1.0f / WAVELENGTH;
    int3 origin = workload->layer.origin;
    for (int z = 0; z < CHUNK_SIZE; z++)
        for (int x = 0; x < CHUNK_SIZE; x++)
            workload->values[z * CHUNK_SIZE + x] =
                stb_perlin_noise3((float)(origin.x + x) * scale, (float)origin.y * scale,
                                  (float)(origin.z + z) * scale, 0, 0, 0);
}

// Each chunk is in a new column, so that the octave cache never hits across chunks.
static double run_noise(void *context) {
    workload *workload = context;
    double start = bench_get_cpu_seconds();
    for (int chunk = 0; chunk < CHUNKS; chunk++)
        for (int y = 0; y < CHUNK_SIZE; y++) {
            workload->layer.origin = (int3){chunk * CHUNK_SIZE, y, chunk * 3 * CHUNK_SIZE};
            workload->fill_layer(workload);
            for (int index = 0; workload->squares && index < BATCH_SIZE; index++)
                *workload->squares += workload->values[index] * workload->values[index];
        }
    return (bench_get_cpu_seconds() - start) / CHUNKS;
}

// The implementations use different gradients, so only the root mean square is comparable.
static bool check_noise_rms(workload *workload, const char *name) {
    double squares = 0;
    workload->squares = &squares;
    run_noise(workload);
    workload->squares = nullptr;
    double rms = sqrt(squares / (CHUNKS * CHUNK_CELLS));
    return (rms > 0.15 && rms < 0.35) || bench_fail("%s: the noise has an RMS of %.3f", name, rms);
}

// The peer replies with the root mean square of its values, in thousandths.
static double run_fastnoise(void *peer) {
    long rms = 0;
    double seconds = process_request(peer, "", &rms);
    return rms > 150 && rms < 450 ? seconds : NAN;
}

bool noise_bench(void) {
    workload karst_side = {.simd = simd_detect(), .fill_layer = fill_with_karst};
    workload stb_side = {.fill_layer = fill_with_stb};
    batch_init_slice(&karst_side.layer);
    if (!check_noise_rms(&karst_side, "Karst") || !check_noise_rms(&stb_side, "stb_perlin"))
        return false;
    bench_compare("3D noise, 32^3, wavelength 27", 45,
                  (bench_side){"Karst", run_noise, &karst_side},
                  (bench_side){"stb_perlin", run_noise, &stb_side});
    process peer;
    if (process_start_peer(&peer, "fastnoise2", nullptr))
        bench_compare("3D noise, 32^3, wavelength 27", 15,
                      (bench_side){"Karst", run_noise, &karst_side},
                      (bench_side){"FastNoise2", run_fastnoise, &peer});
    process_finish(&peer);
    return true;
}
