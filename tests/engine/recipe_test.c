// Tests the terrain that recipes generate, and the handling of invalid and corrupt recipes.
#include "pack/pack.h"
#include "support/terrain.h"

#include <stdio.h>
#include <stdlib.h>

static block_table *test_blocks;

static test_terrain open_text(void **state, const char *lua) {
    return terrain_open_text(test_blocks->content, *state, lua);
}

static void test_density_equals_distance_to_slope(void **state) {
    test_terrain fixture =
        open_text(state, "terrain.world { ground = terrain.surface(terrain.x * 2) }");
    for (int y = -12; y < 12; y++) {
        double distance = (y + 0.5 - 1) / sqrt(5);
        assert_int_equal(terrain_get_density(&fixture, (int3){0, y, 5}),
                         clamp_int((int)round(distance * DENSITY_PER_CELL), -127, 127));
    }
    terrain_close(&fixture);
}

static void test_per_world_value_depends_on_seed(void **state) {
    const char *path = temp_dir_write_text(*state, "level.lua",
                                           "terrain.world { ground = terrain.per_world() * 3 }");
    int densities[2];
    for (int seed = 0; seed < 2; seed++) {
        test_terrain fixture = terrain_open(test_blocks->content, path, seed, simd_detect());
        densities[seed] = terrain_get_density(&fixture, (int3){0});
        assert_int_equal(terrain_get_density(&fixture, (int3){-70000, 900, 12345}),
                         densities[seed]);
        terrain_close(&fixture);
    }
    assert_int_not_equal(densities[0], densities[1]);
}

static void test_density_is_never_zero(void **state) {
    test_terrain fixture = open_text(state, "terrain.world { ground = (terrain.y - 0.5) * 0.001 }");
    assert_int_equal(terrain_get_density(&fixture, (int3){0, -1, 0}), -1);
    assert_int_equal(terrain_get_density(&fixture, (int3){0, 0, 0}), 1);
    terrain_close(&fixture);
}

static void test_water_and_cover_exclude_ground_and_cubes(void **state) {
    // The floor ends at a chunk boundary, so cover depends on the chunk below.
    test_terrain fixture = open_text(
        state,
        "local x, y, z = terrain.x, terrain.y, terrain.z\n"
        "terrain.world { ground = terrain.select(z:below(8), y, 9), cover = 'plant',\n"
        "  water = x:above(16) & y:between(-2, 1), block = terrain.select(y:above(0), 'air',\n"
        "    z:below(8), 'air', z:below(16), 'glass', z:below(24), 'slab', 'stone') }");
    for (int z = 4; z < CHUNK_SIZE; z += 8) {
        bool is_slab = z == 20;
        assert_string_equal(terrain_get_block_name(&fixture, (int3){0, 0, z}),
                            is_slab ? "air" : "plant");
        assert_string_equal(terrain_get_block_name(&fixture, (int3){0, 1, z}), "air");
        assert_string_equal(terrain_get_block_name(&fixture, (int3){20, 0, z}), "air");
        for (int y = -3; y <= 1; y++) {
            int3 cell = {20, y, z};
            bool wet = y == 0 || (is_slab && (y == -1 || y == -2));
            assert_int_equal(cells_get_water(terrain_get_chunk(&fixture, cell_to_chunk(cell)),
                                             get_cell_index(cell)),
                             wet ? KARST_WATER_SOURCE : 0);
        }
    }
    terrain_close(&fixture);
}

// A post with an arm that ends in stairs, which rise away from the post.
#define GALLOWS                                                                                    \
    "local gallows = terrain.template { build = function(put)\n"                                   \
    "  for up = 0, 8 do put(0, up, 0, 'log') end\n"                                                \
    "  put(0, 8, -3, 'stairs[facing=north]') end }\n"                                              \
    "local height = 28 + 12 * terrain.noise { size = 40 }\n"                                       \
    "local ground = terrain.y - height + 2 * terrain.noise3d { size = 9 }\n"                       \
    "terrain.scatter { template = gallows, spacing = 14, height = height }\n"

