// Compares the light kernel with a scalar reference flood fill.
#include "light/flood.h"
#include "support/test.h"

#include <stdlib.h>

enum { SIDE = 3 * CHUNK_SIZE };

static const karst_box region = {{-32, -32, -32}, {63, 63, 63}};

typedef struct scene {
    block_table *blocks;
    pool *pool;
    light_input input;
    sky_heightmap skies[9];
    int column; // the column whose heightmap is being computed
    uint8_t levels[SIDE][SIDE][SIDE];
    flood_scratch scratch;
    light_volume light[2];
} scene;

static chunk_cells *get_chunk(scene *scene, int3 cell) {
    return (chunk_cells *)neighbourhood_get_chunk(&scene->input.around, cell);
}
static karst_block get_block(scene *scene, int3 cell) {
    return cells_get_block(get_chunk(scene, cell), get_cell_index(cell));
}
static bool is_inside_ground(scene *scene, int3 cell) {
    return cells_get_density(get_chunk(scene, cell), get_cell_index(cell)) < 0;
}
static bool has_barrier(scene *scene, int3 cell, karst_face face) {
    return block_table_get_variant(scene->blocks, get_block(scene, cell))->light_barriers >> face &
           1;
}
static bool is_side_open(scene *scene, int3 cell, karst_face face) {
    const int3 next = int3_add(cell, get_face_normal(face));
    return !has_barrier(scene, cell, face) &&
           !(box_contains(region, next) && has_barrier(scene, next, face ^ 1));
}
static uint8_t *get_level(scene *scene, int3 cell) {
    return &scene->levels[cell.z + 32][cell.x + 32][cell.y + 32];
}

static void fill_box(scene *scene, karst_box box, channel_id id, int value) {
    FOR_BOX (cell, box_intersect(box, region)) {
        void *buffer = cells_make_writable(get_chunk(scene, cell), id, scene->pool);
        if (id == CHANNEL_BLOCK)
            ((karst_block *)buffer)[get_cell_index(cell)] = (karst_block)value;
        else
            ((int8_t *)buffer)[get_cell_index(cell)] = (int8_t)value;
    }
}

static int3 pick_random_cell(random_stream *random, int low, int high) {
    return (int3){random_next_int(random, low, high), random_next_int(random, low, high),
                  random_next_int(random, low, high)};
}

static const chunk_cells *read_chunk(void *context, int chunk_y) {
    static const chunk_cells air = {.channels[CHANNEL_DENSITY].fill = DENSITY_AIR};
    scene *scene = context;
    if (chunk_y < -1 || chunk_y > 1)
        return &air;
    return &scene->input.around
                .chunks[get_neighbour_index(scene->column % 3 - 1, chunk_y, scene->column / 3 - 1)];
}

static void build_scene(scene *scene, random_stream *random, int boxes, int emitters, int colours,
                        int barriers) {
    static const char *const shapes[] = {"slab",
                                         "slab[half=top]",
                                         "stairs",
                                         "stairs[facing=east]",
                                         "stairs[facing=south,half=top]",
                                         "stairs[facing=west]"};
    static const char *const walls[] = {"stone", "stone", "air", "leaves", "glass"};
    static const char *const lights[] = {"torch", "lamp_red", "lamp_green", "lamp_blue"};
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        cells_release(&scene->input.around.chunks[index]);
    for (int count = 0; count < boxes; count++) {
        int3 low = pick_random_cell(random, -32, 50), size = pick_random_cell(random, 0, 40);
        size.y /= 1 + count % 8;
        karst_box box = {low, int3_add(low, size)};
        if (count % 3 == 0)
            fill_box(scene, box, CHANNEL_DENSITY, count % 12 == 3 ? 50 : -50);
        else
            fill_box(scene, box, CHANNEL_BLOCK, find_test_block(scene->blocks, walls[count % 5]));
    }
    for (int count = 0; count < barriers; count++) {
        int3 low = pick_random_cell(random, -32, 50), size = pick_random_cell(random, 0, 40);
        *(int32_t *[]){&size.x, &size.y, &size.z, &size.y, &size.y}[count % 5] = 0;
        fill_box(scene, (karst_box){low, int3_add(low, size)}, CHANNEL_BLOCK,
                 find_test_block(scene->blocks, shapes[count % 6]));
    }
    for (int count = 0; count < emitters; count++) {
        int3 at = pick_random_cell(random, -20, 51);
        fill_box(scene, box_expand((karst_box){at, at}, count % 7 == 0), CHANNEL_BLOCK,
                 find_test_block(scene->blocks, lights[count % colours]));
    }
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        assert_true(cells_derive(&scene->input.around.chunks[index], scene->pool, simd_detect()));
    for (scene->column = 0; scene->column < 9; scene->column++) {
        assert_true(sky_heightmap_compute(&scene->skies[scene->column],
                                          (column_reader){read_chunk, scene, scene->blocks},
                                          simd_detect()));
        scene->input.skies[scene->column] = &scene->skies[scene->column];
    }
}

