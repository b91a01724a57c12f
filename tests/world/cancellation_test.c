// Long calls that only read the world report their progress, and stop when it cancels them.
#include "import_helpers.h"

#include <limits.h>
#include <stdio.h>

typedef struct canceller {
    karst_world *world;
    int allowed_count, call_count;
    double fraction;
} canceller;

static bool report_progress(void *context, double fraction) {
    canceller *canceller = context;
    assert_true(fraction >= canceller->fraction - 1e-9 && fraction <= 1 + 1e-9);
    canceller->fraction = fraction;
    if (canceller->world) // a callback may read the world
        get_contents(canceller->world, (int3){0, canceller->call_count % 100, 0});
    return ++canceller->call_count <= canceller->allowed_count;
}

typedef bool long_call(karst_world *world, const void *argument, karst_error *error);

static bool run_call(canceller *canceller, long_call *call, const void *argument,
                     karst_error *error) {
    karst_world_set_progress(canceller->world, (karst_progress){report_progress, canceller});
    const bool succeeded = call(canceller->world, argument, error);
    karst_world_set_progress(canceller->world, (karst_progress){});
    return succeeded;
}

// Cancels the call at reports spread from its first to its last. It must make no further report.
static void assert_cancellable(karst_world *world, long_call *call, const void *argument,
                               int min_report_count) {
    constexpr int interval_count = 12;
    canceller complete = {world, .allowed_count = INT_MAX};
    assert_ok(run_call(&complete, call, argument, &error));
    assert_in_range(complete.call_count, min_report_count, INT_MAX);
    for (int index = 0; index <= interval_count; index++) {
        canceller partial = {world, (complete.call_count - 1) * index / interval_count};
        karst_error error = {};
        assert_false(run_call(&partial, call, argument, &error));
        assert_int_equal(error.status, KARST_ERROR_CANCELLED);
        assert_int_equal(partial.call_count, partial.allowed_count + 1);
    }
}

static bool compute_checksum(karst_world *world, const void *box, karst_error *error) {
    return karst_checksum(world, *(const karst_box *)box, &(uint64_t){}, error);
}

static void test_checksum_is_cancellable(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const karst_box box = {{0, -4, 0}, {1100, 4, 200}};
    const uint64_t expected = get_checksum(world, box);
    canceller complete = {world, .allowed_count = INT_MAX};
    assert_ok(run_call(&complete, compute_checksum, &box, &error));
    assert_true(complete.fraction > 0.9);
    close_world(world);

    // With workers, the first cancellations leave loads queued, for the next call or for closing.
    for (int allowed_count = 0; allowed_count < 8; allowed_count++) {
        world = open_test_world(*state, "flat", 2);
        assert_fails(run_call(&(canceller){world, allowed_count}, compute_checksum, &box, &error),
                     "cancelled");
        if (allowed_count % 2)
            assert_int_equal(get_checksum(world, box), expected);
        close_world(world);
    }
}

static void test_checksum_stops_within_a_row(void **state) {
    canceller canceller = {.world = open_test_world(*state, "flat", KARST_NO_WORKERS)};
    const karst_box row = {{0, 0, 0}, {29 * KARST_CHUNK_SIZE, 0, 0}};
    assert_fails(run_call(&canceller, compute_checksum, &row, &error), "cancelled");
    assert_in_range(karst_world_describe(canceller.world).chunks_loaded, 1, 29);
    close_world(canceller.world);
}

static bool cast_ray(karst_world *world, const void *max_distance, karst_error *error) {
    const karst_ray ray = {{0.5, 1.5, 0.5}, {1, 0, 0.5}, .reach = *(const double *)max_distance};
    return karst_raycast(world, &ray, &(karst_hit){}, error);
}

static bool move_body(karst_world *world, const void *feet, karst_error *error) {
    karst_body body = {.feet = *(const karst_point *)feet};
    const bool moved = karst_body_move(world, &body, (karst_point){100, 0, 0}, error);
    assert_true(body.feet.x == (moved ? 100 : 0));
    return moved;
}

static bool walk_body(karst_world *world, const void *seconds, karst_error *error) {
    karst_body body = {};
    const bool walked = karst_body_walk(world, &body, &(karst_controls){.direction.x = 1},
                                        *(const double *)seconds, error);
    assert_true(walked == (body.feet.x > 0));
    return walked;
}

static void test_rays_and_bodies_are_cancellable(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    assert_cancellable(world, cast_ray, &(double){4000}, 10);
    assert_cancellable(world, walk_body, &(double){10}, 100);
    assert_cancellable(world, move_body, &(karst_point){0, 5, 0}, 100);
    assert_cancellable(world, move_body, &(karst_point){0, -100, 0}, 1000); // starts inside solid
    close_world(world);
}

static void test_short_ray_and_single_frame_walk_report_no_progress(void **state) {
    canceller canceller = {.world = open_test_world(*state, "flat", KARST_NO_WORKERS)};
    assert_ok(run_call(&canceller, cast_ray, &(double){100}, &error));
    assert_ok(run_call(&canceller, walk_body, &(double){1.0 / 30}, &error));
    assert_int_equal(canceller.call_count, 0);
    close_world(canceller.world);
}

