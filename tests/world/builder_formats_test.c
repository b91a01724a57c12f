// Litematica, MCEdit, structure and Luanti WorldEdit files, and what each schematic export writes.
#include "edit/clip.h"
#include "formats/import/legacy_blocks.h"
#include "formats/model.h"
#include "grid/block_name.h"
#include "import_helpers.h"
#include "support/builder_files.h"

#include <stdio.h>
#include <stdlib.h>

#define assert_block(world, clip, x, y, z, expected)                                               \
    assert_string_equal(get_clip_block_name(world, clip, (int3){x, y, z}), expected)

static karst_world *open_void_world(temp_dir *directory) {
    return open_test_world(directory, "void", KARST_NO_WORKERS);
}

static karst_clip *import_path(karst_world *world, const char *path) {
    return read_clip(world, (karst_import_desc){.path = path});
}

static karst_clip *import_buffer(karst_world *world, temp_dir *directory, buffer file) {
    return import_path(world, save_file(directory, "model", file));
}

static void assert_sign_text(const karst_clip *clip, int3 cell, const char *expected) {
    karst_bytes text;
    assert_true(karst_metadata_get_string(karst_clip_get_metadata(clip, cell), "text", &text));
    assert_int_equal(text.size, strlen(expected));
    assert_memory_equal(text.data, expected, text.size);
}

static void test_litematica_regions(void **state) {
    karst_world *world = open_void_world(*state);
    const char *const names[] = {"minecraft:air", "minecraft:oak_sign[rotation=8]",
                                 "minecraft:oak_stairs[facing=east,half=top]", "minecraft:dirt"};
    const test_region regions[] = {
        {{-5, 0, 0}, {2, 1, 2}, names, 4, (const int[]){3, 0, 3, 2}},
        {{-3, 1, 1}, {-2, -2, -1}, names, 4, (const int[]){0, 3, 0, 0}},
        {{9, 3, 5}, {-2, 1, -2}, names, 4, (const int[]){1, 0, 0, 3}, .sign_text = "\"Inn\""}};
    karst_clip *clip = import_buffer(world, *state, make_litematic_file(regions, 3));
    assert_string_equal(karst_import_describe(clip)->format, "litematic");
    assert_int_equal(karst_import_describe(clip)->cells, 6);
    assert_int_equal(karst_import_describe(clip)->kinds, 3);
    assert_cell_equal(karst_clip_size(clip), 15, 4, 6);
    assert_block(world, clip, 1, 0, 1, "planks_stairs[facing=east,half=top]");
    assert_block(world, clip, 2, 0, 1, "dirt");
    assert_block(world, clip, 14, 3, 5, "dirt");
    assert_sign_text(clip, (int3){13, 3, 4}, "Inn");
    karst_clip_free(clip);
    assert_truncations_fail(world, *state, make_litematic_file(regions, 1));

    const test_region invalid = {{}, {1, 1, 1}, names, 2, (const int[]){3}};
    assert_unreadable(world, save_file(*state, "bad", make_litematic_file(&invalid, 1)),
                      "not in its region's palette");
    close_world(world);
}

static void test_litematica_bit_packings(void **state) {
    enum { SIDE = 35, COUNT = SIDE * SIDE * 3 };
    karst_world *world = open_void_world(*state);
    const char *const names[] = {"stone", "dirt", "sand", "gravel", "clay"};
    int cells[COUNT];
    for (int index = 0; index < COUNT; index++)
        cells[index] = index * index / 3 % 5;
    for (int is_padded = 0; is_padded < 2; is_padded++) {
        const test_region region = {{}, {SIDE, 3, SIDE}, names, 5, cells, is_padded};
        karst_clip *clip = import_buffer(world, *state, make_litematic_file(&region, 1));
        FOR_BOX (cell, ((karst_box){{}, {SIDE - 1, 2, SIDE - 1}}))
            assert_block(world, clip, cell.x, cell.y, cell.z,
                         names[cells[(cell.y * SIDE + cell.z) * SIDE + cell.x]]);
        karst_clip_free(clip);
    }
    close_world(world);
}

