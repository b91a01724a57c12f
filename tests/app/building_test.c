// Movement, build mode and the inventory. The player spawns at 0.5, 0, 0.5 on flat terrain.
#include "client/effects.h"
#include "client_fixture.h"
#include "support/liquid_world.h"

static void test_movement_is_frame_rate_independent(void **state) {
    client *client = open_client(*state, "flat");
    const double frames[] = {0.5, FRAME_SECONDS, 0.001};
    karst_point ends[3];
    for (int i = 0; i < 3; i++) {
        client_tap_action(client, ACTION_GO_HOME);
        client_press_action(client, ACTION_FORWARD);
        advance_time(client, 2, frames[i]);
        client_release_action(client, ACTION_FORWARD);
        ends[i] = client->player->body.feet;
        assert_true(is_player_near(client, ends[0], 1e-6));
    }
    assert_true(ends[0].z < -7 && ends[0].x == 0.5);

    client_press_action(client, ACTION_FORWARD);
    double before = camera_get_position(client).z;
    client_advance_frame(client, FRAME_SECONDS / 4);
    assert_true(camera_get_position(client).z < before); // interpolated between ticks
    close_client(client);
}

static void test_jump_registers_between_ticks(void **state) {
    client *client = open_client(*state, "flat");
    advance_time(client, 0.1, FRAME_SECONDS);
    client_tap_action(client, ACTION_JUMP);
    advance_time(client, 0.2, FRAME_SECONDS);
    assert_true(client->player->body.feet.y > 0.5);
    close_client(client);
}

static void test_inventory_tracks_edits_and_undo(void **state) {
    client *client = open_client(*state, "flat");
    int64_t stones = get_item_count(client, "stone");
    click_at(client, ACTION_PLACE, -0.5, 0, -2.5);
    assert_block(client, -1, 0, -3, "stone");
    assert_int_equal(get_item_count(client, "stone"), stones - 1);

    set_cell(client->world, (int3){3, 0, 0}, "sand");
    int slot_count = client->player->inventory.slot_count;
    click_at(client, ACTION_BREAK, 3, 0.5, 0.5);
    assert_block(client, 3, 0, 0, "air");
    assert_int_equal(get_item_count(client, "sand"), 1);
    assert_int_equal(client->player->inventory.slot_count, slot_count + 1);

    select_item(client, "sand");
    click_at(client, ACTION_PLACE, 0.5, 0, 3.5);
    click_at(client, ACTION_PLACE, -2.5, 0, 0.5);
    assert_true(pop_rejection(client, "none left"));
    assert_block(client, -3, 0, 0, "air");
    close_client(client);

    client = open_client(*state, "flat");
    assert_string_equal(player_get_selected_name(client->player), "sand");
    client_tap_action(client, ACTION_UNDO);
    assert_block(client, 0, 0, 3, "air");
    assert_int_equal(get_item_count(client, "sand"), 1);
    for (int i = 0; i < 3; i++)
        client_tap_action(client, ACTION_UNDO);
    assert_int_equal(get_item_count(client, "sand"), 0);
    assert_int_equal(get_item_count(client, "stone"), stones);
    client_tap_action(client, ACTION_REDO);
    assert_int_equal(get_item_count(client, "stone"), stones - 1);

    client_tap_action(client, ACTION_CREATIVE);
    click_at(client, ACTION_PLACE, -2.5, 0, 0.5);
    assert_block(client, -3, 0, 0, "sand");
    assert_int_equal(get_item_count(client, "sand"), 0);
    close_client(client);
}

static void test_placement_rejects_overlap_and_excess_distance(void **state) {
    client *client = open_client(*state, "flat");
    click_at(client, ACTION_PLACE, 0.5, 0, 0.4);
    assert_true(pop_rejection(client, "in the way"));
    assert_block(client, 0, 0, 0, "air");
    click_at(client, ACTION_PLACE, 0.5, 0, -11.5);
    assert_block(client, 0, 0, -12, "air");
    assert_true(pop_rejection(client, "too far away"));
    click_at(client, ACTION_PLACE, 0.5, 9, -11.5);
    assert_false(pop_rejection(client, ""));
    close_client(client);
}