static bool find_spawn(karst_world *world, [[maybe_unused]] const void *argument,
                       karst_error *error) {
    return karst_world_spawn(world, &(karst_point){}, error);
}

static void test_spawn_search_is_cancellable(void **state) {
    karst_world *world = open_test_world(*state, "mixed", KARST_NO_WORKERS);
    assert_cancellable(world, find_spawn, nullptr, 1);
    close_world(world);
}

static bool export_file(karst_world *world, const void *path, karst_error *error) {
    const karst_export_desc desc = {.path = path, .box = {{0, -2, 0}, {70, 2, 70}}};
    const bool written = karst_export(world, &desc, error);
    assert_int_equal(remove(path) == 0, written);
    return written;
}

static void test_export_falls_back_on_the_world_callback(void **state) {
    static const char *const names[] = {"a.glb",   "a.stl",       "a.obj", "a.vox",
                                        "a.schem", "a.litematic", "a.mts", "a.png"};
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    for (size_t index = 0; index < COUNT_OF(names); index++)
        assert_cancellable(world, export_file, temp_dir_get_path(*state, names[index]), 9);
    close_world(world);
}

static bool import_clip(karst_world *world, const void *desc, karst_error *error) {
    karst_clip *clip = nullptr;
    const bool imported = karst_import(world, desc, &clip, error);
    assert_int_equal(clip != nullptr, imported);
    karst_clip_free(clip);
    return imported;
}

static bool rotate_clip(karst_world *world, const void *clip, karst_error *error) {
    karst_clip *rotated = nullptr;
    const bool succeeded = karst_clip_turn(world, clip, 1, KARST_MIRROR_X, &rotated, error);
    karst_clip_free(rotated);
    return succeeded;
}

static void assert_import_cancellable(karst_world *world, const char *path) {
    for (karst_layers layers = KARST_LAYERS_BLOCKS; layers <= KARST_LAYERS_GROUND; layers++) {
        const karst_import_desc desc = {.path = path, .layers = layers};
        assert_cancellable(world, import_clip, &desc, 10);
        karst_clip *clip = read_clip(world, desc);
        assert_cancellable(world, rotate_clip, clip, 10);
        karst_clip_free(clip);
    }
}

static void test_import_and_rotation_are_cancellable(void **state) {
    enum { SIDE = 40, CELL_COUNT = SIDE * SIDE * 2 };
    static const char *const names[] = {"a.vox", "a.schem"};
    static const mts_node nodes[CELL_COUNT] = {{.param1 = 255}, [CELL_COUNT - 1] = {.param1 = 255}};
    static const uint16_t samples[SIDE * SIDE] = {255};
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const karst_box box = {{0, -1, 0}, {SIDE, 0, SIDE}};
    fill_box(world, (karst_box){{0, 0, 0}, {3, 0, 3}}, "water");
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const karst_export_desc desc = {.path = temp_dir_get_path(*state, names[index]),
                                        .box = box};
        assert_ok(karst_export(world, &desc, &error));
        assert_import_cancellable(world, desc.path);
    }
    assert_import_cancellable(
        world, save_file(*state, "a.png", make_png_file(SIDE, SIDE, 1, 8, true, samples)));
    const buffer mts =
        make_mts_file(1, (int3){SIDE, 2, SIDE}, (const char *[]){"default:stone"}, 1, nodes);
    assert_import_cancellable(world, save_file(*state, "a.mts", mts));
    close_world(world);
}

static void test_pack_and_recipe_loading_is_cancellable(void **state) {
    temp_dir *directory = *state;
    const char *infinite_loop = temp_dir_write_text(
        directory, "pack.lua", "while true do pcall(function() while true do end end) end");
    karst_world_desc descs[] = {{.pack = directory->path}, {.terrain = infinite_loop}};
    for (size_t index = 0; index < COUNT_OF(descs); index++) {
        canceller canceller = {.allowed_count = 3};
        descs[index].mode = KARST_OPEN_IN_MEMORY;
        descs[index].progress = (karst_progress){report_progress, &canceller};
        karst_error error = {};
        assert_false(karst_world_open(&(karst_world *){}, &descs[index], &error));
        assert_int_equal(error.status, KARST_ERROR_CANCELLED);
        assert_int_equal(canceller.call_count, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_checksum_is_cancellable),
        temp_dir_test(test_checksum_stops_within_a_row),
        temp_dir_test(test_rays_and_bodies_are_cancellable),
        temp_dir_test(test_short_ray_and_single_frame_walk_report_no_progress),
        temp_dir_test(test_spawn_search_is_cancellable),
        temp_dir_test(test_export_falls_back_on_the_world_callback),
        temp_dir_test(test_import_and_rotation_are_cancellable),
        temp_dir_test(test_pack_and_recipe_loading_is_cancellable),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
