// Tests work that runs on the workers instead of the host's frame: large brush operations, and the
// mesh preparer.
#include "support/world.h"

#include <stdatomic.h>
#include <string.h>

enum { WORKER_COUNT = 3, OP_COUNT = 40 };

static const karst_box test_box = {{-64, -64, -64}, {63, 63, 63}};

static karst_world *open_world(const char *terrain, int workers) {
    karst_world *world;
    const karst_world_desc desc = {
        .mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = terrain, .workers = workers};
    assert_ok(karst_world_open(&world, &desc, &error));
    return world;
}

static size_t count_ops_in_flight(karst_world *world) {
    return karst_world_describe(world).dabs_ahead;
}

static void wait_for_brush_ops(karst_world *world) {
    while (count_ops_in_flight(world))
        assert_ok(karst_world_wait(world, &error));
}

static karst_brush make_brush_op(int n) {
    return (karst_brush){.mode = (karst_brush_mode)(n % 5),
                         .shape = (karst_brush_shape)(n % 3),
                         .at = {n * 37 % 50 - 25.3, n * 11 % 20 - 4.6, n * 23 % 50 - 25.0},
                         .sweep = {n % 4 * 3, 0, n % 7 - 3},
                         .radius = 4 + n * 5 % 19, // some are too small to run asynchronously
                         .strength = n % 2 ? 1 : 0.4,
                         .material = (karst_material)(n % 4),
                         .mirror = n % 6 ? KARST_MIRROR_NONE : KARST_MIRROR_X,
                         .background = true};
}

// Returns a hash of the final checksum and the checksums after each undo. Closes `world`.
static uint64_t run_strokes(karst_world *world, size_t *async_count) {
    for (int n = 0; n < OP_COUNT; n++) {
        if (n % 10 == 0)
            karst_stroke_begin(world);
        sculpt_brush(world, make_brush_op(n));
        *async_count += count_ops_in_flight(world);
        if (n % 3 == 0)
            wait_for_brush_ops(world);
        if (n % 7 == 0)
            set_cell(world, point_to_cell(make_brush_op(n).at), "brick");
        if (n % 10 == 9)
            assert_ok(karst_stroke_end(world, &error));
    }
    wait_for_brush_ops(world);
    uint64_t sum = get_checksum(world, test_box);
    int steps = 0;
    for (; undo_edit(world); steps++)
        sum = sum * 31 + get_checksum(world, test_box);
    assert_int_equal(steps, OP_COUNT / 10);
    close_world(world);
    return sum;
}

static void test_async_brush_equals_synchronous_brush(void **state) {
    (void)state;
    size_t async_count_without_workers = 0, async_count = 0;
    assert_int_equal(
        run_strokes(open_world("mixed", WORKER_COUNT), &async_count),
        run_strokes(open_world("mixed", KARST_NO_WORKERS), &async_count_without_workers));
    assert_int_equal(async_count_without_workers, 0);
    assert_in_range(async_count, OP_COUNT / 2, OP_COUNT - 1);
}

static void test_async_brush_is_visible_only_after_update_or_save(void **state) {
    karst_world *world = open_test_world(*state, "flat", WORKER_COUNT);
    karst_brush brush = {.at = {0, 40, 0}, .radius = 12, .background = true};
    sculpt_brush(world, brush); // synchronous outside a stroke
    assert_true(get_contents(world, (int3){0, 40, 0}).buried);

    karst_stroke_begin(world);
    brush.at.x = 50;
    sculpt_brush(world, brush);
    assert_false(get_contents(world, (int3){50, 40, 0}).buried);
    assert_ok(karst_world_save(world, &error));
    assert_true(get_contents(world, (int3){50, 40, 0}).buried);

    brush.at.x = 100;
    sculpt_brush(world, brush);
    assert_int_equal(count_ops_in_flight(world), 1);
    close_world(world);
    world = open_test_world(*state, "flat", WORKER_COUNT);
    assert_true(get_contents(world, (int3){100, 40, 0}).buried);
    assert_true(undo_edit(world));
    assert_false(get_contents(world, (int3){100, 40, 0}).buried);
    assert_false(get_contents(world, (int3){50, 40, 0}).buried);
    assert_true(get_contents(world, (int3){0, 40, 0}).buried);
    close_world(world);
}

