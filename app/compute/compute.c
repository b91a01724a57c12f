#include "compute/compute.h"

#include "compute/brush.h"
#include "compute/edit_meshing.h"
#include "compute/export_meshing.h"
#include "compute/self_test.h"
#include "compute/stream_meshing.h"
#include "platform/clock.h"
#include "render/gl/window.h"

#include <string.h>

// Below this radius, the CPU finishes a brush step within the GPU's readback latency.
static const double MIN_AUTO_RADIUS = 12;

struct compute {
    compute_desc desc;
    gl_window window; // opened only if `desc.renderer` is nullptr
    device device;
    resident_fields resident;
    gpu_brush brush;
    gpu_exporter exporter;
    stream_meshing streaming;
    ground_batch edit_batch;
};

static bool upload_field(void *context, uint32_t slot, const int32_t *words, karst_error *error) {
    return resident_fields_upload(&((compute *)context)->resident, slot, words, error);
}

static void release_field(void *context, uint32_t slot) {
    ((compute *)context)->resident.chunks[slot] = (resident_chunk){0};
}

static bool start_brush_op(void *context, const karst_dab *op, karst_error *error) {
    compute *compute = context;
    return gpu_brush_start(&compute->brush, &compute->device, &compute->resident, op, error);
}

static bool collect_brush_op(void *context, bool wait, const karst_sculpted **results,
                             karst_error *error) {
    return gpu_brush_collect(&((compute *)context)->brush, wait, results, error);
}

static bool mesh_field(void *context, const karst_field *field, karst_mesh *mesh,
                       karst_error *error) {
    compute *compute = context;
    return gpu_export_mesh(&compute->exporter, &compute->device, field, mesh, error);
}

karst_backend compute_get_backend(compute *compute) {
    return (karst_backend){.context = compute,
                           .places = compute->resident.slot_count,
                           .least_radius =
                               compute->desc.choice == MESHER_AUTO ? MIN_AUTO_RADIUS : 0,
                           .hold = upload_field,
                           .release = release_field,
                           .start = start_brush_op,
                           .collect = collect_brush_op,
                           .mesh = mesh_field};
}

static bool handle_events(void *context, terrain *terrain, karst_viewer *viewer,
                          karst_error *error) {
    compute *compute = context;
    device *device = &compute->device;
    bool ok = stream_meshing_handle_events(&compute->streaming, device, &compute->resident, terrain,
                                           viewer, error);
    ok &= edit_meshing_update(&compute->edit_batch, device, &compute->resident, terrain, viewer,
                              error);
    return stream_meshing_collect(&compute->streaming, terrain, !compute->desc.interactive,
                                  error) &&
           ok;
}

static void cancel_pending_meshes(void *context, terrain *terrain) {
    edit_meshing_cancel(&((compute *)context)->edit_batch, terrain);
}

// A batch job finishes on the CPU before a driver has compiled the kernels, and a software renderer
// runs them on the same cores more slowly, so neither is worth a self-test.
static bool should_try_gpu(const compute_desc *desc) {
    return desc->choice == MESHER_GPU ||
           (desc->choice == MESHER_AUTO && desc->interactive && !gl_is_software());
}

static void free_compute(compute *compute) {
    if (compute->device.max_buffer_bytes) {
        batch_free(&compute->edit_batch);
        stream_meshing_free(&compute->streaming);
        gpu_exporter_free(&compute->exporter);
        gpu_brush_free(&compute->brush);
        gpu_buffer_free(&compute->resident.buffer);
        device_close(&compute->device);
    }
    if (compute->window.sdl)
        gl_window_close(&compute->window);
    free(compute);
}

static bool run_self_test(compute *compute, karst_error *error) {
    const compute_desc *desc = &compute->desc;
    const self_test_desc test = {compute_get_backend(compute), &compute->device, &compute->resident,
                                 karst_world_describe(desc->world).workers,
                                 desc->read_clock ? desc->read_clock : get_monotonic_seconds};
    const bool passed = self_test_run(&test, error);
    // An export or a stroke allocates these buffers again on demand.
    gpu_exporter_free(&compute->exporter);
    compute->exporter = (gpu_exporter){};
    gpu_buffer_free(&compute->resident.buffer);
    return passed;
}

static bool install_backend(compute *compute, karst_error *error) {
    const compute_desc *desc = &compute->desc;
    const gl_window_desc headless = {"Karst", 1, 1, .offscreen = true};
    if ((!desc->renderer && !gl_window_open(&compute->window, &headless, error)) ||
        !device_open(&compute->device, error))
        return false;
    resident_fields_init(&compute->resident, &compute->device);
    if (desc->choice == MESHER_AUTO && !run_self_test(compute, error))
        return false;
    karst_backend backend = compute_get_backend(compute);
    if (!karst_world_set_backend(desc->world, &backend, error))
        return false;
    if (desc->renderer)
        renderer_set_mesh_source(desc->renderer,
                                 (mesh_source){handle_events, cancel_pending_meshes, compute});
    return true;
}

bool compute_open(compute **opened, const compute_desc *desc, karst_error *error) {
    *opened = nullptr;
    if (!should_try_gpu(desc))
        return true;
    compute *compute = calloc(1, sizeof *compute);
    if (!compute)
        return failure_of_memory(error);
    compute->desc = *desc;
    karst_error cause;
    if (install_backend(compute, &cause)) {
        *opened = compute;
        return true;
    }
    free_compute(compute);
    return desc->choice == MESHER_AUTO ||
           failure(error, cause.status, "the gpu mesher cannot run here: %s", cause.message);
}

bool compute_close(compute *compute, karst_error *error) {
    if (!compute)
        return true;
    bool flushed = karst_world_set_backend(compute->desc.world, nullptr, error);
    if (compute->desc.renderer)
        renderer_set_mesh_source(compute->desc.renderer, (mesh_source){0});
    free_compute(compute);
    return flushed;
}
