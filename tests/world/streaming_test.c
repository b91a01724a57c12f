// Tests which meshes a viewer delivers, and in which update.
#include "support/world.h"

#include <stdatomic.h>

// The linker's --wrap redirects the library's C allocator calls to these counting wrappers.
static atomic_long allocation_count;
#define COUNTED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        allocation_count++;                                                                        \
        return __real_##name arguments;                                                            \
    }
COUNTED(malloc, (size_t size), (size))
COUNTED(calloc, (size_t count, size_t size), (count, size))
COUNTED(realloc, (void *old, size_t size), (old, size))
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

static const karst_point origin = {0.5, 4, 0.5}, north = {0, 0, -1};

static uint64_t hash_with_new_viewer(karst_world *world, karst_point at, int view) {
    mesh_tracker fresh = tracker_open(world, at, view);
    tracker_wait_until_loaded(&fresh);
    uint64_t hash = tracker_get_hash(&fresh);
    tracker_close(&fresh);
    return hash;
}

static void test_meshes_are_independent_of_worker_count(void **state) {
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        karst_world *world = open_test_world(*state, "mixed", run ? 3 : KARST_NO_WORKERS);
        hashes[run] = hash_with_new_viewer(world, origin, 48);
        close_world(world);
    }
    assert_int_not_equal(hashes[0], 0);
    assert_int_equal(hashes[0], hashes[1]);
}

static void test_long_flight_allocates_nothing_after_warm_up(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 1);
    mesh_tracker tracker = tracker_open(world, origin, 32);
    tracker_wait_until_loaded(&tracker);
    assert_true(allocation_count > 0);

    long before = allocation_count;
    size_t max_chunk_count = 0;
    uint64_t last_hash = 0;
    for (int step = 1; step <= 60; step++) {
        karst_viewer_move(tracker.viewer, (karst_point){step * 7.0, 4, step * -15.0}, north);
        tracker_wait_until_loaded(&tracker);
        last_hash = tracker_get_hash(&tracker);
        if (karst_world_describe(world).chunks_loaded > max_chunk_count)
            max_chunk_count = karst_world_describe(world).chunks_loaded;
    }
    assert_int_equal(allocation_count, before);
    assert_int_not_equal(last_hash, 0);
    assert_in_range(max_chunk_count, 100, 700); // the flight visits about 1,500 chunks
    tracker_close(&tracker);
    close_world(world);
}

static void test_oscillating_viewer_loads_no_chunk_twice(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    mesh_tracker tracker = tracker_open(world, origin, 64);
    for (int pass = 0; pass < 4; pass++) {
        size_t chunks = karst_world_describe(world).chunks_loaded;
        karst_viewer_move(tracker.viewer, (karst_point){pass % 2 * 14.0, 4, 0}, north);
        assert_ok(karst_world_update(world, &error));
        if (pass >= 2) {
            assert_int_equal(karst_viewer_describe(tracker.viewer).waiting, 0);
            assert_int_equal(tracker_pop_events(&tracker), 0);
            assert_int_equal(karst_world_describe(world).chunks_loaded, chunks);
        }
        tracker_wait_until_loaded(&tracker);
    }
    tracker_close(&tracker);
    close_world(world);
}

static void test_set_block_is_meshed_by_next_update(void **state) {
    karst_world *world = open_test_world(*state, "flat", 2);
    mesh_tracker tracker = tracker_open(world, origin, 48);
    tracker_wait_until_loaded(&tracker);
    static const char *const blocks[] = {"brick", "lamp_red", "air"};
    for (size_t index = 0; index < COUNT_OF(blocks); index++) {
        set_cell(world, (int3){-1, 0, 31}, blocks[index]);
        assert_ok(karst_world_update(world, &error));
        assert_true(tracker_pop_events(&tracker) > 0);
        assert_int_equal(tracker_get_hash(&tracker), hash_with_new_viewer(world, origin, 48));
    }
    tracker_close(&tracker);
    close_world(world);
}

