// Tests format version 2: listing and deleting records, free block numbers and feature flags.
#include "support/world_file.h"
#include "world/world.h"

#include <stdio.h>
#include <stdlib.h>

static bool append_key(void *text, const char *key) {
    const size_t length = strlen(text);
    snprintf((char *)text + length, 256 - length, "%s ", key);
    return strcmp(key, "stop") != 0;
}

static void assert_keys_are(karst_world *world, const char *prefix, const char *expected) {
    char actual[256] = "";
    assert_ok(karst_record_list(world, prefix, append_key, actual, &error));
    assert_string_equal(actual, expected);
}

static void put_record(karst_world *world, const char *key) {
    assert_ok(karst_record_put(world, key, key, strlen(key), &error));
}

static void test_records_are_listed_and_deleted(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    static const char *const keys[] = {"b/2", "a", "b/1", "b/\xff", "c", "stop", "z"};
    for (size_t index = 0; index < COUNT_OF(keys); index++)
        put_record(world, keys[index]);
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    put_record(world, "b/15");
    assert_null(karst_record_get(world, "b/absent", nullptr));
    assert_ok(karst_record_delete(world, "b/2", &error));
    assert_ok(karst_record_delete(world, "never", &error));
    for (int pass = 0; pass < 2; pass++) {
        assert_keys_are(world, "b/", "b/1 b/15 b/\xff ");
        assert_keys_are(world, "", "a b/1 b/15 b/\xff c stop ");
        assert_null(karst_record_get(world, "b/2", nullptr));
        close_world(world);
        world = open_existing_world(*state, "test.karst");
    }
    close_world(world);
    assert_int_equal(check_world(*state, "test.karst", false).faults, 0);
}

static void test_record_may_be_put_from_its_own_bytes(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    put_record(world, "abcdef");
    const char *bytes = karst_record_get(world, "abcdef", nullptr);
    assert_ok(karst_record_put(world, "abcdef", bytes + 2, 3, &error));
    assert_string_equal(karst_record_get(world, "abcdef", nullptr), "cde");
    close_world(world);
}

static void test_opening_loads_no_records_or_chunk_index(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    close_world(world);
    world = open_existing_world(*state, "test.karst");
    const size_t empty_bytes = karst_world_describe(world).memory_used;
    for (int number = 0; number < 3000; number++)
        put_record(world, key_with_number("record ", (uint64_t)number).text);
    fill_box(world, (karst_box){{0}, {4095, 0, 0}}, "brick");
    close_world(world);

    world = open_existing_world(*state, "test.karst");
    assert_int_equal(karst_world_describe(world).memory_used, empty_bytes);
    assert_int_equal(world->storage.stored_chunks.chunks.chunk_count, 0);
    assert_int_equal(karst_world_describe(world).chunks_saved, 128);
    assert_string_equal(karst_record_get(world, "record 2999", nullptr), "record 2999");
    assert_string_equal(get_block_name(world, (int3){4095, 0, 0}), "brick");
    close_world(world);
}

static size_t count_keys(karst_world *world, const char *prefix) {
    assert_ok(karst_world_save(world, &error));
    buffer keys = {};
    assert_ok(store_list(world->storage.store, prefix, &keys, &error));
    size_t count = 0;
    FOR_KEYS (key, keys)
        count++;
    buffer_free(&keys);
    return count;
}

static void test_discarded_steps_are_deleted(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    fill_box(world, (karst_box){{0}, {319, 0, 0}}, "brick");
    assert_int_equal(count_keys(world, UNDO_PREFIX), 10);
    assert_true(undo_edit(world));
    assert_int_equal(count_keys(world, UNDO_PREFIX), 10);
    set_cell(world, (int3){0}, "sand");
    assert_int_equal(count_keys(world, UNDO_PREFIX), 1);
    close_world(world);
}

// Writes a value as a later version of Karst would.
static void write_value(temp_dir *directory, const char *key, const void *bytes, size_t size) {
    karst_world *world = open_existing_world(directory, "test.karst");
    assert_ok(store_end(world->storage.store,
                        store_begin(world->storage.store, &error) &&
                            store_write(world->storage.store, key, bytes, size, &error),
                        &error) &&
              store_sync(world->storage.store, &error));
    close_world(world);
}

static void test_free_block_number_is_reused(void **state) {
    karst_world *world = open_test_world(*state, "void", 1);
    static const char *const colours[] = {"#000001", "#000002", "#000003"};
    for (int x = 0; x < 3; x++) {
        set_cell(world, (int3){x, 0, 0}, colours[x]);
        assert_ok(karst_world_save(world, &error));
    }
    set_cell(world, (int3){1, 0, 0}, "air");
    while (undo_edit(world)) {
    }
    set_cell(world, (int3){2, 0, 0}, colours[2]); // no chunk or step now uses numbers 1 and 2
    close_world(world);
    write_value(*state, BLOCK_PREFIX "2", "", 0);

    world = open_existing_world(*state, "test.karst");
    set_cell(world, (int3){0}, "brick");
    assert_int_equal(count_keys(world, BLOCK_PREFIX), 3);
    set_cell(world, (int3){1, 0, 0}, "sand");
    assert_int_equal(count_keys(world, BLOCK_PREFIX), 4);
    close_world(world);
    world = open_existing_world(*state, "test.karst");
    assert_string_equal(get_block_name(world, (int3){0}), "brick");
    assert_string_equal(get_block_name(world, (int3){1, 0, 0}), "sand");
    assert_string_equal(get_block_name(world, (int3){2, 0, 0}), colours[2]);
    close_world(world);
}

static void test_unknown_value_survives_backup_and_repair(void **state) {
    close_world(open_test_world(*state, "void", 1));
    write_value(*state, "future/0,0,0", "later", 5);
    run_sql(*state, "test.karst", "INSERT INTO spares VALUES ('stray', 'row')");
    assert_int_equal(check_world(*state, "test.karst", true).losses, 0);
    karst_world *world = open_existing_world(*state, "test.karst");
    assert_ok(karst_world_backup(world, temp_dir_get_path(*state, "copy.karst"), (karst_progress){},
                                 &error));
    close_world(world);
    world = open_existing_world(*state, "copy.karst");
    assert_int_equal(count_keys(world, "future/"), 1);
    close_world(world);
}

static void test_unknown_feature_is_rejected_without_changes(void **state) {
    close_world(open_test_world(*state, "void", 1));
    write_value(*state, FEATURES_KEY, &(uint64_t){1U << 20}, sizeof(uint64_t));
    const blob original = temp_dir_read(*state, "test.karst");
    karst_world *world;
    assert_fails(try_open_world(*state, "test.karst", KARST_OPEN_EXISTING, &world, &error),
                 "newer Karst");
    karst_check_desc repair = {.path = temp_dir_get_path(*state, "test.karst"), .repair = true};
    assert_fails(karst_check(&repair, &(karst_check_report){}, &error), "newer Karst");
    assert_true(file_equals(*state, "test.karst", original));
    free(original.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_records_are_listed_and_deleted),
        temp_dir_test(test_record_may_be_put_from_its_own_bytes),
        temp_dir_test(test_opening_loads_no_records_or_chunk_index),
        temp_dir_test(test_discarded_steps_are_deleted),
        temp_dir_test(test_free_block_number_is_reused),
        temp_dir_test(test_unknown_value_survives_backup_and_repair),
        temp_dir_test(test_unknown_feature_is_rejected_without_changes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
