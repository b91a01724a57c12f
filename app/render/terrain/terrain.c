#include "render/terrain/terrain.h"

#include "render/mesh/flow_normals.h"

#include <string.h>

static const terrain_arena section_arenas[SECTION_COUNT] = {
    [SECTION_QUADS] = ARENA_QUADS,
    [SECTION_QUAD_LIGHTS] = ARENA_QUAD_LIGHTS,
    [SECTION_MODELS] = ARENA_MODELS,
    [SECTION_MODEL_INSTANCES] = ARENA_MODELS,
    [SECTION_GROUND_VERTICES] = ARENA_GROUNDS,
    [SECTION_GROUND_INDICES] = ARENA_INDICES,
    [SECTION_DECIMATED_INDICES] = ARENA_INDICES,
    [SECTION_TRANSLUCENT_VERTICES] = ARENA_MODELS,
    [SECTION_TRANSLUCENT_INDICES] = ARENA_INDICES,
};

void terrain_open(terrain *terrain, karst_world *world) {
    *terrain = (struct terrain){
        .world = world,
        .arenas = {
            [ARENA_QUADS] = {.unit = UNIT_QUADS, .element_size = sizeof(karst_quad)},
            [ARENA_QUAD_LIGHTS] = {.unit = UNIT_QUAD_LIGHTS,
                                   .element_size = sizeof(karst_quad_light)},
            [ARENA_MODELS] = {.unit = UNIT_MODELS, .element_size = sizeof(karst_model_vertex)},
            [ARENA_GROUNDS] = {.unit = UNIT_GROUNDS, .element_size = sizeof(karst_ground_vertex)},
            [ARENA_INDICES] = {.unit = UNIT_INDICES, .element_size = sizeof(uint32_t)},
        }};
    for (int index = 0; index < ARENA_COUNT; index++)
        terrain->arenas[index].page_size = CHUNK_PAGE;
}

static void remove_chunk(terrain *terrain, size_t index) {
    terrain_chunk *chunk = &terrain->chunks.items[index];
    for (int section = 0; section < SECTION_COUNT; section++)
        arena_release(&terrain->arenas[section_arenas[section]], chunk->sections[section]);
    free(chunk->translucent_centres);
    uint32_t slot = chunk->slot;
    *chunk = terrain->chunks.items[--terrain->chunks.count];
    terrain->chunk_in_slot.items[chunk->slot] = (uint32_t)index + 1;
    terrain->chunk_in_slot.items[slot] = 0;
}

void terrain_clear(terrain *terrain) {
    for (size_t count = terrain->chunks.count; count > 0; count--)
        remove_chunk(terrain, count - 1);
    lod_terrain_clear(&terrain->lod);
}

void terrain_close(terrain *terrain) {
    terrain_clear(terrain);
    lod_terrain_close(&terrain->lod);
    for (int index = 0; index < ARENA_COUNT; index++)
        arena_free(&terrain->arenas[index]);
    array_free(&terrain->chunks);
    array_free(&terrain->chunk_in_slot);
    array_free(&terrain->block_meshes);
    array_free(&terrain->model_instances);
    array_free(&terrain->faces);
    array_free(&terrain->indices);
}

static void rotate_tiles(vertex_list *faces, const karst_block_info *info) {
    for (size_t index = 0; index < faces->count; index++) {
        karst_model_vertex *vertex = &faces->items[index];
        uint8_t u = vertex->u;
        if (info->turned_faces >> vertex->face % FACE_HAS_STYLE & 1) {
            vertex->u = vertex->v;
            vertex->v = KARST_MODEL_TILE_UNIT - u;
        }
    }
}

bool terrain_load_block_mesh(terrain *terrain, karst_block block, karst_error *error) {
    // The stale ranges stay allocated, because chunks' model instances may refer to them.
    if (terrain->block_generation != karst_block_get_generation(terrain->world))
        terrain->block_meshes.count = 0;
    terrain->block_generation = karst_block_get_generation(terrain->world);
    if (!array_reserve(&terrain->block_meshes, (size_t)block + 1))
        return failure_of_memory(error);
    while (terrain->block_meshes.count <= block)
        terrain->block_meshes.items[terrain->block_meshes.count++] = (karst_range){0};
    if (terrain->block_meshes.items[block].count)
        return true;
    karst_mesh mesh = karst_block_mesh(terrain->world, block);
    terrain->faces.count = 0;
    for (karst_opacity opacity = 0; opacity < KARST_OPACITY_COUNT; opacity++)
        if (!faces_gather(&terrain->faces, terrain->world, &mesh, opacity))
            return failure_of_memory(error);
    if (mesh.quad_count)
        rotate_tiles(&terrain->faces, karst_block_describe(terrain->world, block));
    return arena_allocate(&terrain->arenas[ARENA_MODELS], terrain->faces.items,
                          (uint32_t)terrain->faces.count, (page_entry){0},
                          &terrain->block_meshes.items[block], error);
}

