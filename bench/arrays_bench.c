// Benchmarks karst_mesher_volume: a host's arrays to indexed triangles, with no world.
#include "scene.h"

#include <math.h>
#include <stdlib.h>

typedef struct workload {
    karst_mesher *mesher;
    karst_volume volume;
} workload;

static double mesh_volume(void *context) {
    workload *workload = context;
    karst_arrays *arrays;
    double start = bench_get_cpu_seconds();
    if (!karst_mesher_volume(workload->mesher, &workload->volume, &arrays, nullptr))
        return NAN;
    size_t indices = arrays->index_count;
    karst_arrays_free(arrays);
    return indices ? bench_get_cpu_seconds() - start : NAN;
}

static bool measure_volume(karst_mesher *mesher, bool is_ground, int chunks) {
    scene *scene = (is_ground ? scene_create_ground : scene_create_blocks)(SCENE_HILLS, chunks);
    if (!scene)
        return false;
    const int side = chunks * CHUNK_SIZE;
    const size_t count = (size_t)side * side * side;
    karst_block *blocks = bench_allocate(count * sizeof *blocks);
    float *distances = bench_allocate(count * sizeof *distances);
    for (size_t index = 0; index < count; index++) {
        const int3 cell = {(int)(index % side), (int)(index / side / side),
                           (int)(index / side % side)};
        const chunk_cells *cells = scene_get_chunk(scene, cell_to_chunk(cell));
        blocks[index] = scene_encode_block(cells_get_block(cells, get_cell_index(cell)));
        distances[index] = (float)cells_get_density(cells, get_cell_index(cell)) / DENSITY_PER_CELL;
    }
    workload workload = {
        mesher,
        {{side, side, side}, is_ground ? nullptr : blocks, is_ground ? distances : nullptr}};
    bench_measure_unpaired(
        bench_format("A host's %d^3 %s to plain arrays", side, is_ground ? "distances" : "blocks")
            .text,
        (bench_side){"Karst", mesh_volume, &workload});
    free(blocks);
    free(distances);
    scene_destroy(scene);
    return true;
}

bool arrays_bench(void) {
    karst_mesher *mesher;
    karst_error error;
    if (!karst_mesher_open(&mesher, &(karst_mesher_desc){0}, &error))
        return bench_fail("%s", error.message);
    bool measured = measure_volume(mesher, false, 4) && measure_volume(mesher, false, 8) &&
                    measure_volume(mesher, true, 4) && measure_volume(mesher, true, 8);
    karst_mesher_close(mesher);
    return measured;
}
