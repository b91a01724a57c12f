// Exports .glb and .obj files, and checks them with an independent parser.
#include "support/pack_media.h"
#include "support/parsed_mesh.h"
#include "support/world.h"

#include <stdlib.h>

#define FOR_FORMATS(name)                                                                          \
    for (const char *const *each = (const char *const[]){"out.glb", "out.obj", nullptr}, *name;    \
         (name = *each); each++)

static const karst_point DOWN = {0, -1, 0}, NORTH = {0, 0, -1};

static parsed_mesh *export_and_parse(karst_world *world, temp_dir *directory, const char *name,
                                     karst_box box, karst_layers layers) {
    karst_export_desc desc = {
        .path = temp_dir_get_path(directory, name), .box = box, .layers = layers};
    assert_ok(karst_export(world, &desc, &error));
    return parsed_mesh_read(directory, name);
}

static const uint8_t *get_tile_texel(const karst_world *world, int tile, int x, int y) {
    karst_tile picture = karst_tile_at(world, (size_t)tile);
    return &picture.pixels[4 * (y % picture.size * picture.size + x % picture.size)];
}

static const karst_block_info *get_block_info(karst_world *world, const char *name) {
    return karst_block_describe(world, find_block(world, name));
}

static void test_tiles_are_upright_and_repeat_on_every_face(void **state) {
    // Towards the right and the bottom of each face's tile.
    static const karst_point rights[] = {{0, 0, 1}, {0, 0, -1}, {1, 0, 0},
                                         {1, 0, 0}, {-1, 0, 0}, {1, 0, 0}};
    static const karst_point downs[] = {{0, -1, 0}, {0, -1, 0}, {0, 0, -1},
                                        {0, 0, 1},  {0, -1, 0}, {0, -1, 0}};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const karst_box box = {{-3, -1, 30}, {0, 2, 33}};
    fill_box(world, box, "grass");
    FOR_FORMATS (name) {
        parsed_mesh *cube = export_and_parse(world, *state, name, box, KARST_LAYERS_ALL);
        for (karst_face face = 0; face < KARST_FACE_COUNT; face++)
            for (int step = 0; step < 64; step++) {
                const int x = step, y = (step * 7 + 3) % 64;
                const karst_point out = cell_to_point(get_face_normal(face));
                karst_point from = point_add((karst_point){2, 2, 2}, point_scale(out, 5));
                from = point_add(from, point_scale(rights[face], (x + 0.5) / 16 - 2));
                from = point_add(from, point_scale(downs[face], (y + 0.4) / 16 - 2));
                assert_memory_equal(
                    parsed_mesh_raycast(cube, from, point_scale(out, -1)).texel,
                    get_tile_texel(world, get_block_info(world, "grass")->tiles[face], x, y), 4);
            }
        parsed_mesh_free(cube);
    }
    close_world(world);
}

static void test_materials_keep_tint_opacity_and_emission(void **state) {
    static const char *const names[] = {
        "planks",  "planks[tint=#c04030]", "#20a0ff",      "#fe0180", "glass_red", "leaves",
        "lantern", "lamp[tint=#00ff80]",   "stone_stairs", "door"};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int index = 0; index < (int)COUNT_OF(names); index++)
        set_cell(world, (int3){2 * index, 0, 0}, names[index]);
    set_cell(world, (int3){30, 0, 0}, "water");
    FOR_FORMATS (name) {
        parsed_mesh *row =
            export_and_parse(world, *state, name, (karst_box){{0}, {30, 0, 0}}, KARST_LAYERS_ALL);
        for (int index = 0; index < (int)COUNT_OF(names); index++) {
            const karst_block_info *info = get_block_info(world, names[index]);
            const mesh_hit seen =
                parsed_mesh_raycast(row, (karst_point){2 * index + 0.34, 0.28, 5}, NORTH);
            const uint8_t *texel = get_tile_texel(world, info->tiles[KARST_FACE_SOUTH], 5, 11);
            const uint8_t tint[4] = {info->tint.red, info->tint.green, info->tint.blue, 255};
            const bool flat = names[index][0] == '#' && strstr(name, ".obj");
            // glTF multiplies in linear light, and the game in sRGB.
            for (int channel = 0; channel < 4; channel++)
                if (flat)
                    assert_int_equal(seen.texel[channel], tint[channel]);
                else
                    assert_true(abs(seen.texel[channel] - texel[channel] * tint[channel] / 255) <
                                9);
            assert_int_equal(seen.material->is_transparent, info->opacity != KARST_OPAQUE);
            assert_int_equal(seen.material->is_emissive, info->glow.green > 0);
        }
        const mesh_hit water = parsed_mesh_raycast(row, (karst_point){30.5, 0.4, 5}, NORTH);
        assert_true(water.material->is_transparent && water.texel[3] < 255);
        parsed_mesh_free(row);
    }
    close_world(world);
}

