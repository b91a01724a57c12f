#include "edit/clip.h"
#include "formats/model.h"
#include "import_helpers.h"
#include "sandbox/built_in.h"

#include <stdio.h>
#include <stdlib.h>

// Saves a schematic with one cell for each of `names`, along x.
static const char *save_row(temp_dir *directory, const char *const *names, int count) {
    int *cells = calloc((size_t)count + 1, sizeof *cells);
    for (int x = 0; x < count; x++)
        cells[x] = x;
    buffer file = make_schem_file(2, (int3){count, 1, 1}, names, count, cells);
    free(cells);
    return save_file(directory, "row.schem", file);
}

// Asserts that the export's palette has `name`, regardless of the metadata.
static void assert_exported_in_box(karst_world *world, temp_dir *directory, karst_box box, int3 at,
                                   const char *name) {
    karst_export_desc desc = {.path = temp_dir_get_path(directory, "cell.schem"), .box = box};
    assert_ok(karst_export(world, &desc, &error));
    blob bytes = temp_dir_read(directory, "cell.schem");
    model model = model_make_empty(nullptr);
    input file = input_make(bytes.bytes, bytes.size, nullptr);
    assert_true(nbt_model_read(&model, &file));
    assert_string_equal(
        model_get_entry(&model, sparse_get(&model.cells, int3_subtract(at, box.low)))->name, name);
    input_close(&file);
    model_free(&model);
    free(bytes.bytes);
}

static void assert_exported_as(karst_world *world, temp_dir *directory, int3 at, const char *name) {
    assert_exported_in_box(world, directory, (karst_box){at, at}, at, name);
}

static void test_each_sponge_version(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *const names[] = {"minecraft:stone", "cave_air", "dirt", "minecraft:sand",
                                 "minecraft:air"};
    const int cells[] = {4, 4, 4, 1, 1, 1, /**/ 4, 0, 2, 4, 1, 1, /**/ 4, 4, 1, 1, 4, 3};
    for (int version = 1; version <= 3; version++) {
        buffer file = make_schem_file(version, (int3){3, 3, 2}, names, 5, cells);
        const char *path =
            save_file(*state, "a.Schem", version == 2 ? file : deflate_and_free(file, true));
        karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
        assert_int_equal(karst_import_describe(clip)->version, version);
        assert_int_equal(karst_import_describe(clip)->cells, 3);
        assert_cell_equal(karst_clip_size(clip), 2, 2, 2);
        assert_string_equal(get_clip_block_name(world, clip, (int3){0, 0, 0}), "stone");
        assert_string_equal(get_clip_block_name(world, clip, (int3){1, 0, 0}), "dirt");
        assert_string_equal(get_clip_block_name(world, clip, (int3){1, 1, 1}), "sand");
        karst_clip_free(clip);
    }
    assert_truncations_fail(
        world, *state,
        deflate_and_free(make_schem_file(3, (int3){3, 3, 2}, names, 5, cells), true));
    close_world(world);
}

