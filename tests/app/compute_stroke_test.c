// Tests strokes frame by frame, with a back end whose results are delayed.
#define FIXTURE_GL "4.3"
#define FIXTURE_GLSL "430"
#include "compute/compute.h"
#include "render_fixture.h"

enum { PUBLISH_LATENCY_FRAMES = 3 }; // dispatch, dispatch again with larger ranges, publish

// Wraps the real back end. While `busy`, a non-blocking `collect` returns no results.
static struct {
    compute *compute;
    karst_backend real;
    karst_viewer *viewer;
    bool busy, broken;
    int upload_count, wait_count;
} delayed;

static bool count_upload(void *context, uint32_t slot, const int32_t *words, karst_error *error) {
    delayed.upload_count++;
    return delayed.real.hold(context, slot, words, error);
}

static bool collect_with_delay(void *context, bool wait, const karst_sculpted **results,
                               karst_error *error) {
    delayed.wait_count += wait;
    *results = nullptr;
    if (delayed.busy && !wait)
        return true;
    bool collected = delayed.real.collect(context, wait, results, error);
    if (delayed.broken)
        *error = (karst_error){KARST_ERROR_MEMORY, "the device is lost"};
    return collected && !delayed.broken;
}

static void run_frame(render_fixture *fixture) {
    assert_ok(karst_world_update(fixture->world, &error));
    assert_ok(renderer_update_meshes(fixture->renderer, delayed.viewer, &error));
    glFinish();
}

static void flush_and_draw(render_fixture *fixture) {
    run_frame(fixture);
    while (karst_viewer_describe(delayed.viewer).waiting) {
        assert_ok(karst_world_wait(fixture->world, &error));
        assert_ok(renderer_update_meshes(fixture->renderer, delayed.viewer, &error));
    }
    for (int count = 0; count < PUBLISH_LATENCY_FRAMES; count++)
        run_frame(fixture);
    draw_scene(fixture);
}

static void use_gpu(render_fixture *fixture, uint32_t slot_count) {
    memset(&delayed, 0, sizeof delayed);
    compute_desc desc = {MESHER_GPU, fixture->world, fixture->renderer, .interactive = true};
    assert_ok(compute_open(&delayed.compute, &desc, &error));
    karst_backend backend = delayed.real = compute_get_backend(delayed.compute);
    backend.places = slot_count;
    backend.hold = count_upload;
    backend.collect = collect_with_delay;
    assert_ok(karst_world_set_backend(fixture->world, &backend, &error));
    karst_viewer_desc view = {.at = fixture->scene.camera.at, .view = fixture->scene.view};
    assert_ok(renderer_open_viewer(fixture->renderer, &delayed.viewer, view, &error));
    flush_and_draw(fixture);
}

// Closes the back end, and returns the number of pixels that differ in the CPU path's image.
static int count_differences_from_cpu(render_fixture *fixture) {
    save_reference(fixture);
    karst_viewer_close(delayed.viewer);
    assert_ok(compute_close(delayed.compute, &error));
    assert_ok(offscreen_load_view(fixture->renderer, fixture->world, &fixture->scene,
                                  (karst_progress){0}, &error));
    draw_scene(fixture);
    return count_changed(fixture, 6);
}

static void apply_brush(render_fixture *fixture, karst_brush_mode mode, karst_point at,
                        double radius) {
    karst_brush brush = {
        .mode = mode, .at = get_region_point(fixture, at), .radius = radius, .background = true};
    assert_ok(karst_sculpt(fixture->world, &brush, &error));
}

static bool is_buried(render_fixture *fixture, int x, int y, int z) {
    karst_contents contents;
    assert_ok(karst_get(fixture->world, get_region_cell(fixture, x, y, z), &contents, &error));
    return contents.buried;
}

static void undo_step(render_fixture *fixture) {
    bool done;
    assert_ok(karst_undo(fixture->world, &done, &error));
    assert_true(done);
}

static void test_streamed_ground_image_matches_cpu(void **state) {
    render_fixture *fixture = begin_region(state);
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 9, "rock");
    sculpt_sphere(fixture, KARST_BRUSH_PAINT, (karst_point){4, 5, 6}, 5, "sand");
    fill_blocks(fixture, -5, 5, 4, -3, 6, 8, "brick");
    set_block(fixture, 2, 0, 10, "lamp_red");
    aim_camera(fixture, (karst_point){3, 8, 19}, (karst_point){0, 0, 0});
    use_gpu(fixture, 64);
    assert_true(count_backdrop(fixture) < PIXELS * 3 / 4);

    // The image must also match in the frame of an edit, before any readback has completed.
    set_block(fixture, 2, 0, 10, "air");
    run_frame(fixture);
    draw_scene(fixture);
    assert_true(count_differences_from_cpu(fixture) < 20);
}