static void test_structure_files(void **state) {
    karst_world *world = open_void_world(*state);
    const char *const names[] = {"minecraft:oak_sign", "minecraft:air",
                                 "minecraft:oak_log[axis=z]"};
    test_region region = {{}, {3, 2, 1}, names, 3, (const int[]){0, 1, -1, 2, 1, 2}, false, "Mill"};
    karst_clip *clip = import_buffer(world, *state, make_structure_file(region));
    assert_string_equal(karst_import_describe(clip)->format, "nbt");
    assert_block(world, clip, 0, 1, 0, "log[axis=z]");
    assert_sign_text(clip, (int3){}, "Mill");
    set_cell(world, (int3){1, 0, 0}, "stone");
    set_cell(world, (int3){2, 0, 0}, "stone");
    assert_ok(karst_paste(world, &(karst_paste_desc){clip}, &error));
    assert_string_equal(get_block_name(world, (int3){1, 0, 0}), "air");
    assert_string_equal(get_block_name(world, (int3){2, 0, 0}), "stone"); // unlisted, so a void
    karst_clip_free(clip);
    assert_truncations_fail(world, *state, make_structure_file(region));
    region.name_count = 2;
    assert_unreadable(world, save_file(*state, "bad", make_structure_file(region)),
                      "block 2 is not in its palette");
    close_world(world);
}

static void test_states_of_minecraft_1_12(void **state) {
    const char *const names[] = {"wool[color=silver]", "log2[axis=x,variant=acacia]",
                                 "grass[snowy=false]", "stone_slab[half=top,variant=brick]",
                                 "stonebrick[variant=mossy_stonebrick]"};
    const char *const expected[] = {"wool[tint=#8a8a82]", "acacia_log[axis=x]", "grass",
                                    "brick_slab[half=top]", "mossy_stone_brick"};
    karst_world *world = open_void_world(*state);
    const test_region region = {{}, {5, 1, 1}, names, 5, (const int[]){0, 1, 2, 3, 4}};
    karst_clip *clip = import_buffer(world, *state, make_structure_file(region));
    for (int x = 0; x < region.name_count; x++)
        assert_block(world, clip, x, 0, 0, expected[x]);
    karst_clip_free(clip);
    close_world(world);
}

static void test_mcedit_ids_and_data_values(void **state) {
    karst_world *world = open_void_world(*state);
    const legacy_cell cells[] = {{63, 8}, {5, 2},   {300, 1}, {64, 5}, {175, 4},  {53, 0}, {17, 4},
                                 {0, 0},  {44, 12}, {9, 0},   {64, 9}, {175, 10}, {0, 0},  {50, 3}};
    for (int has_mapping = 0; has_mapping < 2; has_mapping++) {
        karst_clip *clip = import_buffer(
            world, *state,
            make_mcedit_file((int3){7, 2, 1}, cells, has_mapping ? "mod:marble" : nullptr, "Old"));
        assert_string_equal(karst_import_describe(clip)->format, "schematic");
        assert_sign_text(clip, (int3){}, "Old");
        assert_block(world, clip, 1, 0, 0, "birch_planks");
        assert_block(world, clip, 2, 0, 0, has_mapping ? "mod:marble" : "legacy:block_300");
        assert_block(world, clip, 3, 0, 0, "door[facing=south,hinge=right,open=true]");
        assert_block(world, clip, 3, 1, 0, "door[facing=south,half=top,hinge=right,open=true]");
        assert_block(world, clip, 4, 1, 0, "minecraft:rose_bush[half=upper]");
        assert_block(world, clip, 5, 0, 0, "planks_stairs[facing=east]");
        assert_block(world, clip, 6, 0, 0, "log[axis=x]");
        assert_block(world, clip, 1, 1, 0, "brick_slab[half=top]");
        assert_block(world, clip, 6, 1, 0, "torch[facing=south]");
        assert_int_equal(karst_clip_get(clip, (int3){2, 1, 0}).water, KARST_WATER_SOURCE);
        karst_clip_free(clip);
    }
    assert_truncations_fail(world, *state, make_mcedit_file((int3){7, 2, 1}, cells, "a:b", "Old"));

    // Eastward stairs with northward ones behind them, and with southward ones in front.
    const legacy_cell corners[] = {{53, 0}, {53, 3}, {0, 0}, {0, 0}, {53, 2}, {53, 0}};
    karst_clip *clip =
        import_buffer(world, *state, make_mcedit_file((int3){2, 1, 3}, corners, nullptr, nullptr));
    assert_block(world, clip, 0, 0, 0, "planks_stairs[facing=east,shape=outer_left]");
    assert_block(world, clip, 1, 0, 2, "planks_stairs[facing=east,shape=inner_right]");
    karst_clip_free(clip);
    close_world(world);
}