static void test_block_names_translate_both_ways(void **state) {
    static const char *const pairs[][2] = {
        {"minecraft:oak_stairs[facing=east,half=top,shape=straight,waterlogged=true]",
         "planks_stairs[facing=east,half=top]"},
        {"minecraft:stone_stairs[facing=west,half=bottom,shape=inner_left,waterlogged=false]",
         "stone_stairs[facing=west,shape=inner_left]"},
        {"minecraft:stone_slab[type=top,waterlogged=false]", "stone_slab[half=top]"},
        {"minecraft:stone_slab[type=double,waterlogged=false]", "stone_slab[half=both]"},
        {"minecraft:oak_log[axis=x]", "log[axis=x]"},
        {"minecraft:basalt[axis=z]", "basalt[axis=z]"},
        {"minecraft:wall_torch[facing=south]", "torch[facing=south]"},
        {"minecraft:torch", "torch"},
        {"minecraft:oak_door[facing=east,half=upper,hinge=left,open=true,powered=false]",
         "door[facing=east,half=top,open=true]"},
        {"minecraft:red_concrete", "#962422"},
        {"minecraft:water[level=3]", "water"},
        {"minecraft:dark_oak_stairs[facing=south,half=top]", nullptr},
        {"minecraft:dark_oak_stairs[facing=north,half=top]", nullptr},
        {"mymod:\"wid get\"[z=1,a=%s]", nullptr},
    };
    const char *names[COUNT_OF(pairs)];
    for (size_t x = 0; x < COUNT_OF(pairs); x++)
        names[x] = pairs[x][0];
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip =
        read_clip(world, (karst_import_desc){.path = save_row(*state, names, COUNT_OF(names))});
    const karst_import_info *info = karst_import_describe(clip);
    assert_int_equal(info->foreign_count, 2);
    assert_string_equal(info->foreign[0].name, "minecraft:dark_oak_stairs");
    assert_int_equal(info->foreign[0].cells, 2);
    assert_string_equal(karst_block_describe(world, info->foreign[1].stand_in)->name,
                        "polished_stone");
    merge_and_free(world, clip, (int3){0});

    close_world(world);
    world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int x = 0; x < (int)COUNT_OF(pairs); x++) {
        const char *name = pairs[x][pairs[x][1] != nullptr];
        assert_string_equal(get_block_name(world, (int3){x, 0, 0}), name);
        assert_int_equal(find_block(world, name), get_contents(world, (int3){x, 0, 0}).block);
        assert_exported_as(world, *state, (int3){x, 0, 0}, pairs[x][0]);
    }
    assert_int_equal(get_contents(world, (int3){0}).water, KARST_WATER_SOURCE);
    const karst_block_info *stairs = karst_block_describe(world, find_block(world, names[11]));
    assert_string_equal(karst_block_describe(world, stairs->stand_in)->name,
                        "pine_planks_stairs[facing=south,half=top]");

    // A foreign block and its stand-in are distinct blocks.
    assert_ok(karst_replace(world, (karst_box){{0}, {20, 0, 0}},
                            find_block(world, "polished_stone"), KARST_AIR, &error));
    assert_string_equal(get_block_name(world, (int3){13, 0, 0}), names[13]);
    close_world(world);
}

static void test_foreign_names_rotate_and_mirror(void **state) {
    static const char *const cases[][3] = {
        // As imported, after a quarter turn, and mirrored in x.
        {"a:oak_stairs[facing=east,shape=inner_left]",
         "a:oak_stairs[facing=south,shape=inner_left]",
         "a:oak_stairs[facing=west,shape=inner_right]"},
        {"a:rail[shape=north_east]", "a:rail[shape=south_east]", "a:rail[shape=north_west]"},
        {"a:rail[shape=east_west]", "a:rail[shape=north_south]", "a:rail[shape=east_west]"},
        {"a:sign[rotation=13]", "a:sign[rotation=1]", "a:sign[rotation=3]"},
        {"a:wall[east=low,north=tall,up=true]", "a:wall[east=tall,south=low,up=true]",
         "a:wall[north=tall,up=true,west=low]"},
        {"a:chain[axis=x]", "a:chain[axis=z]", "a:chain[axis=x]"},
        {"a:odd[facing", "a:odd[facing", "a:odd[facing"},
    };
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        karst_clip *clip =
            read_clip(world, (karst_import_desc){.path = save_row(*state, cases[index], 1)});
        for (int mirrored = 0; mirrored < 2; mirrored++) {
            karst_clip *turned;
            assert_ok(
                karst_clip_turn(world, clip, !mirrored, (karst_mirror)mirrored, &turned, &error));
            merge_and_free(world, turned, (int3){0});
            assert_exported_as(world, *state, (int3){0}, cases[index][1 + mirrored]);
        }
        karst_clip_free(clip);
    }
    const karst_block_info *stairs = karst_block_describe(world, find_block(world, cases[0][1]));
    assert_string_equal(karst_block_describe(world, stairs->stand_in)->name,
                        "planks_stairs[facing=south,shape=inner_left]");
    close_world(world);
}