static void test_stroke_is_drawn_before_commit_without_blocking(void **state) {
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){16, 16, 52}, (karst_point){16, 16, 16});
    use_gpu(fixture, 64);
    assert_int_equal(count_backdrop(fixture), PIXELS);

    // This sphere has twice the vertex capacity that an empty chunk is allocated.
    delayed.busy = true;
    karst_stroke_begin(fixture->world);
    apply_brush(fixture, KARST_BRUSH_ADD, (karst_point){16, 16, 16}, 15);
    int initial_uploads = delayed.upload_count;
    apply_brush(fixture, KARST_BRUSH_REMOVE, (karst_point){16, 16, 30}, 6);
    apply_brush(fixture, KARST_BRUSH_SMOOTH, (karst_point){16, 16, 28}, 10);
    assert_ok(karst_stroke_end(fixture->world, &error));
    for (int count = 0; count < PUBLISH_LATENCY_FRAMES; count++)
        run_frame(fixture);
    draw_scene(fixture);
    int covered = PIXELS - count_backdrop(fixture);
    assert_true(covered > PIXELS / 5);
    assert_false(is_buried(fixture, 16, 16, 16));
    assert_int_equal(delayed.upload_count, initial_uploads);

    delayed.busy = false;
    run_frame(fixture);
    assert_true(is_buried(fixture, 16, 16, 16) && !is_buried(fixture, 16, 16, 28));
    flush_and_draw(fixture);
    assert_int_equal(PIXELS - count_backdrop(fixture), covered);
    assert_int_equal(delayed.wait_count, 0);
    assert_true(count_differences_from_cpu(fixture) < 20);
}

static void test_resident_fields_are_relit_during_stroke(void **state) {
    render_fixture *fixture = begin_region(state);
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 9, "sand");
    set_block(fixture, 0, 0, 3, "lamp_red");
    aim_camera(fixture, (karst_point){1, 1, 17}, (karst_point){0, 0, 0});
    use_gpu(fixture, 64);
    karst_stroke_begin(fixture->world);
    apply_brush(fixture, KARST_BRUSH_REMOVE, (karst_point){0, 0, 6}, 5);
    flush_and_draw(fixture);
    assert_true(count_differences_from_cpu(fixture) < 20);
    assert_ok(karst_stroke_end(fixture->world, &error));
}

static bool accumulate_block_deltas(void *gains, const karst_block_change *changes, size_t count,
                                    karst_error *error) {
    (void)error;
    for (size_t index = 0; index < count; index++)
        *(int64_t *)gains -= changes[index].added;
    return true;
}

static void test_async_dig_removes_unsupported_plant(void **state) {
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){0, 12, 14}, (karst_point){0, 8, 0});
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 8, "soil");
    set_block(fixture, 0, 8, 0, "poppy");
    use_gpu(fixture, 64);
    int64_t gains = 0;
    karst_world_set_accountant(fixture->world,
                               (karst_accountant){accumulate_block_deltas, &gains, true});
    delayed.busy = true;
    karst_stroke_begin(fixture->world);
    apply_brush(fixture, KARST_BRUSH_REMOVE, (karst_point){0, 6, 0}, 4);
    assert_ok(karst_stroke_end(fixture->world, &error));
    karst_world_set_accountant(fixture->world,
                               (karst_accountant){accumulate_block_deltas, &gains, false});
    delayed.busy = false;
    flush_and_draw(fixture);
    assert_int_equal(gains, 1);
    assert_true(count_differences_from_cpu(fixture) < 20);
    undo_step(fixture);
    assert_true(gains == 0 && is_buried(fixture, 0, 7, 0));
    karst_world_set_accountant(fixture->world, (karst_accountant){0});
}

static uint64_t run_drag_stroke(render_fixture *fixture) {
    sculpt_sphere(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 8, "sand");
    karst_stroke_begin(fixture->world);
    for (int step = 0; step < 20; step++) {
        apply_brush(fixture, (karst_brush_mode)(step % 5),
                    (karst_point){step * 5 - 50, step % 3, 1}, 7);
        delayed.busy = step % 3;
        if (delayed.viewer)
            run_frame(fixture);
    }
    assert_ok(karst_stroke_end(fixture->world, &error));
    assert_ok(karst_world_save(fixture->world, &error));
    uint64_t sum;
    karst_box box = {get_region_cell(fixture, -64, -16, -16), get_region_cell(fixture, 63, 15, 15)};
    assert_ok(karst_checksum(fixture->world, box, &sum, &error));
    return sum;
}

