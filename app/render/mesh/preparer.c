#include "render/mesh/preparer.h"

#include "render/mesh/lod_compression.h"

#include <string.h>

// Returns a zeroed attachment, or nullptr if out of memory.
static void *allocate_attachment(preparer_scratch *scratch, karst_mesh *mesh, size_t bytes) {
    if (!array_reserve(&scratch->attachment, bytes))
        return nullptr;
    mesh->attachment = scratch->attachment.items;
    mesh->attachment_bytes = bytes;
    return memset(scratch->attachment.items, 0, bytes);
}

static bool has_sky_light(const chunk_clusters *clusters) {
    bool daylit = false;
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        daylit |= clusters->boxes[cluster].daylit;
    return daylit;
}

static bool prepare_chunk(preparer_scratch *scratch, bool decimates, karst_mesh *mesh) {
    chunk_clusters clusters = {0};
    if (!clusters_sort(mesh, &clusters, &scratch->clustered))
        return false;
    decimated_ground *decimated = &scratch->decimated;
    decimated->indices.count = 0;
    // Chunks with no sky light are rarely visible at a distance, so they are not decimated.
    if (decimates && has_sky_light(&clusters) && !ground_decimate(mesh, &clusters, decimated))
        return false;
    size_t bytes = decimated->indices.count * sizeof(uint32_t);
    prepared_chunk *chunk = allocate_attachment(scratch, mesh, sizeof *chunk + bytes);
    if (!chunk)
        return false;
    chunk->clusters = clusters;
    chunk->decimated_count = (uint32_t)decimated->indices.count;
    if (bytes)
        memcpy(chunk->decimated_indices, decimated->indices.items, bytes);
    return true;
}

static bool prepare_tile(preparer_scratch *scratch, bool for_software, karst_mesh *mesh) {
    enum { ELEMENT = sizeof(karst_far_vertex) };
    if (!array_reserve(&scratch->stored, mesh->far_vertex_count) ||
        !array_reserve(&scratch->remap, mesh->far_vertex_count))
        return false;
    const uint32_t *remap = scratch->remap.items;
    const uint32_t stored =
        lod_compress_vertices(mesh, scratch->stored.items, scratch->remap.items);
    const bool narrow = 2 * stored <= UINT16_MAX;
    const bool clustered = for_software && narrow && lod_should_cluster(mesh);
    const size_t index_size = narrow ? sizeof(uint16_t) : sizeof(uint32_t);
    const size_t elements = stored + (mesh->far_index_count * index_size + ELEMENT - 1) / ELEMENT;
    prepared_tile *tile = allocate_attachment(
        scratch, mesh, sizeof *tile + elements * ELEMENT + clustered * sizeof(lod_clusters));
    if (!tile)
        return false;
    *tile = (prepared_tile){lod_compute_bounds(mesh), (uint32_t)index_size, stored,
                            (uint32_t)elements, clustered};
    memcpy(tile->elements, scratch->stored.items, (size_t)stored * ELEMENT);
    void *indices = tile->elements + stored;
    for (uint32_t at = 0; at < mesh->far_index_count; at++)
        if (narrow)
            ((uint16_t *)indices)[at] = (uint16_t)remap[mesh->far_indices[at]];
        else
            ((uint32_t *)indices)[at] = remap[mesh->far_indices[at]];
    if (clustered)
        lod_clusters_sort(mesh, remap, (void *)(tile->elements + elements), indices);
    mesh->far_vertex_count = mesh->far_index_count = 0;
    return true;
}

static bool prepare_mesh(void *context, int thread, karst_mesh *mesh) {
    preparer *preparer = context;
    preparer_scratch *scratch = &preparer->scratches[thread];
    return mesh->far_index_count ? prepare_tile(scratch, preparer->for_software, mesh)
                                 : prepare_chunk(scratch, preparer->for_software, mesh);
}

karst_preparer preparer_get_callback(preparer *preparer) {
    return (karst_preparer){prepare_mesh, preparer};
}

void preparer_free(preparer *preparer) {
    for (int thread = 0; thread <= KARST_MAX_WORKERS; thread++) {
        preparer_scratch *scratch = &preparer->scratches[thread];
        clustered_mesh_free(&scratch->clustered);
        decimated_ground_free(&scratch->decimated);
        array_free(&scratch->stored);
        array_free(&scratch->remap);
        array_free(&scratch->attachment);
    }
}
