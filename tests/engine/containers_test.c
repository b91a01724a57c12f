// The growable array, its byte buffer, and the hash table.
#include "base/hash_table.h"
#include "base/pool.h"
#include "shared/array.h"
#include "support/test.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ENTRY_COUNT = 5000 };

// The context is the number of allocations that may still succeed.
static void *reallocate_limited(void *context, void *block, size_t, size_t size) {
    if (size == 0) {
        free(block);
        return nullptr;
    }
    int *remaining = context;
    if (*remaining == 0)
        return nullptr;
    --*remaining;
    return realloc(block, size);
}

static void test_array_keeps_items_when_growth_succeeds_or_fails(void **) {
    ARRAY(int) array = {};
    for (int value = 0; value < ENTRY_COUNT; value++) {
        assert_true(array_reserve(&array, array.count + 1));
        array.items[array.count++] = value;
    }
    assert_false(array_reserve(&array, SIZE_MAX / 2));
    for (int value = 0; value < ENTRY_COUNT; value++)
        assert_int_equal(array.items[value], value);
    array_free(&array);
}

static void test_buffer_failure_is_sticky_until_truncation(void **) {
    int remaining = 1;
    buffer bytes = {
        .heap = &(karst_allocator){.reallocate = reallocate_limited, .context = &remaining}};
    buffer_append(&bytes, "ab", 2);
    assert_false(buffer_reserve(&bytes, 1 << 20));
    assert_false(bytes.failed);
    assert_null(buffer_extend(&bytes, 1 << 20));
    assert_null(buffer_extend(&bytes, 1));
    buffer_truncate(&bytes, 1);
    buffer_append(&bytes, "c", 2);
    assert_string_equal((const char *)bytes.bytes, "ac");
    buffer_free(&bytes);
}

static void test_pool_buffer_does_not_call_heap(void **) {
    int remaining = 10;
    const karst_allocator allocator = {.reallocate = reallocate_limited, .context = &remaining};
    pool *pool = pool_create(&allocator);
    assert_true(pool_reserve(pool, 1 << 20));
    remaining = 0;
    buffer values = {.heap = pool_get_allocator(pool)};
    for (int value = 0; value < ENTRY_COUNT; value++)
        BUFFER_APPEND(int, &values, value);
    int expected = 0;
    FOR_BUFFER (int, value, values)
        assert_int_equal(*value, expected++);
    assert_int_equal(expected, ENTRY_COUNT);
    buffer_free(&values);
    assert_int_equal(pool_get_used_bytes(pool), 0);
    pool_destroy(pool);
}

// Covers each specialized probe, the general one, and string keys.
static void test_table_indexes_keys_in_insertion_order(void **) {
    static char keys[2 * ENTRY_COUNT][16];
    for (int index = 0; index < 2 * ENTRY_COUNT; index++)
        snprintf(keys[index], sizeof *keys, "%d", index);
    const size_t key_sizes[] = {5, 8, 12, HASH_STRING_KEYS};
    for (int size = 0; size < 4; size++) {
        hash_table table = hash_table_make_map(nullptr, key_sizes[size], sizeof(int));
        assert_null(hash_table_find_value(&table, keys[0]));
        for (int index = 0; index < ENTRY_COUNT; index++)
            assert_true(hash_table_put(&table, keys[index], &(int){3 * index}));
        for (int index = 0; index < ENTRY_COUNT; index++) {
            char copy[sizeof *keys];
            memcpy(copy, keys[index], sizeof copy);
            assert_int_equal(hash_table_insert(&table, copy), index);
            assert_int_equal(*(int *)hash_table_find_value(&table, copy), 3 * index);
            assert_int_equal(hash_table_find(&table, keys[ENTRY_COUNT + index]), HASH_NOT_FOUND);
        }
        hash_table_clear(&table);
        assert_int_equal(hash_table_insert(&table, keys[7]), 0);
        assert_int_equal(hash_table_insert(&table, keys[3]), 1);
        assert_int_equal(*(int *)hash_table_get_value(&table, 1), 0);
        hash_table_free(&table);
    }
}

static void test_reserved_insertions_survive_failed_reserve(void **) {
    for (int reserved = 1; reserved < 300; reserved++) {
        int remaining = 3;
        const karst_allocator allocator = {.reallocate = reallocate_limited, .context = &remaining};
        hash_table table = hash_table_make_map(&allocator, sizeof(int), sizeof(double));
        assert_true(hash_table_reserve(&table, (size_t)reserved));
        remaining = reserved % 3; // each of the next call's allocations fails in turn
        assert_false(hash_table_reserve(&table, ENTRY_COUNT));
        for (int key = 0; key < 2 * reserved; key++)
            assert_int_equal(hash_table_insert(&table, &(int){key % reserved}), key % reserved);
        assert_false(table.keys.failed);
        hash_table_free(&table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_array_keeps_items_when_growth_succeeds_or_fails),
        cmocka_unit_test(test_buffer_failure_is_sticky_until_truncation),
        cmocka_unit_test(test_pool_buffer_does_not_call_heap),
        cmocka_unit_test(test_table_indexes_keys_in_insertion_order),
        cmocka_unit_test(test_reserved_insertions_survive_failed_reserve),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