static void test_stroke_exceeding_slot_count_matches_cpu_in_one_undo_step(void **state) {
    memset(&delayed, 0, sizeof delayed);
    uint64_t expected = run_drag_stroke(begin_region(state));
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){0, 6, 16}, (karst_point){0, 0, 0});
    use_gpu(fixture, 12);
    assert_int_equal(run_drag_stroke(fixture), expected);
    assert_true(is_buried(fixture, -55, 0, 1));
    undo_step(fixture);
    assert_true(!is_buried(fixture, -55, 0, 1) && is_buried(fixture, 0, 0, 0));
    flush_and_draw(fixture);
    assert_true(count_differences_from_cpu(fixture) < 20);
}

static void test_slot_of_pending_op_is_reused_only_after_commit(void **state) {
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){0, 0, 20}, (karst_point){0, 0, 0});
    use_gpu(fixture, 8);
    delayed.busy = true;
    karst_stroke_begin(fixture->world);
    // Each sphere is at a chunk corner, so it needs all eight slots.
    for (int x = -32; x <= 32; x += 32) {
        apply_brush(fixture, KARST_BRUSH_ADD, (karst_point){x, 0, 0}, 4);
        assert_int_equal(karst_world_describe(fixture->world).dabs_ahead, 1);
        assert_false(is_buried(fixture, x, 0, 0));
        assert_int_equal(is_buried(fixture, x - 32, 0, 0), x > -32);
    }
    assert_ok(karst_stroke_end(fixture->world, &error));
    delayed.busy = false;
    flush_and_draw(fixture);
    assert_true(is_buried(fixture, 32, 0, 0));
    assert_true(count_differences_from_cpu(fixture) < 20);
}

static void test_ops_keep_their_order_across_executors(void **state) {
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){0, 0, 30}, (karst_point){0, 0, 0});
    use_gpu(fixture, 64);
    karst_backend backend = delayed.real;
    backend.collect = collect_with_delay;
    backend.least_radius = 10; // so a radius of 8 goes to the workers
    assert_ok(karst_world_set_backend(fixture->world, &backend, &error));
    delayed.busy = true;
    karst_stroke_begin(fixture->world);
    apply_brush(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 12);
    assert_false(is_buried(fixture, 0, 0, 0));
    apply_brush(fixture, KARST_BRUSH_REMOVE, (karst_point){0, 0, 0}, 8);
    assert_true(is_buried(fixture, 0, 0, 0));
    apply_brush(fixture, KARST_BRUSH_ADD, (karst_point){0, -14, 0}, 10);
    assert_false(is_buried(fixture, 0, 0, 0));
    assert_false(is_buried(fixture, 0, -6, 0));
    assert_ok(karst_world_save(fixture->world, &error));
    assert_true(is_buried(fixture, 0, -6, 0) && !is_buried(fixture, 0, 0, 0));
    undo_step(fixture);
    assert_false(is_buried(fixture, 0, 10, 0) || is_buried(fixture, 0, -14, 0));
    flush_and_draw(fixture);
    assert_int_equal(count_differences_from_cpu(fixture), 0);
}

static void test_uncommitted_ground_is_removed_after_undo_or_failure(void **state) {
    render_fixture *fixture = begin_region(state);
    aim_camera(fixture, (karst_point){0, 0, 20}, (karst_point){0, 0, 0});
    use_gpu(fixture, 64);
    for (int breaks = 0; breaks < 2; breaks++) {
        delayed.busy = true;
        karst_stroke_begin(fixture->world);
        apply_brush(fixture, KARST_BRUSH_ADD, (karst_point){0, 0, 0}, 6);
        flush_and_draw(fixture);
        assert_true(count_backdrop(fixture) < PIXELS);
        delayed.busy = false;
        delayed.broken = breaks;
        if (breaks)
            assert_fails(karst_world_update(fixture->world, &error), "the device is lost");
        else
            undo_step(fixture);
        assert_ok(karst_stroke_end(fixture->world, &error));
        flush_and_draw(fixture);
        assert_false(is_buried(fixture, 0, 0, 0));
        assert_int_equal(count_backdrop(fixture), PIXELS);
    }
    assert_int_equal(count_differences_from_cpu(fixture), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_streamed_ground_image_matches_cpu),
        cmocka_unit_test(test_stroke_is_drawn_before_commit_without_blocking),
        cmocka_unit_test(test_resident_fields_are_relit_during_stroke),
        cmocka_unit_test(test_async_dig_removes_unsupported_plant),
        cmocka_unit_test(test_stroke_exceeding_slot_count_matches_cpu_in_one_undo_step),
        cmocka_unit_test(test_slot_of_pending_op_is_reused_only_after_commit),
        cmocka_unit_test(test_ops_keep_their_order_across_executors),
        cmocka_unit_test(test_uncommitted_ground_is_removed_after_undo_or_failure),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