static void test_auto_repeat_ignores_time_before_press(void **state) {
    client *client = open_client(*state, "flat");
    fill_box(client->world, (karst_box){{0, 1, -6}, {0, 1, -2}}, "brick");
    client_press_action(client, ACTION_BREAK);
    client_advance_frame(client, 0.5);
    assert_block(client, 0, 1, -3, "brick");
    advance_time(client, 0.6, FRAME_SECONDS);
    assert_block(client, 0, 1, -3, "air");
    assert_block(client, 0, 1, -4, "brick");
    client_release_action(client, ACTION_BREAK);

    set_item_count(client, "stone", 1);
    client_press_action(client, ACTION_PLACE);
    assert_false(pop_rejection(client, ""));
    advance_time(client, 0.6, FRAME_SECONDS);
    assert_true(pop_rejection(client, "none left"));
    close_client(client);
}

static void test_slot_selection_by_cycle_key_and_pick(void **state) {
    client *client = open_client(*state, "flat");
    const inventory *inventory = &client->player->inventory;
    client_tap_action(client, ACTION_PREVIOUS);
    assert_int_equal(inventory->selected_slot, inventory->slot_count - 1);
    client_scroll_wheel(client, -2);
    assert_int_equal(inventory->selected_slot, 1);
    client_tap_action(client, ACTION_SLOT + 4);
    assert_int_equal(inventory->selected_slot, 4);
    set_cell(client->world, (int3){0, 0, -2}, "stone_stairs[facing=east,tint=#c04030]");
    click_at(client, ACTION_PICK, 0.5, 0.25, -1);
    assert_string_equal(player_get_selected_name(client->player), "stone_stairs[tint=#c04030]");
    close_client(client);
}

static void test_merged_slabs_are_counted_as_two(void **state) {
    client *client = open_client(*state, "flat");
    const int64_t before = get_item_count(client, "stone_slab");
    select_item(client, "stone_slab");
    click_at(client, ACTION_PLACE, 3.5, 0, 0.5);
    click_at(client, ACTION_PLACE, 3.5, 0.5, 0.5);
    assert_block(client, 3, 0, 0, "stone_slab[half=both]");
    assert_int_equal(get_item_count(client, "stone_slab"), before - 2);
    click_at(client, ACTION_BREAK, 3.5, 1, 0.5);
    assert_int_equal(get_item_count(client, "stone_slab"), before);
    close_client(client);
}

static void test_placement_orients_each_shape(void **state) {
    static const struct {
        const char *kind;
        karst_point aim;
        const char *placed;
    } cases[] = {
        {"stone_stairs", {3.5, 0, 0.5}, "stone_stairs[facing=east]"},
        {"stone_stairs", {4, 0.8, 0.5}, "stone_stairs[facing=east,half=top]"},
        {"stone_slab", {4, 0.2, 0.5}, "stone_slab"},
        {"stone_slab", {4, 0.8, 0.5}, "stone_slab[half=top]"},
        {"log", {3.5, 0, 0.5}, "log"},
        {"log", {4, 0.5, 0.5}, "log[axis=x]"},
        {"torch", {3.5, 0, 0.5}, "torch"},
        {"torch", {4, 0.5, 0.5}, "torch[facing=west]"},
        {"ladder", {4, 0.5, 0.5}, "ladder[facing=west]"},
    };
    client *client = open_client(*state, "flat");
    set_cell(client->world, (int3){4, 0, 0}, "brick");
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        int64_t before = get_item_count(client, cases[i].kind);
        select_item(client, cases[i].kind);
        click_at(client, ACTION_PLACE, cases[i].aim.x, cases[i].aim.y, cases[i].aim.z);
        assert_block(client, 3, 0, 0, cases[i].placed);
        assert_int_equal(get_item_count(client, cases[i].kind), before - 1);
        client_tap_action(client, ACTION_UNDO);
    }
    close_client(client);
}

