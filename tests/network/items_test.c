// A guest's inventory, containers and digs, which the server decides.
#include "app/item_fixture.h"
#include "network/fixture.h"

static void test_server_charges_and_times_a_guest(void **state) {
    create_item_world(*state);
    fixture *fixture = fixture_open(*state, "flat");
    const karst_cell crate = {3, 0, 3}, lode = {2, 0, 0};
    set_cell(fixture->world, crate, "crate");
    set_cell(fixture->world, lode, "lode");
    add_items(fixture->world, refer_to_block(crate), (item_stack){"gem", 10});
    sim_set_rules(fixture->sim, &MINING_RULES);
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    sim_set_rules(guest->sim, &MINING_RULES);
    player *authority = sim_find_player(fixture->sim, "ada");
    assert_int_equal(guest->player->inventory.slot_count, 0);
    give_items(authority, (item_stack){"drill", 1});
    fixture_run_seconds(fixture, 0.5);
    assert_int_equal(count_held(guest->player, "drill"), 1);

    add_items(guest->world, refer_to_block(crate), (item_stack){"gem", 5}); // sends a patch
    fixture_synchronize(fixture);
    assert_non_null(strstr(guest->error.message, "Gem in a container: that takes 5 more"));
    assert_int_equal(count_in(guest->world, refer_to_block(crate), "gem"), 10);

    for (int seconds = 0; seconds < 2; seconds++) {
        guest_send(guest, COMMAND_BEGIN_DIG, .cell = lode);
        fixture_run_seconds(fixture, seconds);
        guest_send(guest, COMMAND_BREAK_BLOCK, .cell = lode);
        assert_int_equal(count_held(guest->player, "gem"), 1);
        fixture_synchronize(fixture);
        assert_int_equal(count_held(guest->player, "gem"), seconds);
        assert_int_equal(inventory_get_selected(&guest->player->inventory).wear, seconds);
    }
    guest_send(guest, COMMAND_BREAK_BLOCK, .cell = crate);
    fixture_synchronize(fixture);
    assert_int_equal(count_held(authority, "gem"), 11);
    guest_send(guest, .type = COMMAND_UNDO);
    guest_send(guest, .type = COMMAND_UNDO);
    fixture_synchronize(fixture);
    assert_int_equal(count_held(guest->player, "gem") + count_held(guest->player, "clod"), 0);
    assert_int_equal(count_in(guest->world, refer_to_block(crate), "gem"), 10);
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_server_charges_and_times_a_guest)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