static void seed_reference(scene *scene, int channel) {
    for (int z = -32; z < 64; z++)
        for (int x = -32; x < 64; x++)
            for (int y = 63, sun = 15; y >= -32; y--) {
                int3 cell = {x, y, z};
                karst_block block = get_block(scene, cell);
                karst_colour glow = block_table_get_variant(scene->blocks, block)->info.glow;
                sun = block_occludes_sunlight(block) || is_inside_ground(scene, cell) ||
                              !is_side_open(scene, cell, KARST_FACE_TOP)
                          ? 0
                          : sun;
                *get_level(scene, cell) =
                    (uint8_t)(int[]){sun, glow.red, glow.green, glow.blue}[channel];
            }
}

static void flood_reference(scene *scene, int channel) {
    seed_reference(scene, channel);
    for (uint8_t level = 15; level > 1; level--) {
        uint8_t *first = &scene->levels[0][0][0], *end = first + sizeof scene->levels;
        for (uint8_t *at = first; (at = memchr(at, level, (size_t)(end - at))); at++) {
            int index = (int)(at - first);
            int3 cell = {index / SIDE % SIDE - 32, index % SIDE - 32, index / SIDE / SIDE - 32};
            for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
                int3 next = int3_add(cell, get_face_normal(face));
                if (box_contains(region, next) && *get_level(scene, next) < level - 1 &&
                    is_side_open(scene, cell, face) && !block_is_opaque(get_block(scene, next)) &&
                    !is_inside_ground(scene, next))
                    *get_level(scene, next) = level - 1;
            }
        }
    }
}

static int get_reference_light(scene *scene, int3 cell) {
    int level = *get_level(scene, cell);
    bool borrows = is_inside_ground(scene, cell) && !block_is_opaque(get_block(scene, cell));
    for (karst_face face = 0; borrows && face < KARST_FACE_COUNT; face++)
        if (is_side_open(scene, cell, face))
            level = max_int(level, *get_level(scene, int3_add(cell, get_face_normal(face))));
    return level;
}

static void compare_with_reference(scene *scene) {
    FOR_EACH_SIMD (simd) {
        light_volume *light = &scene->light[simd];
        SIMD_CALL(simd, light_flood)(&scene->scratch, &scene->input, scene->blocks, light);
    }
    for (int channel = 0; channel < 4; channel++) {
        flood_reference(scene, channel);
        FOR_EACH_SIMD (simd) {
            const light_volume *light = &scene->light[simd];
            FOR_BOX (cell, box_expand(get_chunk_bounds((int3){0}), 1)) {
                int level = light_get_cell(light, cell) >> 4 * channel & 15;
                if (level != get_reference_light(scene, cell))
                    fail_msg("channel %d at %d,%d,%d is %d, not %d", channel, cell.x, cell.y,
                             cell.z, level, get_reference_light(scene, cell));
                if (light->uniform &&
                    light_get_cell(light, cell) != light_get_cell(light, (int3){0}))
                    fail_msg("the volume is not uniform");
            }
        }
    }
}

static void test_flood_matches_reference_on_random_scenes(void **state) {
    (void)state;
    scene *scene = calloc(1, sizeof *scene);
    scene->blocks = test_blocks_create();
    scene->pool = pool_create(nullptr);
    static const struct {
        int boxes, emitters, colours, barriers;
    } plans[] = {{0, 0, 4},    {0, 6, 4},   {30, 0, 4},      {60, 20, 4},       {150, 400, 4},
                 {300, 60, 4}, {90, 30, 1}, {0, 40, 4, 150}, {60, 200, 4, 400}, {10, 10, 1, 20}};
    for (size_t plan = 0; plan < COUNT_OF(plans); plan++) {
        build_scene(scene, &(random_stream){plan}, plans[plan].boxes, plans[plan].emitters,
                    plans[plan].colours, plans[plan].barriers);
        compare_with_reference(scene);
    }
    pool_destroy(scene->pool);
    block_table_destroy(scene->blocks);
    free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_flood_matches_reference_on_random_scenes)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
