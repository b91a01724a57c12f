#include "compute/export_meshing.h"

#include <string.h>

// No triangle lies in a face of its cube, so its centroid identifies the cube.
static uint64_t find_cube_index(const karst_ground_vertex *vertices, const uint32_t corners[3]) {
    uint32_t x = 0, y = 0, z = 0;
    for (int corner = 0; corner < 3; corner++) {
        x += vertices[corners[corner]].x - KARST_GROUND_UNIT / 2U;
        y += vertices[corners[corner]].y - KARST_GROUND_UNIT / 2U;
        z += vertices[corners[corner]].z - KARST_GROUND_UNIT / 2U;
    }
    const uint32_t unit = 3 * KARST_GROUND_UNIT;
    return (y / unit * KARST_CHUNK_SIZE + z / unit) * KARST_CHUNK_SIZE + x / unit;
}

static int compare_keys(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

// The kernel writes cubes in a nondeterministic order, but exports must be reproducible.
static bool sort_triangles(gpu_exporter *exporter, karst_mesh *mesh) {
    const uint32_t count = mesh->ground_index_count / 3;
    if (!array_reserve(&exporter->sort_keys, count) || !array_reserve(&exporter->sorted, 3 * count))
        return false;
    uint64_t *keys = exporter->sort_keys.items;
    for (uint32_t triangle = 0, first = 0; triangle < count; triangle++, first += 3)
        keys[triangle] =
            (uint64_t)(first >= mesh->ground_plain_index_count) << 63 |
            find_cube_index(mesh->ground_vertices, &mesh->ground_indices[first]) << 32 | first;
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t triangle = 0; triangle < count; triangle++)
        memcpy(&exporter->sorted.items[3 * triangle],
               &mesh->ground_indices[(uint32_t)keys[triangle]], 3 * sizeof(uint32_t));
    mesh->ground_indices = exporter->sorted.items;
    return true;
}

bool gpu_export_mesh(gpu_exporter *exporter, device *device, const karst_field *field,
                     karst_mesh *mesh, karst_error *error) {
    march_params params = {.vertices.count = field->vertex_count,
                           .indices.count = field->most_indices};
    size_t vertex_bytes = field->vertex_count * sizeof(karst_ground_vertex);
    size_t index_bytes = field->most_indices * sizeof(uint32_t);
    march_output *output = &exporter->output;
    exporter->fields.used = 0;
    if (!staged_fields_add(&exporter->fields, field, &params.field, error) ||
        !march_output_reserve(output, field->vertex_count, field->most_indices, error) ||
        !march_dispatch(device, &exporter->fields.buffer, &params, 1, output->target,
                        &exporter->counts_read, error) ||
        !readback_start(&exporter->vertices_read, &output->vertices, vertex_bytes, error) ||
        !readback_start(&exporter->indices_read, &output->indices, index_bytes, error) ||
        !readback_poll(&exporter->indices_read, true, error) ||
        !readback_poll(&exporter->vertices_read, true, error) ||
        !readback_poll(&exporter->counts_read, true, error))
        return false;

    const march_counts *counts = exporter->counts_read.bytes;
    if (!march_result_fits(&params, counts))
        return failure(error, KARST_ERROR_DATA,
                       "a mesh exceeds its field's vertex_count or most_indices");
    mesh->ground_vertices = exporter->vertices_read.bytes;
    mesh->ground_vertex_count = counts->vertex_count;
    mesh->ground_indices = exporter->indices_read.bytes;
    mesh->ground_index_count = counts->index_count;
    mesh->ground_plain_index_count = 0;
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        mesh->ground_plain_index_count += 3 * counts->plain[cluster];
    return sort_triangles(exporter, mesh) || failure_of_memory(error);
}

void gpu_exporter_free(gpu_exporter *exporter) {
    gpu_buffer_free(&exporter->fields.buffer);
    march_output_free(&exporter->output);
    readback_free(&exporter->counts_read);
    readback_free(&exporter->vertices_read);
    readback_free(&exporter->indices_read);
    array_free(&exporter->sort_keys);
    array_free(&exporter->sorted);
}