static void test_foreign_shapes_beyond_table_capacity(void **state) {
    enum { COUNT = 7000 };
    static char texts[COUNT][32];
    static const char *names[COUNT];
    for (int x = 0; x < COUNT; x++)
        snprintf((char *)(names[x] = texts[x]), sizeof texts[x], "mod:slab[n=%d]", x);
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    import_at(world, save_row(*state, names, COUNT), (int3){0});
    close_world(world);
    world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int x = 0; x < COUNT; x++)
        assert_string_equal(get_block_name(world, (int3){x, 0, 0}), names[x]);
    set_cell(world, (int3){0}, "brick_slab[tint=#123456]");
    close_world(world);
}

// Guards against foreign.lua naming a block that Karst lacks.
static void test_every_table_word_resolves_to_block(void **state) {
    enum { MAX_NAME_COUNT = 12000 };
    static const char *const patterns[][2] = {
        {"minecraft:", ""}, {"default:", ""}, {"mod:", "_stairs"}};
    static char texts[MAX_NAME_COUNT][64];
    static const char *names[MAX_NAME_COUNT];
    int count = 0;
    static const char *const files[] = {"foreign.lua", "foreign_stand_ins.lua"};
    for (size_t file = 0; file < COUNT_OF(files); file++)
        for (const char *next = (const char *)built_in_file(files[file], &(size_t){0}); *next;) {
            int length = (int)strspn(next, "abcdefghijklmnopqrstuvwxyz_:");
            for (size_t index = 0; length > 2 && index < COUNT_OF(patterns); index++, count++) {
                assert_true(count < MAX_NAME_COUNT);
                snprintf((char *)(names[count] = texts[count]), sizeof texts[count], "%s%.*s%s",
                         memchr(next, ':', (size_t)length) ? "" : patterns[index][0], length, next,
                         patterns[index][1]);
            }
            next += length ? length : 1;
        }
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip =
        read_clip(world, (karst_import_desc){.path = save_row(*state, names, count)});
    assert_in_range(karst_import_describe(clip)->foreign_count, 1000, count);
    karst_clip_free(clip);
    close_world(world);
}

static void test_every_block_has_minecraft_name(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const int count = (int)karst_block_count(world);
    for (int x = 1; x < count; x++)
        assert_ok(karst_set(world, (int3){x, 0, 0}, karst_block_at(world, (size_t)x), &error));
    karst_export_desc desc = {.path = temp_dir_get_path(*state, "all.schem"),
                              .box = {{0}, {count, 0, 0}}};
    assert_ok(karst_export(world, &desc, &error));
    blob bytes = temp_dir_read(*state, "all.schem");
    model model = model_make_empty(nullptr);
    input file = input_make(bytes.bytes, bytes.size, nullptr);
    assert_true(nbt_model_read(&model, &file));
    const char **names = calloc((size_t)count, sizeof *names);
    for (int x = 1; x < count; x++) {
        names[x - 1] = model_get_entry(&model, sparse_get(&model.cells, (int3){x, 0, 0}))->name;
        assert_memory_equal(names[x - 1], "minecraft:", 10);
    }
    import_at(world, save_row(*state, names, count - 1), (int3){1, 5, 0});
    int same = 0;
    for (int x = 1; x < count; x++)
        same +=
            strcmp(
                karst_block_describe(world, get_contents(world, (int3){x, 5, 0}).block)->base_name,
                get_block_name(world, (int3){x, 0, 0})) == 0;
    assert_in_range(same, 110, count); // Minecraft has no slopes, and few materials of wall
    free(names);
    input_close(&file);
    model_free(&model);
    free(bytes.bytes);
    close_world(world);
}

