// Corruption of a world's file is detected, never loads as different cells, and leaves the
// remaining data recoverable.
#include "store/sqlite/page_checksum.h"
#include "support/world_file.h"

#include <stdio.h>
#include <stdlib.h>

enum { SITE_COUNT = 12, SITE_SPACING = 64 };

// Each site is one chunk, with enough ground to fill several database pages.
static karst_box get_site_box(int index) {
    return get_chunk_bounds((int3){index * SITE_SPACING / 32, 1, 0});
}

static uint64_t expected_checksums[SITE_COUNT];
static blob intact_file;

static int setup_group(void **unused) {
    (void)unused;
    void *directory;
    if (temp_dir_create(&directory) != 0)
        return -1;
    karst_world *world = open_test_world(directory, "flat", KARST_NO_WORKERS);
    for (int index = 0; index < SITE_COUNT; index++) {
        char colour[8];
        snprintf(colour, sizeof colour, "#0000%02x", index);
        set_cell(world, get_site_box(index).low, colour);
        sculpt_brush(world, (karst_brush){.at = {get_site_box(index).low.x + 16.3, 48, 16},
                                          .radius = index + 0.5});
        assert_ok(karst_world_save(world, &error));
    }
    assert_ok(karst_record_put(world, "player", "mine", 4, &error));
    for (int index = 0; index < SITE_COUNT; index++)
        expected_checksums[index] = get_checksum(world, get_site_box(index));
    close_world(world);
    intact_file = temp_dir_read(directory, "test.karst");
    return temp_dir_remove(&directory);
}

static int teardown_group(void **state) {
    (void)state;
    free(intact_file.bytes);
    return 0;
}

static void restore_intact_file(temp_dir *directory) {
    remove(temp_dir_get_path(directory, "test.karst.damaged"));
    temp_dir_write(directory, "test.karst", intact_file.bytes, intact_file.size);
}

// Returns the number of sites with their original checksum. Any other site must be unreadable, or
// if `repaired`, reset to generated terrain.
static int count_intact_sites(karst_world *world, bool repaired) {
    int intact = 0;
    for (int index = 0; index < SITE_COUNT; index++) {
        uint64_t sum;
        karst_error error;
        if (!karst_checksum(world, get_site_box(index), &sum, &error))
            assert_true(!repaired && error.status == KARST_ERROR_DATA);
        else if (sum == expected_checksums[index])
            intact++;
        else
            assert_true(repaired &&
                        get_contents(world, get_site_box(index).low).block == KARST_AIR);
    }
    return intact;
}

typedef struct repair_result {
    int sites_before_repair; // -1 if the world did not open
    int sites_after_repair;
    size_t losses;
} repair_result;

static repair_result open_and_repair(temp_dir *directory) {
    repair_result result = {.sites_before_repair = -1};
    blob corrupt_file = temp_dir_read(directory, "test.karst");
    karst_world *world;
    karst_error open_error;
    if (try_open_world(directory, "test.karst", KARST_OPEN_EXISTING, &world, &open_error)) {
        result.sites_before_repair = count_intact_sites(world, false);
        close_world(world);
    } else {
        assert_non_null(strstr(open_error.message, "the world is damaged"));
    }
    karst_check_report report = check_world(directory, "test.karst", true);
    assert_true(report.faults > 0);
    result.losses = report.losses;
    assert_true(file_equals(directory, "test.karst.damaged", corrupt_file));
    assert_int_equal(count_files(directory), 2);
    free(corrupt_file.bytes);

    world = open_existing_world(directory, "test.karst");
    result.sites_after_repair = count_intact_sites(world, true);
    int steps = 0;
    while (undo_edit(world))
        steps++;
    if (!result.losses) {
        assert_int_equal(result.sites_after_repair, SITE_COUNT);
        assert_int_equal(steps, 2 * SITE_COUNT);
        assert_string_equal(karst_record_get(world, "player", nullptr), "mine");
    }
    close_world(world);
    return result;
}

static repair_result flip_bit_and_repair(temp_dir *directory, size_t byte, int bit) {
    intact_file.bytes[byte] ^= (uint8_t)(1U << bit);
    restore_intact_file(directory);
    intact_file.bytes[byte] ^= (uint8_t)(1U << bit);
    return open_and_repair(directory);
}

static repair_result overwrite_and_repair(temp_dir *directory, size_t start, size_t length,
                                          int value) {
    restore_intact_file(directory);
    blob file = temp_dir_read(directory, "test.karst");
    memset(file.bytes + start, value, length);
    temp_dir_write(directory, "test.karst", file.bytes, file.size);
    free(file.bytes);
    return open_and_repair(directory);
}

