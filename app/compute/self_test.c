#include "compute/self_test.h"

#include "compute/march.h"

#include <string.h>

// The stroke stays inside the 2x2x2 chunks around its centre, which is a chunk corner.
static constexpr double BRUSH_RADIUS = 24;
static constexpr int CHUNK_COUNT = 8;
static constexpr int VIEW_DISTANCE = KARST_CHUNK_SIZE;
static constexpr uint32_t MAX_CHUNK_VERTICES = 8192;
static constexpr uint32_t MAX_CHUNK_INDICES = 6 * MAX_CHUNK_VERTICES;

// The two paths work on separate regions of one world.
static constexpr int CPU_CENTRE_X = 0;
static constexpr int GPU_CENTRE_X = 32 * KARST_CHUNK_SIZE;

// Every mode and shape. Positions are relative to the centre.
static const karst_brush STROKE[] = {
    {KARST_BRUSH_ADD, KARST_BRUSH_BOX, .at = {0.3, -1.6, 0.7}, .material = 1},
    {KARST_BRUSH_REMOVE, KARST_BRUSH_SPHERE, .at = {1.2, 3.4, -2.1}, .sweep = {-2, 0, 3}},
    {KARST_BRUSH_FLATTEN, KARST_BRUSH_CYLINDER, .strength = 0.8, .normal = {0.3, 1, -0.2}},
    {KARST_BRUSH_PAINT, KARST_BRUSH_SPHERE, .at = {3, -2, 1}, .material = 2},
    {KARST_BRUSH_SMOOTH, KARST_BRUSH_SPHERE, .at = {-2, 1, 2}, .strength = 0.7},
};
static constexpr size_t STEP_COUNT = sizeof STROKE / sizeof *STROKE;

typedef struct reference_mesh {
    ARRAY(karst_ground_vertex) vertices;
    ARRAY(uint32_t) indices;
    uint32_t plain_index_count;
    bool matched; // the GPU's mesh has been compared with it
} reference_mesh;

typedef struct self_test {
    const self_test_desc *desc;
    karst_world *world;
    karst_viewer *viewer;
    int centre_x;
    reference_mesh references[CHUNK_COUNT + 1]; // the last is for any other chunk, and stays empty
    march_output output;
    readback counts;
    karst_error *error;
} self_test;

typedef bool mesh_handler(self_test *test, const karst_mesh *mesh, reference_mesh *reference);
typedef bool step_finisher(self_test *test, bool is_last_step);

bool ground_meshes_match(const karst_mesh *actual, const karst_mesh *expected) {
    if (actual->ground_vertex_count != expected->ground_vertex_count ||
        actual->ground_index_count != expected->ground_index_count ||
        actual->ground_plain_index_count != expected->ground_plain_index_count)
        return false;
    for (uint32_t index = 0; index < actual->ground_vertex_count; index++) {
        karst_ground_vertex vertex = actual->ground_vertices[index];
        const karst_ground_vertex *expected_vertex = &expected->ground_vertices[index];
        for (int axis = 0; axis < 3; axis++)
            if (abs(vertex.normal[axis] - expected_vertex->normal[axis]) == 1)
                vertex.normal[axis] = expected_vertex->normal[axis];
        if (!expected_vertex->material_coverage) // the CPU measures it only at borders
            vertex.material_coverage = 0;
        if (memcmp(&vertex, expected_vertex, sizeof vertex) != 0)
            return false;
    }
    return !actual->ground_index_count ||
           memcmp(actual->ground_indices, expected->ground_indices,
                  actual->ground_index_count * sizeof *actual->ground_indices) == 0;
}

static bool report_mismatch(self_test *test, const char *subject) {
    return failure(test->error, KARST_ERROR_DATA, "the GPU's %s differ from the CPU's", subject);
}