static bool upload_section(terrain *terrain, terrain_chunk *chunk, chunk_section section,
                           const void *elements, size_t count, int32_t link, karst_error *error) {
    return arena_allocate(&terrain->arenas[section_arenas[section]], elements, (uint32_t)count,
                          (page_entry){chunk->origin, link}, &chunk->sections[section], error);
}

static bool upload_opaque(terrain *terrain, terrain_chunk *chunk, const karst_mesh *mesh,
                          karst_error *error) {
    const prepared_chunk *prepared = mesh->attachment;
    chunk->clusters = prepared->clusters;
    memcpy(chunk->base_boxes, chunk->clusters.boxes, sizeof chunk->base_boxes);
    size_t quads = mesh->quad_count, models = mesh->model_vertex_count;
    for (int face = 0; face < KARST_FACE_COUNT; face++)
        quads -= mesh->quad_ranges[KARST_TRANSLUCENT][face].count;
    models -= mesh->model_ranges[KARST_TRANSLUCENT].count;
    // The first two arenas get identical allocations, so a quad and its light share an index. An
    // index page's `link` is its first vertex.
    return upload_section(terrain, chunk, SECTION_QUADS, mesh->quads, quads, 0, error) &&
           upload_section(terrain, chunk, SECTION_QUAD_LIGHTS, mesh->quad_lights, quads, 0,
                          error) &&
           upload_section(terrain, chunk, SECTION_MODELS, mesh->model_vertices, models, 0, error) &&
           upload_section(terrain, chunk, SECTION_GROUND_VERTICES, mesh->ground_vertices,
                          mesh->ground_vertex_count, 0, error) &&
           upload_section(terrain, chunk, SECTION_GROUND_INDICES, mesh->ground_indices,
                          mesh->ground_index_count,
                          (int32_t)chunk->sections[SECTION_GROUND_VERTICES].first, error) &&
           upload_section(terrain, chunk, SECTION_DECIMATED_INDICES, prepared->decimated_indices,
                          prepared->decimated_count, 0, error);
}

static bool upload_model_instances(terrain *terrain, terrain_chunk *chunk, const karst_mesh *mesh,
                                   karst_error *error) {
    if (!array_reserve(&terrain->model_instances, mesh->model_instance_count))
        return failure_of_memory(error);
    for (uint32_t index = 0; index < mesh->model_instance_count; index++) {
        karst_model_instance instance = mesh->model_instances[index];
        if (!terrain_load_block_mesh(terrain, instance.block, error))
            return false;
        instance.faces.first = terrain->block_meshes.items[instance.block].first +
                               instance.faces.first * FACE_VERTICES;
        terrain->model_instances.items[index] = instance;
    }
    return upload_section(terrain, chunk, SECTION_MODEL_INSTANCES, terrain->model_instances.items,
                          (size_t)mesh->model_instance_count * INSTANCE_ELEMENTS, 0, error);
}

static bool upload_translucent(terrain *terrain, terrain_chunk *chunk, const karst_mesh *mesh,
                               karst_error *error) {
    terrain->faces.count = 0;
    if (!faces_gather(&terrain->faces, terrain->world, mesh, KARST_TRANSLUCENT) ||
        !flow_normals_encode(&terrain->faces, terrain->world))
        return failure_of_memory(error);
    size_t count = terrain->faces.count / FACE_VERTICES;
    if (count == 0)
        return true;
    chunk->translucent_centres = malloc(count * sizeof(face_centre));
    if (!chunk->translucent_centres || !array_reserve(&terrain->indices, count * FACE_INDICES))
        return failure_of_memory(error);
    for (size_t face = 0; face < count; face++)
        chunk->translucent_centres[face] =
            compute_face_centre(&terrain->faces.items[face * FACE_VERTICES]);
    chunk->translucent_box = cluster_box_from_vertices(terrain->faces.items, terrain->faces.count);
    faces_sort(chunk->translucent_centres, (uint32_t)count, chunk->sorted_for,
               terrain->indices.items);
    return upload_section(terrain, chunk, SECTION_TRANSLUCENT_VERTICES, terrain->faces.items,
                          terrain->faces.count, 0, error) &&
           upload_section(terrain, chunk, SECTION_TRANSLUCENT_INDICES, terrain->indices.items,
                          count * FACE_INDICES, 0, error);
}

