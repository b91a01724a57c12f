// Tests LOD terrain by casting rays from the viewer.
#include "support/mesh_raycaster.h"

#include <stdio.h>

// Rough hills, of blocks to the east and of ground to the west.
static const char HILLS[] =
    "local height = 9 * terrain.noise { size = 50, octaves = 4 }\n"
    "local east = terrain.x:above(0)\n"
    "terrain.world { ground = terrain.surface(height - 12 * terrain.x:step(4, 12)),\n"
    "  block = terrain.select(east & terrain.y:below(height) & terrain.y:above(-40), 'stone', "
    "'air') }";

static const char FOREST[] =
    "terrain.scatter { template = require('trees').oak, spacing = 64, height = 0 }\n"
    "terrain.world { ground = terrain.surface(0), material = 'turf' }";

// One distance from the origin within each LOD level.
static const struct {
    int distance, cell_size;
} LEVELS[] = {{100, 2}, {250, 4}, {530, 8}, {1100, 16}};

static karst_viewer_desc make_viewer_desc(double x, double y, double z, int view) {
    return (karst_viewer_desc){.at = {x, y, z}, .view = view, .detail = 32};
}

static karst_world *open_recipe_world(temp_dir *directory, const char *lua, int workers) {
    char path[512];
    snprintf(path, sizeof path, "%s", temp_dir_write_text(directory, "terrain.lua", lua));
    return open_test_world(directory, path, workers);
}

static bool is_within_distance(karst_point a, karst_point b, double max_distance) {
    return point_length(point_subtract(a, b)) <= max_distance;
}

static bool is_red(mesh_hit visible) {
    return visible.vertex.colour.red > 3 * visible.vertex.colour.green;
}

static int count_leaks(mesh_raycaster *raycaster, random_stream *random, int rays) {
    int leaks = 0;
    while (rays-- > 0) {
        // Just past the full detail and the first level, where the seams are.
        double angle = random_next_int(random, 0, 62831) / 1e4,
               distance = random_next_int(random, 3000, 19000) / 100.0;
        karst_point target = {raycaster->eye.x + distance * cos(angle), -10,
                              raycaster->eye.z + distance * sin(angle)};
        mesh_hit visible = raycaster_cast(raycaster, target);
        leaks += !visible.cell_size || visible.at.y < -20;
    }
    return leaks;
}

static void test_no_ray_passes_through_cracks_in_any_frame(void **state) {
    karst_world *world = open_recipe_world(*state, HILLS, KARST_NO_WORKERS);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(-20.3, 22, 3.3, 800));
    random_stream random = {1};
    while (!karst_viewer_describe(raycaster.viewer).covered)
        raycaster_step(&raycaster);
    assert_true(karst_viewer_describe(raycaster.viewer).waiting > 0);
    // Each move interrupts the finer levels while they are partly built.
    for (int frame = 0; frame < 30; frame++) {
        assert_int_equal(count_leaks(&raycaster, &random, 150), 0);
        raycaster_move(&raycaster, point_add(raycaster.eye, (karst_point){frame % 10 < 7 ? 13 : -29,
                                                                          frame % 2 ? 5 : -4,
                                                                          frame % 6 ? 2 : -17}));
        raycaster_step(&raycaster);
    }
    raycaster_wait_until_loaded(&raycaster);
    assert_int_equal(count_leaks(&raycaster, &random, 2500), 0);
    raycaster.ignores_seams = true;
    assert_true(count_leaks(&raycaster, &random, 2500) > 0);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_lod_surface_matches_full_detail(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 110, 0, 700));
    raycaster_wait_until_loaded(&raycaster);
    random_stream random = {2};
    int match_count = 0, sunlit_count = 0, cell_size_mask = 0, rays = 200;
    for (int ray = 0; ray < rays; ray++) {
        karst_point target = {random_next_int(&random, -450, 450) + 0.3, 0,
                              random_next_int(&random, -450, 450) + 0.3};
        mesh_hit visible = raycaster_cast(&raycaster, target);
        assert_true(visible.cell_size > 0);
        karst_hit hit;
        karst_ray down = {.from = {visible.at.x, visible.at.y + 60, visible.at.z},
                          .direction.y = -1,
                          .reach = 200,
                          .filter = KARST_RAY_ALL};
        assert_ok(karst_raycast(world, &down, &hit, &error));
        // Trees are only roughly their shape.
        match_count += fabs(hit.at.y - visible.at.y) <= visible.cell_size;
        sunlit_count += (visible.vertex.light & 15) >= 12;
        cell_size_mask |= visible.cell_size;
    }
    assert_in_range(match_count, rays * 3 / 4, rays);
    assert_in_range(sunlit_count, rays * 19 / 20, rays);
    assert_int_equal(cell_size_mask, 2 | 4 | 8);
    raycaster_close(&raycaster);
    close_world(world);
}

