// The public mesher API, which meshes a host's arrays without a world.
#include "mesh/mesher.h"
#include "base/result.h"
#include "host/arrays.h"
#include "host/volume.h"

struct karst_mesher {
    karst_allocator allocator;
    pool *pool;
    mesher *mesher;
    block_id_map block_id_map;
    volume_reader reader;
};

bool karst_mesher_open(karst_mesher **out_mesher, const karst_mesher_desc *desc,
                       karst_error *error) {
    karst_mesher *result = heap_allocate_zeroed(&desc->allocator, 1, sizeof *result);
    if (!result)
        return fail_memory(error);
    const simd_level simd = simd_detect();
    result->allocator = desc->allocator;
    result->pool = pool_create(&result->allocator);
    result->mesher = mesher_create(&result->allocator, simd);
    volume_reader_init(&result->reader, &result->block_id_map, result->pool, simd);
    if (((result->pool && result->mesher) || fail_memory(error)) &&
        block_id_map_init(&result->block_id_map, &result->allocator, desc->blocks,
                          desc->block_count, error)) {
        *out_mesher = result;
        return true;
    }
    karst_mesher_close(result);
    return false;
}

void karst_mesher_close(karst_mesher *mesher) {
    if (!mesher)
        return;
    block_id_map_free(&mesher->block_id_map);
    mesher_destroy(mesher->mesher);
    pool_destroy(mesher->pool);
    heap_free(mesher);
}

static bool is_within(int3 cell, int low, int high) {
    return box_contains((karst_box){{low, low, low}, {high, high, high}}, cell);
}

static bool check_size(int3 size, karst_error *error) {
    return is_within(size, 0, KARST_MAX_VOLUME_SIDE) ||
           fail(error, KARST_ERROR_ARGUMENT,
                "a volume cannot be %d by %d by %d cells: each side is from 0 to %d", size.x,
                size.y, size.z, KARST_MAX_VOLUME_SIDE);
}

// Leaves block table ids in `mesh`; the caller maps them to host numbers.
static bool mesh_chunk(karst_mesher *mesher, const karst_volume *volume, int3 origin,
                       karst_mesh *mesh, karst_error *error) {
    *mesh = (karst_mesh){0};
    if (volume_has_empty_mesh(&mesher->block_id_map, volume, origin))
        return true;
    volume_reader *reader = &mesher->reader;
    if (!volume_read(reader, volume, origin, error))
        return false;
    *mesh =
        mesher_run(mesher->mesher, &reader->around, &reader->light, mesher->block_id_map.blocks);
    return !mesher_has_failed(mesher->mesher) || fail_memory(error);
}

bool karst_mesher_chunk(karst_mesher *mesher, const karst_volume *volume, karst_cell origin,
                        karst_mesh *mesh, karst_error *error) {
    if (!is_within(origin, -KARST_MAX_XZ, KARST_MAX_XZ))
        return fail(error, KARST_ERROR_ARGUMENT, "a chunk cannot start at %d,%d,%d", origin.x,
                    origin.y, origin.z);
    if (!check_size(volume->size, error) || !mesh_chunk(mesher, volume, origin, mesh, error))
        return false;
    // The arrays belong to `mesher`, and are const only for the host.
    karst_quad *quads = (karst_quad *)mesh->quads;
    karst_model_vertex *vertices = (karst_model_vertex *)mesh->model_vertices;
    for (uint32_t index = 0; index < mesh->quad_count; index++)
        quads[index].block = mesher->block_id_map.numbers[quads[index].block];
    for (uint32_t index = 0; index < mesh->model_vertex_count; index++)
        vertices[index].block = mesher->block_id_map.numbers[vertices[index].block];
    return true;
}

bool karst_mesher_unpack(const karst_mesher *mesher, const karst_mesh *mesh, karst_arrays **arrays,
                         karst_error *error) {
    array_builder builder = arrays_begin(mesher->block_id_map.blocks, mesher->block_id_map.ids);
    arrays_add(&builder, mesh, (int3){0});
    return arrays_end(&builder, arrays, error);
}

bool karst_mesher_volume(karst_mesher *mesher, const karst_volume *volume, karst_arrays **arrays,
                         karst_error *error) {
    if (!check_size(volume->size, error))
        return false;
    // Ground that meets the volume's low sides is closed between cells -1 and 0.
    const int start = volume->distances ? -1 : 0;
    const int3 first = {start, start, start};
    const int3 last = int3_subtract(volume->size, (int3){1 + start, 1 + start, 1 + start});
    const karst_box chunks = {{0}, cell_to_chunk(int3_max(last, (int3){0}))};
    array_builder builder = arrays_begin(mesher->block_id_map.blocks, nullptr);
    FOR_BOX (chunk, chunks) {
        const int3 origin = int3_add(first, get_chunk_origin(chunk));
        karst_mesh mesh;
        if (!mesh_chunk(mesher, volume, origin, &mesh, error))
            return arrays_end(&builder, nullptr, error);
        arrays_add(&builder, &mesh, origin);
    }
    return arrays_end(&builder, arrays, error);
}