static repair_result run_sql_and_repair(temp_dir *directory, const char *sql) {
    restore_intact_file(directory);
    run_sql(directory, "test.karst", sql);
    return open_and_repair(directory);
}

static void test_repair_leaves_intact_world_unchanged(void **state) {
    restore_intact_file(*state);
    assert_int_equal(check_world(*state, "test.karst", true).faults, 0);
    assert_true(file_equals(*state, "test.karst", intact_file));
    assert_int_equal(count_files(*state), 1);
}

static void test_single_bit_flip_loses_no_data(void **state) {
    // The header's page size, version and application id, then the schema.
    static const size_t critical_offsets[] = {16, 63, 70, PAGE_USABLE_BYTES - 40};
    for (size_t index = 0; index < COUNT_OF(critical_offsets); index++)
        assert_int_equal(flip_bit_and_repair(*state, critical_offsets[index], 1).losses, 0);
    random_stream random = {1};
    for (int trial = 0; trial < get_env_int("KARST_FLIPS", 4); trial++) {
        size_t byte = (size_t)random_next_int(&random, 100, (int)intact_file.size - 1);
        repair_result result = flip_bit_and_repair(*state, byte, random_next_int(&random, 0, 7));
        assert_true(result.sites_before_repair == SITE_COUNT && result.losses == 0);
    }
}

static void test_repair_recovers_from_any_overwritten_page(void **state) {
    // The first pages are the schema, the pointer map, and the root of each table and index.
    int pages = min_int(get_env_int("KARST_ZEROED_PAGES", 6), (int)(intact_file.size / PAGE_BYTES));
    for (int page = 0; page < pages; page++) {
        repair_result result = overwrite_and_repair(*state, (size_t)page * PAGE_BYTES, PAGE_BYTES,
                                                    page % 2 ? 0xFF : 0);
        assert_true(page < 6 ? result.losses == 0 : result.sites_after_repair >= SITE_COUNT / 2);
    }
}

static void test_random_corruption_never_loads_as_cells(void **state) {
    random_stream random = {2};
    for (int trial = 0; trial < get_env_int("KARST_OVERWRITES", 3); trial++) {
        restore_intact_file(*state);
        blob file = temp_dir_read(*state, "test.karst");
        // Half of the trials corrupt the start of a page, which holds its B-tree header.
        int length = random_next_int(&random, 5, 1 << random_next_int(&random, 3, 9));
        int start = random_next_int(&random, PAGE_BYTES, (int)file.size - length);
        start -= trial % 2 ? 0 : start % PAGE_BYTES / 32 * 32;
        for (int index = start; index < start + length; index++)
            file.bytes[index] ^= (uint8_t)random_next_int(&random, 1, 255);
        temp_dir_write(*state, "test.karst", file.bytes, file.size);
        free(file.bytes);
        open_and_repair(*state);
    }
}

static void test_repair_recovers_prefix_of_truncated_file(void **state) {
    temp_dir_write(*state, "test.karst", intact_file.bytes,
                   intact_file.size - 5 * PAGE_BYTES - 100);
    repair_result result = open_and_repair(*state);
    assert_true(result.losses > 0 && result.sites_after_repair >= SITE_COUNT / 2);
}

static void test_missing_chunk_affects_no_other_chunk(void **state) {
    static const char *const changes[] = {
        "DELETE FROM entries WHERE key = 'chunk/4,1,0'",
        "UPDATE entries SET key = 'chunk/50,1,0' WHERE key = 'chunk/4,1,0'",
    };
    for (size_t index = 0; index < COUNT_OF(changes); index++) {
        repair_result result = run_sql_and_repair(*state, changes[index]);
        assert_true(result.sites_before_repair == SITE_COUNT - 1 &&
                    result.sites_after_repair == SITE_COUNT - 1);
        assert_int_equal(result.losses, 1);
    }
}

static void test_world_metadata_is_replicated(void **state) {
    repair_result result =
        run_sql_and_repair(*state, "DELETE FROM entries WHERE key IN (SELECT key FROM spares)");
    assert_true(result.sites_before_repair == SITE_COUNT && result.losses == 0);
    result = run_sql_and_repair(*state, "DROP TABLE spares");
    assert_int_equal(result.losses, 0);
}

