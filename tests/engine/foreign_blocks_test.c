// The translation of Minecraft's and Luanti's blocks, over whole families of states.
#include "edit/transform.h"
#include "formats/foreign.h"
#include "pack/pack.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct fixture {
    content content;
    block_table *blocks;
    translator translator;
} fixture;

static int set_up(void **state) {
    static fixture storage;
    storage = (fixture){.translator.content = &storage.content};
    assert_ok(pack_add_built_in(&storage.content, &error));
    assert_ok(block_table_create(&storage.blocks, &storage.content, &error));
    *state = &storage;
    return 0;
}

static int tear_down(void **state) {
    fixture *fixture = *state;
    translator_close(&fixture->translator);
    block_table_destroy(fixture->blocks);
    pack_free(&fixture->content);
    return 0;
}

static translated_cell import_entry(fixture *fixture, model_naming naming, const char *name,
                                    int param2) {
    translated_cell cell;
    const model_entry entry = {.name = (char *)name, .param2 = (uint8_t)param2};
    assert_ok(foreign_import(&fixture->translator, fixture->blocks, naming, &entry, &cell, &error));
    return cell;
}

static const block_variant *get_variant(const fixture *fixture, karst_block block) {
    return block_table_get_variant(fixture->blocks, block);
}

static karst_block import_name(fixture *fixture, const char *name) {
    return import_entry(fixture, NAMING_MINECRAFT, name, 0).block;
}

static karst_block get_stand_in(const fixture *fixture, karst_block block) {
    return get_variant(fixture, block)->info.stand_in;
}

static void export_block(fixture *fixture, karst_block block, char name[LONG_NAME_SIZE]) {
    const block_variant *variant = get_variant(fixture, block);
    const unsigned connections = variant->model->arm_faces ? foreign_read_connections(variant) : 0;
    assert_ok(foreign_export(&fixture->translator, variant, 0, connections, name, &error));
}

static karst_block apply_transform(fixture *fixture, karst_block block, grid_transform transform) {
    assert_ok(transform_block(fixture->blocks, block, transform, &block, &error));
    return block;
}

static void test_minecraft_blocks_get_their_shapes(void **state) {
    static const char *const pairs[][2] = {
        {"oak_slab[type=double]", "planks_slab[half=both]"},
        {"dark_oak_slab[type=double]", "pine_planks_slab[half=both]"},
        {"smooth_quartz_stairs[facing=east,shape=outer_right]",
         "marble_stairs[facing=east,shape=outer_right]"},
        {"dark_oak_door[facing=west,half=upper,hinge=right,open=true]",
         "pine_door[facing=west,half=top,hinge=right,open=true]"},
        {"iron_door[facing=east]", "iron_door[facing=east]"},
        {"warped_trapdoor[facing=south,half=top,open=true]",
         "birch_planks_trapdoor[facing=south,half=top,open=true,tint=#2b6a66]"},
        {"mangrove_fence_gate[facing=east,open=true]", "acacia_planks_gate[facing=east,open=true]"},
        {"andesite_wall[east=low]", "stone_wall"},
        {"blue_carpet", "carpet[tint=#303496]"},
        {"red_bed[facing=west,part=head]", "bed[facing=west,part=head,tint=#962422]"},
        {"trapped_chest[facing=south,type=left]", "chest[facing=south]"},
        {"potted_oxeye_daisy", "flower_pot[plant=daisy]"},
        {"potted_red_tulip", "flower_pot[plant=poppy]"},
        {"oak_sign[rotation=4]", "sign[facing=west]"},
        {"birch_sign[rotation=15]", "sign[facing=south]"},
        {"dark_oak_wall_sign[facing=east]", "wall_sign[facing=east]"},
        {"oak_wall_hanging_sign[facing=east]", "hanging_sign[facing=east]"},
        {"lantern[hanging=true]", "hanging_lantern"},
        {"soul_lantern[hanging=false]", "standing_lantern"},
        {"chain[axis=z]", "chain[axis=z]"},
        {"end_rod[facing=west]", "glowing_rod[axis=x]"},
        {"powered_rail[shape=east_west]", "rail[facing=east]"},
        {"rail[shape=north_west]", "rail_curve[facing=south]"},
        {"rail[shape=ascending_west]", "rail_ramp[facing=west]"},
        {"stone_pressure_plate[powered=true]", "pressure_plate"},
        {"stone_button[face=ceiling,facing=east]", "button[face=ceiling,facing=east]"},
        {"snow[layers=3]", "snow_layer[layers=3]"},
        {"vine[east=true,north=false]", "vine[facing=west]"},
        {"vine[east=true,north=true]", "vine_cluster[east=true,north=true]"},
        {"light[level=7]", "light[level=7]"},
        {"water_cauldron[level=2]", "cauldron"},
    };
    fixture *fixture = *state;
    for (size_t index = 0; index < COUNT_OF(pairs); index++) {
        char name[LONG_NAME_SIZE];
        snprintf(name, sizeof name, "minecraft:%s", pairs[index][0]);
        const karst_block stand_in = get_stand_in(fixture, import_name(fixture, name));
        assert_string_equal(get_variant(fixture, stand_in)->text, pairs[index][1]);
    }
}

