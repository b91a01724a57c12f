// Compares the wall time of the compute kernels and the CPU path, on the default OpenGL device.
#include "gpu.h"

#include "compute/compute.h"
#include "platform/clock.h"
#include "render/gl/window.h"

#include <epoxy/gl.h>

enum { RADIUS = 64, VIEW = 160, STEPS_PER_ROUND = 2 };

typedef struct brush_bench {
    karst_world *world;
    renderer *renderer;
    compute *compute;
    karst_viewer *viewer;
    karst_point at;
    bool until_relit;
    karst_error error; // of the first call that failed
} brush_bench;

static void upload_meshes(brush_bench *bench) {
    renderer_update_meshes(bench->renderer, bench->viewer, &bench->error);
    glFinish();
}

static void drain_viewer(brush_bench *bench) {
    do {
        karst_world_wait(bench->world, &bench->error);
        renderer_update_meshes(bench->renderer, bench->viewer, &bench->error);
    } while (!bench->error.status && karst_viewer_describe(bench->viewer).waiting);
    glFinish();
    upload_meshes(bench);
}

static bool open_brush_bench(brush_bench *bench, mesher_choice mesher) {
    karst_error *error = &bench->error;
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                             .seed = bench_get_seed(),
                             .terrain = "smooth",
                             .workers = KARST_NO_WORKERS};
    if (!karst_world_open(&bench->world, &desc, error) ||
        !karst_world_spawn(bench->world, &bench->at, error) ||
        !renderer_open(&bench->renderer, bench->world, error) ||
        !compute_open(&bench->compute,
                      &(compute_desc){mesher, bench->world, bench->renderer, .interactive = true},
                      error) ||
        !renderer_open_viewer(bench->renderer, &bench->viewer,
                              (karst_viewer_desc){.at = bench->at, .view = VIEW, .detail = VIEW},
                              error))
        return false;
    drain_viewer(bench);
    karst_stroke_begin(bench->world);
    return !error->status;
}

static uint64_t close_brush_bench(brush_bench *bench) {
    uint64_t checksum = 0;
    karst_cell centre = {(int)bench->at.x, (int)bench->at.y, (int)bench->at.z};
    karst_box box = {{centre.x - RADIUS, centre.y - RADIUS, centre.z - RADIUS},
                     {centre.x + RADIUS, centre.y + RADIUS, centre.z + RADIUS}};
    compute_close(bench->compute, &bench->error);
    if (bench->viewer)
        karst_checksum(bench->world, box, &checksum, &bench->error);
    karst_viewer_close(bench->viewer);
    renderer_close(bench->renderer);
    karst_world_close(bench->world, &bench->error);
    if (bench->error.status)
        bench_fail("%s", bench->error.message);
    return checksum;
}

// The second upload_meshes publishes the batch that the first dispatched, or dispatches it again
// with larger ranges.
static double run_steps(void *context) {
    brush_bench *bench = context;
    double seconds = 0;
    for (int step = 0; step < STEPS_PER_ROUND; step++) {
        karst_brush brush = {.mode = step % 2 ? KARST_BRUSH_REMOVE : KARST_BRUSH_ADD,
                             .at = bench->at,
                             .radius = RADIUS,
                             .background = true};
        double start = get_monotonic_seconds();
        karst_sculpt(bench->world, &brush, &bench->error);
        upload_meshes(bench);
        upload_meshes(bench);
        double shown = get_monotonic_seconds();
        drain_viewer(bench);
        seconds +=
            (bench->compute && !bench->until_relit ? shown : get_monotonic_seconds()) - start;
    }
    return bench->error.status ? NAN : seconds / STEPS_PER_ROUND;
}

static bool time_brush(const char *cpu_label) {
    brush_bench gpu = {0}, cpu = {0};
    bench_row row = {.title = "GPU: radius-64 step and its meshes, wall time",
                     .karst = {"The GPU", run_steps, &gpu},
                     .peer = {cpu_label, run_steps, &cpu},
                     .unit = BENCH_WALL_SECONDS,
                     .rounds = gl_is_software() ? 3 : 0};
    if (open_brush_bench(&gpu, MESHER_GPU) && open_brush_bench(&cpu, MESHER_CPU)) {
        bench_measure(row);
        gpu.until_relit = true;
        row.title = "GPU: the same, read back and relit, wall time";
        bench_measure(row);
    }
    return close_brush_bench(&gpu) == close_brush_bench(&cpu) ||
           bench_fail("the GPU and the CPU sculpted different cells");
}

bool gpu_bench(void) {
    gl_window window;
    karst_error error;
    if (!gl_window_open(&window, &(gl_window_desc){"Karst", 1, 1, .offscreen = true}, &error))
        return bench_fail("%s", error.message);
    bench_text cpu_label = bench_format("the CPU's path; the GPU is %s", glGetString(GL_RENDERER));
    bool ok = gpu_time_marching(cpu_label.text) && time_brush(cpu_label.text);
    gl_window_close(&window);
    return ok;
}