static bool tile_contains_texel(const karst_world *world, const char *material,
                                const uint8_t texel[4]) {
    karst_material found;
    assert_ok(karst_material_find(world, material, &found, &error));
    for (int index = 0; index < 32 * 32; index++) {
        int tile = karst_material_describe(world, found)->top_tile;
        if (memcmp(get_tile_texel(world, tile, index % 32, index / 32), texel, 4) == 0)
            return true;
    }
    return false;
}

static void test_ground_material_blends_are_dithered(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_brush brush = {.shape = KARST_BRUSH_BOX, .at = {0, -8, 0}, .radius = 8};
    assert_ok(karst_material_find(world, "turf", &brush.material, &error));
    sculpt_brush(world, brush);
    brush = (karst_brush){KARST_BRUSH_PAINT, KARST_BRUSH_BOX, .at = {8, 0, 0}, .radius = 8};
    assert_ok(karst_material_find(world, "snow", &brush.material, &error));
    sculpt_brush(world, brush);
    FOR_FORMATS (name) {
        // Simplification must leave the blend as it is.
        const karst_export_desc desc = {.path = temp_dir_get_path(*state, name),
                                        .box = {{-3, -2, 0}, {2, 1, 1}},
                                        .max_error = strstr(name, ".obj") ? 0.5 : 0};
        assert_ok(karst_export(world, &desc, &error));
        parsed_mesh *terrain = parsed_mesh_read(*state, name);
        int changes = 0;
        for (int z = 0; z < 32; z++)
            for (int x = 0, was_snow = false; x < 96; x++) {
                mesh_hit seen = parsed_mesh_raycast(
                    terrain, (karst_point){(x + 0.5) / 16, 9, (z + 0.4) / 16}, DOWN);
                const bool snow = tile_contains_texel(world, "snow", seen.texel);
                assert_true(snow || tile_contains_texel(world, "turf", seen.texel));
                assert_true(abs(x - 48) <= 8 || snow == (x > 48));
                changes += snow != was_snow;
                was_snow = snow;
            }
        for (int index = 0; strstr(name, ".glb") && index < terrain->material_count; index++)
            assert_int_equal(terrain->materials[index].has_mipmaps,
                             strcmp(terrain->materials[index].name, "ground_borders") != 0);
        assert_true(changes > 2 * 32); // a straight border would have one in each row
        parsed_mesh_free(terrain);
    }
    close_world(world);
}

static void test_clipped_meshes_are_closed(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    sculpt_brush(world, (karst_brush){.at = {0, 0, 0}, .radius = 12});
    const karst_box box = {{0, -5, -14}, {270, 14, 14}}; // more than one strip
    FOR_FORMATS (name) {
        parsed_mesh *blocks = export_and_parse(world, *state, name, box, KARST_LAYERS_BLOCKS);
        assert_true(fabs(surface_get_volume(&blocks->surface) - 271 * 5 * 29) < 1e-6);
        parsed_mesh_free(blocks);

        parsed_mesh *ground = export_and_parse(world, *state, name, box, KARST_LAYERS_GROUND);
        assert_closed(&ground->surface, false);
        const double half_ball_less_cap = M_PI * (4 * 12 * 12 * 12 - 7 * 7 * (3 * 12 - 7)) / 6;
        assert_true(fabs(surface_get_volume(&ground->surface) / half_ball_less_cap - 1) < 0.02);
        parsed_mesh_free(ground);

        // Where both are clipped, the blocks are in front of the ground.
        parsed_mesh *both = export_and_parse(world, *state, name, box, KARST_LAYERS_ALL);
        for (int y = 0; y < 14; y++) {
            mesh_hit seen =
                parsed_mesh_raycast(both, (karst_point){-1, y + 0.3, 14.2}, (karst_point){1, 0, 0});
            assert_int_equal(strncmp(seen.material->name, "ground", 6) == 0, y >= 5);
        }
        parsed_mesh_free(both);
    }
    close_world(world);
}

static void test_vertices_stay_within_box(void **state) {
    karst_world *world = open_test_world(*state, "mixed", KARST_NO_WORKERS);
    for (int top = 8; top < 18; top += 3) { // through a flowery slope
        const karst_box box = {{-12, 4, -20}, {11, top, 3}};
        parsed_mesh *terrain = export_and_parse(world, *state, "out.glb", box, KARST_LAYERS_ALL);
        assert_true(terrain->material_count > 1);
        for (size_t index = 0; index < 3 * terrain->surface.count; index++) {
            karst_point at = terrain->surface.triangles[index / 3].corners[index % 3];
            assert_true(fabs(at.x - 12) <= 12 && fabs(at.z - 12) <= 12);
            assert_true(at.y >= 0 && at.y <= top - 3);
        }
        parsed_mesh_free(terrain);
    }
    close_world(world);
}

