#include "world/view/mesh_result.h"

#include <string.h>
#include <xxhash.h>

// Each array of a mesh, and how many elements it has.
#define MESH_ARRAYS(X, mesh)                                                                       \
    X((mesh).ground_field.words, (size_t)(mesh).ground_field.layer_count *KARST_FIELD_LAYER_WORDS) \
    X((mesh).quads, (mesh).quad_count)                                                             \
    X((mesh).quad_lights, (mesh).quad_count)                                                       \
    X((mesh).model_vertices, (mesh).model_vertex_count)                                            \
    X((mesh).model_instances, (mesh).model_instance_count)                                         \
    X((mesh).ground_vertices, (mesh).ground_vertex_count)                                          \
    X((mesh).ground_indices, (mesh).ground_index_count)                                            \
    X((mesh).far_vertices, (mesh).far_vertex_count)                                                \
    X((mesh).far_indices, (mesh).far_index_count)                                                  \
    X((mesh).model_styles, (mesh).model_styles ? (mesh).model_vertex_count / 4 : 0)

static size_t count_array_bytes(const karst_mesh *mesh) {
    size_t bytes = 0;
#define ADD(array, count) bytes += (count) * sizeof *(array);
    MESH_ARRAYS(ADD, *mesh)
    return bytes;
}

static uint64_t hash_mesh(const karst_mesh *mesh) {
    uint64_t hash = (uint64_t)mesh->ground_field.first_layer;
#define MIX(array, count) hash = XXH3_64bits_withSeed(array, (count) * sizeof *(array), hash);
    MESH_ARRAYS(MIX, *mesh)
    return count_array_bytes(mesh) ? hash | 1 : 0;
}

static const void *pack_array(uint8_t **end, const void *array, size_t bytes) {
    const void *copy = bytes ? memcpy(*end, array, bytes) : nullptr;
    *end += bytes;
    return copy;
}

static mesh_result *pack_mesh(pool *pool, karst_mesh mesh) {
    const size_t padding = -mesh.attachment_bytes % _Alignof(max_align_t);
    const size_t bytes = mesh.attachment_bytes + padding + count_array_bytes(&mesh);
    mesh_result *result = pool_allocate(pool, sizeof *result + bytes);
    if (!result)
        return nullptr;
    uint8_t *end = (uint8_t *)(result + 1);
    mesh.attachment = pack_array(&end, mesh.attachment, mesh.attachment_bytes);
    end += padding;
#define PACK(array, count) (array) = pack_array(&end, array, (count) * sizeof *(array));
    MESH_ARRAYS(PACK, mesh)
    *result = (mesh_result){.event = {.cell_size = 1, .mesh = mesh}, .bytes = bytes};
    return result;
}

mesh_result *mesh_result_create_empty(pool *pool) { return pack_mesh(pool, (karst_mesh){0}); }

mesh_result *mesh_result_create(pool *pool, karst_mesh mesh, karst_preparer preparer, int thread,
                                uint64_t known_hash) {
    const uint64_t hash = hash_mesh(&mesh);
    const bool has_lod_surface = mesh.far_ranges[KARST_FAR_SEAM].first > 0;
    if (hash == known_hash)
        mesh = (karst_mesh){0};
    else if (hash && preparer.prepare && !preparer.prepare(preparer.context, thread, &mesh))
        return nullptr;
    mesh_result *result = pack_mesh(pool, mesh);
    if (result) {
        result->hash = hash;
        result->has_lod_surface = has_lod_surface;
        result->is_unchanged = hash == known_hash;
    }
    return result;
}

void mesh_result_set_target(mesh_result *result, int3 chunk, uint32_t slot, uint32_t generation) {
    result->event.origin = get_chunk_origin(chunk);
    result->event.slot = slot;
    result->generation = generation;
}

void mesh_results_append(mesh_result_list *list, mesh_result *result) {
    result->next = nullptr;
    *(list->first ? &list->last->next : &list->first) = result;
    list->last = result;
}

mesh_result *mesh_results_pop(mesh_result_list *list) {
    mesh_result *first = list->first;
    if (first)
        list->first = first->next;
    return first;
}

void mesh_results_release(mesh_result_list *list) {
    while (list->first)
        pool_release(mesh_results_pop(list));
}