// A lake in blocks at y = 11 falls southwards into one at y = 3. Neither they nor their beds and
// banks are at a height that a coarse level would round to.
static void test_elevated_water_and_waterfall_are_visible_at_every_level(void **state) {
    static const char lua[] =
        "local level = terrain.select(terrain.z:below(0), 11, 3)\n"
        "local height = terrain.select(terrain.x:abs():above(40), 11, level - 1)\n"
        "terrain.world { block = terrain.select(terrain.y:below(height), '#ff0000', 'air'),\n"
        "    water = terrain.y:below(level) }";
    karst_world *world = open_recipe_world(*state, lua, 2);
    for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
        const int distance = LEVELS[level].distance;
        mesh_raycaster raycaster =
            raycaster_open(world, make_viewer_desc(0.3, 40, distance, distance + 100));
        raycaster_wait_until_loaded(&raycaster);
        const mesh_hit lake = raycaster_cast(&raycaster, (karst_point){0.3, 11, -30});
        assert_false(is_red(lake));
        assert_true(fabs(lake.at.y - 11) < 0.5);
        const mesh_hit waterfall = raycaster_cast(&raycaster, (karst_point){0.3, 7, 0});
        assert_int_equal(waterfall.cell_size, LEVELS[level].cell_size);
        assert_true(!is_red(waterfall) && waterfall.vertex.normal[2] > 100);
        raycaster_close(&raycaster);
    }
    close_world(world);
}

static void test_block_steps_have_the_colour_and_normal_of_their_tops(void **state) {
    static const char lua[] = "terrain.world { block = terrain.select(\n"
                              "    terrain.y:below(terrain.z / -8), 'snowy_grass', 'air') }";
    karst_world *world = open_recipe_world(*state, lua, 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.3, 8, 0, 700));
    raycaster_wait_until_loaded(&raycaster);
    for (int distance = 250; distance < 600; distance += 7) {
        const mesh_hit visible =
            raycaster_cast(&raycaster, (karst_point){0.3, distance / 8.0, -distance});
        assert_true(visible.vertex.colour.blue > 200 && visible.vertex.normal[1] > 100);
    }
    raycaster_close(&raycaster);
    close_world(world);
}

static void assert_thin_structures_visible(mesh_raycaster *raycaster) {
    for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
        double z = -LEVELS[level].distance;
        karst_point wall = {10, 20, z + 1}, beam = {-20, 30.5, z + 1}, bridge = {-20, 50.5, z};
        mesh_hit visible = raycaster_cast(raycaster, wall);
        assert_int_equal(visible.cell_size, LEVELS[level].cell_size);
        assert_true(is_within_distance(visible.at, wall, 0.1) && is_red(visible));
        assert_true(is_within_distance(raycaster_cast(raycaster, beam).at, beam, 0.1));
        assert_true(is_within_distance(raycaster_cast(raycaster, bridge).at, bridge, 4));
        // The boxes are no thicker than the structures.
        assert_false(
            is_within_distance(raycaster_cast(raycaster, (karst_point){-20, 34, z}).at, beam, 20));
    }
}

