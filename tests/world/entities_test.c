// Entities through the public calls: motion, routes, queries, built-in behaviours and storage.
#include "karst.h"
#include "support/world_file.h"
#include "world/world.h"

static const char PACK[] =
    "pack.entity { name = 'arrow', width = 0.2, height = 0.2, projectile = true, gravity = 10 }\n"
    "pack.entity { name = 'butler', width = 0.6, height = 1.8, speed = 4, opens_doors = true }\n"
    "pack.entity { name = 'drone', width = 0.5, height = 0.5, speed = 5, gravity = 0 }\n"
    "pack.block { name = 'silt', tiles = 'stone', falls = true }\n";

// The top of a stone platform, in the air above the terrain.
enum { FLOOR = 10 };

static const karst_bytes DATA = {"\xa1\x61q\x01", 4};

static karst_world *open_platform(temp_dir *directory) {
    temp_dir_write_text(directory, "pack.lua", PACK);
    karst_world *world;
    const karst_world_desc desc = {temp_dir_get_path(directory, "test.karst"), .terrain = "flat",
                                   .pack = directory->path, .workers = KARST_NO_WORKERS};
    assert_ok(karst_world_open(&world, &desc, &error));
    fill_box(world, (karst_box){{-20, FLOOR - 1, -20}, {40, FLOOR - 1, 20}}, "stone");
    return world;
}

static karst_entity spawn_with(karst_world *world, const char *name, karst_entity_state state) {
    karst_entity entity;
    assert_ok(karst_entity_spawn(world, name, &state, &entity, &error));
    return entity;
}

static karst_entity spawn_on_floor(karst_world *world, const char *name, double x, double z) {
    return spawn_with(world, name, (karst_entity_state){.feet = {x, FLOOR, z}});
}

static karst_entity_info describe_entity(const karst_world *world, karst_entity entity) {
    karst_entity_info info;
    assert_true(karst_entity_describe(world, entity, &info));
    return info;
}

static double measure_distance(const karst_world *world, karst_entity entity, karst_point point) {
    return point_length(point_subtract(describe_entity(world, entity).state.feet, point));
}

static void move_to(karst_world *world, karst_entity entity, karst_point to) {
    assert_ok(karst_entity_move_to(world, entity, &(karst_destination){.to = to}, &error));
}

typedef struct event_log {
    int counts[KARST_ENTITY_EVENT_PICKUP + 1];
    karst_entity_event last;
} event_log;

static event_log step_with(karst_world *world, double seconds, karst_step_desc desc) {
    event_log log = {};
    for (long step = lround(seconds * KARST_ENTITY_STEPS_PER_SECOND); step > 0; step--) {
        karst_entity_events events;
        assert_ok(karst_entities_step(world, &desc, &events, &error));
        for (size_t index = 0; index < events.count; index++)
            log.counts[(log.last = events.events[index]).type]++;
        if (desc.nearby_only)
            assert_ok(karst_world_update(world, &error));
    }
    return log;
}

static event_log step_seconds(karst_world *world, double seconds) {
    return step_with(world, seconds, (karst_step_desc){});
}

static karst_entity_list find_all(karst_world *world, const char *name) {
    karst_entity_list found;
    assert_ok(karst_entities_find(world, &(karst_entity_query){.radius = 1e4, .name = name}, &found,
                                  &error));
    return found;
}

// ---- Motion ----

static void test_entity_lands_sleeps_and_wakes_when_its_floor_is_removed(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity sheep =
        spawn_with(world, "sheep", (karst_entity_state){.feet = {0.5, FLOOR + 5, 0.5}});
    step_seconds(world, 2);
    assert_true(measure_distance(world, sheep, (karst_point){0.5, FLOOR, 0.5}) < 1e-3);
    assert_true(describe_entity(world, sheep).grounded);
    assert_int_equal(karst_entities_count(world).awake, 0);
    set_cell(world, (int3){9, FLOOR - 1, 9}, "air");
    assert_int_equal(karst_entities_count(world).awake, 0);
    set_cell(world, (int3){0, FLOOR - 1, 0}, "air");
    step_seconds(world, 2);
    assert_true(describe_entity(world, sheep).state.feet.y < FLOOR - 2);
    close_world(world);
}

