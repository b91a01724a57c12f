// Blocks that a host defines in an open world.
#include "support/model_files.h"
#include "support/world_file.h"

static const karst_property_desc facing = {"facing", {"north", "east", "south", "west"}};
static const karst_box_desc board = {{0, 8, 0, 16, 10, 8}};
static const karst_shape_desc shelf_shape = {
    &facing, 1, {.boxes = &board, .box_count = 1, .text = {1, 8, 0, 15, 10, 8}}};
static const karst_block_definition shelf = {
    .name = "host_shelf", .like = "planks", .category = "furniture", .shape = &shelf_shape};

// Returns the height at which a ray from above hits the column at `x` and `z`.
static double measure_height(karst_world *world, double x, double z) {
    karst_hit hit;
    assert_ok(karst_raycast(world, &(karst_ray){{x, 5, z}, {0, -1, 0}, 10}, &hit, &error));
    return hit.at.y;
}

static void test_definition_is_saved_with_world(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    karst_block block, again;
    assert_ok(karst_block_define(world, &shelf, &block, &error));
    set_cell(world, (int3){}, "host_shelf[facing=east]");
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    assert_true(measure_height(world, 0.75, 0.5) == 10.0 / 16);
    assert_true(measure_height(world, 0.25, 0.5) == 0);
    const karst_block_info *info = karst_block_describe(world, get_contents(world, (int3){}).block);
    assert_int_equal(info->shape, KARST_SHAPE_CUSTOM);
    assert_string_equal(info->category, "furniture");
    assert_true(info->has_text && info->text_area.face == KARST_FACE_EAST);
    assert_true(info->text_area.low[0] == 0.5F && info->text_area.low[2] == 1.0F / 16);
    assert_ok(karst_block_define(world, &shelf, &again, &error));
    assert_string_equal(karst_block_describe_shape(world, again)->properties[0].values[3], "west");
    close_world(world);
}

static void test_vox_becomes_one_cell_model(void **state) {
    // 128 voxels long and 64 tall, so it fills half the cell's height once it is reduced.
    buffer file = vox_begin(150);
    vox_add_model(&file, (int3){128, 128, 64}, (uint8_t[][4]){{0, 0, 0, 1}, {127, 127, 63, 2}}, 2);
    file = vox_end(file);
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    karst_block_definition prop = {.name = "prop", .vox = file.bytes, .vox_size = file.size};
    karst_block block;
    assert_ok(karst_block_define(world, &prop, &block, &error));
    set_cell(world, (int3){}, "prop");
    prop.vox_size -= 6;
    assert_fails(karst_block_define(world, &prop, &block, &error), "block 'prop': field 'vox'");
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    assert_true(measure_height(world, 0.5, 0.5) == 0.5);
    close_world(world);
    buffer_free(&file);
}

static void test_rejected_definition_changes_nothing(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const size_t block_count = karst_block_count(world);
    const karst_shape_desc inverted = {
        .base = {.boxes = &(karst_box_desc){{9, 0, 0, 8, 16, 16}}, .box_count = 1}};
    const struct {
        karst_block_definition definition;
        const char *message;
    } cases[] = {
        {{}, "field 'name'"},
        {{.name = "stone", .like = "dirt"},
         "block 'stone': field 'name': the world has a different"},
        {{.name = "a", .like = "b"}, "field 'like'"},
        {{.name = "a", .tiles = {"b"}}, "field 'tiles': there is no tile 'b'"},
        {{.name = "a", .shape = &inverted}, "block 'a': field 'boxes[1]': expected a low and"},
        {{.name = "a", .shape = &(karst_shape_desc){.case_count = 1}}, "field 'cases'"},
    };
    karst_block block;
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_fails(karst_block_define(world, &cases[index].definition, &block, &error),
                     cases[index].message);
    assert_int_equal(karst_block_count(world), block_count);
    close_world(world);

    assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &world, &error));
    assert_fails(karst_block_find(world, "a", &block, &error), "unknown block");
    assert_fails(karst_block_define(world, &shelf, &block, &error), "read");
    close_world(world);
}

static void test_model_faces_are_limited(void **state) {
    enum { SIDE = KARST_MAX_VOXEL_SIDE };
    static uint8_t voxels[SIDE * SIDE * SIDE];
    for (int index = 0; index < (int)sizeof voxels; index++) // a chequerboard, which cannot merge
        voxels[index] = (index ^ index / SIDE ^ index / SIDE / SIDE) & 1;
    const karst_shape_desc shape = {.base = {.voxel_size = {SIDE, SIDE, SIDE},
                                             .voxels = voxels,
                                             .voxel_count = sizeof voxels,
                                             .colours = &(karst_colour){},
                                             .colour_count = 1}};
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    char name[] = "a";
    karst_block block;
    karst_error cause = {};
    while (
        name[0] < 'z' &&
        karst_block_define(world, &(karst_block_definition){name, .shape = &shape}, &block, &cause))
        name[0]++;
    assert_int_equal(cause.status, KARST_ERROR_LIMIT);
    assert_ok(karst_block_define(world, &shelf, &block, &error));
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    find_block(world, "a");
    assert_fails(karst_block_find(world, name, &block, &error), "unknown block");
    close_world(world);
}

static void test_invalid_plan_is_rejected(void **state) {
    karst_world *world = open_test_world(*state, "void", KARST_NO_WORKERS);
    karst_block_plan plan = {2, .cells = {{.block = find_block(world, "stone")}}};
    assert_fails(karst_apply_plan(world, &plan, &error), "twice");
    plan.count = KARST_MAX_PLAN_CELLS + 1;
    assert_fails(karst_apply_plan(world, &plan, &error), "1 to 64 cells");
    assert_string_equal(get_block_name(world, (int3){}), "air");
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_definition_is_saved_with_world),
        temp_dir_test(test_vox_becomes_one_cell_model),
        temp_dir_test(test_rejected_definition_changes_nothing),
        temp_dir_test(test_model_faces_are_limited),
        temp_dir_test(test_invalid_plan_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
