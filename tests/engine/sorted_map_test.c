// The sorted map against a plain array of flags.
#include "base/sorted_map.h"
#include "support/test.h"

#include <stdio.h>

enum { KEY_COUNT = 300 };

static void test_random_operations_match_array(void **) {
    static char keys[KEY_COUNT][8];
    static sorted_node nodes[KEY_COUNT];
    bool is_present[KEY_COUNT] = {};
    for (int index = 0; index < KEY_COUNT; index++) {
        snprintf(keys[index], sizeof keys[index], "%03d", index);
        nodes[index].key = keys[index];
    }
    sorted_map map = {};
    random_stream random = {1};
    for (int operation = 0; operation < 3000; operation++) {
        const int chosen = random_next_int(&random, 0, KEY_COUNT - 1);
        assert_ptr_equal(sorted_map_find(&map, keys[chosen]),
                         is_present[chosen] ? &nodes[chosen] : nullptr);
        if (is_present[chosen])
            sorted_map_remove(&map, &nodes[chosen]);
        else
            sorted_map_insert(&map, &nodes[chosen]);
        is_present[chosen] = !is_present[chosen];

        const sorted_node *node = sorted_map_find_at_least(&map, keys[chosen]);
        for (int index = chosen; index < KEY_COUNT; index++)
            if (is_present[index]) {
                assert_ptr_equal(node, &nodes[index]);
                node = sorted_map_find_next(&map, node);
            }
        assert_null(node);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_operations_match_array)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