static void test_brush_meshes_arrive_in_one_update(void **state) {
    karst_world *world = open_test_world(*state, "void", 2);
    mesh_tracker tracker = tracker_open(world, origin, 64);
    tracker_wait_until_loaded(&tracker);
    sculpt_brush(world, (karst_brush){.radius = 16});
    int event_count = 0;
    while (!event_count) {
        assert_ok(karst_world_wait(world, &error));
        event_count = tracker_pop_events(&tracker);
    }
    assert_int_equal(event_count, 8);
    assert_int_equal(tracker_get_hash(&tracker), hash_with_new_viewer(world, origin, 64));
    tracker_close(&tracker);
    close_world(world);
}

static void test_edits_during_streaming_leave_no_stale_mesh(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 2);
    karst_point at;
    assert_ok(karst_world_spawn(world, &at, &error));
    mesh_tracker tracker = tracker_open(world, at, 40);
    random_stream random = {1};
    for (int step = 0; step < 60; step++) {
        int3 cell = int3_add(point_to_cell(at), (int3){random_next_int(&random, -40, 40),
                                                       random_next_int(&random, -20, 60),
                                                       random_next_int(&random, -40, 40)});
        if (step % 4 == 0)
            set_cell(world, cell, "lamp_blue");
        else if (step % 4 == 1)
            fill_box(world, (karst_box){cell, int3_add(cell, (int3){20, 0, 20})}, "stone");
        else if (step % 8 == 2)
            undo_edit(world);
        else
            sculpt_brush(world, (karst_brush){
                                    .mode = step % 3 == 0, .at = cell_to_point(cell), .radius = 7});
        assert_ok(karst_world_wait(world, &error));
        tracker_pop_events(&tracker);
    }
    tracker_wait_until_loaded(&tracker);
    uint64_t actual_hash = tracker_get_hash(&tracker);
    assert_int_equal(actual_hash, hash_with_new_viewer(world, at, 40));
    tracker_close(&tracker);
    close_world(world);
}

static void test_viewers_with_colliding_column_slots_are_independent(void **state) {
    karst_world *world = open_test_world(*state, "blocks", 2);
    const karst_point distant_point = {origin.x + 4096, origin.y, origin.z - 4096};
    mesh_tracker first = tracker_open(world, origin, 32),
                 second = tracker_open(world, distant_point, 32);
    tracker_wait_until_loaded(&first);
    tracker_wait_until_loaded(&second);
    uint64_t hashes[] = {tracker_get_hash(&first), tracker_get_hash(&second)};
    tracker_close(&first);
    tracker_close(&second);
    close_world(world);

    world = open_test_world(*state, nullptr, 2);
    assert_int_equal(hashes[1], hash_with_new_viewer(world, distant_point, 32));
    assert_int_equal(hashes[0], hash_with_new_viewer(world, origin, 32));
    close_world(world);
}

static void test_small_budget_shrinks_view_and_keeps_edits(void **state) {
    karst_world *world;
    karst_world_desc desc = {.path = temp_dir_get_path(*state, "small.karst"),
                             .terrain = "caves",
                             .memory_budget = 24 << 20};
    assert_ok(karst_world_open(&world, &desc, &error));
    set_cell(world, (int3){300, -40, 0}, "brick");
    mesh_tracker tracker = tracker_open(world, (karst_point){0, -100, 0}, 256);
    tracker_wait_until_loaded(&tracker);
    assert_in_range(karst_viewer_describe(tracker.viewer).detail, KARST_MIN_VIEW, 100);
    assert_string_equal(get_block_name(world, (int3){300, -40, 0}), "brick");
    tracker_close(&tracker);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_meshes_are_independent_of_worker_count),
        temp_dir_test(test_long_flight_allocates_nothing_after_warm_up),
        temp_dir_test(test_oscillating_viewer_loads_no_chunk_twice),
        temp_dir_test(test_set_block_is_meshed_by_next_update),
        temp_dir_test(test_brush_meshes_arrive_in_one_update),
        temp_dir_test(test_edits_during_streaming_leave_no_stale_mesh),
        temp_dir_test(test_viewers_with_colliding_column_slots_are_independent),
        temp_dir_test(test_small_budget_shrinks_view_and_keeps_edits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