static void test_bodies_separate_from_each_other_and_from_host_bodies(void **state) {
    karst_world *world = open_platform(*state);
    karst_entity flock[6];
    for (size_t index = 0; index < COUNT_OF(flock); index++)
        flock[index] = spawn_on_floor(world, "sheep", 0, 0);
    const karst_entity single = spawn_on_floor(world, "sheep", 10, 0);
    step_seconds(world, 4);
    assert_int_equal(karst_entities_count(world).awake, 0);
    for (size_t first = 0; first < COUNT_OF(flock); first++)
        for (size_t second = 0; second < first; second++)
            assert_true(measure_distance(world, flock[first],
                                         describe_entity(world, flock[second]).state.feet) > 0.75);
    const karst_host_body player = {.feet = {9.9, FLOOR, 0}};
    step_with(world, 1, (karst_step_desc){&player, .body_count = 1});
    assert_true(describe_entity(world, single).state.feet.x > 10.55);
    close_world(world);
}

static void test_walkers_pass_head_on_and_crowd_arrives(void **state) {
    karst_world *world = open_platform(*state);
    move_to(world, spawn_on_floor(world, "sheep", 0.5, 0.5), (karst_point){8.5, FLOOR, 0.5});
    move_to(world, spawn_on_floor(world, "sheep", 8.5, 0.5), (karst_point){0.5, FLOOR, 0.5});
    assert_int_equal(step_seconds(world, 8).counts[KARST_ENTITY_EVENT_ARRIVAL], 2);
    for (int index = 0; index < 8; index++)
        move_to(world, spawn_on_floor(world, "sheep", index, 10), (karst_point){4.5, FLOOR, 15.5});
    assert_int_equal(step_seconds(world, 15).counts[KARST_ENTITY_EVENT_ARRIVAL], 8);
    close_world(world);
}

static void test_route_climbs_ledges_and_adapts_to_an_edit(void **state) {
    karst_world *world = open_platform(*state);
    fill_box(world, (karst_box){{10, FLOOR, -20}, {20, FLOOR, 20}}, "stone");
    fill_box(world, (karst_box){{12, FLOOR + 1, -20}, {20, FLOOR + 1, 20}},
             "stone_stairs[facing=east]");
    const karst_entity butler = spawn_on_floor(world, "butler", 0.5, 0.5);
    const karst_point to = {30.5, FLOOR, 0.5};
    move_to(world, butler, to);
    step_seconds(world, 0.5);
    assert_true(fabs(describe_entity(world, butler).state.feet.x - 2.5) < 0.3);
    assert_true(fabs(describe_entity(world, butler).state.yaw - M_PI / 2) < 0.01);
    fill_box(world, (karst_box){{6, FLOOR, -5}, {6, FLOOR + 3, 5}}, "brick");
    assert_int_equal(karst_entities_count(world).searching, 1);
    assert_int_equal(step_seconds(world, 15).counts[KARST_ENTITY_EVENT_ARRIVAL], 1);
    assert_true(measure_distance(world, butler, to) < 0.1);
    assert_false(describe_entity(world, butler).is_moving);
    close_world(world);
}

static void test_only_permitted_type_opens_door(void **state) {
    karst_world *world = open_platform(*state);
    fill_box(world, (karst_box){{4, FLOOR, -3}, {10, FLOOR + 3, 3}}, "brick");
    fill_box(world, (karst_box){{5, FLOOR, -2}, {9, FLOOR + 2, 2}}, "air");
    fill_box(world, (karst_box){{4, FLOOR, 0}, {4, FLOOR + 1, 0}}, "air");
    set_cell(world, (int3){4, FLOOR, 0}, "door[facing=east]");
    const size_t step_count = karst_history_describe(world).step_count;
    const karst_point inside = {7.5, FLOOR, 0.5};
    move_to(world, spawn_on_floor(world, "sheep", 0.5, 5.5), inside);
    assert_int_equal(step_seconds(world, 1).counts[KARST_ENTITY_EVENT_FAILURE], 1);
    move_to(world, spawn_on_floor(world, "butler", 0.5, 0.5), inside);
    assert_int_equal(step_seconds(world, 5).counts[KARST_ENTITY_EVENT_ARRIVAL], 1);
    assert_int_equal(karst_history_describe(world).step_count, step_count);
    close_world(world);
}

