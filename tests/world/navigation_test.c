// Tests karst_pathfinder, by walking a body along each route that it finds.
#include "karst.h"
#include "support/world.h"

#include <math.h>

typedef struct route_copy {
    karst_route_status status;
    karst_route_point points[1024];
    size_t count, expanded_count;
} route_copy;

static route_copy find_route(karst_world *world, karst_route_desc desc, size_t node_budget) {
    karst_pathfinder *pathfinder;
    karst_route route;
    route_copy copy = {};
    assert_ok(karst_pathfinder_open(&pathfinder, world, &error));
    assert_ok(karst_pathfinder_start(pathfinder, &desc, &error));
    do {
        assert_ok(karst_pathfinder_run(pathfinder, node_budget, &route, &error));
        assert_true(node_budget == 0 || route.expanded_count <= node_budget);
        copy.expanded_count += route.expanded_count;
    } while (route.status == KARST_ROUTE_SEARCHING);
    copy.status = route.status;
    for (; copy.count < route.point_count; copy.count++)
        copy.points[copy.count] = route.points[copy.count];
    karst_pathfinder_close(pathfinder);
    return copy;
}

static void open_door(karst_world *world, karst_point feet) {
    karst_block_plan plan;
    assert_ok(karst_plan_use(world, point_to_cell(feet), &plan, &error));
    assert_ok(karst_apply_plan(world, &plan, &error));
}

// Prints the points around `index`.
static void print_route(const route_copy *route, size_t index) {
    for (size_t other = index > 2 ? index - 2 : 0; other <= index && other < route->count;
         other++) {
        const karst_route_point *point = &route->points[other];
        print_message("%g, %g, %g: gait %d\n", point->feet.x, point->feet.y, point->feet.z,
                      point->gait);
    }
}

enum { JUMP_DELAY_TICKS = 60 };

// Jumps where the route says so, or when a bump in the ground has delayed the body. Returns the
// number of points that the body reached.
static size_t follow_route(karst_world *world, const route_copy *route) {
    karst_body body = {.feet = route->points[0].feet};
    for (size_t index = 1; index < route->count; index++) {
        const karst_route_point *point = &route->points[index];
        if (point->gait == KARST_GAIT_DOOR)
            open_door(world, point->feet);
        for (int tick = 0;; tick++) {
            const karst_point offset = point_subtract(point->feet, body.feet);
            if (hypot(offset.x, offset.z) < 0.3 && fabs(offset.y) < 0.55 &&
                (body.grounded || body.swimming || point->gait == KARST_GAIT_CLIMB))
                break;
            if (tick == 300) {
                print_message("the body is stuck at %g, %g, %g\n", body.feet.x, body.feet.y,
                              body.feet.z);
                print_route(route, index);
                return index;
            }
            const karst_controls controls = {
                {offset.x * 6, 0, offset.z * 6},
                .jump = point->gait == KARST_GAIT_WALK ? tick > JUMP_DELAY_TICKS : offset.y > 0.1};
            assert_ok(karst_body_walk(world, &body, &controls, 1.0 / 60, &error));
        }
    }
    return route->count;
}

static bool has_gait(const route_copy *route, karst_gait gait) {
    for (size_t index = 0; index < route->count; index++)
        if (route->points[index].gait == gait)
            return true;
    return false;
}

static route_copy assert_walkable(karst_world *world, karst_route_desc desc) {
    const route_copy route = find_route(world, desc, 0);
    assert_int_equal(route.status, KARST_ROUTE_FOUND);
    assert_true(point_length(point_subtract(route.points[route.count - 1].feet, desc.to)) < 1);
    assert_int_equal(follow_route(world, &route), route.count);
    return route;
}

static void assert_unreachable(karst_world *world, karst_route_desc desc) {
    assert_int_equal(find_route(world, desc, 0).status, KARST_ROUTE_NOT_FOUND);
}

static const karst_route_desc into_room = {{-20.5, 0, 0.5}, {0.5, 0, 0.5}};

