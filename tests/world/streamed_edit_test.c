// An edit that exceeds the memory budget has the same result as in memory, or changes nothing.
#include "support/disk_faults.h"
#include "support/world_file.h"

#include <stdio.h>

static const karst_box test_box = {{-48, -32, -48}, {47, 63, 47}};

static karst_world *open_with_budget(temp_dir *directory, const char *name, const char *terrain,
                                     size_t budget) {
    karst_world *world;
    karst_world_desc desc = {.path = name ? temp_dir_get_path(directory, name) : nullptr,
                             .mode = name ? KARST_OPEN_OR_CREATE : KARST_OPEN_IN_MEMORY,
                             .seed = 7,
                             .terrain = terrain,
                             .workers = 1,
                             .memory_budget = budget};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

// Each reads neighbouring chunks, or removes blocks that have lost their support in them.
static void make_edit(karst_world *world, int kind, karst_box box) {
    const karst_brush brush = {
        .mode = (karst_brush_mode)kind, .at = cell_to_point(box.low), .radius = 14};
    if (kind <= KARST_BRUSH_FLATTEN) {
        sculpt_brush(world, brush);
    } else if (kind == 4) {
        assert_ok(karst_hollow(world, box, &error));
    } else if (kind == 5) {
        assert_ok(karst_clear(world, box, &error));
    } else if (kind == 6) {
        fill_box(world, box, "planks");
        fill_box(world,
                 (karst_box){{box.low.x, box.high.y + 1, box.low.z},
                             int3_add(box.high, (int3){0, 20, 0})},
                 "torch");
        for (int y = 0; y <= 20; y += 5) // on the planks, and on torches that lose their support
            set_metadata_text(world, int3_add(box.high, (int3){0, y, 0}), "label");
        fill_box(world, box, "air");
    } else {
        set_cell(world, box.high, "water");
        assert_ok(karst_flow(world, 1, &error));
    }
}

static void test_streamed_edits_equal_edits_in_memory(void **state) {
    karst_world *worlds[] = {open_with_budget(*state, "ample.karst", "mixed", 0),
                             open_with_budget(*state, "tight.karst", "mixed", 1),
                             open_with_budget(*state, nullptr, "mixed", 2 << 20)};
    random_stream random = {3};
    for (int step = 0; step < 54; step++) {
        const int3 corner =
            point_to_cell(point_add(random_next_point(&random, 16), (karst_point){-8, 4, -8}));
        uint64_t sums[COUNT_OF(worlds)];
        for (size_t index = 0; index < COUNT_OF(worlds); index++) {
            karst_world *world = worlds[index];
            if (step == 8)
                karst_stroke_begin(world);
            if (step == 16)
                assert_ok(karst_stroke_end(world, &error));
            if (step < 24)
                make_edit(world, step % 8,
                          (karst_box){corner, int3_add(corner, (int3){20, 9, 20})});
            else
                assert_true(step < 43 ? undo_edit(world) : redo_edit(world));
            sums[index] = get_checksum(world, test_box);
            assert_int_equal(sums[index], sums[0]);
        }
    }
    for (size_t index = 0; index < COUNT_OF(worlds); index++)
        close_world(worlds[index]);
    assert_int_equal(check_world(*state, "tight.karst", false).faults, 0);
}

static void test_viewer_shows_streamed_edit(void **state) {
    karst_world *world = open_with_budget(*state, "test.karst", "flat", 64 << 20);
    mesh_tracker edited = tracker_open(world, (karst_point){}, 32);
    tracker_wait_until_loaded(&edited);
    const uint64_t initial_hash = tracker_get_hash(&edited);
    fill_box(world, (karst_box){{-400, 20, -400}, {400, 20, 400}}, "brick");
    assert_int_equal(get_light(world, (int3){0, 1, 0}).sky, 0);
    tracker_wait_until_loaded(&edited);
    mesh_tracker fresh = tracker_open(world, (karst_point){}, 32);
    tracker_wait_until_loaded(&fresh);
    assert_int_equal(tracker_get_hash(&edited), tracker_get_hash(&fresh));
    assert_int_not_equal(tracker_get_hash(&edited), initial_hash);
    tracker_close(&fresh);
    tracker_close(&edited);
    close_world(world);
}

typedef struct memory_watcher {
    karst_world *world;
    size_t peak_bytes;
    int remaining_report_count; // before it cancels; negative for never
} memory_watcher;

static bool watch_memory(void *context, double) {
    memory_watcher *watcher = context;
    const size_t bytes = karst_world_describe(watcher->world).memory_used;
    watcher->peak_bytes = bytes > watcher->peak_bytes ? bytes : watcher->peak_bytes;
    return watcher->remaining_report_count-- != 0;
}

static const karst_box wide_floor = {{0, 3, 0}, {40 * CHUNK_SIZE - 1, 3, 40 * CHUNK_SIZE - 1}};

static void test_memory_stays_within_budget(void **state) {
    enum { BUDGET = 8 << 20 };
    karst_world *world = open_with_budget(*state, "test.karst", "flat", BUDGET);
    memory_watcher watcher = {world, .remaining_report_count = -1};
    karst_world_set_progress(world, (karst_progress){watch_memory, &watcher});
    const karst_box chunks = box_to_chunks(wide_floor);
    karst_stroke_begin(world);
    FOR_BOX (chunk, chunks) {
        set_cell(world, get_chunk_origin(chunk), "glass");
        watch_memory(&watcher, 0);
    }
    fill_box(world, wide_floor, "brick");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, wide_floor.high), "air");
    assert_string_equal(get_block_name(world, (int3){0}), "air");
    assert_false(undo_edit(world));
    assert_true(redo_edit(world));
    assert_string_equal(get_block_name(world, wide_floor.high), "brick");
    assert_string_equal(get_block_name(world, (int3){0}), "glass");
    assert_in_range(watcher.peak_bytes, BUDGET / 4, 2 * BUDGET);
    close_world(world);
}

