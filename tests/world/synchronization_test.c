// The calls of karst/synchronization.h.
#include "support/world.h"

static karst_world *open_compact_replica(karst_world *source) {
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY, .workers = KARST_NO_WORKERS};
    assert_ok(karst_definition_encode_compact(source, &desc.definition, &error));
    karst_world *replica;
    assert_ok(karst_world_open(&replica, &desc, &error));
    karst_bytes_free(desc.definition);
    return replica;
}

static uint64_t hash_origin_chunk(karst_world *world) {
    uint64_t hash;
    assert_ok(karst_hash_chunk(world, (karst_cell){1, 1, 1}, &hash, &error));
    return hash;
}

static void test_chunk_hash_ignores_ids_and_other_chunks(void **state) {
    karst_world *source = open_test_world(*state, "flat", KARST_NO_WORKERS);
    karst_world *replica = open_compact_replica(source);
    set_cell(replica, (int3){-1, 1, 1}, "#102030");
    set_cell(source, (int3){1, 1, 1}, "#c04030");
    assert_int_not_equal(hash_origin_chunk(source), hash_origin_chunk(replica));
    set_cell(replica, (int3){1, 1, 1}, "#c04030");
    assert_int_equal(hash_origin_chunk(source), hash_origin_chunk(replica));
    set_metadata_text(source, (int3){1, 1, 1}, "note");
    assert_int_not_equal(hash_origin_chunk(source), hash_origin_chunk(replica));
    close_world(source);
    close_world(replica);
}

static void test_compact_definition_needs_the_same_baseline(void **state) {
    enum { BASELINE_OFFSET = 5 };
    karst_world *source = open_test_world(*state, "flat", KARST_NO_WORKERS), *replica;
    karst_world_desc desc = {.mode = KARST_OPEN_IN_MEMORY};
    assert_ok(karst_definition_encode_compact(source, &desc.definition, &error));
    ((uint8_t *)desc.definition.data)[BASELINE_OFFSET] ^= 1;
    assert_fails(karst_world_open(&replica, &desc, &error), "of this version");
    karst_bytes_free(desc.definition);
    close_world(source);
}

static void test_block_type_is_added_once_and_validated(void **state) {
    karst_world *source = open_test_world(*state, "flat", KARST_NO_WORKERS);
    karst_world *replica = open_compact_replica(source);
    const size_t count = karst_block_type_count(source);
    karst_block block;
    assert_ok(karst_block_define(source, &(karst_block_definition){.name = "travertine"}, &block,
                                 &error));
    karst_bytes type;
    assert_fails(karst_block_type_encode(source, count + 1, &type, &error), "no block type");
    assert_ok(karst_block_type_encode(source, count, &type, &error));
    for (size_t size = 0; size < type.size; size++)
        assert_fails(karst_block_type_add(replica, (karst_bytes){type.data, size}, &error),
                     "malformed");
    assert_int_equal(karst_block_type_count(replica), count);
    assert_ok(karst_block_type_add(replica, type, &error));
    assert_ok(karst_block_type_add(replica, type, &error));
    assert_int_equal(karst_block_type_count(replica), count + 1);
    find_block(replica, "travertine");
    assert_fails(karst_block_type_add(replica, (karst_bytes){type.data, type.size - 1}, &error),
                 "different block");
    karst_bytes_free(type);
    close_world(source);
    close_world(replica);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_chunk_hash_ignores_ids_and_other_chunks),
        temp_dir_test(test_compact_definition_needs_the_same_baseline),
        temp_dir_test(test_block_type_is_added_once_and_validated),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
