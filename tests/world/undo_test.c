// Tests undo, redo, strokes (undo groups) and the accountant (pre-commit hook).
#include "support/world.h"

#include <stdio.h>

static const karst_box test_box = {{-48, -40, -48}, {48, 48, 48}};

static void apply_random_edit(karst_world *world, random_stream *random) {
    static const char *const blocks[] = {"stone",    "air",     "water",
                                         "lamp_red", "#336699", "stone_slab"};
    int3 at = {random_next_int(random, -20, 20), random_next_int(random, -20, 20),
               random_next_int(random, -20, 20)};
    karst_block block = find_block(world, blocks[random_next(random) % COUNT_OF(blocks)]);
    int edit_type = random_next_int(random, 0, 9);
    if (edit_type == 0)
        assert_ok(karst_fill(world, get_chunk_bounds(cell_to_chunk(at)), block, &error));
    else if (edit_type < 3)
        assert_ok(karst_fill(world, box_expand((karst_box){at, at}, edit_type * 3), block, &error));
    else
        sculpt_brush(world, (karst_brush){.mode = edit_type % 5,
                                          .on_blocks = edit_type > 7,
                                          .block = block,
                                          .at = cell_to_point(at),
                                          .radius = 6});
}

static void test_undo_and_redo_work_across_reopening(void **state) {
    enum { STEP_COUNT = 24 };
    uint64_t sums[STEP_COUNT + 1];
    random_stream random = {11};
    karst_world *world = open_test_world(*state, "mixed", 1);
    for (int step = 0; step <= STEP_COUNT; step++) {
        if (step > 0)
            apply_random_edit(world, &random);
        sums[step] = get_checksum(world, test_box);
    }
    for (int step = STEP_COUNT - 1; step >= 0; step--) {
        if (step % 10 == 0) {
            close_world(world);
            world = open_test_world(*state, nullptr, 1);
        }
        assert_true(undo_edit(world));
        assert_int_equal(get_checksum(world, test_box), sums[step]);
    }
    assert_false(undo_edit(world));
    assert_ok(karst_world_save(world, &error));
    for (int step = 1; step <= STEP_COUNT; step++)
        assert_true(redo_edit(world));
    assert_false(redo_edit(world));
    assert_int_equal(get_checksum(world, test_box), sums[STEP_COUNT]);
    close_world(world);
}

static void test_history_drops_oldest_steps_and_survives_eviction(void **state) {
    karst_world *world;
    karst_world_desc desc = {.path = temp_dir_get_path(*state, "test.karst"),
                             .terrain = "void",
                             .memory_budget = 2 << 20};
    assert_ok(karst_world_open(&world, &desc, &error));
    for (int step = 0; step < KARST_UNDO_STEPS + 5; step++)
        set_cell(world, (int3){step * 2, 0, 0}, "brick");
    assert_in_range(karst_world_describe(world).memory_used, 0, 4 << 20);
    int undone_count = 0;
    while (undo_edit(world))
        undone_count++;
    assert_int_equal(undone_count, KARST_UNDO_STEPS);
    assert_string_equal(get_block_name(world, (int3){8, 0, 0}), "brick");
    assert_string_equal(get_block_name(world, (int3){10, 0, 0}), "air");

    set_cell(world, (int3){0, 1, 0}, "stone");
    assert_false(redo_edit(world));
    close_world(world);
}

static void test_stroke_is_one_undo_step(void **state) {
    karst_world *world = open_test_world(*state, "smooth", 1);
    uint64_t before = get_checksum(world, test_box);
    karst_stroke_begin(world);
    assert_ok(karst_stroke_end(world, &error));
    assert_false(undo_edit(world));

    random_stream random = {2};
    karst_stroke_begin(world);
    for (int edit = 0; edit < 20; edit++)
        apply_random_edit(world, &random);
    uint64_t after = get_checksum(world, test_box);
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    assert_true(undo_edit(world));
    assert_int_equal(get_checksum(world, test_box), before);
    assert_false(undo_edit(world));
    assert_true(redo_edit(world));
    assert_int_equal(get_checksum(world, test_box), after);
    close_world(world);
}

typedef struct inventory {
    karst_block block;
    int64_t count;
} inventory;

static bool charge_inventory(void *context, const karst_block_change *changes, size_t count,
                             karst_error *error) {
    inventory *inventory = context;
    for (size_t index = 0; index < count; index++) {
        if (changes[index].block != inventory->block)
            continue;
        if (changes[index].added > inventory->count) {
            snprintf(error->message, sizeof error->message, "too few");
            return false;
        }
        inventory->count -= changes[index].added;
    }
    return true;
}

static void test_accountant_charges_refunds_and_vetoes(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    inventory inventory = {find_block(world, "brick"), 10};
    karst_world_set_accountant(world, (karst_accountant){charge_inventory, &inventory, true});
    fill_box(world, (karst_box){{30, 0, 0}, {33, 0, 0}}, "brick");
    assert_int_equal(inventory.count, 6);
    assert_fails(karst_fill(world, (karst_box){{30, 0, 0}, {40, 0, 0}}, inventory.block, &error),
                 "too few");
    assert_string_equal(get_block_name(world, (int3){34, 0, 0}), "air");

    karst_world_set_accountant(world, (karst_accountant){charge_inventory, &inventory, false});
    fill_box(world, get_chunk_bounds((int3){5, 0, 0}), "brick");
    assert_true(undo_edit(world));
    assert_int_equal(inventory.count, 6);
    assert_true(undo_edit(world));
    assert_int_equal(inventory.count, 10);
    inventory.count = 3;
    assert_fails(karst_redo(world, nullptr, &error), "too few");
    inventory.count = 4;
    assert_true(redo_edit(world));
    assert_int_equal(inventory.count, 0);
    close_world(world);
}

static bool edit_inside_hook(void *world, const karst_block_change *changes, size_t count,
                             karst_error *hook_error) {
    (void)count;
    assert_fails(karst_world_save(world, &error), "a callback cannot");
    return karst_set(world, (int3){9, 9, 9}, changes->block, hook_error);
}

static void test_accountant_cannot_edit_or_save(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    karst_world_set_accountant(world, (karst_accountant){edit_inside_hook, world, true});
    assert_fails(karst_set(world, (int3){0}, find_block(world, "brick"), &error),
                 "a callback cannot");
    assert_string_equal(get_block_name(world, (int3){9, 9, 9}), "air");
    assert_false(undo_edit(world));
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_undo_and_redo_work_across_reopening),
        temp_dir_test(test_history_drops_oldest_steps_and_survives_eviction),
        temp_dir_test(test_stroke_is_one_undo_step),
        temp_dir_test(test_accountant_charges_refunds_and_vetoes),
        temp_dir_test(test_accountant_cannot_edit_or_save),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
