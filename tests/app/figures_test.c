// Tests how entities and particles are animated and drawn.
#include "client/effects.h"
#include "client/entity_view.h"
#include "karst.h"
#include "render_fixture.h"

constexpr double FRAME_SECONDS = 1.0 / 60;

typedef struct shown_scene {
    entity_view view;
    draw_list list;
    event_queue events;
} shown_scene;

static void update_scene(render_fixture *fixture, shown_scene *shown) {
    shown->list.figures.count = shown->list.blocks.count = 0;
    entity_view_update(
        &shown->view,
        &(view_context){fixture->world, fixture->scene.camera.at, FRAME_SECONDS, true},
        &shown->list, &shown->events);
    fixture->scene.figures = shown->list.figures.items;
    fixture->scene.figure_count = shown->list.figures.count;
    fixture->scene.blocks = shown->list.blocks.items;
    fixture->scene.block_count = shown->list.blocks.count;
}

static void free_scene(shown_scene *shown) {
    entity_view_free(&shown->view);
    draw_list_free(&shown->list);
}

// Saves the empty floor as the reference image.
static karst_entity spawn_on_floor(render_fixture *fixture, const char *name, const char *item) {
    fill_blocks(fixture, -8, -1, -8, 8, -1, 8, "#808080");
    load_and_draw(fixture, (karst_point){3, 2, 0}, (karst_point){0, 0.7, 0});
    save_reference(fixture);
    const karst_entity_state state = {get_region_point(fixture, (karst_point){}), .item = item,
                                      .count = item != nullptr};
    karst_entity entity;
    assert_ok(karst_entity_spawn(fixture->world, name, &state, &entity, &error));
    return entity;
}

static karst_entity_state get_state(const render_fixture *fixture, karst_entity entity) {
    karst_entity_info info;
    assert_true(karst_entity_describe(fixture->world, entity, &info));
    return info.state;
}

static int count_darkened(const render_fixture *fixture) {
    int count = 0;
    for (int index = 0; index < PIXELS; index++)
        count +=
            get_brightness(fixture->pixels[index]) < get_brightness(fixture->reference[index]) - 8;
    return count;
}

static void test_sheep_is_lit_has_shadow_and_flashes(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_entity sheep = spawn_on_floor(fixture, "sheep", nullptr);
    shown_scene shown = {};
    update_scene(fixture, &shown);
    assert_int_equal(shown.list.figures.items[1].shape, FIGURE_SHADOW);
    fixture->scene.figure_count = 1;
    draw_scene(fixture);
    const int noon_brightness = get_brightness(get_centre_pixel(fixture));
    assert_true(noon_brightness >
                get_brightness(fixture->reference[HEIGHT / 2 * WIDTH + WIDTH / 2]));
    save_reference(fixture);
    fixture->scene.figure_count = 2;
    draw_scene(fixture);
    assert_in_range(count_darkened(fixture), 50, PIXELS / 10);

    fixture->scene.hour = 0;
    draw_scene(fixture);
    assert_true(get_brightness(get_centre_pixel(fixture)) < noon_brightness / 2);

    fixture->scene.hour = 12;
    karst_entity_state hurt = get_state(fixture, sheep);
    hurt.health--;
    assert_ok(karst_entity_set_state(fixture->world, sheep, &hurt, &error));
    update_scene(fixture, &shown);
    draw_scene(fixture);
    assert_true(get_centre_pixel(fixture).red > 2 * get_centre_pixel(fixture).green);
    client_event event;
    assert_true(event_queue_pop(&shown.events, &event));
    assert_string_equal(event.effect.name, "sheep_call");
    free_scene(&shown);
}

