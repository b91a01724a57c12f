#include "support/height_field.h"

#include <stdlib.h>

static void generate_ground(void *context, const karst_land *land) {
    height_function *get_height = *(height_function **)context;
    for (int z = 0; z < land->size.z; z++)
        for (int x = 0; x < land->size.x; x++) {
            const double height = get_height(land->origin.x + (x + 0.5) * land->cell_size,
                                             land->origin.z + (z + 0.5) * land->cell_size);
            for (int y = 0; y < land->size.y; y++)
                land->distances[(y * land->size.z + z) * land->size.x + x] =
                    (float)(land->origin.y + (y + 0.5) * land->cell_size - height);
        }
}

static void bound_ground(void *, karst_box *box) {
    box->low.y = -CHUNK_SIZE;
    box->high.y = 2 * CHUNK_SIZE - 1;
}

karst_world *open_height_field(temp_dir *directory, const char *name,
                               height_function *const *get_height, int workers) {
    karst_world *world;
    const karst_world_desc desc = {
        .path = temp_dir_get_path(directory, name),
        .workers = workers,
        .generator = {"height field", generate_ground, bound_ground, (void *)get_height}};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

int3 find_bed_cell(height_function *get_height, int x, int z) {
    return (int3){x, (int)floor(get_height(x + 0.5, z + 0.5) + 0.5), z};
}

int count_wet_cells(karst_world *world, karst_box box) {
    const size_t size = (size_t)box_get_volume(box);
    uint8_t *water = malloc(size);
    assert_non_null(water);
    assert_ok(karst_read_box(world, box, &(karst_cell_arrays){.water = water}, &error));
    int count = 0;
    for (size_t index = 0; index < size; index++)
        count += water[index] > 0;
    free(water);
    return count;
}