static reference_mesh *find_reference(self_test *test, karst_cell origin) {
    const int32_t offsets[] = {origin.x - test->centre_x, origin.y, origin.z};
    int index = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (offsets[axis] != 0 && offsets[axis] != -KARST_CHUNK_SIZE)
            return &test->references[CHUNK_COUNT];
        index |= (offsets[axis] == 0) << axis;
    }
    return &test->references[index];
}

static bool store_reference(self_test *test, const karst_mesh *mesh, reference_mesh *reference) {
    if (!array_reserve(&reference->vertices, mesh->ground_vertex_count) ||
        !array_reserve(&reference->indices, mesh->ground_index_count))
        return failure_of_memory(test->error);
    reference->vertices.count = mesh->ground_vertex_count;
    reference->indices.count = mesh->ground_index_count;
    reference->plain_index_count = mesh->ground_plain_index_count;
    if (mesh->ground_index_count) {
        memcpy(reference->vertices.items, mesh->ground_vertices,
               mesh->ground_vertex_count * sizeof *mesh->ground_vertices);
        memcpy(reference->indices.items, mesh->ground_indices,
               mesh->ground_index_count * sizeof *mesh->ground_indices);
    }
    return true;
}

static bool compare_gpu_mesh(self_test *test, const karst_mesh *mesh, reference_mesh *reference) {
    const karst_backend *backend = &test->desc->backend;
    const karst_mesh expected = {.ground_vertices = reference->vertices.items,
                                 .ground_vertex_count = (uint32_t)reference->vertices.count,
                                 .ground_indices = reference->indices.items,
                                 .ground_index_count = (uint32_t)reference->indices.count,
                                 .ground_plain_index_count = reference->plain_index_count};
    karst_mesh actual = {};
    if (mesh->ground_field.words &&
        !backend->mesh(backend->context, &mesh->ground_field, &actual, test->error))
        return false;
    reference->matched = ground_meshes_match(&actual, &expected);
    return reference->matched || report_mismatch(test, "meshes");
}

// Updates the world until no brush operation or mesh is pending.
static bool drain_viewer(self_test *test, mesh_handler *handle_mesh) {
    do {
        if (!karst_world_wait(test->world, test->error))
            return false;
        for (karst_mesh_event event; karst_viewer_next_mesh(test->viewer, &event);)
            if (!handle_mesh(test, &event.mesh, find_reference(test, event.origin)))
                return false;
    } while (karst_world_describe(test->world).dabs_ahead ||
             karst_viewer_describe(test->viewer).waiting);
    return true;
}

static bool open_viewer(self_test *test, mesh_handler *handle_mesh) {
    const karst_viewer_desc desc = {
        .at.x = test->centre_x, .view = VIEW_DISTANCE, .detail = VIEW_DISTANCE};
    return karst_viewer_open(&test->viewer, test->world, &desc, test->error) &&
           drain_viewer(test, handle_mesh);
}

static bool finish_cpu_step(self_test *test, bool) { return drain_viewer(test, store_reference); }

// Meshes the resident fields, as a stroke in the game does.
static bool finish_gpu_step(self_test *test, bool is_last_step) {
    const resident_fields *fields = test->desc->fields;
    march_params params[CHUNK_COUNT];
    const reference_mesh *references[CHUNK_COUNT];
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < fields->slot_count && count < CHUNK_COUNT; slot++) {
        const reference_mesh *reference = find_reference(test, fields->chunks[slot].origin);
        if (!fields->chunks[slot].generation || reference == &test->references[CHUNK_COUNT])
            continue;
        references[count] = reference;
        params[count] = (march_params){.field = get_resident_view(slot),
                                       .vertices = {count * MAX_CHUNK_VERTICES, MAX_CHUNK_VERTICES},
                                       .indices = {count * MAX_CHUNK_INDICES, MAX_CHUNK_INDICES}};
        count++;
    }
    if (!march_dispatch(test->desc->device, &fields->buffer, params, count, test->output.target,
                        &test->counts, test->error) ||
        !readback_poll(&test->counts, true, test->error) ||
        !karst_world_update(test->world, test->error))
        return false;
    const march_counts *counts = test->counts.bytes;
    for (uint32_t index = 0; is_last_step && index < count; index++)
        if (counts[index].vertex_count != references[index]->vertices.count ||
            counts[index].index_count != references[index]->indices.count)
            return report_mismatch(test, "vertex or index counts");
    return true;
}