static void test_sea_plants_hold_water(void **state) {
    static const char *const names[] = {"minecraft:seagrass", "minecraft:tall_seagrass[half=upper]",
                                        "minecraft:kelp[age=3]", "minecraft:kelp_plant",
                                        "minecraft:bubble_column[drag=true]"};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const translated_cell cell = import_entry(*state, NAMING_MINECRAFT, names[index], 0);
        assert_int_equal(cell.water, KARST_WATER_SOURCE);
        assert_false(model_is_solid(get_variant(*state, cell.block)->model));
    }
    assert_int_equal(import_entry(*state, NAMING_MINECRAFT, "minecraft:dried_kelp_block", 0).water,
                     0);
    assert_int_equal(import_entry(*state, NAMING_MINECRAFT,
                                  "minecraft:oak_slab[type=double,waterlogged=true]", 0)
                         .water,
                     0);
}

static void test_stored_names_keep_their_stand_ins(void **state) {
    static const char name[] = "minecraft:moss_carpet", slab[] = "plaster_slab[tint=#405020]";
    fixture *fixture = *state;
    char text[LONG_NAME_SIZE];
    snprintf(text, sizeof text, "%s\t%s", slab, name);
    karst_block stored, glass;
    assert_ok(block_table_restore(fixture->blocks, text, &stored, &error));
    assert_int_equal(import_name(fixture, name), stored);
    assert_string_equal(get_variant(fixture, get_stand_in(fixture, stored))->text, slab);

    assert_ok(block_table_restore(fixture->blocks, "glass\tmod:kelp", &glass, &error));
    const translated_cell cell = import_entry(fixture, NAMING_MINECRAFT, "mod:kelp", 0);
    assert_int_equal(cell.block, glass);
    assert_int_equal(cell.water, 0);
}

static void test_order_of_states_is_irrelevant(void **state) {
    fixture *fixture = *state;
    static const char unsorted[] = "minecraft:dark_oak_stairs[shape=straight,half=top,facing=east]";
    const karst_block block = import_name(fixture, unsorted);
    assert_string_equal(get_variant(fixture, block)->text, unsorted);
    assert_int_equal(
        import_name(fixture, "minecraft:dark_oak_stairs[facing=east,half=top,shape=straight]"),
        block);
    const grid_transform mirror = {.mirror = KARST_MIRROR_X};
    assert_int_equal(apply_transform(fixture, apply_transform(fixture, block, mirror), mirror),
                     block);
}

// ---- Transforms ----