static void test_chunks_survive_loss_of_both_metadata_replicas(void **state) {
    restore_intact_file(*state);
    run_sql(*state, "test.karst",
            "DELETE FROM entries WHERE key IN ('recipe', 'pack', 'block/2', 'undo/0/5/4,1,0');"
            "DELETE FROM spares WHERE key IN ('recipe', 'pack', 'block/2')");
    assert_int_equal(check_world(*state, "test.karst", true).losses, 4);
    karst_world *world = open_existing_world(*state, "test.karst");
    assert_string_equal(get_block_name(world, get_site_box(0).low), "#000000");
    assert_non_null(strstr(get_block_name(world, get_site_box(1).low), "stone[tint="));
    assert_int_equal(get_checksum(world, get_site_box(2)), expected_checksums[2]);
    int steps = 0;
    while (undo_edit(world))
        steps++;
    assert_int_equal(steps, 2 * SITE_COUNT - 6);
    close_world(world);
}

typedef struct line_counter {
    const char *substring;
    int count;
} line_counter;

static void count_line(void *context, const char *line) {
    line_counter *counter = context;
    counter->count += strstr(line, counter->substring) != nullptr;
}

static int count_faults_with(temp_dir *directory, const char *name, const char *substring) {
    line_counter counter = {substring};
    karst_check_desc desc = {temp_dir_get_path(directory, name), false, count_line, &counter};
    assert_ok(karst_check(&desc, &(karst_check_report){0}, &error));
    return counter.count;
}

// The row passes its own checksum, so only the checksum over all rows detects it.
static void test_stale_row_is_found(void **state) {
    restore_intact_file(*state);
    copy_file(*state, "test.karst", "old.karst");
    karst_world *world = open_existing_world(*state, "test.karst");
    set_cell(world, get_site_box(3).high, "brick");
    close_world(world);
    char sql[4 * TEMP_DIR_PATH_SIZE];
    snprintf(sql, sizeof sql,
             "ATTACH '%s' AS old; UPDATE entries SET data = (SELECT data FROM old.entries"
             " WHERE key = 'chunk/6,1,0') WHERE key = 'chunk/6,1,0'",
             temp_dir_get_path(*state, "old.karst"));
    run_sql(*state, "test.karst", sql);
    assert_int_equal(count_faults_with(*state, "test.karst", "not the latest"), 1);
    assert_int_equal(check_world(*state, "test.karst", true).losses, 1);
}

static void test_stray_row_is_found_and_dropped(void **state) {
    restore_intact_file(*state);
    run_sql(*state, "test.karst", "INSERT INTO spares VALUES ('stray', 'row')");
    assert_int_equal(count_faults_with(*state, "test.karst", "'stray'"), 1);
    assert_int_equal(check_world(*state, "test.karst", true).losses, 0);
}

static void test_step_with_missing_delta_is_not_undone_in_part(void **state) {
    restore_intact_file(*state);
    karst_world *world = open_existing_world(*state, "test.karst");
    fill_box(world, (karst_box){{0, 5, 5}, {70, 5, 5}}, "brick");
    close_world(world);
    run_sql(*state, "test.karst", "DELETE FROM entries WHERE key = 'undo/0/24/1,0,0'");
    world = open_existing_world(*state, "test.karst");
    assert_fails(karst_undo(world, nullptr, &error), "undo step");
    assert_string_equal(get_block_name(world, (int3){0, 5, 5}), "brick");
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", true).losses, 1);
    world = open_existing_world(*state, "test.karst");
    assert_false(undo_edit(world));
    close_world(world);
}

static void test_unreadable_record_is_reported_and_never_overwritten(void **state) {
    restore_intact_file(*state);
    run_sql(*state, "test.karst",
            "UPDATE entries SET data = 'not a value' WHERE key = 'state/host/player';"
            "UPDATE spares SET data = 'not a value' WHERE key = 'state/host/player'");
    karst_world *world = open_existing_world(*state, "test.karst");
    assert_fails(karst_record_load(world, "player", &(const void *){0}, nullptr, &error), "player");
    assert_null(karst_record_get(world, "player", nullptr));
    assert_fails(karst_world_update(world, &error), "damaged");
    assert_fails(karst_record_put(world, "player", "new", 3, &error), "damaged");
    assert_ok(karst_record_put(world, "other", "new", 3, &error));
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", true).losses, 1);
}

static void set_brick(karst_world *world) { set_cell(world, get_site_box(0).high, "brick"); }