static void test_each_luanti_version(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *const names[] = {"ignore", "default:tree", "stairs:stair_stone",
                                 "default:torch_wall", "mymod:stair_gold"};
    const mts_node nodes[] = {{1, 127, 12}, {0, 127, 0}, {2, 2, 1}, {2, 127, 23},
                              {3, 255, 4},  {4, 126, 2}, {1, 0, 0}, {1, 128, 0}};
    for (int version = 1; version <= 4; version++) {
        const char *path =
            save_file(*state, "a.mts", make_mts_file(version, (int3){2, 2, 2}, names, 5, nodes));
        karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
        const char *const expected[] = {"log[axis=x]",
                                        "air",
                                        "stone_stairs[facing=east]",
                                        "stone_stairs[facing=east,half=top]",
                                        "torch[facing=south]",
                                        "mymod:stair_gold[facing=south]",
                                        version == 1 ? "log" : "air",
                                        version == 4 ? "air" : "log"};
        for (int n = 0; n < 8; n++)
            assert_string_equal(
                get_clip_block_name(world, clip, (int3){n % 2, n / 2 % 2, 1 - n / 4}), expected[n]);
        karst_clip_free(clip);
    }
    assert_truncations_fail(world, *state, make_mts_file(4, (int3){2, 2, 2}, names, 5, nodes));
    close_world(world);
}

static void test_stand_ins_are_selected_by_name_words(void **state) {
    static const char *const pairs[][2] = {
        {"minecraft:moss_carpet", "carpet[tint="},
        {"minecraft:barrier", "glass"},
        {"minecraft:spruce_wood[axis=x]", "pine_log[axis=x]"},
        {"minecraft:melon_stem[age=7]", "fern"},
        {"minecraft:grass_path", "dirt"},
        {"minecraft:magma_block", "crystal_amber"},
        {"minecraft:crimson_stem", "pillar[tint=#6a344b]"},
        {"mod:spruceleaves", "pine_leaves"},
        {"mod:jungletree", "palm_log"},
        {"mod:streetlamp", "polished_stone"},
        {"mod:stair_goldblock", "gold_block_stairs"},
        {"mod:slab_darkwood_top", "pine_planks_slab[half=top]"},
        {"mod:slab_stonebrick_double", "stone_brick"},
        {"mod:door_steel_t_1", "iron_door[half=top]"},
        {"mod:door_glass_a", "door"},
        {"mod:dirt_with_grass", "grass"},
        {"walls:brick", "brick_wall"},
        {"mod:fence", "fence"},
        {"mod:nether_fence", "railing[tint=#4a2226]"},
        {"wool:red", "wool[tint=#962422]"},
    };
    const char *names[COUNT_OF(pairs)];
    for (size_t x = 0; x < COUNT_OF(pairs); x++)
        names[x] = pairs[x][0];
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    import_at(world, save_row(*state, names, COUNT_OF(names)), (int3){0});
    for (size_t x = 0; x < COUNT_OF(pairs); x++) {
        karst_block stand_in = karst_block_describe(world, find_block(world, names[x]))->stand_in;
        const char *name = karst_block_describe(world, stand_in)->name;
        if (strncmp(name, pairs[x][1], strlen(pairs[x][1])) != 0)
            fail_msg("%s stands behind %s", names[x], name);
    }
    close_world(world);
}

static void test_luanti_doors_and_flowing_water(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *const names[] = {"doors:door_wood_b", "doors:hidden", "default:water_flowing",
                                 "mod:water_source"};
    const mts_node nodes[] = {{0, 127, 1}, {2, 127, 5}, {1, 127, 0}, {3, 127, 0}};
    const char *path =
        save_file(*state, "a.mts", make_mts_file(4, (int3){2, 2, 1}, names, 4, nodes));
    karst_clip *clip = read_clip(world, (karst_import_desc){.path = path});
    assert_string_equal(get_clip_block_name(world, clip, (int3){0, 1, 0}),
                        "door[facing=east,half=top,hinge=right]");
    assert_int_equal(karst_clip_get(clip, (int3){1, 0, 0}).water, 5);
    assert_int_equal(karst_clip_get(clip, (int3){1, 1, 0}).water, KARST_WATER_SOURCE);
    karst_clip_free(clip);
    close_world(world);
}

