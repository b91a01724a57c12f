// A mesh that another level of detail replaces is not drawn again within MIN_HIDDEN_FRAMES.
#include "support/world.h"

#include <stdlib.h>

enum { VIEW = 600, DETAIL = 64, FRAME_COUNT = 240, MIN_HIDDEN_FRAMES = 30, NEVER = -FRAME_COUNT };

typedef struct slot_state {
    int3 origin;
    bool is_checked; // it has a surface, and is not at the edge of the view
    int last_frame;
} slot_state;

static void pop_events(karst_world *world, karst_viewer *viewer, karst_point eye,
                       slot_state *slots) {
    do {
        assert_ok(karst_world_wait(world, &error));
        for (karst_mesh_event event; karst_viewer_next_mesh(viewer, &event);) {
            slot_state *slot = &slots[event.slot];
            if (!int3_equal(slot->origin, event.origin))
                *slot = (slot_state){event.origin, .last_frame = NEVER};
            slot->is_checked =
                (event.mesh.ground_index_count || event.mesh.far_ranges[KARST_FAR_SEAM].first) &&
                point_length(point_subtract(cell_to_point(event.origin), eye)) < VIEW / 2.0;
        }
    } while (karst_viewer_describe(viewer).waiting > 0);
}

// The eye moves by `step` per frame, and oscillates in x and y by `amplitude` cells.
static void assert_no_flicker(karst_point start, karst_point step, double amplitude) {
    karst_world *world;
    karst_viewer *viewer;
    assert_ok(karst_world_open(
        &world, &(karst_world_desc){.mode = KARST_OPEN_IN_MEMORY, .seed = 7, .terrain = "smooth"},
        &error));
    assert_ok(karst_viewer_open(&viewer, world, &(karst_viewer_desc){start, VIEW, DETAIL}, &error));
    slot_state *slots = calloc(karst_viewer_slot_count(viewer), sizeof *slots);
    int transition_count = 0;
    for (int frame = 1; frame < FRAME_COUNT; frame++) {
        karst_point offset = {amplitude * sin(frame * 0.2), amplitude * sin(frame * 0.3), 0};
        karst_point eye = point_add(point_add(start, point_scale(step, frame)), offset);
        karst_viewer_move(viewer, eye, step);
        pop_events(world, viewer, eye, slots);
        size_t count;
        for (const karst_shown *shown = karst_viewer_shown(viewer, &count); count--; shown++) {
            slot_state *slot = &slots[shown->slot];
            int hidden_frames = frame - 1 - slot->last_frame;
            if (slot->is_checked && hidden_frames > 0 && hidden_frames < MIN_HIDDEN_FRAMES)
                fail_msg("the mesh at %d,%d,%d is back in frame %d, after %d", slot->origin.x,
                         slot->origin.y, slot->origin.z, frame, hidden_frames);
            transition_count += frame > 1 && slot->is_checked && hidden_frames > 0;
            slot->last_frame = frame;
        }
    }
    assert_int_not_equal(transition_count, 0);
    free(slots);
    close_world(world);
}

// At this x, one chunk column passes at the very limit of the range.
static void test_lod_does_not_flicker_in_flight(void **state) {
    (void)state;
    assert_no_flicker((karst_point){1000, 30, 1000}, (karst_point){0, 0, -1.6}, 0);
    assert_no_flicker((karst_point){1000, 10, 1000}, (karst_point){1, 0.25, -1.2}, 0);
}

static void test_lod_does_not_flicker_across_chunk_y_border(void **state) {
    (void)state;
    assert_no_flicker((karst_point){1000, 30, 1000}, (karst_point){0}, 3);
    assert_no_flicker((karst_point){1000, 31, 1000}, (karst_point){0.07, 0, -0.05}, 1.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lod_does_not_flicker_in_flight),
        cmocka_unit_test(test_lod_does_not_flicker_across_chunk_y_border),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
