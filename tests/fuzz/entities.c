// The stored entities of a chunk.
#include "fuzz/targets.h"

#include "entity/codec.h"

static void make_entity_seeds(const seed_sink *sink) {
    const stored_entity entities[] = {
        {1, "sheep", .state = {.feet = {1, 2, 3}, .timer = 4, .animation = "walk", .item = ""},
         .slots = {{"\xa1\x61q\x01", 4}, {"\x80", 1}}, .has_destination = true,
         .destination = {.to = {9, 2, 9}, .speed = 2, .accepts_partial = true}},
        {2, "item", .state = {.lifetime = 300, .animation = "", .item = "stone", .count = 5}},
    };
    buffer list = {};
    for (size_t index = 0; index < COUNT_OF(entities); index++) {
        entity_encode(&list, &entities[index]);
        sink->take(sink, (blob){list.bytes, list.size});
    }
    buffer_free(&list);
}

// An accepted list encodes to the same bytes.
static bool run_entities(blob input, temp_dir *) {
    if (!entity_list_is_valid(input.bytes, input.size))
        return false;
    buffer encoded = {};
    for (byte_reader list = bytes_make_reader(input.bytes, input.size);
         bytes_get_remaining(&list);) {
        stored_entity entity;
        assert_true(entity_decode(&list, &entity));
        entity_encode(&encoded, &entity);
    }
    assert_int_equal(encoded.size, input.size);
    assert_memory_equal(encoded.bytes, input.bytes, input.size);
    buffer_free(&encoded);
    return true;
}

const fuzz_target entities_target = {"entities", make_entity_seeds, run_entities};
