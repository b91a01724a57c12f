// Distant edits: summaries, stale sectors, and fetching their cells on demand.
#include "network/fixture.h"

#include <math.h>

enum { TOWER_X = 1500 };
static const karst_box TOWER = {{TOWER_X, 0, 10}, {TOWER_X + 19, 59, 29}};
static const int3 CORNER = {TOWER_X, 5, 10};

// The tower has one glass cell, which its summary omits.
static fixture *open_world_with_tower(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fill_box(fixture->world, TOWER, "brick");
    set_cell(fixture->world, CORNER, "glass");
    fixture_start_server(fixture);
    return fixture;
}

// Returns the height that the LOD terrain of `world` has at the middle of the tower.
static float get_lod_height(karst_world *world) {
    enum { LEVEL = 3, PIXEL_X = (TOWER_X + 10) >> LEVEL, PIXEL_Z = 20 >> LEVEL };
    karst_map_tile *tile;
    assert_ok(karst_map_tile_open(&tile, world, LEVEL, PIXEL_X / KARST_MAP_TILE_SIZE, 0, &error));
    while (!karst_map_tile_get_image(tile))
        assert_ok(karst_world_wait(world, &error));
    const float height =
        karst_map_tile_get_image(tile)->heights[PIXEL_Z][PIXEL_X % KARST_MAP_TILE_SIZE];
    karst_map_tile_close(tile);
    return height;
}

static void teleport_guest(fixture *fixture, guest *guest, double x) {
    guest_send(guest, COMMAND_TELEPORT, .position = {x, 0, 0.5});
    fixture_synchronize(fixture);
}

static void assert_stale(guest *guest, int3 cell) {
    karst_contents contents;
    assert_fails(karst_get(guest->world, cell, &contents, &error), "still downloading");
}