static void test_walkers_cross_smooth_terrain_within_the_node_budget(void **state) {
    karst_world *world = open_test_world(*state, "mixed", KARST_NO_WORKERS);
    karst_host_body player = {};
    assert_ok(karst_world_spawn(world, &player.feet, &error));
    enum { COUNT = 8 };
    for (int index = 0; index < COUNT; index++) {
        const karst_point offset = {12 * cos(index), 0, 12 * sin(index)};
        const karst_destination destination = {point_add(player.feet, offset), .tolerance = 4};
        assert_ok(karst_entity_move_to(
            world, spawn_with(world, "sheep", (karst_entity_state){.feet = player.feet}),
            &destination, &error));
    }
    const karst_step_desc desc = {&player, 1, .nearby_only = true, .node_budget = 10};
    step_with(world, 0.05, desc);
    assert_true(karst_entities_count(world).searching >= COUNT - 1);
    assert_int_equal(step_with(world, 40, desc).counts[KARST_ENTITY_EVENT_ARRIVAL], COUNT);
    close_world(world);
}

static void test_entity_without_gravity_flies_straight(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity drone = spawn_on_floor(world, "drone", 0, 0);
    move_to(world, drone, (karst_point){6, FLOOR + 8, 0});
    assert_int_equal(step_seconds(world, 3).counts[KARST_ENTITY_EVENT_ARRIVAL], 1);
    assert_true(measure_distance(world, drone, (karst_point){6, FLOOR + 8, 0}) < 0.1);
    assert_true(describe_entity(world, drone).is_sleeping);
    close_world(world);
}

// ---- Built-in behaviours ----

static event_log shoot_east(karst_world *world, double z, karst_step_desc desc) {
    spawn_with(world, "arrow", (karst_entity_state){{0, FLOOR + 0.8, z}, .velocity.x = 400});
    const event_log log = step_with(world, 1, desc);
    assert_int_equal(log.counts[KARST_ENTITY_EVENT_COLLISION], 1);
    return log;
}

static void test_projectile_hits_first_obstacle_once_and_expires(void **state) {
    karst_world *world = open_platform(*state);
    fill_box(world, (karst_box){{30, FLOOR, -10}, {30, FLOOR + 3, 10}}, "glass");
    const karst_entity sheep = spawn_on_floor(world, "sheep", 25, 0);
    spawn_on_floor(world, "sheep", 35, 4);
    const karst_host_body bodies[] = {{.feet = {0, FLOOR, 8}}, {.feet = {12, FLOOR, 8}}};
    const karst_step_desc desc = {bodies, .body_count = 2};
    assert_int_equal(shoot_east(world, 0, desc).last.other, sheep);
    const karst_hit hit = shoot_east(world, 4, desc).last.hit;
    assert_true(hit.kind == KARST_HIT_BLOCK && hit.cell.x == 30 && hit.normal.x == -1);
    assert_int_equal(shoot_east(world, 8, desc).last.body_index, 1);
    assert_int_equal(karst_entities_count(world).awake, 0);
    step_seconds(world, 60);
    assert_int_equal(find_all(world, "arrow").count, 0);
    close_world(world);
}

static void drop_item(karst_world *world, const char *item, int count, int wear) {
    spawn_with(
        world, KARST_ITEM_ENTITY,
        (karst_entity_state){
            {0, FLOOR + 1, 0}, .item = item, .count = count, .wear = wear, .pickup_delay = 2});
}

static void test_equal_items_merge_and_report_pickup_after_delay(void **state) {
    karst_world *world = open_platform(*state);
    drop_item(world, "stone", 3, 0);
    drop_item(world, "stone", 4, 0);
    drop_item(world, "stone", 1, 5);
    drop_item(world, "dirt", 2, 0);
    const karst_host_body player = {.feet = {1, FLOOR, 0}};
    const karst_step_desc desc = {&player, .body_count = 1};
    assert_int_equal(step_with(world, 1.95, desc).counts[KARST_ENTITY_EVENT_PICKUP], 0);
    assert_int_equal(step_with(world, 0.05, desc).counts[KARST_ENTITY_EVENT_PICKUP], 3);
    const karst_entity_list items = find_all(world, KARST_ITEM_ENTITY);
    int count = 0;
    for (size_t index = 0; index < items.count; index++)
        count += describe_entity(world, items.entities[index]).state.count;
    assert_int_equal(count, 10);
    close_world(world);
}