static void test_multi_batch_mesh_is_complete(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const karst_box box = {{0, 0, 0}, {39, 15, 19}};
    karst_stroke_begin(world);
    FOR_BOX (cell, box)
        if ((cell.x + cell.y + cell.z) % 2)
            set_cell(world, cell, "stone");
    FOR_FORMATS (name) {
        parsed_mesh *board = export_and_parse(world, *state, name, box, KARST_LAYERS_ALL);
        assert_int_equal(board->surface.count, 6 * box_get_volume(box));
        assert_true(fabs(surface_get_volume(&board->surface) - box_get_volume(box) / 2) < 1e-6);
        parsed_mesh_free(board);

        parsed_mesh *empty =
            export_and_parse(world, *state, name, (karst_box){0}, KARST_LAYERS_ALL);
        assert_int_equal(empty->surface.count + empty->material_count, 0);
        parsed_mesh_free(empty);
    }
    close_world(world);
}

static void test_names_are_sanitised(void **state) {
    temp_dir *directory = *state;
    temp_dir_write_png(directory, "a.png", 16, 16, 255);
    temp_dir_write_text(
        directory, "pack.lua",
        "for index, name in ipairs { '../x \"\\\\\\nv 1 2 3\\xff', '..?x \"\\\\\\nv 1 2 3#' } do\n"
        "  pack.tile { name = name, file = 'a.png' }\n"
        "  pack.block { name = 'odd' .. index, tiles = name }\n"
        "end");
    karst_world *world;
    karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .terrain = "void", .pack = directory->path};
    assert_ok(karst_world_open(&world, &desc, &error));
    set_cell(world, (int3){0, 0, 0}, "odd1");
    set_cell(world, (int3){2, 0, 0}, "odd2");
    static const char *const names[] = {"-my \"house\" #1\nv 0 0 0.OBJ", "é.obj", "out.glb"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        parsed_mesh *pair = export_and_parse(world, directory, names[index],
                                             (karst_box){{0}, {2, 0, 0}}, KARST_LAYERS_ALL);
        assert_true(pair->surface.count == 24 && pair->material_count == 2);
        assert_string_equal(pair->materials[0].name, "___x____v_1_2_3_");
        parsed_mesh_free(pair);
    }
    close_world(world);
}

static void test_stairs_export_as_closed_surface(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    static const struct {
        const char *name;
        double volume;
    } states[] = {{"stone_stairs[facing=east]", 0.75},
                  {"stone_stairs[half=top]", 0.75},
                  {"stone_stairs[shape=inner_left]", 0.875},
                  {"stone_stairs[facing=west,half=top,shape=outer_right]", 0.625}};
    for (size_t index = 0; index < COUNT_OF(states); index++) {
        set_cell(world, (int3){0}, states[index].name);
        parsed_mesh *mesh = export_and_parse(world, *state, "stairs.glb", (karst_box){0}, 0);
        assert_closed(&mesh->surface, false);
        assert_true(fabs(surface_get_volume(&mesh->surface) - states[index].volume) < 1e-6);
        parsed_mesh_free(mesh);
    }
    close_world(world);
}

static void test_obj_opacity_is_grey_mask(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    set_cell(world, (int3){0}, "leaves");
    parsed_mesh *mesh = export_and_parse(world, *state, "out.obj", (karst_box){0}, 0);
    const sheet *image = &mesh->materials[0].image, *mask = &mesh->materials[0].mask;
    assert_true(mask->width == image->width && mask->height == image->height);
    int hole_count = 0;
    for (int index = 0; index < 4 * image->width * image->height; index++) {
        assert_int_equal(mask->pixels[index], image->pixels[index | 3]);
        hole_count += mask->pixels[index] == 0;
    }
    assert_true(hole_count > 0);
    parsed_mesh_free(mesh);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_tiles_are_upright_and_repeat_on_every_face),
        temp_dir_test(test_materials_keep_tint_opacity_and_emission),
        temp_dir_test(test_ground_material_blends_are_dithered),
        temp_dir_test(test_clipped_meshes_are_closed),
        temp_dir_test(test_vertices_stay_within_box),
        temp_dir_test(test_multi_batch_mesh_is_complete),
        temp_dir_test(test_names_are_sanitised),
        temp_dir_test(test_stairs_export_as_closed_surface),
        temp_dir_test(test_obj_opacity_is_grey_mask),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
