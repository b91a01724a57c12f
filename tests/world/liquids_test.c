// Tests pack.liquid: flow, reactions, storage, meshes, bodies and routes.
#include "support/world.h"

#include <math.h>
#include <stdio.h>

static const char liquids[] =
    "pack.liquid { name = 'magma', tiles = 'sand', light = 12, range = 3, viscosity = 4,\n"
    "              reactions = { water = 'cobblestone' } }\n"
    "pack.liquid { name = 'oil', tiles = 'water', tint = '#403020' }\n"
    "pack.liquid { name = 'acid', tiles = 'water', reactions = { oil = 'glass' } }";

static const karst_box area = {{-12, 0, -12}, {12, 8, 12}};

static bool open_with_pack(temp_dir *directory, const char *code, karst_world **world,
                           karst_error *error) {
    temp_dir_write_text(directory, "pack.lua", code);
    return karst_world_open(world,
                            &(karst_world_desc){.path = temp_dir_get_path(directory, "test.karst"),
                                                .terrain = "void",
                                                .workers = KARST_NO_WORKERS,
                                                .pack = directory->path},
                            error);
}

// The top of the floor is at y = 0. It spans four chunks.
static karst_world *open_floor(temp_dir *directory) {
    karst_world *world;
    assert_ok(open_with_pack(directory, liquids, &world, &error));
    fill_box(world, (karst_box){{-20, -2, -20}, {20, -1, 20}}, "stone");
    return world;
}

static void advance_flow(karst_world *world, double seconds) {
    assert_ok(karst_flow(world, seconds, &error));
}

static int count_blocks(karst_world *world, karst_box box, const char *base_name) {
    int count = 0;
    FOR_BOX (cell, box)
        count += strcmp(karst_block_describe(world, get_contents(world, cell).block)->base_name,
                        base_name) == 0;
    return count;
}

static const char *get_liquid_name(karst_world *world, karst_point point) {
    karst_block liquid;
    assert_ok(karst_get_liquid(world, point, &liquid, &error));
    return karst_block_describe(world, liquid)->base_name;
}

static void count_change(void *count, const karst_change *) { ++*(int *)count; }

static void assert_is_at_rest(karst_world *world) {
    int count = 0;
    karst_world_set_listener(world, (karst_listener){count_change, &count});
    advance_flow(world, 5);
    karst_world_set_listener(world, (karst_listener){});
    assert_int_equal(count, 0);
}

static void test_spreads_at_its_own_speed_and_range_and_dries_after_undo(void **state) {
    karst_world *world = open_floor(*state);
    const uint64_t dry = get_checksum(world, area);
    set_cell(world, (int3){}, "magma");
    advance_flow(world, 1);
    assert_int_equal(count_blocks(world, area, "magma"), 5);

    close_world(world);
    world = open_test_world(*state, nullptr, KARST_NO_WORKERS);
    advance_flow(world, 5);
    assert_int_equal(count_blocks(world, area, "magma"), 25);
    assert_string_equal(get_block_name(world, (int3){-3, 0, 0}), "magma[level=3]");
    assert_int_equal(get_light(world, (int3){-3, 1, 0}).red, 11);
    assert_is_at_rest(world);

    assert_true(undo_edit(world));
    advance_flow(world, 10);
    assert_int_equal(get_checksum(world, area), dry);
    close_world(world);
}

static void test_default_liquid_has_the_levels_of_water_on_blocks_and_ground(void **state) {
    karst_world *world = open_floor(*state);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_ADD, .at = {0, -4, 0}, .radius = 8});
    const int3 source = {1, 6, 0};
    set_cell(world, source, "water");
    advance_flow(world, 10);
    static uint8_t levels[25 * 9 * 25];
    assert_ok(karst_read_box(world, area, &(karst_cell_arrays){.water = levels}, &error));
    set_cell(world, source, "air");
    advance_flow(world, 10);
    set_cell(world, source, "oil");
    advance_flow(world, 10);
    int wet_count = 0;
    FOR_BOX (cell, area) {
        const char *level = karst_block_get_state(world, get_contents(world, cell).block, "level");
        const int expected = levels[(cell.y * 25 + cell.z + 12) * 25 + cell.x + 12];
        assert_int_equal(level && *level ? *level - '0' : 0, expected);
        wet_count += expected > 0;
    }
    assert_true(wet_count > 30);
    close_world(world);
}

static void test_reactions_make_blocks_and_come_to_rest(void **state) {
    karst_world *world = open_floor(*state);
    fill_box(world, (karst_box){{2, -1, -6}, {8, -1, 6}}, "water");
    set_cell(world, (int3){}, "magma");
    advance_flow(world, 20);
    assert_string_equal(get_block_name(world, (int3){2, -1, 0}), "cobblestone");
    assert_string_equal(get_block_name(world, (int3){8, -1, 0}), "water");
    assert_is_at_rest(world);

    set_cell(world, (int3){0, 1, 0}, "water");
    advance_flow(world, 20);
    assert_string_equal(get_block_name(world, (int3){}), "cobblestone");
    assert_int_equal(count_blocks(world, area, "magma"), 0);

    set_cell(world, (int3){-12, 0, -12}, "oil");
    set_cell(world, (int3){-12, 0, -13}, "acid");
    advance_flow(world, 20);
    assert_string_equal(get_block_name(world, (int3){-12, 0, -13}), "glass");
    assert_is_at_rest(world);
    close_world(world);
}

