#include "scene.h"

#include "grid/masks.h"
#include "pack/pack.h"

#include <stdlib.h>

enum { SINE_PERIOD = 2048, WAVE_COUNT = 8, LAMP_RARITY = 1500 };

// A sum of plane waves in uncorrelated directions approximates noise.
typedef struct field {
    scene_kind kind;
    int cells;   // along a side
    int3 offset; // from the seed
    float sines[SINE_PERIOD];
} field;

static float sum_waves(const field *field, int3 cell) {
    static const int3 directions[WAVE_COUNT] = {{23, 5, -11}, {-7, 19, 13}, {9, -14, 21},
                                                {17, 16, 6},  {-3, 8, -29}, {-31, 12, 10},
                                                {4, 27, -9},  {13, -6, -15}};
    float sum = 0;
    cell = int3_add(cell, field->offset);
    for (int wave = 0; wave < WAVE_COUNT; wave++) {
        int3 step = directions[wave];
        sum +=
            field->sines[(step.x * cell.x + step.y * cell.y + step.z * cell.z + 337 * wave * wave) &
                         (SINE_PERIOD - 1)];
    }
    return sum;
}

static uint32_t hash_cell(int3 cell) {
    uint32_t hash =
        ((uint32_t)cell.x * 0x9E3779B1U ^ (uint32_t)cell.y) * 0x85EBCA6BU ^ (uint32_t)cell.z;
    hash = (hash ^ hash >> 15) * 0xC2B2AE35U;
    hash = (hash ^ hash >> 13) * 0x27D4EB2FU;
    return hash ^ hash >> 16;
}

// Returns the approximate signed distance from `cell` to the surface, negative inside.
static float get_distance(const field *field, int3 cell) {
    switch (field->kind) {
    case SCENE_HILLS:
        return (float)cell.y - (float)field->cells / 2 -
               3 * sum_waves(field, (int3){cell.x, 0, cell.z});
    case SCENE_CAVES:
        return 5 * sum_waves(field, cell) - 2;
    case SCENE_RANDOM:
    case SCENE_FURNITURE:
        return (float)(hash_cell(int3_add(cell, field->offset)) % 255) / 64 - 2;
    default:
        return (cell.x + cell.y + cell.z) % 2 ? 1 : -1;
    }
}

static karst_block find_block(const scene *scene, const char *name) {
    karst_block block = KARST_AIR;
    karst_error error;
    if (!block_table_find(scene->blocks, name, &block, &error))
        bench_fail("%s", error.message);
    return block;
}

static void fill_blocks(scene *scene, const field *field, int3 chunk) {
    static const char *const names[] = {"grass",    "dirt",       "stone",
                                        "lamp_red", "lamp_green", "lamp_blue"};
    karst_block kinds[COUNT_OF(names)];
    for (size_t index = 0; index < COUNT_OF(names); index++)
        kinds[index] = find_block(scene, names[index]);
    karst_block *blocks =
        cells_overwrite(scene_get_chunk(scene, chunk), CHANNEL_BLOCK, scene->pool);
    const karst_box cells = get_chunk_bounds(chunk);
    FOR_BOX (cell, cells) {
        float distance = get_distance(field, cell);
        size_t kind = distance < -4 ? 2 : distance < -1;
        if (field->kind == SCENE_CAVES) { // stone, with seams of dirt and a few lamps in the walls
            uint32_t random_value = hash_cell(cell) % (3 * LAMP_RARITY);
            kind = distance > -1 && random_value < 3
                       ? 3 + random_value
                       : 1 + (sum_waves(field, (int3){cell.z, cell.x, cell.y}) < 2);
        }
        blocks[get_cell_index(cell)] = distance < 0 ? kinds[kind] : KARST_AIR;
    }
}