#define FACING "facing=north|east|south|west"
#define SIDES(values) "east=" values ",north=" values ",south=" values
#define DRY "waterlogged=false"
#define STAIRS                                                                                     \
    "_stairs[" FACING                                                                              \
    ",half=bottom|top,shape=straight|inner_left|inner_right|outer_left|outer_right," DRY "]"
#define DOOR                                                                                       \
    "_door[" FACING ",half=lower|upper,hinge=left|right,open=false|true,powered=false|true]"
#define TRAPDOOR "_trapdoor[" FACING ",half=bottom|top,open=false|true,powered=false," DRY "]"
#define GATE "_fence_gate[" FACING ",in_wall=false|true,open=false|true,powered=false]"
#define SIGN "_sign[rotation=0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15," DRY "]"
#define WALL "_wall[" SIDES("none|low|tall") ",up=true|false," DRY ",west=none|low|tall]"
#define BUTTON "_button[face=floor|wall|ceiling," FACING ",powered=false]"
#define STRAIGHT_RAILS                                                                             \
    "shape=north_south|east_west|ascending_north|ascending_east|ascending_south|ascending_west"

// Each state lists its values. Most shapes have one of Karst's own blocks and a foreign one.
static const char *const families[] = {
    "minecraft:oak" STAIRS,
    "minecraft:purpur" STAIRS,
    "mod:fir" STAIRS,
    "minecraft:oak" DOOR,
    "minecraft:crimson" DOOR,
    "mod:fir" DOOR,
    "minecraft:iron" TRAPDOOR,
    "minecraft:dark_oak" TRAPDOOR,
    "minecraft:oak" GATE,
    "minecraft:warped" GATE,
    "minecraft:oak" SIGN,
    "minecraft:birch" SIGN,
    "mod:fir" SIGN,
    "minecraft:brick" WALL,
    "minecraft:andesite" WALL,
    "minecraft:stone" BUTTON,
    "minecraft:oak" BUTTON,
    "minecraft:oak_fence[" SIDES("false|true") "," DRY ",west=false|true]",
    "minecraft:vine[" SIDES("false|true") ",up=false|true,west=false|true]",
    "minecraft:glow_lichen[down=false|true," SIDES("false|true") ",up=false|true," DRY
                                                                 ",west=false|true]",
    "minecraft:rail[" STRAIGHT_RAILS "|south_east|south_west|north_east|north_west," DRY "]",
    "minecraft:powered_rail[powered=false," STRAIGHT_RAILS "," DRY "]",
    "minecraft:stone_slab[type=bottom|top|double," DRY "]",
    "minecraft:blue_bed[" FACING ",occupied=false,part=foot|head]",
    "minecraft:chest[" FACING ",type=single|left|right," DRY "]",
    "minecraft:ender_chest[" FACING "," DRY "]",
    "minecraft:spruce_wall_sign[" FACING "," DRY "]",
    "minecraft:red_wall_banner[" FACING "]",
    "minecraft:wall_torch[" FACING "]",
    "minecraft:soul_wall_torch[" FACING "]",
    "minecraft:ladder[" FACING "," DRY "]",
    "minecraft:chipped_anvil[" FACING "]",
    "minecraft:campfire[" FACING ",lit=false|true,signal_fire=false," DRY "]",
    "minecraft:zombie_wall_head[" FACING ",powered=false]",
    "minecraft:zombie_head[powered=false,rotation=0|3|4]",
    "minecraft:hopper[enabled=true," FACING "|down]",
    "minecraft:end_rod[" FACING "|up|down]",
    "minecraft:chain[axis=x|y|z," DRY "]",
    "minecraft:crimson_stem[axis=x|y|z]",
    "minecraft:lantern[hanging=false|true," DRY "]",
};

// Writes the name that has the values `number` selects. Returns false past the last name.
static bool format_family_member(const char *family, int number, char text[LONG_NAME_SIZE]) {
    block_name name;
    assert_true(block_name_split(&name, family));
    for (name_state *state = name.states; state < name.states + name.count; state++) {
        char *values[KARST_MAX_PROPERTY_VALUES] = {(char *)state->value};
        int count = 1;
        for (char *bar; (bar = strchr(values[count - 1], '|')); values[count++] = bar + 1)
            *bar = '\0';
        state->value = values[number % count];
        number /= count;
    }
    block_name_join(&name, text);
    return number == 0;
}