static void test_fluids_without_a_reaction_never_share_a_cell(void **state) {
    karst_world *world = open_floor(*state);
    set_cell(world, (int3){-3, 0, 0}, "oil");
    set_cell(world, (int3){3, 0, 0}, "water");
    advance_flow(world, 10);
    assert_is_at_rest(world);
    FOR_BOX (cell, area) {
        const karst_contents contents = get_contents(world, cell);
        assert_true(!contents.water || contents.block == find_block(world, "water"));
    }
    assert_string_equal(get_liquid_name(world, (karst_point){-1.5, 0, 0.5}), "oil");
    assert_string_equal(get_liquid_name(world, (karst_point){1.5, 0, 0.5}), "water");
    assert_string_equal(get_liquid_name(world, (karst_point){-1.5, 0.95, 0.5}), "air");
    set_cell(world, (int3){-3, 0, 0}, "water");
    set_cell(world, (int3){3, 0, 0}, "oil");
    assert_string_equal(get_block_name(world, (int3){-3, 0, 0}), "water");
    assert_int_equal(get_contents(world, (int3){3, 0, 0}).water, 0);
    close_world(world);
}

static void test_barriers_stop_it(void **state) {
    karst_world *world = open_floor(*state);
    const karst_box protected = {{2, -8, -20}, {20, 8, 20}};
    assert_ok(karst_flow_set_barriers(world, &protected, 1, &error));
    set_cell(world, (int3){}, "oil");
    advance_flow(world, 5);
    assert_string_equal(get_block_name(world, (int3){1, 0, 0}), "oil[level=7]");
    assert_int_equal(count_blocks(world, protected, "oil"), 0);
    close_world(world);
}

static karst_body walk_east(karst_world *world, karst_point feet) {
    karst_body body = {.feet = feet};
    assert_ok(karst_body_walk(world, &body, &(karst_controls){.direction.x = 1}, 1, &error));
    return body;
}

static void test_rays_meshes_and_bodies(void **state) {
    karst_world *world = open_floor(*state);
    fill_box(world, (karst_box){{0, 0, 0}, {9, 2, 3}}, "magma");
    fill_box(world, (karst_box){{0, 0, 8}, {9, 2, 11}}, "water");
    const karst_block magma = find_block(world, "magma");
    karst_ray ray = {{1.5, 6, 1.5}, {0, -1, 0}, .reach = 10};
    karst_hit hit;
    assert_ok(karst_raycast(world, &ray, &hit, &error));
    assert_int_equal(hit.cell.y, -1);
    ray.filter = KARST_RAY_ALL;
    assert_ok(karst_raycast(world, &ray, &hit, &error));
    assert_true(hit.block == magma && fabs(hit.at.y - 2.875) < 0.01);

    const karst_mesh mesh = karst_block_mesh(world, magma);
    assert_int_equal(mesh.model_ranges[KARST_OPAQUE].count, 4 * KARST_FACE_COUNT);
    assert_int_equal(mesh.model_vertices[0].block, magma);

    const karst_body slowed = walk_east(world, (karst_point){1, 0, 2});
    const karst_body swimmer = walk_east(world, (karst_point){1, 0, 10});
    assert_true(slowed.swimming);
    assert_float_equal((slowed.feet.x - 1) / (swimmer.feet.x - 1), 0.5, 0.05);
    close_world(world);
}

static void test_routes_avoid_it(void **state) {
    karst_world *world = open_floor(*state);
    fill_box(world, (karst_box){{0, 0, -4}, {0, 0, 4}}, "magma");
    karst_pathfinder *pathfinder;
    karst_route route;
    const karst_route_desc desc = {.from = {-3.5, 0, 0.5}, .to = {4.5, 0, 0.5}};
    assert_ok(karst_pathfinder_open(&pathfinder, world, &error));
    assert_ok(karst_pathfinder_start(pathfinder, &desc, &error));
    assert_ok(karst_pathfinder_run(pathfinder, 0, &route, &error));
    assert_int_equal(route.status, KARST_ROUTE_FOUND);
    double detour = 0;
    for (size_t index = 0; index < route.point_count; index++)
        detour = fmax(detour, fabs(route.points[index].feet.z - 0.5));
    assert_true(detour >= 5);
    karst_pathfinder_close(pathfinder);
    close_world(world);
}

static void test_invalid_definitions_name_the_field(void **state) {
    static const char *const cases[][2] = {
        {"name = 'water'", "not a liquid of a pack"},
        {"name = 'a', range = 8", "'range'"},
        {"name = 'a', viscosity = 0", "'viscosity'"},
        {"name = 'a', reactions = { sand = 'stone' }", "'sand' is neither water"},
        {"name = 'a', reactions = { water = 'water' }", "'water' is not a solid block"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        char code[128];
        karst_world *world;
        snprintf(code, sizeof code, "pack.liquid { tiles = 'sand', %s }", cases[index][0]);
        assert_fails(open_with_pack(*state, code, &world, &error), cases[index][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_spreads_at_its_own_speed_and_range_and_dries_after_undo),
        temp_dir_test(test_default_liquid_has_the_levels_of_water_on_blocks_and_ground),
        temp_dir_test(test_reactions_make_blocks_and_come_to_rest),
        temp_dir_test(test_fluids_without_a_reaction_never_share_a_cell),
        temp_dir_test(test_barriers_stop_it),
        temp_dir_test(test_rays_meshes_and_bodies),
        temp_dir_test(test_routes_avoid_it),
        temp_dir_test(test_invalid_definitions_name_the_field),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