static void test_every_legacy_name_is_well_formed(void **state) {
    (void)state;
    for (unsigned id = 0; id < 256; id++)
        for (unsigned data = 0; data < 128; data++) {
            char text[LEGACY_NAME_SIZE];
            legacy_format_name(id, data, text);
            block_name name;
            assert_true(block_name_split(&name, text));
            assert_null(strpbrk(text, "{|}"));
            assert_int_equal(strchr(text, ':') != nullptr, id == 253 || id == 254);
        }
}

static void test_each_worldedit_version(void **state) {
    static const struct {
        int version;
        const char *text;
    } files[] = {
        {1, "return {\n-- Table: {1}\n{ {2}, {3}, },\n{{4},{5},},{{6},{7},},"
            "{[\"x\"]=-1,[\"y\"]=0,[\"z\"]=0,},{[\"name\"]=\"default:stone\",},"
            "{[\"x\"]=1,[\"y\"]=3,[\"z\"]=4,},{[\"name\"]=\"default:tree\",[\"param2\"]=12},}"},
        {2, "return {{{2},{3}},{x=-1,y=0,z=0,name='default:stone',[\"meta\"]={4}},"
            "{x=1,y=3,z=4,name='default:tree',param2=12},{[\"fields\"]={5}},{}}"},
        {3, "-1 0 0 default:stone 0 0\r\n1 3 4 default:tree 15 12\r\n"},
        {4,
         "return { { [\"x\"] = -1, [\"meta\"] = { [\"inventory\"] = { \"}\\\"\" } }, [\"y\"] = 0, "
         "[\"z\"] = 0, [\"name\"] = \"default:stone\" }, { [\"x\"] = 1, [\"y\"] = 3, [\"z\"] = 4, "
         "[\"param2\"] = 12, [\"name\"] = \"default:tree\" } }"},
        {5, "5:r1=\"default:stone\";r2=\"param2\";return {{x=-1,y=0,z=0,name=r1},"
            "{[r2]=12,x=1,y=3,z=4,name=\"default:tree\"}}"},
        {5, "5,a:local _={};_[1]=\"default:tree\";_[2]={};_[2].a=1/0;_[2][_[1]]=-inf;return "
            "{{x=-1,y=0,z=0,name=\"default:stone\",meta=_[2]},{x=1,y=3,z=4,param2=12,name=_[1]}}"},
    };
    karst_world *world = open_void_world(*state);
    for (size_t index = 0; index < COUNT_OF(files); index++) {
        karst_clip *clip = import_path(world, temp_dir_write_text(*state, "a", files[index].text));
        assert_int_equal(karst_import_describe(clip)->version, files[index].version);
        assert_int_equal(karst_import_describe(clip)->cells, 2);
        assert_block(world, clip, 0, 0, 4, "stone");
        assert_block(world, clip, 2, 3, 0, "log[axis=x]");
        karst_clip_free(clip);
        buffer file = {};
        append_bytes(&file, files[index].text, strlen(files[index].text));
        if (files[index].version != 3) // whose lines are files by themselves
            assert_truncations_fail(world, *state, file);
        else
            buffer_free(&file);
    }
    close_world(world);
}