static size_t count_silt(karst_world *world) {
    size_t count = find_all(world, KARST_FALLING_BLOCK_ENTITY).count;
    for (int y = FLOOR; y < 50; y++)
        count += strcmp(get_block_name(world, (int3){0, y, 0}), "silt") == 0;
    return count;
}

static void test_falling_blocks_are_conserved_through_undo_and_reopening(void **state) {
    karst_world *world = open_platform(*state);
    set_cell(world, (int3){0, 29, 0}, "stone");
    fill_box(world, (karst_box){{0, 30, 0}, {0, 35, 0}}, "silt");
    set_cell(world, (int3){2, 30, 0}, "sand");
    step_seconds(world, 1);
    assert_int_equal(karst_entities_count(world).loaded, 0);
    set_cell(world, (int3){0, 29, 0}, "air");
    for (int step = 0; step < 60; step++) {
        step_seconds(world, 0.05);
        if (step == 20) {
            assert_int_equal(karst_entities_count(world).loaded, 6);
            close_world(world);
            world = open_existing_world(*state, "test.karst");
            for (int count = 0; count < 4; count++)
                undo_edit(world);
        }
        assert_int_equal(count_silt(world), 6);
    }
    assert_string_equal(get_block_name(world, (int3){0, FLOOR + 5, 0}), "silt");
    close_world(world);
}

// ---- Queries ----

static void test_queries_and_rays_select_by_position(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity distant = spawn_on_floor(world, "sheep", 4, 0),
                       nearby = spawn_on_floor(world, "butler", -2, 0);
    spawn_on_floor(world, "sheep", 256, 0); // in the same column of the grid as the centre
    karst_entity_list found;
    assert_ok(karst_entities_find(world, &(karst_entity_query){{0, FLOOR, 0}, .radius = 4}, &found,
                                  &error));
    assert_true(found.count == 2 && found.entities[0] == nearby && found.entities[1] == distant);
    const karst_entity_query box = {
        .is_box = true, .low = {3.7, FLOOR + 1, 1}, .high = {0, 99, -1}};
    assert_ok(karst_entities_find(world, &box, &found, &error));
    assert_true(found.count == 1 && found.entities[0] == distant);
    karst_entity_hit hit;
    karst_ray ray = {{-2, FLOOR + 1, 0}, .direction.x = 3};
    assert_ok(karst_entities_raycast(world, &ray, &hit, &error));
    assert_true(hit.entity == distant && fabs(hit.distance - 5.6) < 1e-6 && hit.normal.x == -1);
    ray.reach = 5;
    assert_ok(karst_entities_raycast(world, &ray, &hit, &error));
    assert_int_equal(hit.entity, 0);
    close_world(world);
}

static void test_invalid_arguments_and_limits_change_nothing(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity_state origin = {};
    assert_fails(karst_entity_spawn(world, "dragon", &origin, nullptr, &error), "dragon");
    assert_fails(karst_entity_spawn(world, "item", &origin, nullptr, &error), "needs an item");
    assert_fails(karst_entity_remove(world, 7, &error), "entity 7");
    const karst_entity sheep = spawn_on_floor(world, "sheep", 40, 0);
    assert_fails(
        karst_entity_set_state(world, sheep, &(karst_entity_state){.velocity.x = NAN}, &error),
        "speed");
    assert_fails(
        karst_entity_set_slot(world, sheep, KARST_ENTITY_DATA, (karst_bytes){"\x01", 1}, &error),
        "");
    assert_fails(karst_entity_move_to(world, sheep, &(karst_destination){.to.x = 600}, &error),
                 "512");
    for (int index = 0; index < KARST_MAX_CHUNK_ENTITIES; index++)
        spawn_with(world, "sheep", origin);
    assert_fails(karst_entity_spawn(world, "sheep", &origin, nullptr, &error), "4096");
    assert_fails(karst_entity_set_state(world, sheep, &origin, &error), "4096");
    assert_true(measure_distance(world, sheep, (karst_point){40, FLOOR, 0}) == 0);
    close_world(world);
}