static void test_copy_includes_brush_op_in_flight(void **state) {
    (void)state;
    karst_world *world = open_world("flat", WORKER_COUNT);
    karst_stroke_begin(world);
    sculpt_brush(world, (karst_brush){.at = {0, 40, 0}, .radius = 12, .background = true});
    karst_clip *clip;
    assert_ok(karst_copy(world, (karst_box){{0, 40, 0}, {1, 41, 1}}, &clip, &error));
    assert_true(karst_clip_get(clip, (int3){0}).buried);
    karst_clip_free(clip);
    close_world(world);
}

static void test_async_brush_removes_concurrently_added_water(void **state) {
    (void)state;
    karst_world *world = open_world("flat", WORKER_COUNT);
    set_cell(world, (int3){5, 12, 5}, "water");
    karst_stroke_begin(world);
    sculpt_brush(world, (karst_brush){.at = {5, 0, 5}, .radius = 9, .background = true});
    assert_ok(karst_flow(world, 5, &error));
    assert_int_not_equal(get_contents(world, (int3){5, 3, 5}).water, 0);
    wait_for_brush_ops(world);
    // karst_get reports no water inside ground, so the ground is removed first.
    sculpt_brush(world, (karst_brush){.mode = KARST_BRUSH_REMOVE, .at = {5, 3, 5}, .radius = 2});
    assert_false(get_contents(world, (int3){5, 3, 5}).buried);
    assert_int_equal(get_contents(world, (int3){5, 3, 5}).water, 0);
    close_world(world);
}

// Returns a world in which a sphere around `centre` is pending.
static karst_world *open_with_pending_op(int3 centre) {
    karst_world *world = open_world("flat", WORKER_COUNT);
    karst_stroke_begin(world);
    sculpt_brush(world,
                 (karst_brush){.at = cell_to_point(centre), .radius = 12, .background = true});
    assert_int_equal(count_ops_in_flight(world), 1);
    return world;
}

static void test_checksum_excludes_pending_op(void **) {
    karst_world *unedited = open_world("flat", WORKER_COUNT);
    const uint64_t expected = get_checksum(unedited, test_box);
    close_world(unedited);
    karst_world *world = open_with_pending_op((int3){0, 40, 0});
    assert_int_equal(get_checksum(world, test_box), expected);
    assert_int_equal(count_ops_in_flight(world), 1);
    wait_for_brush_ops(world);
    assert_int_not_equal(get_checksum(world, test_box), expected);
    close_world(world);
}

static void test_export_includes_pending_op(void **state) {
    karst_world *world = open_with_pending_op((int3){0, 40, 0});
    // Without the sphere the box holds only air.
    const karst_export_desc desc = {.path = temp_dir_get_path(*state, "sphere.vox"),
                                    .box = {{-2, 38, -2}, {1, 41, 1}}};
    assert_ok(karst_export(world, &desc, &error));
    karst_clip *clip;
    assert_ok(karst_import(world, &(karst_import_desc){.path = desc.path}, &clip, &error));
    assert_int_equal(karst_import_describe(clip)->cells, 4 * 4 * 4);
    karst_clip_free(clip);
    close_world(world);
}

static void test_backup_includes_pending_op(void **state) {
    karst_world *world = open_with_pending_op((int3){0, 40, 0});
    assert_ok(karst_world_backup(world, temp_dir_get_path(*state, "test.karst"), (karst_progress){},
                                 &error));
    close_world(world);
    world = open_test_world(*state, "flat", WORKER_COUNT);
    assert_true(get_contents(world, (int3){0, 40, 0}).buried);
    close_world(world);
}

