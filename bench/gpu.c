#include "gpu.h"

#include "compute/march.h"
#include "platform/clock.h"
#include "scene.h"

enum { SIDE = 8, CHUNKS = SIDE * SIDE * SIDE };

typedef struct meshing_bench {
    scene *scene;
    mesher *mesher;
    light_volume light;
    ground_field field;
    uint32_t vertex_counts[CHUNKS], index_counts[CHUNKS]; // from the CPU mesher

    device device;
    resident_fields resident;
    march_params params[CHUNKS];
    march_output output;
    readback counts;
    bool uploads;
    karst_error error;
} meshing_bench;

static int3 get_chunk_position(int index) {
    return (int3){index % SIDE, index / SIDE % SIDE, index / (SIDE * SIDE)};
}

static double run_cpu(void *context) {
    meshing_bench *bench = context;
    double start = get_monotonic_seconds();
    for (int index = 0; index < CHUNKS; index++) {
        neighbourhood around = scene_get_neighbourhood(bench->scene, get_chunk_position(index));
        karst_mesh mesh = mesher_run(bench->mesher, &around, &bench->light, bench->scene->blocks);
        bench->vertex_counts[index] = mesh.ground_vertex_count;
        bench->index_counts[index] = mesh.ground_index_count;
    }
    return get_monotonic_seconds() - start;
}

static bool upload_fields(meshing_bench *bench) {
    bool ok = true;
    for (int index = 0; index < CHUNKS && ok; index++) {
        neighbourhood around = scene_get_neighbourhood(bench->scene, get_chunk_position(index));
        mesher_build_full_field(bench->mesher, &around, &bench->light, bench->scene->blocks,
                                &bench->field);
        ok = resident_fields_upload(&bench->resident, (uint32_t)index, bench->field.words,
                                    &bench->error);
    }
    return ok;
}

static double run_gpu(void *context) {
    meshing_bench *bench = context;
    double start = get_monotonic_seconds();
    if ((bench->uploads && !upload_fields(bench)) ||
        !march_dispatch(&bench->device, &bench->resident.buffer, bench->params, CHUNKS,
                        bench->output.target, &bench->counts, &bench->error) ||
        !readback_poll(&bench->counts, true, &bench->error))
        return NAN;
    double seconds = get_monotonic_seconds() - start;
    const march_counts *counts = bench->counts.bytes;
    for (int index = 0; index < CHUNKS; index++)
        if (counts[index].vertex_count != bench->vertex_counts[index] ||
            counts[index].index_count != bench->index_counts[index])
            return NAN;
    return seconds;
}

static bool prepare_meshing(meshing_bench *bench) {
    resident_fields_init(&bench->resident, &bench->device);
    if (bench->resident.slot_count < CHUNKS)
        return failure(&bench->error, KARST_ERROR_LIMIT, "the device cannot hold 256^3 samples");
    run_cpu(bench);
    uint32_t vertices = 0, indices = 0;
    for (uint32_t index = 0; index < CHUNKS; index++) {
        bench->params[index] = (march_params){.field = get_resident_view(index),
                                              .vertices = {vertices, bench->vertex_counts[index]},
                                              .indices = {indices, bench->index_counts[index]}};
        vertices += bench->vertex_counts[index];
        indices += bench->index_counts[index];
    }
    return march_output_reserve(&bench->output, vertices, indices, &bench->error) &&
           upload_fields(bench);
}

bool gpu_time_marching(const char *cpu_label) {
    meshing_bench *bench = bench_allocate(sizeof *bench);
    bench->scene = scene_create_ground(SCENE_CAVES, SIDE);
    bench->mesher = mesher_create(nullptr, simd_detect());
    bench_row row = {.title = "GPU: mesh 256^3 of caves, wall time",
                     .karst = {"The GPU", run_gpu, bench},
                     .peer = {cpu_label, run_cpu, bench},
                     .unit = BENCH_WALL_SECONDS};
    bool ready = bench->scene && bench->mesher && device_open(&bench->device, &bench->error) &&
                 prepare_meshing(bench);
    if (ready) {
        bench_measure(row);
        bench->uploads = true;
        row.title = "GPU: the same, gathered and uploaded, wall time";
        bench_measure(row);
    }
    if (bench->error.status)
        bench_fail("%s", bench->error.message);
    march_output_free(&bench->output);
    readback_free(&bench->counts);
    gpu_buffer_free(&bench->resident.buffer);
    device_close(&bench->device);
    mesher_destroy(bench->mesher);
    if (bench->scene)
        scene_destroy(bench->scene);
    free(bench);
    return ready;
}
