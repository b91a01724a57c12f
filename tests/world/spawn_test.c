// Tests karst_world_spawn.
#include "support/world.h"

static void test_spawn_is_on_dry_ground(void **state) {
    static const char *const terrains[] = {"mixed", "blocks", "smooth", "caves", "flat"};
    for (int run = 0; run < 10; run++) {
        karst_world *world;
        char name[] = {(char)('a' + run), 0};
        const char *terrain = terrains[run % 5];
        assert_ok(karst_world_open(&world,
                                   &(karst_world_desc){.path = temp_dir_get_path(*state, name),
                                                       .seed = run,
                                                       .terrain = terrain},
                                   &error));
        karst_body body = {0};
        assert_ok(karst_world_spawn(world, &body.feet, &error));
        karst_point start = body.feet;
        assert_ok(karst_body_walk(world, &body, &(karst_controls){0}, 2, &error));
        assert_true(body.grounded && !body.swimming &&
                    point_length(point_subtract(body.feet, start)) < 0.05);
        int sky = get_light(world, point_to_cell(point_add(start, (karst_point){0, 1.5, 0}))).sky;
        assert_int_equal(sky == KARST_MAX_LIGHT, strcmp(terrain, "caves") != 0);
        close_world(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {temp_dir_test(test_spawn_is_on_dry_ground)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
