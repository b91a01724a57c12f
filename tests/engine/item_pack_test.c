// The definitions of items, crafting recipes and properties: in Lua, stored, and in a replica.
#include "karst.h"
#include "pack/pack.h"
#include "support/world.h"

static const char PACK[] =
    "pack.item { name = 'gem', tile = 'glass', title = 'Gém', stack_size = 9 }\n"
    "pack.item { name = 'pick', tile = 'log', tool = { type = 'pickaxe', level = 2, speed = 4,\n"
    "  durability = 70000, damage = 3 } }\n"
    "pack.block { name = 'door', like = 'door', hardness = 2.5, tool = 'pickaxe', tool_level = 2,\n"
    "  drops = { 'door', { item = 'gem', count = 3, chance = 0.5, when = 'open=true' } },\n"
    "  inventories = { output = 1, input = 128 } }\n"
    "pack.block { name = 'other_door', like = 'door', drops = {} }\n"
    "pack.material { name = 'sand', like = 'sand', drops = { item = 'gem' } }\n"
    "pack.recipe { output = 'pick', count = 2, inputs = { planks = 3, gem = 1 },\n"
    "  station = 'bench', seconds = 1.5 }\n";

static karst_world *open_with_pack(temp_dir *directory, const char *code) {
    temp_dir_write_text(directory, "pack.lua", code);
    karst_world *world;
    assert_ok(karst_world_open(&world,
                               &(karst_world_desc){temp_dir_get_path(directory, "test.karst"),
                                                   .terrain = "flat", .pack = directory->path,
                                                   .workers = KARST_NO_WORKERS},
                               &error));
    return world;
}

static void assert_definitions(karst_world *world) {
    size_t index;
    assert_true(karst_item_find(world, "gem", &index));
    assert_string_equal(karst_item_describe(world, index)->title, "Gém");
    assert_int_equal(karst_item_describe(world, index)->stack_size, 9);
    assert_false(karst_item_find(world, "door", &index));
    const karst_tool_info tool = karst_item_describe(world, 1)->tool;
    assert_string_equal(tool.type, "pickaxe");
    assert_true(tool.level == 2 && tool.durability == 70000 && tool.speed == 4 && tool.damage == 3);
    assert_null(karst_item_describe(world, 2));

    const karst_item_properties *door =
        karst_block_get_properties(world, find_block(world, "door[open=true]"));
    assert_true(door->hardness == 2.5 && door->tool_level == 2 && door->drop_count == 2);
    assert_true(door->drops[1].count == 3 && door->drops[1].chance == 0.5);
    assert_string_equal(door->drops[1].value, "true");
    assert_string_equal(door->inventories[0].name, "input");
    const karst_item_properties *other =
        karst_block_get_properties(world, find_block(world, "other_door"));
    assert_true(other->hardness == 2.5 && other->has_drops && other->drop_count == 0);
    assert_true(karst_block_get_properties(world, find_block(world, "torch"))->hardness == 0);
    karst_material sand;
    assert_ok(karst_material_find(world, "sand", &sand, &error));
    assert_string_equal(karst_material_get_properties(world, sand)->drops[0].item, "gem");

    assert_int_equal(karst_crafting_recipe_count(world), 1);
    const karst_crafting_recipe *recipe = karst_crafting_recipe_describe(world, 0);
    assert_true(recipe->output.count == 2 && recipe->inputs[1].count == 3 &&
                recipe->seconds == 1.5);
    assert_string_equal(recipe->station, "bench");
}

static void test_definitions_reach_the_file_and_a_replica(void **state) {
    close_world(open_with_pack(*state, PACK));
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS), *replica;
    assert_definitions(world);
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .workers = KARST_NO_WORKERS};
    assert_ok(karst_definition_encode_compact(world, &desc.definition, &error));
    assert_ok(karst_world_open(&replica, &desc, &error));
    assert_definitions(replica);
    karst_bytes_free(desc.definition);
    close_world(replica);
    close_world(world);

    world = open_with_pack(*state, "pack.recipe { output = 'pick', inputs = { gem = 5 } }\n"
                                   "pack.recipe { output = 'pick', inputs = { log = 5 } }");
    assert_int_equal(karst_crafting_recipe_count(world), 2);
    assert_int_equal(karst_crafting_recipe_describe(world, 0)->inputs[0].count, 5);
    close_world(world);
}

static void test_errors_name_the_line_and_the_field(void **state) {
    static const char *const cases[][2] = {
        {"\npack.item { name = 'stone' }", "pack.lua:2: item 'stone': field 'name': a block has"},
        {"pack.item { name = 'a', tile = 'log' } pack.block { name = 'a', like = 'log' }",
         "field 'name': an item has that name"},
        {"pack.item { name = 'a' }", "field 'tile': 'a' is neither a tile"},
        {"pack.item { name = 'a', tile = 'log', tool = { type = 'b', speed = 0 } }",
         "field 'tool.speed': expected 0.01 to 10000, got 0"},
        {"pack.recipe { output = 'log', inputs = { b = 1 } }", "field 'inputs': 'b' is neither"},
        {"pack.recipe { output = 'log', inputs = { 'log' } }", "field 'inputs': expected a table"},
        {"pack.recipe { output = 'log', inputs = {} }", "expected at least one item"},
        {"pack.block { name = 'a', like = 'log', tool_level = 1 }", "needs the field 'tool'"},
        {"pack.block { name = 'a', like = 'log', drops = { { item = 'a', when = 'b=c' } } }",
         "field 'drops[1].when'"},
        {"pack.block { name = 'a', like = 'log', inventories = { b = 129 } }", "'inventories'"},
        {"pack.material { name = 'a', like = 'sand', inventories = {} }", "'inventories'"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        content content = {};
        temp_dir_write_text(*state, "pack.lua", cases[index][0]);
        assert_ok(pack_add_built_in(&content, &error));
        assert_fails(
            pack_add_directory(&content, ((temp_dir *)*state)->path, (karst_progress){}, &error),
            cases[index][1]);
        pack_free(&content);
    }
}

// Every seventh byte of the section is damaged in turn. The result is an error or valid content.
static void test_damaged_section_is_rejected(void **state) {
    content content = {};
    blob plain, stored;
    temp_dir_write_text(*state, "pack.lua", PACK);
    assert_ok(
        pack_add_built_in(&content, &error) && pack_serialise(&content, &plain, &error) &&
        pack_add_directory(&content, ((temp_dir *)*state)->path, (karst_progress){}, &error) &&
        pack_serialise(&content, &stored, &error));
    pack_free(&content);
    int rejected_count = 0;
    for (size_t offset = plain.size; offset < stored.size; offset += 7) {
        stored.bytes[offset] ^= 0xff;
        rejected_count += !pack_add_stored(&content, stored, nullptr);
        stored.bytes[offset] ^= 0xff;
        pack_free(&content);
    }
    assert_true(rejected_count > 20);
    assert_fails(pack_add_stored(&content, (blob){stored.bytes, stored.size - 1}, &error),
                 "corrupt");
    pack_free(&content);
    heap_free(plain.bytes);
    heap_free(stored.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_definitions_reach_the_file_and_a_replica),
        temp_dir_test(test_errors_name_the_line_and_the_field),
        temp_dir_test(test_damaged_section_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
