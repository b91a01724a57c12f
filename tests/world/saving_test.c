// Tests the world's file: persistence, locking, invalid files and disk failures.
#define _GNU_SOURCE // F_OFD_GETLK
#include "support/world_file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const karst_box test_box = {{-40, -20, -40}, {40, 40, 40}};

static void test_world_state_persists_in_one_file(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 1);
    find_block(world, "#000001"); // so that ids differ after reopening
    set_cell(world, (int3){0, 30, 0}, "#123456");
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_REMOVE, .radius = 12});
    assert_ok(karst_record_put(world, "it's", "mine", 4, &error));
    assert_ok(karst_world_set_time(world, -1.5, &error));
    uint64_t sum = get_checksum(world, test_box);
    close_world(world);
    assert_int_equal(count_files(*state), 1);

    world = open_test_world(*state, "void", 1);
    assert_string_equal(karst_world_describe(world).terrain, "mixed");
    assert_string_equal(get_block_name(world, (int3){0, 30, 0}), "#123456");
    assert_int_equal(get_checksum(world, test_box), sum);
    assert_string_equal(karst_record_get(world, "it's", nullptr), "mine");
    assert_null(karst_record_get(world, "other", nullptr));
    assert_true(karst_world_time(world) == 22.5);
    close_world(world);
}

static void test_open_rejects_foreign_files_without_changing_them(void **state) {
    karst_world *world;
    temp_dir_write_text(*state, "notes.karst",
                        "These are somebody's notes, and long enough to have a header.");
    assert_fails(try_open_world(*state, "notes.karst", KARST_OPEN_OR_CREATE, &world, &error),
                 "not a Karst world");
    assert_fails(try_open_world(*state, "notes.karst", KARST_OPEN_NEW, &world, &error),
                 "already exists");
    run_sql(*state, "other.db", "CREATE TABLE chunks (x)");
    assert_fails(try_open_world(*state, "other.db", KARST_OPEN_EXISTING, &world, &error),
                 "not a Karst world");
    assert_fails(try_open_world(*state, "missing.karst", KARST_OPEN_EXISTING, &world, &error),
                 "No such file");
    assert_fails(try_open_world(*state, "no/directory.karst", KARST_OPEN_NEW, &world, &error),
                 "No such file");
    close_world(open_test_world(*state, "flat", 1));
    run_sql(*state, "test.karst", "PRAGMA user_version = 3");
    blob newer = temp_dir_read(*state, "test.karst");
    assert_fails(try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &world, &error),
                 "newer Karst");
    karst_check_desc repair = {.path = temp_dir_get_path(*state, "test.karst"), .repair = true};
    assert_fails(karst_check(&repair, &(karst_check_report){0}, &error), "newer Karst");
    assert_true(file_equals(*state, "test.karst", newer));
    free(newer.bytes);
    assert_int_equal(count_files(*state), 3);
}

static void test_second_writer_is_rejected_and_reader_keeps_snapshot(void **state) {
    karst_world *writer = open_test_world(*state, "flat", 1), *reader;
    assert_fails(try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &reader, &error),
                 "already editing");
    set_cell(writer, (int3){0, 0, 0}, "brick");
    assert_ok(karst_world_save(writer, &error));
    assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
    set_cell(writer, (int3){0, 0, 0}, "sand");
    close_world(writer);
    assert_string_equal(get_block_name(reader, (int3){0, 0, 0}), "brick");
    assert_fails(karst_set(reader, (int3){0}, KARST_AIR, &error), "read-only");
    close_world(reader);
    assert_int_equal(count_files(*state), 1);
}

// Closing any descriptor of a file releases all of the process's POSIX locks on it.
static void test_importing_own_file_keeps_lock(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_import_desc desc = {.path = temp_dir_get_path(*state, "test.karst")};
    karst_error import_error;
    assert_false(karst_import(world, &desc, &(karst_clip *){0}, &import_error));
    int file = open(desc.path, O_RDONLY);
    struct flock lock = {.l_type = F_WRLCK};
    assert_int_equal(fcntl(file, F_OFD_GETLK, &lock), 0);
    assert_int_not_equal(lock.l_type, F_UNLCK);
    assert_non_null(strstr(import_error.message, "the world itself"));
    close_world(world);
    close(file);
}