// ---- Storage ----

static void test_state_timer_and_destination_survive_backup_and_reopening(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity sheep =
        spawn_with(world, "sheep",
                   (karst_entity_state){
                       {30.5, FLOOR, 0.5}, .timer = 3, .animation = "graze", .tint = {1, 2, 3}});
    const karst_entity removed = spawn_on_floor(world, "sheep", 0, 0);
    assert_ok(karst_entity_remove(world, removed, &error));
    assert_ok(karst_entity_set_slot(world, sheep, KARST_ENTITY_DATA, DATA, &error));
    move_to(world, sheep, (karst_point){36.5, FLOOR, 0.5});
    step_seconds(world, 2);
    const karst_point feet = describe_entity(world, sheep).state.feet;
    assert_true(feet.x > KARST_CHUNK_SIZE);
    assert_ok(karst_world_backup(world, temp_dir_get_path(*state, "copy.karst"), (karst_progress){},
                                 &error));
    close_world(world);
    assert_int_equal(check_world(*state, "copy.karst", false).faults, 0);

    assert_ok(try_open_world(*state, "test.karst", KARST_OPEN_READ_ONLY, &world, &error));
    assert_int_equal(find_all(world, nullptr).count, 1);
    step_seconds(world, 1);
    assert_true(measure_distance(world, sheep, feet) == 0);
    assert_fails(karst_entity_remove(world, sheep, &error), "read");
    close_world(world);

    world = open_existing_world(*state, "copy.karst");
    assert_false(karst_entity_describe(world, sheep, nullptr));
    assert_true(spawn_on_floor(world, "sheep", -10, 0) > removed);
    assert_int_equal(find_all(world, nullptr).count, 2);
    const karst_entity_info info = describe_entity(world, sheep);
    assert_string_equal(info.state.animation, "graze");
    assert_true(info.state.tint.blue == 3 && info.state.health == info.type->health);
    assert_memory_equal(info.slots[KARST_ENTITY_DATA].data, DATA.data, DATA.size);
    assert_int_equal(step_seconds(world, 0.95).counts[KARST_ENTITY_EVENT_TIMER], 0);
    assert_int_equal(step_seconds(world, 0.05).counts[KARST_ENTITY_EVENT_TIMER], 1);
    const event_log log = step_seconds(world, 5);
    assert_true(log.counts[KARST_ENTITY_EVENT_ARRIVAL] == 1 &&
                !log.counts[KARST_ENTITY_EVENT_TIMER]);
    close_world(world);
}

// A record causes each save, so the entities' own save interval does not hide a missing chunk.
static void test_crash_between_chunks_keeps_each_entity_once(void **state) {
    karst_world *world = open_platform(*state);
    for (int index = 0; index < 3; index++)
        move_to(world, spawn_on_floor(world, "butler", 31.7 - index * 0.4, 0.5 + index * 2),
                (karst_point){36.5, FLOOR, 0.5 + index * 2});
    for (int step = 0; step < 4; step++) {
        step_seconds(world, 0.1);
        assert_ok(karst_record_put(world, "step", &step, sizeof step, &error));
        assert_ok(writer_flush(world->storage.writer, &error));
        copy_world_with_wal(*state, "test.karst", "crashed.karst");
        karst_world *crashed = open_existing_world(*state, "crashed.karst");
        size_t stored_count = 0;
        for (int x = 0; x < 2; x++) {
            buffer value = {};
            bool found;
            assert_ok(store_read(crashed->storage.store,
                                 key_with_position(ENTITY_PREFIX, (int3){x, 0, 0}).text, &value,
                                 &found, &error));
            byte_reader list = bytes_make_reader(value.bytes, found ? value.size : 0);
            while (bytes_get_remaining(&list) && entity_decode(&list, &(stored_entity){}))
                stored_count++;
            buffer_free(&value);
        }
        assert_int_equal(stored_count, 3);
        close_world(crashed);
    }
    close_world(world);
}

