// A version 1 world becomes version 2 with its first change, atomically.
#include "store/sqlite/page_checksum.h"
#include "support/disk_faults.h"
#include "support/world_file.h"

#include <stdio.h>
#include <stdlib.h>

#define VERSION_1_WORLD KARST_ROOT "/tests/world/version_1.karst"
#define WORLD_WITH_WAL KARST_ROOT "/tests/release/0.1/worlds/wal.karst"

static const karst_box test_box = {{-16, 120, -16}, {15, 143, 15}};
static const int3 edited_cell = {500, 900, 500};

enum { STEP_COUNT = 9 }; // in the fixture, with its unfinished stroke

typedef struct history_checksums {
    uint64_t sums[STEP_COUNT + 1];
} history_checksums;

static int get_version(karst_world *world) { return karst_world_describe(world).format_version; }

static history_checksums undo_all_steps(karst_world *world) {
    history_checksums history;
    for (int step = 0; step <= STEP_COUNT; step++) {
        history.sums[step] = get_checksum(world, test_box);
        assert_int_equal(undo_edit(world), step < STEP_COUNT);
    }
    return history;
}

static history_checksums read_expected_history(temp_dir *directory) {
    copy_fixture(directory, VERSION_1_WORLD, "expected.karst");
    karst_world *world = open_existing_world(directory, "expected.karst");
    const history_checksums history = undo_all_steps(world);
    close_world(world);
    return history;
}

// The world is either version 1 without the edit, or version 2 with it. Returns which.
static int assert_old_or_migrated(temp_dir *directory, const char *name,
                                  const history_checksums *expected) {
    assert_int_equal(check_world(directory, name, false).faults, 0);
    karst_world *world = open_existing_world(directory, name);
    const int version = get_version(world);
    assert_string_equal(get_block_name(world, edited_cell), version == 2 ? "brick" : "air");
    assert_true(version == 1 || undo_edit(world));
    const history_checksums history = undo_all_steps(world);
    assert_memory_equal(&history, expected, sizeof history);
    close_world(world);
    return version;
}

static void test_opening_for_writing_changes_nothing(void **state) {
    copy_fixture(*state, VERSION_1_WORLD, "test.karst");
    const blob original = temp_dir_read(*state, "test.karst");
    karst_world *world = open_existing_world(*state, "test.karst");
    assert_string_equal(karst_record_get(world, "note", nullptr), "kept");
    assert_ok(karst_world_save(world, &error));
    assert_int_equal(get_version(world), 1);
    close_world(world);
    assert_true(file_equals(*state, "test.karst", original));
    free(original.bytes);
}

static void test_first_edit_migrates_while_reader_keeps_version_1(void **state) {
    const history_checksums expected = read_expected_history(*state);
    for (size_t budget = 0; budget <= 1; budget++) { // the second streams the edit
        copy_fixture(*state, VERSION_1_WORLD, "test.karst");
        karst_world *reader, *world;
        assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
        karst_world_desc desc = {temp_dir_get_path(*state, "test.karst"), .memory_budget = budget};
        assert_ok(karst_world_open(&world, &desc, &error));
        set_cell(world, edited_cell, "brick");
        close_world(world);
        assert_int_equal(get_checksum(reader, test_box), expected.sums[0]);
        assert_string_equal(get_block_name(reader, edited_cell), "air");
        close_world(reader);
        assert_int_equal(assert_old_or_migrated(*state, "test.karst", &expected), 2);
    }
}

// Returns whether the disk failed.
static bool migrate_on_failing_disk(temp_dir *directory, int success_count, size_t capacity,
                                    const history_checksums *expected) {
    remove(temp_dir_get_path(directory, "test.karst-wal"));
    copy_fixture(directory, VERSION_1_WORLD, "test.karst");
    disk_attach(directory);
    karst_world *world = open_existing_world(directory, "test.karst");
    if (capacity)
        disk_limit_capacity(capacity);
    else
        disk_fail_after(success_count, true);
    set_cell(world, edited_cell, "brick");
    const bool is_saved = karst_world_save(world, nullptr);
    if (capacity)
        copy_file(directory, "test.karst", "killed.karst");
    else
        copy_world_with_wal(directory, "test.karst", "killed.karst");
    const bool has_failed = disk_clear_faults();
    close_world(world);
    disk_detach();
    assert_true(assert_old_or_migrated(directory, "killed.karst", expected) == 2 || !is_saved);
    assert_int_equal(assert_old_or_migrated(directory, "test.karst", expected), 2);
    return has_failed;
}

static void test_kill_at_any_write_leaves_one_version(void **state) {
    const history_checksums expected = read_expected_history(*state);
    int success_count = 0;
    while (migrate_on_failing_disk(*state, success_count, 0, &expected))
        success_count += get_env_int("KARST_MIGRATION_STRIDE", 11);
    assert_true(success_count > 20);
}