static void test_luanti_rails_follow_neighbours(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    const char *const names[] = {"air", "carts:rail", "carts:powerrail"};
    const mts_node nodes[] = {{1, 127, 0}, {2, 127, 0}, {0, 127, 0}, {1, 127, 0}};
    import_at(world, save_file(*state, "a.mts", make_mts_file(4, (int3){4, 1, 1}, names, 3, nodes)),
              (int3){0});
    const char *const expected[] = {"rail[facing=east]", "carts:powerrail[facing=east]", "air",
                                    "rail"};
    for (int x = 0; x < 4; x++)
        assert_string_equal(get_block_name(world, (int3){x, 0, 0}), expected[x]);
    close_world(world);
}

static void test_thin_blocks_leave_corridor_open(void **state) {
    static const char *const names[] = {"white_carpet",
                                        "moss_carpet",
                                        "oak_pressure_plate",
                                        "rail[shape=east_west]",
                                        "detector_rail",
                                        "snow[layers=1]",
                                        "light",
                                        "oak_button[face=floor]",
                                        "redstone_wire",
                                        "dark_oak_fence_gate[facing=east,open=true]",
                                        "birch_sign",
                                        "vine[north=true]"};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip =
        read_clip(world, (karst_import_desc){.path = save_row(*state, names, COUNT_OF(names))});
    for (int x = 0; x < (int)COUNT_OF(names); x++) {
        const karst_block block = karst_clip_get(clip, (int3){x, 0, 0}).block;
        const model_box_list boxes =
            block_table_get_variant(clip->blocks, block)->model->forms[0].collision;
        for (int index = 0; index < boxes.count; index++)
            assert_in_range(boxes.boxes[index].high[1], 0, 2 * MODEL_SIXTEENTH);
    }
    karst_clip_free(clip);
    close_world(world);
}

static void test_void_cells_leave_destination_unchanged(void **state) {
    static const char *const names[] = {"structure_void", "stone", "minecraft:structure_void",
                                        "air", "dirt"};
    static const char *const nodes[] = {"ignore", "default:stone", "air", "default:dirt"};
    const mts_node row[] = {{0, 127, 0}, {1, 127, 0}, {2, 0, 0}, {2, 127, 0}, {3, 127, 0}};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (int source = 0; source < 3; source++) {
        const char *path = source == 0 ? save_file(*state, "a.mts",
                                                   make_mts_file(4, (int3){5, 1, 1}, nodes, 4, row))
                                       : save_row(*state, names, COUNT_OF(names));
        karst_clip *clip = read_clip(world, (karst_import_desc){.path = path}), *rotated;
        if (source == 2) { // as `karst convert` does
            karst_export_desc desc = {.path = temp_dir_get_path(*state, "converted.schem")};
            assert_ok(karst_clip_export(world, clip, &desc, &error));
            karst_clip_free(clip);
            clip = read_clip(world, (karst_import_desc){.path = desc.path});
        }
        assert_int_equal(karst_import_describe(clip)->cells, 2);
        assert_cell_equal(karst_clip_size(clip), 4, 1, 1);
        assert_ok(karst_clip_turn(world, clip, 1, KARST_MIRROR_NONE, &rotated, &error));
        for (int merge = 0; merge < 2; merge++) {
            const karst_bytes metadata = {"\x81\x01", 2}; // the array [1]
            for (int z = 30; z < 34; z++)
                set_cell(world, (int3){0, 0, z}, "chest");
            assert_ok(karst_set_metadata(world, (int3){0, 0, 31}, metadata, &error));
            assert_ok(karst_paste(world, &(karst_paste_desc){rotated, {0, 0, 30}, .merge = merge},
                                  &error));
            const char *const expected[] = {"stone", "chest", merge ? "chest" : "air", "dirt"};
            for (int z = 0; z < 4; z++)
                assert_string_equal(get_block_name(world, (int3){0, 0, 30 + z}), expected[z]);
            karst_bytes kept;
            assert_ok(karst_get_metadata(world, (int3){0, 0, 31}, &kept, &error));
            assert_int_equal(kept.size, metadata.size);
            karst_bytes_free(kept);
        }
        karst_clip_free(rotated);
        karst_clip_free(clip);
    }
    close_world(world);
}