enum { SIDE = 3 * CHUNK_SIZE, HEIGHT = 2 * CHUNK_SIZE };

typedef struct land_copy {
    karst_block blocks[HEIGHT][SIDE][SIDE];
    bool inside_ground[HEIGHT][SIDE][SIDE];
} land_copy;

static land_copy *copy_chunks(test_terrain *fixture, int3 low_chunk) {
    land_copy *copy = malloc(sizeof *copy);
    FOR_BOX (offset, ((karst_box){{0}, {2, 1, 2}})) {
        const chunk_cells *cells = terrain_get_chunk(fixture, int3_add(low_chunk, offset));
        FOR_BOX (at, get_chunk_bounds(offset)) {
            copy->blocks[at.y][at.z][at.x] = cells_get_block(cells, get_cell_index(at));
            copy->inside_ground[at.y][at.z][at.x] =
                cells_get_density(cells, get_cell_index(at)) < 0;
        }
    }
    return copy;
}

// Returns the direction of the arm of the template at this position.
static karst_face find_arm_direction(const test_terrain *fixture, const land_copy *copy,
                                     int3 foot) {
    for (karst_face face = 0; face < KARST_FACE_COUNT; face++) {
        int3 step = get_face_normal(face);
        karst_block end = copy->blocks[foot.y + 8][foot.z + 3 * step.z][foot.x + 3 * step.x];
        const block_variant *variant = block_table_get_variant(fixture->blocks, end);
        if (facing_parse(state_get_value(def_get_shape(variant->def), variant->state, "facing")) ==
            face)
            return face;
    }
    fail_msg("no arm at %d,%d,%d", foot.x, foot.y, foot.z);
}

static void check_gallows(void **state, const char *lua, int3 low_chunk) {
    test_terrain fixture = open_text(state, lua);
    land_copy *copy = copy_chunks(&fixture, low_chunk);
    karst_block log = find_test_block(fixture.blocks, "log"),
                stone = find_test_block(fixture.blocks, "stone");
    int count = 0, facings = 0;
    FOR_BOX (at, ((karst_box){{3, 1, 3}, {SIDE - 4, HEIGHT - 10, SIDE - 4}})) {
        karst_block below = copy->blocks[at.y - 1][at.z][at.x];
        if (copy->blocks[at.y][at.z][at.x] != log || below == log)
            continue;
        assert_true(below == stone || copy->inside_ground[at.y - 1][at.z][at.x]);
        assert_false(copy->inside_ground[at.y][at.z][at.x]);
        for (int up = 0; up <= 8; up++)
            assert_int_equal(copy->blocks[at.y + up][at.z][at.x], log);
        facings |= 1 << find_arm_direction(&fixture, copy, at);
        count++;
    }
    assert_in_range(count, 33, 50); // one in each square of 14
    assert_int_equal(__builtin_popcount((unsigned)facings), 4);
    free(copy);
    terrain_close(&fixture);
}

static void test_templates_are_complete_across_chunks(void **state) {
    const char *on_ground = GALLOWS "terrain.world { ground = ground }";
    check_gallows(state, on_ground, (int3){-1, 0, -2});
    check_gallows(state, on_ground, (int3){KARST_MAX_XZ / 32 - 3, 0, -KARST_MAX_XZ / 32});
    check_gallows(state, GALLOWS "terrain.world { block = terrain.select(ground, 'air', 'stone') }",
                  (int3){-1, 0, -2});
}