// The interior is from -3 to 3, and from y = 0 to 4.
static karst_world *open_room(temp_dir *directory) {
    karst_world *world = open_test_world(directory, "flat", 1);
    fill_box(world, (karst_box){{-4, 0, -4}, {4, 5, 4}}, "stone");
    fill_box(world, (karst_box){{-3, 0, -3}, {3, 4, 3}}, "air");
    return world;
}

static void test_sealed_room_fails_early(void **state) {
    karst_world *world = open_room(*state);
    route_copy route = find_route(world, into_room, 0);
    assert_int_equal(route.status, KARST_ROUTE_NOT_FOUND);
    assert_in_range(route.expanded_count, 1, 500);
    karst_route_desc desc = into_room;
    desc.accepts_partial = true;
    route = find_route(world, desc, 0);
    assert_int_equal(route.status, KARST_ROUTE_PARTIAL);
    assert_true(point_length(point_subtract(route.points[route.count - 1].feet, desc.to)) < 5.1);
    close_world(world);
}

// The search checks once whether the goal is enclosed, however it continues afterwards.
static void test_long_detours_are_found(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    for (int length = 14; length < 50; length += 3) {
        fill_box(world, (karst_box){{-10, 0, -length}, {-10, 1, length}}, "stone");
        assert_walkable(world, into_room);
    }
    assert_unreachable(world, (karst_route_desc){into_room.from, into_room.to, .max_detour = 40});
    close_world(world);
}

static void test_opening_must_fit_body(void **state) {
    karst_world *world = open_room(*state);
    set_cell(world, (int3){4, 0, 0}, "air");
    assert_unreachable(world, into_room);
    karst_route_desc desc = into_room;
    desc.height = 0.9;
    assert_int_equal(find_route(world, desc, 0).status, KARST_ROUTE_FOUND);
    set_cell(world, (int3){4, 1, 0}, "stone_slab[half=top]");
    assert_unreachable(world, into_room);
    set_cell(world, (int3){4, 1, 0}, "air");
    assert_walkable(world, into_room);
    desc.width = 1.5;
    assert_unreachable(world, desc);
    close_world(world);
}

static void test_doors_gates_and_fences(void **state) {
    karst_world *world = open_room(*state);
    karst_route_desc avoiding = into_room;
    avoiding.avoids_doors = true;
    set_cell(world, (int3){4, 0, 0}, "door[facing=east]");
    assert_unreachable(world, avoiding);
    route_copy route = assert_walkable(world, into_room);
    assert_true(has_gait(&route, KARST_GAIT_DOOR));
    route = assert_walkable(world, avoiding); // the door is now open
    assert_false(has_gait(&route, KARST_GAIT_DOOR));

    fill_box(world, (karst_box){{-4, 0, -4}, {4, 5, 4}}, "air");
    fill_box(world, (karst_box){{-4, 0, -4}, {4, 0, 4}}, "fence");
    fill_box(world, (karst_box){{-3, 0, -3}, {3, 0, 3}}, "air");
    assert_unreachable(world, into_room);
    set_cell(world, (int3){0, 0, 4}, "planks_gate[facing=north]");
    assert_unreachable(world, avoiding);
    assert_walkable(world, into_room);
    close_world(world);
}

static void test_stairs_ledges_and_ladders(void **state) {
    karst_world *world = open_room(*state);
    karst_route_desc up = {into_room.from, {0.5, 6, 0.5}};
    const karst_route_desc down = {up.to, up.from};
    assert_unreachable(world, up);
    assert_unreachable(world, down);
    fill_box(world, (karst_box){{5, 0, 0}, {5, 5, 0}}, "ladder[facing=east]");
    route_copy route = assert_walkable(world, up);
    assert_true(has_gait(&route, KARST_GAIT_CLIMB));
    assert_walkable(world, down);
    up.avoids_ladders = true;
    assert_unreachable(world, up);
    for (int y = 0; y < 6; y++)
        set_cell(world, (int3){y - 10, y, 2}, "stone");
    route = assert_walkable(world, up);
    assert_true(has_gait(&route, KARST_GAIT_JUMP));
    up.jump_height = 0.1;
    assert_unreachable(world, up);
    for (int y = 0; y < 6; y++)
        set_cell(world, (int3){y - 10, y, 2}, "stone_stairs[facing=east]");
    route = assert_walkable(world, up);
    assert_false(has_gait(&route, KARST_GAIT_JUMP));
    close_world(world);
}