static void test_flow_leaves_op_pending(void **) {
    karst_world *world = open_world("flat", WORKER_COUNT);
    set_cell(world, (int3){5, 12, 5}, "water");
    karst_stroke_begin(world);
    sculpt_brush(world, (karst_brush){.at = {0, 40, 0}, .radius = 12, .background = true});
    assert_ok(karst_flow(world, 1, &error));
    assert_int_not_equal(get_contents(world, (int3){5, 11, 5}).water, 0);
    assert_int_equal(count_ops_in_flight(world), 1);
    close_world(world);
}

// ---- Preparers ------------------------------------------------------------------------------

typedef struct counter {
    uint32_t counts[WORKER_COUNT + 1][3]; // an odd size, to test the alignment of what follows
    atomic_int remaining_failure_count;
} counter;

// Replaces an LOD mesh's indices and ranges with an attachment that holds their count.
static bool count_indices(void *context, int thread, karst_mesh *mesh) {
    counter *counter = context;
    uint32_t *counts = counter->counts[thread];
    counts[0] = mesh->far_index_count + mesh->ground_index_count;
    counts[1] = mesh->far_vertex_count + mesh->ground_vertex_count;
    mesh->far_index_count = 0;
    memset(mesh->far_ranges, 0, sizeof mesh->far_ranges);
    mesh->attachment = counts;
    mesh->attachment_bytes = sizeof counter->counts[thread];
    return counter->remaining_failure_count-- <= 0;
}

typedef struct totals {
    uint64_t indices, far_indices;
    size_t shown;
    int failures;
} totals;

static totals load_view(counter *counter) {
    karst_world *world = open_world("smooth", WORKER_COUNT);
    karst_viewer *viewer;
    karst_viewer_desc desc = {.at = {0, 20, 0}, .view = 200, .detail = 32};
    if (counter)
        desc.preparer = (karst_preparer){count_indices, counter};
    assert_ok(karst_viewer_open(&viewer, world, &desc, &error));
    totals totals = {0};
    while (karst_viewer_describe(viewer).waiting) {
        karst_error error;
        if (!karst_world_wait(world, &error)) {
            assert_int_equal(error.status, KARST_ERROR_MEMORY);
            totals.failures++;
        }
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);) {
            const karst_mesh *mesh = &event.mesh;
            const uint32_t *counts = mesh->attachment;
            totals.far_indices += mesh->far_index_count;
            totals.indices += counts ? counts[0] : mesh->far_index_count + mesh->ground_index_count;
            assert_int_equal((uintptr_t)counts % _Alignof(max_align_t), 0);
            assert_true(!counts || counts[1] == mesh->far_vertex_count + mesh->ground_vertex_count);
        }
    }
    karst_viewer_shown(viewer, &totals.shown);
    close_world(world);
    return totals;
}

static void test_preparer_output_is_delivered_to_host(void **state) {
    (void)state;
    const totals baseline = load_view(nullptr), prepared = load_view(&(counter){0});
    assert_true(baseline.far_indices > 0 && baseline.indices > baseline.far_indices);
    assert_int_equal(prepared.indices, baseline.indices);
    assert_int_equal(prepared.shown, baseline.shown);
    assert_int_equal(prepared.far_indices, 0);
    assert_int_equal(prepared.failures, 0);

    const totals with_failures = load_view(&(counter){.remaining_failure_count = 30});
    assert_int_equal(with_failures.indices, baseline.indices);
    assert_int_not_equal(with_failures.failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_async_brush_equals_synchronous_brush),
        temp_dir_test(test_async_brush_is_visible_only_after_update_or_save),
        cmocka_unit_test(test_copy_includes_brush_op_in_flight),
        cmocka_unit_test(test_async_brush_removes_concurrently_added_water),
        cmocka_unit_test(test_checksum_excludes_pending_op),
        temp_dir_test(test_export_includes_pending_op),
        temp_dir_test(test_backup_includes_pending_op),
        cmocka_unit_test(test_flow_leaves_op_pending),
        cmocka_unit_test(test_preparer_output_is_delivered_to_host),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