static void test_export_writes_connections(void **state) {
    static const struct {
        int3 cell;
        const char *block, *expected_name;
    } cells[] = {
        {{31, 0, 0},
         "fence",
         "oak_fence[east=true,north=false,south=false,waterlogged=false,west=false]"},
        {{32, 0, 0},
         "pine_fence",
         "spruce_fence[east=true,north=false,south=true,waterlogged=false,west=true]"},
        {{33, 0, 0}, "planks_gate"},
        {{32, 0, 1}, "stone"},
        {{33, 0, 1},
         "glass_pane",
         "glass_pane[east=true,north=false,south=false,waterlogged=false,west=true]"},
        {{34, 0, 1},
         "iron_bars",
         "iron_bars[east=false,north=false,south=false,waterlogged=false,west=true]"},
        {{0, 0, 1},
         "brick_wall",
         "brick_wall[east=none,north=none,south=tall,up=true,waterlogged=false,west=none]"},
        {{0, 1, 1}, "stone"},
        {{0, 0, 2},
         "brick_wall",
         "brick_wall[east=none,north=low,south=low,up=false,waterlogged=false,west=none]"},
        {{0, 0, 3}, "brick_wall"},
        // The imported fence keeps its arm to the stairs, and loses the one to air.
        {{11, 0, 1}, "stone_stairs"},
        {{10, 0, 2}, "fence"},
        {{10, 0, 1},
         nullptr,
         "oak_fence[east=true,north=false,south=true,waterlogged=false,west=false]"},
    };
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    import_at(world, save_row(*state, (const char *[]){"oak_fence[east=true,west=true]"}, 1),
              (int3){10, 0, 1});
    for (size_t index = 0; index < COUNT_OF(cells); index++)
        if (cells[index].block)
            set_cell(world, cells[index].cell, cells[index].block);
    const karst_box box = {{0}, {40, 1, 3}};
    for (size_t index = 0; index < COUNT_OF(cells); index++) {
        if (!cells[index].expected_name)
            continue;
        char name[256];
        snprintf(name, sizeof name, "minecraft:%s", cells[index].expected_name);
        assert_exported_in_box(world, *state, box, cells[index].cell, name);
    }
    close_world(world);
}

static void test_replace_keeps_imported_states(void **state) {
    static const char *const cases[][4] = {
        // As imported, the bare names to replace it by, and the result.
        {"crimson_door[facing=east,half=upper,hinge=right,open=true]", "minecraft:crimson_door",
         "iron_door", "iron_door[facing=east,half=top,hinge=right,open=true]"},
        {"warped_trapdoor[facing=west,half=top,open=true]", "minecraft:warped_trapdoor",
         "iron_trapdoor", "iron_trapdoor[facing=west,half=top,open=true]"},
        {"purpur_slab[type=double]", "minecraft:purpur_slab", "brick_slab",
         "brick_slab[half=both]"},
        {"oak_fence_gate[facing=east,open=true,powered=true]", "planks_gate", "pine_planks_gate",
         "pine_planks_gate[facing=east,open=true]"},
    };
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    for (size_t index = 0; index < COUNT_OF(cases); index++) {
        import_at(world, save_row(*state, cases[index], 1), (int3){0});
        assert_ok(
            karst_replace_named(world, (karst_box){}, cases[index][1], cases[index][2], &error));
        assert_string_equal(get_block_name(world, (int3){0}), cases[index][3]);
    }
    close_world(world);
}

