#include "render/terrain/terrain_ground.h"

#include <string.h>

bool terrain_allocate_ground(terrain *terrain, karst_cell origin, karst_range *vertices,
                             karst_range *indices, karst_error *error) {
    if (!arena_allocate(&terrain->arenas[ARENA_GROUNDS], nullptr, vertices->count,
                        (page_entry){origin, 0}, vertices, error))
        return false;
    if (arena_allocate(&terrain->arenas[ARENA_INDICES], nullptr, indices->count,
                       (page_entry){origin, (int32_t)vertices->first}, indices, error))
        return true;
    arena_release(&terrain->arenas[ARENA_GROUNDS], *vertices);
    return false;
}

void terrain_release_ground(terrain *terrain, gpu_ground ground) {
    arena_release(&terrain->arenas[ARENA_GROUNDS], ground.vertices);
    arena_release(&terrain->arenas[ARENA_INDICES], ground.indices);
}

gpu_ground terrain_get_ground(const terrain *terrain, uint32_t slot) {
    const terrain_chunk *chunk = terrain_find_chunk(terrain, slot);
    return chunk ? chunk->gpu_ground : (gpu_ground){0};
}

static void set_ground(terrain_chunk *chunk, gpu_ground ground) {
    chunk->gpu_ground = ground;
    chunk->sections[SECTION_GROUND_VERTICES] = ground.vertices;
    chunk->sections[SECTION_GROUND_INDICES] = ground.indices;
    memcpy(chunk->clusters.plain_ground, ground.plain, sizeof ground.plain);
    memcpy(chunk->clusters.mixed_ground, ground.mixed, sizeof ground.mixed);
    for (int cluster = 0; cluster < CLUSTERS; cluster++) {
        chunk->clusters.boxes[cluster] = chunk->base_boxes[cluster];
        if (ground.indices.count)
            cluster_box_extend(&chunk->clusters.boxes[cluster], ground.boxes[cluster]);
    }
}

gpu_ground terrain_detach_ground(terrain *terrain, uint32_t slot) {
    gpu_ground ground = terrain_get_ground(terrain, slot);
    if (ground.indices.count)
        set_ground(terrain_find_chunk(terrain, slot), (gpu_ground){0});
    return ground;
}

bool terrain_attach_ground(terrain *terrain, uint32_t slot, karst_cell origin, gpu_ground ground,
                           karst_error *error) {
    terrain_release_ground(terrain, terrain_detach_ground(terrain, slot));
    if (ground.indices.count == 0)
        return true;
    if (!terrain_find_chunk(terrain, slot) && !terrain_add_empty_chunk(terrain, origin, slot)) {
        terrain_release_ground(terrain, ground);
        return failure_of_memory(error);
    }
    set_ground(terrain_find_chunk(terrain, slot), ground);
    return true;
}