terrain_chunk *terrain_find_chunk(const terrain *terrain, uint32_t slot) {
    uint32_t entry = slot_table_get(&terrain->chunk_in_slot, slot);
    return entry ? &terrain->chunks.items[entry - 1] : nullptr;
}

terrain_chunk *terrain_add_empty_chunk(terrain *terrain, karst_cell origin, uint32_t slot) {
    if (!slot_table_extend(&terrain->chunk_in_slot, slot) ||
        !array_reserve(&terrain->chunks, terrain->chunks.count + 1))
        return nullptr;
    terrain_chunk *chunk = &terrain->chunks.items[terrain->chunks.count++];
    *chunk = (terrain_chunk){.origin = origin, .slot = slot};
    for (int cluster = 0; cluster < CLUSTERS; cluster++)
        chunk->clusters.boxes[cluster] = chunk->base_boxes[cluster] = EMPTY_BOX;
    terrain->chunk_in_slot.items[slot] = (uint32_t)terrain->chunks.count;
    return chunk;
}

bool terrain_apply_event(terrain *terrain, const karst_mesh_event *event, karst_error *error) {
    if (event->cell_size > 1)
        return lod_terrain_apply_event(&terrain->lod, event, error);
    visibility visibilities[CLUSTERS] = {0};
    const terrain_chunk *replaced = terrain_find_chunk(terrain, event->slot);
    if (replaced) {
        memcpy(visibilities, replaced->visibilities, sizeof visibilities);
        remove_chunk(terrain, (size_t)(replaced - terrain->chunks.items));
    }
    const karst_mesh *mesh = &event->mesh;
    if (!mesh->attachment)
        return true;
    terrain_chunk *chunk = terrain_add_empty_chunk(terrain, event->origin, event->slot);
    if (!chunk)
        return failure_of_memory(error);
    memcpy(chunk->visibilities, visibilities, sizeof visibilities);
    if (upload_opaque(terrain, chunk, mesh, error) &&
        upload_model_instances(terrain, chunk, mesh, error) &&
        upload_translucent(terrain, chunk, mesh, error))
        return true;
    remove_chunk(terrain, terrain->chunks.count - 1);
    return false;
}

void terrain_set_draw_list(terrain *terrain, const karst_shown *shown, size_t count) {
    lod_terrain_set_draw_list(&terrain->lod, shown, count);
    for (size_t index = 0; index < terrain->chunks.count; index++)
        terrain->chunks.items[index].shown = false;
    for (const karst_shown *next = shown; next < shown + count; next++) {
        terrain_chunk *chunk = terrain_find_chunk(terrain, next->slot);
        if (chunk)
            chunk->shown = true;
    }
}

static int32_t clamp_to_chunk(int32_t eye, int32_t origin) {
    return eye < origin ? -1 : eye >= origin + KARST_CHUNK_SIZE ? KARST_CHUNK_SIZE : eye - origin;
}

void terrain_sort_translucent(terrain *terrain, terrain_chunk *chunk, karst_cell eye) {
    karst_cell clamped_eye = {clamp_to_chunk(eye.x, chunk->origin.x),
                              clamp_to_chunk(eye.y, chunk->origin.y),
                              clamp_to_chunk(eye.z, chunk->origin.z)};
    karst_range indices = chunk->sections[SECTION_TRANSLUCENT_INDICES];
    if (indices.count == 0 || memcmp(&clamped_eye, &chunk->sorted_for, sizeof clamped_eye) == 0)
        return;
    chunk->sorted_for = clamped_eye;
    faces_sort(chunk->translucent_centres, indices.count / FACE_INDICES, clamped_eye,
               terrain->indices.items);
    arena_rewrite(&terrain->arenas[ARENA_INDICES], indices, terrain->indices.items);
}
