// Entities on a server: what guests see of them, dropped items, and scripts' requests.
#include "net/entity_call.h"
#include "network/fixture.h"
#include "server/script_requests.h"

static karst_point get_feet(const karst_world *world, karst_entity entity) {
    karst_entity_info info;
    assert_true(karst_entity_describe(world, entity, &info));
    return info.state.feet;
}

static karst_entity spawn_near(fixture *fixture, const guest *guest, const char *name,
                               karst_entity_state state) {
    karst_entity entity;
    state.feet = point_add(state.feet, guest->player->body.feet);
    assert_ok(karst_entity_spawn(fixture->world, name, &state, &entity, &error));
    return entity;
}

static void assert_replicated(const fixture *fixture, const guest *guest, karst_entity entity) {
    const karst_point offset =
        point_subtract(get_feet(fixture->world, entity), get_feet(guest->world, entity));
    assert_true(point_length(offset) < 0.03);
}

// Returns how often the guest's copy of `entity` moves while it walks for two seconds.
static int count_updates(fixture *fixture, const guest *guest, karst_entity entity) {
    const karst_point to = point_add(get_feet(fixture->world, entity), (karst_point){0, 0, 3.2});
    assert_ok(karst_entity_move_to(fixture->world, entity, &(karst_destination){.to = to}, &error));
    int count = 0;
    for (int frame = 0; frame < 180; frame++) {
        const double z = get_feet(guest->world, entity).z;
        fixture_run_frame(fixture);
        count += get_feet(guest->world, entity).z != z;
    }
    assert_replicated(fixture, guest, entity);
    return count;
}

static void test_guest_sees_nearby_entities_at_rates_that_fall_with_distance(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_BUILDER);
    const karst_entity nearby =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.x = 5});
    const karst_entity distant =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.x = 55});
    const karst_entity hidden =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.x = 150});
    fixture_run_seconds(fixture, 1);
    assert_false(karst_entity_describe(guest->world, hidden, nullptr));
    assert_in_range(count_updates(fixture, guest, nearby), 15, 24);
    assert_in_range(count_updates(fixture, guest, distant), 5, 9);

    karst_entity_info info;
    assert_true(karst_entity_describe(fixture->world, nearby, &info));
    info.state.animation = "graze";
    info.state.health = 3;
    assert_ok(karst_entity_set_state(fixture->world, nearby, &info.state, &error));
    fixture_run_seconds(fixture, 0.5);
    assert_true(karst_entity_describe(guest->world, nearby, &info));
    assert_string_equal(info.state.animation, "graze");
    assert_true(info.state.health == 3 && info.grounded);

    guest_send(guest, COMMAND_TELEPORT,
               .position = point_add(guest->player->body.feet, (karst_point){120, 0, 0}));
    assert_ok(karst_entity_remove(fixture->world, distant, &error));
    fixture_run_seconds(fixture, 2);
    assert_int_equal(karst_entities_count(guest->world).loaded, 1);
    assert_replicated(fixture, guest, hidden);
    fixture_close(fixture);
}

static void test_reconnection_replaces_entities(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *guest = fixture_join(fixture, "ada", ROLE_VISITOR);
    const karst_entity kept =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.x = 5});
    const karst_entity removed =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.x = 9});
    fixture_run_seconds(fixture, 1);
    fixture_stop_server(fixture);
    assert_ok(karst_entity_remove(fixture->world, removed, &error));
    const karst_entity added =
        spawn_near(fixture, guest, "sheep", (karst_entity_state){.feet.z = 7});
    fixture_start_server(fixture);
    fixture_run_seconds(fixture, 5);
    assert_int_equal(remote_describe(guest->remote).reconnection_count, 1);
    assert_int_equal(karst_entities_count(guest->world).loaded, 2);
    assert_replicated(fixture, guest, kept);
    assert_replicated(fixture, guest, added);
    fixture_close(fixture);
}

static int64_t count_stone(const guest *guest) {
    int64_t count;
    assert_ok(player_count_item(guest->player, "stone", &count, &error));
    return count;
}

static void test_one_of_two_players_collects_dropped_item(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    guest *first = fixture_join(fixture, "ada", ROLE_BUILDER),
          *second = fixture_join(fixture, "bo", ROLE_BUILDER);
    const int64_t initial_count = count_stone(first) + count_stone(second);
    spawn_near(fixture, first, KARST_ITEM_ENTITY,
               (karst_entity_state){.item = "stone", .count = 7, .pickup_delay = 1});
    fixture_run_seconds(fixture, 0.8);
    assert_int_equal(karst_entities_count(second->world).loaded, 1);
    fixture_run_seconds(fixture, 1.5);
    assert_int_equal(karst_entities_count(second->world).loaded, 0);
    assert_int_equal(count_stone(first) + count_stone(second), initial_count + 7);
    fixture_close(fixture);
}

static bool request_as(fixture *fixture, role role, entity_call call, karst_error *error) {
    byte_buffer argument = {}, reply = {};
    wire_code_entity_call(&(wire){.output = &argument}, &call);
    const bool ok =
        handle_script_request(fixture->sim, &(client_info){.role = role}, ENTITY_REQUEST_NAME,
                              byte_buffer_get_bytes(&argument), &reply, error);
    byte_buffer_free(&argument);
    byte_buffer_free(&reply);
    return ok;
}

static void test_visitor_reads_entities_and_cannot_change_them(void **state) {
    fixture *fixture = fixture_open(*state, "flat");
    fixture_start_server(fixture);
    const entity_call spawn = {ENTITY_SPAWN, .name = "sheep"};
    assert_fails(request_as(fixture, ROLE_VISITOR, spawn, &error), "visitor");
    assert_ok(request_as(fixture, ROLE_BUILDER, spawn, &error));
    assert_ok(request_as(fixture, ROLE_VISITOR, (entity_call){ENTITY_DESCRIBE, .id = 1}, &error));
    assert_fails(request_as(fixture, ROLE_VISITOR, (entity_call){ENTITY_REMOVE, .id = 1}, &error),
                 "visitor");
    assert_int_equal(karst_entities_count(fixture->world).loaded, 1);
    fixture_close(fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_guest_sees_nearby_entities_at_rates_that_fall_with_distance),
        temp_dir_test(test_reconnection_replaces_entities),
        temp_dir_test(test_one_of_two_players_collects_dropped_item),
        temp_dir_test(test_visitor_reads_entities_and_cannot_change_them),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