static void transform_text(const char *text, grid_transform transform,
                           char result[LONG_NAME_SIZE]) {
    block_name name;
    block_name_split(&name, text);
    char values[MAX_NAME_STATES][STATE_WORD_SIZE];
    for (int index = 0; index < name.count; index++) {
        const name_state old = name.states[index];
        name.states[index] =
            (name_state){transform_state_key(old.key, transform),
                         transform_state_value(old.key, old.value, transform, values[index])};
    }
    block_name_join(&name, result);
}

// A sign halfway between two facings is its own mirror image about a diagonal, as no facing is.
static bool is_diagonal_sign(const char *text) {
    block_name name;
    block_name_split(&name, text);
    return base_name_has_suffix(text, "_sign") &&
           strtol(block_name_get(&name, "rotation"), nullptr, 10) % 4 == 2;
}

static void check_transform(fixture *fixture, const char *name, grid_transform transform) {
    char expected_name[LONG_NAME_SIZE], exported_name[LONG_NAME_SIZE];
    transform_text(name, transform, expected_name);
    const karst_block block = import_name(fixture, name);
    export_block(fixture, apply_transform(fixture, block, transform), exported_name);
    assert_string_equal(exported_name, expected_name);
    if (transform.mirror && is_diagonal_sign(name))
        return;
    const block_variant *actual =
        get_variant(fixture, apply_transform(fixture, get_stand_in(fixture, block), transform));
    const block_variant *expected =
        get_variant(fixture, get_stand_in(fixture, import_name(fixture, expected_name)));
    if (actual->def != expected->def || !model_equals(actual->model, expected->model))
        fail_msg("%s becomes %s, whose stand-in is %s and not %s", name, expected_name,
                 expected->text, actual->text);
}

static void test_stand_ins_commute_with_transforms(void **state) {
    char name[LONG_NAME_SIZE];
    for (size_t family = 0; family < COUNT_OF(families); family++)
        for (int number = 0; format_family_member(families[family], number, name); number++)
            for (karst_mirror mirror = KARST_MIRROR_NONE; mirror <= KARST_MIRROR_Z; mirror++)
                for (int turn_count = 0; turn_count < 4; turn_count++)
                    check_transform(*state, name, (grid_transform){turn_count, mirror});
}

static void test_incomplete_door_name_gains_hinge(void **state) {
    const karst_block door = import_name(*state, "minecraft:dark_oak_door[facing=north,open=true]");
    const karst_block mirrored = apply_transform(*state, door, (grid_transform){0, KARST_MIRROR_X});
    assert_string_equal(get_variant(*state, mirrored)->text,
                        "minecraft:dark_oak_door[facing=north,hinge=right,open=true]");
    assert_string_equal(get_variant(*state, get_stand_in(*state, mirrored))->text,
                        "pine_door[hinge=right,open=true]");
}

// ---- Luanti ----

static const struct {
    const char *name;
    int param2;
    const char *stand_in;
} luanti_nodes[] = {
    {"stairs:stair_inner_wood", 1, "planks_stairs[facing=east,shape=inner_left]"},
    {"stairs:stair_outer_desert_cobble", 20, "red_rock_stairs[half=top,shape=outer_right]"},
    {"stairs:stair_stone", 4, "stone_stairs[facing=south]"},
    {"stairs:stair_stone", 15, "stone_stairs[facing=west,half=top]"},
    {"doors:door_wood_a", 2, "door[facing=south]"},
    {"doors:door_steel_b", 0, "iron_door[hinge=right]"},
    {"doors:door_wood_c", 1, "door[open=true]"},
    {"doors:door_glass_d", 3, "door[hinge=right,open=true]"},
    {"doors:trapdoor_open", 0, "planks_trapdoor[facing=south,open=true]"},
    {"doors:trapdoor_steel", 22, "iron_trapdoor[half=top]"},
    {"doors:gate_pine_wood_open", 1, "pine_planks_gate[facing=west,open=true]"},
    {"beds:fancy_bed_top", 3, "bed[facing=west,part=head]"},
    {"default:chest_locked", 0, "chest[facing=south]"},
    {"default:sign_wall_steel", 2, "wall_sign[facing=west]"},
    {"default:snow", 0, "snow_layer"},
    {"walls:desertcobble", 0, "red_rock_wall"},
    {"mod:vine", 3, "vine[facing=east]"},
};