// Both files are long enough for their readers' fast paths, and for discarding what has been read.
static void test_large_node_lists(void **state) {
    enum { SIDE = 20, COUNT = SIDE * SIDE * SIDE };
    const char *const names[] = {"oak_sign", "stone", "oak_log[axis=x]"};
    static int cells[COUNT];
    buffer text = {};
    static const char prologue[] = "5:local _={};_[1]='default:stone';_[2]='default:tree';return {";
    append_bytes(&text, prologue, strlen(prologue));
    for (int index = 1; index < COUNT; index++) {
        cells[index] = 1 + index * index / 7 % 2;
        char node[80];
        const int length =
            snprintf(node, sizeof node, "{y=%d,name=_[%d],%sx=%d,z=%d}%c", index / SIDE / SIDE,
                     cells[index], cells[index] == 2 ? "param2=12,param1=9," : "", index % SIDE,
                     SIDE - index / SIDE % SIDE, index + 1 < COUNT ? ',' : '}');
        append_bytes(&text, node, (size_t)length);
    }
    karst_world *world = open_void_world(*state);
    const test_region region = {{}, {SIDE, SIDE, SIDE}, names, 3, cells, false, "Far"};
    for (int is_structure = 0; is_structure < 2; is_structure++) {
        karst_clip *clip = import_buffer(
            world, *state,
            is_structure ? deflate_and_free(make_structure_file(region), true) : text);
        for (int index = 1; index < COUNT; index++)
            assert_block(world, clip, index % SIDE, index / SIDE / SIDE, index / SIDE % SIDE,
                         cells[index] == 2 ? "log[axis=x]" : "stone");
        if (is_structure)
            assert_sign_text(clip, (int3){}, "Far");
        karst_clip_free(clip);
    }
    close_world(world);
}

static void test_worldedit_doors_signs_and_code(void **state) {
    karst_world *world = open_void_world(*state);
    karst_clip *clip = import_path(
        world, temp_dir_write_text(
                   *state, "a.we",
                   "5:return {{x=0,y=1,z=0,name='doors:hidden'},"
                   "{x=0,y=0,z=0,name='doors:door_wood_a',param2=1},{x=1,y=0,z=0,param2=4,"
                   "name='default:sign_wall_wood',meta={fields={text='a\\\nb\\n\\099\\''}}}}"));
    assert_block(world, clip, 0, 1, 0, "door[facing=east,half=top]");
    assert_sign_text(clip, (int3){1, 0, 0}, "a\nb\nc'");
    karst_clip_free(clip);
    static const char *const invalid[][2] = {
        {"5:return {{x=0,y=0,z=0,name=string.rep('a',2)}}", "expected a value at byte 38"},
        {"5:local _={};while true do end return {}", "expected '='"},
        {"return {{x=0,y=0,name='a:b'}}", "node 1 has no position"},
        {"return {{x=0,y=0,z=99999999999,name='a:b'}}", "over the limit of 65536"},
        {"return {{{2}},{{9},{1}}}", "table 2 refers to a missing table"},
        {"6:return {}", "version 6"}};
    for (size_t index = 0; index < COUNT_OF(invalid); index++)
        assert_unreadable(world, temp_dir_write_text(*state, "bad", invalid[index][0]),
                          invalid[index][1]);
    close_world(world);
}

static void test_luanti_layer_of_probability_zero_is_dropped(void **state) {
    enum { SECOND_LAYER_OFFSET = 13 };
    karst_world *world = open_void_world(*state);
    const char *const names[] = {"default:stone", "default:goldblock", "default:wood"};
    buffer file = make_mts_file(4, (int3){1, 3, 1}, names, 3,
                                (mts_node[]){{0, 127, 0}, {1, 127, 0}, {2, 127, 0}});
    file.bytes[SECOND_LAYER_OFFSET] = 0;
    karst_clip *clip = import_buffer(world, *state, file);
    assert_cell_equal(karst_clip_size(clip), 1, 2, 1);
    assert_block(world, clip, 0, 1, 0, "planks");
    karst_clip_free(clip);
    close_world(world);
}