static void test_reader_does_not_block_later_writer(void **state) {
    karst_world *writer = open_test_world(*state, "flat", 1), *reader;
    set_cell(writer, (int3){0, 0, 0}, "brick");
    close_world(writer);
    assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &reader, &error));
    writer = open_existing_world(*state, "test.karst");
    set_cell(writer, (int3){0, 0, 0}, "sand");
    assert_ok(karst_world_backup(writer, temp_dir_get_path(*state, "late.karst"),
                                 (karst_progress){0}, &error));
    close_world(writer);
    assert_ok(karst_world_backup(reader, temp_dir_get_path(*state, "early.karst"),
                                 (karst_progress){0}, &error));
    assert_string_equal(get_block_name(reader, (int3){0, 0, 0}), "brick");
    close_world(reader);
    assert_int_equal(count_files(*state), 3);

    static const char *const expected[][2] = {
        {"early.karst", "brick"}, {"late.karst", "sand"}, {"test.karst", "sand"}};
    for (size_t index = 0; index < COUNT_OF(expected); index++) {
        assert_int_equal(check_world(*state, expected[index][0], false).faults, 0);
        reader = open_existing_world(*state, expected[index][0]);
        assert_string_equal(get_block_name(reader, (int3){0, 0, 0}), expected[index][1]);
        close_world(reader);
    }
}

static void test_in_memory_world_backs_up_to_file(void **state) {
    karst_world *world;
    assert_ok(try_open_world(*state, "unused", KARST_OPEN_IN_MEMORY, &world, &error));
    set_cell(world, (int3){0}, "brick");
    const char *path = temp_dir_get_path(*state, "test.karst");
    assert_ok(karst_world_backup(world, path, (karst_progress){0}, &error));
    assert_fails(karst_world_backup(world, path, (karst_progress){0}, &error), "already exists");
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", false).faults, 0);
    world = open_existing_world(*state, "test.karst");
    assert_string_equal(get_block_name(world, (int3){0}), "brick");
    close_world(world);
}

static void test_corrupt_chunk_is_reported_and_others_load(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_cell(world, (int3){0, 0, 0}, "brick");
    set_cell(world, (int3){40, 0, 0}, "sand");
    close_world(world);
    run_sql(*state, "test.karst",
            "UPDATE entries SET data = (SELECT data FROM entries WHERE key = 'chunk/1,0,0')"
            " WHERE key = 'chunk/0,0,0'");

    world = open_test_world(*state, nullptr, 1);
    assert_fails(karst_get(world, (int3){0}, &(karst_contents){0}, &error), "cells 0,0,0:31,31,31");
    assert_fails(karst_fill(world, (karst_box){{0}, {50, 0, 0}}, KARST_AIR, &error), "damaged");
    assert_string_equal(get_block_name(world, (int3){40, 0, 0}), "sand");
    assert_int_equal(get_light(world, (int3){41, 0, 0}).sky, 15);
    set_cell(world, (int3){33, 0, 5}, "water");
    assert_ok(karst_flow(world, 2, &error));
    assert_string_equal(get_block_name(world, (int3){39, 0, 5}), "water");
    close_world(world);
}

// Print nothing while `full` is set, since stdout may be a file.
static void set_disk_full(bool full) {
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){full ? 1 : limit.rlim_max, limit.rlim_max});
}

static void test_world_opens_on_full_disk(void **state) {
    close_world(open_test_world(*state, "flat", 1));
    karst_world *world = nullptr;
    set_disk_full(true);
    bool opened = try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &world, nullptr);
    bool closed = karst_world_close(world, nullptr);
    set_disk_full(false);
    assert_true(opened && closed);
    assert_int_equal(count_files(*state), 1);
}

static void test_save_is_retried_after_full_disk(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    set_disk_full(true);
    karst_error failure = {0};
    bool edited = karst_set(world, (int3){0}, find_block(world, "#abcdef"), nullptr);
    bool saved = karst_world_save(world, &failure), updated = karst_world_update(world, nullptr);
    set_disk_full(false);
    assert_true(edited && !saved && !updated);
    assert_non_null(strstr(failure.message, "cannot save"));
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    assert_string_equal(get_block_name(world, (int3){0}), "#abcdef");
    close_world(world);
}

static _Atomic bool is_disk_writable;

static void stall_writer_thread(int signal) {
    (void)signal;
    while (!is_disk_writable) {
    }
}