static void test_door_halves_are_edited_atomically(void **state) {
    client *client = open_client(*state, "flat");
    int64_t doors = get_item_count(client, "door");
    select_item(client, "door");
    set_cell(client->world, (int3){-3, 1, 0}, "brick");
    click_at(client, ACTION_PLACE, -2.1, 0, 0.5);
    assert_true(pop_rejection(client, "no room"));

    click_at(client, ACTION_PLACE, 3.5, 0, 0.5);
    assert_block(client, 3, 1, 0, "door[facing=east,half=top]");
    assert_int_equal(get_item_count(client, "door"), doors - 1);
    set_cell(client->world, (int3){6, 1, 0}, "brick");
    look_at(client, 3.5, 1.5, 0.5);
    client_press_action(client, ACTION_PLACE);
    advance_time(client, 1, FRAME_SECONDS);
    client_release_action(client, ACTION_PLACE);
    assert_block(client, 5, 1, 0, "air");
    assert_block(client, 3, 0, 0, "door[facing=east,open=true]");
    assert_block(client, 3, 1, 0, "door[facing=east,half=top,open=true]");
    client_tap_action(client, ACTION_UNDO);
    click_at(client, ACTION_BREAK, 3.5, 1.5, 0.5);
    assert_block(client, 3, 0, 0, "air");
    assert_int_equal(get_item_count(client, "door"), doors);

    client_tap_action(client, ACTION_UNDO);
    client_set_mode(client, MODE_SELECT);
    click_at(client, ACTION_BREAK, 3.5, 1.5, 0.5);
    client_tap_action(client, ACTION_SLOT + BOX_CLEAR);
    assert_block(client, 3, 0, 0, "air");
    assert_int_equal(get_item_count(client, "door"), doors);
    close_client(client);
}

static void test_plants_are_free_and_get_slot_only_on_direct_break(void **state) {
    client *client = open_client(*state, "flat");
    const inventory *inventory = &client->player->inventory;
    set_cell(client->world, (int3){3, 0, 0}, "brick");
    set_cell(client->world, (int3){3, 1, 0}, "poppy");
    int slot_count = inventory->slot_count;
    click_at(client, ACTION_BREAK, 3, 0.1, 0.05);
    assert_block(client, 3, 1, 0, "air");
    assert_int_equal(inventory->slot_count, slot_count);
    close_client(client);

    client = open_client(*state, "flat");
    client_tap_action(client, ACTION_UNDO);
    click_at(client, ACTION_BREAK, 3.5, 1.3, 0.5);
    client_tap_action(client, ACTION_PREVIOUS);
    assert_string_equal(player_get_selected_name(client->player), "poppy");
    click_at(client, ACTION_PLACE, 0.5, 0, 3.5);
    click_at(client, ACTION_PLACE, -2.5, 0, 0.5);
    assert_block(client, -3, 0, 0, "poppy");
    close_client(client);
}

static void test_water_item_removes_source(void **state) {
    client *client = open_client(*state, "flat");
    select_item(client, "water");
    click_at(client, ACTION_PLACE, 3.5, 0, 0.5);
    assert_ok(karst_flow(client->world, 2, &error));
    assert_block(client, 5, 0, 0, "water");
    click_at(client, ACTION_BREAK, 4.5, 0, 0.5); // the ray passes through the source
    assert_ok(karst_flow(client->world, 5, &error));
    assert_block(client, 5, 0, 0, "air");
    assert_block(client, 4, -1, 0, "grass");

    client_tap_action(client, ACTION_UNDO);
    select_item(client, "stone");
    click_at(client, ACTION_BREAK, 4.5, 0, 0.5);
    assert_block(client, 3, 0, 0, "water");
    assert_string_not_equal(get_block_name(client->world, (int3){4, -1, 0}), "grass");
    close_client(client);
}

static void test_liquid_item_removes_only_its_own_source(void **state) {
    create_world_with_oil(*state);
    client *client = open_client(*state, nullptr);
    select_item(client, "oil");
    click_at(client, ACTION_PLACE, 3.5, 0, 0.5);
    assert_ok(karst_flow(client->world, 2, &error));
    assert_block(client, 5, 0, 0, "oil[level=6]");
    click_at(client, ACTION_BREAK, 4.5, 0, 0.5);
    assert_ok(karst_flow(client->world, 5, &error));
    assert_block(client, 5, 0, 0, "air");
    assert_block(client, 4, -1, 0, "grass");

    client_tap_action(client, ACTION_UNDO);
    select_item(client, "water");
    click_at(client, ACTION_BREAK, 4.5, 0, 0.5);
    assert_block(client, 3, 0, 0, "oil");
    close_client(client);
}

static void test_break_effects_run_concurrently(void **state) {
    client *client = open_client(*state, "flat");
    effects effects = {0};
    for (int x = 0; x < 200; x++)
        effects_handle_event(&effects, client->world,
                             &(client_event){EVENT_BLOCK_BROKEN,
                                             {x % 20, 0.5, 5},
                                             find_block(client->world, "brick")});
    float first_scale = effect_get_instance(&effects.list.items[0]).scale;
    effects_advance(&effects, client->world, EFFECT_SECONDS - 0.01);
    int shrinking = 0;
    for (size_t i = 0; i < effects.list.count; i++)
        shrinking += effects.list.items[i].kind == EFFECT_SHRINKING &&
                     effect_get_instance(&effects.list.items[i]).scale < first_scale / 10;
    assert_int_equal(shrinking, 200);
    effects_advance(&effects, client->world, 1);
    assert_int_equal(effects.list.count, 0);
    effects_free(&effects);
    close_client(client);
}

