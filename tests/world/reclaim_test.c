// Unused block ids are reclaimed, and no cell, clip, undo step or reader gets a wrong block. Tinted
// lamps stand in for colours, because their class of ids is the smallest.
#include "support/disk_faults.h"
#include "support/world_file.h"

#include <stdio.h>

enum { LAMP_COUNT = 500 }; // two sets of this size exceed the class

static const karst_box test_box = {{0, 5, 0}, {LAMP_COUNT - 1, 5, 9}};

typedef struct lamp_name {
    char text[32];
} lamp_name;

static lamp_name get_lamp_name(int set, int index) {
    lamp_name name;
    snprintf(name.text, sizeof name.text, "lamp_red[tint=#%02x%04x]", set, index);
    return name;
}

// Each set of lamps has its own row.
static karst_box get_row(int set) { return (karst_box){{0, 5, set}, {LAMP_COUNT - 1, 5, set}}; }

static bool place_lamps(karst_world *world, int set, karst_error *error) {
    karst_block lamps[LAMP_COUNT];
    for (int index = 0; index < LAMP_COUNT; index++)
        if (!karst_block_find(world, get_lamp_name(set, index).text, &lamps[index], error))
            return false;
    return karst_write_box(world, get_row(set), &(karst_cell_arrays){.blocks = lamps}, error);
}

static void assert_has_lamps(karst_world *world, int set) {
    FOR_BOX (cell, get_row(set))
        assert_string_equal(get_block_name(world, cell), get_lamp_name(set, cell.x).text);
}

static void place_and_clear_lamps(karst_world *world, int set) {
    assert_ok(place_lamps(world, set, &error));
    fill_box(world, get_row(set), "air");
}

static size_t reclaim_ids(karst_world *world) {
    size_t freed_count;
    assert_ok(karst_block_reclaim(world, &freed_count, &error));
    return freed_count;
}

static karst_world *reopen_world(karst_world *world, temp_dir *directory) {
    close_world(world);
    assert_int_equal(check_world(directory, "test.karst", false).faults, 0);
    return open_existing_world(directory, "test.karst");
}

static void test_undo_restores_reclaimed_blocks_or_fails_unchanged(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_context *other;
    assert_ok(karst_context_open(&other, world, "other", &error));
    karst_world_set_context(world, other);
    place_and_clear_lamps(world, 1);
    karst_context_close(other);
    assert_int_equal(reclaim_ids(world), LAMP_COUNT);
    assert_ok(place_lamps(world, 2, &error));

    world = reopen_world(world, *state);
    assert_has_lamps(world, 2);
    const uint64_t sum = get_checksum(world, test_box);
    assert_ok(karst_context_open(&other, world, "other", &error));
    karst_world_set_context(world, other);
    assert_false(karst_world_describe(world).lacks_block_ids);
    assert_fails(karst_undo(world, nullptr, &error), "a world holds at most");
    assert_true(karst_world_describe(world).lacks_block_ids);
    assert_int_equal(get_checksum(world, test_box), sum);

    karst_world_set_context(world, nullptr);
    assert_true(undo_edit(world));
    assert_true(reclaim_ids(world) > LAMP_COUNT); // also those that the failed undo added
    karst_world_set_context(world, other);
    assert_true(undo_edit(world));
    assert_has_lamps(world, 1);
    assert_true(undo_edit(world));
    assert_int_equal(reclaim_ids(world), LAMP_COUNT);
    karst_world_set_context(world, nullptr);
    assert_true(redo_edit(world));
    world = reopen_world(world, *state);
    assert_has_lamps(world, 2);
    close_world(world);
}

static void test_delta_survives_two_reclaims_of_its_numbers(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    assert_ok(place_lamps(world, 1, &error));
    karst_block_pin(world, find_block(world, get_lamp_name(1, 7).text));
    fill_box(world, get_row(1), "air");
    assert_int_equal(reclaim_ids(world), LAMP_COUNT - 1);
    place_and_clear_lamps(world, 2);
    world = reopen_world(world, *state);
    assert_int_equal(reclaim_ids(world), LAMP_COUNT + 1);
    assert_true(undo_edit(world));
    assert_has_lamps(world, 2);
    assert_true(undo_edit(world));
    reclaim_ids(world);
    assert_true(undo_edit(world));
    assert_has_lamps(world, 1);
    close_world(world);
}

static void test_cells_clips_groups_and_pins_keep_their_ids(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const int3 distant = {100000, 5, 0}, cell = {0, 5, 0};
    set_cell(world, distant, "#000001");
    world = reopen_world(world, *state);

    karst_clip *clip;
    set_cell(world, cell, "#000002");
    assert_ok(karst_copy(world, (karst_box){cell, cell}, &clip, &error));
    set_cell(world, cell, "#000003");
    karst_stroke_begin(world);
    set_cell(world, cell, "air");
    const karst_block pinned = find_block(world, "#000004"), unused = find_block(world, "#000005");
    karst_block_pin(world, pinned);
    const uint32_t generation = karst_block_get_generation(world);
    assert_int_equal(reclaim_ids(world), 1);
    assert_int_not_equal(karst_block_get_generation(world), generation);
    assert_fails(karst_set(world, cell, unused, &error), "no block");
    assert_int_equal(find_block(world, "#000006"), unused);

    assert_string_equal(karst_block_describe(world, pinned)->name, "#000004");
    assert_string_equal(get_block_name(world, distant), "#000001");
    assert_ok(karst_paste(world, &(karst_paste_desc){.clip = clip, .at = cell}, &error));
    assert_string_equal(get_block_name(world, cell), "#000002");
    assert_true(undo_edit(world));
    assert_string_equal(get_block_name(world, cell), "#000003");
    close_world(world);
    karst_clip_free(clip);
}