static void test_full_disk_leaves_one_version(void **state) {
    const history_checksums expected = read_expected_history(*state);
    copy_fixture(*state, VERSION_1_WORLD, "test.karst");
    const blob original = temp_dir_read(*state, "test.karst");
    free(original.bytes);
    size_t free_bytes = 0;
    while (migrate_on_failing_disk(*state, 0, original.size + free_bytes, &expected))
        free_bytes += (size_t)get_env_int("KARST_MIGRATION_STRIDE", 11) * PAGE_BYTES;
    assert_true(free_bytes > 0);
}

static void set_edited_cell(karst_world *world) { set_cell(world, edited_cell, "brick"); }

static void test_migration_wal_is_never_applied_to_restored_backup(void **state) {
    const history_checksums expected = read_expected_history(*state);
    copy_fixture(*state, VERSION_1_WORLD, "test.karst");
    crash_during_checkpoint(*state, set_edited_cell, 3, "crashed.karst");
    copy_fixture(*state, VERSION_1_WORLD, "crashed.karst");
    assert_int_equal(assert_old_or_migrated(*state, "crashed.karst", &expected), 1);
}

// Release 0.1 kept acknowledged saves in its WAL.
static void test_corrupt_version_1_wal_is_reported(void **state) {
    copy_fixture(*state, WORLD_WITH_WAL, "test.karst");
    copy_fixture(*state, WORLD_WITH_WAL "-wal", "test.karst-wal");
    const blob wal = temp_dir_read(*state, "test.karst-wal");
    wal.bytes[PAGE_BYTES] ^= 1;
    temp_dir_write(*state, "test.karst-wal", wal.bytes, wal.size);
    karst_world *world;
    assert_fails(try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &world, &error),
                 "-wal file is damaged");
    assert_true(file_equals(*state, "test.karst-wal", wal));
    free(wal.bytes);
    assert_int_equal(check_world(*state, "test.karst", true).losses, 1);
    close_world(open_existing_world(*state, "test.karst"));
}

static void test_version_1_wal_is_read_on_full_disk(void **state) {
    static const karst_box edited = {{-16, -8, -16}, {15, 15, 15}};
    copy_fixture(*state, WORLD_WITH_WAL, "test.karst");
    karst_world *world = open_existing_world(*state, "test.karst");
    const uint64_t without_wal = get_checksum(world, edited);
    close_world(world);

    copy_fixture(*state, WORLD_WITH_WAL "-wal", "test.karst-wal");
    disk_attach(*state);
    disk_limit_capacity(1);
    assert_int_equal(check_world(*state, "test.karst", false).faults, 0);
    world = open_existing_world(*state, "test.karst");
    const uint64_t with_wal = get_checksum(world, edited);
    assert_int_not_equal(with_wal, without_wal);
    set_edited_cell(world);
    assert_fails(karst_world_save(world, &error), "full");
    disk_clear_faults();
    close_world(world);
    disk_detach();

    world = open_existing_world(*state, "test.karst");
    assert_int_equal(get_checksum(world, edited), with_wal);
    assert_string_equal(get_block_name(world, edited_cell), "brick");
    close_world(world);
}

static bool cancel_call(void *, double) { return false; }

static void test_undo_cancels_its_migration(void **state) {
    const history_checksums expected = read_expected_history(*state);
    copy_fixture(*state, VERSION_1_WORLD, "test.karst");
    karst_world *world = open_existing_world(*state, "test.karst");
    karst_world_set_progress(world, (karst_progress){cancel_call});
    assert_fails(karst_undo(world, nullptr, &error), "cancelled");
    close_world(world);
    assert_int_equal(assert_old_or_migrated(*state, "test.karst", &expected), 1);
}

static void test_version_1_wal_of_another_world_is_rejected(void **state) {
    copy_fixture(*state, VERSION_1_WORLD, "test.karst");
    const blob original = temp_dir_read(*state, "test.karst");
    copy_fixture(*state, WORLD_WITH_WAL "-wal", "test.karst-wal");
    karst_world *world;
    assert_fails(try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &world, &error),
                 "belongs to another copy");
    assert_true(file_equals(*state, "test.karst", original));
    free(original.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_opening_for_writing_changes_nothing),
        temp_dir_test(test_first_edit_migrates_while_reader_keeps_version_1),
        temp_dir_test(test_kill_at_any_write_leaves_one_version),
        temp_dir_test(test_full_disk_leaves_one_version),
        temp_dir_test(test_migration_wal_is_never_applied_to_restored_backup),
        temp_dir_test(test_corrupt_version_1_wal_is_reported),
        temp_dir_test(test_version_1_wal_is_read_on_full_disk),
        temp_dir_test(test_undo_cancels_its_migration),
        temp_dir_test(test_version_1_wal_of_another_world_is_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