static void test_luanti_nodes_get_their_shapes(void **state) {
    fixture *fixture = *state;
    for (size_t index = 0; index < COUNT_OF(luanti_nodes); index++) {
        const translated_cell cell = import_entry(fixture, NAMING_LUANTI, luanti_nodes[index].name,
                                                  luanti_nodes[index].param2);
        assert_string_equal(get_variant(fixture, get_stand_in(fixture, cell.block))->text,
                            luanti_nodes[index].stand_in);
    }
}

static void test_luanti_names_follow_transforms(void **state) {
    enum { FACEDIR_COUNT = 24 };
    static const grid_transform steps[] = {{1, KARST_MIRROR_NONE}, {0, KARST_MIRROR_X}};
    fixture *fixture = *state;
    for (size_t index = 0; index < COUNT_OF(luanti_nodes); index++)
        for (int param2 = 0; param2 < FACEDIR_COUNT; param2++)
            for (const grid_transform *step = steps; step < steps + COUNT_OF(steps); step++) {
                const karst_block original =
                    import_entry(fixture, NAMING_LUANTI, luanti_nodes[index].name, param2).block;
                karst_block block = original;
                for (int count = 0; count < 4; count++) {
                    const karst_block expected =
                        apply_transform(fixture, get_stand_in(fixture, block), *step);
                    block = apply_transform(fixture, block, *step);
                    assert_int_equal(get_stand_in(fixture, block), expected);
                }
                assert_int_equal(block, original);
            }
}

// ---- Export ----

// The export must also import as a block of the same geometry wherever Karst has that block.
static void test_exported_names_import_unchanged(void **state) {
    fixture *fixture = *state;
    for (int index = 0; index < fixture->content.block_count; index++) {
        const block_def *def = fixture->content.blocks[index];
        block_state values = {};
        do {
            karst_block block;
            char name[LONG_NAME_SIZE], second_name[LONG_NAME_SIZE];
            assert_ok(block_table_intern_state(fixture->blocks, def, values, &block, &error));
            export_block(fixture, block, name);
            assert_memory_equal(name, "minecraft:", strlen("minecraft:"));
            const karst_block imported = import_name(fixture, name);
            if (imported == KARST_AIR)
                continue;
            export_block(fixture, imported, second_name);
            assert_string_equal(second_name, name);
            const block_variant *variant = get_variant(fixture, imported);
            if (variant->def == def &&
                !model_equals(variant->model, get_variant(fixture, block)->model))
                fail_msg("%s is exported as %s", get_variant(fixture, block)->text, name);
        } while (state_advance(def_get_shape(def), &values));
    }
}

int main(void) {
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        fixture_test(test_minecraft_blocks_get_their_shapes),
        fixture_test(test_sea_plants_hold_water),
        fixture_test(test_stored_names_keep_their_stand_ins),
        fixture_test(test_order_of_states_is_irrelevant),
        fixture_test(test_stand_ins_commute_with_transforms),
        fixture_test(test_incomplete_door_name_gains_hinge),
        fixture_test(test_luanti_nodes_get_their_shapes),
        fixture_test(test_luanti_names_follow_transforms),
        fixture_test(test_exported_names_import_unchanged),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