static void test_scatter_rules_fill_y_range(void **state) {
    test_terrain fixture = open_text(
        state,
        "local function one(paint)\n"
        "  return terrain.template { build = function(put) put(0, 0, 0, paint) end } end\n"
        "local y = terrain.y\n"
        "terrain.scatter { template = one 'torch', spacing = 6, y = { 0, 63 },\n"
        "  footing = 'ceiling' }\n"
        "terrain.scatter { template = one { block = 'lamp_red', over = 'dirt' }, spacing = 4,\n"
        "  y = { 0, 15 }, chance = 0.5 }\n"
        "terrain.world { block = terrain.select(y:below(8), 'stone', y:below(24), 'dirt',\n"
        "  y:below(32), 'air', 'stone') }");
    land_copy *copy = copy_chunks(&fixture, (int3){0});
    karst_block torch = find_test_block(fixture.blocks, "torch");
    karst_block ore = find_test_block(fixture.blocks, "lamp_red");
    int torches = 0, ores = 0;
    FOR_BOX (at, ((karst_box){{0}, {SIDE - 1, HEIGHT - 1, SIDE - 1}})) {
        karst_block block = copy->blocks[at.y][at.z][at.x];
        assert_true(block != torch || at.y == 31);
        assert_true(block != ore || (at.y >= 8 && at.y <= 15));
        torches += block == torch;
        ores += block == ore;
    }
    assert_in_range(torches, 250, 350); // 16 by 16 placements, in 7 of every 6 heights
    assert_in_range(ores, 500, 650);    // half of 24 by 24 by 2
    free(copy);
    terrain_close(&fixture);
}

static void test_errors_name_file_line_and_field(void **state) {
    static const char *const cases[][2] = {
        {"\nterrain.noise { sise = 3 }", "bad.lua:2: noise.sise: no such option; there are "},
        {"terrain.noise {}", "bad.lua:1: noise.size: expected a number from 2 to 65536, got nil"},
        {"terrain.noise { size = 0 / 0 }", "bad.lua:1: noise.size: expected a number"},
        {"terrain.noise3d { size = 8, octaves = 4 }", "bad.lua:1: noise3d.octaves: so many"},
        {"terrain.nosie {}", "bad.lua:1: terrain.nosie does not exist"},
        {"local a = terrain.y < 3", "bad.lua:1: fields cannot be compared"},
        {"local a = terrain.y + 'x'", "bad.lua:1: +: expected a number or a field of numbers"},
        {"local a = terrain.y * math.huge", "bad.lua:1: *: expected a number from"},
        {"terrain.surface(terrain.y)", "bad.lua:1: surface: it must not depend on y"},
        {"terrain.y:spline { { 1, 0 }, { 0, 1 } }", "bad.lua:1: spline[2]: the points must"},
        {"terrain.select(terrain.y, 'stone', 2)", "bad.lua:1: select, argument 2: expected"},
        {"\nlocal a = terrain.select(terrain.y, 'stoen', 'air')\nterrain.world { block = a }",
         "bad.lua:2: world.block: "},
        {"terrain.world { material = 'cheese' }", "bad.lua:1: world.material: no ground material"},
        {"terrain.world { block = 'water' }", "bad.lua:1: world.block: water is not placed"},
        {"terrain.world { spawn = { rule = 'sky' } }", "bad.lua:1: world.spawn.rule: expected one"},
        {"terrain.world { view = {} }", "bad.lua:1: world.view.height: expected a number"},
        {"terrain.world { view = { height = terrain.y } }",
         "bad.lua:1: world.view.height: it must not depend on y"},
        {"terrain.world { view = { height = 0, site = 1 + terrain.z } }",
         "bad.lua:1: world.view.site: it must not depend on terrain.x or terrain.z"},
        {"terrain.world { view = { height = (terrain.random() * 1e20) ^ 2 } }",
         "bad.lua: world.view: terrain recipe: a field may grow"},
        {"terrain.world {} terrain.world {}", "bad.lua:1: world: a recipe describes one world"},
        {"terrain.template { build = function(put)\nput(0, 99, 0, 'log') end }",
         "bad.lua:2: put y: expected a whole number from -64 to 64, got 99"},
        {"terrain.scatter { template = 'log', spacing = 4 }", "bad.lua:1: scatter.template: "},
        {"require '../compiler/check'", "bad.lua:1: require: no built-in terrain module"},
        {"io.open('x')", "bad.lua:1: attempt to index a nil value"},
        {"terrain.world {", "bad.lua:1: "},
        {"", "bad.lua: the recipe never calls terrain.world"},
        {"terrain.world { ground = terrain.x ^ 5 }", "bad.lua: terrain recipe: a field may grow"},
        {"local a = terrain.y for n = 1, 300 do a = a + 1 end terrain.world { ground = a }",
         "more than 256 operations in a chain"},
        {"local a = terrain.y for n = 1, 3000 do a = a + n end terrain.world { ground = a }",
         "bad.lua: world.ground: the recipe has more than 4096 nodes"},
        {"local a = terrain.template { build = function(put) put(60, 0, 0, 'log') end }\n"
         "terrain.scatter { template = a, spacing = 1, height = 0 } terrain.world {}",
         "increase its spacing"},
    };
    blob stored;
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        const char *path = temp_dir_write_text(*state, "bad.lua", cases[index][0]);
        assert_fails(
            pack_compile_recipe(test_blocks->content, path, 0, (karst_progress){}, &stored, &error),
            cases[index][1]);
    }
    assert_fails(pack_compile_recipe(test_blocks->content, "shared/trees", 0, (karst_progress){},
                                     &stored, &error),
                 "choose blocks, caves, flat, mixed, smooth, void, or a file");
    assert_fails(pack_compile_recipe(test_blocks->content, "absent.lua", 0, (karst_progress){},
                                     &stored, &error),
                 "absent.lua");
}

