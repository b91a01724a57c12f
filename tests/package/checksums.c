// Prints checksums of terrain, edits and meshes, which must be identical for every build.
#include <karst.h>

#include <inttypes.h>
#include <stdio.h>

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t index = 0; index < size; index++)
        hash = (hash ^ ((const uint8_t *)bytes)[index]) * 0x100000001b3; // FNV-1a
    return hash;
}

// Block ids can be hashed, because identically created worlds assign identical ids.
static uint64_t hash_mesh_event(const karst_mesh_event *event) {
    const karst_mesh *mesh = &event->mesh;
    uint64_t hash = hash_bytes((uint64_t)event->cell_size, &event->origin, sizeof event->origin);
#define HASH(array, count) hash = hash_bytes(hash, mesh->array, mesh->count * sizeof *mesh->array)
    HASH(quads, quad_count);
    HASH(quad_lights, quad_count);
    HASH(model_vertices, model_vertex_count);
    HASH(ground_vertices, ground_vertex_count);
    HASH(ground_indices, ground_index_count);
    return mesh->quad_count || mesh->model_vertex_count || mesh->ground_index_count ? hash : 0;
}

static bool print_checksums(karst_world *world, int x, karst_error *error) {
    const karst_box box = {{x - 48, -64, -48}, {x + 47, 95, 47}};
    uint64_t generated, edited, meshes = 0;
    if (!karst_checksum(world, box, &generated, error))
        return false;
    for (karst_brush_mode mode = KARST_BRUSH_ADD; mode <= KARST_BRUSH_PAINT; mode++) {
        const karst_brush brush = {.mode = mode,
                                   .shape = (karst_brush_shape)(mode % 3),
                                   .at = {x + 3.3 * mode, 7.1, -2.6},
                                   .sweep = {4, 1.5, 9},
                                   .radius = 17.7 - 2 * mode,
                                   .strength = 0.8,
                                   .material = (karst_material)mode};
        if (!karst_sculpt(world, &brush, error))
            return false;
    }
    karst_viewer *viewer;
    if (!karst_flow(world, 2, error) || !karst_checksum(world, box, &edited, error) ||
        !karst_viewer_open(&viewer, world, &(karst_viewer_desc){.at = {x, 10, 0}, .view = 64},
                           error))
        return false;
    while (karst_viewer_describe(viewer).waiting) {
        if (!karst_world_wait(world, error))
            return false;
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);)
            meshes += hash_mesh_event(&event);
    }
    karst_viewer_close(viewer);
    printf("%-6s x=%-9d land %016" PRIx64 " edited %016" PRIx64 " meshes %016" PRIx64 "\n",
           karst_world_describe(world).terrain, x, generated, edited, meshes);
    return true;
}

int main(void) {
    const char *const terrains[] = {"mixed", "blocks", "smooth", "caves", "flat"};
    for (size_t index = 0; index < sizeof terrains / sizeof *terrains; index++) {
        const karst_world_desc desc = {
            .mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = terrains[index]};
        karst_world *world = NULL;
        karst_error error;
        bool printed = karst_world_open(&world, &desc, &error) &&
                       print_checksums(world, 0, &error) &&
                       print_checksums(world, 900000000, &error);
        if (!karst_world_close(world, &error) || !printed) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
    }
    return 0;
}