static void test_cancelled_edit_or_undo_changes_nothing(void **state) {
    karst_world *world = open_with_budget(*state, "test.karst", "flat", 1 << 20);
    const karst_block brick = find_block(world, "brick");
    set_cell(world, wide_floor.low, "glass");
    memory_watcher watcher = {world, .remaining_report_count = 300};
    karst_world_set_progress(world, (karst_progress){watch_memory, &watcher});
    assert_fails(karst_fill(world, wide_floor, brick, &error), "cancelled");
    assert_string_equal(get_block_name(world, wide_floor.low), "glass");
    assert_int_equal(karst_world_describe(world).chunks_saved, 1);

    assert_ok(karst_fill(world, wide_floor, brick, &error));
    watcher.remaining_report_count = 300;
    assert_fails(karst_undo(world, nullptr, &error), "cancelled");
    close_world(world);
    world = open_existing_world(*state, "test.karst");
    assert_string_equal(get_block_name(world, wide_floor.low), "brick");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, wide_floor.low), "glass");
    close_world(world);
}

static bool reject_changes(void *, const karst_block_change *, size_t, karst_error *error) {
    *error = (karst_error){.status = KARST_ERROR_LIMIT, .message = "vetoed"};
    return false;
}

static void test_cancelled_or_vetoed_edit_activates_no_water(void **state) {
    karst_world *world = open_with_budget(*state, "test.karst", "flat", 1);
    const karst_block brick = find_block(world, "brick");
    set_cell(world, wide_floor.low, "water");
    assert_ok(karst_flow(world, 30, &error));
    memory_watcher watcher = {world, .remaining_report_count = 300};
    karst_world_set_progress(world, (karst_progress){watch_memory, &watcher});
    assert_fails(karst_fill(world, wide_floor, brick, &error), "cancelled");
    karst_world_set_progress(world, (karst_progress){});
    karst_world_set_accountant(world, (karst_accountant){reject_changes, nullptr, true});
    const karst_box row = {wide_floor.low, int3_add(wide_floor.low, (int3){100, 0, 0})};
    assert_fails(karst_fill(world, row, brick, &error), "vetoed");

    // Only a tick with active water reports progress.
    watcher.remaining_report_count = 300;
    karst_world_set_progress(world, (karst_progress){watch_memory, &watcher});
    assert_ok(karst_flow(world, 1, &error));
    assert_int_equal(watcher.remaining_report_count, 300);
    close_world(world);
}