static void test_repair_keeps_edits_in_crashed_wal(void **state) {
    restore_intact_file(*state);
    crash_during_checkpoint(*state, set_brick, 3, "cut.karst");
    blob file = temp_dir_read(*state, "cut.karst");
    memset(file.bytes, 0, PAGE_BYTES);
    temp_dir_write(*state, "cut.karst", file.bytes, file.size);
    free(file.bytes);

    karst_check_report report = check_world(*state, "cut.karst", true);
    assert_true(report.faults > 0 && report.losses == 0);
    karst_world *world = open_existing_world(*state, "cut.karst");
    assert_string_equal(get_block_name(world, get_site_box(0).high), "brick");
    close_world(world);
}

// When the record "first" shrinks, SQLite moves the last pages of "second" into the gap, and
// changes only the one word that points to them. The page checksum's one-word correction could
// revert exactly that.
static void create_two_long_records(temp_dir *directory) {
    static uint8_t noise[30000];
    random_stream random = {3};
    for (size_t index = 0; index < sizeof noise; index++)
        noise[index] = (uint8_t)random_next_int(&random, 0, 255);
    restore_intact_file(directory);
    karst_world *world = open_existing_world(directory, "test.karst");
    assert_ok(karst_record_put(world, "first", noise, sizeof noise / 4, &error));
    assert_ok(karst_world_save(world, &error));
    assert_ok(karst_record_put(world, "second", noise, sizeof noise, &error));
    close_world(world);
}

static void test_external_row_deletion_corrupts_no_other_row(void **state) {
    create_two_long_records(*state);
    // After the rename, "second" has only its replica, which is last in the file.
    run_sql(*state, "test.karst",
            "UPDATE entries SET key = 'state/host/Second' WHERE key = 'state/host/second';"
            "DELETE FROM entries WHERE key = 'state/host/first'");
    assert_int_equal(check_world(*state, "test.karst", true).losses, 0);
}

static void shrink_first_record(karst_world *world) {
    assert_ok(karst_record_put(world, "first", "", 0, &error));
}

static void count_corrupt_rows(void *context, const char *line) {
    *(int *)context += strstr(line, "damaged or missing") != nullptr;
}

static void test_external_checkpoint_corrupts_no_row(void **state) {
    create_two_long_records(*state);
    crash_during_checkpoint(*state, shrink_first_record, 1, "cut.karst");
    run_sql(*state, "cut.karst", "SELECT count(*) FROM entries");
    int rows = 0;
    karst_check_report report;
    karst_check_desc desc = {temp_dir_get_path(*state, "cut.karst"), true, count_corrupt_rows,
                             &rows};
    assert_ok(karst_check(&desc, &report, &error));
    assert_true(rows == 0 && report.losses == 0);
}

static void test_repair_rejects_locked_world_and_backup_rejects_corrupt_world(void **state) {
    restore_intact_file(*state);
    run_sql(*state, "test.karst", "DELETE FROM entries WHERE key = 'chunk/4,1,0'");
    karst_world *world = open_existing_world(*state, "test.karst");
    karst_check_desc desc = {.path = temp_dir_get_path(*state, "test.karst"), .repair = true};
    assert_fails(karst_check(&desc, &(karst_check_report){0}, &error), "already editing");
    assert_fails(karst_world_backup(world, temp_dir_get_path(*state, "copy.karst"),
                                    (karst_progress){0}, &error),
                 "damaged");
    close_world(world);
    assert_int_equal(count_files(*state), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_repair_leaves_intact_world_unchanged),
        temp_dir_test(test_single_bit_flip_loses_no_data),
        temp_dir_test(test_repair_recovers_from_any_overwritten_page),
        temp_dir_test(test_random_corruption_never_loads_as_cells),
        temp_dir_test(test_repair_recovers_prefix_of_truncated_file),
        temp_dir_test(test_missing_chunk_affects_no_other_chunk),
        temp_dir_test(test_world_metadata_is_replicated),
        temp_dir_test(test_chunks_survive_loss_of_both_metadata_replicas),
        temp_dir_test(test_stale_row_is_found),
        temp_dir_test(test_stray_row_is_found_and_dropped),
        temp_dir_test(test_step_with_missing_delta_is_not_undone_in_part),
        temp_dir_test(test_unreadable_record_is_reported_and_never_overwritten),
        temp_dir_test(test_repair_keeps_edits_in_crashed_wal),
        temp_dir_test(test_external_row_deletion_corrupts_no_other_row),
        temp_dir_test(test_external_checkpoint_corrupts_no_row),
        temp_dir_test(test_repair_rejects_locked_world_and_backup_rejects_corrupt_world),
    };
    return cmocka_run_group_tests(tests, setup_group, teardown_group);
}