static int compare_durations(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// `median_seconds` ignores the first step's allocations, and a step that was preempted.
static bool run_stroke(self_test *test, step_finisher *finish_step, double *median_seconds,
                       uint64_t *checksum) {
    double seconds[STEP_COUNT];
    karst_stroke_begin(test->world);
    for (size_t step = 0; step < STEP_COUNT; step++) {
        karst_brush brush = STROKE[step];
        brush.at.x += test->centre_x;
        brush.radius = BRUSH_RADIUS;
        brush.background = true;
        const double start = test->desc->read_clock();
        if (!karst_sculpt(test->world, &brush, test->error) ||
            !finish_step(test, step == STEP_COUNT - 1))
            return false;
        seconds[step] = test->desc->read_clock() - start;
    }
    qsort(seconds, STEP_COUNT, sizeof *seconds, compare_durations);
    *median_seconds = seconds[STEP_COUNT / 2];
    constexpr int low = -KARST_CHUNK_SIZE;
    constexpr int high = KARST_CHUNK_SIZE - 1;
    const karst_box box = {{test->centre_x + low, low, low}, {test->centre_x + high, high, high}};
    return karst_stroke_end(test->world, test->error) &&
           karst_checksum(test->world, box, checksum, test->error);
}

static bool compare_paths(self_test *test) {
    double cpu_seconds, gpu_seconds;
    uint64_t cpu_checksum, gpu_checksum;
    test->centre_x = CPU_CENTRE_X;
    if (!open_viewer(test, store_reference) ||
        !run_stroke(test, finish_cpu_step, &cpu_seconds, &cpu_checksum))
        return false;
    karst_viewer_close(test->viewer);

    test->centre_x = GPU_CENTRE_X;
    if (!karst_world_set_backend(test->world, &test->desc->backend, test->error) ||
        !march_output_reserve(&test->output, (size_t)CHUNK_COUNT * MAX_CHUNK_VERTICES,
                              (size_t)CHUNK_COUNT * MAX_CHUNK_INDICES, test->error) ||
        !run_stroke(test, finish_gpu_step, &gpu_seconds, &gpu_checksum))
        return false;
    if (gpu_checksum != cpu_checksum)
        return report_mismatch(test, "sculpted cells");
    if (!open_viewer(test, compare_gpu_mesh))
        return false;
    for (int index = 0; index < CHUNK_COUNT; index++)
        if (!test->references[index].matched)
            return report_mismatch(test, "meshes");
    return gpu_seconds < cpu_seconds ||
           failure(test->error, KARST_ERROR_LIMIT,
                   "a brush step takes %.2f ms on the GPU and %.2f ms on the CPU",
                   1000 * gpu_seconds, 1000 * cpu_seconds);
}

bool self_test_run(const self_test_desc *desc, karst_error *error) {
    self_test test = {desc, .error = error};
    const karst_world_desc world_desc = {.mode = KARST_OPEN_IN_MEMORY,
                                         .terrain = "void",
                                         .workers = desc->worker_count ? desc->worker_count
                                                                       : KARST_NO_WORKERS};
    const bool passed = karst_world_open(&test.world, &world_desc, error) && compare_paths(&test);
    karst_world_close(test.world, nullptr);
    march_output_free(&test.output);
    readback_free(&test.counts);
    for (int index = 0; index <= CHUNK_COUNT; index++) {
        array_free(&test.references[index].vertices);
        array_free(&test.references[index].indices);
    }
    return passed;
}