static void test_moat_is_swum(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    const karst_box moat = {{-9, -5, -9}, {9, -1, 9}};
    fill_box(world, (karst_box){{-10, -6, -10}, {10, -1, 10}}, "stone");
    assert_ok(karst_clear(world, moat, &error));
    fill_box(world, moat, "water");
    fill_box(world, (karst_box){{-2, -5, -2}, {2, -1, 2}}, "stone");
    const route_copy route = assert_walkable(world, into_room);
    assert_true(has_gait(&route, KARST_GAIT_SWIM));
    karst_route_desc desc = into_room;
    desc.avoids_water = true;
    assert_unreachable(world, desc);
    close_world(world);
}

static void test_tunnel_through_steep_ground(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_ADD, KARST_BRUSH_CYLINDER, .radius = 12});
    assert_unreachable(world, (karst_route_desc){into_room.from, {0.5, 12, 0.5}});
    assert_unreachable(world, into_room);
    sculpt_brush(world, (karst_brush){KARST_BRUSH_REMOVE, .at = {0.5, 1.5, 0.5},
                                      .sweep = {10, 0, 10}, .radius = 2});
    assert_walkable(world, into_room);
    close_world(world);
}

static karst_point find_surface(karst_world *world, double x, double z) {
    const karst_ray ray = {{x, 300, z}, {0, -1, 0}, 600, .filter = KARST_RAY_SOLID};
    karst_hit hit;
    assert_ok(karst_raycast(world, &ray, &hit, &error));
    return hit.at;
}

static void test_routes_on_generated_terrain(void **state) {
    karst_world *world = open_test_world(*state, "mixed", 1);
    int found_count = 0;
    for (int trial = 0; trial < 40; trial++) {
        const double x = trial % 8 * 230.5 - 900, z = floor(trial / 8.0) * 310.5 - 700;
        const karst_route_desc desc = {
            find_surface(world, x, z),
            find_surface(world, x + 40 * cos(trial), z + 40 * sin(trial)), .max_detour = 24};
        const route_copy route = find_route(world, desc, 0);
        const route_copy resumed = find_route(world, desc, 50);
        assert_int_equal(resumed.count, route.count);
        if (route.status != KARST_ROUTE_FOUND)
            continue;
        found_count++;
        assert_int_equal(follow_route(world, &route), route.count);
    }
    assert_in_range(found_count, 12, 40); // many ends are in trees or on the sea bed
    close_world(world);
}

static void test_invalid_arguments_are_rejected(void **state) {
    karst_world *world = open_test_world(*state, "flat", 1);
    karst_pathfinder *finder;
    assert_ok(karst_pathfinder_open(&finder, world, &error));
    assert_fails(karst_pathfinder_start(finder, &(karst_route_desc){.to.x = 600}, &error), "512");
    assert_fails(karst_pathfinder_start(finder, &(karst_route_desc){.to.x = NAN}, &error), "end");
    assert_fails(karst_pathfinder_start(finder, &(karst_route_desc){.width = -1}, &error), "width");
    karst_pathfinder_close(finder);
    assert_unreachable(world, (karst_route_desc){.to = {5, 40, 5}});
    assert_unreachable(world, (karst_route_desc){{900, 0, 0}, {905, 0, 0}, .loaded_only = true});
    close_world(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        temp_dir_test(test_sealed_room_fails_early),
        temp_dir_test(test_long_detours_are_found),
        temp_dir_test(test_opening_must_fit_body),
        temp_dir_test(test_doors_gates_and_fences),
        temp_dir_test(test_stairs_ledges_and_ladders),
        temp_dir_test(test_moat_is_swum),
        temp_dir_test(test_tunnel_through_steep_ground),
        temp_dir_test(test_routes_on_generated_terrain),
        temp_dir_test(test_invalid_arguments_are_rejected),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