// ---- Exports ----

static const char *export_to(karst_world *world, temp_dir *directory, const char *name,
                             karst_box box) {
    const karst_export_desc desc = {.path = temp_dir_get_path(directory, name), .box = box};
    assert_ok(karst_export(world, &desc, &error));
    return desc.path;
}

static void test_exports_round_trip(void **state) {
    karst_world *world = open_void_world(*state);
    const karst_box box = {{-20, -3, -35}, {14, 33, 2}};
    const int3 sign = {-19, -3, -35};
    size_t count = 0;
    FOR_BOX (cell, box)
        if ((cell.x * 7 + cell.y * 3 + cell.z * 11) % 41 == 0)
            assert_ok(karst_set(world, cell,
                                karst_block_at(world, count++ % karst_block_count(world)), &error));
    set_cell(world, box.low, "#123456");
    set_cell(world, box.high, "stone_stairs[facing=west,half=top,shape=outer_left]");
    const char *const names[] = {"oak_sign", "oak_slab[waterlogged=true]", "mod:pipe[a=b]"};
    const test_region region = {{}, {3, 1, 1}, names, 3, (const int[]){0, 1, 2}, false, "Inn"};
    merge_and_free(world, import_buffer(world, *state, make_structure_file(region)), sign);
    karst_clip *expected;
    assert_ok(karst_copy(world, box, &expected, &error));
    for (int is_luanti = 0; is_luanti < 2; is_luanti++) {
        karst_clip *clip =
            import_path(world, export_to(world, *state, is_luanti ? "a.mts" : "a.litematic", box));
        FOR_BOX (cell, ((karst_box){{}, int3_subtract(box.high, box.low)})) {
            assert_int_equal(karst_clip_get(clip, cell).block,
                             karst_clip_get(expected, cell).block);
            assert_int_equal(karst_clip_get(clip, cell).water,
                             karst_clip_get(expected, cell).water);
        }
        if (!is_luanti)
            assert_sign_text(clip, int3_subtract(sign, box.low), "Inn");
        karst_clip_free(clip);
    }
    karst_clip_free(expected);
    close_world(world);
}

// Luanti sees only the nodes, so they must be right without the notes.
static void test_luanti_export_without_notes(void **state) {
    static const char *const blocks[][2] = {{"log[axis=x]"},
                                            {"pine_log[axis=z]"},
                                            {"stone_stairs[facing=west,half=top]"},
                                            {"planks_stairs[facing=east,shape=inner_left]"},
                                            {"brick_slab[half=top]"},
                                            {"torch"},
                                            {"torch[facing=east]"},
                                            {"ladder[facing=south]"},
                                            {"door[facing=east,hinge=right,open=true]"},
                                            {"planks_gate[facing=east,open=true]"},
                                            {"chest[facing=west]"},
                                            {"planks_stairs[facing=east,shape=outer_right]",
                                             "planks_stairs[facing=south,shape=outer_left]"},
                                            {"brick_slab[half=both]", "brick"},
                                            {"#b01010", "wool:red"}};
    karst_world *world = open_void_world(*state);
    constexpr int count = COUNT_OF(blocks);
    for (int x = 0; x < count; x++)
        set_cell(world, (int3){x, 0, 0}, blocks[x][0]);
    export_to(world, *state, "a.mts", (karst_box){{}, {count - 1, 0, 0}});
    blob file = temp_dir_read(*state, "a.mts");
    size_t size = 0;
    while (memcmp(file.bytes + size, MTS_NOTES_SIGNATURE, strlen(MTS_NOTES_SIGNATURE)) != 0)
        size++;
    karst_clip *clip = import_path(world, temp_dir_write(*state, "b.mts", file.bytes, size));
    for (int x = 0; x < count; x++)
        assert_block(world, clip, x, 0, 0, blocks[x][blocks[x][1] != nullptr]);
    karst_clip_free(clip);
    free(file.bytes);
    close_world(world);
}