static void test_windows_text_files_compile_identically(void **state) {
    test_terrain plain = open_text(state, "local y = terrain.y\nterrain.world { ground = y }\n");
    test_terrain saved =
        open_text(state, "\xEF\xBB\xBFlocal y = terrain.y\r\nterrain.world { ground = y }");
    assert_int_equal(plain.stored.size, saved.stored.size);
    assert_memory_equal(plain.stored.bytes, saved.stored.bytes, plain.stored.size);
    terrain_close(&plain);
    terrain_close(&saved);
}

static void test_corrupt_recipes_fail_or_generate_safely(void **state) {
    test_terrain fixture =
        open_text(state, GALLOWS "terrain.world { ground = ground:step(-1, 1) - 0.5,"
                                 "water = terrain.random3d(), cover = 'plant' }");
    recipe *recipe;
    for (size_t size = 0; size < fixture.stored.size; size++)
        assert_fails(
            recipe_open(&recipe, (blob){fixture.stored.bytes, size}, 1, fixture.blocks, &error),
            "truncated");
    random_stream random = {3};
    size_t rejected = 0;
    for (size_t place = 0; place < fixture.stored.size; place++) {
        uint8_t flip = (uint8_t)(1 << random_next_int(&random, 0, 7));
        fixture.stored.bytes[place] ^= flip;
        if (recipe_open(&recipe, fixture.stored, 1, fixture.blocks, nullptr)) {
            generator *generator = generator_create(recipe, simd_detect());
            chunk_cells cells = cells_make_air();
            assert_true(generator_run(generator, (int3){0}, fixture.pool, &cells));
            cells_release(&cells);
            generator_destroy(generator);
            recipe_close(recipe);
        } else {
            rejected++;
        }
        fixture.stored.bytes[place] ^= flip;
    }
    assert_true(rejected > fixture.stored.size / 4);
    fixture.stored.bytes[4]++;
    assert_fails(recipe_open(&recipe, fixture.stored, 1, fixture.blocks, &error), "newer version");
    terrain_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_density_equals_distance_to_slope),
        temp_dir_test(test_per_world_value_depends_on_seed),
        temp_dir_test(test_density_is_never_zero),
        temp_dir_test(test_water_and_cover_exclude_ground_and_cubes),
        temp_dir_test(test_templates_are_complete_across_chunks),
        temp_dir_test(test_scatter_rules_fill_y_range),
        temp_dir_test(test_errors_name_file_line_and_field),
        temp_dir_test(test_windows_text_files_compile_identically),
        temp_dir_test(test_corrupt_recipes_fail_or_generate_safely),
    };
    test_blocks = test_blocks_create();
    int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    block_table_destroy(test_blocks);
    return failures;
}