static void test_host_that_never_reclaims_keeps_every_id_that_it_saw(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    place_and_clear_lamps(world, 1);
    assert_fails(place_lamps(world, 2, &error), "a world holds at most");
    const int3 cell = {0, 40, 0};
    set_cell(world, cell, get_lamp_name(1, 0).text);

    world = reopen_world(world, *state);
    const karst_block read = get_contents(world, cell).block,
                      found = find_block(world, get_lamp_name(1, 1).text);
    set_cell(world, cell, "air");
    assert_ok(place_lamps(world, 2, &error));
    assert_has_lamps(world, 2);
    assert_string_equal(karst_block_describe(world, read)->name, get_lamp_name(1, 0).text);
    assert_string_equal(karst_block_describe(world, found)->name, get_lamp_name(1, 1).text);
    close_world(world);
}

static void test_reader_and_viewer_are_unaffected(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2), *reader;
    mesh_tracker tracker = tracker_open(world, (karst_point){}, 32);
    assert_ok(place_lamps(world, 1, &error));
    assert_ok(karst_world_save(world, &error));
    assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
    assert_fails(karst_block_reclaim(reader, nullptr, &error), "read");
    assert_ok(karst_world_update(world, &error)); // leaves jobs in flight
    fill_box(world, get_row(1), "air");
    assert_int_equal(reclaim_ids(world), LAMP_COUNT);
    assert_ok(place_lamps(world, 2, &error));
    assert_ok(karst_world_save(world, &error));
    assert_has_lamps(reader, 1);

    mesh_tracker fresh = tracker_open(world, (karst_point){}, 32);
    tracker_wait_until_loaded(&fresh);
    tracker_wait_until_loaded(&tracker);
    assert_int_equal(tracker_get_hash(&tracker), tracker_get_hash(&fresh));
    tracker_close(&fresh);
    tracker_close(&tracker);
    close_world(reader);
    close_world(world);
}

static bool cancel_rewriting(void *, double done) { return done < 0.8; }

static void test_cancelled_reclaim_changes_nothing(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    place_and_clear_lamps(world, 1);
    const size_t block_count = karst_block_count(world);
    karst_world_set_progress(world, (karst_progress){.report = cancel_rewriting});
    assert_fails(karst_block_reclaim(world, nullptr, &error), "cancelled");
    assert_int_equal(karst_block_count(world), block_count);
    world = reopen_world(world, *state);
    assert_int_equal(karst_block_count(world), block_count);
    assert_true(undo_edit(world));
    assert_has_lamps(world, 1);
    close_world(world);
}

// The world has cleared set 1, and may have placed set 2 afterwards.
static void assert_history_is_intact(karst_world *world) {
    if (get_contents(world, get_row(2).low).block != KARST_AIR) {
        assert_has_lamps(world, 2);
        assert_true(undo_edit(world));
        reclaim_ids(world);
    }
    assert_true(undo_edit(world));
    assert_has_lamps(world, 1);
}

static void test_each_write_of_reclaim_may_fail_or_lose_power(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    place_and_clear_lamps(world, 1);
    close_world(world);
    copy_file(*state, "test.karst", "start.karst");
    int failure_count = 0;
    bool has_failed = true;
    for (int success_count = 0; has_failed;
         success_count += get_env_int("KARST_WRITE_STRIDE", 23)) {
        copy_world_with_wal(*state, "start.karst", "test.karst");
        disk_attach(*state);
        world = open_existing_world(*state, "test.karst");
        disk_fail_after(success_count, true);
        if (karst_block_reclaim(world, nullptr, nullptr))
            assert_ok(place_lamps(world, 2, &error));
        failure_count += !karst_world_save(world, nullptr);
        disk_simulate_power_loss(*state, "cut.karst", &(random_stream){(uint64_t)success_count});
        has_failed = disk_clear_faults();
        assert_history_is_intact(world);
        close_world(world);
        disk_detach();

        assert_int_equal(check_world(*state, "cut.karst", false).faults, 0);
        world = open_existing_world(*state, "cut.karst");
        assert_history_is_intact(world);
        close_world(world);
    }
    assert_true(failure_count > 1);
}

static void test_version_1_world_keeps_its_cells_and_history(void **state) {
    const karst_box box = {{-40, -40, -40}, {40, 40, 40}};
    karst_world *worlds[2];
    for (int index = 0; index < 2; index++) {
        const char *name = index ? "reclaimed.karst" : "original.karst";
        copy_fixture(*state, KARST_ROOT "/tests/world/version_1.karst", name);
        worlds[index] = open_existing_world(*state, name);
    }
    bool is_undone = true;
    for (int step = 0; is_undone; step++) {
        find_block(worlds[1], get_lamp_name(1, step).text);
        assert_true(reclaim_ids(worlds[1]) > 0);
        assert_int_equal(get_checksum(worlds[1], box), get_checksum(worlds[0], box));
        is_undone = undo_edit(worlds[0]);
        assert_int_equal(undo_edit(worlds[1]), is_undone);
    }
    close_world(worlds[0]);
    close_world(worlds[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_undo_restores_reclaimed_blocks_or_fails_unchanged),
        temp_dir_test(test_delta_survives_two_reclaims_of_its_numbers),
        temp_dir_test(test_cells_clips_groups_and_pins_keep_their_ids),
        temp_dir_test(test_host_that_never_reclaims_keeps_every_id_that_it_saw),
        temp_dir_test(test_reader_and_viewer_are_unaffected),
        temp_dir_test(test_cancelled_reclaim_changes_nothing),
        temp_dir_test(test_each_write_of_reclaim_may_fail_or_lose_power),
        temp_dir_test(test_version_1_world_keeps_its_cells_and_history),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