// Converts `file`, a row along x, to .schem. Asserts its palette's names, and that it round-trips.
static void assert_converted_names(temp_dir *directory, buffer file, const char *const *expected,
                                   int count) {
    karst_world *world = open_void_world(directory);
    karst_clip *clip = import_buffer(world, directory, file);
    const karst_export_desc desc = {.path = temp_dir_get_path(directory, "row.schem")};
    assert_ok(karst_clip_export(world, clip, &desc, &error));
    karst_clip *copy = import_path(world, desc.path);
    blob bytes = temp_dir_read(directory, "row.schem");
    model model = model_make_empty(nullptr);
    input source = input_make(bytes.bytes, bytes.size, nullptr);
    assert_true(nbt_model_read(&model, &source));
    for (int3 cell = {}; cell.x < count; cell.x++) {
        assert_string_equal(model_get_entry(&model, sparse_get(&model.cells, cell))->name,
                            expected[cell.x]);
        assert_int_equal(karst_clip_get(copy, cell).block, karst_clip_get(clip, cell).block);
    }
    input_close(&source);
    model_free(&model);
    free(bytes.bytes);
    karst_clip_free(copy);
    karst_clip_free(clip);
    close_world(world);
}

static void test_luanti_nodes_export_as_minecraft_states(void **state) {
    const char *const names[] = {"wool:red", "default:grass_3", "rare:stair_cobble"};
    assert_converted_names(*state,
                           make_mts_file(4, (int3){3, 1, 1}, names, 3,
                                         (mts_node[]){{0, 127, 0}, {1, 127, 0}, {2, 127, 1}}),
                           (const char *[]){"minecraft:red_wool", "minecraft:short_grass",
                                            "minecraft:cobblestone_stairs[facing=east,half=bottom,"
                                            "shape=straight,waterlogged=false]"},
                           3);
}

static void test_old_states_export_as_current_ones(void **state) {
    const char *const names[] = {
        "minecraft:grass", "minecraft:grass_path", "minecraft:cauldron[level=3]",
        "minecraft:cauldron[level=0]",
        "minecraft:prismarine_wall[east=true,north=false,south=false,up=true,west=false]"};
    assert_converted_names(
        *state, make_schem_file(2, (int3){5, 1, 1}, names, 5, (int[]){0, 1, 2, 3, 4}),
        (const char *[]){
            "minecraft:short_grass", "minecraft:dirt_path", "minecraft:water_cauldron[level=3]",
            "minecraft:cauldron",
            "minecraft:prismarine_wall[east=low,north=none,south=none,up=true,west=none]"},
        5);
}

static void test_vox_export_fits_magicavoxel(void **state) {
    karst_world *world = open_void_world(*state);
    set_cell(world, (int3){1999, 0, 0}, "stone");
    export_to(world, *state, "a.vox", (karst_box){{}, {1999, 0, 0}});
    const karst_export_desc desc = {temp_dir_get_path(*state, "a.vox"), .box.high = {2000, 0, 0}};
    assert_fails(karst_export(world, &desc, &error), "MagicaVoxel's limit is 2000");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_litematica_regions),
        temp_dir_test(test_litematica_bit_packings),
        temp_dir_test(test_structure_files),
        temp_dir_test(test_states_of_minecraft_1_12),
        temp_dir_test(test_mcedit_ids_and_data_values),
        cmocka_unit_test(test_every_legacy_name_is_well_formed),
        temp_dir_test(test_each_worldedit_version),
        temp_dir_test(test_large_node_lists),
        temp_dir_test(test_worldedit_doors_signs_and_code),
        temp_dir_test(test_luanti_layer_of_probability_zero_is_dropped),
        temp_dir_test(test_exports_round_trip),
        temp_dir_test(test_luanti_export_without_notes),
        temp_dir_test(test_luanti_nodes_export_as_minecraft_states),
        temp_dir_test(test_old_states_export_as_current_ones),
        temp_dir_test(test_vox_export_fits_magicavoxel),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