// Defines a table, a chair and a shelf, of 5, 6 and 8 boxes.
static bool define_furniture(content *content, karst_error *error) {
    static const karst_box_desc table[] = {{{0, 14, 0, 16, 16, 16}},
                                           {{1, 0, 1, 3, 14, 3}},
                                           {{13, 0, 1, 15, 14, 3}},
                                           {{1, 0, 13, 3, 14, 15}},
                                           {{13, 0, 13, 15, 14, 15}}};
    static const karst_box_desc chair[] = {{{2, 6, 2, 14, 8, 14}}, {{2, 8, 12, 14, 16, 14}},
                                           {{2, 0, 2, 4, 6, 4}},   {{12, 0, 2, 14, 6, 4}},
                                           {{2, 0, 12, 4, 6, 14}}, {{12, 0, 12, 14, 6, 14}}};
    static const karst_box_desc shelf[] = {{{0, 0, 15, 16, 16, 16}}, {{0, 0, 8, 1, 16, 15}},
                                           {{15, 0, 8, 16, 16, 15}}, {{1, 0, 8, 15, 1, 15}},
                                           {{1, 7, 8, 15, 8, 15}},   {{1, 15, 8, 15, 16, 15}},
                                           {{2, 1, 10, 8, 6, 15}},   {{7, 8, 10, 14, 13, 15}}};
    static const karst_property_desc facing = {"facing", {"north", "east", "south", "west"}};
    const karst_case_desc models[] = {{.boxes = table, .box_count = COUNT_OF(table)},
                                      {.boxes = chair, .box_count = COUNT_OF(chair)},
                                      {.boxes = shelf, .box_count = COUNT_OF(shelf)}};
    bool ok = true;
    for (size_t index = 0; ok && index < COUNT_OF(models); index++) {
        const karst_shape_desc shape = {&facing, 1, models[index]};
        const bench_text name = bench_format("furniture_%zu", index);
        ok = pack_add_host_block(
            content, &(karst_block_definition){.name = name.text, .shape = &shape}, error);
    }
    return ok;
}

static void fill_furniture(scene *scene, const field *field, int3 chunk) {
    static const char *const facings[] = {"north", "east", "south", "west"};
    karst_block pieces[3 * COUNT_OF(facings)];
    for (size_t index = 0; index < COUNT_OF(pieces); index++)
        pieces[index] = find_block(
            scene, bench_format("furniture_%zu[facing=%s]", index / 4, facings[index % 4]).text);
    karst_block *blocks =
        cells_overwrite(scene_get_chunk(scene, chunk), CHANNEL_BLOCK, scene->pool);
    FOR_BOX (cell, get_chunk_bounds(chunk))
        blocks[get_cell_index(cell)] =
            get_distance(field, cell) < 0 ? pieces[hash_cell(cell) % COUNT_OF(pieces)] : KARST_AIR;
}

static void fill_floors(scene *scene, const field *field, int3 chunk) {
    const karst_block floor =
        find_block(scene, field->kind == SCENE_SLAB_FLOORS ? "stone_slab" : "stone");
    const karst_block torch = find_block(scene, "torch");
    karst_block *blocks =
        cells_overwrite(scene_get_chunk(scene, chunk), CHANNEL_BLOCK, scene->pool);
    FOR_BOX (cell, get_chunk_bounds(chunk)) {
        const bool is_shaft = hash_cell((int3){cell.x, 0, cell.z}) % LAMP_RARITY == 0;
        const bool is_torch = hash_cell(cell) % LAMP_RARITY == 1;
        blocks[get_cell_index(cell)] = is_torch                       ? torch
                                       : cell.y % 4 == 3 && !is_shaft ? floor
                                                                      : KARST_AIR;
    }
}

static void fill_ground(scene *scene, const field *field, int3 chunk) {
    int8_t *density = cells_overwrite(scene_get_chunk(scene, chunk), CHANNEL_DENSITY, scene->pool);
    karst_material *materials =
        cells_overwrite(scene_get_chunk(scene, chunk), CHANNEL_MATERIAL, scene->pool);
    const karst_box cells = get_chunk_bounds(chunk);
    FOR_BOX (cell, cells) {
        int value = clamp_int((int)(get_distance(field, cell) * DENSITY_PER_CELL), DENSITY_ROCK,
                              DENSITY_AIR);
        density[get_cell_index(cell)] = (int8_t)(value ? value : 1);
        materials[get_cell_index(cell)] = (karst_material)((cell.y + cell.x / 4) / 24 % 3);
    }
}