static void test_figure_outside_view_casts_shadow(void **state) {
    render_fixture *fixture = begin_region(state);
    fixture->scene.shadows = true;
    fill_blocks(fixture, -8, -1, -8, 8, -1, 8, "#808080");
    load_and_draw(fixture, (karst_point){0, 6, 0}, (karst_point){0, 0, 0});
    save_reference(fixture);
    fixture->scene.figures = &(scene_figure){
        FIGURE_CUBE, .at = get_region_point(fixture, (karst_point){0, 9.5, 4}), .scale = 2};
    fixture->scene.figure_count = 1;
    draw_scene(fixture);
    assert_in_range(count_darkened(fixture), 100, PIXELS / 2);
}

static void test_steps_become_smooth_walk(void **state) {
    render_fixture *fixture = begin_region(state);
    const karst_entity sheep = spawn_on_floor(fixture, "sheep", nullptr);
    shown_scene shown = {};
    double last_z = 0;
    for (int frame = 0; frame < 60; frame++) {
        karst_entity_state moved = get_state(fixture, sheep);
        moved.feet.z -= frame % 3 == 1 ? 0.09 : 0;
        assert_ok(karst_entity_set_state(fixture->world, sheep, &moved, &error));
        update_scene(fixture, &shown);
        const scene_figure *figure = shown.list.figures.items;
        if (frame == 0)
            assert_true(figure->samples[0].weight == 1 && figure->samples[1].weight == 0);
        if (frame > 30) {
            assert_float_equal((float)(last_z - figure->at.z), 0.03F, 0.002F);
            assert_string_equal(figure->samples[1].animation->name, "walk");
            assert_true(figure->samples[1].weight > 0.9F && figure->samples[0].weight < 0.1F);
        }
        last_z = figure->at.z;
    }
    free_scene(&shown);
}

static void test_dropped_block_is_drawn(void **state) {
    render_fixture *fixture = begin_region(state);
    spawn_on_floor(fixture, KARST_ITEM_ENTITY, "plain_b");
    shown_scene shown = {};
    update_scene(fixture, &shown);
    draw_scene(fixture);
    int green_count = 0;
    for (int index = 0; index < PIXELS; index++)
        green_count += fixture->pixels[index].green > fixture->pixels[index].red + 60;
    assert_in_range(green_count, 50, 1000);
    free_scene(&shown);
}

static void test_particles_are_drawn_bounded_and_expire(void **state) {
    render_fixture *fixture = begin_region(state);
    load_and_draw(fixture, (karst_point){0, 0, 3}, (karst_point){});
    client_event event = {
        EVENT_EFFECT,
        .effect = {SIM_EFFECT_TILE_PARTICLES, "missing", get_region_point(fixture, (karst_point){}),
                   .particles = {MAX_BURST_PARTICLES, .radius = 0.5, .lifetime = 1, .size = 0.2,
                                 .colour = {255, 255, 255}, .glows = true}}};
    effects effects = {};
    effects_handle_event(&effects, fixture->world, &event);
    assert_int_equal(effects.list.count, 0);
    strcpy(event.effect.name, "plain_b");
    for (int burst = 0; burst < 10; burst++)
        effects_handle_event(&effects, fixture->world, &event);
    draw_list list = {};
    effects_add_figures(&effects, (karst_point){0, 0, -1}, &list);
    assert_int_equal(list.figures.count, MAX_LIVE_PARTICLES);
    fixture->scene.figures = list.figures.items;
    fixture->scene.figure_count = list.figures.count;
    draw_scene(fixture);
    assert_in_range(get_colour_distance(get_centre_pixel(fixture), (karst_colour){0, 255, 0}), 0,
                    30);
    effects_advance(&effects, fixture->world, 1.4);
    assert_int_equal(effects.list.count, 0);
    draw_list_free(&list);
    effects_free(&effects);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_sheep_is_lit_has_shadow_and_flashes),
        cmocka_unit_test(test_figure_outside_view_casts_shadow),
        cmocka_unit_test(test_steps_become_smooth_walk),
        cmocka_unit_test(test_dropped_block_is_drawn),
        cmocka_unit_test(test_particles_are_drawn_bounded_and_expire),
    };
    return cmocka_run_group_tests(tests, fixture_set_up, fixture_tear_down);
}