static void test_thin_structures_visible_at_every_level_and_after_reopening(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.5, 2000, 0.5, 1800));
    raycaster_move(&raycaster, (karst_point){0.5, 8, 0.5});
    raycaster_wait_until_loaded(&raycaster);
    uint64_t initial_hash = raycaster_hash_meshes(&raycaster, 2);
    for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
        int z = -LEVELS[level].distance;
        fill_box(world, (karst_box){{3, 19, z}, {30, 21, z}}, "#ff0000");
        fill_box(world, (karst_box){{-45, 30, z}, {-3, 30, z}}, "planks");
        sculpt_brush(world,
                     (karst_brush){.at = {-45, 50.5, z}, .sweep = {42, 0, 0}, .radius = 1.6});
    }
    raycaster_wait_until_loaded(&raycaster);
    assert_thin_structures_visible(&raycaster);
    raycaster_close(&raycaster);
    close_world(world);

    world = open_test_world(*state, nullptr, 2);
    raycaster = raycaster_open(world, make_viewer_desc(0.5, 8, 0.5, 1800));
    raycaster_wait_until_loaded(&raycaster);
    assert_thin_structures_visible(&raycaster);
    while (undo_edit(world)) {
    }
    raycaster_wait_until_loaded(&raycaster);
    assert_int_equal(raycaster_hash_meshes(&raycaster, 2), initial_hash);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_thin_ground_is_complete_and_lit_at_any_column_alignment(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.5, 8, 0.5, 1400));
    for (size_t level = 1; level < COUNT_OF(LEVELS); level++) {
        int size = LEVELS[level].cell_size, z = -LEVELS[level].distance / 32 * 32 - 32;
        sculpt_brush(world,
                     (karst_brush){.at = {0, 48, z}, .sweep = {96, 0, 29}, .radius = 0.45 * size});
        sculpt_brush(world,
                     (karst_brush){.at = {-64, 0, z + 2}, .sweep.y = 120, .radius = 0.5 * size});
        raycaster_wait_until_loaded(&raycaster);
        for (int offset = 0; offset < 96; offset += 2) {
            karst_point bridge = {offset, 48, z + offset * 29 / 96.0},
                        pillar = {-64, offset, z + 2};
            assert_true(
                is_within_distance(raycaster_cast(&raycaster, bridge).at, bridge, 2 * size));
            assert_in_range(raycaster_cast(&raycaster, pillar).vertex.light, 12, 15);
        }
        assert_true(undo_edit(world) && undo_edit(world));
    }
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_seams_do_not_protrude_above_flat_terrain(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.5, 8, 0.5, 900));
    raycaster_wait_until_loaded(&raycaster);
    for (int z = 32; z < 900; z += 32)
        assert_float_equal(raycaster_cast(&raycaster, (karst_point){3, 0.02, -z}).at.y, 0, 0.001);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_seam_matches_surface_and_is_black_at_depth(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    fill_box(world, (karst_box){{4, -20, -64}, {4, -1, 8}}, "air"); // extends into the LOD terrain
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(4.5, -1, 0.5, 300));
    raycaster_wait_until_loaded(&raycaster);
    mesh_hit edge = raycaster_cast(&raycaster, (karst_point){4.5, -0.1, -64});
    assert_true(edge.cell_size == 2 && edge.vertex.normal[1] > 0);
    assert_true(edge.vertex.colour.green > edge.vertex.colour.red);
    mesh_hit deep = raycaster_cast(&raycaster, (karst_point){4.5, -15, -64});
    assert_true(deep.cell_size == 2 && deep.vertex.light == 0);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_cleared_forest_loses_cover_tint(void **state) {
    karst_world *world = open_recipe_world(
        *state,
        "terrain.scatter { template = require('trees').oak, spacing = 6, height = 0 }\n"
        "terrain.world { ground = terrain.surface(0), material = 'snow' }",
        2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 1300, 0, 1400));
    raycaster_wait_until_loaded(&raycaster);
    karst_point cleared_point = {1, 0, 1}, mound = {200, 0, 0};
    assert_in_range(raycaster_cast(&raycaster, cleared_point).vertex.colour.blue, 0, 170);
    fill_box(world, (karst_box){{-50, 0, -50}, {50, 20, 50}}, "air");
    karst_brush mound_brush = {.at = mound, .radius = 50};
    assert_ok(karst_material_find(world, "snow", &mound_brush.material, &error));
    sculpt_brush(world, mound_brush);
    raycaster_wait_until_loaded(&raycaster);
    assert_in_range(raycaster_cast(&raycaster, cleared_point).vertex.colour.blue, 200, 255);
    assert_in_range(raycaster_cast(&raycaster, mound).vertex.colour.blue, 200, 255);
    raycaster_close(&raycaster);
    close_world(world);
}