static void test_summaries_become_cells_on_approach(void **state) {
    fixture *fixture = open_world_with_tower(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    fixture_synchronize(fixture);
    const uint64_t tower_chunk_count = server_get_metrics(fixture->server).edited_chunk_count;
    assert_int_equal(remote_describe(guest->remote).summary_count, tower_chunk_count);
    assert_true(get_lod_height(guest->world) == 60);

    teleport_guest(fixture, guest, 900);
    assert_int_equal(remote_describe(guest->remote).summary_count, 2 * tower_chunk_count);
    teleport_guest(fixture, guest, 0); // finer summaries serve as coarser ones
    assert_int_equal(remote_describe(guest->remote).summary_count, 2 * tower_chunk_count);
    assert_int_equal(remote_describe(guest->remote).chunk_count, 0);

    teleport_guest(fixture, guest, TOWER_X - 100);
    assert_int_equal(get_checksum(guest->world, TOWER), get_checksum(fixture->world, TOWER));
    fill_box(fixture->world, (karst_box){{TOWER_X, 40, 10}, TOWER.high}, "air");
    fixture_synchronize(fixture);
    assert_true(get_lod_height(guest->world) == 40); // no summary hides the cells

    teleport_guest(fixture, guest, 0);
    fill_box(fixture->world, (karst_box){{TOWER_X, 20, 10}, TOWER.high}, "air");
    fixture_run_seconds(fixture, 4);
    assert_true(get_lod_height(guest->world) == 20); // a summary hides the stale cells
    assert_stale(guest, CORNER);
    fixture_synchronize(fixture); // that read has requested them
    assert_int_equal(get_checksum(guest->world, TOWER), get_checksum(fixture->world, TOWER));
    assert_int_equal(remote_describe(guest->remote).mismatch_count, 0);
    fixture_close(fixture);
}

static void test_copy_waits_for_cells_beyond_the_view(void **state) {
    fixture *fixture = open_world_with_tower(state);
    remote_desc desc = fixture_make_desc(fixture, "ada", ROLE_BUILDER);
    desc.view.distance = 256;
    guest *guest = fixture_join_with(fixture, desc);
    guest_send(guest, COMMAND_SET_CREATIVE, .enabled = true);
    guest_send(guest, COMMAND_COPY, .box = TOWER);
    guest_send(guest, COMMAND_PASTE, .paste.origin = {10, 0, 10});
    fixture_synchronize(fixture);
    assert_string_equal(get_block_name(fixture->world, (int3){10, 5, 10}), "glass");
    assert_string_equal(get_block_name(fixture->world, (int3){29, 59, 29}), "brick");
    fixture_close(fixture);
}

static void test_edit_of_a_stale_sector_is_not_predicted(void **state) {
    fixture *fixture = open_world_with_tower(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    guest_send(guest, COMMAND_SET_CREATIVE, .enabled = true);
    guest_send(guest, COMMAND_BEGIN_STROKE);
    guest_send(guest, COMMAND_SCULPT,
               .brush = {.at = {TOWER_X + 8, 0, 40}, .radius = 4, .strength = 1});
    guest_send(guest, COMMAND_END_STROKE);
    guest_send(guest, COMMAND_HOLLOW, .box = TOWER);
    assert_int_equal(remote_describe(guest->remote).chunk_count, 0);
    fixture_synchronize(fixture);
    assert_string_equal(guest->error.message, "");
    assert_string_equal(get_block_name(guest->world, (int3){TOWER_X + 9, 9, 19}), "air");
    assert_true(get_contents(guest->world, (int3){TOWER_X + 8, 1, 40}).buried);
    const karst_box area = box_expand(TOWER, 20);
    assert_int_equal(get_checksum(guest->world, area), get_checksum(fixture->world, area));
    fixture_close(fixture);
}

static void test_player_stands_still_in_a_stale_sector(void **state) {
    fixture *fixture = open_world_with_tower(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    guest_send(guest, COMMAND_TELEPORT, .position = {TOWER_X + 10, 60, 20});
    for (int frame = 0; frame < 60; frame++) {
        guest_send(guest, COMMAND_MOVE);
        assert_true(fabs(guest->player->body.feet.y - 60) < 0.01);
        fixture_run_frame(fixture);
    }
    assert_true(guest->player->body.grounded);
    assert_int_equal(remote_describe(guest->remote).correction_count, 0);
    fixture_close(fixture);
}

static void test_viewer_requests_the_cells_around_it(void **state) {
    fixture *fixture = open_world_with_tower(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    const karst_point camera = {TOWER_X - 4, 5, 10};
    mesh_tracker actual = tracker_open(guest->world, camera, 16);
    fixture_run_seconds(fixture, 0.5);
    tracker_wait_until_loaded(&actual);
    assert_string_equal(get_block_name(guest->world, CORNER), "glass");
    tracker_close(&actual);
    fixture_close(fixture);
}

static void test_reconnection_keeps_sectors_stale_and_repeats_requests(void **state) {
    fixture *fixture = open_world_with_tower(state);
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    fixture_synchronize(fixture);
    assert_stale(guest, CORNER);
    network_disconnect(guest->transport, 60);
    fixture_synchronize(fixture);
    assert_true(get_lod_height(guest->world) == 60);
    assert_stale(guest, CORNER);
    fixture_synchronize(fixture);
    assert_string_equal(get_block_name(guest->world, CORNER), "glass");

    fixture_stop_server(fixture);
    set_cell(fixture->world, CORNER, "planks");
    fixture_start_server(fixture);
    fixture_run_seconds(fixture, 0.2);
    fixture_synchronize(fixture);
    assert_stale(guest, CORNER);
    fixture_synchronize(fixture);
    assert_string_equal(get_block_name(guest->world, CORNER), "planks");
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_summaries_become_cells_on_approach),
        temp_dir_test(test_copy_waits_for_cells_beyond_the_view),
        temp_dir_test(test_edit_of_a_stale_sector_is_not_predicted),
        temp_dir_test(test_player_stands_still_in_a_stale_sector),
        temp_dir_test(test_viewer_requests_the_cells_around_it),
        temp_dir_test(test_reconnection_keeps_sectors_stale_and_repeats_requests),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
