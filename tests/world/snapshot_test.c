// A world's file is self-contained: readers never block a save, and no WAL remains after its save.
#include "store/sqlite/page_checksum.h"
#include "support/world_file.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const karst_box test_box = {{-32, -32, -32}, {95, 31, 31}};

static void set_brick(karst_world *world) {
    set_cell(world, (int3){0}, "brick");
    sculpt_brush(world, (karst_brush){.at = {60, 0, 0}, .radius = 20});
}

static void assert_intact_with(temp_dir *directory, const char *name, const char *block) {
    assert_int_equal(check_world(directory, name, false).faults, 0);
    karst_world *world = open_existing_world(directory, name);
    assert_string_equal(get_block_name(world, (int3){0}), block);
    close_world(world);
}

static void create_world_with_sand(temp_dir *directory) {
    karst_world *world = open_test_world(directory, "flat", KARST_NO_WORKERS);
    set_cell(world, (int3){0}, "sand");
    close_world(world);
}

static karst_world *open_reader(temp_dir *directory) {
    karst_world *reader;
    assert_ok(try_open_world(directory, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
    return reader;
}

static size_t get_file_size(temp_dir *directory, const char *name) {
    struct stat file;
    assert_int_equal(stat(temp_dir_get_path(directory, name), &file), 0);
    return (size_t)file.st_size;
}

// ---- Readers ----

static void test_file_alone_holds_save_made_while_reading(void **state) {
    create_world_with_sand(*state);
    karst_world *reader = open_reader(*state), *writer = open_existing_world(*state, "test.karst");
    set_brick(writer);
    assert_ok(karst_world_save(writer, &error));
    copy_file(*state, "test.karst", "alone.karst");
    assert_intact_with(*state, "alone.karst", "brick");
    assert_int_equal(get_file_size(*state, "test.karst-wal"), 0);
    close_world(writer);
    assert_string_equal(get_block_name(reader, (int3){0}), "sand");
    close_world(reader);
    assert_int_equal(count_files(*state), 2);
}

// Undoing and then editing deletes steps, so the file shrinks as well as grows. Each reader reads
// nothing until the end, when it copies every page.
static void test_readers_keep_their_snapshots_through_many_saves(void **state) {
    enum { READER_COUNT = 6 };
    karst_world *readers[READER_COUNT], *writer = open_test_world(*state, "flat", KARST_NO_WORKERS);
    uint64_t checksums[READER_COUNT];
    random_stream random = {5};
    for (int index = 0; index < READER_COUNT; index++) {
        for (int edit = 0; edit < 5; edit++) {
            sculpt_brush(writer,
                         (karst_brush){.at = random_next_point(&random, 25), .radius = 12.5});
            assert_ok(karst_world_save(writer, &error));
        }
        checksums[index] = get_checksum(writer, test_box);
        readers[index] = open_reader(*state);
        while (index % 2 && undo_edit(writer)) {
        }
        if (index == READER_COUNT / 2) {
            close_world(writer);
            writer = open_existing_world(*state, "test.karst");
        }
    }
    set_brick(writer);
    close_world(writer);
    for (int index = 0; index < READER_COUNT; index++) {
        assert_int_equal(get_checksum(readers[index], test_box), checksums[index]);
        assert_ok(karst_world_backup(readers[index], temp_dir_get_path(*state, "copy.karst"),
                                     (karst_progress){}, &error));
        assert_int_equal(check_world(*state, "copy.karst", false).faults, 0);
        remove(temp_dir_get_path(*state, "copy.karst"));
        close_world(readers[index]);
    }
    assert_int_equal(count_files(*state), 1);
}

static void test_snapshot_log_holds_each_page_once(void **state) {
    create_world_with_sand(*state);
    const size_t initial_size = get_file_size(*state, "test.karst");
    karst_world *reader = open_reader(*state), *writer = open_existing_world(*state, "test.karst");
    for (int count = 0; count < 40; count++) {
        assert_ok(karst_record_put(writer, "count", &count, sizeof count, &error));
        assert_ok(karst_world_save(writer, &error));
    }
    assert_in_range(get_file_size(*state, "test.karst-snap"), PAGE_BYTES, initial_size);
    close_world(reader);
    set_brick(writer);
    assert_ok(karst_world_save(writer, &error));
    assert_int_equal(get_file_size(*state, "test.karst-snap"), 0);
    close_world(writer);
}

static void test_stopped_or_killed_reader_affects_neither_save_nor_restore(void **state) {
    create_world_with_sand(*state);
    copy_file(*state, "test.karst", "backup.karst");
    const pid_t child = fork();
    if (child == 0) {
        open_reader(*state);
        raise(SIGSTOP);
        _exit(EXIT_FAILURE);
    }
    assert_int_equal(waitpid(child, nullptr, WUNTRACED), child);
    karst_world *writer = open_existing_world(*state, "test.karst");
    set_brick(writer);
    close_world(writer);
    kill(child, SIGKILL);
    assert_int_equal(waitpid(child, nullptr, 0), child);

    copy_file(*state, "test.karst", "alone.karst");
    assert_intact_with(*state, "alone.karst", "brick");
    copy_file(*state, "backup.karst", "test.karst");
    assert_intact_with(*state, "test.karst", "sand");
    assert_int_equal(count_files(*state), 3);
}

static void test_reader_fails_if_file_is_overwritten(void **state) {
    create_world_with_sand(*state);
    karst_world *reader = open_reader(*state);
    run_sql(*state, "test.karst", "DELETE FROM entries WHERE key = 'chunk/0,0,0'");
    assert_fails(karst_get(reader, (int3){0}, &(karst_contents){}, &error), "changed it");
    close_world(reader);
}

static void rename_file(temp_dir *directory, const char *from, const char *to) {
    char from_path[TEMP_DIR_PATH_SIZE];
    snprintf(from_path, sizeof from_path, "%s", temp_dir_get_path(directory, from));
    assert_int_equal(rename(from_path, temp_dir_get_path(directory, to)), 0);
}

static void edit_world(temp_dir *directory, const char *name, const char *block) {
    karst_world *world = open_existing_world(directory, name);
    set_cell(world, (int3){0}, block);
    close_world(world);
}

static void assert_snapshot_is_lost(karst_world *reader) {
    assert_fails(karst_get(reader, (int3){0}, &(karst_contents){}, &error), "changed it");
    close_world(reader);
}

static void test_reader_fails_if_file_is_edited_under_another_name(void **state) {
    create_world_with_sand(*state);
    karst_world *reader = open_reader(*state);
    rename_file(*state, "test.karst", "moved.karst");
    edit_world(*state, "moved.karst", "brick");
    assert_snapshot_is_lost(reader);
}

static void test_reader_keeps_its_file_when_another_replaces_it(void **state) {
    create_world_with_sand(*state);
    copy_file(*state, "test.karst", "other.karst");
    edit_world(*state, "other.karst", "glass");
    karst_world *reader = open_reader(*state);
    rename_file(*state, "other.karst", "test.karst");
    edit_world(*state, "test.karst", "brick");
    assert_string_equal(get_block_name(reader, (int3){0}), "sand");
    close_world(reader);
}

// Bits 0 and 1 of `saves` are for a save before and after the file is overwritten.
static void test_reader_fails_if_backup_is_copied_over_its_file(void **state) {
    create_world_with_sand(*state);
    copy_file(*state, "test.karst", "backup.karst");
    for (int saves = 0; saves < 4; saves++) {
        edit_world(*state, "test.karst", "glass");
        edit_world(*state, "test.karst", "log");
        karst_world *reader = open_reader(*state);
        if (saves & 1)
            edit_world(*state, "test.karst", "dirt");
        sqlite3_sleep(20); // a file's time of modification has a coarse resolution
        copy_file(*state, "backup.karst", "test.karst");
        if (saves & 2)
            edit_world(*state, "test.karst", "brick");
        assert_snapshot_is_lost(reader);
    }
}

static void test_transaction_of_another_program_refuses_save_whole(void **state) {
    create_world_with_sand(*state);
    karst_world *world = open_existing_world(*state, "test.karst");
    sqlite3 *other;
    assert_int_equal(sqlite3_open(temp_dir_get_path(*state, "test.karst"), &other), SQLITE_OK);
    assert_int_equal(
        sqlite3_exec(other, "BEGIN; SELECT count(*) FROM entries", nullptr, nullptr, nullptr),
        SQLITE_OK);
    set_brick(world);
    assert_fails(karst_world_close(world, &error), "has a transaction open");
    sqlite3_close(other);
    assert_intact_with(*state, "test.karst", "sand");
}

static void test_world_renamed_while_open_keeps_its_saves(void **state) {
    karst_world *writer = open_test_world(*state, "flat", 1), *reader = open_reader(*state);
    set_brick(writer);
    assert_ok(karst_world_save(writer, &error));
    close_world(reader);
    rename_file(*state, "test.karst", "moved.karst");
    close_world(writer);
    assert_intact_with(*state, "moved.karst", "brick");
    assert_int_equal(count_files(*state), 1);
}

// ---- The WAL of a crash ----

static void test_interrupted_checkpoint_is_completed(void **state) {
    for (int write_count = 0; write_count < 5; write_count++) {
        create_world_with_sand(*state);
        crash_during_checkpoint(*state, set_brick, write_count, "crashed.karst");
        assert_intact_with(*state, "crashed.karst", write_count > 0 ? "brick" : "sand");
        assert_int_equal(count_files(*state), 2);
        remove(temp_dir_get_path(*state, "test.karst"));
    }
}

// The backup is exactly the state that the WAL was written for, so applying it would verify.
static void test_wal_is_never_applied_to_restored_backup(void **state) {
    create_world_with_sand(*state);
    const blob backup = temp_dir_read(*state, "test.karst");
    crash_during_checkpoint(*state, set_brick, 3, "crashed.karst");
    temp_dir_write(*state, "crashed.karst", backup.bytes, backup.size);
    assert_intact_with(*state, "crashed.karst", "sand");
    assert_true(file_equals(*state, "crashed.karst", backup));
    assert_int_equal(count_files(*state), 2);
    free(backup.bytes);
}

static void test_wal_is_never_applied_to_new_world(void **state) {
    create_world_with_sand(*state);
    crash_during_checkpoint(*state, set_brick, 3, "next.karst");
    remove(temp_dir_get_path(*state, "next.karst"));
    karst_world *world;
    assert_ok(try_open_world(*state, "next.karst", KARST_OPEN_NEW, &world, &error));
    assert_string_equal(get_block_name(world, (int3){0}), "air");
    close_world(world);
}

static void corrupt_file(temp_dir *directory, const char *name, size_t offset) {
    const blob file = temp_dir_read(directory, name);
    file.bytes[offset] ^= 1;
    temp_dir_write(directory, name, file.bytes, file.size);
    free(file.bytes);
}

static void test_corrupt_wal_loses_no_acknowledged_save(void **state) {
    create_world_with_sand(*state);
    crash_during_checkpoint(*state, set_brick, 1, "crashed.karst");
    corrupt_file(*state, "crashed.karst-wal", 2 * PAGE_BYTES);
    assert_intact_with(*state, "crashed.karst", "sand");
}

static void test_torn_file_without_its_wal_is_reported(void **state) {
    create_world_with_sand(*state);
    crash_during_checkpoint(*state, set_brick, 5, "crashed.karst");
    corrupt_file(*state, "crashed.karst-wal", 2 * PAGE_BYTES);
    karst_world *world;
    assert_fails(try_open_world(*state, "crashed.karst", KARST_OPEN_EXISTING, &world, &error),
                 "-wal file is missing or damaged");
    assert_true(check_world(*state, "crashed.karst", true).losses > 0);
    assert_true(get_file_size(*state, "crashed.karst.wal.damaged") > 0);
    assert_int_equal(check_world(*state, "crashed.karst", false).faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_file_alone_holds_save_made_while_reading),
        temp_dir_test(test_readers_keep_their_snapshots_through_many_saves),
        temp_dir_test(test_snapshot_log_holds_each_page_once),
        temp_dir_test(test_stopped_or_killed_reader_affects_neither_save_nor_restore),
        temp_dir_test(test_reader_fails_if_file_is_overwritten),
        temp_dir_test(test_reader_fails_if_file_is_edited_under_another_name),
        temp_dir_test(test_reader_keeps_its_file_when_another_replaces_it),
        temp_dir_test(test_reader_fails_if_backup_is_copied_over_its_file),
        temp_dir_test(test_transaction_of_another_program_refuses_save_whole),
        temp_dir_test(test_world_renamed_while_open_keeps_its_saves),
        temp_dir_test(test_interrupted_checkpoint_is_completed),
        temp_dir_test(test_wal_is_never_applied_to_restored_backup),
        temp_dir_test(test_wal_is_never_applied_to_new_world),
        temp_dir_test(test_corrupt_wal_loses_no_acknowledged_save),
        temp_dir_test(test_torn_file_without_its_wal_is_reported),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