static void test_every_built_in_state_round_trips(void **state) {
    enum { ROW_LENGTH = 64 };
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_clip *clip;
    assert_ok(karst_copy(world, (karst_box){}, &clip, &error));
    block_table *blocks = (block_table *)clip->blocks;
    int count = 0;
    for (int index = 0; index < blocks->content->block_count; index++) {
        const block_def *def = blocks->content->blocks[index];
        block_state values = {};
        do {
            karst_block block;
            assert_ok(block_table_intern_state(blocks, def, values, &block, &error));
            const int3 cell = {count % ROW_LENGTH, 0, count / ROW_LENGTH};
            clip->box.high = int3_max(clip->box.high, cell);
            assert_ok(sparse_set(&clip->channels[CHANNEL_BLOCK], cell, block, &error));
            count++;
        } while (state_advance(def_get_shape(def), &values));
    }
    karst_export_desc desc = {.path = temp_dir_get_path(*state, "all.schem")};
    assert_ok(karst_clip_export(world, clip, &desc, &error));
    karst_clip *imported = read_clip(world, (karst_import_desc){.path = desc.path});
    FOR_BOX (cell, clip->box)
        assert_string_equal(get_clip_block_name(world, imported, cell),
                            get_clip_block_name(world, clip, cell));
    karst_clip_free(imported);
    karst_clip_free(clip);
    close_world(world);
}

static buffer make_nested_tags(int depth, int type, const char *name) {
    buffer file = {0};
    nbt_add_tag_header(&file, 10, "");
    for (int level = 0; level < depth; level++)
        nbt_add_tag_header(&file, type, name);
    append_big_endian(&file, INT32_MAX, 4);
    return deflate_and_free(file, true);
}

static void test_invalid_schematics_fail(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    char long_name[1100] = {0};
    memset(long_name, 'a', sizeof long_name - 1);
    const char *const stone[] = {"stone"};
    const int3 one = {1, 1, 1};
    buffer flipped = deflate_and_free(make_schem_file(2, one, stone, 1, (int[]){0}), true);
    flipped.bytes[flipped.size - 6] ^= 1;
    const struct {
        buffer file;
        const char *words;
    } cases[] = {
        {make_schem_file(2, (int3){1000, 1000, 1000}, stone, 1, nullptr),
         "1000 by 1000 by 1000 cells is over"},
        {make_schem_file(2, (int3){40000, 1, 1}, stone, 1, nullptr), "fewer blocks than its size"},
        {make_schem_file(2, one, stone, 1, (int[]){1}), "block 4 is not in its palette"},
        {make_schem_file(4, one, stone, 1, (int[]){0}), "version 4"},
        {make_schem_file(2, one, (const char *[]){"two\nlines"}, 1, (int[]){0}),
         "control character"},
        {make_schem_file(2, one, (const char *[]){long_name}, 1, (int[]){0}),
         "limit of 1023 bytes"},
        {flipped, "compressed data is corrupt"},
        {make_nested_tags(600, 10, "a"), "limit of 512"},
        {make_nested_tags(1, 7, "BlockData"), "limit of 768 MiB"},
        {make_nested_tags(1, 7, "Blocks"), "limit of 768 MiB"},
        {make_mts_file(4, one, stone, 1, (mts_node[]){{1, 127, 0}}),
         "node 1 is not among its names"},
        {make_mts_file(5, one, stone, 1, (mts_node[]){{0, 127, 0}}), "version 5"},
    };
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_unreadable(world, save_file(*state, "bad", cases[index].file), cases[index].words);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_each_sponge_version),
        temp_dir_test(test_block_names_translate_both_ways),
        temp_dir_test(test_foreign_names_rotate_and_mirror),
        temp_dir_test(test_foreign_shapes_beyond_table_capacity),
        temp_dir_test(test_every_table_word_resolves_to_block),
        temp_dir_test(test_every_block_has_minecraft_name),
        temp_dir_test(test_each_luanti_version),
        temp_dir_test(test_stand_ins_are_selected_by_name_words),
        temp_dir_test(test_luanti_doors_and_flowing_water),
        temp_dir_test(test_luanti_rails_follow_neighbours),
        temp_dir_test(test_thin_blocks_leave_corridor_open),
        temp_dir_test(test_void_cells_leave_destination_unchanged),
        temp_dir_test(test_export_writes_connections),
        temp_dir_test(test_replace_keeps_imported_states),
        temp_dir_test(test_every_built_in_state_round_trips),
        temp_dir_test(test_invalid_schematics_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