static scene *create_scene(scene_kind kind, int side, void (*fill)(scene *, const field *, int3)) {
    scene *result = bench_allocate(sizeof *result);
    size_t count = (size_t)side * side * side;
    *result = (scene){.kind = kind,
                      .side = side,
                      .chunks = bench_allocate((count + 1) * sizeof(chunk_cells)),
                      .pool = pool_create(nullptr),
                      .simd = simd_detect()};
    for (size_t index = 0; index <= count; index++)
        result->chunks[index] = cells_make_air();
    karst_error error;
    if (!pack_add_built_in(&result->content, &error) ||
        (kind == SCENE_FURNITURE && !define_furniture(&result->content, &error)) ||
        !block_table_create(&result->blocks, &result->content, &error)) {
        bench_fail("%s", error.message);
        scene_destroy(result);
        return nullptr;
    }
    int random_value =
        (int)(hash_cell((int3){(int32_t)bench_get_seed(), (int32_t)(bench_get_seed() >> 32), 0}) /
              2);
    field field = {.kind = kind,
                   .cells = side * CHUNK_SIZE,
                   .offset = {random_value % SINE_PERIOD, random_value / SINE_PERIOD % SINE_PERIOD,
                              random_value / SINE_PERIOD / SINE_PERIOD}};
    for (int step = 0; step < SINE_PERIOD; step++)
        field.sines[step] = (float)sin(2 * M_PI * step / SINE_PERIOD);
    FOR_BOX (chunk, scene_get_chunk_bounds(result)) {
        fill(result, &field, chunk);
        if (!cells_derive(scene_get_chunk(result, chunk), result->pool, result->simd))
            bench_fail("out of memory");
    }
    return result;
}

scene *scene_create_blocks(scene_kind kind, int side) {
    return create_scene(kind, side,
                        kind < SCENE_FURNITURE    ? fill_blocks
                        : kind == SCENE_FURNITURE ? fill_furniture
                                                  : fill_floors);
}
scene *scene_create_ground(scene_kind kind, int side) {
    return create_scene(kind, side, fill_ground);
}

void scene_destroy(scene *scene) {
    block_table_destroy(scene->blocks);
    pack_free(&scene->content);
    pool_destroy(scene->pool);
    free(scene->chunks);
    free(scene);
}

chunk_cells *scene_get_chunk(const scene *scene, int3 chunk) {
    int side = scene->side;
    bool inside = box_contains(scene_get_chunk_bounds(scene), chunk);
    return &scene
                ->chunks[inside ? (chunk.z * side + chunk.x) * side + chunk.y : side * side * side];
}

neighbourhood scene_get_neighbourhood(const scene *scene, int3 chunk) {
    neighbourhood around;
    const karst_box offsets = {{-1, -1, -1}, {1, 1, 1}};
    FOR_BOX (at, offsets)
        around.chunks[get_neighbour_index(at.x, at.y, at.z)] =
            *scene_get_chunk(scene, int3_add(chunk, at));
    return around;
}

const char *scene_get_name(const scene *scene) {
    static const char *const names[] = {"hills",     "caves",       "random",     "chessboard",
                                        "furniture", "cube floors", "slab floors"};
    return names[scene->kind];
}

bench_text scene_write(const scene *scene, channel_id channel) {
    int side = scene->side * CHUNK_SIZE;
    bench_text name = bench_format("%s-%s-%d.raw", channel == CHANNEL_BLOCK ? "blocks" : "ground",
                                   scene_get_name(scene), side);
    const char *directory = bench_get_options()->scenes;
    bench_text path =
        directory ? bench_format("%s/%s", directory, name.text) : bench_get_path(name.text);
    uint8_t *bytes = bench_allocate((size_t)side * side * side), *next = bytes;
    for (int row = 0; row < side * side; row++)
        for (int3 cell = {0, row / side, row % side}; cell.x < side; cell.x++) {
            const chunk_cells *cells = scene_get_chunk(scene, cell_to_chunk(cell));
            *next++ = channel == CHANNEL_BLOCK
                          ? scene_encode_block(cells_get_block(cells, get_cell_index(cell)))
                          : (uint8_t)cells_get_density(cells, get_cell_index(cell));
        }
    bench_write_file(path.text, bytes, (size_t)(next - bytes));
    free(bytes);
    return path;
}

karst_mesh scene_mesh_chunk(const scene *scene, mesher *mesher, const neighbourhood *around,
                            channel_id mask, const light_volume *light) {
    const chunk_cells *centre = &around->chunks[NEIGHBOURHOOD_CENTRE];
    uint32_t rows[CHUNK_ROWS];
    if (centre->channels[mask_get_source(mask)].buffer) {
        chunk_cells copy = *centre;
        copy.channels[mask].buffer = rows;
        SIMD_CALL(scene->simd, mask_build)(&copy, mask, 0, CHUNK_ROWS);
    }
    const chunk_cells *chunks[NEIGHBOURHOOD_CHUNKS];
    for (int index = 0; index < NEIGHBOURHOOD_CHUNKS; index++)
        chunks[index] = &around->chunks[index];
    return mesh_is_trivially_empty(chunks) ? (karst_mesh){0}
                                           : mesher_run(mesher, around, light, scene->blocks);
}