// An edit that blocked on the next save attempt would deadlock here.
static void test_edits_over_budget_do_not_block_on_failing_disk(void **state) {
    karst_world *world;
    karst_world_desc desc = {temp_dir_get_path(*state, "test.karst"), KARST_OPEN_NEW,
                             .terrain = "void", .memory_budget = 1 << 20};
    assert_ok(karst_world_open(&world, &desc, &error));
    karst_block brick = find_block(world, "brick");
    set_disk_full(true);
    bool edited = karst_set(world, (int3){0}, brick, nullptr),
         saved = karst_world_save(world, nullptr);
    signal(SIGXFSZ, stall_writer_thread);
    for (int x = 32; x <= 3200; x += 32)
        edited &= karst_set(world, (int3){x, 0, 0}, brick, nullptr);
    set_disk_full(false);
    is_disk_writable = true;
    assert_true(edited && !saved);
    close_world(world);

    world = open_test_world(*state, nullptr, 1);
    assert_string_equal(get_block_name(world, (int3){3200, 0, 0}), "brick");
    close_world(world);
}

// Root ignores file permissions, so it switches to the user nobody. LeakSanitizer needs the process
// to stay dumpable.
static int setup_as_unprivileged_user(void **state) {
    enum { NOBODY = 65534 };
    if (geteuid() == 0 && (setreuid(NOBODY, NOBODY) != 0 || prctl(PR_SET_DUMPABLE, 1) != 0))
        return -1;
    return temp_dir_create(state);
}

static void set_modes(temp_dir *directory, mode_t file_mode, mode_t directory_mode) {
    assert_int_equal(chmod(temp_dir_get_path(directory, "test.karst"), file_mode), 0);
    assert_int_equal(chmod(directory->path, directory_mode), 0);
}

static void test_save_succeeds_once_read_only_file_is_writable(void **state) {
    static const mode_t modes[][2] = {{0444, 0700}, {0644, 0500}, {0444, 0500}};
    close_world(open_test_world(*state, "flat", 1));
    for (int x = 0; x < (int)COUNT_OF(modes); x++) {
        set_modes(*state, modes[x][0], modes[x][1]);
        close_world(open_existing_world(*state, "test.karst"));
        assert_int_equal(check_world(*state, "test.karst", false).faults, 0);
        assert_int_equal(count_files(*state), 1);

        karst_world *world = open_existing_world(*state, "test.karst");
        set_cell(world, (int3){x, 0, 0}, "brick");
        assert_fails(karst_world_save(world, &error), "read-only");
        assert_true(karst_world_describe(world).cannot_save);
        set_modes(*state, 0644, 0700);
        assert_ok(karst_world_save(world, &error));
        assert_true(undo_edit(world) && redo_edit(world));
        close_world(world);
        world = open_existing_world(*state, "test.karst");
        assert_string_equal(get_block_name(world, (int3){x, 0, 0}), "brick");
        close_world(world);
    }
}

static void test_unsaved_edits_never_overwrite_external_changes(void **state) {
    karst_world *other = open_test_world(*state, "flat", 1);
    set_cell(other, (int3){99, 0, 0}, "sand");
    close_world(other);
    set_modes(*state, 0444, 0500);
    karst_world *world = open_existing_world(*state, "test.karst");
    get_light(world, (int3){1, 0, 0}); // loads the chunks that it will edit
    set_modes(*state, 0644, 0700);
    other = open_existing_world(*state, "test.karst");
    set_cell(other, (int3){0}, "sand");
    close_world(other);
    assert_fails(karst_get(world, (int3){99, 0, 0}, &(karst_contents){0}, &error), "changed");
    set_cell(world, (int3){1, 0, 0}, "brick");
    assert_fails(karst_world_close(world, &error), "another program has changed it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_world_state_persists_in_one_file),
        temp_dir_test(test_open_rejects_foreign_files_without_changing_them),
        temp_dir_test(test_second_writer_is_rejected_and_reader_keeps_snapshot),
        temp_dir_test(test_importing_own_file_keeps_lock),
        temp_dir_test(test_reader_does_not_block_later_writer),
        temp_dir_test(test_in_memory_world_backs_up_to_file),
        temp_dir_test(test_corrupt_chunk_is_reported_and_others_load),
        temp_dir_test(test_save_is_retried_after_full_disk),
        temp_dir_test(test_edits_over_budget_do_not_block_on_failing_disk),
        temp_dir_test(test_world_opens_on_full_disk),
        cmocka_unit_test_setup_teardown(test_save_succeeds_once_read_only_file_is_writable,
                                        setup_as_unprivileged_user, temp_dir_remove),
        temp_dir_test(test_unsaved_edits_never_overwrite_external_changes), // still unprivileged
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