static void test_distant_entities_pause_unload_and_return(void **state) {
    karst_world *world = open_platform(*state);
    const karst_entity sheep =
        spawn_with(world, "sheep", (karst_entity_state){{0, FLOOR, 0}, .timer = 2});
    karst_host_body player = {.feet = {500, FLOOR, 0}};
    const karst_step_desc desc = {&player, 1, .nearby_only = true};
    assert_int_equal(step_with(world, 31, desc).counts[KARST_ENTITY_EVENT_TIMER], 0);
    assert_ok(karst_world_save(world, &error));
    step_with(world, 1, desc);
    assert_int_equal(karst_entities_count(world).loaded, 0);
    karst_anchor *anchor;
    assert_ok(karst_anchor_open(&anchor, world, (karst_point){50, FLOOR, 0}, 0, &error));
    assert_int_equal(step_with(world, 3, desc).counts[KARST_ENTITY_EVENT_TIMER], 1);
    assert_true(describe_entity(world, sheep).grounded);
    close_world(world);
}

static void store_entity_list(temp_dir *directory, const buffer *list) {
    karst_world *world = open_existing_world(directory, "test.karst");
    assert_ok(records_defer(&world->storage.records, ENTITY_PREFIX "0,0,0",
                            (blob){list->bytes, list->size}, &error));
    assert_ok(writer_flush_deferred(world->storage.writer, &error));
    close_world(world);
}

static void test_unknown_type_is_kept_and_corrupt_list_is_reported(void **state) {
    close_world(open_platform(*state));
    buffer list = {};
    entity_encode(&list, &(stored_entity){9,
                                          "dragon",
                                          {{1, 20, 1}, .lifetime = 1, .animation = "", .item = ""},
                                          .slots = {DATA}});
    store_entity_list(*state, &list);
    karst_world *world = open_existing_world(*state, "test.karst");
    assert_int_equal(spawn_on_floor(world, "sheep", 3, 3), 10);
    step_seconds(world, 3);
    close_world(world);
    world = open_existing_world(*state, "test.karst");
    assert_int_equal(find_all(world, "dragon").count, 1);
    const karst_entity_info info = describe_entity(world, 9);
    assert_true(!info.type && info.state.feet.y == 20 && info.slots[0].size == DATA.size);
    close_world(world);

    list.size--;
    store_entity_list(*state, &list);
    buffer_free(&list);
    world = open_existing_world(*state, "test.karst");
    assert_fails(karst_entity_spawn(world, "sheep", &(karst_entity_state){}, nullptr, &error),
                 "the entities in 0,0,0:31,31,31");
    close_world(world);
    const karst_check_report report = check_world(*state, "test.karst", true);
    assert_true(report.faults > 0 && report.losses > 0);
    world = open_existing_world(*state, "test.karst");
    spawn_on_floor(world, "sheep", 3, 3);
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_entity_lands_sleeps_and_wakes_when_its_floor_is_removed),
        temp_dir_test(test_bodies_separate_from_each_other_and_from_host_bodies),
        temp_dir_test(test_walkers_pass_head_on_and_crowd_arrives),
        temp_dir_test(test_route_climbs_ledges_and_adapts_to_an_edit),
        temp_dir_test(test_only_permitted_type_opens_door),
        temp_dir_test(test_walkers_cross_smooth_terrain_within_the_node_budget),
        temp_dir_test(test_entity_without_gravity_flies_straight),
        temp_dir_test(test_projectile_hits_first_obstacle_once_and_expires),
        temp_dir_test(test_equal_items_merge_and_report_pickup_after_delay),
        temp_dir_test(test_falling_blocks_are_conserved_through_undo_and_reopening),
        temp_dir_test(test_queries_and_rays_select_by_position),
        temp_dir_test(test_invalid_arguments_and_limits_change_nothing),
        temp_dir_test(test_state_timer_and_destination_survive_backup_and_reopening),
        temp_dir_test(test_crash_between_chunks_keeps_each_entity_once),
        temp_dir_test(test_distant_entities_pause_unload_and_return),
        temp_dir_test(test_unknown_type_is_kept_and_corrupt_list_is_reported),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