static void test_cancelled_flow_keeps_finished_ticks_and_drops_the_rest(void **state) {
    karst_world *world = open_with_budget(*state, "test.karst", "flat", 0);
    set_cell(world, (int3){15, 0, 15}, "water");
    memory_watcher watcher = {world, .remaining_report_count = 7};
    karst_world_set_progress(world, (karst_progress){watch_memory, &watcher});
    assert_fails(karst_flow(world, 100, &error), "cancelled");
    assert_ok(karst_flow(world, 0, &error));
    assert_string_equal(get_block_name(world, (int3){16, 0, 15}), "water");
    assert_string_equal(get_block_name(world, (int3){22, 0, 15}), "air");
    close_world(world);
}

// ---- A failing disk ----

static const karst_box bar = {{0, 5, 5}, {5 * CHUNK_SIZE - 1, 5, 5}};

static int64_t get_spent_count(karst_world *world) {
    const int64_t *spent = karst_record_get(world, "spent", nullptr);
    return spent ? *spent : 0;
}

static bool count_spent_blocks(void *world, const karst_block_change *changes, size_t,
                               karst_error *error) {
    const int64_t spent = get_spent_count(world) + changes->added;
    return karst_record_put(world, "spent", &spent, sizeof spent, error);
}

// Asserts that the cells, the undo step and the inventory agree. Returns whether `bar` is filled.
static bool assert_consistent(karst_world *world) {
    const bool has_bar = get_spent_count(world) > 0;
    assert_int_equal(get_spent_count(world), has_bar ? box_get_volume(bar) : 0);
    FOR_BOX (cell, bar)
        assert_string_equal(get_block_name(world, cell), has_bar ? "brick" : "air");
    karst_world_set_accountant(world, (karst_accountant){count_spent_blocks, world, true});
    assert_int_equal(undo_edit(world), has_bar);
    assert_int_equal(get_spent_count(world), 0);
    assert_int_equal(redo_edit(world), has_bar);
    return has_bar;
}

static void test_each_write_of_streamed_edit_may_fail(void **state) {
    close_world(open_with_budget(*state, "start.karst", "flat", 0));
    int rejection_count = 0;
    bool has_failed = true;
    for (int success_count = 0; has_failed; success_count++) {
        copy_world_with_wal(*state, "start.karst", "test.karst");
        disk_attach(*state);
        karst_world *world = open_with_budget(*state, "test.karst", "flat", 1);
        karst_world_set_accountant(world, (karst_accountant){count_spent_blocks, world, true});
        disk_fail_after(success_count, success_count % 2);
        const bool is_accepted = karst_fill(world, bar, find_block(world, "brick"), nullptr);
        const bool is_saved = karst_world_save(world, nullptr);
        disk_simulate_power_loss(*state, "cut.karst", &(random_stream){(uint64_t)success_count});
        has_failed = disk_clear_faults();
        rejection_count += !is_accepted;
        assert_int_equal(assert_consistent(world), is_accepted);
        close_world(world);
        disk_detach();

        assert_int_equal(check_world(*state, "cut.karst", false).faults, 0);
        world = open_existing_world(*state, "cut.karst");
        const bool has_bar = assert_consistent(world);
        assert_true(is_saved ? has_bar == is_accepted : has_bar <= is_accepted);
        close_world(world);
    }
    assert_true(rejection_count > 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_streamed_edits_equal_edits_in_memory),
        temp_dir_test(test_viewer_shows_streamed_edit),
        temp_dir_test(test_memory_stays_within_budget),
        temp_dir_test(test_cancelled_edit_or_undo_changes_nothing),
        temp_dir_test(test_cancelled_or_vetoed_edit_activates_no_water),
        temp_dir_test(test_cancelled_flow_keeps_finished_ticks_and_drops_the_rest),
        temp_dir_test(test_each_write_of_streamed_edit_may_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