static void test_player_and_clock_persist(void **state) {
    client *client = open_client(*state, "flat");
    double initial_hour = sim_get_hour(client->sim);
    click_at(client, ACTION_TELEPORT, 20.5, 0, 0.5);
    advance_time(client, 1, FRAME_SECONDS);
    client_tap_action(client, ACTION_SET_HOME);
    click_at(client, ACTION_TELEPORT, 20.5, 0, 10.5);
    double hour = sim_get_hour(client->sim), yaw = client->player->yaw;
    close_client(client);

    client = open_client(*state, "flat");
    assert_true(hour > initial_hour && fabs(sim_get_hour(client->sim) - hour) < 1e-4 &&
                client->player->yaw == yaw);
    assert_true(fabs(client->player->body.feet.z - 10.5) < 0.01);
    client_tap_action(client, ACTION_GO_HOME);
    assert_true(is_player_near(client, (karst_point){20.5, 0, 0.5}, 0.01));
    close_client(client);
}

static void test_invalid_record_fields_get_defaults(void **state) {
    karst_world *world = open_test_world(*state, "flat", KARST_NO_WORKERS);
    const char record[] = "feet nan 1e300\nselected 9999\nholds 3 no_such_block\npitch nan\nholds";
    assert_ok(karst_record_put(world, "player", record, sizeof record - 1, &error));
    close_world(world);
    client *client = open_client(*state, "flat");
    assert_true(client->player->body.feet.x == 0.5 && isfinite(client->player->pitch));
    assert_string_equal(player_get_selected_name(client->player), "stone");
    close_client(client);
}

static void test_orbit_camera_targets_cursor(void **state) {
    client *client = open_client(*state, "flat");
    click_at(client, ACTION_ORBIT, 0.5, 0, -12.5);
    client_press_action(client, ACTION_RIGHT);
    advance_time(client, 1, FRAME_SECONDS);
    assert_true(client->player->body.feet.x == 0.5 && camera_get_position(client).x > 10);
    client_tap_action(client, ACTION_PLACE);
    assert_block(client, 0, 0, -13, "stone");
    client->camera.cursor_right = 0.3;
    client_update_target(client);
    assert_true(client->target.at.z < -15);
    close_client(client);
}

static void test_unsupported_torch_is_refunded(void **state) {
    client *client = open_client(*state, "flat");
    set_cell(client->world, (int3){3, 0, 0}, "dirt");
    select_item(client, "torch");
    click_at(client, ACTION_PLACE, 3, 0.5, 0.5);
    assert_int_equal(get_item_count(client, "torch"), 63);
    click_at(client, ACTION_BREAK, 3.8, 1, 0.9);
    assert_block(client, 2, 0, 0, "air");
    assert_int_equal(get_item_count(client, "torch"), 64);
    client_tap_action(client, ACTION_UNDO);
    assert_block(client, 2, 0, 0, "torch[facing=west]");
    assert_int_equal(get_item_count(client, "torch"), 63);
    close_client(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_unsupported_torch_is_refunded),
        temp_dir_test(test_movement_is_frame_rate_independent),
        temp_dir_test(test_jump_registers_between_ticks),
        temp_dir_test(test_inventory_tracks_edits_and_undo),
        temp_dir_test(test_placement_rejects_overlap_and_excess_distance),
        temp_dir_test(test_auto_repeat_ignores_time_before_press),
        temp_dir_test(test_slot_selection_by_cycle_key_and_pick),
        temp_dir_test(test_merged_slabs_are_counted_as_two),
        temp_dir_test(test_placement_orients_each_shape),
        temp_dir_test(test_door_halves_are_edited_atomically),
        temp_dir_test(test_plants_are_free_and_get_slot_only_on_direct_break),
        temp_dir_test(test_water_item_removes_source),
        temp_dir_test(test_liquid_item_removes_only_its_own_source),
        temp_dir_test(test_break_effects_run_concurrently),
        temp_dir_test(test_player_and_clock_persist),
        temp_dir_test(test_invalid_record_fields_get_defaults),
        temp_dir_test(test_orbit_camera_targets_cursor),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