// Tiles are drawn slightly further out than they are built.
static void test_edits_update_tiles_about_to_leave_range(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.5, 8, -8.5, 600));
    raycaster_wait_until_loaded(&raycaster);
    assert_int_equal(raycaster_cast(&raycaster, (karst_point){5, 5, -145}).cell_size, 0);
    raycaster_move(&raycaster, (karst_point){0.5, 8, 12});
    raycaster_wait_until_loaded(&raycaster);
    fill_box(world, (karst_box){{2, 2, -150}, {9, 9, -141}}, "#ff0000");
    raycaster_wait_until_loaded(&raycaster);
    mesh_hit visible = raycaster_cast(&raycaster, (karst_point){5, 5, -145});
    assert_true(visible.cell_size == 2 && is_red(visible));
    raycaster_close(&raycaster);
    close_world(world);
}

// Within the full-detail range on each axis, but outside it along the diagonal.
static void test_edit_is_visible_just_outside_full_detail(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    mesh_raycaster raycaster =
        raycaster_open(world, (karst_viewer_desc){.at = {1, 127, 16}, .view = 200});
    raycaster_wait_until_loaded(&raycaster);
    fill_box(world, (karst_box){{108, 12, 12}, {115, 19, 19}}, "#ff0000");
    raycaster_wait_until_loaded(&raycaster);
    mesh_hit visible = raycaster_cast(&raycaster, (karst_point){111, 15, 15});
    assert_true(visible.cell_size == 2 && is_red(visible));
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_pit_is_sunlit_when_approached_from_above(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    fill_box(world, (karst_box){{0, -100, 0}, {63, -1, 63}}, "air");
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(30, 200, 30, 600));
    for (int y = 200; y >= 0; y -= 20) {
        raycaster_move(&raycaster, (karst_point){30, y, 30});
        raycaster_wait_until_loaded(&raycaster);
        assert_int_equal(raycaster_cast(&raycaster, (karst_point){20, -100, 20}).vertex.light, 15);
    }
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_single_block_leaves_coarse_levels_unchanged(void **state) {
    karst_world *world = open_recipe_world(*state, HILLS, 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 40, 0, 900));
    raycaster_wait_until_loaded(&raycaster);
    uint64_t before = raycaster_hash_meshes(&raycaster, 8);
    // Exactly on the sample columns.
    set_cell(world, (int3){0, 16, -512}, "#ff0000");
    for (int y = -9; y < 9; y++)
        set_cell(world, (int3){64, y, -512}, "air");
    sculpt_brush(world,
                 (karst_brush){.mode = KARST_BRUSH_REMOVE, .at = {-64, 0, -512}, .radius = 2});
    raycaster_wait_until_loaded(&raycaster);
    assert_int_equal(raycaster_hash_meshes(&raycaster, 8), before);
    fill_box(world, (karst_box){{0, 16, -512}, {3, 19, -509}}, "#ff0000");
    raycaster_wait_until_loaded(&raycaster);
    assert_int_not_equal(raycaster_hash_meshes(&raycaster, 8), before);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_sculpting_water_and_light_sources_appear_in_lod(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    sculpt_brush(world, (karst_brush){.at = {0, 0, -400}, .radius = 40});
    fill_box(world, (karst_box){{100, -20, -440}, {180, -1, -360}}, "air");
    fill_box(world, (karst_box){{-180, -20, -440}, {-100, -1, -360}}, "air");
    fill_box(world, (karst_box){{-180, -20, -440}, {-100, -5, -360}}, "water");
    fill_box(world, (karst_box){{0, 0, 100}, {1, 1, 101}}, "lamp_red");
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0.5, 120, 0.5, 900));
    raycaster_wait_until_loaded(&raycaster);
    for (int x = -30; x <= 30; x += 3) {
        mesh_hit visible = raycaster_cast(&raycaster, (karst_point){x, 20, -400});
        assert_true(visible.cell_size >= 4);
        assert_true(fabs(point_length(point_subtract(visible.at, (karst_point){0, 0, -400})) - 40) <
                    visible.cell_size);
    }
    assert_float_equal(raycaster_cast(&raycaster, (karst_point){148, -20, -432}).at.y, -20, 0.01);
    assert_float_equal(raycaster_cast(&raycaster, (karst_point){-140, -4, -400}).at.y, -4.125,
                       0.02);
    assert_int_equal(raycaster_cast(&raycaster, (karst_point){1, 2, 101}).vertex.light, 0xFFF0);
    assert_in_range(raycaster_cast(&raycaster, (karst_point){4, 0, 100}).vertex.light >> 4, 8, 14);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_tree_proxies_match_placements_until_removed(void **state) {
    karst_world *world = open_recipe_world(*state, FOREST, 2);
    int3 trunk = {0, 1, -256};
    while (get_contents(world, trunk).block == KARST_AIR)
        trunk = box_get_next_cell((karst_box){{0, 1, -256}, {63, 1, -193}}, trunk);
    karst_point crown = point_add(cell_to_point(trunk), (karst_point){0.5, 4.5, 0.5});
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 60, 0, 400));
    raycaster_wait_until_loaded(&raycaster);
    mesh_hit visible = raycaster_cast(&raycaster, crown);
    assert_int_equal(visible.cell_size, 4);
    assert_true(is_within_distance(visible.at, crown, 5) &&
                visible.vertex.colour.green > visible.vertex.colour.red);
    fill_box(world,
             (karst_box){int3_add(trunk, (int3){-5, -1, -5}), int3_add(trunk, (int3){5, 12, 5})},
             "air");
    raycaster_wait_until_loaded(&raycaster);
    assert_false(is_within_distance(raycaster_cast(&raycaster, crown).at, crown, 10));
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_large_edit_appears_without_delaying_coarse_levels(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 10, 0, 800));
    raycaster_wait_until_loaded(&raycaster);
    fill_box(world, (karst_box){{2, 2, 2}, {9, 9, 9}}, "#ff0000");
    raycaster_wait_until_loaded(&raycaster);
    raycaster_move(&raycaster, (karst_point){5, 5, 600});
    raycaster_wait_until_loaded(&raycaster);
    assert_true(is_red(raycaster_cast(&raycaster, (karst_point){5, 5, 5})));
    raycaster_close(&raycaster);

    fill_box(world, (karst_box){{0, 0, 0}, {127, 255, 127}}, "#ff0000"); // 128 chunks in two tiles
    raycaster = raycaster_open(world, make_viewer_desc(64, 64, 700, 800));
    while (!karst_viewer_describe(raycaster.viewer).covered)
        raycaster_step(&raycaster);
    raycaster_wait_until_loaded(&raycaster);
    for (int y = 5; y < 256; y += 20)
        assert_float_equal(raycaster_cast(&raycaster, (karst_point){y / 2.0, y, 128}).at.z, 128,
                           0.01);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_long_flight_has_full_coverage_and_bounded_memory(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    mesh_raycaster raycaster =
        raycaster_open(world, make_viewer_desc(KARST_MAX_XZ - 9000, 30, -KARST_MAX_XZ + 9000, 600));
    raycaster_wait_until_loaded(&raycaster);
    size_t initial_lod_bytes = raycaster.lod_bytes, used = karst_world_describe(world).memory_used;
    for (int step = 0; step < 200; step++) {
        raycaster_move(&raycaster,
                       point_add(raycaster.eye, (karst_point){17, step % 40 < 20 ? 9 : -9, -17}));
        raycaster_step(&raycaster);
        raycaster_wait_until_loaded(&raycaster);
        assert_true(karst_viewer_describe(raycaster.viewer).covered);
        assert_in_range(raycaster.lod_bytes, initial_lod_bytes / 4, initial_lod_bytes * 3);
        assert_in_range(karst_world_describe(world).memory_used, 0, used * 3);
    }
    raycaster_move(&raycaster, (karst_point){KARST_MAX_XZ, 30, -KARST_MAX_XZ});
    raycaster_wait_until_loaded(&raycaster);
    uint64_t expected_hash = raycaster_hash_meshes(&raycaster, 1);
    assert_int_equal(
        raycaster_cast(&raycaster, point_add(raycaster.eye, (karst_point){300, -30, 300}))
            .cell_size,
        0);
    assert_int_equal(
        raycaster_cast(&raycaster, point_add(raycaster.eye, (karst_point){-300, -30, 300}))
            .cell_size,
        8);
    raycaster_close(&raycaster);
    raycaster = raycaster_open(world, make_viewer_desc(KARST_MAX_XZ, 30, -KARST_MAX_XZ, 600));
    raycaster_wait_until_loaded(&raycaster);
    assert_int_equal(raycaster_hash_meshes(&raycaster, 1), expected_hash);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_finest_level_is_drawn_nearby_before_view_is_covered(void **state) {
    karst_world *world = open_recipe_world(*state, HILLS, KARST_NO_WORKERS);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(-20.3, 22, 3.3, 4096));
    int cell_size = 0;
    while (cell_size == 0 || cell_size > 2) {
        raycaster_step(&raycaster);
        cell_size = raycaster_cast(&raycaster, (karst_point){-20, -20, 3}).cell_size;
    }
    assert_false(karst_viewer_describe(raycaster.viewer).covered);
    raycaster_close(&raycaster);
    close_world(world);
}

static void test_max_view_distance_is_covered(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 1000, 0, KARST_MAX_VIEW));
    raycaster_wait_until_loaded(&raycaster);
    mesh_hit visible = raycaster_cast(&raycaster, (karst_point){11500, 0, -11500});
    assert_int_equal(visible.cell_size, 128);
    assert_float_equal(visible.at.y, 0, 0.01);
    raycaster_close(&raycaster);
    close_world(world);
}

static void fill_slope(void *context, const karst_land *land) {
    (void)context;
    for (int index = 0; index < land->size.x * land->size.y * land->size.z; index++) {
        int x = land->origin.x + index % land->size.x * land->cell_size;
        int y = land->origin.y + index / (land->size.x * land->size.z) * land->cell_size;
        land->distances[index] = (float)(y + 0.5 - (x + 0.5) / 10);
    }
}

static void bound_slope(void *context, karst_box *box) {
    (void)context;
    box->low.y = max_int(box->low.y, -64);
    box->high.y = min_int(box->high.y, 64);
}

static void test_host_generator_has_lod_levels(void **state) {
    (void)state;
    karst_world *world;
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY,
                             .generator = {"slope", fill_slope, bound_slope}};
    assert_ok(karst_world_open(&world, &desc, &error));
    mesh_raycaster raycaster = raycaster_open(world, make_viewer_desc(0, 50, 0, 300));
    raycaster_wait_until_loaded(&raycaster);
    for (int x = -290; x <= 290; x += 58)
        assert_true(is_within_distance(raycaster_cast(&raycaster, (karst_point){x, x / 10.0, 9}).at,
                                       (karst_point){x, x / 10.0, 9}, 2));
    raycaster_close(&raycaster);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_no_ray_passes_through_cracks_in_any_frame),
        temp_dir_test(test_lod_surface_matches_full_detail),
        temp_dir_test(test_elevated_water_and_waterfall_are_visible_at_every_level),
        temp_dir_test(test_block_steps_have_the_colour_and_normal_of_their_tops),
        temp_dir_test(test_thin_structures_visible_at_every_level_and_after_reopening),
        temp_dir_test(test_thin_ground_is_complete_and_lit_at_any_column_alignment),
        temp_dir_test(test_seams_do_not_protrude_above_flat_terrain),
        temp_dir_test(test_seam_matches_surface_and_is_black_at_depth),
        temp_dir_test(test_cleared_forest_loses_cover_tint),
        temp_dir_test(test_edits_update_tiles_about_to_leave_range),
        temp_dir_test(test_edit_is_visible_just_outside_full_detail),
        temp_dir_test(test_pit_is_sunlit_when_approached_from_above),
        temp_dir_test(test_single_block_leaves_coarse_levels_unchanged),
        temp_dir_test(test_sculpting_water_and_light_sources_appear_in_lod),
        temp_dir_test(test_tree_proxies_match_placements_until_removed),
        temp_dir_test(test_large_edit_appears_without_delaying_coarse_levels),
        temp_dir_test(test_long_flight_has_full_coverage_and_bounded_memory),
        temp_dir_test(test_finest_level_is_drawn_nearby_before_view_is_covered),
        temp_dir_test(test_max_view_distance_is_covered),
        temp_dir_test(test_host_generator_has_lod_levels),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
